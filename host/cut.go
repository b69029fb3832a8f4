package host

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// Cut is a place where a bound on the work was met, so that less is known of the code than it says.
type Cut struct {
	Span   source.Span
	Reason string // a clause, such as "the expression has more than 1024 nested parts"
	// Routine says that large programs meet the bound all the time, and that little is lost by it.
	Routine bool
}

// cutLog holds the first cut at each place. It is safe for parallel use.
type cutLog struct {
	mu  sync.Mutex
	all map[source.Span]Cut
}

// Add records a cut.
func (l *cutLog) Add(cut Cut) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.all == nil {
		l.all = map[source.Span]Cut{}
	}
	if _, known := l.all[cut.Span]; !known {
		l.all[cut.Span] = cut
	}
}

func (f *File) cuts() *cutLog { return &side.In(&f.fileSlot).Cuts }

// Cuts returns the cuts that the parser and the questions so far have met, in source order. Expressions, headers and
// modules are read on demand, so ask last.
func (f *File) Cuts() []Cut {
	l := f.cuts()
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.SortedFunc(maps.Values(l.all), func(a, b Cut) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
}
