package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/spacing"
	"github.com/ompfront/ompfront/source"
)

// This file finds the variables whose type makes them safe to write.

// isAtomic reports whether a write may be safe by its type: that is atomic, or is a class whose operators are not followed.
func (w *walker) isAtomic(target *host.Expr) bool {
	if w.lang.IsFortran() {
		return false
	}
	shape := w.shapeOf(target)
	for target = target.Unparen(); shape.Decl == nil && target.Is(host.IndexExpr) && w.isSequence(target.X); target = target.X.Unparen() {
		shape = w.shapeOf(target.X)
	}
	switch d := shape.Decl; {
	case d == nil:
		return w.lang == source.CPP
	case shape.IsPointer():
		return false
	default:
		return w.hasAtomicType(d) || w.lang == source.CPP && mayGuardItself(d)
	}
}

// holdsAtomics reports whether a location is a variable of an atomic type, or an element of one. The name by which it
// is written may not show that, as with a template's parameter or "auto".
func (w *walker) holdsAtomics(l Location) bool {
	d := l.Variable.Decl
	return w.lang == source.CPP && d != nil && d.Pointers == 0 && l.firstMember() == "" && w.hasAtomicType(d)
}

// hasAtomicType reports whether a declaration's type is one of the standard's atomic types, or a container of those.
func (a *Analysis) hasAtomicType(d *host.Decl) bool {
	has, known := a.atomics[d]
	if !known {
		has = spellsAtomic(d, 4)
		a.atomics[d] = has
	}
	return has
}

// spellsAtomic follows the typedefs in a declaration's type, to some depth. For "auto" it reads the initializer.
func spellsAtomic(d *host.Decl, depth int) bool {
	text := d.TypeText()
	if strings.HasSuffix(text, "auto") {
		text, _, _ = strings.Cut(spacing.String(d.InitTokens()), "(")
	}
	if strings.Contains(text, "atomic<") || strings.Contains(text, "atomic_") || strings.Contains(text, "_Atomic") {
		return true
	} else if depth == 0 || d.TypeName == "" {
		return false
	}
	const most = 4 // names in one type
	names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("<>,*&() ", r) })
	return slices.ContainsFunc(names[:min(len(names), most)], func(name string) bool {
		named := d.Scope.Lookup(name[:strings.Index(name+"::", "::")], d.Span.Start)
		for _, member := range strings.Split(name, "::")[1:] {
			if named != nil {
				named = named.Member(member)
			}
		}
		return named != nil && named != d && named.Kind == host.TypeName && spellsAtomic(named, depth-1)
	})
}

// mayGuardItself reports whether a C++ variable is of a class whose operators may keep threads apart.
func mayGuardItself(d *host.Decl) bool {
	if members := d.Members(); members != nil {
		// A base class may give it the operators.
		return members.Open || slices.ContainsFunc(members.Decls, func(m *host.Decl) bool { return strings.HasPrefix(m.Name, "operator") })
	}
	isAuto := d.TypeName == "" && d.Has(host.Reference)
	return d.Type == host.UnknownType && !isContainer(d) && (isAuto || strings.Contains(d.TypeText(), "<"))
}
