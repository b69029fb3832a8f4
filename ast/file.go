package ast

import (
	"iter"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// File is a parsed source file. Once built it is safe for parallel readers.
type File struct {
	Source *source.File
	Host   *host.File
	// Diagnostics holds what was found while reading, in source order. The deeper checks are package lint's.
	Diagnostics source.Diagnostics

	all    []*Region
	byStmt map[*host.Stmt]*Region
	layers map[*host.Stmt]*layer // for the statements that stand directly in a region's Body
}

// NewFile links regions into a file; package parser calls it. The regions are in source order and have their
// Body. Outer ones first, each gets its Parent and contexts and is then passed to choose, which sets its
// Variants and may empty its Body.
func NewFile(code *host.File, regions []*Region, choose func(*Region)) *File {
	f := &File{Source: code.Source, Host: code, all: regions}
	if len(regions) > 0 {
		f.link(choose)
	}
	return f
}

// All yields a region for every directive in source order, end directives and broken ones too.
func (f *File) All() iter.Seq[*Region] { return slices.Values(f.all) }

// Regions is like [File.All], but leaves out end directives.
func (f *File) Regions() iter.Seq[*Region] {
	return func(yield func(*Region) bool) {
		for _, r := range f.all {
			if !r.Directive.Name.IsEnd() && !yield(r) {
				return
			}
		}
	}
}

// RegionOf returns the region of a [host.Directive] statement, and nil for any other statement.
func (f *File) RegionOf(s *host.Stmt) *Region { return f.byStmt[s] }

// Enclosing returns the nearest region whose Body holds the statement, as [Region.Parent] does, or nil.
func (f *File) Enclosing(s *host.Stmt) *Region { return f.layerAt(s).nearest(s.Cond) }

// ContextsAt is like [Region.Contexts] for any statement of the file.
func (f *File) ContextsAt(s *host.Stmt) []Context {
	contexts, _ := f.layerAt(s).contextsUnder(s.Cond)
	return contexts
}

func (f *File) layerAt(s *host.Stmt) *layer {
	for ; s != nil; s = s.Parent {
		if l, ok := f.layers[s]; ok {
			return l
		}
	}
	return nil
}
