package host

import (
	"slices"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// view says for which file a statement of another is read. A header means what its includer makes of it: that
// file's macros and earlier headers count too.
type view struct {
	reader *File
	Place
	own *Cond // the statement's condition in the terms of its own file
}

// See returns a statement of a header or a module as the file sees it: a copy whose condition is that of
// [File.Place], and at which names and macros have the values that they get when this file is compiled. Its spans
// still refer to its own file. Any other statement is returned itself.
func (f *File) See(s *Stmt) *Stmt {
	place, seen := f.Place(s)
	if !seen || place.Via == nil {
		return s
	}
	copied := &Stmt{
		Kind: s.Kind, Partial: s.Partial, Span: s.Span, Head: s.Head, Name: s.Name, Parent: s.Parent, Body: s.Body,
		Cond: place.Cond, Scope: s.Scope.viewed(&view{f, place, s.Cond}), Decls: s.Decls, Pragma: s.Pragma,
	}
	side.Of(copied).Joined = s.joined()
	return copied
}

// viewed returns an empty scope inside s, which holds a view.
func (s *Scope) viewed(v *view) *Scope {
	return &Scope{Outer: s, File: s.File, Func: s.Func, Stmt: s.Stmt, view: v}
}

// reader returns the file for which the scope is read.
func (s *Scope) reader() *File {
	if s.view != nil {
		return s.view.reader
	}
	return s.File
}

// placeOf returns where the names in a declaration are looked up when the file reads it.
func (f *File) placeOf(d *Decl, pos source.Pos) place {
	at := place{d.Scope, pos, d.cond(), d.Scope.File.Source.Lang()}
	if d.Scope.File != f && f.Headers != nil {
		if p, seen := f.Place(d.Stmt); seen && p.Via != nil {
			at.scope, at.cond = d.Scope.viewed(&view{f, p, at.cond}), p.Cond
		}
	}
	return at
}

// condOf returns the condition of a declaration in the file's terms.
func (f *File) condOf(d *Decl) *Cond {
	if f.Headers != nil && d.File() != f {
		if p, seen := f.Place(d.Stmt); seen {
			return p.Cond
		}
	}
	return d.cond()
}

// macrosFor returns the file whose macros apply to tokens of the scope under a condition, and both in its terms.
// A header replaces the macros that it is certain of, and leaves the rest to the file that includes it.
func (s *Scope) macrosFor(tokens []source.Token, under *Cond) (*File, []source.Token, *Cond) {
	v := s.view
	if v == nil {
		return s.File, tokens, under
	}
	if slices.ContainsFunc(v.Lines, isModule) || !v.reader.Preprocessed() {
		return s.File, tokens, v.own
	}
	if len(s.File.AssumedMacros(tokens, v.own)) == 0 {
		tokens, _ = s.File.Expand(tokens, v.own)
	}
	tokens = slices.Clone(tokens)
	for i := range tokens {
		tokens[i].Span = v.Via.Span
		tokens[i].Flags &^= source.FromMacro | source.Unsettled
	}
	return v.reader, tokens, under
}

// Expand is like [File.Expand] at the statement, which may be one from [File.See].
func (s *Stmt) Expand(tokens []source.Token) (expanded []source.Token, ok bool) {
	if s.Scope == nil {
		return tokens, true
	}
	return s.Scope.expand(tokens, s.Cond)
}

func (s *Scope) expand(tokens []source.Token, under *Cond) ([]source.Token, bool) {
	file, tokens, under := s.macrosFor(tokens, under)
	return file.Expand(tokens, under)
}

// AssumedMacros is like [File.AssumedMacros] at the statement, which may be one from [File.See].
func (s *Stmt) AssumedMacros(tokens []source.Token) []Assumption {
	if s.Scope == nil {
		return nil
	}
	return s.Scope.assumedMacros(tokens, s.Cond)
}

func (s *Scope) assumedMacros(tokens []source.Token, under *Cond) []Assumption {
	file, tokens, under := s.macrosFor(tokens, under)
	return file.AssumedMacros(tokens, under)
}
