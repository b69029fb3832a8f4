package lower

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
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
	return slices.ContainsFunc(r.Stmt.UsesIn(r.Stmt.ParseExpr(x.Tokens)), func(use host.Use) bool {
		d := use.Decl
		if scan.HasPrefixFold(use.Name, "omp_") && (d == nil || !d.IsVariable() || d.Has(host.Implicit)) || use.Name == "_OPENMP" {
			return true
		}
		if d == nil || d.Stmt == nil {
			return false
		}
		place, _ := w.File.Host.Place(d.Stmt)
		return isOnlyWithOpenMP(d.File(), d.Span.Start) || isOnlyWithOpenMP(w.File.Host, place.At)
	})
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
