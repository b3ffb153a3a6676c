package call

import "github.com/kiln/kiln"

// These functions copy a value of a user's type, for which the compiler takes room on the stack. They are
// never inlined, or a decoder that recurses would hold that room at every level, and a large type would overflow it.

// Store sets a map's entry.
//
//go:noinline
func Store[K comparable, V any](m map[K]V, key *K, value *V) { m[*key] = *value }

// Load gets a map's entry, or the zero value.
//
//go:noinline
func Load[K comparable, V any](m map[K]V, key *K, value *V) { *value = m[*key] }

// Zero sets a value to zero.
//
//go:noinline
func Zero[T any](p *T) { *p = *new(T) }

// SetNull sets an Opt to null.
//
//go:noinline
func SetNull[T any](p *kiln.Opt[T]) { *p = kiln.Null[T]() }
