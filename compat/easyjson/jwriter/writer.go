// Package jwriter writes JSON piece by piece, for MarshalEasyJSON methods.
// It has the API of github.com/mailru/easyjson/jwriter.
package jwriter

import (
	"io"
	"strconv"

	"github.com/kiln/kiln/compat/easyjson/buffer"
	"github.com/kiln/kiln/compat/easyjson/internal/bridge"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/simd"
	"github.com/kiln/kiln/internal/kernel/style"
)

// Flags are options for the generated methods that are given a Writer.
type Flags int

const (
	NilMapAsEmpty   Flags = 1 << iota // write a nil map as {}
	NilSliceAsEmpty                   // write a nil slice, other than of bytes, as []
)

// A Writer gathers JSON text. Commas, colons and brackets are the caller's to write.
// The zero value is ready.
type Writer struct {
	Flags Flags

	// Error is the first failure. Once it is set, the text is of no use.
	Error  error
	Buffer buffer.Buffer
	// NoEscapeHTML leaves <, > and & in strings as they are.
	NoEscapeHTML bool

	depth int // of the generated code around a hand-written method, so that a cycle is an error
}

func init() {
	bridge.Depth = func(writer any) *int { return &writer.(*Writer).depth }
}

// Size returns the number of bytes written.
func (w *Writer) Size() int { return w.Buffer.Size() }

// DumpTo moves the text to out. If w has failed, it writes nothing and returns w.Error.
func (w *Writer) DumpTo(out io.Writer) (written int, err error) {
	if w.Error != nil {
		w.Buffer = buffer.Buffer{}
		return 0, w.Error
	}
	return w.Buffer.DumpTo(out)
}

// BuildBytes returns the text and empties w, or else returns w.Error.
// It may put the text in reuse[0].
func (w *Writer) BuildBytes(reuse ...[]byte) ([]byte, error) {
	if w.Error == nil {
		return w.Buffer.BuildBytes(reuse...), nil
	}
	return nil, w.Error
}

// ReadCloser returns a reader of the text and empties w, or else returns w.Error.
func (w *Writer) ReadCloser() (io.ReadCloser, error) {
	if w.Error == nil {
		return w.Buffer.ReadCloser(), nil
	}
	return nil, w.Error
}

// fail records err, which may be nil, and reports whether w has failed.
func (w *Writer) fail(err error) bool {
	if w.Error == nil {
		w.Error = err
	}
	return w.Error != nil
}

// RawByte writes c as it is.
func (w *Writer) RawByte(c byte) { w.Buffer.AppendByte(c) }

// RawString writes s as it is.
func (w *Writer) RawString(s string) { w.Buffer.AppendString(s) }

// Raw takes the results of a MarshalJSON method. No data is written as null.
func (w *Writer) Raw(data []byte, err error) {
	if w.fail(err) {
		return
	}
	if len(data) == 0 {
		w.RawString("null")
	}
	w.Buffer.AppendBytes(data)
}

// RawText takes the results of a MarshalText method, and writes a string.
func (w *Writer) RawText(data []byte, err error) {
	if !w.fail(err) {
		w.String(mem.String(data))
	}
}

// Bool writes true or false.
func (w *Writer) Bool(v bool) { w.RawString(strconv.FormatBool(v)) }

// room returns free space of at least n bytes, to be claimed by advance.
func (w *Writer) room(n int) []byte {
	w.Buffer.EnsureSpace(n)
	text := w.Buffer.Buf
	return text[len(text):cap(text)]
}

func (w *Writer) advance(n int) { w.Buffer.Buf = w.Buffer.Buf[:len(w.Buffer.Buf)+n] }

// String writes s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func (w *Writer) String(s string) {
	w.RawByte('"')
	for s != "" {
		before, escape, after := syntax.CutNumericEscape(s)
		w.escaped(before)
		w.RawString(escape)
		s = after
	}
	w.RawByte('"')
}

func (w *Writer) escaped(s string) {
	// The kernel cannot be preempted, so it gets a bounded piece of work.
	const maxAtOnce = 64 << 10
	for s != "" {
		room := w.room(min(len(s), maxAtOnce) + simd.Slack)
		room = room[:min(len(room), 2*maxAtOnce)]
		written, read := simd.Quote(room, s, !w.NoEscapeHTML)
		w.advance(written)
		if s = s[read:]; s != "" && len(room)-written >= simd.Slack {
			w.RawString(`\ufffd`)
			s = s[1:]
		}
	}
}

// Base64Bytes writes data as a string in base64, or nil as null.
func (w *Writer) Base64Bytes(data []byte) {
	if data == nil {
		w.RawString("null")
		return
	}
	base64 := style.Bytes("base64")
	w.RawByte('"')
	w.advance(base64.Encode(w.room(base64.EncodedLen(len(data))), data))
	w.RawByte('"')
}
