// Package syntax reads the tokens of one directive into a tree, and checks it against the tables.
//
// Ordinary clauses are read straight from their rows in package directives. A participle grammar reads a
// metadirective's clauses and all context selectors. Both read generously and judge afterwards, so that a
// message can say more than "unexpected token".
package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// Options says how to read a directive.
type Options struct {
	// Std is the version to hold the directive to. Zero takes the syntax of every version in silence.
	Std directives.Version
}

// Parse reads p.Tokens, of which the tree keeps only copies. The directive is never nil.
func Parse(file *source.File, p *source.Pragma, opts Options) (*ast.Directive, source.Diagnostics) {
	d, diagnostics := ParseText(file.Text(), file.Lang(), p, opts)
	for i := range diagnostics {
		diagnostics[i].File = file
	}
	return d, diagnostics
}

// ParseText is [Parse] for a caller that makes a file only if it has diagnostics to put in it.
func ParseText(text string, lang source.Lang, p *source.Pragma, opts Options) (*ast.Directive, source.Diagnostics) {
	r := reader{text: text, dialect: dialect{lang, lang.IsFortran()}, blind: p.Blind, preprocessed: p.Preprocessed}
	d := &ast.Directive{Span: p.Span}
	switch p.Form {
	case source.Attribute:
		d.Spelling = ast.Attribute
	case source.DeclAttribute:
		d.Spelling = ast.DeclAttribute
	}
	if r.withinLimits(p) {
		r.directive(d, p.Tokens)
	} else {
		d.Lang, d.Broken, d.Args = lang, true, []ast.Node{&ast.Bad{Span: source.SpanOf(p.Tokens)}}
	}
	if opts.Std != 0 {
		r.checkVersions(d, p, opts.Std)
	}
	if len(r.diagnostics) == 0 {
		return d, nil
	}
	noteMacros(r.diagnostics, p.Macros)
	return d, r.diagnostics.Sorted()
}

// reader holds what is needed while one directive and its variants are read.
type reader struct {
	arena
	dialect
	text                string
	blind, preprocessed bool
	d                   *ast.Directive // the one being read, which an error breaks
	last                source.Span    // of its last token
	diagnostics         source.Diagnostics
}

func (r *reader) withinLimits(p *source.Pragma) bool {
	if len(p.Tokens) <= limit.Brackets && p.Span.Len() <= limit.DirectiveBytes {
		return true
	}
	size, depth := 0, 0
	for i := range p.Tokens {
		t := &p.Tokens[i]
		size += len(t.Text)
		if depth = max(depth+nesting(t), 0); depth > limit.Brackets {
			r.report(source.Error, limit.Code, t.Span, fmt.Sprintf("brackets are nested more than %d deep in this directive", limit.Brackets))
			return false
		}
	}
	if max(size, source.SpanOf(p.Tokens).Len()) > limit.DirectiveBytes {
		r.report(source.Error, limit.Code, source.SpanOf(p.Tokens[:1]), fmt.Sprintf("this directive is longer than %d bytes", limit.DirectiveBytes))
		return false
	}
	return true
}

// directive reads all of the tokens into d.
func (r *reader) directive(d *ast.Directive, tokens run) {
	outer, last := r.d, r.last
	r.d, r.last, d.Lang = d, d.Span, r.lang
	if tokens = slices.Clip(tokens); len(tokens) > 0 {
		r.last = tokens[len(tokens)-1].Span
	}
	if rest, ok := r.name(tokens); ok {
		rest, unread, words := r.balanced(rest)
		r.clauses(r.arguments(rest), unread, words)
		r.check()
	}
	r.d, r.last = outer, last
}

// nested reads a directive that stands in a clause.
func (r *reader) nested(tokens run) *ast.Directive {
	d := &ast.Directive{Span: tokens.span()}
	r.directive(d, tokens)
	return d
}

// name reads the directive's name, and returns the tokens after it.
func (r *reader) name(tokens run) (rest run, ok bool) {
	d := r.d
	name, written, rest := r.categorize(tokens)
	if name.IsZero() {
		r.unknownDirective(tokens)
		return nil, false
	}
	d.Name, d.NameSpan = name, written.span()
	d.Spelling |= r.spelling(name, written)
	for _, k := range name.Leaves() {
		if !k.In(r.lang) {
			r.wrongLanguage(d.NameSpan, quote(name.String()))
		}
	}
	if opener := name.Opener(); name.IsEnd() && opener.Ending(r.lang) == directives.NoEnd && (!r.fortran || !opener.Is(directives.Nothing)) {
		if opener.Ending(source.FortranFree) != directives.NoEnd {
			r.wrongLanguage(d.NameSpan, quote(name.String()))
		} else {
			r.errorf(codes.UnknownDirective, d.NameSpan, "`%s` has no end directive", opener)
		}
	}
	if r.lang == source.FortranFixed {
		rest = r.splitClauseNames(rest)
	}
	return rest, true
}

// categorize finds the directive's name that the tokens start with.
func (r *reader) categorize(tokens run) (name directives.Name, written, rest run) {
	var buffer [8]string
	words := buffer[:0]
	for i := 0; i < min(len(tokens), maxNameWords) && (tokens[i].Kind == source.Ident || tokens[i].Text == "+"); i++ {
		words = append(words, tokens[i].Text)
	}
	var used, bytes int
	if r.lang == source.FortranFixed {
		name, used, bytes = directives.CategorizeJoined(words...)
	} else {
		name, used = directives.Categorize(r.lang, words...)
	}
	if bytes > 0 {
		tokens, used = r.cutToken(tokens, used, bytes), used+1
	}
	return name, tokens[:used], tokens[used:]
}

// maxNameWords is more than the words of the longest name, with a plus sign between each two.
const maxNameWords = 32

// spelling tells how a name's tokens depart from its canonical text.
func (r *reader) spelling(name directives.Name, written run) (s ast.Spelling) {
	for i := range written {
		if text := written[i].Text; len(text) >= len("exit_data") && strings.IndexByte(text, '_') >= 0 && !name.Is(directives.TaskIteration) {
			s |= ast.Underscores
		}
	}
	if !r.fortran || written.fromMacro() {
		return s
	}
	// Fixed form has lost its blanks, but its spans still hold them.
	letters := 0
	for i := range written {
		letters += len(written[i].Text)
	}
	if s == 0 && written.span().Len()-letters < gaps(name) {
		s |= ast.NoBlanks
	}
	return s
}

// gaps counts the places between a name's words.
func gaps(name directives.Name) int {
	n := -1
	for _, k := range name.Leaves() {
		n += 1 + strings.Count(k.String(), " ")
	}
	if name.IsEnd() && name.First().Association() != directives.Delimited {
		n++
	}
	return n
}

// balanced returns the clauses whose brackets match, the rest from the first clause whose brackets do not, and
// how many words stand outside brackets.
func (r *reader) balanced(tokens run) (good, bad run, words int) {
	var buffer [8]int
	open := buffer[:0]
	stop := len(tokens)
	for i := 0; i < stop; i++ {
		t := &tokens[i]
		if t.Kind != source.Punct {
			if len(open) == 0 {
				words++
			}
			continue
		}
		switch n := nesting(t); {
		case n > 0:
			open = append(open, i)
		case n == 0:
		case len(open) > 0 && t.Text[0] == closer(tokens[open[len(open)-1]].Text)[0]:
			open = open[:len(open)-1]
		default:
			stop = i
		}
	}
	if stop == len(tokens) && len(open) == 0 {
		return tokens, nil, words
	}
	good, bad = r.unbalanced(tokens, open, stop)
	return good, bad, words + 1
}

// unbalanced reports the brackets that are still open at the token where reading stopped.
func (r *reader) unbalanced(tokens run, open []int, stop int) (good, bad run) {
	if len(open) == 0 {
		r.errorf(codes.Syntax, tokens[stop].Span, "`%s` closes nothing", tokens[stop].Text)
		return tokens[:stop], tokens[stop:]
	}
	switch t := &tokens[open[len(open)-1]]; {
	case stop < len(tokens):
		r.expected(quote(closer(t.Text)), tokens[stop:])
	case t.Text == "{" && len(open) == 1 && !r.fortran:
		r.errorf(codes.Syntax, t.Span, "a block's `{` cannot stand in the directive; put it on the next line")
	default:
		r.errorf(codes.Syntax, t.Span, "`%s` is not closed: expected `%s` before the end of the directive", t.Text, closer(t.Text))
	}
	return tokens.beforeName(open[0])
}

// arguments reads what stands in parentheses after the directive's name, and returns the tokens after that.
func (r *reader) arguments(tokens run) run {
	d := r.d
	shape, optional := d.Name.First().Argument()
	if !tokens.startsWith("(") {
		implied := d.Spelling&ast.DeclAttribute != 0 && shape == directives.ShapeVariables
		if d.Name.Is(directives.Allocate) && !r.fortran {
			optional = false
		}
		if shape != directives.ShapeNone && !optional && !implied && !d.Broken && !r.mayBeMacro(tokens) {
			r.expected("`(` after "+quote(d.Name.String()), tokens)
		}
		return tokens
	}
	inside, rest := tokens.group()
	if shape == directives.ShapeNone {
		r.errorf(codes.Syntax, tokens[:len(inside)+2].span(), "`%s` takes no argument", d.Name)
		d.Args = r.one(badNode(inside))
		return rest
	}
	if d.Name.Is(directives.DeclareSimd) && !r.fortran {
		r.wrongLanguage(tokens[:len(inside)+2].span(), "a name after `declare simd`")
	}
	d.Args = r.args(shape, directives.Usage{}, inside)
	return rest
}
