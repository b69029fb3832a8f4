package host

import (
	"github.com/ompfront/ompfront/internal/arena"
	"github.com/ompfront/ompfront/internal/side"
	"github.com/ompfront/ompfront/source"
)

// workspace is where a file's expression trees and uses are made. The zero value makes them on the heap.
type workspace struct {
	arena *arena.Arena
	exprs arena.Slab[Expr]
	lists arena.Slab[*Expr]
	heads arena.Slab[source.Token]
	uses  arena.Slab[Use]

	pendingTokens []source.Token
	pendingExprs  []*Expr // the items of the lists that are being read, innermost last
	pendingUses   []Use
}

// takeWorkspace returns a workspace that the caller has to itself until [File.putWorkspace]. Whoever asks in the
// meantime gets another.
func (f *File) takeWorkspace() *workspace {
	if f == nil {
		return new(workspace)
	} else if w := f.workspace.Swap(nil); w != nil {
		return w
	}
	return &workspace{arena: side.In(&f.fileSlot).Arena}
}

func (f *File) putWorkspace(w *workspace) {
	if f != nil {
		f.workspace.Store(w)
	}
}
