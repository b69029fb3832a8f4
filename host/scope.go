package host

import (
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Scope is a region of code in which names are declared.
type Scope struct {
	Outer *Scope
	File  *File
	Func  *Func   // nil outside functions
	Stmt  *Stmt   // the statement that opens it; nil for the file's scope
	Decls []*Decl // in source order
	// Open says that it may declare names that are not seen: by an include or a module that is not found, an
	// unknown macro, a base class or a using-directive.
	Open bool
	// Guessed says that a Fortran scope includes a file that was only found by searching the tree.
	Guessed bool
	// ImplicitNone says that no name of a Fortran scope is typed implicitly.
	ImplicitNone bool
	// Used lists the scopes of the namespaces whose names are all visible here.
	Used []*Scope
	// Namespace is the full name of the C++ namespace that it is, as far as its own file shows. Using names, as
	// written, those of its using-directives.
	Namespace string
	Using     []string

	associatedSlot
	view      *view
	index     atomic.Pointer[scopeIndex]
	shortcuts atomic.Pointer[sync.Map] // from a name to what [Scope.nearest] gives for it
}

// associatedSlot gives the declarations that a name has in a Fortran scope with use statements or included files.
type associatedSlot = side.Slot[func(name string) []*Decl]

// source returns nil for a scope that is in no file.
func (s *Scope) source() *source.File {
	if s == nil || s.File == nil {
		return nil
	}
	return s.File.Source
}

// scopeIndex keeps look-ups in a large scope from costing time in proportion to its size.
type scopeIndex struct {
	size   int
	byName map[string][]*Decl
}

const indexFrom = 32

// Lookup returns the declaration that a name at the given place stands for, or nil if none is seen. In C and
// C++ that is the last one before the place, or a class's member. Fortran ignores the place and letter case.
// A name that a Fortran module gives leads to its declaration there, which has another Name if it was renamed.
// The declaration may be that of a header or a module; see [Decl.File].
// Where #if arms declare a name differently, see [Scope.LookupAll].
func (s *Scope) Lookup(name string, at source.Pos) *Decl {
	var buffer [4]*Decl
	if found := s.find(buffer[:0], name, at); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// LookupAll is like [Scope.Lookup], but returns every declaration of the name in the nearest scope that has
// one: overloads, redeclarations and those of other #if arms. Do not change the result.
func (s *Scope) LookupAll(name string, at source.Pos) []*Decl {
	return slices.Clip(s.find(nil, name, at))
}

// LookupInHeaders is like [Scope.LookupAll], but takes qualified names too, and passes over the file's own
// declarations. It works while the file is being read.
func (s *Scope) LookupInHeaders(name string, at source.Pos) []*Decl {
	if s == nil || s.File == nil || s.File.Headers == nil || len(s.File.Imports) == 0 {
		return nil
	}
	return s.search(query{name: name, at: at, onlyHeaders: true}, nil)
}

// query is one look-up.
type query struct {
	name        string
	at          source.Pos
	onlyHeaders bool
	aliases     int // the using-declarations that have led to it

	// [query.start] sets the rest.
	fortran bool
	file    *File // that holds the place
	reader  *File // for which that is read
	view    *view // if those differ

	headers      []headerDecl // see [query.fromHeaders]
	knowsHeaders bool
}

func (q *query) start(s *Scope) {
	q.fortran, q.file, q.reader, q.view = s.source().Lang().IsFortran(), s.File, s.reader(), s.view
}

// fromHeaders returns the declarations that headers give the name. Most look-ups end in a function, and never ask.
func (q *query) fromHeaders() []headerDecl {
	if !q.knowsHeaders && q.reader != nil && q.reader.Headers != nil && len(q.reader.Imports) > 0 {
		q.headers, q.knowsHeaders = q.inHeaders(), true
	}
	return q.headers
}

// find returns the visible declarations of a name, in the buffer or as a part of an index.
func (s *Scope) find(buffer []*Decl, name string, at source.Pos) []*Decl {
	if s == nil {
		return nil
	}
	q := query{name: name, at: at}
	q.start(s)
	found, _ := q.outward(buffer, s)
	return found
}

// outward returns the declarations in the nearest scope that has any, and that scope.
func (q *query) outward(buffer []*Decl, s *Scope) ([]*Decl, *Scope) {
	for steps := 1; s != nil; s, steps = s.Outer, steps+1 {
		if steps%shortcutFrom == 0 && len(q.fromHeaders()) == 0 && !q.onlyHeaders {
			if s = s.nearest(q.name, q.fortran); s == nil {
				break
			}
		}
		if found := q.in(buffer, s); len(found) > 0 {
			return found, s
		}
		for _, used := range s.Used {
			if found := q.in(buffer, used); len(found) > 0 {
				return found, s
			}
		}
	}
	return nil, nil
}

// in returns the declarations in one scope.
func (q *query) in(buffer []*Decl, s *Scope) []*Decl {
	switch {
	case q.fortran:
		return s.own(buffer, q.name, q.at, true)
	case s.File == q.reader && q.onlyHeaders:
	case s.File != q.reader && s.isNamespace(): // The index has what a header declares there.
	case s.File == q.file:
		buffer = s.own(buffer, q.name, q.at, false)
	default:
		buffer = s.own(buffer, q.name, math.MaxInt32, false)
	}
	if !s.isNamespace() && len(s.Using) == 0 || len(q.fromHeaders()) == 0 {
		return buffer
	}
	return q.withHeaders(s, buffer)
}

// MayHide reports whether a name may stand for something other than [Scope.Lookup] says, since
// a scope before the one that gives it is Open. For a name that is typed implicitly or not declared, any scope counts.
func (s *Scope) MayHide(name string, at source.Pos) bool {
	if s == nil {
		return false
	}
	q := query{name: name, at: at}
	for q.start(s); s != nil; s = s.Outer {
		gives := func(s *Scope) bool {
			found := q.in(nil, s)
			return len(found) > 0 && !found[0].Has(Implicit)
		}
		if gives(s) || slices.ContainsFunc(s.Used, gives) {
			return false
		}
		if s.Open {
			return true
		}
	}
	return false
}

// shortcutFrom is how many scopes a look-up passes one by one. Shortcuts then keep deep nests from costing the
// square of their depth.
const shortcutFrom = 32

// nearest returns the first scope from s outward that may have a name at any place, or nil.
func (s *Scope) nearest(name string, fortran bool) *Scope {
	var passed []*Scope
	for steps := 0; s != nil && len(s.Used) == 0 && len(s.own(nil, name, math.MaxInt32, fortran)) == 0; s, steps = s.Outer, steps+1 {
		if shortcuts := s.shortcuts.Load(); shortcuts != nil {
			if known, ok := shortcuts.Load(name); ok {
				s = known.(*Scope)
				break
			}
		}
		if steps%shortcutFrom == shortcutFrom-1 {
			passed = append(passed, s)
		}
	}
	// For a name that is sought once, more than a few would be a waste.
	for i := 1; i <= len(passed); i *= 2 {
		passed[i-1].shortcuts.CompareAndSwap(nil, new(sync.Map))
		passed[i-1].shortcuts.Load().Store(name, s)
	}
	return s
}

func (s *Scope) own(found []*Decl, name string, at source.Pos, fortran bool) []*Decl {
	if fortran {
		found = s.ownFortran(found, name)
		if associated := *side.In(&s.associatedSlot); associated != nil && (len(found) == 0 || !found[0].IsVariable()) {
			return associated(name)
		}
		return found
	}
	if len(s.Decls) >= indexFrom {
		found = s.named(name, false)
	} else {
		for _, d := range s.Decls {
			if d.Name == name {
				found = append(found, d)
			}
		}
	}
	if n := len(found); n == 0 || found[n-1].Kind == Member || found[n-1].Span.Start <= at {
		return found
	}
	return found[:sort.Search(len(found), func(i int) bool { return found[i].Span.Start > at })]
}

func (s *Scope) ownFortran(found []*Decl, name string) []*Decl {
	common := len(name) >= 2 && name[0] == '/'
	if common {
		name = name[1 : len(name)-1]
	}
	decls := s.Decls
	if len(decls) >= indexFrom {
		decls = s.named(name, true)
	}
	for _, d := range decls {
		if len(d.Name) == len(name) && (d.Kind == CommonBlock) == common && strings.EqualFold(d.Name, name) {
			found = append(found, d)
		}
	}
	return found
}

func (s *Scope) named(name string, fold bool) []*Decl {
	index := s.index.Load()
	if index == nil || index.size != len(s.Decls) {
		index = &scopeIndex{size: len(s.Decls), byName: make(map[string][]*Decl, len(s.Decls))}
		decls := slices.Clone(s.Decls) // room for the many names that have one declaration
		for i, d := range decls {
			key := d.Name
			if fold {
				key = strings.ToLower(key)
			}
			if earlier := index.byName[key]; earlier != nil {
				index.byName[key] = append(earlier, d)
			} else {
				index.byName[key] = decls[i : i+1 : i+1]
			}
		}
		s.index.Store(index)
	}
	if !fold {
		return index.byName[name]
	}
	var buffer [64]byte // A name of Fortran is ASCII, and no longer than this.
	lower := append(buffer[:0], name...)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return index.byName[string(lower)]
}
