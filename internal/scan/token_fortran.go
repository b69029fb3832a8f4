package scan

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

func fortranTokens(dst []source.Token, text string, base source.Pos) []source.Token {
	var flags source.TokenFlags
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case classes[c]&blank != 0, c == '\n':
			i, flags = i+1, source.Spaced
		case c == '!':
			return dst
		case c == BOM[0] && strings.HasPrefix(text[i:], BOM):
			i += len(BOM)
		default:
			end, kind := oneFortranToken(text, i)
			dst = append(dst, source.Token{Text: text[i:end], Span: spanAt(base, i, end), Kind: kind, Flags: flags})
			i, flags = end, 0
		}
	}
	return dst
}

func oneFortranToken(text string, i int) (end int, kind source.TokenKind) {
	c, next := text[i], byteAt(text, i+1)
	switch {
	case classes[c]&letter != 0:
		end = endOfName(text, i+1)
		// A kind before a character literal, as in ucs4_"text", or the letter of a constant such as z'ff'.
		if isQuote(byteAt(text, end)) && (text[end-1] == '_' || end == i+1 && strings.IndexByte("bozBOZ", c) >= 0) {
			if end, kind = endOfFortranString(text, end); kind == source.String && isQuote(next) && c != '_' {
				kind = source.Number
			}
			return end, kind
		}
		return end, source.Ident
	case classes[c]&digit != 0, c == '.' && classes[next]&digit != 0:
		if end = endOfFortranNumber(text, i); text[end-1] == '_' && isQuote(byteAt(text, end)) {
			return endOfFortranString(text, end)
		}
		return end, source.Number
	case isQuote(c):
		return endOfFortranString(text, i)
	case c == '.':
		if end = endOfDottedWord(text, i); end == i {
			return i + 1, source.Punct
		}
		if word := text[i:end]; strings.EqualFold(word, ".true.") || strings.EqualFold(word, ".false.") {
			end = endOfKind(text, end)
		}
		return end, source.Punct
	case c < ' ' || c > '~':
		return otherToken(text, i)
	case next == c && strings.IndexByte("*/:=#", c) >= 0, next == '=' && strings.IndexByte("/<>", c) >= 0, c == '=' && next == '>':
		return i + 2, source.Punct
	}
	return i + 1, source.Punct
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// endOfDottedWord returns the end of a word such as ".and." that starts at i, or i if none does.
func endOfDottedWord(text string, i int) int {
	if end := endOfRun(text, i+1, letter); end > i+1 && byteAt(text, end) == '.' {
		return end + 1
	}
	return i
}

// endOfFortranNumber leaves the dot of "1.and." alone, and the "e" of "1e" where no digit follows, since in
// fixed form a name may come straight after a label.
func endOfFortranNumber(text string, i int) int {
	i = endOfRun(text, i, digit)
	if byteAt(text, i) == '.' && endOfDottedWord(text, i) == i {
		i = endOfRun(text, i+1, digit)
	}
	if c := byteAt(text, i) | 0x20; c == 'e' || c == 'd' || c == 'q' {
		digits := i + 1
		if sign := byteAt(text, digits); sign == '+' || sign == '-' {
			digits++
		}
		if end := endOfRun(text, digits, digit); end > digits {
			i = end
		}
	}
	return endOfKind(text, i)
}

func endOfKind(text string, i int) int {
	if byteAt(text, i) == '_' {
		return endOfRun(text, i, letter|digit)
	}
	return i
}

// endOfFortranString reads from the opening quote. A doubled quote stands for one.
func endOfFortranString(text string, i int) (end int, kind source.TokenKind) {
	quote := text[i]
	for i++; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == quote {
			if i++; byteAt(text, i) != quote {
				return i, source.String
			}
		}
	}
	return beforeCR(text, i), source.Invalid
}
