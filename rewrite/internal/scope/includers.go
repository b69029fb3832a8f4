package scope

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// A header is read as a file of its own, but compiled after the text of each file that includes it. This file finds
// what that text could change.

func (f *File) isHeader() bool { return source.IsHeader(f.tree.Source.Name()) }

// checkNoDefault returns an error if a header has only a default for a macro, which an includer may replace with code
// that uses other variables. A number is taken to be replaced with another.
func (f *File) checkNoDefault(s *host.Stmt, name string) error {
	if !f.isHeader() || f.isNumberMacro(name) {
		return nil
	}
	isTest := func(h textfile.HashLine) bool { return h.Name == "ifndef" && h.Operand == name }
	isConditional := func(a host.Assumption) bool { return a.Kind == host.ConditionalDefinition && a.Name == name }
	if slices.ContainsFunc(f.text.HashLines(f.text.Whole()), isTest) ||
		len(f.tree.Host.MacroDefinitions(name)) == 1 && slices.ContainsFunc(s.AssumedMacros([]source.Token{nameAt(s, name)}), isConditional) {
		return fmt.Errorf("a file that includes this header may give the macro `%s` another definition", name)
	}
	return nil
}

// checkCallInHeader returns an error if a header calls a name that it does not declare, and that no file of the project
// defines as a function. A name in parentheses, as in a cast, is never a macro with arguments.
func (f *File) checkCallInHeader(s *host.Stmt, use host.Use) error {
	if !f.isHeader() || f.lang.IsFortran() || !f.isUnknownCallee(use.Name, use.Decl) {
		return nil
	}
	isBareCall := func(e *host.Expr) bool { return e.Is(host.CallExpr) && e.X.Is(host.NameExpr) && e.X.Name == use.Name }
	if !s.Expr().Contains(isBareCall) || f.program.HasManyDefinitions(f.ctx, use.Name) || len(f.program.Definitions(f.ctx, use.Name)) > 0 {
		return nil
	}
	return fmt.Errorf("`%s` is not declared, and a file that includes this header may define it as a macro", use.Name)
}

// mayBeThreadprivateInIncluder reports whether a header uses a global variable that a threadprivate directive of another
// file names.
func (f *File) mayBeThreadprivateInIncluder(d *host.Decl) bool {
	if !f.isHeader() || f.lang.IsFortran() || d == nil || !d.Has(host.Static) || d.Has(host.Save) {
		return false
	}
	for _, linked := range f.program.LinkedWithDirective(f.ctx, "threadprivate") {
		for r := range linked.Regions() {
			for item := range r.Directive.Items() {
				if r.Directive.Name.Is(directives.Threadprivate) && item.Name == d.Name {
					return true
				}
			}
		}
	}
	return false
}
