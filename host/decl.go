package host

import (
	"github.com/ompfront/ompfront/internal/bitnames"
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
	Constexpr                   // declared constexpr, or an enumerator or a Fortran parameter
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

// String returns the names of the constants in the set, joined by "|".
func (a Attrs) String() string {
	return bitnames.String(a, `Const Constexpr Static Extern ThreadLocal Volatile Pointer Reference Array Allocatable
		AssumedSize IntentIn Optional ByValue Implicit Equivalence InNamelist Cray Target`)
}

// Has reports whether the declaration has any of the attributes.
func (d *Decl) Has(attrs Attrs) bool { return d.Attrs&attrs != 0 }

// IsVariable reports whether the name stands for a variable: a local or global one, a parameter or a member.
func (d *Decl) IsVariable() bool {
	return d.Kind == Variable || d.Kind == Parameter || d.Kind == Member
}
