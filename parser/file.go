package parser

import (
	"context"
	"fmt"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/syntax"
	"github.com/ompfront/ompfront/parser/internal/cskim"
	"github.com/ompfront/ompfront/parser/internal/fskim"
	"github.com/ompfront/ompfront/parser/internal/region"
	"github.com/ompfront/ompfront/source"
)

// ParseFile parses the content of a file. It follows no includes; a [Loader] does, and can be cancelled.
//
// The tree is never nil, and its Diagnostics hold the warnings too. If there is an error among them, they are
// also returned as the error, a [source.Diagnostics].
func ParseFile(name string, content []byte, opts Options) (*ast.File, error) {
	return new(Loader).ParseSource(context.Background(), source.NewFile(name, string(content), opts.Lang), "", opts)
}

func (l *Loader) parseSource(ctx context.Context, file *source.File, path string, opts Options, memory *arena.Arena) (*ast.File, error) {
	switch {
	case len(file.Content()) > limit.FileBytes:
		return refused(file, limit.Code, fmt.Sprintf("the file is larger than %d MiB", limit.FileBytes>>20))
	case file.IsUnmarkedUTF16():
		return refused(file, codes.Syntax, "the file looks like UTF-16, but has no byte order mark; save it as UTF-8, or with the mark")
	}
	config, headers := opts.config(), l.cache()
	var state *pp.State // nil if the file is passed over
	start := func() *pp.State {
		state = pp.New(ctx, file, path, config, headers)
		return state
	}
	macros := func() []string { return pp.DirectiveMacros(ctx, file, path, config, headers) }
	var code *host.File
	var found source.Diagnostics
	if file.Lang().IsFortran() {
		code, found = fskim.Skim(ctx, file, start(), fskim.Options{
			OnlyOpenMP: opts.OnlyOpenMP, FixedLineLength: opts.FixedLineLength, Preprocess: opts.Preprocess,
			DirectiveMacros: macros, Library: l.library(), Path: path, Config: config, Arena: memory,
		})
		found = append(found, state.Diagnostics()...)
	} else {
		skim := cskim.Options{OnlyOpenMP: opts.OnlyOpenMP, DirectiveMacros: macros, Arena: memory}
		if headers != nil {
			set := l.headerSet(file.Lang(), opts)
			skim.Import, skim.Headers = set.importOf, &set.index
			skim.HeadersMatter = func() bool { return pp.HeadersMatter(ctx, file, path, config, headers) }
		}
		code, found = cskim.Skim(ctx, file, start, skim)
	}
	if state != nil {
		found = append(found, ambiguousIncludes(file, state.Included())...)
	}
	code.NoAssumptions = opts.certain
	certain := func(ctx context.Context) (*ast.File, error) {
		opts := opts
		opts.certain, opts.Logger = true, nil
		f, _ := l.parseSource(ctx, file, path, opts, nil) // its faults are in its diagnostics
		return f, ctx.Err()
	}
	f := region.Build(ctx, code, found, syntax.Options{Std: opts.Std, FixedLineLength: opts.FixedLineLength}, certain)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	side.Of(f).Reparse = l.reparser(path, opts)
	if opts.Logger != nil {
		trace(ctx, opts.Logger, f)
	}
	return f, f.Diagnostics.Err()
}

// reparser returns the function behind [ast.File.Reparse].
func (l *Loader) reparser(path string, opts Options) func(*source.File, *arena.Arena) *ast.File {
	return func(file *source.File, memory *arena.Arena) *ast.File {
		opts := opts
		opts.OnlyOpenMP, opts.Logger = false, nil
		f, _ := l.parseSource(context.Background(), file, path, opts, memory) // the tree holds the errors
		return f
	}
}

// refused returns the empty tree of a file that cannot be read, and the reason.
func refused(file *source.File, code, message string) (*ast.File, error) {
	f := &ast.File{Source: file, Host: &host.File{Source: file}}
	f.Host.Scope = &host.Scope{File: f.Host}
	f.Diagnostics = source.Diagnostics{{
		File: source.NewFile(file.Name(), "", file.Lang()), Severity: source.Error, Code: code, Message: message,
	}}
	return f, f.Diagnostics
}
