package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// This file has what is assumed of lambdas, whose calls are not followed.

// nestedCode takes the lambdas and statement expressions in a statement. When a lambda runs is not known, so the
// variables that it names escape.
func (w *walker) nestedCode(s *host.Stmt) {
	for _, inner := range s.Body {
		if inner.Kind == host.Block {
			w.alternatives(nil, func() { w.blockOf(inner) }, func() {})
			continue
		}
		escaped := map[*host.Decl]bool{}
		for below := range inner.Body.All() {
			for _, use := range w.facts.sharing.Uses(below) {
				mayChange := use.Access&(host.Write|host.Escape) != 0 || below.Kind == host.Return // which may be by reference
				if d := use.Decl; d != nil && d.IsVariable() && mayChange && !escaped[d] && !w.File.Host.Declares(d, inner.Span) {
					const most = 64
					if escaped[d] = true; len(w.captured) < most && !slices.Contains(w.captured, w.variable(d)) {
						w.captured = append(w.captured, w.variable(d))
					}
					w.escape(Location{Variable: w.variable(d)}, Site{Span: inner.Span, Name: d.Name})
				}
			}
		}
	}
}

// callLambda forgets the variables that lambdas may change, if a call may be of one.
func (w *walker) callLambda(call plannedCall) {
	if d := w.declOf(call.expr.X.Unparen()); len(w.captured) == 0 || d == nil || !d.IsVariable() {
		return
	}
	for _, v := range w.captured {
		if w.mayBeChangedByCall(v) {
			w.set(v, value{poly: w.fresh(fromUnseen)})
		}
	}
}

// isLambdaThatAsks reports whether a variable, which may be nil, holds a lambda that asks for the thread's number.
func (w *walker) isLambdaThatAsks(d *host.Decl) bool {
	return w.lang == source.CPP && d != nil && d.Kind == host.Variable && d.Stmt != nil && d.File() == w.File.Host && slices.ContainsFunc(d.Stmt.Body, w.mindsThreads)
}
