package ast

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Imported is a directive of a header or a module, as a file sees it.
type Imported struct {
	Region *Region
	File   *File // that holds the region, and that its spans refer to
	host.Place
}

// treeOf returns the tree of the file that an import leads to, or nil.
func treeOf(i *host.Import) *File {
	read := *side.Of(i)
	if read == nil {
		return nil
	}
	_, tree := read()
	f, _ := tree.(*File)
	return f
}

// FileOf returns the tree of some code: the file's own, or that of a header or module that it sees. It is nil for
// any other.
func (f *File) FileOf(code *host.File) *File {
	if f == nil || code == f.Host {
		return f
	}
	if code != nil && code.Origin != nil {
		return treeOf(code.Origin)
	}
	if f.Host == nil || code == nil {
		return nil
	} else if _, seen := f.Host.Place(&host.Stmt{Scope: code.Scope}); !seen {
		return nil
	}
	tree, _ := side.Of(code).Tree.(*File)
	return tree
}

// Imported returns the directives of headers and modules that bear on the file, in the order in which a compiler
// meets them: those that are not executable, such as declare target, threadprivate and requires. End directives and
// those that the file's macros rule out are left out. To evaluate their expressions, see [host.File.See].
func (f *File) Imported() []Imported {
	if f == nil || f.Host == nil || len(f.Host.Imports) == 0 {
		return nil
	}
	var found []Imported
	done := map[*host.File]bool{}
	for _, code := range f.Host.Overview().WithDirectives {
		if done[code] {
			continue
		}
		done[code] = true
		tree := side.Of(code).Tree.(*File)
		for r := range tree.Regions() {
			if !r.bearsOnImporters() {
				continue
			}
			if place, seen := f.Host.Place(r.Stmt); seen && place.Cond.Possible() {
				found = append(found, Imported{r, tree, place})
			}
		}
	}
	slices.SortStableFunc(found, compareImported)
	return found
}

// compareImported orders two directives by the place at which the ways to them part.
func compareImported(a, b Imported) int {
	common := 0
	for common < min(len(a.Lines), len(b.Lines)) && a.Lines[common] == b.Lines[common] {
		common++
	}
	start := func(i Imported) source.Pos {
		if common < len(i.Lines) {
			return i.Lines[common].Span.Start
		}
		return i.Region.Stmt.Span.Start
	}
	return cmp.Compare(start(a), start(b))
}

func (r *Region) bearsOnImporters() bool {
	switch r.Directive.Category() {
	case directives.Declarative, directives.Informational:
		return r.Func() == nil || r.Stmt.Lang().IsFortran()
	case directives.Meta:
		return r.Func() == nil
	}
	return false
}
