// Package protobufrt is the runtime through which generated code reads and writes
// Protocol Buffers. It is not for use by hand: see package [rt].
package protobufrt

import (
	"cmp"
	"reflect"

	"google.golang.org/protobuf/proto"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	_ "github.com/kiln/kiln/internal/format/protobuf/engine" // without which kiln.Verify could not plan a generated message
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// An Encoder holds the state of one encoding call, which writes backwards.
	Encoder = wire.Encoder
	// A Decoder holds the state of one decoding call.
	Decoder = wire.Decoder
	// A Slot finds what a call keeps for one type. The zero value is ready.
	Slot = wire.Slot
	// An Entry is one of a map's.
	Entry[K, V any] = wire.Entry[K, V]
)

// Code is the generated code for the type that P points to. Its functions write and read the fields of a message.
type Code[P any] struct {
	// Fingerprint is that of the type and all it reaches. Code whose type no longer has it is never run.
	Fingerprint uint64
	Encode      func(e *Encoder, i int, v P) int
	Decode      func(d *Decoder, i, end int, v P) int
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	var untyped engine.Code[Encoder, wire.Key, Decoder]
	if encode := code.Encode; encode != nil {
		untyped.Encode = func(e *Encoder, i int, _ *wire.Key, pointer any) int { return encode(e, i, pointer.(P)) }
	}
	if decode := code.Decode; decode != nil {
		untyped.Decode = func(d *Decoder, i int, pointer any) int { return decode(d, i, d.End, pointer.(P)) }
	}
	// The file's dialect is for its other formats.
	plain := rt.File{Path: file.Path, Outlines: file.Outlines, Unchecked: file.Unchecked}
	engine.Register(&plain, schema.Protobuf, reflect.TypeFor[P](), code.Fingerprint, untyped)
}

// The wire types, which are the low three bits of a tag.
const (
	Varint  = uint32(schema.WireVarint)
	Fixed64 = uint32(schema.WireFixed64)
	Bytes   = uint32(schema.WireBytes)
	Group   = uint32(schema.WireStartGroup)
	Fixed32 = uint32(schema.WireFixed32)
)

// Packed is the number for a value that has no tag.
const Packed = wire.Packed

// FirstTwo are the numbers of a map's entry. They must not be changed.
var FirstTwo = wire.FirstTwo

// ReadVarint reads an integer that must fit its type.
func ReadVarint[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadVarint(d, i, p) }

// ReadLowBits is ReadVarint for a generated message, where the bits that do not fit are dropped.
func ReadLowBits[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadLowBits(d, i, p) }

// ReadZigzag reads a signed integer whose sign is its lowest bit.
func ReadZigzag[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadZigzag(d, i, p) }

// ReadLowZigzag is to ReadZigzag as ReadLowBits is to ReadVarint, for 32 bits.
func ReadLowZigzag[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadLowZigzag(d, i, p) }

// ReadFixed32 reads an integer of four bytes.
func ReadFixed32[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadFixed32(d, i, p) }

// ReadFixed64 reads an integer of eight bytes.
func ReadFixed64[T wire.Integer](d *Decoder, i int, p *T) int { return wire.ReadFixed64(d, i, p) }

// ReadFloat reads a float of its type's size.
func ReadFloat[T wire.Float](d *Decoder, i int, p *T) int { return wire.ReadFloat(d, i, p) }

// ReadBool reads a bool.
func ReadBool[T ~bool](d *Decoder, i int, p *T) int { return wire.ReadBool(d, i, p) }

// New returns a zero T for the value whose input lies from start to end.
func New[T any](d *Decoder, start, end int, slot *Slot) *T { return wire.New[T](d, start, end, slot) }

// Temporary returns a zero T that takes no room on the stack, where a deep recursion might not have it.
//
//go:noinline
func Temporary[T any]() *T { return new(T) }

// Fill marks an Opt as present, and returns the address of its value.
func Fill[T any](o *kiln.Opt[T]) *T {
	value, state := optional.Parts((*optional.Box[T])(o))
	*state = optional.Present
	return value
}

// Grow makes room in a full list for the element at i, and for those that follow it with the same tag.
func Grow[S ~[]E, E any](d *Decoder, i, end int, tag uint32, list *S, slot *Slot) {
	wire.Grow(d, i, end, tag, list, slot)
}

// Next lengthens a list that has room, and returns the new element.
func Next[S ~[]E, E any](list *S) *E {
	n := len(*list)
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// OpenPacked makes room for the packed values at i, which are of a wire type, and returns their bounds.
func OpenPacked[S ~[]E, E any](d *Decoder, i int, wireType uint32, list *S, slot *Slot) (start, end int) {
	return wire.OpenPacked(d, i, schema.WireType(wireType), list, slot)
}

// PackedVarints reads packed integers as ReadVarint does, or with lowBits as ReadLowBits does.
func PackedVarints[S ~[]E, E wire.Integer](d *Decoder, i int, list *S, slot *Slot, lowBits bool) int {
	return wire.PackedVarints(d, i, list, slot, lowBits)
}

// PackedFloats reads packed floats.
func PackedFloats[S ~[]E, E wire.Float](d *Decoder, i int, list *S, slot *Slot) int {
	return wire.PackedFloats(d, i, list, slot)
}

// MakeMap gives a nil map room for the entry at i, and for those that follow it.
func MakeMap[M ~map[K]V, K comparable, V any](d *Decoder, i, end int, tag uint32, m *M) {
	wire.MakeMap(d, i, end, tag, m)
}

// Store adds the entry at i to a map.
func Store[M ~map[K]V, K comparable, V any](d *Decoder, i int, m M, key *K, value *V) {
	wire.Store(d, i, m, key, value)
}

// HasPresence reports whether a field of a generated message is set even if it is empty.
func HasPresence(m proto.Message, number int32) bool { return wire.HasPresence(m, number) }

// HasBits reports whether a float differs from zero, as -0 does.
func HasBits(x float64) bool { return wire.HasBits(x) }

// HasBytes reports whether an array has any byte but 0.
func HasBytes(array []byte) bool { return wire.HasBytes(array) }

// MayHaveUnknown reports whether a generated message must be asked for its unknown fields.
func MayHaveUnknown[T any](message *T, slot *Slot) bool {
	return wire.MayHaveUnknown(mem.At(message), slot)
}

// OrEmpty is what protobuf-go makes of a nil message that absence cannot stand for.
func OrEmpty[T any](message *T) *T {
	if message == nil {
		return Temporary[T]()
	}
	return message
}

// PackVarints writes a list of integers that is not empty.
func PackVarints[E wire.Integer](e *Encoder, i int, number int32, list []E) int {
	return wire.PackVarints(e, i, number, list)
}

// PackFloats writes a list of floats that is not empty.
func PackFloats[E wire.Float](e *Encoder, i int, number int32, list []E) int {
	return wire.PackFloats(e, i, number, list)
}

// EncodeMap writes each entry of a map as a message, whose fields write gives. compare is one of the functions that follow.
func EncodeMap[M ~map[K]V, K comparable, V any](
	e *Encoder, i int, number int32, m M, slot *rt.Slot, compare func(a, b K) int, write func(*Encoder, int, *Entry[K, V]) int,
) int {
	return wire.EncodeMap(e, i, number, m, slot, compare, write)
}

// Compare orders integers and strings.
func Compare[K cmp.Ordered](a, b K) int { return cmp.Compare(a, b) }

// CompareBools puts false first.
func CompareBools[K ~bool](a, b K) int { return wire.CompareBools(a, b) }

// CompareTexts orders keys that write themselves.
func CompareTexts[K any](a, b K) int { return wire.CompareTexts(a, b) }
