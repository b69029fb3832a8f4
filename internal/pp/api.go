// Package pp is a preprocessor that reads every #if arm.
//
// A skimmer walks a file's text once. It hands each "#" line to [State.Line], asks [State.Cond] and
// [State.Dead] about the text between them, calls [State.Expand] where macros matter, and ends with
// [State.Finish].
package pp

import (
	"context"
	"io/fs"
	"log/slog"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// Config holds what a compiler's command line would say. Paths are names in the [Cache]'s file system.
type Config struct {
	Defines     []string // "NAME", "NAME=VALUE" or "F(x)=VALUE"
	Undefines   []string
	IncludeDirs []string
	Includes    []string // read before the file, as by -include
	Root        string   // the project's root, below which a header is sought by its ending; "" for none
	Logger      *slog.Logger
}

// Cache holds the headers of one run. It is safe for parallel use. A nil Cache finds no header.
type Cache struct{}

// NewCache returns a cache over fsys, which may be nil. If display is not nil, it turns a header's path into
// the name that diagnostics show.
func NewCache(fsys fs.FS, display func(path string) string) *Cache { return &Cache{} }

// DirectiveMacros returns the names of the macros that may make a directive and that come from the options or
// from the headers that the file includes. It is the prefilter's question, and needs no walk.
func DirectiveMacros(ctx context.Context, file *source.File, path string, cfg Config, cache *Cache) []string {
	return nil
}

// State is the preprocessor's state during one walk of a file.
type State struct{}

// New starts a walk of the file, whose name in the cache's file system is path ("" if it has none).
func New(ctx context.Context, file *source.File, path string, cfg Config, cache *Cache) *State {
	return &State{}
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
	Endif         //
	Pragma        // any #pragma but "once", which the skimmer reads itself
	Include       // an #include in live text
)

// Line handles one whole "#" line, from the "#" to before the newline that ends it, with any splices and
// comments. Call it for every such line in order, in dead text too. An include guard's lines are Other.
func (s *State) Line(span source.Span) Event { return Other }

// Cond returns the condition of the text that follows. It is the same pointer for all of one arm.
func (s *State) Cond() *host.Cond { return nil }

// Dead reports whether the text that follows is never compiled.
func (s *State) Dead() bool { return false }

// Blind reports whether a macro may be out of sight: the file is a header, or a quoted include was not found.
func (s *State) Blind() bool { return false }

// Finish ends the walk, and sets the file's Macros and Marks.
func (s *State) Finish(file *host.File) {}

// Diagnostics returns the faults found so far.
func (s *State) Diagnostics() source.Diagnostics { return nil }

// Reading is what some tokens become under one choice among the definitions of their macros.
type Reading struct {
	Tokens []source.Token
	Cond   *host.Cond // the whole condition: State.Cond itself if there is only one reading
	Macros []source.MacroUse
}

// Expand replaces the macros in tokens. It returns nil, without allocating, if there is none to replace. After
// a refusal, which it reports, it returns the tokens unchanged as the only reading.
//
// In Fortran a sentinel that a macro makes is one Punct token "!$omp" (or "!$"), in the source's letter case.
func (s *State) Expand(tokens []source.Token) []Reading { return nil }

// ExpandUnder is like Expand for tokens whose condition is narrower than Cond, or no longer the current one.
func (s *State) ExpandUnder(tokens []source.Token, under *host.Cond) []Reading { return nil }

// Shape is a set of facts about a name, true of some definition that is visible now.
type Shape uint8

// The facts. The zero Shape means that the name is no macro.
const (
	Macro          Shape = 1 << iota
	FunctionLike         // it takes arguments
	MakesDirective       // it may make a pragma, an OpenMP attribute or a sentinel, perhaps through other macros
	MakesStatement       // it may make a statement's head, as "for (...)" is, or unbalanced braces
)

// Shape tells what a name stands for. It is cheap enough to ask for every identifier.
func (s *State) Shape(name string) Shape { return 0 }

// Quiet reports whether no macro so far has MakesDirective, so that text may be skipped without asking Shape.
func (s *State) Quiet() bool { return true }
