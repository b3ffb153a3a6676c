package wire

import (
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// This file holds the primitives of a run: up to call.RunLength members that
// follow a primitive which has checked for room, and so need no check of their
// own. The generator knows that their keys are short and plain.

// Room starts a run.
func (e *Encoder) Room(i int) int { return e.call.Room(i) }

// ShortKey writes a key of up to 16 encoded bytes.
func (e *Encoder) ShortKey(i int, k *Key) int { return k.text.PutShort(e.call.Buf, i) }

// Key writes a key of up to 32 encoded bytes.
func (e *Encoder) Key(i int, k *Key) int { return k.text.Put(e.call.Buf, i) }

// PutNull writes null.
func (e *Encoder) PutNull(i int) int {
	mem.Store64(e.call.Buf, i, syntax.NullWord|','<<32)
	return i + len("null,")
}

// IsEmpty reports whether a slice of some length may be written by PutEmpty.
func (e *Encoder) IsEmpty(length int) bool { return length == 0 && e.call.Limit > e.call.Floor }

// PutEmpty writes a slice without elements.
func (e *Encoder) PutEmpty(i int, isNil bool) int {
	return putEmpty(e.call.Buf, i, isNil && !e.options.NilSliceAsEmpty)
}

func putEmpty(b []byte, i int, asNull bool) int {
	word, size := uint64('['|']'<<8|','<<16), len("[],")
	if asNull {
		word, size = syntax.NullWord|','<<32, len("null,")
	}
	mem.Store64(b, i, word)
	return i + size
}

// PutBool writes a bool.
func (e *Encoder) PutBool(i int, v bool) int { return putBool(e.call.Buf, i, v) }

func putBool(b []byte, i int, v bool) int {
	word, size := uint64(syntax.FalsWord|'e'<<32|','<<40), len("false,")
	if v {
		word, size = syntax.TrueWord|','<<32, len("true,")
	}
	mem.Store64(b, i, word)
	return i + size
}

// PutInt writes a signed integer.
func (e *Encoder) PutInt(i int, v int64) int { return num.PutIntAndComma(e.call.Buf, i, v) }
