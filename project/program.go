package project

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/project/internal/files"
	"github.com/ompfront/ompfront/project/internal/walk"
	"github.com/ompfront/ompfront/source"
)

// Program is the rest of a project, as one of its files sees it. It covers all below the file's [Config.Root], whichever
// paths were asked for. Nothing is read before the first question, and the answers serve all files until one changes.
// The nil and the zero Program have no files.
type Program struct {
	own   *File
	index *index
}

// Program returns the rest of the file's project, or nil if it belongs to none.
func (f *File) Program() *Program {
	if f.indexes == nil {
		return nil
	}
	root := f.Config.Root
	if !files.Within(f.entry.Abs, root) {
		root = filepath.Dir(f.entry.Abs)
	}
	x, _ := f.indexes.get(root, func() (*index, error) {
		tables, err := f.indexes.tables.get(root, newTables)
		// With the file's own loader, no header or module is read twice.
		return &index{project: f.project, loader: f.loader, root: root, indexUse: f.indexes.indexUse, tables: tables}, err
	})
	return &Program{f, x}
}

func (p *Program) isEmpty() bool { return p == nil || p.index == nil }

// Definition is a procedure with its body, in the file that holds it. That file is parsed with all its code.
type Definition struct {
	File *File
	Func *host.Func
}

// Definitions returns the procedures of the other files that have a name, without qualifiers, in the file's own
// family of languages. They may belong to several programs, and a caller should trust only what they agree on.
// There is no answer if [Program.HasManyDefinitions].
func (p *Program) Definitions(ctx context.Context, name string) (all []Definition) {
	if p.isEmpty() || p.HasManyDefinitions(ctx, name) {
		return nil
	}
	lang := p.own.saved.Lang()
	for _, e := range p.index.defining(ctx, lang, name) {
		if e.Abs == p.own.entry.Abs {
			continue
		}
		if f := p.index.parse(ctx, e); f != nil {
			for _, fn := range f.Host.Funcs {
				if lang.SameName(fn.Name, name) {
					all = append(all, Definition{f, fn})
				}
			}
		}
	}
	return all
}

// HasManyDefinitions reports whether more files define a name than are worth parsing, as is usual for "main" or "init".
func (p *Program) HasManyDefinitions(ctx context.Context, name string) bool {
	const mostFiles = 16
	return !p.isEmpty() && len(p.index.defining(ctx, p.own.saved.Lang(), name)) > mostFiles
}

// Unabridged returns a header or a module's file with all its code, given what an import has of it, or nil.
func (p *Program) Unabridged(ctx context.Context, imported *source.File) *File {
	if p.isEmpty() || imported == nil {
		return nil
	}
	entry := walk.Named(p.index.project.files, imported.Name())
	if f := p.index.parse(ctx, &entry); f != nil && f.Source.Text() == imported.Text() {
		return f
	}
	return nil
}

// HasDirective reports whether any file may hold a directive whose name starts with a word, such as "requires".
func (p *Program) HasDirective(ctx context.Context, word string) bool {
	return !p.isEmpty() && len(p.index.filesWith(ctx, &p.index.directives, word)) > 0
}

// LinkedWithDirective returns the files that may hold such a directive, and that [Program.Links].
func (p *Program) LinkedWithDirective(ctx context.Context, word string) (linked []*File) {
	if p.isEmpty() {
		return nil
	}
	for _, e := range p.index.filesWith(ctx, &p.index.directives, word) {
		if !p.sharesMain(ctx, e.Abs) {
			continue
		}
		if f := p.index.parse(ctx, e); f != nil && p.Links(ctx, f) {
			linked = append(linked, f)
		}
	}
	return linked
}

// Links reports whether another file seems to be linked into the same program. With no build to ask, it says so if
// the folder that holds both has at most one main program, and they do not define the same procedure, as two
// versions of a kernel do.
func (p *Program) Links(ctx context.Context, other *File) bool {
	if p.isEmpty() || other == nil || other.File == nil || !p.sharesMain(ctx, other.entry.Abs) {
		return false
	}
	lang, own := other.Source.Lang(), map[string]bool{}
	if p.own.File != nil && p.own.Source.Lang().IsFortran() == lang.IsFortran() {
		for _, fn := range p.own.Host.Funcs {
			own[lang.Fold(fn.Name)] = true
		}
	}
	return !slices.ContainsFunc(other.Host.Funcs, func(fn *host.Func) bool {
		isLocal := fn.Outer != nil || fn.Name == "" || slices.ContainsFunc(fn.Stmt.Decls, func(d *host.Decl) bool { return d.Kind == host.FuncName && d.Has(host.Save) })
		return !isLocal && own[lang.Fold(fn.Name)]
	})
}

// sharesMain reports whether the nearest folder that holds the file and another has at most one main program.
func (p *Program) sharesMain(ctx context.Context, other string) bool {
	folder := filepath.Dir(p.own.entry.Abs)
	for !files.Within(other, folder) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return other != p.own.entry.Abs && p.index.mainsIn(ctx, folder) <= 1
}
