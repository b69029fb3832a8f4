package flow

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/internal/text/scan"
)

// This file has the symbolic values with which a procedure is followed: polynomials over symbols.

// time numbers the steps of the walk through one procedure. Whatever is made inside a construct has a time within
// the construct's, which tells the threads' own values and variables from those that they share.
type time int32

// symbol is a value that is not known as a number.
type symbol struct {
	kind  symbolKind
	taint taint
	// divided marks the counter of a loop whose iterations a construct divides.
	divided bool
	// onlyFirst marks a counter of which only the first value is sure; see [walker.hasUnclearBound].
	onlyFirst bool
	born      time   // when it got its value, or the last of its operands did
	hash      uint64 // equal for symbols that surely have equal values

	size     int32    // how many symbols its operands and its place are made of
	name     string   // of an operation
	operands []poly   // of an operation, a quotient or a choice; for a counter, the greatest value, if that is known
	place    Location // of a load
	alone    [1]term  // see [symbol.poly]
}

type symbolKind uint8

const (
	opaque    symbolKind = iota // nothing is known of it
	load                        // what a place in memory held
	operation                   // the result of a function or an operator that is not linear
	quotient                    // its first operand over its second, which is a positive number
	counter                     // the number of a loop's iteration, from 0, or of an element in a section
	threadNumber
	teamNumber
	threadCount
)

// taint says what a value that is not linear was computed from.
type taint uint8

const (
	fromThread     taint = 1 << iota // a thread's number or its own data, or what it drew under a lock
	fromCounter                      // a loop's counter, and not by way of memory
	fromUnseen                       // a procedure that is not seen
	fromAllocation                   // new memory, whose address is another for each thread
)

// isVariable reports whether the symbol is one whose values the dependence test may choose.
func (s *symbol) isVariable() bool { return s.kind >= quotient && s.kind <= teamNumber }

func mix(a, b uint64) uint64 {
	h := (a ^ b + 0x9e3779b97f4a7c15 + a<<6) * 0xbf58476d1ce4e5b9
	return h ^ h>>31
}

// monomial is a product of symbols, in the order of their hashes.
type monomial [3]*symbol

func (m monomial) hash() (h uint64) {
	for _, s := range m {
		if s != nil {
			h = mix(h, s.hash)
		}
	}
	return h
}

type term struct {
	coefficient int64
	monomial
}

// poly is a polynomial with integer coefficients. Its terms are in the order of their hashes, and never change.
type poly struct {
	constant int64
	terms    []term
}

// Beyond these a polynomial is given up for an operation.
const (
	maxTerms       = 16
	maxCoefficient = 1 << 30
)

// maxParts bounds the size of a symbol.
const maxParts = 64

func number(n int64) poly { return poly{constant: n} }

// poly returns the symbol as a polynomial. That is asked for very often, so the symbol itself holds the term.
func (s *symbol) poly() poly {
	if s.alone[0].monomial[0] != s {
		s.alone[0] = term{1, monomial{s}}
	}
	return poly{terms: s.alone[:]}
}

// ready returns a symbol that analyses can share, since nothing writes to it any more.
func (s *symbol) ready() *symbol { return s.poly().terms[0].monomial[0] }

func (p poly) isConstant() bool { return len(p.terms) == 0 }

func (p poly) hash() uint64 {
	h := uint64(p.constant)
	for _, t := range p.terms {
		h = mix(mix(h, t.hash()), uint64(t.coefficient))
	}
	return h
}

func (p poly) equals(q poly) bool { return p.hash() == q.hash() }

// symbols yields each factor of each term.
func (p poly) symbols(yield func(*symbol) bool) {
	for _, t := range p.terms {
		for _, s := range t.monomial {
			if s != nil && !yield(s) {
				return
			}
		}
	}
}

// origin returns when the last of the polynomial's symbols was born, and all their taints.
func (p poly) origin() (born time, all taint) {
	for s := range p.symbols {
		born, all = max(born, s.born), all|s.taint
	}
	return born, all
}

// plusTimes returns p + factor*q.
func (p poly) plusTimes(factor int64, q poly) poly {
	total := poly{p.constant + factor*q.constant, p.terms}
	switch {
	case len(q.terms) == 0 || factor == 0:
	case len(p.terms) == 0 && factor == 1:
		total.terms = q.terms
	default:
		total.terms = appendSum(make([]term, 0, len(p.terms)+len(q.terms)), p.terms, factor, q.terms)
	}
	if total.isTooLarge() {
		return apply("+", p, number(factor), q)
	}
	return total
}

func (p poly) isTooLarge() bool {
	isLarge := func(n int64) bool { return max(n, -n) > maxCoefficient }
	return len(p.terms) > maxTerms || isLarge(p.constant) || slices.ContainsFunc(p.terms, func(t term) bool { return isLarge(t.coefficient) })
}

// sum adds polynomials up as [poly.plusTimes] does, but makes none for the steps on the way.
type sum struct {
	constant int64
	length   int
	buffer   [maxTerms]term
}

func (s *sum) terms() []term { return s.buffer[:s.length] }

func (s *sum) add(factor int64, q poly) {
	total := poly{s.constant + factor*q.constant, s.terms()}
	var merged [2 * maxTerms]term
	if factor != 0 {
		total.terms = appendSum(merged[:0], s.terms(), factor, q.terms)
	}
	if total.isTooLarge() {
		total = apply("+", s.poly(), number(factor), poly{q.constant, slices.Clone(q.terms)})
	}
	s.constant, s.length = total.constant, copy(s.buffer[:], total.terms)
}

func (s *sum) poly() poly {
	if s.length == 1 && s.buffer[0].coefficient == 1 && s.buffer[0].monomial[1] == nil {
		return poly{s.constant, s.buffer[0].monomial[0].poly().terms}
	}
	return poly{s.constant, append([]term(nil), s.terms()...)}
}

// appendSum merges the terms of a and those of factor*b.
func appendSum(sum, a []term, factor int64, b []term) []term {
	for _, t := range b {
		t.coefficient *= factor
		for hash := t.hash(); len(a) > 0; a = a[1:] {
			if other := a[0].hash(); other > hash {
				break
			} else if other < hash {
				sum = append(sum, a[0])
			} else {
				t = term{t.coefficient + a[0].coefficient, a[0].monomial}
			}
		}
		if t.coefficient != 0 {
			sum = append(sum, t)
		}
	}
	return append(sum, a...)
}

func (p poly) plus(q poly) poly  { return p.plusTimes(1, q) }
func (p poly) minus(q poly) poly { return p.plusTimes(-1, q) }

func (p poly) times(q poly) poly {
	var product sum
	product.add(p.constant, q)
	product.add(q.constant, poly{terms: p.terms})
	for _, a := range p.terms {
		for _, b := range q.terms {
			var m monomial
			var both [2 * len(m)]*symbol
			factors := slices.DeleteFunc(append(append(both[:0], a.monomial[:]...), b.monomial[:]...), func(s *symbol) bool { return s == nil })
			if len(factors) > len(m) {
				return apply("*", p, q)
			}
			slices.SortFunc(factors, func(a, b *symbol) int { return cmp.Compare(a.hash, b.hash) })
			copy(m[:], factors)
			product.add(a.coefficient, poly{terms: []term{{b.coefficient, m}}})
		}
	}
	return product.poly()
}

// substitute returns the polynomial with another value for each symbol.
func (p poly) substitute(value func(*symbol) poly) poly {
	var total sum
	total.constant = p.constant
	for i, t := range p.terms {
		var factors [len(t.monomial)]poly
		count, changes := 0, false
		for ; count < len(factors) && t.monomial[count] != nil; count++ {
			factors[count] = value(t.monomial[count])
			changes = changes || !factors[count].is(t.monomial[count])
		}
		if !changes {
			total.add(1, poly{terms: p.terms[i : i+1]})
			continue
		}
		product := factors[0]
		for _, factor := range factors[1:count] {
			product = product.times(factor)
		}
		total.add(t.coefficient, product)
	}
	if total.constant == p.constant && slices.Equal(total.terms(), p.terms) {
		return p
	}
	return total.poly()
}

// is reports whether the polynomial is just a symbol.
func (p poly) is(s *symbol) bool {
	return p.constant == 0 && len(p.terms) == 1 && p.terms[0] == term{1, monomial{s}}
}

// derived makes a symbol that is a function of its operands.
func derived(kind symbolKind, name string, operands ...poly) *symbol {
	s := &symbol{kind: kind, name: name, operands: operands, hash: scan.Hash(name)}
	for _, operand := range operands {
		born, tainted := operand.origin()
		s.born, s.taint, s.hash = max(s.born, born), s.taint|tainted, mix(s.hash, operand.hash())
		s.include(operand)
	}
	return s
}

// include counts a value among the symbol's parts. One with too many becomes opaque, so that all work on it is bounded.
func (s *symbol) include(part poly) {
	for other := range part.symbols {
		s.size += 1 + other.size
	}
	if s.size > maxParts || s.kind == opaque {
		s.kind, s.name, s.operands, s.place, s.size = opaque, "", nil, Location{}, 0
	}
}

// choosesAmong records what an opaque symbol is computed from, unless that is too much.
func (s *symbol) choosesAmong(values []value) {
	for _, one := range values {
		for other := range one.symbols {
			s.size += 1 + other.size
		}
		s.operands = append(s.operands, one.poly)
	}
	if s.size > maxParts {
		s.operands, s.size = nil, 0
	}
}

// apply returns the result of an operation that is not followed.
func apply(name string, operands ...poly) poly { return derived(operation, name, operands...).poly() }

// divide returns the integer quotient of p and q.
func divide(p, q poly) poly {
	switch {
	case !q.isConstant() || q.constant <= 0:
		return apply("/", p, q)
	case p.isConstant():
		return number(p.constant / q.constant)
	}
	for _, t := range p.terms {
		if !t.monomial[0].isVariable() || t.monomial[1] != nil {
			return apply("/", p, q)
		}
	}
	return derived(quotient, "/", p, q).poly()
}

func remainder(p, q poly) poly {
	if whole := divide(p, q); whole.isConstant() || whole.terms[0].monomial[0].kind == quotient {
		return p.minus(whole.times(q))
	}
	return apply("%", p, q)
}
