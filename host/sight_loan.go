package host

import "iter"

// This file lets a file take over the sight of a header that many files include. Most files of a project lead to most of
// its headers, so if each followed them all, the cost would be the product of their numbers.

// loan is the sight of a header, as a part of a file's. It holds the same ways that the file would have found, and
// also those among the parts that the file had reached before.
type loan struct {
	header *seenPart
	sight  *sight // complete, and with no loans of its own
	ended  int    // the parts of the file's sight before it
}

const (
	// lentAfter is how many files follow a header's imports themselves, since a loan does not pay for a few.
	lentAfter = 3
	// maxLoans bounds those of one file, since a part is sought in each. Fewer parts than leastLent are not worth one.
	maxLoans, leastLent = 4, 16
	// maxLent bounds the parts in the sights that are kept for lending.
	maxLent = 1 << 16
)

// borrowSight takes over what a header sees, and reports whether it has.
func (f *File) borrowSight(header *seenPart) bool {
	s, code := &f.sight, header.file
	isHeader := f.types != nil
	if isHeader || code.Headers == nil || len(code.Imports) == 0 || len(s.loans) == maxLoans {
		return false
	}
	theirs := code.lentSight()
	if theirs == nil || len(theirs.parts) < leastLent {
		return false
	}
	// The ways in a circle of includes depend on where it is entered.
	for outer := header.routes[0].from; outer != nil; outer = outer.routes[0].from {
		if theirs.parts[outer.part] != nil {
			return false
		}
	}
	l := &loan{header, theirs, s.ended}
	s.loans, s.ended = append(s.loans, l), s.ended+theirs.ended
	s.overview.add(theirs.overview)
	for _, u := range theirs.usings {
		if s.loanOf(u.in) == l {
			s.addUsing(header, u)
		}
	}
	return true
}

// lentSight counts a file that has come to a header, and returns the header's sight if that is to be lent.
func (f *File) lentSight() *sight {
	if f.isLent.Load() {
		return &f.sight
	} else if f.visits.Add(1) <= lentAfter || f.Headers.lent.Load() > maxLent {
		return nil
	}
	s := f.lockSight()
	defer s.mu.Unlock()
	if !f.isLent.Swap(true) {
		f.Headers.lent.Add(int64(len(s.parts)))
	}
	return s
}

// loanOf returns the loan through which a part is first reached, or nil.
func (s *sight) loanOf(p part) *loan {
	if seen := s.parts[p]; seen != nil {
		return seen.loan
	}
	for _, l := range s.loans {
		if l.sight.parts[p] != nil {
			return l
		}
	}
	return nil
}

// find returns a part as the file sees it, or nil. One of a loan is entered when it is first asked for.
func (s *sight) find(p part) *seenPart {
	seen := s.parts[p]
	if seen != nil || len(s.loans) == 0 {
		return seen
	}
	if l := s.loanOf(p); l != nil {
		theirs := l.sight.parts[p]
		seen = &seenPart{
			part: p, loan: l, namespace: qualify(l.header.namespace, theirs.namespace),
			guessed: l.header.guessed || theirs.guessed, order: l.ended + theirs.order,
		}
		s.parts[p] = seen
	}
	return seen
}

// takes reports whether a route of a loan is one that the file would have followed there.
func (s *sight) takes(l *loan, r route) bool { return r.from == nil || s.loanOf(r.from.part) == l }

// routesTo yields all the routes to a part, in order.
func (s *sight) routesTo(p *seenPart) iter.Seq[route] {
	return func(yield func(route) bool) {
		own := p.routes
		for _, l := range s.loans {
			for ; len(own) > 0 && own[0].turn <= l.header.routes[0].turn; own = own[1:] {
				if !yield(own[0]) {
					return
				}
			}
			if theirs := l.sight.parts[p.part]; theirs != nil && !s.yieldLent(l, theirs.routes, yield) {
				return
			}
		}
		for _, r := range own {
			if !yield(r) {
				return
			}
		}
	}
}

// yieldLent yields some routes of a loan as the file's own, and returns false if yield does.
func (s *sight) yieldLent(l *loan, routes []route, yield func(route) bool) bool {
	for _, r := range routes {
		if !s.takes(l, r) {
			continue
		}
		from := l.header
		if r.from != nil {
			from = s.find(r.from.part)
		}
		if !yield(route{from: from, line: r.line, via: l.header.routes[0].via}) {
			return false
		}
	}
	return true
}

// allRoutes returns the routes of the sight and of its loans, in order.
func (s *sight) allRoutes() []route {
	if len(s.loans) == 0 {
		return s.routes
	}
	var all []route
	taken := 0
	for _, l := range s.loans {
		entry := l.header.routes[0]
		all, taken = append(all, s.routes[taken:entry.turn+1]...), entry.turn+1
		for _, r := range l.sight.routes {
			if s.takes(l, r) {
				all = append(all, route{line: r.line, via: entry.via})
			}
		}
	}
	return append(all, s.routes[taken:]...)
}
