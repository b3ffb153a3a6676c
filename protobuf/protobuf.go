package protobuf

import (
	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/protobuf"
)

var defaults = protobuf.Sealed(new(Options).config())

func init() { defaults.Pin() }

// Marshal returns the encoding of v, which is a message or a pointer to one.
func Marshal(v any) ([]byte, error) { return defaults.Append(nil, nil, v) }

// Append appends the encoding of v to dst. On an error it returns dst as it came.
func Append(dst []byte, v any) ([]byte, error) { return defaults.Append(dst, nil, v) }

// Unmarshal decodes data into the message that v points to. A field that data lacks becomes zero,
// and only a plain struct's fields without numbers stay as they are. The message
// never points back into data. After any error it is as it was.
func Unmarshal(data []byte, v any) error { return defaults.Unmarshal(data, nil, v) }

// Options change how messages are written and read, in generated code and in
// the reflection engine alike. The zero value is the default.
type Options struct {
	_ [0]func() // keeps literals keyed, so that fields can be added

	// Limits has a default MaxDepth of 10,000, as protobuf-go has. Each message and each entry of a map is a level.
	Limits kiln.Limits

	// Canonical gives equal values equal bytes, by sorting the keys of maps.
	// Those are the bytes of protobuf-go's deterministic mode.
	Canonical bool

	// DisallowUnknownFields makes a number that no field has an error.
	DisallowUnknownFields bool
	// ZeroCopy lets decoded strings and byte slices point into the input, which must then
	// stay unchanged for as long as they are used. Streams and the gRPC codec ignore it.
	ZeroCopy bool
}

func (o *Options) config() (c protobuf.Config) {
	c.Writer.Canonical = o.Canonical
	c.Reader.DisallowUnknownFields, c.Reader.ZeroCopy = o.DisallowUnknownFields, o.ZeroCopy
	protobuf.Resolve(&c, o.Limits)
	return c
}

// Marshal is [Marshal] with these options.
func (o Options) Marshal(v any) ([]byte, error) { return o.Append(nil, v) }

// Append is [Append] with these options.
func (o Options) Append(dst []byte, v any) ([]byte, error) {
	c := o.config()
	return c.Append(dst, nil, v)
}

// Unmarshal is [Unmarshal] with these options.
func (o Options) Unmarshal(data []byte, v any) error {
	c := o.config()
	return c.Unmarshal(data, nil, v)
}
