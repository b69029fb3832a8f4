package flow

import "slices"

// This file reads the subscripts with which a stencil treats the edges of its array, as "(i + 1) % n" and "min(i + 1, n)"
// do. Away from the edges they are plain.

// isEdged reports whether a symbol may wrap a subscript around, or clamp it.
func (s *symbol) isEdged() bool {
	return s.kind == operation && (s.name == "%" || s.name == "min" || s.name == "max")
}

// awayFromEdges returns the system for the iterations in which no subscript wraps around or is clamped, if one may.
func (s system) awayFromEdges() (inner system, ok bool) {
	inner.constraints, inner.optional = slices.Clip(s.constraints), s.optional
	for _, equation := range s.equations {
		for edged := range equation.symbols {
			ok = ok || edged.isEdged()
		}
	}
	if !ok {
		return inner, false
	}
	for _, equation := range s.equations {
		inner.equations = append(inner.equations, equation.substitute(func(edged *symbol) poly {
			index, holds, isPlain := edged.interior()
			if !isPlain {
				return edged.poly()
			}
			inner.constraints = append(inner.constraints, holds...)
			return index
		}))
	}
	return inner, true
}

// interior returns the value that a symbol has away from the edges, and what holds there. An upper edge must be the
// bound of the subscript's own loop, or else it may be reached in every iteration.
func (s *symbol) interior() (index poly, holds []constraint, ok bool) {
	if !s.isEdged() || len(s.operands) != 2 {
		return index, nil, false
	}
	index, edge := s.operands[0], s.operands[1]
	if s.name != "%" && counterOf(index) == nil {
		index, edge = edge, index
	}
	if s.name == "%" && counterOf(index) == nil { // as in "(i + n - 1) % n"
		index = index.minus(edge)
	}
	switch c := counterOf(index); {
	case c == nil:
	case s.name == "max":
		return index, []constraint{{poly: index.minus(edge)}}, edge.isConstant()
	case len(c.operands) == 0 || edge.isConstant() || !c.operands[0].minus(edge).isConstant():
	case s.name == "min":
		return index, []constraint{{poly: edge.minus(index)}}, true
	default:
		return index, []constraint{{poly: index}, {poly: edge.minus(index).minus(number(1))}}, true
	}
	return index, nil, false
}

// counterOf returns the counter that a value is, but for a constant, or nil.
func counterOf(p poly) *symbol {
	if len(p.terms) == 1 && p.terms[0].coefficient == 1 && p.terms[0].monomial[1] == nil && p.terms[0].monomial[0].kind == counter {
		return p.terms[0].monomial[0]
	}
	return nil
}
