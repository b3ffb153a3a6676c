package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds the state of a call in another library's layer. A standard call
// neither sets nor copies it, and the primitives look at it only off their fast paths.

// An EncodeMode is that state for encoding.
type EncodeMode struct {
	Rules *schema.Rules
	// Call has the layer's package write the value or, for a method of Node.Extra, the members at i.
	Call func(e *Encoder, i int, hook Hook, pointer any) (end int, err error)
	// Hooks is for Call to use.
	Hooks any
	Extending

	// QuoteFrom, unless it is 0, is one more than the least magnitude of an integer that stands in quotes.
	QuoteFrom   uint64
	QuoteKeys   bool
	ChanTimeout time.Duration
}

// A DecodeMode is that state for decoding.
type DecodeMode struct {
	Rules *schema.Rules
	// Call has the layer's package read the value or, for a method of Node.Extra, the member at i.
	Call  func(d *Decoder, i int, hook Hook, pointer any) (end int, err error)
	Hooks any
	Extending

	// Mismatches, if set, takes the values that do not fit, which are then no faults.
	Mismatches *[]call.Fault
	Dynamic    *DynamicOptions
	// FreshArrays is Rules.FreshElements for arrays, and RefusesSurplus makes it a fault if one is too short.
	FreshArrays, RefusesSurplus bool

	// swapped holds the open arrays that are read as structs, and objects that are read as arrays.
	swapped  []swap
	fieldEnd int // the Decoder's, outside of those
}

type swap struct {
	depth   int // call.Depth within it
	bracket byte
}

// Extending is the state of a call under [schema.Extensions].
type Extending struct {
	Extends func(reflect.Type) bool
	// Plain has the next value that could be extended go without.
	Plain bool
}

// Takes reports whether an extension takes the next value, which is of type t.
func (x *Extending) Takes(t reflect.Type) bool {
	plain := x.Plain
	x.Plain = false
	return !plain && x.Extends(t)
}

// A Hook is why a layer's package is called.
type Hook uint8

const (
	OwnMethod Hook = iota // one of Rules.Own, written by hand
	ExtraMembers
	SpecialType
	Extension
	BytesExtension
)

// EncodingMode returns the layer of a call. Whoever sets it must reset it before Release.
func EncodingMode(e *Encoder) *EncodeMode { return &e.mode }

// DecodingMode returns the layer of a call. Whoever sets it must reset it before Finish.
func DecodingMode(d *Decoder) *DecodeMode { return &d.mode }

// Reset makes the layer the standard one.
func (l *EncodeMode) Reset() { *l = EncodeMode{Rules: schema.Standard} }

// Reset makes the layer the standard one.
func (l *DecodeMode) Reset() { *l = DecodeMode{Rules: schema.Standard} }

// UseEncodeEngine makes a call go on in another engine and its rules, and returns the engine that it had.
func UseEncodeEngine(e *Encoder, engine EncodeEngine, rules *schema.Rules) (previous EncodeEngine) {
	previous, e.engine, e.mode.Rules = e.engine, engine, rules
	return previous
}

// UseDecodeEngine makes a call go on in another engine of its layer, and returns the one that it had.
func UseDecodeEngine(d *Decoder, engine DecodeEngine) (previous DecodeEngine) {
	previous, d.engine = d.engine, engine
	return previous
}

// OptionsOf returns a call's options.
func OptionsOf(e *Encoder) *EncodeOptions { return &e.options }
