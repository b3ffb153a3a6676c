// Package stream buffers a reader for decoders that hold one value at a time.
package stream

import (
	"io"

	"github.com/kiln/kiln/internal/place"
)

const (
	firstSize = 1 << 10
	// usualSize is what a buffer grows to while reads keep filling it, and
	// what it shrinks back to after a large value.
	usualSize = 64 << 10
	// mostEmptyReads is how often a reader may return nothing at all.
	mostEmptyReads = 100
)

// A Buffer holds the part of a stream that has been read but not yet consumed.
type Buffer struct {
	r       io.Reader
	storage []byte
	data    []byte         // the part of storage that has been read into
	next    int            // the first byte not consumed
	origin  place.Position // of data[0]
	// pending is an error that came with data. It is returned once that data is not enough.
	pending error
}

// NewBuffer returns a buffer of r.
func NewBuffer(r io.Reader) Buffer { return Buffer{r: r} }

// Unread returns the bytes not yet consumed. They stay in place until Fill is called.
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
	b.origin = b.origin.After(b.data[:b.next])
	b.data, b.next = b.data[b.next:], 0
	return b.origin
}

// Fill adds at least one byte to Unread, or returns the reader's error.
func (b *Buffer) Fill() error {
	if err := b.pending; err != nil {
		b.pending = nil
		return err
	}
	if cap(b.data)-len(b.data) < firstSize/2 {
		b.makeRoom()
	}
	for range mostEmptyReads {
		n, err := b.r.Read(b.data[len(b.data):cap(b.data)])
		if b.data = b.data[:len(b.data)+n]; n > 0 {
			b.pending = err
			return nil
		}
		if err != nil {
			return err
		}
	}
	return io.ErrNoProgress
}

// makeRoom moves the unread bytes to the start of storage that they fill by half at most.
func (b *Buffer) makeRoom() {
	b.Position()
	size := max(firstSize, min(2*len(b.storage), usualSize), 2*len(b.data))
	if size > len(b.storage) || size <= len(b.storage)/8 {
		b.storage = make([]byte, size)
	}
	b.data = b.storage[:copy(b.storage, b.data)]
}
