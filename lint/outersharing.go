package lint

import (
	"github.com/ompfront/ompfront/ast"
	omp "github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// checkOuterSharing compares the clauses of a work-distribution construct with the attributes that its variables
// have in the region that it binds to (7.5.4, 7.5.5 and 7.8.2).
func checkOuterSharing(p *Pass, s Site) {
	if !s.Directive.Name.First().Has(omp.WorkDistribution) {
		return
	}
	for _, c := range s.clausesWithEnd() {
		if c.Kind != omp.ClauseFirstprivate && c.Kind != omp.ClauseLastprivate && c.Kind != omp.ClauseCopyprivate || s.Directive.Name.Is(omp.Loop) {
			continue
		}
		for it := range c.Items() {
			inContexts(p, s, func(f *ast.Frame) (breach, enclosure) {
				team := bindingTeam(p, s, f)
				switch private, shared := sharingIn(p, s, team, it); {
				case c.Kind == omp.ClauseCopyprivate && shared:
					return breachAt(it.Span, "`copyprivate` copies between private variables, but `%s` is shared here", it), team
				case c.Kind != omp.ClauseCopyprivate && private:
					return breachAt(it.Span, "`%s` on `%s` needs a shared variable, but `%s` is private here", c.Kind, s.Directive.Name, it), team
				}
				return breach{}, enclosure{}
			})
		}
	}
}

// bindingTeam returns the construct that made the threads or teams that share the site's work, if it is the
// innermost that could privatize anything.
func bindingTeam(p *Pass, s Site, f *ast.Frame) enclosure {
	outer, wanted := anyConstruct.nearest(p, f), omp.Parallel
	if s.Directive.Name.Has(omp.Distribute) || s.Directive.Name.Is(omp.Loop) && outer.kind == omp.Teams {
		wanted = omp.Teams
	}
	if outer.kind != wanted {
		return enclosure{}
	}
	return outer
}

// privatized holds, for each construct that was asked about, the keys of the variables that its clauses privatize.
type privatized map[*ast.Directive]map[string]bool

// sharingIn reports whether the item is surely private, or surely shared, directly inside the construct.
func sharingIn(p *Pass, s Site, team enclosure, it *ast.Item) (private, shared bool) {
	if team.frame == nil || !it.IsVariable() {
		return false, false
	}
	decl, d := s.declOf(it), team.directive()
	if decl != nil && decl.Kind == host.Variable && team.frame.Region.Body.Span().Contains(decl.Span) && !decl.Has(host.Implicit) {
		return isAutomatic(decl), false
	}
	known := Memo(p, func(*Pass) privatized { return privatized{} })
	if known[d] == nil {
		known[d] = namesIn(s, d, func(c *ast.Clause) bool { return c.Kind.Has(omp.Privatizing | omp.Reducing) })
	}
	if known[d][s.key(it.Name)] {
		return decl == nil || !decl.Has(host.Reference), false
	}
	// Fortran makes the counter of any loop in the construct private.
	mayCount := s.fortran() && (decl == nil || decl.Type == host.Integer && !decl.Has(host.Array)) && countsLoop(p, s, team.frame.Region, it.Name)
	byDefault := d.Clause(omp.ClauseDefault).Keyword()
	return false, s.isOrdinary(p, decl) && decl.Common == nil && !mayCount && (byDefault == "" || byDefault == "shared") && !d.HasOpaque()
}

// loopCounters holds, for each Fortran construct that was asked about, the keys of the counters of its loops.
type loopCounters map[*ast.Region]map[string]bool

func countsLoop(p *Pass, s Site, r *ast.Region, name string) bool {
	known := Memo(p, func(*Pass) loopCounters { return loopCounters{} })
	if known[r] == nil {
		known[r] = map[string]bool{}
		for stmt := range r.Body.All() {
			known[r][s.key(stmt.Loop().Var.Text)] = true
		}
	}
	return known[r][s.key(name)]
}
