//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import (
	"strings"
	"unsafe"
)

// Uncleared returns an empty slice with a capacity of at least n, which is above 1. Its bytes may be
// anything, so none that has not been written may be shown.
func Uncleared(n int) []byte {
	// A Builder is the one way to such memory that the standard library offers.
	var b strings.Builder
	b.Grow(n)
	b.WriteByte(0)
	start := unsafe.StringData(b.String())
	b.WriteByte(0)
	if unsafe.StringData(b.String()) != start {
		return make([]byte, 0, n)
	}
	return unsafe.Slice(start, b.Cap())[:0]
}
