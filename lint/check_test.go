package lint_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
)

func parse(text string) *ast.File {
	file, _ := parser.ParseFile("a.c", []byte(text), parser.Options{})
	return file
}

func TestSelection(t *testing.T) {
	file := parse("void f(void) {\n#pragma omp task priority(-1)\n;\n#pragma omp parallel\n}")
	always := func(p *lint.Pass) { p.Reportf(p.File.Host.Funcs[0].NameSpan, "found") }
	rules := []lint.Rule{{Code: "on", Run: always}, {Code: "off", Run: always, Optional: true}}
	for _, test := range []struct{ selected, ignored, want string }{
		{"", "", "on argument-value missing-statement"},
		{"off missing-statement", "", "off missing-statement"},
		{"default off", "on", "off argument-value missing-statement"},
		{"all", "default use-default-none", "off"},
		{"", "missing-statement argument-value", "on"},
		{"on", "all", ""},
	} {
		opts := lint.Options{Select: strings.Fields(test.selected), Ignore: strings.Fields(test.ignored), Rules: rules}
		found, err := lint.Check(t.Context(), file, opts)
		var got []string
		for _, d := range found {
			got = append(got, d.Code)
		}
		if err != nil || !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("select %q, ignore %q: got %v, %v; want %s", test.selected, test.ignored, got, err, test.want)
		}
	}
}

func TestValidate(t *testing.T) {
	run := func(*lint.Pass) {}
	for want, opts := range map[string]lint.Options{
		`unknown code "loop-from": did you mean loop-form?`:     {Select: []string{"loop-from"}},
		`unknown code "nesting": did you mean illegal-nesting?`: {Ignore: []string{"nesting"}},
		`unknown code ""`: {Select: []string{""}},
		`custom rule 1 ("mine") needs both a Code and a Run function`: {Rules: []lint.Rule{{Code: "mine"}}},
		`custom rule 1: the code "loop-form" is already taken`:        {Rules: []lint.Rule{{Code: "loop-form", Run: run}}},
		`custom rule 2: the code "mine" is already taken`:             {Rules: []lint.Rule{{Code: "mine", Run: run}, {Code: "mine", Run: run}}},
	} {
		if _, err := lint.Check(t.Context(), parse(""), opts); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancelledCheckStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	seen := 0
	rule := lint.Rule{Code: "slow", Run: func(p *lint.Pass) {
		for range p.Sites() {
			cancel()
			seen++
		}
	}}
	file := parse("void f(void) {\n" + strings.Repeat("#pragma omp barrier\n", 1000) + "}")
	if _, err := lint.Check(ctx, file, lint.Options{Rules: []lint.Rule{rule}}); !errors.Is(err, context.Canceled) || seen > 100 {
		t.Errorf("got %v after %d sites", err, seen)
	}
}

func TestMemoComputesOnce(t *testing.T) {
	type count int
	calls := 0
	run := func(p *lint.Pass) { lint.Memo(p, func(*lint.Pass) count { calls++; return 0 }) }
	rules := []lint.Rule{{Code: "one", Run: run}, {Code: "two", Run: run}}
	if _, err := lint.Check(t.Context(), parse(""), lint.Options{Rules: rules}); err != nil || calls != 1 {
		t.Errorf("computed %d times: %v", calls, err)
	}
}

func TestFindingInMacroPointsAtDefinition(t *testing.T) {
	file := parse("#define NONE num_threads(0)\nvoid f(void) {\n#pragma omp parallel NONE\n;\n}")
	found, _ := lint.Check(t.Context(), file, lint.Options{})
	if len(found) != 1 || len(found[0].Related) != 1 || file.Source.Line(found[0].Related[0].Span.Start) != 1 {
		t.Errorf("got %+v", found)
	}
}

// The version that MinVersion gives must be the first under which nothing is too new.
func TestMinVersionAgreesWithStd(t *testing.T) {
	for code, want := range map[string]directives.Version{
		"#pragma omp task\n;":                                              directives.V3_0,
		"#pragma omp parallel reduction(+: a)\n;":                          directives.V4_5,
		"#pragma omp parallel for\nfor (int i = 0; i != 8; i++) a[i] = 0;": directives.V5_0,
		"#pragma omp masked\n;":                                            directives.V5_1,
		"#pragma omp target exit data map(tofrom: a)":                      directives.V5_2,
		"#pragma omp atomic\n{ a[0]++; }":                                  directives.V6_0,
	} {
		text := "void f(void) { int a[8];\n" + code + "\n}"
		if got, needs := lint.MinVersion(parse(text)); got != want || len(needs) == 0 {
			t.Errorf("%q needs %s for %v, want %s", code, got, needs, want)
		}
		for _, std := range []directives.Version{want - 1, want} {
			file, _ := parser.ParseFile("a.c", []byte(text), parser.Options{Std: std})
			if found, _ := lint.Check(t.Context(), file, lint.Options{Std: std}); (found.Err() == nil) != (std == want) {
				t.Errorf("%q under %s: %v", code, std, found)
			}
		}
	}
	if got, needs := lint.MinVersion(parse("int x;")); got != 0 || needs != nil {
		t.Errorf("a file with no directive needs %s for %v", got, needs)
	}
}

func TestDeepNestIsNotPassedOverInSilence(t *testing.T) {
	for inner, want := range map[int]string{32: "unlisted-variable", 33: "too-deep-to-check", 40: "too-deep-to-check"} {
		file := parse("void f(int x) {\n#pragma omp parallel default(none)\n" + strings.Repeat("#pragma omp taskgroup\n", inner) + "g(x);\n}")
		if found, _ := lint.Check(t.Context(), file, lint.Options{}); len(found) != 1 || found[0].Code != want {
			t.Errorf("with %d constructs inside: got %v, want one %s", inner, found, want)
		}
	}
}
