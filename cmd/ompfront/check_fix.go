package main

import (
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/source"
)

// checked is a file with its findings, and the number of fixes that led to it.
type checked struct {
	file  *ast.File
	found source.Diagnostics
	fixed int
}

// fixRounds bounds how often a file is fixed and checked again. A fix that overlaps another waits a round.
const fixRounds = 8

// fix makes the safe fixes, and saves the file or shows the change. It returns the file as it now stands on disk.
func (c *checker) fix(u *unit, original checked, opts lint.Options) (checked, error) {
	now := original
	for range fixRounds {
		edits, count := safeEdits(now.found)
		if count == 0 {
			break
		}
		content, err := now.file.Source.Apply(edits)
		if err != nil {
			return original, err
		}
		if now.file, err = c.app.verify(u, content); err != nil {
			return original, err
		}
		if now.found, err = lint.Check(c.app.ctx, now.file, opts); err != nil {
			return original, err
		}
		now.fixed += count
	}
	switch {
	case now.fixed == 0:
		return original, nil
	case c.Diff:
		c.app.showDiff(u, now.file.Source)
		return original, nil
	}
	if err := c.app.save(u, now.file.Source); err != nil {
		return original, err
	}
	return now, nil
}

// safeEdits returns the edits of the safe fixes that keep clear of each other, and the number of those fixes.
func safeEdits(found source.Diagnostics) (edits []source.Edit, count int) {
	// The chosen edits are kept in order, so that a clash is found by one search.
	endingFrom := func(at source.Pos) int {
		return sort.Search(len(edits), func(i int) bool { return edits[i].Span.End >= at })
	}
	clashes := func(e source.Edit) bool {
		i := endingFrom(e.Span.Start)
		return i < len(edits) && edits[i].Span.Start <= e.Span.End
	}
	for _, d := range found {
		if d.Fix == nil || !d.Fix.Safe || len(d.Fix.Edits) == 0 || slices.ContainsFunc(d.Fix.Edits, clashes) {
			continue
		}
		for _, e := range d.Fix.Edits {
			edits = slices.Insert(edits, endingFrom(e.Span.End+1), e)
		}
		count++
	}
	return edits, count
}
