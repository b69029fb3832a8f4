package ast_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/parser"
)

func TestLevels(t *testing.T) {
	for _, c := range []struct {
		nest             string
		parallel, active [2]int
	}{
		{"single", [2]int{0, 0}, [2]int{0, 0}},
		{"parallel", [2]int{1, 1}, [2]int{1, 1}},
		{"parallel; parallel num_threads(4); task", [2]int{2, 2}, [2]int{2, 2}},
		{"parallel if(0); parallel num_threads(ONE)", [2]int{2, 2}, [2]int{0, 0}},
		{"parallel if(n > 1); parallel num_threads(n)", [2]int{2, 2}, [2]int{0, 2}},
		{"parallel if(n) num_threads(1)", [2]int{1, 1}, [2]int{0, 0}},
		{"parallel; parallel; target", [2]int{0, 0}, [2]int{0, 0}},
		{"parallel; target parallel if(target: 0)", [2]int{1, 1}, [2]int{1, 1}},
		{"target parallel if(parallel: 0)", [2]int{1, 1}, [2]int{0, 0}},
		{"parallel num_threads(4, 1); parallel; parallel; parallel num_threads(2)", [2]int{4, 4}, [2]int{2, 2}},
		{"parallel UNSEEN", [2]int{1, 1}, [2]int{0, 1}},
		{"metadirective when(user={condition(n)}: parallel)", [2]int{0, 1}, [2]int{0, 1}},
		{"metadirective when(user={condition(0)}: parallel) otherwise(task); parallel", [2]int{1, 1}, [2]int{1, 1}},
		{"metadirective when(user={condition(n)}: parallel if(0)) otherwise(parallel); parallel", [2]int{2, 2}, [2]int{1, 2}},
	} {
		text := "enum { ONE = 1 };\nvoid f(int n) {\n#pragma omp " + strings.ReplaceAll(c.nest, "; ", "\n#pragma omp ") + "\n;}"
		f, err := parser.ParseFile("a.c", []byte(text), parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		regions := slices.Collect(f.Regions())
		if got, want := regions[len(regions)-1].Levels(), (ast.Levels{Parallel: c.parallel, Active: c.active}); got != want {
			t.Errorf("%s: got %v, want %v", c.nest, got, want)
		}
	}
}
