package host

import (
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// cHead reads the Head of a C or C++ statement.
func (p *exprParser) cHead() *Expr {
	p.declared = p.stmt.Decls
	p.skipAttributes()
	switch p.stmt.Kind {
	case For, RangeFor, While, Switch, Branch:
		return p.control()
	case Return, Throw, Label:
		p.next++
	case Goto:
		if p.next++; !p.at("*") {
			return nil
		}
	default:
		if p.keyword(p.next) == scan.KwAsm {
			return p.asm()
		}
	}
	return p.declarationOrExpression()
}

// control reads the parentheses of a for, an if, a while, a switch or a catch.
func (p *exprParser) control() *Expr {
	open := p.find(p.next, "(")
	end := p.after(open) - 1
	if end <= open {
		return nil
	}
	p.next = open + 1
	return p.upTo(end, func() *Expr {
		first := p.upTo(p.find(p.next, ";"), p.declarationOrExpression)
		if !p.accept(";") {
			return first
		}
		e := Expr{Kind: ControlExpr, X: first, Y: p.upTo(p.find(p.next, ";"), p.declarationOrExpression)}
		if p.accept(";") {
			e.Z = p.declarationOrExpression()
		}
		return p.node(open+1, e)
	})
}

// declarationOrExpression reads all the tokens that are left, and returns nil if there are none. The skimmer has
// found the names that the statement declares, so what stands before each of them is its type.
func (p *exprParser) declarationOrExpression() *Expr {
	if p.atEnd() {
		return nil
	}
	start, mark, declares := p.next, len(p.pendingExprs), false
	for ; len(p.declared) > 0; p.declared = p.declared[1:] {
		d, name := p.declared[0], p.next
		for name < len(p.tokens) && p.tokens[name].Span.Start <= d.Span.Start && (p.tokens[name].Span != d.Span || p.tokens[name].Text != d.Name) {
			name++
		}
		if name == len(p.tokens) && d.Span.Start > p.tokens[name-1].Span.Start {
			break // a later part of the statement declares it
		} else if name == len(p.tokens) || p.tokens[name].Span.Start > d.Span.Start {
			continue
		}
		if p.next, declares = name, true; d.IsVariable() {
			p.push(p.declarator(d))
		}
	}
	if !declares && p.stmt.Kind != Declaration {
		return p.whole()
	}
	if p.next = len(p.tokens); len(p.pendingExprs) == mark+1 && p.stmt.Kind != Declaration {
		return p.popFrom(mark)[0]
	}
	return p.node(start, Expr{Kind: ListExpr, Args: p.popFrom(mark)})
}

// declarator reads from a variable's name to the end of its initializer.
func (p *exprParser) declarator(d *Decl) *Expr {
	start, mark := p.next, len(p.pendingExprs)
	nested := false // as in (*f)(int), where brackets after the name hold parameters
	for p.next++; ; {
		switch p.skipAttributes(); {
		case p.at(")"), p.at("]"): // the second ends a structured binding
			nested = nested || p.at(")")
			p.next++
			continue
		case p.at("["):
			for _, bound := range p.lenient(p.expression) {
				p.push(bound)
			}
			continue
		case p.at("(") && (nested || p.isIdent(p.next-1) && p.next-1 > start), p.isIdent(p.next):
			p.next = p.after(p.next) // parameters, or a macro that stands for an attribute
			continue
		}
		break
	}
	e := Expr{Kind: DeclExpr, Name: d.Name, Args: p.popFrom(mark)}
	switch {
	case p.at("(") || p.at("{"):
		e.X = p.cList(p.next, nil)
	case p.at("=") || p.at(":") && p.stmt.Kind == RangeFor:
		e.Op = p.text(p.next)
		p.next++
		value := p.next
		if e.X = p.expression(); !p.endsItem() {
			e.X = p.opaque(value, e.X, p.endsItem)
		}
	}
	return p.node(start, e)
}

// asm reads the operands of an asm statement, each of which is a constraint and an expression in parentheses.
func (p *exprParser) asm() *Expr {
	start, mark := p.next, len(p.pendingExprs)
	for p.next = min(p.find(start, "(")+1, len(p.tokens)); !p.atEnd(); {
		constraint := p.token(p.next)
		if p.next = p.after(p.next); constraint.Kind == source.String && p.at("(") {
			first := p.next - 1
			if operands := p.lenient(p.expression); len(operands) == 1 {
				p.push(p.node(first, Expr{Kind: KeywordExpr, Name: constraint.Text, X: operands[0]}))
			}
		}
	}
	return p.node(start, Expr{Kind: ActionExpr, Op: "asm", Args: p.popFrom(mark)})
}
