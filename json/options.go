package json

import (
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/format/json"
)

// Options change how values are written and read, in generated code and in
// the reflection engine alike. The zero value gives encoding/json's behaviour.
type Options struct {
	_ [0]func() // keeps literals keyed and values incomparable, so that fields can be added

	Limits  kiln.Limits
	Dialect kiln.Dialect

	// NoEscapeHTML leaves <, > and & in strings as they are.
	NoEscapeHTML bool
	// Prefix and Indent, if either is set, lay the output out as [MarshalIndent] does.
	Prefix, Indent string
	// NilAsEmpty writes a nil slice as [], a nil map as {} and a nil []byte as "".
	NilAsEmpty bool
	// UnsortedMaps writes map entries in any order, which is faster.
	UnsortedMaps bool
	// WriteInPieces lets an Encoder send a large value to its writer as it goes,
	// in bounded memory. After an error, part of the value may have been written.
	// Indented output is still written whole.
	WriteInPieces bool

	// DisallowUnknownFields makes a key that matches no field an error.
	DisallowUnknownFields bool
	// UseNumber decodes a number into an interface as a [Number], not a float64.
	UseNumber bool
	// CaseSensitive matches keys to fields only exactly.
	CaseSensitive bool
	// RejectDuplicateKeys makes it an error for an object to repeat a key, or
	// to have two keys for one field or map entry, such as "id" and "ID".
	RejectDuplicateKeys bool

	// ZeroCopy lets decoded strings point into the input, which must then stay
	// unchanged for as long as they are used. Streams and the purego tag ignore it.
	ZeroCopy bool
	// ShareBlocks cuts the strings and small slices of many calls from the same
	// blocks. That is faster, but one value that is kept holds on to its neighbours.
	ShareBlocks bool
	// Recycle is for destinations that are used again and again. The input is not
	// checked before it is decoded over one, so malformed input may leave it partly
	// written, and a slice keeps its capacity when it is decoded as empty.
	// As always, what the input lacks stays as it was, also in reused slice elements.
	Recycle bool

	// LineDelimited has [Codec.Values] and [Decoder.Decode] read NDJSON: no value may
	// span lines. A line that is malformed, or passes a limit, gives an error,
	// and reading goes on at the next.
	LineDelimited bool
	// Workers, if above 1, is the number of goroutines on which [Codec.Values] decodes.
	// Records and errors are the same, and in the same order. Unmarshal
	// methods then run concurrently, and ahead of the loop.
	Workers int

	// RejectInvalidUTF8 makes invalid UTF-8 and escaped lone surrogates an
	// error, in both directions, where they would become U+FFFD.
	RejectInvalidUTF8 bool
}

// resolve fills a zero config in. Returning one would cost each call a copy.
func (o *Options) resolve(c *json.Config) {
	w := &c.Writer
	w.Layout = json.LayoutOf(o.Prefix, o.Indent)
	w.EscapeHTML = !o.NoEscapeHTML
	w.NilSliceAsEmpty, w.NilMapAsEmpty, w.NilBytesAsEmpty = o.NilAsEmpty, o.NilAsEmpty, o.NilAsEmpty
	w.UnsortedMaps = o.UnsortedMaps
	w.InPieces = o.WriteInPieces

	r := &c.Reader
	r.DisallowUnknownFields = o.DisallowUnknownFields
	r.UseNumber = o.UseNumber
	r.RejectDuplicateKeys = o.RejectDuplicateKeys
	r.ZeroCopy, r.ShareBlocks, r.Recycle = o.ZeroCopy, o.ShareBlocks, o.Recycle
	r.LineDelimited, r.Workers = o.LineDelimited, o.Workers

	w.CaseSensitive, r.CaseSensitive = o.CaseSensitive, o.CaseSensitive
	w.RejectInvalidUTF8, r.RejectInvalidUTF8 = o.RejectInvalidUTF8, o.RejectInvalidUTF8
	json.Resolve(c, o.Limits, o.Dialect, &publicErrors)
}

func (o Options) sealed() (c json.Config) {
	o.resolve(&c)
	json.Seal(&c)
	return c
}

// Marshal is [Marshal] with these options.
func (o Options) Marshal(v any) ([]byte, error) { return o.Append(nil, v) }

// Append is [Append] with these options.
func (o Options) Append(dst []byte, v any) ([]byte, error) {
	var c json.Config
	o.resolve(&c)
	return c.Append(dst, nil, v)
}

// Unmarshal is [Unmarshal] with these options.
func (o Options) Unmarshal(data []byte, v any) error {
	var c json.Config
	o.resolve(&c)
	return c.Unmarshal(data, nil, v)
}

// NewEncoder is [NewEncoder] with these options.
func (o Options) NewEncoder(w io.Writer) *Encoder {
	var c json.Config
	o.resolve(&c)
	return &Encoder{codec.NewEncoder(w, c.Writer, c.Err)}
}

// NewDecoder is [NewDecoder] with these options.
func (o Options) NewDecoder(r io.Reader) *Decoder {
	var c json.Config
	o.resolve(&c)
	return newDecoder(r, &c)
}
