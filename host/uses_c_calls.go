package host

import (
	"strings"

	"github.com/ompfront/ompfront/internal/scan"
)

func (s *Stmt) cCalls() []Call {
	if !s.hasCExpressions() || s.joined() == nil && !strings.Contains(s.Scope.File.Source.Slice(s.Head), "(") {
		return nil
	}
	c := s.readC(s.Tokens(), nil)
	var calls []Call
	objects := map[int]int{} // where the object starts, for each method's name
	decls := s.Decls
	for i := c.firstDeclarator(decls); i < len(c.tokens); i++ {
		n := cName{start: i, last: i}
		switch word := c.facts[i].word; {
		case len(decls) > 0 && c.declares(i, decls[0]):
			i, decls = c.afterDeclared(i, decls[0])-1, decls[1:]
			continue
		case word == scan.KwSizeof || word == scan.KwTypeof || word == scan.KwAttribute:
			i = c.endOfOperand(i+1) - 1
			continue
		case c.startsName(i):
			n = c.name(i)
		case c.facts[i].name && c.isMember(i):
			n.end = c.afterTemplate(i)
		default:
			continue
		}
		if call, ok := c.call(n); ok {
			if c.isMember(i) {
				objects[i] = c.objectStart(i, objects)
				call.Object = c.tokens[objects[i]:c.memberSign(i)]
			}
			calls = append(calls, call)
		}
		i = n.end - 1
	}
	return calls
}

// call returns the call of a name, if brackets follow it.
func (c *cText) call(n cName) (Call, bool) {
	if c.sign(n.end) != '(' || isType(n.decl) || c.fact(n.start-1).word == scan.KwNew {
		return Call{}, false
	}
	last, closer := &c.tokens[n.last], c.mate(n.end)
	call := Call{Name: last.Text, NameSpan: last.Span, Span: last.Span.Union(c.tokens[closer].Span)}
	if n.last > n.start {
		call.Qualifier = strings.Trim(c.spell(n.start, n.last-1), ":")
	}
	for i := n.end + 1; i < closer; {
		comma := c.find(i, closer, ',')
		call.Args, i = append(call.Args, c.tokens[i:comma:comma]), comma+1
	}
	return call, true
}

// memberSign returns the index of the "." or "->" before the member at i.
func (c *cText) memberSign(i int) int {
	if c.fact(i-1).word == scan.KwTemplate {
		return i - 2
	}
	return i - 1
}

// objectStart returns where the object of the member at i starts. known has the answers for earlier members.
func (c *cText) objectStart(i int, known map[int]int) int {
	for i = c.memberSign(i); i > 0; {
		switch f := c.facts[i-1]; {
		case f.sign == ')' || f.sign == ']':
			if i = min(int(f.mate), i-1); !c.fact(i-1).name && c.sign(i-1) != ']' && c.sign(i-1) != ')' {
				return i
			}
		case !f.name && f.word != scan.KwValue:
			return i
		case c.isMember(i - 1):
			if start, ok := known[i-1]; ok {
				return start
			}
			i = c.memberSign(i - 1)
		case c.text(i-2) == "::":
			i -= 2
		default:
			return i - 1
		}
	}
	return 0
}
