package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/resolve"
)

// BenchmarkGrowth parses and resolves inputs of size n and 10n.
func BenchmarkGrowth(b *testing.B) {
	const head = "int n;\nvoid f(void) {\n#pragma omp target\n{\n"
	for _, shape := range []struct{ name, before, each, after string }{
		{"whens", head + "#pragma omp metadirective", " when(device={kind(gpu)}, user={condition(n == %d)}: flush)", "\n}}"},
		{"equal-whens", head + "#pragma omp metadirective", " when(device={kind(gpu)}: flush) /* %d */", "\n}}"},
		{"scored-whens", head + "#pragma omp metadirective", " when(implementation={vendor(score(%d): gnu)}: flush)", "\n}}"},
		{"metadirectives", head, "#pragma omp metadirective when(user={condition(n > %d)}: flush)\n", "}}"},
		{"calls", "#pragma omp declare variant(v) match(device={kind(gpu)})\nvoid g(int);\n" + head, "g(%d);\n", "}}"},
		{"calls-in-a-statement", "#pragma omp declare variant(v) match(device={kind(gpu)})\nint g(int);\n" + head + "#pragma omp simd\nfor (int i = 0; i < n; i++) n = 0", " + g(%d)", ";}}"},
		{"settled-depth", head, "#pragma omp metadirective when(user={condition(1 + %d)}: task)\n", ";}}"},
		{"redeclarations", "#if 0\n", "#elif A == %d\nvoid f(void) {\n#pragma omp target\nf();\n#pragma omp metadirective when(construct={target}: flush)\n}\n", "#endif\n"},
		{"arms", "void f(void) {\n#if 0\n", "#elif defined A%d\n#pragma omp metadirective when(device={kind(gpu)}: flush)\n", "#endif\n}"},
		{"calls-in-depth", "#pragma omp declare variant(v) match(device={kind(gpu)})\nvoid g(int);\n" + head, "#pragma omp task if(g(%d))\n", ";}}"},
		{"overloads", "#pragma omp declare variant(v) match(device={kind(gpu)})\nvoid g(int);\n", "void g(T%[1]d x);\nvoid f%[1]d() {\n#pragma omp target\ng(1);\n}\n", ""},
		{"overloaded-variants", "", "void v(T%[1]d x);\n#pragma omp declare variant(v) match(device={kind(gpu)})\nvoid g(T%[1]d x);\nint a%[1]d = g(1);\n", ""},
		{"variants", "", "#pragma omp declare variant(v) match(user={condition(n == %d)})\n", "void g(int);\n" + head + "g(1);}}"},
		{"depth", "void f(void) {\n", "#pragma omp task /* %d */\n", "#pragma omp metadirective when(device={kind(gpu)}: task)\n;}"},
		{"functions", "", "void f%[1]d(void) {\n#pragma omp target\nf%[1]d();\n#pragma omp metadirective when(construct={target}: flush)\n}\n", ""},
	} {
		name := "a.c"
		if strings.HasPrefix(shape.name, "overload") {
			name = "a.cpp"
		}
		for _, n := range []int{150, 1500} {
			var text strings.Builder
			for i := range n {
				fmt.Fprintf(&text, shape.each, i)
			}
			b.Run(fmt.Sprintf("%s/%d", shape.name, n), func(b *testing.B) {
				o := options(b, "x86_64 sm_80")
				b.ReportAllocs()
				for b.Loop() {
					resolve.File(parse(b, name, shape.before+text.String()+shape.after), o)
				}
			})
		}
	}
}
