package flow

import (
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// Divergence is a barrier or a worksharing construct that not all threads of its team can reach.
type Divergence struct {
	Event *Event // that enters it
	// Inside is the construct that keeps the other threads out. It is nil if a test of the thread's number does.
	Inside *Construct
}

// Divergences returns the barriers and worksharing constructs that only some threads reach. One that stands where it
// may not, in the text of one procedure, is an error that needs no analysis, and is left out.
func (p *Procedure) Divergences() []Divergence { return divergencesIn(p.Events) }

func divergencesIn(events []*Event) (found []Divergence) {
	for _, e := range events {
		if e.Kind != Enter {
			continue
		}
		if first := e.Construct.Directive.Name.First(); first == directives.Barrier || first.Has(directives.Worksharing) && first != directives.Section {
			if d, ok := divergenceOf(e); ok {
				found = append(found, d)
			}
		}
	}
	return found
}

func divergenceOf(e *Event) (d Divergence, ok bool) {
	d.Event = e
	var guards []constraint
	for f := e.frame; f != nil; f = f.outer {
		c := f.construct
		switch {
		case c == nil:
			guards = append(guards, f.guards...)
		case c.unsure, c.serial:
			return d, false
		case c.divides&(threads|tasks|lanes) != 0, c.picksOne(), c.isTask(), c.has(directives.Critical), c.has(directives.Ordered):
			// Under a test, the callee may well know that it must keep out.
			d.Inside = c
			return d, len(e.Calls) > 0 && len(c.Calls) == 0 && !e.IsConditional(c)
		case c.thread != nil:
			return d, len(c.Calls) == 0 && !e.IsConditional(c) && keepsSomeOut(guards, c.thread) && !hasTwin(e)
		case c.has(directives.Target), c.team != nil:
			return d, false
		}
	}
	return d, false
}

// keepsSomeOut reports whether one of some tests is of the thread's number alone, and fails for some thread.
func keepsSomeOut(guards []constraint, thread *symbol) bool {
	for _, g := range guards {
		if len(g.terms) == 1 && g.terms[0].monomial == (monomial{thread}) {
			fails := constraint{poly: number(-1).minus(g.poly)}
			if g.relation == zero || g.relation == nonZero {
				fails = constraint{g.poly, zero + nonZero - g.relation}
			}
			if (system{constraints: []constraint{fails}}).isSolvable() {
				return true
			}
		}
	}
	return false
}

// hasTwin reports whether another branch of the test around a barrier has a directive or a call, where the other
// threads may wait. That does not conform, but it works.
func hasTwin(e *Event) bool {
	return inOtherBranch(e.Outermost().Stmt, func(s *host.Stmt) bool { return isDirective(s) || len(s.Calls()) > 0 })
}

func isDirective(s *host.Stmt) bool { return s.Kind == host.Directive }

// inOtherBranch reports whether another branch of some test around a statement holds a wanted statement.
func inOtherBranch(s *host.Stmt, wanted func(*host.Stmt) bool) bool {
	for ; s.Parent != nil; s = s.Parent {
		if s.Kind != host.Branch {
			continue
		}
		for _, branch := range s.Parent.Body {
			if branch == s {
				continue
			} else if wanted(branch) {
				return true
			}
			for other := range branch.Body.All() {
				if wanted(other) {
					return true
				}
			}
		}
	}
	return false
}
