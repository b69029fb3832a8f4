package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// acrossIterations tests two accesses in different iterations of a divided loop.
func (t *team) acrossIterations(p *pair, loop *Construct, given []constraint) (best meeting) {
	if t.level == lanes {
		return acrossLanes(p, loop)
	} else if p.a == p.b && t.hasFewPlaces(p.a, loop) {
		return surely
	}
	if best = t.throughTable(p, loop, given); best == surely {
		return best
	}
	for _, f := range loop.loops {
		if f.holds(p.a.at) && f.holds(p.b.at) && p.mayMeet(f) {
			if apart, ok := t.unordered(p, loop, f); ok {
				best = max(best, p.meet(append(given, apart)...))
			}
		}
	}
	return best
}

// hasFewPlaces reports whether an update in each iteration of a loop has fewer elements to choose from than the loop has
// iterations, as in the histogram "count[key[i] % 16]++". Two iterations must then meet, whatever the data are.
func (t *team) hasFewPlaces(e *Event, loop *Construct) bool {
	if e.Op == "" || len(loop.loops) == 0 || len(e.path) != 1 || len(e.path[0].subscripts) != 1 || e.IsGuarded(t.Construct) {
		return false
	}
	index, places := e.path[0].subscripts[0].poly, int64(0)
	if len(index.terms) != 1 || index.terms[0].monomial[1] != nil {
		return false
	}
	s := index.terms[0].monomial[0]
	if s.isVariable() || s.taint&fromThread != 0 {
		return false
	}
	last := loop.loops[0].counter.operands
	isCounted := len(last) > 0 && last[0].isConstant()
	if s.kind == operation && s.name == "%" && s.operands[1].isConstant() {
		places = s.operands[1].constant
	} else if d := e.Variable.Decl; isCounted && d != nil && d.Has(host.Array) && d.Kind == host.Variable {
		places = extentOf(d)
	}
	return places > 0 && (!isCounted || last[0].constant >= places)
}

// extentOf returns the number of elements of an array with one dimension, or 0 if that is not a constant.
func extentOf(d *host.Decl) int64 {
	if bounds := d.Bounds(); len(bounds) == 1 && bounds[0] != nil {
		n, _ := d.Stmt.Eval(bounds[0].Tokens).Int64()
		return n
	}
	return 0
}

// unordered returns what must hold of two iterations for their accesses to run at once, if they can. What one does
// up to the end of an ordered construct comes before what a later one does from the start of that.
func (t *team) unordered(p *pair, loop *Construct, f *frame) (apart constraint, ok bool) {
	apart = p.differ(f.counter, f.counter)
	if !loop.Directive.Has(directives.ClauseOrdered) || loop.neverWaits {
		return apart, true
	}
	events := t.EventsIn(loop)
	i := slices.IndexFunc(events, func(e *Event) bool { return e.Kind == Enter && e.Construct.has(directives.Ordered) })
	if i < 0 {
		return apart, true
	}
	ordered := events[i].Construct.frame
	mayLead := func(x, y *Event) bool { return x.at >= ordered.end || y.at < ordered.start }
	switch aMayLead, bMayLead := mayLead(p.a, p.b), mayLead(p.b, p.a); {
	case aMayLead == bMayLead:
		return apart, aMayLead
	case aMayLead:
		return constraint{poly: number(-1).minus(apart.poly)}, true
	}
	return constraint{poly: apart.minus(number(1))}, true
}

// acrossLanes tests for a dependence that SIMD execution breaks: one from an access to another that stands before it
// or is the same, in an iteration less than safelen later (OpenMP 6.0, 12.4).
func acrossLanes(p *pair, loop *Construct) meeting {
	if len(loop.loops) == 0 {
		return never
	}
	var given []constraint
	for _, f := range loop.loops[:len(loop.loops)-1] {
		given = append(given, constraint{p.differ(f.counter, f.counter).poly, zero})
	}
	innermost := loop.loops[len(loop.loops)-1].counter
	distance := p.differ(innermost, innermost).poly
	if p.a.at >= p.b.at {
		distance = poly{}.minus(distance)
	}
	given = append(given, constraint{poly: distance.minus(number(1))})
	if loop.safelen > 0 {
		given = append(given, constraint{poly: number(loop.safelen - 1).minus(distance)})
	}
	return p.meet(given...)
}

// haveEqualSchedules reports whether two loops may give each thread the same iterations (OpenMP 6.0, 13.6.3). No
// schedule counts as static, which it is in every implementation.
func haveEqualSchedules(a, b *Construct) bool {
	if a.divides&b.divides&threads == 0 {
		return false
	}
	schedule := func(c *Construct) string {
		clause := c.Directive.Clause(directives.ClauseSchedule)
		if clause == nil {
			return "static"
		}
		text := clause.Keyword()
		for e := range clause.Exprs() {
			text += " " + c.Directive.Lang.Fold(e.String())
		}
		return text
	}
	if kind := schedule(a); kind != schedule(b) || !strings.HasPrefix(kind, "static") {
		return false
	}
	if len(a.loops) == 1 && len(b.loops) == 1 {
		if x, y := a.loops[0].counter.operands, b.loops[0].counter.operands; len(x) > 0 && len(y) > 0 {
			difference := x[0].minus(y[0])
			return !difference.isConstant() || difference.constant == 0 || schedule(a) != "static"
		}
	}
	return true
}
