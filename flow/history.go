package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
)

// This file follows one piece of data between the host and a device (OpenMP 6.0, 7.9.6).
//
// The events are taken in order, and a loop twice. Whatever may refresh a copy is taken to do so. What spoils one
// counts only for the reads that it surely comes before.

// copies is the state of one piece of data.
type copies struct {
	count int // the reference count; 0 if the data is not on the device
	// oldOnHost and oldOnDevice hold what that side's copy lacks.
	oldOnHost, oldOnDevice []lack
	mapping                *Event // that put it on the device
	item                   *Item
	idle                   *lack // a map that copied nothing, though the host had a new value
	isRead                 bool  // the device has read it since it last wrote it
}

// forever is the reference count of data that stays on the device.
const forever = 1 << 20

// lack is a write that one side has not seen or, if write is nil, the want of any value.
type lack struct {
	write, mapping *Event
	item           *Item
}

// history takes the events of a procedure for one datum.
type history struct {
	*Analysis
	*Procedure
	datum
	copies
	data []datum // all that the procedure maps

	found  *Stale
	unset  []Stale      // the reads of data that is unset on the device, one for each mapping; the search goes on after them
	lost   bool         // what has become of the data is not known
	opened []*Construct // that have raised the count, and lower it at their ends
	tested []tested
}

// tested is the count before the first directive under a test.
type tested struct {
	guard *frame
	count int
}

func (h *history) run(moves []*Event) []Stale {
	const mostEvents = 4096
	events := slices.Clone(h.Accesses(h.variable, nil))
	events = slices.DeleteFunc(events, func(e *Event) bool {
		return !h.holds(datumOf(e.Location)) && (e.Kind == Read || !datumOf(e.Location).leadsTo(h.datum))
	})
	for _, move := range moves {
		events = append(events, move, move.Construct.End)
		if len(events) > mostEvents {
			h.cuts.note(move.Outermost().Span, "the procedure has more than %d accesses to `%s` and device directives", mostEvents, h.variable.Name)
			return nil
		}
	}
	for _, e := range h.unclearEvents() {
		if e.Variable != h.variable {
			events = append(events, e)
		}
	}
	// The result of a reduction is stored after the construct's end, but before the data goes back.
	position := func(e *Event) time {
		if e.Kind == Leave {
			for _, later := range between(h.Events, e.at+1, e.at+64) {
				if later.Clause == nil || later.Stmt != e.Stmt {
					return 2*later.at - 1
				}
			}
			return 2 * (e.at + 64)
		}
		return 2 * e.at
	}
	slices.SortStableFunc(events, func(a, b *Event) int { return cmp.Compare(position(a), position(b)) })
	if h.take(events, nil, 0); h.found == nil && !h.lost {
		h.finish()
	}
	if len(h.unset) > 0 || h.found == nil { // any other fault may only follow from those
		return h.unset
	}
	return []Stale{*h.found}
}

// leadsTo reports whether the way to another datum goes through this one.
func (d datum) leadsTo(other datum) bool { return strings.HasPrefix(other.route, d.route) }

// unclearEvents returns the events that may reach data by a way that is not followed.
func (p *Procedure) unclearEvents() []*Event {
	if p.unclear == nil {
		p.unclear = []*Event{}
		for _, e := range p.Events {
			if e.Kind == Unseen || e.Kind == Write && e.Variable.heap && !e.Variable.allocated {
				p.unclear = append(p.unclear, e)
			}
		}
	}
	return p.unclear
}

// take goes through events. Those of a loop inside the given one, which may be nil, are taken twice.
func (h *history) take(events []*Event, loop *frame, depth int) {
	const deepest = 3
	for len(events) > 0 && h.found == nil && !h.lost {
		var inner *frame
		for f := events[0].frame; f != nil && f != loop && depth < deepest; f = f.outer {
			if f.isLoop {
				inner = f
			} else if f.construct.has(directives.Target) {
				inner = nil
			}
		}
		if inner == nil {
			h.event(events[0])
			events = events[1:]
			continue
		}
		end := 1
		for end < len(events) && inner.holds(events[end].at) {
			end++
		}
		h.take(events[:end], inner, depth+1)
		h.take(events[:end], inner, depth+1)
		events = events[end:]
	}
}

// targetOf returns the target construct in which an event happens, or nil.
func (h *history) targetOf(e *Event) *Construct {
	for c := range e.Constructs() {
		if c.has(directives.Target) {
			return c
		}
	}
	if last := len(h.opened) - 1; e.Clause != nil && last >= 0 && h.opened[last].has(directives.Target) {
		return h.opened[last]
	}
	return nil
}

func (h *history) event(e *Event) {
	for last := len(h.tested) - 1; last >= 0 && !h.tested[last].guard.holds(e.at); last-- {
		h.lost, h.tested = h.lost || h.tested[last].count != h.count, h.tested[:last]
	}
	onDevice := h.targetOf(e) != nil
	switch {
	case h.lost:
	case e.Kind == Enter:
		if guard := guardOf(e.frame); guard != nil && (len(h.tested) == 0 || h.tested[len(h.tested)-1].guard != guard) {
			h.tested = append(h.tested, tested{guard, h.count})
		}
		h.enter(e)
	case e.Kind == Leave:
		h.leave(e)
	case e.Kind == Unseen && !h.variable.Static && !e.Unsure:
	case e.Variable != h.variable || e.Kind == Escape:
		if h.oldOnDevice, h.idle = nil, nil; !onDevice {
			h.oldOnHost = nil
			h.lost = h.count == 0 && e.Kind != Write && h.othersMap(h.Func) // it may have been mapped there
		}
	case !h.holds(datumOf(e.Location)) || strings.HasSuffix(datumOf(e.Location).route, "."+association+"."):
		h.lost = h.count > 0 // the name now stands for other storage
		h.oldOnHost = nil
	case onDevice:
		h.onDevice(e)
	case e.Kind == Read:
		h.check(e, h.oldOnHost, UnsetOnHost, OldOnHost)
	default:
		if h.oldOnHost = nil; h.count > 0 {
			h.oldOnDevice = withLack(h.oldOnDevice, lack{e, h.mapping, h.item})
		}
	}
}

func withLack(lacks []lack, one lack) []lack {
	const most = 8
	return append(slices.Clip(lacks[:min(len(lacks), most)]), one)
}

func (h *history) onDevice(e *Event) {
	switch {
	case h.count == 0:
		// A pointer may hold an address on the device, unless the procedure has allocated its memory, or maps the
		// pointer as if that brought the memory along.
		target := h.targetOf(e)
		if item := h.pointerItem(target); (h.variable.allocated || item != nil) && e.IsIndirect() && !e.IsConditional(target) {
			h.found = &Stale{Kind: NotMapped, Access: e, Mapping: target.Start, Item: item}
		}
		h.lost = true
	case h.item != nil && !e.IsGuarded(h.targetOf(e)) && exceeds(e.Location, h.item.Location):
		h.found = &Stale{Kind: OutsideSection, Access: e, Mapping: h.mapping, Item: h.item}
	case e.Kind == Read:
		// Under a test, it may wait for an iteration that has made a later write.
		target, isOther := h.targetOf(e), func(other *Event) bool { return other.Kind != Read && other.Stmt != e.Stmt }
		if h.isRead = true; !e.IsGuarded(target) || !slices.ContainsFunc(h.Accesses(h.variable, target), isOther) {
			h.check(e, h.oldOnDevice, UnsetOnDevice, OldOnDevice)
		}
		if s := h.found; s != nil && s.Kind == UnsetOnDevice {
			if !slices.ContainsFunc(h.unset, func(other Stale) bool { return other.Mapping == s.Mapping }) {
				h.unset = append(h.unset, *s)
			}
			h.found, h.oldOnDevice = nil, nil
		}
	default:
		h.oldOnDevice, h.idle, h.isRead = nil, nil, false
		h.oldOnHost = withLack(h.oldOnHost, lack{e, h.mapping, h.item})
	}
}

// pointerItem returns the list item, of a construct or of one before it, that maps what holds the datum's pointer.
func (h *history) pointerItem(target *Construct) (found *Item) {
	for _, c := range h.Constructs {
		for i, item := range c.Items {
			d := datumOf(item.Location)
			if c.frame.start <= target.frame.start && item.Clause.Kind == directives.ClauseMap && d.variable == h.variable && d != h.datum && d.leadsTo(h.datum) {
				found = &c.Items[i]
			}
		}
	}
	return found
}

// exceeds reports whether an access surely goes beyond the first or the last element of a section.
func exceeds(access, section Location) bool {
	extreme := func(index poly, sign int64) (poly, bool) {
		result := index
		for _, t := range index.terms {
			if s := t.monomial[0]; s.kind == counter && t.monomial[1] == nil {
				if result = result.plusTimes(-t.coefficient, s.poly()); t.coefficient*sign > 0 && len(s.operands) == 0 {
					return poly{}, false
				} else if t.coefficient*sign > 0 {
					result = result.plusTimes(t.coefficient, s.operands[0])
				}
			}
		}
		return result, true
	}
	used, mapped := slices.Collect(access.values), slices.Collect(section.values)
	for i := range min(len(used), len(mapped)) {
		for _, sign := range [...]int64{-1, 1} {
			reach, isKnown := extreme(used[i], sign)
			limit, isLimited := extreme(mapped[i], sign)
			if isKnown && isLimited && isPositive(poly{}.plusTimes(sign, reach.minus(limit))) {
				return true
			}
		}
	}
	return false
}

// isPositive reports whether a value is a positive number, or a size less a fraction of that size.
func isPositive(p poly) bool {
	if len(p.terms) != 2 {
		return p.isConstant() && p.constant > 0
	}
	for i, t := range p.terms {
		if s := t.monomial[0]; t.coefficient == -1 && s.name == "/" && s.operands[1].constant > 1 && s.operands[0].equals(poly{terms: p.terms[1-i : 2-i]}) {
			return true
		}
	}
	return false
}

// check looks for something that a read's copy lacks.
func (h *history) check(read *Event, lacks []lack, unset, old Staleness) {
	for _, l := range slices.Backward(lacks) {
		cause := cmp.Or(l.write, l.mapping)
		guard := guardOf(cause.frame)
		if target := h.targetOf(cause); target != nil { // some iteration passes the tests in there
			guard = guardOf(target.frame)
		}
		if guard != nil && !guard.holds(read.at) || !read.cond.Implies(cause.cond) {
			continue
		}
		if l.write == nil {
			if l.item == nil || meets(&Event{Location: l.item.Location}, read) {
				h.found = &Stale{Kind: unset, Access: read, Mapping: l.mapping, Item: l.item}
			}
		} else if meets(l.write, read) {
			h.found = &Stale{Kind: old, Access: read, Write: l.write, Mapping: l.mapping, Item: l.item}
			if h.idle != nil && old == OldOnDevice {
				h.found.Mapping, h.found.Item = h.idle.mapping, h.idle.item
			}
		}
		if h.found != nil {
			return
		}
	}
}

// meets reports whether two accesses, at whatever times, have an element in common.
func meets(a, b *Event) bool {
	return (&pair{a: a, b: b, runs: &runs{scope: 1<<31 - 1}, divided: true}).meet() != never
}

// itemOf returns the datum's list item in a construct, or nil. If there are several, the data is lost.
func (h *history) itemOf(c *Construct) (found *Item) {
	for i, item := range c.Items {
		switch v := item.Variable; {
		case item.Clause.Kind == directives.ClauseDepend:
		case v == nil || v.heap && !v.allocated && v != h.variable: // it may be another name for this one
			h.oldOnHost, h.oldOnDevice, h.idle, h.lost = nil, nil, nil, h.lost || v == nil || h.count == 0
		case datumOf(item.Location) == h.datum:
			h.lost, found = h.lost || found != nil || h.count > 0 && h.item != nil && item.Clause.Kind == directives.ClauseMap && !sameStart(item.Location, h.item.Location), &c.Items[i]
		}
	}
	return found
}

func sameStart(a, b Location) bool {
	start := func(l Location) (hash uint64) {
		for index := range l.values {
			first := index.substitute(func(s *symbol) poly {
				if s.kind == counter {
					return poly{}
				}
				return s.poly()
			})
			hash = mix(hash, first.hash())
		}
		return hash
	}
	return a.IsWhole() || b.IsWhole() || start(a) == start(b)
}

// direction returns the map type of an item, which is nil for an implicit map.
func (item *Item) direction(c *Construct) (mapType string, always bool) {
	if item == nil {
		return "tofrom", false
	}
	if mapType = item.Clause.ModifierWord(directives.ModMapType); item.Clause.Modifier(directives.ModDelete) != nil && mapType == "" {
		mapType = "delete"
	}
	switch {
	case mapType != "":
	case c.Directive.Name.Is(directives.TargetEnterData):
		mapType = "to"
	case c.Directive.Name.Is(directives.TargetExitData):
		mapType = "from"
	default:
		mapType = "tofrom"
	}
	return mapType, item.Clause.Modifier(directives.ModAlways) != nil
}

func (h *history) enter(e *Event) {
	c := e.Construct
	item := h.itemOf(c)
	switch name := c.Directive.Name; {
	case item == nil && !h.isMappedImplicitly(c):
	case name.Is(directives.TargetUpdate) && h.count == 0: // it does nothing, unless the data is mapped out of sight
		h.oldOnHost = nil
	case name.Is(directives.TargetUpdate) && item.Clause.Kind == directives.ClauseTo:
		h.copyTo()
	case name.Is(directives.TargetUpdate):
		h.copyFrom(e, item)
	case name.Is(directives.TargetExitData):
		h.unmap(e, item)
	default:
		mapType, always := item.direction(c)
		if h.count++; h.count == 1 {
			h.mapping, h.item, h.oldOnDevice = e, item, []lack{{nil, e, item}}
		}
		if sends := strings.HasPrefix(mapType, "to"); sends && (h.count == 1 || always) {
			h.copyTo()
		} else if last := len(h.oldOnDevice) - 1; sends && item != nil && last >= 0 && h.oldOnDevice[last].write != nil {
			h.idle = &lack{h.oldOnDevice[last].write, e, item}
		}
		if !name.Is(directives.TargetEnterData) {
			h.opened = append(h.opened, c)
		}
	}
}

// isMappedImplicitly reports whether a target construct uses the datum, and maps it though no clause lists it.
func (h *history) isMappedImplicitly(c *Construct) bool {
	if !c.has(directives.Target) {
		return false
	}
	end := c.End.at
	uses := between(h.Accesses(h.variable, nil), c.frame.start, end+64)
	if !slices.ContainsFunc(uses, func(e *Event) bool { return e.at < end || e.Clause != nil && e.Stmt == c.Region.Stmt }) {
		return false
	}
	h.lost = h.lost || c.Directive.Has(directives.ClauseDefaultmap) || h.route != "" && h.count == 0 && !strings.Contains(h.route, "*")
	return h.count > 0 || !h.variable.heap && h.route == ""
}

func (h *history) leave(e *Event) {
	if last := len(h.opened) - 1; last >= 0 && h.opened[last] == e.Construct {
		h.opened = h.opened[:last]
		h.unmap(e.Construct.Start, h.itemOf(e.Construct))
	}
}

func (h *history) unmap(e *Event, item *Item) {
	mapType, always := item.direction(e.Construct)
	if h.count == 0 {
		return
	}
	if h.count--; h.count < forever/2 && (mapType == "delete" || item != nil && item.Clause.Modifier(directives.ModDelete) != nil) {
		h.count = 0
	}
	switch {
	case strings.HasSuffix(mapType, "from") && (h.count == 0 || always):
		h.copyFrom(e, item)
	case h.count == 0 && h.isRead && e.Construct.has(directives.Target): // the region has used it as scratch
		h.oldOnHost = nil
	case h.count == 0:
		h.oldOnHost = slices.Clone(h.oldOnHost)
		for i := range h.oldOnHost {
			h.oldOnHost[i].mapping, h.oldOnHost[i].item = e, item
		}
	}
	if h.count == 0 {
		h.oldOnDevice, h.idle, h.mapping, h.item = nil, nil, nil, nil
	}
}

// copyTo sends the host's copy. What that lacked, the device's now lacks too.
func (h *history) copyTo() { h.oldOnDevice, h.idle = h.oldOnHost, nil }

// copyFrom fetches the device's copy.
func (h *history) copyFrom(e *Event, item *Item) {
	h.oldOnHost = slices.Clone(h.oldOnDevice)
	for i := range h.oldOnHost {
		if h.oldOnHost[i].write != nil {
			h.oldOnHost[i].mapping, h.oldOnHost[i].item = e, item
		}
	}
}

// finish looks for what is wrong though no read shows it.
func (h *history) finish() {
	d := h.variable.Decl
	if l := h.idle; l != nil && h.variable.onDevice && l.mapping.Construct.Directive.Name.Is(directives.TargetEnterData) {
		h.found = &Stale{Kind: NotCopied, Write: l.write, Mapping: l.mapping, Item: l.item}
	}
	isResult := d != nil && (d.Has(host.IntentOut) || d == resultOf(h.Func))
	if last := len(h.oldOnHost) - 1; isResult && h.count == 0 && !h.isRead && last >= 0 && h.oldOnHost[last].write != nil && h.oldOnHost[last].item != nil {
		l := h.oldOnHost[last]
		h.found = &Stale{Kind: NotReturned, Write: l.write, Mapping: l.mapping, Item: l.item}
	}
}
