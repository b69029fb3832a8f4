package ast

import (
	"math"
	"strconv"
	"strings"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/source"
)

// LoopDepth returns how many nested loops the directive asks for, by its name and by collapse, ordered, sizes
// and permutation. It is 0 for a directive that takes no loop, and 1 for fuse, whose looprange counts loops
// side by side.
//
// eval gives the value of a constant expression; nil evaluates only literals. If a value is not known or a macro
// may hide a clause, known is false and depth is the least that the directive can ask for.
func (d *Directive) LoopDepth(eval func(*Expr) (int64, bool)) (depth int, known bool) {
	if d.Category() != directives.Looping {
		return 0, true
	}
	if eval == nil {
		eval = func(e *Expr) (int64, bool) { return e.literal(d.Lang.IsFortran()) }
	}
	depth, known = 1, true
	if d.Name.Is(directives.Interchange) {
		depth = 2
	}
	for _, c := range d.Clauses {
		switch c.Kind {
		case directives.ClauseCollapse, directives.ClauseOrdered:
			n, ok := int64(1), len(c.Args) == 0
			if e := c.Expr(); e != nil {
				n, ok = eval(e)
			}
			if ok {
				depth = max(depth, int(min(max(n, 1), math.MaxInt32)))
			}
			known = known && ok
		case directives.ClauseSizes, directives.ClausePermutation:
			depth = max(depth, len(c.Args))
			known = known && first[*Bad](c.Args) == nil
		case 0:
			known = known && first[*Opaque](c.Args) == nil
		}
	}
	return depth, known
}

// Int64 returns the value of an expression that is one integer literal, perhaps with a sign or in parentheses.
// It reports false for any other expression, and if e is nil.
// A leading zero means octal, as in C.
func (e *Expr) Int64() (int64, bool) { return e.literal(false) }

func (e *Expr) literal(fortran bool) (int64, bool) {
	if e == nil {
		return 0, false
	}
	tokens, sign := e.Tokens, int64(1)
	for len(tokens) > 1 {
		switch last := len(tokens) - 1; {
		case tokens[0].Text == "(" && tokens[last].Text == ")":
			tokens = tokens[1:last]
		case tokens[0].Text == "-":
			tokens, sign = tokens[1:], -sign
		case tokens[0].Text == "+":
			tokens = tokens[1:]
		default:
			return 0, false
		}
	}
	if len(tokens) == 0 || tokens[0].Kind != source.Number {
		return 0, false
	}
	digits, base := strings.ReplaceAll(strings.TrimRight(tokens[0].Text, "uUlLzZ"), "'", ""), 0
	if before, _, hasKind := strings.Cut(digits, "_"); hasKind || fortran {
		digits, base = before, 10
	}
	n, err := strconv.ParseInt(digits, base, 64)
	return sign * n, err == nil
}
