package pp

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/internal/codes"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// includes is the part of a [State] that concerns headers.
type includes struct {
	light      bool // see [Config.Light]
	passedOver bool // light mode has left out the macros of some header
	included   []Included
	pending    []postponed
	reached    []*header        // those that the file itself includes, and those that macros spell
	surveyed   *survey          // of all those
	admitted   map[request]bool // the unusual includes in those, by the path of the header that has them
	blindAt    []source.Pos     // the includes through which a quoted one was not found
	open       []opened         // the headers that are being replayed
	deepest    int              // the most that were
	replayed   map[*header]bool
	repeated   int  // the lines that were replayed for a second time or more
	evaluated  int  // the lines that were replayed, and that no effect has spared
	refused    bool // the replay of the current inclusion has hit a limit
	recording  *effect
}

// inclusion is an include in the file itself. All that its headers do counts as done there.
type inclusion struct {
	at    source.Pos
	span  source.Span
	name  string
	cond  *cond.Expr
	guess *header // the guessed header on whose word the current header is read, if any
}

type postponed struct {
	header *header
	inclusion
}

type opened struct {
	header *header
	cond   *cond.Expr
}

const (
	// maxRepeated bounds the header lines that one file replays for a second time or more: headers with no guard
	// can include each other exponentially often.
	maxRepeated = 500_000
	// maxEntries bounds the different conditions under which one guarded header is replayed.
	maxEntries = 4
	// recentHeaders is how far back a header is sought that the file includes again.
	recentHeaders = 256
)

// dirOf returns the folder of a file, or "" if it has no name.
func dirOf(name string) string {
	if i := strings.LastIndexByte(name, '/'); i > 0 && fs.ValidPath(name) {
		return name[:i]
	} else if name == "" {
		return ""
	}
	return path.Dir(name)
}

func (s *State) includeLine(l *line) {
	in := inclusion{at: l.span.Start, span: l.span, cond: s.nest.cond}
	for _, r := range s.requests(l, in.cond, in.at) {
		f := s.search.find(s.ctx, s.dir, r.name, r.quoted)
		in.name, in.cond, in.guess = r.name, r.cond, cmp.Or(s.nest.guess, r.guess, f.guess())
		s.nest.unseen = s.nest.unseen || s.isUnseen(f)
		s.include(f, in)
	}
}

// wanted is a file that an #include names.
type wanted struct {
	name   string
	quoted bool
	cond   *cond.Expr
	guess  *header // the guessed header whose macro spells it
}

// isUnseen reports whether what an include does is taken to be out of sight.
func (s *State) isUnseen(f found) bool { return f.header == nil || f.guessed && s.certain }

// requests returns the files that an #include may name. One that no visible macro spells counts as quoted,
// and is never found.
func (s *State) requests(l *line, under *cond.Expr, at source.Pos) []wanted {
	if l.name != "" {
		return []wanted{{l.name, l.quoted, under, nil}}
	}
	around := s.consults
	s.consults = guess{}
	readings, _ := s.readings(scan.Tokens(nil, l.rest, 0, source.CPP), view{under, at}, inText)
	guessed := s.consults.header
	s.consults = around
	var all []wanted
	for _, r := range readings {
		var text strings.Builder
		for _, t := range r.Tokens {
			text.WriteString(t.Text)
		}
		name, quoted := headerName(text.String())
		all = append(all, wanted{name, quoted || name == "", cond.And(under, (*cond.Expr)(r.Cond)), guessed})
	}
	if all == nil {
		return []wanted{{"", true, under, nil}}
	}
	return all
}

func (s *State) include(f found, in inclusion) {
	switch s.noteIncluded(f, in); {
	case !s.admit(f, in.name, in):
	case s.passesOver(f.header):
		s.passedOver = true
	default:
		s.postpone(f.header, in)
	}
}

// admit reports whether a header was read, and notes what follows if it was not.
func (s *State) admit(f found, name string, in inclusion) bool {
	if s.logger != nil {
		where := ""
		if f.header != nil {
			where = f.header.path
		}
		s.logger.LogAttrs(s.ctx, slog.LevelDebug-4, "include",
			slog.String("file", s.file.Name()), slog.String("name", name), slog.String("found", where))
	}
	if errors.Is(f.err, errTooLarge) {
		s.report(in.span, source.Error, limit.Code, "the included file %q is not read: %v", name, f.err)
	} else if f.err != nil {
		s.report(in.span, source.Warning, codes.UnreadableInclude, "the included file %q is not read: %v", name, f.err)
	}
	if f.header == nil || f.guessed {
		if i, has := slices.BinarySearch(s.unseenAt, in.at); !has && !IsStandardHeader(name) {
			s.unseenAt = slices.Insert(s.unseenAt, i, in.at)
		}
	}
	if s.isUnseen(f) && f.quoted {
		if i, has := slices.BinarySearch(s.blindAt, in.at); !has {
			s.blindAt = slices.Insert(s.blindAt, i, in.at)
		}
	}
	return f.header != nil
}

// postpone notes a header, to be replayed when a name that it may change is asked for.
func (s *State) postpone(h *header, in inclusion) {
	if len(h.lines) == 0 {
		return
	}
	s.survey(h, in)
	s.pending = append(s.pending, postponed{h, in})
	// Only a replay can tell which headers these are, and whether they are nested too deep.
	if all := s.surveyed; all.computed || all.cyclic || all.depth > limit.Includes {
		s.replayPending()
	}
}

// survey learns what h and the headers that it includes may do, whatever the conditions.
func (s *State) survey(h *header, in inclusion) {
	if s.surveyed == nil {
		s.surveyed, s.admitted = new(survey), map[request]bool{}
	}
	if slices.Contains(s.reached[max(len(s.reached)-recentHeaders, 0):], h) {
		return
	}
	s.reached = append(s.reached, h)
	s.search.addTo(s.ctx, s.surveyed, h)
	for _, a := range s.surveyed.unusual {
		// A header that is included again does nothing, so it hides nothing that was defined in between.
		if key := (request{from: a.from.path, name: a.name}); !s.admitted[key] || s.surveyed.abridged && a.err == nil {
			s.admitted[key] = true
			s.admit(a.found, a.name, in)
		}
	}
	s.surveyed.unusual, s.surveyed.abridged = s.surveyed.unusual[:0], false
}

// catchUp replays the pending headers if they may change the name.
func (s *State) catchUp(name string) {
	if len(s.pending) > 0 && s.surveyed.names.has(scan.Hash(name)) {
		s.replayPending()
	}
}

func (s *State) replayPending() {
	pending := s.pending
	s.pending = nil
	for _, p := range pending {
		s.refused = false
		s.replay(p.header, p.cond, p.inclusion)
	}
}

func (s *State) replay(h *header, under *cond.Expr, in inclusion) {
	isSmall := len(h.includes) == 0 && len(h.lines) < worthSharing
	switch {
	case s.refused || s.isRedundant(h, under) || s.ctx.Err() != nil:
	case under != nil || isSmall || s.certain || s.surveyed.cyclic || h.path == "" || s.replayed[h]:
		s.replayLines(h, under, in)
	default:
		s.replayShared(h, in)
	}
}

func (s *State) replayLines(h *header, under *cond.Expr, in inclusion) {
	s.evaluated += len(h.lines)
	if s.replayed == nil {
		s.replayed = map[*header]bool{}
	} else if s.replayed[h] {
		s.repeated += len(h.lines)
	}
	if s.replayed[h] = true; len(s.open) >= limit.Includes {
		s.refuseInclude(in, source.Error, "includes are nested more than %d deep", limit.Includes)
		return
	} else if s.repeated > maxRepeated {
		s.refuseInclude(in, source.Note, "the includes repeat more than %d preprocessor lines, so later macros are not seen", maxRepeated)
		return
	}
	s.open = append(s.open, opened{h, under})
	s.deepest = max(s.deepest, len(s.open))
	if s.macros = withRoom(s.macros, len(h.names)); s.recording != nil {
		s.recording.touched = withRoom(s.recording.touched, len(h.names))
	}
	n := nest{cond: under, guess: in.guess}
	for i := range h.lines {
		switch l := &h.lines[i]; {
		case l.kind.isConditional():
			n.readAgain = h.guard != "" && s.isOwnGuard(l, h.lines[i+1:])
			s.step(&n, l, in.at)
		case n.cond == cond.False() && n.guess != in.guess:
			s.skip(l, n.guess)
		case n.cond == cond.False():
		case l.kind == lineInclude:
			s.replayInclude(h, l, &n, in)
		default:
			s.change(l, &n, in.at)
		}
	}
	s.open = s.open[:len(s.open)-1]
}

func (s *State) replayInclude(from *header, l *line, n *nest, in inclusion) {
	for _, r := range s.requests(l, n.cond, in.at) {
		f := s.search.find(s.ctx, from.dir, r.name, r.quoted)
		if l.name == "" {
			s.admitComputed(admitted{f, r.name, from}, in)
		}
		if n.unseen = n.unseen || s.isUnseen(f); f.header != nil {
			in.guess = cmp.Or(n.guess, r.guess, f.guess())
			s.replay(f.header, r.cond, in)
		}
	}
}

// isOwnGuard reports whether a line is the "#ifndef X" before a "#define X", and that very line has first defined X,
// which no other file has changed.
func (s *State) isOwnGuard(l *line, following []line) bool {
	if !l.negated || len(following) == 0 || following[0].kind != lineDefine || following[0].name != l.name {
		return false
	}
	e := s.lookup(l.name)
	own := following[0].macro
	isForeign := func(r record) bool { return r.macro == nil || r.macro.file != own.file }
	return e != nil && e.records[0].macro == own && !slices.ContainsFunc(e.records, isForeign)
}

// admitComputed takes note of a header that macros spell, which no survey has found.
func (s *State) admitComputed(a admitted, in inclusion) {
	if s.recording != nil {
		s.recording.computed = append(s.recording.computed, a)
	}
	if s.admit(a.found, a.name, in) {
		s.survey(a.header, in)
	}
}

// isRedundant reports whether a header's guard keeps it out, or it includes itself under a condition that is
// open, and so may end the cycle.
func (s *State) isRedundant(h *header, under *cond.Expr) bool {
	s.touch(h.guard)
	if e := s.entry(h.guard); h.guard != "" && e != nil {
		for i, r := range slices.Backward(e.records) {
			if r.macro == nil {
				break
			}
			if cond.Brief.Implies(under, r.cond) || len(e.records)-i >= maxEntries && under != nil {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.open, func(o opened) bool { return o.header == h && o.cond != under })
}

func (s *State) refuseInclude(in inclusion, severity source.Severity, why string, most int) {
	s.refused = true
	s.report(in.span, severity, limit.Code, "%q is not read to its end: "+why, in.name, most)
	s.admit(found{quoted: true}, in.name, in)
}
