package parser

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/parser/internal/fskim"
	"github.com/ompfront/ompfront/source"
)

// Loader parses the files of one file system, and reads each header and module once for all of them. It is safe for
// parallel use. Set its fields before the first call, and make a new Loader when files have changed.
type Loader struct {
	FS      fs.FS   // if nil, no file or include is found
	Options Options // for [Loader.ParseFile]
	// Name, if not nil, turns a path in FS into the name that diagnostics show.
	Name func(path string) string
	// IndexFS, if not nil, is FS under another name, through which every Fortran file is searched for its module
	// statements. Whoever records what is read from FS can so leave that search out; see [Loader.IndexIsStale].
	IndexFS fs.FS
	// OptionsOf, if not nil, gives the options of a file that is read for its Fortran modules, in place of Options.
	OptionsOf func(path string) Options
	// Ignored, if not nil, reports whether a file is no source, as one in a build folder is not. Its Fortran modules
	// then count only if no other has their name.
	Ignored func(path string) bool

	once    sync.Once
	headers *pp.Cache
	modules *fskim.Library

	setsLock sync.Mutex
	sets     map[string]*headerSet // by their options
}

// ParseFile reads and parses a file of the file system. The path is as [fs.ValidPath] demands: "src/a.c", not
// "./src/a.c" or "/src/a.c". The results are as for the function [ParseFile], except that the tree is nil if the
// file cannot be read or ctx ends.
func (l *Loader) ParseFile(ctx context.Context, path string) (*ast.File, error) {
	content, err := l.read(path)
	if err != nil {
		return nil, err
	}
	name := path
	if l.Name != nil {
		name = l.Name(path)
	}
	return l.ParseSource(ctx, source.NewFile(name, content, l.Options.Lang), path, l.Options)
}

// ParseSource is like [Loader.ParseFile] for a file that is in memory already, or that has options of its own.
// Its includes are sought as if it stood at path, which may be empty. The file's language is used, not opts.Lang.
func (l *Loader) ParseSource(ctx context.Context, file *source.File, path string, opts Options) (*ast.File, error) {
	return l.parseSource(ctx, file, path, opts, nil)
}

// Borrow parses a file as [Loader.ParseSource] does, and lends the tree to visit, whose error it returns. Errors in
// the file are in the tree's Diagnostics. If ctx ends, visit is not called.
//
// The memory of the tree is used again once visit returns, which makes going through many files much faster. So is
// that of its statements' uses, and of the events that package flow finds in it. Diagnostics, spans and strings may be kept; nodes must not be.
func (l *Loader) Borrow(ctx context.Context, file *source.File, path string, opts Options, visit func(*ast.File) error) error {
	memory := new(arena.Arena)
	f, err := l.parseSource(ctx, file, path, opts, memory)
	if f != nil {
		err = visit(f)
	}
	memory.Release()
	return err
}

func (l *Loader) cache() *pp.Cache {
	l.once.Do(func() {
		if l.FS != nil {
			l.headers = pp.NewCache(l.FS, l.Name)
			l.modules = l.newLibrary()
		}
	})
	return l.headers
}

// read returns a file's content, or one byte more than the limit.
func (l *Loader) read(path string) (string, error) {
	if l.FS == nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("the loader has no file system")}
	}
	info, err := fs.Stat(l.FS, path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() { // opening a pipe could wait for ever
		return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	f, err := l.FS.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return limit.Read(f, limit.FileBytes)
}
