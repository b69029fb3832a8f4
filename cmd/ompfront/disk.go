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

func (d disk) Open(path string) (fs.File, error) { return openFile(d.name(path)) }

func (d disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(d.name(path)) }

func (d disk) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(d.cwd, name)
}

// path takes an absolute and clean name. It returns "" for one on another volume.
func (d disk) path(abs string) string {
	rest, ok := strings.CutPrefix(abs, d.root)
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
		if path := d.path(d.abs(name)); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// display names a header from the working folder if it lies below that.
func (d disk) display(path string) string {
	name := d.name(path)
	if name != d.cwd && within(name, d.cwd) {
		return strings.TrimPrefix(name[len(d.cwd):], string(filepath.Separator))
	}
	return name
}
