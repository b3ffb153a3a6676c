package codec

import (
	"errors"
	"io"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// An Encoder writes values to a stream or a byte slice.
type Encoder struct {
	handle Handle
	config *config // of the call in progress
	nesting
	// place is where values go while a Selfer runs.
	place valueWriter

	w      io.Writer
	out    *[]byte
	buffer []byte // all that has been written for out, or working space for w

	// These are for the binary formats. The symbols last for the whole stream.
	packed  codecwire.Writer
	symbols format.SymbolWriter
}

// A valueWriter writes within the value that is being encoded.
type valueWriter interface {
	Value(v any) error
	Raw(encoded []byte) error
}

var (
	errNoOutput = &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("codec: the Encoder has no output; call Reset or ResetBytes")}
	errRaw      = errors.New("a Raw is written only under the Handle's option Raw")
)

// NewEncoder returns an Encoder that writes each value to w in one call. If w is nil, Reset must follow.
func NewEncoder(w io.Writer, h Handle) *Encoder { return &Encoder{handle: h, w: w} }

// NewEncoderBytes returns an Encoder whose output replaces *out, using its capacity. If out is nil, ResetBytes must follow.
func NewEncoderBytes(out *[]byte, h Handle) *Encoder {
	e := &Encoder{handle: h}
	e.ResetBytes(out)
	return e
}

// Reset makes e like the result of NewEncoder, with the same Handle.
func (e *Encoder) Reset(w io.Writer) {
	var buffer []byte
	if e.out == nil {
		buffer = e.buffer[:0]
	}
	*e = Encoder{handle: e.handle, w: w, buffer: buffer}
}

// ResetBytes makes e like the result of NewEncoderBytes, with the same Handle.
func (e *Encoder) ResetBytes(out *[]byte) {
	*e = Encoder{handle: e.handle, out: out}
	if out != nil {
		e.buffer = (*out)[:0]
	}
}

// HandleName returns the name of the format.
func (e *Encoder) HandleName() string { return e.handle.Name() }

// Release does nothing.
func (e *Encoder) Release() {}

// Encode writes v, or what it holds if it is a reflect.Value. On an error nothing
// is written, and every later call returns that error until the Encoder is reset.
func (e *Encoder) Encode(v any) error {
	if held, ok := v.(reflect.Value); ok {
		v = unwrap(held)
	}
	switch {
	case e.err != nil:
	case e.place != nil:
		e.entered++
		e.err = e.place.Value(v)
		e.entered--
	default:
		e.err = e.encode(v)
	}
	return e.err
}

// MustEncode is Encode, but panics with its error.
func (e *Encoder) MustEncode(v any) { must(e.Encode(v)) }

// WriteStr writes s as it is, and panics on an error. Within a Selfer, s must be one encoded value.
func (e *Encoder) WriteStr(s string) {
	switch {
	case e.err != nil:
	case e.place != nil:
		e.err = e.place.Raw([]byte(s))
	default:
		e.err = e.emit([]byte(s))
	}
	must(e.err)
}

func unwrap(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	return v.Interface()
}

func (e *Encoder) encode(v any) (err error) {
	defer catch(&err)
	if e.config, err = configOf(e.handle); err != nil {
		return err
	}
	if raw, ok := v.(Raw); ok && raw != nil && e.config.Raw { // alone, it may be any part of a stream
		return e.emit(raw)
	}
	return e.config.backendFor(v).encode(e, v)
}

// emit sends finished output on its way.
func (e *Encoder) emit(output []byte) error {
	switch {
	case e.out != nil:
		e.buffer = call.Append(e.buffer, output)
		*e.out = e.buffer
		return nil
	case e.w == nil:
		return errNoOutput
	}
	return call.Write(e.w, output)
}

func (e *Encoder) encodeSelf(place valueWriter, pointer any) error {
	outer := e.place
	e.place = place
	err := e.callSelfer(func() { pointer.(Selfer).CodecEncodeSelf(e) })
	e.place = outer
	return err
}

func (e *Encoder) encodeRaw(place valueWriter, raw Raw) error {
	if raw != nil && !e.config.Raw {
		return errRaw
	}
	return place.Raw(raw)
}
