package host

import (
	"strings"

	"github.com/ompfront/ompfront/internal/text/scan"
)

// This file reads the C and C++ expressions that hold a type.

// asType turns a name that turned out to be a type's into a TypeExpr.
func asType(e *Expr) *Expr {
	if e.Kind == NameExpr {
		e.Kind = TypeExpr
	}
	return e
}

// namesType reports whether a name at the token i is surely a type's. Where it is not declared in sight, that is
// one that ends in "_t", which the standard libraries reserve for types.
func (p *exprParser) namesType(name string, i int) bool {
	d := p.lookup(name, i)
	if d == nil {
		return strings.HasSuffix(name, "_t")
	}
	return d.isType()
}

// isArithmetic reports whether a type's name stands for a number, so that no constructor is called for it.
func (p *exprParser) isArithmetic(name string, i int) bool {
	d := p.lookup(name, i)
	return d == nil || d.isArithmetic()
}

// specifiersEnd returns the end of the keywords and the one name that a type may start with at i, and whether
// those cannot be an expression.
func (p *exprParser) specifiersEnd(i int) (end int, certain bool) {
	for named := false; ; {
		switch word := p.keyword(i); {
		case word.IsSpecifier():
			takesBrackets := word == scan.KwTypeof || word == scan.KwAttribute || p.text(i) == "_Atomic"
			named = named || word >= scan.KwTypeof
			if i, certain = i+1, true; takesBrackets && p.text(i) == "(" {
				i = p.after(i)
			}
		case p.text(i) == "::" && p.isIdent(i+1):
			i, named = i+1, false
		case word == scan.NoKeyword && p.isIdent(i) && (!named || p.text(i) == "complex"), word == scan.KwTemplate:
			i, named = scan.TypeArgumentsEnd(p.tokens, i+1), word != scan.KwTemplate
		default:
			return i, certain
		}
	}
}

// typeEnd returns the end of what may be a type at i, and whether that cannot be an expression.
func (p *exprParser) typeEnd(start int) (end int, certain bool) {
	end, certain = p.specifiersEnd(start)
	for pointer := false; end > start; {
		switch text := p.text(end); {
		case text == "*", text == "&", text == "&&", pointer && p.keyword(end).IsSpecifier() && !p.keyword(end).IsType():
			end, pointer = end+1, true
		case text == "(" && p.text(end+1) == "*" && p.text(end+2) == ")":
			if end, certain = end+3, true; p.text(end) == "(" { // a pointer to a function
				end = p.after(end)
			}
		case text == "[" && (certain || pointer):
			end = p.after(end)
		default:
			return end, certain || pointer
		}
	}
	return start, false
}

// castEnd returns the index of the ")" that ends a type in the parentheses at open, or open if they hold none.
// OpenMP's array-shaping operator, ([n][m])p, counts as a cast.
func (p *exprParser) castEnd(open int) int {
	end, certain := p.typeEnd(open + 1)
	for end == open+1 && p.text(end) == "[" || certain && p.text(end) == "[" {
		end, certain = p.after(end), true
	}
	switch {
	case end == open+1 || p.text(end) != ")":
		return open
	case certain, p.startsOperand(end + 1), p.text(end+1) == "{", p.holdsTypeName(open+1, end):
		return end
	}
	return open
}

// holdsTypeName reports whether the tokens from start to end are a name, perhaps qualified, that is surely a type's.
func (p *exprParser) holdsTypeName(start, end int) bool {
	name := ""
	for i := start; i < end; i = scan.TypeArgumentsEnd(p.tokens, i+1) {
		if name += p.text(i); len(name) > maxQualifiedName {
			return false
		}
	}
	isUnseenTemplate := p.text(end-1) == ">" && p.lookup(name, start) == nil
	return isUnseenTemplate || p.namesType(name, start)
}

// typeUpTo reads the tokens up to end as a type, with the expressions that give its bounds.
func (p *exprParser) typeUpTo(end int) *Expr {
	return p.upTo(end, func() *Expr {
		start, mark := p.next, len(p.pendingExprs)
		for !p.atEnd() {
			if !p.at("[") {
				p.next = p.after(p.next)
				continue
			}
			for _, bound := range p.lenient(p.expression) {
				p.push(bound)
			}
		}
		return p.node(start, Expr{Kind: TypeExpr, Args: p.popFrom(mark)})
	})
}

// typeInquiry reads sizeof and the other operators that ask only about a type.
func (p *exprParser) typeInquiry() *Expr {
	start, text := p.next, p.text(p.next)
	e := Expr{Kind: UnaryExpr, Op: "sizeof"}
	if strings.Contains(strings.ToLower(text), "alignof") {
		e.Op = "alignof"
	} else if text == "noexcept" || text == "typeid" {
		e.Op = text
	}
	p.next++
	p.accept("...")
	end, certain := p.typeEnd(p.next + 1)
	if strings.HasSuffix(text, "offsetof") {
		end, certain = p.after(p.next)-1, true
	}
	if p.at("(") && p.text(end) == ")" && end > p.next+1 && (certain || p.holdsTypeName(p.next+1, end)) {
		p.next++
		e.X = p.typeUpTo(end)
		p.next++
		return p.cPostfix(p.node(start, e))
	}
	if !p.at("(") && !p.startsOperand(p.next) && !p.at("*") && !p.at("&") { // in C, some of these words may be names
		return p.node(start, Expr{Kind: LiteralExpr})
	}
	e.X = p.binary(precUnary)
	return p.node(start, e)
}

// namedCast reads a cast such as static_cast<T>(x).
func (p *exprParser) namedCast() *Expr {
	start := p.next
	end := scan.TypeArgumentsEnd(p.tokens, start+1)
	if end == start+1 || p.text(end) != "(" {
		return p.leaf(OpaqueExpr)
	}
	p.next += 2
	typ := p.typeUpTo(end - 1)
	p.next = end
	operand := p.cList(end, nil)
	if len(operand.Args) == 1 {
		operand = operand.Args[0]
	}
	return p.node(start, Expr{Kind: CastExpr, Op: p.text(start), X: operand, Y: typ})
}

// newExpr reads "new (placement) type (initializers)".
func (p *exprParser) newExpr() *Expr {
	start := p.next
	e := Expr{Kind: UnaryExpr, Op: "new"}
	if p.next++; p.at("(") {
		e.Args = p.lenient(p.cArgument)
	}
	end, _ := p.specifiersEnd(p.next)
	for end > p.next && (p.text(end) == "*" || p.text(end) == "[") {
		end = p.after(end)
	}
	if e.X = p.typeUpTo(end); p.at("(") || p.at("{") {
		e.X = p.cList(int(e.X.start), e.X)
	}
	return p.node(start, e)
}
