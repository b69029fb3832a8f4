package host

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// maxRivals bounds the declarations of one name that are compared.
const maxRivals = limit.Readings

// DeclOf returns the declaration that a NameExpr, a MemberExpr or a DeclExpr at the statement stands for. It is nil
// for any other expression, and where none is seen. Declarations in #if arms that exclude the statement do not count.
func (s *Stmt) DeclOf(e *Expr) *Decl {
	switch {
	case s.Scope == nil:
	case e.Is(NameExpr):
		return s.lookup(e.Name, e.Tokens[0].Span.Start)
	case e.Is(MemberExpr):
		return s.ShapeOf(e).Decl
	case e.Is(DeclExpr):
		i := sort.Search(len(s.Decls), func(i int) bool { return s.Decls[i].Span.Start >= e.Tokens[0].Span.Start })
		if named := slices.IndexFunc(s.Decls[i:], func(d *Decl) bool { return d.Name == e.Name }); named >= 0 {
			return s.Decls[i+named]
		}
	}
	return nil
}

// lookup returns the last declaration of a name, perhaps qualified, that can be compiled together with the statement.
func (s *Stmt) lookup(name string, at source.Pos) *Decl {
	// This is [Scope.search] for the usual name. That calls itself, and so would move the buffer to the heap.
	var buffer [4]*Decl
	q := query{name: name, at: at}
	found := q.compiled(buffer[:0], s.Scope, s.Cond)
	if isAlias(found) || len(found) == 0 && strings.IndexByte(name, ':') >= 0 {
		found = s.Scope.visible(name, at, s.Cond)
	}
	if len(found) == 0 {
		return nil
	}
	return found[len(found)-1]
}

// visible is like [Scope.LookupAll], but takes qualified names too, and passes over the declarations of #if arms
// that exclude a condition.
func (s *Scope) visible(name string, at source.Pos, under *Cond) []*Decl {
	return s.search(query{name: name, at: at}, under)
}

func (s *Scope) search(q query, under *Cond) []*Decl {
	i := strings.LastIndex(q.name, "::")
	if i < 0 || s == nil {
		return q.unalias(q.compiled(nil, s, under), under)
	}
	owner, outer := s.File.Scope, q
	if outer.name, q.name = q.name[:i], q.name[i+2:]; i > 0 {
		owner = s.reader().membersOf(s.search(outer, under))
	}
	if owner == nil {
		return nil
	}
	q.start(s)
	return q.unalias(q.reader.compiledUnder(q.in(nil, owner), under), under)
}

// compiled returns the nearest declarations of a plain name that a condition does not exclude. The result may be in
// the buffer.
func (q *query) compiled(buffer []*Decl, s *Scope, under *Cond) []*Decl {
	if s == nil {
		return nil
	}
	for q.start(s); s != nil; s = s.Outer {
		var found []*Decl
		if found, s = q.outward(buffer, s); s == nil {
			break
		}
		// Declarations that are all in other arms hide nothing.
		if compiled := q.reader.compiledUnder(found, under); len(compiled) > 0 {
			return compiled
		}
	}
	return nil
}

// isAlias reports whether all that was found is a using-declaration or a namespace alias.
func isAlias(found []*Decl) bool {
	return len(found) == 1 && found[0].Kind == Imported && found[0].TypeName != ""
}

// unalias returns what an alias names, if that is seen. Other declarations stay as they are.
func (q *query) unalias(found []*Decl, under *Cond) []*Decl {
	if !isAlias(found) || q.fortran || q.aliases == maxAliases {
		return found
	}
	alias := found[0]
	named := query{name: alias.TypeName, at: alias.Span.Start - 1, onlyHeaders: q.onlyHeaders, aliases: q.aliases + 1}
	if decls := q.reader.placeOf(alias, named.at).scope.search(named, under); len(decls) > 0 {
		return decls
	}
	return found
}

// compiledUnder drops the declarations of #if arms that exclude a condition of the file.
func (f *File) compiledUnder(decls []*Decl, under *Cond) []*Decl {
	if under == nil && (f == nil || f.Headers == nil) {
		return decls
	}
	if last := len(decls) - 1; last > maxRivals && under.Implies(f.condOf(decls[last])) {
		return decls[last:] // the others are in other arms, or must agree with it
	}
	decls = decls[max(0, len(decls)-2*maxRivals):]
	excluded := func(d *Decl) bool { return under.Excludes(f.condOf(d)) }
	if !slices.ContainsFunc(decls, excluded) {
		return decls
	}
	return slices.DeleteFunc(slices.Clone(decls), excluded)
}

func (d *Decl) cond() *Cond {
	if d.Stmt == nil {
		return nil
	}
	return d.Stmt.Cond
}

// maxAliases bounds a chain of typedefs or of extended types, which wrong code may make a circle.
const maxAliases = 16

// Members returns the scope of the members of a namespace, a class or a derived type, or of those of a variable's
// type. It is nil if the definition is not seen.
func (d *Decl) Members() *Scope {
	for range maxAliases {
		if d == nil {
			break
		}
		if d.Inner != nil {
			return d.Inner
		}
		d = d.namedType()
	}
	return nil
}

// namedType returns the declaration of the type that TypeName names, or nil. A definition goes before other
// declarations, even one that comes later.
func (d *Decl) namedType() (named *Decl) {
	if d.TypeName == "" {
		return nil
	}
	if file := d.File(); file != nil && file.types != nil {
		if known, ok := file.types.Load(d); ok {
			return known.(*Decl)
		}
		defer func() { file.types.Store(d, named) }()
	}
	for _, other := range d.Scope.visible(d.TypeName, math.MaxInt32, d.cond()) {
		if other.Kind == TypeName && other != d && (named == nil || named.Inner == nil) {
			named = other
		}
	}
	return named
}

// membersOf returns the scope of the namespace or type that some declarations name. The file's own goes first, since
// what headers add to a namespace is found from any of its scopes.
func (f *File) membersOf(decls []*Decl) (found *Scope) {
	for _, d := range decls[max(0, len(decls)-maxRivals):] {
		members := d.Members()
		if members == nil && d.Type == Integer && d.TypeSpan.IsZero() { // a plain enumeration shares the scope around it
			members = d.Scope
		}
		if members != nil && d.Kind == TypeName && (found == nil || found.File != f && members.File == f) {
			found = members
		}
	}
	return found
}

// Member returns the declaration of a member of the variable or type, or nil if none is seen.
func (d *Decl) Member(name string) *Decl {
	for range maxAliases {
		if d == nil {
			break
		}
		if d.Inner != nil {
			if found := d.Inner.own(nil, name, math.MaxInt32, d.Inner.source().Lang().IsFortran()); len(found) > 0 {
				return found[len(found)-1]
			}
		}
		d = d.namedType()
	}
	return nil
}

// Shape is what declarations tell of the type of a variable, or of a part of one.
type Shape struct {
	Decl *Decl // of the variable or, after a member, of that; nil if nothing is known
	// Rank and Pointers are those that subscripts and "*" have left of the declaration's. In Fortran, each section
	// keeps a dimension.
	Rank, Pointers int
}

// IsArray reports whether it is surely an array.
func (s Shape) IsArray() bool { return s.Rank > 0 && (s.Pointers == 0 || s.Decl.Has(Array)) }

// IsPointer reports whether it is surely a pointer of C or C++.
func (s Shape) IsPointer() bool { return s.Pointers > 0 && !s.IsArray() }

// isKnown reports whether the declarations show if it is an array, a pointer or neither.
func (s Shape) isKnown() bool {
	return s.Decl != nil && (s.Decl.Type != UnknownType || s.Rank+s.Pointers > 0 || !s.Decl.IsVariable())
}

// WholeShape returns the shape of the whole variable. That of nil is zero.
func (d *Decl) WholeShape() Shape {
	if d == nil || d.Kind == FuncName {
		return Shape{Decl: d}
	}
	return Shape{d, int(d.Rank), int(d.Pointers)}
}

// ShapeOf returns the shape of an expression at the statement that names a variable or a part of one.
func (s *Stmt) ShapeOf(e *Expr) Shape {
	switch e = e.Unparen(); {
	case e.Is(NameExpr), e.Is(DeclExpr):
		return s.DeclOf(e).WholeShape()
	case e.Is(MemberExpr):
		object := s.ShapeOf(e.X)
		member := object.Decl.Member(e.Name).WholeShape()
		if s.Lang().IsFortran() && member.Decl != nil {
			member.Rank = max(member.Rank, object.Rank) // a component of an array is an array
		}
		return member
	case e.Is(IndexExpr) && s.Lang().IsFortran():
		return s.fortranElement(e)
	case e.Is(IndexExpr), e.Is(UnaryExpr, "*"):
		switch shape := s.ShapeOf(e.X); {
		case shape.IsArray():
			return Shape{shape.Decl, shape.Rank - 1, shape.Pointers}
		case shape.IsPointer():
			return Shape{shape.Decl, shape.Rank, shape.Pointers - 1}
		}
	}
	return Shape{}
}

func (s *Stmt) fortranElement(e *Expr) Shape {
	shape := s.ShapeOf(e.X)
	if shape.Decl == nil || shape.Decl.Rank == 0 || e.Op == "[" || e.X.Is(IndexExpr, "(") { // a substring or an image
		return shape
	}
	if shape.Rank = 0; e.X.Is(MemberExpr) && e.X.X.Contains(func(e *Expr) bool { return e.Kind == SectionExpr }) {
		shape.Rank = 1
	}
	for _, subscript := range e.Args {
		if subscript.Is(SectionExpr) || subscript.Is(ListExpr) || s.ShapeOf(subscript).IsArray() {
			shape.Rank++
		}
	}
	return shape
}
