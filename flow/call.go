package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
)

// plannedCall is a call, with the best that is known of what it calls.
type plannedCall struct {
	host.Call
	expr         *host.Expr
	summaries    []*summary // of its definition and of that one's variants
	routine      *routine   // if it is one of a library
	signature    *host.Func // if only that is seen
	passesObject bool       // its object is the first argument
	isHarmless   bool       // it is seen to reach nothing but its arguments, and is not followed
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
				if call.Object != nil && w.lang.IsFortran() {
					w.bind(&call, d)
				} else {
					call.summaries, call.isHarmless = w.summariesOf(call.Call, d)
				}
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
	if w.lang.IsFortran() && len(w.aliases) > 0 && call.routine == nil && !call.expr.MayCall {
		w.forgetTargets(call)
	}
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

// forgetTargets forgets what the Fortran pointers stand for that a call may point elsewhere.
func (w *walker) forgetTargets(call plannedCall) {
	callee, args := call.signature, call.expr.Args
	if len(call.summaries) > 0 {
		callee = call.summaries[0].fn
	}
	if callee != nil {
		args = call.argumentsFor(callee)
	}
	for i, arg := range args {
		if arg == nil || callee != nil && (!callee.Params[i].Has(host.Pointer) || callee.Params[i].Has(host.IntentIn)) {
			continue
		}
		if d := w.declOf(passed(arg)); passed(arg).Is(host.NameExpr) && d != nil && d.Has(host.Pointer) {
			delete(w.aliases, w.variable(d))
		}
	}
}

// callUnseen takes a call of which at most the signature is seen.
func (w *walker) callUnseen(call plannedCall) {
	if w.callLambda(call); !call.isHarmless {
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
