package harness

import (
	"bytes"
	"io"
)

// Appending makes a [Contestant.Reuse] of a function that appends.
func Appending(appendTo func([]byte, any) ([]byte, error)) func(any) ([]byte, error) {
	var buf []byte
	return func(v any) (_ []byte, err error) {
		buf, err = appendTo(buf[:0], v)
		return buf, err
	}
}

// Writing makes a [Contestant.Reuse] of an encoder, which it keeps, and which writes to a buffer that it keeps.
func Writing(newEncoder func(io.Writer) (encode func(any) error)) func(any) ([]byte, error) {
	var buf bytes.Buffer
	encode := newEncoder(&buf)
	return func(v any) ([]byte, error) {
		buf.Reset()
		err := encode(v)
		return buf.Bytes(), err
	}
}
