// Package cskim skims C and C++: it builds the tree of package host in one pass over a file's text.
//
// The lexer (lex.go) drives the preprocessor, and hands the parser directives and the borders of #if arms as
// tokens. The parser never backs up. It gathers a statement's own tokens (head.go) and then decides what they
// are. The same parser reads every level of a file, since an included fragment may hold bare statements.
// Host code gets no syntax errors: what cannot be read is Opaque or Partial.
package cskim

import (
	"context"
	"fmt"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/pp"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Options adjusts a skim.
type Options struct {
	// OnlyOpenMP leaves out what no directive can depend on: all of a file that has none, and the bodies of
	// most functions that have none.
	OnlyOpenMP bool
	// DirectiveMacros, if not nil, names the macros from outside the file that may make directives, in sorted order.
	DirectiveMacros func() []string
	// Header leaves out the bodies of functions, unless the file has a directive for which calls matter.
	Header bool
	// HeadersMatter, if not nil, is asked with OnlyOpenMP whether all of the file must be read for its headers' sake.
	HeadersMatter func() bool
	// Import, if not nil, makes the import of a header. Headers indexes those files, and is nil if the skim must not
	// wait for them.
	Import  func(pp.Included) *host.Import
	Headers *host.Headers
	// Arena is where the tree is built.
	Arena *arena.Arena
}

// Skim reads a C or C++ file. Unless it can leave all of that out, it starts the preprocessor, and finishes it. If ctx
// ends, so does the tree.
func Skim(ctx context.Context, file *source.File, start func() *pp.State, opts Options) (*host.File, source.Diagnostics) {
	out := &host.File{Source: file, Headers: opts.Headers}
	out.Scope, side.Of(out).Arena = &host.Scope{File: out}, opts.Arena
	survey := surveyOf(file.Text(), opts.DirectiveMacros)
	if opts.OnlyOpenMP {
		headersMatter := opts.HeadersMatter != nil && opts.HeadersMatter()
		if !headersMatter && survey.isEmpty() {
			return out, nil
		}
		survey.calls, out.ImportsNoVariants = survey.calls || headersMatter, !headersMatter
	}
	state := start()
	p := &parser{ctx: ctx, file: out, pp: state, text: file.Text(), cpp: file.Lang() == source.CPP}
	p.onlyOpenMP, p.header, p.survey, p.importOf = opts.OnlyOpenMP || opts.Header, opts.Header, survey, opts.Import
	if opts.Header {
		state.AsImported()
	}
	if p.outlines = out.ImportsNoVariants && !survey.calls; p.outlines {
		state.AllowOutlines()
	}
	room := workspaces.Get().(*workspace)
	defer workspaces.Put(room)
	p.arena, p.workspace = opts.Arena, *room
	defer func() { *room = p.emptied() }()
	p.scope, p.level = out.Scope, inNamespace
	p.quiet = p.isQuiet()
	p.lineStart = true
	state.Attach(out)
	p.noteImports(source.Span{})
	p.advance()
	p.fragment()
	out.Stmts = p.takeItems(0, nil)
	state.Finish(out)
	return out, append(p.diagnostics, state.Diagnostics()...)
}

// parser is the state of one skim.
type parser struct {
	ctx         context.Context
	file        *host.File
	pp          *pp.State
	outlines    bool // no call matters, so large macros need not be expanded whole
	text        string
	cpp         bool
	diagnostics source.Diagnostics

	onlyOpenMP  bool
	header      bool // see [Options.Header]
	survey      survey
	unskippable int // no expression that starts before this place is worth another try
	refusedEnd  int // of the last macro call that was over a limit; the calls inside it would be, one after another
	plainEnd    int // of the last macro call whose arguments have no OpenMP; nor have those of the calls inside it
	idleEnd     int // of the last function that has no directive

	importOf func(pp.Included) *host.Import
	included int // how many of the preprocessor's included headers have been dealt with

	nodes
	workspace
	lexer
	tree
	names
	conditionals

	nesting int  // of statements
	refused bool // the limit on nesting was reported
}

func (p *parser) refuse(span source.Span, format string, args ...any) {
	p.diagnostics = append(p.diagnostics, source.Diagnostic{
		File: p.file.Source, Span: span, Severity: source.Error, Code: limit.Code, Message: fmt.Sprintf(format, args...),
	})
}
