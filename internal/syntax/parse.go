// Package syntax reads the tokens of one directive into a tree, and checks it against the tables.
package syntax

import (
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/source"
)

// Options says how to read a directive.
type Options struct {
	// Std is the version to hold the directive to. Zero takes the syntax of every version in silence.
	Std directives.Version
}

// Parse reads p.Tokens. The directive is never nil.
func Parse(file *source.File, p *source.Pragma, opts Options) (*ast.Directive, source.Diagnostics) {
	var words []string
	for _, t := range p.Tokens {
		words = append(words, t.Text)
	}
	name, n := directives.Categorize(file.Lang(), words...)
	return &ast.Directive{Span: p.Span, NameSpan: source.SpanOf(p.Tokens[:n]), Name: name, Lang: file.Lang()}, nil
}
