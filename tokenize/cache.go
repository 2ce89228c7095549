package tokenize

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
)

const (
	cacheSlots = 1 << 17
	// Longer words seldom recur, and leaving them out bounds the cache in
	// bytes as well as in entries.
	maxCachedBytes = 64
)

var cacheSeed = maphash.MakeSeed()

// A cache remembers how words were segmented. A word has one slot and evicts
// whatever holds it, which needs no lock and favours frequent words.
type cache[V string | []int32] [cacheSlots]atomic.Pointer[cached[V]]

type cached[V string | []int32] struct {
	word  piece
	value V
}

// get returns segment(word). The result is shared and must not be changed.
func (c *cache[V]) get(word piece, segment func(piece) V) V {
	if len(word.text) > maxCachedBytes {
		return segment(word)
	}
	slot := &c[maphash.Comparable(cacheSeed, word)%cacheSlots]
	if entry := slot.Load(); entry != nil && entry.word == word {
		return entry.value
	}
	// A substring would keep its whole line alive.
	word.text = strings.Clone(word.text)
	entry := &cached[V]{word, segment(word)}
	slot.Store(entry)
	return entry.value
}
