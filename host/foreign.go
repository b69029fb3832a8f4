package host

import "github.com/ompfront/ompfront/source"

// This file answers for declarations that may be another file's, whose spans mean nothing in this one.

// Declares reports whether a span of the file holds a declaration, or the Fortran include line that brings it.
func (f *File) Declares(d *Decl, within source.Span) bool {
	if d == nil {
		return false
	}
	code, span := d.File(), d.Span
	for code != f && code != nil && code.Origin != nil && code.Origin.Scope != nil {
		code, span = code.Origin.Scope.File, code.Origin.Span
	}
	return code == f && within.Contains(span)
}

// Home returns the scope that the declaration belongs to. That is its Scope, unless a Fortran include brings it.
func (d *Decl) Home() *Scope {
	s := d.Scope
	for s != nil && s.Stmt == nil && s.File != nil && s.File.Origin != nil && s.Outer != nil {
		s = s.Outer
	}
	return s
}

// RestsOnGuess reports whether a declaration that is found from the scope, or what is known of it, might be
// different if a file that was only found by searching the tree is the wrong one. No error may rest on it then.
func (s *Scope) RestsOnGuess(d *Decl) bool {
	if s == nil || s.File == nil || d == nil || d.File() == nil {
		return false
	}
	if !s.source().Lang().IsFortran() {
		return d.File() != s.File && s.File.guesses(d.File())
	}
	if origin := d.File().Origin; origin != nil && origin.Guessed || d.Common != nil && d.Scope.Guessed {
		return true
	}
	for home := d.Home(); s != nil && (s != home || d.Has(Implicit)); s = s.Outer {
		if s.Guessed {
			return true
		}
	}
	return false
}

// guesses reports whether the first way to a header goes through one that was guessed.
func (f *File) guesses(header *File) bool {
	s := f.lockSight()
	defer s.mu.Unlock()
	seen := s.find(part{file: header})
	return seen != nil && seen.guessed
}
