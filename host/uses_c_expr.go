package host

import (
	"slices"

	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// cText is C or C++ tokens at a statement, with their brackets matched.
type cText struct {
	stmt   *Stmt
	cpp    bool
	tokens []source.Token
	facts  []cFact
}

// cFact is what is known of one token before its meaning is.
type cFact struct {
	mate  int32 // a bracket's match; for an unclosed one the last token, and for any other token itself
	outer int32 // the bracket around it, or -1
	word  scan.Keyword
	sign  byte // a sign of one byte
	name  bool // a name that is no keyword
}

// cRoom is the memory, on the stack, in which the usual statement is read.
type cRoom struct {
	tokens [48]source.Token
	facts  [48]cFact
}

// tokensOf is [Stmt.Tokens] for as long as the room lasts.
func (room *cRoom) tokensOf(s *Stmt) []source.Token {
	const longest = 256 // bytes; beyond that, Tokens has the better guess of their number
	if !s.Verbatim() || s.Head.Len() > longest {
		return s.Tokens()
	}
	file := s.Scope.File.Source
	return scan.Tokens(room.tokens[:0], file.Slice(s.Head), s.Head.Start, file.Lang())
}

// readC matches the brackets of tokens. It uses the room in facts if that is enough.
func (s *Stmt) readC(tokens []source.Token, facts []cFact) cText {
	cpp := s.Lang() == source.CPP
	facts = slices.Grow(facts, len(tokens))[:len(tokens)]
	open := int32(-1)
	for i := range tokens {
		t, f := &tokens[i], &facts[i]
		*f = cFact{mate: int32(i), outer: open}
		if t.Kind == source.Ident {
			f.word = scan.KeywordOf(t.Text, cpp)
			f.name = f.word == scan.NoKeyword
		} else if t.Kind == source.Punct && len(t.Text) == 1 {
			f.sign = t.Text[0]
			if step := scan.BracketStep(t.Text); step > 0 {
				f.mate, open = int32(len(tokens)-1), int32(i)
			} else if step < 0 && open >= 0 {
				facts[open].mate, f.mate = int32(i), open
				open = facts[open].outer
				f.outer = open
			}
		}
	}
	return cText{s, cpp, tokens, facts}
}

func (c *cText) text(i int) string {
	if uint(i) < uint(len(c.tokens)) {
		return c.tokens[i].Text
	}
	return ""
}

func (c *cText) fact(i int) cFact {
	if uint(i) < uint(len(c.facts)) {
		return c.facts[i]
	}
	return cFact{mate: int32(i), outer: -1}
}

func (c *cText) sign(i int) byte { return c.fact(i).sign }

func (c *cText) mate(i int) int { return int(c.fact(i).mate) }

// after returns the index after the token at i, or after the brackets that it opens.
func (c *cText) after(i int) int { return max(c.mate(i), i) + 1 }

// find returns the first index from i to end with the sign, outside brackets, or end.
func (c *cText) find(i, end int, sign byte) int {
	for i < end && c.sign(i) != sign {
		i = c.step(i)
	}
	return min(i, end)
}

// step is like after, but also passes the template arguments of a name.
func (c *cText) step(i int) int {
	if c.sign(i+1) == '<' {
		return c.afterTemplate(i)
	}
	return c.after(i)
}

// afterTemplate returns the index after the token at i and any template arguments that it has. They are told
// from comparisons by what follows them.
func (c *cText) afterTemplate(i int) int {
	const longest = 64
	if f := c.fact(i); !c.cpp || c.sign(i+1) != '<' || !f.name && f.word != scan.KwCast {
		return c.after(i)
	}
	depth := 0
	for j, steps := i+1, 0; j < len(c.tokens) && steps < longest; j, steps = c.after(j), steps+1 {
		switch c.text(j) {
		case "<":
			depth++
		case ">":
			depth--
		case ">>":
			depth -= 2
		case ";", "=", "&&", "||", "?", ")", "]", "}":
			return i + 1
		}
		if depth > 0 {
			continue
		}
		next := c.text(j + 1)
		if depth == 0 && (next == "(" || next == "::" || next == "{" || next == "" || next == ")" || next == ";" || next == ",") {
			if d := c.lookup(i); d == nil || !d.IsVariable() || d.Has(Constexpr) || c.isMember(i) {
				return j + 1
			}
		}
		break
	}
	return i + 1
}

func (c *cText) isMember(i int) bool {
	if c.fact(i-1).word == scan.KwTemplate {
		i--
	}
	return c.sign(i-1) == '.' || c.text(i-1) == "->"
}

// lookup returns the declaration of the name at i that can hold together with the statement.
func (c *cText) lookup(i int) *Decl {
	t := &c.tokens[i]
	d := c.stmt.Scope.Lookup(t.Text, t.Span.Start)
	for d != nil && c.stmt.Cond != nil && c.stmt.Cond.Excludes(condOf(d)) {
		rivals := d.Scope.LookupAll(t.Text, t.Span.Start)
		for k := len(rivals) - 1; k >= max(0, len(rivals)-maxRivals); k-- {
			if !c.stmt.Cond.Excludes(condOf(rivals[k])) {
				return rivals[k]
			}
		}
		outer := d.Scope.Outer.Lookup(t.Text, t.Span.Start)
		if outer == nil || outer.Scope.File.Scope == d.Scope || outer.Span.Start >= d.Span.Start {
			return nil
		}
		d = outer
	}
	return d
}

// cName is a name, perhaps qualified and with template arguments.
type cName struct {
	start, last, end int
	decl             *Decl
}

// name reads the name that starts at i.
func (c *cText) name(i int) cName {
	n := cName{start: i, last: i}
	if c.text(i) == "::" {
		n.last++
		n.decl = memberOf(c.stmt.Scope.File.Scope, &c.tokens[n.last])
	} else {
		n.decl = c.lookup(i)
	}
	for n.end = c.afterTemplate(n.last); c.text(n.end) == "::" && c.fact(n.end+1).name; n.end = c.afterTemplate(n.last) {
		n.last = n.end + 1
		if n.decl != nil && n.decl.Kind == TypeName && n.decl.Stmt != nil {
			n.decl = memberOf(n.decl.Stmt.Scope, &c.tokens[n.last])
		} else {
			n.decl = nil
		}
	}
	return n
}

// startsName reports whether a name that is no member starts at i.
func (c *cText) startsName(i int) bool {
	if c.facts[i].name {
		return !c.isMember(i) && c.text(i-1) != "::"
	}
	return c.fact(i+1).name && c.tokens[i].Text == "::" && !c.endsOperand(i-1) && c.sign(i-1) != '>'
}

func memberOf(scope *Scope, name *source.Token) *Decl {
	if d := scope.Lookup(name.Text, name.Span.Start); d != nil && d.Scope == scope {
		return d
	}
	return nil
}

// spell returns the names from start up to last, joined by "::".
func (c *cText) spell(start, last int) string {
	if start == last {
		return c.text(start)
	}
	var text []byte
	for i := start; i <= last; i = c.afterTemplate(i) {
		text = append(text, c.text(i)...)
	}
	return string(text)
}

// endsOperand reports whether an operand ends at i, so that a sign after it is a binary operator.
func (c *cText) endsOperand(i int) bool {
	switch f := c.fact(i); {
	case i < 0:
		return false
	case f.sign == ')':
		return !c.isCast(int(f.mate))
	case f.word != scan.NoKeyword:
		return f.word == scan.KwValue
	case c.tokens[i].Kind == source.Punct:
		return f.sign == ']' || f.sign == '}' || c.isStep(i) && (c.fact(i-1).name || c.sign(i-1) == ']' || c.sign(i-1) == ')')
	}
	return true
}

func (c *cText) isStep(i int) bool { return c.text(i) == "++" || c.text(i) == "--" }

// isCall reports whether the "(" at i holds arguments.
func (c *cText) isCall(i int) bool {
	before := c.fact(i - 1)
	return before.name || before.sign == ']' || before.sign == '}' || before.sign == '>' && c.cpp && (c.tokens[i].Flags&source.Spaced == 0 || c.endsTemplate(i-1)) && !c.endsCast(i-1) ||
		before.sign == ')' && !c.holdsType(int(before.mate))
}

// endsTemplate reports whether the ">" at i ends a few template arguments of a name.
func (c *cText) endsTemplate(i int) bool {
	const longest = 8
	for j := i - 2; j >= max(i-longest, 0); j-- {
		if c.facts[j].name && c.sign(j+1) == '<' && c.afterTemplate(j) == i+1 {
			return true
		}
	}
	return false
}

// endsCast reports whether the ">" at i ends a cast such as static_cast<int> that gives no reference.
func (c *cText) endsCast(i int) bool {
	const longest = 8
	for j := i - 2; j >= max(i-longest, 0) && c.sign(i-1) != '&'; j-- {
		if c.facts[j].word == scan.KwCast {
			return c.afterTemplate(j) == i+1
		}
	}
	return false
}

// isCast reports whether the "(" at i opens a cast.
func (c *cText) isCast(i int) bool {
	return c.sign(i) == '(' && !c.fact(i-1).name && c.fact(i-1).word != scan.KwSizeof && c.holdsType(i)
}

// holdsType reports whether the brackets at i surely hold a type.
func (c *cText) holdsType(i int) bool {
	end := c.mate(i)
	switch first := c.fact(i + 1); {
	case end <= i+1:
		return false
	case first.word.IsSpecifier():
		return c.sign(i+2) != '(' && c.sign(i+2) != '{' || c.sign(i+3) == '*'
	case c.sign(end-1) == '*' || c.sign(end-1) == '&':
		return true
	case !first.name:
		return false
	}
	n := c.name(i + 1)
	if n.end != end || n.decl != nil {
		return n.end == end && isType(n.decl)
	}
	next := c.fact(end + 1)
	return next.name || next.word == scan.KwSizeof || next.sign == '{' || next.sign == '~' || next.sign == '!' ||
		end+1 < len(c.tokens) && c.tokens[end+1].Kind != source.Punct && next.word == scan.NoKeyword
}

func isType(d *Decl) bool {
	return d != nil && (d.Kind == TypeName || d.Kind == TemplateParameter && d.Type == UnknownType)
}

// The binding strength of some binary operators.
const (
	bindsComma = iota + 1
	bindsAssignment
	bindsChoice
	bindsOr
	bindsAnd
	bindsBitOr
	bindsBitXor
	bindsBitAnd
	bindsEquality
	bindsRelation
	bindsShift
	bindsSum
	bindsProduct
	bindsNothing // no binary operator
)

func binding(sign string) int {
	switch sign {
	case ",", ";":
		return bindsComma
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return bindsAssignment
	case "?", ":":
		return bindsChoice
	case "||", "or":
		return bindsOr
	case "&&", "and":
		return bindsAnd
	case "|":
		return bindsBitOr
	case "^":
		return bindsBitXor
	case "&":
		return bindsBitAnd
	case "==", "!=", "not_eq":
		return bindsEquality
	case "<", "<=", ">", ">=":
		return bindsRelation
	case "<<", ">>":
		return bindsShift
	case "+", "-":
		return bindsSum
	case "*", "/", "%":
		return bindsProduct
	}
	return bindsNothing
}

// binary returns the binding of the token at i, if it is a binary operator there.
func (c *cText) binary(i int) int {
	if b := binding(c.text(i)); b != bindsNothing && (c.endsOperand(i-1) || c.sign(i-1) == '>') {
		return b
	}
	return bindsNothing
}

// weakest returns the first of the operators from i to end that bind least, or end, and its binding.
func (c *cText) weakest(i, end int) (at, binds int) {
	at, binds = end, bindsNothing
	for start := i; i < end; i = c.step(i) {
		if b := c.binary(i); b < binds && i > start {
			at, binds = i, b
		}
	}
	return at, binds
}

// bare returns the range without the parentheses around all of it.
func (c *cText) bare(i, end int) (int, int) {
	for end-i > 2 && c.sign(i) == '(' && c.mate(i) == end-1 {
		i, end = i+1, end-1
	}
	return i, end
}

// isOnly reports whether the range is the one name, perhaps in parentheses.
func (c *cText) isOnly(i, end int, name string) bool {
	i, end = c.bare(i, end)
	return end == i+1 && c.text(i) == name
}

// operandIn returns where the name is an operand of the weakest operator from i to end, such that the whole is
// the name combined with something else by op. If there is no such place, it returns -1.
func (c *cText) operandIn(i, end int, name string) (at int, op string) {
	i, end = c.bare(i, end)
	first, binds := c.weakest(i, end)
	if binds == bindsNothing || binds <= bindsChoice || binds == bindsEquality || binds == bindsRelation {
		return -1, ""
	}
	if c.isOnly(i, first, name) {
		i, _ = c.bare(i, first)
		return i, c.text(first)
	}
	for j := first; j < end; j = c.step(j) {
		if op = c.text(j); c.binary(j) == binds && c.text(j+1) == name && (j+2 == end || c.binary(j+2) == binds) &&
			op != "-" && op != "/" && op != "%" && binds != bindsShift {
			return j + 1, op
		}
	}
	return -1, ""
}
