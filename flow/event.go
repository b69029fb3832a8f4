package flow

import (
	"cmp"
	"iter"
	"slices"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// Event is one thing that a procedure does: an access to memory, or a directive that is reached.
type Event struct {
	Kind EventKind
	// Location is what is accessed. Its Variable is nil for an event that is no access.
	Location
	// Op is the operator of an update such as "s += x", as in [host.Use].
	Op string
	// Site is where it happens, which may be in a procedure that is called. Calls then leads there, and the first of
	// them is in the procedure that has the event.
	Site
	Calls []Site
	// Clause is the clause that makes the access, as reduction does; else nil.
	Clause *ast.Clause
	// Construct is the one that is entered or left, or that implies the barrier or the wait.
	Construct *Construct
	Block     *Block
	// Unsure says that a macro which is not seen stands before it, and may have put it in a construct.
	Unsure bool

	at          time
	frame       *frame
	locks       *lock
	cond        *host.Cond
	value       poly // that a write stores, or that a read of a whole variable finds
	must        bool // it happens whenever its block runs
	calleeTests bool // see IsConditionalInCallee
	isSetUp     bool // see [markSetUp]
	orders      bool // it is a flush or a spin, by which threads may wait for each other wherever it stands
}

// EventKind says what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	Read EventKind = iota
	Write
	Escape // it may be read or written out of sight
	Enter  // a construct starts, or a standalone directive is reached
	Leave
	Barrier
	Wait    // for the child tasks
	Unseen  // code that is not seen runs, or a flush; either may synchronize
	Inquiry // the number of the thread or the team is asked for, or how many there are
)

// Site is a place in a file.
type Site struct {
	File *ast.File
	Stmt *host.Stmt
	Span source.Span
	Name string     // the variable or the procedure, as it is written there
	Expr *host.Expr // what is accessed or called; nil in a clause
}

// Outermost returns where the event stands in the procedure that has it: at the first call, or else at its own site.
func (e *Event) Outermost() Site {
	if len(e.Calls) > 0 {
		return e.Calls[0]
	}
	return e.Site
}

// isFlush reports whether the event is a flush, also that of an atomic construct.
func (e *Event) isFlush() bool {
	return e.orders && e.Construct != nil && !e.Construct.has(directives.Scan)
}

// isSpin reports whether the event is the end of a loop that may wait for another thread.
func (e *Event) isSpin() bool { return e.orders && e.Construct == nil }

// IsAccess reports whether the event is a Read, a Write or an Escape.
func (e *Event) IsAccess() bool { return e.Kind <= Escape }

// Constructs yields the constructs around the event, innermost first. Those in the procedures on the way count too.
func (e *Event) Constructs() iter.Seq[*Construct] {
	return func(yield func(*Construct) bool) {
		for f := e.frame; f != nil; f = f.outer {
			if f.construct != nil && !yield(f.construct) {
				return
			}
		}
	}
}

// IsConditional reports whether a test inside a construct decides if the event happens. A test of nothing but
// loop counters and the thread's number does not count. For nil, any test in the procedure does.
func (e *Event) IsConditional(inside *Construct) bool {
	for f := e.frame; f != nil && (inside == nil || f.construct != inside); f = f.outer {
		if f.construct == nil && f.isTestOfData() {
			return true
		}
	}
	return false
}

// IsConditionalInCallee reports whether such a test stands in a procedure that is called on the way to the event.
func (e *Event) IsConditionalInCallee() bool { return e.calleeTests }

func (f *frame) isTestOfData() bool {
	for _, c := range f.guards {
		if c.fails() { // what it guards does not surely happen either
			return true
		}
		for s := range c.symbols {
			if !s.isVariable() {
				return true
			}
		}
	}
	return false
}

// IsGuarded reports whether any test inside a construct decides if the event happens.
func (e *Event) IsGuarded(inside *Construct) bool {
	f := guardOf(e.frame)
	return f != nil && f.start > inside.start()
}

// guardOf returns the innermost frame with tests, of one and those around it, or nil.
func guardOf(f *frame) *frame {
	for f != nil && (len(f.guards) == 0 || f.construct != nil) {
		f = f.outer
	}
	return f
}

// Leads reports whether another event follows this one, under all of its tests.
func (e *Event) Leads(other *Event) bool {
	guard := guardOf(e.frame)
	return e.Before(other) && (guard == nil || guard.holds(other.at))
}

// Excludes reports whether no build has both events, as where #if arms give one statement different directives.
func (e *Event) Excludes(other *Event) bool { return other != nil && e.cond.Excludes(other.cond) }

// Before reports whether the event comes before another in [Procedure.Events].
func (e *Event) Before(other *Event) bool { return other != nil && e.at < other.at }

// Varies reports whether a write may store different values on the workers of a construct.
func (e *Event) Varies(across *Construct) bool { return across.varies(e.value, e.isDivided(across)) }

// VariesInTurn reports whether a write stores another value in each iteration of a plain loop inside a construct. The
// workers then all store the same values, but not in step.
func (e *Event) VariesInTurn(inside *Construct) bool {
	var counts func(poly) bool
	counts = func(value poly) bool {
		for s := range value.symbols {
			isCounter := s.kind == counter && s.born >= inside.start() && !slices.ContainsFunc(slices.Collect(e.values), func(index poly) bool { return index.has(s) })
			if isCounter || s.kind != counter && slices.ContainsFunc(slices.Concat(s.operands, slices.Collect(s.place.values)), counts) {
				return true
			}
		}
		return false
	}
	return inside.start() != 0 && counts(e.value)
}

// PlaceVaries reports whether an access may be to other elements on each of a construct's workers.
func (e *Event) PlaceVaries(across *Construct) bool {
	return slices.ContainsFunc(slices.Collect(e.values), func(index poly) bool { return across.varies(index, e.isDivided(across)) })
}

// isDivided reports whether a construct, or one inside it, gives the event to only some of its workers.
func (e *Event) isDivided(across *Construct) bool {
	for c := range e.Constructs() {
		if c.divides != 0 || c.picksOne() || c.isTask() {
			return true
		} else if c == across {
			break
		}
	}
	return false
}

// varies reports whether the construct's workers may have different values for something. If they all run the same
// code, what it computes from common values is common too.
func (c *Construct) varies(value poly, divided bool) bool {
	varies := func(p poly) bool { return c.varies(p, divided) }
	for s := range value.symbols {
		switch {
		case s.born < c.start():
		case s.taint&(fromThread|fromAllocation) != 0, s.divided:
			return true
		case s.kind == load && (!c.Shares(s.place.Variable) || slices.ContainsFunc(slices.Collect(s.place.values), varies)):
			return true
		case s.kind == opaque && (divided || s.taint&fromUnseen != 0), s.kind != counter && slices.ContainsFunc(s.operands, varies):
			return true
		}
	}
	return false
}

// IsConstant reports whether a write stores a value that rests on no variable.
func (e *Event) IsConstant() bool {
	for s := range e.value.symbols {
		if s.kind != operation || len(s.operands) > 0 {
			return false
		}
	}
	return true
}

// SameValue reports whether two writes surely store the same value, on one thread.
func (e *Event) SameValue(other *Event) bool { return other != nil && e.value.equals(other.value) }

// IsLocked reports whether the event happens under a lock that is taken inside a construct, or in a critical, atomic or
// ordered construct there. For nil, any lock counts.
func (e *Event) IsLocked(inside *Construct) bool {
	if inside == nil || inside.Start == nil {
		return e.locks != nil
	}
	return e.locks.length() > inside.Start.locks.length()
}

// Construct is a directive as it is reached. A metadirective gives one for each variant that can be chosen.
type Construct struct {
	Region    *ast.Region
	Directive *ast.Directive
	File      *ast.File
	Calls     []Site // as in [Event]
	// Start and End are the events at which it is entered and left.
	Start, End *Event
	// Items holds the list items of its map, to, from and depend clauses.
	Items []Item
	// Copies holds the private copies that it makes.
	Copies []*Variable

	frame      *frame
	divides    level // among whom it divides the iterations of its loops
	loops      []*frame
	thread     *symbol // the number of each thread or team that it starts
	team       *symbol
	unsure     bool // a clause or a variable's attribute may be out of sight
	serial     bool // its clauses leave it one thread, or make its task undeferred
	oneTeam    bool
	neverWaits bool  // it is a doacross loop whose sinks all stay in one iteration of the loop that it divides
	byHand     *bool // see mayDivideByHand; nil until that is asked
	safelen    int64 // 0 if there is none
	// addresses holds the variables that it takes to be on the device already, or whose mapping is not followed.
	addresses []*Variable
}

// Item is a list item of a clause.
type Item struct {
	Location
	Clause *ast.Clause
	Node   *ast.Item
}

// level is a set of the kinds of worker that run code at once.
type level uint8

const (
	teams level = 1 << iota
	threads
	tasks
	lanes
)

func (c *Construct) has(leaf directives.Kind) bool { return c != nil && c.Directive.Name.Has(leaf) }

// Holds reports whether an event happens inside the construct.
func (c *Construct) Holds(e *Event) bool {
	return c != nil && c.frame != nil && e != nil && c.frame.holds(e.at)
}

// Shares reports whether a variable is from outside the construct, so that all who run it see the same one.
func (c *Construct) Shares(v *Variable) bool {
	return v != nil && v.born < c.start() && !v.Threadprivate
}

// start returns when the construct starts. For none, that is the start of the procedure.
func (c *Construct) start() time {
	if c == nil || c.frame == nil {
		return 0
	}
	return c.frame.start
}

// frame is one thing around an event: a construct, a loop, or the tests of a branch.
type frame struct {
	outer      *frame
	start, end time
	construct  *Construct
	guards     []constraint // that hold inside
	repeats    bool         // they are the test of a loop, which hands out work and does not pick one thread
	rival      *frame       // the arm before it in the same if or switch, which does not run if this one does
	isCommon   bool         // it holds a barrier, so its tests come out alike for all threads

	isLoop  bool
	counter *symbol      // the number of the loop's iteration
	bounds  []constraint // on that
	divider *Construct   // the construct that divides the loop
	first   poly         // the value with which its variable starts
}

func (f *frame) holds(at time) bool { return f.start <= at && at < f.end }

// follows reports whether a frame is a later arm, or is in one, of the if or the switch that has an event.
func (f *frame) follows(e *Event) bool {
	for ; f != nil && f.start > e.at; f = f.outer {
		for arm := f.rival; arm != nil && arm.end > e.at; arm = arm.rival {
			if arm.holds(e.at) {
				return true
			}
		}
	}
	return false
}

// lock is a list of the locks that are held.
type lock struct {
	name uint64
	// acrossTeams says that it also keeps apart the threads of different teams, as only atomic does.
	acrossTeams bool
	born        time // of its variable, if that is declared in a block of the procedure
	next        *lock
}

// The names of a lock that may be any other: whatever may keep threads apart unseen, and a lock whose variable is not known.
const (
	anyLock = iota
	unknownLock
)

// excludes reports whether two lists may have a lock in common.
func (l *lock) excludes(other *lock, acrossTeams bool) bool {
	if l.mayExcludeAll() || other.mayExcludeAll() {
		return true
	}
	for ; l != nil; l = l.next {
		for m := other; m != nil; m = m.next {
			if l.name == unknownLock || m.name == unknownLock || l.name == m.name && (l.acrossTeams || !acrossTeams) {
				return true
			}
		}
	}
	return false
}

func (l *lock) mayExcludeAll() bool { return l != nil && (l.name == anyLock || l.next.mayExcludeAll()) }

// without returns the list less the lock with a name or, if none has it, less the last that was taken.
func (l *lock) without(name uint64) *lock {
	for m := l; m != nil; m = m.next {
		if m != l && m.name == name {
			return &lock{l.name, l.acrossTeams, l.born, l.next.without(name)}
		} else if m.name == name {
			break
		}
	}
	if l == nil {
		return nil
	}
	return l.next
}

// since returns the locks that were taken after those of an earlier list. One that is held around a team does not keep
// its threads apart.
func (l *lock) since(earlier *lock) *lock {
	if earlier == nil {
		return l
	} else if l.length() <= earlier.length() {
		return nil
	}
	return &lock{name: l.name, acrossTeams: l.acrossTeams, born: l.born, next: l.next.since(earlier)}
}

// isOwn reports whether the list is just a lock that is declared in a construct, so that each of its workers has another.
func (l *lock) isOwn(c *Construct) bool { return l != nil && l.next == nil && l.born > c.start() }

func (l *lock) length() (n int) {
	for ; l != nil; l = l.next {
		n++
	}
	return n
}

// onto returns the locks of the list, and then those of another.
func (l *lock) onto(other *lock) *lock {
	if l == nil || other == nil {
		return cmp.Or(l, other)
	}
	return &lock{l.name, l.acrossTeams, l.born, l.next.onto(other)}
}
