package flow

import (
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
)

// This file takes the walk through directives.

// maxNesting bounds how deep constructs may nest inside one that is followed. Without a bound, the data-sharing
// analysis would visit a statement once for each construct around it.
const maxNesting = 32

func nestsDeeper(r *ast.Region, depth int) bool {
	return slices.ContainsFunc(r.Children, func(child *ast.Region) bool { return depth == 0 || nestsDeeper(child, depth-1) })
}

// directive walks a region once for each variant that can be chosen.
func (w *walker) directive(r *ast.Region) {
	if r.Directive.Name.IsEnd() {
		return
	}
	var paths []func()
	choice := apply("variant", number(int64(r.Stmt.Span.Start)))
	for _, v := range r.Variants {
		if v.Live() {
			guard := constraint{choice.minus(number(int64(len(paths)))), zero}
			paths = append(paths, func() {
				if len(paths) > 1 {
					w.push(frame{guards: []constraint{guard}})
				}
				w.variant(r, v)
			})
		}
	}
	if len(paths) == 1 {
		paths[0]()
	} else {
		w.alternatives(nil, paths...)
	}
}

func (w *walker) variant(r *ast.Region, v ast.Variant) {
	w.stmt = r.Stmt
	switch d := v.Directive; {
	case d == nil || d.Category() == directives.Declarative || d.Category() == directives.Informational:
		w.list(r.Body)
	case w.facts.isForked(r):
		w.emit(&Event{Kind: Unseen, Site: Site{Span: d.NameSpan}, orders: true})
		w.forgetAll()
	case d.Broken || d.Name.IsZero() || nestsDeeper(r, maxNesting):
		w.emit(&Event{Kind: Unseen, Site: Site{Span: d.NameSpan}})
		w.unsure++
		w.list(r.Body)
		w.unsure--
	default:
		w.construct(&Construct{Region: r, Directive: d, File: w.File, unsure: d.HasOpaque()}, w.facts.variables(r, v))
	}
}

func (w *walker) construct(c *Construct, variables []*sharing.Variable) {
	d, r := c.Directive, c.Region
	outer, locks, dividing, depth := w.frame, w.locks, w.dividing, w.toDivide
	w.Constructs = append(w.Constructs, c)
	guards := w.clauses(c)
	restore := w.copyToDevice(c, variables)
	mark := w.mark()
	c.Start = w.event(Enter, c)
	if unsure := w.unsure; c.startsWork() && unsure > 0 { // no macro before it can keep its workers apart
		w.unsure, c.Start.locks = 0, w.locks
		defer func() { w.unsure = unsure }()
	}
	c.frame = w.push(frame{construct: c, guards: guards})
	w.start(c)
	copies := w.privatize(c, variables)
	if c.thread != nil || c.team != nil || c.divides != 0 { // other workers change what they share
		for _, s := range r.Body {
			if s.Kind != host.Directive && !s.IsLoop() {
				w.havoc(s)
			}
		}
	}
	if c.divides != 0 {
		w.toDivide, _ = r.LoopDepth(d)
		if collapse := d.Clause(directives.ClauseCollapse); collapse == nil {
			w.toDivide = 1 // the argument of ordered divides no further loops
		}
		w.dividing = c
	}
	w.body(c)

	w.stmt, w.dividing, w.toDivide = r.Stmt, dividing, depth
	if c.has(directives.Critical) || c.has(directives.Atomic) || c.has(directives.Ordered) && len(r.Body) > 0 || c.startsWork() {
		w.locks = locks
	}
	w.finishCopies(c, copies, true)
	w.popTo(outer)
	c.End = w.event(Leave, c)
	if c.startsWork() || c.divides != 0 || c.picksOne() { // what one worker has set, the others have not
		for _, a := range w.rollBack(mark) {
			w.set(a.variable, value{poly: w.fresh(w.taintAfter(c, a.variable))})
		}
	}
	if c.picksOne() && c.thread == nil { // as in "masked taskloop reduction"
		w.push(frame{guards: c.frame.guards})
	}
	w.finishCopies(c, copies, false)
	w.popTo(outer)
	restore()
	w.synchronize(c)
}

func (w *walker) event(kind EventKind, c *Construct) *Event {
	return w.emit(&Event{Kind: kind, Construct: c, Site: Site{Span: c.Directive.NameSpan, Name: c.Directive.Name.String()}})
}

// startsWork reports whether other threads or tasks than the one that meets the construct run its statement.
func (c *Construct) startsWork() bool {
	return c.has(directives.Parallel) || c.has(directives.Teams) || c.isTask() || c.has(directives.Taskloop)
}

// isTask reports whether the construct makes one task, which may be deferred.
func (c *Construct) isTask() bool {
	return c.has(directives.Task) || c.has(directives.Target) && c.Directive.Has(directives.ClauseNowait)
}

// picksOne reports whether one thread of the team runs all of the construct's statement.
func (c *Construct) picksOne() bool {
	return c.has(directives.Single) || c.has(directives.Masked) || c.has(directives.Master) || c.has(directives.Sections) ||
		c.has(directives.Section) || c.has(directives.Workshare)
}

// taintAfter returns that of a variable which a construct has set.
func (w *walker) taintAfter(c *Construct, v *Variable) taint {
	isLocal := v.born > w.innermostTeam().start() && !c.broadcasts()
	if c.picksOne() && !c.startsWork() && (v.Original != nil || isLocal) {
		return fromThread // only the thread that ran it has the new value
	}
	return 0
}

// broadcasts reports whether a construct may give all threads what one of them has set.
func (c *Construct) broadcasts() bool {
	return c.Directive.Has(directives.ClauseCopyprivate) || slices.ContainsFunc(c.Region.Ends, func(end *ast.Region) bool {
		return end.Directive.Has(directives.ClauseCopyprivate)
	})
}

// clauses takes the expressions and list items of a construct's clauses. It returns what holds wherever the
// construct runs on several workers.
func (w *walker) clauses(c *Construct) (guards []constraint) {
	r := c.Region
	for _, clause := range c.Directive.Clauses {
		switch clause.Kind {
		case directives.ClauseMap, directives.ClauseTo, directives.ClauseFrom, directives.ClauseDepend:
			for item := range clause.Items() {
				c.Items = append(c.Items, Item{w.locateItem(r, item), clause, item})
			}
			continue
		case directives.ClauseIsDevicePtr, directives.ClauseHasDeviceAddr, directives.ClauseUseDevicePtr, directives.ClauseUseDeviceAddr:
			for item := range clause.Items() {
				if v := w.locateItem(r, item).Variable; v != nil {
					c.addresses = append(c.addresses, v, w.values[v].target.Variable)
				}
			}
			continue
		case directives.ClauseCollapse, directives.ClauseOrdered, directives.ClauseDoacross:
			continue
		}
		tree := r.Tree(clause.Expr())
		if tree == nil {
			continue
		}
		w.tree(tree, r.Stmt.UsesIn(tree))
		n := w.eval(tree)
		if w.purpose == asSketch && n.isConstant() && tree.Kind != host.LiteralExpr && clause.Kind != directives.ClauseSafelen {
			continue // as for a test that is constant
		}
		switch clause.Kind {
		case directives.ClauseIf:
			if name := clause.DirectiveName(); name.IsZero() || !name.Has(directives.Target) && !name.Has(directives.Simd) {
				guards, c.serial = append(guards, w.constraints(tree, true)...), c.serial || n.equals(poly{})
			}
		case directives.ClauseNumThreads, directives.ClauseNumTasks:
			guards, c.serial = append(guards, constraint{poly: n.minus(number(2))}), c.serial || n.equals(number(1))
		case directives.ClauseNumTeams:
			c.oneTeam = n.equals(number(1))
		case directives.ClauseSafelen:
			c.safelen, c.unsure = n.constant, c.unsure || !n.isConstant()
		case directives.ClauseFinal:
			c.unsure = true
		}
	}
	if c.serial { // the thread that meets it runs it, and may race with the others of its own team
		return nil
	}
	return guards
}

// locateItem returns the location of a list item.
func (w *walker) locateItem(r *ast.Region, item *ast.Item) Location {
	tokens := r.Stmt.Pragma.Tokens
	tokens = tokens[sort.Search(len(tokens), func(i int) bool { return tokens[i].Span.Start >= item.Span.Start }):]
	for len(tokens) > 0 && !item.Span.Contains(tokens[0].Span) {
		tokens = tokens[1:]
	}
	end := 0
	for end < len(tokens) && item.Span.Contains(tokens[end].Span) {
		end++
	}
	return w.locate(r.Stmt.ParseExpr(tokens[:end]))
}

// start notes who runs a construct's statement, and which lock they hold.
func (w *walker) start(c *Construct) {
	d, around := c.Directive, w.innermostTeam()
	worker := func(kind symbolKind) *symbol {
		return &symbol{kind: kind, taint: fromThread, born: w.tick(), hash: w.nextHash()}
	}
	for _, leaf := range d.Name.Leaves() {
		switch leaf {
		case directives.Teams:
			c.team = worker(teamNumber)
		case directives.Parallel:
			c.thread = worker(threadNumber)
			if n, known := c.Region.Eval(d.Clause(directives.ClauseNumThreads).Expr()).Int64(); known && n < maxCoefficient {
				c.frame.guards = append(c.frame.guards, constraint{poly: number(n - 1).minus(c.thread.poly())})
			}
		case directives.Distribute:
			c.divides |= teams
		case directives.For:
			c.divides |= threads
		case directives.Taskloop:
			c.divides |= tasks
			c.unsure = c.unsure || holdsStandalone(c.Region, directives.TaskIteration) // it may order the iterations
		case directives.Simd:
			c.divides |= lanes
		case directives.Loop:
			c.divides |= threads
			if c.team != nil || c.thread == nil && (around == nil || around.thread == nil) {
				c.divides |= teams
			}
		case directives.Workdistribute:
			c.unsure = true
		case directives.Critical:
			name := "critical"
			for item := range d.Items() {
				name += " " + w.lang.Fold(item.Name)
			}
			w.locks = &lock{name: scan.Hash(name), next: w.locks}
		case directives.Atomic:
			w.locks = &lock{name: scan.Hash("atomic"), acrossTeams: true, next: w.locks}
		case directives.Ordered: // one that stands alone may wait for the iterations before
			if !isInIdleDoacross(c) {
				w.locks = &lock{name: scan.Hash("ordered"), acrossTeams: true, next: w.locks}
			}
		}
	}
	if c.isTask() { // it may run when its creator has released a lock
		w.locks = nil
	}
	if c.has(directives.Masked) || c.has(directives.Master) {
		filter := poly{}
		if e := d.Clause(directives.ClauseFilter).Expr(); e != nil {
			filter = w.eval(c.Region.Tree(e))
		}
		c.frame.guards = append(c.frame.guards, constraint{w.threadNumber().minus(filter), zero})
	}
}

// threadNumber returns the number of the thread that runs the place.
func (w *walker) threadNumber() poly {
	for f := w.frame; f != nil; f = f.outer {
		if c := f.construct; c != nil && c.thread != nil {
			return c.thread.poly()
		} else if c.isTask() || c.has(directives.Taskloop) {
			return w.fresh(fromThread)
		}
	}
	return callersThread.poly()
}

// callersThread is the number of the thread that has called a procedure.
var callersThread = (&symbol{kind: threadNumber, taint: fromThread, hash: scan.Hash("thread"), born: 1}).ready()

func (w *walker) teamNumber() poly {
	for f := w.frame; f != nil; f = f.outer {
		if c := f.construct; c != nil && c.team != nil {
			return c.team.poly()
		}
	}
	return w.fresh(fromThread)
}

// synchronize makes the barrier or the wait that a directive is, or that ends a construct.
func (w *walker) synchronize(c *Construct) {
	d := c.Directive
	nowait := d.Has(directives.ClauseNowait) || slices.ContainsFunc(c.Region.Ends, func(end *ast.Region) bool {
		return end.Directive.Has(directives.ClauseNowait)
	})
	isOrdering := d.Has(directives.ClauseSeqCst) || d.Has(directives.ClauseAcquire) || d.Has(directives.ClauseRelease) || d.Has(directives.ClauseAcqRel)
	switch first := d.Name.First(); {
	case first == directives.Barrier, !nowait && (first.Has(directives.Worksharing) || first == directives.Loop):
		if guard := guardOf(w.event(Barrier, c).frame); guard != nil && !guard.isCommon && guard.start > w.innermostTeam().start() && !inOtherBranch(c.Region.Stmt, isDirective) {
			guard.isCommon = true
		}
	case first == directives.Taskwait:
		w.event(Wait, c)
	case first == directives.Flush, first == directives.Scan, first == directives.Atomic && isOrdering:
		w.event(Unseen, c).orders = true
	}
}

// privateCopy is a variable that a construct has made its own.
type privateCopy struct {
	*sharing.Variable
	storage *Variable
}

// movesData reports whether some statements hold a directive that puts data on a device for a while.
func movesData(f *ast.File, body host.Stmts) bool {
	for s := range body.All() {
		if r := f.RegionOf(s); r != nil && keepsMapped(r.Directive) {
			return true
		}
	}
	return false
}

// keepsMapped reports whether a directive leaves data on a device while other code runs.
func keepsMapped(d *ast.Directive) bool {
	return d.Name.Is(directives.TargetData) || d.Name.Is(directives.TargetEnterData)
}
