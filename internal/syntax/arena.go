package syntax

import (
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/source"
)

// arena allocates a directive's nodes in few blocks, since an allocation costs as much as some hundred bytes do.
type arena struct {
	clauseLists   pool[*ast.Clause]
	clauseNodes   pool[ast.Clause]
	modifierNodes pool[ast.Modifier]
	operators     pool[ast.Operator]
	lists         pool[ast.Node]
	items         pool[ast.Item]
	exprs         pool[shortExpr]
	ranges        pool[ast.Range]
	loneModifiers pool[loneModifier]
}

// loneModifier is the only modifier of a clause, with room for an operator.
type loneModifier struct {
	list      [1]*ast.Modifier
	modifiers [1]ast.Modifier
	operators [1]ast.Operator
}

// shortExpr is an expression with room for one token, which is all that most have.
type shortExpr struct {
	expr  ast.Expr
	token [1]source.Token
}

// shortArgument is the number of tokens in "(+: sum)".
const shortArgument = 5

// fewNodes is a directive with room for one clause that has a short argument.
type fewNodes struct {
	directive ast.Directive
	list      [1]*ast.Clause
	clauses   [1]ast.Clause
	args      [2]ast.Node
	items     [1]ast.Item
	exprs     [1]shortExpr
	modifiers [1]loneModifier
}

// usualNodes is a directive with room for the nodes that most longer ones have.
type usualNodes struct {
	directive ast.Directive
	list      [2]*ast.Clause
	clauses   [2]ast.Clause
	args      [6]ast.Node
	items     [2]ast.Item
	exprs     [1]shortExpr
	modifiers [1]loneModifier
}

// fromFirstSign returns how many tokens there are from the first sign on, which is usually a clause's "(".
func fromFirstSign(tokens run) int {
	for i := range tokens {
		if tokens[i].Kind == source.Punct {
			return len(tokens) - i
		}
	}
	return 0
}

// useFew and useUsual hand the room to the arena. Being inlined, they store to the caller's stack with no write barriers.
func (a *arena) useFew(b *fewNodes) *ast.Directive {
	a.clauseLists, a.clauseNodes, a.lists = b.list[:], b.clauses[:], b.args[:]
	a.items, a.exprs, a.loneModifiers = b.items[:], b.exprs[:], b.modifiers[:]
	return &b.directive
}

func (a *arena) useUsual(b *usualNodes) *ast.Directive {
	a.clauseLists, a.clauseNodes, a.lists = b.list[:], b.clauses[:], b.args[:]
	a.items, a.exprs, a.loneModifiers = b.items[:], b.exprs[:], b.modifiers[:]
	return &b.directive
}

// clauseList returns an empty list for n clauses, and makes room for them and their arguments.
func (a *arena) clauseList(n int) []*ast.Clause {
	if n <= len(a.clauseLists) {
		return a.clauseLists.take(n, n)[:0]
	}
	a.clauseLists, a.clauseNodes, a.lists = nil, make([]ast.Clause, n), make([]ast.Node, 3*n)
	return make([]*ast.Clause, 0, n)
}

// modifierList returns an empty list for n modifiers, and makes room for them.
func (a *arena) modifierList(n int) []*ast.Modifier {
	if n > 1 {
		a.modifierNodes = make([]ast.Modifier, n)
		return make([]*ast.Modifier, 0, n)
	}
	b := a.loneModifiers.next()
	a.modifierNodes, a.operators = b.modifiers[:], b.operators[:]
	return b.list[:0]
}

// newIndex returns an index with a list for n subscripts. If it has a colon, there is room for one section.
func (a *arena) newIndex(n int, colon bool) *ast.Index {
	if !colon || n > 1 {
		return &ast.Index{Args: a.lists.take(n, n)}
	}
	b := new(struct {
		index  ast.Index
		args   [1]ast.Node
		ranges [1]ast.Range
		exprs  [2]shortExpr
	})
	b.index.Args, a.ranges, a.exprs = b.args[:], b.ranges[:], b.exprs[:]
	return &b.index
}

func (a *arena) exprNode(ts run) *ast.Expr {
	if len(ts) != 1 {
		return &ast.Expr{Span: ts.span(), Tokens: ts.kept()}
	}
	e := a.exprs.next()
	e.token[0] = ts[0]
	e.expr.Span, e.expr.Tokens = ts[0].Span, e.token[:]
	return &e.expr
}

// one returns a list of one node.
func (a *arena) one(n ast.Node) []ast.Node {
	list := a.lists.take(1, 1)
	list[0] = n
	return list
}

// pool is the unused part of a block. Values are taken from its end, so that no pointer is stored: while the
// collector runs, that is costly.
type pool[T any] []T

// reserve makes sure that n values are left, by a new block of the given size if need be.
func (p *pool[T]) reserve(n, size int) {
	if len(*p) < n {
		*p = make([]T, size)
	}
}

// take returns n zero values with no capacity beyond them, from a new block of the given size if need be.
func (p *pool[T]) take(n, size int) []T {
	p.reserve(n, size)
	left := len(*p)
	*p = (*p)[:left-n]
	return (*p)[left-n : left : left]
}

func (p *pool[T]) next() *T {
	left := *p
	if len(left) == 0 {
		return new(T)
	}
	*p = (*p)[:len(left)-1]
	return &left[len(left)-1]
}
