package kiln

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/model/tokens"
)

// A Marshaler writes itself once for JSON, MessagePack, CBOR, Binc and Simple.
// It goes before a type's other methods, except for MarshalJSON in JSON.
type Marshaler interface {
	// MarshalKiln writes exactly one value.
	MarshalKiln(*Writer) error
}

func init() {
	schema.DeclareMethod(schema.MarshalKiln, reflect.TypeFor[Marshaler]())
	schema.DeclareMethod(schema.UnmarshalKiln, reflect.TypeFor[Unmarshaler]())
}

// A Writer takes the tokens of one value, during a call of MarshalKiln. In a
// map, keys and values alternate; for JSON a key must be a string or an integer.
//
// After an error all calls do nothing, and the error comes back from Marshal,
// so a method need not check for one.
type Writer tokens.Writer

func (w *Writer) inner() *tokens.Writer { return (*tokens.Writer)(w) }

// Null writes null.
func (w *Writer) Null() { w.inner().Null() }

// Bool writes a bool.
func (w *Writer) Bool(v bool) { tokens.Put(w.inner(), tokens.Sink.Bool, v) }

// Int writes a signed integer.
func (w *Writer) Int(v int64) { tokens.Put(w.inner(), tokens.Sink.Int, v) }

// Uint writes an unsigned integer.
func (w *Writer) Uint(v uint64) { tokens.Put(w.inner(), tokens.Sink.Uint, v) }

// Float writes a floating-point number.
func (w *Writer) Float(v float64) { tokens.Put(w.inner(), tokens.Sink.Float, v) }

// String writes a string.
func (w *Writer) String(v string) { tokens.Put(w.inner(), tokens.Sink.String, v) }

// Bytes writes a byte string, which in JSON is base64.
func (w *Writer) Bytes(v []byte) { tokens.Put(w.inner(), tokens.Sink.Bytes, v) }

// Value writes any Go value, as Marshal does.
func (w *Writer) Value(v any) { w.inner().Value(v) }

// BeginArray opens an array. Its length need not be known.
func (w *Writer) BeginArray() { w.inner().Begin(false) }

// EndArray closes an array.
func (w *Writer) EndArray() { w.inner().End(false) }

// BeginMap opens a map, which in JSON is an object.
func (w *Writer) BeginMap() { w.inner().Begin(true) }

// EndMap closes a map.
func (w *Writer) EndMap() { w.inner().End(true) }

// Err returns the first error.
func (w *Writer) Err() error { return w.inner().Err() }
