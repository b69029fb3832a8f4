// Package cxx tells C++ template arguments from comparisons, with no knowledge of what the names are.
package cxx

import "github.com/ompfront/ompfront/source"

// lookahead bounds the search for a closing ">", so that a long row of comparisons takes linear time.
const lookahead = 256

// TemplateEnd returns the index just after the ">" that closes the template arguments opened at tokens[open],
// or open if that token is not a "<" after a name or more likely starts a comparison.
func TemplateEnd(tokens []source.Token, open int) int {
	end := TypeArgumentsEnd(tokens, open)
	if end > open && end < len(tokens) && tokens[end].Kind != source.Punct { // a < b, c > d
		return open
	}
	return end
}

// TypeArgumentsEnd is [TemplateEnd] where a type is expected, so that a name may follow.
func TypeArgumentsEnd(tokens []source.Token, open int) int {
	if open < 1 || open >= len(tokens) || tokens[open].Text != "<" || tokens[open-1].Kind != source.Ident {
		return open
	}
	angles, brackets := 0, 0
	for i := open; i < min(len(tokens), open+lookahead); i++ {
		switch text := tokens[i].Text; {
		case text == "(", text == "[", text == "{":
			brackets++
		case text == ")", text == "]", text == "}":
			brackets--
		case brackets > 0:
		case text == "<":
			angles++
		case text == ">", text == ">>":
			angles -= len(text)
		case text == "&&" && i+1 < len(tokens) && (tokens[i+1].Text == "," || tokens[i+1].Text[0] == '>'):
		case text == "&&", text == "||", text == "and", text == "or", text == "?", text == ":", text == ";", text == "=":
			return open
		}
		switch {
		case brackets < 0, angles < 0:
			return open
		case angles == 0:
			return i + 1
		}
	}
	return open
}
