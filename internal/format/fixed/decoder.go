package fixed

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"iter"
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/fixed/wire"
)

// A Decoder reads values from a stream, and no byte beyond them.
type Decoder struct {
	r      io.Reader
	config Config
	// last is the codec of the pointer type that Decode was last given.
	last     Codec
	lastType reflect.Type
	buffer   []byte
	offset   int64
	record   int64
	err      error // what ended the stream
	torn     bool  // it has ended within a value
}

// NewDecoder returns a decoder that reads from r.
func NewDecoder(r io.Reader, c Config) Decoder {
	c.mode |= wire.Transient
	return Decoder{r: r, config: c}
}

// Decode reads the next value into v.
func (d *Decoder) Decode(v any) error {
	if t := reflect.TypeOf(v); t == nil || t != d.lastType {
		codec, pointer, _, err := d.config.destination(v)
		if err != nil {
			return err
		}
		d.last, d.lastType, v = codec, reflect.TypeOf(pointer), pointer
	}
	return d.decode(d.last, v)
}

func (d *Decoder) decode(c Codec, pointer any) error {
	if t := c.quick(pointer); t != nil && d.err == nil && t.decodeErr == nil && t.least <= cap(d.buffer) && int64(t.least) <= c.limits.MaxBytes {
		if n, err := stream.ReadFull(d.r, d.buffer[:t.least]); err != nil {
			return d.end(err, n)
		}
		t.top.Get(d.buffer[:t.least], c.mode, pointer)
		d.record, d.offset = d.record+1, d.offset+int64(t.least)
		return nil
	}
	t, err := c.decodable(pointer)
	err = cmp.Or(d.err, err)
	if err != nil {
		return err
	}
	s := scanner{data: d.buffer[:0], source: d.r, limits: c.limits}
	decoded := c.decode(&s, t, pointer, First)
	d.buffer = s.data
	if cap(s.data) > call.MaxKept {
		d.buffer = nil
	}
	if fault := s.error(); fault != nil {
		fault.Record, fault.Offset, err = d.record+1, d.offset+fault.Offset, fault
	}
	if !decoded {
		return d.end(cmp.Or(s.readErr, err), len(s.data))
	}
	d.record, d.offset = d.record+1, d.offset+int64(s.at)
	return err
}

// end makes err the last error, after some bytes of a value have been read.
func (d *Decoder) end(err error, read int) error {
	d.err, d.torn = err, err == io.EOF && read > 0
	if d.torn {
		d.err = io.ErrUnexpectedEOF
	}
	return d.err
}

// InputOffset returns the end of the last whole value.
func (d *Decoder) InputOffset() int64 { return d.offset }

// Values returns the values of a stream. c is the codec of T.
func Values[T any](c Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		in := bufio.NewReader(r)
		source := &values{Decoder: NewDecoder(in, *c.Config), in: in}
		source.codec = Codec{&source.config, c.entry}
		source.err = c.Err()
		if source.err == nil && c.entry.Get().least == 0 {
			source.err = usage(errors.New("Values needs a type that takes at least one byte, which a bare slice does not"))
		}
		stream.Records(source, yield)
	}
}

// values is the [stream.Source] of a stream's values.
type values struct {
	Decoder
	in    *bufio.Reader
	codec Codec
}

func (v *values) More() (bool, error) {
	if v.err == nil {
		_, v.err = v.in.Peek(1)
		if v.err == io.EOF {
			return false, nil
		}
	}
	return v.err == nil, v.err
}

func (v *values) Decode(pointer any) (goOn bool, err error) {
	err = v.decode(v.codec, pointer)
	if v.torn {
		torn := stream.Truncated(v.offset)
		torn.Record, torn.Offset = v.record+1, v.offset
		return false, torn
	}
	return v.err == nil, err
}

func (v *values) CallsUser() bool { return false }
