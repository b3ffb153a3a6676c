package call

import (
	"io"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/tokens"
)

const (
	// ValueRoom is the most that a key and a short value take.
	ValueRoom = 112
	// RunLength is how many members of MemberRoom bytes may follow those
	// without another check. Generated code relies on it, so it can never fall.
	RunLength = 8
	// MemberRoom holds a key with a number, a bool or null, or a key of 16 bytes with a short string.
	MemberRoom = 56
	// ShortString is the most that a string takes in a run: a head of up to four bytes and 32 of text.
	ShortString = 36
	// Slack is what may be written from any position up to Limit.
	Slack = ValueRoom + RunLength*MemberRoom + 48
	// NumberBatch is how many elements of a long slice of numbers share one check for room.
	NumberBatch = 128
	// MaxKept bounds each buffer that a pooled encoder or decoder keeps.
	MaxKept = 8 << 20

	firstBuffer = 2048
	// minInPlace is the spare capacity from which Append writes straight into its argument.
	minInPlace = 2 * Slack
	pieceSize  = 64 << 10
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
	// InFallback says that a union's fallback is being written, whose json.Numbers have come as numbers.
	InFallback bool
	hops       int

	own      []byte
	borrowed bool // Buf is not own
	inPlace  bool // Buf is the spare capacity of what is appended to
	// before is the output that stands there, once Buf has moved on to own for lack of slack.
	before []byte

	// Held counts those who will come back to what they have written. Until it is 0, no piece is sent.
	Held int
	// Sent says that Buf no longer starts with the start of the value.
	Sent     bool
	pieces   io.Writer
	WriteErr error

	// Disordered says that a panic has passed through the call, and that a user's method has recovered from it.
	Disordered bool

	writers reusable[tokens.Writer]
}

// Init must come before the first call.
func (e *Encoding) Init() {
	e.own = make([]byte, firstBuffer)
	e.Buf = e.own
}

// Start begins a call whose output is to be appended to dst.
func (e *Encoding) Start(dst []byte, maxDepth int) {
	if cap(dst)-len(dst) >= minInPlace {
		e.Buf, e.borrowed, e.inPlace = dst[len(dst):cap(dst)], true, true
	}
	e.MaxDepth, e.Limit = maxDepth, len(e.Buf)-Slack
	e.Floor = e.Limit - maxDepth
}

// Nest counts an array that the caller writes around the value against MaxDepth. It must follow Start at once.
func (e *Encoding) Nest() { e.Floor++ }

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
		return nil, Write(w, output)
	case e.WriteErr != nil:
		return nil, e.WriteErr
	case e.Sent:
		return nil, err
	}
	return err, nil
}

// Write returns [io.ErrShortWrite] for a writer that takes fewer bytes than it is given and gives no error.
func Write(w io.Writer, b []byte) error {
	n, err := w.Write(b)
	if err == nil && n < len(b) {
		return io.ErrShortWrite
	}
	return err
}

// Finish ends a call, and reports whether e is fit to be kept for another.
func (e *Encoding) Finish() (keep bool) {
	if e.Arena.Touched() {
		e.Arena.EndCall()
	}
	if e.borrowed || e.Err != nil {
		e.Buf, e.borrowed, e.Err, e.hops = e.own, false, nil, 0
		e.Held, e.Sent, e.pieces, e.WriteErr, e.inPlace, e.before = 0, false, nil, nil, false, nil
	}
	return len(e.own) <= MaxKept && !e.Disordered
}

// EndsSimply reports whether FinishAppending may take the place of Output, Append and Finish.
func (e *Encoding) EndsSimply() bool {
	return e.Err == nil && e.inPlace == e.borrowed && len(e.own) <= MaxKept && !e.Arena.Touched()
}

// FinishAppending ends a call, and returns dst followed by the output up to i.
func (e *Encoding) FinishAppending(dst []byte, i int) []byte {
	if e.inPlace {
		e.Buf, e.borrowed, e.inPlace = e.own, false, false
		return dst[:len(dst)+i]
	}
	return AppendCopy(dst, e.Buf[:i])
}

// Output returns all that has been written up to i, less the pieces that have been sent.
func (e *Encoding) Output(i int) []byte {
	if e.before != nil {
		return append(e.before, e.Buf[:i]...)
	}
	return e.Buf[:i]
}

// Append returns dst followed by output, which may already stand there.
func Append(dst, output []byte) []byte {
	if len(output) > 0 && cap(dst) > len(dst) && &output[0] == &dst[:len(dst)+1][len(dst)] {
		return dst[:len(dst)+len(output)]
	}
	return AppendCopy(dst, output)
}

// AppendCopy is append, but gives a nil dst no spare capacity.
func AppendCopy(dst, output []byte) []byte {
	if dst == nil {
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
	if &e.own[0] != &e.Buf[0] {
		copy(e.own, e.Buf[:i])
	}
	e.inPlace = false
	if e.pieces == nil {
		e.resize(e.own)
	} else {
		e.resize(e.own[:need]) // so that the next value finds the buffer full
	}
}

// MakeRoom is Reserve for those who can go on from another position. So the
// output so far need not be copied: it stays where it is being appended, or is
// sent as a piece. Its last byte moves along, since a closing bracket may replace it.
func (e *Encoding) MakeRoom(i, n int) int {
	if n > e.Limit-i {
		return e.moveOn(i, n)
	}
	return i
}

// Room is MakeRoom for Slack alone.
func (e *Encoding) Room(i int) int {
	if i > e.Limit {
		i = e.moveOn(i, 0)
	}
	return i
}

func (e *Encoding) moveOn(i, n int) int {
	switch {
	case e.Held > 0 || e.Err != nil || i < 2:
	case e.pieces != nil:
		i = e.send(i)
	case e.inPlace:
		last := e.Buf[i-1]
		e.before, e.inPlace = e.Buf[:i-1], false
		e.resize(e.own)
		e.Buf[0], i = last, 1
	}
	e.Reserve(i, n)
	return i
}

// SendIfDue must come before a value that is held, or else a list of those might never be sent.
func (e *Encoding) SendIfDue(i int) int {
	if i < pieceSize {
		return i
	}
	return e.send(i)
}

// send writes a piece if it may. The last byte stays, since a closing bracket may replace it.
func (e *Encoding) send(i int) int {
	if e.pieces == nil || e.Held > 0 || e.Err != nil || i < pieceSize/2 {
		return i
	}
	e.WriteErr = Write(e.pieces, e.Buf[:i-1])
	if e.WriteErr != nil {
		e.Fail(&kiln.Error{Err: e.WriteErr})
	}
	e.Buf[0], e.Sent = e.Buf[i-1], true
	e.resize(e.Buf[:min(len(e.Buf), pieceSize+e.Depth())])
	return 1
}

// Fail records the call's error. From then on no container can be opened.
func (e *Encoding) Fail(err *kiln.Error) { e.Err, e.Floor = err, e.Limit+2*limit.MaxDepth }

// Hop is [Decoding.Hop] for an encoder.
func (e *Encoding) Hop(steps int) (cyclic bool) {
	e.hops += steps
	return e.hops > 2*e.MaxDepth+spareHops
}

// TooDeep words the passing of MaxDepth.
func (e *Encoding) TooDeep() string { return limit.Depth(e.MaxDepth) + ", or has a cycle" }
