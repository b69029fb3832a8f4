package fskim

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/parser/internal/modindex"
	"github.com/ompfront/ompfront/source"
)

// Library holds the modules and the included files of one file system, and reads each once. It is safe for
// parallel use.
//
// Reading a module's file never waits for another module: its use statements are followed only when a name is looked
// up. So modules that use each other cause no deadlock, and a file is read only if one of its names is asked for.
type Library struct {
	FS      fs.FS // for the search of module statements
	Headers *pp.Cache
	// Read returns a file, or nil if it cannot be read. If lang is zero, the language is detected.
	Read func(path string, lang source.Lang) *source.File
	// Options returns how the file of a module is compiled.
	Options func(path string) (source.Lang, Options)
	// Ignored reports whether a file is no source of the project, as one in a build folder is not. It may be nil.
	Ignored func(path string) bool
	// Tree returns the *ast.File of code that was read for its declarations.
	Tree func(code *host.File) any

	indexes     once[string, *modindex.Index] // by root
	definitions once[inView, definition]      // by the name of a module
	files       once[inView, *moduleFile]     // by path
	texts       once[textKey, *includedText]
}

// once computes the value of each key once.
type once[K comparable, V any] struct{ values sync.Map }

func (o *once[K, V]) get(key K, compute func() V) V {
	value, ok := o.values.Load(key)
	if !ok {
		value, _ = o.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

// view is all that the modules of a project depend on, of the options of a file that uses them.
type view struct {
	root    string
	certain bool
}

// inView is a name or a path in a view.
type inView struct {
	view
	name string
}

// definition says where a module is defined.
type definition struct {
	copies []string // the paths of files with the same text
	rivals []string // the names of the files, if they differ
}

// moduleFile is a file that was read for its modules.
type moduleFile struct {
	code    *host.File
	modules map[string][]*scope
}

// What is read serves all callers, so the context of one must not cut it short.
var uncancelled = context.Background()

func (l *Library) index(root string) *modindex.Index {
	return l.indexes.get(root, func() *modindex.Index {
		return modindex.New(l.FS, l.Headers.FilesBelow(uncancelled, root, isFortran))
	})
}

// IndexIsStale reports whether a file has changed in a way that an index of the library depends on.
func (l *Library) IndexIsStale(path string) bool {
	for root := range l.indexes.values.Range {
		if root := root.(string); isFortran(path) && isBelow(path, root) && l.index(root).IsStale(l.FS, path) {
			return true
		}
	}
	return false
}

func isFortran(name string) bool {
	lang, _ := source.LangOf(name)
	return lang.IsFortran()
}

// define finds the files of a module. Ignored ones count only if there is no other.
func (l *Library) define(root, name string) definition {
	return l.definitions.get(inView{view{root: root}, strings.Clone(name)}, func() definition {
		paths := l.index(root).Files[name]
		if len(paths) > 1 && l.Ignored != nil {
			if kept := slices.DeleteFunc(slices.Clone(paths), l.Ignored); len(kept) > 0 {
				paths = kept
			}
		}
		if len(paths) < 2 {
			return definition{copies: paths}
		}
		var names []string
		first, differ := l.Read(paths[0], source.FortranFree), false
		for _, path := range paths {
			file := l.Read(path, source.FortranFree)
			names, differ = append(names, file.Name()), differ || !sameText(file, first)
		}
		if differ {
			return definition{rivals: names}
		}
		return definition{copies: paths}
	})
}

func sameText(a, b *source.File) bool {
	return strings.ReplaceAll(a.Text(), "\r", "") == strings.ReplaceAll(b.Text(), "\r", "")
}

// module returns the module of that name, or nil if there is none or it has definitions that differ.
func (l *Library) module(v view, name string) *scope {
	copies := l.define(v.root, name).copies
	if len(copies) == 0 {
		return nil
	}
	first := l.file(v, copies[0])
	if first == nil || len(first.modules[name]) != 1 {
		return nil
	}
	// Copies of one text may include different files.
	if included := includedBy(first.code); len(included) > 0 {
		for _, path := range copies[1:] {
			if other := l.file(v, path); other == nil || !slices.EqualFunc(included, includedBy(other.code), sameText) {
				return nil
			}
		}
	}
	return first.modules[name][0]
}

// includedBy returns the texts that a file includes, however indirectly. A missing one is nil.
func includedBy(code *host.File) (texts []*source.File) {
	for _, line := range code.Imports {
		if line.Module {
			continue
		}
		if included := line.File(); included != nil {
			texts = append(append(texts, included.Source), includedBy(included)...)
		} else {
			texts = append(texts, nil)
		}
	}
	return texts
}

// file reads a file for its declarations. It returns nil if it cannot.
func (l *Library) file(v view, path string) *moduleFile {
	return l.files.get(inView{v, path}, func() *moduleFile {
		lang, opts := l.Options(path)
		file := l.Read(path, lang)
		if file == nil || !file.Lang().IsFortran() {
			return nil
		}
		opts.Library, opts.Path = l, path
		opts.Config.Root, opts.Config.Certain = v.root, v.certain
		s := newSkimmer(uncancelled, file, pp.New(uncancelled, file, path, opts.Config, l.Headers), opts)
		s.declarationsOnly = true
		b := s.skim()
		b.dropPrivateImports(l.index(v.root).Declarative)
		l.publish(s.file)
		return &moduleFile{s.file, b.modules}
	})
}

// publish gives a file that was read for others its Origin, which leads to its directives.
func (l *Library) publish(code *host.File) {
	if code.Origin == nil {
		code.Origin = &host.Import{Name: code.Source.Name()}
	}
	*side.Of(code.Origin) = sync.OnceValues(func() (*host.File, any) { return code, l.Tree(code) })
}
