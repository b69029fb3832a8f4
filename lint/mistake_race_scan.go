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
		case stmt.Kind == host.Directive:
			if s.File.RegionOf(stmt).Directive.Has(directives.ClauseReduction) {
				return true
			}
		case stmt.Joined != nil || s.lang.IsFortran():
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

var isAssigning = [256]bool{'=': true, '+': true, '-': true}

// assigns reports whether C text increments or assigns to a name, or a member of one, that passes the test.
// In a declaration, "=" is taken to initialize.
func assigns(text string, declaration bool, test func(name string, at int) bool) bool {
	before := func(end int) bool {
		start, end := rootBefore(text, end)
		return start < end && test(text[start:end], start)
	}
	for i := 1; i < len(text); i++ {
		if !isAssigning[text[i]] {
			continue
		}
		switch c, previous := text[i], text[i-1]; {
		case c == '=' && !declaration:
			comparison := previous == '=' || previous == '!' || i+1 < len(text) && text[i+1] == '=' ||
				(previous == '<' || previous == '>') && (i < 2 || text[i-2] != previous)
			if !comparison && before(len(strings.TrimRight(text[:i], "+-*/%&|^<>"))) {
				return true
			}
		case c == previous && (c == '+' || c == '-'):
			start := len(text) - len(strings.TrimLeft(text[i+1:], " \t(*"))
			end := start
			for end < len(text) && isNameByte(text[end]) {
				end++
			}
			if before(i-1) || start < end && test(text[start:end], start) {
				return true
			}
		}
	}
	return false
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
