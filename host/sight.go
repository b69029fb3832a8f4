package host

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/ompfront/ompfront/internal/side"
)

// This file finds all that a file sees through its imports, and by which ways.

// part is what one import shows: a whole file, or one module of it.
type part struct {
	file   *File
	module string // in lower case
}

func (i *Import) part() part {
	if i.Module {
		return part{i.File(), strings.ToLower(i.Name)}
	}
	return part{file: i.File()}
}

// moduleOf returns the name, in lower case, of the outermost unit around a statement.
func moduleOf(s *Stmt) string {
	for s != nil && s.Parent != nil {
		s = s.Parent
	}
	if s == nil || s.Kind != Unit {
		return ""
	}
	return strings.ToLower(s.Name)
}

// imports yields those that the part passes on.
func (p part) imports() iter.Seq[*Import] {
	return func(yield func(*Import) bool) {
		for _, i := range p.file.Imports {
			if (p.module == "" || i.Scope != nil && moduleOf(i.Scope.Stmt) == p.module) && !yield(i) {
				return
			}
		}
	}
}

// route is one way to a part: an import of another part, or of the file itself if from is nil.
type route struct {
	from *seenPart
	line *Import
	via  *Import // the file's own import at the start of the way
	turn int     // its place among the sight's routes
}

// seenPart is a part that a file sees.
type seenPart struct {
	part
	routes    []route // all that do not run in a circle, but for those inside a loan
	loan      *loan   // through which it is first reached; nil if the file has followed the way itself
	namespace string  // that the first way puts it in
	guessed   bool    // that way goes through a file that was only found by searching the tree
	order     int     // from 1, in which a compiler comes to the parts' ends; 0 until then

	// [sight.settle] finds these.
	cond  *Cond
	lines []*Import

	isCutNoted bool // the file has a note that this header was read without some macros
}

// sight holds all that a file sees. It grows with the file's Imports while that is read.
type sight struct {
	mu       sync.Mutex
	cuts     *cutLog            // of the file
	followed int                // of the file's Imports
	ended    int                // parts
	parts    map[part]*seenPart // see [sight.find]
	routes   []route            // in the order in which a compiler meets them, but for those inside a loan
	loans    []*loan
	usings   []seenUsing
	overview Overview

	named map[string][]headerDecl // what look-ups have found
	// namespaces holds what [File.namespacesIn] has found.
	namespaces map[usingScope][]string
}

// seenUsing is a using-directive of a header, with the namespace that it stands in for the file.
type seenUsing struct {
	using
	in part
}

// usingScope is a scope with some of its using-directives. It gains more while its file is read.
type usingScope struct {
	*Scope
	usings int
}

// Overview sums up the imports that [File.AllImports] yields. It costs much less than to go through them.
type Overview struct {
	Missing     bool // some module, or some header that is not named in "<" and ">", was not read
	Ambiguous   bool // some import has Rivals
	Guessed     bool // some import is Guessed
	ThreadLocal bool // some file [File.HasThreadLocal]
	// WithDirectives holds the files that have directives, some perhaps several times. Do not change it.
	WithDirectives []*File
}

func (o *Overview) add(other Overview) {
	o.Missing, o.Ambiguous = o.Missing || other.Missing, o.Ambiguous || other.Ambiguous
	o.Guessed, o.ThreadLocal = o.Guessed || other.Guessed, o.ThreadLocal || other.ThreadLocal
	o.WithDirectives = append(o.WithDirectives, other.WithDirectives...)
}

// Overview sums up all the headers and modules that the file sees.
func (f *File) Overview() Overview {
	s := f.lockSight()
	defer s.mu.Unlock()
	o := s.overview
	o.WithDirectives = slices.Clip(o.WithDirectives)
	return o
}

// lockSight returns all that the file sees so far, locked.
func (f *File) lockSight() *sight {
	s := &f.sight
	for s.mu.Lock(); s.followed < len(f.Imports); s.followed++ {
		if s.parts == nil {
			s.cuts = f.cuts()
			s.parts, s.named, s.namespaces = map[part]*seenPart{}, map[string][]headerDecl{}, map[usingScope][]string{}
		}
		clear(s.named)
		clear(s.namespaces)
		f.follow(route{line: f.Imports[s.followed], via: f.Imports[s.followed]})
	}
	return s
}

func (f *File) follow(r route) {
	s, to := &f.sight, r.line.part()
	r.turn = len(s.routes)
	s.routes = append(s.routes, r)
	isMissing := to.file == nil && (r.line.Scope == nil || !strings.Contains(r.line.Scope.File.Source.Slice(r.line.Span), "<"))
	s.overview.add(Overview{Missing: isMissing, Ambiguous: len(r.line.Rivals) > 0, Guessed: r.line.Guessed, ThreadLocal: to.file != nil && to.file.HasThreadLocal})
	if to.file == nil || to.file == f {
		return
	}
	if known := s.find(to); known != nil {
		if known.order != 0 {
			known.routes = append(known.routes, r)
		}
		return
	}
	seen := &seenPart{part: to, routes: []route{r}, guessed: r.line.Guessed}
	if r.from != nil {
		seen.namespace, seen.guessed = r.from.namespace, seen.guessed || r.from.guessed
	}
	if r.line.Scope != nil {
		seen.namespace = qualify(seen.namespace, r.line.Scope.Namespace)
	}
	if s.parts[to] = seen; side.In(&to.file.fileSlot).HasDirectives {
		s.overview.WithDirectives = append(s.overview.WithDirectives, to.file)
	}
	if !f.borrowSight(seen) {
		for i := range to.imports() {
			f.follow(route{from: seen, line: i, via: r.via})
		}
	}
	for _, u := range to.file.usings {
		s.addUsing(seen, seenUsing{u, to})
	}
	s.ended++
	seen.order = s.ended
}

// addUsing notes a using-directive that is reached through a part.
func (s *sight) addUsing(through *seenPart, u seenUsing) {
	u.within = qualify(through.namespace, u.within)
	s.usings = append(s.usings, u)
}

// AllImports yields the imports of the file and of all that it sees, in the order in which a compiler meets them.
// With each comes the file's own import that leads to it.
func (f *File) AllImports() iter.Seq2[*Import, *Import] {
	return func(yield func(line, via *Import) bool) {
		s := f.lockSight()
		routes := s.allRoutes()
		s.mu.Unlock()
		for _, r := range routes {
			if !yield(r.line, r.via) {
				return
			}
		}
	}
}

func (s *sight) place(p *seenPart, under *Cond) Place {
	s.settle(p)
	via := p.lines[0]
	if most := side.In(&p.file.fileSlot).ExceededLines; most > 0 && under != nil && !p.isCutNoted {
		p.isCutNoted = true
		s.cuts.Add(Cut{Span: via.Span, Routine: true, Reason: fmt.Sprintf(
			"an include of %s leads to more than %d `#` lines, whose macros are not used to settle its `#if` lines", p.file.Source.Name(), most)})
	}
	return Place{At: via.Span.Start, Cond: p.cond.And(restateAlong(p.lines, under)), Via: via, Lines: p.lines}
}

// maxRoutes bounds the ways to one header whose conditions are joined.
const maxRoutes = 8

// settle finds the condition under which some route leads to a part, and the lines of the first that can.
func (s *sight) settle(p *seenPart) {
	if p.lines != nil {
		return
	}
	p.cond = (*Cond)(nil).Not()
	taken := 0
	for r := range s.routesTo(p) {
		c, before := r.line.Cond, []*Import(nil)
		if r.from != nil {
			from := s.place(r.from, c)
			c, before = from.Cond, from.Lines
		}
		possible := c.Possible()
		isNew := possible && !c.Implies(p.cond)
		if isNew && taken == maxRoutes {
			s.cuts.Add(Cut{Span: r.via.Span, Routine: true, Reason: fmt.Sprintf(
				"%s is included under more than %d conditions, and its declarations count only under the first of them", p.file.Source.Name(), maxRoutes)})
			return
		}
		if p.lines == nil || possible && taken == 0 {
			p.lines = slices.Concat(before, []*Import{r.line})
		}
		if isNew {
			p.cond, taken = p.cond.Or(c), taken+1
		}
		if p.cond == nil {
			return
		}
	}
}
