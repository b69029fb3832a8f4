package traits

import (
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/cxx"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Calls returns the calls in a statement's head, with those that its macros make.
func (x *index) Calls(s *host.Stmt) []host.Call {
	tokens, expanded := s.Tokens(), false
	isMacro := func(t source.Token) bool { return t.Kind == source.Ident && x.code.HasMacro(t.Text) }
	if x.code.Preprocessed() && slices.ContainsFunc(tokens, isMacro) {
		if more, ok := x.code.Expand(tokens, s.Cond); ok && len(more) > 0 {
			tokens, expanded = more, true
		}
	}
	plain := x.plainCallees(tokens)
	if !expanded && len(plain) == len(tokens) {
		return s.Calls()
	}
	probe := *s
	if *side.Of(&probe) = plain; expanded && s.Kind == host.Opaque {
		probe.Kind = host.Simple
	}
	return probe.Calls()
}

// CallsIn returns the calls in an expression that stands at a statement, and whose macros are expanded.
func (x *index) CallsIn(expr []source.Token, at *host.Stmt) []host.Call {
	span := source.SpanOf(expr)
	probe := host.Stmt{Kind: host.Simple, Scope: at.Scope, Span: span, Head: span}
	*side.Of(&probe) = Parenthesized(x.plainCallees(expr)) // In parentheses, Fortran's f(x) is no statement.
	return probe.Calls()
}

// plainCallees returns the tokens with f(x) for each (f)(x), (*f)(x) and (&f)(x) that names one of the file's
// procedures. GCC and Clang take all of those for direct calls.
func (x *index) plainCallees(tokens []source.Token) []source.Token {
	if x.fortran {
		return tokens
	}
	var out []source.Token
	var applies []bool        // for each open bracket, whether it follows an operand, as a call's does
	done, operand := 0, false // the tokens that out stands for, and whether the last one ends an operand
	for i := 0; i < len(tokens); i++ {
		switch t := &tokens[i]; t.Text {
		case "(":
			if !operand {
				if name, end := x.wrappedCallee(tokens, i); name != nil {
					out, done = append(append(out, tokens[done:i]...), name...), end
					i, operand = end-1, true
					continue
				}
			}
			applies, operand = append(applies, operand), false
		case ")": // after a bracket that follows no operand, which may be a cast's, an operand may start
			if operand = false; len(applies) > 0 {
				operand, applies = applies[len(applies)-1], applies[:len(applies)-1]
			}
		default:
			operand = t.Text == "]" || t.Kind == source.Ident && !slices.Contains(beforeOperand, t.Text)
			if t.Kind == source.Ident && x.code.Source.Lang() == source.CPP {
				i = cxx.TemplateEnd(tokens, i+1) - 1
			}
		}
	}
	if out == nil {
		return tokens
	}
	return append(out, tokens[done:]...)
}

var beforeOperand = []string{"return", "co_return", "co_yield", "co_await", "throw", "else", "do", "not", "and", "or"}

// mostWrappers bounds the signs that are passed before a callee, so that deep brackets take linear time.
const mostWrappers = 16

// wrappedCallee returns the name in the parentheses that open at i and the index after them, if it is that of a
// procedure and arguments follow. The name has its qualifiers, its object and its template arguments.
func (x *index) wrappedCallee(tokens []source.Token, i int) (name []source.Token, end int) {
	is := func(i int, texts ...string) bool { return i < len(tokens) && slices.Contains(texts, tokens[i].Text) }
	depth, start := 0, i
	for ; start < i+mostWrappers && is(start, "(", "*", "&"); start++ {
		if is(start, "(") {
			depth++
		}
	}
	last := ""
	if end = start; is(end, "::") {
		end++
	}
	for end < len(tokens) && tokens[end].Kind == source.Ident {
		last, end = tokens[end].Text, cxx.TemplateEnd(tokens, end+1)
		if !is(end, "::", ".", "->") {
			break
		}
		last, end = "", end+1
	}
	for name = tokens[start:end]; depth > 0 && is(end, ")"); depth-- {
		end++
	}
	if depth > 0 || !is(end, "(") || len(x.byName[last]) == 0 {
		return nil, 0
	}
	return name, end
}
