package flow

import "slices"

// separates reports whether an event is a barrier of the team, or may act as one.
func (t *team) separates(e *Event) bool {
	if e.Kind != Barrier && e.Kind != Unseen {
		return false
	}
	for c := range e.Constructs() {
		if c == t.Construct {
			break
		} else if c.thread != nil || e.Kind == Unseen && !e.orders {
			return false
		}
	}
	return true
}

// dropIdleFlushes takes the flushes from among the barriers, if no thread can wait for one: none spins or tests data.
func (t *team) dropIdleFlushes() {
	mayWait := func(e *Event) bool { return e.isSpin() || e.IsConditional(t.Construct) }
	if slices.ContainsFunc(t.barriers, (*Event).isFlush) && !slices.ContainsFunc(t.EventsIn(t.Construct), mayWait) {
		t.barriers = slices.DeleteFunc(t.barriers, (*Event).isFlush)
	}
}

// waitsFor reports whether a thread spins on its way to an access: in the same iteration of a divided loop, or in a
// branch or a section that the other access is not in.
func (t *team) waitsFor(access, other *Event) bool {
	const nearest = 8
	before := between(t.barriers, 0, access.at)
	return slices.ContainsFunc(before[max(len(before)-nearest, 0):], func(spin *Event) bool {
		if !spin.isSpin() {
			return false
		} else if loop := t.part(spin); loop != nil && len(loop.loops) > 0 && loop.Holds(access) && access != other {
			return true
		}
		own := spin.frame
		for own != t.frame && len(own.guards) == 0 && !isSection(own.construct) {
			own = own.outer
		}
		return own.holds(access.at) && !own.holds(other.at)
	})
}

// samePhase reports whether no barrier need stand between two accesses, and returns what then holds of the loops
// around both that have a barrier. Inside one part of the work there can be none.
func (t *team) samePhase(p *pair, inOnePart bool) (inStep []constraint, together bool) {
	early, late := min(p.a.at, p.b.at), max(p.a.at, p.b.at)
	together = inOnePart || len(between(t.barriers, early, late)) == 0
	for f := p.a.frame; f != t.frame && f != nil && len(t.barriers) > 0; f = f.outer {
		if !f.isLoop || f.divider != nil || !f.holds(p.b.at) || len(between(t.barriers, f.start, f.end)) == 0 {
			continue
		}
		if part := t.part(p.a); part != nil && part.frame.holds(f.start) {
			continue
		}
		ahead := p.differ(f.counter, f.counter).poly
		if !together {
			// The end of one iteration may still meet the start of the next.
			if together = len(between(t.barriers, late, f.end))+len(between(t.barriers, f.start, early)) == 0; !together {
				break
			}
			if p.a.at == late {
				ahead = poly{}.minus(ahead)
			}
			ahead = ahead.minus(number(1))
		}
		inStep = append(inStep, constraint{ahead, zero})
	}
	return inStep, together
}
