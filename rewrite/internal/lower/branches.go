package lower

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/rewrite/internal/editor"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
)

// branch is one variant and when it is taken.
type branch struct {
	whens    []int // the clauses that it stands for, as targets and contexts may reach one variant by several
	guard    string
	constant bool           // the guard depends on a template's argument
	runtime  bool           // the guard calls OpenMP's routines
	variant  editor.Spelled // with no Directive for "nothing"
	// needsOpenMP says that a build without OpenMP would see the guard, and may not be able to compile it.
	needsOpenMP bool
}

func (b branch) key() string {
	key := []byte(fmt.Sprint(b.guard, b.constant, b.variant.Late))
	if d := b.variant.Directive; d != nil { // the readings of one macro may need different statements or ends
		if key = fmt.Append(key, d.Category(), d.Association()); d.Ending() != directives.NoEnd {
			key = fmt.Append(key, d.Name)
		}
	}
	for _, w := range b.variant.Words {
		key = append(append(key, w.Text...), ' ')
	}
	return string(append(key, '\n'))
}

// branchesOf returns the chain for one answer.
func (w *lowerer) branchesOf(s *resolve.Site) ([]branch, error) {
	r := s.Region
	if s.Status == resolve.Deferred && !s.Guarded {
		return nil, refuse(r.Stmt.Span, "`if constexpr` will not do, since the order of its variants depends on the template's argument %s",
			strings.Join(s.Needs, ", "))
	}
	l, err := w.Layout(r)
	if err != nil {
		return nil, err
	}
	var branches []branch
	for _, c := range s.Candidates {
		b := branch{whens: []int{c.When}, guard: c.Guard, constant: c.Constant && isTemplateConstant(r, c.When)}
		if c.TargetDevice != "" {
			test, err := w.deviceTest(r, deviceSet(r, c.When))
			if err != nil {
				return nil, err
			}
			if test == "" {
				continue
			}
			b.guard, b.runtime, b.constant = w.both(c.Guard, test), true, false
		}
		b.needsOpenMP = (b.runtime || c.Guard != "" && w.needsOpenMP(r, c.When)) && !isOnlyWithOpenMP(w.File.Host, r.Stmt.Span.Start)
		if d := c.Directive; d != nil && (!d.Name.Is(directives.Nothing) || len(d.Clauses) > 0) {
			if b.variant, err = w.variant(l, d); err != nil {
				return nil, err
			}
		}
		if branches = append(branches, b); b.guard == "" {
			break
		}
	}
	if len(branches) == 0 || branches[len(branches)-1].guard != "" {
		branches = append(branches, branch{whens: []int{0}})
	}
	for _, b := range branches {
		if d := b.variant.Directive; d != nil && (d.Name.IsZero() || d.Name.Has(directives.Extension)) && (len(branches) > 1 || len(r.Ends) > 0) {
			return nil, refuse(d.Span, "it is not known what statement or end directive `%s` takes", d)
		}
	}
	if err = w.checkDependents(s, branches); err == nil && len(branches) > 1 {
		err = w.checkGuards(s, branches)
	}
	return branches, err
}

func conditionOf(r *ast.Region, when int) *ast.Expr {
	return r.Variants[when-1].Clause.Selector().Set(directives.SetUser).Trait(directives.TraitCondition).Expr()
}

// needsMacro reports whether a clause's condition names what is taken for a macro of which no definition is in
// sight.
func needsMacro(r *ast.Region, when int) bool {
	return slices.ContainsFunc(r.Eval(conditionOf(r, when)).Needs, func(name string) bool {
		return name == strings.ToUpper(name) && slices.Equal(namesIn(name), []string{name}) && r.Stmt.Scope.Lookup(name, r.Stmt.Span.Start) == nil &&
			!slices.ContainsFunc(r.Assumptions(conditionOf(r, when).Span), func(a host.Assumption) bool { return a.Name == name })
	})
}

// isTemplateConstant reports whether "if constexpr" can test a clause's condition. A function that it calls need
// not be constexpr.
func isTemplateConstant(r *ast.Region, when int) bool {
	x := conditionOf(r, when)
	mayCall := func(e *host.Expr) bool {
		return e.Kind == host.CallExpr || e.Kind == host.OpaqueExpr || e.Kind == host.CastExpr && e.Tokens[0].Text != "("
	}
	return r.Eval(x).Kind == host.Dependent && !r.Stmt.ParseExpr(x.Tokens).Contains(mayCall)
}

// variant returns a variant's words as written. In Fortran, nowait and copyprivate move to the end directive
// of a worksharing construct, which is where compilers before OpenMP 5.2 want them.
func (w *lowerer) variant(l *editor.Layout, d *ast.Directive) (editor.Spelled, error) {
	from, to, exact := editor.WordRange(l.Words, d.Span)
	if !exact || to == len(l.Words) || l.Words[to].Text != ")" || l.Words[from-1].Text != ":" && (l.Words[from-1].Text != "(" || l.Words[from].Role == editor.StartsVariant) {
		return w.Spell(l, d) // a macro makes it and more
	}
	s := editor.Spelled{Directive: d}
	for _, c := range d.Clauses {
		first, end, _ := editor.WordRange(l.Words, c.Span)
		if _, written := w.Clauses[c]; written && w.BelongsOnEnd(d, c) {
			s.Late = append(s.Late, c)
			s.Words, from = append(s.Words, l.Words[from:first-textfile.OneIf(l.Words[first-1].Text == ",")]...), end
		}
	}
	s.Words = append(s.Words, l.Words[from:to]...)
	s.Words[0].Spaced, s.Words[0].Role = false, editor.StartsNothing
	return s, nil
}

// checkGuards checks that an if statement can stand where the metadirective does.
func (w *lowerer) checkGuards(s *resolve.Site, branches []branch) error {
	r, needs := s.Region, "its choice needs an `if`"
	if slices.ContainsFunc(branches, func(b branch) bool { return b.constant }) {
		needs = "its choice needs an `if constexpr`"
	}
	if next := w.NextStatement(r.Stmt); r.Func() == nil || r.Stmt.Parent.Kind == host.Unit ||
		w.Fortran != nil && next != nil && next.Kind == host.Declaration && next.Keyword() != "format" && next.Keyword() != "data" {
		return refuse(r.Stmt.Span, "%s, which cannot stand among declarations", needs)
	}
	if line := cmp.Or(w.ForeignDirectiveBefore(r.Stmt.Span.Start), w.ForeignEndAfter(r.Span().End)); line != "" {
		return refuse(r.Stmt.Span, "%s, which would part `%s` from its statement", needs, line)
	}
	teams := false
	for _, b := range branches {
		d := b.variant.Directive
		if d == nil {
			continue
		}
		if !editor.Governs(d) && d.Category() != directives.Standalone {
			return refuse(r.Stmt.Span, "%s, and `%s` acts when it is compiled, whichever branch it is in", needs, d.Name)
		}
		teams = teams || d.Name.First() == directives.Teams
	}
	for outer, d := range enclosing(s) {
		switch depth, known := outer.LoopDepth(d); {
		case teams && d.Name.Last() == directives.Target:
			return refuse(r.Stmt.Span, "%s, and nothing may stand between `target` and `teams`", needs)
		case editor.LoopsBetween(outer, r.Stmt.Parent) < depth, !known && editor.IsLoop(r.Body):
			return refuse(r.Stmt.Span, "%s, and nothing may stand between `%s` and its loops", needs, d.Name)
		case editor.TakesNoCode(d):
			return refuse(r.Stmt.Span, "%s, which may not stand in `%s`", needs, d.Name)
		}
	}
	return nil
}

// enclosing yields the nearest construct around a site, given the choices that it assumes. #if arms may each
// have their own.
func enclosing(s *resolve.Site) iter.Seq2[*ast.Region, *ast.Directive] {
	return func(yield func(*ast.Region, *ast.Directive) bool) {
		seen := map[*ast.Region]bool{}
		for _, c := range s.Region.Contexts() {
			for f := c.Inner; f != nil && !seen[f.Region] && !c.Cond.Excludes(s.Cond); f = f.Outer {
				d := f.Region.Directive
				if i := slices.IndexFunc(s.Outer, func(c resolve.Choice) bool { return c.Region == f.Region }); i >= 0 {
					d = s.Outer[i].Directive
				}
				if seen[f.Region] = true; !editor.Governs(d) {
					continue
				}
				if !yield(f.Region, d) {
					return
				}
				break
			}
		}
	}
}
