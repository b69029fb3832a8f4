package host

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// extent returns the range of the expression that stands for the named object or for a part of it. It sets
// Part, and the Access that calls give.
func (c *cText) extent(use *Use, n cName) (start, end int) {
	for start, end = n.start, n.end; ; {
		switch next := c.sign(end); {
		case next == '[':
			use.Part, end = true, c.after(end)
		case next == '.' || c.text(end) == "->":
			if c.fact(end+1).word == scan.KwTemplate {
				end++
			}
			use.Part, end = true, min(c.afterTemplate(end+1), len(c.tokens))
		case next == '(' || c.text(end) == "<<" && c.sign(end+1) == '<':
			if use.Access |= Escape; !use.Part {
				use.Access = Called
				if use.Decl != nil && use.Decl.IsVariable() {
					use.Access |= Read
				}
			}
			return start, end
		case c.isStep(end):
			return start, end
		case c.sign(start-1) == '*' && !c.endsOperand(start-2) && c.sign(start-2) != '>':
			use.Part, start = true, start-1
		case c.sign(start-1) == ')' && c.isCast(c.mate(start-1)) && (c.sign(start-2) == '*' || c.sign(start-2) == '&'):
			start = c.mate(start - 1)
		case next == ')' && c.mate(end) == start-1 && c.isGrouping(start-1):
			start, end = start-1, end+1
		default:
			return start, end
		}
	}
}

// isGrouping reports whether the "(" at i only groups an expression.
func (c *cText) isGrouping(i int) bool {
	word := c.fact(i - 1).word
	return !c.isCall(i) && (word == scan.NoKeyword || word == scan.KwReturn) && (i == 0 || c.tokens[i-1].Kind != source.String)
}

// access sets what is done to the object from start to end. It reports whether that is an assignment, which
// takes effect after its right side.
func (r *cUseReader) access(use *Use, start, end int) bool {
	switch next := r.text(end); {
	case use.Access != 0:
	case r.isStep(end):
		use.Access, use.Op = Read|Write, next[:1]
	case r.isStep(start - 1):
		use.Access, use.Op = Read|Write, r.text(start - 1)[:1]
	case next == "=":
		if use.Access = Write; !use.Part {
			r.update(use, end+1)
		}
		return true
	case binding(next) == bindsAssignment:
		use.Access, use.Op = Read|Write, next[:len(next)-1]
		return true
	case r.sign(start-1) == '&' && !r.endsOperand(start-2):
		use.Access = Escape
	case r.asm && r.sign(start-1) == '(' && strings.HasPrefix(r.text(start-2), `"=`):
		use.Access = Write
		return true
	case r.asm && r.sign(start-1) == '(' && strings.HasPrefix(r.text(start-2), `"+`):
		use.Access = Read | Write
	default:
		use.Access = r.reading(use, start, end)
	}
	return false
}

// reading returns the access of an object whose value seems to be taken.
func (r *cUseReader) reading(use *Use, start, end int) Access {
	before, next, outer := r.sign(start-1), r.sign(end), int(r.facts[start].outer)
	ends := next == ',' || next == ')' || next == ';' || end == len(r.tokens)
	argument := ends && (before == '(' || before == ',') && r.sign(outer) == '(' && r.isCall(outer)
	d := use.Decl
	switch {
	case d != nil && (!d.IsVariable() || d.Has(Const) && !use.Part):
		return Read
	case d != nil && d.Has(Array) && !use.Part: // it stands for its address
		return Escape
	case argument && !r.cpp && !use.Part && d != nil && d.Type == UnknownType && !d.Has(Pointer) && !r.takesValues(outer):
		return Read | Escape // its type may be an array
	case argument && (use.Unsure || r.cpp && !r.takesValues(outer)):
		return Escape
	case !r.cpp:
	case (ends || next == '}' || next == ']') && r.bindsReference(start, outer):
		return Escape
	case r.text(start-1) == ">>" && (ends || r.text(end) == ">>" || r.text(end) == "&&") && r.isStream(start-2):
		return Escape
	case before == '?' && next == ':' && r.bound != nil && r.bound.Has(Reference):
		return Read | Escape
	case (before == '?' && next == ':' || before == ':' && next == ')') && r.isAssignedChoice(outer):
		return Escape
	}
	return Read
}

// bindsReference reports whether a C++ reference may be bound to the whole initializer at start, in the bracket at outer.
func (r *cUseReader) bindsReference(start, outer int) bool {
	switch before := r.sign(start - 1); {
	case r.sign(outer) == '[':
		return before == '=' && r.sign(start-3) == '&' // a capture such as [&r = x]
	case r.sign(outer) == '{' && (before == '{' || before == ',' || before == '=' && r.sign(start-3) == '.'):
		// A constructor's parameter or an aggregate's member may be one.
		d, isInitializer := r.bound, r.fact(outer).outer < 0
		return d == nil || !isInitializer || d.Has(Reference) || d.Type == UnknownType || d.Type == Aggregate
	case r.bound == nil || before != '=' && before != ':':
		return false
	}
	return r.bound.Has(Reference) || r.sign(start) == '(' && r.text(0) == "decltype" || r.bound.Type == UnknownType && r.spellsReference()
}

// spellsReference reports whether a declaration's type has a name such as reference_wrapper or IntRef.
func (c *cText) spellsReference() bool {
	const longest = 16
	return slices.ContainsFunc(c.tokens[:min(c.firstDeclarator(c.stmt.Decls), longest)], func(t source.Token) bool {
		return strings.Contains(t.Text, "reference") || strings.HasSuffix(t.Text, "Ref") || strings.HasSuffix(t.Text, "_ref")
	})
}

// isAssignedChoice reports whether the bracket at i holds the target of an assignment such as "(c ? x : y) = 1".
func (c *cText) isAssignedChoice(i int) bool { return c.sign(i) == '(' && c.sign(c.after(i)) == '=' }

// isStream reports whether the operand that ends at i may be a stream, or the result of reading from one.
func (r *cUseReader) isStream(i int) bool {
	// Where the result is kept, a shift is more likely, unless it is only tested.
	if (r.assigns || r.stmt.Kind == Return) && !r.isTested(i) {
		return false
	}
	if !r.fact(i).name || r.isMember(i) || r.text(i-1) == ">>" {
		return r.tokens[max(i, 0)].Kind != source.Number
	}
	d := r.lookup(i)
	return d == nil || d.Type != Integer
}

// isTested reports whether the brackets around i are turned into a truth value, as by "bool(...)" or "!(...)".
func (c *cText) isTested(i int) bool {
	open := int(c.fact(i).outer)
	return c.sign(open-1) == '!' || c.text(open-1) == "bool" || c.text(open-2) == "bool" || c.sign(c.after(open)) == '?' && open >= 0
}

// valueFunctions are functions of the standard libraries that change none of their arguments.
const valueFunctions = " abs fabs labs min max fmin fmax sqrt cbrt hypot pow exp exp2 log log2 log10 sin cos tan asin acos atan atan2 " +
	"sinh cosh tanh floor ceil round trunc fmod fma erf isnan isinf isfinite printf fprintf sprintf snprintf " +
	"malloc calloc realloc free memcpy memmove memset "

// takesValues reports whether the C++ function that the "(" at i calls surely binds no reference that could
// change an argument.
func (c *cText) takesValues(i int) bool {
	if !c.fact(i-1).name || c.isMember(i-1) {
		return false
	}
	name := c.text(i - 1)
	d := c.lookup(i - 1)
	switch {
	case d == nil:
		return strings.HasPrefix(name, "omp_") || hasWord(valueFunctions, name) || hasWord(valueFunctions, strings.TrimSuffix(name, "f"))
	case d.Kind != FuncName:
		return d.Type != UnknownType && d.Type != Aggregate && !d.Has(Pointer|Reference)
	case c.text(i-2) == "::":
		return false
	}
	overloads := d.Scope.LookupAll(name, c.tokens[i].Span.Start)
	return len(overloads) <= maxRivals && !slices.ContainsFunc(overloads, mayBindReference)
}

// mayBindReference reports whether a function may have a parameter that is a reference, and not to a constant.
func mayBindReference(function *Decl) bool {
	const longest = 2048
	head := function.Scope.File.Source.Slice(source.Span{Start: function.Span.End, End: function.Stmt.Head.End})
	if len(head) > longest || !strings.Contains(head, "(") {
		return true
	}
	for param := range strings.SplitSeq(head, ",") {
		if typ, _, isReference := strings.Cut(param, "&"); isReference && (!strings.Contains(typ, "const ") || strings.Contains(typ, "*")) {
			return true
		}
	}
	return false
}

// hasWord reports whether a list with a blank before and after each word holds the word.
func hasWord(list, word string) bool {
	for at := 0; word != ""; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			break
		}
		if at += i; list[at-1] == ' ' && list[at+len(word)] == ' ' {
			return true
		}
	}
	return false
}

// update finds out whether the right side at i makes the assignment to a whole variable an update.
func (r *cUseReader) update(use *Use, i int) {
	end := i
	for end < len(r.tokens) && r.mate(end) >= end && binding(r.text(end)) > bindsAssignment {
		end = r.step(end)
	}
	at, op := r.operandIn(i, end, use.Name)
	if at < 0 {
		at, op = r.extremeIn(i, end, use.Name)
	}
	if at >= 0 {
		use.Access, use.Op = Read|Write, op
		r.updated, r.op = at, op
	}
}

// extremeIn is like operandIn for a call such as "std::max(name, x)" or "fminf(x, name)".
func (c *cText) extremeIn(i, end int, name string) (at int, op string) {
	if !c.fact(i).name {
		return -1, ""
	}
	callee := c.name(i)
	op = strings.TrimPrefix(strings.TrimRight(strings.ToLower(c.text(callee.last)), "fl"), "f")
	if op != "max" && op != "min" || c.sign(callee.end) != '(' || c.after(callee.end) != end {
		return -1, ""
	}
	for i = callee.end + 1; i < end-1; {
		comma := c.find(i, end-1, ',')
		if c.isOnly(i, comma, name) {
			i, _ = c.bare(i, comma)
			return i, op
		}
		i = comma + 1
	}
	return -1, ""
}
