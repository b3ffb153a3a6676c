package codec

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
)

// A measure finds the end of one value in input that arrives in pieces.
type measure interface {
	// measure goes on through b, which begins with all that earlier calls were given. It returns the
	// value's end, or the least number of bytes that must still come. ahead says that b may reach beyond the value.
	measure(b []byte, ahead bool) (end int, more int64)
	// atEOF returns nil if the end of the input ends the value, and io.EOF if that has not begun.
	atEOF(b []byte) error
}

// An input takes from a reader the bytes of one value and no others, since
// programs go on reading from it themselves. It looks ahead only where it can give bytes back.
type input struct {
	r    io.Reader
	data []byte
	// pooled is data's place in the pool, if it has come from there.
	pooled *[]byte
	// peeked counts the bytes at the end of data that r still holds.
	peeked int
	// pending is an error that came with data.
	pending error
}

func (in *input) reset(r io.Reader) { *in = input{r: r, data: in.data[:0], pooled: in.pooled} }

// buffers spare programs that make a Decoder for each message from growing one each time.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// borrow takes a buffer from the pool, until a value has been consumed.
func (in *input) borrow() {
	if in.data == nil {
		in.pooled = buffers.Get().(*[]byte)
		in.data = *in.pooled
	}
}

// read returns the unread input up to the end of the value at start.
func (in *input) read(m measure, start int) ([]byte, error) {
	for ahead := in.looksAhead(); ; {
		end, more := m.measure(in.data, ahead)
		if more == 0 {
			in.giveBack(len(in.data) - end)
			return in.data[:end:end], nil
		}
		if more > limit.DefaultBytes-int64(len(in.data)) {
			return nil, &kiln.Error{Kind: kiln.KindLimit, Err: errors.New("codec: " + limit.Bytes(limit.DefaultBytes))}
		}
		err := in.fill(int(more), ahead)
		if err == io.EOF {
			if err = m.atEOF(in.data); err == nil {
				in.giveBack(0)
				return in.data, nil
			} else if start > 0 {
				err = io.ErrUnexpectedEOF
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// consume passes over a value that has been decoded.
func (in *input) consume(n int) {
	switch rest := in.data[n:]; {
	case cap(in.data) > call.MaxKept:
		in.data, in.pooled = append([]byte(nil), rest...), nil
	case in.pooled != nil && len(rest) == 0:
		*in.pooled = in.data[:0]
		buffers.Put(in.pooled)
		in.data, in.pooled = nil, nil
	default:
		in.data = in.data[:copy(in.data, rest)]
	}
}

func (in *input) looksAhead() bool {
	switch in.r.(type) {
	case *bufio.Reader, *bytes.Buffer, *bytes.Reader, *strings.Reader:
		return true
	}
	return false
}

// fill adds at least one byte. sure is how many are known to belong to the value, but may be a lie.
func (in *input) fill(sure int, ahead bool) error {
	const leastAhead, maxOnTrust, maxEmptyReads = 256, 64 << 10, 100
	size := min(sure, max(len(in.data), maxOnTrust))
	if ahead {
		size = max(size, 3*len(in.data), leastAhead)
	}
	in.takePeeked(0)
	switch r := in.r.(type) {
	case *bufio.Reader:
		if _, err := r.Peek(1); err != nil {
			return err
		}
		view, _ := r.Peek(min(size, r.Buffered()))
		in.data, in.peeked = append(in.data, view...), len(view)
		return nil
	case *bytes.Buffer:
		if r.Len() == 0 {
			return io.EOF
		}
		in.peeked = min(size, r.Len())
		in.data = append(in.data, r.Bytes()[:in.peeked]...)
		return nil
	}
	if err := in.pending; err != nil {
		in.pending = nil
		return err
	}
	had := len(in.data)
	in.data = slices.Grow(in.data, max(size, leastAhead))
	for range maxEmptyReads {
		n, err := in.r.Read(in.data[had : had+size])
		in.data = in.data[:had+n]
		if n > 0 {
			in.pending = err
			return nil
		} else if err != nil {
			return err
		}
	}
	return io.ErrNoProgress
}

// takePeeked has the reader pass over the bytes that were copied from it, but for the last few.
func (in *input) takePeeked(except int) {
	switch r := in.r.(type) {
	case *bufio.Reader:
		r.Discard(in.peeked - except) // which it has at hand
	case *bytes.Buffer:
		r.Next(in.peeked - except)
	}
	in.peeked = 0
}

// giveBack returns the last bytes of data to the reader if it can. Else they stay for the next value.
func (in *input) giveBack(count int) {
	switch r := in.r.(type) {
	case *bufio.Reader, *bytes.Buffer:
		count = min(count, in.peeked)
		in.takePeeked(count)
	case *bytes.Reader, *strings.Reader:
		r.(io.Seeker).Seek(-int64(count), io.SeekCurrent) // which cannot fail
	case io.ByteScanner:
		if count != 1 || in.pending != nil || r.UnreadByte() != nil {
			return
		}
	default:
		return
	}
	in.data = in.data[:len(in.data)-count]
}
