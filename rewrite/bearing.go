package rewrite

import (
	"slices"

	"github.com/ompfront/ompfront/resolve"
	"github.com/ompfront/ompfront/selector"
)

// bearingClauses returns, in order, the numbers of the clauses that bear on what a later stage chooses, as in
// [resolve.Candidate]. Those are the candidates, and any selector that may reorder them by making one a strict subset.
// Without the other clauses the outcome is the same.
func bearingClauses(s *resolve.Site) []int {
	var numbers []int
	for _, c := range s.Candidates {
		numbers = append(numbers, c.When)
	}
	if c := s.Traits(); c != nil {
		options := selector.Alternatives(s.Region.Directive)
		selection := c.Select(options)
		subsets := slices.DeleteFunc(slices.Clone(selection.Live), func(v *selector.Verdict) bool { return !mayBeZeroed(v) })
		for _, v := range selection.Verdicts {
			zeroes := func(subset *selector.Verdict) bool {
				return mayBeZeroed(c.Select([]selector.Alternative{options[subset.Index], options[v.Index]}).Verdicts[0])
			}
			if len(selection.Live) > 1 && !v.Live && v.Static != selector.No && slices.ContainsFunc(subsets, zeroes) {
				numbers = append(numbers, v.Index+1)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func mayBeZeroed(v *selector.Verdict) bool { return v.ZeroedBy != nil || v.MayBeZeroedBy != nil }
