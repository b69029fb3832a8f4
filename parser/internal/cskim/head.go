package cskim

import (
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// head is a statement's own tokens while they are gathered in the parser's buffer.
type head struct {
	stmt     *host.Stmt
	base     int    // where its tokens start in the buffer
	start    int    // where they start after any "template <...>"
	opens    int    // where its open brackets start
	braces   int    // how many of those are braces
	gaps     int    // the lexer's count at its first token
	joined   bool   // its text does not give its tokens
	operands extent // how the parentheses that open next are skipped, if they need no tokens
	plain    bool   // it is past the point where a brace could open a function or a class
}

func (p *parser) beginHead(s *host.Stmt) head {
	return head{stmt: s, base: len(p.buf), start: len(p.buf), opens: len(p.opens), gaps: p.gaps}
}

func (p *parser) head(h *head) tokens { return p.buf[h.start:] }

// take moves the next token to the buffer.
func (p *parser) take() {
	p.keep()
	p.advance()
}

// keep copies the next token to the buffer.
func (p *parser) keep() {
	t, next := oneMore(&p.buf), &p.tok
	t.text, t.span.Start, t.span.End, t.match = next.text, next.span.Start, next.span.End, 0
	t.code, t.word, t.kind, t.flags = next.code, next.word, next.kind, next.flags
	p.takenGaps = p.gaps
}

// endHead makes the gathered tokens the statement's Head.
func (p *parser) endHead(h *head) {
	ts := tokens(p.buf[h.base:])
	if len(ts) > 0 {
		h.stmt.Head = ts.span()
		if h.joined || p.takenGaps != h.gaps || ts[0].fromMacro() {
			side.Of(h.stmt).Joined = p.joined(ts)
		}
	}
	p.buf, p.opens = p.buf[:h.base], p.opens[:h.opens]
}

func (p *parser) joined(ts tokens) []source.Token {
	joined := p.tokens.Take(p.arena, len(ts))[:0]
	for i := range ts {
		if t := &ts[i]; t.code == cSkipped {
			first := len(joined)
			joined = scan.Tokens(joined, t.text, t.span.Start, source.CPP)
			joined[first].Flags = t.flags
		} else {
			joined = append(joined, t.source())
		}
	}
	return joined
}

// collect gathers tokens until, outside brackets, one with the code until is next, or one that cannot go on
// the head. For ')' and '}' it ends after the brackets that open at the next token.
func (p *parser) collect(h *head, until code) {
	for questions, semicolons := 0, 0; ; {
		outside := len(p.opens) == h.opens
		switch c := p.tok.code; c {
		case '(', '[':
			if c == '(' && outside && h.operands != 0 {
				p.opens = append(p.opens, int32(len(p.buf)))
				p.skipExpression(h.operands)
			} else {
				p.openBracket()
			}
			h.operands = 0
		case '{':
			if outside && until != '}' {
				return
			}
			if outside || !p.nestedCode(h) {
				h.braces++
				p.openBracket()
			}
		case ')', ']', '}':
			if c == '}' && h.braces == 0 {
				return
			}
			if p.closeBracket(h); len(p.opens) == h.opens && (until == ')' || until == '}') {
				return
			}
		case '=':
			if outside && until == ';' && p.head(h).word(len(p.head(h))-1) != scan.KwOperator && !p.head(h).startsAlias() {
				p.skipExpression(toComma)
			} else {
				p.take()
			}
		case '?':
			if p.take(); outside {
				questions++
			}
		case ';', ':':
			if outside && (c == ';' || until == ':' && questions == 0) {
				return
			}
			if c == ';' && h.stmt.Kind == host.For && len(p.opens) == h.opens+1 {
				if semicolons++; semicolons == 2 {
					p.skipExpression(toBracket)
				} else {
					p.skipExpression(toComma)
				}
			} else if p.take(); outside {
				questions--
			}
		case cKeyword:
			if outside && p.startsAnew(h) {
				return
			}
			p.take()
		default:
			if c < cDirective {
				p.take()
			} else if !p.interruption(h, outside) {
				return
			}
		}
	}
}

// interruption passes a token that is not host text, and reports whether the head goes on.
func (p *parser) interruption(h *head, outside bool) bool {
	switch p.tok.code {
	case cEnd:
		return false
	case cDirective:
		form := p.note.directive.Pragma.Form
		switch {
		case form == source.Attribute && p.level != inBlock, form == source.DeclAttribute, len(p.head(h)) == 0,
			form == source.Attribute && p.peekEndsDeclarator():
			p.directiveBefore()
			return true
		case outside:
			return false
		}
		p.note.directive.Partial = true
		p.directive()
	case cInclude:
		p.advance()
	default:
		p.border(h.stmt)
	}
	h.stmt.Partial, h.joined = true, true
	return true
}

func (p *parser) peekEndsDeclarator() bool {
	last, next := p.buf[len(p.buf)-1].code, p.peek().code
	return last == cName && (next == ';' || next == ',' || next == '=' || next == '(' || next == '[')
}

// startsAnew reports whether the keyword that is next starts a statement of its own, as after a macro that
// needs no semicolon.
func (p *parser) startsAnew(h *head) bool {
	ts := p.head(h)
	if len(ts) == 0 {
		return false
	}
	last := &ts[len(ts)-1]
	switch p.tok.word {
	case scan.KwGoto:
		return ts[0].word != scan.KwAsm
	case scan.KwNamespace:
		return last.word != scan.KwUsing && last.text != "inline"
	case scan.KwTemplate, scan.KwUsing, scan.KwAccess, scan.KwAssert:
		return last.code == cName || last.code == ')'
	default:
		return p.tok.word.StartsStatement()
	}
}

func (ts tokens) startsAlias() bool {
	return ts.word(0) == scan.KwUsing || ts.word(0) == scan.KwNamespace
}

func (p *parser) openBracket() {
	p.opens = append(p.opens, int32(len(p.buf)))
	p.take()
}

// closeBracket takes a closing bracket. A brace also closes any other brackets that were left open in it.
func (p *parser) closeBracket(h *head) {
	brace, here := p.tok.code == '}', int32(len(p.buf))
	p.take()
	for len(p.opens) > h.opens {
		open := p.opens[len(p.opens)-1]
		matches := (p.buf[open].code == '{') == brace
		if !matches && !brace {
			return
		}
		p.opens = p.opens[:len(p.opens)-1]
		if matches {
			p.buf[open].match, p.buf[here].match = here-open, open-here
			if brace {
				h.braces--
			}
			return
		}
	}
}

// nestedCode reads the braces that are next as statements, if that is what they hold, and reports whether it
// did. They are then a lambda's body, a statement expression, or a macro's argument.
func (p *parser) nestedCode(h *head) bool {
	ts := p.head(h)
	n := len(ts)
	if introducer := ts.lambdaStart(); p.cpp && introducer >= 0 {
		p.lambda(h, introducer, ts.after(introducer))
		return true
	}
	last := ts.code(n - 1)
	inList := len(p.opens) > h.opens && p.buf[p.opens[len(p.opens)-1]].code == '{'
	expression := last == '(' && ts.wantsOperand(n-1)
	if !expression && (last == '=' || inList && last != ')' || !p.holdsStatements()) {
		return false
	}
	if open := ts.opener(n - 1); last == ')' && ts.code(open-1) == cName {
		p.lambda(h, open-1, open) // a macro stands for the captures
		return true
	}
	braces := p.tok
	if last == '(' && ts.code(n-2) != cName { // a statement expression
		p.nested(p.block)
	} else {
		p.begin(host.Opaque).Partial = true
		p.nested(p.block)
		p.end()
	}
	p.emptyBraces(h, braces)
	return true
}

// emptyBraces puts a pair of braces in the head in place of the statements that were just read.
func (p *parser) emptyBraces(h *head, open token) {
	closing := open
	open.match, closing.match = 1, -1
	closing.text, closing.code = "}", '}'
	if !open.fromMacro() {
		closing.span = source.Span{Start: max(p.last-1, open.span.Start), End: max(p.last, open.span.End)}
	}
	p.buf = append(p.buf, open, closing)
	h.joined = true
}

// holdsStatements guesses whether the braces that are next hold statements, and not an initializer.
func (p *parser) holdsStatements() bool {
	depth, steps := 0, 0
	for t := range p.ahead() {
		if depth == 0 && (t.code == ';' || t.code == cDirective || t.word.StartsStatement()) {
			return true
		}
		depth += scan.BracketStep(t.text)
		if steps++; depth < 0 || steps == maxGuess {
			break
		}
	}
	return false
}

// lambdaStart returns the index of the "[" of the lambda whose body would follow the tokens, or -1.
func (ts tokens) lambdaStart() int {
	angles := 0
	for i, steps := len(ts)-1, 0; i >= 0 && steps < maxGuess; i, steps = i-1, steps+1 {
		switch ts[i].code {
		case ']':
			if i = ts.opener(i); ts[i].code == '[' && ts.wantsOperand(i) {
				return i
			}
			return -1
		case ')':
			i = ts.opener(i)
		case '(', '[', '{':
			if ts[i].match == 0 || angles <= 0 { // a lambda starts inside the brackets that are open
				return -1
			}
		case '>':
			angles++
		case cShift:
			angles += 2
		case '<':
			angles--
		case cName, cKeyword, cScope, cArrow, cAndAnd, cEllipsis, '*', '&':
		default:
			if angles <= 0 {
				return -1
			}
		}
	}
	return -1
}

// wantsOperand reports whether an expression may start at i.
func (ts tokens) wantsOperand(i int) bool {
	switch ts.code(i - 1) {
	case cName, cLiteral, cShift, ')', ']', '}', '>', '*', '&':
		return false
	case cKeyword:
		return ts[i-1].word == scan.KwReturn || ts[i-1].word == scan.KwThrow || ts[i-1].word == scan.KwSign
	}
	return true
}
