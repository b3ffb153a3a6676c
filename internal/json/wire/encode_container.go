package wire

import "github.com/kiln/kiln/internal/mem"

// BeginObject opens a struct, and returns its fields' keys. If it returns
// nil the call has failed, and the struct must be left alone.
func (e *Encoder) BeginObject(i int, k *Key, keys *Keys) (next int, fields []Key) {
	list := keys.written.Load()
	if list == nil {
		list = keys.buildWritten()
	}
	if e.depth <= 0 {
		return TooDeep(e, i, k), nil
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	e.depth--
	b := e.buf
	i = k.put(b, i)
	mem.Store8(b, i, '{')
	return i + 1, *list
}

// BeginArray opens an array. Unless it reports true, the call has failed.
func (e *Encoder) BeginArray(i int, k *Key) (next int, ok bool) { return e.begin(i, k, '[') }

func (e *Encoder) begin(i int, k *Key, bracket byte) (next int, ok bool) {
	if e.depth <= 0 {
		return TooDeep(e, i, k), false
	}
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	e.depth--
	b := e.buf
	i = k.put(b, i)
	mem.Store8(b, i, bracket)
	return i + 1, true
}

// EndObject closes an object.
func (e *Encoder) EndObject(i int) int { return e.end(i, '}'|','<<8) }

// EndArray closes an array.
func (e *Encoder) EndArray(i int) int { return e.end(i, ']'|','<<8) }

func (e *Encoder) end(i int, closer uint16) int {
	if i > e.limit {
		e.reserve(i, 0)
	}
	e.depth++
	b := e.buf
	if mem.Load8(b, i-1) == ',' {
		i--
	}
	mem.Store16(b, i, closer)
	return i + 2
}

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

// NilSlice writes a nil slice, as the options say.
func (e *Encoder) NilSlice(i int, k *Key) int { return e.nilCollection(i, k, '[') }

// NilMap writes a nil map, as the options say.
func NilMap(e *Encoder, i int, k *Key) int { return e.nilCollection(i, k, '{') }

func (e *Encoder) nilCollection(i int, k *Key, bracket byte) int {
	if !e.options.NilAsEmpty {
		return e.Null(i, k)
	}
	i, ok := e.begin(i, k, bracket)
	if !ok {
		return i
	}
	return e.end(i, uint16(bracket+2)|','<<8)
}
