package wire

import (
	"time"

	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/num"
	"github.com/kiln/kiln/internal/schema"
)

// Time writes a time as its MarshalJSON does, without the allocation.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	if end, ok := e.time(i, k, t); ok {
		return end
	}
	return e.Method(i, k, schema.MarshalJSON, t)
}

// TimePointer is Time for a value that is itself a pointer, and may be nil.
func (e *Encoder) TimePointer(i int, k *Key, t *time.Time) int {
	if t == nil {
		return e.Null(i, k)
	}
	if end, ok := e.time(i, k, t); ok {
		return end
	}
	return e.PointerMethod(i, k, schema.MarshalJSON, t)
}

// time declines a time that RFC 3339 cannot spell, and leaves its error to the method.
func (e *Encoder) time(i int, k *Key, t *time.Time) (end int, ok bool) {
	i = e.key(i, k)
	e.buf[i] = '"'
	if i, ok = num.PutTime(e.buf, i+1, *t); ok {
		mem.Store16(e.buf, i, closingQuote)
	}
	return i + 2, ok
}
