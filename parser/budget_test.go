package parser_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ompfront/ompfront/internal/testkit/growth"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

// numbered repeats a text, with its number for each "@" and the next for each "^".
func numbered(n int, text string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("@", fmt.Sprint(i), "^", fmt.Sprint(i+1)).Replace(text))
	}
	return b.String()
}

// summary lists a file's directives with their conditions, and then the severities of its diagnostics.
func summary(text string) string {
	f, _ := parser.ParseFile("a.c", []byte(strings.ReplaceAll(text, " | ", "\n")+"\n"), parser.Options{OnlyOpenMP: true})
	var parts []string
	for r := range f.All() {
		parts = append(parts, strings.TrimSpace(r.Directive.String()+" "+r.Stmt.Cond.String()))
	}
	for _, d := range f.Diagnostics {
		parts = append(parts, d.Severity.String())
	}
	return strings.Join(parts, "; ")
}

const pragmaMacro = "#define DO(x) _Pragma(#x) | #define P(x) DO(x) | "

func TestCodeForksOnlyWhereItMatters(t *testing.T) {
	either := func(name, a, b string) string {
		return fmt.Sprintf("#ifdef G | #define %s %s | #else | #define %[1]s %[3]s | #endif | ", name, a, b)
	}
	many := numbered(10, "#if X@\n#define A@ 0\n#define Q@ P(GCC ivdep)\n#else\n#define A@ 1\n#define Q@\n#endif\n")
	for _, c := range []struct{ macros, want string }{
		{many + "#define M " + numbered(10, "Q@ f(A@); ") + "P(omp barrier)", "barrier"},
		{either("E(x)", "__pragma(x)", "DO(x)") + "#define M E(omp barrier)", "barrier"},
		{either("K", "barrier", "flush") + "#define M P(omp K)", "barrier defined(G); flush !defined(G)"},
		{either("K", "omp barrier", "GCC ivdep") + "#define M P(K)", "barrier defined(G)"},
		{either("K", `"omp barrier"`, `"GCC ivdep"`) + "#define M _Pragma(K)", "barrier defined(G)"},
		{either("K(x)", "x", "") + "#define M K(P(omp barrier))", "barrier defined(G)"},
		{either("K", "1", "2") + "#define J(a) L##a | #define I(a) J(a) | #define L1 barrier | #define L2 flush | #define M P(omp I(K))",
			"barrier defined(G); flush !defined(G)"},
		{either("K", "barrier", "flush") + "#ifndef G | #define M P(omp K) | #endif", "flush !defined(G)"},
		{"#ifndef M | #define M P(omp barrier) | #endif", "barrier"},
		{"#define W(x) f(); P(x) | #define M W(omp barrier)", "barrier"},
	} {
		if got := summary(pragmaMacro + c.macros + " | void f(void) { M }"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.macros, got, c.want)
		}
	}
}

func TestSpentBudgetsAreOneNote(t *testing.T) {
	arms := func(n int) string {
		return "#if 0\n" + numbered(n, "#elif X == @\n#define N ^\n") + "#endif\nvoid f(void) {\n" +
			strings.Repeat("#pragma omp parallel num_threads(N)\n;\n", 3) + "}"
	}
	large := func(doublings int, start string) string {
		return "#define B0 ;\n" + numbered(doublings, "#define B^ B@ B@\n") +
			fmt.Sprintf("#define M %s B%d\nvoid f(void) {\n#pragma omp barrier\nM M\n}", start, doublings)
	}
	for name, c := range map[string]struct {
		text  string
		notes int
	}{
		"readings at the limit":   {arms(64), 0},
		"too many readings":       {arms(65), 1},
		"contexts at the limit":   {ways(10), 0},
		"too many contexts":       {ways(11), 1},
		"a large statement":       {large(13, "if (1)"), 0},
		"too large a statement":   {large(17, "if (1)"), 1},
		"too large to be of help": {large(17, ""), 0},
	} {
		if got := summary(c.text); strings.Count(got, "note") != c.notes || strings.Contains(got, "error") {
			t.Errorf("%s: got ...%s", name, got[max(len(got)-60, 0):])
		}
	}
}

func TestNoErrorWhereTheSolverGivesUp(t *testing.T) {
	for arms, want := range map[int]source.Severity{900: source.Error, 1100: source.Warning} {
		text := "void f(void) {\n#if 0\n" + numbered(arms, "#elif X != @ + Y\n") + "#pragma omp for\n;\n#endif\n}\n"
		f, _ := parser.ParseFile("a.c", []byte(text), parser.Options{})
		if len(f.Diagnostics) != 1 || f.Diagnostics[0].Severity != want {
			t.Errorf("after %d arms: got %v, want one %v", arms, f.Diagnostics, want)
		}
	}
}

func TestTangledMacroAgreesWithItself(t *testing.T) {
	text := numbered(300, "#if A@ && !B^\n#define X\n#elif B@ || C\n#undef X\n#endif\n") +
		"#ifdef X\n#pragma omp barrier\n#endif\n#ifdef C\n#ifdef X\n#pragma omp flush\n#endif\n#endif\n#ifndef X\n#pragma omp taskwait\n#endif\n"
	f, _ := parser.ParseFile("a.c", []byte(text), parser.Options{})
	list := f.Host.Stmts
	if len(list) != 3 || !list[1].Cond.Implies(list[0].Cond) || !list[2].Cond.Excludes(list[1].Cond) {
		t.Errorf("the conditions of the %d directives do not agree", len(list))
	}
}

// BenchmarkProjectGrowth parses n files over n headers.
func BenchmarkProjectGrowth(b *testing.B) {
	const loop = "void f(int n) {\n#pragma omp parallel for num_threads(N0)\nfor (int i = 0; i < n; i++) CHECK(i);\n}\n"
	header := func(i int, includes string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "#pragma once\n%s#if V > %d\n#define N%[2]d 1\n#else\n#define N%[2]d 2\n#endif\n", includes, i)}
	}
	for name, includes := range map[string]func(i, n int) string{
		"umbrella": func(i, n int) string {
			if i > 0 {
				return ""
			}
			return numbered(n-1, "#include \"^.h\"\n") + "#include WHICH\n#define CHECK(x) do { _Pragma(\"GCC ivdep\") } while (x)\n"
		},
		"tree": func(i, n int) string {
			if 2*i+2 >= n {
				return ""
			}
			return fmt.Sprintf("#include \"%d.h\"\n#include \"%d.h\"\n", 2*i+1, 2*i+2)
		},
	} {
		growth.Run(b, name, 100, func(b *testing.B, n int) func() {
			files := fstest.MapFS{"a.c": {Data: []byte("#define WHICH <stdio.h>\n#include \"0.h\"\n" + loop)}}
			for i := range n {
				files[fmt.Sprint(i, ".h")] = header(i, includes(i, n))
			}
			return func() {
				loader := &parser.Loader{FS: files, Options: parser.Options{OnlyOpenMP: true}}
				for range n {
					if _, err := loader.ParseFile(b.Context(), "a.c"); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
