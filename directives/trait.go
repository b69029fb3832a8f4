package directives

import "iter"

// TraitSet is a set of a context selector. It is zero for a set that is not known.
type TraitSet uint8

// The trait sets.
const (
	SetConstruct TraitSet = iota + 1
	SetDevice
	SetTargetDevice
	SetImplementation
	SetUser
	numSets
)

type setRow struct {
	name    string
	history History
	scored  bool
}

var sets = [numSets]setRow{
	0:                 {name: "unknown"},
	SetConstruct:      {name: "construct", history: since(V5_0)},
	SetDevice:         {name: "device", history: since(V5_0)},
	SetTargetDevice:   {name: "target_device", history: since(V5_1)},
	SetImplementation: {name: "implementation", history: since(V5_0), scored: true},
	SetUser:           {name: "user", history: since(V5_0), scored: true},
}

// TraitSets yields every trait set.
func TraitSets() iter.Seq[TraitSet] { return upTo(numSets) }

// String returns the set's name.
func (s TraitSet) String() string { return row(sets[:], s).name }

// History returns the versions that have the set.
func (s TraitSet) History() History { return row(sets[:], s).history }

// AllowsScore reports whether the set's traits may be given a score.
func (s TraitSet) AllowsScore() bool { return row(sets[:], s).scored }

// Allows reports whether the trait belongs in the set.
func (s TraitSet) Allows(t Trait) bool { return s < numSets && row(traits[:], t).in[s] }

// Trait is a trait selector. It is zero for a trait that a vendor defines or that is not known.
type Trait uint8

// The traits. TraitConstruct is any directive's name in the construct set. TraitRequirement is a clause of the
// requires directive that is written as a trait of its own, such as unified_shared_memory.
const (
	TraitConstruct Trait = iota + 1
	TraitKind
	TraitArch
	TraitISA
	TraitDeviceNum
	TraitUID
	TraitVendor
	TraitExtension
	TraitRequires
	TraitAtomicDefaultMemOrder
	TraitRequirement
	TraitCondition
	numTraits
)

type traitRow struct {
	name    string
	history History
	in      inSets
}

type inSets [numSets]bool

var traits = [numTraits]traitRow{
	0:                          {name: "unknown"},
	TraitConstruct:             {"construct", since(V5_0), inSets{SetConstruct: true}},
	TraitKind:                  {"kind", since(V5_0), inSets{SetDevice: true, SetTargetDevice: true}},
	TraitArch:                  {"arch", since(V5_0), inSets{SetDevice: true, SetTargetDevice: true}},
	TraitISA:                   {"isa", since(V5_0), inSets{SetDevice: true, SetTargetDevice: true}},
	TraitDeviceNum:             {"device_num", since(V5_1), inSets{SetTargetDevice: true}},
	TraitUID:                   {"uid", since(V6_0), inSets{SetTargetDevice: true}},
	TraitVendor:                {"vendor", since(V5_0), inSets{SetImplementation: true}},
	TraitExtension:             {"extension", since(V5_0), inSets{SetImplementation: true}},
	TraitRequires:              {"requires", since(V5_1), inSets{SetImplementation: true}},
	TraitAtomicDefaultMemOrder: {"atomic_default_mem_order", since(V5_0), inSets{SetImplementation: true}},
	TraitRequirement:           {"requirement", since(V5_0), inSets{SetImplementation: true}},
	TraitCondition:             {"condition", since(V5_0), inSets{SetUser: true}},
}

// Traits yields every trait.
func Traits() iter.Seq[Trait] { return upTo(numTraits) }

// String returns the trait's name.
func (t Trait) String() string { return row(traits[:], t).name }

// History returns the versions that have the trait.
func (t Trait) History() History { return row(traits[:], t).history }
