package flow

import (
	"slices"
	"strings"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/text/spacing"
	"github.com/ompfront/ompfront/source"
)

// This file finds what may keep threads apart, though it is no lock routine and no directive.

// alone walks code that no other thread runs at the same time.
func (w *walker) alone(walk func()) {
	w.locks = &lock{name: anyLock, next: w.locks}
	walk()
	w.locks = w.locks.without(anyLock)
}

// guessLock takes code that is not seen, or that spins, for a lock where it has the form of one: two calls with the same
// arguments around some statements, or a C++ object that is made and then left alone. rest is what follows in the list.
func (w *walker) guessLock(s *host.Stmt, rest host.Stmts) {
	const farthest = 64
	rest = rest[:min(len(rest), farthest)]
	if w.innermostConstruct() == nil && !w.followAll {
		return
	} else if w.unlocks[s] {
		w.locks = w.locks.without(anyLock)
		return
	}
	if len(s.Decls) == 1 && w.isGuard(s.Decls[0], rest) {
		w.locks, w.scoped[s.Scope] = &lock{name: anyLock, next: w.locks}, true
		return
	}
	if !w.mayLock(s) {
		return
	}
	for later := range rest.All() {
		if w.mayUnlock(later, wholeCall(s)) {
			if w.locks = (&lock{name: anyLock, next: w.locks}); later.Parent == s.Parent {
				w.unlocks[later] = true
			}
			return
		}
	}
}

// guessOptionalLock is [walker.guessLock] for two calls that each stand alone in an if statement, as in
// "if (threaded) lock(m)". s is the first of those.
func (w *walker) guessOptionalLock(s *host.Stmt, rest host.Stmts) {
	const farthest = 16
	if call := soleStatement(s); w.unlocks[s] {
		w.locks = w.locks.without(anyLock)
	} else if call != nil && (w.followAll || w.innermostConstruct() != nil) && w.mayLock(call) {
		for _, later := range rest[:min(len(rest), farthest)] {
			if last := soleStatement(later); last != nil && w.mayUnlock(last, wholeCall(call)) {
				w.locks, w.unlocks[later] = &lock{name: anyLock, next: w.locks}, true
				return
			}
		}
	}
}

// soleStatement returns the simple statement that is all of an if statement's only branch, or nil.
func soleStatement(s *host.Stmt) *host.Stmt {
	if s.Kind != host.If {
		return nil
	}
	for len(s.Body) == 1 && (s.Kind == host.If || s.Kind == host.Branch || s.Kind == host.Block) {
		s = s.Body[0]
	}
	if s.Kind != host.Simple {
		return nil
	}
	return s
}

// mayLock reports whether a statement that has just been walked is a call of code that is not seen, or that spins.
func (w *walker) mayLock(s *host.Stmt) bool {
	latest := w.Events[max(len(w.Events)-8, 0):]
	return wholeCall(s) != nil && (w.spinner == s || slices.ContainsFunc(latest, func(e *Event) bool { return e.Kind == Unseen && e.Stmt == s }))
}

// mayUnlock reports whether a statement calls another procedure than an earlier call does, with the same arguments.
func (w *walker) mayUnlock(s *host.Stmt, first *host.Expr) bool {
	last := wholeCall(s)
	same := func(a, b *host.Expr) bool { return a.Equal(b, w.lang) }
	return last != nil && !same(first.X, last.X) && same(first.X.X, last.X.X) && (slices.EqualFunc(first.Args, last.Args, same) ||
		len(first.Args) == 2 && len(last.Args) == 1 && same(first.Args[0], last.Args[0])) // the second may be a timeout
}

// wholeCall returns the call that is all of a statement but for an assignment of its result, or nil.
func wholeCall(s *host.Stmt) *host.Expr {
	e := s.Expr().Unparen()
	if e.Is(host.AssignExpr, "=") {
		e = e.Y.Unparen()
	} else if e.Is(host.CastExpr) {
		e = e.X.Unparen()
	}
	if s.Kind != host.Simple && s.Kind != host.Opaque || !e.Is(host.CallExpr) {
		return nil
	}
	return e
}

// isGuard reports whether a declaration makes a C++ object that may hold a lock to the end of its block.
func (w *walker) isGuard(d *host.Decl, rest host.Stmts) bool {
	isObject := d.Kind == host.Variable && (d.Type == host.UnknownType || d.Type == host.Aggregate) && !d.Has(host.Pointer|host.Array)
	switch {
	case w.lang != source.CPP || !isObject || isContainer(d):
		return false
	case isStandardGuard(d):
		return true
	case d.Has(host.Reference) && !strings.HasSuffix(spacing.String(d.InitTokens()), ")"): // only a call makes an object for it
		return false
	}
	for s := range rest.All() {
		if e := s.Expr().Unparen(); s.Kind == host.Simple && e.Is(host.CastExpr) && e.X.Unparen().Is(host.NameExpr) { // "(void)guard" only quiets a compiler
			continue
		}
		for _, use := range w.facts.sharing.Uses(s) {
			if call := wholeCall(s); use.Decl == d && (call == nil || call.X != use.Expr || len(call.Args) > 0 || d.Has(host.Reference)) {
				return false
			}
		}
	}
	return true
}
