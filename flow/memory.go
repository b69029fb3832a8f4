package flow

import (
	"github.com/ompfront/ompfront/internal/arena"
)

// memory is where walks make their events and values.
type memory struct {
	arena      *arena.Arena
	eventSlab  arena.Slab[Event]
	eventLists arena.Slab[*Event]
	blockSlab  arena.Slab[Block]
	blockLists arena.Slab[*Block]
	frameSlab  arena.Slab[frame]
	symbolSlab arena.Slab[symbol]
	varSlab    arena.Slab[Variable]
	paths      arena.Slab[step]
	subscripts arena.Slab[subscript]
	changes    arena.Slab[assignment]
}

// placed returns a copy of a value that lies in a slab.
func placed[T any](slab *arena.Slab[T], in *arena.Arena, value *T) *T {
	kept := slab.New(in)
	*kept = *value
	return kept
}

func (m *memory) newSymbol(kind symbolKind, t taint, born time, hash uint64) *symbol {
	s := m.symbolSlab.New(m.arena)
	s.kind, s.taint, s.born, s.hash = kind, t, born, hash
	return s
}

func (m *memory) newVariable(v Variable) *Variable { return placed(&m.varSlab, m.arena, &v) }

// unlisted returns a block that is not yet among the procedure's; see [walker.join].
func (m *memory) unlisted() *Block { return m.blockSlab.New(m.arena) }
