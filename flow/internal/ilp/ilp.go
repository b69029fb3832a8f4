// Package ilp decides whether a small system of linear constraints has a solution in integers.
//
// It takes the steps of the Omega test. The GCD test and a change of variables remove the equations exactly.
// Fourier-Motzkin elimination then projects the inequalities, and a search through the projections finds a point.
// So a yes always rests on a solution, while a no may also mean that the system was too large.
package ilp

import (
	"slices"
	"sync"

	"github.com/ompfront/ompfront/internal/arena"
)

// Relation is how a constraint compares its sum with zero.
type Relation uint8

// The relations.
const (
	AtLeastZero Relation = iota
	Zero
	NotZero
)

// Constraint relates a sum to zero. Row has the constant first, and then the coefficient of each variable.
type Constraint struct {
	Row      []int64
	Relation Relation
}

const (
	maxCoefficient = 1 << 30 // so that no product of two overflows
	maxRows        = 256
	maxSteps       = 4096
)

// Solvable reports whether the constraints surely have a solution. All rows must have the same length, and they are
// overwritten.
func Solvable(constraints []Constraint) bool {
	if len(constraints) == 0 {
		return true
	} else if !removeEquations(constraints) {
		return false
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.cells.Rewind()
	s.lists.Rewind()
	s.steps, s.notZero, s.point = maxSteps, s.notZero[:0], s.cells.Take(nil, len(constraints[0].Row))
	clear(s.point)
	s.point[0] = 1
	inequalities := s.listOf(nil, len(constraints)+2)
	for _, c := range constraints {
		ok := true
		switch c.Relation {
		case AtLeastZero:
			inequalities, ok = with(inequalities, c.Row)
		case NotZero:
			s.notZero, ok = append(s.notZero, c.Row), slices.ContainsFunc(c.Row, func(n int64) bool { return n != 0 })
		case Zero:
		}
		if !ok {
			return false
		}
	}
	return s.branch(inequalities)
}

type search struct {
	steps   int
	notZero [][]int64
	point   []int64 // the last solution; it starts with 1, for the constant

	cells arena.Slab[int64]
	lists arena.Slab[[]int64]
}

// searches holds finished searches, so that their memory is reused.
var searches = sync.Pool{New: func() any { return new(search) }}

// listOf returns a copy of some rows, with room for more.
func (s *search) listOf(rows [][]int64, more int) [][]int64 {
	return append(s.lists.Take(nil, len(rows)+more)[:0], rows...)
}

// branch solves the inequalities. If the solution breaks a "not zero", it tries each side of that.
func (s *search) branch(inequalities [][]int64) bool {
	if s.steps--; s.steps < 0 {
		return false
	}
	var room [12][][]int64
	if bounds, ok := s.project(room[:], inequalities); !ok || !s.choose(bounds, 1) {
		return false
	}
	i := slices.IndexFunc(s.notZero, func(row []int64) bool { return dot(row, s.point) == 0 })
	if i < 0 {
		return true
	}
	for _, sign := range [...]int64{1, -1} {
		side := s.combine(sign, s.notZero[i], 0, s.notZero[i])
		side[0]--
		if narrowed, ok := with(s.listOf(inequalities, 1), side); ok && s.branch(narrowed) {
			return true
		}
	}
	return false
}

func dot(row, point []int64) (sum int64) {
	for i, value := range point {
		sum += row[i] * value
	}
	return sum
}

func (s *search) combine(a int64, x []int64, b int64, y []int64) []int64 {
	sum := s.cells.Take(nil, len(x))
	for i := range sum {
		sum[i] = a*x[i] + b*y[i]
	}
	return sum
}

func isLarge(n int64) bool { return n > maxCoefficient || n < -maxCoefficient }

// removeEquations changes the variables so that each equation holds by itself. It reports whether that could be done.
func removeEquations(all []Constraint) bool {
	for _, equation := range all {
		for e := equation.Row; equation.Relation == Zero; {
			if slices.ContainsFunc(all, func(c Constraint) bool { return slices.ContainsFunc(c.Row, isLarge) }) {
				return false
			}
			// Euclid's algorithm on the columns leaves the equation with one variable.
			pivot, others := smallestCoefficient(e)
			if others {
				for v := 1; v < len(e); v++ {
					if q := e[v] / e[pivot]; v != pivot && q != 0 {
						for _, c := range all {
							c.Row[v] -= q * c.Row[pivot]
						}
					}
				}
				continue
			}
			if pivot == 0 && e[0] != 0 || pivot > 0 && e[0]%e[pivot] != 0 {
				return false
			} else if pivot > 0 {
				value := -e[0] / e[pivot]
				for _, c := range all {
					c.Row[0], c.Row[pivot] = c.Row[0]+value*c.Row[pivot], 0
				}
			}
			break
		}
	}
	return true
}

// smallestCoefficient returns the variable whose coefficient is nearest to zero but is not, or 0, and whether the
// row has other variables.
func smallestCoefficient(row []int64) (pivot int, others bool) {
	for v := 1; v < len(row); v++ {
		if row[v] != 0 {
			if others = pivot > 0; !others || abs(row[v]) < abs(row[pivot]) {
				pivot = v
			}
		}
	}
	return pivot, others
}

func abs(n int64) int64 { return max(n, -n) }

// project eliminates the variables from the last to the first. For each it returns the rows that bound it, given
// values for those before it. ok is false if there is no solution, or if there are too many rows.
func (s *search) project(room [][][]int64, rows [][]int64) (bounds [][][]int64, ok bool) {
	width := len(s.point)
	bounds, rows = slices.Grow(room[:0], width)[:width], s.listOf(rows, 2)
	all := s.listOf(nil, 2*len(rows)) // the bounds lie in it, one variable's after another's
	for v := width - 1; v > 0; v-- {
		start := len(all)
		rows = slices.DeleteFunc(rows, func(row []int64) bool {
			if row[v] != 0 {
				all = append(all, row)
			}
			return row[v] != 0
		})
		bounds[v] = all[start:]
		for i, row := range bounds[v] {
			for _, other := range bounds[v][:i] {
				if (other[v] > 0) == (row[v] > 0) {
					continue
				}
				if rows, ok = with(rows, s.combine(abs(other[v]), row, abs(row[v]), other)); !ok || len(rows) > maxRows {
					return nil, false
				}
			}
		}
	}
	return bounds, true
}

// choose seeks values for the variables from v on, within their bounds.
func (s *search) choose(bounds [][][]int64, v int) bool {
	if v == len(s.point) {
		return true
	}
	first, step, count := candidates(bounds[v], s.point[:v])
	for i := range count {
		if s.steps--; s.steps < 0 {
			break
		}
		if s.point[v] = first + i*step; s.choose(bounds, v+1) {
			return true
		}
	}
	return false
}

// candidates returns the values to try for the variable after those of a point, given the rows that bound it.
func candidates(bounds [][]int64, point []int64) (first, step, count int64) {
	const most, none = 32, int64(1) << 61
	if len(bounds) == 0 {
		return 0, 1, 1
	}
	lower, upper, v := -none, none, len(point)
	for _, row := range bounds {
		if sum := dot(row, point); row[v] > 0 {
			lower = max(lower, -floorDiv(sum, row[v]))
		} else {
			upper = min(upper, floorDiv(sum, -row[v]))
		}
	}
	if first, step = lower, 1; lower == -none {
		first, step = upper, -1
	}
	if isLarge(first) {
		return 0, 1, 0
	}
	return first, step, min(upper-lower+1, most)
}

func floorDiv(a, b int64) int64 {
	if a < 0 {
		return -((-a + b - 1) / b)
	}
	return a / b
}

// with adds an inequality to others, after dividing it by the GCD of its coefficients. One that always holds or that
// another implies is left out. ok is false if it never holds, or is too large.
func with(rows [][]int64, row []int64) (_ [][]int64, ok bool) {
	var divisor int64
	for _, c := range row[1:] {
		for c = abs(c); c != 0 && divisor != 1; {
			divisor, c = c, divisor%c
		}
	}
	if divisor == 0 {
		return rows, row[0] >= 0
	} else if divisor > 1 {
		for i := range row {
			row[i] = floorDiv(row[i], divisor)
		}
	}
	if i := slices.IndexFunc(rows, func(other []int64) bool { return slices.Equal(other[1:], row[1:]) }); i < 0 {
		rows = append(rows, row)
	} else if row[0] < rows[i][0] {
		rows[i] = row
	}
	return rows, !slices.ContainsFunc(row, isLarge)
}
