package cond

import (
	"math/big"

	"github.com/ompfront/ompfront/internal/consteval"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// Macros tells whether a name is known and, if so, whether it is defined and as what text.
type Macros func(name string) (value string, defined, known bool)

// Given returns what is left of e once some macros are known. If they settle none of it, that is e itself.
func Given(e *Expr, macros Macros) *Expr {
	s := settler{macros: macros, done: map[*Expr]*Expr{}}
	return s.settle(e)
}

type settler struct {
	macros Macros
	done   map[*Expr]*Expr
}

func (s *settler) settle(e *Expr) *Expr {
	if e == nil || e == False() {
		return e
	}
	if settled, ok := s.done[e]; ok {
		return settled
	}
	if len(s.done) > maxSteps {
		return e
	}
	s.done[e] = e
	if e.op >= opDefined {
		s.done[e] = s.settleAtom(e)
	} else {
		s.done[e] = s.settleParts(e)
	}
	return s.done[e]
}

func (s *settler) settleParts(e *Expr) *Expr {
	x, y := s.settle(e.x), s.settle(e.y)
	changed := x != e.x || y != e.y
	for arm := e.prev; arm != nil; arm = arm.prev {
		if len(s.done) > maxSteps {
			return And(And(x, y), e)
		}
		test := s.settle(arm.y)
		x, changed = And(x, Not(test)), changed || test != arm.y
	}
	switch {
	case !changed:
		return e
	case e.op == opNot:
		return Not(x)
	case e.op == opOr:
		return Or(x, y)
	}
	return And(x, y)
}

func (s *settler) settleAtom(e *Expr) *Expr {
	switch {
	case e.version != 0:
	case e.op == opDefined:
		if defined, known := s.defined(e.text); known {
			return constant(defined)
		}
	case e.op == opOpaque:
		if n := evaluate(settleDefined(e.tokens, s.defined), s.value); n != nil {
			return constant(n.Sign() != 0)
		}
	default:
		if n := s.value(e.text).Int; n != nil {
			order := n.Cmp(big.NewInt(e.bound))
			return constant(order == 0 || order < 0 && e.op == opAtMost)
		}
	}
	return e
}

func (s *settler) defined(name string) (defined, known bool) {
	_, defined, known = s.macros(name)
	return defined, known
}

func (s *settler) value(name string) consteval.Value {
	text, defined, known := s.macros(name)
	if known && !defined {
		return consteval.Int(0)
	}
	if n := evaluate(scan.Tokens(nil, text, 0, source.CPP), nil); known && n != nil {
		return consteval.Value{Kind: consteval.Constant, Int: n}
	}
	return consteval.Value{}
}
