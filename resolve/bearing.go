package resolve

import (
	"slices"

	"github.com/ompfront/ompfront/selector"
)

// Bearing returns, in order, the numbers of the clauses that bear on what a later stage chooses, as in
// [Candidate]. Those are the candidates, and any selector that may reorder them by making one a strict subset.
// Without the other clauses the outcome is the same.
func (s *Site) Bearing() []int {
	var bearing []int
	for _, c := range s.Candidates {
		bearing = append(bearing, c.When)
	}
	if q := s.question; q != nil {
		c := q.context(s.known, s.Target)
		selection := c.Select(q.options)
		subsets := slices.DeleteFunc(slices.Clone(selection.Live), func(v *selector.Verdict) bool { return !mayBeZeroed(v) })
		for _, v := range selection.Verdicts {
			zeroes := func(subset *selector.Verdict) bool {
				return mayBeZeroed(c.Select([]selector.Option{q.options[subset.Index], q.options[v.Index]}).Verdicts[0])
			}
			if len(selection.Live) > 1 && !v.Live && v.Static != selector.No && slices.ContainsFunc(subsets, zeroes) {
				bearing = append(bearing, v.Index+1)
			}
		}
	}
	slices.Sort(bearing)
	return slices.Compact(bearing)
}

func mayBeZeroed(v *selector.Verdict) bool { return v.ZeroedBy != nil || v.MayBeZeroedBy != nil }
