package fskim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// This file brings the declarations of included files into the scopes that include them. The text of such a file
// is read once. Each line that includes it then builds it anew, as a part of its own scope with a host.File of its own.

// includedText is an included file, read for its declarations. Its items never change.
type includedText struct {
	*skimmer
	items []*item
}

// textKey holds all that the reading of an included file depends on. It has the source form of what includes it.
type textKey struct {
	path    string
	lang    source.Lang
	options string
}

// maxIncluded bounds the statements that one file takes from others, since includes can multiply exponentially.
// What lies beyond is not seen.
const maxIncluded = 1_000_000

// isRuntimeHeader reports whether an include line names OpenMP's own header.
func isRuntimeHeader(line string) bool { return strings.Contains(line, "omp_lib.h") }

// includeName returns the file that an include line of Fortran, of the preprocessor or of fypp names. It is "" for
// any other item, and where a macro spells the name.
func (s *skimmer) includeName(it *item) (name string, quoted bool) {
	var text string
	switch {
	case it.kind == statement && it.form.words == "include":
		text = it.args()[0].Text
	case it.kind == hidden && s.text.Text[it.span.Start] == '#':
		_, text, _ = strings.Cut(s.file.Source.Slice(it.span), "include")
	}
	return nameInQuotes(text)
}

// nameInQuotes returns the file name that a text starts with, in quotes or else in angle brackets, or "".
func nameInQuotes(text string) (name string, quoted bool) {
	if text = strings.TrimSpace(text); text == "" || strings.IndexByte(`"'<`, text[0]) < 0 {
		return "", false
	}
	name, _, _ = strings.Cut(text[1:], strings.Replace(text[:1], "<", ">", 1))
	return name, text[0] != '<'
}

// included returns the text that an item includes, or nil if it is none or is not seen.
func (b *builder) included(from *skimmer, it *item, open []*includedText) (text *includedText, guessed bool) {
	name, quoted := from.includeName(it)
	library := b.opts.Library
	if name == "" || library == nil || isRuntimeHeader(name) || len(open) >= limit.Includes {
		return nil, false
	}
	path, guessed := from.pp.Locate(name, quoted)
	if path == "" {
		return nil, false
	}
	opts, lang := b.opts, from.file.Source.Lang()
	opts.Path, opts.OnlyOpenMP, opts.DirectiveMacros, opts.Config.Logger, opts.Preprocess, opts.Arena = path, false, nil, nil, nil, nil
	text = library.texts.get(textKey{path, lang, fmt.Sprint(opts.FixedLineLength, opts.Config)}, func() *includedText {
		file := library.Read(path, lang)
		if file == nil {
			return nil
		}
		s := newSkimmer(uncancelled, file, pp.New(uncancelled, file, path, opts.Config, library.Headers), opts)
		s.declarationsOnly = true
		return &includedText{s, s.items(nil)}
	})
	if text == nil || slices.Contains(open, text) {
		return nil, false
	} else if b.includedItems > maxIncluded {
		b.includesRefused = true
		return nil, false
	}
	return text, guessed
}

// isBlank reports whether an item includes a file that has no statement and no directive, as one of macros has not.
func (b *builder) isBlank(from *skimmer, it *item, open []*includedText) bool {
	text, _ := b.included(from, it, open)
	return text != nil && !slices.ContainsFunc(text.items, func(inner *item) bool {
		b.includedItems++
		return inner.kind <= hidden && !b.isBlank(text.skimmer, inner, append(open, text))
	})
}

// include adds an include line, or any other item that may stand for anything. The line is a declaration if the
// file is seen and holds nothing else.
func (b *builder) include(it *item) {
	name, _ := b.includeName(it)
	if name == "" {
		b.opaque(it)
		return
	}
	s := b.top().scope
	text, guessed := b.included(b.skimmer, it, b.open)
	line := &host.Import{Name: name, Span: it.span, Scope: s.Scope, Cond: b.under.And(it.cond), Guessed: guessed}
	if b.file.Origin != nil && b.file.Origin.Guessed {
		line.Guessed = true
	}
	b.file.Imports = append(b.file.Imports, line)
	defer func() {
		if b.includesRefused && len(b.open) == 0 && (text == nil || s.concealed) {
			side.Of(b.file).Cuts.Add(host.Cut{Span: it.span, Reason: fmt.Sprintf("the file's includes bring more than %d statements", maxIncluded)})
		}
	}()
	if text == nil || s.outer == nil {
		b.opaque(it)
		return
	}
	b.includedItems += len(text.items) + 1
	stmt := b.add(host.Declaration, it)
	if !b.buildIncluded(text, line) {
		stmt.Kind = host.Opaque
	}
}

// buildIncluded adds a text's declarations to the innermost scope, and reports whether it holds nothing else.
func (b *builder) buildIncluded(text *includedText, line *host.Import) bool {
	code := &host.File{Source: text.file.Source, FixedLineLength: text.file.FixedLineLength, Origin: line}
	side.Of(code).Preprocessor = side.Of(text.file).Preprocessor
	b.opts.Library.publish(code)
	s, reading := b.top().scope, *text.skimmer
	reading.file, reading.ctx, reading.nodes = code, b.ctx, b.nodes
	inner := &builder{skimmer: &reading, whole: b.whole, under: line.Cond, open: append(slices.Clip(b.open), text)}
	inner.stack = []frame{{construct: b.top().construct, scope: s}}

	around := s.Scope
	code.Scope = &host.Scope{Outer: around, File: code, Func: s.Func, Open: s.Open}
	s.Scope, s.parts = code.Scope, append(s.parts, code.Scope)
	inner.addAll(text.items)
	s.Scope, around.Open = around, s.Open
	s.guessed = s.guessed || line.Guessed

	// The text was read without the macros of this file, which may give its declarations other names.
	isRenamed := func(d *host.Decl) bool { return b.file.HasMacro(d.Name) }
	if slices.ContainsFunc(code.Scope.Decls, isRenamed) || slices.ContainsFunc(code.Stmts, func(s *host.Stmt) bool { return s.Partial }) {
		s.conceal()
	}
	return !inner.hasCode && !slices.ContainsFunc(code.Stmts, func(s *host.Stmt) bool { return s.Kind == host.Opaque })
}
