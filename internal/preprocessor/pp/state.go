// Package pp is a preprocessor that reads every #if arm.
//
// A skimmer walks a file's text once. It hands each "#" line to [State.Line], asks [State.Cond] and
// [State.Dead] about the text between them, calls [State.Expand] where macros matter, and ends with
// [State.Finish].
//
// Each #define and #undef is kept with its condition and its place, so a name can be looked up as of any place
// and under any condition. An included header is only noted at first. Its lines are replayed once a name that
// it may define is asked for, which for most files is never.
package pp

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// Config holds what a compiler's command line would say. Paths are names in the [Cache]'s file system.
type Config struct {
	Defines     []string // "NAME", "NAME=VALUE" or "F(x)=VALUE"
	Undefines   []string // these win over Defines
	IncludeDirs []string
	Includes    []string // read before the file, as by -include
	Root        string   // the project's root, below which a header is sought by its ending; "" for none
	// Certain makes no assumption. A macro whose definition is assumed stays a name, with the flag
	// [source.Unsettled], and a test of one that a guessed header changes stays open.
	Certain bool
	// Light leaves out the macros of an include that leads to very many, so tests of those stay open.
	Light  bool
	Logger *slog.Logger
}

// State is the preprocessor's state during one walk of a file.
type State struct {
	outlined map[string]bool // the macros whose uses have needed an outline; nil if none may be made

	spare [][]source.Token         // see [State.buffer]
	made  arena.Slab[source.Token] // the tokens of readings

	ctx     context.Context
	file    *source.File
	path    string
	dir     string
	logger  *slog.Logger
	search  *search
	dialect dialect

	table
	includes
	assumed
	onChoice func(name string, e *entry) // is told of each macro that an expansion meets
	nest     nest
	started  bool               // a line that rules out an include guard has been seen
	header   bool               // the file is a header
	spent    [ForDetail + 1]int // the work that macro expansions have done
	imported bool               // see [State.AsImported]
	atoms    int                // versions handed out
	scratch  []source.Token
	marks    []lineMark
	faults   source.Diagnostics
	cuts     []host.Cut
}

// Places that come before all of the file's text.
const (
	atPredefined source.Pos = iota - 3
	atOptions
	atForced
)

// New starts a walk of the file, whose name in the cache's file system is name ("" if it has none).
func New(ctx context.Context, file *source.File, name string, cfg Config, cache *Cache) *State {
	s := &State{ctx: ctx, file: file, path: name, dir: dirOf(name), logger: cfg.Logger, dialect: dialectOf(file)}
	s.certain, s.light = cfg.Certain, cfg.Light
	s.search = cache.searchFor(ctx, cfg, s.dialect == dialectFortran)
	s.header = source.IsHeader(file.Name())
	s.predefine()
	if len(cfg.Defines)+len(cfg.Undefines) > 0 {
		s.postpone(optionsHeader(cfg), inclusion{at: atOptions})
	}
	for _, name := range cfg.Includes {
		s.include(s.search.find(s.ctx, "", "/"+name, true), inclusion{at: atForced, name: name})
	}
	return s
}

// dialect is what decides the predefined macros.
type dialect uint8

const (
	dialectEither dialect = iota // a .h file may be compiled as either
	dialectC
	dialectCPP
	dialectFortran
)

func dialectOf(file *source.File) dialect {
	switch lang, isSource := source.LangOf(file.Name()); {
	case file.Lang().IsFortran():
		return dialectFortran
	case lang == 0 && isSource:
		return dialectEither
	case file.Lang() == source.C:
		return dialectC
	}
	return dialectCPP
}

func (s *State) predefine() {
	s.record("_OPENMP", record{macro: predefined, at: atPredefined})
	if s.dialect != dialectFortran {
		s.record("__STDC__", record{macro: predefined, at: atPredefined})
	}
	if s.dialect == dialectCPP {
		s.record("__cplusplus", record{macro: predefined, at: atPredefined})
	} else if s.dialect != dialectEither {
		s.record("__cplusplus", record{at: atPredefined})
	}
}

// Event says what a "#" line does to the nest of conditionals. If and Endif always pair up, also in dead
// text, but for an If that the file leaves open; a stray #else or #endif is Other.
type Event uint8

// The events.
const (
	Other   Event = iota
	If            // #if, #ifdef or #ifndef opens a first arm
	Elif          // the next arm begins
	Else          // the last arm begins
	Endif         // the last arm ends
	Pragma        // any #pragma but "once", which the skimmer reads itself
	Include       // an #include in live text
)

// Line handles one whole "#" line, from the "#" to before the newline that ends it, with any splices and
// comments. Call it for every such line in order, in dead text too. An include guard's lines are Other.
func (s *State) Line(span source.Span) Event {
	l := parseLine(s.file, span)
	first := !s.started
	s.started = s.started || l.kind != linePragma && l.kind != lineOnce
	switch {
	case first && s.opensGuard(&l):
		s.nest.frames = append(s.nest.frames, frame{opening: span, guard: true})
		return Other
	case l.kind.isConditional():
		return s.conditional(&l)
	case l.kind == linePragma:
		return Pragma
	case s.Dead():
		s.skip(&l, s.nest.guess)
		return Other
	}
	switch l.kind {
	case lineInclude:
		s.includeLine(&l)
		return Include
	case lineOnce:
		s.record(onceName(s.path), record{macro: predefined, at: span.Start})
	case lineMarker:
		s.mark(&l)
	case lineDefine, lineUndef, linePush, linePop:
		s.catchUp(l.name)
		s.change(&l, &s.nest, span.Start)
	}
	if l.kind == linePush || l.kind == linePop {
		return Pragma
	}
	return Other
}

// opensGuard reports whether the file's first line is that of an include guard that no option has settled.
func (s *State) opensGuard(l *line) bool {
	if s.certain && !s.header { // nothing includes the file twice, so its test is there for -D
		return false
	}
	name := l.guardName()
	return name != "" && guardOf(s.file) == name && s.lookup(name) == nil
}

// conditional handles a line from #if to #endif, and reports one that has no place.
func (s *State) conditional(l *line) Event {
	var top frame
	if n := len(s.nest.frames); n > 0 {
		top = s.nest.frames[n-1]
	}
	switch event := l.kind.event(); {
	case event == If:
	case len(s.nest.frames) == 0, top.guard && event != Endif:
		s.report(l.span, source.Error, codes.UnbalancedConditional, "#%s has no #if", l.keyword)
		return Other
	case top.sawElse && event != Endif:
		s.report(l.span, source.Error, codes.UnbalancedConditional, "#%s comes after the #else of its #if", l.keyword)
	}
	s.step(&s.nest, l, l.span.Start)
	if l.kind == lineEndif && top.guess.header != nil {
		s.tests = append(s.tests, assumedTest{top.opening.Union(l.span), top.guess})
	}
	if top.guard && l.kind == lineEndif {
		return Other
	}
	return l.kind.event()
}

// mark notes a #line directive or a line marker.
func (s *State) mark(l *line) {
	tokens := scan.Tokens(nil, l.rest, l.span.End-source.Pos(len(l.rest)), source.C)
	if readings := s.Expand(tokens); len(readings) == 1 {
		tokens = readings[0].Tokens
	}
	if len(tokens) == 0 {
		return
	}
	number, err := strconv.ParseInt(tokens[0].Text, 10, 32)
	if err != nil {
		return
	}
	mark := lineMark{End: l.span.End, File: s.file.Name(), Line: int(number)}
	if len(tokens) > 1 && tokens[1].Kind == source.String {
		if mark.File, err = strconv.Unquote(tokens[1].Text); err != nil {
			mark.File = strings.Trim(tokens[1].Text, `"`)
		}
	} else if len(s.marks) > 0 {
		mark.File = s.marks[len(s.marks)-1].File
	}
	s.marks = append(s.marks, mark)
}

// Cond returns the condition of the text that follows. It is the same pointer for all of one arm.
func (s *State) Cond() *host.Cond { return (*host.Cond)(s.nest.cond) }

// Dead reports whether the text that follows is never compiled.
func (s *State) Dead() bool { return s.nest.cond == cond.False() }

// Blind reports whether a macro may be out of sight: the file is a header, or a quoted include was not found.
func (s *State) Blind() bool { return s.header || len(s.blindAt) > 0 }

// Finish ends the walk, and lets the file answer for its macros and #line directives.
func (s *State) Finish(file *host.File) {
	if n := len(s.nest.frames); n > 0 && s.ctx.Err() == nil {
		s.report(s.nest.frames[n-1].opening, source.Error, codes.UnbalancedConditional, "this conditional has no #endif")
	}
	s.nest = nest{}
	// What is asked later must not depend on a context that has served its purpose.
	s.ctx = context.WithoutCancel(s.ctx)
	s.Attach(file)
	for _, cut := range s.cuts {
		side.Of(file).Cuts.Add(cut)
	}
	if s.passedOver {
		side.Of(file).ExceededLines = maxLightLines
	}
}

// Diagnostics returns the faults found so far.
func (s *State) Diagnostics() source.Diagnostics { return slices.Clip(s.faults) }

func (s *State) report(span source.Span, severity source.Severity, code, format string, args ...any) {
	s.faults = append(s.faults, source.Diagnostic{
		File: s.file, Span: span, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...),
	})
}

// validPath returns a name as a file system wants it, or "" if it leads outside.
func validPath(name string) string {
	if fs.ValidPath(name) {
		return name
	}
	if name = path.Clean(strings.TrimLeft(name, "/")); fs.ValidPath(name) {
		return name
	}
	return ""
}
