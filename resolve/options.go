package resolve

import (
	"fmt"
	"log/slog"
	"math/big"
	"slices"
)

// Options holds what is known beside the source. The zero value knows nothing.
type Options struct {
	Build
	// Values gives variables, template parameters and unseen macros their values; true is 1. A name with
	// members, such as "cfg.gpu", counts as a whole. In Fortran letter case does not matter.
	Values map[string]*big.Int
	// Launch says where a run's target regions go; see [Build.Launch]. If nil, each target gets an answer, and
	// target_device waits.
	Launch *Launch
	Logger *slog.Logger // gets each decision at debug level; nil for none
}

// Build describes how a program is compiled.
type Build struct {
	// Targets lists what it is compiled for. The first CPU is the host, and the others are offload images.
	Targets []*Target
	Vendor  string // the compiler's, such as "gnu" or "llvm"; empty if it is not known
	// Requires lists the clauses of a requires directive that the compiler's flags imply, in canonical form.
	// Like TargetTrait, it belongs to the source stage, so only [File] heeds it.
	Requires    []string
	TargetTrait TargetTrait
}

// Host returns the first CPU among the targets, or nil.
func (b Build) Host() *Target {
	if i := slices.IndexFunc(b.Targets, (*Target).canHost); i >= 0 {
		return b.Targets[i]
	}
	return nil
}

// Images returns the targets other than the host.
func (b Build) Images() []*Target {
	if i := slices.IndexFunc(b.Targets, (*Target).canHost); i >= 0 {
		return slices.Concat(b.Targets[:i], b.Targets[i+1:])
	}
	return slices.Clone(b.Targets)
}

// TargetTrait says which versions of a declare target procedure have the "target" construct trait.
type TargetTrait uint8

// The two readings of the specification.
const (
	TargetTraitAlways    TargetTrait = iota // every version, as in GCC
	TargetTraitOffloaded                    // only those for devices, as in the OpenMP Examples
)

var targetTraits = []string{"always", "offloaded"}

// String returns "always" or "offloaded".
func (t TargetTrait) String() string { return targetTraits[min(t, TargetTraitOffloaded)] }

// MarshalText returns what [TargetTrait.String] does.
func (t TargetTrait) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads "always" or "offloaded".
func (t *TargetTrait) UnmarshalText(text []byte) error {
	i := slices.Index(targetTraits, string(text))
	if i < 0 {
		return fmt.Errorf("found %q, want always or offloaded", text)
	}
	*t = TargetTrait(i)
	return nil
}
