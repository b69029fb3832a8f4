package ast

import "iter"

// Inspect calls f for n and then, unless f returns false, inspects each of its children in source order.
func Inspect(n Node, f func(Node) bool) {
	var visit visitor
	visit = func(n Node) bool {
		if f(n) {
			n.children(visit)
		}
		return true
	}
	visit.node(n)
}

// Preorder yields n and all the nodes below it, each before its children.
func Preorder(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		var visit visitor
		visit = func(n Node) bool { return yield(n) && n.children(visit) }
		visit.node(n)
	}
}

// Children yields the nodes directly below n, in source order.
func Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { n.children(yield) }
}

// visitor is called for each child of a node, until it returns false.
type visitor func(Node) bool

func (v visitor) node(n Node) bool { return n == nil || v(n) }

// visitEach visits the nodes that are not nil.
func visitEach[T interface {
	Node
	comparable
}](v visitor, nodes ...T) bool {
	var none T
	for _, n := range nodes {
		if n != none && !v(n) {
			return false
		}
	}
	return true
}

func (d *Directive) children(v visitor) bool {
	return visitEach(v, d.Args...) && visitEach(v, d.Clauses...)
}

func (c *Clause) children(v visitor) bool {
	before, after := c.splitModifiers()
	return visitEach(v, before...) && visitEach(v, c.Args...) && visitEach(v, after...)
}

func (it *Item) children(v visitor) bool {
	return visitEach(v, it.Shape...) && visitEach(v, it.Base) && visitEach(v, it.Parts...)
}

func (it *Iterator) children(v visitor) bool {
	return visitEach(v, it.Type) && visitEach(v, it.Var) && visitEach(v, it.Range)
}

func (a *Allocator) children(v visitor) bool {
	return visitEach(v, a.Modifiers...) && visitEach(v, a.Handle) && visitEach(v, a.Traits)
}

func (d *OperatorDecl) children(v visitor) bool {
	return visitEach(v, d.Operator) && visitEach(v, d.Types...) && visitEach(v, d.Combiner)
}

func (d *MapperDecl) children(v visitor) bool {
	return visitEach(v, d.Name) && visitEach(v, d.Type) && visitEach(v, d.Var)
}

func (t *Trait) children(v visitor) bool {
	return v.node(t.Unread) && visitEach(v, t.Score) && visitEach(v, t.Properties...)
}

func (m *Modifier) children(v visitor) bool    { return visitEach(v, m.Args...) }
func (x *Index) children(v visitor) bool       { return visitEach(v, x.Args...) }
func (r *Range) children(v visitor) bool       { return visitEach(v, r.Lower, r.Upper, r.Stride) }
func (t *Type) children(v visitor) bool        { return visitEach(v, t.Step) }
func (x *Preference) children(v visitor) bool  { return visitEach(v, x.Selectors...) }
func (d *VariantDecl) children(v visitor) bool { return visitEach(v, d.Base, d.Variant) }
func (s *Selector) children(v visitor) bool    { return visitEach(v, s.Sets...) }
func (s *TraitSet) children(v visitor) bool    { return v.node(s.Unread) && visitEach(v, s.Traits...) }
func (x *Property) children(v visitor) bool    { return visitEach(v, x.Args...) }
func (*Expr) children(visitor) bool            { return true }
func (*Keyword) children(visitor) bool         { return true }
func (*Member) children(visitor) bool          { return true }
func (*Operator) children(visitor) bool        { return true }
func (*DirectiveName) children(visitor) bool   { return true }
func (*Opaque) children(visitor) bool          { return true }
func (*Extension) children(visitor) bool       { return true }
func (*Bad) children(visitor) bool             { return true }
