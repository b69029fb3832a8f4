package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/ast"
	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/source"
)

// This file finds the pieces of data that a procedure maps, and the events that bear on each.

// Stale is an access that does not get the data which its author meant it to.
type Stale struct {
	Kind Staleness
	// Access is the read, or for NotMapped and OutsideSection any access. It is nil for NotCopied and NotReturned.
	Access *Event
	// Write is the write on the other side that is not seen, if there is one.
	Write *Event
	// Mapping is the directive most to blame, as it is entered, and Item its list item. Item is nil if the mapping is
	// implicit, and both are if declare target has put the data on the device.
	Mapping *Event
	Item    *Item
}

// Staleness says what is wrong in a [Stale].
type Staleness uint8

// The kinds of staleness.
const (
	UnsetOnDevice  Staleness = iota // the device reads what was neither copied to it nor set there
	OldOnDevice                     // the device reads a value that the host has replaced since
	UnsetOnHost                     // the host reads what came back from the device, where nothing had set it
	OldOnHost                       // the host reads a value that the device has replaced, or an old one that came back
	NotCopied                       // a map that is to send the host's new value does not, since the data is present
	NotReturned                     // the device computes a result for the caller, and it is dropped
	NotMapped                       // the device follows a pointer to memory that is not mapped
	OutsideSection                  // the device goes beyond the section that is mapped
)

// datum is a variable, a member or what a pointer points to, which is mapped as one.
type datum struct {
	variable *Variable
	route    string // the members on the way, with "*" for each pointer that is followed
}

func datumOf(l Location) datum {
	var route strings.Builder
	for _, s := range l.path {
		switch {
		case s.indirect:
			route.WriteString("*")
		case s.member != "":
			route.WriteString("." + s.member + ".")
		}
	}
	return datum{l.Variable, route.String()}
}

// holds reports whether another datum lies in the storage of this one.
func (d datum) holds(other datum) bool {
	rest, isPrefix := strings.CutPrefix(other.route, d.route)
	return d.variable == other.variable && isPrefix && !strings.Contains(rest, "*")
}

// Stale returns the accesses of a procedure, and of those that it calls, to data that is not fresh. For each piece
// of data it is the first, and for [UnsetOnDevice] the first after each mapping. If a caller may have mapped the data, the code must be wrong in that case too.
func (a *Analysis) Stale(p *Procedure) (found []Stale) {
	if p == nil {
		return nil
	}
	var moves []*Event
	for _, e := range p.Events {
		if e.Kind == Unseen && e.Construct == nil && e.Stmt.Kind == host.Directive { // it may move any data
			return nil
		} else if c := e.Construct; e.Kind == Enter && isDeviceDirective(c.Directive) {
			if moves = append(moves, e); c.unsure || e.Unsure || e.cond != moves[0].cond || !sameDevice(c, moves[0].Construct) {
				return nil
			}
		}
	}
	if len(moves) == 0 || p.Func == nil || p.Incomplete || a.sharesMemory() {
		return nil
	}
	data := dataOf(p, moves)
	if len(data) > maxData {
		a.cuts.note(moves[0].Outermost().Span, "the procedure maps more than %d variables", maxData)
	}
	for _, d := range data[:min(len(data), maxData)] {
		run := func(start copies) []Stale {
			return (&history{Analysis: a, Procedure: p, datum: d, data: data, copies: start}).run(moves)
		}
		start := copies{}
		if d.variable.onDevice && d.variable.Decl.Has(host.Pointer) && d.route == "" { // a map of its target attaches it
			continue
		}
		if d.variable.onDevice && !strings.Contains(d.route, "*") {
			start.count = forever
		}
		stale := run(start)
		if stale == nil || start.count == 0 && a.mayBeMappedBefore(p, d) && run(copies{count: forever}) == nil {
			continue
		}
		found = append(found, stale...)
	}
	return found
}

// maxData bounds the pieces of data that are followed in one procedure.
const maxData = 256

func isDeviceDirective(d *ast.Directive) bool {
	return d.Name.Has(directives.Target) || keepsMapped(d) || d.Name.Is(directives.TargetExitData) || d.Name.Is(directives.TargetUpdate)
}

// sameDevice reports whether two directives surely go to the same device, or both to none.
func sameDevice(a, b *Construct) bool {
	choice := func(c *Construct) (text string) {
		for clause := range c.Directive.ClausesOf(directives.ClauseIf, directives.ClauseDevice) {
			if name := clause.DirectiveName(); !name.Has(directives.Parallel) && !name.Has(directives.Simd) {
				if n, known := c.Region.Eval(clause.Expr()).Int64(); known && n == 0 && clause.Kind == directives.ClauseIf {
					return "never " + c.Directive.Name.String()
				}
				text += c.Directive.Lang.Fold(clause.Expr().String()) + " "
			}
		}
		return text
	}
	return choice(a) == choice(b) && !strings.HasPrefix(choice(a), "never ")
}

// sharesMemory reports whether the file lets a device use the host's memory, or manages the device's itself.
func (a *Analysis) sharesMemory() bool {
	facts := a.factsOf(a.file)
	if facts.sharesMemory == nil {
		facts.sharesMemory = new(bool)
		for name := range a.file.Host.Mentions(source.Span{End: source.Pos(len(a.file.Source.Text()))}) {
			switch a.file.Source.Lang().Fold(name) {
			case "unified_shared_memory", "self_maps", "omp_target_associate_ptr", "omp_target_memcpy", "omp_get_mapped_ptr":
				*facts.sharesMemory = true
			}
		}
	}
	return *facts.sharesMemory
}

// dataOf returns the data that some directives list, and those that their target regions use besides. Data that
// are listed in ways which are not followed are left out.
func dataOf(p *Procedure, moves []*Event) (data []datum) {
	var unclear []*Variable
	add := func(d datum) {
		if d.variable != nil && !d.variable.Unsure && len(data) <= maxData && !slices.Contains(data, d) {
			data = append(data, d)
		}
	}
	for _, e := range moves {
		unclear = append(unclear, e.Construct.addresses...)
		for _, item := range e.Construct.Items {
			if item.Clause.Kind != directives.ClauseDepend {
				if add(datumOf(item.Location)); !item.isFollowed() {
					unclear = append(unclear, item.Variable)
				}
			}
		}
	}
	listed := slices.Clone(data)
	for _, d := range listed {
		if slices.ContainsFunc(listed, func(other datum) bool { return other != d && other.holds(d) }) {
			unclear = append(unclear, d.variable)
		}
	}
	for _, move := range moves {
		for _, e := range p.EventsIn(move.Construct) {
			if !e.IsAccess() || !move.Construct.has(directives.Target) || e.Variable.born >= move.Construct.frame.start || e.Variable.Copier == move.Construct {
				continue
			}
			d := datumOf(e.Location)
			d.route = d.route[:strings.LastIndexByte(d.route, '*')+1]
			if !slices.ContainsFunc(listed, func(other datum) bool { return other.holds(datumOf(e.Location)) || d.holds(other) }) {
				add(d)
			}
		}
	}
	return slices.DeleteFunc(data, func(d datum) bool { return slices.Contains(unclear, d.variable) })
}

// isFollowed reports whether a list item names the same storage each time, and maps it in the plain way.
func (item Item) isFollowed() bool {
	for i, s := range item.path {
		for _, index := range s.subscripts {
			if index.section == nil && (!s.indirect || !index.equals(poly{})) || index.section != nil && i < len(item.path)-1 && item.path[i+1].indirect {
				return false
			}
		}
	}
	if v := item.Variable; v == nil || v.Decl == nil || v.Decl.Type == host.Aggregate && len(item.Members()) == 0 && hasMappers(v.Decl.File()) || v.Decl.Type == host.UnknownType && v.Decl.File().Source.Lang() == source.CPP {
		return false // a mapper may apply
	}
	return !slices.ContainsFunc(item.Clause.Modifiers, func(m *ast.Modifier) bool {
		return m.Kind != directives.ModMapType && m.Kind != directives.ModAlways && m.Kind != directives.ModClose && m.Kind != directives.ModDelete
	})
}

// hasMappers reports whether a declare mapper directive may be in sight of a file. One of a header or a module may be.
func hasMappers(f *host.File) bool {
	return f.Source.Lang().IsFortran() || strings.Contains(f.Source.Text(), "mapper") || strings.Contains(f.Source.Text(), `#include "`)
}

// mayBeMappedBefore reports whether some data may be on the device already when a procedure is called.
func (a *Analysis) mayBeMappedBefore(p *Procedure, d datum) bool {
	v := d.variable
	isLocal := !v.Static && !v.heap && v.Decl.Kind == host.Variable && v.Decl.Scope.Func == p.Func && !strings.Contains(d.route, "*")
	return !isLocal && !v.allocated && (p.Func.Kind != host.Main || v.heap) && a.othersMap(p.Func)
}

// othersMap reports whether any other procedure than one may put data on a device for a while.
func (a *Analysis) othersMap(f *host.Func) bool {
	facts := a.factsOf(a.file)
	if facts.mappers == nil {
		facts.mappers = map[*host.Func]bool{}
		for r := range a.file.Regions() {
			if slices.ContainsFunc(r.Variants, func(v ast.Variant) bool { return v.Directive != nil && keepsMapped(v.Directive) }) && mayCall(r) {
				facts.mappers[r.Func()] = true
			}
		}
	}
	return len(facts.mappers) > 1 || len(facts.mappers) == 1 && !facts.mappers[f] || a.options.MapsElsewhere != nil && a.options.MapsElsewhere()
}

// mayCall reports whether other procedures may run while a directive keeps its data on the device.
func mayCall(r *ast.Region) bool {
	for s := range r.Body.All() {
		if len(s.Calls()) > 0 || s.Kind == host.Opaque {
			return true
		}
	}
	return len(r.Body) == 0
}
