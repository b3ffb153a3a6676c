package wire

import "github.com/kiln/kiln/internal/mem"

// BeginObject opens a struct, and returns its fields' keys. If it returns
// nil the call has failed, and the struct must be left alone.
func (e *Encoder) BeginObject(i int, k *Key, keys *Keys) (next int, fields []Key) {
	list := keys.written.Load()
	if list == nil || e.cramped(i, k) || e.limit <= e.floor {
		return e.beginObjectSlowly(i, k, keys)
	}
	e.limit--
	b := e.buf
	i = k.put(b, i)
	mem.Store8(b, i, '{')
	return i + 1, *list
}

func (e *Encoder) beginObjectSlowly(i int, k *Key, keys *Keys) (next int, fields []Key) {
	i, ok := e.begin(i, k, '{')
	if !ok {
		return i, nil
	}
	return i, keys.list()
}

func (e *Encoder) begin(i int, k *Key, bracket byte) (next int, ok bool) {
	if e.limit <= e.floor {
		return TooDeep(e, i, k), false
	}
	i = e.key(i, k)
	e.limit--
	e.buf[i] = bracket
	return i + 1, true
}

// BeginArray opens an array of some length, or a nil slice. Unless it reports
// true there is nothing more to write: it has no elements, or the call has failed.
func (e *Encoder) BeginArray(i int, k *Key, length int, isNil bool) (next int, open bool) {
	if isNil && !e.options.NilAsEmpty {
		return e.Null(i, k), false
	}
	if e.limit <= e.floor {
		return TooDeep(e, i, k), false
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.buf
	i = k.put(b, i)
	mem.Store32(b, i, '['|']'<<8|','<<16)
	if length == 0 {
		return i + len("[],"), false
	}
	e.limit--
	return i + 1, true
}

// EndArray closes an array.
func (e *Encoder) EndArray(i int) int {
	e.limit++
	mem.Store16(e.buf, i-1, ']'|','<<8)
	return i + 1
}

// EndObject closes an object that has a member.
func (e *Encoder) EndObject(i int) int {
	e.limit++
	mem.Store16(e.buf, i-1, '}'|','<<8)
	return i + 1
}

// EndObjectFrom closes an object whose members, if it has any, began at start.
func (e *Encoder) EndObjectFrom(start, i int) int { return e.EndObject(max(i, start+1)) }

// Null writes null.
func (e *Encoder) Null(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	b := e.buf
	i = k.put(b, i)
	mem.Store64(b, i, 'n'|'u'<<8|'l'<<16|'l'<<24|','<<32)
	return i + len("null,")
}
