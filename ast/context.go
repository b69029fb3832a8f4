package ast

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// Context is one way in which constructs enclose a place, within its function. The zero value encloses nothing.
type Context struct {
	Inner *Frame     // the innermost; nil if there is none
	Cond  *host.Cond // the #if condition under which the place is compiled and enclosed like this
}

// Frame is one construct, or one choice of a metadirective, around a place.
type Frame struct {
	Outer  *Frame
	Region *Region
	When   int // as in [Variant]
	// Directive is the construct. It is nil if a metadirective chose a variant that governs no statement.
	Directive *Directive

	levels atomic.Pointer[levelState] // kept once asked for
}

// Frames yields the frames, innermost first.
func (c Context) Frames() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for f := c.Inner; f != nil && yield(f); {
			f = f.Outer
		}
	}
}

// Constructs yields the enclosing leaf constructs, innermost first, each with its frame.
func (c Context) Constructs() iter.Seq2[directives.Kind, *Frame] {
	return func(yield func(directives.Kind, *Frame) bool) {
		for f := range c.Frames() {
			if f.Directive == nil {
				continue
			}
			for _, leaf := range slices.Backward(f.Directive.Name.Leaves()) {
				if !yield(leaf, f) {
					return
				}
			}
		}
	}
}
