package consteval

import (
	"slices"

	"github.com/ompfront/ompfront/source"
)

// cOperand reads a unary expression of C or C++.
func (p *parser) cOperand() Value {
	if t, n := readType(p.tokens); n > 0 && p.peek(n) == "(" && !p.Preprocessor { // as in int(x)
		p.skip(n)
		return t.convert(p.parenthesized())
	}
	var prefix func(Value) Value
	switch p.peek(0) {
	case "+":
		prefix = func(v Value) Value { return v }
	case "-":
		prefix = negate
	case "!", "not":
		prefix = not
	case "~", "compl":
		prefix = complement
	case "*", "&", "++", "--":
		prefix = func(v Value) Value { return inexact(v, v) }
	case "sizeof", "alignof", "_Alignof", "decltype", "noexcept":
		return p.typeInquiry()
	case "static_cast":
		return p.staticCast()
	case "(":
		t, n := p.castType()
		if n == 0 {
			return p.postfix(p.parenthesized())
		}
		p.skip(n - 1)
		prefix = t.convert
	default:
		return p.postfix(p.cPrimary())
	}
	p.skip(1)
	return prefix(p.expression(precUnary))
}

func (p *parser) parenthesized() Value {
	p.expect("(")
	v := p.list()
	p.expect(")")
	return v
}

// castType reads ahead a type in parentheses, and returns the number of its tokens, which is 0 if there is none.
func (p *parser) castType() (cType, int) {
	t, n := readType(p.tokens[1:])
	if n == 0 { // an unknown name is a type only if an operand follows at once
		if p.isName(1) && p.peek(2) == ")" && len(p.tokens) > 3 && p.tokens[3].Kind != source.Punct && cOperators[p.peek(3)].prec == 0 {
			return cType{}, 3
		}
		return cType{}, 0
	}
	for ; p.peek(n+1) == "*"; n++ {
		t = cType{}
	}
	if p.peek(n+1) != ")" {
		return cType{}, 0
	}
	return t, n + 2
}

func (p *parser) staticCast() Value {
	p.skip(1)
	n := p.templateArguments()
	if n == 0 {
		return p.fail()
	}
	t, words := readType(p.tokens[1 : n-1])
	if words != n-2 {
		t = cType{}
	}
	p.skip(n)
	return t.convert(p.parenthesized())
}

// typeInquiry reads sizeof and the like, which are constant whatever they are asked about.
func (p *parser) typeInquiry() Value {
	keyword := p.peek(0)
	p.skip(1)
	if p.accept("..."); p.peek(0) != "(" {
		p.expression(precUnary)
		return Needing(Unknown, keyword)
	}
	if t, n := p.castType(); n > 0 && t.size > 0 && keyword == "sizeof" {
		p.skip(n)
		return integer(Int(t.size).Int, typeNames["size_t"].intType)
	}
	for i, depth := 0, 0; i < len(p.tokens); i++ {
		if p.peek(i) == "(" {
			depth++
		} else if p.peek(i) == ")" {
			if depth--; depth == 0 {
				return p.postfix(p.overTypes(keyword, i+1))
			}
		}
	}
	return p.fail()
}

// overTypes skips n tokens that may name types, and returns a constant that depends on them.
func (p *parser) overTypes(name string, n int) Value {
	v := Value{Kind: Dependent}
	for _, t := range p.tokens[:n] {
		if t.Kind == source.Ident {
			if part := p.name(t.Text); part.Kind == Dependent {
				v = Merge(v, part)
			}
		}
	}
	if p.skip(n); len(v.Needs) == 0 {
		return Needing(Unknown, name)
	}
	return v
}

// templateArguments returns the number of tokens ahead that look like "<...>", or 0.
func (p *parser) templateArguments() int {
	const longest = 64
	if p.peek(0) != "<" {
		return 0
	}
	for i, depth := 0, 0; i < longest; i++ {
		switch text := p.peek(i); text {
		case "<":
			depth++
		case ">", ">>":
			if depth -= len(text); depth == 0 {
				return i + 1
			}
		case "&&", "||", "?", "":
			return 0
		}
	}
	return 0
}

func (p *parser) cPrimary() Value {
	if p.peek(0) == "::" && p.isName(1) {
		p.skip(1)
	}
	t := p.tokens[0]
	if t.Kind == source.Ident && t.Text != "true" && t.Text != "false" {
		return p.cName()
	}
	p.skip(1)
	switch t.Kind {
	case source.Ident:
		return truth(t.Text == "true")
	case source.Number:
		return cNumber(t.Text, p.Preprocessor)
	case source.Char:
		return cChar(t.Text)
	case source.String:
		for len(p.tokens) > 0 && p.tokens[0].Kind == source.String {
			p.skip(1)
		}
		return Value{Kind: OtherLiteral}
	}
	return p.fail()
}

func (p *parser) cName() Value {
	name := p.path()
	if p.accept("(") {
		args := p.arguments(")")
		if i := slices.Index([]string{"std::min", "std::max"}, name); i >= 0 && len(args) == 2 {
			return extreme(2*i - 1)(args)
		}
		return p.call(name, args)
	}
	v := p.name(name)
	if v.Kind == Unknown && p.Lang == source.CPP && !p.Preprocessor {
		if n := p.templateArguments(); n > 0 {
			return p.overTypes(name, n)
		}
	}
	return v
}

// postfix reads subscripts, calls and members, whose values are never followed.
func (p *parser) postfix(v Value) Value {
	for {
		switch {
		case p.accept("["):
			v = mergeAll(v, p.arguments("]"))
		case p.accept("("):
			v = mergeAll(inexact(v, v), p.arguments(")"))
		case isSelector(p.peek(0), false) && p.isName(1):
			p.skip(2)
			v = inexact(v, v)
		case p.accept("++"), p.accept("--"):
			v = Merge(v, Value{Kind: RunTime})
		default:
			return v
		}
	}
}
