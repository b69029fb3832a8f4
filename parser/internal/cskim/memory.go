package cskim

import (
	"slices"
	"sync"

	"github.com/ompfront/ompfront/host"
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/source"
)

// nodes is where the tree is made.
type nodes struct {
	arena     *arena.Arena
	stmts     arena.Slab[host.Stmt]
	lists     arena.Slab[*host.Stmt]
	decls     arena.Slab[host.Decl]
	declLists arena.Slab[*host.Decl]
	scopes    arena.Slab[host.Scope]
	tokens    arena.Slab[source.Token]
}

// workspace holds the parser's lists, whose room serves one skim after another.
type workspace struct {
	buf      []token  // the tokens of the heads being read, innermost last
	opens    []int32  // the indices in buf of their open brackets
	queue    []queued // tokens that come before the lexer's place in the text
	scratch  []source.Token
	skipped  []source.Span // the "#" lines of the body being skipped
	frames   []frame
	items    []*host.Stmt // the Body so far of each open statement, after the statement itself
	open     []openScope
	declared []*host.Decl // the declarations so far of the open local scopes
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// emptied returns the room of the lists.
func (w *workspace) emptied() workspace {
	return workspace{
		buf: w.buf[:0], opens: w.opens[:0], queue: w.queue[:0], scratch: w.scratch[:0], skipped: w.skipped[:0],
		frames: w.frames[:0], items: w.items[:0], open: w.open[:0], declared: w.declared[:0],
	}
}

// oneMore lengthens a list, and returns its last value, of which the caller sets every field. That is much faster
// than to build a struct and copy it, which stalls the processor.
func oneMore[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, n/2+1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}
