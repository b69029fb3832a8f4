// Package namehash hashes short names without allocating, to the same value in every run.
package namehash

// Of returns the 64-bit FNV-1a hash of name, with its high half folded into the low one.
func Of(name string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(name) {
		h = (h ^ uint64(name[i])) * 1099511628211
	}
	return h ^ h>>32
}
