package region

import (
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/source"
)

// renameTogether makes one finding of Fortran's outdated "master" and its "end master", with one fix: to rename
// either alone would break the pair. Where #if arms share an end directive, there is no fix.
func (b *builder) renameTogether() {
	if b.opts.Std == 0 || !b.code.Source.Lang().IsFortran() {
		return
	}
	code := codes.DeprecatedSyntax
	if b.opts.Std >= directives.V6_0 {
		code = codes.RemovedSyntax
	}
	found, openers := map[source.Span]*source.Diagnostic{}, map[source.Span]int{}
	for i, d := range b.diagnostics {
		if d.Code == code {
			found[d.Span] = &b.diagnostics[i]
		}
	}
	masters := slices.DeleteFunc(slices.Clone(b.regions), func(r *ast.Region) bool {
		return !r.Directive.Name.Has(directives.Master) || found[r.Directive.NameSpan] == nil
	})
	for _, r := range masters {
		for _, end := range r.Ends {
			openers[end.Directive.NameSpan]++
		}
	}
	for _, r := range masters {
		own := found[r.Directive.NameSpan]
		for _, end := range r.Ends {
			at := end.Directive.NameSpan
			if other := found[at]; other == nil || other.Fix == nil || own.Fix == nil || openers[at] > 1 {
				own.Fix = nil
			} else {
				own.Fix.Edits, own.Fix.Safe = append(own.Fix.Edits, other.Fix.Edits...), own.Fix.Safe && other.Fix.Safe
			}
		}
	}
	b.diagnostics = slices.DeleteFunc(b.diagnostics, func(d source.Diagnostic) bool { return d.Code == code && openers[d.Span] > 0 })
}
