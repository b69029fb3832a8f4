package dataflow

import (
	"github.com/ompfront/ompfront/lint/kit"
	"github.com/ompfront/ompfront/source"
)

var partlyReadRule = kit.Rule{Code: "partly-read", Severity: source.Note, Optional: true, Run: noteRoutineCuts,
	Summary: "a large macro or a header is read only in part",
	Doc: "A large macro with several definitions is expanded only as far as its directives, and the conditions of a header's " +
		"declarations are settled only so far. Large programs meet these bounds all the time, so select this rule only to " +
		"see where. Settle the macros with -D or -U to have more read."}

func noteRoutineCuts(p *kit.Pass) {
	for _, cut := range p.File.Host.Cuts() {
		if cut.Routine {
			p.Reportf(cut.Span, "%s", cut.Reason)
		}
	}
}
