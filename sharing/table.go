package sharing

import "slices"

// table is a map whose zero value works, and that keeps the order of its entries. The usual one has a few, for
// which it takes a fraction of a map's memory.
type table[K comparable, V any] struct {
	entries []entry[K, V]
	index   map[K]int // nil while there are few entries
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

const fewEntries = 16

func (t *table[K, V]) find(key K) int {
	if t.index != nil {
		return t.index[key] - 1
	}
	for i := range t.entries {
		if t.entries[i].key == key {
			return i
		}
	}
	return -1
}

// get returns the zero value for a key that was never set.
func (t *table[K, V]) get(key K) (value V) {
	if i := t.find(key); i >= 0 {
		value = t.entries[i].value
	}
	return value
}

func (t *table[K, V]) set(key K, value V) {
	if i := t.find(key); i >= 0 {
		t.entries[i].value = value
		return
	}
	if len(t.entries) == cap(t.entries) {
		t.entries = slices.Grow(t.entries, len(t.entries)) // append would grow a long list by only a quarter
	}
	t.entries = append(t.entries, entry[K, V]{key, value})
	if t.index == nil && len(t.entries) > fewEntries {
		t.index = map[K]int{}
	}
	for i := len(t.index); t.index != nil && i < len(t.entries); i++ {
		t.index[t.entries[i].key] = i + 1
	}
}
