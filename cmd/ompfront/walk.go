package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/source"
)

// found is a path that a walk reached.
type found struct {
	name  string      // as reached from the argument
	abs   string      // absolute and clean
	mode  fs.FileMode // its type, which for a link is that
	named bool        // it was an argument itself
	err   error
}

// dir returns the absolute name of the folder that holds the path.
func (f found) dir() string {
	dir, _ := filepath.Split(f.abs)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		return dir[:len(dir)-1]
	}
	return dir
}

// child returns an entry of the folder f. It is filepath.Join without the cleaning, which would show over a large tree.
func (f found) child(entry fs.DirEntry) found {
	join := func(dir string) string {
		if os.IsPathSeparator(dir[len(dir)-1]) {
			return dir + entry.Name()
		}
		return dir + string(filepath.Separator) + entry.Name()
	}
	child := found{name: entry.Name(), abs: join(f.abs), mode: entry.Type()}
	if f.name != "." {
		child.name = join(f.name)
	}
	return child
}

func (f found) failed(err error) found {
	f.err = err
	return f
}

// errLinkLoop is for a link that leads back into its own folders. It is named, but nothing is missed.
var errLinkLoop = errors.New("the link leads back to a folder that holds it, and is not followed")

var versionControl = []string{".git", ".hg", ".svn", ".bzr", ".jj", "CVS", "_darcs"}

// walker finds the source files below the arguments, in a fixed order.
type walker struct {
	disk     disk
	excluded func(found) bool
	yield    func(found) bool
	roots    []string             // the real paths of the folders that are walked
	folders  memo[string, string] // real paths
}

// walk yields what an argument stands for, and reports whether to go on.
func (w *walker) walk(arg string) bool {
	f := found{name: arg, abs: w.disk.abs(arg), mode: fs.ModeIrregular, named: true}
	if arg == "-" {
		return w.yield(f)
	}
	info, err := os.Lstat(arg)
	if err == nil {
		if f.mode = info.Mode().Type(); f.mode&fs.ModeSymlink != 0 {
			info, err = os.Stat(arg)
		}
	}
	switch {
	case err != nil:
		return w.yield(f.failed(err))
	case !info.IsDir():
		return w.excluded(f) || w.yield(f)
	}
	if root, err := filepath.EvalSymlinks(f.abs); err == nil {
		w.roots = append(w.roots, root)
	}
	if clean := filepath.Clean(arg); isSameFile(clean, arg) {
		f.name = clean
	}
	return w.folder(f)
}

func (w *walker) folder(dir found) bool {
	entries, err := os.ReadDir(dir.name)
	if err != nil && !w.yield(dir.failed(err)) {
		return false
	}
	for _, entry := range entries {
		_, isSource := source.LangOf(entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		if !isSource && !isLink && !entry.IsDir() || slices.Contains(versionControl, entry.Name()) {
			continue
		}
		more := true
		switch f := dir.child(entry); {
		case w.excluded(f):
		case isLink:
			more = w.link(f, isSource)
		case entry.IsDir():
			more = w.folder(f)
		default:
			more = w.file(f, entry.Type())
		}
		if !more {
			return false
		}
	}
	return true
}

func (w *walker) file(f found, mode fs.FileMode) bool {
	if !mode.IsRegular() {
		f.err = errors.New("not a regular file")
	}
	return w.yield(f)
}

// link follows a link, unless the walk reaches its target anyway.
func (w *walker) link(f found, isSource bool) bool {
	info, err := os.Stat(f.name)
	switch {
	case err != nil && !isSource && !errors.Is(err, fs.ErrNotExist):
		return w.yield(f.failed(errors.Join(errLinkLoop, err)))
	case !isSource && (err != nil || !info.IsDir()):
		return true
	case err != nil:
		return w.yield(f.failed(err))
	}
	target, err := filepath.EvalSymlinks(f.abs)
	if err != nil {
		return w.yield(f.failed(err))
	}
	walked := slices.ContainsFunc(w.roots, func(root string) bool { return within(target, root) })
	if !info.IsDir() {
		_, targetIsSource := source.LangOf(target)
		return walked && targetIsSource || w.file(f, info.Mode())
	}
	if here, err := filepath.EvalSymlinks(f.dir()); err == nil && within(here, target) {
		return w.yield(f.failed(errLinkLoop))
	}
	if walked {
		return true
	}
	w.roots = append(w.roots, target)
	return w.folder(f)
}

// identity returns a name that is the same however a file was reached.
func (w *walker) identity(f found) string {
	if f.mode.IsRegular() {
		if dir, err := w.folders.get(f.dir(), func() (string, error) { return filepath.EvalSymlinks(f.dir()) }); err == nil {
			return filepath.Join(dir, filepath.Base(f.abs))
		}
	} else if name, err := filepath.EvalSymlinks(f.abs); err == nil {
		return name
	}
	return f.name
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
