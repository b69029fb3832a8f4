package parser_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/parser"
)

const fill = `void fill(int n, int (*a)[8]) {
#pragma omp parallel
#pragma omp for collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      a[i][j] = n;
}`

func ExampleParseFile() {
	f, err := parser.ParseFile("fill.c", []byte(fill), parser.Options{})
	if err != nil {
		fmt.Println(err) // f is still a tree
	}
	for r := range f.Regions() {
		fmt.Printf("%s in %s, to line %d\n", r.Directive, r.Func().Name, f.Source.Line(r.Span().End))
		for leaf := range r.Contexts()[0].Constructs() {
			fmt.Println("  inside", leaf)
		}
		depth, _ := r.LoopDepth(r.Directive)
		for _, loop := range r.Loops(depth) {
			fmt.Println("  loop over", loop.Loop().Var.Text)
		}
	}
	// Output:
	// parallel in fill, to line 6
	// for collapse(2) in fill, to line 6
	//   inside parallel
	//   loop over i
	//   loop over j
}

// The host code of a region tells what it declares, reads and writes.
func ExampleParseFile_hostCode() {
	f, _ := parser.ParseFile("fill.c", []byte(fill), parser.Options{})
	for r := range f.Regions() {
		for s := range r.Body.All() {
			for _, use := range s.Uses() {
				if use.Access&host.Write != 0 && !r.Span().Contains(use.Decl.Span) {
					fmt.Printf("%s: `%s` writes to %s\n", f.Source.Position(use.Span.Start), r.Directive.Name, use.Name)
				}
			}
		}
	}
	// Output:
	// fill.c:6:7: `parallel` writes to a
	// fill.c:6:7: `for` writes to a
}

func ExampleLoader() {
	loader := &parser.Loader{
		FS: fstest.MapFS{ // or os.DirFS(".")
			"include/tune.h": {Data: []byte("#define PLAN schedule(guided)\n")},
			"src/a.c":        {Data: []byte("#include \"tune.h\"\nvoid f(int *a) {\n#pragma omp for PLAN\nfor (int i = 0; i < 9; i++) a[i]++;\n}\n")},
		},
		Options: parser.Options{Root: "."},
	}
	f, err := loader.ParseFile(context.Background(), "src/a.c")
	if err != nil {
		fmt.Println(err)
		return
	}
	for r := range f.Regions() {
		fmt.Println(r.Directive)
	}
	// Output: for schedule(guided)
}
