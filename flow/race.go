package flow

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// Race is two accesses to the same place that can happen at the same time. Write writes, and Other may be the same
// event, as another thread runs it.
type Race struct {
	Write, Other *Event
	Reason       Reason
	// Loop is the construct that divides the loop whose iterations meet, for the reason Iterations; else nil.
	Loop *Construct
	// DataDependent says that tests of the program's data decide whether the two happen.
	DataDependent bool
	// SamePlace says that the write is to the same place on every worker, whichever iterations that has.
	SamePlace bool
}

// Reason says why the two accesses of a [Race] can meet.
type Reason uint8

// The reasons.
const (
	EveryWorker Reason = iota // each thread or team runs the code that has both
	Iterations                // they are in iterations of one loop that run at once
	NoBarrier                 // they are in different parts of a parallel region, with no barrier between
	Sections                  // they are in different sections
	Tasks                     // they are in tasks that nothing orders
	TaskPending               // one is in a task that may still run when its creator makes the other
)

// The bounds on the accesses to one variable, or to one of its members, that are paired in one construct. Those that
// are alike count once.
const (
	maxWrites = 24
	maxOthers = 48
)

// Races returns the races among the workers that a construct starts or, for a task, between it and the code that
// follows it. A worksharing loop has its own only if it is orphaned; otherwise they are those of its team. There is
// at most one for each write.
func (p *Procedure) Races(c *Construct) []Race {
	if races, known := p.races[c]; known || c.start() == 0 || c.unsure {
		return races
	}
	var races []Race
	if c.isTask() && !c.serial {
		races = p.taskRaces(c)
	}
	for _, among := range [...]level{teams, threads, tasks, lanes} {
		if p.runsAtOnce(c, among) {
			t := team{Procedure: p, Construct: c, level: among}
			races = t.appendRaces(races)
		}
	}
	if p.races == nil {
		p.races = map[*Construct][]Race{}
	}
	p.races[c] = races
	return races
}

// runsAtOnce reports whether to look for races among a construct's own workers of one level.
func (p *Procedure) runsAtOnce(c *Construct, among level) bool {
	switch among {
	case teams:
		return c.team != nil && !c.oneTeam
	case threads:
		return !c.serial && (c.thread != nil || c.divides&threads != 0 && c.team == nil && p.isOrphaned(c))
	case tasks:
		return !c.serial && c.divides&tasks != 0
	}
	return c.divides&lanes != 0 && c.safelen != 1
}

// isOrphaned reports whether a caller may give a construct its team.
func (p *Procedure) isOrphaned(c *Construct) bool {
	for f := c.frame.outer; f != nil; f = f.outer {
		if f.construct != nil {
			return false
		}
	}
	return p.Func != nil && p.Func.Kind != host.Main && !c.has(directives.Target)
}

// team is the workers of one level that run a construct.
type team struct {
	*Procedure
	*Construct
	level    level
	runs     *runs    // of any two of the workers
	barriers []*Event // in order; also what may be one
}

func (t *team) appendRaces(races []Race) []Race {
	var written []*Variable
	seen := map[*Variable]bool{}
	for _, e := range t.EventsIn(t.Construct) {
		if v := e.Variable; e.Kind == Write && !seen[v] && t.isShared(v) {
			written, seen[v] = append(written, v), true
		} else if t.level == threads && t.separates(e) {
			t.barriers = append(t.barriers, e)
		}
	}
	if len(written) == 0 {
		return races
	}
	t.dropIdleFlushes()
	t.runs = &runs{start: t.frame.start, end: t.frame.end, scope: t.frame.start, differences: map[[2]*symbol]constraint{}, answers: map[question]meeting{}}
	if t.level == threads && t.thread == nil {
		t.runs.alsoRenews = callersThread
	}
	known := map[*Event]bool{}
	for _, r := range races {
		known[r.Write] = true
	}
	for _, v := range written {
		writes, accesses := t.candidates(v)
		for _, write := range writes {
			if r, ok := t.raceOf(write, t.rivals(write, accesses)); ok && !known[write] {
				races = append(races, r)
			}
		}
	}
	return races
}

// isShared reports whether the workers surely share a variable. Of an orphaned loop, that is known only of statics.
func (t *team) isShared(v *Variable) bool {
	isOrphan := t.level == threads && t.thread == nil
	return t.Shares(v) && !v.Unsure && (v.Static || !isOrphan)
}

// accessSet holds the accesses to a variable that are worth pairing, in order.
type accessSet struct {
	all      []*Event
	byMember map[string][]*Event // by [Location.firstMember]
}

// candidates returns the writes of a variable that are worth pairing, and the accesses to pair them with.
func (t *team) candidates(v *Variable) (writes []*Event, accesses accessSet) {
	type alike struct {
		kind         EventKind
		place, value uint64
		frame        *frame
		locks        *lock
		phase        int
	}
	seen, written := map[alike]bool{}, map[string]int{}
	accesses.byMember = map[string][]*Event{}
	all := t.Accesses(v, t.Construct)
	serial := t.serialBranches(all)
	for _, e := range all {
		key := alike{e.Kind, e.hash(), 0, e.frame, e.locks, len(between(t.barriers, 0, e.at))}
		if e.Kind == Write && !e.HasSubscripts() { // what is stored tells a temporary from a flag
			key.value = e.value.hash()
		}
		if e.Kind == Escape || e.isSetUp || seen[key] || t.isUnclear(e) || slices.ContainsFunc(serial, func(f *frame) bool { return f.holds(e.at) }) {
			continue
		}
		member := e.firstMember()
		seen[key], accesses.all, accesses.byMember[member] = true, append(accesses.all, e), append(accesses.byMember[member], e)
		if e.Kind != Write {
			continue
		} else if written[member]++; written[member] <= maxWrites {
			writes = append(writes, e)
		} else {
			t.log.note(t.Directive.NameSpan, "the construct has more than %d different writes of `%s`", maxWrites, v.Name)
		}
	}
	return writes, accesses
}

// rivals returns the accesses that no member tells apart from a write. The many reads of a structure's other members
// must not use up the bound.
func (t *team) rivals(write *Event, accesses accessSet) []*Event {
	first := func(events []*Event) []*Event { return events[:min(len(events), maxOthers+1)] }
	rivals := accesses.all
	if member := write.firstMember(); member != "" {
		rivals = slices.Concat(first(accesses.byMember[member]), first(accesses.byMember[""]))
		slices.SortFunc(rivals, func(a, b *Event) int { return cmp.Compare(a.at, b.at) })
	}
	if len(rivals) > maxOthers {
		t.log.note(t.Directive.NameSpan, "the construct has more than %d different accesses to `%s`", maxOthers, write.Variable.Name)
	}
	return rivals[:min(len(rivals), maxOthers)]
}

// isUnclear reports whether an access is in a nested construct that may have its own copy of the variable.
func (t *team) isUnclear(e *Event) bool {
	for c := range e.Constructs() {
		if c == t.Construct {
			break
		} else if c.unsure || c.has(directives.Target) {
			return true
		}
	}
	return false
}

// raceOf returns the surest race of a write. Its own repetition on another worker comes first.
func (t *team) raceOf(write *Event, others []*Event) (found Race, ok bool) {
	for i := -1; i < len(others); i++ {
		other := write
		if i >= 0 {
			if other = others[i]; other == write {
				continue
			}
		}
		r, how := t.test(write, other)
		if r.DataDependent = how == sometimes; how == surely {
			return r, true
		} else if how == sometimes && !ok {
			found, ok = r, true
		}
	}
	return found, ok
}

// part returns the construct that gives an event to some of the workers, or nil if all of them run it.
func (t *team) part(e *Event) (found *Construct) {
	for c := range e.Constructs() {
		isOneThread := t.level == threads && c.picksOne() && !c.has(directives.Masked) && !c.has(directives.Master)
		switch {
		case c != t.Construct && t.level == threads && c.thread != nil:
			found = nil // it and all inside belong to another team
		case c.has(directives.Sections) && found.has(directives.Section):
		case c.divides&t.level != 0 && (t.level <= threads || c == t.Construct), isOneThread:
			found = c
		}
		if c == t.Construct {
			break
		}
	}
	return found
}

// test tells whether two accesses can meet.
func (t *team) test(a, b *Event) (Race, meeting) {
	r := Race{Write: a, Other: b, Reason: NoBarrier}
	held, othersHeld := a.locks.since(t.Start.locks), b.locks.since(t.Start.locks)
	if a.cond.Excludes(b.cond) || held.excludes(othersHeld, t.level == teams) && (a != b || !held.isOwn(t.Construct)) {
		return r, never
	}
	first, second := t.part(a), t.part(b)
	p := &pair{runs: t.runs, a: a, b: b, divided: first != nil && second != nil}
	given := make([]constraint, 0, 4)
	switch {
	case t.level == teams:
		given = append(given, p.differ(t.team, t.team))
	case t.level == threads && t.thread == nil:
		given = append(given, p.differ(callersThread, callersThread))
	case t.level == threads:
		given = append(given, p.differ(t.thread, t.thread))
	}
	r.SamePlace = t.isSamePlace(a, first)
	inStep, together := t.samePhase(p, first != nil && first == second)
	given = append(given, inStep...)
	switch {
	case !together, t.waitsFor(a, b), t.waitsFor(b, a), first == second && first != nil && first.divides&t.level == 0:
		return r, never
	case first == second && first != nil:
		r.Reason, r.Loop, p.reached = Iterations, first, first.frame.start
		return r, t.acrossIterations(p, first, given)
	case first == second && a.frame == b.frame && (len(inStep) == 0 || a == b):
		r.Reason = EveryWorker
	case first.has(directives.Workshare) && second != nil && (a.HasSubscripts() || a.Variable.Decl == nil || a.Variable.Decl.Rank > 0):
		return r, never // compilers divide like loops alike, and programs rely on that
	case isSection(first) && isSection(second):
		r.Reason = Sections
	case first != nil && second != nil && (t.level == teams || haveEqualSchedules(first, second)): // so it is with distribute too
		if len(first.loops) != 1 || len(second.loops) != 1 {
			return r, never
		}
		given = append(given, p.differ(first.loops[0].counter, second.loops[0].counter))
	}
	return r, p.meet(given...)
}

func isSection(c *Construct) bool { return c.has(directives.Section) || c.has(directives.Sections) }

// isSamePlace reports whether an access's subscripts are free of all that tells one worker from another.
func (t *team) isSamePlace(e *Event, part *Construct) bool {
	for index := range e.values {
		for s := range index.symbols {
			isDivided := part != nil && slices.ContainsFunc(part.loops, func(f *frame) bool { return f.counter == s })
			if s.born >= t.frame.start && (isDivided || s.kind != counter) {
				return false
			}
		}
	}
	return true
}
