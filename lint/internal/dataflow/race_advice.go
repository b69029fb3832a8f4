package dataflow

import (
	"fmt"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/flow"
	"github.com/ompfront/ompfront/host"
)

// This file tells from the races on a variable what the variable is meant to be, and so what to advise.

// raced is a variable, or a member of one, with its races in one construct.
type raced struct {
	reached
	races    []flow.Race   // between workers that run the same code
	accesses []*flow.Event // in the construct, or in the loop whose iterations race
	workers  string
}

// judge returns the verdict on the races of one variable.
func (r reached) judge(races []flow.Race) verdict {
	x := raced{reached: r, workers: workersOf(r.site.Directive)}
	if i := slices.IndexFunc(races, isPolled); i >= 0 {
		return x.say(statusFlag, races[i], "other %[2]s wait for `%[1]s`, which is set without `atomic`")
	}
	for _, race := range races {
		if race.Reason == flow.EveryWorker || race.Reason == flow.Iterations {
			x.races = append(x.races, race)
		}
	}
	v := verdict{kind: statusFlag}
	if len(x.races) > 0 {
		v = x.judgeRepeated()
	}
	for _, race := range races {
		if isSlight := v.kind == statusFlag || v.kind == harmless; isSlight && race.Reason != flow.EveryWorker && race.Reason != flow.Iterations {
			if other := x.judgeApart(race); v.at == nil || other.kind != statusFlag {
				v = other
			}
		}
	}
	return v
}

// workersOf names what runs a directive's statement at once.
func workersOf(d *ast.Directive) string {
	switch name := d.Name; {
	case name.Has(directives.Taskloop):
		return "tasks"
	case name.Has(directives.Teams) && !name.Has(directives.Parallel):
		return "teams"
	case name.Has(directives.Simd) && !name.Has(directives.Parallel) && !name.Has(directives.For):
		return "SIMD lanes"
	}
	return "threads"
}

// say returns a verdict that stands at a race's write. The format has places for the variable and the workers.
func (x raced) say(kind raceKind, race flow.Race, format string) verdict {
	return verdict{kind: kind, race: race, at: race.Write, message: fmt.Sprintf(format+"%.0[1]s%.0[2]s", nameOf(race.Write), x.workers)}
}

// needs adds a clause, whose text is open before the variable's name, if the directive can list that and it would help.
func (x raced) needs(v verdict, opening string) verdict {
	e := v.race.Write
	d := e.Variable.Decl
	switch {
	case e.Variable.Static && (len(e.Calls) > 0 && x.File.Host != nil && e.Stmt.DeclOf(rootOf(e.Expr)) == d || x.File.Host.Declares(d, x.site.Region.Body.Span())):
		if v.message += ", since it is "; d.Has(host.Save) || d.Scope.Func != nil && d.Common == nil {
			v.message += "static"
		} else {
			v.message += "global"
		}
	case !e.IsIndirect() && len(e.Members()) == 0 && x.lang.SameName(nameOf(e), d.Name) && (len(e.Calls) == 0 || e.Stmt.DeclOf(rootOf(e.Expr)) != d):
		v.clause = opening + d.Name + ")"
	}
	return v
}

// rootOf returns the name with which a designator starts.
func rootOf(e *host.Expr) *host.Expr {
	for e != nil && e.X != nil {
		e = e.X
	}
	return e
}

const mayBeSet = "the shared variable `%s` may be set by several %s without `atomic`"

// judgeApart takes a race between different pieces of code.
func (x raced) judgeApart(race flow.Race) verdict {
	write, other := race.Write, race.Other
	storesSame := other.Kind == flow.Write && write.SameValue(other) && write.IsConstant()
	// A plain read of what others update under a lock is how programs watch progress, or test before they lock.
	isPeek := write.IsLocked(x.construct) && other.Kind == flow.Read && !other.IsLocked(x.construct) && isTest(other)
	if race.DataDependent && write.Op == "" || storesSame || isPeek {
		return x.say(statusFlag, race, mayBeSet)
	}
	v := verdict{race: race, at: other}
	if other.Before(write) && race.Reason != flow.TaskPending {
		v.at = write
	}
	verb, name := "read", nameOf(v.at)
	switch {
	case race.Reason == flow.TaskPending && x.construct.Holds(other) && !x.construct.Holds(write):
		v.kind, v.at = pendingTask, write
		v.message = fmt.Sprintf("`%s` is changed here, but a task that shares it may not have run yet; it needs `firstprivate`, or a `taskwait` first", nameOf(write))
		return v
	case v.at.Op != "":
		verb = "updated"
	case v.at.Kind == flow.Write:
		verb = "written"
	}
	switch {
	case race.Reason == flow.TaskPending:
		v.kind, v.message = pendingTask, fmt.Sprintf("`%s` is %s here, but the task that sets it may not have run yet; it needs a `taskwait` first", name, verb)
	case race.Reason == flow.Tasks:
		v.kind, v.message = siblingTasks, fmt.Sprintf("`%s` is %s here while another task may use it; nothing orders the two", name, verb)
	case race.Reason == flow.Sections:
		v.kind, v.message = overwritten, fmt.Sprintf("`%s` is %s here while another section may use it", name, verb)
	case write.IsLocked(x.construct) && other.IsLocked(x.construct):
		v.kind, v.message = overwritten, fmt.Sprintf("`%s` is %s here and used elsewhere, under locks that do not keep the %s apart", name, verb, x.workers)
	case x.workers == "teams":
		v.kind, v.message = unordered, fmt.Sprintf("`%s` is %s here while another team may use it; teams do not wait for each other", name, verb)
	default:
		v.kind, v.message = unordered, fmt.Sprintf("`%s` is %s here while another thread may still use it; no barrier stands between", name, verb)
	}
	return v
}

// isPolled reports whether a race is between a plain store and a loop that waits for it.
func isPolled(r flow.Race) bool {
	return r.Write.IsConstant() && r.Other.Kind == flow.Read && r.Other.Stmt.Kind == host.While
}

// isTest reports whether an access stands in the condition of a branch or a loop.
func isTest(e *flow.Event) bool { return e.Stmt.Kind == host.Branch || e.Stmt.Kind == host.While }

// isOperand reports whether a read goes into a value that is stored. One that is only tested or shown may watch progress.
func isOperand(e *flow.Event) bool {
	tree := e.Stmt.Expr()
	return e.Kind == flow.Read && !tree.Contains(func(e *host.Expr) bool { return e.Kind == host.CallExpr || e.MayCall }) &&
		(tree.Is(host.AssignExpr) || e.Stmt.Kind == host.Declaration)
}

// judgeRepeated takes the races between workers that run the same code.
func (x raced) judgeRepeated() verdict {
	if i := slices.IndexFunc(x.races, func(r flow.Race) bool { return !r.Write.IsLocked(x.construct) }); i > 0 {
		x.races = x.races[i:] // a write under no lock is the fault, rather than the others
	}
	first := x.races[0]
	scope := x.construct
	if first.Loop != nil {
		scope = first.Loop
	}
	members := first.Write.Members()
	for _, e := range x.procedure.Accesses(first.Write.Variable, scope) {
		if own := e.Members(); e.IsIndirect() == first.Write.IsIndirect() && slices.Equal(own, members[:min(len(own), len(members))]) {
			x.accesses = append(x.accesses, e)
		}
	}
	var v verdict
	switch {
	case first.Write.Op == flow.Insert:
		return x.say(element, first, "all %[2]s add to the container `%[1]s` at the same time; it needs `critical`, or a container for each")
	case first.Write.IsLocked(x.construct) && first.Other.IsLocked(x.construct) && first.Write.Clause == nil:
		return x.say(overwritten, first, "`%s` is written under a lock that does not keep the %s apart")
	case first.Write.IsLocked(x.construct) && first.Write.Clause == nil && first.Other.Kind == flow.Read:
		kind := statusFlag
		if i := slices.IndexFunc(x.races, func(r flow.Race) bool { return !r.DataDependent && isOperand(r.Other) }); i >= 0 && !first.Write.IsConditional(scope) {
			kind, first = overwritten, x.races[i]
		}
		return x.say(kind, first, "`%s` is written under a lock, but other %s read it without one")
	case first.Write.HasSubscripts() || first.Write.Expr.Is(host.IndexExpr):
		v = x.judgeElements(scope)
	default:
		v = x.judgeScalar(scope)
	}
	// Compilers keep a temporary in a SIMD loop apart by themselves.
	if x.workers == "SIMD lanes" && v.kind != accumulator && (v.kind != element || v.race.SamePlace && v.race.Write.Op == "") {
		v.kind = harmless
	}
	return v
}

func (x raced) isUpdate(race flow.Race) bool {
	return isUpdate(race.Write, x.accesses) || extremeKept(race.Write) != ""
}

// isRead reports whether the construct uses what it stores.
func (x raced) isRead() bool {
	return slices.ContainsFunc(x.accesses, func(e *flow.Event) bool { return e.Kind != flow.Write })
}

// valuesDiffer reports whether the workers may store different values, or each stores several in turn.
func (x raced) valuesDiffer() bool {
	first := x.races[0].Write
	isUpdated := slices.ContainsFunc(x.accesses, func(e *flow.Event) bool { return e.Op != "" && first.Leads(e) && first.Covers(e.Location) })
	return isUpdated || slices.ContainsFunc(x.races, func(r flow.Race) bool {
		isAlternative := (!r.DataDependent || r.Loop == nil) && !first.Leads(r.Write) // all take the same branch
		return x.isUpdate(r) || r.Write.Varies(x.construct) || r.Write.VariesInTurn(r.Loop) || !isAlternative && !r.Write.SameValue(first) && r.Write.Covers(first.Location)
	})
}

// isSetBeforeUse reports whether each worker gives the variable a value before it uses that: the first access is a
// write, and one of the construct's own comes before the first read on every path.
func (x raced) isSetBeforeUse(scope *flow.Construct) bool {
	first := slices.IndexFunc(x.accesses, func(e *flow.Event) bool { return e.Kind != flow.Write })
	isSelf := x.races[0].Other == x.races[0].Write
	if first <= 0 || !isSelf || x.accesses[0].Op != "" || x.accesses[0] != x.races[0].Write && !x.accesses[0].HasSubscripts() {
		return false
	}
	if x.races[0].Loop == nil && x.accesses[0].PlaceVaries(x.construct) {
		return false // the workers have filled it together
	}
	if write := x.races[0].Write; !x.races[0].DataDependent && write.Varies(x.construct) && x.accesses[first].Kind == flow.Read {
		return true // the tests come out alike for all, so either each sets it or none does
	}
	// What is set for only some data, and then just handed on, may be the result of one iteration.
	return (x.accesses[first].Kind == flow.Read || !x.races[0].DataDependent) && x.procedure.IsSetBefore(x.accesses[first], scope)
}

// isOwnStorage reports whether each worker allocates a Fortran variable, or points it at a target of its own, and then
// goes on to use it.
func (x raced) isOwnStorage(race flow.Race) bool {
	write := race.Write
	tree := write.Stmt.Expr()
	isOwn := tree.Is(host.ActionExpr, "allocate") || tree.Is(host.AssignExpr, "=>") && (write.Varies(x.construct) || write.VariesInTurn(race.Loop))
	if !isOwn || race.Other != write || !write.Expr.Is(host.NameExpr) || write.Stmt.Parent == nil {
		return false
	}
	const nearest = 256 // statements, so that the search does not grow with the construct
	list, d := write.Stmt.Parent.Body, write.Stmt.DeclOf(write.Expr)
	list = list[sort.Search(len(list), func(i int) bool { return list[i].Span.Start > write.Stmt.Span.Start }):]
	for stmt := range list[:min(len(list), nearest)].All() {
		if len(write.Calls) == 0 && !x.site.Region.Body.Span().Contains(stmt.Span) {
			break
		} else if slices.ContainsFunc(x.Uses(stmt), func(use host.Use) bool { return use.Decl == d }) {
			return true
		}
	}
	return false
}

// lastOrPrivate returns the opening of the clause for a temporary.
func (x raced) lastOrPrivate(race flow.Race) string {
	if race.Loop == x.construct && !race.DataDependent && x.site.Directive.Name.Allows(directives.ClauseLastprivate) && x.isReadLater(race.Write.Variable) {
		return "lastprivate("
	}
	return "private("
}

func (x raced) judgeScalar(scope *flow.Construct) verdict {
	first := x.races[0]
	for _, r := range x.races {
		if w := r.Write; w.Stmt.Kind == host.For && w.IsWhole() && w.Stmt.Lang().SameName(w.Stmt.Loop().Var.Text, w.Name) && w.Op == "" {
			return x.needs(x.say(innerCounter, r, "the loop counter `%s` is shared by all %s"), "private(")
		}
	}
	if op := reductionOf(x.accesses); op != "" && first.Write.IsWhole() {
		return x.unlessCalleeKnows(x.needs(x.say(accumulator, first, "all %[2]s update `%[1]s` at the same time"), "reduction("+op+": "))
	}
	if x.valuesDiffer() && x.isSetBeforeUse(scope) || x.isOwnStorage(first) {
		return x.unlessCalleeKnows(x.needs(x.say(overwritten, first, "`%s` is a temporary, but is shared by all %s"), x.lastOrPrivate(first)))
	}
	slight := x.say(statusFlag, first, "the shared variable `%s` is set by several %s without `atomic`")
	for _, r := range x.races {
		switch isSure := !r.DataDependent && !r.Write.IsConditional(scope); {
		case x.isUpdate(r) && !r.Write.IsWhole():
			return x.unlessCalleeKnows(x.say(overwritten, r, "all %[2]s update `%[1]s` at the same time"))
		case x.isUpdate(r):
			return x.unlessCalleeKnows(x.say(overwritten, r, "all %[2]s update the shared variable `%[1]s` at the same time"))
		case !r.Write.Varies(x.construct):
		case isSure && !x.isRead() && r.Loop != nil && len(r.Write.Calls) > 0 && !r.Write.Variable.Static && !x.isReadLater(r.Write.Variable):
			// An argument whose value nobody wants, such as an error code.
		case isSure && !x.isRead() && r.Loop != nil:
			return x.needs(x.say(overwritten, r, "`%s` keeps the value from whichever of the %s writes it last"), "lastprivate(")
		case isSure:
			return x.say(overwritten, r, "the shared variable `%s` is written by all %s")
		default:
			slight = x.say(statusFlag, r, mayBeSet)
		}
	}
	return slight
}

// unlessCalleeKnows plays down a race on a static variable that a procedure changes only under a test of its own.
// That is how a table is built on first use, or a diagnostic is switched on.
func (x raced) unlessCalleeKnows(v verdict) verdict {
	if v.race.Write.Variable.Static && !slices.ContainsFunc(x.races, func(r flow.Race) bool { return !r.Write.IsConditionalInCallee() }) {
		v.kind = statusFlag
	}
	return v
}

func (x raced) judgeElements(scope *flow.Construct) verdict {
	first := x.races[0]
	if first.SamePlace && x.valuesDiffer() && x.isSetBeforeUse(scope) {
		return x.unlessCalleeKnows(x.needs(x.say(element, first, "the work array `%s` is shared by all %s"), x.lastOrPrivate(first)))
	}
	slight := x.say(statusFlag, first, "elements of `%s` may be set by several %s without `atomic`")
	for _, r := range x.races {
		isSure := !r.DataDependent && (!r.SamePlace || !r.Write.IsConditional(scope))
		switch isSelf := r.Other == r.Write; {
		case x.isUpdate(r) && isSelf && (isSure || r.SamePlace):
			return x.unlessCalleeKnows(x.say(element, r, "several %[2]s update the same elements of `%[1]s` at the same time; it needs `atomic` or a reduction"))
		case !isSure:
		case r.Other.Kind == flow.Read && r.Loop != nil && (!r.SamePlace || r.Write.Varies(x.construct)):
			return x.unlessCalleeKnows(x.say(element, r, "one iteration reads an element of `%s` that another writes, so the result depends on how the %s run"))
		case r.Other.Kind == flow.Read && r.Write.PlaceVaries(x.construct):
			return x.say(element, r, "an element of `%s` is written here that other %s read, and no barrier stands between")
		case r.Other.Kind == flow.Write && (r.Write.Varies(x.construct) || r.Other.Varies(x.construct) || !r.Write.SameValue(r.Other)):
			return x.unlessCalleeKnows(x.say(element, r, "several %[2]s write the same element of `%[1]s`, which keeps the value from whichever is last"))
		}
	}
	return slight
}
