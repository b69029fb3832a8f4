package main

import (
	"path/filepath"
	"strings"
)

// disk turns the system's file names into those of an fs.FS at the root, and back.
type disk struct{ cwd, root string }

func (d disk) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.cwd, name)
}

// path returns "" for a name on another volume.
func (d disk) path(name string) string {
	rest, ok := strings.CutPrefix(d.abs(name), d.root)
	switch {
	case !ok:
		return ""
	case rest == "":
		return "."
	}
	return filepath.ToSlash(rest)
}

func (d disk) paths(names []string) []string {
	var paths []string
	for _, name := range names {
		if path := d.path(name); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// display names a header from the working folder if it lies below that.
func (d disk) display(path string) string {
	name := filepath.Join(d.root, filepath.FromSlash(path))
	if rel, err := filepath.Rel(d.cwd, name); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}
