package wire

import (
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file opens structs. Generated code asks Ready first, which is inlined, and calls BeginStruct only if that says no.

// Ready returns a struct's keys if k may be put, and the struct opened, without
// further ado, and else nil. One more key follows those of the fields, which is for Open.
func (e *Encoder) Ready(i int, k *Key, keys *Keys) []Key {
	if e.cramped(i, k) {
		return nil
	}
	return e.Usual(keys)
}

// Usual is Ready for the elements of an array, each of which must have its Room.
func (e *Encoder) Usual(keys *Keys) []Key {
	// The remainder spares the check of the bounds.
	if l := keys.layouts[e.layout%layoutCount].Load(); l != nil && e.call.Limit > e.call.Floor {
		return *l
	}
	return nil
}

// Open opens a struct that has no field that may be left out.
func (e *Encoder) Open(i int, head *Key) int {
	e.call.Limit--
	return head.text.PutShort(e.call.Buf, i)
}

// OpenSparse opens any other, which has count members.
func (e *Encoder) OpenSparse(i, count int) int {
	e.call.Limit--
	return putShort(e.call.Buf, i, e.tables.Maps[uint8(count)])
}

// BeginStruct opens any struct, and returns its fields' keys. If it returns nil the call has failed, and
// the struct must be left alone. present has a flag for each field that may be left out; if the
// struct is written as an array, all of them are set. unknown counts further members.
func (e *Encoder) BeginStruct(i int, k *Key, keys *Keys, present []bool, unknown int) (next int, fields []Key) {
	if fields = e.Ready(i, k, keys); fields != nil && unknown == 0 {
		i = e.Key(i, k)
		if len(present) == 0 {
			return e.Open(i, &fields[len(fields)-1]), fields
		}
		return e.OpenSparse(i, len(fields)-1-countAbsent(present)), fields
	}
	if keys.Unwritable != "" { // such a struct never gets a layout, so every call comes here
		return e.refuse(i, k, nil, "%s", keys.Unwritable), nil
	}
	t, shared := keys.writingTable(e.format)
	isVariant := i == e.variant
	// EncodeVariant has set noLayout, for this struct alone.
	e.layout = e.usualLayout()
	class, layout := format.MapLead, &t.keys
	if WritesArray(e, keys) && !isVariant {
		if unknown > 0 {
			return e.refuse(i, k, nil, "a struct that is written as an array has no place for its unknown members"), nil
		}
		class, layout = format.ArrayLead, &t.blanks
		for n := range present {
			present[n] = true
		}
	}
	count := len(keys.Names)
	// Ready may serve the next call if its keys hold for every encoder of this layout, and Open or OpenSparse can write the head.
	usual := shared && !isVariant && count < len(e.tables.Maps) && (class == format.MapLead || len(present) == 0)
	if known := &keys.layouts[e.layout]; usual && known.Load() == nil {
		known.Store(layout)
	}
	i, ok := e.begin(i, k, class, count-countAbsent(present)+unknown)
	if !ok {
		return i, nil
	}
	return i, *layout
}

func countAbsent(present []bool) int { return len(present) - mem.CountTrue(present) }

// WritesArray reports whether a struct is written as an array.
func WritesArray(e *Encoder, keys *Keys) bool {
	return (keys.ToArray || e.options.ToArray) && !keys.NeverArray
}
