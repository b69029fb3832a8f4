package flow

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/host"
)

// Procedure is what one function does, with all that it calls.
type Procedure struct {
	Func *host.Func
	File *ast.File
	// Events is in the order of the code. A loop's body is there once, and the arms of a branch one after another.
	Events []*Event
	// Blocks is the flow graph, whose entry comes first. The arms of an #if and the variants of a metadirective are
	// branches in it. A construct's statement is there as one thread runs it.
	Blocks     []*Block
	Constructs []*Construct // in the order in which they start
	// Incomplete says that a bound on the work was reached, so that some of its events are missing.
	Incomplete bool

	log         *cutLog // that of its analysis
	byVariable  map[*Variable][]*Event
	byDirective map[*ast.Directive]*Construct
	unclear     []*Event
	races       map[*Construct][]Race
	loops       map[*host.Stmt]*frame
}

// Block is a basic block: events that run one after another.
type Block struct {
	Events       []*Event
	Succs, Preds []*Block

	byVariable map[*Variable][]*Event // see eventsAbout
}

// eventsAbout returns the block's accesses to a variable, and the start of the construct that makes it. Of a short
// block it returns all events.
func (b *Block) eventsAbout(v *Variable) []*Event {
	const short = 64
	if len(b.Events) <= short {
		return b.Events
	}
	if b.byVariable == nil {
		b.byVariable = map[*Variable][]*Event{}
		for _, e := range b.Events {
			if e.IsAccess() {
				b.byVariable[e.Variable] = append(b.byVariable[e.Variable], e)
			} else if e.Kind == Enter {
				for _, made := range e.Construct.Copies {
					b.byVariable[made] = append(b.byVariable[made], e)
				}
			}
		}
	}
	return b.byVariable[v]
}

func (m *memory) link(from, to *Block) {
	if from != nil && !slices.Contains(from.Succs[max(len(from.Succs)-4, 0):], to) {
		from.Succs, to.Preds = m.blockLists.Append(m.arena, from.Succs, to), m.blockLists.Append(m.arena, to.Preds, from)
	}
}

// between returns those of some events, which are in order, from one time up to another.
func between(events []*Event, start, end time) []*Event {
	from := func(at time) int { return sort.Search(len(events), func(i int) bool { return events[i].at >= at }) }
	return events[from(start):max(from(start), from(end))]
}

// EventsIn returns the events inside a construct.
func (p *Procedure) EventsIn(c *Construct) []*Event {
	if c.start() == 0 {
		return nil
	}
	return between(p.Events, c.frame.start, c.frame.end)
}

// Accesses returns the accesses to a variable inside a construct or, for nil, in the whole procedure.
func (p *Procedure) Accesses(v *Variable, c *Construct) []*Event {
	if p.byVariable == nil {
		p.byVariable = map[*Variable][]*Event{}
		for _, e := range p.Events {
			if e.IsAccess() {
				p.byVariable[e.Variable] = append(p.byVariable[e.Variable], e)
			}
		}
	}
	if c.start() == 0 {
		return p.byVariable[v]
	}
	return between(p.byVariable[v], c.frame.start, c.frame.end)
}

// search yields the events about a variable that can follow or precede an event, in its own block first. It may yield
// others too. It goes no further on a path once stops is true of one. At the procedure's entry or exit it yields nil.
func search(from *Event, v *Variable, forward bool, stops func(*Event) bool) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		if from.Block == nil {
			return
		}
		seen := map[*Block]bool{}
	blocks:
		for queue, isFirst := []*Block{from.Block}, true; len(queue) > 0; queue, isFirst = queue[1:], false {
			next, events := queue[0].Preds, queue[0].eventsAbout(v)
			if isFirst && forward {
				events = between(events, from.at+1, math.MaxInt32)
			} else if isFirst {
				events = between(events, 0, from.at)
			}
			ordered := slices.Backward(events)
			if forward {
				next, ordered = queue[0].Succs, slices.All(events)
			}
			for _, e := range ordered {
				if e.Excludes(from) {
					continue
				}
				if !yield(e) {
					return
				} else if stops(e) {
					continue blocks
				}
			}
			if len(next) == 0 && !yield(nil) {
				return
			}
			for _, b := range next {
				if !seen[b] {
					seen[b], queue = true, append(queue, b)
				}
			}
		}
	}
}

// kills reports whether an event surely gives all of a location a new value.
func (e *Event) kills(l Location) bool { return e.Kind == Write && e.must && e.Covers(l) }

// Reaching yields the definitions that reach an event: the writes and escapes whose value a location may hold there.
// It yields nil if the value may be the one with which the procedure or the private copy started.
func (e *Event) Reaching(l Location) iter.Seq[*Event] {
	startsCopy := func(other *Event) bool {
		return other.Kind == Enter && l.Variable != nil && other.Construct == l.Variable.Copier
	}
	return func(yield func(*Event) bool) {
		for other := range search(e, l.Variable, false, func(other *Event) bool { return other.kills(l) || startsCopy(other) }) {
			if other == nil || startsCopy(other) {
				other = nil
			} else if other.Kind == Read || !other.IsAccess() || !other.MayOverlap(l) {
				continue
			}
			if !yield(other) {
				return
			}
		}
	}
}

// Readers yields the reads and escapes that may see the value which a location holds after an event. The location
// is live there if there is one. It yields nil if the value may last to the end of the procedure.
func (e *Event) Readers(l Location) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for other := range search(e, l.Variable, true, func(other *Event) bool { return other.kills(l) }) {
			isReader := other == nil || other.IsAccess() && other.Kind != Write && other.MayOverlap(l)
			if isReader && !yield(other) {
				return
			}
		}
	}
}

// ConstructOf returns the procedure's own construct for a directive, or nil if it is not reached or not understood.
func (p *Procedure) ConstructOf(d *ast.Directive) *Construct {
	if p.byDirective == nil {
		p.byDirective = map[*ast.Directive]*Construct{}
		for _, c := range p.Constructs {
			p.byDirective[c.Directive] = c
		}
	}
	return p.byDirective[d]
}

// IsSetBefore reports whether an access inside a construct can find only what the construct has written on the way to
// it, in the same iteration. For an array it is enough that some elements are written, since a loop may write the rest.
func (p *Procedure) IsSetBefore(access *Event, inside *Construct) bool {
	if access == nil || inside.start() == 0 {
		return false
	}
	writes := between(p.Accesses(access.Variable, inside), 0, access.at)
	covered := map[*frame]int{} // how many branches below each frame have a write
	for _, e := range writes[:min(len(writes), farthest)] {
		if e.Kind != Write || !e.MayOverlap(access.Location) {
			continue
		}
		if e.HasSubscripts() && e.Varies(inside) && !e.PlaceVaries(inside) { // a work array may be filled under a test
			return true
		}
		guard := guardOf(e.frame)
		for guard != nil && !guard.holds(access.at) && guard.start > inside.frame.start {
			if covered[guard.outer]++; covered[guard.outer] < 2 && guard.isTestOfData() {
				break
			}
			guard = guardOf(guard.outer)
		}
		if guard == nil || guard.holds(access.at) || guard.start < inside.frame.start {
			return true
		}
	}
	return false
}
