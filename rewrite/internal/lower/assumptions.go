package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/source"
)

// Lowering works on the tree of [ast.File.Certain], in which an assumed macro is a name and an #if that tests one is
// open. This file holds the checks for what such a name may hide.

// lostDirectives returns the directives of a file that its certain tree lacks, because an assumed macro makes them,
// their names or their requirements.
func lostDirectives(given, certain *ast.File) (lost []*ast.Region) {
	type key struct {
		at   source.Pos
		name directives.Name
	}
	kept := map[key]bool{}
	for r := range certain.Regions() {
		if !r.Directive.Name.Is(directives.Requires) || len(r.Assumptions(r.Stmt.Span)) == 0 {
			kept[key{r.Stmt.Span.Start, r.Directive.Name}] = true
		}
	}
	for r := range given.Regions() {
		if !kept[key{r.Stmt.Span.Start, r.Directive.Name}] {
			lost = append(lost, r)
		}
	}
	return lost
}

// openDeclaration is a variant that would change the context of other code, of a metadirective that the source alone
// does not decide. No answer takes such a variant into account.
type openDeclaration struct {
	*ast.Directive
	file *source.File
}

// openDeclarations returns those of a file, and of the headers and modules that it sees.
func openDeclarations(f *ast.File) []openDeclaration {
	open, seen := openDeclarationsIn(f), map[*host.File]bool{f.Host: true}
	for _, code := range f.Host.Overview().WithDirectives {
		if tree := f.FileOf(code); tree != nil && !seen[code] {
			open, seen[code] = append(open, openDeclarationsIn(tree)...), true
		}
	}
	return open
}

func openDeclarationsIn(f *ast.File) (open []openDeclaration) {
	changesContext := []directives.Kind{directives.Requires, directives.DeclareTarget, directives.BeginDeclareTarget, directives.DeclareSimd}
	for r := range f.Regions() {
		if len(r.Variants) < 2 {
			continue
		}
		live := slices.DeleteFunc(slices.Clone(r.Variants), func(v ast.Variant) bool { return !v.Live() })
		for _, v := range live {
			if len(live) > 1 && v.Directive != nil && slices.ContainsFunc(changesContext, v.Directive.Name.Is) {
				open = append(open, openDeclaration{v.Directive, f.Source})
			}
		}
	}
	return open
}

// whyUncertain returns why the answers for a metadirective cannot be trusted, or "".
func (w *lowerer) whyUncertain(r *ast.Region, answers []*resolve.Site) string {
	if at := w.hiddenContext(r); !at.IsZero() {
		return "its context depends on the macro in `" + strings.TrimSpace(w.firstLine(at)) + "`, whose definition is not certain; give -D or -I"
	}
	for _, v := range w.openDeclarations {
		isRequires := v.Name.Is(directives.Requires)
		bears := isRequires && asksOfRequirements(r) || !isRequires && w.asksOfConstructs(r)
		if bears && v.file != w.File.Source {
			return fmt.Sprintf("its choice may depend on whether %s becomes `%s`; lower that file first", v.file.Position(v.Span.Start), v.Name)
		}
		if bears && !r.Stmt.Span.Contains(v.Span) {
			return fmt.Sprintf("its choice may depend on whether line %d becomes `%s`", w.File.Source.Line(v.Span.Start), v.Name)
		}
	}
	for _, s := range answers {
		if len(s.Missing) > 0 && !s.Guarded {
			return "its choice may depend on `" + strings.Join(s.Missing, "`, `") + "`, which is missing or was only guessed; give -I"
		}
	}
	if w.asksOfConstructs(r) && w.lacksContext(r) {
		return "its context depends on a macro whose definition is not certain; give -D or -I"
	}
	if slices.ContainsFunc(answers, func(s *resolve.Site) bool {
		return slices.Contains(s.Assumptions, host.Assumption{Kind: host.Undecided})
	}) {
		return "its #if conditions or contexts are too many to follow; settle some with -D or -U"
	}
	return ""
}

func asks(r *ast.Region, set directives.TraitSet) bool {
	return slices.ContainsFunc(r.Variants, func(v ast.Variant) bool { return v.Clause.Selector().Set(set) != nil })
}

// asksOfRequirements reports whether a requires directive bears on a metadirective's choice.
func asksOfRequirements(r *ast.Region) bool {
	isRequirement := func(t *ast.Trait) bool {
		return t.Kind != directives.TraitVendor && t.Kind != directives.TraitExtension
	}
	return slices.ContainsFunc(r.Variants, func(v ast.Variant) bool {
		set := v.Clause.Selector().Set(directives.SetImplementation)
		return set != nil && slices.ContainsFunc(set.Traits, isRequirement)
	})
}

// asksOfConstructs reports whether the constructs around a metadirective bear on its choice. A "target" among them
// also has it compiled for the devices.
func (w *lowerer) asksOfConstructs(r *ast.Region) bool {
	return asks(r, directives.SetConstruct) || asks(r, directives.SetDevice) && len(w.build.Images()) > 0
}

// lacksContext reports whether the definitions in sight give a metadirective a context that the certain tree does
// not, as when a macro makes "declare target" or the call of its function in a target region.
func (w *lowerer) lacksContext(r *ast.Region) bool {
	at := r.Stmt.Span.Start
	for context := range w.assumedContexts[at] {
		if !w.contexts[at][context] {
			return true
		}
	}
	return false
}

// contextsOf returns the construct traits that each place may have, by its start.
func contextsOf(sites []*resolve.Site) map[source.Pos]map[string]bool {
	all := map[source.Pos]map[string]bool{}
	for _, s := range sites {
		if all[s.Span.Start] == nil {
			all[s.Span.Start] = map[string]bool{}
		}
		all[s.Span.Start][strings.Join(s.Context, " ")] = true
	}
	return all
}

func (w *lowerer) firstLine(s source.Span) string {
	return w.Slice(s.Start, min(s.End, w.Line(s.Start).End))
}

// hiddenContext returns the place of a macro that may make a construct or a requirement for which a metadirective
// asks. It is zero if there is none.
func (w *lowerer) hiddenContext(r *ast.Region) source.Span {
	asksOfConstructs := w.asksOfConstructs(r)
	for _, lost := range w.lost {
		switch name := lost.Directive.Name; {
		case name.Is(directives.Requires) && asksOfRequirements(r):
			return lost.Stmt.Span
		case asksOfConstructs && lost.Body.Span().Contains(r.Stmt.Span):
			return lost.Stmt.Span
		}
	}
	for s := r.Stmt; asksOfConstructs && s != nil && s.Kind != host.Function; s = s.Parent {
		if head := w.unseenHead(s); head != nil && !head.Cond.Excludes(r.Stmt.Cond) {
			return head.Span
		}
	}
	return source.Span{}
}

// unseenHead returns a statement that may be a construct around s, though a macro hides that, or nil.
func (w *lowerer) unseenHead(s *host.Stmt) *host.Stmt {
	if s.Kind == host.Opaque && !s.Partial {
		return s
	}
	list, i := w.Siblings(s)
	for _, before := range slices.Backward(list[:i]) {
		switch {
		case before.Kind == host.Directive && hidesName(w.File.RegionOf(before).Directive):
			return before
		case before.Kind == host.Opaque && w.Fortran == nil && !before.Partial && !w.isClosed(before):
			return before
		case w.Fortran != nil && w.File.Host.Preprocessed(): // Its end may be any number of statements on.
			if before.Kind == host.Opaque && w.isUnsettledStatement(before) {
				return before
			}
		case before.Kind != host.Directive && before.Kind != host.Label:
			return nil
		}
	}
	return nil
}

// hidesName reports whether an unseen macro stands for a directive's name.
func hidesName(d *ast.Directive) bool { return d.Name.IsZero() && d.HasOpaque() }

// assumptionsOf returns what the definitions in sight would let the answers for a metadirective take for granted.
func assumptionsOf(answers []*resolve.Site) (all []host.Assumption) {
	for _, s := range answers {
		all = host.AddAssumptions(all, s.Assumptions...)
	}
	return all
}

// adviceOn returns, for the end of a note, why the definitions in sight do not settle a choice.
func adviceOn(assumptions []host.Assumption) string {
	var text strings.Builder
	for _, a := range assumptions {
		switch a.Kind {
		case host.ConditionalDefinition:
			text.WriteString("; `" + a.Name + "` is defined only under #if, so give -D or -U")
		case host.GuessedHeader:
			text.WriteString("; `" + a.Name + "` is from " + a.Header + ", which was only guessed, so give -I or -D")
		case host.UnseenHeader:
			text.WriteString("; a header that was not found may change `" + a.Name + "`, so give -I")
		case host.Compiler:
			text.WriteString("; `" + a.Name + "` differs between compilers, so give --vendor")
		}
	}
	return text.String()
}

// mayNotCompile reports whether a variant may be invalid in a build that does not choose it, as num_threads(N) is
// where N is 0. An "if" on a constant would still compile it there.
func mayNotCompile(r *ast.Region, variant *ast.Directive) bool {
	if variant == nil {
		return false
	}
	conditional := func(t source.Token) bool {
		return t.Kind == source.Ident && variant.Span.Contains(t.Span) && slices.ContainsFunc(r.Stmt.Scope.LookupAll(t.Text, r.Stmt.Span.Start),
			func(d *host.Decl) bool { return d.Stmt != nil && !r.Stmt.Cond.Implies(d.Stmt.Cond) })
	}
	return len(r.Assumptions(variant.Span)) > 0 || slices.ContainsFunc(r.Stmt.Pragma.Tokens, conditional)
}
