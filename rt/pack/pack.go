// Package packrt is the runtime through which generated code reads and writes
// MessagePack, CBOR, Binc and Simple. It is not for use by hand: see package [rt].
//
// The Encoder and the Decoder know their format, so where a type's tags say the
// same for several formats, one set of functions serves them all.
package packrt

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// An Encoder holds the state of one encoding call.
	Encoder = wire.Encoder
	// A Decoder holds the state of one decoding call.
	Decoder = wire.Decoder
	// Keys are the keys of one struct, in the order of its fields.
	Keys = wire.Keys
	// A Key is a member's key, ready to be written.
	Key = wire.Key
	// Left says how many members of a struct are still to be read.
	Left = wire.Left
	// A Pattern matches a key.
	Pattern = keyset.Pattern
)

// Formats is a set of formats.
type Formats uint8

// The formats.
const (
	MessagePack Formats = 1 << iota
	CBOR
	Binc
	Simple
)

// Code is the generated code for the type that P points to. It is given the
// pointer type because the compiler shares one instance among all pointers.
type Code[P any] struct {
	Formats Formats
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Encoder, int, *Key, P) int
	Decode      func(*Decoder, int, P) int
	// These are tried before Encode, where the type is plain data.
	AppendMessagePack, AppendCBOR, AppendBinc, AppendSimple Append
	// ReadSmall is tried first on a small message, where the type is a flat struct.
	ReadSmall func([]byte, *SmallOptions, any) bool
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	untyped := engine.Untyped(code.Encode, nil, code.Decode)
	appends := []Append{code.AppendMessagePack, code.AppendCBOR, code.AppendBinc, code.AppendSimple}
	for n, format := range []*schema.Format{schema.MessagePack, schema.CBOR, schema.Binc, schema.Simple} {
		if code.Formats&(1<<n) == 0 {
			continue
		}
		own := untyped
		if appends[n] != nil || code.ReadSmall != nil {
			own.Small = &wire.Small{Append: appends[n], Read: code.ReadSmall}
		}
		engine.Register(file, format, reflect.TypeFor[P](), code.Fingerprint, own)
	}
}

type (
	// An Append appends a value in one format by a DirectWriter, or declines.
	Append = func([]byte, *SmallOptions, any) ([]byte, bool)
	// A DirectWriter writes plain data without the state of a call.
	DirectWriter = wire.DirectWriter
	// DirectSpace is its memory on the stack.
	DirectSpace = wire.DirectSpace
	// A SmallReader reads a flat struct without that state, or declines.
	SmallReader = wire.SmallReader
	// SmallOptions are what those need to know.
	SmallOptions = wire.SmallOptions
)

// ReadSmallInteger reads a member that is an integer of any type.
func ReadSmallInteger[T num.Signed | num.Unsigned](r *SmallReader, i int, key *Pattern, p *T) int {
	return wire.ReadSmallInteger(r, i, key, p)
}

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
