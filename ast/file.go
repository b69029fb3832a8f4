package ast

import (
	"context"
	"iter"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// File is a parsed source file. It is safe for parallel readers. The zero File has no directives.
type File struct {
	Source *source.File
	Host   *host.File // the code around the directives
	// Diagnostics holds what was found while reading, in source order. The deeper checks are package lint's.
	Diagnostics source.Diagnostics

	fileSlot
}

// index finds the regions of a file.
type index interface {
	Certain(context.Context) (*File, error)
	All() []*Region
	RegionOf(*host.Stmt) *Region
	Enclosing(*host.Stmt) *Region
	ContextsAt(*host.Stmt) []Context
	// Soften makes a warning of each error that may rest on #if conditions which are too tangled to decide.
	Soften(*host.File, source.Diagnostics)
}

// fileParts is what the parser keeps with a file for the module's own use.
type fileParts struct {
	Index   index // nil for a file with no directive
	Reparse func(*source.File, *arena.Arena) *File
}

type fileSlot = side.Slot[fileParts]

func (f *File) index() index {
	if f == nil {
		return nil
	}
	return side.In(&f.fileSlot).Index
}

func (f *File) all() []*Region {
	if f.index() == nil {
		return nil
	}
	return f.index().All()
}

// Certain returns the file as it is read without any [host.Assumption]; see [host.File.Certain]. What follows from
// that tree holds in every build that has the parser's options, so it is the one to write from. It has the same
// source, and is parsed anew at each call. A file with no directive, or with neither a preprocessor nor
// imports, is returned itself.
//
// The error is that of ctx, if it ends first.
func (f *File) Certain(ctx context.Context) (*File, error) {
	if f.index() == nil || !f.Host.Preprocessed() && len(f.Host.Imports) == 0 || f.Host.Certain() {
		return f, nil
	}
	return f.index().Certain(ctx)
}

// Reparse parses other content as the file was parsed: in its language, at its path, and with its options, macros
// and headers. It leaves out no host code, and any errors are in the result's Diagnostics. The result is nil for a
// file that the parser did not read.
func (f *File) Reparse(content string) *File {
	if f == nil || side.In(&f.fileSlot).Reparse == nil {
		return nil
	}
	return side.In(&f.fileSlot).Reparse(source.NewFile(f.Source.Name(), content, f.Source.Lang()), nil)
}

// All yields a region for every directive in source order, end directives and broken ones too.
func (f *File) All() iter.Seq[*Region] { return slices.Values(f.all()) }

// Regions is like [File.All], but leaves out end directives.
func (f *File) Regions() iter.Seq[*Region] {
	return func(yield func(*Region) bool) {
		for _, r := range f.all() {
			if !r.Directive.Name.IsEnd() && !yield(r) {
				return
			}
		}
	}
}

// RegionOf returns the region of a [host.Directive] statement, and nil for any other statement.
func (f *File) RegionOf(s *host.Stmt) *Region {
	if f.index() == nil {
		return nil
	}
	return f.index().RegionOf(s)
}

// Enclosing returns the nearest region whose Body holds the statement, as [Region.Parent] does, or nil.
func (f *File) Enclosing(s *host.Stmt) *Region {
	if f.index() == nil {
		return nil
	}
	return f.index().Enclosing(s)
}

// ContextsAt is like [Region.Contexts] for any statement of the file.
func (f *File) ContextsAt(s *host.Stmt) []Context {
	if f.index() == nil {
		return []Context{{Cond: s.Cond}}
	}
	return f.index().ContextsAt(s)
}
