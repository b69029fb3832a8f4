package pp

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/source"
)

// table is the part of a [State] that holds the history of each macro.
type table struct {
	macros  map[string]*entry
	arena   *arena.Arena // of the file, once that is attached
	entries arena.Slab[entry]
	records arena.Slab[record]
	pushed  map[*entry][][]choice // by #pragma push_macro
	// initials has a bit for each name's length under its first byte, which spares most look-ups.
	initials [64]uint32
	ownNoise bool              // some macro of the file itself may make a directive
	shared   map[string]*touch // of an [effect], which counts as made at sharedAt
	sharedAt source.Pos
	skipped  map[string]*header // the names that an arm would change which is dead on the word of a guessed header
	shapes   map[string]Shape   // of every name that a known shape rests on
}

// entry is the history of one name.
type entry struct {
	records []record  // in the order of their places
	first   [1]record // room for records, since most names have one
	active  bool      // it is being expanded
	last    *answer   // of [State.visible]
}

type answer struct {
	defined []choice // see [answer.definitions]
	question
	choices []choice
	guess   *header // a guessed header that they rest on
}

// record is a #define, or with no macro an #undef.
type record struct {
	macro   *macro
	cond    *cond.Expr
	at      source.Pos
	unknown bool    // it is no #undef: what the name stands for is lost
	guess   *header // the guessed header that holds the line, includes it or chose its arm
}

// view is a place in the file, and what is assumed there.
type view struct {
	cond *cond.Expr
	at   source.Pos
}

type question struct {
	cond                    *cond.Expr
	records, blinds, unseen int
	effort                  cond.Effort
}

// choice is one thing that a name may stand for. With no macro it is undefined or, if open, unknown.
type choice struct {
	macro     *macro
	cond      *cond.Expr // what it needs beyond the view
	open      bool
	unsettled bool // it is open because its definition is only assumed
	exposed   bool // a header out of sight may have changed it
	version   int
	guess     *header
}

// initial returns a name's place in [table.initials].
func initial(name string) (set byte, bit uint32) { return name[0] % 64, 1 << (len(name) % 32) }

func (s *State) record(name string, r record) {
	if name != "" {
		e := s.toChange(name)
		e.records = s.records.Append(s.arena, e.records, r)
	}
}

// toChange returns the history of a name, for records to be added to it.
func (s *State) toChange(name string) *entry {
	s.touch(name)
	if _, known := s.shapes[name]; known {
		s.shapes = nil
	}
	if e := s.entry(name); e != nil {
		return e
	}
	return s.newEntry(name)
}

// withRoom returns a map that takes many more entries without growing step by step, which costs more than to add them.
func withRoom[V any](m map[string]V, more int) map[string]V {
	const many = 256
	if more < max(many, len(m)) {
		return m
	}
	larger := make(map[string]V, len(m)+more)
	maps.Copy(larger, m)
	return larger
}

func (t *table) newEntry(name string) *entry {
	if t.macros == nil {
		t.macros = map[string]*entry{}
	}
	e := t.entries.New(t.arena)
	t.macros[name], e.records = e, e.first[:0]
	set, bit := initial(name)
	t.initials[set] |= bit
	return e
}

// lookup returns the history of a name, or nil if it has none.
func (s *State) lookup(name string) *entry {
	if name == "" {
		return nil
	}
	s.catchUp(name)
	s.touch(name)
	if set, bit := initial(name); s.initials[set]&bit == 0 {
		return nil
	}
	return s.entry(name)
}

// change carries out a line that changes a macro.
func (s *State) change(l *line, n *nest, at source.Pos) {
	under := n.cond
	if l.kind == lineDefine || l.kind == lineUndef {
		s.ownNoise = s.ownNoise || len(s.open) == 0 && l.macro != nil && mayMakeDirective(l.macro.text)
		s.record(l.name, record{macro: l.macro, cond: under, at: at, guess: n.guess})
		return
	}
	if s.recording != nil {
		s.recording.spoiled = true
	}
	switch e := s.lookup(l.name); {
	case e == nil:
	case l.kind == linePush:
		if s.pushed == nil {
			s.pushed = map[*entry][][]choice{}
		}
		s.pushed[e] = append(s.pushed[e], s.visible(e, view{under, at}))
	default:
		s.record(l.name, record{cond: under, at: at, unknown: true, guess: n.guess})
		if last := len(s.pushed[e]) - 1; last >= 0 {
			for _, c := range s.pushed[e][last] {
				s.record(l.name, record{macro: c.macro, cond: cond.And(under, c.cond), at: at, unknown: c.open, guess: cmp.Or(n.guess, c.guess)})
			}
			s.pushed[e] = s.pushed[e][:last]
		}
	}
}

const (
	// maxHistory bounds the records of one name that are weighed. Older ones count as unknown.
	maxHistory = 2 * limit.Readings
	// maxShadows bounds the later records that are tested for hiding an earlier one between them.
	maxShadows = 24
)

func (s *State) question(e *entry, v view) question {
	return question{
		cond:    v.cond,
		effort:  s.effort(),
		records: sort.Search(len(e.records), func(i int) bool { return e.records[i].at > v.at }),
		blinds:  sort.Search(len(s.blindAt), func(i int) bool { return s.blindAt[i] > v.at }),
		unseen:  s.unseenBefore(v.at),
	}
}

// visible returns all that a name may stand for in a view, oldest first. The choices exclude each other.
func (s *State) visible(e *entry, v view) []choice {
	if q := s.question(e, v); e.last == nil || e.last.question != q {
		if e.last == nil {
			e.last = new(answer)
		}
		*e.last = answer{question: q, choices: s.weigh(e, q)}
		for _, c := range e.last.choices {
			e.last.guess = cmp.Or(e.last.guess, c.guess)
		}
		slices.Reverse(e.last.choices)
	}
	return e.last.choices
}

// weigh goes back through the records until those that it has met cover the view.
func (s *State) weigh(e *entry, q question) (choices []choice) {
	later := make([]*cond.Expr, 0, 8) // the conditions of the records met
	var remaining *cond.Expr          // none of those holds
	oldest := max(q.records-maxHistory, 0)
	for i := q.records - 1; i >= oldest; i-- {
		r := e.records[i]
		c := s.choiceOf(r, q)
		c.version = i + 1
		here, covers := q.cond, false
		if slices.ContainsFunc(later, func(other *cond.Expr) bool { return !cond.Rivals(other, r.cond) }) {
			if c.cond = cond.And(r.cond, remaining); len(later) <= maxShadows {
				here = cond.And(q.cond, remaining)
			}
		}
		if q.effort.Excludes(here, r.cond) {
			continue
		}
		if later = append(later, r.cond); q.effort.Implies(q.cond, r.cond) {
			c.cond, covers = remaining, true
		} else if outer, whole := cond.Whole(later); whole {
			covers = q.effort.Implies(q.cond, outer)
		}
		if choices = addChoice(choices, c); covers {
			return choices
		}
		remaining = cond.And(remaining, cond.Not(r.cond))
	}
	if q.effort.Excludes(q.cond, remaining) && choices != nil {
		return choices
	}
	return append(choices, choice{cond: remaining, open: true, version: oldest})
}

// choiceOf returns what a record makes of its name, as seen from a later place.
func (s *State) choiceOf(r record, q question) choice {
	c := choice{macro: r.macro, cond: r.cond, open: r.unknown, guess: r.guess}
	s.doubt(&c, r, q)
	if r.macro == nil && r.at > atOptions && q.blinds > 0 && s.blindAt[q.blinds-1] > r.at {
		c.open = true // a header that was not found may have defined it again
	}
	return c
}

// addChoice merges choices that are the same.
func addChoice(choices []choice, c choice) []choice {
	for i, other := range choices {
		if !c.open && !other.open && c.macro.equal(other.macro) {
			choices[i].cond, choices[i].guess = cond.Or(c.cond, other.cond), cmp.Or(other.guess, c.guess)
			return choices
		}
	}
	return append(choices, c)
}
