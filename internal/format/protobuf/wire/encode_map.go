package wire

import (
	"bytes"
	"encoding"
	"slices"

	"github.com/kiln/kiln/internal/kernel/arena"
)

// An Entry is one of a map's, in working space.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// Canonical reports whether the entries of maps must be in the order of their keys.
func (e *Encoder) Canonical() bool { return e.canonical }

// EncodeMap writes each entry of a map as a message, whose fields write gives. slot is for the type of those entries.
func EncodeMap[M ~map[K]V, K comparable, V any](
	e *Encoder, i int, number int32, m M, slot *arena.Slot, compare func(a, b K) int, write func(*Encoder, int, *Entry[K, V]) int,
) int {
	a := &e.call.Arena
	space := arena.Open[Entry[K, V]](a, slot)
	if !e.canonical {
		// The range assigns straight to working space, so a large value takes no room on the stack of a deep recursion.
		entry := &space.Scratch(a, 1)[0]
		for entry.Key, entry.Value = range m {
			mark := e.Open(i)
			i = e.Close(write(e, i, entry), number, mark)
		}
		space.Discard(1)
		return i
	}
	entries := space.Scratch(a, len(m))
	sortEntries(entries, m, compare)
	for n := range entries {
		mark := e.Open(i)
		i = e.Close(write(e, i, &entries[n]), number, mark)
	}
	space.Discard(len(entries))
	return i
}

// sortEntries fills entries from a map, with the highest key first.
//
//go:noinline
func sortEntries[M ~map[K]V, K comparable, V any](entries []Entry[K, V], m M, compare func(a, b K) int) {
	entries = entries[:0]
	for key, value := range m {
		entries = append(entries, Entry[K, V]{key, value})
	}
	slices.SortFunc(entries, func(a, b Entry[K, V]) int { return compare(b.Key, a.Key) })
}

// CompareBools puts false first.
func CompareBools[K ~bool](a, b K) int {
	switch {
	case a == b:
		return 0
	case bool(a):
		return 1
	}
	return -1
}

// CompareTexts orders keys that write themselves.
func CompareTexts[K any](a, b K) int { return bytes.Compare(TextOf(&a), TextOf(&b)) }

// TextOf returns the text of such a key, given a pointer to it. Writing the key reports any error.
func TextOf(key any) []byte {
	text, _ := key.(encoding.TextMarshaler).MarshalText()
	return text
}
