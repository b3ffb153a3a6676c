// Package fixed writes and reads binary layouts that a struct describes: file
// headers, packets and records. A type of fixed size has the bytes that
// encoding/binary gives it, blank fields included, in big-endian order by default.
//
// Tags add what such layouts often need besides:
//
//	type Frame struct {
//		Magic    uint32
//		Checksum uint32 `kiln:",order=little"` // or big
//		Sequence uint64 `kiln:",varint"`
//		Payload  []byte `kiln:",len=u16"` // u8, u16, u32, u64 or varint
//		Received bool   `fixed:"-"`
//	}
//
// Every function takes any such type. Code from "kiln gen -formats fixed" makes it faster, and changes nothing else.
package fixed

import (
	"encoding/binary"
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/fixed"
)

var defaults = new(Options).config()

// Marshal returns the bytes of v, or of what v points to. A slice at the top is written without its length.
func Marshal(v any) ([]byte, error) { return Append(nil, v) }

// Append appends the bytes of v to dst. On an error it returns dst as it came.
func Append(dst []byte, v any) ([]byte, error) {
	codec, pointer := defaults.Addressed(v)
	return codec.Append(dst, pointer)
}

// Size returns the number of bytes that [Marshal] gives for v, or its error.
func Size(v any) (int, error) {
	codec, pointer := defaults.Addressed(v)
	return codec.Size(pointer)
}

// Unmarshal decodes data, which must be exactly one value, into the value that v points to.
// That never points back into data. Input that is short, too long or malformed leaves it as it was.
//
// If v points to a slice, that gets as many elements as data holds. If v is a slice, its elements are filled.
func Unmarshal(data []byte, v any) error {
	_, err := defaults.Unmarshal(data, v, fixed.All)
	return err
}

// UnmarshalFirst is [Unmarshal] for the value that data starts with, and returns the bytes after it.
// If nothing was decoded, it returns all of data. A slice at the top keeps its length, and its elements are filled.
func UnmarshalFirst(data []byte, v any) (rest []byte, err error) {
	return defaults.Unmarshal(data, v, fixed.First)
}

// Options change how values are written and read, in generated code and in
// the reflection engine alike. The zero value is the default.
type Options struct {
	_ [0]func() // keeps literals keyed, so that fields can be added

	// Limits.MaxDepth counts the slices within each other, which are all that input can nest.
	Limits kiln.Limits
	// Dialect changes no layout, but generated code runs only under the one that it was generated for.
	Dialect kiln.Dialect

	// Order is the byte order of all that has no order tag. Nil means [binary.BigEndian].
	Order binary.ByteOrder
	// ZeroCopy lets decoded strings and byte slices point into the input, which must
	// then stay unchanged for as long as they are used. Streams ignore it.
	ZeroCopy bool
	// Recycle is for destinations that are used again and again. Bytes are decoded over
	// those that a slice already has, and a slice keeps its capacity when it is decoded as empty.
	Recycle bool
}

func (o *Options) config() fixed.Config {
	return fixed.NewConfig(o.Limits, o.Dialect, o.Order, o.ZeroCopy, o.Recycle)
}

// Marshal is [Marshal] with these options.
func (o Options) Marshal(v any) ([]byte, error) { return o.Append(nil, v) }

// Append is [Append] with these options.
func (o Options) Append(dst []byte, v any) ([]byte, error) {
	c := o.config()
	codec, pointer := c.Addressed(v)
	return codec.Append(dst, pointer)
}

// Size is [Size] with these options.
func (o Options) Size(v any) (int, error) {
	c := o.config()
	codec, pointer := c.Addressed(v)
	return codec.Size(pointer)
}

// Unmarshal is [Unmarshal] with these options.
func (o Options) Unmarshal(data []byte, v any) error {
	c := o.config()
	_, err := c.Unmarshal(data, v, fixed.All)
	return err
}

// UnmarshalFirst is [UnmarshalFirst] with these options.
func (o Options) UnmarshalFirst(data []byte, v any) (rest []byte, err error) {
	c := o.config()
	return c.Unmarshal(data, v, fixed.First)
}

// NewEncoder is [NewEncoder] with these options.
func (o Options) NewEncoder(w io.Writer) *Encoder {
	return &Encoder{fixed.NewEncoder(w, new(o.config()))}
}

// NewDecoder is [NewDecoder] with these options.
func (o Options) NewDecoder(r io.Reader) *Decoder { return &Decoder{fixed.NewDecoder(r, o.config())} }
