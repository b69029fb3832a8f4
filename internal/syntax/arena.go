package syntax

import "github.com/ompfront/ompfront/ast"

// arena hands out the commonest nodes from a few blocks, so that most directives cost one allocation.
type arena struct {
	clauseNodes   pool[ast.Clause]
	clauseLists   pool[*ast.Clause]
	modifierNodes pool[ast.Modifier]
	modifierLists pool[*ast.Modifier]
	lists         pool[ast.Node]
	items         pool[ast.Item]
	exprs         pool[ast.Expr]
	keywords      pool[ast.Keyword]
	operators     pool[ast.Operator]
	indexes       pool[ast.Index]
	ranges        pool[ast.Range]
}

// start returns the directive for a number of tokens, and stocks the arena from the same block.
func (a *arena) start(tokens int) *ast.Directive {
	switch {
	case tokens <= 3:
		return new(ast.Directive)
	case tokens <= 8:
		b := new(smallBlock)
		a.clauseNodes, a.clauseLists, a.modifierNodes, a.modifierLists = b.clauses[:], b.clauseLists[:], b.modifiers[:], b.modifierLists[:]
		a.lists, a.items, a.exprs, a.keywords, a.operators = b.lists[:], b.items[:], b.exprs[:], b.keywords[:], b.operators[:]
		return &b.directive
	}
	b := new(largeBlock)
	a.clauseNodes, a.clauseLists, a.modifierNodes, a.modifierLists = b.clauses[:], b.clauseLists[:], b.modifiers[:], b.modifierLists[:]
	a.lists, a.items, a.exprs, a.keywords, a.operators = b.lists[:], b.items[:], b.exprs[:], b.keywords[:], b.operators[:]
	a.indexes, a.ranges = b.indexes[:], b.ranges[:]
	return &b.directive
}

type smallBlock struct {
	directive     ast.Directive
	clauses       [1]ast.Clause
	clauseLists   [2]*ast.Clause
	modifiers     [1]ast.Modifier
	modifierLists [1]*ast.Modifier
	lists         [3]ast.Node
	items         [2]ast.Item
	exprs         [1]ast.Expr
	keywords      [1]ast.Keyword
	operators     [1]ast.Operator
}

type largeBlock struct {
	directive     ast.Directive
	clauses       [3]ast.Clause
	clauseLists   [4]*ast.Clause
	modifiers     [2]ast.Modifier
	modifierLists [3]*ast.Modifier
	lists         [10]ast.Node
	items         [4]ast.Item
	exprs         [4]ast.Expr
	keywords      [1]ast.Keyword
	operators     [1]ast.Operator
	indexes       [2]ast.Index
	ranges        [2]ast.Range
}

// pool is the unused part of a block.
type pool[T any] []T

// refill is the least number of values that a pool allocates when it runs out.
const refill = 4

// take returns n zero values, with no capacity beyond them.
func (p *pool[T]) take(n int) []T {
	if len(*p) < n {
		*p = make([]T, max(n, refill))
	}
	taken := (*p)[:n:n]
	*p = (*p)[n:]
	return taken
}

func (p *pool[T]) next() *T { return &p.take(1)[0] }

// one returns a list of one node.
func (a *arena) one(n ast.Node) []ast.Node {
	list := a.lists.take(1)
	list[0] = n
	return list
}
