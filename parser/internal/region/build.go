// Package region parses a skimmed file's directives and ties each to the statements that it governs.
package region

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/syntax"
	"github.com/ompfront/ompfront/parser/internal/prune"
	"github.com/ompfront/ompfront/source"
)

type builder struct {
	ctx     context.Context
	code    *host.File
	opts    syntax.Options
	regions []*ast.Region
	byStmt  map[*host.Stmt]*ast.Region
	// holds marks the statements with a directive somewhere in them and, once regions are linked, a function.
	holds map[*host.Stmt]bool
	// faults keeps what is wrong in a metadirective until its dead variants are known.
	faults map[*ast.Region]source.Diagnostics
	// fixable holds the findings that have a fix, for each reading of a directive.
	fixable map[*ast.Region]source.Diagnostics
	// loose has the begin and end directives that found no partner among their siblings.
	loose       []looseEnd
	tooDeep     bool
	imported    bool          // see [BuildImported]
	pruner      *prune.Pruner // made for the first metadirective
	diagnostics source.Diagnostics
}

// Rereader parses the file again, as [ast.File.Certain] does.
type Rereader func(context.Context) (*ast.File, error)

// rereadable is all that a file's tree asks of its builder.
type rereadable struct {
	*index
	certain Rereader
}

func (r rereadable) Certain(ctx context.Context) (*ast.File, error) { return r.certain(ctx) }

// Build returns the file's tree, with the skimmer's diagnostics and its own. If ctx ends, it has no regions.
func Build(ctx context.Context, code *host.File, found source.Diagnostics, opts syntax.Options, certain Rereader) *ast.File {
	return (&builder{ctx: ctx, code: code, opts: opts, diagnostics: found}).build(certain)
}

// BuildImported returns the tree of a header or a module that is read for other files. Its metadirectives are not
// pruned, since that would look into further files, which may be waiting for this one.
func BuildImported(code *host.File) (f *ast.File) {
	b := &builder{ctx: context.Background(), code: code, opts: syntax.Options{FixedLineLength: code.FixedLineLength}, imported: true}
	f = b.build(func(context.Context) (*ast.File, error) { return f, nil })
	side.Of(code).Tree, side.Of(code).HasDirectives = f, len(b.regions) > 0
	return f
}

func (b *builder) build(certain Rereader) *ast.File {
	ctx, code := b.ctx, b.code
	b.parse(code.Stmts)
	f := &ast.File{Source: code.Source, Host: code}
	if ctx.Err() != nil {
		return f
	}
	if len(b.regions) > 0 || mayHideDirectives(code) {
		b.tie(code.Stmts, 0)
		b.settleLoose()
		regions := b.link()
		regions.Soften(code, b.diagnostics)
		side.Of(f).Index = rereadable{regions, certain}
	}
	b.vetFixes()
	f.Diagnostics = oneBudgetNote(b.diagnostics.Sorted())
	return f
}

// mayHideDirectives reports whether a file has arms that were skipped on an assumption.
func mayHideDirectives(code *host.File) bool {
	for span := range code.AssumedTests() {
		if strings.Contains(strings.ToLower(code.Source.Slice(span)), "omp") {
			return true
		}
	}
	return false
}

// choose sets the Variants of a region that has its contexts, and may empty its Body.
func (b *builder) choose(r *ast.Region) {
	if !isMeta(r.Directive) {
		r.Variants = []ast.Variant{{Directive: r.Directive, Contexts: r.Contexts()}}
		b.checkBody(r)
		return
	}
	if b.imported {
		r.Variants = prune.Unpruned(r, r.Contexts())
		return
	}
	if b.pruner == nil {
		b.pruner = prune.New(b.code, b.regions)
	}
	certain, likely := b.pruner.Variants(r)
	r.Variants = likely // A fault in a variant that the definitions in sight rule out is no certain error.
	b.excuseDeadVariants(r)
	b.checkBody(r)
	r.Variants = certain
	if !b.pruner.Unsure(r) {
		dropUnusedBody(r)
	}
}

// parse makes a region for each directive, in source order.
func (b *builder) parse(list host.Stmts) {
	for _, s := range list {
		if s.Kind != host.Directive {
			if len(s.Body) > 0 {
				b.parse(s.Body)
			}
			continue
		}
		if b.ctx.Err() != nil {
			break
		}
		if b.byStmt == nil {
			b.byStmt, b.holds, b.faults = map[*host.Stmt]*ast.Region{}, map[*host.Stmt]bool{}, map[*ast.Region]source.Diagnostics{}
		}
		d, found := b.directive(s)
		d.SetOrigin(s.Pragma)
		r := &ast.Region{Directive: d, Stmt: s}
		b.byStmt[s], b.regions = r, append(b.regions, r)
		b.mark(s)
		b.noteFixes(r, found)
		if d.Category() == directives.Meta {
			b.faults[r] = found
		} else {
			b.diagnostics = append(b.diagnostics, found...)
		}
	}
}

// mark notes that a statement, if there is one, and those around it hold something.
func (b *builder) mark(s *host.Stmt) {
	if b.holds == nil { // the file has no directive in sight, but may hide some
		b.holds = map[*host.Stmt]bool{}
	}
	for ; s != nil && !b.holds[s]; s = s.Parent {
		b.holds[s] = true
	}
}

// directive parses one directive, and holds back the errors that a preprocessor out of sight could explain.
func (b *builder) directive(s *host.Stmt) (*ast.Directive, source.Diagnostics) {
	opts := b.opts
	opts.Stmt = s
	d, found := syntax.Parse(b.code.Source, s.Pragma, opts)
	switch {
	case !d.Broken:
	case d.Lang.IsFortran() && holdsFypp(b.code.Source.Slice(s.Span)):
		return d, nil
	case !s.Pragma.Blind && testsOwnWord(s):
		s.Pragma.Blind = true
		return syntax.Parse(b.code.Source, s.Pragma, opts)
	}
	return d, found
}

// holdsFypp reports whether text has one of fypp's inline forms, which Python expands.
func holdsFypp(text string) bool {
	return strings.Contains(text, "}$") || strings.Contains(text, "}#") || strings.Contains(text, "}@")
}

// testsOwnWord reports whether a directive is compiled only where one of its words is a macro, as under
// "#ifdef my_clauses". That macro comes from the build, and is out of sight.
func testsOwnWord(s *host.Stmt) bool {
	if s.Cond == nil {
		return false
	}
	words := map[string]bool{}
	for _, t := range s.Pragma.Tokens {
		words[t.Text] = true
	}
	return !s.Cond.Given(func(name string) (value string, defined, known bool) { return "", false, words[name] }).Possible()
}

// tie gives bodies to the directives in and below a list, which depth regions enclose.
func (b *builder) tie(list host.Stmts, depth int) {
	var sibs *siblings
	var open []int // where each region around the statement ends
	for i, s := range list {
		for len(open) > 0 && open[len(open)-1] < i {
			open = open[:len(open)-1]
		}
		if s.Kind != host.Directive {
			if len(s.Body) > 0 && b.holds[s] {
				b.tie(s.Body, depth+len(open))
			}
			continue
		}
		if sibs == nil {
			sibs = newSiblings(b, list)
		}
		r := b.byStmt[s]
		switch {
		case len(r.Body) == 0:
		case depth+len(open) >= limit.Statements:
			b.refuseDepth(r)
		case i == 0 || !list[i-1].Cond.Excludes(s.Cond): // an alternative is no deeper
			open = append(open, sibs.at[i].last)
		}
	}
}

func (b *builder) refuseDepth(r *ast.Region) {
	if !b.tooDeep {
		b.report(r, r.Stmt.Span, source.Error, limit.Code, "constructs are nested more than %d deep", limit.Statements)
	}
	b.tooDeep, r.Body = true, nil
}

// excuseDeadVariants reports a metadirective's faults, but those in a dead variant only as warnings.
func (b *builder) excuseDeadVariants(r *ast.Region) {
	faults, next := b.faults[r].Sorted(), 0
	for _, v := range r.Variants {
		// Where one macro makes the whole metadirective, spans cannot tell its variants apart.
		if v.Live() || v.Directive == nil || v.Directive.Span == v.Clause.Span {
			continue
		}
		for ; next < len(faults) && faults[next].Span.Start < v.Directive.Span.End; next++ {
			if d := &faults[next]; d.Severity == source.Error && d.Code != limit.Code && v.Directive.Span.Contains(d.Span) {
				d.Severity, d.Message = source.Warning, d.Message+deadVariant
			}
		}
	}
	b.diagnostics = append(b.diagnostics, faults...)
}

// dropUnusedBody leaves the next statement alone where only dead variants would take it.
func dropUnusedBody(r *ast.Region) {
	needs := func(v ast.Variant) bool { return v.Live() && v.Directive != nil && takesStatement(v.Directive) }
	if r.Directive.Name.Is(directives.Metadirective) && len(r.Ends) == 0 && !slices.ContainsFunc(r.Variants, needs) {
		r.Body = nil
	}
}

const deadVariant = " (in a variant that is never chosen here)"

func (b *builder) report(r *ast.Region, at source.Span, severity source.Severity, code, format string, args ...any) {
	d := source.Diagnostic{File: b.code.Source, Span: at, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...)}
	for _, m := range r.Stmt.Pragma.Macros {
		if m.Span.Contains(at) {
			d.Related = append(d.Related, m.Origin())
		}
	}
	b.diagnostics = append(b.diagnostics, d)
}

// relate adds a place to the last report.
func (b *builder) relate(at source.Span, message string) {
	last := &b.diagnostics[len(b.diagnostics)-1]
	last.Related = append(last.Related, source.Related{Span: at, Message: message})
}
