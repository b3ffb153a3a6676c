package table

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/kiln/kiln"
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

// ByteOrderMark is what tells Excel that a file is UTF-8.
const ByteOrderMark = "\ufeff"

// open sets the input up as UTF-8. A byte order mark says what it is, or else the options do.
func (r *Reader) open() error {
	start := r.in.data
	if r.source != nil {
		start = make([]byte, charset.MaxMark)
		n, err := readStart(r.source, start)
		start = start[:n]
		if err != nil {
			r.source = failing{err}
		}
	}
	encoding, mark := charset.Marked(start)
	switch {
	case mark > 0 && r.options.Strict && !r.options.HasCharset:
		return r.malformed(nil, 0, errors.New("the input starts with a byte order mark, which Options.Strict takes only with Options.Charset"))
	case mark > 0:
	case r.options.HasCharset:
		encoding = r.options.Charset
	case !r.options.Strict && !r.options.Verbatim && StartsWithNUL(start):
		return r.malformed(nil, 0, errors.New(`the input starts with a NUL byte, as UTF-16 does; set Options.Charset, such as "utf-16le"`))
	}
	r.mark, r.offset = int64(mark), int64(mark)
	start = start[mark:]

	switch {
	case r.source != nil:
		text := encoding.NewReader(io.MultiReader(bytes.NewReader(start), r.source))
		r.in = input{buffer: new(stream.NewBuffer(text))}
		r.in.converter, _ = text.(*charset.Reader)
		return nil
	case encoding == charset.UTF8:
		r.in = input{data: start}
	default:
		r.in = input{converter: encoding.NewReader(bytes.NewReader(start)).(*charset.Reader)}
		r.in.data, r.in.err = io.ReadAll(r.in.converter)
	}
	r.in.head = r.in.data[:min(len(r.in.data), Lookahead)]
	if r.in.err == nil {
		r.in.err = io.EOF
	}
	return nil
}

// StartsWithNUL reports whether text would be refused for lack of a byte order mark. UTF-16 of
// ASCII letters is valid UTF-8 too, so nothing else would keep it from being misread.
func StartsWithNUL(text []byte) bool { return bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0 }

// readStart is [stream.ReadFull], except that it keeps an error which comes with the last byte.
func readStart(r io.Reader, start []byte) (n int, err error) {
	for n < len(start) && err == nil {
		var more int
		more, err = stream.Read(r, start[n:])
		n += more
	}
	return n, err
}

// failing stands in for a reader that has returned an error.
type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

var errNotUTF8 = errors.New(`the text is not UTF-8; set Options.Charset to its encoding, such as "windows-1252"`)

// checkText refuses a row that is not UTF-8.
func (r *Reader) checkText(row *Row) error {
	if utf8.Valid(row.Text) || r.options.Strict && !r.options.HasCharset { // encoding/csv passes any bytes on
		return nil
	}
	at := firstInvalid(row.Text)
	cause := errNotUTF8
	switch {
	case bytes.HasPrefix(row.Text, []byte(zipStart)):
		cause = errZip
	case r.mark > 0:
		cause = errors.New("the text is not UTF-8, though its byte order mark says so")
	}
	if r.unended != nil && !utf8.FullRune(row.Text[at:]) {
		cause = r.truncated(cause)
	}
	return r.malformed(row, at, cause)
}

const zipStart = "PK\x03\x04"

var errZip = errors.New("the input is a zip archive, perhaps a spreadsheet; save it as CSV")

func firstInvalid(text []byte) (at int) {
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return at
}

// InputOffset returns the bytes of input up to the line break of the last row that has been read with one.
func (r *Reader) InputOffset() int64 {
	switch {
	case r.in.converter == nil:
		return r.offset - int64(len(r.unended))
	case r.unended != nil:
		return r.mark + r.in.converter.Offset(r.unended)
	}
	return r.mark + r.in.converter.Offset(r.in.data[r.passed:])
}

// truncated wraps the cause of an error in a row within which the input ends.
func (r *Reader) truncated(cause error) error {
	return &kiln.TruncatedError{Offset: r.InputOffset(), Err: cause}
}
