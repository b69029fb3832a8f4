package lint

import (
	"context"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/source"
)

// Check runs the rules over a file. It returns their findings and the file's own Diagnostics in source order,
// less those that the options or an "ompfront:ignore CODE" comment leave out.
//
// The error is that of [Options.Validate] or of ctx. Findings are no error.
func Check(ctx context.Context, f *ast.File, opts Options) (source.Diagnostics, error) {
	if err := opts.Validate(); err != nil || f.Host == nil { // the zero File has none
		return nil, err
	}
	p := newPass(ctx, f, opts)
	p.codes = Options.knownCodes
	for _, rules := range [...][]Rule{restrictionRules, mistakeRules, selectorRules, opts.Rules, lastRules} {
		for i := range rules {
			if p.rule = &rules[i]; p.wants(p.rule.Code, p.rule.Optional) && ctx.Err() == nil {
				p.rule.Run(p)
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	found := p.found
	if len(found) > 0 {
		noteMacros(pragmasOf(f), found)
	}
	for _, d := range f.Diagnostics {
		if p.wants(d.Code, false) {
			found = append(found, d)
		}
	}
	return dropIgnored(p, found).Sorted(), nil
}

// pragmas holds the text of a file's directives, in source order.
type pragmas []*source.Pragma

func pragmasOf(f *ast.File) pragmas {
	var all pragmas
	for r := range f.All() {
		all = append(all, r.Stmt.Pragma)
	}
	return all
}

// touching returns the directives that have a byte in the span.
func (all pragmas) touching(span source.Span) pragmas {
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Span.End > span.Start }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Span.Start >= span.End })]
}

// noteMacros points each finding about text that a macro made at the macro's definition.
func noteMacros(all pragmas, found source.Diagnostics) {
	for i := range found {
		if use := all.macroAt(found[i].Span); use != nil {
			found[i].Related = append(slices.Clip(found[i].Related), use.Origin())
		}
	}
}

func (all pragmas) macroAt(span source.Span) *source.MacroUse {
	for _, pragma := range all.touching(span) {
		uses := pragma.Macros
		i := sort.Search(len(uses), func(i int) bool { return uses[i].Span.End > span.Start })
		if i < len(uses) && uses[i].Span.Contains(span) {
			return &uses[i]
		}
	}
	return nil
}
