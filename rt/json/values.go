package jsonrt

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/rt"
)

// NoField is what stands for a field once an object has no more members.
const NoField = wire.NoField

// NoKey is the key of a value that is no struct field. It must not be changed.
var NoKey Key

// A Reader reads one element, map value or pointee.
type Reader[T any] = func(*Decoder, int, *T) int

// A Writer writes one map value.
type Writer[T any] = func(*Encoder, int, *Key, *T) int

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int { return wire.DecodeSigned(d, i, p) }

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	return wire.DecodeUnsigned(d, i, p)
}

// DecodePointer reads null as nil, and anything else into the pointer's target.
func DecodePointer[E any](d *Decoder, i int, p **E, elem Reader[E]) int {
	return wire.DecodePointer(d, i, p, elem)
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoder, i int, p **E) int { return wire.Embed(d, i, p) }

// DecodeSlice reads a slice. slot is nil if a user's method sees the elements' memory.
func DecodeSlice[E any](d *Decoder, i int, p *[]E, slot *rt.Slot, elem Reader[E]) int {
	return wire.DecodeSlice(d, i, p, slot, elem)
}

// DecodeBytes reads a slice of bytes, from base64 or from an array.
func DecodeBytes[E ~uint8](d *Decoder, i int, p *[]E, elem Reader[E]) int {
	return wire.DecodeByteSlice(d, i, p, elem)
}

// DecodeArray reads a Go array, given as a slice.
func DecodeArray[E any](d *Decoder, i int, array []E, elem Reader[E]) int {
	return wire.DecodeArray(d, i, array, elem)
}

// DecodeStringMap reads a map with keys of a string kind. slot is as for DecodeSlice.
func DecodeStringMap[K ~string, V any](d *Decoder, i int, p *map[K]V, slot *rt.Slot, elem Reader[V]) int {
	return wire.DecodeStringMap(d, i, p, slot, elem)
}

// DecodeMap reads a map whose keys have the given method or else are integers. slot is as for DecodeSlice.
func DecodeMap[K comparable, V any](d *Decoder, i int, p *map[K]V, method rt.Method, slot *rt.Slot, elem Reader[V]) int {
	return wire.DecodeMap(d, i, p, method, slot != nil && method == rt.NoMethod, elem)
}

// DecodeOpt reads null or a value into an Opt.
func DecodeOpt[E any](d *Decoder, i int, p *kiln.Opt[E], elem Reader[E]) int {
	return wire.DecodeOpt(d, i, p, elem)
}

// DecodeUnknown reads the member whose key is at i into a struct's map of unknown members.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem Reader[V]) int {
	return wire.DecodeUnknown(d, i, p, elem)
}

// EncodeUnknown adds that map's entries to the open object, except for those with one of its keys.
func EncodeUnknown[K ~string, V any](e *Encoder, i int, keys *Keys, m map[K]V, slot *rt.Slot, elem Writer[V]) int {
	return wire.EncodeUnknown(e, i, keys, m, slot, elem)
}

// EncodeStringMap writes a map with keys of a string kind.
func EncodeStringMap[K ~string, V any](e *Encoder, i int, k *Key, m map[K]V, slot *rt.Slot, elem Writer[V]) int {
	return wire.EncodeStringMap(e, i, k, m, slot, elem)
}

// EncodeIntegerMap writes a map with keys of an integer kind.
func EncodeIntegerMap[K num.Signed | num.Unsigned, V any](e *Encoder, i int, k *Key, m map[K]V, slot *rt.Slot, elem Writer[V]) int {
	return wire.EncodeIntegerMap(e, i, k, m, slot, elem)
}

// EncodeTextMap writes a map whose keys have a MarshalText method.
func EncodeTextMap[M ~map[K]V, K comparable, V any](e *Encoder, i int, k *Key, m M, slot *rt.Slot, elem Writer[V]) int {
	return wire.EncodeTextMap(e, i, k, m, slot, elem)
}

// EncodeIntegers writes a slice of integers of any width.
func EncodeIntegers[T num.Signed | num.Unsigned](e *Encoder, i int, k *Key, s []T) int {
	return wire.EncodeIntegers(e, i, k, s)
}
