package flow

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// maxSteps bounds the statements and events for one function and all that it calls.
const maxSteps = 2_000_000

// walker follows one procedure. This file takes it through the statements, and builds the flow graph.
type walker struct {
	*Analysis
	*Procedure
	*state
	*memory
	facts     *fileFacts
	lang      source.Lang
	purpose   purpose
	sketched  map[*host.Stmt]bool // see [Analysis.sketched]
	followAll bool                // every call counts, and not only those that a construct holds

	now    time
	stmt   *host.Stmt
	cond   *host.Cond // the #if condition of the place
	frame  *frame
	block  *Block // nil where no path leads
	locks  *lock
	unsure int // how many unseen macros may have made a construct around the place

	exits         []*exit // the loops and other statements around the place that a jump can leave
	returns       *exit
	jumps         []jump
	dividing      *Construct // the construct that divides the next loop
	toDivide      int        // how many more loops it divides
	results       []poly     // that its return statements give
	inSerialArm   bool       // see [walker.isSerialArm]
	returnsLocked bool       // some return statement is reached with a lock held
	stopped       time       // when a path last ended the program
}

// purpose says how much of a procedure a walk takes.
type purpose uint8

const (
	inFull   purpose = iota
	asCallee         // for its summary
	asSketch         // see [Analysis.MayRace]
)

// walk follows a procedure. Call [walker.end] when only its Procedure is still needed.
func (a *Analysis) walk(f *host.Func, file *ast.File, why purpose, in *memory) *walker {
	w := &walker{
		Analysis: a, Procedure: &Procedure{Func: f, File: file, log: &a.cuts, loops: map[*host.Stmt]*frame{}}, facts: a.factsOf(file), lang: file.Source.Lang(),
		now: 1, state: newState(), memory: in, purpose: why,
	}
	if a.meanings == nil {
		a.meanings = new(meanings)
	}
	body := file.Host.Stmts
	if f != nil {
		body, w.cond = f.Stmt.Body, f.Stmt.Cond
	}
	if w.followAll = why == asCallee || why == inFull && movesData(file, body); why == asSketch {
		w.sketched = a.sketched(f)
	}
	w.block = w.newBlock()
	w.returns = &exit{after: w.unlisted()}
	w.list(body)
	w.join(w.returns.after)
	if result := resultOf(f); result != nil {
		w.results = []poly{w.load(Location{Variable: w.variable(result)})}
	}
	return w
}

// resultOf returns the result variable of a Fortran function, or nil.
func resultOf(f *host.Func) *host.Decl {
	if f == nil || !f.Stmt.Lang().IsFortran() {
		return nil
	}
	for _, d := range f.Stmt.Decls {
		if d.Kind == host.Variable && d.Scope == f.Stmt.Scope {
			return d
		}
	}
	return nil
}

func (w *walker) tick() time {
	w.now++
	return w.now - 1
}

func (w *walker) isSpent() bool {
	if w.steps++; w.steps > maxSteps || w.steps%4096 == 0 && w.ctx.Err() != nil {
		if w.steps > maxSteps && !w.Incomplete && w.stmt != nil {
			w.cuts.note(w.stmt.Head, "the procedure and its callees take more than %d steps to follow", maxSteps)
		}
		w.steps, w.Incomplete = maxSteps, true
	}
	return w.Incomplete
}

func (w *walker) newBlock() *Block {
	b := w.unlisted()
	w.Blocks = append(w.Blocks, b)
	return b
}

// join goes on in a block that other paths may lead to.
func (w *walker) join(b *Block) {
	w.link(w.block, b)
	w.Blocks, w.block = append(w.Blocks, b), b
}

// emit is [walker.add] for a copy of an event.
func (w *walker) emit(e *Event) *Event { return w.add(placed(&w.eventSlab, w.arena, e)) }

// add completes an event at the present place, and adds it.
func (w *walker) add(e *Event) *Event {
	if w.block == nil { // no path leads here, unless through a jump that is not seen
		w.block = w.newBlock()
	}
	if e.File == nil {
		e.File, e.Stmt, e.frame, e.locks, e.must = w.File, w.stmt, w.frame, w.locks, true
	}
	if w.unsure > 0 {
		e.Unsure, e.locks = true, &lock{name: anyLock, next: e.locks}
	}
	e.at, e.Block, e.cond = w.tick(), w.block, w.cond
	if w.Events = w.eventLists.Append(w.arena, w.Events, e); w.purpose == inFull { // nobody sees the graph of another
		w.block.Events = w.eventLists.Append(w.arena, w.block.Events, e)
	}
	return e
}

func (w *walker) push(f frame) *frame {
	f.outer, f.start, f.end = w.frame, w.tick(), 1<<31-1
	w.frame = placed(&w.frameSlab, w.arena, &f)
	return w.frame
}

// popTo closes the frames inside one.
func (w *walker) popTo(outer *frame) {
	for ; w.frame != outer; w.frame = w.frame.outer {
		w.frame.end = w.now
	}
}

// list walks statements. Those that a directive governs follow it in the list, and are walked with it.
func (w *walker) list(stmts host.Stmts) {
	outer, unsure := w.frame, w.unsure
	var governed map[*host.Stmt]bool // those that do not directly follow their directive
	governedTo := 0                  // the end of those that do
	for i, s := range stmts {
		if i < governedTo || governed[s] || s.Cond.Excludes(w.cond) || w.isSpent() {
			continue
		}
		jumps := len(w.jumps)
		if r := w.File.RegionOf(s); r != nil && startsWith(stmts[i+1:], r.Body) {
			governedTo = i + 1 + len(r.Body)
		} else if r != nil {
			for _, inside := range r.Body {
				if governed == nil {
					governed = map[*host.Stmt]bool{}
				}
				governed[inside] = true
			}
		}
		if w.purpose == asSketch && w.innermostConstruct() == nil && !w.sketched[s] {
			continue
		}
		switch mayGovern := governedTo > 0 || governed != nil; {
		case w.isOtherEntry(s):
		case w.cond.Implies(s.Cond):
			w.statement(s, stmts[i+1:])
		case w.isSerialArm(stmts, i):
			w.serialArm(func() { w.compiledIf(s, stmts[i+1:], mayGovern) })
		default:
			w.compiledIf(s, stmts[i+1:], mayGovern)
		}
		w.guardRest(s, jumps)
	}
	w.popTo(outer)
	w.unsure = unsure
}

// startsWith reports whether a list starts with a body, whose statements are in order and of that list.
func startsWith(list, body host.Stmts) bool {
	last := len(body) - 1
	return last >= 0 && last < len(list) && list[0] == body[0] && list[last] == body[last]
}

// compiledIf walks a statement that only some builds have.
func (w *walker) compiledIf(s *host.Stmt, rest host.Stmts, mayGovern bool) {
	cond := w.cond
	present := func() {
		w.cond = cond.Narrow(s.Cond)
		w.statement(s, rest)
		w.cond = cond
	}
	if s.Kind == host.Directive && mayGovern { // its statement runs in the other builds too
		present()
	} else {
		w.alternatives(nil, present, func() {})
	}
}

func (w *walker) statement(s *host.Stmt, rest host.Stmts) {
	w.stmt = s
	switch s.Kind {
	case host.Directive:
		w.directive(w.File.RegionOf(s))
	case host.If:
		w.branches(s.Body, s)
		w.guessOptionalLock(s, rest)
	case host.Switch, host.Try:
		w.cases(s)
	case host.For, host.RangeFor, host.Concurrent, host.While:
		w.loop(s)
	case host.Label:
		w.label(s)
	case host.Return, host.Goto, host.Break, host.Continue, host.Throw, host.Stop:
		w.jump(s)
	case host.Opaque:
		w.opaque(s)
	case host.Simple, host.Declaration:
		if w.lang == source.CPP && len(s.Decls) > 0 && s.Decls[0].Has(host.Save) && !s.Decls[0].Has(host.ThreadLocal) {
			w.alone(func() { w.head(s, nil) }) // one thread initializes a static variable, and the others wait for it
		} else {
			w.head(s, nil)
		}
		w.guessLock(s, rest)
		w.nestedCode(s)
	case host.Block, host.Construct:
		w.blockOf(s)
	default:
	}
}

// blockOf walks a block, or a Fortran construct such as associate or where.
func (w *walker) blockOf(s *host.Stmt) {
	outer, locks, leave := w.frame, w.locks, &exit{stmt: s, after: w.unlisted()}
	switch s.Keyword() {
	case "forall":
		w.concurrent(s)
	case "where":
		w.head(s, nil)
		w.push(frame{guards: []constraint{{poly: w.fresh(0), relation: nonZero}}})
	default:
		w.head(s, nil)
	}
	w.exits = append(w.exits, leave)
	w.list(s.Body)
	if w.exits = w.exits[:len(w.exits)-1]; len(leave.after.Preds) > 0 {
		w.join(leave.after)
	}
	if w.popTo(outer); w.scoped[s.Scope] || len(s.Body) > 0 && w.scoped[s.Body[0].Scope] {
		w.locks = locks // an object has released its lock
	}
}

// opaque walks a macro whose definition is out of sight. With no arguments it may be a directive, so what follows
// it in its list may be kept apart from other threads.
func (w *walker) opaque(s *host.Stmt) {
	w.head(s, nil)
	w.emit(&Event{Kind: Unseen, Site: Site{Span: s.Head}})
	for _, use := range w.facts.sharing.Uses(s) {
		isAutomatic := use.Decl != nil && use.Decl.IsVariable() && !use.Part && use.Decl.Kind == host.Variable && !use.Decl.Has(host.Static)
		if team := w.innermostTeam(); isAutomatic && team != nil && team.Shares(w.variable(use.Decl)) { // it may declare the name anew
			w.variable(use.Decl).Unsure = true
		}
	}
	if w.unsure++; len(s.Body) > 0 {
		w.havoc(s)
		w.alternatives(nil, func() { w.list(s.Body) }, func() {})
	}
	if isStatement := len(s.Body) == 0 && s.Expr().Is(host.CallExpr) && len(s.Expr().Args) > 0 && s.Span.End > s.Head.End; isStatement || len(s.Body) > 0 {
		w.unsure--
	}
}

// alternatives walks paths of which one runs, and joins their values. test is what chooses among them, or nil.
func (w *walker) alternatives(test *poly, paths ...func()) {
	start, outer, locks, after := w.block, w.frame, w.locks, w.unlisted()
	var outcomes []outcome
	held := locks
	for _, path := range paths {
		mark := w.mark()
		w.block, w.locks = w.newBlock(), locks
		w.link(start, w.block)
		path()
		w.popTo(outer)
		if changes := w.rollBack(mark); w.block != nil {
			if outcomes = append(outcomes, changes); w.locks != locks {
				held = w.locks // a lock that may be held counts as held
			}
		}
		w.link(w.block, after)
	}
	if w.block, w.locks = nil, held; len(outcomes) > 0 {
		w.join(after)
	}
	w.merge(outcomes, test)
}

// branches walks the parts of an if statement.
func (w *walker) branches(parts host.Stmts, whole *host.Stmt) {
	const longest = 64 // of a chain whose tests are all kept
	if len(parts) == 0 {
		return
	}
	first := parts[0]
	if first.Head.Len() == 0 && first.Expr() == nil {
		w.list(first.Body)
		return
	}
	w.stmt = first
	w.head(first, nil)
	test, locks := testOf(first.Expr()), w.locks
	chooses := w.eval(test)
	holds, fails := w.constraints(test, true), w.constraints(test, false)
	if born, tainted := chooses.origin(); tainted&fromCounter != 0 && !slices.ContainsFunc(slices.Concat(holds, fails), constraint.mayPickOne) {
		chooses = (&symbol{born: born, taint: tainted &^ fromCounter}).poly() // a flag that it sets picks no iteration either
	}
	if len(whole.Body)-len(parts) > longest {
		fails = nil
	}
	tries := w.tried || len(first.Decls) == 1 && w.isGuard(first.Decls[0], whole.Body)
	w.tried = false
	var taken *frame
	w.alternatives(&chooses, func() {
		taken = w.push(frame{guards: holds})
		if tries {
			w.locks = &lock{name: anyLock, next: locks}
		}
		w.list(first.Body)
	}, func() {
		if w.push(frame{guards: fails, rival: taken}); slices.ContainsFunc(first.Decls, isStandardGuard) {
			w.locks = &lock{name: anyLock, next: locks}
		}
		w.branches(parts[1:], whole)
	})
	if len(whole.Body) == 1 && endsInJump(first) {
		if w.push(frame{guards: fails, rival: taken}); tries {
			w.locks = &lock{name: anyLock, next: locks}
		}
	}
}

// testOf returns the condition in the head of an if, a while or a switch.
func testOf(head *host.Expr) *host.Expr {
	if head.Is(host.ControlExpr) {
		return head.Y
	}
	return head
}

// cases walks a switch, a Fortran select construct or a try statement.
func (w *walker) cases(s *host.Stmt) {
	w.head(s, nil)
	selector := apply("switch", w.eval(testOf(s.Expr())))
	leave := &exit{stmt: s, after: w.unlisted(), next: w.block}
	w.exits = append(w.exits, leave)
	var paths []func()
	var previous *frame
	for i, body := range casesOf(s) {
		paths = append(paths, func() {
			previous = w.push(frame{guards: []constraint{{poly: selector.minus(number(int64(i))), relation: zero}}, rival: previous})
			locks, breaks := w.locks, len(leave.after.Preds)
			w.list(body)
			if w.block == nil && len(leave.after.Preds) == breaks { // it jumps further, so what it unlocks stays locked here
				w.locks = locks
			}
			if w.block == nil { // a break has left its values behind
				w.block = leave.after
			}
		})
	}
	w.alternatives(&selector, append(paths, func() {})...)
	if w.exits = w.exits[:len(w.exits)-1]; len(leave.after.Preds) > 0 {
		w.Blocks = append(w.Blocks, leave.after)
		w.link(leave.after, w.block)
	}
}

// casesOf returns the statements of each case. In C, a case that falls through into the next is one with it.
func casesOf(s *host.Stmt) (bodies []host.Stmts) {
	if s.Kind == host.Try || s.Lang().IsFortran() {
		for _, branch := range s.Body {
			bodies = append(bodies, branch.Body)
		}
		return bodies
	}
	list := s.Body
	if len(list) == 1 && list[0].Kind == host.Block {
		list = list[0].Body
	}
	start := 0
	for i := 1; i <= len(list); i++ {
		if i == len(list) || list[i].Kind == host.Label && endsInJump(list[i-1]) {
			bodies, start = append(bodies, list[start:i]), i
		}
	}
	return bodies
}
