// Package buffer holds the output of a jwriter.Writer. It has the API of
// github.com/mailru/easyjson/buffer.
package buffer

import (
	"bytes"
	"io"
	"sync"

	"github.com/kiln/kiln/internal/core/call"
)

// PoolConfig tunes how buffers get their memory.
type PoolConfig struct {
	StartSize  int // the capacity that a buffer starts with
	PooledSize int // the capacity from which memory comes from a pool
	MaxSize    int // has no effect, since a buffer is one piece
}

var (
	config = PoolConfig{StartSize: 128, PooledSize: 512}
	pool   = sync.Pool{New: func() any { return new([]byte) }}
)

// Init replaces the configuration. It must be called before any buffer is in use.
func Init(cfg PoolConfig) { config = cfg }

// A Buffer gathers bytes. The zero value is empty.
type Buffer struct {
	// Buf is all that has been written. It may be appended to.
	Buf []byte

	borrowed *[]byte // from the pool; Buf starts there unless append has moved it
}

// EnsureSpace makes room to append s bytes to Buf.
func (b *Buffer) EnsureSpace(s int) {
	if s > cap(b.Buf)-len(b.Buf) {
		b.grow(s)
	}
}

func (b *Buffer) grow(more int) {
	size := max(len(b.Buf)+more, 2*len(b.Buf), config.StartSize)
	if size < config.PooledSize {
		b.Buf = append(make([]byte, 0, size), b.Buf...)
		return
	}
	if b.borrowed == nil {
		b.borrowed = pool.Get().(*[]byte)
	}
	if cap(*b.borrowed) < size {
		*b.borrowed = make([]byte, size)
	}
	b.Buf = append((*b.borrowed)[:0], b.Buf...)
}

// AppendByte adds one byte.
func (b *Buffer) AppendByte(data byte) {
	if len(b.Buf) == cap(b.Buf) {
		b.grow(1)
	}
	b.Buf = append(b.Buf, data)
}

// AppendBytes adds bytes.
func (b *Buffer) AppendBytes(data []byte) {
	b.EnsureSpace(len(data))
	b.Buf = append(b.Buf, data...)
}

// AppendString adds the bytes of a string.
func (b *Buffer) AppendString(data string) {
	b.EnsureSpace(len(data))
	b.Buf = append(b.Buf, data...)
}

// Size returns the number of bytes held.
func (b *Buffer) Size() int { return len(b.Buf) }

// DumpTo writes the bytes to w, in one call, and empties the buffer.
func (b *Buffer) DumpTo(w io.Writer) (written int, err error) {
	if len(b.Buf) > 0 {
		written, err = w.Write(b.Buf)
	}
	if err == nil && written < len(b.Buf) {
		err = io.ErrShortWrite
	}
	b.reset()
	return written, err
}

// BuildBytes returns the bytes, which are then the caller's, and empties the buffer.
// If they have to be copied, that is to reuse[0] where it is large enough.
func (b *Buffer) BuildBytes(reuse ...[]byte) []byte {
	built := b.Buf
	switch {
	case b.borrowed == nil:
	case len(reuse) > 0 && cap(reuse[0]) >= len(built):
		built = append(reuse[0][:0], built...)
	default:
		built = bytes.Clone(built)
	}
	b.reset()
	return built
}

// ReadCloser returns a reader of the bytes, and empties the buffer.
func (b *Buffer) ReadCloser() io.ReadCloser {
	r := &reader{*b}
	*b = Buffer{}
	return r
}

func (b *Buffer) reset() {
	if b.borrowed != nil && cap(*b.borrowed) <= call.MaxKept {
		pool.Put(b.borrowed)
	}
	*b = Buffer{}
}

// A reader gives its memory back once it is read or closed.
type reader struct{ unread Buffer }

func (r *reader) Read(p []byte) (int, error) {
	n := copy(p, r.unread.Buf)
	if r.unread.Buf = r.unread.Buf[n:]; len(r.unread.Buf) > 0 {
		return n, nil
	}
	r.unread.reset()
	return n, io.EOF
}

func (r *reader) Close() error {
	r.unread.reset()
	return nil
}
