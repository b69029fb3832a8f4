package flow

import (
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// This file finds the code that is written for a single thread, beside a version for several.

// bindsToCallersTeam reports whether an orphaned directive of a kind shares work or synchronizes with the encountering team.
func bindsToCallersTeam(k directives.Kind) bool {
	return k.Has(directives.Worksharing) || slices.Contains([]directives.Kind{
		directives.Barrier, directives.Master, directives.Masked, directives.Critical, directives.Atomic, directives.Ordered}, k)
}

// isSerialArm reports whether a statement of a list is in an #if arm that takes no care of other threads, while another
// arm of that #if does.
func (w *walker) isSerialArm(list host.Stmts, at int) bool {
	const farthest = 16
	if w.purpose != asCallee && w.innermostTeam() == nil {
		return false
	}
	own := list[at].Cond
	isConditional := func(i int) bool {
		return i >= max(at-farthest, 0) && i < min(at+farthest, len(list)) && !w.cond.Implies(list[i].Cond)
	}
	start, end := at, at+1
	for isConditional(start - 1) {
		start--
	}
	for isConditional(end) {
		end++
	}
	arms := list[start:end]
	return slices.ContainsFunc(arms, func(s *host.Stmt) bool { return s.Cond.Excludes(own) && !s.Cond.Excludes(w.cond) && w.mindsThreads(s) }) &&
		!slices.ContainsFunc(arms, func(s *host.Stmt) bool { return own.Implies(s.Cond) && w.mindsThreads(s) })
}

// serialArm walks a statement of such an arm. What it binds a reference or a pointer to does not hold for the other arms.
func (w *walker) serialArm(walk func()) {
	before := w.inSerialArm
	w.inSerialArm = true
	w.alone(walk)
	w.inSerialArm = before
}

// mindsThreads reports whether a statement synchronizes with the threads of its team, or asks which of them runs it.
func (w *walker) mindsThreads(s *host.Stmt) bool {
	minds, known := w.minding[s]
	if known {
		return minds
	}
	if r := w.File.RegionOf(s); r != nil {
		minds = bindsToCallersTeam(r.Directive.Name.First())
	} else {
		minds = slices.ContainsFunc(s.Calls(), func(call host.Call) bool {
			r := w.routineOf(call, nil)
			return r != nil && slices.Contains([]role{locks, triesLock, asksThread, asksContext}, r.role)
		}) || slices.ContainsFunc(s.Decls, isStandardGuard) || slices.ContainsFunc(s.Body, w.mindsThreads)
	}
	w.minding[s] = minds
	return minds
}

// serialBranches returns the branches that write a place with no lock, where another branch writes it under one or
// in a callee's worksharing construct. A setting that is the same for all workers must choose between the two, and is
// taken to tell whether there are several.
func (t *team) serialBranches(accesses []*Event) (found []*frame) {
	settingOf := func(e *Event) *frame {
		for f := guardOf(e.frame); f != nil && f.start > t.frame.start; f = guardOf(f.outer) {
			if slices.ContainsFunc(f.guards, func(c constraint) bool { born, _ := c.origin(); return !c.isConstant() && born < t.frame.start }) {
				return f
			}
		}
		return nil
	}
	isSafe := func(e *Event) bool {
		return e.IsLocked(t.Construct) || e.calleeTests && t.part(e) != nil && len(t.part(e).Calls) > 0
	}
	var safe []*Event
	for _, e := range accesses {
		if e.Kind == Write && len(safe) < maxWrites && isSafe(e) && settingOf(e) != nil {
			safe = append(safe, e)
		}
	}
	for _, e := range accesses {
		if len(safe) == 0 || len(found) == maxWrites {
			break
		} else if e.Kind != Write || isSafe(e) {
			continue
		}
		f := settingOf(e)
		if f != nil && slices.ContainsFunc(safe, func(twin *Event) bool {
			return twin.MayOverlap(e.Location) && (f.follows(twin) || settingOf(twin).follows(e))
		}) {
			found = append(found, f)
		}
	}
	return found
}

// isThreadLocalInOtherArm reports whether another #if arm declares a variable thread_local, for the builds with threads.
func isThreadLocalInOtherArm(d *host.Decl) bool {
	return d.Stmt != nil && d.Stmt.Cond != nil && !d.Stmt.Lang().IsFortran() &&
		slices.ContainsFunc(d.Scope.LookupAll(d.Name, d.Span.End), func(rival *host.Decl) bool { return rival.Has(host.ThreadLocal) })
}
