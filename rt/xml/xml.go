// Package xmlrt is the runtime through which generated code reads and writes XML.
// It is not for use by hand: see package [rt].
//
// Every function takes a position in the call's buffer and returns the next.
// Errors are kept in the Encoder or Decoder.
package xmlrt

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// An Encoder holds the state of one encoding call.
	Encoder = wire.Encoder
	// A Decoder holds the state of one decoding call.
	Decoder = wire.Decoder
	// A Field says how one field of a struct is written.
	Field = wire.Field
	// Keys are the fields of one struct.
	Keys = wire.Keys
	// A Key is the markup around a value, ready to be written.
	Key = wire.Key
	// Parents are the elements of a path that are open around a struct's fields.
	Parents = wire.Parents
)

// The modes of a Field. Without one it is a child element.
const (
	Attr     = schema.XMLAttr
	CharData = schema.XMLCharData
	CDATA    = schema.XMLCDATA
	Inner    = schema.XMLInner
	Comment  = schema.XMLComment
	Any      = schema.XMLAny
	AnyAttr  = schema.XMLAnyAttr
)

// What a struct can keep of its element's content.
const (
	KeepText     = wire.KeepText
	KeepComments = wire.KeepComments
	KeepInner    = wire.KeepInner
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
}

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	engine.Register(file, schema.XML, reflect.TypeFor[P](), code.Fingerprint, engine.Untyped(code.Encode, code.EncodeValue, code.Decode))
}

// Given is the position of the text that a Decoder has last given, such as an attribute's value.
const Given = wire.Given

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int { return wire.DecodeSigned(d, i, p) }

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	return wire.DecodeUnsigned(d, i, p)
}

// DecodeFloat reads a float of either width.
func DecodeFloat[T ~float32 | ~float64](d *Decoder, i int, p *T) int {
	return wire.DecodeFloat(d, i, p)
}

// DecodeBool reads a boolean.
func DecodeBool[T ~bool](d *Decoder, i int, p *T) int { return wire.DecodeBool(d, i, p) }

// Target returns what a pointer points to, which it makes if it is nil.
func Target[E any](d *Decoder, i int, p **E) *E {
	if *p == nil {
		*p = new(E)
		wire.Afford(d, i, mem.SizeOf[E]())
	}
	return *p
}

// Extend lengthens a slice by one element, and returns that.
func Extend[E any](d *Decoder, i int, p *[]E) *E { return wire.Extend(d, i, p) }

// Fill marks an Opt as present, and returns its value.
func Fill[E any](o *kiln.Opt[E]) *E {
	value, state := optional.Parts((*optional.Box[E])(o))
	*state = optional.Present
	return value
}
