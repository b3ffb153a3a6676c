// Package stream is what the streams of all formats share: a buffer for decoders
// that hold one value at a time, and the logic of Values, Elements and EncodeSeq.
package stream

import (
	"io"

	"github.com/kiln/kiln/internal/core/place"
)

const (
	firstSize = 1 << 10
	// usualSize is what a buffer grows to while reads keep filling it, and
	// what it shrinks back to after a large value.
	usualSize = 128 << 10
)

// A Buffer holds the part of a stream that has been read but not yet consumed.
// It must not be copied once it is in use.
type Buffer struct {
	r       io.Reader
	storage *storage
	data    []byte         // the part of storage or of spare that has been read into
	next    int            // the first byte not consumed
	origin  place.Position // of data[0]
	// pending is an error that came with data. It is returned once that data is not enough.
	pending error

	isText        bool
	private       bool // its storage never goes back to the pools
	flowing       bool // the last read filled all the room it was given
	size, maxSize int  // the size of the next storage, and what that may grow to without need
	spare         [16]byte
}

// NewBuffer returns a buffer of r whose positions are only offsets.
func NewBuffer(r io.Reader) Buffer { return Buffer{r: r, size: firstSize, maxSize: usualSize} }

// NewTextBuffer returns a buffer of r whose positions have lines and columns too.
func NewTextBuffer(r io.Reader) Buffer {
	b := NewBuffer(r)
	b.isText = true
	return b
}

// Widen lets the buffer read several times as far ahead, within a bound.
func (b *Buffer) Widen(times int) { b.maxSize = usualSize * min(times, maxPooled/usualSize) }

// KeepPrivate must be called before a user's code sees the input. A method that
// wrongly holds on to its argument then never finds another stream's bytes there.
func (b *Buffer) KeepPrivate() { b.private = true }

// Unread returns the bytes not yet consumed. They stay in place until Fill or Trim is called.
func (b *Buffer) Unread() []byte { return b.data[b.next:] }

// Consume passes over n bytes.
func (b *Buffer) Consume(n int) { b.next += n }

// ConsumeInvisible passes over n bytes that take no column, at the start of the stream.
func (b *Buffer) ConsumeInvisible(n int) {
	b.data = b.data[n:]
	b.origin.Offset += int64(n)
}

// Offset returns the number of bytes consumed.
func (b *Buffer) Offset() int64 { return b.origin.Offset + int64(b.next) }

// Position returns the place of the first byte not consumed.
func (b *Buffer) Position() place.Position {
	// Moving the origin keeps many errors in one buffer from counting its lines many times.
	if b.isText {
		b.origin = b.origin.After(b.data[:b.next])
	} else {
		b.origin.Offset += int64(b.next)
	}
	b.data, b.next = b.data[b.next:], 0
	return b.origin
}

// Flowing reports whether the reader seems to have more input at hand, since it last gave all that was asked.
func (b *Buffer) Flowing() bool { return b.flowing }

// Fill adds at least one byte to Unread, or returns the reader's error.
func (b *Buffer) Fill() error {
	if err := b.pending; err != nil {
		b.pending = nil
		return err
	}
	if cap(b.data)-len(b.data) < firstSize/2 {
		b.makeRoom()
	}
	// A bounded read is still in the cache when it is scanned, and brings little beyond a large value.
	room := b.data[len(b.data):min(cap(b.data), len(b.data)+b.maxSize)]
	n, err := Read(b.r, room)
	if n == 0 {
		return err
	}
	b.data = b.data[:len(b.data)+n]
	b.pending, b.flowing = err, n == len(room)
	if b.flowing {
		b.size = min(4*b.size, b.maxSize)
	}
	return nil
}

// makeRoom moves the unread bytes to the start of storage that they fill by half at most.
func (b *Buffer) makeRoom() {
	b.Position()
	old := b.storage
	if size := max(b.size, 2*len(b.data)); size > old.size() || size <= old.size()/8 {
		b.storage = newStorage(size)
		defer b.release(old)
	}
	b.data = b.storage.bytes[:copy(b.storage.bytes, b.data)]
}

// Trim follows a value, after which the decoder may never be called again. It
// gives up storage that holds next to nothing, or that is very large.
func (b *Buffer) Trim() {
	if len(b.data)-b.next <= len(b.spare) && !b.private || b.storage.size() > maxPooled {
		b.trim()
	}
}

func (b *Buffer) trim() {
	if len(b.Unread()) > len(b.spare) {
		b.makeRoom()
		return
	}
	b.Position()
	b.data = b.spare[:copy(b.spare[:], b.data)]
	b.release(b.storage)
	b.storage = nil
}

func (b *Buffer) release(s *storage) {
	if !b.private {
		s.release()
	}
}
