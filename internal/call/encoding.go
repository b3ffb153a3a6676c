package call

import (
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/tokens"
)

const (
	// Slack is what may be written at any position up to Limit: a key and a short value.
	Slack = 112
	// MostKept bounds each buffer that a pooled encoder or decoder keeps.
	MostKept = 8 << 20

	firstBuffer = 1024
	// leastInPlace is the spare capacity from which Append writes straight into its argument.
	leastInPlace = 512
	pieceSize    = 64 << 10
)

// Encoding is the state of one encoding call.
type Encoding struct {
	Buf []byte
	// Limit is the last position at which Slack bytes and the ends of all open
	// containers still fit. So it falls by one for each of those, which counts
	// the depth too: no container may be opened once it has reached Floor.
	Limit, Floor int

	Arena    arena.Arena
	Err      *kiln.Error
	MaxDepth int
	hops     int

	own      []byte
	borrowed bool // Buf is not own

	// Held counts those who will come back to what they have written. Until it is 0, no piece is sent.
	Held int
	// Sent says that Buf no longer starts with the start of the value.
	Sent     bool
	pieces   io.Writer
	WriteErr error

	writers reusable[tokens.Writer]
}

// Start begins a call whose output is to be appended to dst.
func (e *Encoding) Start(dst []byte, maxDepth int) {
	if spare := dst[len(dst):cap(dst)]; len(spare) >= leastInPlace {
		e.Buf, e.borrowed = spare, true
	} else if e.own == nil {
		e.own = make([]byte, firstBuffer)
		e.Buf = e.own
	}
	e.MaxDepth, e.Limit = maxDepth, len(e.Buf)-Slack
	e.Floor = e.Limit - maxDepth
}

// SendInPieces has the output go to w whenever there is enough of it. It must follow Start at once.
func (e *Encoding) SendInPieces(w io.Writer) {
	e.Reserve(0, pieceSize)
	e.resize(e.Buf[:pieceSize])
	e.pieces, e.borrowed = w, true
}

// WriteRest ends a call for a writer, given the rest of its output or its error.
// After a writeErr the stream is broken.
func (e *Encoding) WriteRest(w io.Writer, output []byte, err error) (encodeErr, writeErr error) {
	switch {
	case err == nil:
		_, err = w.Write(output)
		return nil, err
	case e.WriteErr != nil:
		return nil, e.WriteErr
	case e.Sent:
		return nil, err
	}
	return err, nil
}

// Finish ends a call, and reports whether e is small enough to be kept for another.
func (e *Encoding) Finish() (keep bool) {
	e.Arena.EndCall()
	if e.borrowed || e.Err != nil {
		e.Buf, e.borrowed, e.Err, e.hops = e.own, false, nil, 0
		e.Held, e.Sent, e.pieces, e.WriteErr = 0, false, nil, nil
	}
	return len(e.own) <= MostKept
}

// Append returns dst followed by output, which may already stand there.
func Append(dst, output []byte) []byte {
	switch {
	case len(output) > 0 && cap(dst) > len(dst) && &output[0] == &dst[:len(dst)+1][len(dst)]:
		return dst[:len(dst)+len(output)]
	case dst == nil:
		// The compiler joins these two, and then neither zeroes nor rounds up.
		exact := make([]byte, len(output))
		copy(exact, output)
		return exact
	}
	return append(dst, output...)
}

// Depth returns the number of open containers.
func (e *Encoding) Depth() int { return len(e.Buf) - Slack - e.Limit }

func (e *Encoding) resize(b []byte) {
	more := len(b) - len(e.Buf)
	e.Buf, e.Limit, e.Floor = b, e.Limit+more, e.Floor+more
}

// Reserve makes room for n bytes at i, and for Slack more.
func (e *Encoding) Reserve(i, n int) {
	if n > e.Limit-i {
		e.grow(i, n)
	}
}

func (e *Encoding) grow(i, n int) {
	need := len(e.Buf) + n - (e.Limit - i)
	if len(e.own) < need {
		e.own = make([]byte, max(need+Slack, 2*len(e.Buf)))
	}
	copy(e.own, e.Buf[:i])
	e.resize(e.own)
}

// MakeRoom is Reserve for the start of a value, where the position can change
// because a piece is sent. The last byte stays, since a closing bracket may replace it.
func (e *Encoding) MakeRoom(i int) int {
	if i > e.Limit && e.pieces != nil && e.Held == 0 && e.Err == nil && i > 1 {
		if _, e.WriteErr = e.pieces.Write(e.Buf[:i-1]); e.WriteErr != nil {
			e.Fail(&kiln.Error{Err: e.WriteErr})
		}
		e.Buf[0], i, e.Sent = e.Buf[i-1], 1, true
	}
	e.Reserve(i, 0)
	return i
}

// Fail records the call's error. From then on no container can be opened.
func (e *Encoding) Fail(err *kiln.Error) { e.Err, e.Floor = err, e.Limit+2*limit.MostDepth }

// Hop is [Decoding.Hop] for an encoder.
func (e *Encoding) Hop(steps int) (cyclic bool) {
	e.hops += steps
	return e.hops > 2*e.MaxDepth+spareHops
}

// TooDeep words the passing of MaxDepth.
func (e *Encoding) TooDeep() string { return limit.Depth(e.MaxDepth) + ", or has a cycle" }
