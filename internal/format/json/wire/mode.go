package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds the state of a call that follows another library's rules. A standard call
// neither sets nor copies it, and the primitives look at it only off their fast paths.

// An EncodeMode is that state for encoding.
type EncodeMode struct {
	Rules *schema.Rules
	// Call has the library's stand-in write the value or, for a method of Node.Extra, the members at i.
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
	// Call has the library's stand-in read the value or, for a method of Node.Extra, the member at i.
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

// DynamicOptions say what to make of a value that has no Go type.
type DynamicOptions struct {
	MapType, SliceType                            reflect.Type
	SignedIntegers, Floats, Arrays, KeysAreQuoted bool
	// InterfaceReset has every interface count as nil.
	InterfaceReset bool
	// Implementation, if set, returns a new value for a nil interface of some type, or the zero Value.
	Implementation func(reflect.Type) reflect.Value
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

// A Hook is why a library's stand-in is called.
type Hook uint8

const (
	OwnMethod Hook = iota // one of Rules.Own, written by hand
	ExtraMembers
	SpecialType
	Extension
	BytesExtension
)

// EncodingMode returns the mode of a call. Whoever sets it must reset it before Release.
func EncodingMode(e *Encoder) *EncodeMode { return &e.mode }

// DecodingMode returns the mode of a call. Whoever sets it must reset it before Finish.
func DecodingMode(d *Decoder) *DecodeMode { return &d.mode }

// Reset makes the mode the standard one.
func (m *EncodeMode) Reset() { *m = EncodeMode{Rules: schema.Standard} }

// Reset makes the mode the standard one.
func (m *DecodeMode) Reset() { *m = DecodeMode{Rules: schema.Standard} }

// UseEncodeEngine makes a call go on in another engine and its rules, and returns the engine that it had.
func UseEncodeEngine(e *Encoder, engine EncodeEngine, rules *schema.Rules) (previous EncodeEngine) {
	previous, e.engine, e.mode.Rules = e.engine, engine, rules
	return previous
}

// UseDecodeEngine makes a call go on in another engine of the same rules, and returns the one that it had.
func UseDecodeEngine(d *Decoder, engine DecodeEngine) (previous DecodeEngine) {
	previous, d.engine = d.engine, engine
	return previous
}

// OptionsOf returns a call's options.
func OptionsOf(e *Encoder) *EncodeOptions { return &e.options }

// BeginValue writes k, and leaves room for a short value.
func BeginValue(e *Encoder, i int, k *Key) int { return e.key(i, k) }

// EncodeRaw writes text that is already JSON.
func EncodeRaw(e *Encoder, i int, text []byte) int { return e.raw(i, text) }

// Padded returns the buffer that positions refer to: the input, or a copy of it that ends in zeros.
func Padded(d *Decoder) []byte { return d.buf }

// Scratch returns empty working space, and a place to keep it if it grows.
func Scratch(e *Encoder) *[]byte {
	e.text = e.text[:0]
	return &e.text
}

// OpenObjectAt opens an object whose keys are written by PutKey. It reports false if the call has failed.
func OpenObjectAt(e *Encoder, i int, k *Key) (int, bool) { return e.begin(i, k, '{') }

// Input returns all the input of a call.
func Input(d *Decoder) []byte { return d.src }

// DecodeDynamic reads into the target of what should be a pointer.
func DecodeDynamic(d *Decoder, i int, pointer any) int { return d.engine.DecodeDynamic(d, i, pointer) }

// Colon goes from the end of a key to its value.
func Colon(d *Decoder, i int) int { return d.colon(i) }
