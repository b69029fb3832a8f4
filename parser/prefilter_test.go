package parser_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

// TestOnlyOpenMPLosesNoDirective draws files whose directives come from macros, among comments and literals that look
// like preprocessor lines. The quick tests that let OnlyOpenMP skip code must not be misled by those.
func TestOnlyOpenMPLosesNoDirective(t *testing.T) {
	includes := []string{`#include "b.h"`, `# include <b.h>`, `#define NAME "b.h"` + "\n#include NAME", `#include "make.h"`, "#include \\\n\"make.h\""}
	macros := []string{"#define WAIT MAKE_1", "#define WAIT \\\nMAKE_1", "#define WAIT /* a\nb */ MAKE_1", "#  define WAIT INNER", "#define INNER MAKE_1",
		"#define WAIT JOIN(MAKE_, 1)", "#undef WAIT", "#ifdef X\n#define WAIT MAKE_1\n#endif", "#define CALL(x) x", "/**/#define WAIT MAKE_1"}
	for _, lang := range []struct {
		name, maker, before, after string
		decoys, uses               []string
	}{
		{"a.cpp", `_Pragma("omp barrier")`, "void f() {\n", "\n}\n",
			[]string{"// #define G src/*", "/* #define G */", `auto s = "#define G src/*";`, "// #include \"gone.h\" /*", "auto r = R\"(\n#define G /*\n)\";",
				"#if 0\nit's\n#endif", "// \\\n#define G /*", "int n = 1'000; // /*", "#error don't"},
			[]string{"WAIT", "MAKE_1", "INNER", "CALL(WAIT)", "JOIN(MAKE, _1)", "int x;"}},
		{"a.F90", "!$omp barrier", "subroutine f\n", "\nend\n",
			[]string{"! #define G src/ *", "/* #define G */", "! don't", "#if 0\nit's\n#endif"},
			[]string{"WAIT", "MAKE_1", "INNER", "CALL(WAIT)", "x = 1"}},
	} {
		rapid.Check(t, func(rt *rapid.T) {
			lines := func(from ...[]string) string {
				return strings.Join(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(from...)), 0, 5).Draw(rt, "lines"), "\n") + "\n"
			}
			files := fstest.MapFS{
				"make.h": {Data: []byte(lines(lang.decoys) + "#define MAKE_1 " + lang.maker + "\n#define JOIN(a, b) a##b\n")},
				"b.h":    {Data: []byte(lines(includes[3:], includes[3:], macros, lang.decoys))},
			}
			text := lines(includes, lang.decoys) + lines(macros, lang.decoys) + lang.before + lines(lang.uses) + lang.after
			count := func(onlyOpenMP bool) int {
				f, _ := (&parser.Loader{FS: files}).ParseSource(t.Context(), source.NewFile(lang.name, text, 0), lang.name, parser.Options{Root: ".", OnlyOpenMP: onlyOpenMP})
				return len(slices.Collect(f.Regions()))
			}
			if got, want := count(true), count(false); got != want {
				rt.Fatalf("%d directives, want %d, in\n%s\nwith b.h\n%s", got, want, text, files["b.h"].Data)
			}
		})
	}
}
