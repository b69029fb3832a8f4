package checker

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestUsersOfAFixedFileSeeItsNewText(t *testing.T) {
	const user = "void f(double *a, int n) {\n#pragma omp parallel for\nfor (int i = 0; i < n; i++) { t = a[i]; a[i] = t * t; }\n}\n"
	files := map[string]string{
		"a.c":   "#include \"m.h\"\n" + user,
		"m.h":   "#include \"z.h\"\nstatic inline " + strings.Replace(user, "f(", "g(", 1) + "#pragma omp declare targt(t)\n",
		"z.h":   "extern double t;\n#pragma omp threadprivat(t)\n",
		"a.f90": "subroutine s(a)\nuse m\nreal a(9)\n!$omp parallel do\ndo i = 1, 9\nu = a(i)\na(i) = u * u\nend do\nend\n",
		"m.f90": "module m\nreal u\n!$omp threadprivat(u)\nend\n",
	}
	for _, args := range []string{"--diff --unsafe-fixes", "--fix --unsafe-fixes", "--fix --unsafe-fixes a.c a.f90 ./m.h m.f90 z.h"} {
		t.Chdir(t.TempDir())
		for name, text := range files {
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var out bytes.Buffer
		Command{Stdout: &out, Stderr: &out}.Run(t.Context(), strings.Fields(args))
		for name := range files {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			out.Write(text)
		}
		if got := out.String(); strings.Count(got, "threadprivate(") != 2 || strings.Contains(got, " private(") || !strings.Contains(got, "in 5 files") {
			t.Errorf("%s: want both spellings corrected, no private clause and each file counted once, got\n%s", args, got)
		}
	}
}
