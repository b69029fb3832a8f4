// Package codes documents the diagnostic codes that are given while a file is read, resolved or rewritten.
// The linter's rules document their own.
package codes

import (
	"cmp"
	"slices"

	"github.com/ompfront/ompfront/internal/limit"
)

// Code describes one diagnostic code.
type Code struct {
	Name    string
	Summary string // one line, in lower case, with no full stop
	Doc     string // a short paragraph: why it matters, and what to do
}

// All returns every code, sorted by name.
func All() []Code {
	all := slices.Concat(
		general,
		syntax,
		lowering,
		fortran,
		preprocessor,
		regions,
	)
	slices.SortFunc(all, func(a, b Code) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

var general = []Code{
	{limit.Code, "the input is over one of ompfront's limits",
		"The message names the limit. What lies beyond it is not read, so other faults there go unreported."},
}
