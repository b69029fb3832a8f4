package files

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// SetText gives a file a text that hides the saved one. The file need not exist.
func (s System) SetText(name, text string) { s.unsaved.Store(name, text) }

// DropText undoes [System.SetText].
func (s System) DropText(name string) { s.unsaved.Delete(name) }

// look notes that a file is asked for, and opens it if its text is in memory.
func (s System) look(path string) *textFile {
	name := s.Name(path)
	s.Record(name)
	if text, ok := s.unsaved.Load(name); ok {
		return newTextFile(name, text.(string))
	}
	return s.remembered.text(name)
}

// listed adds to a folder's entries the files that were never saved, and notes the result.
func (s System) listed(dir string, entries []fs.DirEntry) []fs.DirEntry {
	for name := range s.unsaved.Range {
		if name := name.(string); filepath.Dir(name) == dir {
			if i, has := Find(entries, filepath.Base(name)); !has {
				entries = slices.Insert(entries, i, fs.FileInfoToDirEntry(newTextFile(name, "")))
			}
		}
	}
	if s.reads != nil {
		s.reads.folders.Store(dir, entries)
	}
	return entries
}

// Find returns where a name is, or would be, among sorted entries.
func Find(entries []fs.DirEntry, name string) (index int, found bool) {
	return slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
}
