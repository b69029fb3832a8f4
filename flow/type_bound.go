package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file finds the definition behind a call of a Fortran type-bound procedure.

// bind plans the call of a binding, if no extension of the object's type can stand in for it.
func (w *walker) bind(call *plannedCall, binding *host.Decl) {
	object := w.shapeOf(call.Object)
	if binding == nil || binding.Kind != host.FuncName || binding.Stmt == nil || binding.Scope.Outer == nil || object.Decl == nil || object.Rank > 0 {
		return
	}
	attributes := scan.Run(binding.Stmt.Tokens())
	if !attributes.Is(0, "procedure") {
		return
	}
	attributes = attributes[:max(attributes.Index("::"), 1)]
	has := func(word string) bool {
		return slices.ContainsFunc(attributes, func(t source.Token) bool { return strings.EqualFold(t.Text, word) })
	}
	isPolymorphic := !strings.HasPrefix(strings.ToLower(object.Decl.TypeText()), "type")
	if has("(") || isPolymorphic && !has("non_overridable") { // it is deferred, or passes the object in another place
		return
	}
	name := binding.Name
	if target := binding.InitTokens(); len(target) > 0 {
		name = target[0].Text
	}
	all := binding.Scope.Outer.LookupAll(name, binding.Span.Start)
	if len(all) != 1 || all[0].Func == nil || all[0].Func.Stmt == nil || all[0].Func.Stmt.Kind != host.Function {
		return
	}
	defer w.startCall(call.Call)()
	if s := w.summaryOfBody(all[0].Func); s != nil {
		call.summaries, call.passesObject = []*summary{s}, !has("nopass")
	}
}

// argumentsFor returns the call's argument for each parameter of a procedure, or nil where it has none.
func (call plannedCall) argumentsFor(f *host.Func) []*host.Expr {
	if !call.passesObject {
		return arguments(call.expr, f)
	}
	return arguments(&host.Expr{Args: slices.Concat([]*host.Expr{call.Object}, call.expr.Args)}, f)
}
