package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file finds what C++ refers to without naming it, and the names that its clauses cannot list.

// checkListable returns an error for a name that compilers count against default(none), but do not take in a clause.
func (f *File) checkListable(d *host.Decl) error {
	if f.lang != source.CPP || d == nil || d.Stmt == nil {
		return nil
	}
	if d.Kind == host.TemplateParameter && d.Has(host.Reference) {
		return fmt.Errorf("the template parameter `%s` refers to a variable that only its instances know", d.Name)
	}
	if !d.IsVariable() || !d.Stmt.Head.Contains(d.Span) {
		return nil
	}
	tokens := scan.Run(d.Stmt.Tokens())
	follows := func(name *host.Decl, sign string) bool {
		return tokens.Is(slices.IndexFunc(tokens, func(t source.Token) bool { return t.Span == name.Span })-1, sign)
	}
	if d.Kind == host.Parameter && follows(d, "...") {
		return fmt.Errorf("`%s` is a parameter pack, which no clause can list", d.Name)
	}
	if d.Kind == host.Variable && len(d.Stmt.Decls) > 0 && follows(d.Stmt.Decls[0], "[") {
		return fmt.Errorf("`%s` is a structured binding, which not every compiler can list", d.Name)
	}
	return nil
}

// defaults takes the global variables in the default arguments and member initializers that a statement may evaluate.
func (f *finder) defaults(s *host.Stmt) {
	if f.lang != source.CPP {
		return
	}
	for _, call := range s.Calls() {
		candidates := []*host.Decl{s.DeclOf(call.Expr.X)}
		if d := candidates[0]; d != nil && d.Kind == host.FuncName { // only one declaration of a function has the defaults
			candidates = append(candidates, d.Scope.LookupAll(d.Name, d.Span.End)...)
		}
		for _, d := range candidates {
			f.defaultArguments(s, d, len(call.Expr.Args))
		}
	}
	for _, d := range s.Decls {
		if d.IsVariable() && !d.Has(host.Pointer|host.Reference) {
			f.construction(s, d.Members())
		}
	}
	s.Expr().Inspect(func(e *host.Expr) bool {
		if (e.Is(host.CallExpr) || e.Is(host.ListExpr) || e.Is(host.UnaryExpr, "new")) && e.X != nil {
			if d := lookup(s, strings.TrimSuffix(e.X.String(), "()")); d != nil && d.Kind == host.TypeName {
				f.construction(s, d.Members())
			}
		}
		return true
	})
}

func (f *finder) defaultArguments(s *host.Stmt, d *host.Decl, given int) {
	if d == nil || d.Func == nil {
		return
	}
	for _, parameter := range d.Func.Params[min(given, len(d.Func.Params)):] {
		f.initializer(s, d, parameter.Init)
	}
}

// construction takes what making an object of a class may evaluate at a statement.
func (f *finder) construction(s *host.Stmt, class *host.Scope) {
	if class == nil || class.Stmt == nil {
		return
	}
	for _, d := range class.Decls {
		switch {
		case d.Kind == host.Member && !d.Has(host.Static):
			f.initializer(s, d, d.Init)
		case d.Name == class.Stmt.Name:
			f.defaultArguments(s, d, 0)
		}
	}
}

// initializer takes the global variables in some text of a declaration for uses at a statement.
func (f *finder) initializer(s *host.Stmt, owner *host.Decl, text source.Span) {
	if text.IsZero() || owner.Stmt == nil {
		return
	}
	for _, n := range f.freeNames(scan.Tokens(nil, owner.File().Source.Slice(text), 0, f.lang), nil) {
		d := lookup(f.tree.Host.See(owner.Stmt), n.text)
		if d != nil && d.Kind == host.Variable && d.Has(host.Static) && (!d.Has(host.Const) || !isScalar(d)) {
			f.addDeclared(s, n.text, d, host.Escape)
		}
	}
}
