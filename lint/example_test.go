package lint_test

import (
	"context"
	"fmt"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
)

func ExampleCheck() {
	file, _ := parser.ParseFile("step.c", []byte(`void step(int n, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    a[i] *= 2;
#pragma omp barrier
  }
}`), parser.Options{})
	found, _ := lint.Check(context.Background(), file, lint.Options{})
	for _, d := range found {
		fmt.Println(d.Error())
	}
	// Output:
	// step.c:5:13: error: `barrier` must be reached by all the threads of a team together, which it is not in `for` [illegal-nesting]
}

// A project's own rule: its thread counts come from the environment, never from a clause.
func ExampleRule() {
	rule := lint.Rule{
		Code:    "fixed-threads",
		Summary: "num_threads has a constant argument",
		Run: func(p *lint.Pass) {
			for site := range p.Sites(directives.Parallel) {
				count := site.Directive.Clause(directives.ClauseNumThreads).Expr()
				if n, constant := site.Region.Eval(count).Int64(); constant {
					p.Reportf(count.Span, "this always asks for %d threads", n)
				}
			}
		},
	}
	file, _ := parser.ParseFile("run.c", []byte(`enum { CORES = 4 };
void run(void) {
#pragma omp parallel num_threads(2 * CORES)
  work();
}`), parser.Options{})
	found, _ := lint.Check(context.Background(), file, lint.Options{Rules: []lint.Rule{rule}})
	fmt.Println(found)
	// Output:
	// run.c:3:34: warning: this always asks for 8 threads [fixed-threads]
}

func ExampleMinVersion() {
	file, _ := parser.ParseFile("sum.cpp", []byte(`void twice(std::vector<int> &v) {
#pragma omp parallel for
  for (int &x : v) x *= 2;
}`), parser.Options{})
	version, needs := lint.MinVersion(file)
	for _, feature := range needs {
		fmt.Printf("line %d: %s needs %s\n", file.Source.Line(feature.Span.Start), feature.What, version)
	}
	// Output:
	// line 3: a range-based `for` needs 5.0
}
