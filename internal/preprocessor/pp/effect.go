package pp

import (
	"slices"
	"sync"

	"github.com/ompfront/ompfront/internal/limit"
	"github.com/ompfront/ompfront/internal/preprocessor/cond"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/source"
)

// effect is what the replay of a header, and of those that it includes, did to a file's macros. Like a precompiled
// header it spares other files the replay, if they agree on each name that it touched. Once stored it never changes.
type effect struct {
	touched         map[string]*touch
	known           int // how many of those names had a history before
	initials        [64]uint32
	skips           []string   // those that a skipped arm would have changed
	computed        []admitted // the includes that macros spelled
	atoms           [2]int     // the count of fresh atoms, before and after
	repeated, depth int

	// These serve while it is recorded.
	at      source.Pos
	adopted int  // the names that it has taken from other effects
	spoiled bool // the replay has used state that an effect does not hold
}

// touch is a name that a replay read or changed.
type touch struct {
	before  uint64 // see [State.fingerprint]
	earlier int    // how many records it had
	added   []record
	skipped *header
}

type effectKey struct {
	header, guess *header
}

// effects holds those of one header, for the different macros that files have defined before it.
type effects struct {
	mu       sync.Mutex
	variants []*effect
	replays  int
}

const (
	// maxVariants bounds the replays of one header that are recorded.
	maxVariants = 4
	// worthSharing is how many lines a replay must take for its effect to be stored.
	worthSharing = 32
)

// replayShared replays a header that is included under no condition, or adopts the effect of an earlier replay.
// Under a condition, the effect would hold the #if arms of another file, and conditions would print differently
// depending on which file came first.
func (s *State) replayShared(h *header, in inclusion) {
	all := s.search.effects.get(s.ctx, effectKey{h, in.guess}, func() *effects { return new(effects) })
	all.mu.Lock()
	variants := all.variants
	all.mu.Unlock()
	for _, e := range variants {
		if s.adopt(e, in) {
			return
		}
	}
	if s.recording != nil || !all.wantsRecording() {
		s.replayLines(h, nil, in)
		return
	}
	e := s.recordReplay(h, in)
	all.mu.Lock()
	defer all.mu.Unlock()
	if e != nil {
		all.variants = append(all.variants, e)
	} else {
		all.replays += maxVariants // another try would hardly be worth more
	}
}

// wantsRecording counts a replay. The first is not recorded, since many headers have only one user.
func (all *effects) wantsRecording() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.replays++
	return all.replays > 1 && all.replays <= 1+maxVariants
}

// recordReplay replays a header, and returns its effect if that is worth storing.
func (s *State) recordReplay(h *header, in inclusion) *effect {
	e := &effect{touched: map[string]*touch{}, at: in.at}
	atoms, repeated, evaluated := s.atoms, s.repeated, s.evaluated
	s.recording, s.deepest = e, 0
	s.replayLines(h, nil, in)
	s.recording = nil
	e.atoms, e.repeated, e.depth = [2]int{atoms, s.atoms}, s.repeated-repeated, s.deepest-len(s.open)
	// One that is little more than a copy of others would only waste memory.
	if own := s.evaluated - evaluated; own < max(worthSharing, e.adopted/4) || e.spoiled || s.refused || s.ctx.Err() != nil {
		return nil
	}
	for name, t := range e.touched {
		if history := s.entry(name); history != nil && len(history.records) > t.earlier {
			t.added = slices.Clone(history.records[t.earlier:])
			set, bit := initial(name)
			e.initials[set] |= bit
		}
		if t.skipped = s.skipped[name]; t.before != 0 {
			e.known++
		}
		if t.skipped != nil {
			e.skips = append(e.skips, name)
		}
	}
	return e
}

// touch tells the effect that is being recorded that a name is about to be read or changed.
func (s *State) touch(name string) {
	if s.recording == nil || s.recording.touched[name] != nil {
		return
	}
	e := s.entry(name)
	t := &touch{before: s.fingerprint(name, e, s.recording.at)}
	if e != nil {
		t.earlier = len(e.records)
	}
	s.recording.touched[name] = t
}

// fingerprint hashes all that a header which is included at a place can learn of a name, whose history is e.
// It is 0 for nothing.
func (s *State) fingerprint(name string, e *entry, at source.Pos) (hash uint64) {
	if h := s.skipped[name]; h != nil {
		hash = scan.Hash(h.path)
	}
	if e == nil {
		return hash
	}
	q := s.question(e, view{at: at})
	hash += uint64(q.records)
	for _, r := range e.records[max(q.records-maxHistory, 0):q.records] {
		c := s.choiceOf(r, q)
		for _, flag := range [...]bool{c.open, c.exposed, r.macro == nil && r.at == at} {
			if hash = cond.Mix(hash, 0); flag {
				hash++
			}
		}
		if hash = cond.Mix(hash, cond.ID(r.cond)); r.macro != nil {
			hash = cond.Mix(hash, scan.Hash(r.macro.text)+uint64(r.macro.span.Start))
		}
		if r.guess != nil {
			hash = cond.Mix(hash, scan.Hash(r.guess.path))
		}
	}
	return hash
}

// adopt applies an effect, and reports whether it did. It does so if a replay would give the same.
func (s *State) adopt(e *effect, in inclusion) bool {
	makesAtoms := e.atoms[0] != e.atoms[1]
	if makesAtoms && s.atoms != e.atoms[0] || len(s.open)+e.depth > limit.Includes || s.repeated+e.repeated > maxRepeated {
		return false
	}
	// An effect that is far larger than the table is not copied: the table refers to it.
	if s.recording == nil && len(e.touched) > 2*(len(s.macros)+len(s.skipped)+len(s.shared)) {
		if !s.refer(e, in.at) {
			return false
		}
	} else if !s.copyEffect(e, in.at) {
		return false
	}
	for _, name := range e.skips {
		s.skip(&line{kind: lineDefine, name: name}, e.touched[name].skipped)
	}
	for _, a := range e.computed {
		s.admitComputed(a, in)
	}
	s.atoms += e.atoms[1] - e.atoms[0]
	s.repeated, s.deepest = s.repeated+e.repeated, max(s.deepest, len(s.open)+e.depth)
	return true
}

func (s *State) copyEffect(e *effect, at source.Pos) bool {
	for name, t := range e.touched {
		if s.fingerprint(name, s.entry(name), at) != t.before {
			return false
		}
	}
	for name, t := range e.touched {
		s.touch(name)
		s.recordAll(name, t.added, at)
	}
	if s.recording != nil {
		s.recording.adopted += len(e.touched)
	}
	return true
}

// refer makes an effect the shared part of the table, at a cost that does not depend on its size.
func (s *State) refer(e *effect, at source.Pos) bool {
	for name := range s.shared {
		s.entry(name)
	}
	s.shared = nil
	known := 0
	agrees := func(name string) bool {
		t := e.touched[name]
		if t != nil && t.before != 0 {
			known++
		}
		return t == nil || s.fingerprint(name, s.entry(name), at) == t.before
	}
	for name := range s.macros {
		if !agrees(name) {
			return false
		}
	}
	for name := range s.skipped {
		if s.macros[name] == nil && !agrees(name) {
			return false
		}
	}
	if known != e.known {
		return false
	}
	for name := range s.macros {
		if t := e.touched[name]; t != nil {
			s.recordAll(name, t.added, at)
		}
	}
	s.shared, s.sharedAt, s.shapes = e.touched, at, nil
	for i, set := range e.initials {
		s.initials[i] |= set
	}
	return true
}

func (s *State) recordAll(name string, records []record, at source.Pos) {
	if len(records) == 0 {
		return
	}
	s.addAll(s.toChange(name), records, at)
}

// addAll adds some records to a history, as made at a place.
func (t *table) addAll(e *entry, records []record, at source.Pos) {
	for _, r := range records {
		r.at = at
		e.records = t.records.Append(t.arena, e.records, r)
	}
}

// entry returns the history of a name, or nil. One from the shared effect is copied when it is first needed.
func (t *table) entry(name string) *entry {
	if e := t.macros[name]; e != nil {
		return e
	}
	shared := t.shared[name]
	if shared == nil || len(shared.added) == 0 {
		return nil
	}
	e := t.newEntry(name)
	t.addAll(e, shared.added, t.sharedAt)
	return e
}
