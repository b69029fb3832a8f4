package lint_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
)

func numbered(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// BenchmarkGrowth checks inputs of two sizes; the larger should cost at most twelve times as much.
func BenchmarkGrowth(b *testing.B) {
	const loop = "for (int i = 0; i < 9; i++) "
	shapes := map[string]func(n int) string{
		"plain-loops": func(n int) string {
			return strings.Repeat("#pragma omp parallel for num_threads(n)\n"+loop+"a[i] = 0;\n", n)
		},
		"diagnostics": func(n int) string { return strings.Repeat("#pragma omp task private(n, n) priority(-1)\n;\n", n) },
		"ignored": func(n int) string {
			return strings.Repeat("#pragma omp task priority(-1) // ompfront:ignore all\n;\n", n)
		},
		"list-items": func(n int) string {
			return "int " + numbered(n, "v%d", ", ") + ";\n#pragma omp task firstprivate(" + numbered(n, "v%d", ", ") + ")\n;"
		},
		"clauses": func(n int) string {
			return "int " + numbered(n, "v%d", ", ") + ";\n#pragma omp for " + numbered(n, "firstprivate(v%d)", " ") + "\n" + loop + ";"
		},
		"depth": func(n int) string {
			return numbered(n, "#pragma omp critical(c%d)\n{ if (n) return;\n", "") + strings.Repeat("}", n)
		},
		"collapse": func(n int) string {
			return fmt.Sprintf("#pragma omp for collapse(%d)\n%s;", n, numbered(n, "for (int i%d = 0; i%[1]d < n; i%[1]d++)", "\n"))
		},
		"teams-in-target": func(n int) string {
			return "#pragma omp target\n{\n" + strings.Repeat("#pragma omp teams\nf();\n", n) + "}"
		},
		"clauses-and-uses": func(n int) string {
			return "int " + numbered(n, "v%d", ", ") + ";\n#pragma omp task " + numbered(n, "depend(in: v%d)", " ") + "\nf(" + numbered(n, "v%d", ", ") + ");"
		},
		"clauses-and-children": func(n int) string {
			return "#pragma omp target " + numbered(n, "map(a[%d:1])", " ") + "\n{\n" + strings.Repeat("#pragma omp parallel\nf();\n", n) + "}"
		},
		"declarations-in-arms": func(n int) string {
			return "#if 0\n" + numbered(n, "#elif A == %d\nint y;\n#pragma omp parallel default(none) shared(y)\nf(y);\n", "") + "#endif"
		},
		"constants-in-arms": func(n int) string {
			return "#if 0\n" + numbered(n, "#elif A == %d\nconst int y = 2;\n#pragma omp parallel num_threads(y)\n;\n", "") + "#endif"
		},
		"jumps": func(n int) string { return "#pragma omp single\n{" + numbered(n, "goto l%d; l%[1]d:;", "\n") + "}" },
	}
	for name, shape := range shapes {
		for _, n := range []int{100, 1000} {
			file := parse("void f(int n, int *a) {\n" + shape(n) + "\n}\n")
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { benchmarkCheck(b, file) })
		}
	}
}

// BenchmarkMistakesGrowth is the same for whole files that the rules about variables must study. In a shape,
// <<text>> is repeated with each number in place of "@".
func BenchmarkMistakesGrowth(b *testing.B) {
	const (
		start = "void f(int n, int *a) { int i, s, t;\n"
		vars  = start + "int z<<, v@>>;\n"
		loop  = "\nfor (i = 0; i < n; i++) "
		team  = "#pragma omp parallel for"
	)
	for name, shape := range map[string]string{
		"regions.c":        start + "<<" + team + " private(t)" + loop + "s += t;\n>>}",
		"writes.c":         start + team + loop + "{<<if (t > s) s = t; t++;\n>>}}",
		"variables.c":      vars + team + loop + "{<<v@ += i;\n>>}}",
		"private-reads.c":  vars + team + " private(z<<, v@>>)" + loop + "{<<a[i] += v@;\n>>}}",
		"unlisted.c":       vars + team + " default(none)" + loop + "{<<g(v@);\n>>}}",
		"one-statement.c":  vars + team + loop + "<<v@ = >>0;}",
		"one-variable.c":   start + team + loop + "<<s++, >>s++;}",
		"one-test.c":       vars + team + loop + "if (<<i > v@ && >>1) {<<v@ = i;\n>>}}",
		"long-sum.c":       start + team + loop + "if (<<t + >>1 == i<< || i == @>>) s++;}",
		"branches.c":       start + team + loop + "{<<if (a[i] == @) s++; else >>;}}",
		"elements.c":       start + team + loop + "for (int j = 0; j < n; j++) {<<a[j + @] += 1;\n>>}}",
		"globals.c":        "#include \"a.h\"\nint z<<, v@>>;\n" + start + team + " default(none)" + loop + "{<<g(v@);\n>>}}",
		"lost-results.c":   vars + "#pragma omp target\n{<<v@ = 1;\n>>}<<g(v@);\n>>}",
		"tasks.c":          vars + "<<#pragma omp task shared(v@)\nv@ = 1;\n>><<s += v@;\n>>}",
		"maps.c":           vars + "#pragma omp target map(from: z<<, v@>>)\n{<<s += v@;\n>>}}",
		"pointers.c":       start + "<<#pragma omp target map(a)\na[@] = 0;\n>>}",
		"copies.c":         vars + "#pragma omp parallel default(none)\n{<<\n#pragma omp for private(v@)" + loop + "s += v@;>>}}",
		"inner-teams.c":    vars + "#pragma omp parallel\n{<<\n" + team + loop + "a[i] = v@;>>}}",
		"repeated-loops.c": vars + "#pragma omp parallel private(z<<, v@>>)\n{<<for (int k = 0; k < n; k++) v@ = k;\n>>}}",
		"callees.c":        "void g0(void) {}\n<<void g1@(void) { g@(); }\n>>" + start + "#pragma omp parallel" + loop + "{<<g1@();>>}}",
		"threadprivate.c":  "<<void g@(void) { static int x;\n#pragma omp threadprivate(x)\n#pragma omp parallel copyin(x)\nx++; }\n>>",
		"criticals.c":      start + team + loop + "{<<\n#pragma omp critical(c@)\ns++;>>}}",
		"ordered.c":        start + team + " ordered" + loop + "{<<\nif (i == @) {\n#pragma omp ordered\ns++; }>>}}",
		"sections.c":       start + "#pragma omp parallel sections\n{<<\n#pragma omp section\ns++;>>}}",
		"breaks.c":         start + team + loop + "{<<if (a[@]) break;\n>>}}",
		"throws.cpp":       start + team + loop + "{<<if (a[@]) throw 1;\n>>}}",
		"overloads.cpp":    "<<void g(T@ x);\n>>" + start + team + " private(t)" + loop + "{<<g(t);\n>>}}",
		"common.f90":       "subroutine f\n<<common /c@/ v@\n>>!$omp parallel default(none)\n<<v@ = 1\n>>!$omp end parallel\nend\n",
		"long-sum.f90":     "subroutine f\n!$omp parallel\ns = s &\n<<+ v@ &\n>>+ 1\n!$omp end parallel\nend\n",
		"inner-loops.f90":  "subroutine f\n!$omp parallel\n<<do i@ = 1, n\ns = s + 1\nend do\n>>!$omp end parallel\nend\n",
	} {
		for _, n := range []int{100, 1000} {
			text := repeated.ReplaceAllStringFunc(shape, func(part string) string {
				var all strings.Builder
				for i := range n {
					all.WriteString(strings.ReplaceAll(part[len("<<"):len(part)-len(">>")], "@", fmt.Sprint(i)))
				}
				return all.String()
			})
			file, _ := parser.ParseFile(name, []byte(text), parser.Options{})
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { benchmarkCheck(b, file) })
		}
	}
}

var repeated = regexp.MustCompile(`(?s)<<.*?>>`)

func BenchmarkNoDirectives(b *testing.B) {
	benchmarkCheck(b, parse("int f(void) { return 0; }"))
}

func benchmarkCheck(b *testing.B, file *ast.File) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := lint.Check(b.Context(), file, lint.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
