package kiln

import "github.com/kiln/kiln/internal/model/tokens"

// An Unmarshaler reads what its type's [Marshaler] wrote.
type Unmarshaler interface {
	// UnmarshalKiln reads or skips exactly one value, which may be null.
	UnmarshalKiln(*Reader) error
}

// A Reader gives the tokens of one value, during a call of UnmarshalKiln. In a
// map, keys and values alternate. Null reads as a zero scalar or an empty container.
//
// After an error, such as a value of the wrong kind, all calls return zero
// values and More is false. The error comes back from Unmarshal with its place,
// so a method need not check for one. What a Reader returns is the caller's to
// keep, but under the ZeroCopy option it may point into the input.
type Reader tokens.Reader

func (r *Reader) inner() *tokens.Reader { return (*tokens.Reader)(r) }

// A TokenKind says what sort of value a [Reader] has come to.
type TokenKind uint8

// The kinds of value.
const (
	NoToken TokenKind = iota // the end of the array, the map or the method's value, or an error
	NullToken
	BoolToken
	IntToken  // an integer that fits an int64
	UintToken // a larger one that fits a uint64
	FloatToken
	StringToken
	BytesToken // never in JSON
	ArrayToken
	MapToken
	OtherToken // a time, an extension or the like: read it with [Reader.Value]
)

// Peek returns the kind of the next value.
func (r *Reader) Peek() TokenKind { return TokenKind(r.inner().Peek()) }

// Null reads the next value if it is null, and reports whether it was.
func (r *Reader) Null() bool {
	if r.Peek() != NullToken {
		return false
	}
	r.Skip()
	return true
}

// Bool reads a bool.
func (r *Reader) Bool() bool { return r.inner().Bool() }

// Int reads a signed integer.
func (r *Reader) Int() int64 { return r.inner().Int() }

// Uint reads an unsigned integer.
func (r *Reader) Uint() uint64 { return r.inner().Uint() }

// Float reads any number.
func (r *Reader) Float() float64 { return r.inner().Float() }

// Text reads a string. It is not called String, so that printing a Reader reads nothing.
func (r *Reader) Text() string { return r.inner().Text() }

// Bytes reads a byte string, which in JSON is base64.
func (r *Reader) Bytes() []byte { return r.inner().Bytes() }

// Value reads into the Go value that pointer points to, as Unmarshal does.
func (r *Reader) Value(pointer any) { r.inner().Value(pointer) }

// Skip passes over a value.
func (r *Reader) Skip() { r.inner().Skip() }

// BeginArray enters an array.
func (r *Reader) BeginArray() { r.inner().Begin(false) }

// BeginMap enters a map.
func (r *Reader) BeginMap() { r.inner().Begin(true) }

// More reports whether the innermost array or map has another value.
func (r *Reader) More() bool { return r.inner().More() }

// EndArray skips the rest of an array, and leaves it.
func (r *Reader) EndArray() { r.inner().End(false) }

// EndMap skips the rest of a map, and leaves it.
func (r *Reader) EndMap() { r.inner().End(true) }

// Err returns the first error.
func (r *Reader) Err() error { return r.inner().Err() }
