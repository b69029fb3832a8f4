package versions

import (
	"strings"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/lint/kit"
)

var deprecatedIncludeRule = kit.Rule{Code: "deprecated-include", Run: checkOmpLibInclude,
	Summary: "`omp_lib.h` is deprecated in OpenMP 6.0",
	Doc:     "Write \"use omp_lib\" instead. This is reported only with --std 6.0 or later."}

func checkOmpLibInclude(p *kit.Pass) {
	if p.Options.Std < directives.V6_0 || !p.File.Source.Lang().IsFortran() {
		return
	}
	for include := range p.File.Host.Includes() {
		if strings.EqualFold(include.Name, "omp_lib.h") {
			p.Reportf(include.Span, "`omp_lib.h` is deprecated in OpenMP 6.0; write `use omp_lib`")
		}
	}
}
