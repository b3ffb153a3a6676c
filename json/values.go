package json

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/format/json/engine"
)

// Values returns the values that follow each other in r, such as the lines of NDJSON,
// each decoded into a zero T. It holds one at a time. A value that only does not fit T, or that
// an unmarshal method refuses, comes with an error, and iteration can go on. Any other error is the
// last thing yielded, unless [Options.LineDelimited] is set. For a torn last value it holds a [kiln.TruncatedError].
func Values[T any](r io.Reader) iter.Seq2[T, error] { return For[T](Options{}).Values(r) }

// records is a decoder for records of one type.
type records struct {
	*Decoder
	pointer *engine.Type
}

func (r *records) CallsUser() bool { return r.pointer.CallsUser }

// values is the source of a stream's values.
type values struct{ records }

func (v *values) More() (bool, error) {
	if v.err != nil {
		return false, v.err
	}
	err := v.peekRecord()
	if err == io.EOF {
		return false, nil
	}
	return err == nil, err
}

func (v *values) Decode(pointer any) (goOn bool, err error) {
	v.trail.Record++
	if v.config.lines {
		return v.decodeLine(v.pointer, pointer)
	}
	return v.decodeValue(v.pointer, pointer)
}
