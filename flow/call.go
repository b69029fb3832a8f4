package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// plannedCall is a call, with the best that is known of what it calls.
type plannedCall struct {
	host.Call
	expr       *host.Expr
	summaries  []*summary // of its definition and of that one's variants
	routine    *routine   // if it is one of a library
	signature  *host.Func // if only that is seen
	isHarmless bool       // it is seen to reach nothing but its arguments, and is not followed
}

type plannedCalls []plannedCall

// planCalls finds out what the calls of one expression call.
func (w *walker) planCalls(exprs []*host.Expr) (planned plannedCalls) {
	for _, e := range exprs {
		delete(w.callResults, e)
		call := plannedCall{Call: w.stmt.CallOf(e), expr: e}
		d := w.declOf(e.X.Unparen())
		if isPointer := d != nil && d.Kind != host.FuncName && d.Kind != host.Imported && d.Type == host.UnknownType; call.Name != "" && !isPointer {
			call.routine = w.routineOf(call.Call, d)
			if call.routine == nil && (w.followAll || w.innermostConstruct() != nil) {
				call.summaries, call.isHarmless = w.summariesOf(call.Call, d)
			}
		}
		if call.routine == nil && call.summaries == nil {
			if call.routine = replaceableRoutine(call.Call); d != nil {
				call.signature = d.Func
			}
		}
		planned = append(planned, call)
	}
	return planned
}

func (w *walker) innermostConstruct() *Construct {
	for f := w.frame; f != nil; f = f.outer {
		if f.construct != nil {
			return f.construct
		}
	}
	return nil
}

// covers reports whether a variable that escapes is an argument of a call whose effect on it is known.
func (calls plannedCalls) covers(use host.Use) bool {
	return slices.ContainsFunc(calls, func(call plannedCall) bool {
		if call.summaries == nil && (call.routine == nil || call.routine.arguments == "-" && call.routine.role == pure) {
			return false
		}
		isObject := call.Object != nil && (call.expr.X == use.Expr || call.Object == use.Expr)
		return isObject || slices.ContainsFunc(call.expr.Args, func(arg *host.Expr) bool { return passed(arg) == use.Expr })
	})
}

// passed returns the variable, or the part of one, that an argument is or points into.
func passed(arg *host.Expr) *host.Expr {
	for arg.Kind == host.KeywordExpr || arg.Kind == host.ParenExpr || arg.Kind == host.CastExpr || arg.Is(host.UnaryExpr, "&") ||
		arg.Is(host.BinaryExpr, "+", "-") {
		arg = arg.X
	}
	return arg
}

func (call plannedCall) site() Site {
	return Site{Span: call.NameSpan, Name: call.Name, Expr: call.expr}
}

// call makes the events of a call.
func (w *walker) call(call plannedCall) {
	switch {
	case call.routine != nil:
		w.callRoutine(call)
	case len(call.summaries) == 1:
		w.replay(call, call.summaries[0])
	case len(call.summaries) > 1:
		var paths []func()
		for i, s := range call.summaries {
			paths = append(paths, func() {
				choice := apply("variant of " + call.Name).minus(number(int64(i)))
				w.push(frame{guards: []constraint{{choice, zero}}})
				w.replay(call, s)
			})
		}
		w.alternatives(nil, paths...)
		delete(w.callResults, call.expr)
	case !call.expr.MayCall:
		w.callUnseen(call)
	}
}

// callUnseen takes a call of which at most the signature is seen.
func (w *walker) callUnseen(call plannedCall) {
	if !call.isHarmless {
		w.emit(&Event{Kind: Unseen, Site: call.site()})
	}
	for _, arg := range call.expr.Args {
		if !w.lang.IsFortran() && w.shapeOf(passed(arg)).IsPointer() {
			w.escape(w.offset(w.pointee(arg), w.fresh(0)), w.argumentSite(arg))
		}
	}
	if call.signature == nil || !w.lang.IsFortran() {
		return
	}
	// An intent says what becomes of a scalar. Of an array it does not say which elements are meant.
	for i, arg := range arguments(call.expr, call.signature) {
		param := call.signature.Params[i]
		if l := w.locateArgument(arg); l.Variable != nil && param.Rank == 0 && param.Type != host.Aggregate && !param.Has(host.Optional) {
			if param.Has(host.IntentIn | host.IntentInOut | host.ByValue) {
				w.emit(&Event{Kind: Read, Location: l, Site: w.argumentSite(arg)})
			}
			if param.Has(host.IntentOut) {
				w.writeUnknown(l, w.argumentSite(arg))
			}
		}
	}
}

func (w *walker) writeUnknown(l Location, site Site) {
	if l.Variable != nil {
		w.store(l, value{poly: w.emit(&Event{Kind: Write, Location: l, Site: site, value: w.fresh(fromUnseen)}).value})
	}
}

func (w *walker) argumentSite(arg *host.Expr) Site {
	name := passed(arg)
	for name.X != nil {
		name = name.X
	}
	return Site{Span: name.Span(), Name: name.Name, Expr: passed(arg)}
}

// locateArgument returns the location of an argument that is passed by reference, and which may be nil.
func (w *walker) locateArgument(arg *host.Expr) Location {
	if arg == nil || arg.Kind == host.ParenExpr && w.lang.IsFortran() {
		return Location{}
	}
	return w.locate(arg)
}

// arguments returns a call's argument for each parameter, or nil where it has none.
func arguments(call *host.Expr, f *host.Func) []*host.Expr {
	actual := make([]*host.Expr, len(f.Params))
	for i, arg := range call.Args {
		if arg.Kind == host.KeywordExpr {
			i = slices.IndexFunc(f.Params, func(param *host.Decl) bool { return f.Stmt.Lang().SameName(param.Name, arg.Name) })
			arg = arg.X
		}
		if i >= 0 && i < len(actual) {
			actual[i] = arg
		}
	}
	return actual
}

// guessLock takes code that is not seen for a lock where it has the form of one: two calls with the same arguments
// around some statements, or a C++ object that is made and then left alone. rest is what follows in the list.
func (w *walker) guessLock(s *host.Stmt, rest host.Stmts) {
	const farthest = 64
	rest = rest[:min(len(rest), farthest)]
	if w.innermostConstruct() == nil && !w.followAll {
		return
	} else if w.unlocks[s] {
		w.locks = w.locks.without(anyLock)
		return
	}
	if len(s.Decls) == 1 && w.isGuard(s.Decls[0], rest) {
		w.locks, w.scoped[s.Scope] = &lock{name: anyLock, next: w.locks}, true
		return
	}
	first := wholeCall(s)
	if n := len(w.Events); first == nil || !slices.ContainsFunc(w.Events[max(n-8, 0):], func(e *Event) bool { return e.Kind == Unseen && e.Stmt == s }) {
		return
	}
	same := func(a, b *host.Expr) bool { return a.Equal(b, w.lang) }
	for later := range rest.All() {
		last := wholeCall(later)
		if last != nil && !same(first.X, last.X) && same(first.X.X, last.X.X) && (slices.EqualFunc(first.Args, last.Args, same) ||
			len(first.Args) == 2 && len(last.Args) == 1 && same(first.Args[0], last.Args[0])) { // the second may be a timeout
			if w.locks = (&lock{name: anyLock, next: w.locks}); later.Parent == s.Parent {
				w.unlocks[later] = true
			}
			return
		}
	}
}

// wholeCall returns the call that is all of a statement but for an assignment of its result, or nil.
func wholeCall(s *host.Stmt) *host.Expr {
	e := s.Expr().Unparen()
	if e.Is(host.AssignExpr, "=") {
		e = e.Y.Unparen()
	} else if e.Is(host.CastExpr) {
		e = e.X.Unparen()
	}
	if s.Kind != host.Simple && s.Kind != host.Opaque || !e.Is(host.CallExpr) {
		return nil
	}
	return e
}

// isGuard reports whether a declaration makes a C++ object that may hold a lock to the end of its block.
func (w *walker) isGuard(d *host.Decl, rest host.Stmts) bool {
	isObject := d.Kind == host.Variable && (d.Type == host.UnknownType || d.Type == host.Aggregate) && !d.Has(host.Pointer|host.Reference|host.Array)
	if w.lang != source.CPP || !isObject || isContainer(d) {
		return false
	}
	for s := range rest.All() {
		for _, use := range w.facts.sharing.Uses(s) {
			if call := wholeCall(s); use.Decl == d && (call == nil || call.X != use.Expr || len(call.Args) > 0) {
				return false
			}
		}
	}
	return true
}
