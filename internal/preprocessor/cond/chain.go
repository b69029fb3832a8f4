package cond

import "cmp"

// Chain makes the conditions of the arms of one #if.
type Chain struct {
	Outer   *Expr  // the condition around the #if
	Effort  Effort // with which dead arms are sought; 0 is [Thorough]
	last    *Expr
	none    *Expr // no test so far holds
	arms    int
	earlier *earlierTests // nil while there are few arms
	closed  bool
}

// fewArms is how many arms are weighed against all the tests before them.
const fewArms = 8

// Closed reports whether no further arm can be chosen.
func (c *Chain) Closed() bool { return c.closed || c.Outer == False() }

// Next returns the whole condition of the next arm, or [False] if that can never be chosen. The test of an
// #else is nil.
func (c *Chain) Next(test *Expr) *Expr {
	if c.Closed() || test == False() {
		return False()
	}
	if c.closed = test == nil; c.closed && c.last == nil {
		return c.Outer
	}
	arm := child(opArm, c.Outer, test, And(c.none, test))
	arm.prev, arm.first = c.last, arm
	if c.last != nil {
		arm.first = c.last.first
	}
	// A test of new names cannot fail on account of the lines around it.
	if c.last == nil && c.Outer != nil && c.Outer.possible && test.possible && test.names&c.Outer.names == 0 {
		arm.possible = true
	}
	question := arm
	if c.arms++; c.arms == fewArms {
		c.earlier = &earlierTests{others: c.none, widest: False(), values: map[uint64]bool{}}
	}
	if c.earlier != nil && c.earlier.sufficeFor(test) {
		question = And(c.Outer, And(c.earlier.fail(), test))
	}
	answer := cmp.Or(c.Effort, Thorough).decide(question, nil, true)
	if answer == unsatisfiable {
		return False()
	}
	if arm.possible, c.last, c.none = answer == satisfiable, arm, And(c.none, Not(test)); c.earlier != nil {
		c.earlier.add(test)
	}
	return arm
}

// earlierTests sums up the tests of a long chain, so that each arm does not cost as much as all before it. Such a chain
// goes through the values of one macro, or through ever wider ranges.
type earlierTests struct {
	subject uint64          // of the macro whose values are tested
	values  map[uint64]bool // the IDs of those tests
	widest  *Expr           // the last other test, which stands for those before it that imply it
	others  *Expr           // none of the remaining tests holds
}

func (e *earlierTests) isValueTest(test *Expr) bool {
	return test != nil && test.op == opEqual && (len(e.values) == 0 || test.subject == e.subject)
}

// sufficeFor reports whether all the tests of values fail where a test holds, so that [earlierTests.fail] says the rest.
func (e *earlierTests) sufficeFor(test *Expr) bool {
	return len(e.values) == 0 || e.isValueTest(test) && !e.values[test.id]
}

// fail returns the condition that no test holds, apart from those of values.
func (e *earlierTests) fail() *Expr { return And(e.others, Not(e.widest)) }

func (e *earlierTests) add(test *Expr) {
	switch {
	case e.isValueTest(test):
		e.subject, e.values[test.id] = test.subject, true
	case Brief.Implies(e.widest, test):
		e.widest = test
	default:
		e.others, e.widest = e.fail(), test
	}
}
