package host

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ompfront/ompfront/source"
)

// Headers is the index of what some C and C++ headers declare outside functions and classes. All the files that may
// include them share it, so a look-up costs the same however many headers a file sees. The zero value is empty.
type Headers struct {
	mu     sync.RWMutex
	byName map[string][]*Decl
	lent   atomic.Int64 // see [maxLent]
}

// using is a using-directive in a namespace.
type using struct{ within, name string }

// Add indexes a header, before any other file sees it.
func (h *Headers) Add(header *File) {
	if header == nil || header.Scope == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byName == nil {
		h.byName = map[string][]*Decl{}
	}
	header.Headers, header.types = h, new(sync.Map)
	for scopes := []*Scope{header.Scope}; len(scopes) > 0; scopes = scopes[1:] {
		s := scopes[0]
		for _, name := range s.Using {
			header.usings = append(header.usings, using{s.Namespace, name})
		}
		for _, d := range s.Decls {
			h.byName[d.Name] = append(h.byName[d.Name], d)
			if d.Inner != nil && d.Inner.Namespace != "" && d.Inner.Outer == s {
				scopes = append(scopes, d.Inner)
			}
		}
	}
}

func (h *Headers) named(name string) []*Decl {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.byName[name]
}

// qualify joins the name of a namespace and one inside it, either of which may be empty.
func qualify(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "::" + inner
}

// headerDecl is a declaration of a header, as a file sees it.
type headerDecl struct {
	*Decl
	namespace string
	at        source.Pos // in that file
	order     int        // of the header
}

// inHeaders returns the declarations of the query's name that the headers before its place give, in any namespace,
// in the order in which a compiler meets them.
func (q *query) inHeaders() []headerDecl {
	all, at := q.reader.declaredInHeaders(q.name), q.at
	if q.view != nil {
		at = q.view.At
	}
	all = all[:sort.Search(len(all), func(i int) bool { return all[i].at > at })]
	if q.view == nil {
		return all
	}
	// A header also sees what its includer has declared, but nothing of its own that comes later.
	var seen []headerDecl
	for _, d := range q.reader.Scope.own(nil, q.name, at, false) {
		seen = append(seen, headerDecl{Decl: d})
	}
	return slices.DeleteFunc(append(seen, all...), func(d headerDecl) bool { return d.Scope.File == q.file && d.Span.Start > q.at })
}

// declaredInHeaders returns the declarations of a name in all the headers that the file sees, in order.
func (f *File) declaredInHeaders(name string) []headerDecl {
	sight := f.lockSight() // which reads the headers, and so completes the index
	defer sight.mu.Unlock()
	found, known := sight.named[name]
	if known {
		return found
	}
	decls := f.Headers.named(name)
	for _, d := range decls {
		if p := sight.find(part{file: d.Scope.File}); p != nil {
			if place := sight.place(p, d.cond()); place.Cond.Possible() {
				found = append(found, headerDecl{d, qualify(p.namespace, d.Scope.Namespace), place.At, p.order})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b headerDecl) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.order, b.order)) })
	if len(decls) > 0 {
		sight.named[decls[0].Name] = found // The name itself may lie in memory that is only borrowed.
	}
	return found
}

// withHeaders merges, by their places, a scope's own declarations and those that headers give it.
func (q *query) withHeaders(s *Scope, own []*Decl) []*Decl {
	namespaces := q.reader.namespacesIn(s)
	var all []*Decl
	for _, h := range q.headers {
		if !slices.Contains(namespaces, h.namespace) {
			continue
		}
		for ; len(own) > 0 && own[0].Span.Start < h.at; own = own[1:] {
			all = append(all, own[0])
		}
		all = append(all, h.Decl)
	}
	if all == nil {
		return own
	}
	return append(all, own...)
}

func (s *Scope) isNamespace() bool { return s.Namespace != "" || s.Outer == nil }

// maxNamespaces bounds those that using-directives make visible in one scope.
const maxNamespaces = 256

// namespacesIn returns the full names of the namespaces whose members the file sees in a scope: the scope itself,
// and each that a using-directive may mean.
func (f *File) namespacesIn(s *Scope) (names []string) {
	sight := f.lockSight()
	defer sight.mu.Unlock()
	key := usingScope{s, len(s.Using)}
	if known, ok := sight.namespaces[key]; ok {
		return known
	}
	around := s
	for !around.isNamespace() {
		around = around.Outer
	}
	here := around.Namespace
	if p := sight.find(part{file: s.File}); p != nil {
		here = qualify(p.namespace, here)
	}
	use := func(u using) {
		for outer := u.within; ; outer = outer[:max(strings.LastIndex(outer, "::"), 0)] {
			if name := qualify(outer, strings.TrimPrefix(u.name, "::")); len(names) < maxNamespaces && !slices.Contains(names, name) {
				names = append(names, name)
			}
			if outer == "" {
				return
			}
		}
	}
	if s == around {
		names = append(names, here)
	}
	for _, name := range s.Using {
		use(using{here, name})
	}
	for i := 0; i < len(names); i++ {
		for _, u := range sight.usings {
			if u.within == names[i] {
				use(u.using)
			}
		}
	}
	sight.namespaces[key] = names
	return names
}
