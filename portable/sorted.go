package portable

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// Sorted ranges over a map in the order of its keys, where Go's own order is random. Entries that are deleted during
// the loop are skipped, and so are those that are added. Unlike the rest of the package it allocates, for the keys.
func Sorted[Map ~map[K]V, K cmp.Ordered, V any](m Map) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if value, present := m[key]; present && !yield(key, value) {
				return
			}
		}
	}
}
