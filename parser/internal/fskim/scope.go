package fskim

import (
	"slices"
	"sync/atomic"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// scope is a [host.Scope] that is being built. It has its own index, since the other is for finished scopes.
type scope struct {
	*host.Scope // while an included file is built, its part of the scope
	*nodes
	outer    *scope
	owner    *scope                  // the nearest scope, from this one outward, that is a unit or the file
	cond     *host.Cond              // of the statement that opens it
	parts    []*host.Scope           // one for each included file
	names    map[string][]*host.Decl // by folded name; a common block's is between slashes
	implicit *implicitTypes
	result   *host.Decl // of a function

	uses      []*usage // of whole modules; a submodule's parent is first
	origins   map[*host.Decl]origin
	renamed   map[[2]string]bool // each module and name that a rename hides
	moduleKey string             // the folded name of a module, or "ancestor:name" for a submodule
	public    map[string]bool    // names with an access attribute
	receipt   atomic.Pointer[passed]

	isUnit, isType bool

	// deferred says that it is read for other files, and follows no use statement while it is built. Open then does
	// not tell whether those bring unseen names.
	deferred         bool
	concealed        bool // some of its own text is not seen
	guessed          bool // it includes a file that was only found by searching the tree
	executing        bool // the specification part is over
	saveAll          bool
	privateByDefault bool
	blind            bool // a name may be a macro that is not seen
	intrinsicModules bool // it sees all the names of omp_lib or of an intrinsic module
	lastEnumerator   *host.Decl
}

func fold(name string) string { return source.FortranFree.Fold(name) }

func (s *scope) inner(stmt *host.Stmt) *scope {
	return &scope{
		Scope: &host.Scope{Outer: s.Scope, File: s.File, Func: s.Func, Stmt: stmt},
		nodes: s.nodes, outer: s, owner: s.unit(), cond: stmt.Cond, implicit: s.implicit, executing: s.executing, deferred: s.deferred,
	}
}

func (s *scope) isModule() bool { return s.moduleKey != "" }

// conceal notes that the scope has text that is not seen.
func (s *scope) conceal() { s.concealed, s.Open = true, true }

// unit returns the scope of the program unit or procedure, or else the file's.
func (s *scope) unit() *scope {
	if s.isUnit || s.owner == nil {
		return s
	}
	return s.owner
}

func (s *scope) moduleName() string {
	for ; s != nil; s = s.outer {
		if s.isModule() {
			own := s.Scope
			for own.Stmt == nil { // a part that an included file gives
				own = own.Outer
			}
			return own.Stmt.Name
		}
	}
	return ""
}

// isOpen reports whether a name that is not found may still be declared.
func (s *scope) isOpen() bool {
	for ; s != nil && s.outer != nil; s = s.outer {
		if s.Open || s.deferred && len(s.uses) > 0 {
			return true
		}
	}
	return false
}

// declare returns the scope's declaration of a name, which it makes if there is none or only one from another
// #if arm or from a module.
func (s *scope) declare(name source.Token, stmt *host.Stmt) *host.Decl {
	return s.declareAs(fold(name.Text), name, stmt)
}

func (s *scope) declareAs(key string, name source.Token, stmt *host.Stmt) *host.Decl {
	d := last(s.names[key])
	inOtherArm := d != nil && d.Kind != host.Parameter && d.Kind != host.CommonBlock && excludes(d.Stmt.Cond, stmt.Cond)
	if d == nil || (inOtherArm || d.Kind == host.Imported) && s.takesRival(key) {
		return s.insert(key, name, stmt)
	}
	if d.Stmt != stmt {
		stmt.Decls = append(stmt.Decls, d)
	}
	return d
}

// takesRival reports whether there is room for one more declaration of a name. Every look-up of the name goes
// through them all.
func (s *scope) takesRival(key string) bool { return len(s.names[key]) <= 2*limit.Readings }

func (s *scope) insert(key string, name source.Token, stmt *host.Stmt) *host.Decl {
	d := s.decls.New(s.arena)
	d.Name, d.Span, d.Stmt, d.Scope = name.Text, name.Span, stmt, s.Scope
	if s.isType {
		d.Kind = host.Member
	}
	if s.names == nil {
		s.names = map[string][]*host.Decl{}
	}
	if isTemplateName(key) {
		s.conceal()
	}
	s.names[key] = s.declLists.Append(s.arena, s.names[key], d)
	s.Decls, stmt.Decls = s.declLists.Append(s.arena, s.Decls, d), s.declLists.Append(s.arena, stmt.Decls, d)
	return d
}

// declareLike declares a name with the type and shape of another, which may be nil.
func (s *scope) declareLike(name source.Token, like *host.Decl, stmt *host.Stmt) *host.Decl {
	d := s.declare(name, stmt)
	if like != nil {
		d.Type, d.TypeName, d.Rank, d.Attrs = like.Type, like.TypeName, like.Rank, like.Attrs&host.Array
	}
	return d
}

// initialize gives a declaration its value. A second value comes from another #if arm, and gets its own Decl.
func (s *scope) initialize(d *host.Decl, name source.Token, value scan.Run, stmt *host.Stmt) *host.Decl {
	if !d.Init.IsZero() && s.takesRival(fold(name.Text)) {
		first := d
		d = s.insert(fold(name.Text), name, stmt)
		d.Kind, d.Type, d.Rank, d.Attrs = first.Kind, first.Type, first.Rank, first.Attrs
	}
	if d.File() != s.File { // its value decides which of the files it belongs to
		d.Scope, d.Span, d.TypeSpan, d.BoundsSpan = s.Scope, name.Span, source.Span{}, source.Span{}
	}
	d.Init, d.Stmt = source.SpanOf(value), stmt
	return d
}

// isStatementFunction reports whether an assignment is in truth the definition of a statement function.
func (s *scope) isStatementFunction(tokens scan.Run) bool {
	args, next := tokens.Group(1)
	if s.executing || s.outer == nil || !tokens.Is(1, "(") || !tokens.Is(next, "=") {
		return false
	}
	for arg := range args.Items() {
		if len(arg) != 1 || !arg.IsName(0) {
			return false
		}
	}
	if d := last(s.names[fold(tokens[0].Text)]); d != nil {
		return d.Kind == host.Variable && !d.Has(host.Array) && !s.Open
	}
	return s.lookup(tokens[0].Text) == nil && !s.isOpen()
}

// spanIn returns the span of some tokens as a part of a declaration. It is zero if that is in another file.
func (s *scope) spanIn(d *host.Decl, tokens scan.Run) source.Span {
	if d.File() != s.File {
		return source.Span{}
	}
	return source.SpanOf(tokens)
}

// owns reports whether a declaration is one that the builder may still change: of this scope or one around it, and
// not of a module that is used.
func (s *scope) owns(d *host.Decl) bool {
	for ; s != nil; s = s.outer {
		if d.Scope == s.Scope || slices.Contains(s.parts, d.Scope) {
			return true
		}
	}
	return false
}

// finish settles what depends on the whole specification part.
func (s *scope) finish() {
	decls := slices.Clip(s.Decls)
	s.ImplicitNone, s.Guessed = *s.implicit == implicitTypes{}, s.guessed
	for _, part := range s.parts {
		part.Open, part.ImplicitNone, part.Guessed = s.Open, s.ImplicitNone, s.Guessed
		decls = append(decls, part.Decls...)
	}
	s.link()
	for _, d := range decls {
		if d.Kind == host.Variable && s.saveAll && d != s.result {
			d.Attrs |= saved
		} else if d.Kind == host.Variable && s.isModule() {
			d.Attrs |= host.Static
		}
		if d.Type == host.UnknownType && !s.concealed && (d.IsVariable() || d.Kind == host.NamedConstant) && d.Stmt.Kind != host.Concurrent {
			d.Type = s.implicit.of(d.Name)
		}
	}
}
