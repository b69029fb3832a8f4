package host

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// ExprError is the first place at which tokens are not an expression.
type ExprError struct {
	At     int    // the index of the token, or the number of tokens if more were needed
	Wanted string // what should stand there, such as "an operator"
}

func (e *ExprError) Error() string { return fmt.Sprintf("expected %s at token %d", e.Wanted, e.At+1) }

// ParseExpr reads tokens as an expression or an assignment. It knows no names, and so takes all that some meaning
// of them allows. There is a tree even beside an error, which is an [*ExprError].
func ParseExpr(tokens []source.Token, lang source.Lang) (*Expr, error) {
	p := exprParser{tokens: tokens, lang: lang, workspace: new(workspace)}
	return p.result()
}

// InspectExpr is like [ParseExpr], but only lends the tree to inspect, which spares most of the memory.
func InspectExpr(tokens []source.Token, lang source.Lang, inspect func(*Expr, error)) {
	w := takeScratch()
	p := exprParser{tokens: tokens, lang: lang, workspace: w}
	inspect(p.result())
	putScratch(w)
}

func (p *exprParser) result() (*Expr, error) {
	e := p.whole()
	if p.fault.Wanted != "" {
		return e, new(p.fault)
	}
	return e, nil
}

// ParseExpr reads an expression that stands at the statement, such as a clause's argument or a loop's bound. Like
// [Stmt.Expr], it expands macros and uses the declarations in sight. It returns nil for no tokens.
func (s *Stmt) ParseExpr(tokens []source.Token) *Expr {
	if len(tokens) == 0 || s.Lang() == 0 {
		return nil
	}
	w, owner := s.Scope.File.workspaceFor(false)
	defer owner.putWorkspace(w)
	p := s.parser(s.expand(tokens), w)
	return p.whole()
}

// Expr returns the tree of the statement's Head, or nil if that holds no expression. It is parsed on the first
// call. A macro is expanded unless #if arms give it different definitions. Declarations in sight tell a cast from
// a product, template arguments from comparisons, and a Fortran array from a function.
//
//	a = b + 1          the AssignExpr
//	if (x), return x   x, without the parentheses
//	int a = 1, b;      a ListExpr of DeclExprs
//	for (a; b; c)      a ControlExpr
//	do i = 1, n        a CounterExpr
//	call f(x)          a CallExpr
//	write (u, *) x     an ActionExpr
func (s *Stmt) Expr() *Expr {
	if e := s.expr.Load(); e != nil || !s.hasExpressions() {
		return e
	}
	s.expr.CompareAndSwap(nil, s.parseHead(true))
	return s.expr.Load()
}

func (s *Stmt) hasExpressions() bool {
	switch s.Kind {
	case Function, Unit, Directive, Break, Continue, Block, Empty, Contains:
		return false
	case Label:
		return s.Name == "case"
	case Declaration:
		return len(s.Decls) > 0 && s.Lang().IsFortran() || slices.ContainsFunc(s.Decls, (*Decl).IsVariable)
	default:
		return s.Head.Len() > 0 && s.Lang() != 0
	}
}

// parseHead parses Head: for [Stmt.Expr] with its macros expanded, or else as it is written.
func (s *Stmt) parseHead(expands bool) *Expr {
	w, owner := s.Scope.File.workspaceFor(expands && s.Scope.view == nil)
	defer owner.putWorkspace(w)
	p := s.parser(s.joined(), w)
	if s.Verbatim() {
		w.pendingTokens = s.appendWritten(w.pendingTokens[:0])
		p.tokens = w.heads.Clone(w.arena, w.pendingTokens)
	}
	if p.lang.IsFortran() { // its skimmer expands every macro
		return p.fortranHead()
	}
	if expands {
		p.tokens = s.expand(p.tokens)
	}
	return p.cHead()
}

func (s *Stmt) parser(tokens []source.Token, w *workspace) exprParser {
	return exprParser{tokens: tokens, lang: s.Lang(), stmt: s, workspace: w}
}

// expand replaces the macros among tokens that stand at the statement.
func (s *Stmt) expand(tokens []source.Token) []source.Token {
	if s.Scope.File.hasMacroIn(tokens) {
		tokens, _ = s.Scope.File.Expand(tokens, s.Cond)
	}
	return tokens
}

// hasMacro is [File.hasMacroIn] for the tokens of Head.
func (s *Stmt) hasMacro() bool {
	if !s.Verbatim() {
		return s.Scope.File.hasMacroIn(s.joined())
	}
	var buffer [64]source.Token
	return s.Scope.File.hasMacroIn(s.appendWritten(buffer[:0]))
}

// hasMacroIn reports whether a macro stands among the tokens, and is not itself the result of one.
func (f *File) hasMacroIn(tokens []source.Token) bool {
	for i := range tokens {
		if t := &tokens[i]; t.Kind == source.Ident && t.Flags&source.FromMacro == 0 && f.HasMacro(t.Text) {
			return true
		}
	}
	return false
}

// Beyond these an expression is opaque, so that no input can exhaust the stack of the parser or of a walk.
const (
	maxExprNesting = 4 * limit.Brackets
	maxExprHeight  = 1 << 14
)

// exprParser reads by precedence climbing. This file has what the languages share. It never backs up and never
// gives up: what it cannot read becomes an OpaqueExpr, which ends at the next comma or closing bracket.
type exprParser struct {
	tokens   []source.Token
	next     int
	lang     source.Lang
	stmt     *Stmt   // where names are looked up; nil if there is none
	declared []*Decl // what a C statement declares in the tokens to come
	nesting  int
	fault    ExprError
	*workspace
}

// endOfTokens stands beyond the last token.
var endOfTokens source.Token

func (p *exprParser) token(i int) *source.Token {
	if uint(i) < uint(len(p.tokens)) {
		return &p.tokens[i]
	}
	return &endOfTokens
}

func (p *exprParser) text(i int) string { return p.token(i).Text }

func (p *exprParser) isIdent(i int) bool { return p.token(i).Kind == source.Ident }

func (p *exprParser) at(text string) bool { return p.text(p.next) == text }

func (p *exprParser) atEnd() bool { return p.next >= len(p.tokens) }

func (p *exprParser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.next++
	}
	return found
}

func (p *exprParser) fail(wanted string) {
	if p.fault.Wanted == "" {
		p.fault = ExprError{p.next, wanted}
	}
}

// cut notes that the statement's expression has met a bound.
func (p *exprParser) cut(reason string, bound int) {
	if s := p.stmt; s != nil && s.Scope.File != nil && s.Head.Len() > 0 {
		s.Scope.File.cuts().Add(Cut{Span: s.Head, Reason: fmt.Sprintf(reason, bound)})
	}
}

// after returns the index after the token at i, or after the brackets that it opens.
func (p *exprParser) after(i int) int {
	for depth := 0; i < len(p.tokens); {
		depth += scan.BracketStep(p.tokens[i].Text)
		if i++; depth <= 0 {
			break
		}
	}
	return i
}

// find returns the index of the first such token from i on that is outside brackets, or the number of tokens.
func (p *exprParser) find(i int, text string) int {
	for i < len(p.tokens) && p.tokens[i].Text != text {
		i = p.after(i)
	}
	return i
}

// upTo calls read with the tokens from end on out of its sight, and goes on from there.
func (p *exprParser) upTo(end int, read func() *Expr) *Expr {
	all := p.tokens
	p.tokens = all[:end]
	e := read()
	p.tokens, p.next = all, end
	return e
}

// node makes a node of the tokens from start up to the next one.
func (p *exprParser) node(start int, e Expr) *Expr {
	for operand := range e.Operands() {
		e.height = max(e.height, operand.height+1)
	}
	if e.height > maxExprHeight {
		e = Expr{}
		p.cut("the expression has more than %d operators in a row", maxExprHeight)
	}
	e.start, e.Tokens = int32(start), p.tokens[start:p.next:p.next]
	made := p.exprs.New(p.arena)
	*made = e
	return made
}

// leaf makes a node of the next token.
func (p *exprParser) leaf(kind ExprKind) *Expr {
	e := Expr{Kind: kind}
	if kind == NameExpr {
		e.Name = p.text(p.next)
	}
	p.next++
	return p.node(p.next-1, e)
}

// missing stands for an operand that is not there.
func (p *exprParser) missing() *Expr {
	p.fail("an expression")
	return p.node(p.next, Expr{})
}

// push adds an item, unless it is nil, to the list that is being read.
func (p *exprParser) push(item *Expr) {
	if item != nil {
		p.pendingExprs = append(p.pendingExprs, item)
	}
}

// popFrom returns the items that were pushed since there were mark of them.
func (p *exprParser) popFrom(mark int) []*Expr {
	items := p.lists.Clone(p.arena, p.pendingExprs[mark:])
	p.pendingExprs = p.pendingExprs[:mark]
	return items
}

// whole reads all the tokens that are left.
func (p *exprParser) whole() *Expr {
	start := p.next
	e := p.binary(precComma)
	if sign := p.text(p.next); p.lang.IsFortran() && (sign == "=" || sign == "=>") {
		p.next++
		e = p.node(start, Expr{Kind: AssignExpr, Op: sign, X: asVariable(e), Y: p.expression()})
	}
	if p.atEnd() {
		return e
	}
	p.fail("an operator")
	return p.opaque(start, e, p.atEnd)
}

// expression reads an expression up to a comma.
func (p *exprParser) expression() *Expr { return p.binary(precAssign) }

// binary reads an operand, and the operators after it that bind at least as tightly as least.
func (p *exprParser) binary(least precedence) *Expr {
	start := p.next
	if p.nesting >= maxExprNesting {
		p.cut("the expression is nested more than %d deep", maxExprNesting)
		for !p.endsItem() {
			p.next = p.after(p.next)
		}
		return p.node(start, Expr{})
	}
	p.nesting++
	var x *Expr
	if p.lang.IsFortran() {
		x = p.fortranOperand(least)
	} else {
		x = p.cOperand()
	}
	for !p.atEnd() {
		op := binaryOperator(&p.tokens[p.next], p.lang)
		if op.precedence < least || p.endsArrayConstructor() {
			break
		}
		p.next++
		switch {
		case op.sign == "?":
			x = p.conditional(start, x)
		case op.precedence == precAssign:
			x = p.node(start, Expr{Kind: AssignExpr, Op: op.sign, X: x, Y: p.binary(precAssign)})
		case op.sign == "**": // it groups from the right
			x = p.node(start, Expr{Kind: BinaryExpr, Op: op.sign, X: x, Y: p.binary(precPower)})
		default:
			x = p.node(start, Expr{Kind: BinaryExpr, Op: op.sign, X: x, Y: p.binary(op.precedence + 1)})
		}
	}
	p.nesting--
	return x
}

// conditional reads what follows a "?".
func (p *exprParser) conditional(start int, test *Expr) *Expr {
	e := Expr{Kind: ConditionalExpr, X: test}
	if !p.at(":") { // GNU's "a ?: b" has no middle
		e.Y = p.binary(precComma)
	}
	if p.accept(":") {
		e.Z = p.expression()
	} else {
		p.fail("`:`")
		e.Z = p.missing()
	}
	return p.node(start, e)
}

// prefix reads the next token as the given operator, and then an operand that binds at least as tightly as least.
func (p *exprParser) prefix(op string, least precedence) *Expr {
	start := p.next
	p.next++
	return p.node(start, Expr{Kind: UnaryExpr, Op: op, X: p.binary(least)})
}

// member reads a sign such as "." and the name after it.
func (p *exprParser) member(x *Expr) *Expr {
	e := Expr{Kind: MemberExpr, Op: p.text(p.next), X: x}
	switch p.next++; {
	case !p.lang.IsFortran():
		e.Name = p.cMemberName()
	case p.isIdent(p.next):
		e.Name = p.text(p.next)
		p.next++
	}
	if e.Name == "" {
		p.fail("a name")
	}
	return p.node(int(x.start), e)
}

// subscript reads an expression, or a section such as "1:n:2" in which any part may be left out.
func (p *exprParser) subscript() *Expr {
	start := p.next
	var parts [3]*Expr
	atColon := func() bool { return p.at(":") || p.at("::") && (p.lang != source.CPP || !p.isIdent(p.next+1)) }
	if !atColon() {
		if parts[0] = p.expression(); !atColon() {
			return parts[0]
		}
	}
	for i := 0; atColon(); {
		i = min(i+len(p.text(p.next)), len(parts)-1)
		switch p.next++; {
		case p.lang.IsFortran() && p.at("*"):
			parts[i] = p.leaf(LiteralExpr)
		case !atColon() && !p.endsItem():
			parts[i] = p.expression()
		}
	}
	return p.node(start, Expr{Kind: SectionExpr, X: parts[0], Y: parts[1], Z: parts[2]})
}

// endsItem reports whether the next token ends an item of a list.
func (p *exprParser) endsItem() bool {
	text := p.text(p.next)
	return p.atEnd() || text == "," || scan.BracketStep(text) < 0 || p.endsArrayConstructor()
}

// items reads a list with commas, up to a closing bracket or the end.
func (p *exprParser) items(wanted string, read func() *Expr) []*Expr {
	if p.endsItem() && !p.at(",") {
		return nil
	}
	mark := len(p.pendingExprs)
	for more := true; more; more = p.accept(",") {
		start := p.next
		item := read()
		if !p.endsItem() {
			p.fail(wanted)
			item = p.opaque(start, item, p.endsItem)
		}
		p.push(item)
	}
	return p.popFrom(mark)
}

// bracketed reads the list in the brackets that open at the next token.
func (p *exprParser) bracketed(read func() *Expr) []*Expr {
	closer, wanted := ")", "an operator or `)`"
	if p.at("[") {
		closer, wanted = "]", "an operator or `]`"
	} else if p.at("{") {
		closer, wanted = "}", "an operator or `}`"
	}
	p.next++
	items := p.items(wanted, read)
	if !p.accept(closer) {
		p.fail(wanted)
	}
	return items
}

// needItem notes a fault if the brackets that open at the next token are empty.
func (p *exprParser) needItem() {
	if p.next++; scan.BracketStep(p.text(p.next)) < 0 {
		p.fail("an expression")
	}
	p.next--
}

// lenient is like bracketed where any text may stand, as among a macro's arguments.
func (p *exprParser) lenient(read func() *Expr) []*Expr {
	fault := p.fault
	items := p.bracketed(read)
	p.fault = fault
	return items
}

// opaque reads on from a fault until done, and keeps the expressions that it can make out. first may be nil.
func (p *exprParser) opaque(start int, first *Expr, done func() bool) *Expr {
	mark := len(p.pendingExprs)
	for p.push(first); !done(); {
		before := p.next
		if e := p.expression(); p.next > before {
			p.push(e)
		} else {
			p.next++
		}
	}
	return p.node(start, Expr{Args: p.popFrom(mark)})
}

// lookup returns the declaration of a name that stands at the token i, or nil.
func (p *exprParser) lookup(name string, i int) *Decl {
	if p.stmt == nil {
		return nil
	}
	return p.stmt.lookup(name, p.token(i).Span.Start)
}
