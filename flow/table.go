package flow

import (
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// This file tests subscripts that come from a C array with known values, as in "a[at[i]]".

// throughTable tells whether two iterations of a loop meet, since a table gives them the same element.
func (t *team) throughTable(p *pair, loop *Construct, given []constraint) meeting {
	const mostTries = 16
	first, offset := lookupIn(p.a.Location)
	second, otherOffset := lookupIn(p.b.Location)
	if first == nil || second == nil || first.place.Variable != second.place.Variable || p.a.path[0].indirect != p.b.path[0].indirect ||
		len(loop.loops) != 1 || loop.Directive.Has(directives.ClauseOrdered) {
		return never
	}
	counter := loop.loops[0].counter
	if len(counter.operands) == 0 || !counter.operands[0].isConstant() { // the loop may take just a part that has no repeats
		return never
	}
	values, places, tries := t.tableOf(first.place.Variable), map[int64][]int{}, 0
	for i, value := range values {
		places[value+otherOffset] = append(places[value+otherOffset], i)
	}
	for i, value := range values {
		for _, k := range places[value+offset] {
			if k == i {
				continue
			} else if tries++; tries > mostTries {
				return never
			}
			s := system{constraints: append(slices.Clip(given), p.differ(counter, counter)), equations: []poly{
				first.place.path[0].subscripts[0].minus(number(int64(i))),
				p.rename(second.place.path[0].subscripts[0].poly).minus(number(int64(k))),
			}}
			how := min(p.addTests(&s, p.a.frame, p.a.Location, func(v poly) poly { return v }), p.addTests(&s, p.b.frame, p.b.Location, p.rename))
			if how == surely && s.isSolvable() {
				return surely
			}
		}
	}
	return never
}

// lookupIn returns the element of a table that is a location's only subscript, but for a constant offset; else nil.
func lookupIn(l Location) (element *symbol, offset int64) {
	hasOneSubscript := func(l Location) bool { return len(l.path) == 1 && len(l.path[0].subscripts) == 1 }
	if !hasOneSubscript(l) {
		return nil, 0
	}
	index := l.path[0].subscripts[0]
	if len(index.terms) != 1 {
		return nil, 0
	}
	s := index.terms[0].monomial[0]
	if s.kind != load || !index.minus(number(index.constant)).is(s) || !hasOneSubscript(s.place) || counterOf(s.place.path[0].subscripts[0].poly) == nil {
		return nil, 0
	}
	return s, index.constant
}

// tableOf returns the values of a static array that surely still has those of its initializer, or nil.
func (t *team) tableOf(v *Variable) (values []int64) {
	const longest = 4096
	d := v.Decl
	if !v.Static || v.Unsure || d.File() != t.Procedure.File.Host || d.Stmt == nil || d.Stmt.Lang().IsFortran() || !d.Has(host.Array) || d.Type != host.Integer || d.Init.IsZero() {
		return nil
	}
	mayChange := func(e *Event) bool { return e.Kind == Unseen || e.Variable == v && e.Kind != Read }
	// A call outside a construct is an Unseen event, and nothing runs before the main program.
	if !d.Has(host.Const) && (t.Func == nil || t.Func.Kind != host.Main || slices.ContainsFunc(between(t.Events, 0, t.frame.end), mayChange)) {
		return nil
	}
	for e := range d.Stmt.Expr().Operands() {
		if e.Kind != host.DeclExpr || e.Name != d.Name || !e.X.Is(host.ListExpr) || len(e.X.Args) > longest {
			continue
		}
		for _, item := range e.X.Args {
			n, known := d.Stmt.Eval(item.Tokens).Int64()
			if !known {
				return nil
			}
			values = append(values, n)
		}
	}
	return values
}
