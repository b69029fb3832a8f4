package fuzz

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/lexer"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

func FuzzCFile(f *testing.F)            { fuzzFile(f, "c", source.C) }
func FuzzCPPFile(f *testing.F)          { fuzzFile(f, "c", source.CPP) }
func FuzzFortranFreeFile(f *testing.F)  { fuzzFile(f, "fortran", source.FortranFree) }
func FuzzFortranFixedFile(f *testing.F) { fuzzFile(f, "fortran", source.FortranFixed) }

func fuzzFile(f *testing.F, topic string, lang source.Lang) {
	addCases(f, "../testdata/"+topic+"/*.txtar")
	f.Fuzz(func(t *testing.T, text []byte) { checkFile(t, text, lang) })
}

// checkFile checks that spans nest and lie in the file, that every question about a statement has an answer,
// and that neither leaving out code with no OpenMP nor borrowing the tree changes a result.
func checkFile(t tester, text []byte, lang source.Lang) {
	whole, _ := parser.ParseFile("a", text, parser.Options{Lang: lang})
	all := source.Span{End: source.Pos(len(whole.Source.Text()))}
	for s := range whole.Host.Stmts.All() {
		checkStmt(t, s, all)
	}
	for _, d := range whole.Diagnostics {
		checkSpan(t, "a diagnostic", d.Span, all)
	}
	for _, miss := range whole.Host.Misses {
		checkSpan(t, "a near miss", miss.Span, all)
		if miss.Fix != nil {
			if _, err := whole.Source.Apply(miss.Fix.Edits); err != nil {
				t.Errorf("%s: %v", miss.Message, err)
			}
		}
	}
	for p := range lexer.Directives(whole.Source) {
		checkSpan(t, "a directive", p.Span, all)
		checkSpan(t, "a directive's tokens", source.SpanOf(p.Written), p.Span)
	}
	for comment := range lexer.Comments(whole.Source) {
		checkSpan(t, "a comment", comment, all)
	}
	quick, _ := parser.ParseFile("a", text, parser.Options{Lang: lang, OnlyOpenMP: true})
	if got, want := openMPIn(quick), openMPIn(whole); !slices.Equal(got, want) {
		t.Errorf("with OnlyOpenMP there is %v, but without it %v", got, want)
	}
	checkBorrowed(t, whole)
}

// checkBorrowed checks that a tree is the same when it is built in the memory of another.
func checkBorrowed(t tester, whole *ast.File) {
	var loader parser.Loader
	text := whole.Source.Content()
	for _, file := range []*source.File{source.NewFile("a", text[len(text)/2:]+text, whole.Source.Lang()), whole.Source} {
		err := loader.Borrow(t.Context(), file, "", parser.Options{}, func(f *ast.File) error {
			if got, want := statementsIn(f), statementsIn(whole); file == whole.Source && !slices.Equal(got, want) {
				return fmt.Errorf("a borrowed tree has %v, but a new one %v", got, want)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}

type statement struct {
	kind                         host.Kind
	span, head                   source.Span
	name                         string
	body, decls, inScope, tokens int
	partial, open, outermost     bool
}

func statementsIn(f *ast.File) (all []statement) {
	for s := range f.Host.Stmts.All() {
		all = append(all, statement{
			s.Kind, s.Span, s.Head, s.Name, len(s.Body), len(s.Decls), len(s.Scope.Decls), len(s.Tokens()),
			s.Partial, s.Scope.Open, s.Parent == nil,
		})
	}
	return all
}

// addCases seeds a target with the input files of golden cases.
func addCases(f *testing.F, pattern string) {
	paths, _ := filepath.Glob(pattern)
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
}

// openMPIn lists the places of a file's directives and near misses.
func openMPIn(f *ast.File) (places []string) {
	for r := range f.All() {
		places = append(places, fmt.Sprint("directive ", r.Stmt.Span))
	}
	for _, miss := range f.Host.Misses {
		places = append(places, fmt.Sprint("miss ", miss.Span))
	}
	return places
}

func checkStmt(t tester, s *host.Stmt, file source.Span) {
	if s.Parent != nil {
		file = s.Parent.Span
	}
	checkSpan(t, "a statement", s.Span, file)
	checkSpan(t, "a head", s.Head, s.Span)
	tokens := slices.Concat(s.Tokens(), s.Targets(), s.Loop().Upper)
	if s.Kind == host.Directive {
		tokens = slices.Concat(s.Pragma.Written, s.Pragma.Tokens)
	}
	for _, token := range tokens {
		checkSpan(t, "a token", token.Span, s.Span)
	}
	for _, use := range s.Uses() {
		checkSpan(t, "a use", use.Span, s.Span)
	}
	for _, call := range s.Calls() {
		checkSpan(t, "a call", call.Span, s.Span)
	}
}

func checkSpan(t tester, what string, span, outer source.Span) {
	t.Helper()
	if !span.IsZero() && (span.Start > span.End || !outer.Contains(span)) {
		t.Fatalf("%s at %v lies outside %v", what, span, outer)
	}
}
