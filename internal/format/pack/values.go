package pack

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/pack/engine"
)

// Values returns the values of a stream. c is the codec of T.
func Values[T any](c *Codec, r io.Reader) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { stream.Records(&values{c.records(r)}, yield) }
}

// records is a decoder for records of one type.
type records struct {
	Decoder
	pointer *engine.Type
}

func (c *Codec) records(r io.Reader) records {
	return records{NewDecoder(r, c.config), c.pointerType()}
}

func (r *records) Decode(pointer any) (goOn bool, err error) {
	goOn, err = r.decode(r.pointer, pointer)
	if !goOn && err == errCutOff {
		err = r.Truncated()
	}
	return goOn, err
}

// Truncated returns the error for a stream that ends within the value at hand.
func (r *records) Truncated() error { return r.placeError(stream.Truncated(r.in.Offset())) }

func (r *records) CallsUser() bool { return r.callsUser(r.pointer) }

// values is the source of a stream's values.
type values struct{ records }

func (v *values) More() (bool, error) {
	if v.err != nil {
		return false, v.err
	}
	v.trail.Record++
	err := v.await()
	if err == io.EOF {
		return false, nil
	}
	return err == nil, err
}
