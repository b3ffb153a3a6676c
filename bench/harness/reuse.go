package harness

import (
	"bytes"
	"io"
)

// Reusing hands a [Contestant.Reuse] its last result again.
func Reusing(reuse func([]byte, any) ([]byte, error)) func(any) ([]byte, error) {
	var buf []byte
	return func(v any) (_ []byte, err error) {
		buf, err = reuse(buf[:0], v)
		return buf, err
	}
}

// Writing makes a [Contestant.Reuse] of an encoder, which it keeps, and which writes to a buffer that it keeps.
func Writing(newEncoder func(io.Writer) (encode func(any) error)) func([]byte, any) ([]byte, error) {
	var buf bytes.Buffer
	encode := newEncoder(&buf)
	return func(_ []byte, v any) ([]byte, error) {
		buf.Reset()
		err := encode(v)
		return buf.Bytes(), err
	}
}
