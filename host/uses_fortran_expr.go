package host

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

func (r *fortranReader) lookup(name source.Token) *Decl {
	return r.stmt.Scope.Lookup(name.Text, name.Span.Start)
}

// expr reads an expression, or a list of them.
func (r *fortranReader) expr(t scan.Run) {
	for i := 0; i < len(t); {
		switch {
		case t.IsName(i) && t.Is(i+1, "="): // an argument's keyword
			i += 2
		case t.IsName(i):
			n := t[i:].Designator()
			r.variable(t[i:i+n], Read, "")
			i += n
		case t.Is(i, "%"): // as in %val(x)
			i += 2
		case t.Opens(i):
			inside, next := t.Group(i)
			if inside.Is(0, "/") && len(inside) > 1 {
				inside = inside[1 : len(inside)-1]
			}
			if t.Is(i, "[") || t.Is(i+1, "/") {
				inside = inside.AfterType()
			}
			r.brackets(inside, Read)
			i = next
		default:
			i++
		}
	}
}

// brackets reads the list in a pair of brackets, which may be an implied do. Its counter is private to it, by
// the rules of Fortran or else of OpenMP, so its appearances are not uses.
func (r *fortranReader) brackets(inside scan.Run, access Access) {
	outer := len(r.hidden)
	if at := inside.Index("="); at > 1 && inside.Is(at-2, ",") {
		r.nested(inside[at+1:], Read)
		r.hidden, inside = append(r.hidden, inside[at-1].Text), inside[:at-2]
	}
	r.nested(inside, access)
	r.hidden = r.hidden[:outer]
}

// nested reads a list inside brackets, unless they are absurdly deep.
func (r *fortranReader) nested(list scan.Run, access Access) {
	const mostWork = 1 << 21 // tokens, since each level searches its list for the closing bracket
	if r.depth < limit.Brackets && (r.depth < 4 || r.depth*len(list) < mostWork) {
		r.depth++
		r.list(list, access)
		r.depth--
	}
}

func (r *fortranReader) list(list scan.Run, access Access) {
	if access == Read {
		r.expr(list)
		return
	}
	for item := range list.Items() {
		if item.IsName(0) && item.Is(1, "=") {
			item = item[2:]
		}
		if inside, next := item.Group(0); access == Write && next == len(item) {
			r.brackets(inside, access)
		} else {
			r.argument(item, access)
		}
	}
}

// argument gives a variable the access, and reads any other expression.
func (r *fortranReader) argument(t scan.Run, access Access) {
	if len(t) > 0 && t.Designator() == len(t) {
		r.variable(t, access, "")
	} else {
		r.expr(t)
	}
}

// variable reads a name with its subscripts, arguments and components.
func (r *fortranReader) variable(t scan.Run, access Access, op string) {
	name := t[0]
	use := Use{Name: name.Text, Span: name.Span, Decl: r.lookup(name), Access: access, Op: op, Part: len(t) > 1, Unsure: r.unsure}
	args, next := t.Group(1)
	inner := Read
	switch d := use.Decl; {
	case slices.ContainsFunc(r.hidden, func(counter string) bool { return strings.EqualFold(counter, name.Text) }):
		return
	case d != nil && d.Kind == TypeName:
		r.nested(args, Read)
		return
	case t.Is(1, "(") && next == len(t) && access&Write == 0 && mayBeFunction(d, args):
		if r.isFunction(d, name.Text) {
			r.function(use, t)
			return
		}
		// An array or a function from a module or an include that is not seen.
		r.calls, inner = append(r.calls, fortranCall(t, 0)), Read|Escape
		use.Access = Read
	case d == nil:
	case d.Kind == NamedConstant || d.Kind == Enumerator:
		use.Access = Read
	case d.Has(Pointer) && access&Escape == 0: // it stands for its target
		use.Part = true
	}
	if r.unevaluated || t.Is(len(t)-2, "%") && (t.Is(len(t)-1, "kind") || t.Is(len(t)-1, "len")) && isIntrinsicType(use.Decl) {
		use.Access = Unevaluated
	}
	r.subscripts(t, inner)
	r.uses = append(r.uses, use)
}

func isIntrinsicType(d *Decl) bool { return d != nil && d.Type != UnknownType && d.Type != Aggregate }

// subscripts reads the brackets of a variable. Those after its last component may hold a method's arguments.
func (r *fortranReader) subscripts(t scan.Run, first Access) {
	for i := 1; i < len(t); i = t.Skip(i) {
		inside, next := t.Group(i)
		switch {
		case i == 1:
			r.nested(inside, first)
		case next == len(t) && len(inside) == 0 && t.Is(i-2, "%"):
			r.calls = append(r.calls, fortranCall(t, i-1))
		default:
			r.nested(inside, Read)
		}
	}
}

// mayBeFunction reports whether a name with these parentheses may be other than an array or a string.
func mayBeFunction(d *Decl, args scan.Run) bool {
	if args.Index(":") >= 0 || args.Index("::") >= 0 {
		return false
	}
	return d == nil || !d.Has(Array) && d.Kind != Associate && d.Kind != NamedConstant
}

// isFunction reports whether a name that may be a function surely is one, or is as good as sure to be.
func (r *fortranReader) isFunction(d *Decl, name string) bool {
	switch {
	case d == nil:
		return intrinsicKind(name) != notIntrinsic || isRuntimeRoutine(name) || !mayHide(r.stmt.Scope)
	case d.Kind == Imported:
		return isRuntimeRoutine(name)
	}
	return d.Kind == FuncName || d.Has(Pointer) || !d.Scope.Open
}

func isRuntimeRoutine(name string) bool { return len(name) > 4 && strings.EqualFold(name[:4], "omp_") }

func (r *fortranReader) function(use Use, t scan.Run) {
	args, _ := t.Group(1)
	use.Access, use.Part, use.Op = Called, false, ""
	r.uses, r.calls = append(r.uses, use), append(r.calls, fortranCall(t, 0))

	kind, d := notIntrinsic, use.Decl
	if d == nil || d.Kind != Parameter && d.Stmt.Kind == Declaration && !scan.Run(d.Stmt.joined()).Is(0, "external") {
		kind = intrinsicKind(use.Name)
	}
	unsure, unevaluated := r.unsure, r.unevaluated
	// In a preprocessed file, a name in capitals that nothing declares may be a macro.
	r.unsure = unsure || d == nil && kind == notIntrinsic && r.stmt.Scope.File.Preprocessed() && use.Name == strings.ToUpper(use.Name)
	switch {
	case kind == inquiry:
		end := args.Index(",")
		if end < 0 {
			end = len(args)
		}
		r.unevaluated = true
		r.nested(args[:end], Read)
		r.unevaluated = unevaluated
		r.nested(args[end:], Read)
	case kind == readsArguments && strings.EqualFold(use.Name, "transfer") && args.Index(",") > 0:
		r.nested(args[:args.Index(",")], Read)
		r.unevaluated = true // the rest gives only a type and a size
		r.nested(args[args.Index(","):], Read)
		r.unevaluated = unevaluated
	case kind == readsArguments, d != nil && d.Kind == FuncName && scan.Run(d.Stmt.joined()).Assignment() > 0:
		r.nested(args, Read)
	default:
		r.nested(args, Escape)
	}
	r.unsure = unsure
}

// subroutine reads what follows "call".
func (r *fortranReader) subroutine(t scan.Run) {
	name := 0
	for i := 0; i < t.Designator(); i = t.Skip(i) {
		if t.IsName(i) {
			name = i
		}
	}
	if !t.IsName(name) {
		return
	}
	r.calls = append(r.calls, fortranCall(t, name))
	if name > 0 {
		r.variable(t[:name-1], Escape, "")
	} else {
		r.uses = append(r.uses, Use{Name: t[0].Text, Span: t[0].Span, Decl: r.lookup(t[0]), Access: Called, Unsure: r.unsure})
	}
	args, _ := t.Group(name + 1)
	r.nested(args, Escape)
}

// fortranCall returns the call whose name is the given token.
func fortranCall(t scan.Run, name int) Call {
	args, next := t.Group(name + 1)
	call := Call{Name: t[name].Text, NameSpan: t[name].Span, Span: source.SpanOf(t[name:next])}
	if name > 0 {
		call.Object = t[:name-1]
	}
	for arg := range args.Items() {
		call.Args = append(call.Args, arg)
	}
	return call
}

// fortranOperators lists the binary operators from the loosest to the tightest, as far as updates need them.
var fortranOperators = [][]string{
	{".eqv.", ".neqv."},
	{".or."},
	{".and."},
	{".not.", "==", "/=", "<", "<=", ">", ">=", ".eq.", ".ne.", ".lt.", ".le.", ".gt.", ".ge.", "//"},
	{"+", "-"},
	{"*", "/"},
}

const firstComparison = 3 // the row of fortranOperators that makes no update

// fortranUpdate returns the operator with which value updates target, and where target stands in value. If it is no
// update, the operator is empty.
func fortranUpdate(target, value scan.Run) (op string, self source.Span) {
	isTarget := func(t scan.Run) bool {
		return slices.EqualFunc(t, target, func(a, b source.Token) bool { return strings.EqualFold(a.Text, b.Text) })
	}
	if !slices.ContainsFunc(value, func(t source.Token) bool { return strings.EqualFold(t.Text, target[0].Text) }) {
		return "", self
	}
	if inside, next := value.Group(0); next == len(value) {
		value = inside
	}
	if args, next := value.Group(1); next == len(value) && value.IsName(0) {
		for arg := range args.Items() {
			if op = reductionIntrinsics[strings.ToLower(value[0].Text)]; op != "" && isTarget(arg) {
				return op, arg[0].Span
			}
		}
		return "", self
	}
	for row, operators := range fortranOperators {
		before, start := "", 0
		for i := 0; i < len(value); i = value.Skip(i) {
			at := slices.IndexFunc(operators, func(op string) bool { return value.Is(i, op) })
			switch {
			case at < 0:
				continue
			case row == firstComparison:
				return "", self
			case isTarget(value[start:i]) && start == 0:
				return operators[at], value[0].Span
			case isTarget(value[start:i]) && commutes(before):
				return before, value[start].Span
			}
			before, start = operators[at], i+1
		}
		switch {
		case before == "":
		case isTarget(value[start:]) && commutes(before):
			return before, value[start].Span
		default:
			return "", self
		}
	}
	return "", self
}

func commutes(op string) bool { return op != "-" && op != "/" }
