package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
)

// Variable is one piece of storage: a variable, a construct's private copy of one, or memory that a pointer holds
// and whose origin is not known. Distinct ones are taken not to overlap.
type Variable struct {
	Name string
	Decl *host.Decl // for unknown memory, that of the pointer; nil if there is none
	// Original is the variable of which this is a private copy, and Copier the construct that made it; else nil.
	Original *Variable
	Copier   *Construct
	// Static says that there is one for the whole program, and Threadprivate one for each thread.
	Static, Threadprivate bool
	// Unsure says that unseen code may make it threadprivate, or give it another name.
	Unsure bool

	born      time
	hash      uint64
	visit     int   // the last call of rollBack or merge that has met it
	rank      int   // orders the variables of that merge
	heap      bool  // it is memory that a pointer holds
	allocated bool  // that memory comes from the procedure's own call of malloc
	onDevice  bool  // declare target keeps it on every device
	holds     taint // of what has been stored in its parts, if it is a worker's own
	counts    bool  // it is the counter of a Fortran loop that is running, so nothing else can set it
}

// Location is a variable or a part of one, or something that it points to.
type Location struct {
	Variable *Variable
	path     []step
}

// step is a member, or the subscripts in one pair of brackets.
type step struct {
	member     string // folded
	subscripts []subscript
	unit       uint32 // stands for the type of the elements that the subscript counts, if a cast has changed that
	indirect   bool   // the subscript applies to a pointer, so the step leaves the storage that holds that
}

type subscript struct {
	poly
	// section is set if the subscript runs through a section, as the counter in poly does.
	section *symbol
}

// association is the member that stands for a Fortran variable's allocation or its pointer association.
const association = "%"

// IsWhole reports whether the location is all of its variable.
func (l Location) IsWhole() bool { return len(l.path) == 0 }

// IsIndirect reports whether a C pointer leads to the location, so that it is no part of the variable itself.
func (l Location) IsIndirect() bool {
	return l.Variable != nil && l.Variable.heap || slices.ContainsFunc(l.path, func(s step) bool { return s.indirect })
}

// HasSubscripts reports whether the location is an element or a section, or a part of one. What "*p" and "p->x" name
// is not.
func (l Location) HasSubscripts() bool {
	return slices.ContainsFunc(l.path, func(s step) bool {
		return s.member == "" && (!s.indirect || !s.subscripts[0].equals(poly{}))
	})
}

// Members returns the names of the members on the way to the location, in lower case for Fortran.
func (l Location) Members() (names []string) {
	for _, s := range l.path {
		if s.member != "" && s.member != association {
			names = append(names, s.member)
		}
	}
	return names
}

// then returns the location one step further on.
func (m *memory) then(l Location, s step) Location {
	const longest = 16 // of a path, which a loop or a recursion could lengthen for ever
	if l.Variable == nil || len(l.path) == longest {
		return Location{}
	}
	return Location{l.Variable, append(append(m.paths.Take(m.arena, len(l.path)+1)[:0], l.path...), s)}
}

// at returns the first element of an array, or of what a pointer points to.
func (m *memory) at(l Location, indirect bool) Location {
	return m.then(l, step{subscripts: m.subscripts.Take(m.arena, 1), indirect: indirect})
}

// offset returns the location that lies some elements further on. One that is no element can only be offset by 0.
func (m *memory) offset(l Location, by poly) Location {
	last := len(l.path) - 1
	switch {
	case by.equals(poly{}):
		return l
	case last < 0 || l.path[last].member != "":
		return Location{}
	}
	moved := l.path[last]
	moved.subscripts = m.subscripts.Clone(m.arena, moved.subscripts)
	moved.subscripts[0].poly = moved.subscripts[0].plus(by)
	return m.then(Location{l.Variable, l.path[:last]}, moved)
}

// values yields the subscripts.
func (l Location) values(yield func(poly) bool) {
	for _, s := range l.path {
		for _, index := range s.subscripts {
			if !yield(index.poly) {
				return
			}
		}
	}
}

func (l Location) hash() uint64 {
	if l.Variable == nil {
		return 0
	}
	return mix(l.Variable.hash, l.subscriptsHash())
}

// subscriptsHash is that of all but the variable.
func (l Location) subscriptsHash() (h uint64) {
	for _, s := range l.path {
		if h = mix(h, scan.Hash(s.member)+uint64(s.unit)); s.indirect {
			h++
		}
	}
	for index := range l.values {
		h = mix(h, index.hash())
	}
	return h
}

// overlap returns the differences between subscripts that must all be zero for two locations of one variable to
// overlap. Those of b are passed through rename first. If they never do, or if that cannot be told, ok is false.
func overlap(a, b Location, rename func(poly) poly) (differences []poly, ok bool) {
	common := min(len(a.path), len(b.path))
	for i, x := range a.path[:common] {
		y := b.path[i]
		if x.member != y.member || x.indirect != y.indirect || len(x.subscripts) != len(y.subscripts) {
			return nil, false
		}
		for k := range x.subscripts {
			differences = append(differences, x.subscripts[k].minus(rename(y.subscripts[k].poly)))
		}
	}
	// The whole of something holds its parts, but not what they point to.
	beyond := Location{path: slices.Concat(a.path[common:], b.path[common:])}
	return differences, !beyond.IsIndirect()
}

// countAlike reports whether the subscripts of two locations can be compared: no cast has given them different units, or
// both name the first element.
func countAlike(a, b Location) bool {
	for i := range min(len(a.path), len(b.path)) {
		if a.path[i].unit != b.path[i].unit {
			isOffset := func(index subscript) bool { return !index.equals(poly{}) }
			return !slices.ContainsFunc(a.path[i].subscripts, isOffset) && !slices.ContainsFunc(b.path[i].subscripts, isOffset)
		}
	}
	return true
}

// MayOverlap reports whether two locations are in one variable, and no member or constant subscript tells them apart.
func (l Location) MayOverlap(other Location) bool {
	if l.Variable != other.Variable {
		return false
	}
	differences, ok := overlap(l, other, func(p poly) poly { return p })
	return ok && !slices.ContainsFunc(differences, func(d poly) bool { return d.isConstant() && d.constant != 0 })
}

// Covers reports whether the location surely holds all of another.
func (l Location) Covers(other Location) bool {
	if l.Variable != other.Variable || len(l.path) > len(other.path) {
		return false
	}
	differences, ok := overlap(l, other, func(p poly) poly { return p })
	return ok && !slices.ContainsFunc(differences, func(d poly) bool { return !d.equals(poly{}) })
}
