package parser_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

func TestParseDirectiveSpellings(t *testing.T) {
	for _, test := range []struct {
		text       string
		lang, want source.Lang
	}{
		{"parallel if(x)", 0, source.CPP},
		{"omp parallel if(x)", source.C, source.C},
		{"\n  #  pragma omp par\\\nallel /* a */ if(x) // b\n", 0, source.CPP},
		{`_Pragma("omp parallel if(x)")`, 0, source.CPP},
		{"__pragma(omp parallel if(x))", 0, source.CPP},
		{"[[omp::directive(parallel, if(x))]];", 0, source.CPP},
		{"  !$OMP PARALLEL & ! a\n! b\n  !$omp& IF(x)\n", 0, source.FortranFree},
		{"PARALLEL &\n!$omp IF(x)", source.FortranFree, source.FortranFree},
		{"C$OMP PARAL\n*$OMP+LEL IF(x)", 0, source.FortranFixed},
		{"!$omp parallel\n!$omp&if(x)", source.FortranFixed, source.FortranFixed},
	} {
		d, err := parser.ParseDirective(test.text, parser.Options{Lang: test.lang})
		if err != nil || d.String() != "parallel if(x)" || d.Lang != test.want {
			t.Errorf("%q: got %s in %s, %v", test.text, d, d.Lang, err)
		}
	}
}

func TestDeclAttributeImpliesTheList(t *testing.T) {
	for _, text := range []string{"threadprivate", "allocate align(8)", "declare target link"} {
		if _, err := parser.ParseDirective("[[omp::decl("+text+")]]", parser.Options{}); err != nil {
			t.Errorf("%s: %v", text, err)
		}
		if _, err := parser.ParseDirective("[[omp::directive("+text+")]]", parser.Options{}); err == nil {
			t.Errorf("%s has no list, but no error", text)
		}
	}
}

func TestParseDirectiveRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "1:1: error: expected a directive's name, found the end of the directive",
		"#pragma acc loop":           "1:1: error: expected `#pragma omp`",
		"#pragma omp task\nint x;":   "2:1: error: expected one directive, found more text",
		"!$omp do\n!$omp private(x)": "2:1: error: expected one directive, found more text",
		"!$omp do &":                 "1:10: error: expected a continuation line after `&`",
		"!$ompdo":                    "1:1: error: expected a blank after the sentinel",
		`_Pragma("omp task"`:         "1:1: error: the brackets around the directive do not match",
		"[[omp::sequence(directive(task), directive(for))]]": "1:1: error: expected one OpenMP directive, found 2",
		strings.Repeat("x", 3*limit.DirectiveBytes):          "1:1: error: this directive is longer than",
	} {
		if d, err := parser.ParseDirective(text, parser.Options{}); err == nil || !strings.HasPrefix(err.Error(), want) || !d.Broken {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestParseDirectiveAllocations(t *testing.T) {
	const text = "#pragma omp parallel for reduction(+: s) private(a, b)"
	if got := testing.AllocsPerRun(20, func() { _, _ = parser.ParseDirective(text, parser.Options{}) }); got > 5 {
		t.Errorf("%v allocations; have the tokens or the reader moved to the heap?", got)
	}
}

func ExampleParseDirective() {
	d, err := parser.ParseDirective("#pragma omp parallel for reduction(+:sum,hist[0:n]) collapse(2)", parser.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	depth, _ := d.LoopDepth(nil)
	fmt.Printf("%v %s %d\n", d.Name.Leaves(), d.Category(), depth)
	reduction := d.Clause(directives.ClauseReduction)
	for item := range reduction.Items() {
		fmt.Println(reduction.Operator(), item.Name, item.IsSection())
	}
	// Output:
	// [parallel for] looping 2
	// + sum false
	// + hist true
}

func ExampleParseDirective_errors() {
	_, err := parser.ParseDirective("!$omp masked filtr(1)", parser.Options{Std: directives.V5_0})
	var diagnostics source.Diagnostics
	if errors.As(err, &diagnostics) {
		for _, d := range diagnostics {
			fmt.Println(d)
		}
	}
	// Output:
	// 1:7: error: `masked` needs OpenMP 5.1 [newer-syntax]
	// 1:14: error: `filtr` is not a clause of `masked`; did you mean `filter`? [unknown-clause]
}
