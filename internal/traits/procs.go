package traits

import (
	"math"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Proc is a procedure, with all its declarations and definitions.
type Proc struct {
	Name     string     // as first spelled
	Variants []*Variant // in the order declared

	identity
	least, most int // arguments
	bodies      []*host.Func
	targets     []targetMark
	simd        []simdVersion
	serves      *Variant // one of the directives that make it a variant
}

// identity tells procedures apart. Only C++ has parameter types in it.
type identity struct{ name, qualifier, types string }

// index finds the procedures of a file by name and by statement.
type index struct {
	code    *host.File
	fortran bool
	procs   map[identity]*Proc
	byName  map[string][]*Proc
	byStmt  map[*host.Stmt][]*Proc
}

func newIndex(code *host.File) *index {
	x := &index{
		code: code, fortran: code.Source.Lang().IsFortran(),
		procs: map[identity]*Proc{}, byName: map[string][]*Proc{}, byStmt: map[*host.Stmt][]*Proc{},
	}
	var generics []*host.Stmt
	for s := range code.Stmts.All() {
		if x.fortran && s.Kind == host.Unit && s.Name != "" && isInterface(s) {
			generics = append(generics, s)
		}
		x.declare(s)
	}
	for _, s := range generics {
		x.declareGeneric(s)
	}
	return x
}

func (x *index) fold(name string) string {
	if x.fortran {
		return strings.ToLower(name)
	}
	return name
}

func isInterface(s *host.Stmt) bool {
	if s == nil || s.Kind != host.Unit {
		return false
	}
	tokens := s.Tokens()
	return len(tokens) > 0 && (strings.EqualFold(tokens[0].Text, "interface") || strings.EqualFold(tokens[0].Text, "abstract"))
}

func (x *index) declare(s *host.Stmt) {
	switch {
	case s.Kind == host.Function && s.Func() != nil:
		fn := s.Func()
		name := fn.Name
		if fn.Kind == host.Lambda && s.Parent != nil && len(s.Parent.Decls) == 1 {
			name = s.Parent.Decls[0].Name // It is called by the variable that holds it.
		}
		p := x.add(s, name, fn.Qualifier)
		p.bodies = append(p.bodies, fn)
	case x.fortran:
		if s.Kind == host.Unit && isInterface(s.Parent) {
			x.add(s, s.Name, "")
		}
	case s.Kind == host.Declaration:
		for _, d := range s.Decls {
			if d.Kind == host.FuncName {
				x.add(s, d.Name, qualifierOf(s))
			}
		}
	}
}

func qualifierOf(s *host.Stmt) string {
	var names []string
	for s = s.Parent; s != nil; s = s.Parent {
		if s.Kind == host.Unit && s.Name != "" {
			names = append(names, s.Name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, "::")
}

func (x *index) add(s *host.Stmt, name, qualifier string) *Proc {
	fresh := &Proc{Name: name, identity: identity{name: x.fold(name), qualifier: x.fold(qualifier)}, most: math.MaxInt}
	isLambda := s.Kind == host.Function && s.Func().Kind == host.Lambda
	if x.code.Source.Lang() == source.CPP && !isLambda {
		fresh.readSignature(paramsOf(s, name))
	}
	p := x.procs[fresh.identity]
	if p == nil || isLambda || x.fortran && s.Kind == host.Function && len(p.bodies) > 0 && p.bodies[0].Outer != s.Func().Outer {
		p, x.procs[fresh.identity] = fresh, fresh
		x.byName[p.name] = append(x.byName[p.name], p)
	}
	p.least = min(p.least, fresh.least)
	x.byStmt[s] = append(x.byStmt[s], p)
	return p
}

// declareGeneric lets the name of a Fortran generic interface stand for its specific procedures.
func (x *index) declareGeneric(generic *host.Stmt) {
	name := x.fold(generic.Name)
	for _, s := range generic.Body {
		specifics := x.byStmt[s]
		if s.Kind == host.Declaration {
			for _, t := range s.Tokens() {
				specifics = slices.Concat(specifics, x.byName[x.fold(t.Text)])
			}
		}
		for _, p := range specifics {
			if x.byStmt[generic] = append(x.byStmt[generic], p); p.name != name {
				x.byName[name] = append(x.byName[name], p)
			}
		}
	}
}

func (x *index) declaredBy(s *host.Stmt) []*Proc { return x.byStmt[s] }

// named returns the procedures that a name, perhaps qualified, may stand for at a statement.
func (x *index) named(name string, at *host.Stmt) []*Proc {
	name, _, _ = strings.Cut(name, "<")
	qualifier := ""
	if i := strings.LastIndex(name, "::"); i >= 0 {
		qualifier, name = name[:i], name[i+2:]
	}
	return x.lookup(qualifier, name, at)
}

func (x *index) lookup(qualifier, name string, at *host.Stmt) []*Proc {
	all := x.byName[x.fold(name)]
	if len(all) == 0 {
		return nil
	}
	if qualifier = strings.TrimPrefix(qualifier, "::"); qualifier != "" {
		return slices.DeleteFunc(slices.Clone(all), func(p *Proc) bool {
			return p.qualifier != qualifier && !strings.HasSuffix(p.qualifier, "::"+qualifier)
		})
	}
	var seen []*Proc
	decls := at.Scope.LookupAll(name, at.Span.End)
	if len(all) == 1 { // With no overloads to tell apart, the latest redeclarations speak for the rest.
		decls = decls[max(0, len(decls)-limit.Readings):]
	}
	for _, d := range decls {
		if d.Kind == host.Parameter || d.IsVariable() && !x.fortran && !holdsLambda(d) || d.Has(host.Array) {
			return nil
		}
		declared := x.byStmt[d.Stmt]
		if holdsLambda(d) {
			declared = x.byStmt[d.Stmt.Body[0]]
		}
		for _, p := range declared {
			if (p.name == x.fold(name) || isInterface(d.Stmt)) && !slices.Contains(seen, p) {
				seen = append(seen, p)
			}
		}
	}
	if seen == nil {
		return all
	}
	return seen
}

func holdsLambda(d *host.Decl) bool {
	return d.IsVariable() && d.Stmt != nil && d.Stmt.Kind == host.Declaration && len(d.Stmt.Body) > 0
}

// Calls returns the calls in a statement's head, with those that its macros make.
func Calls(s *host.Stmt) []host.Call {
	file := s.Scope.File
	isMacro := func(t source.Token) bool { return t.Kind == source.Ident && file.HasMacro(t.Text) }
	if !file.Preprocessed() || !slices.ContainsFunc(s.Tokens(), isMacro) {
		return s.Calls()
	}
	expanded := *s
	if tokens, ok := file.Expand(s.Tokens(), s.Cond); ok && len(tokens) > 0 {
		if *side.Of(&expanded) = tokens; s.Kind == host.Opaque {
			expanded.Kind = host.Simple
		}
	}
	return expanded.Calls()
}

// Callees returns the procedures of the file that a call may mean, judged by names and the number of arguments.
func (x *index) Callees(call host.Call, at *host.Stmt) []*Proc {
	var procs []*Proc
	if call.Object == nil {
		procs = x.lookup(call.Qualifier, call.Name, at)
	} else if !x.fortran {
		procs = x.byName[call.Name]
	}
	return slices.DeleteFunc(slices.Clone(procs), func(p *Proc) bool {
		return len(call.Args) < p.least || len(call.Args) > p.most || call.Object != nil && p.qualifier == ""
	})
}
