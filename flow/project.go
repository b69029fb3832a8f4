package flow

import (
	"context"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/project"
	"github.com/ompfront/ompfront/source"
)

// Of returns the analysis of a project's file. It follows calls into the other files, and knows the routines that
// the configuration names.
func Of(ctx context.Context, f *project.File) *Analysis {
	if f == nil || f.Config == nil {
		return New(ctx, nil, Options{})
	}
	opts := Options{Locks: f.Config.Locks, Unlocks: f.Config.Unlocks, ThreadNumbers: f.Config.ThreadNumbers}
	return New(ctx, f.File, opts.In(ctx, f.Program()))
}

// In returns the options with Definition, Unabridged and MapsElsewhere set to what a program says. For nil they stay as they are.
func (o Options) In(ctx context.Context, program *project.Program) Options {
	if program == nil {
		return o
	}
	o.Unabridged = func(imported *source.File) *ast.File {
		if f := program.Unabridged(ctx, imported); f != nil {
			return f.File
		}
		return nil
	}
	o.Definition = func(call host.Call, at *host.Stmt) (*host.Func, *ast.File, bool) {
		found := slices.DeleteFunc(program.Definitions(ctx, call.Name), func(d project.Definition) bool {
			return !isExternal(d.Func) || !takes(d.Func, len(call.Expr.Args)) || d.Func.Stmt.Cond.Excludes(at.Cond)
		})
		if len(found) == 0 {
			return nil, nil, program.HasManyDefinitions(ctx, call.Name)
		} else if len(found) > 1 && !agree(found) {
			found = slices.DeleteFunc(found, func(d project.Definition) bool { return !program.Links(ctx, d.File) })
		}
		if len(found) == 0 || !agree(found) {
			return nil, nil, true
		}
		return found[0].Func, found[0].File.File, false
	}
	o.MapsElsewhere = func() bool {
		return len(program.LinkedWithDirective(ctx, "target data"))+len(program.LinkedWithDirective(ctx, "target enter")) > 0
	}
	return o
}

// agree reports whether some definitions are copies of one: they stand at the same place in files of the same text,
// whose headers and modules have the same texts too.
func agree(all []project.Definition) bool {
	return !slices.ContainsFunc(all[1:], func(d project.Definition) bool {
		return d.Func.NameSpan != all[0].Func.NameSpan || d.File.Source.Text() != all[0].File.Source.Text() ||
			!slices.Equal(importedTexts(d.File.Host), importedTexts(all[0].File.Host))
	})
}

func importedTexts(f *host.File) (texts []string) {
	for line := range f.AllImports() {
		if imported := line.File(); imported != nil {
			texts = append(texts, imported.Source.Text())
		}
	}
	return texts
}

// isExternal reports whether any file can call a procedure by its plain name.
func isExternal(f *host.Func) bool {
	isStatic := func(d *host.Decl) bool { return d.Kind == host.FuncName && d.Has(host.Save) }
	return f.Outer == nil && f.Qualifier == "" && f.Kind == host.Procedure && !slices.ContainsFunc(f.Stmt.Decls, isStatic)
}

// takes reports whether a procedure can be called with so many arguments.
func takes(f *host.Func, arguments int) bool {
	return arguments == len(f.Params) || f.Variadic || f.Stmt.Lang().IsFortran() && arguments < len(f.Params)
}
