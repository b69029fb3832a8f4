package ast

import (
	"iter"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/source"
)

// Feature is one piece of OpenMP's syntax that a directive uses.
type Feature struct {
	Span source.Span
	// What names it for a message, such as "`masked`" or "`if` on `simd`".
	What    string
	History directives.History
}

// Features yields the syntax that the directive and its variants use, each piece with the versions that have it.
// The directive needs the greatest of the versions that added them.
func (d *Directive) Features() iter.Seq[Feature] {
	return func(yield func(Feature) bool) {
		yield(Feature{d.NameSpan, "`" + d.Name.String() + "`", d.Name.History()})
	}
}
