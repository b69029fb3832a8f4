package scan

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

// Tokens appends the tokens of text to dst. The text starts at base in its file. In C and C++ it may hold
// comments and spliced lines; in Fortran it is one free-form line, which "!" ends.
func Tokens(dst []source.Token, text string, base source.Pos, lang source.Lang) []source.Token {
	fortran := lang.IsFortran()
	var flags source.TokenFlags
	for i := 0; i < len(text); {
		c, end, kind := text[i], i+1, source.Punct
		switch {
		case c <= ' ' || c == '\\':
			i, flags = i+1, source.Spaced
			continue
		case fortran && c == '!', !fortran && strings.HasPrefix(text[i:], "//"):
			return dst
		case c >= '0' && c <= '9', isLetter(c):
			for end < len(text) && (isLetter(text[end]) || text[end] >= '0' && text[end] <= '9') {
				end++
			}
			if kind = source.Number; isLetter(c) {
				kind = source.Ident
			}
		case c == '"' || c == '\'':
			end, kind = end+strings.IndexByte(text[end:], c)+1, source.String
		case fortran && c == '.':
			end += strings.IndexByte(text[end:], c) + 1
		case i+2 <= len(text) && strings.Contains(" :: -> ++ -- && || == != <= >= << >> += -= *= /= ## ** ", " "+text[i:i+2]+" ") && (fortran || text[i:i+2] != "**"):
			end++
		}
		dst = append(dst, source.Token{Text: text[i:end], Span: source.Span{Start: base + source.Pos(i), End: base + source.Pos(end)}, Kind: kind, Flags: flags})
		i, flags = end, 0
	}
	return dst
}

func isLetter(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}
