package host

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// useWalker finds the uses in a tree. This file has what the languages share.
type useWalker struct {
	stmt *Stmt
	lang source.Lang
	uses []Use

	unsure      bool     // the place is in text that the compiler may not see
	varies      bool     // the statement may have other text, in which only its invariant names are sure to be
	unevaluated bool     // only the type or shape of the place is asked
	counters    []string // those of the implied do loops around the place
	update      update   // the one whose right side is being walked
}

// context says what becomes of an expression's value.
type context uint8

const (
	computed context = iota // it is an operand of arithmetic, or is converted to a number
	tested                  // it is a condition, or is dropped
	stored                  // it is kept in something whose type is not seen, and which may be a pointer
	pointer                 // it is kept in a pointer, or is an argument that may be one
	bound                   // a reference or a Fortran dummy argument may stand for it
)

func (w *useWalker) all(e *Expr, c context) []Use {
	if e == nil || w.stmt.Scope == nil {
		return nil
	}
	space := w.stmt.Scope.File.takeWorkspace()
	defer w.stmt.Scope.File.putWorkspace(space)
	w.uses = space.pendingUses[:0]
	w.value(e, c)
	space.pendingUses = w.uses
	return space.uses.Clone(space.arena, w.uses)
}

func (w *useWalker) values(list []*Expr, c context) {
	for _, e := range list {
		w.value(e, c)
	}
}

// flagged calls walk with one of the walker's flags set.
func flagged(flag *bool, walk func()) {
	was := *flag
	*flag = true
	walk()
	*flag = was
}

// value walks an expression whose value is taken.
func (w *useWalker) value(e *Expr, c context) {
	if e == nil {
		return
	}
	switch e.Kind {
	case NameExpr, MemberExpr, IndexExpr:
		w.read(e, c)
	case ParenExpr:
		if w.lang.IsFortran() { // there, parentheses make a copy
			c = computed
		}
		w.value(e.X, c)
	case KeywordExpr:
		w.value(e.X, c)
	case CallExpr:
		w.call(e)
	case AssignExpr:
		w.assignment(e)
	case UnaryExpr, PostfixExpr:
		w.unary(e, c)
	case BinaryExpr:
		w.binary(e, c)
	case ConditionalExpr:
		w.value(e.X, tested)
		w.value(e.Y, c)
		w.value(e.Z, c)
	case CastExpr:
		w.value(e.Y, computed)
		w.value(e.X, w.castContext(e.Y))
	case ListExpr:
		w.value(e.X, computed)
		w.values(e.Args, w.itemContext(e, c))
	case LambdaExpr:
		w.values(e.Args, computed)
		w.value(e.Y, tested)
	case DeclExpr:
		w.values(e.Args, computed)
		w.initializer(e)
	case ControlExpr:
		w.values([]*Expr{e.X, e.Y, e.Z}, tested)
	case CounterExpr:
		w.counter(e, func(item *Expr) { w.value(item, computed) })
	case ActionExpr:
		w.action(e)
	case OpaqueExpr:
		flagged(&w.unsure, func() { w.values(e.Args, computed) })
	default:
		for operand := range e.Operands() {
			w.value(operand, computed)
		}
	}
}

// read walks a variable, or a part of one, whose value is taken.
func (w *useWalker) read(e *Expr, c context) {
	op := ""
	if e == w.update.operand {
		op = w.update.op
	}
	if w.lang.IsFortran() {
		w.fortranRead(e, c, op)
	} else {
		w.access(e, w.cReading(e, c), op)
	}
}

// access walks an expression that stands for an object, and notes what is done to that.
func (w *useWalker) access(e *Expr, access Access, op string) {
	w.reach(e, Use{Expr: e, Access: access, Op: op})
}

// reach follows an access path down to its variable, and adds the use there.
func (w *useWalker) reach(e *Expr, use Use) {
	switch {
	case e.Kind == NameExpr:
		w.add(e, use)
	case e.isAccessStep():
		// The variable's use comes last, after those in all of its subscripts.
		use.Part = true
		before := len(w.uses)
		w.reach(e.X, use)
		var variable []Use
		if last := len(w.uses) - 1; last >= before && w.uses[last].Expr == use.Expr && len(e.Args) > 0 {
			variable, w.uses = []Use{w.uses[last]}, w.uses[:last]
		}
		w.subscripts(e)
		w.uses = append(w.uses, variable...)
	case w.lang.IsFortran():
		w.value(e, computed)
	default:
		w.cReach(e, use)
	}
}

func (w *useWalker) subscripts(e *Expr) {
	for _, subscript := range e.Args {
		if e.MayCall {
			w.fortranArgument(subscript, Read|Escape)
		} else {
			w.value(subscript, computed)
		}
	}
}

// add completes the use of a name.
func (w *useWalker) add(name *Expr, use Use) {
	use.Name, use.Span, use.name = name.Name, name.Span(), name
	d := w.stmt.DeclOf(name)
	if d != nil && d.isType() || slices.ContainsFunc(w.counters, func(counter string) bool { return w.lang.SameName(counter, name.Name) }) {
		return
	}
	use.Decl, use.Unsure = d, w.unsure || w.isMacro(name) || w.varies && name.Tokens[0].Flags&source.Invariant == 0
	switch {
	case w.unevaluated:
		use.Access, use.Op = Unevaluated, ""
	case d == nil, use.Access&Unevaluated != 0:
	case use.Access&Called != 0:
		if d.IsVariable() && !w.lang.IsFortran() {
			use.Access |= Read
		}
	case w.isConstant(d, use):
		use.Access = Read
	case w.lang.IsFortran() && d.Has(Pointer) && use.Access&Escape == 0: // it stands for its target
		use.Part = true
	}
	w.uses = append(w.uses, use)
}

// isConstant reports whether a use cannot change what it names, even though that seems to escape.
func (w *useWalker) isConstant(d *Decl, use Use) bool {
	if w.lang.IsFortran() {
		return d.Kind == NamedConstant || d.Kind == Enumerator
	}
	return use.Access&Write == 0 && (!d.IsVariable() && d.Kind != Imported || d.Has(Const) && !use.Part)
}

// isMacro reports whether a name is that of a macro that was not expanded, since #if arms differ on it.
func (w *useWalker) isMacro(name *Expr) bool {
	return !w.lang.IsFortran() && w.stmt.Scope.File.HasMacro(name.Name) && w.stmt.DeclOf(name) == nil
}

func (w *useWalker) assignment(e *Expr) {
	switch {
	case e.Op == "=>":
		w.fortranArgument(e.Y, Escape)
		w.association(e.X)
	case e.Op != "=":
		w.value(e.Y, computed)
		w.access(e.X, Read|Write, e.Op[:len(e.Op)-1])
	default:
		outer, access := w.update, Write
		if w.update = updateOf(e, w.lang); w.update.op != "" {
			access |= Read
		}
		op := w.update.op
		w.value(e.Y, w.targetContext(e.X))
		w.update = outer
		w.access(e.X, access, op)
	}
}

func (w *useWalker) unary(e *Expr, c context) {
	switch {
	case e.isStep():
		w.access(e.X, Read|Write, e.Op[:1])
	case e.isUnevaluated():
		flagged(&w.unevaluated, func() { w.value(e.X, computed) })
	case e.Op == "*":
		w.read(e, c)
	case e.Op == "&", e.Op == "%ref", e.Op == "%loc":
		w.access(e.X, Escape, "")
	case e.Op == "!":
		w.value(e.X, tested)
	case e.Op == "...", e.Op == "::":
		w.value(e.X, c)
	default:
		w.values(e.Args, pointer)
		w.value(e.X, computed)
	}
}

func (w *useWalker) binary(e *Expr, c context) {
	left, right := computed, computed
	switch {
	case w.lang.IsFortran():
	case e.Op == ",":
		left, right = tested, c
	case e.Op == "&&", e.Op == "||":
		left, right = tested, tested
	case (e.Op == "+" || e.Op == "-") && c >= stored: // it may add an offset to an array
		left = min(c, pointer)
	case e.Op == ">>" && w.isExtraction(e, c):
		left, right = tested, bound
	}
	w.value(e.X, left)
	w.value(e.Y, right)
}

func (w *useWalker) call(e *Expr) {
	callee := e.X.Unparen()
	switch {
	case callee.Kind == NameExpr:
		w.add(callee, Use{Expr: callee, Access: Called})
	case callee.Kind == MemberExpr && w.lang.IsFortran():
		w.access(callee.X, Escape, "")
	default:
		w.access(callee, Escape, "")
	}
	w.value(e.Y, computed)
	walk := w.cArguments
	if w.lang.IsFortran() {
		walk = w.fortranArguments
	}
	if w.mayBeMacro(callee) {
		flagged(&w.unsure, func() { w.values(e.Args, bound) })
	} else {
		walk(callee, e.Args)
	}
}

// mayBeMacro reports whether a callee is a macro that was not expanded, or is spelled as macros are and is not declared.
func (w *useWalker) mayBeMacro(callee *Expr) bool {
	if callee.Kind != NameExpr || !w.stmt.Scope.File.Preprocessed() || w.stmt.DeclOf(callee) != nil {
		return false
	}
	if w.lang.IsFortran() {
		return scan.InCapitals(callee.Name) && intrinsicKind(callee.Name) == notIntrinsic && !isRuntimeRoutine(callee.Name) &&
			!w.stmt.callsSubroutine(callee)
	}
	name := callee.Name
	return w.isMacro(callee) || scan.InCapitals(name) || name == "assert" || strings.HasPrefix(name, "va_")
}
