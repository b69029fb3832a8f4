package checker_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ompfront/ompfront/checker"
	"github.com/ompfront/ompfront/internal/testkit/growth"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/source"
)

// tree is the text of each file of a project, by its name.
type tree map[string]string

// add makes n files. In the name and the text, "@" stands for the file's number and "^" for the next.
func (t tree) add(n int, name, text string) tree {
	for i := range n {
		numbers := strings.NewReplacer("@", fmt.Sprint(i), "^", fmt.Sprint(i+1), "<", fmt.Sprint(2*i+1), ">", fmt.Sprint(2*i+2))
		t[numbers.Replace(name)] = numbers.Replace(text)
	}
	return t
}

// BenchmarkGrowth checks projects that grow in one way each. "<" and ">" stand for a file's children in a binary tree.
func BenchmarkGrowth(b *testing.B) {
	const (
		cLoop = "#pragma omp parallel for\nfor (int i = 0; i != n; i++) {\n%s\n}\n"
		fLoop = "integer i, a(9)\n!$omp parallel do\ndo i = 1, 9\n%s\nend do\nend\n"
		guard = "#pragma once\n"
	)
	c := func(before, body string) string {
		return before + "void f@(int n, int *a) {\n" + fmt.Sprintf(cLoop, body) + "}\n"
	}
	fortran := func(use, body string) string { return "subroutine f@\n" + use + "\n" + fmt.Sprintf(fLoop, body) }
	const header, module = guard + "#include \"<.h\"\n#include \">.h\"\nextern int v@;\n", "module m@\nuse m<\nuse m>\ninteger v@\nend\n"
	for _, shape := range []struct {
		name string
		n    int
		make func(n int) tree
	}{
		{"files", 200, func(n int) tree { return tree{}.add(n, "@.c", c("", "a[i] = a[i] + g(i);")) }},
		{"headers", 200, func(n int) tree {
			return tree{}.add(n, "@.h", header).add(10, "@.c", c("#include \"0.h\"\n", "a[i] = v7;"))
		}},
		{"files-and-headers", 100, func(n int) tree {
			return tree{}.add(n, "@.h", header).add(n, "@.c", c("#include \"0.h\"\n", "a[i] = v@;"))
		}},
		{"files-and-umbrella", 100, func(n int) tree {
			all := tree{"all.h": guard + "#pragma omp requires reverse_offload\n"}
			for i := range n {
				all["all.h"] += fmt.Sprintf("#include \"%d.h\"\n", i)
			}
			return all.add(n, "@.h", guard+"#define N@ 8\nextern int v@;\nint g@(int);\n").add(n, "own@.h", guard+"#include \"all.h\"\n").
				add(n, "@.c", c("#include \"own@.h\"\n", "a[i] = g@(v@ + N@);"))
		}},
		{"files-and-modules", 100, func(n int) tree {
			return tree{}.add(n, "m@.f90", module).add(n, "f@.f90", fortran("use m@, only: v@", "a(i) = v@"))
		}},
		{"callers", 200, func(n int) tree {
			return tree{"g.c": "void g(int *p) { *p = 1; }\n"}.add(n, "@.c", c("void g(int *);\n", "g(a + i);"))
		}},
		{"call-depth", 100, func(n int) tree {
			return tree{}.add(n, "g@.c", "void g^(int *);\nvoid g@(int *p) { g^(p); }\n").add(1, "f.c", c("void g0(int *);\n", "g0(a + i);"))
		}},
		{"accesses", 300, func(n int) tree { return tree{}.add(1, "f.c", c("", strings.Repeat("a[i] += a[i + n] * 2;\n", n))) }},
	} {
		growth.Run(b, shape.name, shape.n, func(b *testing.B, n int) func() {
			files := fstest.MapFS{}
			for name, text := range shape.make(n) {
				files[name] = &fstest.MapFile{Data: []byte(text)}
			}
			dir := b.TempDir() // A MapFS takes time in proportion to its size to find that a file is missing.
			if err := os.CopyFS(dir, files); err != nil {
				b.Fatal(err)
			}
			return func() { checkAll(b, dir) }
		})
	}
}

func checkAll(b *testing.B, dir string) {
	p, err := project.Open(dir, project.Options{})
	if err != nil {
		b.Fatal(err)
	}
	var c checker.Checker
	for found, err := range project.Map(b.Context(), p, nil, func(f *project.File) (source.Diagnostics, error) { return c.Check(b.Context(), f) }) {
		if err != nil || len(found) > 0 {
			b.Fatal(err, found)
		}
	}
}
