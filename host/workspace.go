package host

import (
	"sync"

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

// workspaceFor returns the workspace for one tree, and the file to give it back to, if any. In a file with no arena, a
// tree that is not kept gets a new workspace. The file's own would keep all such trees alive, and so grow without end.
func (f *File) workspaceFor(isKept bool) (w *workspace, owner *File) {
	if f == nil || !isKept && side.In(&f.fileSlot).Arena == nil {
		return new(workspace), nil
	}
	return f.takeWorkspace(), f
}

func (f *File) putWorkspace(w *workspace) {
	if f != nil {
		f.workspace.Store(w)
	}
}

// scratches holds the workspaces for trees that are dropped as soon as they have been looked at.
var scratches = sync.Pool{New: func() any { return new(workspace) }}

func takeScratch() *workspace { return scratches.Get().(*workspace) }

// putScratch ends all the trees of a workspace from takeScratch.
func putScratch(w *workspace) {
	w.exprs.Rewind()
	w.lists.Rewind()
	scratches.Put(w)
}
