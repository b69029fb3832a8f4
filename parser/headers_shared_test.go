package parser_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
)

const graphHeaders, graphFiles = 48, 12

// includeGraph returns headers and files that include each other at random: under conditions, in namespaces, by
// guesses, and now and then in a circle.
func includeGraph(random *rand.Rand) (files []string) {
	includes := func(from int) (text string) {
		for range 1 + random.IntN(4) {
			to := from + 1 + random.IntN(6)
			if random.IntN(25) == 0 {
				to = random.IntN(graphHeaders)
			}
			forms := []string{"%s", "%s", "%s", "%s", fmt.Sprintf("#ifdef C%d | %%s | #endif", random.IntN(3)), "namespace n { | %s | }"}
			text += fmt.Sprintf(forms[random.IntN(len(forms))], fmt.Sprintf(`#include "%d.h"`, to)) + " | "
		}
		return text
	}
	for i := range graphHeaders {
		extra := []string{"", "", "", "using namespace u;", "#pragma omp declare target(v)", "namespace u { int w; }"}[random.IntN(6)]
		folder := []string{"", "", "", "", "other/"}[random.IntN(5)]
		files = append(files, fmt.Sprintf("%s%d.h", folder, i), fmt.Sprintf("#pragma once | %sextern int v, v%d; | %s", includes(i), i, extra))
	}
	for i := range graphFiles {
		files = append(files, fmt.Sprintf("%d.cpp", i), includes(random.IntN(16))+"T x; | "+includes(-1)+"void f() { | #pragma omp barrier | }")
	}
	return files
}

// describeSight spells all that a file knows of its headers.
func describeSight(f *ast.File) string {
	var out strings.Builder
	name := func(line *host.Import) string { return fmt.Sprint(line.Scope.File.Source.Name(), line.Span) }
	for line, via := range f.Host.AllImports() {
		place, _ := f.Host.PlaceOfImport(line)
		fmt.Fprint(&out, name(line), " via ", name(via), " if ", place.Cond)
		for _, step := range place.Lines {
			fmt.Fprint(&out, " ", name(step))
		}
		out.WriteByte('\n')
	}
	for _, variable := range []string{"v", "w", "v20", "v40"} {
		for _, d := range f.Host.Scope.LookupAll(variable, f.Host.Stmts.Span().End) {
			fmt.Fprintln(&out, variable, d.File().Source.Name(), f.Host.Scope.RestsOnGuess(d))
		}
	}
	for _, d := range f.Imported() {
		fmt.Fprintln(&out, d.File.Source.Name(), d.Cond)
	}
	all := f.Host.Overview()
	fmt.Fprintln(&out, all.Missing, all.Ambiguous, all.Guessed)
	return out.String()
}

// A loader lets later files take over what earlier ones have found out about a header.
func TestAFileSeesTheSameWhicheverFilesCameBefore(t *testing.T) {
	for seed := range uint64(12) {
		files := includeGraph(rand.New(rand.NewPCG(seed, 0)))
		shared := headerLoader(files...)
		for i := range graphFiles {
			path := fmt.Sprintf("%d.cpp", i)
			if got, want := describeSight(mustLoad(t, shared, path)), describeSight(mustLoad(t, headerLoader(files...), path)); got != want {
				t.Fatalf("seed %d: after other files, %s sees\n%s\nand by itself\n%s", seed, path, got, want)
			}
		}
	}
}
