package flow

import (
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// This file finds work that each worker of a construct does in full, where they were meant to share it.

// RepeatsLoop reports whether every thread or team that a construct starts runs all iterations of a loop in it, and
// so does again what the others do: it changes what they share, or it prints or passes on the counter.
func (p *Procedure) RepeatsLoop(team *Construct, loop *host.Stmt) bool {
	f := p.loops[loop]
	if f == nil || team.start() == 0 || team.serial || team.oneTeam || team.unsure || !team.frame.holds(f.start) || !team.countsAlike(f, loop) {
		return false
	}
	if p.mayDivideByHand(team) {
		return false
	} else if f.divider != nil { // only among the threads of each team
		return true
	}
	events := between(p.Events, f.start, f.end)
	isBody := team.Region.Body[0] == loop && team.Region.Body[len(team.Region.Body)-1] == loop
	var counts, shows bool // it uses the counter; it has an effect that is not the worker's own
	for _, e := range events {
		counts = counts || slices.ContainsFunc(slices.Collect(e.values), func(index poly) bool { return index.has(f.counter) })
		switch {
		case e.Kind == Enter && e.Construct.divides&threads != 0:
			return true
		case !e.IsAccess():
		case p.isOwnData(team, e.Variable, f), e.Kind == Write && (team.varyingPlace(e) || team.Shares(e.Variable) && team.guardTaint(e)&fromThread != 0):
			return false // each worker brings its own part, as in a reduction by hand
		case e.Kind == Write && (team.Shares(e.Variable) || isReduced(e.Variable)):
			shows = shows || !e.Variable.Unsure && !team.isLeftToUnseen(e)
		case e.Kind != Write && e.Outermost().Stmt != loop && e.value.has(f.counter):
			counts = true
			shows = shows || isOutput(events, e, team, isBody)
		}
	}
	return shows && (counts || loop.Kind == host.RangeFor)
}

// mayDivideByHand reports whether a construct's workers ask for their numbers, or run code that may divide the work.
func (p *Procedure) mayDivideByHand(team *Construct) bool {
	if team.byHand == nil {
		team.byHand = new(slices.ContainsFunc(p.EventsIn(team), func(e *Event) bool {
			isOwnInquiry := e.Kind == Inquiry && (team.thread != nil || e.Name != "omp_get_thread_num")
			return isOwnInquiry || e.Unsure || e.Kind == Enter && len(e.Calls) > 0 && !e.Construct.startsWork() && !e.Construct.excludesOthers()
		}))
	}
	return *team.byHand
}

func (c *Construct) excludesOthers() bool {
	return c.has(directives.Critical) || c.has(directives.Atomic)
}

func (p poly) has(wanted *symbol) bool {
	for s := range p.symbols {
		if s == wanted {
			return true
		}
	}
	return false
}

// countsAlike reports whether a loop has the same iterations on all of a construct's workers.
func (c *Construct) countsAlike(f *frame, loop *host.Stmt) bool {
	if c.ownTaint(f.first)&fromUnseen != 0 || c.varies(f.first, true) {
		return false
	}
	for _, bound := range f.bounds {
		for s := range bound.symbols {
			if s != f.counter && c.varies(s.poly(), s.taint&fromUnseen == 0) && (s.taint&fromUnseen == 0 || s.taint&fromThread != 0) {
				return false
			}
		}
	}
	return len(f.bounds) > 0 || loop.Kind == host.RangeFor
}

// ownTaint returns the taints of what the construct itself has computed of a value. What stood before it is the same
// for all its workers, wherever that came from.
func (c *Construct) ownTaint(value poly) (all taint) {
	for s := range value.symbols {
		if s.born >= c.start() {
			all |= s.taint
		}
	}
	return all
}

func isReduced(v *Variable) bool {
	if v.Copier == nil {
		return false
	}
	for clause := range v.Copier.Directive.ClausesOf(directives.ClauseReduction) {
		for item := range clause.Items() {
			if v.Copier.Directive.Lang.SameName(item.Name, v.Name) {
				return true
			}
		}
	}
	return false
}

// isOwnData reports whether each worker may bring another value of a variable to the code in a frame.
func (p *Procedure) isOwnData(team *Construct, v *Variable, f *frame) bool {
	if v.Threadprivate {
		return true
	} else if team.Shares(v) {
		return false
	}
	return slices.ContainsFunc(between(p.Accesses(v, team), 0, f.start), func(e *Event) bool {
		isPlain := e.Kind == Read || e.Kind == Write && (e.Clause != nil || e.Stmt.IsLoop() || e.IsWhole() && !v.Decl.Has(host.Array) && !team.varies(e.value, true))
		return !isPlain
	}) || v.heap || v.born < f.start && v.Copier == nil && v.Decl != nil && (v.Decl.Has(host.Array) || v.Decl.Type == host.Aggregate)
}

// varyingPlace reports whether the subscripts of an access may be each worker's own.
func (c *Construct) varyingPlace(e *Event) bool {
	for index := range e.values {
		if c.ownTaint(index)&(fromUnseen|fromThread) != 0 {
			return true
		}
	}
	return false
}

// isLeftToUnseen reports whether code that is not seen decides if a write happens, or what it adds under a lock.
// That code may hand out the work.
func (c *Construct) isLeftToUnseen(e *Event) bool {
	_, tainted := e.value.origin()
	if !e.IsLocked(c) {
		tainted = 0
	}
	return (tainted|c.guardTaint(e))&fromUnseen != 0
}

// guardTaint returns the taints of the tests around an event, inside the construct.
func (c *Construct) guardTaint(e *Event) (all taint) {
	for f := e.frame; f != c.frame && f != nil; f = f.outer {
		for _, guard := range f.guards {
			_, tainted := guard.origin()
			all |= tainted
		}
	}
	return all
}

// isOutput reports whether the statement that reads a counter only passes it on. A procedure that is not seen may
// divide the work itself, which is less likely if the loop is all of the construct.
func isOutput(events []*Event, read *Event, team *Construct, isBody bool) bool {
	const nearby = 32
	stmt := read.Outermost().Stmt
	if stmt.Kind != host.Simple || stmt.Expr().Is(host.AssignExpr) {
		return false
	}
	return !slices.ContainsFunc(between(events, read.at-nearby, read.at+nearby), func(e *Event) bool {
		changesOwn := e.IsAccess() && e.Kind != Read && !team.Shares(e.Variable) && e.Variable != read.Variable
		return e.Outermost().Stmt == stmt && (changesOwn || e.Kind == Unseen && (!isBody || isIndirectCall(e)))
	})
}

// isIndirectCall reports whether an event is a call through a pointer or an object.
func isIndirectCall(e *Event) bool {
	if e.Expr == nil {
		return false
	}
	d := e.Stmt.DeclOf(e.Expr.X.Unparen())
	return !e.Expr.X.Is(host.NameExpr) || d != nil && d.IsVariable()
}

// RepeatsConstruct reports whether all threads of a team reach a construct, and with the same data.
func (p *Procedure) RepeatsConstruct(team, inner *Construct) bool {
	if team.start() == 0 || inner.start() == 0 || inner.Start.IsLocked(team) {
		return false
	}
	for f := inner.Start.frame; f != team.frame && f != nil; f = f.outer {
		for _, test := range slices.Concat(f.guards, f.bounds) {
			if _, tainted := test.origin(); tainted&(fromThread|fromUnseen) != 0 {
				return false
			}
		}
	}
	return !slices.ContainsFunc(p.EventsIn(inner), func(e *Event) bool {
		v := e.Variable
		if v != nil && v.Copier == inner && e.Clause != nil {
			v = v.Original
		}
		return e.IsAccess() && v.born < inner.frame.start && p.isOwnData(team, v, inner.frame)
	})
}
