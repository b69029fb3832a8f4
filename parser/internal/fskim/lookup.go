package fskim

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/side"
)

// This file follows names through use statements. It only reads the scopes of modules, which all files share.

// passed is what the use of a whole module brings, apart from the names that are seen.
type passed struct {
	open             bool // names that are not seen
	intrinsicModules bool // the names of omp_lib or of an intrinsic module
	cyclic           bool // the use statements run in a circle, so nothing is known
}

// module returns the module that is used, or nil if it is unknown.
func (u *usage) module() *scope {
	m := u.find()
	if m == nil || m.received(nil).cyclic {
		return nil
	}
	return m
}

// passes returns what the statement brings. path holds the modules on the way to it.
func (u *usage) passes(path map[*scope]bool) passed {
	m := u.find()
	if m == nil {
		return passed{open: true}
	}
	p := m.received(path)
	if !u.isParent && !p.cyclic && !m.reexports(false) {
		return passed{open: m.concealed}
	}
	return p
}

// received returns what a finished module has from its own text and from the modules that it uses as a whole.
// Whichever module of a circle the search starts from, all that reach the circle come out as cyclic.
func (s *scope) received(path map[*scope]bool) passed {
	if known := s.receipt.Load(); known != nil {
		return *known
	}
	if path[s] {
		return passed{open: true, cyclic: true}
	}
	if path == nil {
		path = map[*scope]bool{}
	}
	path[s] = true
	all := passed{open: s.concealed, intrinsicModules: s.intrinsicModules}
	for _, u := range s.uses {
		p := u.passes(path)
		all = passed{all.open || p.open, all.intrinsicModules || p.intrinsicModules, all.cyclic || p.cyclic}
	}
	s.receipt.Store(&all)
	return all
}

// maxVisits bounds the modules that one look-up goes through. With more, the name is unknown.
const maxVisits = 256

// search is one look-up of a name.
type search struct {
	visited map[visit]bool // whether the name was found there; false while it is sought
	found   []*host.Decl
	unseen  bool // the name has a meaning that is not seen
	cut     bool // it has come to more than maxVisits modules
}

type visit struct {
	*scope
	key string
}

// through seeks a name in the module that is used, and reports whether it is there.
func (q *search) through(u *usage, key string) bool {
	m := u.module()
	if m == nil || !u.isParent && !m.isPublic(key) {
		return false
	}
	found, seen := q.visited[visit{m, key}]
	if len(q.visited) >= maxVisits {
		q.unseen, q.cut = true, true
	} else if !seen {
		q.visited[visit{m, key}] = false
		found, _ = q.within(m, key)
		q.visited[visit{m, key}] = found
		// A name that a module only calls public is typed implicitly, or comes from what is not seen.
		q.unseen = q.unseen || !found && m.public[key]
	}
	return found
}

// within seeks a name among those that a scope declares or uses. It also reports whether a use statement that
// may be absent gave it.
func (q *search) within(s *scope, key string) (found, conditional bool) {
	own := s.names[key]
	for _, d := range own {
		if d.Kind != host.Imported {
			q.found = append(q.found, d)
		} else if o, known := s.origins[d]; known && q.through(o.usage, o.key) {
			conditional = conditional || o.conditional
		} else {
			q.unseen = true
		}
	}
	found = len(own) > 0
	if !found || slices.ContainsFunc(own, isGeneric) { // only a generic name joins those of other modules
		for _, u := range s.uses {
			if !u.isParent && !s.renamed[[2]string{u.name, key}] && q.through(u, key) {
				found, conditional = true, conditional || u.conditional
			}
		}
	}
	// Where the statement that gives the name is absent, an unseen module of another #if arm may give it.
	isUnseenArm := func(u *usage) bool { return u.conditional && u.module() == nil }
	q.unseen = q.unseen || conditional && slices.ContainsFunc(s.uses, isUnseenArm)
	if !found && len(s.uses) > 0 && s.uses[0].isParent {
		found = q.through(s.uses[0], key)
	}
	return found, conditional
}

func isGeneric(d *host.Decl) bool {
	return d.Kind == host.FuncName && d.Func == nil && d.Stmt.Kind == host.Unit
}

// meanings returns the declarations that a folded name has in the scope itself: its own, and those that its use
// statements lead to. If some are not seen, or are different variables, an Imported one stands for them.
func (s *scope) meanings(key string) []*host.Decl {
	own := s.names[key]
	if len(s.uses) == 0 && (len(own) == 0 || s.origins == nil) || key == "" || key[0] == '/' {
		return own
	}
	q := search{visited: map[visit]bool{}}
	if _, conditional := q.within(s, key); conditional { // without the statement, the name is the host's
		for _, d := range s.outer.visible(key) {
			if q.unseen = q.unseen || d.Kind == host.Imported; d.Kind != host.Imported && !slices.Contains(q.found, d) {
				q.found = append(q.found, d)
			}
		}
	}
	if q.cut && s.Stmt != nil {
		side.Of(s.File).Cuts.Add(host.Cut{Span: cmp.Or(s.Stmt.Head, s.Stmt.Span), Reason: fmt.Sprintf("the look-up of `%s` goes through more than %d modules", key, maxVisits)})
	}
	differs := func(d *host.Decl) bool {
		return d.Scope != q.found[0].Scope && (d.IsVariable() || q.found[0].IsVariable())
	}
	if !q.unseen && !slices.ContainsFunc(q.found, differs) {
		return q.found
	}
	unknown := &host.Decl{Name: key, Kind: host.Imported, Scope: s.Scope, Stmt: s.Stmt}
	if len(own) > 0 && own[0].Kind == host.Imported {
		unknown = own[0]
	}
	return slices.Insert(slices.DeleteFunc(q.found, func(d *host.Decl) bool { return d.Kind != host.FuncName }), 0, unknown)
}

// visible returns the meanings of a name in the nearest scope that has some.
func (s *scope) visible(key string) []*host.Decl {
	for ; s != nil; s = s.outer {
		if found := s.meanings(key); len(found) > 0 {
			return found
		}
	}
	return nil
}

// lookup returns the declaration that is visible so far, or nil. It is for the builder, and in a deferred scope
// follows no use statement.
func (s *scope) lookup(name string) *host.Decl {
	key := fold(name)
	var found []*host.Decl
	if !s.deferred {
		found = s.visible(key)
	}
	for ; s != nil && s.deferred && len(found) == 0; s = s.outer {
		found = s.names[key]
	}
	return last(found)
}

func last(decls []*host.Decl) *host.Decl {
	if len(decls) == 0 {
		return nil
	}
	return decls[len(decls)-1]
}

// link lets [host.Scope.Lookup] find the names that a finished scope has from modules and included files.
func (s *scope) link() {
	if len(s.uses) == 0 && s.origins == nil && len(s.parts) == 0 {
		return
	}
	var known sync.Map
	lookup := func(name string) []*host.Decl {
		key := fold(name)
		if len(s.uses) == 0 && len(s.names[key]) == 0 {
			return nil
		}
		found, ok := known.Load(key)
		if !ok {
			found, _ = known.LoadOrStore(key, slices.Clip(s.meanings(key)))
		}
		return found.([]*host.Decl)
	}
	*side.Of(s.Scope) = lookup
	for _, part := range s.parts {
		*side.Of(part) = lookup
	}
}
