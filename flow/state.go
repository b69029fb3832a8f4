package flow

import (
	"path"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
	"github.com/ompfront/ompfront/source"
)

// state is what the walk knows of variables at one place.
type state struct {
	names    map[*host.Decl]*Variable // what each name stands for, which may be a private copy
	aliases  map[*Variable]Location   // what a reference, an associate name or a Fortran pointer stands for
	values   map[*Variable]value
	contents map[part]version
	undo     []assignment // the values that were replaced, oldest first

	labels      map[string]*Block
	callResults map[*host.Expr]poly
	changed     map[*host.Stmt][]change
	scanned     expression // the present one

	scoped   map[*host.Scope]bool // the scopes with an object that holds a lock
	targets  map[string]bool      // the labels that a goto names; nil until one is met
	unlocks  map[*host.Stmt]bool  // the calls that end what may be an unseen lock
	released bool                 // it has released a lock that it did not take
	tried    bool                 // the last test has tried to take a lock
	spinner  *host.Stmt           // the last statement that may have waited for a lock of the program's own making
	minding  map[*host.Stmt]bool  // see [walker.mindsThreads]
	captured []*Variable          // those that a lambda may change
}

// spareStates holds the room of walks that have ended.
var spareStates = sync.Pool{New: func() any { return new(state) }}

func newState() *state {
	s := spareStates.Get().(*state)
	*s = state{
		names: arena.Emptied(s.names), aliases: arena.Emptied(s.aliases), values: arena.Emptied(s.values), undo: s.undo[:0],
		contents: arena.Emptied(s.contents), labels: arena.Emptied(s.labels), callResults: arena.Emptied(s.callResults),
		changed: arena.Emptied(s.changed), scoped: arena.Emptied(s.scoped), unlocks: arena.Emptied(s.unlocks), scanned: s.scanned,
		minding: arena.Emptied(s.minding),
	}
	return s
}

// end leaves the room of the walk's state to the next walk.
func (w *walker) end() {
	spareStates.Put(w.state)
	w.state = nil
}

// value is what a scalar holds: a number or, for a C pointer, also the location that it points to.
type value struct {
	poly
	target Location
}

// part is a variable's elements or, with a member, all that lies in that.
type part struct {
	variable *Variable
	member   string
}

// version stands for all that a part holds since it last changed.
type version struct {
	born time
	hash uint64
}

type assignment struct {
	variable *Variable
	value    value
	known    bool
}

// staticName identifies a variable that lasts as long as the program, in whichever file it is declared again.
type staticName struct {
	file string // empty for a name with external linkage, and for a common block's member
	at   source.Pos
	name string
}

func staticNameOf(d *host.Decl) staticName {
	file := d.File().Source
	switch {
	case d.Common != nil:
		return staticName{name: file.Lang().Fold(d.Common.Name + "/" + d.Name)}
	case !file.Lang().IsFortran() && d.Kind == host.Variable && !d.Has(host.Save) && (d.Scope.Outer == nil || d.Has(host.Extern)):
		return staticName{name: d.Name}
	}
	return staticName{path.Base(file.Name()), d.Span.Start, d.Name}
}

// variable returns the storage that a declaration stands for at the place.
func (w *walker) variable(d *host.Decl) *Variable {
	if v := w.names[d]; v != nil {
		return v
	}
	if d.Stmt != nil && d.Scope.Func == w.Func && d.Stmt.Cond.Excludes(w.cond) { // the directive's #if arm has its own
		for _, rival := range d.Scope.LookupAll(d.Name, d.Span.Start) {
			if v := w.names[rival]; v != nil {
				return v
			}
		}
	}
	unsure := d.Has(host.Equivalence|host.Cray) || d.Kind == host.Imported
	if !d.Has(host.Static) || !d.IsVariable() {
		v := w.newVariable(Variable{Name: d.Name, Decl: d, Unsure: unsure, hash: w.nextHash()})
		w.names[d] = v
		return v
	}
	name := staticNameOf(d)
	v := w.statics[name]
	if v == nil {
		v = w.lasting.newVariable(Variable{Name: d.Name, Decl: d, Unsure: unsure})
	}
	threadprivate, _ := w.facts.sharing.Declared(d, sharing.Threadprivate, nil)
	groupprivate, _ := w.facts.sharing.Declared(d, sharing.Groupprivate, nil)
	onDevice, _ := w.facts.sharing.Declared(d, sharing.Mapped, nil)
	v.onDevice = v.onDevice || onDevice
	v.Static, v.hash = true, mix(scan.Hash(name.file+name.name), uint64(name.at))
	v.Threadprivate = v.Threadprivate || threadprivate || groupprivate || isThreadLocalInOtherArm(d)
	v.Unsure = v.Unsure || w.hasUnseenSpecifier(d) || d.Common != nil && d.Scope.Open // an include may hold the threadprivate directive
	w.statics[name], w.names[d] = v, v
	return v
}

// hasUnseenSpecifier reports whether a C declaration of a basic type has a word that is neither a keyword nor declared.
// That is a macro, which may stand for thread_local.
func (a *Analysis) hasUnseenSpecifier(d *host.Decl) bool {
	if d.Stmt == nil || d.Stmt.Lang().IsFortran() || d.TypeName != "" || len(d.Stmt.Decls) == 0 {
		return false
	}
	has, known := a.unseenSpecifiers[d.Stmt]
	if !known {
		has = slices.ContainsFunc(d.Stmt.Tokens(), func(t source.Token) bool {
			return t.Kind == source.Ident && t.Span.End <= d.Stmt.Decls[0].Span.Start && scan.KeywordOf(t.Text, d.Stmt.Lang() == source.CPP) == 0 && d.Scope.Lookup(t.Text, t.Span.Start) == nil
		})
		a.unseenSpecifiers[d.Stmt] = has
	}
	return has
}

// original returns the variable of a declaration as code outside all constructs sees it.
func (w *walker) original(d *host.Decl) *Variable {
	v := w.variable(d)
	for v.Original != nil {
		v = v.Original
	}
	return v
}

// declare gives a variable of a block its storage.
func (w *walker) declare(d *host.Decl) {
	if !d.Has(host.Static) && (d.IsVariable() || d.Kind == host.Associate) && d.Kind != host.Parameter {
		w.names[d] = w.newVariable(Variable{Name: d.Name, Decl: d, born: w.tick(), hash: w.nextHash()})
	}
}

// fresh returns a value of which nothing is known.
func (w *walker) fresh(t taint) poly {
	return w.newSymbol(opaque, t, w.tick(), w.nextHash()).poly()
}

// unknownMemory returns the start of memory that a pointer has just been given.
func (w *walker) unknownMemory(pointer *Variable, born time) Location {
	return w.at(Location{Variable: w.newVariable(Variable{Name: pointer.Name, Decl: pointer.Decl, born: born, hash: w.nextHash(), heap: true})}, false)
}

func (w *walker) set(v *Variable, to value) {
	old, known := w.values[v]
	w.undo, w.values[v] = append(w.undo, assignment{v, old, known}), to
}

// forget gives a variable a value of which nothing is known, but what the last was computed from.
func (w *walker) forget(v *Variable) {
	_, tainted := w.values[v].origin()
	w.set(v, value{poly: w.fresh(tainted &^ fromCounter)})
}

// forgetAll forgets the value of each variable that has been set, but for the counters of the loops around the place.
func (w *walker) forgetAll() {
	done := map[*Variable]bool{}
	for _, a := range slices.Clone(w.undo) {
		if v := a.variable; !done[v] && !v.counts && !w.values[v].isOpaque() {
			done[v] = true
			w.forget(v)
		}
	}
}

// isOpaque reports whether the value is just one symbol, so that there is nothing to forget.
func (v value) isOpaque() bool {
	return len(v.terms) == 1 && v.constant == 0 && !v.terms[0].monomial[0].isVariable() && v.target.Variable == nil
}

// touch notes that a part of a variable, which may be nil, has changed. With no member, all of it may have.
func (w *walker) touch(v *Variable, member string) {
	if v != nil {
		w.contents[part{v, member}] = version{w.tick(), w.nextHash()}
	}
}

// noteHeld records where the value of a member or an element comes from, as the thread's number in a private structure.
func (w *walker) noteHeld(v *Variable, t taint) {
	if v == nil || t == 0 || v.Static {
		return
	} else if team := w.innermostTeam(); team != nil && !team.Shares(v) || team == nil && w.purpose == asCallee && v.born > 0 {
		v.holds |= t
	}
}

// load returns the value at a location.
func (w *walker) load(l Location) poly {
	v := l.Variable
	if v == nil {
		return w.fresh(fromUnseen)
	}
	if known, ok := w.values[v]; ok && l.IsWhole() {
		return known.poly
	}
	s := w.newSymbol(load, v.holds, v.born, l.hash())
	s.place = l
	for index := range l.values {
		born, tainted := index.origin()
		s.born, s.taint = max(s.born, born), s.taint|tainted&^fromCounter
		s.include(index)
	}
	for _, member := range [...]string{"", l.firstMember()} {
		if version, changed := w.contents[part{v, member}]; changed && (member != "" || l.firstMember() != association) {
			s.kind, s.born, s.hash = opaque, max(s.born, version.born), mix(s.hash, version.hash)
		}
	}
	if v.Threadprivate {
		return w.fresh(fromThread)
	}
	return s.poly()
}

func (l Location) firstMember() string {
	for _, s := range l.path {
		if s.member != "" {
			return s.member
		}
	}
	return ""
}

// innermostTeam returns the nearest construct around the place that runs its statement on several workers, or nil.
func (w *walker) innermostTeam() *Construct {
	for f := w.frame; f != nil; f = f.outer {
		if c := f.construct; c != nil && (c.thread != nil || c.team != nil || c.divides&(tasks|lanes) != 0) {
			return c
		}
	}
	return nil
}

// mayBeChangedByCall reports whether to forget a variable's value when it is passed to code that is not seen. One
// that threads share is taken to stay as it is, since to change it would be a race of its own.
func (w *walker) mayBeChangedByCall(v *Variable) bool {
	if v.counts || v.Decl.Has(host.IntentIn|host.Const|host.Array) || v.Decl.Type == host.Aggregate && !v.Decl.Has(host.Pointer) {
		return false
	}
	team := w.innermostTeam()
	return team == nil || !team.Shares(v)
}

// outcome holds the values with which one path ends, where they differ from those at its start.
type outcome []assignment

func (w *walker) mark() int { return len(w.undo) }

// rollBack restores the values at a mark, and returns those that it replaces.
func (w *walker) rollBack(mark int) (changed outcome) {
	w.visits++
	for _, a := range slices.Backward(w.undo[mark:]) {
		if a.variable.visit != w.visits {
			a.variable.visit, changed = w.visits, w.changes.Append(w.arena, changed, assignment{a.variable, w.values[a.variable], true})
		}
		if w.values[a.variable] = a.value; !a.known {
			delete(w.values, a.variable)
		}
	}
	w.undo = w.undo[:mark]
	return changed
}

// merge joins the outcomes of paths. A value on which they differ is as new as the newest of them and of the test
// that chose the path, which may be nil.
func (w *walker) merge(outcomes []outcome, test *poly) {
	w.visits++
	all := make([]*assignment, 0, 32) // those to one variable together, and the variables in the order in which they are met
	for _, changed := range outcomes {
		for i, a := range changed {
			if a.variable.visit != w.visits {
				a.variable.visit, a.variable.rank = w.visits, len(all)
			}
			all = append(all, &changed[i])
		}
	}
	slices.SortStableFunc(all, func(a, b *assignment) int { return a.variable.rank - b.variable.rank })
	values := make([]value, 0, 4)
	for len(all) > 0 {
		v := all[0].variable
		for values = values[:0]; len(all) > 0 && all[0].variable == v; all = all[1:] {
			values = append(values, all[0].value)
		}
		if len(values) < len(outcomes) {
			values = append(values, value{w.load(Location{Variable: v}), w.values[v].target})
		}
		differs := func(other value) bool {
			return !other.equals(values[0].poly) || other.target.hash() != values[0].target.hash()
		}
		if !slices.ContainsFunc(values, differs) {
			w.set(v, values[0])
			continue
		}
		merged := w.newSymbol(opaque, 0, 0, w.nextHash())
		if test != nil {
			values = append(values, value{poly: *test})
		}
		for _, one := range values {
			born, tainted := one.origin()
			merged.born, merged.taint = max(merged.born, born), merged.taint|tainted
		}
		if w.purpose == asCallee && test != nil && merged.born == 0 {
			merged.choosesAmong(values)
		}
		if w.locks != nil { // as in "if (!taken) { taken = 1; won = 1; }"
			merged.born, merged.taint = w.tick(), merged.taint|fromThread
		}
		w.set(v, value{poly: merged.poly()})
	}
}
