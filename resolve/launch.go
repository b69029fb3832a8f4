package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Offload is a run's policy for target regions, as OMP_TARGET_OFFLOAD sets it.
type Offload uint8

// The policies.
const (
	OffloadDefault   Offload = iota // use the device if an image fits it, and otherwise the host
	OffloadDisabled                 // use the host
	OffloadMandatory                // use the device, or stop
)

var offloads = []string{"default", "disabled", "mandatory"}

// String returns the policy's name in lower case.
func (o Offload) String() string { return offloads[min(o, OffloadMandatory)] }

// MarshalText returns what [Offload.String] does.
func (o Offload) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads a policy's name in any letter case.
func (o *Offload) UnmarshalText(text []byte) error {
	i := slices.Index(offloads, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("found %q, want %s", text, listWith(offloads, "or"))
	}
	*o = Offload(i)
	return nil
}

// Launch says where the target regions of a run go. The zero value keeps them on the host.
type Launch struct {
	Device *Target // the machine's; nil if it has none
	Image  *Target // the target of the build that the device loads; nil if the regions run on the host
	Reason string  // one sentence that says where they run, and why
}

// The causes of the errors of [Build.Launch].
var (
	ErrNoImages = errors.New("the build has no offload images")
	ErrNoMatch  = errors.New("no offload image fits the device")
)

type launchError struct {
	cause    error
	sentence string
}

func (e launchError) Error() string { return e.sentence }
func (e launchError) Unwrap() error { return e.cause }

// Launch returns where target regions run on a machine with the device, or with none for nil. Under
// [OffloadMandatory], falling back to the host is an error that wraps [ErrNoImages] or [ErrNoMatch].
func (b Build) Launch(device *Target, policy Offload) (*Launch, error) {
	l := &Launch{Device: device}
	if policy == OffloadDisabled {
		l.Reason = "offloading is disabled, so target regions run on the host"
		return l, nil
	}
	best := -1
	var names []string
	for _, image := range b.Images() {
		if names = append(names, image.String()); device != nil && image != nil && device.fit(image) > best {
			l.Image, best = image, device.fit(image)
		}
	}
	why, cause := fmt.Sprintf("the device %s can load none of the images built (%s)", device, strings.Join(names, ", ")), ErrNoMatch
	switch {
	case l.Image != nil:
		l.Reason = fmt.Sprintf("target regions run on the device %s, which loads the %s image", device, l.Image)
		return l, nil
	case names == nil:
		why, cause = ErrNoImages.Error(), ErrNoImages
	case device == nil:
		why = fmt.Sprintf("there is no device for the images built (%s)", strings.Join(names, ", "))
	}
	if policy == OffloadMandatory {
		return nil, launchError{cause, "offloading is mandatory, but " + why}
	}
	l.Reason = why + ", so target regions fall back to the host"
	return l, nil
}

// fit says how closely an image suits the device. It is negative if the device cannot load it.
func (t *Target) fit(image *Target) int {
	if have, _, ok := computeCapability(t.Processor); ok {
		want, special, ok := computeCapability(image.Processor)
		switch {
		case !ok, want/10 != have/10, want > have, special && want != have:
			return -1
		case special:
			return 2*want + 1
		}
		return 2 * want
	}
	have, want := t.ISA, image.ISA
	if t.Processor != "" || image.Processor != "" {
		// An AMD image needs its own processor, and each feature that it sets; one that it leaves out may be either.
		have, want = strings.Split(t.Processor, ":"), strings.Split(image.Processor, ":")
	} else if len(t.Arch) == 0 || len(image.Arch) == 0 || t.Arch[0] != image.Arch[0] {
		return -1
	}
	if slices.ContainsFunc(want, func(feature string) bool { return !slices.Contains(have, feature) }) {
		return -1
	}
	return len(want)
}

// computeCapability reads an NVIDIA processor's name: "sm_90a" is 90, and special.
func computeCapability(processor string) (number int, special, ok bool) {
	digits, ok := strings.CutPrefix(processor, "sm_")
	digits, special = strings.CutSuffix(digits, "a")
	number, err := strconv.Atoi(digits)
	return number, special, ok && err == nil
}
