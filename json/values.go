package json

import (
	"io"
	"iter"

	"github.com/kiln/kiln/internal/json/engine"
)

// Values returns the values that follow each other in r, such as the lines of NDJSON,
// each decoded into a zero T. It holds one at a time. A value that only does not fit T
// comes with an error, and iteration can go on; any other error is the last thing yielded.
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
	_, err := v.peek()
	if err == io.EOF {
		return false, nil
	}
	return err == nil, err
}

func (v *values) Decode(pointer any) (goOn bool, err error) {
	v.trail.Record++
	return v.decodeValue(v.pointer, pointer)
}
