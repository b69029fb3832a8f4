package flow

import (
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// loop walks a loop's body once, for any one of its iterations.
func (w *walker) loop(s *host.Stmt) {
	outer, divider := w.frame, w.dividing
	if w.toDivide--; w.toDivide <= 0 {
		w.dividing = nil
	}
	control := s.Expr()
	head, variable := s.Loop(), (*Variable)(nil)
	if control.Is(host.ControlExpr) {
		w.head(s, control.X)
	} else if s.Kind != host.While && s.Kind != host.Concurrent {
		w.head(s, nil)
	}
	if d := s.Scope.Lookup(head.Var.Text, head.Var.Span.Start); d != nil && s.Kind == host.For {
		variable = w.variable(d)
	}
	lower := w.values[variable]
	if s.Lang().IsFortran() {
		lower = value{poly: w.eval(s.ParseExpr(head.Lower))}
	}

	f := w.push(frame{isLoop: true, divider: divider, first: lower.poly})
	w.loops[s] = f
	f.counter = w.newSymbol(counter, fromCounter, w.tick(), w.nextHash())
	f.counter.divided = divider != nil
	if divider != nil {
		divider.loops = append(divider.loops, f)
	}
	w.havoc(s)
	switch {
	case s.Kind == host.Concurrent:
		w.concurrent(s)
	case variable != nil && head.Steps && head.Relation != "" && (divider != nil || !w.setsCounter(s, variable)):
		w.count(f, variable, lower, head)
	case s.Kind == host.RangeFor && len(s.Decls) == 1:
		element := w.offset(w.at(w.locate(s.ParseExpr(head.Upper)), false), f.counter.poly())
		if f.first = w.eval(s.ParseExpr(head.Upper)); s.Decls[0].Has(host.Reference) {
			w.aliases[w.variable(s.Decls[0])] = element
		} else {
			w.set(w.variable(s.Decls[0]), value{poly: w.load(element)})
		}
	}
	f.counter.onlyFirst = w.hasUnclearBound(f.counter)

	top, leave := w.unlisted(), &exit{stmt: s, after: w.unlisted(), next: w.unlisted()}
	w.join(top)
	decide := func() {
		if test := testOf(control); s.Kind == host.While || control.Is(host.ControlExpr) && test != nil {
			w.test(s, test, len(f.bounds) > 0)
		}
		w.link(w.block, leave.after)
	}
	if !testsLast(s) {
		decide()
	}
	w.join(w.unlisted())
	w.exits = append(w.exits, leave)
	w.list(s.Body)
	w.exits = w.exits[:len(w.exits)-1]
	w.join(leave.next)
	if w.stmt = s; control.Is(host.ControlExpr) && control.Z != nil {
		w.head(s, control.Z)
	} else if variable != nil && w.lang.IsFortran() {
		w.emit(&Event{Kind: Write, Location: Location{Variable: variable}, Site: Site{Span: head.Var.Span, Name: head.Var.Text}, value: w.fresh(0)})
	}
	if testsLast(s) {
		decide()
	}
	w.link(w.block, top)
	w.block = nil
	w.join(leave.after)
	w.popTo(outer)
	if w.havoc(s); variable != nil {
		variable.counts = false
	}
	if isEndless := control.Is(host.ControlExpr) && control.Y == nil; (s.Kind == host.While || isEndless) && w.maySpin(s) {
		w.spinner = s
		w.emit(&Event{Kind: Unseen, Site: Site{Span: s.Head}, orders: true})
		if w.innermostTeam() != nil && len(s.Body) > 0 && len(w.jumps) == 0 && w.spinsOnAtomic(s) { // it may have waited for its turn
			w.locks = &lock{name: anyLock, next: w.locks}
		}
	}
}

// hasUnclearBound reports whether an inner loop's bound is computed from the counters of a divided loop, or of a team's
// loops, in a way that is not followed. It may be just what keeps the workers apart.
func (w *walker) hasUnclearBound(counter *symbol) bool {
	if counter.divided || len(counter.operands) == 0 {
		return false
	}
	for f := w.frame; f != nil; f = f.outer {
		if f.construct != nil && (f.construct.divides != 0 || f.construct.startsWork()) {
			return isUnclearSince(counter.operands[0], f.start)
		}
	}
	return false
}

func isUnclearSince(bound poly, start time) bool {
	for s := range bound.symbols {
		if s.isMinimum() && slices.ContainsFunc(s.operands, func(operand poly) bool { return isUnclearSince(operand, start) }) ||
			!s.isMinimum() && !s.isVariable() && s.taint&fromCounter != 0 && s.born >= start {
			return true
		}
	}
	return false
}

// testsLast reports whether a loop is C's do-while.
func testsLast(loop *host.Stmt) bool {
	return loop.Kind == host.While && len(loop.Body) > 0 && loop.Expr() != nil && loop.Expr().Span().Start > loop.Body[0].Span.Start
}

// maySpin reports whether a while loop may wait for another thread: it has a directive that lets it see that one's
// writes, or it has nothing to do.
func (w *walker) maySpin(loop *host.Stmt) bool {
	statements := 0
	for s := range loop.Body.All() {
		if r := w.File.RegionOf(s); r != nil {
			name := r.Directive.Name
			return name.Is(directives.Atomic) || name.Is(directives.Critical) || name.Is(directives.Flush) || name.Is(directives.Taskyield)
		} else if s.Kind != host.Block && s.Kind != host.Empty {
			if statements++; statements > 8 {
				break
			}
		}
	}
	return statements == 0 || w.locksIn(loop)
}

// spinsOnAtomic reports whether a loop's body starts with an atomic construct.
func (w *walker) spinsOnAtomic(loop *host.Stmt) bool {
	for s := range loop.Body.All() {
		if s.Kind != host.Block {
			r := w.File.RegionOf(s)
			return r != nil && r.Directive.Name.Is(directives.Atomic)
		}
	}
	return false
}

// locksIn reports whether a short loop that has just been walked reads under a lock.
func (w *walker) locksIn(loop *host.Stmt) bool {
	return slices.ContainsFunc(w.Events[max(len(w.Events)-16, 0):], func(e *Event) bool {
		return e.locks != w.locks && e.IsLocked(nil) && e.File == w.File && loop.Span.Contains(e.Span)
	})
}

// test walks the condition of a loop. One that is no bound on a counter guards the body.
func (w *walker) test(s *host.Stmt, test *host.Expr, isBound bool) {
	if w.stmt = s; test == nil {
		return
	}
	w.head(s, test)
	if w.tried { // it spins until it has the lock
		w.locks, w.tried = &lock{name: anyLock, next: w.locks}, false
	}
	if !isBound && !testsLast(s) {
		w.push(frame{guards: w.constraints(test, true), repeats: true})
	}
}

// setsCounter reports whether the body of a C loop may change its counter.
func (w *walker) setsCounter(loop *host.Stmt, counter *Variable) bool {
	return !w.lang.IsFortran() && slices.ContainsFunc(loop.Body, func(s *host.Stmt) bool {
		return slices.ContainsFunc(w.changesIn(s), func(c change) bool { return c.decl == counter.Decl && c.assigned && !c.part })
	})
}

// count gives a loop's variable its value in any one iteration, and bounds the number of that.
func (w *walker) count(f *frame, variable *Variable, lower value, head host.Loop) {
	s := w.stmt
	step := number(1)
	if head.Stride != nil {
		step = w.eval(s.ParseExpr(head.Stride))
	}
	if head.Down {
		step = poly{}.minus(step)
	}
	moved, upper := step.times(f.counter.poly()), w.eval(s.ParseExpr(head.Upper))
	if variable.counts = true; lower.target.Variable != nil { // a pointer
		lower.target = w.offset(lower.target, moved)
	}
	w.set(variable, value{lower.plus(moved), lower.target})
	distance, isDown := upper.minus(lower.poly), head.Relation[0] == '>'
	if step.isConstant() {
		isDown = step.constant < 0
	}
	if isDown {
		distance, moved = poly{}.minus(distance), poly{}.minus(moved)
	}
	if len(head.Relation) == 1 || head.Relation == "!=" {
		distance = distance.minus(number(1))
	}
	if w.purpose == asSketch && distance.isConstant() && distance.constant < 1 { // as for a test that is constant
		distance = apply("the bound")
	}
	f.bounds = []constraint{{poly: distance.minus(moved)}}
	if step.isConstant() && (step.constant == 1 || step.constant == -1 || step.constant != 0 && distance.isConstant() && distance.constant >= 0) {
		if f.counter.operands = []poly{distance}; distance.isConstant() {
			f.counter.operands[0].constant /= max(step.constant, -step.constant)
		}
	}
}

// concurrent gives values to the counters of a forall or a do concurrent.
func (w *walker) concurrent(s *host.Stmt) {
	for _, d := range s.Decls {
		w.declare(d)
	}
	w.head(s, nil)
	for control := range s.Expr().Operands() {
		if d := s.DeclOf(control.X); control.Kind == host.CounterExpr && d != nil && control.Y.Is(host.SectionExpr) {
			w.set(w.variable(d), value{poly: w.section(control.Y, number(1)).poly})
		} else if control.Kind != host.TypeExpr {
			w.push(frame{guards: w.constraints(control, true)})
		}
	}
}

// change is a variable that some code may change.
type change struct {
	decl     *host.Decl
	member   string // the first on the way to what changes
	part     bool
	assigned bool // and not only passed to other code
}

// changesIn returns what a statement, with all that it holds, may change.
func (w *walker) changesIn(s *host.Stmt) []change {
	if changes, known := w.changed[s]; known {
		return changes
	}
	var changes []change
	var seen map[change]bool
	add := func(c change) {
		const few = 16
		if len(changes) == few {
			seen = map[change]bool{}
			for _, c := range changes {
				seen[c] = true
			}
		}
		if seen[c] || seen == nil && slices.Contains(changes, c) || s.Span.Contains(c.decl.Span) && w.isLocal(c.decl, s) {
			return
		}
		if changes = append(changes, c); seen != nil {
			seen[c] = true
		}
	}
	var collect func(inner *host.Stmt)
	collect = func(inner *host.Stmt) {
		for _, use := range w.facts.sharing.Uses(inner) {
			if use.Decl != nil && use.Access&(host.Write|host.Escape) != 0 {
				add(change{use.Decl, w.firstMember(use), use.Part, use.Access&host.Write != 0})
			}
		}
		for _, below := range inner.Body {
			if !below.IsLoop() {
				collect(below)
				continue
			}
			for _, c := range w.changesIn(below) {
				add(c)
			}
		}
	}
	if collect(s); len(s.Body) > 0 {
		w.changed[s] = changes
	}
	return changes
}

// isLocal reports whether a variable that is declared in a statement starts anew each time that runs.
func (w *walker) isLocal(d *host.Decl, s *host.Stmt) bool {
	return d.File() == w.File.Host && !d.Has(host.Static|host.Implicit) && d.Stmt != s
}

func (w *walker) firstMember(use host.Use) string {
	if use.Part {
		for _, step := range use.Path() {
			if step.Kind == host.MemberExpr {
				return w.lang.Fold(step.Name)
			}
		}
	}
	return ""
}

// havoc forgets the values of all that a statement may change.
func (w *walker) havoc(s *host.Stmt) {
	if w.purpose == asSketch && w.innermostConstruct() == nil {
		return
	}
	for _, c := range w.changesIn(s) {
		v := w.variable(c.decl)
		l, isAlias := w.aliases[v]
		switch {
		case isAlias:
			w.touch(l.Variable, c.member)
		case !c.part && (c.assigned || w.mayBeChangedByCall(v)):
			w.forget(v)
			w.touch(v, "")
		case c.assigned:
			w.touch(v, c.member)
			w.touch(w.values[v].target.Variable, c.member)
		}
	}
}
