package ast

import "github.com/ompfront/ompfront/source"

// Extent returns the node's span.
func (a *Allocator) Extent() source.Span { return a.Span }

// String returns the node's canonical text.
func (a *Allocator) String() string { return Printer{}.Print(a) }

// Extent returns the node's span.
func (b *Bad) Extent() source.Span { return b.Span }

// String returns the node's canonical text.
func (b *Bad) String() string { return Printer{}.Print(b) }

// Extent returns the node's span.
func (c *Clause) Extent() source.Span { return c.Span }

// String returns the node's canonical text.
func (c *Clause) String() string { return Printer{}.Print(c) }

// Extent returns the node's span.
func (d *Directive) Extent() source.Span { return d.Span }

// String returns the node's canonical text.
func (d *Directive) String() string { return Printer{}.Print(d) }

// Extent returns the node's span.
func (n *DirectiveName) Extent() source.Span { return n.Span }

// String returns the node's canonical text.
func (n *DirectiveName) String() string { return Printer{}.Print(n) }

// Extent returns the node's span.
func (e *Expr) Extent() source.Span { return e.Span }

// String returns the node's canonical text.
func (e *Expr) String() string { return Printer{}.Print(e) }

// Extent returns the node's span.
func (x *Extension) Extent() source.Span { return x.Span }

// String returns the node's canonical text.
func (x *Extension) String() string { return Printer{}.Print(x) }

// Extent returns the node's span.
func (x *Index) Extent() source.Span { return x.Span }

// String returns the node's canonical text.
func (x *Index) String() string { return Printer{}.Print(x) }

// Extent returns the node's span.
func (it *Item) Extent() source.Span { return it.Span }

// String returns the node's canonical text.
func (it *Item) String() string { return Printer{}.Print(it) }

// Extent returns the node's span.
func (it *Iterator) Extent() source.Span { return it.Span }

// String returns the node's canonical text.
func (it *Iterator) String() string { return Printer{}.Print(it) }

// Extent returns the node's span.
func (k *Keyword) Extent() source.Span { return k.Span }

// String returns the node's canonical text.
func (k *Keyword) String() string { return Printer{}.Print(k) }

// Extent returns the node's span.
func (d *MapperDecl) Extent() source.Span { return d.Span }

// String returns the node's canonical text.
func (d *MapperDecl) String() string { return Printer{}.Print(d) }

// Extent returns the node's span.
func (m *Member) Extent() source.Span { return m.Span }

// String returns the node's canonical text.
func (m *Member) String() string { return Printer{}.Print(m) }

// Extent returns the node's span.
func (m *Modifier) Extent() source.Span { return m.Span }

// String returns the node's canonical text.
func (m *Modifier) String() string { return Printer{}.Print(m) }

// Extent returns the node's span.
func (o *Opaque) Extent() source.Span { return o.Span }

// String returns the node's canonical text.
func (o *Opaque) String() string { return Printer{}.Print(o) }

// Extent returns the node's span.
func (o *Operator) Extent() source.Span { return o.Span }

// String returns the node's canonical text.
func (o *Operator) String() string { return Printer{}.Print(o) }

// Extent returns the node's span.
func (d *OperatorDecl) Extent() source.Span { return d.Span }

// String returns the node's canonical text.
func (d *OperatorDecl) String() string { return Printer{}.Print(d) }

// Extent returns the node's span.
func (x *Preference) Extent() source.Span { return x.Span }

// String returns the node's canonical text.
func (x *Preference) String() string { return Printer{}.Print(x) }

// Extent returns the node's span.
func (x *Property) Extent() source.Span { return x.Span }

// String returns the node's canonical text.
func (x *Property) String() string { return Printer{}.Print(x) }

// Extent returns the node's span.
func (r *Range) Extent() source.Span { return r.Span }

// String returns the node's canonical text.
func (r *Range) String() string { return Printer{}.Print(r) }

// Extent returns the node's span.
func (s *Selector) Extent() source.Span { return s.Span }

// String returns the node's canonical text.
func (s *Selector) String() string { return Printer{}.Print(s) }

// Extent returns the node's span.
func (t *Trait) Extent() source.Span { return t.Span }

// String returns the node's canonical text.
func (t *Trait) String() string { return Printer{}.Print(t) }

// Extent returns the node's span.
func (s *TraitSet) Extent() source.Span { return s.Span }

// String returns the node's canonical text.
func (s *TraitSet) String() string { return Printer{}.Print(s) }

// Extent returns the node's span.
func (t *Type) Extent() source.Span { return t.Span }

// String returns the node's canonical text.
func (t *Type) String() string { return Printer{}.Print(t) }

// Extent returns the node's span.
func (d *VariantDecl) Extent() source.Span { return d.Span }

// String returns the node's canonical text.
func (d *VariantDecl) String() string { return Printer{}.Print(d) }
