package dataflow

import (
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/source"
)

var partlyReadRule = kit.Rule{Code: "partly-read", Severity: source.Note, Optional: true, Run: noteRoutineCuts,
	Summary: "a large macro or a header is read only in part",
	Doc: "A large macro with several definitions is expanded only as far as its directives, and the #if conditions around a " +
		"header's declarations are decided without the macros of its larger includes. Large programs meet these bounds all the " +
		"time, so select this rule, beside the default ones, only to see where. Give the macros with -D or -U to have more read."}

func noteRoutineCuts(p *kit.Pass) {
	for _, cut := range p.File.Host.Cuts() {
		if cut.Routine {
			p.Reportf(cut.Span, "%s", cut.Reason)
		}
	}
}
