package flow

import (
	"slices"
	"strconv"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/flow/internal/ilp"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file gives expressions their values and, for conditions, their constraints. It makes no events.

// constraint compares a value with zero.
type constraint struct {
	poly
	relation ilp.Relation
}

const zero, nonZero = ilp.Zero, ilp.NotZero

// eval returns the value of an expression, which may be nil.
func (w *walker) eval(e *host.Expr) poly {
	switch e = e.Unparen(); {
	case e == nil:
	case e.Kind == host.LiteralExpr:
		return w.constant(e)
	case e.Kind == host.NameExpr, e.Kind == host.MemberExpr, e.Kind == host.IndexExpr && !e.MayCall, e.Is(host.UnaryExpr, "*"):
		return w.designatorValue(e)
	case e.Kind == host.CallExpr || e.MayCall:
		if result, known := w.callResults[e]; known {
			return result
		}
		return w.libraryValue(e)
	case e.Kind == host.CastExpr, e.Is(host.UnaryExpr, "+"), e.Kind == host.KeywordExpr:
		return w.eval(e.X)
	case e.Is(host.UnaryExpr, "-"):
		return poly{}.minus(w.eval(e.X))
	case e.Is(host.UnaryExpr, "sizeof", "alignof"):
		return w.constant(e)
	case e.Is(host.UnaryExpr, "new"):
		return w.fresh(fromAllocation)
	case e.Kind == host.BinaryExpr:
		return arithmetic(e.Op, w.eval(e.X), w.eval(e.Y))
	case e.Kind == host.ConditionalExpr && extremeOf(e, w.lang) != "":
		return apply(extremeOf(e, w.lang), w.eval(e.Y), w.eval(e.Z))
	case e.Is(host.UnaryExpr, "!", "~"), e.Kind == host.ConditionalExpr, e.Kind == host.ListExpr:
		return apply(e.Op, w.evalAll(slices.Collect(e.Operands()))...)
	case e.Kind == host.AssignExpr, e.Kind == host.PostfixExpr, e.Is(host.UnaryExpr, "++", "--"):
		if w.isShared(w.locate(e.X)) { // each thread draws another value, if that is no race
			return w.fresh(fromThread)
		}
	}
	return w.fresh(0)
}

// extremeOf returns "min" or "max" if a conditional expression is one of those, as "a < b ? a : b" is, and otherwise "".
func extremeOf(e *host.Expr, lang source.Lang) string {
	test := e.X.Unparen()
	if !test.Is(host.BinaryExpr, "<", "<=", ">", ">=") || e.Y == nil {
		return ""
	}
	inOrder := test.X.Equal(e.Y, lang) && test.Y.Equal(e.Z, lang)
	if !inOrder && (!test.X.Equal(e.Z, lang) || !test.Y.Equal(e.Y, lang)) {
		return ""
	} else if inOrder == (test.Op[0] == '<') {
		return "min"
	}
	return "max"
}

func (w *walker) isShared(l Location) bool {
	team := w.innermostTeam()
	return team != nil && l.Variable != nil && team.Shares(l.Variable)
}

func (w *walker) evalAll(list []*host.Expr) []poly {
	values := make([]poly, len(list))
	for i, e := range list {
		values[i] = w.eval(e)
	}
	return values
}

// constant returns the value of an expression that is the same on every thread.
func (w *walker) constant(e *host.Expr) poly {
	if len(e.Tokens) == 1 {
		// A macro such as "#define thread_id() 0" is the stub for builds without OpenMP.
		if t := e.Tokens[0]; t.Flags&source.FromMacro != 0 && w.takesNoArguments(t.Span) {
			if w.innermostTeam() == nil && w.depth == 0 {
				return w.fresh(0)
			}
			return w.fresh(fromThread)
		}
		if n, err := strconv.ParseInt(e.Tokens[0].Text, 10, 30); err == nil && (n == 0 || e.Tokens[0].Text[0] != '0') {
			return number(n)
		}
	}
	var key constantKey
	switch {
	case len(e.Tokens) > 1:
		return w.evaluated(e)
	case e.Kind == host.LiteralExpr:
		key = constantKey{text: e.Tokens[0].Text, lang: w.lang}
	case w.declOf(e) != nil:
		key = constantKey{text: e.Name, decl: w.declOf(e), file: w.File, cond: w.stmt.Cond}
	default:
		return w.evaluated(e)
	}
	value, known := w.constants[key]
	if !known {
		value = w.evaluated(e)
		w.constants[key] = value
	}
	return value
}

// constantKey holds all that the value of a literal, or of a declared constant, depends on.
type constantKey struct {
	text string
	lang source.Lang
	decl *host.Decl
	file *ast.File
	cond *host.Cond
}

// evaluated returns a constant's number, or else a symbol that its text names.
func (w *walker) evaluated(e *host.Expr) poly {
	if n, known := w.stmt.Eval(e.Tokens).Int64(); known && max(n, -n) < maxCoefficient {
		return number(n)
	}
	return apply(w.lang.Fold(e.String()))
}

// takesNoArguments reports whether the use of a macro is its name and empty parentheses.
func (w *walker) takesNoArguments(use source.Span) bool {
	const closer = 2
	i := 0
	for t := range scan.CTokens(w.File.Source.Slice(use), use.Start) {
		if i == closer {
			return t.Text == ")"
		}
		i++
	}
	return false
}

func (w *walker) designatorValue(e *host.Expr) poly {
	if e.Kind == host.NameExpr {
		switch d := w.declOf(e); {
		case d == nil && e.Name != "this" || d != nil && d.Kind == host.Imported:
			s := derived(operation, w.lang.Fold(e.Name))
			return w.unseenName(s)
		case d == nil, !d.IsVariable() && d.Kind != host.Associate:
			return w.constant(e)
		case d.Has(host.Const) && d.Has(host.Static):
			return w.constant(e)
		}
	}
	l := w.locate(e)
	if w.locks != nil && w.isSeenUnderLock(l) { // it may be the thread's turn, or its share of the work
		return w.fresh(fromThread)
	}
	return w.load(l)
}

// isSeenUnderLock reports whether the locks that are held may keep other threads from a location.
func (w *walker) isSeenUnderLock(l Location) bool {
	if team := w.innermostTeam(); team != nil {
		return team.Shares(l.Variable) && w.locks.length() > team.Start.locks.length()
	}
	// Of a callee's parameters, only what a pointer leads to is likely to be what the lock protects.
	return w.purpose == asCallee && l.Variable != nil && l.Variable.born == 0 && (l.Variable.Static || !l.IsWhole())
}

// unseenName returns the value of a name whose declaration is not seen. It may be threadprivate, so it is each
// thread's own.
func (w *walker) unseenName(s *symbol) poly {
	return (&symbol{kind: operation, name: s.name, hash: s.hash, taint: fromUnseen, born: w.tick()}).poly()
}

func arithmetic(op string, a, b poly) poly {
	isShift := b.isConstant() && b.constant >= 0 && b.constant < 30
	switch {
	case op == "+":
		return a.plus(b)
	case op == "-":
		return a.minus(b)
	case op == "*":
		return a.times(b)
	case op == "/":
		return divide(a, b)
	case op == "%":
		return remainder(a, b)
	case op == ",":
		return b
	case op == "<<" && isShift:
		return a.times(number(1 << b.constant))
	case op == ">>" && isShift:
		return divide(a, number(1<<b.constant))
	case op == "&" && b.isConstant() && b.constant > 0 && b.constant&(b.constant+1) == 0:
		return remainder(a, number(b.constant+1))
	}
	return apply(op, a, b)
}

// constraints returns what is sure where a test has the given truth.
func (w *walker) constraints(test *host.Expr, truth bool) []constraint {
	return w.constraintsWithin(test, truth, maxOperators)
}

// maxOperators bounds the chain of "&&" or "||" that is taken apart. Each operand stands under the tests of all
// before it, so a chain costs the square of its length.
const maxOperators = 32

// constraintsWithin is [walker.constraints], but takes apart only so many levels of "&&" and "||".
func (w *walker) constraintsWithin(test *host.Expr, truth bool, operators int) []constraint {
	test = test.Unparen()
	switch {
	case test == nil:
		return nil
	case test.Is(host.UnaryExpr, "!"):
		return w.constraintsWithin(test.X, !truth, operators)
	case operators == 0 && test.Is(host.BinaryExpr, "&&", "||"): // The rest may let only one worker in.
		w.cuts.note(w.stmt.Head, "the test joins more than %d conditions", maxOperators+1)
		return []constraint{{w.fresh(fromCounter), nonZero}}
	case truth && test.Is(host.BinaryExpr, "&&"), !truth && test.Is(host.BinaryExpr, "||"):
		return append(w.constraintsWithin(test.X, truth, operators-1), w.constraintsWithin(test.Y, truth, operators-1)...)
	}
	var difference poly
	op := "!="
	if test.Is(host.BinaryExpr, "==", "!=", "<", "<=", ">", ">=") {
		op, difference = test.Op, w.eval(test.X).minus(w.eval(test.Y))
	} else {
		difference = w.eval(test)
	}
	if len(difference.terms) == 1 && op == "!=" && difference.constant == 0 { // a variable may hold a comparison
		if s := difference.terms[0].monomial[0]; opposites[s.name] != "" && difference.equals(s.poly()) {
			op, difference = s.name, s.operands[0].minus(s.operands[1])
		}
	}
	if _, tainted := difference.origin(); tainted != 0 && (w.isAddress(test) || test.Kind == host.BinaryExpr && w.isAddress(test.X)) {
		difference = w.fresh(0) // a test for a null pointer does not tell threads apart
	}
	if w.purpose == asSketch && difference.isConstant() { // a statement that the sketch leaves out may change it
		return nil
	}
	if !truth {
		op = opposites[op]
	}
	switch op {
	case "==":
		return []constraint{{difference, zero}}
	case "!=":
		return []constraint{{difference, nonZero}}
	case "<", "<=":
		difference = poly{}.minus(difference)
	}
	if len(op) == 1 {
		difference = difference.minus(number(1))
	}
	return []constraint{{poly: difference}}
}

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
