package host

import (
	"strings"
	"sync/atomic"

	"github.com/ompfront/ompfront/source"
)

// Decl is a declared name. In Fortran, all the statements about one name in a scope make one Decl, and a name
// that is typed implicitly gets one at its first use.
type Decl struct {
	Name  string // as spelled; a common block's is without its slashes
	Span  source.Span
	Kind  DeclKind
	Type  Type // of the variable, or of what it points to or holds
	Attrs Attrs
	// Init is the initializer's expression; zero if there is none. An enumerator without one follows Previous.
	Init     source.Span
	Previous *Decl // the enumerator before this one
	Common   *Decl // the Fortran common block that holds it
	Stmt     *Stmt // the statement that declares it, which has its #if condition
	Scope    *Scope
}

// DeclKind says what a name stands for.
type DeclKind uint8

// The kinds of declaration.
const (
	Variable      DeclKind = iota
	Parameter              // of a function: in Fortran, a dummy argument
	Member                 // a data member of a class, or a component of a derived type
	Enumerator             // also in Fortran
	NamedConstant          // Fortran's parameter
	TemplateParameter
	FuncName // a function, with or without a body; one Decl for each declaration
	TypeName
	CommonBlock // found by [Scope.Lookup] under the name "/name/"
	Imported    // named by a Fortran use statement or a C++ using-declaration, and not seen
	Associate   // a Fortran associate name
	Namelist    // a Fortran namelist group
)

// Type is as much as can be told of a type from its spelling.
type Type uint8

// The classes of type.
const (
	UnknownType Type = iota // a typedef that is not seen, auto, a template parameter, a macro
	Integer                 // also C's char, and enumerations
	Real
	Complex
	Logical   // also bool
	Character // Fortran's
	Aggregate // a struct, class, union or derived type
)

// Attrs is a set of attributes of a [Decl].
type Attrs uint32

// The attributes.
const (
	Const     Attrs = 1 << iota // the variable itself, not only what it points to; Constexpr implies it
	Constexpr                   //
	Static                      // it lives as long as the program: static, extern, at file scope, saved, in a module or common
	Extern
	ThreadLocal
	Volatile
	Pointer // also a C parameter written as an array
	Reference
	Array
	Allocatable
	AssumedSize // a Fortran array such as a(*)
	IntentIn
	Optional
	ByValue     // Fortran's value attribute
	Implicit    // declared by use alone, under Fortran's implicit typing
	Equivalence // named in an equivalence statement
	InNamelist
	Cray   // a Cray pointer or its pointee
	Target // Fortran's target attribute
)

// Has reports whether the declaration has any of the attributes.
func (d *Decl) Has(attrs Attrs) bool { return d.Attrs&attrs != 0 }

// IsVariable reports whether the name stands for a variable: a local or global one, a parameter or a member.
func (d *Decl) IsVariable() bool {
	return d.Kind == Variable || d.Kind == Parameter || d.Kind == Member
}

// Scope is a region of code in which names are declared.
type Scope struct {
	Outer *Scope
	File  *File
	Func  *Func   // nil outside functions
	Stmt  *Stmt   // the statement that opens it; nil for the file's scope
	Decls []*Decl // in source order
	// Open says that it may declare names that are not seen: by an include, a module of another file, an
	// unknown macro, a base class or a using-directive.
	Open bool
	// Used lists the scopes of this file's modules or namespaces whose names are all visible here.
	Used []*Scope

	index atomic.Pointer[scopeIndex]
}

// scopeIndex keeps look-ups in a large scope from costing time in proportion to its size.
type scopeIndex struct {
	size   int
	byName map[string][]*Decl
}

const indexFrom = 32

// Lookup returns the declaration that a name at the given place stands for, or nil if none is seen. In C and
// C++ that is the last one before the place, or a class's member. Fortran ignores the place and letter case.
// Where #if arms declare a name differently, see [Scope.LookupAll].
func (s *Scope) Lookup(name string, at source.Pos) *Decl {
	var buffer [4]*Decl
	if found := s.appendAll(buffer[:0], name, at); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// LookupAll is like [Scope.Lookup], but returns every declaration of the name in the nearest scope that has
// one: overloads, redeclarations and those of other #if arms.
func (s *Scope) LookupAll(name string, at source.Pos) []*Decl { return s.appendAll(nil, name, at) }

func (s *Scope) appendAll(found []*Decl, name string, at source.Pos) []*Decl {
	for ; s != nil && len(found) == 0; s = s.Outer {
		found = s.appendOwn(found, name, at)
		for _, used := range s.Used {
			if len(found) == 0 {
				found = used.appendOwn(found, name, at)
			}
		}
	}
	return found
}

func (s *Scope) appendOwn(found []*Decl, name string, at source.Pos) []*Decl {
	fortran := s.File.Source.Lang().IsFortran()
	common := fortran && len(name) >= 2 && name[0] == '/'
	if common {
		name = name[1 : len(name)-1]
	}
	decls := s.Decls
	if len(decls) >= indexFrom {
		decls = s.named(name, fortran)
	}
	for _, d := range decls {
		if fortran {
			if (d.Kind == CommonBlock) == common && strings.EqualFold(d.Name, name) {
				found = append(found, d)
			}
		} else if d.Name == name && (d.Span.Start <= at || d.Kind == Member) {
			found = append(found, d)
		}
	}
	return found
}

func (s *Scope) named(name string, fold bool) []*Decl {
	key := func(name string) string {
		if fold {
			return strings.ToLower(name)
		}
		return name
	}
	index := s.index.Load()
	if index == nil || index.size != len(s.Decls) {
		index = &scopeIndex{size: len(s.Decls), byName: make(map[string][]*Decl, len(s.Decls))}
		for _, d := range s.Decls {
			index.byName[key(d.Name)] = append(index.byName[key(d.Name)], d)
		}
		s.index.Store(index)
	}
	return index.byName[key(name)]
}
