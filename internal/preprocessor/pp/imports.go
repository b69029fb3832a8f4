package pp

import (
	"context"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// This file serves those who read a header for its declarations, as a file of its own.

// Included is a header that a line of the file, or an option, asks for.
type Included struct {
	Name        string
	Span        source.Span // zero for an option
	Cond        *host.Cond
	Path        string // empty if it is missing or has Rivals
	Shown, Text string // the name of that file in diagnostics, and what it holds
	Guessed     bool
	Rivals      []string // as in [host.Import]
}

func (s *State) noteIncluded(f found, in inclusion) {
	if s.search == nil || f.header == nil && IsStandardHeader(in.name) {
		return
	}
	included := Included{Name: in.name, Span: in.span, Cond: (*host.Cond)(in.cond)}
	if in.name == "" { // No macro in sight spells it.
		included.Name = strings.TrimSpace(s.file.Slice(in.span))
	}
	if f.header != nil {
		included.Path, included.Shown, included.Text, included.Guessed = f.header.path, f.header.shown, f.header.text, in.guess != nil
	}
	for _, rival := range f.rivals {
		included.Rivals = append(included.Rivals, rival.shown)
	}
	s.included = append(s.included, included)
}

// maxLightLines bounds the preprocessor lines behind an include that a light walk follows.
const maxLightLines = 400

// passesOver reports whether a header's macros are left out. Each header of a large project leads to most of the
// others, so to replay those for each would cost the square of their number.
func (s *State) passesOver(h *header) bool {
	return s.light && s.search.heavy.get(s.ctx, h, func() bool {
		reached, _ := s.search.reach(s.ctx, []*header{h})
		lines := 0
		for _, h := range reached {
			lines += len(h.lines)
		}
		return lines > maxLightLines
	})
}

// Included returns the headers that have been asked for so far, but for the standard ones. Do not change the list.
func (s *State) Included() []Included { return s.included }

// Attach lets the file answer for the macros so far, before the walk has ended.
func (s *State) Attach(file *host.File) {
	side.Of(file).Preprocessor, s.arena = &macros{state: s}, side.Of(file).Arena
}

// Restate turns the condition of a header's line, which speaks of the macros as they were when the header was
// entered, into one of this file, whose #include line starts at the given place and has the condition under.
func (m *macros) Restate(c *host.Cond, at source.Pos, under *host.Cond) *host.Cond {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.state
	around, spent := s.consults, s.spent
	defer func() { s.consults, s.spent = around, spent }()
	known := cond.NewSearch(func(name string) bool { return s.lookup(name) != nil })
	return (*host.Cond)(cond.Substitute((*cond.Expr)(c), func(atom *cond.Expr) *cond.Expr {
		if !known.Finds(atom) {
			return atom
		}
		return s.expression(&line{kind: lineIf, rest: cond.String(atom)}, view{(*cond.Expr)(under), at - 1})
	}))
}

func (m *macros) Undefines(name string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.state.lookup(name)
	return e != nil && slices.ContainsFunc(e.records, func(r record) bool { return r.macro == nil })
}

// declaresVariant is a quick test of a text for a declare variant directive, which errs towards yes.
func declaresVariant(file *source.File) bool {
	text := file.Text()
	if file.Lang().IsFortran() {
		return strings.Contains(text, "$") && strings.Contains(strings.ToLower(text), "variant")
	}
	for {
		before, after, found := strings.Cut(text, "variant")
		if !found || strings.HasSuffix(strings.TrimRight(before, "_\\ \t\r\n"), "declare") {
			return found
		}
		text = after
	}
}

// HeadersMatter reports whether a C or C++ file may need reading for its headers' sake, though it has no directive:
// one of them declares variants, or cannot be told from a namesake that may make directives.
func HeadersMatter(ctx context.Context, file *source.File, path string, cfg Config, cache *Cache) bool {
	s := cache.searchFor(ctx, cfg, false)
	if s == nil {
		return false
	}
	for _, name := range cfg.Includes {
		if s.matters(ctx, s.find(ctx, "", "/"+name, true)) {
			return true
		}
	}
	for name, quoted := range includedNames(file.Text()) {
		if name != "" && s.matters(ctx, s.find(ctx, dirOf(path), name, quoted)) {
			return true
		}
	}
	return false
}

// MayDeclareVariants is like [HeadersMatter] for one file that this one includes.
func (s *State) MayDeclareVariants(name string, quoted bool) bool {
	return s.search != nil && s.search.matters(s.ctx, s.search.find(s.ctx, s.dir, name, quoted))
}

func (s *search) matters(ctx context.Context, f found) bool {
	if f.header == nil {
		return slices.ContainsFunc(f.rivals, func(h *header) bool { return len(h.makers) > 0 || h.variants })
	}
	return f.header.variants || len(f.header.includes) > 0 && s.surveyOf(ctx, f.header).variants
}
