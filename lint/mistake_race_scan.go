package lint

import (
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// writesOuter reports whether a region may assign to a variable that is not its own. Most loops assign only to
// array elements and their own variables, and this tells so from the text, without making tokens.
func (s *study) writesOuter(r *ast.Region) bool {
	body := r.Body.Span()
	outer := func(d *host.Decl) bool {
		return d != nil && (!body.Contains(d.Span) || d.Has(host.Static|host.Implicit))
	}
	for stmt := range r.Body.All() {
		switch {
		case stmt.Kind == host.Block:
		case stmt.Kind == host.Directive:
			if s.File.RegionOf(stmt).Directive.Has(directives.ClauseReduction) {
				return true
			}
		case !stmt.Verbatim() || s.lang.IsFortran():
			for _, use := range s.Uses(stmt) {
				if use.Access&host.Write != 0 && (!use.Part || use.Op != "") && outer(use.Decl) {
					return true
				}
			}
		case assigns(s.File.Source.Slice(stmt.Head), stmt.Kind == host.Declaration, func(name string, at int) bool {
			return outer(stmt.Scope.Lookup(name, stmt.Head.Start+source.Pos(at)))
		}):
			return true
		}
	}
	return false
}

// nameTest judges the name at an offset in a text.
type nameTest func(name string, at int) bool

// before applies the test to the name that starts the operand which ends at an offset.
func (test nameTest) before(text string, end int) bool {
	start, end := rootBefore(text, end)
	return start < end && test(text[start:end], start)
}

// assigns reports whether C text increments or assigns to a name, or a member of one, that passes the test.
// In a declaration, "=" is taken to initialize.
func assigns(text string, declaration bool, test nameTest) bool {
	return !declaration && stores(text, test) || steps(text, '+', test) || steps(text, '-', test)
}

func stores(text string, test nameTest) bool {
	for i := indexAfter(text, 0, '='); i > 0; i = indexAfter(text, i, '=') {
		end := i
		switch previous := text[i-1]; {
		case previous == '=', previous == '!', i+1 < len(text) && text[i+1] == '=':
			continue
		case previous == '<' || previous == '>':
			if end -= 2; end < 0 || text[end] != previous {
				continue
			}
		case previous != ' ' && strings.IndexByte("+-*/%&|^", previous) >= 0:
			end--
		}
		if test.before(text, end) {
			return true
		}
	}
	return false
}

// steps looks at the operands on both sides of each doubled sign.
func steps(text string, sign byte, test nameTest) bool {
	for i := indexAfter(text, 0, sign); i > 0; i = indexAfter(text, i, sign) {
		if text[i-1] != sign {
			continue
		}
		start := len(text) - len(strings.TrimLeft(text[i+1:], " \t(*"))
		end := start
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		if test.before(text, i-1) || start < end && test(text[start:end], start) {
			return true
		}
	}
	return false
}

// indexAfter returns the offset of the first c after offset i, or 0 if there is none.
func indexAfter(text string, i int, c byte) int {
	if i < len(text) {
		if next := strings.IndexByte(text[i+1:], c); next >= 0 {
			return i + 1 + next
		}
	}
	return 0
}

// rootBefore returns where the name stands that starts the operand before end, as the s of "s.a->b" or "(*s)".
func rootBefore(text string, end int) (int, int) {
	for {
		for end > 0 && (text[end-1] <= ' ' || text[end-1] == ')') {
			end--
		}
		start := end
		for start > 0 && isNameByte(text[start-1]) {
			start--
		}
		switch rest := text[:start]; {
		case start < end && strings.HasSuffix(rest, "."):
			end = start - 1
		case start < end && strings.HasSuffix(rest, "->"):
			end = start - 2
		default:
			return start, end
		}
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}
