package nesting

import (
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/lint/internal/check"
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

var threadprivateUseRule = kit.Rule{Code: "threadprivate-use", Severity: source.Error, Run: checkThreadprivateUses,
	Summary: "threadprivate data is used where no particular thread runs",
	Doc: "A `target` region, an untied task and a loop that runs in any order are not tied to one thread of the host, so " +
		"it is not defined whose copy they would use. Copy the value to an ordinary variable before the construct."}

// checkThreadprivateUses reports the first use of each variable in a construct (7.3, 12.3 and 15.8).
func checkThreadprivateUses(p *kit.Pass) {
	reported := map[source.Span]bool{} // constructs may nest
	for s := range check.Constructs(p) {
		var where string
		d, untied := s.Directive, s.Directive.Clause(directives.ClauseUntied)
		switch {
		case check.IsUnclosed(s.Region):
			continue
		case d.Name.Has(directives.Target) && !check.RunsOnAncestor(d):
			where, untied = "`target`", nil
		case check.IsConcurrent(d):
			where, untied = "a loop that runs in any order", nil
		case untied != nil && len(untied.Args) == 0:
			where = "an untied task"
		default:
			continue
		}
		if !kit.Memo(p, maySeeThreadprivate) {
			return
		}
		for _, v := range check.Variables(p, s) {
			if v.Attribute != sharing.Threadprivate || v.Doubt != sharing.Sure || !s.IsThreadprivate(p, v.Decl) {
				continue
			}
			for _, use := range v.Uses {
				mayNotRunHere := use.Unsure || use.Access&host.Unevaluated != 0 || use.Clause != nil || untied != nil && !s.GovernsDirectly(p, use.Stmt)
				if mayNotRunHere {
					continue
				}
				b := check.Errorf(use.Span, "`%s` is threadprivate, so it cannot be used in %s", use.Name, where).WithRelated(d.NameSpan, "the directive is here")
				if s.IsVariant() || s.Region.Stmt.Scope.RestsOnGuess(v.Decl) {
					b = b.Tolerated()
				}
				if !reported[use.Span] {
					b.WithDeclaration(v.Decl).AtMost(s.Certainty(use.Stmt)).Report(p)
				}
				reported[use.Span] = true
				break
			}
		}
	}
}

type seesThreadprivate bool

// maySeeThreadprivate spares most files of C and C++ a look at the variables of each construct.
func maySeeThreadprivate(p *kit.Pass) seesThreadprivate {
	if p.File.Source.Lang().IsFortran() || p.File.Host.HasThreadLocal || len(check.DirectivesOf(p.File, directives.Threadprivate)) > 0 {
		return true
	}
	return seesThreadprivate(p.File.Host.Overview().ThreadLocal)
}
