package ast_test

import (
	"fmt"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

func directive(text string) *ast.Directive {
	d, _ := parser.ParseDirective(text, parser.Options{})
	return d
}

func TestCategoryAndDepth(t *testing.T) {
	for text, want := range map[string]string{
		"parallel":                      "construct, block, 0 true",
		"ordered doacross(source:)":     "standalone, none, 0 true",
		"error at(execution)":           "standalone, none, 0 true",
		"error":                         "utility, none, 0 true",
		"declare target":                "declarative, delimited, 0 true",
		"[[omp::decl(declare target)]]": "declarative, none, 0 true",
		"!$omp declare target":          "declarative, declaration, 0 true",
		"declare target indirect":       "declarative, declaration, 0 true",
		"declare target link(x)":        "declarative, none, 0 true",
		"for ordered":                   "looping, loop nest, 1 true",
		"for collapse((2)) ordered(3u)": "looping, loop nest, 3 true",
		"for collapse(n) ordered(2)":    "looping, loop nest, 2 false",
		"for MORE":                      "looping, loop nest, 1 false",
		"!$omp do collapse(010_4)":      "looping, loop nest, 10 true",
		"tile sizes(a, b, c)":           "looping, loop nest, 3 true",
		"interchange":                   "looping, loop nest, 2 true",
		"fuse looprange(2, 3)":          "looping, loop sequence, 1 true",
		"nothing apply(reverse)":        "looping, loop nest, 1 true",
	} {
		d := directive(text)
		depth, known := d.LoopDepth(nil)
		if got := fmt.Sprintf("%s, %s, %d %t", d.Category(), d.Association(), depth, known); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestItems(t *testing.T) {
	for text, want := range map[string]string{ // the name, and whether it is whole, a section and a member
		"x": "x true false false", "ns::x": "ns::x true false false", "a[1]": "a false false false",
		"s.a[:n]": "s false true true", "*p": "p false false false", "(([n][2])p)[0:1]": "p false true false",
		"*(p + 1)": " false false false",
	} {
		for it := range directive("task depend(in: " + text + ")").Clauses[0].Items() {
			if got := fmt.Sprintf("%s %t %t %t", it.Name, it.IsVariable(), it.IsSection(), it.HasMember()); got == want {
				want = ""
			}
		}
		if want != "" {
			t.Errorf("%s is not %s", text, want)
		}
	}
}

func ExampleInspect() {
	ast.Inspect(directive("target map(to: a[0:n-1]) if(n>8)"), func(n ast.Node) bool {
		if e, ok := n.(*ast.Expr); ok {
			fmt.Println(e, e.Span)
		}
		return true
	})
	// Output:
	// 0 {17 18}
	// n-1 {19 22}
	// n > 8 {28 31}
}

func ExampleClause_Variant() {
	d := directive("metadirective when(device={kind(gpu)}: teams loop) otherwise()")
	when := d.Clause(directives.ClauseWhen)
	fmt.Println(when.Selector().Set(directives.SetDevice).Trait(directives.TraitKind).Properties, when.Variant())
	fmt.Println(d.Fallback().Variant() == nil)
	// Output:
	// [gpu] teams loop
	// true
}

func ExampleDirective_Features() {
	for f := range directive("taskloop simd grainsize(strict: 8)").Features() {
		fmt.Println(f.History.Added, f.What)
	}
	// Output:
	// 4.5 `taskloop simd`
	// 5.1 `strict` in `grainsize`
}

func ExamplePrinter() {
	d := &ast.Directive{
		Name:    directives.NameOf(source.FortranFree, directives.Parallel, directives.For),
		Clauses: []*ast.Clause{{Kind: directives.ClausePrivate, Args: []ast.Node{&ast.Item{Name: "tmp"}}}},
	}
	fmt.Println(d)
	fmt.Println(ast.Printer{Upper: true}.Print(d))
	// Output:
	// parallel do private(tmp)
	// PARALLEL DO PRIVATE(tmp)
}
