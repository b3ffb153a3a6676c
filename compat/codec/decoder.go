package codec

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// A Decoder reads values from a stream or from memory.
type Decoder struct {
	handle Handle
	config *config // of the call in progress
	nesting
	// place is where values come from while a Selfer runs.
	place valueReader

	stream   *input
	rest     []byte // what is unread, if there is no stream
	consumed int
	hasInput bool

	packed  codecwire.Reader
	symbols format.Symbols // which last for the whole stream
	need    format.Need
	text    jsonMeasure
}

// A valueReader reads within the value that is being decoded.
type valueReader interface {
	Value(pointer any) error
}

var errNoInput = &kiln.Error{Kind: kiln.KindUsage, Err: errors.New("codec: the Decoder has no input; call Reset or ResetBytes")}

// NewDecoder returns a Decoder that takes from r only the bytes of the values that it
// reads, unless the Handle has a ReaderBufferSize. If r is nil, Reset must follow.
func NewDecoder(r io.Reader, h Handle) *Decoder {
	d := &Decoder{handle: h}
	if r != nil {
		d.Reset(r)
	}
	return d
}

// NewDecoderBytes returns a Decoder that reads from in.
func NewDecoderBytes(in []byte, h Handle) *Decoder {
	return &Decoder{handle: h, rest: in, hasInput: true}
}

// NewDecoderString returns a Decoder that reads from a copy of s.
func NewDecoderString(s string, h Handle) *Decoder { return NewDecoderBytes([]byte(s), h) }

// Reset makes d like the result of NewDecoder, with the same Handle. A nil r is empty.
func (d *Decoder) Reset(r io.Reader) {
	if r == nil {
		r = io.MultiReader()
	}
	if d.handle != nil && d.handle.basic().ReaderBufferSize > 0 {
		r = bufio.NewReaderSize(r, d.handle.basic().ReaderBufferSize)
	}
	if d.stream == nil {
		d.stream = new(input)
	}
	d.stream.reset(r)
	*d = Decoder{handle: d.handle, stream: d.stream, hasInput: true}
}

// ResetBytes makes d like the result of NewDecoderBytes, with the same Handle.
func (d *Decoder) ResetBytes(in []byte) { *d = Decoder{handle: d.handle, rest: in, hasInput: true} }

// ResetString makes d like the result of NewDecoderString, with the same Handle.
func (d *Decoder) ResetString(s string) { d.ResetBytes([]byte(s)) }

// HandleName returns the name of the format.
func (d *Decoder) HandleName() string { return d.handle.Name() }

// NumBytesRead returns the length of the input up to the end of the last whole value that was read.
func (d *Decoder) NumBytesRead() int { return d.consumed }

// Release does nothing.
func (d *Decoder) Release() {}

// Decode reads the next value over what v points to. v may also be a map, a
// slice or a channel that is not nil, or a reflect.Value of one of these or with an address.
//
// At the end of a stream it returns io.EOF. At the end of input in memory, and
// within a value, it returns io.ErrUnexpectedEOF. After an error, every later
// call returns the same until the Decoder is reset.
func (d *Decoder) Decode(v any) error {
	if d.err == nil {
		d.err = d.decode(v)
	}
	return d.err
}

// MustDecode is Decode, but panics with its error.
func (d *Decoder) MustDecode(v any) { must(d.Decode(v)) }

func (d *Decoder) decode(v any) error {
	target, isValue := v.(reflect.Value)
	if !isValue {
		target = reflect.ValueOf(v)
	}
	switch kind := target.Kind(); {
	case !target.IsValid() || !target.CanInterface():
		return badDestination(nil)
	case kind == reflect.Pointer && !target.IsNil():
		if raw, ok := target.Interface().(*Raw); ok {
			return d.decodeRaw(raw)
		}
		return d.decodeThrough(target.Interface())
	case target.CanSet():
		return d.decodeThrough(target.Addr().Interface())
	case kind != reflect.Map && kind != reflect.Slice && kind != reflect.Chan || target.IsNil():
		return badDestination(target.Interface())
	}
	return d.decodeInPlace(target)
}

func badDestination(v any) error {
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: fmt.Errorf("codec: %w", engine.NeedsPointer(v))}
}

// decodeRaw keeps even the bytes of nil, which within another value is read as a nil Raw.
func (d *Decoder) decodeRaw(raw *Raw) error {
	if err := d.decodeThrough(raw); err != nil || *raw != nil {
		return err
	}
	*raw = d.config.null()
	return nil
}

// decodeInPlace reads into a map, a slice or a channel that cannot be replaced.
func (d *Decoder) decodeInPlace(v reflect.Value) error {
	variable := reflect.New(v.Type())
	variable.Elem().Set(v)
	err := d.decodeThrough(variable.Interface())
	if err != nil || v.Kind() != reflect.Slice {
		return err
	}
	if read := variable.Elem().Len(); read > v.Len() {
		err = fmt.Errorf("codec: cannot decode %d elements into a %v of length %d; pass a pointer", read, v.Type(), v.Len())
		return &kiln.Error{Kind: kiln.KindTypeMismatch, Type: v.Type(), Err: err}
	}
	reflect.Copy(v, variable.Elem())
	return nil
}

// decodeThrough reads into the target of pointer. At the top, a nil pointer skips the value.
func (d *Decoder) decodeThrough(pointer any) (err error) {
	if d.place != nil {
		d.entered++
		err = d.place.Value(pointer)
		d.entered--
		return err
	}
	defer catch(&err)
	if d.config, err = configOf(d.handle); err != nil {
		return err
	}
	data, err := d.next()
	if err != nil {
		return err
	}
	var end int
	if pointer == nil {
		end, err = d.config.skip(d, data)
	} else {
		end, err = d.config.backendFor(pointer).decode(d, data, pointer)
	}
	if own, ok := err.(*kiln.Error); ok && own.Kind != kiln.KindUsage {
		err = d.reword(*own)
	}
	d.consumed += end
	if d.stream != nil {
		d.stream.consume(end)
	} else {
		d.rest = d.rest[end:]
	}
	return err
}

// reword places an error in the whole input, and has it name the Handle's limit.
func (d *Decoder) reword(err kiln.Error) error {
	if d.consumed > 0 {
		err.Offset, err.Line, err.Column = err.Offset+int64(d.consumed), 0, 0
	}
	if depth := d.config.decodeDepth(); err.Kind == kiln.KindLimit && strings.Contains(err.Error(), limit.Depth(depth)) {
		err.Err = fmt.Errorf("%s: the value's nesting reaches the Handle's MaxDepth (%d)", d.config.name, depth+1)
	}
	return &err
}

// next returns input that starts with the next value. Blocks for strings and slices
// are sized by the input ahead, so one of many values is given without the others.
func (d *Decoder) next() ([]byte, error) {
	switch {
	case !d.hasInput:
		return nil, errNoInput
	case d.stream == nil && d.consumed == 0:
		return d.rest, nil
	}
	return d.frame(0)
}

// frame returns the unread input up to the end of the value that starts at a position in it.
func (d *Decoder) frame(start int) ([]byte, error) {
	m := d.config.frame(d, start)
	if d.stream != nil {
		return d.stream.read(m, start)
	}
	if end, more := m.measure(d.rest, true); more == 0 {
		return d.rest[:end], nil
	}
	return d.rest, nil
}

func (d *Decoder) decodeSelf(place valueReader, pointer any) error {
	outer := d.place
	d.place = place
	err := d.callSelfer(func() { pointer.(Selfer).CodecDecodeSelf(d) })
	d.place = outer
	return err
}
