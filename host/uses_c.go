package host

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/scan"
	"github.com/ompfront/ompfront/source"
)

// hasCExpressions reports whether the statement's Head may hold any.
func (s *Stmt) hasCExpressions() bool {
	switch s.Kind {
	case Function, Unit, Directive, Break, Continue:
		return false
	case Label:
		return s.Name == "case"
	case Declaration:
		return slices.ContainsFunc(s.Decls, (*Decl).IsVariable)
	default:
		return s.Head.Len() > 0
	}
}

func (s *Stmt) cUses(expr []source.Token) []Use {
	if expr == nil && !s.hasCExpressions() {
		return nil
	}
	var room cRoom
	var decls []*Decl
	if expr == nil {
		expr, decls = room.tokensOf(s), s.Decls
	}
	opaque, macros := s.Kind == Opaque, s.namesMacro(expr)
	if macros {
		if expanded := s.expandedC(expr); expanded != nil {
			expr, opaque = expanded, false
		}
	}
	r := cUseReader{cText: s.readC(expr, room.facts[:0]), cFound: &cFound{}, decls: decls, updated: -1, macros: macros}
	if opaque {
		r.unsureTo = len(expr)
	}
	for i := r.firstDeclarator(decls); i < len(expr); {
		i = r.read(i)
	}
	r.flush(-1)
	return r.uses
}

// namesMacro reports whether a macro stands among the tokens, and is not itself the result of one.
func (s *Stmt) namesMacro(tokens []source.Token) bool {
	for i := range tokens {
		if t := &tokens[i]; t.Kind == source.Ident && t.Flags&source.FromMacro == 0 && s.Scope.File.HasMacro(t.Text) {
			return true
		}
	}
	return false
}

// expandedC returns the tokens with their macros replaced, if those surely make only expressions, or else nil.
func (s *Stmt) expandedC(tokens []source.Token) []source.Token {
	expanded, ok := s.Scope.File.preprocessor().Expand(slices.Clone(tokens), s.Cond)
	if !ok || s.Kind == Opaque && len(expanded) > 0 && expanded[0] == tokens[0] {
		return nil
	}
	for i, t := range expanded {
		declares := i == 0 && s.Kind == Opaque && (scan.KeywordOf(t.Text, true).IsSpecifier() ||
			t.Kind == source.Ident && len(expanded) > 1 && (expanded[1].Kind == source.Ident || expanded[1].Text == "*"))
		if declares || t.Flags&source.FromMacro != 0 && (t.Text == ";" || t.Text == "{") {
			return nil
		}
	}
	return expanded
}

// cUseReader finds the uses in one pass from left to right.
type cUseReader struct {
	cText
	*cFound
	decls []*Decl // those still to come
	bound *Decl   // the last one that was passed

	unsureTo, unevaluatedTo int  // where the arguments of a macro and the operand of a sizeof end
	updated                 int  // where the target of an update stands again on its right side
	assigns, asm            bool // an assignment or an "asm" was passed
	macros                  bool // the text as written names a macro
}

// cFound is apart from its reader, since to store through a pointer to the reader would move the room to the heap.
type cFound struct {
	uses []Use
	held []heldUse // targets whose right sides are being read
	op   string    // of the update whose right side is being read
}

type heldUse struct {
	use   Use
	outer int // the bracket around its assignment
}

// firstDeclarator returns the index of the first declared name, before which only a type stands, or 0.
func (c *cText) firstDeclarator(decls []*Decl) int {
	for i := 0; i < len(c.tokens) && len(decls) > 0; i++ {
		if c.sign(i) == ';' {
			break
		}
		if c.declares(i, decls[0]) {
			return i
		}
	}
	return 0
}

func (c *cText) declares(i int, d *Decl) bool {
	return c.tokens[i].Span == d.Span && c.tokens[i].Text == d.Name
}

// afterDeclared returns the index after the name that is declared at i, and after any parameters.
func (c *cText) afterDeclared(i int, d *Decl) int {
	next := i + 1
	if c.sign(next) == ')' {
		next++
	}
	if c.sign(next) == '(' && (d.Kind == FuncName || next > i+1) {
		return c.after(next)
	}
	return i + 1
}

// read reads the token at i, and returns the index of the next one to read.
func (r *cUseReader) read(i int) int {
	switch f := r.facts[i]; {
	case len(r.decls) > 0 && r.declares(i, r.decls[0]):
		r.bound = r.decls[0]
		r.decls = r.decls[1:]
		return r.afterDeclared(i, r.bound)
	case f.word != scan.NoKeyword:
		return r.keyword(i, f.word)
	case f.sign == ',' || f.sign == ';':
		r.flush(int(f.outer))
	case f.sign == ')' || f.sign == ']' || f.sign == '}':
		r.flush(int(f.mate))
	case f.sign == '=':
		r.assigns = true
	case f.sign == '(' && r.isCast(i):
		if r.sign(i+1) != '(' && r.sign(r.mate(i)-1) != ')' && r.sign(r.mate(i)-1) != ']' {
			return r.after(i)
		}
	case f.sign == '[' && (r.sign(i+1) == '[' && r.mate(i+1)+1 == r.mate(i) || r.asm && f.outer >= 0 && r.fact(int(f.outer)).outer < 0):
		return r.after(i) // an attribute, or the name of an operand of asm
	case r.startsName(i):
		return r.nameAt(i)
	case f.name: // a member
		return r.afterTemplate(i)
	}
	return i + 1
}

func (r *cUseReader) keyword(i int, word scan.Keyword) int {
	switch word {
	case scan.KwSizeof, scan.KwTypeof:
		if i >= r.unevaluatedTo {
			r.unevaluatedTo = r.endOfOperand(i + 1)
		}
		if strings.HasSuffix(r.text(i), "offsetof") {
			return r.after(i + 1)
		}
	case scan.KwCast:
		return r.afterTemplate(i)
	case scan.KwAttribute:
		return r.after(i + 1)
	case scan.KwAsm:
		r.asm = true
	case scan.KwGoto, scan.KwClass, scan.KwEnum, scan.KwTypename, scan.KwNew:
		if r.fact(i + 1).name {
			return r.name(i + 1).end
		}
	default:
	}
	return i + 1
}

// endOfOperand returns the end of the unary expression at i.
func (c *cText) endOfOperand(i int) int {
	if c.sign(i) == '(' {
		return c.after(i)
	}
	for i++; i < len(c.tokens) && c.binary(i) == bindsNothing && c.mate(i) >= i; {
		i = c.after(i)
	}
	return i
}

// flush gives out the targets whose assignments end with the bracket at outer, or at a comma in it.
func (r *cUseReader) flush(outer int) {
	for n := len(r.held); n > 0 && r.held[n-1].outer >= outer; n-- {
		r.uses, r.held = append(r.uses, r.held[n-1].use), r.held[:n-1]
	}
}

// nameAt reads the name that starts at i.
func (r *cUseReader) nameAt(i int) int {
	n := r.name(i)
	text := r.text(n.last)
	next := r.fact(n.end)
	if isType(n.decl) || next.name || n.decl == nil && (next.sign == '{' || next.word.IsSpecifier()) || r.isInitCapture(i) || r.isLabel(i) {
		return n.end
	}
	use := Use{Name: r.spell(i, n.last), Span: r.tokens[i].Span.Union(r.tokens[n.last].Span), Decl: n.decl}
	isMacro := (r.macros || r.tokens[n.last].Flags&source.FromMacro != 0) && r.stmt.Scope.File.HasMacro(text)
	use.Unsure = i < r.unsureTo || isMacro
	if next.sign == '(' && (isMacro || n.decl == nil && (scan.InCapitals(text) || text == "assert" || strings.HasPrefix(text, "va_"))) {
		r.unsureTo = max(r.unsureTo, r.after(n.end))
	}
	if r.uses == nil {
		r.uses = make([]Use, 0, r.namesFrom(i))
	}
	if i < r.unevaluatedTo {
		use.Access = Unevaluated
	} else if start, end := r.extent(&use, n); r.access(&use, start, end) {
		outer := int(r.facts[start].outer)
		if r.asm { // its outputs are written last
			outer = -1
		}
		r.held = append(r.held, heldUse{use, outer})
		return n.end
	}
	if i == r.updated {
		use.Access, use.Op = Read, r.op
	}
	r.uses = append(r.uses, use)
	return n.end
}

// namesFrom counts the names from i on, which bounds the uses.
func (c *cText) namesFrom(i int) (n int) {
	for _, f := range c.facts[i:] {
		if f.name {
			n++
		}
	}
	return n
}

// isLabel reports whether the name at i is a label whose address is taken, or a member in GNU's "{name: value}".
func (c *cText) isLabel(i int) bool {
	before := c.sign(i - 1)
	return c.text(i-1) == "&&" && !c.endsOperand(i-2) && c.sign(i-2) != '>' && c.sign(i-2) != ')' && !c.isStep(i-2) ||
		c.sign(i+1) == ':' && (before == '{' || before == ',') && c.sign(int(c.facts[i].outer)) == '{'
}

// isInitCapture reports whether the name at i is declared by a capture such as "[n = size()]".
func (c *cText) isInitCapture(i int) bool {
	outer := int(c.facts[i].outer)
	return c.sign(i+1) == '=' && c.sign(outer) == '[' && !c.endsOperand(outer-1)
}
