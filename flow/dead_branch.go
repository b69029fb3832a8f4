package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
)

// This file finds the tests in a callee that are settled before a team calls it.

// guardsOf returns the caller's form of a frame's tests. Constant or missing arguments may decide one in a way that is
// not computed, as for a string or the cases of a switch. It is then taken to fail, since it may.
func (in *instance) guardsOf(f *frame) []constraint {
	made := in.constraintsOf(f.guards)
	for i, c := range f.guards {
		if isFixed, byArgument := in.isFixed(c.poly); isFixed && byArgument && !made[i].isConstant() {
			made[i] = constraint{poly: number(-1)}
		}
	}
	return made
}

// isFixed reports whether a value of the callee is made of constants alone at this call, and whether one is an argument.
func (in *instance) isFixed(value poly) (isFixed, byArgument bool) {
	for s := range value.symbols {
		if i, isParam := in.summary.params[s.place.Variable]; s.kind == load && isParam && s.place.IsWhole() {
			if byArgument = true; in.actual[i] != nil && !in.symbol(s).isLiteral() {
				return false, false
			}
			continue
		} else if s.taint != 0 || s.kind != operation && (s.kind != opaque || s.operands == nil) {
			return false, false
		}
		for _, operand := range s.operands {
			isFixed, holdsArgument := in.isFixed(operand)
			if byArgument = byArgument || holdsArgument; !isFixed {
				return false, false
			}
		}
	}
	return true, byArgument
}

// isLiteral reports whether a value is computed from constants alone.
func (p poly) isLiteral() bool {
	for s := range p.symbols {
		if s.kind != operation || s.taint != 0 || slices.ContainsFunc(s.operands, func(operand poly) bool { return !operand.isLiteral() }) {
			return false
		}
	}
	return true
}

// presence returns the value of Fortran's present(x) at this call, if the symbol is that and the call settles it.
func (in *instance) presence(s *symbol) (value poly, isKnown bool) {
	if s.name != "present" || len(s.operands) != 1 || len(s.operands[0].terms) != 1 {
		return poly{}, false
	}
	i, isParam := in.summary.params[s.operands[0].terms[0].monomial[0].place.Variable]
	if !isParam || in.actual[i] == nil {
		return poly{}, isParam
	}
	return number(1), in.eval(in.actual[i]).isLiteral()
}

// markSetUp notes a callee's accesses to an object in a branch that sets the flag of that object which it tests, as in
// "if (!t->built) { build(t); t->built = true; }". Only the first call takes it, which is often before the threads start.
func markSetUp(events []*Event) {
	type setUp struct {
		*frame
		*Variable
	}
	isMember := func(e *Event) bool { // of a method's own object
		return e.IsAccess() && e.Variable.Decl != nil && e.Variable.Decl.Kind == host.Member
	}
	var done []setUp
	for _, write := range events {
		if write.Kind != Write || write.Op != "" || write.Variable.Static || write.IsWhole() && !isMember(write) || write.HasSubscripts() || len(done) == maxWrites {
			continue
		}
		for f := guardOf(write.frame); f != nil; f = guardOf(f.outer) {
			if slices.Contains(done, setUp{f, write.Variable}) || !slices.ContainsFunc(f.guards, write.setsFlagOf) {
				continue
			}
			done = append(done, setUp{f, write.Variable})
			for _, e := range between(events, f.start, f.end) {
				e.isSetUp = e.isSetUp || e.Variable == write.Variable || isMember(e) && isMember(write)
			}
		}
	}
}

// setsFlagOf reports whether a write is to the flag, the pointer or the allocation that a test asks about.
func (e *Event) setsFlagOf(test constraint) bool {
	if len(test.terms) != 1 || test.constant != 0 || test.relation != zero {
		return false
	}
	s := test.terms[0].monomial[0]
	if s.kind == operation && len(s.operands) == 1 && len(s.operands[0].terms) == 1 { // such as allocated(a)
		s = s.operands[0].terms[0].monomial[0]
	}
	return s.kind == load && s.place.Covers(e.Location)
}
