// Package jsonrt is the runtime through which generated code reads and writes
// JSON. It is not for use by hand: see package [rt].
//
// Every function takes a position in the call's buffer and returns the next.
// Errors are kept in the Encoder or Decoder.
package jsonrt

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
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
	// A Key is a member's name, ready to be written.
	Key = wire.Key
	// A Pattern matches a key.
	Pattern = keyset.Pattern
)

// Code is the generated code for the type that P points to. It is given the
// pointer type because the compiler shares one instance among all pointers.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(*Encoder, int, *Key, P) int
	// EncodeValue writes a copy of a value that was not addressable, for a type where that matters.
	EncodeValue func(*Encoder, int, *Key, P) int
	Decode      func(*Decoder, int, P) int
	// AppendSmall and ReadSmall are tried first on a small message, where the type is a flat struct.
	AppendSmall func([]byte, *SmallOptions, any) ([]byte, bool)
	ReadSmall   func([]byte, *SmallOptions, any) bool
	// V2 says that the code follows encoding/json/v2.
	V2 bool
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	untyped := engine.Untyped(code.Encode, code.EncodeValue, code.Decode)
	if code.AppendSmall != nil || code.ReadSmall != nil {
		untyped.Small = &wire.Small{Append: code.AppendSmall, Read: code.ReadSmall}
	}
	format := schema.JSON
	if code.V2 {
		format = schema.JSONv2
	}
	engine.Register(file, format, reflect.TypeFor[P](), code.Fingerprint, untyped)
}

// A Casing says whether a field's key matches one that differs in case.
type Casing = schema.Casing

// The casings.
const (
	CaseByOptions = schema.CaseByOptions
	CaseStrict    = schema.CaseStrict
	CaseIgnored   = schema.CaseIgnored
)

type (
	// A SmallWriter writes a flat struct without the state of a call, or declines.
	SmallWriter = wire.SmallWriter
	// A SmallReader reads one.
	SmallReader = wire.SmallReader
	// SmallOptions are what those need to know.
	SmallOptions = wire.SmallOptions
)

// ReadSmallInteger reads a member that is an integer of any type.
func ReadSmallInteger[T num.Signed | num.Unsigned](r *SmallReader, i int, key *Pattern, p *T) int {
	return wire.ReadSmallInteger(r, i, key, p)
}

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
