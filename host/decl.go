package host

import (
	"sort"

	"github.com/ompfront/ompfront/internal/text/bitnames"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/internal/text/spacing"
	"github.com/ompfront/ompfront/source"
)

// Decl is a declared name. In Fortran, all the statements about one name in a scope make one Decl, and a name
// that is typed implicitly gets one at its first use.
type Decl struct {
	// Name is as spelled. A common block's is without its slashes, and in C a tag's starts with "struct ", also for
	// a union.
	Name string
	Span source.Span
	Kind DeclKind
	Type Type // of the variable, or of what it points to or holds
	// Rank is the number of its array dimensions, and Pointers that of C's levels of "*"; those of a typedef count.
	// With the attribute Array the dimensions are outermost, as in "int *a[4]", and otherwise innermost.
	Rank, Pointers uint8
	Attrs          Attrs
	// TypeSpan is the type as written before the name, such as "const struct S" or "real(8)"; zero if none is.
	TypeSpan source.Span
	// TypeName names the typedef, class or derived type in it, with any qualifiers. For a Fortran derived type it
	// is the type that it extends, and for a C++ using-declaration or namespace alias what that names.
	TypeName string
	// BoundsSpan is the brackets that hold its bounds; see [Decl.Bounds].
	BoundsSpan source.Span
	// Init is the initializer's expression, or a parameter's default; zero if there is none. An enumerator without
	// one follows Previous.
	Init     source.Span
	Previous *Decl  // the enumerator before this one
	Common   *Decl  // the Fortran common block that holds it
	Inner    *Scope // the members of the namespace or type that it defines; see also [Decl.Members]
	Func     *Func  // the signature of a FuncName, if it is seen
	Stmt     *Stmt  // the statement that declares it, which has its #if condition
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
	IntentOut
	IntentInOut
	// Save says that the declaration itself makes it Static: by C's static, or by Fortran's save, which an
	// initializer or a data statement implies.
	Save
)

// String returns the names of the constants in the set, joined by "|".
func (a Attrs) String() string {
	return bitnames.String(a, `Const Constexpr Static Extern ThreadLocal Volatile Pointer Reference Array Allocatable
		AssumedSize IntentIn Optional ByValue Implicit Equivalence InNamelist Cray Target IntentOut IntentInOut Save`)
}

// Has reports whether the declaration has any of the attributes.
func (d *Decl) Has(attrs Attrs) bool { return d.Attrs&attrs != 0 }

// IsVariable reports whether the name stands for a variable: a local or global one, a parameter or a member.
func (d *Decl) IsVariable() bool {
	return d.Kind == Variable || d.Kind == Parameter || d.Kind == Member
}

func (d *Decl) isType() bool {
	return d.Kind == TypeName || d.Kind == TemplateParameter && d.Type == UnknownType
}

// isArithmetic reports whether the declared type is a number or a truth value.
func (d *Decl) isArithmetic() bool {
	return d.Type != UnknownType && d.Type != Aggregate && !d.Has(Pointer|Array)
}

// TypeText returns the type as written, with canonical spacing, or "" if none is written.
func (d *Decl) TypeText() string {
	var buffer [16]source.Token
	tokens := d.tokensIn(buffer[:0], d.TypeSpan)
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	return spacing.String(tokens)
}

// InitTokens returns the tokens of Init, or nil if there is none.
func (d *Decl) InitTokens() []source.Token { return d.tokensIn(nil, d.Init) }

// Bounds returns the bounds of each dimension as written, outermost first in C. One is a SectionExpr for Fortran's
// "0:n" or ":", and nil for C's "[]".
func (d *Decl) Bounds() (bounds []*Expr) {
	if d.BoundsSpan.IsZero() {
		return nil
	}
	p := d.stmtAt(d.BoundsSpan).parser(d.tokensIn(nil, d.BoundsSpan), new(workspace))
	if p.lang.IsFortran() {
		return p.bracketed(p.fortranArgument)
	}
	for p.at("[") {
		bound := append(p.bracketed(p.expression), nil)[0]
		bounds = append(bounds, bound)
	}
	return bounds
}

// stmtAt returns the statement that holds a part of the declaration. In Fortran that may be any one of its scope.
func (d *Decl) stmtAt(part source.Span) *Stmt {
	if d.Stmt.Head.Contains(part) || !d.Stmt.Lang().IsFortran() {
		return d.Stmt
	}
	list := d.Scope.File.Stmts
	if owner := d.Scope.Stmt; owner != nil {
		list = owner.Body
	}
	if i := sort.Search(len(list), func(i int) bool { return list[i].Span.End >= part.End }); i < len(list) {
		return list[i]
	}
	return d.Stmt
}

// tokensIn returns the tokens of a part of the declaration.
func (d *Decl) tokensIn(buffer []source.Token, part source.Span) []source.Token {
	if part.IsZero() || d.Stmt == nil {
		return nil
	}
	if s := d.stmtAt(part); !s.Verbatim() && s.Head.Contains(part) {
		tokens := s.joined()
		tokens = tokens[sort.Search(len(tokens), func(i int) bool { return tokens[i].Span.Start >= part.Start }):]
		return tokens[:sort.Search(len(tokens), func(i int) bool { return tokens[i].Span.End > part.End })]
	}
	file := d.Scope.File.Source
	return scan.Tokens(buffer, file.Slice(part), part.Start, file.Lang())
}
