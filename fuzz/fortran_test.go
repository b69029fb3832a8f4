package fuzz

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

func FuzzFortranFreeFile(f *testing.F)  { fuzzFortranFile(f, source.FortranFree) }
func FuzzFortranFixedFile(f *testing.F) { fuzzFortranFile(f, source.FortranFixed) }

// fuzzFortranFile checks that spans nest and lie in the file, that every question about a statement has an
// answer, and that leaving out files with no OpenMP changes no finding.
func fuzzFortranFile(f *testing.F, lang source.Lang) {
	paths, _ := filepath.Glob("../testdata/fortran/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if filepath.Dir(file.Name) == "." {
				f.Add(file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, _ := parser.ParseFile("input", content, parser.Options{Lang: lang})
		code := file.Host
		whole := source.Span{End: source.Pos(len(code.Source.Text()))}
		for s := range code.Stmts.All() {
			checkFortranStmt(t, s, whole)
		}
		for _, d := range file.Diagnostics {
			checkFortranSpan(t, d.Message, d.Span, whole)
		}
		for _, m := range code.Misses {
			checkFortranSpan(t, m.Message, m.Span, whole)
			if m.Fix != nil {
				if _, err := code.Source.Apply(m.Fix.Edits); err != nil {
					t.Errorf("%s: %v", m.Message, err)
				}
			}
		}
		quick, _ := parser.ParseFile("input", content, parser.Options{Lang: lang, OnlyOpenMP: true})
		if len(quick.Host.Misses) != len(code.Misses) || len(slices.Collect(quick.Regions())) != len(slices.Collect(file.Regions())) {
			t.Error("OnlyOpenMP changes the directives or the near misses")
		}
	})
}

func checkFortranStmt(t *testing.T, s *host.Stmt, outer source.Span) {
	if s.Parent != nil {
		outer = s.Parent.Span
	}
	checkFortranSpan(t, s.Kind.String(), s.Span, outer)
	tokens := slices.Concat(s.Tokens(), s.Targets(), s.Loop().Upper)
	if s.Kind == host.Directive {
		tokens = slices.Concat(s.Pragma.Written, s.Pragma.Tokens)
	}
	for _, token := range tokens {
		checkFortranSpan(t, "token "+token.Text, token.Span, s.Span)
	}
	for _, use := range s.Uses() {
		checkFortranSpan(t, "use of "+use.Name, use.Span, s.Span)
	}
	for _, call := range s.Calls() {
		checkFortranSpan(t, "call of "+call.Name, call.Span, s.Span)
	}
}

func checkFortranSpan(t *testing.T, what string, span, outer source.Span) {
	t.Helper()
	if span.Len() < 0 || !outer.Contains(span) {
		t.Errorf("%s: %v is not within %v", what, span, outer)
	}
}
