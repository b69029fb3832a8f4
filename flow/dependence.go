package flow

import (
	"slices"

	"github.com/ompfront/ompfront/flow/internal/ilp"
)

// This file is the dependence test: whether two runs of code can access the same element.
//
// The counters of loops and the numbers of threads are its unknowns. Any other symbol, such as a size or a stride, is
// a parameter. The subscripts must be equal whatever the parameters are, which takes a linearized index apart into
// its dimensions. The bounds and the tests need only hold for some values of them.

// runs is two runs of some code. What is born in a span of time has another value for the second. It keeps what it
// finds, since most pairs of accesses in that code have the same subscripts and tests as others.
type runs struct {
	start, end time
	scope      time // the tests from here on are those that the two runs make for themselves
	alsoRenews *symbol

	second map[*symbol]*symbol
	// These are nil where only one pair is tested.
	differences map[[2]*symbol]constraint
	answers     map[question]meeting
}

// pair is a question about two accesses, one in each run.
type pair struct {
	*runs
	a, b    *Event
	reached time // the start of a worksharing loop that has both, which no test before it keeps to one worker
	divided bool // the runs are iterations of a loop, and not each thread's pass through the same code
}

// question holds all that [pair.meet] depends on.
type question struct {
	a, b, given uint64
	frames      [2]*frame
	reached     time
	divided     bool
}

// meeting is what the test finds.
type meeting uint8

const (
	never     meeting = iota // or it is not known
	sometimes                // if tests of the data come out so
	surely
)

const (
	// longEnough is how many iterations a loop whose bound is a parameter is taken to have, at least in some run.
	longEnough = 32
	maxUnknown = 40
)

func (p *runs) isRenewed(s *symbol) bool {
	return p.start <= s.born && s.born < p.end || s == p.alsoRenews
}

// rename returns a value as the second run has it.
func (p *runs) rename(value poly) poly {
	for s := range value.symbols {
		if p.isRenewed(s) {
			return value.substitute(func(s *symbol) poly { return p.secondOf(s).poly() })
		}
	}
	return value
}

func (p *runs) secondOf(s *symbol) *symbol {
	if !p.isRenewed(s) {
		return s
	}
	if p.second == nil {
		p.second = map[*symbol]*symbol{}
	}
	if p.second[s] == nil {
		other := *s
		other.hash, other.operands = mix(s.hash, 2), nil
		if s.isVariable() || s.isEdged() {
			for _, operand := range s.operands {
				other.operands = append(other.operands, p.rename(operand))
			}
		}
		p.second[s] = &other
	}
	return p.second[s]
}

// differ returns the constraint that a symbol has another value in the second run.
func (p *runs) differ(first, second *symbol) constraint {
	c, known := p.differences[[2]*symbol{first, second}]
	if !known {
		c = constraint{first.poly().minus(p.secondOf(second).poly()), nonZero}
	}
	if !known && p.differences != nil {
		p.differences[[2]*symbol{first, second}] = c
	}
	return c
}

// meet tells whether the accesses can be to the same place in two runs of which some constraints hold.
func (p *pair) meet(given ...constraint) meeting {
	return p.meetUnder([2]*frame{p.a.frame, p.b.frame}, given)
}

// mayMeet reports whether the subscripts can be equal in different iterations of a loop, whatever tests stand around
// them. Most cannot.
func (p *pair) mayMeet(loop *frame) bool {
	return p.meetUnder([2]*frame{}, []constraint{p.differ(loop.counter, loop.counter)}) != never
}

// meetUnder is [pair.meet] with the tests of some frames, which may be nil.
func (p *pair) meetUnder(frames [2]*frame, given []constraint) meeting {
	if p.answers == nil {
		return p.decide(frames, given)
	}
	q := question{a: p.a.subscriptsHash(), b: p.b.subscriptsHash(), frames: frames, reached: p.reached, divided: p.divided}
	for _, c := range given {
		q.given = mix(mix(q.given, c.hash()), uint64(c.relation))
	}
	answer, known := p.answers[q]
	if !known {
		answer = p.decide(frames, given)
		p.answers[q] = answer
	}
	return answer
}

func (p *pair) decide(frames [2]*frame, given []constraint) meeting {
	equations, ok := overlap(p.a.Location, p.b.Location, p.rename)
	if !ok || !countAlike(p.a.Location, p.b.Location) || slices.ContainsFunc(equations, func(e poly) bool { return e.isConstant() && e.constant != 0 }) {
		return never
	}
	for _, c := range given { // the usual case: a subscript is the counter itself
		if c.relation == nonZero && slices.ContainsFunc(equations, func(e poly) bool { return e.equals(c.poly) }) {
			return never
		}
	}
	s := system{equations: equations, constraints: slices.Clone(given)}
	result := min(p.addTests(&s, frames[0], p.a.Location, func(v poly) poly { return v }), p.addTests(&s, frames[1], p.b.Location, p.rename))
	if result == never || s.isSolvable() {
		return result
	} else if inner, ok := s.awayFromEdges(); ok && inner.isSolvable() {
		return result
	}
	// An element near the end of a loop's range is known by how far it is from the last.
	var open []*symbol
	for _, e := range equations {
		for c := range e.symbols {
			if c.kind == counter && len(c.operands) > 0 && !c.operands[0].isConstant() && !slices.Contains(open, c) && len(open) < 3 {
				open = append(open, c)
			}
		}
	}
	for set := 1; set < 1<<len(open) && s.hasParameterOffset(); set++ {
		fromEnd := func(c *symbol) poly {
			if i := slices.Index(open, c); i >= 0 && set>>i&1 != 0 {
				return c.operands[0].minus(c.poly())
			}
			return c.poly()
		}
		fails := func(equation poly) bool { return hasLoneParameter(equation.substitute(fromEnd)) }
		if !slices.ContainsFunc(equations, fails) && s.substitute(fromEnd).isSolvable() {
			return result
		}
	}
	return never
}

// addTests adds what holds inside a frame, where a location is accessed.
func (p *pair) addTests(s *system, f *frame, l Location, rename func(poly) poly) meeting {
	result := surely
	for ; f != nil; f = f.outer {
		for _, c := range f.bounds {
			if isLinear, _ := p.classify(c); isLinear && len(f.counter.operands) == 0 {
				s.optional = append(s.optional, constraint{rename(c.poly), c.relation})
			}
		}
		for _, test := range f.guards {
			c := test
			isLinear, tainted := p.classify(c)
			switch c.poly = rename(c.poly); {
			case f.start < p.scope:
				s.optional = append(s.optional, c)
			case isLinear:
				s.constraints = append(s.constraints, c)
			case f.start < p.reached && tainted&fromThread == 0, f.isCommon && tainted == fromThread:
				result = sometimes
			case tainted&fromThread != 0, tainted&fromCounter != 0 && (tainted&fromUnseen != 0 || test.mayPickOne()),
				tainted&fromUnseen != 0 && !p.divided && !f.repeats, picksByData(test, l):
				return never // it may well be there to let only one of them in
			default:
				result = sometimes
			}
		}
	}
	return result
}

// mayPickOne reports whether a test of a loop's counter may hold in just one iteration. A comparison with a variable
// bound holds in a range of them, and a test of a remainder again and again.
func (c constraint) mayPickOne() bool {
	hasParameter := false
	for s := range c.symbols {
		if s.kind == quotient || s.kind == operation && slices.Contains(periodicOperations, s.name) {
			return false
		}
		hasParameter = hasParameter || !s.isVariable()
	}
	switch c.relation {
	case zero:
		return true
	case nonZero: // of a flag, or of a compound test
		return hasParameter && len(c.terms) == 1
	}
	return !hasParameter
}

var periodicOperations = []string{"%", "&", "iand"}

// opposite returns the constraint that holds where this one does not.
func (c constraint) opposite() constraint {
	switch c.relation {
	case zero:
		return constraint{c.poly, nonZero}
	case nonZero:
		return constraint{c.poly, zero}
	}
	return constraint{poly: number(-1).minus(c.poly)}
}

// fails reports whether a constraint is of numbers alone, and does not hold.
func (c constraint) fails() bool {
	switch {
	case !c.isConstant():
		return false
	case c.relation == zero, c.relation == nonZero:
		return (c.constant == 0) != (c.relation == zero)
	}
	return c.constant < 0
}

func (c constraint) is(other constraint) bool {
	return c.relation == other.relation && c.equals(other.poly)
}

// picksByData reports whether a test compares data with a counter, so that it may give each element to one worker, as
// "owner[j] == i" and "first[i] <= j" do.
func picksByData(test constraint, l Location) bool {
	for s := range test.symbols {
		if s.isVariable() && (test.relation == zero && (s.kind != counter || s.divided) || slices.ContainsFunc(slices.Collect(l.values), func(index poly) bool { return index.has(s) })) {
			return true
		}
	}
	return false
}

// classify reports whether all that differs between the runs in a constraint is an unknown of the test. If not, it
// returns what the rest is computed from.
func (p *pair) classify(c constraint) (isLinear bool, tainted taint) {
	isLinear = true
	for _, t := range c.terms {
		for i, s := range t.monomial {
			switch {
			case s == nil, s.isVariable() && t.monomial[1] == nil:
			case s.born >= p.scope, s.taint&fromThread != 0, s.taint&fromUnseen != 0 && !p.divided, s.isVariable() && i > 0:
				isLinear, tainted = false, tainted|s.taint
			}
		}
	}
	return isLinear, tainted
}

// system is the equations between subscripts, and the constraints on what is in them.
type system struct {
	equations   []poly
	constraints []constraint
	optional    []constraint // those that matter only if they share an unknown with the others
}

func (s system) substitute(value func(*symbol) poly) (made system) {
	for _, e := range s.equations {
		made.equations = append(made.equations, e.substitute(value))
	}
	for _, c := range s.constraints {
		made.constraints = append(made.constraints, constraint{c.substitute(value), c.relation})
	}
	for _, c := range s.optional {
		made.optional = append(made.optional, constraint{c.substitute(value), c.relation})
	}
	return made
}

// hasParameterOffset reports whether an equation has a term with no unknown.
func (s system) hasParameterOffset() bool {
	return slices.ContainsFunc(s.equations, func(e poly) bool {
		return slices.ContainsFunc(e.terms, func(t term) bool { unknown, _ := t.split(); return unknown == nil })
	})
}

// split takes a term apart into its unknown, which may be nil, and a hash of its other factors.
func (t term) split() (unknown *symbol, parameters uint64) {
	at := -1
	for i, s := range t.monomial {
		if s != nil && s.isVariable() && (at < 0 || s.born > unknown.born) {
			unknown, at = s, i
		}
	}
	for i, s := range t.monomial {
		if s != nil && i != at {
			parameters = mix(parameters, s.hash)
		}
	}
	return unknown, parameters
}

// byParameter returns linear equations that hold just if one holds for all values of its parameters.
func byParameter(equation poly) []poly {
	parts, keys := []poly{number(equation.constant)}, []uint64{0}
	for _, t := range equation.terms {
		unknown, key := t.split()
		i := slices.Index(keys, key)
		if i < 0 {
			i, keys, parts = len(keys), append(keys, key), append(parts, poly{})
		}
		if unknown == nil {
			parts[i].constant += t.coefficient
		} else {
			parts[i] = parts[i].plusTimes(t.coefficient, unknown.poly())
		}
	}
	return parts
}

// hasLoneParameter reports whether an equation fails for some values of its parameters, whatever the unknowns are: a
// product of them stands by itself, and beside no unknown.
func hasLoneParameter(equation poly) bool {
	return slices.ContainsFunc(equation.terms, func(t term) bool {
		unknown, key := t.split()
		return unknown == nil && !slices.ContainsFunc(equation.terms, func(other term) bool {
			unknown, otherKey := other.split()
			return unknown != nil && otherKey == key
		})
	})
}

func (s system) isSolvable() bool {
	if slices.ContainsFunc(s.equations, hasLoneParameter) {
		return false
	}
	all := append(make([]constraint, 0, len(s.constraints)+len(s.optional)+8*len(s.equations)), s.constraints...)
	for _, equation := range s.equations {
		for _, part := range byParameter(equation) {
			if part.isConstant() && part.constant != 0 {
				return false
			}
			all = append(append(all, constraint{part, zero}), inOwnDimension(part)...)
		}
	}
	// Tests of parameters alone matter only if they contradict each other, so they are solved apart.
	var ofParameters []constraint
	seen := map[[2]uint64]bool{}
	all = slices.DeleteFunc(all, func(c constraint) bool {
		key := [2]uint64{c.hash(), uint64(c.relation)}
		isRepeated, hasUnknown := seen[key], slices.ContainsFunc(c.terms, func(t term) bool { unknown, _ := t.split(); return unknown != nil })
		if seen[key] = true; !isRepeated && !hasUnknown {
			ofParameters = append(ofParameters, c)
		}
		return isRepeated || !hasUnknown
	})
	if !solve(all, append(slices.Clip(s.optional), ofParameters...)) {
		return false
	}
	for i, c := range ofParameters {
		if !solve([]constraint{c}, ofParameters[i+1:]) {
			return false
		}
	}
	return true
}

// solve reports whether some constraints have a solution, with those of the optional ones that share an unknown.
func solve(all, optional []constraint) bool {
	var buffer [maxUnknown]uint64
	var room [32]constraint
	all = append(room[:0], all...)
	columns, taken := buffer[:0], make([]bool, len(optional))
	for i := 0; i < len(all); i++ {
		for _, t := range all[i].terms {
			hash := t.hash()
			if slices.Contains(columns, hash) {
				continue
			} else if len(columns) == maxUnknown {
				return false
			}
			if columns = append(columns, hash); t.monomial[1] == nil {
				all = appendRange(all, t.monomial[0])
			}
			for k, c := range optional {
				if !taken[k] && slices.ContainsFunc(c.terms, func(other term) bool { return other.hash() == hash }) {
					all, taken[k] = append(all, c), true
				}
			}
		}
	}
	width := len(columns) + 1
	rows, cells := make([]ilp.Constraint, len(all)), make([]int64, len(all)*width)
	for i, c := range all {
		row := cells[i*width:][:width]
		row[0], rows[i] = c.constant, ilp.Constraint{Row: row, Relation: c.relation}
		for _, t := range c.terms {
			row[1+slices.Index(columns, t.hash())] = t.coefficient
		}
	}
	return ilp.Solvable(rows)
}

func (s *symbol) hasOpenRange() bool {
	return s.kind == counter && (len(s.operands) == 0 || !s.operands[0].isConstant())
}

// inOwnDimension keeps a counter whose bound is not known below the next larger stride in an equation. In
// "a[3*i + j]", j is taken to stay below 3. Two such counters are taken to stay below longEnough.
func inOwnDimension(equation poly) (bounds []constraint) {
	size := func(t term) int64 { return max(t.coefficient, -t.coefficient) }
	for _, t := range equation.terms {
		if len(equation.terms) > 1 && t.monomial[0].hasOpenRange() {
			bounds = append(bounds, constraint{poly: number(longEnough).minus(t.monomial[0].poly())})
		}
		for _, other := range equation.terms {
			isOtherLoop := t.monomial[0].born != other.monomial[0].born
			if t.monomial[0].hasOpenRange() && isOtherLoop && size(other) > size(t) {
				bounds = append(bounds, constraint{poly: number(size(other)-1).plusTimes(-size(t), t.monomial[0].poly())})
			}
		}
	}
	return bounds
}

// appendRange appends what is known of a symbol's value.
func appendRange(all []constraint, s *symbol) []constraint {
	own := s.poly()
	switch s.kind {
	case counter:
		if all = append(all, constraint{poly: own}); len(s.operands) > 0 {
			all = append(all, constraint{poly: s.operands[0].minus(own)})
		}
		if s.onlyFirst {
			all = append(all, constraint{own, zero})
		}
	case operation:
		for _, operand := range s.operands {
			if s.isMinimum() {
				all = append(all, constraint{poly: operand.minus(own)})
			}
		}
	case quotient:
		rest := s.operands[0].minus(own.times(s.operands[1]))
		all = append(all, constraint{poly: own}, constraint{poly: rest}, constraint{poly: s.operands[1].minus(number(1)).minus(rest)})
	case threadNumber:
		all = append(all, constraint{poly: own}, constraint{poly: teamSize.poly().minus(number(1)).minus(own)})
	case teamNumber:
		all = append(all, constraint{poly: own})
	case threadCount:
		all = append(all, constraint{poly: own.minus(number(2))})
	default:
	}
	return all
}

func (s *symbol) isMinimum() bool { return s.kind == operation && s.name == "min" }
