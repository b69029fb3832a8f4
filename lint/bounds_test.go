package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ompfront/ompfront/internal/testkit/growth"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/project"
)

// codesIn returns the distinct codes of the findings in the first of a project's files, which are names and texts in turn.
func codesIn(t *testing.T, files ...string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		tree[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	p, err := project.OpenFS(tree, project.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f, err := p.File(t.Context(), files[0])
	if err != nil {
		t.Fatal(err)
	}
	found, err := lint.Check(t.Context(), f.File, lint.Options{Program: f.Program(), Select: []string{"default", "call-not-followed", "partly-read"}})
	if err != nil {
		t.Fatal(err)
	}
	var codes []string
	for _, d := range found {
		codes = append(codes, d.Code)
	}
	slices.Sort(codes)
	return strings.Join(slices.Compact(codes), " ")
}

// TestBounds holds bounds of docs/limits.md from both sides: a fault is found at the bound, and not just beyond it.
func TestBounds(t *testing.T) {
	const cut, unfollowed, partly = "analysis-cut-short", "call-not-followed", "partly-read"
	loop := func(before, body string) string {
		return before + "void f(int n, int *a, int (*m)[999999]) {\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) {\n" + body + "}\n}\n"
	}
	one := func(text string) []string { return []string{"a.c", text} }
	for _, c := range []struct {
		name, within, beyond string
		most                 int
		files                func(n int) []string
	}{
		{"writes", "shared-element", cut, 24, func(n int) []string {
			return one(loop("", growth.Repeat("m[i][@] = i;\n", n-1)+"m[0][0] = i;\n"))
		}},
		{"accesses", "shared-element", cut, 48, func(n int) []string {
			return one(loop("", "m[i][0] = 1;\n"+growth.Repeat("a[i] += m[i][@];\n", n-3)+"a[i] += m[i + 1][0];\n"))
		}},
		{"conditions", "missing-reduction", cut, 33, func(n int) []string {
			return one(loop("int count;\n", "if (a[i] > 0"+growth.Repeat(" && a[i] != @", n-1)+") count++;\n"))
		}},
		{"accesses after a task", "missing-taskwait", cut, 2048, func(n int) []string {
			return one("int x, y;\nvoid f(void) {\n#pragma omp task\nx = 1;\n" + strings.Repeat("y = 0;\n", n-1) + "x = 2;\n}\n")
		}},
		{"mapped variables", "map-to-result-lost", cut, 256, func(n int) []string {
			return one("int f(void) {\nint " + growth.Repeat("v@ = 0, ", n-1) + "z = 0;\n#pragma omp target map(to: " +
				growth.Repeat("v@, ", n-1) + "z)\nz = 1;\nreturn z;\n}\n")
		}},
		{"accesses to a mapped variable", "map-to-result-lost", cut, 4096, func(n int) []string {
			return one("int f(void) {\nint z;\n" + strings.Repeat("z = 0;\n", n-4) + "#pragma omp target map(to: z)\nz = 1;\nreturn z;\n}\n")
		}},
		{"files that define a procedure", "shared-write", unfollowed, 16, func(n int) []string {
			files := one(loop("void g(int);\n", "g(i);\n"))
			for i := range n {
				files = append(files, fmt.Sprintf("copy%d/g.c", i), "int last;\nvoid g(int i) { last = i; }\n")
			}
			return files
		}},
		{"depth of calls", "shared-write", unfollowed, 2000, func(n int) []string {
			var chain strings.Builder
			for i := 1; i < n; i++ {
				fmt.Fprintf(&chain, "void g%d(int i) { g%d(i); }\n", i+1, i)
			}
			return one(loop("int last;\nvoid g1(int i) { last = i; }\n"+chain.String(), fmt.Sprintf("g%d(i);\n", n)))
		}},
		{"levels of recursion", "shared-write", unfollowed + " shared-write", 3, func(n int) []string { // each level writes through one more parameter
			return one(loop("int last;\nvoid g(int i"+growth.Repeat(", int *p@", n)+") {\n*p100000 = i;\nif (i) g(i - 1"+
				strings.TrimPrefix(growth.Repeat(", p@", n), ", p100000")+", p100000);\n}\n", "int own;\ng(i, &last"+strings.Repeat(", &own", n-1)+");\n"))
		}},
		{"files in a chain of calls", "shared-write", unfollowed, 4, func(n int) []string {
			files := one(loop("void g1(int);\n", "g1(i);\n"))
			for i := 1; i < n; i++ {
				files = append(files, fmt.Sprintf("g%d.c", i), fmt.Sprintf("void g%d(int);\nvoid g%d(int i) { g%[1]d(i); }\n", i+1, i))
			}
			return append(files, "last.c", fmt.Sprintf("int last;\nvoid g%d(int i) { last = i; }\n", n))
		}},
		{"bytes of callees", "shared-write", unfollowed, 12 << 10, func(n int) []string {
			const callee = "void h(int i) { last = i; }"
			padded := strings.Replace(callee, "}", strings.Repeat(" ", n-len(callee))+"}", 1)
			return one(loop("int last;\n"+padded+"\nvoid g(int i) { h(i); }\n", "g(i);\n"))
		}},
		{"bytes of a callee that names no static variable", "shared-write", unfollowed, 8 << 10, func(n int) []string {
			const callee = "void g(int i) { h(i); }"
			padded := strings.Replace(callee, "}", strings.Repeat(" ", n-len(callee))+"}", 1)
			return one(loop("int last;\nvoid h(int i) { last = i; }\n"+padded+"\n", "g(i);\n"))
		}},
		{"modules behind a name", "unlisted-variable", cut, 256, func(n int) []string {
			files := []string{"a.f90", "use m1\nimplicit none\n!$omp parallel default(none)\nprint *, x\n!$omp end parallel\nend\n"}
			for i := 1; i < n; i++ {
				files = append(files, fmt.Sprintf("m%d.f90", i), fmt.Sprintf("module m%d\nuse m%d\nend\n", i, i+1))
			}
			return append(files, "last.f90", fmt.Sprintf("module m%d\ninteger x\nend\n", n))
		}},
		{"steps", "missing-reduction", cut, 1950, func(n int) []string { // each statement is walked for 1,024 choices
			choice := "#pragma omp metadirective when(user={condition(a[@])}: taskgroup)\n{\n"
			return one(loop("int count;\n", growth.Repeat(choice, 10)+strings.Repeat(";", n)+strings.Repeat("}", 10)+"count++;\n"))
		}},
		{"nested expressions", "missing-reduction", cut, 1024, func(n int) []string {
			return one(loop("int count;\n", strings.Repeat("(", n-1)+"count++"+strings.Repeat(")", n-1)+";\n"))
		}},
		{"operators", "shared-write", cut, 16384, func(n int) []string {
			return one(loop("int count;\n", "count++"+strings.Repeat(", 0", n-1)+";\n"))
		}},
		{"included statements", "unlisted-variable", cut, 1_000_000, func(n int) []string {
			return []string{
				"a.f90", "implicit none\n" + strings.Repeat("include 'big.inc'\n", 999) + "include 'rest.inc'\ninclude 'x.inc'\n" +
					"!$omp parallel default(none)\nprint *, x\n!$omp end parallel\nend\n",
				"big.inc", strings.Repeat("save\n", 998), "rest.inc", strings.Repeat("save\n", n-999_003), "x.inc", "integer x\n",
			}
		}},
		{"tokens of a macro with several readings", "unlisted-variable", partly, 512, func(n int) []string {
			return one("#ifdef A\n#define LOOP _Pragma(\"omp parallel for default(none)\")\n#else\n#define LOOP _Pragma(\"omp taskloop default(none)\")\n#endif\n" +
				"#define COUNT count++;\n#define ALL { LOOP for (int i = 0; i < 9; i++) {" + strings.Repeat(" ;", n-22) + " COUNT } }\nint count;\nvoid f(void) { ALL }\n")
		}},
		{"lines behind a header's include", "missing-reduction", partly, 400, func(n int) []string {
			return append(one(loop("#include \"a.h\"\n", "count++;\n")), "config.h", "#define FAST\n"+growth.Repeat("#define M@\n", n-1),
				"a.h", "#include \"config.h\"\n#ifdef FAST\nint count;\n#else\n_Atomic int count;\n#endif\n")
		}},
		{"conditions of one header", "missing-reduction", partly, 8, func(n int) []string {
			includes := growth.Repeat("#ifdef C@\n#include \"a.h\"\n#endif\n", n)
			return append(one(loop(includes+growth.Repeat("#ifndef C@\n", n-1)+fmt.Sprintf("#ifdef C%d\n", 100_000+n-1), "count++;\n")+strings.Repeat("#endif\n", n)), "a.h", "int count;\n")
		}},
		{"accesses of a callee", "shared-write", unfollowed, 128, func(n int) []string {
			return one(loop("void g(int i) {\n"+growth.Repeat("static int s@; s@ = i;\n", n)+"}\n", "g(i);\n"))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := codesIn(t, c.files(c.most)...); got != c.within {
				t.Errorf("at %d: got %q, want %q", c.most, got, c.within)
			}
			if got := codesIn(t, c.files(c.most+1)...); got != c.beyond {
				t.Errorf("at %d: got %q, want %q", c.most+1, got, c.beyond)
			}
		})
	}
}

func TestCalleeWithSeveralDefinitions(t *testing.T) {
	const caller = "void g(int);\nint main(void) {\n#pragma omp parallel for\nfor (int i = 0; i < 99; i++) g(i);\n}\n"
	const racy, safe = "int last;\nvoid g(int i) { last = i; }\n", "void g(int i) {}\n"
	const viaHeader = "#include \"g.h\"\nvoid g(int i) { last = i; }\n"
	for _, c := range []struct {
		name, want string
		files      []string
	}{
		{"they differ", "call-not-followed", []string{"x/g.c", racy, "y/g.c", safe}},
		{"their headers agree", "shared-write", []string{"x/g.c", viaHeader, "y/g.c", viaHeader, "x/g.h", "int last;\n", "y/g.h", "int last;\n"}},
		{"their headers differ", "call-not-followed", []string{"x/g.c", viaHeader, "y/g.c", viaHeader, "x/g.h", "int last;\n", "y/g.h", "_Thread_local int last;\n"}},
		{"the safe one is another program's", "shared-write", []string{"one/g.c", racy, "two/g.c", safe, "two/main.c", caller}},
		{"the racy one is another program's", "", []string{"one/g.c", safe, "two/g.c", racy, "two/main.c", caller}},
	} {
		if got := codesIn(t, append([]string{"one/main.c", caller}, c.files...)...); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestReadsOfOtherMembersHideNoRace(t *testing.T) {
	text := "struct s { int " + growth.Repeat("m@, ", 100) + "a[99]; };\nvoid f(struct s *p) {\n#pragma omp parallel for\nfor (int i = 0; i < 98; i++) {\n" +
		"int t = 0;\n" + growth.Repeat("t += p->m@;\n", 100) + "p->a[i] = p->a[i + 1] + t;\n}\n}\n"
	if got := codesIn(t, "a.c", text); got != "shared-element" {
		t.Errorf("got %q, want shared-element", got)
	}
}
