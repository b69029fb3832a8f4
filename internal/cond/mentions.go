package cond

import "github.com/ompfront/ompfront/source"

// MaySettle reports whether [Given] may change e, if only the names that known accepts are known. It is much
// quicker than Given on the arm of a long #elif chain. In doubt it says yes.
func MaySettle(e *Expr, known func(name string) bool) bool {
	s := nameSearch{known: known}
	return s.finds(e)
}

type nameSearch struct {
	known   func(string) bool
	unknown string // the last name that was not known; the arms of a chain often test the same
	steps   int
}

func (s *nameSearch) finds(e *Expr) bool {
	switch {
	case e == nil || e.op == opFalse:
		return false
	case e.op == opOpaque:
		for i := range e.tokens {
			if t := &e.tokens[i]; t.Kind == source.Ident && s.isKnown(t.Text) {
				return true
			}
		}
		return false
	case e.op >= opDefined:
		return s.isKnown(e.text)
	}
	if s.steps++; s.steps > maxSteps || s.finds(e.x) || s.finds(e.y) {
		return true
	}
	for arm, n := e.prev, 0; arm != nil && n < maxSteps; arm, n = arm.prev, n+1 {
		if s.finds(arm.y) {
			return true
		}
	}
	return false
}

func (s *nameSearch) isKnown(name string) bool {
	if name != s.unknown && s.known(name) {
		return true
	}
	s.unknown = name
	return false
}
