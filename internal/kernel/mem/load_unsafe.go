//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package mem

import "unsafe"

// Load is *[As] for a bool, a number or a string. It also reads an unexported field.
func Load[T any](p Ptr) T { return *(*T)(p.p) }

// Bytes returns an array of n bytes, or that many of a slice's [Ptr.Elements], as a slice.
func (p Ptr) Bytes(n int) []byte { return unsafe.Slice((*byte)(p.p), n) }
