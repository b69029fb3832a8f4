// Package cond holds preprocessor conditions, and decides with bounded effort how two of them relate.
//
// An atom speaks of a macro that no visible #define has settled, so it means the same wherever it stands.
package cond

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Expr is a condition. What it says never changes, and nil always holds.
type Expr struct {
	op       op
	possible bool   // it is known that it can hold
	size     int16  // its parts, up to [large]; a shared one counts each time
	depth    int32  // in the tree of conjunctions and arms, in which x is the parent
	names    uint64 // one bit for each name in its atoms, by hash
	x, y     *Expr  // the operands; for an arm, the condition around its #if and its own test
	own      *Expr  // y, and for an arm also that no earlier test holds
	id       uint64 // see [ID]
	samples  samples

	jump  *Expr // an ancestor, chosen so that climbing takes logarithmic time
	prev  *Expr // the arm before this one
	first *Expr // the first arm of the same #if

	not    atomic.Pointer[Expr] // its opposite, once that has been made
	*claim                      // nil unless it is an atom
}

// claim is what an atom says of a macro.
type claim struct {
	text    string // the macro's name
	subject uint64 // the hash of that and the version
	version int32  // tells apart the atoms of a name that was changed out of sight
	bound   int64
	offset  int8           // the bound less the number that was written
	binds   Binding        // of an opaque atom
	tokens  []source.Token // of an opaque atom
}

type op uint8

const (
	opFalse op = iota
	opNot
	opAnd
	opOr
	opArm     // x and y hold, and no earlier arm's test does
	opDefined // the macro is defined
	opEqual   // its value is bound
	opAtMost  // its value is at most bound
	opOpaque  // any other test, known by its text
)

var never = Expr{id: 1}

// ID returns a hash of the way in which a condition was made. Conditions with one ID are taken to be the same.
func ID(e *Expr) uint64 {
	if e == nil {
		return 0
	}
	return e.id
}

// large is the size beyond which a condition is not printed in full.
const large = maxPrinted

// IsLarge reports whether a condition has too many parts to be printed.
func IsLarge(e *Expr) bool { return e != nil && e.size > large }

// MayTest reports whether a condition may have an atom about a macro. It errs towards yes.
func MayTest(e *Expr, name string) bool { return namesOf(e)&(1<<(scan.Hash(name)%64)) != 0 }

// False returns the condition that never holds. Whatever is plainly false is this very pointer.
func False() *Expr { return &never }

// Constant returns the condition that always holds, or the one that never does.
func Constant(holds bool) *Expr {
	if holds {
		return nil
	}
	return False()
}

// Defined returns the condition that a macro is defined. The version is 0 until something out of sight may have
// changed the name, and new after each such time.
func Defined(name string, version int) *Expr { return atom(opDefined, name, version, 0) }

// IsDefined reports whether e is just the condition that the macro is defined.
func IsDefined(e *Expr, name string) bool { return e != nil && e.op == opDefined && e.text == name }

// Equal returns the condition that a macro has the value n.
func Equal(name string, version int, n int64) *Expr { return atom(opEqual, name, version, n) }

// AtMost returns the condition that a macro's value is at most n.
func AtMost(name string, version int, n int64) *Expr { return atom(opAtMost, name, version, n) }

// Below returns the condition that a macro's value is less than n.
func Below(name string, version int, n int64) *Expr {
	e := atom(opAtMost, name, version, n-1)
	e.offset, e.id = -1, Mix(e.id, 1)
	return e
}

// Opaque returns a condition of which nothing is known, but that it equals those with its text and version.
func Opaque(text string, version int) *Expr {
	e := atom(opOpaque, spell(scan.Tokens(nil, text, 0, source.CPP)), version, 0)
	if !strings.ContainsAny(text, " <>=!&|?+-*/") {
		e.binds = BindsAsOperand
	}
	return e
}

// OpaqueTest is like [Opaque] for the tokens of a test, which [Given] may yet settle.
func OpaqueTest(tokens []source.Token, version int, binds Binding) *Expr {
	e := atom(opOpaque, spell(tokens), version, 0)
	e.tokens, e.binds = slices.Clone(tokens), binds
	for i, t := range tokens {
		e.tokens[i].Text = strings.Clone(t.Text)
	}
	return e
}

// atom copies the name, since a condition may outlive the text of its file.
func atom(op op, name string, version int, bound int64) *Expr {
	hash := scan.Hash(name)
	e := &Expr{op: op, possible: true, names: 1 << (hash % 64), size: 1, claim: &claim{text: strings.Clone(name), version: int32(version), bound: bound}}
	if op == opOpaque {
		hash++
	}
	e.subject = Mix(hash, uint64(version))
	e.id, e.samples = Mix(Mix(e.subject, uint64(op)), uint64(bound)), sampleAtom(e)
	return e
}

// Not returns the opposite condition.
func Not(e *Expr) *Expr {
	switch {
	case e == nil:
		return False()
	case e.op == opFalse:
		return nil
	case e.op == opNot:
		return e.x
	}
	if e.not.Load() == nil {
		e.not.Store(&Expr{op: opNot, possible: e.op >= opDefined, names: e.names, x: e, id: Mix(e.id, uint64(opNot)), samples: e.samples.not(), size: e.size})
	}
	return e.not.Load()
}

// And returns the condition that both hold.
func And(c, d *Expr) *Expr {
	switch {
	case c == False() || within(c, d):
		return c
	case d == False() || within(d, c):
		return d
	}
	return child(opAnd, c, d, d)
}

// Or returns the condition that at least one holds.
func Or(c, d *Expr) *Expr {
	switch {
	case c == False() || within(c, d):
		return d
	case d == False() || within(d, c):
		return c
	case c.op == opArm && d.op == opArm && (isElseOf(c, d) || isElseOf(d, c)):
		return c.x
	}
	e := pair(opOr, c, d, d)
	e.possible, e.samples = c.possible || d.possible, c.samples.not().and(d.samples.not()).not()
	return e
}

// pair makes a node with two operands.
func pair(op op, x, y, own *Expr) *Expr {
	e := &Expr{op: op, x: x, y: y, own: own, names: namesOf(x) | namesOf(own), size: 1}
	e.id = Mix(Mix(Mix(ID(x), uint64(op)), ID(y)), ID(own))
	for _, operand := range [...]*Expr{x, own} {
		if operand != nil {
			e.size = min(e.size+operand.size, large+1)
		}
	}
	return e
}

func isElseOf(c, d *Expr) bool { return c.y == nil && ID(c.prev) == d.id && d.prev == nil }

// child makes a node of the tree. Its jump pointer follows Myers' applicative random-access stack.
func child(op op, parent, test, own *Expr) *Expr {
	e := pair(op, parent, test, own)
	e.depth, e.jump, e.samples = depthOf(parent)+1, parent, samplesOf(parent).and(samplesOf(own))
	e.possible = e.samples != samples{}
	if depthOf(parent) > 0 && depthOf(parent.jump) > 0 &&
		parent.depth-parent.jump.depth == parent.jump.depth-depthOf(parent.jump.jump) {
		e.jump = parent.jump.jump
	}
	return e
}

func depthOf(e *Expr) int32 {
	if e == nil {
		return 0
	}
	return e.depth
}

func namesOf(e *Expr) uint64 {
	if e == nil {
		return 0
	}
	return e.names
}

// ancestor returns e's ancestor at the given depth, or e if it is not that deep.
func ancestor(e *Expr, depth int32) *Expr {
	for depthOf(e) > depth {
		if depthOf(e.jump) >= depth {
			e = e.jump
		} else {
			e = e.x
		}
	}
	return e
}

// within reports whether inner is outer, or was made by narrowing it.
func within(inner, outer *Expr) bool {
	return outer == nil || ID(ancestor(inner, outer.depth)) == outer.id
}

// Rivals reports whether c and d lie in different arms of one #if.
func Rivals(c, d *Expr) bool {
	depth := min(depthOf(c), depthOf(d))
	c, d = ancestor(c, depth), ancestor(d, depth)
	for c != d && depthOf(c) > 1 && c.x != d.x {
		if c.jump != d.jump && depthOf(c.jump) > 0 {
			c, d = c.jump, d.jump
		} else {
			c, d = c.x, d.x
		}
	}
	return c != d && depth > 0 && c.first != nil && c.first == d.first
}

// Whole returns the condition around an #if with an #else, if the conditions are all of its arms, last first.
func Whole(arms []*Expr) (outer *Expr, ok bool) {
	last := arms[0]
	if last == nil || last.op != opArm || last.y != nil || last.first != arms[len(arms)-1] {
		return nil, false
	}
	for i, arm := range arms[1:] {
		if arm != arms[i].prev {
			return nil, false
		}
	}
	return last.x, true
}

// Alternatives narrows outer by each of some tests that are known to exclude each other. The results are [Rivals],
// so they exclude each other even if the tests are beyond the solver.
func Alternatives(outer *Expr, tests []*Expr) []*Expr {
	arms := make([]*Expr, len(tests))
	for i, test := range tests {
		arms[i] = child(opArm, outer, test, test)
		arms[i].first = arms[0]
	}
	return arms
}
