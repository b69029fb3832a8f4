package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// disk is the file system at the root. It also turns the system's file names into its own, and back.
type disk struct{ cwd, root string }

func (d disk) name(path string) string { return d.root + filepath.FromSlash(path) }

func (d disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(d.name(path)) }

func (d disk) Open(path string) (fs.File, error) {
	f, err := openFile(d.name(path))
	if err != nil {
		return nil, err
	}
	return f, nil
}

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
	name := d.name(path)
	if rel, err := filepath.Rel(d.cwd, name); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}
