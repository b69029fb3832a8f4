// Package cgolint offers ompfront's linter as a go/analysis [Analyzer], for Go packages that use OpenMP through cgo.
//
// It checks the preamble of each file that imports "C", and the package's C, C++ and Fortran files. It takes
// -D, -U and -I from the package's #cgo lines that have no build constraint, and the rest from .ompfront.toml.
package cgolint

import (
	"cmp"
	"context"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/ompfront/ompfront/internal/compiledb"
	"github.com/ompfront/ompfront/internal/config"
	"github.com/ompfront/ompfront/lint"
	"github.com/ompfront/ompfront/parser"
	"github.com/ompfront/ompfront/source"
)

// Analyzer reports what "ompfront check" would. A finding's category is its code.
var Analyzer = &analysis.Analyzer{
	Name:             "openmp",
	Doc:              "check the OpenMP directives in cgo preambles and in a package's C, C++ and Fortran files",
	URL:              "https://pkg.go.dev/github.com/ompfront/ompfront/cgolint",
	Run:              run,
	RunDespiteErrors: true,
}

func run(pass *analysis.Pass) (any, error) {
	files, flags, err := sourcesOf(pass)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(files[0].Name()))
	if err != nil {
		return nil, err
	}
	project, err := new(config.Finder).Find(dir)
	if err != nil {
		return nil, err
	}
	c := checker{pass: pass, dir: dir, project: project, flags: flags, added: map[*source.File]*token.File{}}
	c.volume = filepath.VolumeName(dir) + string(filepath.Separator)
	c.loader = &parser.Loader{FS: os.DirFS(c.volume), Name: func(path string) string { return filepath.Join(c.volume, path) }}
	for _, file := range files {
		if err := c.check(file); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// checker checks one package.
type checker struct {
	pass        *analysis.Pass
	dir, volume string
	project     config.Project
	flags       cgoFlags
	loader      *parser.Loader
	added       map[*source.File]*token.File
}

// paths turns absolute names into those of the loader's file system.
func (c *checker) paths(names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.ToSlash(strings.TrimPrefix(name, c.volume))
	}
	return paths
}

func (c *checker) check(file *source.File) error {
	ctx, cfg := context.Background(), c.project.Config
	flags := compiledb.ParseFlags(c.dir, c.flags.of(file.Lang()))
	tree, err := c.loader.ParseSource(ctx, file, c.paths(filepath.Join(c.dir, filepath.Base(file.Name())))[0], parser.Options{
		Std: cfg.Std, FixedLineLength: cmp.Or(flags.FixedLineLength, cfg.FixedLineLength), OnlyOpenMP: true,
		Defines: slices.Concat(flags.Defines, cfg.Define), Undefines: slices.Concat(flags.Undefines, cfg.Undefine),
		IncludeDirs: c.paths(slices.Concat(flags.IncludeDirs, cfg.Include)...), Includes: c.paths(flags.Includes...),
		Root: c.paths(cmp.Or(c.project.Root, c.dir))[0],
	})
	if tree == nil {
		return err
	}
	found, err := lint.Check(ctx, tree, lint.Options{
		Std: cfg.Std, Compiler: cfg.Compiler, Throws: cfg.Throws, Select: cfg.Select, Ignore: cfg.Ignore,
	})
	for _, d := range found {
		c.pass.Report(c.convert(d))
	}
	return err
}

func (c *checker) convert(d source.Diagnostic) analysis.Diagnostic {
	out := analysis.Diagnostic{Category: d.Code, Message: d.Message + " [" + d.Code + "]"}
	out.Pos, out.End = c.place(d.File, d.Span)
	for _, r := range d.Related {
		pos, end := c.place(cmp.Or(r.File, d.File), r.Span)
		out.Related = append(out.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: r.Message})
	}
	if d.Fix == nil || !d.Fix.Safe || d.File.Text() != d.File.Content() {
		return out
	}
	fix := analysis.SuggestedFix{Message: d.Fix.Message}
	for _, edit := range d.Fix.Edits {
		if filepath.Ext(d.File.Name()) == ".go" && strings.Contains(edit.Text+d.File.Slice(edit.Span), "\n") {
			return out // it would not keep the comment's marks
		}
		pos, end := c.place(d.File, edit.Span)
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(edit.Text)})
	}
	out.SuggestedFixes = []analysis.SuggestedFix{fix}
	return out
}

// place gives a span in the pass's file set, to which it adds the file.
func (c *checker) place(file *source.File, span source.Span) (pos, end token.Pos) {
	added := c.added[file]
	if added == nil {
		added = c.pass.Fset.AddFile(file.Name(), -1, len(file.Content()))
		added.SetLinesForContent([]byte(file.Content()))
		c.added[file] = added
	}
	return added.Pos(file.Position(span.Start).Offset), added.Pos(file.Position(span.End).Offset)
}
