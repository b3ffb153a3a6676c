// Package loan remembers the byte slices that ZeroCopy has lent out of an input,
// so that no later call, in any format, takes one for spare room and writes into it.
//
// A slice cannot carry that fact itself, so a filter of fixed size keeps the addresses of
// its two ends. Slicing leaves at least one of them in place, short of a full slice expression
// that moves both. The filter may take other memory for a loan, which only costs an allocation.
package loan

import (
	"reflect"
	"sync/atomic"
)

const filterBits = 20

var filter [1 << filterBits / 32]atomic.Uint32

// Lend returns part of an input with no spare capacity, and remembers it.
func Lend(b []byte) []byte {
	b = b[:len(b):len(b)]
	if len(b) > 0 {
		mark(&b[0])
		mark(&b[len(b)-1])
	}
	return b
}

// Suspects reports whether the memory of b may be part of an input. It is false for a slice without capacity.
func Suspects[E ~uint8](b []E) bool {
	b = b[:cap(b)]
	return len(b) > 0 && (isMarked(&b[0]) || isMarked(&b[len(b)-1]))
}

// Writable returns b, or nil if it must not be written to.
func Writable[S ~[]E, E ~uint8](b S) S {
	if Suspects(b) {
		return nil
	}
	return b
}

func mark(pointer any) {
	// Reading first keeps cores from fighting over a word that is already set.
	if word, bit := locate(pointer); word.Load()&bit == 0 {
		word.Or(bit)
	}
}

func isMarked(pointer any) bool {
	word, bit := locate(pointer)
	return word.Load()&bit != 0
}

// locate relies on the pointer's escape to the heap, where objects do not move.
func locate(pointer any) (word *atomic.Uint32, bit uint32) {
	hash := uint64(reflect.ValueOf(pointer).Pointer()) * 0x9e3779b97f4a7c15 >> (64 - filterBits) // Fibonacci hashing
	return &filter[hash/32], 1 << (hash % 32)
}
