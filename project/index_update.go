package project

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/ompfront/ompfront/project/internal/files"
	"github.com/ompfront/ompfront/project/internal/walk"
	"github.com/ompfront/ompfront/source"
)

// This file keeps the tables of the kept files up to date, so that a keystroke does not have the whole tree read again.

// updateTables has a file read again when a table is next asked. It reports false if the change may have brought or
// hidden many files, as a moved folder does.
func (p *Project) updateTables(changed string) bool {
	for root := range p.tables.results.Range {
		root := root.(string)
		if !files.Within(changed, root) {
			continue
		}
		if _, isSource := source.LangOf(changed); !isSource {
			info, err := fs.Stat(p.files.At(changed))
			isFolder := err == nil && info.IsDir()
			if filepath.Base(changed) == ".gitignore" || isFolder && !p.settings.skips(p.files, root, changed) {
				return false
			}
			continue
		}
		all, _ := p.tables.get(root, newTables)
		all.mains.results.Clear()
		for _, t := range []*table{&all.cProcedures, &all.fortranProcedures, &all.mainPrograms, &all.directives} {
			t.changed.Store(changed, true)
		}
	}
	return true
}

// update reads the changed files again. The table must be locked. Its lists are replaced, since callers may hold them.
func (x *index) update(t *table) {
	s := x.project.current()
	for name := range t.changed.Range {
		name := name.(string)
		if t.changed.Delete(name); !t.takes(s, name) {
			continue
		}
		isIt, wasListed := func(e *walk.Entry) bool { return e.Abs == name }, false
		for word, list := range t.files {
			if !slices.ContainsFunc(list, isIt) {
				continue
			}
			if t.files[word], wasListed = slices.DeleteFunc(slices.Clone(list), isIt), true; len(t.files[word]) == 0 {
				delete(t.files, word)
			}
		}
		e := walk.Named(x.project.files, x.project.files.Display(x.project.files.Path(name)))
		if !e.Mode.IsRegular() || !wasListed && s.skips(x.project.files, x.root, name) {
			continue
		}
		f, err := x.project.prepare(context.Background(), s, x.project.files, x.loader, nil, e)
		if err != nil {
			continue
		}
		for _, word := range t.words(f.saved) {
			if list := t.files[word]; !slices.Contains(list, &e) {
				i := sort.Search(len(list), func(i int) bool { return list[i].Abs > name })
				t.files[strings.Clone(word)] = slices.Insert(slices.Clone(list), i, &e)
			}
		}
	}
}
