// Package syntax reads the tokens of one directive into a tree, and checks it against the tables.
//
// Ordinary clauses are read straight from their rows in package directives. A participle grammar reads a
// metadirective's clauses and all context selectors. Both read generously and judge afterwards, so that a
// message can say more than "unexpected token".
package syntax

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/source"
)

// Options says how to read a directive.
type Options struct {
	// Std is the version to hold the directive to. Zero takes the syntax of every version in silence.
	Std directives.Version
	// FixedLineLength is the last column of fixed form that the user gave, up to which fixes may write. Zero means 72.
	FixedLineLength int
	// Stmt, if not nil, is the directive's statement. The declarations in sight of it tell a variable from a modifier
	// of the same name.
	Stmt *host.Stmt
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
	var r reader
	r.text, r.dialect, r.blind, r.preprocessed = text, dialect{lang, lang.IsFortran()}, p.Blind, p.Preprocessed
	r.std, r.stmt = opts.Std, opts.Stmt
	var d *ast.Directive
	switch n := fromFirstSign(p.Tokens); {
	case n == 0:
		d = new(ast.Directive)
	case n <= shortArgument:
		d = r.useFew(new(fewNodes))
	default:
		d = r.useUsual(new(usualNodes))
	}
	r.d, d.Span = d, p.Span
	switch p.Form {
	case source.Attribute:
		d.Spelling = ast.Attribute
	case source.DeclAttribute:
		d.Spelling = ast.DeclAttribute
	}
	if r.withinLimits(p) {
		r.directive(p.Tokens)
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
//
// The methods that can reach a nested directive return no run, and nodes keep copies of their tokens. That lets
// the compiler leave a caller's tokens on the stack.
type reader struct {
	arena
	dialect
	text                string
	blind, preprocessed bool
	std                 directives.Version
	stmt                *host.Stmt     // nil if there is no host code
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

// directive reads all of the tokens into r.d.
func (r *reader) directive(tokens run) {
	r.last, r.d.Lang = r.d.Span, r.lang
	if tokens = slices.Clip(tokens); len(tokens) > 0 {
		r.last = tokens[len(tokens)-1].Span
	}
	switch rest, ok := r.name(tokens); {
	case !ok:
	case len(rest) == 0:
		r.arguments(rest)
		r.check(true)
	default:
		rest, unread, words := r.balanced(rest)
		rest = rest[r.arguments(rest):]
		r.check(len(rest)+len(unread) == 0 || r.clauses(rest, unread, words))
		if len(unread) > 0 {
			r.recoverClause(unread)
		}
	}
}

// nested reads a directive that stands in a clause.
func (r *reader) nested(tokens run) *ast.Directive {
	d, outer, last := &ast.Directive{Span: tokens.span()}, r.d, r.last
	r.d = d
	r.directive(tokens)
	r.d, r.last = outer, last
	return d
}

// arguments reads what stands in parentheses after the directive's name, and returns how many tokens that is.
func (r *reader) arguments(tokens run) int {
	d := r.d
	shape, optional := d.Name.First().Argument()
	if !tokens.startsWith("(") {
		if d.Name.Is(directives.Allocate) && !r.fortran {
			optional = false
		}
		if shape != directives.ShapeNone && !optional && !r.implied(shape) && !d.Broken && !r.mayBeMacro(tokens) {
			r.expected("`(` after "+quote(d.Name.String()), tokens)
		}
		return 0
	}
	inside, rest := tokens.group()
	written := tokens.before(rest)
	if shape == directives.ShapeNone {
		r.errorf(codes.Syntax, written.span(), "`%s` takes no argument", d.Name)
		d.Args = r.one(badNode(inside))
		return len(written)
	}
	d.Args = r.args(shape, directives.Usage{}, inside)
	return len(written)
}

// implied reports whether the declaration that an omp::decl attribute stands on gives an argument of this shape.
func (r *reader) implied(shape directives.Shape) bool {
	return r.d.Spelling&ast.DeclAttribute != 0 && shape == directives.ShapeVariables && r.d.Name.Association() == directives.Unassociated
}
