package lint

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	omp "github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// checkCounters judges the clauses and statements that name the counters of the site's loops (7.1.1).
func checkCounters(p *Pass, s Site) {
	d, nest := s.Directive, nestOf(p, s)
	if len(nest) == 0 {
		return
	}
	for c := range d.ClausesOf(omp.ClauseShared, omp.ClauseFirstprivate, omp.ClauseLastprivate, omp.ClauseReduction, omp.ClauseLinear) {
		for it := range c.Items() {
			counterClauseBreach(s, c, it, nest).report(p)
		}
	}
	for _, loop := range nest {
		if loop.stmt.Kind != host.For || loop.Var.Text == "" {
			continue
		}
		if len(loop.stmt.Decls) == 0 && !transformsLoops(d.Name.First()) && s.isThreadprivate(p, s.declNamed(loop.Var.Text)) {
			p.Reportf(loop.Var.Span, "the counter `%s` of `%s` cannot be threadprivate", loop.Var.Text, d.Name)
		}
		checkCounterWrites(p, s, loop)
	}
}

func counterClauseBreach(s Site, c *ast.Clause, it *ast.Item, nest []nestLoop) breach {
	d := s.Directive
	isCounter := slices.ContainsFunc(nest, func(l nestLoop) bool { return len(l.stmt.Decls) == 0 && s.same(l.Var.Text, it.Name) })
	if !isCounter {
		depth, known := s.Region.LoopDepth(d)
		only := c.Kind == omp.ClauseLastprivate && d.Name.Has(omp.Loop) || c.Kind == omp.ClauseLinear && d.Name.Has(omp.Distribute)
		if only && known && len(nest) == depth && !s.mayBeMacro(it.Name) {
			return breachAt(it.Span, "`%s` on `%s` takes only the counters of its loops, which `%s` is not", c.Kind, d.Name, it)
		}
		return breach{}
	}
	if c.Kind == omp.ClauseLastprivate || c.Kind == omp.ClauseLinear {
		return breach{}
	}
	b := breachAt(it.Span, "`%s` is the counter of the loop, so it is private and cannot be in `%s`", it, c.Kind).atMost(s.certainty(nest[0].stmt))
	if c.Kind == omp.ClauseShared && d.Name.IsCompound() && !d.Name.Has(omp.Taskloop) {
		return b.tolerated() // the clause goes to an outer leaf
	}
	return b
}

// checkCounterWrites finds the statements that plainly assign to a counter. Loops with directives of their own
// are left out, which keeps the work linear in the depth of a nest.
func checkCounterWrites(p *Pass, s Site, loop nestLoop) {
	name, file := loop.Var.Text, p.File.Source
	loop.stmt.Body.Inspect(func(stmt *host.Stmt) bool {
		if stmt.Kind == host.Simple && stmt.Head.Len() > len(name) {
			// Most statements are ruled out by their first bytes, before they are cut into tokens.
			text := strings.TrimLeft(file.Slice(stmt.Head), "+-")
			if len(text) >= len(name) && s.same(text[:len(name)], name) && s.assigns(stmt, loop.Var) {
				breachAt(stmt.Head, "the loop of `%s` must not change its counter `%s`", s.Directive.Name, name).
					tolerated().atMost(s.certainty(stmt)).report(p)
			}
		}
		return stmt.Kind != host.Function && (!stmt.IsLoop() || p.File.Enclosing(stmt) == s.Region)
	})
}

func (s Site) assigns(stmt *host.Stmt, counter source.Token) bool {
	return slices.ContainsFunc(stmt.Uses(), func(u host.Use) bool {
		return s.same(u.Name, counter.Text) && u.Access&host.Write != 0 && !u.Part && !u.Unsure &&
			u.Decl != nil && u.Decl.Span.Start <= counter.Span.Start
	})
}
