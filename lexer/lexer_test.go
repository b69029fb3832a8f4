package lexer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ompfront/ompfront/lexer"
	"github.com/ompfront/ompfront/source"
)

func ExampleDirectives() {
	f := source.NewFile("a.c", `// #pragma omp barrier
#pragma omp parallel \
    num_threads(4)
{ _Pragma("omp single") work(); }
`, 0)
	for p := range lexer.Directives(f) {
		fmt.Println(f.Position(p.Span.Start), p.Written[0].Text, len(p.Written))
	}
	// Output:
	// a.c:2:1 parallel 5
	// a.c:4:3 single 1
}

func ExampleComments() {
	f := source.NewFile("a.f90", "!$omp barrier ! wait here\nprint *, 'a ! b'\n", 0)
	for span := range lexer.Comments(f) {
		fmt.Println(f.Slice(span))
	}
	// Output: ! wait here
}

func ExampleTokens() {
	for _, t := range lexer.Tokens("1.eq.n", source.FortranFree) {
		fmt.Println(t.Span.Start, t.Text)
	}
	// Output:
	// 0 1
	// 1 .eq.
	// 5 n
}

func TestDirectives(t *testing.T) {
	// Each directive is given by its own text, and then by that of its last token.
	for text, want := range map[string][]string{
		"/* a */ # pra\\\ngma omp for /* b\n */ nowait // c\r\n":                        {"# pra\\\ngma omp for /* b\n */ nowait", "nowait"},
		"\xef\xbb\xbf%:pragma omp flush":                                                {"%:pragma omp flush", "flush"},
		"R\"(\n#pragma omp for\n)\" 1'0 \"\\\n#pragma omp for\" // \\\n#pragma omp for": nil,
		"#pragma ompx a\n#define A _Pragma(\"omp for\")\nx # pragma omp for":            nil,
		`_Pragma(L"omp error message(\"a\\n\")")`:                                       {`_Pragma(L"omp error message(\"a\\n\")")`, ")"},
		`_Pragma("omp x \"a\"") __pragma(omp for)`:                                      {`_Pragma("omp x \"a\"")`, `\"a\"`, "__pragma(omp for)", "for"},
		"[[omp::directive(for)]] [[gnu::directive(a)]]":                                 {"[[omp::directive(for)]]", "for"},
		"[[likely, __omp__::decl(a)]]":                                                  {"decl(a)", "a"},
		"[[using omp: sequence(directive(a), sequence(omp::directive(b)))]]":            {"directive(a)", "a", "directive(b)", "b"},
		"_Pragma _Pragma( [[\n#pragma omp for":                                          {"#pragma omp for", "for"},
	} {
		f := source.NewFile("a.cpp", text, 0)
		var got []string
		for p := range lexer.Directives(f) {
			got = append(got, f.Slice(p.Span), f.Slice(p.Written[len(p.Written)-1].Span))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestComments(t *testing.T) {
	f := source.NewFile("a.c", "a / b /* c */ \"// d\" '\"' // e\r\n#pragma omp for // f \\\ng\n/* h", 0)
	var got []string
	for span := range lexer.Comments(f) {
		got = append(got, f.Slice(span))
	}
	if want := []string{"/* c */", "// e", "// f \\\ng", "/* h"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
