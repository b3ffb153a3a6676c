package xml

import (
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml"
)

// Options change how values are written and read, in generated code and in
// the reflection engine alike. The zero value gives encoding/xml's behaviour.
type Options struct {
	_ [0]func() // keeps literals keyed and values incomparable, so that fields can be added

	Limits  kiln.Limits
	Dialect kiln.Dialect

	// Prefix and Indent, if either is set, lay the output out as [MarshalIndent] does.
	Prefix, Indent string

	// DisallowUnknownFields makes it an error for a struct's element to have a child or
	// an attribute that no field takes. Declarations of namespaces are still allowed.
	DisallowUnknownFields bool
	// CharsetReader, if set, converts input that declares an encoding other than UTF-8.
	// Without it, every encoding that golang.org/x/text knows is read.
	CharsetReader func(charset string, input io.Reader) (io.Reader, error)

	// ZeroCopy lets decoded strings point into the input, which must then stay
	// unchanged for as long as they are used. Streams and the purego tag ignore it.
	ZeroCopy bool
	// ShareBlocks cuts the strings of many calls from the same blocks. That is
	// faster, but one value that is kept holds on to its neighbours.
	ShareBlocks bool
	// Recycle is for destinations that are used again and again. The input is not checked
	// before it is decoded over one, so malformed input may leave it partly written.
	// As always, what the input lacks stays as it was, and slices are appended to.
	Recycle bool
}

func (o *Options) config() (c xml.Config) {
	c.Writer.Prefix, c.Writer.Indent = o.Prefix, o.Indent
	r := &c.Reader
	r.DisallowUnknownFields = o.DisallowUnknownFields
	r.Converter = o.CharsetReader
	r.ZeroCopy, r.ShareBlocks, r.Recycle = o.ZeroCopy, o.ShareBlocks, o.Recycle
	xml.Resolve(&c, o.Limits, o.Dialect, standardize)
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
	return xml.Unmarshal(&c, data, nil, v)
}

// NewEncoder is [NewEncoder] with these options.
func (o Options) NewEncoder(w io.Writer) *Encoder {
	c := o.config()
	return &Encoder{xml.NewEncoder(w, &c)}
}

// NewDecoder is [NewDecoder] with these options.
func (o Options) NewDecoder(r io.Reader) *Decoder {
	c := o.config()
	return &Decoder{Strict: true, CharsetReader: o.CharsetReader, stream: xml.NewDecoder(r, &c)}
}

// NewTokenDecoder is [NewTokenDecoder] with these options. If t is a [Decoder], it keeps its own.
func (o Options) NewTokenDecoder(t TokenReader) *Decoder {
	c := o.config()
	return newTokenDecoder(t, &c)
}
