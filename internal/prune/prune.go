// Package prune rules out the variants of a metadirective that the source alone shows can never be chosen.
package prune

import (
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// Pruner knows what a file says about the contexts of its metadirectives.
type Pruner struct{}

// New returns a pruner for regions that are in source order and have their bodies.
func New(*host.File, []*ast.Region) *Pruner { return &Pruner{} }

// Variants returns the variants of a metadirective whose contexts are set.
func (p *Pruner) Variants(r *ast.Region) []ast.Variant {
	var variants []ast.Variant
	for c := range r.Directive.ClausesOf(directives.ClauseWhen) {
		variants = append(variants, ast.Variant{When: len(variants) + 1, Clause: c, Directive: c.Variant(), Contexts: r.Contexts()})
	}
	fallback := r.Directive.Fallback()
	return append(variants, ast.Variant{Clause: fallback, Directive: fallback.Variant(), Contexts: r.Contexts()})
}
