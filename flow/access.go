package flow

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/source"
)

// This file makes the events of one statement's expressions.

// expression is what the walk must know of a tree before it takes its uses in order.
type expression struct {
	assignments map[*host.Expr]*host.Expr // by their targets
	guarded     map[*host.Expr]*host.Expr // for each name or call in an operand that may be skipped, the test
	calls       []*host.Expr              // inner ones first
	declared    []*host.Expr
}

func (x *expression) scan(e, test *host.Expr) {
	if test != nil {
		x.guarded[e] = test
	}
	if e.Kind == host.NameExpr || e.Kind == host.LiteralExpr {
		return
	}
	maySkip := e.Kind == host.ConditionalExpr || e.Is(host.BinaryExpr, "&&", "||")
	for operand := range e.Operands() {
		switch {
		case e.Is(host.UnaryExpr, "sizeof"):
		case maySkip && operand != e.X:
			x.scan(operand, e)
		default:
			x.scan(operand, test)
		}
	}
	switch {
	case e.Kind == host.AssignExpr, e.Kind == host.PostfixExpr, e.Is(host.UnaryExpr, "++", "--"):
		x.assignments[e.X] = e
	case e.Kind == host.CallExpr || e.MayCall:
		x.calls = append(x.calls, e)
	case e.Kind == host.DeclExpr:
		x.declared = append(x.declared, e)
	}
}

// head walks a statement's own expressions or, if part is not nil, just that one of them.
func (w *walker) head(s *host.Stmt, part *host.Expr) {
	w.stmt = s
	tree, uses := s.Expr(), w.facts.sharing.Uses(s)
	if part == nil || !tree.Is(host.ControlExpr) || part == tree.X {
		for _, d := range s.Decls {
			if s.Kind != host.Concurrent && s.Kind != host.Construct || d.Kind == host.Associate {
				if !w.lang.IsFortran() || d.Scope.Stmt != nil && d.Scope.Stmt.Kind != host.Function {
					w.declare(d)
				}
			}
		}
	}
	if part != nil && part != tree {
		tree, uses = part, s.UsesIn(part)
	}
	w.tree(tree, uses)
}

// tree makes the events of an expression, given its uses.
func (w *walker) tree(tree *host.Expr, uses []host.Use) {
	if tree == nil {
		return
	}
	if e := tree.Unparen(); e.Is(host.BinaryExpr, ",", "&&", "||") && !w.lang.IsFortran() && w.sequence(e) {
		return
	}
	w.noteDecls(uses)
	x := &w.scanned
	*x = expression{arena.Emptied(x.assignments), arena.Emptied(x.guarded), x.calls[:0], x.declared[:0]}
	x.scan(tree, nil)
	// Reads come first, then the calls, and last the assignments, which may store what the calls return.
	followed := w.planCalls(x.calls)
	for _, use := range uses {
		if use.Access&host.Escape != 0 && followed.covers(use) {
			use.Access = 0
		}
		if w.stmt.Kind == host.Return && use.Expr == tree.Unparen() && w.returnsReference() {
			use.Access = host.Escape
		}
		if use.Access&(host.Called|host.Unevaluated) == 0 && !w.isIdleRead(use) {
			w.under(x.guarded[use.Expr], use.Expr, func() { w.read(use) })
		}
	}
	for _, call := range followed {
		w.under(x.guarded[call.expr], call.expr, func() { w.call(call) })
	}
	for _, use := range uses {
		if use.Access&host.Write != 0 {
			w.under(x.guarded[use.Expr], use.Expr, func() { w.write(use, x.assignments[use.Expr]) })
		}
	}
	for _, e := range x.declared {
		w.initialize(e)
	}
}

// isIdleRead reports whether a use only reads a variable that a sketch or a summary has no need of: nobody else can
// write it. Most uses are of this kind.
func (w *walker) isIdleRead(use host.Use) bool {
	d := use.Decl
	switch {
	case w.purpose == inFull, d == nil, !d.IsVariable(), use.Access&^host.Write != host.Read, use.Part, use.Unsure:
		return false
	case d.Has(host.Reference), d.Has(host.Pointer) && w.lang.IsFortran(): // it may stand for another
		return false
	case w.purpose == asCallee:
		return d.Kind == host.Variable && d.Scope.Func == w.Func && !d.Has(host.Static)
	}
	team := w.innermostTeam()
	return d.Has(host.Const) && d.Pointers == 0 || team != nil && !team.Shares(w.variable(d))
}

func (w *walker) returnsReference() bool {
	return w.Func != nil && slices.ContainsFunc(w.Func.Stmt.Decls, func(d *host.Decl) bool { return d.Kind == host.FuncName && d.Has(host.Reference) })
}

// sequence takes the operands of ",", "&&" or "||" one after another, if one may use what an earlier one assigns. It
// reports whether it has.
func (w *walker) sequence(e *host.Expr) bool {
	const longest = 256 // tokens, since each operand's uses are found anew
	if len(e.Tokens) > longest || !e.X.Contains(func(part *host.Expr) bool { return part.Kind == host.AssignExpr || w.maySetFor(part, e) }) {
		return false
	}
	w.tree(e.X, w.stmt.UsesIn(e.X))
	second := func() { w.tree(e.Y, w.stmt.UsesIn(e.Y)) }
	if e.Op == "," {
		second()
	} else {
		w.under(e, e.Y, second)
	}
	return true
}

// maySetFor reports whether an expression is a call that may set a variable which an operator's second operand names,
// as in "get(&x) && x > 0".
func (w *walker) maySetFor(call, operator *host.Expr) bool {
	return call.Kind == host.CallExpr && slices.ContainsFunc(call.Args, func(arg *host.Expr) bool {
		name := passed(arg)
		return name.Is(host.NameExpr) && (arg.Is(host.UnaryExpr, "&") || w.lang == source.CPP && arg == name) &&
			operator.Y.Contains(func(e *host.Expr) bool { return e.Kind == host.NameExpr && e.Name == name.Name })
	})
}

// under runs walk for an operand of an operator that may skip it. If that operator is nil, nothing guards it.
func (w *walker) under(operator, operand *host.Expr, walk func()) {
	if operator == nil {
		walk()
		return
	}
	holds := operator.Op == "&&" || operator.Kind == host.ConditionalExpr && operator.Y.Contains(func(e *host.Expr) bool { return e == operand })
	w.alternatives(nil, func() {
		w.push(frame{guards: w.constraints(operator.X, holds)})
		walk()
	}, func() {})
}

func siteOf(use host.Use) Site { return Site{Span: use.Span, Name: use.Name, Expr: use.Expr} }

// read makes the events of a use but for its write.
func (w *walker) read(use host.Use) {
	if use.Decl == nil || !use.Decl.IsVariable() && use.Decl.Kind != host.Associate {
		return
	}
	v := w.variable(use.Decl)
	if _, isAlias := w.aliases[v]; use.Part && !isAlias && use.Decl.Pointers > 0 && !use.Decl.Has(host.Array) && !use.Unsure {
		w.emit(&Event{Kind: Read, Location: Location{Variable: v}, Site: siteOf(use)}) // the pointer that leads there
	}
	l := w.locate(use.Expr)
	if i := slices.IndexFunc(l.path, func(s step) bool { return s.indirect }); i > 0 && l.Variable == v && use.Decl.Has(host.Array) && !use.Unsure {
		w.emit(&Event{Kind: Read, Location: Location{v, l.path[:i]}, Site: siteOf(use)}) // the element that leads there
	}
	if l.Variable != nil && l.Variable != v && use.Decl.Type == host.UnknownType { // an iterator whose target is known
		use.Unsure = false
	}
	switch {
	case l.Variable == nil:
		if use.Access&^host.Read != 0 {
			w.escape(w.locateName(&host.Expr{Kind: host.NameExpr, Name: use.Name, Tokens: use.Expr.Tokens}), siteOf(use))
		}
	case use.Unsure, use.Access&host.Escape != 0:
		w.escape(l, siteOf(use))
	case use.Access&host.Read != 0 && (use.Access&host.Write == 0 || !w.lang.IsFortran()):
		if e := w.emit(&Event{Kind: Read, Location: l, Op: use.Op, Site: siteOf(use)}); l.IsWhole() {
			e.value = w.values[l.Variable].poly
		}
	}
}

// escape notes that code which is not seen may read or write a location.
func (w *walker) escape(l Location, site Site) {
	if l.Variable == nil {
		return
	}
	w.emit(&Event{Kind: Escape, Location: l, Site: site, value: w.values[l.Variable].poly})
	if v := l.Variable; l.IsWhole() && v.Decl != nil && w.mayBeChangedByCall(v) {
		w.set(v, value{poly: w.fresh(fromUnseen)})
	} else if l.IsWhole() && v.Decl != nil && v.Decl.Type == host.Aggregate && !v.Decl.Has(host.Array|host.Pointer|host.Const|host.IntentIn) {
		w.noteHeld(v, fromUnseen)
	}
}

// write makes the event of a use that stores. assignment is the expression that does so, or nil.
func (w *walker) write(use host.Use, assignment *host.Expr) {
	if use.Decl == nil || use.Unsure && w.values[w.variable(use.Decl)].target.Variable == nil {
		return
	}
	if changesAssociation := w.lang.IsFortran() && (assignment.Is(host.AssignExpr, "=>") || w.allocates()); changesAssociation {
		w.associate(use, assignment)
		return
	}
	l := w.locate(use.Expr)
	if l.Variable == nil {
		return
	}
	var stored value
	if w.purpose != asSketch || !l.HasSubscripts() { // whether there is a race does not depend on what an element gets
		stored = w.storedBy(assignment)
	}
	e := w.emit(&Event{Kind: Write, Location: l, Op: use.Op, Site: siteOf(use), value: stored.poly})
	if w.store(l, stored); w.isAtomic(use.Expr) || w.holdsAtomics(l) {
		e.locks = &lock{name: anyLock, next: e.locks}
	}
}

func (w *walker) allocates() bool {
	return w.stmt.Expr().Is(host.ActionExpr, "allocate", "deallocate", "nullify")
}

// storedBy returns the value that an assignment or an increment stores. For nil, that is not known.
func (w *walker) storedBy(e *host.Expr) value {
	if e == nil {
		return value{poly: w.fresh(0)}
	}
	isPointer := !w.lang.IsFortran() && (w.shapeOf(e.X).IsPointer() || w.isFirstElement(e.Y))
	if e.Op == "=" {
		if isPointer {
			return value{w.eval(e.Y), w.pointee(e.Y)}
		}
		return value{poly: w.eval(e.Y)}
	}
	op, operand := e.Op[:len(e.Op)-1], number(1)
	if e.Y != nil {
		operand = w.eval(e.Y)
	}
	stored := value{poly: arithmetic(op, w.eval(e.X), operand)}
	if isPointer {
		stored.target = w.offset(w.pointee(e.X), arithmetic(op, poly{}, operand))
	}
	return stored
}

// store notes what a location now holds.
func (w *walker) store(l Location, stored value) {
	if v := l.Variable; !l.IsWhole() || v.Decl == nil || v.Decl.Has(host.Array) || v.Decl.Type == host.Aggregate && v.Decl.Pointers == 0 {
		_, tainted := stored.origin()
		w.touch(v, l.firstMember())
		w.noteHeld(v, tainted&fromThread)
	} else {
		if memory := stored.target.Variable; memory != nil && memory.Decl == nil { // it goes by its first pointer
			memory.Name, memory.Decl = v.Name, v.Decl
		}
		w.set(v, stored)
	}
}

// associate takes a Fortran pointer assignment or allocation, or a specifier of one such as "stat=i".
func (w *walker) associate(use host.Use, assignment *host.Expr) {
	v := w.variable(use.Decl)
	if use.Expr.Kind == host.NameExpr {
		delete(w.aliases, v)
	}
	l := w.locate(use.Expr)
	if d := w.shapeOf(use.Expr).Decl; d == nil || d.Has(host.Pointer|host.Allocatable) {
		l = w.then(l, step{member: association})
	}
	if l.Variable == nil {
		return
	}
	stored := w.fresh(0)
	if assignment != nil {
		target := w.locate(assignment.Y)
		if target.Variable != nil {
			stored = w.load(w.then(target, step{member: association}))
		}
		// Under a test, it is not known what the pointer stands for afterwards.
		isTested := w.inSerialArm || w.stmt.Parent != nil && w.stmt.Parent.Kind == host.Branch
		if assignment.X.Kind == host.NameExpr && !isTested && target.Variable != nil {
			w.aliases[v] = target
		}
	}
	w.emit(&Event{Kind: Write, Location: l, Site: siteOf(use), value: stored})
	w.store(l, value{poly: stored})
}

// initialize takes the declaration of a variable with a value, or that of an associate name.
func (w *walker) initialize(e *host.Expr) {
	d := w.declOf(e)
	if d == nil || d.Has(host.Static) {
		return
	} else if w.lang == source.CPP && d.Type == host.Aggregate && d.Pointers == 0 && !d.Has(host.Reference) && (e.X == nil || e.X.Kind == host.ListExpr) {
		w.noteHeld(w.variable(d), fromUnseen) // its constructor is not followed
	}
	if e.X == nil {
		return
	}
	v, initial := w.variable(d), e.X
	if initial.Kind == host.ListExpr && len(initial.Args) == 1 && !d.Has(host.Array) {
		initial = initial.Args[0]
	}
	if d.Has(host.Reference) || d.Kind == host.Associate {
		if l := w.locate(initial); l.Variable != nil && e.Op != ":" && !w.inSerialArm {
			w.aliases[v] = l
			return
		}
	}
	stored := value{poly: w.eval(initial)}
	if isAuto := d.Type == host.UnknownType && d.TypeName == ""; d.Has(host.Pointer) || isAuto && w.isAddress(initial) {
		stored.target = w.pointee(initial)
	}
	if e.Op == ":" {
		stored = value{poly: w.fresh(0)}
	}
	l := Location{Variable: v}
	w.emit(&Event{Kind: Write, Location: l, Site: Site{Span: d.Span, Name: d.Name, Expr: e}, value: stored.poly})
	w.store(l, stored)
}
