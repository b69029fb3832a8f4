package ast

import "github.com/ompfront/ompfront/directives"

// Levels counts the parallel constructs around a place, within its function and from the nearest "target" on.
// Each count is the least and the greatest that it can be.
type Levels struct {
	Parallel [2]int
	// Active leaves out those that ask for one thread, by "if" or "num_threads". A level counts as active if
	// the source asks for a team; the settings of a run may still deny it one.
	Active [2]int
}

// levelState is the levels inside a frame, with what a num_threads list asks of the levels further in.
type levelState struct {
	Levels
	threads []Node
	owner   *Region // of threads
}

// Levels returns the levels of a place in the context.
func (c Context) Levels() Levels { return c.Inner.inside().Levels }

// Levels returns the levels inside the region, so that a parallel construct counts itself. They cover all of
// its contexts and live variants.
func (r *Region) Levels() Levels {
	var all Levels
	first := true
	add := func(l Levels) {
		if first {
			all, first = l, false
		}
		all.Parallel = [2]int{min(all.Parallel[0], l.Parallel[0]), max(all.Parallel[1], l.Parallel[1])}
		all.Active = [2]int{min(all.Active[0], l.Active[0]), max(all.Active[1], l.Active[1])}
	}
	for _, v := range r.Variants {
		for _, c := range v.Contexts {
			add(c.Inner.inside().enter(r, v.Directive).Levels)
		}
	}
	if first {
		for _, c := range r.Contexts() {
			add(c.Levels())
		}
	}
	return all
}

func (f *Frame) inside() levelState {
	if f == nil {
		return levelState{}
	}
	if known := f.levels.Load(); known != nil {
		return *known
	}
	state := f.Outer.inside().enter(f.Region, f.Directive)
	f.levels.Store(&state)
	return state
}

func (s levelState) enter(r *Region, d *Directive) levelState {
	if d == nil || d.Name.IsEnd() {
		return s
	}
	if d.Name.Has(directives.Target) {
		s = levelState{}
	}
	if !d.Name.Has(directives.Parallel) {
		return s
	}
	if c := d.Clause(directives.ClauseNumThreads); c != nil {
		s.threads, s.owner = c.Args, r
	}
	surely, perhaps := !d.HasOpaque(), true
	ask := func(at *Region, e *Expr, inactive int64) {
		n, known := at.Eval(e).Int64()
		surely, perhaps = surely && known && n != inactive, perhaps && (!known || n != inactive)
	}
	if len(s.threads) > 0 {
		e, _ := s.threads[0].(*Expr)
		ask(s.owner, e, 1)
		// The rest of a list is for the nested levels, and its last item for all that follow (OpenMP 6.0, 12.1.2).
		if len(s.threads) > 1 || d.Has(directives.ClauseNumThreads) {
			s.threads = s.threads[1:]
		}
	}
	for c := range d.ClausesOf(directives.ClauseIf) {
		if name := c.DirectiveName(); name.IsZero() || name.Has(directives.Parallel) {
			ask(r, c.Expr(), 0)
		}
	}
	s.Parallel = [2]int{s.Parallel[0] + 1, s.Parallel[1] + 1}
	if surely {
		s.Active[0]++
	}
	if perhaps {
		s.Active[1]++
	}
	return s
}
