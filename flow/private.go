package flow

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/directives"
	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/scan"
	"github.com/ompfront/ompfront/sharing"
)

// This file makes the private copies of a construct's variables, and combines them at its end.

// copyToDevice gives a target construct its copies of the scalars that it does not map, which its teams share. It
// returns the function that ends them.
func (w *walker) copyToDevice(c *Construct, variables []*sharing.Variable) (restore func()) {
	var copies []*Variable
	for _, v := range variables {
		if v.Decl != nil && v.Device.Attribute == sharing.Firstprivate && !v.Attribute.IsPrivate() {
			copies = append(copies, w.copyOf(c, v, true))
		}
	}
	return func() {
		for _, v := range copies {
			w.names[v.Decl] = v.Original
		}
	}
}

// copyOf makes a construct's copy of a variable.
func (w *walker) copyOf(c *Construct, v *sharing.Variable, initialized bool) *Variable {
	original := w.variable(v.Decl)
	storage := w.newVariable(Variable{Name: original.Name, Decl: v.Decl, Original: original, Copier: c, born: w.tick(), hash: w.nextHash()})
	if initialized {
		from := cmp.Or(w.aliases[original].Variable, original)
		start := value{poly: w.load(Location{Variable: from})}
		if v.Decl.Pointers > 0 && !v.Decl.Has(host.Array) {
			start.target = w.targetOf(from)
		}
		if v.Attribute == sharing.Linear || v.Attribute == sharing.Induction {
			start = value{poly: w.fresh(0)}
		}
		w.store(Location{Variable: storage}, start)
	}
	w.names[v.Decl], c.Copies = storage, append(c.Copies, storage)
	return storage
}

// mayBeThreadprivate reports whether text that is out of sight may make a declared variable threadprivate.
func mayBeThreadprivate(v *sharing.Variable) bool {
	switch v.Doubt {
	case sharing.UnseenDeclaration:
		return v.Decl.Has(host.Extern) // the file that defines a threadprivate variable nearly always says so itself
	case sharing.UnseenMacro:
		return v.Decl.Has(host.Static)
	}
	return v.Doubt == sharing.UnseenModule
}

// privatize gives a construct its private copies.
func (w *walker) privatize(c *Construct, variables []*sharing.Variable) (copies []privateCopy) {
	ownsData := c.startsWork() || c.has(directives.Target)
	for _, v := range variables {
		if v.Decl != nil && (mayBeThreadprivate(v) || v.Attribute == sharing.Groupprivate) {
			w.variable(v.Decl).Unsure = true
		}
		isCopy := v.Attribute.IsPrivate() && v.Attribute != sharing.Threadprivate || v.Attribute == sharing.Unset
		if v.Decl == nil || v.Local || !isCopy || v.How == sharing.Implicit && !ownsData {
			continue
		}
		reads := v.Attribute == sharing.Firstprivate || v.Attribute == sharing.FirstLastprivate || v.Attribute == sharing.Linear
		if reads && v.Clause != nil && c.thread == nil && !c.isTask() {
			w.emit(&Event{Kind: Read, Location: Location{Variable: w.variable(v.Decl)}, Clause: v.Clause, Site: Site{Span: v.Clause.Span, Name: v.Name}})
		}
		storage := w.copyOf(c, v, reads)
		if v.Attribute != sharing.Private && v.Attribute != sharing.Lastprivate {
			w.emit(&Event{Kind: Write, Location: Location{Variable: storage}, Clause: v.Clause, Site: Site{Span: c.Directive.NameSpan, Name: v.Name}})
		}
		copies = append(copies, privateCopy{v, storage})
	}
	return copies
}

// finishCopies ends a construct's private copies, and stores the results of those that have one. A construct that
// binds to a team does that inside, where its threads exclude each other, and any other does it after its end.
func (w *walker) finishCopies(c *Construct, copies []privateCopy, inside bool) {
	if bindsToTeam := !c.startsWork() && c.divides != lanes; inside != bindsToTeam {
		return
	}
	for _, v := range slices.Backward(copies) {
		w.names[v.Decl] = v.storage.Original
		if v.Attribute < sharing.Lastprivate || v.How != sharing.Explicit {
			continue
		}
		e := &Event{Kind: Write, Clause: v.Clause, Site: Site{Span: v.Clause.Span, Name: v.Name}, value: w.fresh(0)}
		for item := range v.Clause.Items() {
			if w.lang.SameName(item.Name, v.Name) {
				e.Span, e.Location = item.NameSpan, w.locateItem(c.Region, item)
			}
		}
		if e.Variable == nil {
			continue
		}
		if op := v.Clause.Operator(); op != nil {
			e.Op = op.Name
			w.emit(&Event{Kind: Read, Location: e.Location, Op: e.Op, Clause: e.Clause, Site: e.Site}).locks = w.combining(v, inside)
		}
		w.emit(e).locks = w.combining(v, inside)
		w.store(e.Location, value{poly: e.value})
	}
}

// combining returns the locks under which a copy's result is stored.
func (w *walker) combining(v privateCopy, inside bool) *lock {
	switch {
	case v.Clause.Kind == directives.ClauseInReduction:
		return &lock{name: anyLock}
	case inside:
		return &lock{name: scan.Hash("reduction"), next: w.locks}
	}
	return w.locks
}
