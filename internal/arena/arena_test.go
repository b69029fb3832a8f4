package arena_test

import (
	"slices"
	"testing"

	"github.com/ompfront/ompfront/internal/arena"
)

func TestSlabsGiveZeroValuesThatDoNotOverlap(t *testing.T) {
	for _, a := range []*arena.Arena{nil, new(arena.Arena), new(arena.Arena)} { // the last gets the blocks of the second
		var slab arena.Slab[int]
		var lists [][]int
		for _, n := range slices.Repeat([]int{0, 1, 7, 500, 1023, 1024, 5000}, 3) {
			list := slab.Take(a, n)
			if len(list) != n || cap(list) != n || slices.ContainsFunc(list, func(v int) bool { return v != 0 }) {
				t.Fatalf("for %d values: got %v, with room for %d", n, list, cap(list))
			}
			for i := range list {
				list[i] = len(lists) + 1
			}
			lists = append(lists, list)
		}
		for i, list := range lists {
			if slices.ContainsFunc(list, func(v int) bool { return v != i+1 }) {
				t.Errorf("list %d was overwritten", i)
			}
		}
		if a != nil {
			a.Release()
		}
	}
}

func TestListsGrowInTurn(t *testing.T) {
	var slab arena.Slab[int]
	var rising, falling []int
	for i := range 3000 {
		rising, falling = slab.Append(nil, rising, i), slab.Append(nil, falling, -i)
	}
	for i := range 3000 {
		if rising[i] != i || falling[i] != -i {
			t.Fatalf("at %d: got %d and %d", i, rising[i], falling[i])
		}
	}
}
