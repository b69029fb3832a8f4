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
	name  string // as reached from the argument
	named bool   // it was an argument itself
	err   error
}

// errLinkLoop is for a link that leads back into its own folders. It is named, but nothing is missed.
var errLinkLoop = errors.New("the link leads back to a folder that holds it, and is not followed")

var versionControl = []string{".git", ".hg", ".svn", ".bzr", ".jj", "CVS", "_darcs"}

// walker finds the source files below the arguments, in a fixed order.
type walker struct {
	excluded func(name string) bool
	yield    func(found) bool
	roots    []string // the real paths of the folders that are walked
}

// walk yields what an argument stands for, and reports whether to go on.
func (w *walker) walk(arg string) bool {
	if arg == "-" {
		return w.yield(found{name: arg, named: true})
	}
	info, err := os.Stat(arg)
	switch {
	case err != nil:
		return w.yield(found{name: arg, err: err})
	case !info.IsDir():
		return w.excluded(arg) || w.yield(found{name: arg, named: true})
	}
	if root, err := realPath(arg); err == nil {
		w.roots = append(w.roots, root)
	}
	return w.folder(arg)
}

func (w *walker) folder(dir string) bool {
	entries, err := os.ReadDir(dir)
	if err != nil && !w.yield(found{name: dir, err: err}) {
		return false
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		_, isSource := source.LangOf(entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		more := true
		switch {
		case !isSource && !isLink && !entry.IsDir(), slices.Contains(versionControl, entry.Name()), w.excluded(name):
		case isLink:
			more = w.link(name, isSource)
		case entry.IsDir():
			more = w.folder(name)
		default:
			more = w.file(name, entry.Type())
		}
		if !more {
			return false
		}
	}
	return true
}

func (w *walker) file(name string, mode fs.FileMode) bool {
	if !mode.IsRegular() {
		return w.yield(found{name: name, err: errors.New("not a regular file")})
	}
	return w.yield(found{name: name})
}

// link follows a link, unless the walk reaches its target anyway.
func (w *walker) link(name string, isSource bool) bool {
	info, err := os.Stat(name)
	switch {
	case err != nil && !isSource && !errors.Is(err, fs.ErrNotExist):
		return w.yield(found{name: name, err: errors.Join(errLinkLoop, err)})
	case !isSource && (err != nil || !info.IsDir()):
		return true
	case err != nil:
		return w.yield(found{name: name, err: err})
	}
	target, err := realPath(name)
	if err != nil {
		return w.yield(found{name: name, err: err})
	}
	walked := slices.ContainsFunc(w.roots, func(root string) bool { return within(target, root) })
	if !info.IsDir() {
		_, targetIsSource := source.LangOf(target)
		return walked && targetIsSource || w.file(name, info.Mode())
	}
	if here, err := realPath(filepath.Dir(name)); err == nil && within(here, target) {
		return w.yield(found{name: name, err: errLinkLoop})
	}
	if walked {
		return true
	}
	w.roots = append(w.roots, target)
	return w.folder(name)
}

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	const separator = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, separator)+separator)
}
