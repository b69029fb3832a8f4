// Package arena lends the memory of one file's nodes, and takes it all back at once. Going through a tree then uses
// the same few blocks again and again, which spares the collector and keeps the work in the processor's cache.
package arena

import (
	"reflect"
	"sync"
)

// Arena records the blocks that are lent for one purpose. It is safe for parallel use. The zero value is ready, and a nil
// Arena stands for the heap, where values last for as long as they are used.
type Arena struct {
	mu   sync.Mutex
	lent []interface{ release() }
}

// Release makes all that slabs have taken from the arena free for others.
func (a *Arena) Release() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, b := range a.lent {
		b.release()
	}
	a.lent = nil
}

// blockBytes leaves room for the allocator's header, with which a block just fills one of its size classes.
const blockBytes = 8<<10 - 8

type block[T any] struct {
	values []T
	free   *sync.Pool
}

func (b *block[T]) release() { b.free.Put(b) }

// pools holds, by type, the *sync.Pool of the blocks that are free.
var pools sync.Map

// borrow returns a block of zero values.
func borrow[T any](a *Arena, length int) []T {
	free, known := pools.Load((*T)(nil))
	if !known {
		free, _ = pools.LoadOrStore((*T)(nil), new(sync.Pool))
	}
	b, reused := free.(*sync.Pool).Get().(*block[T])
	if !reused {
		b = &block[T]{make([]T, length), free.(*sync.Pool)}
	}
	clear(b.values) // now and not when it was released, since this brings it into the cache
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lent = append(a.lent, b)
	return b.values
}

// Slab hands out zero values of one type, always from the same arena. It is not safe for parallel use. The zero value
// is ready.
type Slab[T any] struct {
	block []T
	taken int
}

// New returns one value.
func (s *Slab[T]) New(a *Arena) *T {
	if s.taken == len(s.block) {
		s.renew(a, 1)
	}
	s.taken++
	return &s.block[s.taken-1]
}

// Take returns n values, with no room to spare.
func (s *Slab[T]) Take(a *Arena, n int) []T {
	if s.taken+n > len(s.block) && !s.renew(a, n) {
		return make([]T, n)
	}
	s.taken += n
	return s.block[s.taken-n : s.taken : s.taken]
}

// Clone returns a copy of some values, or nil for none.
func (s *Slab[T]) Clone(a *Arena, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	cloned := s.Take(a, len(values))
	copy(cloned, values)
	return cloned
}

// Append is like the built-in append, for a list that moves to the slab when it needs more room.
func (s *Slab[T]) Append(a *Arena, list []T, value T) []T {
	if len(list) == cap(list) {
		list = append(s.Take(a, 2*len(list)+1)[:0], list...)
	}
	return append(list, value)
}

// Rewind lets the slab hand out its present block again, of which no value may still be in use. The values are not wiped.
func (s *Slab[T]) Rewind() { s.taken = 0 }

// renew starts a block with room for n values, and reports whether one is that large. On the heap the blocks start
// small, so that a small file costs little.
func (s *Slab[T]) renew(a *Arena, n int) bool {
	full := max(blockBytes/int(reflect.TypeFor[T]().Size()), 1)
	switch {
	case n > full:
		return false
	case a == nil:
		s.block = make([]T, min(max(2*len(s.block), n, 4), full))
	default:
		s.block = borrow[T](a, full)
	}
	s.taken = 0
	return true
}

// Emptied returns an empty map, in the room of another that is no longer needed and may be nil. A large one is not used
// again, since each small use would pay for its size.
func Emptied[K comparable, V any](m map[K]V) map[K]V {
	const most = 400
	if m == nil || len(m) > most {
		return map[K]V{}
	}
	clear(m)
	return m
}
