package flow

import (
	"slices"

	"github.com/ompfront/ompfront/directives"
)

// This file finds what may run while a task is pending.

// farthest bounds the events after a task that are searched for what completes it.
const farthest = 2048

// creatorOf returns the task or team in whose own code a frame stands, or nil for the procedure's caller.
func creatorOf(f *frame) *Construct {
	for ; f != nil; f = f.outer {
		if c := f.construct; c != nil && (c.startsWork() || c.has(directives.Target)) {
			return c
		}
	}
	return nil
}

// pending follows a task from its creation to what completes it.
type pending struct {
	task, creator *Construct
	// successors holds the task and the later ones that its depend clauses order after it.
	successors []*Construct
	outlives   bool // its creator has ended, so that no taskwait is about it any more
}

// completedBy reports whether the task has surely or possibly ended after an event.
func (t *pending) completedBy(e *Event) bool {
	if e.IsAccess() {
		return false
	}
	c := e.Construct
	isSibling := !t.outlives && creatorOf(e.frame) == t.creator
	switch e.Kind {
	case Barrier:
		return true
	case Unseen:
		return isSibling || e.orders
	case Wait:
		return isSibling && (len(c.Items) == 0 || t.precedes(c))
	case Enter:
		if isSibling && !c.has(directives.Taskwait) && t.precedes(c) {
			t.successors = append(t.successors, c)
			return c.serial || !c.isTask()
		}
	case Leave:
		if c.has(directives.Taskgroup) && slices.ContainsFunc(t.successors, func(later *Construct) bool { return c.frame.holds(later.frame.start) }) {
			return true
		}
		if c.frame.holds(t.task.frame.start) {
			t.outlives = t.outlives || c == t.creator
			return c.has(directives.Taskgroup) || c.thread != nil || c.team != nil || c.has(directives.Taskloop) || c.has(directives.Target) ||
				c.has(directives.TargetData) // since 6.0 it has a taskgroup
		}
	default:
	}
	return false
}

// precedes reports whether depend clauses may order a later construct after the task.
func (t *pending) precedes(later *Construct) bool {
	const most = 64
	return len(t.successors) > most || slices.ContainsFunc(t.successors, func(c *Construct) bool { return mayDepend(c, later, Location.MayOverlap) })
}

// mayDepend reports whether the depend clauses of two constructs may order them, given when two items may be the same.
func mayDepend(a, b *Construct, same func(x, y Location) bool) bool {
	kind := func(item Item) string { return item.Clause.ModifierWord(directives.ModTaskDependenceType) }
	for _, x := range a.Items {
		for _, y := range b.Items {
			if x.Clause.Kind != directives.ClauseDepend || y.Clause.Kind != directives.ClauseDepend || kind(x) == "in" && kind(y) == "in" {
				continue
			}
			if x.Variable == nil || y.Variable == nil || kind(x) == "depobj" || kind(y) == "depobj" || same(x.Location, y.Location) {
				return true
			}
		}
	}
	return false
}

// taskAround returns the outermost task that holds an event and does not hold another task, or nil.
func taskAround(e *Event, other *Construct) (task *Construct) {
	for c := range e.Constructs() {
		if c != other && c.frame.holds(other.frame.start) {
			break
		} else if c.isTask() {
			task = c
		}
	}
	return task
}

func (p *Procedure) taskRaces(task *Construct) (races []Race) {
	own := map[*Variable][]*Event{}
	for _, e := range p.EventsIn(task) {
		if v := e.Variable; e.IsAccess() && e.Kind != Escape && task.Shares(v) && !v.Unsure && len(own[v]) < maxWrites {
			own[v] = append(own[v], e)
		}
	}
	if len(own) == 0 {
		return nil
	}
	reported := map[*Event]bool{}
	try := func(later *Event, test func(a *Event) meeting) {
		for _, a := range own[later.Variable] {
			r := Race{Write: a, Other: later, Reason: TaskPending, SamePlace: true}
			if a.Kind != Write {
				r.Write, r.Other = later, a
			}
			if taskAround(later, task) != nil {
				r.Reason = Tasks
			}
			if r.Write.Kind != Write || later.Kind == Escape || reported[r.Write] || a.cond.Excludes(later.cond) || a.locks.excludes(later.locks, false) {
				continue
			}
			if how := test(a); how != never {
				r.DataDependent, reported[r.Write] = how == sometimes, true
				races = append(races, r)
			}
		}
	}

	t := &pending{task: task, creator: creatorOf(task.frame.outer), successors: []*Construct{task}}
	after, end := between(p.Events, task.frame.end+1, task.frame.end+1+4*farthest), task.frame.end
	for i, e := range after {
		if i == farthest {
			p.log.note(task.Directive.NameSpan, "more than %d accesses follow the task before anything waits for it", farthest)
		}
		if i == farthest || t.completedBy(e) {
			break
		}
		if end = e.at + 1; own[e.Variable] == nil || isInOtherArm(e, task) {
			continue
		}
		if other := taskAround(e, task); !slices.Contains(t.successors, other) && isOnSameSide(e, task) && (other == nil || !other.unsure) {
			try(e, func(a *Event) meeting {
				return (&pair{a: a, b: e, runs: &runs{scope: task.frame.start}, divided: true}).meet()
			})
		}
	}
	if loop := repeatingLoop(task); loop != nil && (end >= lastTimeIn(p.Events, loop)) {
		p.nextIteration(task, loop, try)
	}
	return races
}

// isInOtherArm reports whether an event runs only where a task before it is not created, as in the serial arm of a cutoff.
func isInOtherArm(e *Event, task *Construct) bool {
	guard := guardOf(task.frame)
	for f := e.frame; f != nil && f.start > task.frame.start; f = f.outer {
		if guard != nil && slices.ContainsFunc(guard.guards, func(c constraint) bool { return slices.ContainsFunc(f.guards, c.opposite().is) }) {
			return true
		}
	}
	return e.frame.follows(task.Start)
}

// isOnSameSide reports whether an event uses the same memory as a task: both the host's, or both a device's.
func isOnSameSide(e *Event, task *Construct) bool {
	onDevice := func(f *frame) bool {
		for ; f != nil; f = f.outer {
			if f.construct.has(directives.Target) {
				return true
			}
		}
		return false
	}
	// A target task copies its data, so it meets the host's accesses too.
	return onDevice(e.frame) == onDevice(task.frame) || task.has(directives.Target)
}

func lastTimeIn(events []*Event, f *frame) time {
	inside := between(events, f.start, f.end)
	return inside[len(inside)-1].at
}

// repeatingLoop returns the innermost loop in which one thread creates a task again and again, or nil.
func repeatingLoop(task *Construct) *frame {
	for f := task.frame.outer; f != nil && (f.construct == nil || f.construct.has(directives.Critical)); f = f.outer {
		if f.isLoop {
			return f
		}
	}
	return nil
}

// nextIteration tries the accesses of a loop's later iterations against those of a task that is still pending.
func (p *Procedure) nextIteration(task *Construct, loop *frame, try func(*Event, func(*Event) meeting)) {
	t := &pending{task: task, creator: creatorOf(task.frame.outer), successors: []*Construct{task}}
	sameVariable := func(x, y Location) bool { return x.Variable == y.Variable }
	events := between(p.Events, loop.start, loop.end)
	events = events[:min(len(events), farthest)]
	mayOrder := mayOrderIterations(events, loop)
	for _, e := range events {
		if e.Kind != Enter && e.Kind != Leave && t.completedBy(e) || e.Kind == Enter && e.Construct.serial {
			return
		}
		// Which iterations the depend clauses order is not followed.
		if other := taskAround(e, task); other != nil && mayOrder && (mayDepend(task, other, sameVariable) || len(task.Items) > 0 && len(other.Items) > 0 && other != task) {
			continue
		}
		if e.IsAccess() && e.Variable.born < loop.start && isOnSameSide(e, task) {
			try(e, func(a *Event) meeting {
				later := &pair{a: a, b: e, runs: &runs{start: loop.start, end: loop.end, scope: loop.start}, divided: true}
				return later.meet(constraint{poly: number(-1).minus(later.differ(loop.counter, loop.counter).poly)})
			})
		}
	}
}

// mayOrderIterations reports whether the depend clauses among a loop's events may name the same storage in two of its
// iterations. They do not if all items of each variable are one element, which the loop's counter picks.
func mayOrderIterations(events []*Event, loop *frame) bool {
	places := map[*Variable]uint64{}
	isCounted := func(index poly) bool {
		return len(index.terms) == 1 && index.terms[0].monomial == monomial{loop.counter}
	}
	for _, e := range events {
		if e.Kind != Enter {
			continue
		} else if e.Construct.unsure {
			return true
		}
		for _, item := range e.Construct.Items {
			if item.Clause.Kind != directives.ClauseDepend {
				continue
			}
			place, known := places[item.Variable]
			isObject := item.Clause.ModifierWord(directives.ModTaskDependenceType) == "depobj"
			if item.Variable == nil || item.Variable.heap && !item.Variable.allocated || isObject || known && place != item.hash() || !slices.ContainsFunc(slices.Collect(item.values), isCounted) {
				return true
			}
			places[item.Variable] = item.hash()
		}
	}
	return false
}
