package scope

import (
	"fmt"
	"slices"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/sharing"
)

// Package sharing gives a name one declaration and one attribute. This file finds the names that have others in some
// build, since #if arms declare them differently or hold the loops and directives that make them private.

// condAt returns the condition under which a statement is compiled together with the directive.
func (c *Construct) condAt(s *host.Stmt) *host.Cond { return c.Region.Stmt.Cond.Narrow(s.Cond) }

// condOf returns the condition under which the file sees a declaration.
func (f *File) condOf(d *host.Decl) *host.Cond {
	if d.Stmt == nil {
		return nil
	}
	place, _ := f.tree.Host.Place(d.Stmt)
	return place.Cond
}

// meanings returns the declarations that a use may stand for under a condition, its own first. Where those of one scope
// are all in #if arms, the scopes around it count too.
func (f *File) meanings(s *host.Stmt, use host.Use, open *host.Cond) []*host.Decl {
	if use.Decl == nil {
		return nil
	}
	all := []*host.Decl{use.Decl}
	if f.condOf(use.Decl) == nil && (use.Decl.Scope.Func != nil || !use.Decl.IsVariable()) {
		return all
	}
	at := max(use.Span.Start, s.Span.Start)
	for scope := s.Scope; scope != nil && open.Possible(); {
		found, before := scope.LookupAll(use.Name, at), open
		for _, d := range found {
			if cond := f.condOf(d); !cond.Excludes(before) {
				if open = open.And(cond.Not()); !slices.Contains(all, d) {
					all = append(all, d)
				}
			}
		}
		if len(found) == 0 {
			break
		}
		scope = scopeAfter(scope, found[0])
	}
	return all
}

// scopeAfter returns where a look-up from a scope goes on in a build that lacks the declaration that it found.
func scopeAfter(from *host.Scope, found *host.Decl) *host.Scope {
	for scope := from; scope != nil; scope = scope.Outer {
		if scope == found.Home() {
			return scope.Outer
		}
	}
	if found.Kind == host.Member && from != from.File.Scope { // of a class that is defined elsewhere
		return from.File.Scope
	}
	return nil
}

// otherMeanings takes the variables for which a name stands in the builds where it is not a local, a constant or a
// function.
func (f *finder) otherMeanings(s *host.Stmt, use host.Use) {
	if d := use.Decl; d == nil || d.IsVariable() && !f.declares(d) {
		return
	}
	for _, d := range f.meanings(s, use, f.condAt(s))[1:] {
		f.addDeclared(s, use.Name, d, host.Escape)
	}
}

// rivals returns the other variables, from outside the construct, that a variable's uses may stand for.
func (c *Construct) rivals(v *sharing.Variable) (found []*host.Decl) {
	if v.Decl.Kind == host.NamedConstant { // [finder.otherMeanings] has listed those by themselves
		return nil
	}
	var last *host.Stmt
	for _, use := range v.Uses {
		if last != nil && last.Cond == use.Stmt.Cond {
			continue
		}
		last = use.Stmt
		for _, d := range c.meanings(use.Stmt, use.Use, c.condAt(use.Stmt)) {
			if d != v.Decl && d.IsVariable() && !c.declares(d) && !slices.Contains(found, d) {
				found = append(found, d)
			}
		}
	}
	return found
}

// checkEveryBuild returns an error if some build gives a variable another attribute than the one that is known.
func (c *Construct) checkEveryBuild(v *sharing.Variable) error {
	if v.How == sharing.Explicit || v.Local || v.Decl == nil {
		return nil
	}
	for _, d := range c.rivals(v) {
		switch other := c.sharing.Named(c.Region, c.Directive, c.context, v.Name, d); {
		case other.Attribute != v.Attribute:
			return fmt.Errorf("`%s` is %s in some #if arms, and %s in others", v.Name, v.Attribute, other.Attribute)
		case other.How != v.How:
			return fmt.Errorf("`%s` needs a clause in some #if arms, and may have none in others", v.Name)
		}
	}
	if c.isSometimesThreadprivate(v) {
		return fmt.Errorf("`%s` is threadprivate in some builds only", v.Name)
	}
	if c.isSometimesCounter(v) {
		return fmt.Errorf("`%s` is private only in the #if arms where it counts a loop", v.Name)
	}
	if c.isInherited(v) && c.storageOf(v.Decl).staticVaries {
		return fmt.Errorf("`%s` is static in some builds only, and a task shares it only in those", v.Name)
	}
	if c.storageOf(v.Decl).shapeVaries {
		return fmt.Errorf("only some #if arms make `%s` an array or a constant", v.Name)
	}
	return nil
}

func (c *Construct) isSometimesThreadprivate(v *sharing.Variable) bool {
	if c.storageOf(v.Decl).threadLocalVaries {
		return true
	}
	var declared *host.Cond // Fortran may type a name implicitly where its scope does not declare it
	if !c.lang.IsFortran() || !c.isInScopeOf(v.Decl) {
		declared = c.condOf(v.Decl)
	}
	return v.Attribute == sharing.Threadprivate && slices.ContainsFunc(v.Uses, func(use sharing.Use) bool {
		maybe, surely := c.sharing.Declared(v.Decl, sharing.Threadprivate, c.condAt(use.Stmt).Narrow(declared))
		return maybe && !surely
	})
}

// isSometimesCounter reports whether a loop's counter is also used in a build that has none of its loops.
func (c *Construct) isSometimesCounter(v *sharing.Variable) bool {
	if v.How != sharing.Predetermined || v.Attribute != sharing.Private && v.Attribute != sharing.Lastprivate {
		return false
	}
	var loops []*host.Stmt
	for s := range c.statements {
		if s.Kind == host.For && c.lang.SameName(s.Loop().Var.Text, v.Name) {
			loops = append(loops, s)
		}
	}
	counts := anyOf(loops)
	return len(loops) > 0 && slices.ContainsFunc(v.Uses, func(use sharing.Use) bool { return !c.condAt(use.Stmt).Implies(counts) })
}

// checkOneShape returns an error unless one map suits a variable in every build.
func (c *Construct) checkOneShape(v *sharing.Variable) error {
	const telling = host.Static | host.Pointer | host.Reference | host.Array | host.Allocatable | host.Target
	sameBound := func(a, b *host.Expr) bool { return a == b || a != nil && b != nil && a.Equal(b, c.lang) }
	differs := func(d *host.Decl) bool {
		isRedeclared := c.condOf(d) == nil && c.condOf(v.Decl) == nil
		return !isRedeclared && (d.Attrs&telling != v.Decl.Attrs&telling || isArithmetic(d.Type) != isArithmetic(v.Decl.Type) ||
			!slices.EqualFunc(d.Bounds(), v.Decl.Bounds(), sameBound))
	}
	if storage := c.storageOf(v.Decl); storage.staticVaries || storage.shapeVaries || slices.ContainsFunc(c.rivals(v), differs) {
		return fmt.Errorf("`%s` has another shape or lifetime in some builds", v.Name)
	}
	return nil
}
