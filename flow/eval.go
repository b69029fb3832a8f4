package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/flow/internal/ilp"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// This file gives expressions their values, their locations and, for tests, their constraints. It makes no events.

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

// locate returns the location that an expression names. Its Variable is nil if that is not known.
func (w *walker) locate(e *host.Expr) Location {
	switch e = e.Unparen(); {
	case e == nil:
	case e.Kind == host.NameExpr:
		return w.locateName(e)
	case e.Kind == host.MemberExpr && e.X.Name == "this" && e.X.Kind == host.NameExpr:
		if d := w.declOf(&host.Expr{Kind: host.NameExpr, Name: e.Name, Tokens: e.Tokens}); d != nil && d.Kind == host.Member {
			return Location{Variable: w.variable(d)}
		}
	case e.Is(host.MemberExpr, "->"):
		return w.then(w.pointee(e.X), step{member: e.Name})
	case e.Kind == host.MemberExpr:
		return w.then(w.locate(e.X), step{member: w.lang.Fold(e.Name)})
	case e.Is(host.UnaryExpr, "*"):
		return w.pointee(e.X)
	case e.Is(host.IndexExpr, "("):
		return w.element(e)
	case e.Kind == host.IndexExpr && w.lang.IsFortran(), len(e.Args) != 1 && e.Kind == host.IndexExpr:
	case e.Kind == host.IndexExpr && e.Args[0].Kind == host.SectionExpr:
		return w.withSection(w.pointee(e.X), e.Args[0])
	case e.Kind == host.IndexExpr:
		return w.offset(w.pointee(e.X), w.eval(e.Args[0]))
	}
	return Location{}
}

func (w *walker) locateName(e *host.Expr) Location {
	d := w.declOf(e)
	if d == nil || !d.IsVariable() && d.Kind != host.Associate {
		return Location{}
	}
	v := w.variable(d)
	if target, isAlias := w.aliases[v]; isAlias {
		return target
	}
	return Location{Variable: v}
}

// pointee returns the location that a C pointer points to, or the first element of an array.
func (w *walker) pointee(e *host.Expr) Location {
	switch e = e.Unparen(); {
	case e == nil:
		return Location{}
	case e.Is(host.UnaryExpr, "&"):
		return w.locate(e.X)
	case e.Kind == host.CastExpr: // it may change the size of an element, so only the start stays known
		if target := w.pointee(e.X); !target.HasSubscripts() || e.X.Unparen().Kind == host.NameExpr && w.shapeOf(e.X).Rank == 1 {
			return w.recast(target, e)
		}
		return Location{}
	case e.Is(host.BinaryExpr, "+") && w.isAddress(e.Y):
		return w.offset(w.pointee(e.Y), w.eval(e.X))
	case e.Is(host.BinaryExpr, "+"):
		return w.offset(w.pointee(e.X), w.eval(e.Y))
	case e.Is(host.BinaryExpr, "-"):
		return w.offset(w.pointee(e.X), poly{}.minus(w.eval(e.Y)))
	case e.Kind == host.CallExpr && w.isAllocation(e):
		return w.at(Location{Variable: &Variable{born: w.tick(), hash: w.nextHash(), heap: true, allocated: true}}, false)
	case w.isFirstElement(e):
		return w.at(w.locate(e.X.X), false)
	}
	l, shape := w.locate(e), w.shapeOf(e)
	switch {
	case l.Variable == nil:
	case shape.IsArray(), w.lang == source.CPP && w.isSequence(e):
		return w.at(l, false)
	case l.IsWhole() && w.values[l.Variable].target.Variable != nil:
		return w.values[l.Variable].target
	case !shape.IsPointer() && w.lang != source.C: // a class may define the operator in any way
	case l.IsWhole():
		return w.targetOf(l.Variable)
	default:
		return w.at(l, true)
	}
	return Location{}
}

// recast returns the location that a cast pointer points to, in units of the cast's type.
func (w *walker) recast(target Location, cast *host.Expr) Location {
	last, from := len(target.path)-1, w.shapeOf(cast.X).Decl
	if last < 0 || target.path[last].member != "" || from == nil {
		return target
	}
	element := func(text string) string { return strings.Trim(strings.ReplaceAll(text, "const", ""), "* ") }
	to := element(cast.Y.String())
	if to == element(from.TypeText()) {
		return target
	}
	moved := target.path[last]
	moved.unit = uint32(scan.Hash(to))
	return w.then(Location{target.Variable, target.path[:last]}, moved)
}

func (w *walker) isAllocation(call *host.Expr) bool {
	r := w.routineOf(w.stmt.CallOf(call), w.declOf(call.X.Unparen()))
	return r != nil && r.role == allocates
}

func (w *walker) isAddress(e *host.Expr) bool {
	shape := w.shapeOf(e)
	return shape.IsArray() || shape.IsPointer() || w.isFirstElement(e)
}

// isFirstElement reports whether an expression gives a pointer or an iterator to the start of a C++ container.
func (w *walker) isFirstElement(e *host.Expr) bool {
	return e.Is(host.CallExpr) && e.X.Is(host.MemberExpr, ".") && (e.X.Name == "data" || e.X.Name == "begin") && w.isSequence(e.X.X)
}

// targetOf returns the location that a pointer variable points to.
func (w *walker) targetOf(pointer *Variable) Location {
	known, isSet := w.values[pointer]
	switch {
	case pointer.Threadprivate:
		return Location{}
	case !isSet && pointer.Original == nil:
		return w.at(Location{Variable: pointer}, true)
	case known.target.Variable == nil:
		born, _ := known.origin()
		if !isSet {
			known.poly, born = w.fresh(0), pointer.born
		}
		known.target = w.unknownMemory(pointer, born)
		w.values[pointer] = known
	}
	return known.target
}

// withSection returns the elements of a C array section, which starts at a location.
func (w *walker) withSection(first Location, e *host.Expr) Location {
	index := w.newSymbol(counter, 0, w.tick(), w.nextHash())
	if e.Y != nil {
		index.operands = []poly{w.eval(e.Y).minus(number(1))}
	}
	lower := poly{}
	if e.X != nil {
		lower = w.eval(e.X)
	}
	l := w.offset(first, lower.plus(index.poly()))
	if l.Variable != nil {
		l.path[len(l.path)-1].subscripts[0].section = index
	}
	return l
}

// element returns the location of a Fortran element, section or substring.
func (w *walker) element(e *host.Expr) Location {
	array, shape := w.locate(e.X), w.shapeOf(e.X)
	if shape.Decl != nil && shape.Decl.Rank == 0 && shape.Decl.Kind != host.Associate || e.X.Is(host.IndexExpr) {
		if len(e.Args) != 1 || e.Args[0].Kind != host.SectionExpr { // it is no substring
			return Location{}
		}
	}
	subscripts := w.subscripts.Take(w.arena, len(e.Args))
	for i, arg := range e.Args {
		switch {
		case arg.Kind == host.SectionExpr:
			subscripts[i] = w.section(arg, w.lowerBound(shape.Decl, i))
		case arg.Kind == host.ListExpr, w.shapeOf(arg).IsArray():
			subscripts[i].poly = w.fresh(0)
		default:
			subscripts[i].poly = w.eval(arg)
		}
	}
	if last := len(array.path) - 1; e.X.Kind == host.NameExpr && last >= 0 && array.path[last].member == "" {
		return w.within(array, subscripts, func(int) poly { return number(1) }) // of an associate name or a pointer
	}
	return w.then(array, step{subscripts: subscripts})
}

// within returns the part of a section that some subscripts pick. They count from the given lower bounds.
func (w *walker) within(section Location, subscripts []subscript, lower func(dimension int) poly) Location {
	last := len(section.path) - 1
	picked, used := slices.Clone(section.path[last].subscripts), 0
	for i, index := range picked {
		if index.section == nil {
			continue
		} else if used == len(subscripts) {
			return Location{}
		}
		picked[i] = subscript{index.substitute(func(s *symbol) poly {
			if s == index.section {
				return subscripts[used].minus(lower(used))
			}
			return s.poly()
		}), subscripts[used].section}
		used++
	}
	if used < len(subscripts) {
		return Location{}
	}
	return w.then(Location{section.Variable, section.path[:last]}, step{subscripts: picked})
}

// section returns the subscript that runs through "lower:upper:stride". first stands for a lower bound that is left out.
func (w *walker) section(e *host.Expr, first poly) subscript {
	index, stride := w.newSymbol(counter, 0, w.tick(), w.nextHash()), number(1)
	if e.X != nil {
		first = w.eval(e.X)
	}
	if e.Z != nil {
		stride = w.eval(e.Z)
	}
	if e.Y != nil {
		last := w.eval(e.Y).minus(first)
		if !stride.equals(number(1)) {
			last = divide(last, stride)
		}
		index.operands = []poly{last}
	}
	return subscript{first.plus(stride.times(index.poly())), index}
}

// lowerBound returns that of a dimension of a Fortran array, whose declaration may be nil.
func (w *walker) lowerBound(d *host.Decl, dimension int) poly {
	if d == nil || dimension >= int(d.Rank) {
		return number(1)
	}
	bounds := w.boundsOf(d)
	if dimension >= len(bounds) || !bounds[dimension].Is(host.SectionExpr) || bounds[dimension].X == nil {
		return number(1)
	}
	lower := bounds[dimension].X
	if n, known := d.Stmt.Eval(lower.Tokens).Int64(); known {
		return number(n)
	} else if d.Scope.Func == w.Func && d.File() == w.File.Host {
		return w.eval(lower)
	}
	return apply(d.Name + ":" + lower.String())
}

// boundsOf is [host.Decl.Bounds], but parses them only once.
func (a *Analysis) boundsOf(d *host.Decl) []*host.Expr {
	bounds, known := a.bounds[d]
	if !known {
		bounds = d.Bounds()
		a.bounds[d] = bounds
	}
	return bounds
}
