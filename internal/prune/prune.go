// Package prune rules out the variants of a metadirective that the source alone decides against, before its
// statement is read.
package prune

import (
	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/traits"
	"github.com/ompfront/ompfront/selector"
)

// Pruner judges the metadirectives of one file.
type Pruner struct {
	code    *host.File
	regions []*ast.Region
	traits  *traits.File // made for the first metadirective
	known   map[place][]*traits.Stack
}

type place struct {
	frame *ast.Frame
	fn    *host.Func
}

// New returns a pruner for a file's regions, which are in source order and have their Body, Subject and Ends.
func New(code *host.File, regions []*ast.Region) *Pruner {
	return &Pruner{code: code, regions: regions}
}

// Variants returns the variants of a metadirective whose contexts are set, each with the contexts in which it can
// still be chosen. A requirement that the file does not state stays possible, since a build may imply it.
func (p *Pruner) Variants(r *ast.Region) []ast.Variant {
	if p.traits == nil {
		p.traits, p.known = traits.New(p.code, p.regions, nil), map[place][]*traits.Stack{}
	}
	var variants []ast.Variant
	for when := range r.Directive.ClausesOf(directives.ClauseWhen) {
		variants = append(variants, ast.Variant{When: len(variants) + 1, Clause: when, Directive: when.Variant()})
	}
	whens, fallback := len(variants), r.Directive.Fallback()
	variants = append(variants, ast.Variant{Clause: fallback, Directive: fallback.Variant()})

	options, versions := selector.Options(r.Directive), p.traits.Versions(r.Func(), false)
	live := make([]bool, len(variants))
	for _, at := range r.Contexts() {
		clear(live)
		c := selector.Context{
			AnyDevice: r.Func() == nil, Eval: selector.EvalAt(r),
			Requires: p.traits.SureRequirements(r.Stmt, at.Cond), MoreRequires: true,
		}
		for i, stack := range p.stacks(at.Inner, r.Func()) {
			if len(versions) > 1 && at.Cond.Excludes(versions[i].Cond) {
				continue
			}
			c.Constructs = stack.Constructs()
			s := c.Select(options)
			for i, verdict := range s.Verdicts[:whens] {
				live[i] = live[i] || verdict.Live
			}
			live[whens] = live[whens] || s.Fallback
		}
		for i := range variants {
			if live[i] {
				variants[i].Contexts = append(variants[i].Contexts, at)
			}
		}
	}
	return variants
}

// stacks returns the construct traits inside a frame, for each version of the function.
func (p *Pruner) stacks(frame *ast.Frame, fn *host.Func) []*traits.Stack {
	at := place{frame, fn}
	stacks, known := p.known[at]
	switch {
	case known:
	case frame == nil:
		for _, version := range p.traits.Versions(fn, false) {
			stacks = append(stacks, traits.NewStack(version))
		}
	default:
		for _, outer := range p.stacks(frame.Outer, fn) {
			stacks = append(stacks, outer.Enter(frame.Region, frame.Directive))
		}
	}
	p.known[at] = stacks
	return stacks
}
