package table

import (
	"github.com/kiln/kiln/internal/core/charset"
	"github.com/kiln/kiln/internal/core/stream"
)

// An input is the text that has not been consumed, of a slice or a stream.
type input struct {
	data   []byte
	buffer *stream.Buffer // nil for a slice
	// converter is what made the text, unless that was UTF-8 already.
	converter *charset.Reader
	// head is the start of the text, up to the Lookahead, whether consumed or not.
	head []byte
	// err is what follows data, once that is known: io.EOF at a clean end.
	err error
}

// more adds to data, which may move, and reports whether it could.
func (in *input) more() bool {
	if in.err != nil {
		return false
	}
	if in.converter != nil {
		in.converter.Offset(in.data) // which lets it drop the bytes before
	}
	// The reader only reslices data, so the buffer learns here what has been consumed.
	known := len(in.data)
	in.buffer.Consume(len(in.buffer.Unread()) - known)
	in.err = in.buffer.Fill()
	in.data = in.buffer.Unread()
	added := in.data[known:]
	in.head = append(in.head, added[:min(len(added), Lookahead-len(in.head))]...)
	return in.err == nil
}

// release gives up the buffer's memory, at the end of the input.
func (in *input) release() {
	if in.buffer != nil {
		in.buffer.Consume(len(in.buffer.Unread()))
		in.buffer.Trim()
		in.data, in.head = nil, nil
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

// line returns the line at data[from], cut at limit bytes, and its size with its line break. It is valid until more is read.
func (in *input) line(from, limit int) (text []byte, size int) {
	end := from
	for end-from < limit && in.has(end) && in.data[end] != '\r' && in.data[end] != '\n' {
		end++
	}
	next := end
	if end-from < limit && in.has(end) {
		next++
		if in.data[end] == '\r' && in.has(next) && in.data[next] == '\n' {
			next++
		}
	}
	return in.data[from:end], next - from
}
