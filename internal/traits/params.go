package traits

import (
	"math"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// param is one parameter in a procedure's declaration.
type param struct {
	name     string // empty if it has none
	typ      string // its other words
	optional bool
}

// paramsOf reads the parameters of the named procedure from a statement that declares it. ok is false if they
// are not seen.
func paramsOf(s *host.Stmt, name string) (params []param, ok bool) {
	tokens := s.Tokens()
	open := -1
	for i := 1; i < len(tokens) && open < 0; i++ {
		if tokens[i].Text == "(" && strings.EqualFold(tokens[i-1].Text, name) {
			open = i
		}
	}
	if open < 0 {
		return nil, false
	}
	depth, angles, start := 0, 0, open+1
	for i := start; i < len(tokens); i++ {
		switch text := tokens[i].Text; {
		case depth == 0 && (text == ")" || text == "," && angles <= 0):
			if p := readParam(tokens[start:i], s.Lang()); p != (param{}) && p != (param{typ: "void"}) {
				params = append(params, p)
			}
			if start = i + 1; text == ")" {
				return params, true
			}
		case text == "(", text == "[", text == "{":
			depth++
		case text == ")", text == "]", text == "}":
			depth--
		case text == "<":
			angles++
		case text == ">", text == ">>":
			angles -= len(text)
		}
	}
	return nil, false
}

// The words of a C or C++ parameter that are never its name: those that make a type, and those that do not.
var (
	typeWords = strings.Fields("void bool char short int long float double signed unsigned auto")
	sideWords = strings.Fields("const volatile restrict __restrict __restrict__ register struct class enum union typename")
)

func readParam(tokens []source.Token, lang source.Lang) (p param) {
	var words []string
	typed, angles := lang.IsFortran(), 0
	for i, t := range tokens {
		switch {
		case t.Text == "=":
			p.optional = true
		case p.optional, slices.Contains(sideWords, t.Text) && t.Text != "const":
		case t.Kind == source.Ident && typed && angles == 0 && p.name == "" && t.Text != "const" &&
			!slices.Contains(typeWords, t.Text) && (i == 0 || tokens[i-1].Text != "::"):
			p.name = t.Text
		default:
			words = append(words, t.Text)
			typed = typed || t.Kind == source.Ident && t.Text != "const"
			angles += strings.Count(t.Text, "<") - strings.Count(t.Text, ">")
		}
	}
	// An array is a pointer, and a const value is the same parameter as a plain one.
	if i := slices.Index(words, "["); i >= 0 {
		words = append(words[:i], "*")
	}
	if !slices.Contains(words, "*") && !slices.Contains(words, "&") {
		words = slices.DeleteFunc(words, func(w string) bool { return w == "const" })
	}
	p.typ = strings.TrimSuffix(strings.Join(words, " "), " const")
	return p
}

func (p *Proc) readSignature(params []param, seen bool) {
	if !seen {
		return
	}
	p.most = len(params)
	var types []string
	for _, q := range params {
		types = append(types, q.typ)
		if strings.Contains(q.typ, "...") {
			p.most = math.MaxInt
		} else if !q.optional {
			p.least++
		}
	}
	p.types = strings.Join(types, ",")
}

func paramNames(s *host.Stmt, name string) []string {
	var names []string
	params, _ := paramsOf(s, name)
	for _, p := range params {
		names = append(names, p.name)
	}
	return names
}
