// Package fskim skims Fortran, in either source form, into the statements, scopes and directives of package host.
//
// It works in four passes. The reader joins lines into statements and directives, and drives the preprocessor.
// The classifier finds each statement's keyword. Balancing chooses among #if arms that cut through constructs.
// The builder then makes the tree and its declarations. A [Library] gives it the modules and included files.
package fskim

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Options says how to skim a file.
type Options struct {
	// OnlyOpenMP gives a file with no statements if its text can hold neither a directive nor a near miss, and it
	// can see no variants. It also leaves out the implicitly typed names of a unit that has no directive.
	OnlyOpenMP bool
	// FixedLineLength is the last column that counts in fixed form. If it is 0 that is column 72, unless the
	// file's statements plainly run past it.
	FixedLineLength int
	// Preprocess, if not nil, overrules the extension on whether the file is preprocessed.
	Preprocess *bool
	// DirectiveMacros is asked, with OnlyOpenMP, for the macros from options and headers that may make a
	// directive. If it is nil, every preprocessed file is skimmed.
	DirectiveMacros func() []string
	// Library, if not nil, gives other files. Those are sought with the file's Path and Config.
	Library *Library
	Path    string
	Config  pp.Config
	// Arena is where the tree is built.
	Arena *arena.Arena
}

// Skim reads a Fortran file. The result is never nil, and is incomplete if ctx ends.
func Skim(ctx context.Context, file *source.File, state *pp.State, opts Options) (*host.File, source.Diagnostics) {
	s := newSkimmer(ctx, file, state, opts)
	if s.file.ImportsNoVariants = !s.maySeeVariants(); opts.OnlyOpenMP && s.file.ImportsNoVariants && !s.hasCandidate() {
		return s.file, nil
	}
	s.skim()
	s.sortMisses()
	return s.file, s.diagnostics
}

// skimmer holds what all passes share.
type skimmer struct {
	ctx         context.Context
	file        *host.File
	text        scan.Fortran
	pp          *pp.State
	opts        Options
	diagnostics source.Diagnostics
	steps       int
	nodes       *nodes
	// declarationsOnly says that the file is read for others, as a module or an include.
	declarationsOnly bool
}

func newSkimmer(ctx context.Context, file *source.File, state *pp.State, opts Options) *skimmer {
	s := &skimmer{ctx: ctx, file: &host.File{Source: file}, pp: state, opts: opts, nodes: &nodes{arena: opts.Arena}}
	s.file.Scope, side.Of(s.file).Arena = &host.Scope{File: s.file}, opts.Arena
	s.text = scan.Fortran{
		Text: file.Text(), Fixed: file.Lang() == source.FortranFixed, Width: opts.FixedLineLength,
		Preprocessed: isPreprocessed(file, opts.Preprocess),
	}
	return s
}

// skim runs all the passes.
func (s *skimmer) skim() *builder {
	var memory arena.Arena // for the items, which the tree does not need
	defer memory.Release()
	return s.build(s.items(&memory))
}

// items runs the passes before the builder's.
func (s *skimmer) items(memory *arena.Arena) []*item {
	if s.text.Fixed && s.text.Width == 0 && hasLongLines(s.text) {
		s.text.Width, s.file.LineLengthGuessed = longWidth(s.text), true
	}
	s.file.FixedLineLength = s.text.Width
	items := s.classify(s.read(memory))
	if s.text.Preprocessed {
		s.pp.Finish(s.file)
	}
	if s.declarationsOnly {
		dropExecutable(items)
	}
	balance(items)
	return items
}

// cancelled looks at the context now and then. Once it has ended, the answer stays yes.
func (s *skimmer) cancelled() bool {
	const every = 1024
	if s.steps%every == 0 && s.ctx.Err() != nil {
		return true
	}
	s.steps++
	return false
}

func (s *skimmer) report(severity source.Severity, code string, span source.Span, format string, args ...any) {
	s.diagnostics = append(s.diagnostics, source.Diagnostic{
		File: s.file.Source, Span: span, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...),
	})
}

// isPreprocessed goes by the option or the extension, as compilers do, and by "#" lines, which only a preprocessor takes.
func isPreprocessed(file *source.File, option *bool) bool {
	ext := path.Ext(file.Name())
	asked := strings.HasPrefix(ext, ".F") || ext == ".fpp" || ext == ".fypp" || ext == ".CUF"
	if option != nil {
		asked = *option
	}
	if asked {
		return true
	}
	text := scan.Fortran{Text: file.Text(), Fixed: file.Lang() == source.FortranFixed}
	if !strings.Contains(text.Text, "#") {
		return false
	}
	for line := range text.Lines() {
		if line.Kind == scan.FortranPreprocessor {
			return true
		}
	}
	return false
}

// hasLongLines reports whether a statement of fixed form runs past column 72 with brackets or operators, which
// no sequence number holds. Such a file compiles only with an option for longer lines.
func hasLongLines(text scan.Fortran) bool {
	for line := range text.Lines() {
		if line.Kind != scan.FortranCode || line.Body.End == line.Span.End {
			continue
		}
		var j scan.Joiner
		tail, _, _ := strings.Cut(text.Text[line.Body.End:line.Span.End], "!")
		touches := strings.TrimSpace(text.Text[max(line.Body.End-2, 0):line.Body.End]) != ""
		if touches && strings.ContainsAny(tail, "(),'\"=") && j.Add(&text, &line).IsZero() {
			return true
		}
	}
	return false
}

// longWidth returns the line length that compilers offer next, or that of the longest line if it is more.
func longWidth(text scan.Fortran) int {
	const tabColumns = 5 // a leading tab stands for up to six columns
	width := 132
	for line := range text.Lines() {
		if (line.Kind == scan.FortranCode || line.Kind == scan.FortranDirective) && line.Span.Len() > width {
			width = line.Span.Len() + tabColumns
		}
	}
	return width
}
