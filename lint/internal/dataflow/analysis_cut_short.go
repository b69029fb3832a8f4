package dataflow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/flow"
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/source"
)

var analysisCutShortRule = kit.Rule{Code: "analysis-cut-short", Severity: source.Note, Run: noteCuts,
	Summary: "the analysis met a bound on its work",
	Doc: "The code is too large in some way for the other rules to test all of it, so they may have missed a fault. " +
		"A file gets one note, at the first place where the selected rules met a bound. Split the construct or the procedure to have the rest checked."}

// noteCuts runs after the rules whose questions meet the bounds.
func noteCuts(p *kit.Pass) {
	for s := range constructs(p) {
		cuts := slices.DeleteFunc(s.flow.Cuts(), func(cut flow.Cut) bool { return cut.InCallee })
		for _, cut := range p.File.Host.Cuts() {
			if !cut.Routine {
				cuts = append(cuts, flow.Cut{Span: cut.Span, Reason: cut.Reason})
			}
		}
		slices.SortStableFunc(cuts, func(a, b flow.Cut) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		if len(cuts) == 0 {
			return
		}
		others := ""
		if len(cuts) > 1 {
			others = fmt.Sprintf("; bounds were met at %d places in this file", len(cuts))
		}
		p.Reportf(cuts[0].Span, "%s, so a fault may be missed here%s", cuts[0].Reason, others)
		return
	}
}
