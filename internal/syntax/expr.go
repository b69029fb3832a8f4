package syntax

import (
	"errors"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// expr reads an expression.
func (r *reader) expr(ts run) ast.Node { return r.checked(ts, false) }

// statement reads an expression that may also be an assignment or, in C, several with commas between them.
func (r *reader) statement(ts run) ast.Node { return r.checked(ts, true) }

func (r *reader) checked(ts run, statement bool) ast.Node {
	e := r.exprNode(ts)
	if fault := r.fault(e, statement); fault != nil {
		return r.bad(ts, fault.Wanted, ts[fault.At:])
	}
	return e
}

// typedExpr reads an expression for a field that can hold no other node. It is nil after an error.
func (r *reader) typedExpr(ts run) *ast.Expr {
	e := r.exprNode(ts)
	if fault := r.fault(e, false); fault != nil && !r.spliceable(ts[fault.At:]) {
		r.expected(fault.Wanted, ts[fault.At:])
		return nil
	}
	return e
}

// fault returns the first place where the node's tokens are not an expression, or nil.
func (r *reader) fault(e *ast.Expr, statement bool) (fault *host.ExprError) {
	if ts := e.Tokens; len(ts) == 1 && (ts[0].Kind == source.Ident || ts[0].Kind == source.Number) {
		return nil
	}
	for i := 2; r.fortran && i < len(e.Tokens); i++ {
		if e.Tokens[i-2].Text == "." && e.Tokens[i].Text == "." { // an operator such as ". not ." has blanks inside it
			return &host.ExprError{At: i - 2, Wanted: "an operator"}
		}
	}
	host.InspectExpr(e.Tokens, r.lang, func(tree *host.Expr, err error) {
		if err != nil {
			fault, _ = errors.AsType[*host.ExprError](err)
		} else if !statement {
			fault = r.afterFirst(tree)
		}
	})
	return fault
}

// afterFirst returns the place where a second expression starts, or nil if the tree is just one.
func (r *reader) afterFirst(tree *host.Expr) *host.ExprError {
	first := tree
	for first.Is(host.BinaryExpr, ",") || r.fortran && first.Is(host.AssignExpr) {
		first = first.X
	}
	if first != tree {
		return &host.ExprError{At: len(first.Tokens), Wanted: "an operator"}
	}
	return nil
}
