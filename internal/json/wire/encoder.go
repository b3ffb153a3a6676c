package wire

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/limit"
	"github.com/kiln/kiln/internal/mem"
	"github.com/kiln/kiln/internal/place"
)

// EncodeOptions are a call's options, with the limit filled in.
type EncodeOptions struct {
	MaxDepth          int
	EscapeHTML        bool
	NilAsEmpty        bool
	UnsortedMaps      bool
	RejectInvalidUTF8 bool
}

// An EncodeEngine writes the values that have no generated code.
type EncodeEngine interface {
	// EncodeDynamic writes what an interface holds, which is not nil.
	EncodeDynamic(e *Encoder, i int, k *Key, v any) int
	// EncodeMember writes *pointer as a field of its type.
	EncodeMember(e *Encoder, i int, k *Key, pointer any, addressable bool) int
}

// An Encoder holds the state of one call.
type Encoder struct {
	buf []byte
	// limit is the last position at which a key, a short value and the ends of
	// all open containers still fit. So it falls by one for each of those, which
	// counts the depth too: no container may be opened once it has reached floor.
	limit, floor int

	engine  EncodeEngine
	options EncodeOptions
	err     *kiln.Error
	hops    int

	arena   arena.Arena
	members []member // of the maps being written
	names   []byte   // their keys' text
	text    []byte   // working space
}

const (
	// valueRoom is what a primitive may write after its key without another check.
	valueRoom = 80
	slack     = keySpan + valueRoom

	firstBuffer = 1024
	// mostKeptBuffer bounds each buffer that a pooled encoder keeps.
	mostKeptBuffer = 8 << 20
)

var encoders = sync.Pool{New: func() any {
	return &Encoder{buf: make([]byte, firstBuffer)}
}}

// NewEncoder returns an encoder whose first position is 0, to be ended by [Release].
func NewEncoder(engine EncodeEngine, options *EncodeOptions) *Encoder {
	e := encoders.Get().(*Encoder)
	e.engine, e.options, e.limit = engine, *options, len(e.buf)-slack
	e.floor = e.limit - options.MaxDepth
	return e
}

// Output returns the value that ended at i. One more byte can be appended
// to it in place. It is valid until Release.
func Output(e *Encoder, i int) ([]byte, *kiln.Error) {
	if e.err != nil {
		return nil, e.err
	}
	return e.buf[:i-1], nil
}

// Indent returns compact output with indents, in working space that is valid until Release.
func Indent(e *Encoder, output []byte, prefix, indent string) []byte {
	e.text = syntax.AppendIndent(e.text[:0], output, prefix, indent)
	return e.text
}

// Release ends a call.
func Release(e *Encoder) {
	e.arena.EndCall()
	if e.err != nil {
		e.err, e.hops = nil, 0
	}
	if max(len(e.buf), cap(e.text), cap(e.names), cap(e.members)*memberSize) <= mostKeptBuffer {
		encoders.Put(e)
	}
}

// EncoderArena returns the encoder's arena.
func EncoderArena(e *Encoder) *arena.Arena { return &e.arena }

// reserve makes room for n bytes at i, and for a key and a short value after them.
func (e *Encoder) reserve(i, n int) {
	if n > e.limit-i {
		more := max(len(e.buf), n-(e.limit-i)+slack)
		b := make([]byte, len(e.buf)+more)
		copy(b, e.buf[:i])
		e.buf, e.limit, e.floor = b, e.limit+more, e.floor+more
	}
}

// cramped reports whether makeRoom must be called before k.put.
func (e *Encoder) cramped(i int, k *Key) bool { return i+k.detour > e.limit }

// makeRoom grows the buffer. It also writes a key that put cannot, and then returns none.
func (e *Encoder) makeRoom(i int, k *Key) (int, *Key) {
	if k.detour != 0 {
		i = e.String(i, &noKey, k.name)
		e.buf[i-1], k = ':', &noKey
	}
	e.reserve(i, 0)
	return i, k
}

func (k *Key) put(b []byte, i int) int {
	mem.Store128(b, i, &k.text[0])
	mem.Store128(b, i+16, &k.text[1])
	return i + k.size
}

// key writes k, and leaves valueRoom bytes after it. Hot primitives spell this out, to save the call.
func (e *Encoder) key(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return k.put(e.buf, i)
}

// raw writes text that is already JSON.
func (e *Encoder) raw(i int, text []byte) int {
	e.reserve(i, len(text))
	i += copy(e.buf[i:], text)
	return comma(e.buf, i)
}

func comma(b []byte, i int) int {
	mem.Store8(b, i, ',')
	return i + 1
}

// Fail records the first error of a call. Its path is read back from the output so far.
func Fail(e *Encoder, i int, k *Key, kind kiln.Kind, t reflect.Type, err error) int {
	if e.err == nil {
		steps := syntax.Locate(e.buf[:i])
		if k.name != "" {
			steps = append(steps, syntax.Step{Step: place.Key(k.name)})
		}
		e.err = &kiln.Error{Kind: kind, Path: syntax.Path(steps), Type: t, Err: err}
		e.floor = e.limit + limit.MostDepth
	}
	return i
}

// Failed reports whether the call has failed.
func Failed(e *Encoder) bool { return e.err != nil }

// TooDeep fails for a value nested beyond MaxDepth.
func TooDeep(e *Encoder, i int, k *Key) int {
	if e.err != nil {
		return i
	}
	why := limit.Depth(e.options.MaxDepth) + ", or has a cycle"
	return Fail(e, i, k, kiln.KindLimit, nil, &json.UnsupportedValueError{Str: why})
}

// Unsupported fails for a value of a type that JSON cannot hold. pointer is its address.
func (e *Encoder) Unsupported(i int, k *Key, pointer any) int {
	return FailUnsupported(e, i, k, reflect.TypeOf(pointer).Elem())
}

// FailUnsupported is Unsupported, given the type.
func FailUnsupported(e *Encoder, i int, k *Key, t reflect.Type) int {
	return Fail(e, i, k, kiln.KindUnsupported, t, UnsupportedType(t).Err)
}

// UnsupportedType returns the error for a type that JSON cannot hold.
func UnsupportedType(t reflect.Type) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindUnsupported, Type: t, Err: &json.UnsupportedTypeError{Type: t}}
}

// Reflect hands a value to the reflection engine. pointer is its address, or
// that of a copy where the value itself is not addressable.
func (e *Encoder) Reflect(i int, k *Key, pointer any, addressable bool) int {
	return e.engine.EncodeMember(e, i, k, pointer, addressable)
}

// EncodeHop is [Hop] for an encoder.
func EncodeHop(e *Encoder, steps int) (cyclic bool) {
	e.hops += steps
	return e.hops > e.options.MaxDepth+spareHops
}
