package flow

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
)

// This file tells whether the iterations of a doacross loop wait for each other.

// body walks a construct's statement. The iterations of a doacross loop are taken to wait for what they need, if
// they wait for each other at all.
func (w *walker) body(c *Construct) {
	locks := w.locks
	isDoacross := c.has(directives.For) && c.Directive.Has(directives.ClauseOrdered) && holdsStandalone(c.Region, directives.Ordered)
	c.neverWaits = isDoacross && !c.Directive.Has(directives.ClauseCollapse) && !mayWaitAcross(c.Region)
	if isDoacross && !c.neverWaits {
		w.locks = &lock{name: scan.Hash("ordered"), next: locks}
		defer func() { w.locks = locks }()
	}
	w.list(c.Region.Body)
}

func isInIdleDoacross(c *Construct) bool {
	for around := range c.Start.Constructs() {
		return around.neverWaits
	}
	return false
}

// mayWaitAcross reports whether a sink in a doacross loop may name another iteration of the outermost loop.
func mayWaitAcross(r *ast.Region) bool {
	return slices.ContainsFunc(r.Children, func(child *ast.Region) bool {
		d := child.Directive
		if !d.Name.Is(directives.Ordered) {
			return d.Name.IsZero() || d.Category() == directives.Meta || mayWaitAcross(child)
		}
		return d.Broken || d.HasOpaque() || slices.ContainsFunc(d.Clauses, func(c *ast.Clause) bool {
			return len(c.Args) > 0 && (c.Expr() == nil || !child.Tree(c.Expr()).Is(host.NameExpr))
		})
	})
}

// holdsStandalone reports whether a region holds a directive of a kind that has no statement.
func holdsStandalone(r *ast.Region, kind directives.Kind) bool {
	return slices.ContainsFunc(r.Children, func(child *ast.Region) bool {
		return child.Directive.Name.Is(kind) && len(child.Body) == 0 || holdsStandalone(child, kind)
	})
}
