package charset

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/kiln/kiln/internal/stream"
)

// A Reader is [Encoding.Decode] for a stream. It passes on the stream's own errors as they are.
// It keeps the stream's bytes until [Reader.Offset] has passed them, so call that before each read.
type Reader struct {
	text  io.Reader
	given int64 // bytes of text

	// A second decoder follows the first through the kept bytes, and counts those that it reads and writes.
	follower      transform.Transformer
	kept          bytes.Buffer
	read, written int64
	scratch       [4096]byte
}

// NewReader returns a reader of r as UTF-8. For UTF-8 that is r itself, and otherwise a [*Reader].
func (e Encoding) NewReader(r io.Reader) io.Reader {
	if e == UTF8 {
		return r
	}
	reader := &Reader{follower: e.codec.NewDecoder()}
	reader.text = transform.NewReader(io.TeeReader(stream.Progressing(r), &reader.kept), e.decoder())
	return reader
}

func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	r.given += int64(n)
	return n, err
}

// Offset returns where tail starts in the stream's own bytes. tail is the end of the text
// that has been read, and starts no earlier than that of the last call.
func (r *Reader) Offset(tail []byte) int64 {
	target := r.given - int64(len(tail))
	for extra := 1; r.written < target; {
		room := int(min(target-r.written, int64(len(r.scratch))))
		// The last bytes go in one by one, or the decoder would also take a shift sequence that belongs to tail.
		size := min(room/utf8.UTFMax+extra, r.kept.Len())
		written, read, _ := r.follower.Transform(r.scratch[:room], r.kept.Bytes()[:size], false)
		switch {
		case read > 0:
			extra = 1
		case size == r.kept.Len() || extra > maxCharacter: // tail starts within a character
			return r.read
		default:
			extra++
		}
		r.kept.Next(read)
		r.read, r.written = r.read+int64(read), r.written+int64(written)
	}
	return r.read
}

// maxCharacter is the most bytes that a character or a shift sequence takes in any encoding.
const maxCharacter = 4
