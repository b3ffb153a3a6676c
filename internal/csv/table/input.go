package table

import (
	"bytes"
	"errors"
	"io"

	"github.com/kiln/kiln/internal/charset"
	"github.com/kiln/kiln/internal/stream"
)

// An input is the text that has not been consumed, of a slice or a stream.
type input struct {
	data   []byte
	buffer *stream.Buffer // nil for a slice
	// err is what follows data, once that is known: io.EOF at a clean end.
	err error
}

// more adds to data, which may move, and reports whether it could.
func (in *input) more() bool {
	if in.err != nil {
		return false
	}
	in.buffer.Consume(len(in.buffer.Unread()) - len(in.data))
	in.err = in.buffer.Fill()
	in.data = in.buffer.Unread()
	return in.err == nil
}

// release gives up the buffer's memory, at the end of the input.
func (in *input) release() {
	if in.buffer != nil {
		in.buffer.Consume(len(in.buffer.Unread()))
		in.buffer.Trim()
		in.data = nil
	}
}

// has reports whether there is a byte at data[i].
func (in *input) has(i int) bool {
	for i >= len(in.data) {
		if !in.more() {
			return false
		}
	}
	return true
}

// line returns the length of the line at data[from], and that with its line break. It looks at most bytes at most.
func (in *input) line(from, most int) (length, size int) {
	for length < most && in.has(from+length) {
		switch in.data[from+length] {
		case '\r':
			if in.has(from+length+1) && in.data[from+length+1] == '\n' {
				return length, length + 2
			}
			fallthrough
		case '\n':
			return length, length + 1
		}
		length++
	}
	return length, length
}

// open finds the encoding, and has UTF-16 turned into UTF-8 as a whole. Other encodings have
// ASCII's separators and quotes, so they are converted row by row.
func (r *Reader) open() error {
	start := r.in.data
	if r.source != nil {
		start = make([]byte, charset.SniffLen)
		n, err := readStart(r.source, start)
		if start = start[:n]; err != nil {
			r.source = failing{err}
		}
	}
	found, mark := charset.Sniff(start)
	switch guessing := !r.options.HasCharset; {
	case mark > 0 && guessing && r.options.Strict:
		return r.malformed(nil, 0, errors.New("the input starts with a byte order mark, which Options.Strict takes only with Options.Charset"))
	case mark > 0, found.IsUTF16() && (guessing && !r.options.Strict || r.options.Charset.IsUTF16()):
		r.charset, r.charsetKnown = found, true
	}
	whole := charset.UTF8
	if r.offset = int64(mark); r.charset.IsUTF16() {
		whole, r.charset = r.charset, charset.UTF8
	}
	if r.source != nil {
		buffer := stream.NewBuffer(whole.NewReader(io.MultiReader(bytes.NewReader(start[mark:]), r.source)))
		r.in = input{buffer: &buffer}
	} else if r.in.data, r.in.err = whole.Decode(start[mark:]); r.in.err == nil {
		r.in.err = io.EOF
	}
	return nil
}

// readStart is io.ReadFull, but with the reader's own error even where that is io.ErrUnexpectedEOF.
func readStart(r io.Reader, start []byte) (n int, err error) {
	const mostEmptyReads = 100
	for tries := 0; n < len(start) && err == nil; tries++ {
		if tries == mostEmptyReads {
			return n, io.ErrNoProgress
		}
		var more int
		more, err = r.Read(start[n:])
		n += more
	}
	return n, err
}

// failing stands in for a reader that has returned an error.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

// ByteOrderMark is what tells Excel that a file is UTF-8.
const ByteOrderMark = "\ufeff"
