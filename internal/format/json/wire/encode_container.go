package wire

import "github.com/kiln/kiln/internal/kernel/mem"

// Ready returns a struct's keys if k may be put, and the struct opened, without
// further ado. It is inlined. If it returns nil, BeginObject must be called.
func (e *Encoder) Ready(i int, k *Key, keys *Keys) []Key {
	if e.cramped(i, k) {
		return nil
	}
	return e.Usual(keys)
}

// Usual is Ready for the elements of an array, each of which must have its Room.
func (e *Encoder) Usual(keys *Keys) []Key {
	if list := keys.written.Load(); list != nil && e.call.Limit > e.call.Floor {
		return *list
	}
	return nil
}

// Open opens a struct.
func (e *Encoder) Open(i int) int {
	e.call.Limit--
	mem.Store8(e.call.Buf, i, '{')
	return i + 1
}

// BeginObject opens any struct, and returns its fields' keys. If it returns
// nil the call has failed, and the struct must be left alone.
func (e *Encoder) BeginObject(i int, k *Key, keys *Keys) (next int, fields []Key) {
	if fields = e.Ready(i, k, keys); fields != nil {
		return e.Open(e.Key(i, k)), fields
	}
	i, ok := e.begin(i, k, '{')
	if !ok {
		return i, nil
	}
	return i, keys.list()
}

func (e *Encoder) begin(i int, k *Key, bracket byte) (next int, ok bool) {
	if e.call.Limit <= e.call.Floor {
		return TooDeep(e, i, k), false
	}
	i = e.key(i, k)
	e.call.Limit--
	e.call.Buf[i] = bracket
	return i + 1, true
}

// BeginArray opens an array of some length, or a nil slice. Unless it reports
// true there is nothing more to write: it has no elements, or the call has failed.
func (e *Encoder) BeginArray(i int, k *Key, length int, isNil bool) (next int, open bool) {
	if isNil && !e.options.NilSliceAsEmpty {
		return e.Null(i, k), false
	}
	if e.call.Limit <= e.call.Floor {
		return TooDeep(e, i, k), false
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.call.Buf
	i = k.text.Put(b, i)
	mem.Store32(b, i, '['|']'<<8|','<<16)
	if length == 0 {
		return i + len("[],"), false
	}
	e.call.Limit--
	return i + 1, true
}

// EndArray closes an array.
func (e *Encoder) EndArray(i int) int {
	e.call.Limit++
	mem.Store16(e.call.Buf, i-1, ']'|','<<8)
	return i + 1
}

// EndObject closes an object that has a member.
func (e *Encoder) EndObject(i int) int {
	e.call.Limit++
	mem.Store16(e.call.Buf, i-1, '}'|','<<8)
	return i + 1
}

// EndSparseObject closes an object that may have no member.
func (e *Encoder) EndSparseObject(i int) int {
	if mem.Load8(e.call.Buf, i-1) != ',' {
		i++
	}
	return e.EndObject(i)
}

// Null writes null.
func (e *Encoder) Null(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return e.PutNull(e.Key(i, k))
}
