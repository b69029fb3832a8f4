package flow

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
)

// summary is what a procedure does that its callers can see, in terms of its parameters.
type summary struct {
	fn     *host.Func
	events []*Event
	params map[*Variable]int // the position of each
	bounds map[*Variable][]poly
	result poly
	// takes is the lock that it still holds when it returns, and releases says that it gives one up that it did not take.
	takes     *lock
	releases  bool
	spins     bool            // it may wait for a lock of the program's own making
	partial   bool            // it had more events than are kept
	rewritten map[uint64]bool // the locations that it writes more than once, of which only the first write is kept

	unfinished, recursive bool
}

const (
	maxSummaryEvents = 128
	maxRounds        = 4    // for a recursive procedure
	maxCallDepth     = 2000 // so that the stack stays small
)

// summaryOf returns the summary of a procedure. A recursive call uses what is known so far, and the procedure is
// then followed again until it does nothing new.
func (a *Analysis) summaryOf(f *host.Func, file *ast.File) *summary {
	if s := a.summaries[f]; s != nil {
		s.recursive = s.recursive || s.unfinished
		return s
	}
	s := &summary{fn: f, unfinished: true, partial: true, result: apply("unknown")}
	if a.depth == maxCallDepth {
		a.cuts.note(f.NameSpan, "it leads through more than %d calls", maxCallDepth)
		return s
	}
	a.summaries[f] = s
	a.depth++
	for round, before := 0, -1; s.effects() > before; round++ {
		if round == maxRounds {
			a.cuts.note(f.NameSpan, "`%s` is recursive, and does new things at each of its first %d levels", f.Name, maxRounds)
			break
		}
		before = s.effects()
		s.partial = false
		w := a.walk(f, file, asCallee, &a.lasting)
		s.take(w)
		if w.end(); !s.recursive {
			break
		}
	}
	a.depth--
	s.unfinished = false
	return s
}

// effects counts the kinds of access to each variable, which is what a further round may add to.
func (s *summary) effects() int {
	type effect struct {
		name, member string
		kind         EventKind
	}
	seen := map[effect]bool{}
	for _, e := range s.events {
		if e.IsAccess() {
			seen[effect{e.Variable.Name, e.firstMember(), e.Kind}] = true
		}
	}
	return len(seen)
}

// take keeps what callers can see of a walk.
func (s *summary) take(w *walker) {
	s.params, s.bounds, s.events, s.partial = map[*Variable]int{}, map[*Variable][]poly{}, nil, w.Incomplete
	w.stmt = s.fn.Stmt
	clear(w.values) // bounds are those at the entry
	clear(w.contents)
	for i, d := range s.fn.Params {
		if v := w.names[d]; v != nil {
			s.params[v] = i
			for dimension := range int(d.Rank) {
				if w.lang.IsFortran() {
					s.bounds[v] = append(s.bounds[v], w.lowerBound(d, dimension))
				}
			}
		}
	}
	type key struct {
		kind                  EventKind
		place                 uint64
		construct             *Construct
		conditional, isLocked bool
	}
	seen := map[key]bool{}
	s.rewritten = map[uint64]bool{}
	markSetUp(w.Events)
	for _, e := range w.Events {
		if e.IsAccess() && !s.isVisible(e.Location) || e.Kind == Unseen && !e.orders && len(s.events) > 0 && s.events[len(s.events)-1].Kind == Unseen {
			continue
		}
		k := key{e.Kind, e.hash(), nil, e.IsConditional(nil), e.IsLocked(nil)}
		for c := range e.Constructs() {
			k.construct = c
			break
		}
		if !e.IsAccess() {
			clear(seen) // the same access on the other side of a barrier is another matter
		} else if seen[k] {
			if e.Kind == Write {
				s.rewritten[k.place] = true
			}
			continue
		}
		seen[k], e.Block = true, nil // the rest of the graph is not kept
		s.events = append(s.events, e)
	}
	for _, dispensable := range [...]EventKind{Unseen, Read, Escape} {
		if len(s.events) > maxSummaryEvents {
			w.cuts.note(s.fn.NameSpan, "`%s` makes more than %d accesses that its caller can see", s.fn.Name, maxSummaryEvents)
			s.events, s.partial = slices.DeleteFunc(s.events, func(e *Event) bool { return e.Kind == dispensable && !e.orders }), true
		}
	}
	if len(s.events) > maxSummaryEvents {
		s.events = nil
	}
	s.result, s.releases, s.spins = w.result(), w.released, w.spinner != nil
	if len(w.scoped) == 0 && (w.returnsLocked || w.locks != nil && w.locks.name != anyLock) || w.tried {
		s.takes = &lock{name: unknownLock}
	}
}

// result returns the value of the function that has been walked.
func (w *walker) result() poly {
	if len(w.results) == 1 {
		return w.results[0]
	}
	var all taint
	for _, one := range w.results {
		_, tainted := one.origin()
		all |= tainted
	}
	return w.fresh(all &^ fromCounter)
}

// isVisible reports whether a caller can see a location.
func (s *summary) isVisible(l Location) bool {
	v := l.Variable
	switch d := v.Decl; {
	case v.Original != nil || v.heap || v.Threadprivate || d == nil:
		return false
	case v.Static:
		return true
	case d.Scope.Func != s.fn: // a member, or a variable of the procedure that contains this one
		return v.born == 0
	case d.Kind != host.Parameter:
		return false
	}
	return l.IsIndirect() || isByReference(s.fn, v.Decl)
}

func isByReference(f *host.Func, param *host.Decl) bool {
	return param.Has(host.Reference) || f.Stmt.Lang().IsFortran() && !param.Has(host.ByValue)
}

// instance turns a summary's symbols, locations and frames into those of one call.
type instance struct {
	*walker
	call    plannedCall
	summary *summary
	actual  []*host.Expr
	taint   taint // of all the arguments
	symbols map[*symbol]poly
	frames  map[*frame]*frame
}

// replay makes the events of a summary at a call.
func (w *walker) replay(call plannedCall, s *summary) {
	in := instance{walker: w, call: call, summary: s, actual: call.argumentsFor(s.fn), symbols: map[*symbol]poly{}, frames: map[*frame]*frame{}}
	for i, arg := range in.actual {
		if arg == nil {
			continue
		}
		_, tainted := w.eval(arg).origin()
		in.taint |= tainted &^ fromCounter
		if l := w.locateArgument(arg); l.Variable != nil && !isByReference(s.fn, s.fn.Params[i]) && !w.isAddress(arg) {
			w.emit(&Event{Kind: Read, Location: l, Site: w.argumentSite(arg)})
		}
	}
	// All values are those from before the call, so nothing is stored until each event has been translated.
	site := call.site()
	site.File, site.Stmt = w.File, w.stmt
	calls := []Site{site}
	var events []*Event
	for _, e := range s.events {
		if w.isSpent() {
			return
		}
		made := placed(&w.eventSlab, w.arena, e)
		made.calleeTests = e.IsConditional(nil)
		if made.Location = in.location(e.Location); e.IsAccess() && made.Variable == nil {
			continue
		}
		const longest = 16 // of the calls that are kept; the last ones are left out
		if made.Calls = calls; len(e.Calls) > 0 {
			made.Calls = slices.Concat(calls, e.Calls[:min(len(e.Calls), longest)])
		}
		made.value, made.frame, made.locks = in.value(e.value), in.frameOf(e.frame), e.locks.onto(w.locks)
		if e.Kind == Write && e.Op != Insert && w.holdsAtomics(made.Location) {
			made.locks = &lock{name: anyLock, next: made.locks}
		}
		if made.must = e.must && e.frame == nil; e.Kind == Write && s.rewritten[e.hash()] {
			made.value = w.fresh(in.taint)
		}
		if e.Construct != nil {
			made.Construct = in.frameOf(e.Construct.frame).construct
		}
		events = w.eventLists.Append(w.arena, events, made)
	}
	w.callResults[call.expr] = in.value(s.result)
	for _, e := range events {
		switch e.Kind {
		case Enter:
			e.Construct.Start = e
		case Leave:
			e.Construct.End = e
			w.open(e.Construct.frame)
		default:
		}
		w.open(e.frame)
		w.add(e)
		for f := e.frame; f != w.frame; f = f.outer {
			f.end = w.now
		}
		in.note(e)
	}
	if s.partial {
		w.emit(&Event{Kind: Unseen, Site: call.site()})
		if call.passesObject {
			w.escape(w.locate(call.Object), w.argumentSite(call.Object))
		}
		for _, arg := range call.expr.Args {
			w.escape(w.locate(passed(arg)), w.argumentSite(arg))
		}
	}
	if s.spins {
		w.spinner = w.stmt
	}
	if s.releases {
		w.locks, w.released = w.locks.without(unknownLock), w.released || w.locks == nil
	}
	w.locks = s.takes.onto(w.locks)
}

// open starts the frames of a call that have had no event yet.
func (w *walker) open(f *frame) {
	if f != w.frame && f.start == 0 {
		w.open(f.outer)
		f.start = w.tick()
		f.end = w.now
	}
}

// note records what an event of the call may have stored.
func (in *instance) note(e *Event) {
	switch {
	case e.Kind == Write && e.must:
		in.store(e.Location, value{poly: e.value})
	case e.Kind == Write:
		_, tainted := e.value.origin()
		in.store(e.Location, value{poly: in.fresh(tainted&^fromCounter | in.taint)})
	case e.Kind == Escape && e.IsWhole() && e.Variable.Decl != nil && in.mayBeChangedByCall(e.Variable):
		in.set(e.Variable, value{poly: in.fresh(fromUnseen)})
	}
}

func (in *instance) value(p poly) poly { return p.substitute(in.symbol) }

func (in *instance) each(list []poly) []poly {
	made := make([]poly, len(list))
	for i, p := range list {
		made[i] = in.value(p)
	}
	return made
}

func (in *instance) symbol(s *symbol) poly {
	made, known := in.symbols[s]
	if known {
		return made
	}
	switch {
	case s == callersThread:
		made = in.threadNumber()
	case s.kind == operation && len(s.operands) == 0 && s.taint&fromUnseen != 0:
		made = in.unseenName(s)
	case s.kind == threadCount, s.kind == operation && len(s.operands) == 0:
		made = s.poly()
	case s.kind == load:
		made = in.loaded(s.place, s.taint&(fromThread|fromUnseen))
	case s.kind == quotient:
		made = divide(in.value(s.operands[0]), s.operands[1])
	case s.kind == operation:
		if made, known = in.presence(s); !known {
			made = apply(s.name, in.each(s.operands)...)
		}
	case s.kind == opaque:
		made = in.fresh(s.taint | in.taint)
	default:
		own := in.newSymbol(s.kind, s.taint, in.tick(), in.nextHash())
		own.divided, own.operands = s.divided, in.each(s.operands)
		own.onlyFirst = s.kind == counter && (s.onlyFirst || in.hasUnclearBound(own))
		made = own.poly()
	}
	in.symbols[s] = made
	return made
}

// loaded returns the value that a location of the callee has at the call.
func (in *instance) loaded(l Location, tainted taint) poly {
	if i, isParam := in.summary.params[l.Variable]; isParam && l.IsWhole() && in.actual[i] != nil {
		return in.eval(in.actual[i])
	}
	if !in.summary.isVisible(l) {
		return in.fresh(tainted | in.taint)
	}
	return in.load(in.location(l))
}

// own returns the symbol that stands for one of the callee's own, which may be nil.
func (in *instance) own(s *symbol) *symbol {
	if s == nil {
		return nil
	}
	return in.symbol(s).terms[0].monomial[0]
}

// location returns the caller's location for one of the callee, or the zero value.
func (in *instance) location(l Location) Location {
	v := l.Variable
	if v == nil || !in.summary.isVisible(l) {
		return Location{}
	}
	path := in.paths.Clone(in.arena, l.path)
	for i, s := range path {
		path[i].subscripts = in.subscripts.Clone(in.arena, s.subscripts)
		for k, index := range s.subscripts {
			path[i].subscripts[k] = subscript{in.value(index.poly), in.own(index.section)}
		}
	}
	var base Location
	switch i, isParam := in.summary.params[v]; {
	case isParam && in.actual[i] == nil:
	case isParam:
		base, path = in.argument(v, in.actual[i], path)
	case v.Static:
		base.Variable = v
	case v.Decl.Kind == host.Member && in.call.Object != nil && in.call.expr.X.Op == "->":
		base = in.then(in.pointee(in.call.Object), step{member: v.Name})
	case v.Decl.Kind == host.Member && in.call.Object != nil:
		base = in.then(in.locate(in.call.Object), step{member: v.Name})
	case v.Decl.Kind == host.Member:
		if d := in.stmt.Scope.Lookup(v.Name, in.stmt.Span.Start); d != nil && d.Kind == host.Member {
			base.Variable = in.original(d)
		}
	case v.Decl.File() == in.File.Host: // a procedure sees its host's variable, and never a private copy
		base.Variable = in.original(v.Decl)
	}
	for _, s := range path {
		base = in.then(base, s)
	}
	return base
}

// argument returns the location at which a path from a parameter starts in the caller, and the rest of the path.
func (in *instance) argument(param *Variable, arg *host.Expr, path []step) (Location, []step) {
	isSubscripted := len(path) > 0 && path[0].member == ""
	if !in.lang.IsFortran() {
		if isSubscripted && path[0].indirect {
			l := in.offset(in.pointee(arg), path[0].subscripts[0].poly)
			if section := path[0].subscripts[0].section; section != nil && l.Variable != nil {
				l.path[len(l.path)-1].subscripts[0].section = section
			}
			return l, path[1:]
		}
		return in.locate(arg), path
	}
	base, shape := in.locateArgument(arg), in.shapeOf(arg)
	if param.Decl.Rank == 0 || base.Variable == nil || param.Decl.Has(host.Pointer|host.Allocatable) {
		return base, path
	}
	last := len(base.path) - 1
	isElement := last >= 0 && base.path[last].member == "" && shape.Rank == 0
	if !isSubscripted {
		if isElement || param.Decl.BoundsSpan.Len() > 0 && !isAssumedShape(in.boundsOf(param.Decl)) && shape.Rank != int(param.Decl.Rank) {
			return base, nil // at least its first element
		}
		return base, path
	}
	subscripts, lower := path[0].subscripts, in.each(in.summary.bounds[param])
	if len(lower) != len(subscripts) {
		return Location{}, nil
	}
	switch {
	case isElement && len(subscripts) == 1: // the dummy array is the sequence that starts there
		return in.offset(base, subscripts[0].minus(lower[0])), path[1:]
	case isElement:
		return Location{}, nil
	case last >= 0 && base.path[last].member == "":
		return in.within(base, subscripts, func(i int) poly { return lower[i] }), path[1:]
	case shape.Rank != len(subscripts):
		return Location{}, nil
	case shape.Decl.Has(host.Allocatable | host.Pointer): // its bounds are not declared, and are most likely the dummy's
		return base, path
	}
	for i := range subscripts {
		subscripts[i].poly = subscripts[i].minus(lower[i]).plus(in.lowerBound(shape.Decl, i))
	}
	return base, path
}

func isAssumedShape(bounds []*host.Expr) bool {
	return len(bounds) > 0 && bounds[0].Is(host.SectionExpr) && bounds[0].Y == nil
}

// frameOf returns the caller's frame for one of the callee. Nil stands for the place of the call.
func (in *instance) frameOf(f *frame) *frame {
	if f == nil {
		return in.frame
	}
	if made := in.frames[f]; made != nil {
		return made
	}
	made := placed(&in.frameSlab, in.arena, &frame{
		outer: in.frameOf(f.outer), isLoop: f.isLoop, repeats: f.repeats, counter: in.own(f.counter), guards: in.guardsOf(f), bounds: in.constraintsOf(f.bounds),
	})
	in.frames[f], made.rival, made.isCommon = made, in.frames[f.rival], f.isCommon
	if f.divider != nil {
		made.divider = in.frameOf(f.divider.frame).construct
		made.divider.loops = append(made.divider.loops, made)
	}
	if f.construct != nil {
		c := *f.construct
		c.frame, c.loops, c.thread, c.team, c.Items = made, nil, in.own(c.thread), in.own(c.team), slices.Clone(c.Items)
		c.Calls = append([]Site{{in.File, in.stmt, in.call.NameSpan, in.call.Name, in.call.expr}}, c.Calls...)
		for i, item := range c.Items {
			c.Items[i].Location = in.location(item.Location)
		}
		c.Copies, c.addresses = nil, nil
		for _, v := range f.construct.addresses {
			c.addresses = append(c.addresses, in.location(Location{Variable: v}).Variable, in.location(in.at(Location{Variable: v}, true)).Variable)
		}
		made.construct = &c
	}
	return made
}

func (in *instance) constraintsOf(list []constraint) []constraint {
	made := slices.Clone(list)
	for i, c := range list {
		made[i].poly = in.value(c.poly)
	}
	return made
}
