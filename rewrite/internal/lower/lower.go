// Package lower turns metadirectives into plain OpenMP. Package resolve says what each may become. Those outcomes
// are grouped into arms, one for each #if arm to be written, and each arm has a branch for each run-time condition.
package lower

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// Edits returns the edits that lower a file or, unless that is zero, a span of it, in order, and what it has to say about the metadirectives that stay.
func Edits(ctx context.Context, given *ast.File, opts resolve.Options, within source.Span) ([]source.Edit, source.Diagnostics, error) {
	f, err := given.Certain(ctx)
	if err != nil {
		return nil, nil, err
	}
	w := &lowerer{
		given: given, lost: lostDirectives(given, f),
		Editor: editor.New(f, 0), ctx: ctx, build: opts.Build,
		sites: map[*ast.Region][]*resolve.Site{}, chosen: map[source.Pos][]arm{}, names: map[*host.Func]*names{},
		usesRuntime: map[*host.Func]bool{},
	}
	within = cmp.Or(within, w.Whole())
	for readings := range editor.ReadingsOf(f) {
		if slices.ContainsFunc(readings, func(r *ast.Region) bool { return r.Directive.Category() == directives.Meta }) {
			w.metas = append(w.metas, readings)
		} else if requiredParent(readings[0].Directive) != nil {
			w.dependents = append(w.dependents, readings[0])
		}
	}
	for _, r := range w.lost {
		if r.Directive.Category() == directives.Meta && within.Contains(r.Stmt.Span) {
			w.note(r, "a macro makes it"+adviceOn(r.Assumptions(r.Stmt.Span)))
		}
	}
	if len(w.metas) == 0 {
		return nil, w.found.Sorted(), ctx.Err()
	}
	sites, err := resolve.FileContext(ctx, f, opts)
	if err != nil {
		return nil, nil, err
	}
	opts.Logger = nil // These answers decide nothing.
	assumedSites, err := resolve.FileContext(ctx, given, opts)
	if err != nil {
		return nil, nil, err
	}
	w.changes, w.openDeclarations = w.findMacroChanges(), openDeclarations(f)
	w.contexts, w.assumedContexts = contextsOf(sites), contextsOf(assumedSites)
	for _, s := range sites {
		w.sites[s.Region] = append(w.sites[s.Region], s)
	}
	edits := w.editsIn(within, instance{copies: 1})
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	edits = w.MergeEdits(append(w.runtimeImports(), edits...))
	if err := w.CheckEdits(w.Whole(), edits); err != nil {
		return nil, w.found.Sorted(), fmt.Errorf("left as it is, since %w", err)
	}
	return edits, w.found.Sorted(), nil
}

// lowerer lowers the metadirectives of one file.
type lowerer struct {
	*editor.Editor
	ctx     context.Context
	build   resolve.Build
	metas   [][]*ast.Region // the readings of each metadirective, in source order
	sites   map[*ast.Region][]*resolve.Site
	found   source.Diagnostics
	changes macroChanges

	given                     *ast.File                      // the file as it was given; the editor has its certain tree
	lost                      []*ast.Region                  // see [lostDirectives]
	contexts, assumedContexts map[source.Pos]map[string]bool // of the two trees; see [contextsOf]

	openDeclarations []openDeclaration
	dependents       []*ast.Region // see [requiredParent]; in source order

	chosen      map[source.Pos][]arm // what the text being written assumes of the metadirectives around it, by their start
	names       map[*host.Func]*names
	words       map[string]bool // see [lowerer.allWords]
	usesRuntime map[*host.Func]bool
}

// instance is one copy of some text that is being written, with what holds for it.
type instance struct {
	compiledFor  func(*resolve.Site) bool // nil for every target and #if condition
	copies       int                      // of the text, in all
	shift        int                      // columns by which it is going to be indented
	names        *names
	renamed      map[string]string
	dropsFormats bool
}

// editsIn returns the edits for the metadirectives that start in a span.
func (w *lowerer) editsIn(s source.Span, in instance) []source.Edit {
	var edits []source.Edit
	for at := s.Start; w.ctx.Err() == nil; {
		rest := textfile.StartingIn(w.metas, textfile.Span(at, s.End), func(m []*ast.Region) source.Pos { return m[0].Stmt.Span.Start })
		if len(rest) == 0 {
			break
		}
		r := rest[0][0]
		more, done, err := w.lower(rest[0], in)
		if err != nil {
			w.report(r, err)
			more, done = nil, r.Stmt.Span.End
		}
		edits, at = append(edits, more...), max(done, r.Stmt.Span.Start+1)
	}
	return edits
}

// lower returns the edits for one metadirective, and how far they take care of the text after it.
func (w *lowerer) lower(readings []*ast.Region, in instance) ([]source.Edit, source.Pos, error) {
	r, known := readings[0], readings[0].Stmt.Cond
	var answers []*resolve.Site
	for _, reading := range readings {
		if known = known.Or(reading.Stmt.Cond); len(r.Body) == 0 && len(reading.Body) > 0 {
			r = reading
		}
		if reading.Directive.Category() != directives.Meta {
			return nil, 0, refuse(r.Stmt.Span, "#if lines or macros decide whether it is a metadirective at all; settle them with -D or -U")
		}
		answers = append(answers, w.sitesIn(reading, in)...)
	}
	if len(answers) == 0 {
		return nil, 0, deferral("it is not compiled for any of the targets")
	}
	if why := w.whyUncertain(r, answers); why != "" {
		return nil, 0, deferral(why)
	}
	if err := w.checkFaults(readings, answers); err != nil {
		return nil, 0, w.softenRefusal(err, answers)
	}
	if slices.ContainsFunc(answers, w.needsOptions) {
		edits, err := w.prune(readings, answers)
		return edits, r.Stmt.Span.End, err
	}
	edits, done, err := w.replace(r, answers, known, in)
	return edits, done, w.softenRefusal(err, answers)
}

// replace returns the edits that put plain directives in the place of a metadirective, as [lowerer.lower] does.
func (w *lowerer) replace(r *ast.Region, answers []*resolve.Site, known *host.Cond, in instance) ([]source.Edit, source.Pos, error) {
	arms, err := w.armsOf(r, answers, known)
	if err != nil {
		return nil, 0, err
	}
	edits, done, err := w.write(r, arms, in)
	for _, a := range arms {
		if err == nil && slices.ContainsFunc(a.branches, func(b branch) bool { return b.runtime }) {
			w.usesRuntime[r.Func()] = true
		}
	}
	return edits, done, err
}

// sitesIn returns the sites of a region that agree with what the text being written assumes.
func (w *lowerer) sitesIn(r *ast.Region, in instance) []*resolve.Site {
	agreeing := slices.DeleteFunc(slices.Clone(w.sites[r]), func(s *resolve.Site) bool {
		return slices.ContainsFunc(s.Outer, func(c resolve.Choice) bool {
			arms := w.chosen[c.Region.Stmt.Span.Start]
			return arms != nil && !slices.ContainsFunc(armsFor(arms, s), func(a *arm) bool {
				return slices.ContainsFunc(a.branches, func(b branch) bool { return slices.Contains(b.whens, c.When) })
			})
		})
	})
	if in.compiledFor != nil && slices.ContainsFunc(agreeing, in.compiledFor) {
		return slices.DeleteFunc(agreeing, func(s *resolve.Site) bool { return !in.compiledFor(s) })
	}
	return agreeing
}
