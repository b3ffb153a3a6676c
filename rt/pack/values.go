package packrt

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/rt"
)

// NoField is what stands for a field once a struct has no more members.
const NoField = wire.NoField

// NoKey is the key of a value that is no struct field. It must not be changed.
var NoKey Key

// A Reader reads one element, key, map value or pointee.
type Reader[T any] = func(*Decoder, int, *T) int

// A Writer writes one key or value of a map.
type Writer[T any] = func(*Encoder, int, *Key, *T) int

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int { return wire.DecodeSigned(d, i, p) }

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int { return wire.DecodeUnsigned(d, i, p) }

// DecodePointer reads null as nil, and anything else into the pointer's target.
func DecodePointer[E any](d *Decoder, i int, p **E, elem Reader[E]) int {
	return wire.DecodePointer(d, i, p, elem)
}

// DecodeOpt reads null or a value into an Opt.
func DecodeOpt[E any](d *Decoder, i int, p *kiln.Opt[E], elem Reader[E]) int {
	return wire.DecodeOpt(d, i, p, elem)
}

// Embed makes sure that an embedded pointer is not nil.
func Embed[E any](d *Decoder, i int, p **E) int { return wire.Embed(d, i, p) }

// DecodeSlice reads a slice.
func DecodeSlice[E any](d *Decoder, i int, p *[]E, slot *rt.Slot, elem Reader[E]) int {
	return wire.DecodeSlice(d, i, p, slot, elem)
}

// DecodeBytes reads a slice of bytes, from bytes, a string or an array.
func DecodeBytes[E ~uint8](d *Decoder, i int, p *[]E, elem Reader[E]) int {
	return wire.DecodeBytes(d, i, p, elem)
}

// DecodeArray reads a Go array, given as a slice.
func DecodeArray[E any](d *Decoder, i int, array []E, elem Reader[E]) int {
	return wire.DecodeArray(d, i, array, elem)
}

// DecodeByteArray is DecodeBytes for a Go array, given by its address and as a slice.
func DecodeByteArray[E ~uint8](d *Decoder, i int, pointer any, array []E, elem Reader[E]) int {
	return wire.DecodeByteArray(d, i, pointer, array, elem)
}

// DecodeMap reads a map. slot is nil if a user's method sees the memory of a key or a value.
func DecodeMap[K comparable, V any](d *Decoder, i int, p *map[K]V, slot *rt.Slot, key Reader[K], elem Reader[V]) int {
	return wire.DecodeMap(d, i, p, slot, key, elem)
}

// DecodeUnknown reads the member whose key is at i into a struct's map of unknown members.
func DecodeUnknown[K ~string, V any](d *Decoder, i int, p *map[K]V, elem Reader[V]) int {
	return wire.DecodeUnknown(d, i, p, elem)
}

// EncodeMap writes a map.
func EncodeMap[K comparable, V any](e *Encoder, i int, k *Key, m map[K]V, slot *rt.Slot, key Writer[K], elem Writer[V]) int {
	return wire.EncodeMap(e, i, k, m, slot, key, elem)
}

// EncodeUnknown adds the entries of a map of unknown members, of which count were announced, to the open struct.
func EncodeUnknown[K ~string, V any](e *Encoder, i int, keys *Keys, m map[K]V, count int, slot *rt.Slot, elem Writer[V]) int {
	return wire.EncodeUnknown(e, i, keys, m, count, slot, elem)
}

// EncodeIntegers writes a slice of integers of any width.
func EncodeIntegers[T num.Signed | num.Unsigned](e *Encoder, i int, k *Key, s []T) int {
	return wire.EncodeIntegers(e, i, k, s)
}
