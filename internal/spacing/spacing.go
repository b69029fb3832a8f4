// Package spacing writes tokens of the base language with canonical blanks between them.
package spacing

import (
	"strings"

	"github.com/ompfront/ompfront/source"
)

// String returns the text of the tokens.
func String(tokens []source.Token) string { return string(Append(nil, tokens, false)) }

// Append appends the text of the tokens. Comparisons, logical operators and assignments get a blank on each
// side, commas get one after them, and all else gets one only where two tokens would run together.
// Fortran's dotted words are written in lower case, or in capitals if upper is set.
func Append(out []byte, tokens []source.Token, upper bool) []byte {
	for i, t := range tokens {
		if i > 0 && (tokens[i-1].Kind != source.Punct && t.Kind != source.Punct || tokens[i-1].Text == ",") {
			out = append(out, ' ')
		}
		if t.Kind == source.Punct && upper {
			t.Text = strings.ToUpper(t.Text)
		}
		out = append(out, t.Text...)
	}
	return out
}
