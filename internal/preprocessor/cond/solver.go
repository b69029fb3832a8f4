package cond

import (
	"math"
	"math/bits"
	"sync"
)

// solver searches a circuit of AND gates for a setting of its inputs, by DPLL with backjumping. Parts of the
// conditions that have the same ID are one node.
type solver struct {
	nodes     []node
	slots     []int16 // a hash table of nodes, by ID; its length is a power of two
	trail     []int16 // the nodes that have a value, in order
	conflict  levels
	decisions int  // that may still be made
	guessed   bool // the setting that was found rests on a part that was not taken apart
}

// literal is twice a node's index, plus 1 for its negation. Node 0 is always true.
type literal int16

// levels is a set of decisions, by their depth. The last bit stands for all the deeper ones.
type levels uint64

type node struct {
	e        *Expr // nil for the head of a list of atoms
	id       uint64
	inputs   [2]literal // of a gate
	isGate   bool
	value    int8 // 1 for true, -1 for false
	because  levels
	user     int16    // the first gate that reads it, as twice its index plus the number of the input
	nextUser [2]int16 // for each input of a gate, the next one that reads that
	head     int16    // of an atom, the node that starts the list of those about its macro
	nextAtom int16
	changed  bool // of such a head: one of the atoms has got a value since they were last compared
}

var solvers = sync.Pool{New: func() any { return &solver{slots: make([]int16, 0, slotsFor(Thorough))} }}

// slotsFor leaves room for the inputs of each gate, and for a list of atoms with each of those.
func slotsFor(effort Effort) int { return 1 << bits.Len(uint(8*effort-1)) }

func solve(c, d *Expr, want bool, effort Effort) verdict {
	s, _ := solvers.Get().(*solver)
	defer solvers.Put(s)
	*s = solver{nodes: append(s.nodes[:0], node{value: 1}), slots: s.slots[:slotsFor(effort)], trail: s.trail[:0], decisions: int(effort) / 2}
	clear(s.slots)
	first, second := s.literalOf(c), s.literalOf(d)
	if !want {
		second ^= 1
	}
	s.encode(int(effort))
	switch found := s.assign(first, 0) && s.assign(second, 0) && s.search(0, 0, 0); {
	case !found:
		return unsatisfiable
	case s.guessed:
		return undecided
	}
	return satisfiable
}

// nodeOf returns the index of the node with an ID, which it adds if there is none.
func (s *solver) nodeOf(id uint64, e *Expr) int16 {
	for at := id; ; at++ {
		slot := &s.slots[at&uint64(len(s.slots)-1)]
		if *slot == 0 {
			*slot, s.nodes = int16(len(s.nodes)), append(s.nodes, node{e: e, id: id})
		}
		if s.nodes[*slot].id == id {
			return *slot
		}
	}
}

func (s *solver) literalOf(e *Expr) literal {
	switch {
	case e == nil:
		return 0
	case e.op == opFalse:
		return 1
	case e.op == opNot:
		return s.literalOf(e.x) ^ 1
	case e.op == opOr: // its node is true if neither operand is
		return literal(2*s.nodeOf(e.id, e)) ^ 1
	}
	return literal(2 * s.nodeOf(e.id, e))
}

// encode takes the nodes apart, breadth first.
func (s *solver) encode(maxGates int) {
	for i, gates := int16(1), 0; int(i) < len(s.nodes); i++ {
		switch e := s.nodes[i].e; {
		case e == nil:
		case e.op >= opDefined:
			head := s.nodeOf(e.subject, nil)
			s.nodes[i].head, s.nodes[i].nextAtom, s.nodes[head].nextAtom = head, s.nodes[head].nextAtom, i
		case gates < maxGates:
			gates++
			for side, operand := range [...]*Expr{e.x, e.own} {
				input := s.literalOf(operand)
				if e.op == opOr {
					input ^= 1
				}
				gate, used := &s.nodes[i], &s.nodes[input/2]
				gate.isGate, gate.inputs[side] = true, input
				gate.nextUser[side], used.user = used.user, 2*i+int16(side)
			}
		}
	}
}

func (s *solver) valueOf(l literal) int8 { return s.nodes[l/2].value * int8(1-l&1*2) }

// assign makes a literal true, and returns false on a conflict.
func (s *solver) assign(l literal, because levels) bool {
	n := &s.nodes[l/2]
	switch s.valueOf(l) {
	case -1:
		s.conflict = because | n.because
		return false
	case 0:
		n.value, n.because = int8(1-l&1*2), because
		s.nodes[n.head].changed = true
		s.trail = append(s.trail, int16(l/2))
	}
	return true
}

// propagate assigns all that follows from the trail's nodes from the given one on.
func (s *solver) propagate(from int) bool {
	for i := from; i < len(s.trail); i++ {
		n := &s.nodes[s.trail[i]]
		if n.isGate && !s.propagateGate(s.trail[i]) {
			return false
		}
		for user := n.user; user != 0; user = s.nodes[user/2].nextUser[user%2] {
			if !s.propagateGate(user / 2) {
				return false
			}
		}
	}
	for _, i := range s.trail[from:] {
		if head := s.nodes[i].head; head != 0 && s.nodes[head].changed && !s.hasValue(&s.nodes[head]) {
			return false
		}
	}
	return true
}

func (s *solver) propagateGate(i int16) bool {
	gate, out := &s.nodes[i], literal(2*i)
	a, b := gate.inputs[0], gate.inputs[1]
	if s.valueOf(b) == -1 || s.valueOf(a) == 0 {
		a, b = b, a // so that a is the input that says more
	}
	becauseA := s.nodes[a/2].because
	switch {
	case gate.value == 1:
		return s.assign(a, gate.because) && s.assign(b, gate.because)
	case s.valueOf(a) == -1:
		return s.assign(out^1, becauseA)
	case s.valueOf(a) == 1 && gate.value == -1:
		return s.assign(b^1, becauseA|gate.because)
	case s.valueOf(a) == 1 && s.valueOf(b) == 1:
		return s.assign(out, becauseA|s.nodes[b/2].because)
	}
	return true
}

// hasValue reports whether some value of a macro agrees with its atoms.
func (s *solver) hasValue(head *node) bool {
	head.changed = false
	low, high, because := int64(math.MinInt64), int64(math.MaxInt64), levels(0)
	for i := head.nextAtom; i != 0; i = s.nodes[i].nextAtom {
		n := &s.nodes[i]
		switch op, bound := n.e.op, n.e.bound; {
		case n.value == 0:
			continue
		case op == opDefined && n.value < 0, op == opEqual && n.value > 0: // an undefined name counts as 0
			low, high = max(low, bound), min(high, bound)
		case op == opAtMost && n.value > 0:
			high = min(high, bound)
		case op == opAtMost:
			low = max(low, bound+1)
		}
		because |= n.because
	}
	ruledOut := uint64(0)
	for i := head.nextAtom; i != 0; i = s.nodes[i].nextAtom {
		if n := &s.nodes[i]; n.e.op == opEqual && n.value < 0 && low <= n.e.bound && n.e.bound <= high {
			ruledOut++
		}
	}
	s.conflict = because
	return low <= high && uint64(high-low) >= ruledOut
}

// search propagates the trail from the index fresh on, and then decides on an input of a false gate that has no
// false input yet. The trail has no such gate before the index justified.
func (s *solver) search(fresh, justified, depth int) bool {
	if !s.propagate(fresh) {
		return false
	}
	for ; justified < len(s.trail); justified++ {
		n := &s.nodes[s.trail[justified]]
		if n.isGate && n.value < 0 && s.valueOf(n.inputs[0]) == 0 && s.valueOf(n.inputs[1]) == 0 {
			return s.branch(n.inputs[1]^1, justified, depth)
		}
	}
	for _, i := range s.trail {
		s.guessed = s.guessed || !s.nodes[i].isGate && s.nodes[i].head == 0
	}
	return true
}

// branch tries a literal, and then its negation if the literal was a cause of the conflict.
func (s *solver) branch(l literal, justified, depth int) bool {
	if s.decisions--; s.decisions < 0 {
		s.guessed = true
		return true
	}
	const deepest = 63
	mark, level := len(s.trail), levels(1)<<min(depth, deepest)
	if s.assign(l, level) && s.search(mark, justified, depth+1) {
		return true
	}
	for _, i := range s.trail[mark:] {
		s.nodes[i].value = 0
	}
	if s.trail = s.trail[:mark]; s.conflict&level == 0 {
		return false
	}
	if depth < deepest {
		s.conflict &^= level
	}
	return s.assign(l^1, s.conflict) && s.search(mark, justified, depth+1)
}
