package lint

import (
	"context"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/lint/kit"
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
	p := kit.NewPass(ctx, f, kit.Options{
		Std: opts.Std, Compiler: opts.Compiler, Build: opts.Build, Targets: opts.Targets, Throws: opts.Throws, Program: opts.Program,
		Locks: opts.Locks, Unlocks: opts.Unlocks, ThreadNumbers: opts.ThreadNumbers,
	})
	var found source.Diagnostics
	builtin := builtinRules
	if len(f.Host.Stmts)+len(f.Host.Misses) == 0 { // as of most files in a project, which the parser has passed over
		builtin = nil
	}
	for _, rules := range [...][]Rule{builtin, opts.Rules} {
		for i := range rules {
			if rule := &rules[i]; opts.wants(rule.Code, rule.Optional) && ctx.Err() == nil {
				found = append(found, p.Run(rule)...)
			}
		}
	}
	if err := ctx.Err(); err != nil || len(found)+len(f.Diagnostics) == 0 {
		return nil, err // To search a clean file for ignore comments would cost more than most rules do.
	}
	ignores := Memo(p, func(*Pass) ignoreComments { return readIgnores(f, opts) })
	if opts.wants(badIgnoreRule.Code, false) {
		found = append(found, p.Run(&badIgnoreRule)...)
	}
	if regions := side.Of(f).Index; regions != nil {
		regions.Soften(f.Host, found)
	}
	noteMacros(pragmasOf(f), found)
	for _, d := range f.Diagnostics {
		if opts.wants(d.Code, false) {
			found = append(found, d)
		}
	}
	return ignores.filter(found).Sorted(), nil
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
