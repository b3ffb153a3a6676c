package wire

import (
	"time"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

// Time writes a time as its MarshalJSON does, without the allocation.
func (e *Encoder) Time(i int, k *Key, t *time.Time) int {
	i, ok := e.time(i, k, t)
	if !ok {
		return e.Method(i, &noKey, schema.MarshalJSON, t)
	}
	return i
}

// TimePointer is Time for a value that is itself a pointer, and may be nil.
func (e *Encoder) TimePointer(i int, k *Key, t *time.Time) int {
	if t == nil {
		return e.Null(i, k)
	}
	i, ok := e.time(i, k, t)
	if !ok {
		return e.PointerMethod(i, &noKey, schema.MarshalJSON, t)
	}
	return i
}

// time writes only the key of a time that RFC 3339 cannot spell, and leaves the error to its method.
func (e *Encoder) time(i int, k *Key, t *time.Time) (next int, ok bool) {
	i = e.key(i, k)
	return putTime(e.call.Buf, i, t)
}

func putTime(b []byte, i int, t *time.Time) (next int, ok bool) {
	end, ok := num.PutTime(b, i+1, *t)
	if !ok {
		return i, false
	}
	b[i] = '"'
	mem.Store16(b, end, closingQuote)
	return end + 2, true
}
