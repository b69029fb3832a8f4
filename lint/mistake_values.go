package lint

import (
	"fmt"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

func checkPrivateReads(p *Pass) {
	for s, site := range studied(p) {
		d := site.Directive
		if !d.Has(directives.ClausePrivate) && !d.Has(directives.ClauseLastprivate) &&
			d.Clause(directives.ClauseDefault).Keyword() != "private" || d.HasOpaque() {
			continue
		}
		for _, v := range s.environment(site).Variables {
			if v.Attribute != sharing.Private && v.Attribute != sharing.Lastprivate || v.Clause == nil ||
				v.Doubt != sharing.Sure || !isPlainData(v.Decl, s.lang) {
				continue
			}
			if read, ok := s.readFirst(site, v, v.Uses, false); ok {
				p.Report(source.Diagnostic{
					Span: read.Span, Related: []source.Related{{Span: v.Clause.Span, Message: "this clause makes the copy"}},
					Message: fmt.Sprintf("the private copy of `%s` is read before it is set; `firstprivate` would give it the original's value", v.Name),
					Fix:     s.listing(site, v, "firstprivate("+v.Name+")"),
				})
			}
		}
	}
}

// readFirst returns the first of a variable's uses if that surely reads a value which nothing has set. With
// pointee, the value is what a pointer points to.
func (s *study) readFirst(site Site, v *sharing.Variable, uses []sharing.Use, pointee bool) (sharing.Use, bool) {
	i := slices.IndexFunc(uses, func(u sharing.Use) bool { return u.Access&host.Unevaluated == 0 })
	if i < 0 {
		return sharing.Use{}, false
	}
	first, reads := uses[i], uses[i].Access&(host.Read|host.Escape) == host.Read
	if !s.lang.IsFortran() {
		switch isPointer := v.Decl.Has(host.Pointer) && (!v.Decl.Has(host.Array) || v.Decl.Kind == host.Parameter); {
		case isPointer && !pointee:
			reads = reads || first.Part
		case v.Decl.Has(host.Array | host.Pointer):
			reads = reads && first.Part && s.readsElement(first)
		}
	}
	if !reads || first.Unsure || first.Clause != nil {
		return first, false
	}
	f := s.flowOf(site)
	at := f.at[first.Stmt]
	if at.inLambda || f.firstMacro != nil && f.firstMacro.Span.Start <= first.Span.Start {
		return first, false
	}
	// A later statement may set the value for the next iteration, if the first iteration can skip the read.
	updates := updatingStatements(v)
	setLater := slices.ContainsFunc(uses[i+1:], func(u sharing.Use) bool {
		return u.Access&(host.Write|host.Escape) != 0 && !updates[u.Stmt]
	})
	return first, !setLater || !at.conditional && !at.apart && !hasShortCut(first.Stmt) && !inInnerLoop(first.Stmt, v, site)
}

// readsElement reports whether a subscripted use of a C array surely reads a value, and is not a row's address.
func (s *study) readsElement(use sharing.Use) bool {
	if use.Access&host.Write != 0 || use.Decl.Stmt == nil {
		return true
	}
	rank := func(tokens []source.Token, name source.Span) (n int) {
		i := slices.IndexFunc(tokens, func(t source.Token) bool { return t.Span == name })
		if i < 0 {
			return 0
		}
		for j := i - 1; j >= 0 && tokens[j].Text == "*"; j-- {
			n++
		}
		for depth := 0; i+1 < len(tokens) && (depth > 0 || tokens[i+1].Text == "[" || tokens[i+1].Text == ")" && n > 0); i++ {
			switch tokens[i+1].Text {
			case "[":
				if depth++; depth == 1 {
					n++
				}
			case "]":
				depth--
			}
		}
		return n
	}
	return use.Decl.Type != host.Aggregate && rank(use.Stmt.Tokens(), use.Span) >= rank(use.Decl.Stmt.Tokens(), use.Decl.Span)
}

// hasShortCut reports whether a statement may leave some of its operands unevaluated.
func hasShortCut(s *host.Stmt) bool {
	return slices.ContainsFunc(s.Tokens(), func(t source.Token) bool {
		return t.Text == "?" || t.Text == "&&" || t.Text == "||" || t.Text == "merge" || t.Text == "MERGE"
	})
}

// inInnerLoop reports whether an array is read in a loop that may run no iterations until elements have been
// set, as in "for (j = 0; j < i; j++) x -= a[j]".
func inInnerLoop(s *host.Stmt, v *sharing.Variable, site Site) bool {
	loops := 0
	for body := site.Region.Body.Span(); s != nil && body.Contains(s.Span); s = s.Parent {
		if s.IsLoop() {
			loops++
		}
	}
	return loops > 1 && v.Decl.Has(host.Array|host.Pointer)
}

// laterUses holds, for each function that was asked about, the uses of its variables in source order.
type laterUses map[*host.Func]map[*host.Decl][]sharing.Use

func (s *study) usesOf(f *host.Func, d *host.Decl) []sharing.Use {
	all := Memo(s.Pass, func(*Pass) laterUses { return laterUses{} })
	if all[f] == nil {
		all[f] = map[*host.Decl][]sharing.Use{}
		for stmt := range f.Stmt.Body.All() {
			for _, use := range s.Uses(stmt) {
				if use.Access&host.Unevaluated == 0 {
					all[f][use.Decl] = append(all[f][use.Decl], sharing.Use{Use: use, Stmt: stmt})
				}
			}
		}
	}
	return all[f][d]
}

func checkLostResults(p *Pass) {
	for s, site := range studied(p) {
		d, f := site.Directive, site.Region.Func()
		copies := d.Has(directives.ClausePrivate) || d.Has(directives.ClauseFirstprivate) ||
			d.Name.Has(directives.Target) || d.Name.Has(directives.Task) || d.Name.Has(directives.Taskloop) ||
			d.Category() == directives.Looping && countsWithOuter(site.Region)
		if f == nil || !copies || d.HasOpaque() {
			continue
		}
		for _, v := range s.environment(site).Variables {
			status, ok := s.copyIn(site, v)
			if !ok {
				continue
			}
			if read, ok := s.readAfter(site, v); ok {
				p.Report(source.Diagnostic{
					Span: read.Span,
					Message: fmt.Sprintf("`%s` is read here, but the `%s` construct set only its own copy; %s",
						v.Name, d.Name, keepingResult(d, v, status)),
					Related: relatedDirective(site, fmt.Sprintf("`%s` is %s here: %s", v.Name, status.Attribute, status.Reason)),
				})
			}
		}
	}
}

// countsWithOuter reports whether the counter of a region's loop is declared before the loop.
func countsWithOuter(r *ast.Region) bool {
	loop := r.Body.First()
	return loop != nil && loop.Kind == host.For && len(loop.Decls) == 0
}

// copyIn returns the attribute by which a site writes only a copy of a scalar.
func (s *study) copyIn(site Site, v *sharing.Variable) (sharing.Status, bool) {
	status := v.Status
	if v.Device.Attribute == sharing.Firstprivate && !status.Attribute.IsPrivate() {
		status = v.Device
	}
	d := site.Directive
	own := status.How != sharing.Implicit || d.Name.Has(directives.Target) || d.Name.Has(directives.Task) || d.Name.Has(directives.Taskloop)
	return status, own && (status.Attribute == sharing.Private || status.Attribute == sharing.Firstprivate) &&
		status.Doubt == sharing.Sure && !v.Local && isPlainData(v.Decl, s.lang) && v.Decl.Kind != host.Member &&
		!v.Decl.Has(host.Array|host.Pointer|host.Static) && !d.Name.Last().Has(directives.LoopTransforming) &&
		slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return u.Access&host.Write != 0 && !u.Unsure })
}

// readAfter returns the read after a site that was surely meant to see what the site wrote: either the site
// has no other use for the value, or the variable has no other value.
func (s *study) readAfter(site Site, v *sharing.Variable) (sharing.Use, bool) {
	span := site.Region.Span()
	uses := s.usesOf(site.Region.Func(), v.Decl)
	i := sort.Search(len(uses), func(i int) bool { return uses[i].Stmt.Span.Start >= span.End })
	if i == len(uses) {
		return sharing.Use{}, false
	}
	next := uses[i]
	if next.Access&(host.Read|host.Escape) != host.Read || next.Unsure || !s.follows(next.Stmt, site.Region) {
		return next, false
	}
	updates := updatingStatements(v)
	unused := !slices.ContainsFunc(v.Uses, func(u sharing.Use) bool {
		return u.Access&(host.Read|host.Escape) != 0 && (!updates[u.Stmt] || u.Stmt.Kind != host.Simple && u.Clause == nil) ||
			u.Stmt.IsLoop() || u.Op != "" && u.Clause == nil && !startsStatement(u)
	})
	unset := v.Decl.Kind == host.Variable && v.Decl.Init.IsZero() && uses[0].Stmt.Span.Start >= span.Start &&
		v.Decl.Scope.Func == site.Region.Func() && !v.Decl.Has(host.Implicit) && !s.mayBeSetUnseen(site.Region.Func())
	// A clause that asks for a copy of a variable with a value may be meant to protect that value.
	return next, unset || unused && !isComparedOnly(next, v)
}

// isComparedOnly reports whether a read only tests that a variable which a clause lists has kept its value.
func isComparedOnly(read sharing.Use, v *sharing.Variable) bool {
	return v.How == sharing.Explicit && slices.ContainsFunc(read.Stmt.Tokens(), func(t source.Token) bool {
		return slices.Contains([]string{"==", "!=", "/=", ".eq.", ".ne.", ".EQ.", ".NE."}, t.Text)
	})
}

// mayBeSetUnseen reports whether a function's variables can be set by a macro or a contained procedure.
func (s *study) mayBeSetUnseen(f *host.Func) bool {
	type hiding map[*host.Func]bool
	known := Memo(s.Pass, func(*Pass) hiding { return hiding{} })
	hides, ok := known[f]
	if !ok {
		for stmt := range f.Stmt.Body.All() {
			hides = hides || stmt.Kind == host.Contains || stmt.Kind == host.Opaque
		}
		known[f] = hides
	}
	return hides
}

// follows reports whether a later statement can run after a region, with the variables that the region saw.
func (s *study) follows(later *host.Stmt, r *ast.Region) bool {
	if around := s.File.Enclosing(later); around != nil && !around.Body.Span().Contains(r.Stmt.Span) ||
		later.Func() != r.Func() || later.Cond.Excludes(r.Stmt.Cond) {
		return false
	}
	for later.Parent != nil && !later.Span.Contains(r.Stmt.Span) {
		later = later.Parent
	}
	return later.Kind != host.If && later.Kind != host.Switch && later.Kind != host.Try
}

// keepingResult names the clause that would bring a value out of a construct.
func keepingResult(d *ast.Directive, v *sharing.Variable, status sharing.Status) string {
	accumulates := slices.ContainsFunc(v.Uses, func(u sharing.Use) bool { return u.Op != "" && !u.Stmt.IsLoop() })
	switch {
	case accumulates && d.Name.Allows(directives.ClauseReduction):
		return "it needs a `reduction` clause"
	case d.Name.Has(directives.Target) && status.How == sharing.Implicit:
		return "it needs `map(tofrom: " + v.Name + ")`"
	case d.Name.Allows(directives.ClauseLastprivate):
		return "it needs `lastprivate(" + v.Name + ")`"
	case d.Name.Has(directives.Task):
		return "it needs `shared(" + v.Name + ")`"
	}
	return "the value is lost"
}
