//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	"io"

	jsonv2 "github.com/kiln/kiln/internal/format/json/v2"
)

// Marshal returns the JSON of in, or nil and an error.
func Marshal(in any, opts ...Options) (out []byte, err error) {
	return jsonv2.ConfigOf(opts).Append(nil, nil, in)
}

// Append appends the JSON of in to dst. On an error it returns dst as it came. Without options
// it allocates nothing if dst has room, and it may use all of that room as working space.
func Append(dst []byte, in any, opts ...Options) ([]byte, error) {
	return jsonv2.ConfigOf(opts).Append(dst, nil, in)
}

// MarshalWrite writes the JSON of in to out, with no newline after it.
// It calls Write once, or not at all if in cannot be encoded.
func MarshalWrite(out io.Writer, in any, opts ...Options) (err error) {
	return jsonv2.MarshalWrite(jsonv2.ConfigOf(opts), out, nil, in)
}

// MarshalEncode writes in as the next value of an encoder, whose options come before opts.
// It is no faster than the standard function, but it knows Kiln's tags and types.
func MarshalEncode(out *jsontext.Encoder, in any, opts ...Options) (err error) {
	return jsonv2.MarshalEncode(out, in, opts)
}

// Unmarshal decodes in, which must be one value, into what out points to. It merges an object with what that holds.
// Malformed input leaves the destination as it was. After any other error it is partly written.
func Unmarshal(in []byte, out any, opts ...Options) (err error) {
	return jsonv2.ConfigOf(opts).Unmarshal(in, nil, out)
}

// UnmarshalRead is [Unmarshal] of all that in holds, up to 1 GiB. It reads to the end before it decodes.
func UnmarshalRead(in io.Reader, out any, opts ...Options) (err error) {
	return jsonv2.UnmarshalRead(jsonv2.ConfigOf(opts), in, nil, out)
}

// UnmarshalDecode reads the next value of a decoder, whose options come before opts. It is no faster
// than the standard function, but it knows Kiln's tags and types. [Values] is the fast way to read a stream.
func UnmarshalDecode(in *jsontext.Decoder, out any, opts ...Options) (err error) {
	return jsonv2.UnmarshalDecode(in, out, opts)
}
