package charset

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/kiln/kiln/internal/core/stream"
)

// Open returns r as UTF-8, where a byte order mark is all that can say otherwise. It drops the mark.
func Open(r io.Reader) (io.Reader, error) {
	start := make([]byte, MaxMark)
	n, err := stream.ReadFull(r, start[:1])
	// Only what may be a mark is waited for, so that a short message on a live pipe gets through.
	if err == nil && (start[0] == 0 || start[0] >= utf8.RuneSelf) {
		n, err = stream.ReadFull(r, start[1:])
		n++
	}
	e, mark := Marked(start[:n])
	var text io.Reader = bytes.NewReader(start[mark:n])
	if err == nil {
		text = io.MultiReader(text, stream.Progressing(r))
	} else if err != io.EOF {
		return nil, err
	}
	if e == UTF8 {
		return text, nil
	}
	return transform.NewReader(text, e.decoder()), nil
}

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
