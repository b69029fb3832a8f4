package traits

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/selector"
)

// Stack is the construct traits of a place. The first stack entered from it shares its storage, so that a deep
// nest does not cost the square of its depth.
type Stack struct {
	list   []selector.Construct
	shared bool // the room after list is taken
}

// NewStack returns the stack of a procedure's version.
func NewStack(v Version) *Stack { return &Stack{list: v.Constructs, shared: true} }

// Constructs returns the traits, outermost first. Do not change them.
func (s *Stack) Constructs() []selector.Construct { return slices.Clip(s.list) }

// Enter returns the stack inside a directive that stands at a region. d may be nil.
func (s *Stack) Enter(r *ast.Region, d *ast.Directive) *Stack {
	if d == nil || d.Category() != directives.Construct && d.Category() != directives.Looping {
		return s
	}
	inner := &Stack{list: s.list}
	switch {
	case d.Name.First() == directives.Target:
		inner.list = nil
	case s.shared:
		inner.list = slices.Clip(s.list)
	default:
		s.shared = true
	}
	for _, kind := range d.Name.Leaves() {
		leaf := selector.Construct{Kind: kind}
		if kind == directives.Simd {
			leaf = selector.SIMD(d.Clauses, selector.EvalAt(r))
		}
		inner.list = append(inner.list, leaf)
	}
	return inner
}
