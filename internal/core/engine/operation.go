package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// An Op says what an operation does, where that is so plain that a loop may do it without the call.
type Op uint8

const (
	// Call says nothing: the operation's function must be called.
	Call Op = iota
	// These write or read a variable of that kind by the family's primitive, and do nothing else.
	Bool
	Int
	Int32
	Int64
	Uint64
	Float64
	String
	// Slice is for writing only. A slice without elements is just what [Writing.BeginArray] makes of it.
	Slice
	// Pointer is null for nil, and otherwise the operation's Elem on the target.
	Pointer
)

var opsByKind = map[reflect.Kind]Op{
	reflect.Bool: Bool, reflect.Int: Int, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint64: Uint64, reflect.Float64: Float64, reflect.String: String,
}

type (
	// An Encode writes the variable at p, after its key.
	Encode[E, K any] = func(e *E, i int, k *K, p mem.Ptr) int
	// A Decode reads into the variable at p.
	Decode[D any] = func(d *D, i int, p mem.Ptr) int

	// EncodeValue and DecodeValue are the same for code that needs reflection.
	EncodeValue[E, K any] = func(e *E, i int, k *K, v reflect.Value) int
	DecodeValue[D any]    = func(d *D, i int, v reflect.Value) int
)

// An Encoder is the operation that writes one node.
type Encoder[E, K any] struct {
	Write Encode[E, K]
	Op    Op
	Elem  *Encoder[E, K] // of a Pointer
}

// A Decoder is the operation that reads one node.
type Decoder[D any] struct {
	Read Decode[D]
	Op   Op
	// Elem and Target are for a Pointer.
	Elem   *Decoder[D]
	Target *mem.Type
}

// TypeOf returns the type of a node's variables.
func TypeOf(n *schema.Node) *mem.Type { return mem.TypeOf(schema.ReflectType(n.Type)) }

// Writer returns the operation that only calls a function.
func Writer[E, K any](write Encode[E, K]) Encoder[E, K] { return Encoder[E, K]{Write: write} }

// Reader returns the operation that only calls a function.
func Reader[D any](read Decode[D]) Decoder[D] { return Decoder[D]{Read: read} }

// WriteAs adapts a primitive for variables whose underlying type is that of T.
func WriteAs[E, K, T any](write func(*E, int, *K, T) int) Encoder[E, K] {
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int { return write(e, i, k, *mem.As[T](p)) })
}

// WriteAt is WriteAs for a primitive that takes an address.
func WriteAt[E, K, T any](write func(*E, int, *K, *T) int) Encoder[E, K] {
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int { return write(e, i, k, mem.As[T](p)) })
}

// ReadAs is WriteAt for decoding.
func ReadAs[D, T any](read func(*D, int, *T) int) Decoder[D] {
	return Reader(func(d *D, i int, p mem.Ptr) int { return read(d, i, mem.As[T](p)) })
}

// WriteByPointer adapts a function that takes a pointer to the node's type: generated code, or the call of a method.
func WriteByPointer[E, K any](n *schema.Node, write func(*E, int, *K, any) int) Encoder[E, K] {
	t := TypeOf(n)
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int { return write(e, i, k, t.Pointer(p)) })
}

// ReadByPointer is WriteByPointer for decoding.
func ReadByPointer[D any](n *schema.Node, read func(*D, int, any) int) Decoder[D] {
	t := TypeOf(n)
	return Reader(func(d *D, i int, p mem.Ptr) int { return read(d, i, t.Pointer(p)) })
}

// WriteByValue adapts a function that takes an addressable Value.
func WriteByValue[E, K any](n *schema.Node, write EncodeValue[E, K]) Encoder[E, K] {
	t := TypeOf(n)
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int { return write(e, i, k, t.Value(p)) })
}

// ReadByValue is WriteByValue for decoding.
func ReadByValue[D any](n *schema.Node, read DecodeValue[D]) Decoder[D] {
	t := TypeOf(n)
	return Reader(func(d *D, i int, p mem.Ptr) int { return read(d, i, t.Value(p)) })
}

// ForValues is the reverse of WriteByValue. A Value that has no address is copied to working space.
func (c *Compiler[E, K, D]) ForValues(n *schema.Node, encoder *Encoder[E, K]) EncodeValue[E, K] {
	t := TypeOf(n)
	slot := arena.NewValueSlot(reflect.SliceOf(t.Reflect))
	return func(e *E, i int, k *K, v reflect.Value) int {
		if v.CanAddr() {
			return encoder.Write(e, i, k, mem.Of(v))
		}
		a := &c.Encoding(e).Arena
		space := slot.Open(a)
		variable := space.Scratch(a, 1).Index(0, t.Size)
		t.Value(variable).Set(v)
		i = encoder.Write(e, i, k, variable)
		space.Discard(1)
		return i
	}
}

// ReadValue reads into an addressable Value.
func (r *Decoder[D]) ReadValue(d *D, i int, v reflect.Value) int { return r.Read(d, i, mem.Of(v)) }

// Scalars are a family's primitives for writing booleans, numbers and strings.
type Scalars[E, K any] struct {
	Bool    func(*E, int, *K, bool) int
	Int     func(*E, int, *K, int64) int
	Uint    func(*E, int, *K, uint64) int
	Float32 func(*E, int, *K, float32) int
	Float64 func(*E, int, *K, float64) int
	String  func(*E, int, *K, string) int
}

// Encoder returns the operation for a kind that [schema.IsScalar] takes, with its Op.
func (s *Scalars[E, K]) Encoder(kind reflect.Kind) Encoder[E, K] {
	return Encoder[E, K]{Write: s.encoder(kind).Write, Op: opsByKind[kind]}
}

func (s *Scalars[E, K]) encoder(kind reflect.Kind) Encoder[E, K] {
	switch kind {
	case reflect.Bool:
		return WriteAs(s.Bool)
	case reflect.Int:
		return widened[int](s.Int)
	case reflect.Int8:
		return widened[int8](s.Int)
	case reflect.Int16:
		return widened[int16](s.Int)
	case reflect.Int32:
		return widened[int32](s.Int)
	case reflect.Int64:
		return WriteAs(s.Int)
	case reflect.Uint:
		return widened[uint](s.Uint)
	case reflect.Uint8:
		return widened[uint8](s.Uint)
	case reflect.Uint16:
		return widened[uint16](s.Uint)
	case reflect.Uint32:
		return widened[uint32](s.Uint)
	case reflect.Uint64:
		return WriteAs(s.Uint)
	case reflect.Uintptr:
		return widened[uintptr](s.Uint)
	case reflect.Float32:
		return WriteAs(s.Float32)
	case reflect.Float64:
		return WriteAs(s.Float64)
	case reflect.String:
		return WriteAs(s.String)
	}
	panic("engine: " + kind.String() + " is no scalar")
}

// widened adapts the primitive for 64 bits to a narrower integer.
func widened[T num.Signed | num.Unsigned, E, K any, Wide int64 | uint64](write func(*E, int, *K, Wide) int) Encoder[E, K] {
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int { return write(e, i, k, Wide(*mem.As[T](p))) })
}

// ScalarDecoders has a family's primitive for each kind that [schema.IsScalar] takes.
// They differ for each width, since the family words what does not fit.
type ScalarDecoders[D any] map[reflect.Kind]Decoder[D]

// Decoder returns the operation for such a kind, with its Op.
func (s ScalarDecoders[D]) Decoder(kind reflect.Kind) Decoder[D] {
	return Decoder[D]{Read: s[kind].Read, Op: opsByKind[kind]}
}
