package lower

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// A build without OpenMP ignores a metadirective, but compiles the "if" that takes its place. This file keeps from
// such a build the tests that need OpenMP's routines, or names that only builds with OpenMP declare.

// isOnlyWithOpenMP reports whether a build without OpenMP leaves out a place in a file.
func isOnlyWithOpenMP(code *host.File, at source.Pos) bool {
	return code.AfterSentinel(at) || slices.ContainsFunc(code.Arms(), func(arm host.Arm) bool {
		return arm.WithOpenMP && arm.Span.Start <= at && at < arm.Span.End
	})
}

// needsOpenMP reports whether a build without OpenMP may lack a name in a clause's condition.
func (w *lowerer) needsOpenMP(r *ast.Region, when int) bool {
	x := conditionOf(r, when)
	if x == nil {
		return false
	}
	// A name may come from any definition of a macro, so those are followed as written.
	names := namesIn(w.File.Source.Slice(x.Span) + " " + x.String())
	for i := 0; i < len(names); i++ {
		if w.isOfOpenMP(r.Stmt, names[i]) {
			return true
		}
		for _, definition := range w.File.Host.MacroDefinitions(names[i]) {
			isKnown := func(name string) bool { return slices.Contains(names, name) }
			names = append(names, slices.DeleteFunc(namesIn(definition), isKnown)...)
		}
	}
	return false
}

// isOfOpenMP reports whether a name at a statement is OpenMP's own, or is declared or defined only with OpenMP.
func (w *lowerer) isOfOpenMP(s *host.Stmt, name string) bool {
	d := s.Scope.Lookup(name, s.Span.Start)
	switch {
	case name == "_OPENMP", scan.HasPrefixFold(name, "omp_") && (d == nil || !d.IsVariable() || d.Has(host.Implicit)):
		return true
	case w.IsMacro(name) && w.isDefinedWithOpenMP(name):
		return true
	case d == nil || d.Stmt == nil:
		return false
	}
	place, _ := w.File.Host.Place(d.Stmt)
	return strings.Contains(place.Cond.String(), "_OPENMP") || isOnlyWithOpenMP(d.File(), d.Span.Start) || isOnlyWithOpenMP(w.File.Host, place.At)
}

// isDefinedWithOpenMP reports whether the file or a header defines a macro in an arm that only OpenMP compiles.
func (w *lowerer) isDefinedWithOpenMP(name string) bool {
	defines := func(text *textfile.Document) bool {
		return slices.ContainsFunc(text.HashLines(text.Whole()), func(h textfile.HashLine) bool {
			return h.Name == "define" && h.Operand == name && isOnlyWithOpenMP(text.File.Host, h.Span.Start)
		})
	}
	for line := range w.File.Host.AllImports() {
		if code := line.File(); code != nil && !line.Module && strings.Contains(code.Source.Text(), "_OPENMP") {
			if tree := w.File.FileOf(code); tree != nil && defines(textfile.New(tree, 0)) {
				return true
			}
		}
	}
	return defines(w.Document)
}

// openingWithOpenMP returns the lines that open a branch, which a build without OpenMP never takes.
func (c *chain) openingWithOpenMP(index int, b branch) []string {
	never := branch{guard: "0"}
	if b.needsOpenMP = false; c.Fortran == nil {
		return []string{"#ifdef _OPENMP", c.opening(index, b), "#else", c.opening(index, never), "#endif"}
	}
	never.guard = ".false."
	test := editor.InCase("else if", c.Upper) + " (" + b.guard + ")" + editor.InCase(" then", c.Upper)
	return []string{c.opening(index, never), c.LineWithOpenMP(test, c.indent, c.in.shift, c.Span.Start)}
}
