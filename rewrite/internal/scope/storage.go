package scope

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/rewrite/internal/textfile"
	"github.com/ompfront/ompfront/source"
)

// This file finds the parts of one declaration that some builds lack: a storage class that comes from a macro or
// stands in an #if arm, and Fortran's attribute statements in such arms.

// storage says what differs between builds about a declaration.
type storage struct {
	threadLocalVaries, staticVaries, shapeVaries bool
}

var (
	threadLocalWords = []string{"thread_local", "_Thread_local", "__thread", "thread"} // the last as in __declspec(thread)
	staticWords      = []string{"static", "extern"}
)

func (f *File) storageOf(d *host.Decl) storage {
	found, known := f.storage[d]
	switch {
	case known || d.Stmt == nil:
		return found
	case f.lang.IsFortran():
		found = f.fortranStorage(d)
	case d.Kind == host.Variable && d.Stmt.Head.Contains(d.Span):
		leading := scan.Tokens(nil, d.File().Source.Slice(textfile.Span(d.Stmt.Head.Start, d.Stmt.Decls[0].Span.End)), 0, f.lang)
		found.threadLocalVaries = f.wordsVary(leading, threadLocalWords, d.Has(host.ThreadLocal))
		found.staticVaries = d.Scope.Func != nil && f.wordsVary(leading, staticWords, d.Has(host.Static))
	}
	f.storage[d] = found
	return found
}

// wordsVary reports whether the start of a declaration has one of some words in some builds only. isRead says whether
// the parser has found one.
func (f *File) wordsVary(leading []source.Token, words []string, isRead bool) bool {
	isCut := slices.ContainsFunc(leading, func(t source.Token) bool { return t.Text == "#" })
	for _, t := range leading[:max(0, len(leading)-1)] {
		if slices.Contains(words, t.Text) {
			return isCut
		}
		if some, all := f.expandsTo(t.Text, words, map[string]bool{}); some {
			return isCut || !all || !isRead
		}
	}
	return false
}

// expandsTo reports whether some, and whether all, definitions of a macro lead to one of some words.
func (f *File) expandsTo(name string, words []string, open map[string]bool) (some, all bool) {
	if open[name] {
		return false, false
	}
	open[name], all = true, true
	for _, definition := range f.tree.Host.MacroDefinitions(name) {
		always := false
		for _, t := range scan.Tokens(nil, definition, 0, f.lang) {
			innerSome, innerAll := f.expandsTo(t.Text, words, open)
			isWord := slices.Contains(words, t.Text)
			some, always = some || isWord || innerSome, always || isWord || innerAll
		}
		all = all && always
	}
	return some, some && all
}

// fortranStorage looks at the attribute statements that not every build with the declaration has.
func (f *File) fortranStorage(d *host.Decl) (found storage) {
	if d.Scope.Stmt == nil || !d.File().Preprocessed() {
		return found
	}
	var declared, static, shaped []*host.Stmt
	for _, s := range d.Scope.Stmt.Body {
		if s.Kind != host.Declaration {
			continue
		}
		isNamed := slices.Contains(s.Decls, d)
		switch word := s.Keyword(); word {
		case "save", "data", "common":
			if isNamed || word == "save" && len(s.Tokens()) == 1 {
				static = append(static, s)
			}
		case "parameter", "dimension":
			if isNamed {
				shaped = append(shaped, s)
			}
		default:
			if isNamed {
				declared = append(declared, s)
			}
		}
	}
	var exists *host.Cond // always, if it is typed implicitly
	if len(declared) > 0 || d.Scope.ImplicitNone {
		exists = anyOf(declared)
	}
	varies := func(given []*host.Stmt) bool { return !exists.Excludes(anyOf(given)) && !exists.Implies(anyOf(given)) }
	return storage{staticVaries: d.Scope.Func != nil && len(static) > 0 && varies(static), shapeVaries: len(shaped) > 0 && varies(shaped)}
}

// isInInnerArm reports whether a place stands in another #if arm than the start of its statement. The statement's
// condition then does not tell when the place is compiled.
func (f *File) isInInnerArm(s *host.Stmt, at source.Pos) bool {
	code := s.Scope.File
	if at <= s.Head.Start || at >= s.Head.End || !strings.Contains(code.Source.Slice(s.Head), "#") {
		return false
	}
	text := f.text
	if code != f.tree.Host {
		tree := f.tree.FileOf(code)
		if tree == nil {
			return true
		}
		text = textfile.New(tree, 0)
	}
	arm := text.ArmAt(at)
	return arm != nil && arm.Line.Start > s.Head.Start
}
