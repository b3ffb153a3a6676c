package wire

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/keyset"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// EncodeOptions are a call's options, with the limit filled in.
type EncodeOptions struct {
	Seal              call.Seal
	MaxDepth          int
	EscapeHTML        bool
	NilSliceAsEmpty   bool
	NilMapAsEmpty     bool
	NilBytesAsEmpty   bool
	UnsortedMaps      bool
	CaseSensitive     bool
	RejectInvalidUTF8 bool
	// PlainSeparators leaves U+2028 and U+2029 unescaped.
	PlainSeparators     bool
	RejectDuplicateKeys bool
	Delegate            Delegate
}

// An EncodeEngine writes the values that have no generated code.
type EncodeEngine interface {
	EncodeDynamic(e *Encoder, i int, k *Key, v any) int
	EncodeMember(e *Encoder, i int, k *Key, pointer any, addressable bool) int
}

// An Encoder holds the state of one call.
type Encoder struct {
	call    call.Encoding
	engine  EncodeEngine
	options EncodeOptions

	members []member // of the maps being written
	names   []byte   // their keys' text
	text    []byte   // working space

	// doubtful says that the output may repeat a key, and that the options forbid that.
	doubtful bool

	mode EncodeMode
}

// valueRoom is what a primitive may write after its key without another check.
const valueRoom = call.ValueRoom - keyset.Span

var encoders = sync.Pool{New: func() any {
	e := new(Encoder)
	e.call.Init()
	e.mode.Reset()
	return e
}}

// NewEncoder returns an encoder for output that is to follow dst. Its first
// position is 0, and it must be ended by [Release]. Sealed options always come with one engine.
func NewEncoder(dst []byte, engine EncodeEngine, options *EncodeOptions) *Encoder {
	e := encoders.Get().(*Encoder)
	if !e.options.Seal.Matches(options.Seal) {
		e.configure(engine, options)
	}
	e.call.Start(dst, options.MaxDepth)
	return e
}

func (e *Encoder) configure(engine EncodeEngine, options *EncodeOptions) {
	e.engine, e.options, e.mode.Rules = engine, *options, rulesWith(options.Delegate)
}

// Output returns the value that ended at i. It is valid until Release.
func Output(e *Encoder, i int) ([]byte, *kiln.Error) {
	if e.call.Err != nil {
		return nil, e.call.Err
	}
	output := e.call.Output(i - 1)
	if e.doubtful {
		return output, e.checkKeys(output)
	}
	return output, nil
}

// Indent returns compact output with indents, in working space that is valid until Release.
func Indent(e *Encoder, output []byte, prefix, indent string) []byte {
	e.text = syntax.AppendIndent(e.text[:0], output, prefix, indent)
	return e.text
}

// Release ends a call.
func Release(e *Encoder) {
	e.doubtful = false
	if e.call.Finish() && e.isSmall() {
		encoders.Put(e)
	}
}

// Append is a whole call: it appends to dst what encode writes for v, or returns dst as it came.
// It spells out the usual course of NewEncoder, Output and Release, since for a small value their calls would cost more than it.
func Append(dst []byte, engine EncodeEngine, options *EncodeOptions, encode func(*Encoder, int, *Key, any) int, v any) ([]byte, *kiln.Error) {
	e := encoders.Get().(*Encoder)
	if !e.options.Seal.Matches(options.Seal) {
		e.configure(engine, options)
	}
	e.call.Start(dst, e.options.MaxDepth)
	end := encode(e, 0, &noKey, v)
	if e.call.EndsSimply() && e.isSmall() && !e.doubtful {
		dst = e.call.FinishAppending(dst, end-1)
		encoders.Put(e)
		return dst, nil
	}
	output, err := Output(e, end)
	if err == nil {
		dst = call.Append(dst, output)
	}
	Release(e)
	return dst, err
}

func (e *Encoder) isSmall() bool {
	return cap(e.text)+cap(e.names)+cap(e.members)*memberSize <= call.MaxKept
}

// Encoding returns the state that e has in common with other formats.
func Encoding(e *Encoder) *call.Encoding { return &e.call }

// cramped reports whether makeRoom must be called before k's text is put.
func (e *Encoder) cramped(i int, k *Key) bool { return int64(i)+k.text.Detour > int64(e.call.Limit) }

// makeRoom grows the buffer. It also writes a key whose text cannot be put, and then returns none.
func (e *Encoder) makeRoom(i int, k *Key) (int, *Key) {
	switch {
	case k.text.Detour == 0:
	case k.isPlain:
		i, k = e.longKey(i, k.name), &noKey
	default:
		i, k = e.awkwardKey(i, k.name), &noKey
	}
	return e.call.MakeRoom(i, 0), k
}

// longKey writes a key that needs no escapes.
func (e *Encoder) longKey(i int, name string) int {
	i = e.call.MakeRoom(i, len(name)) // whose slack takes the quotes and the colon
	b := e.call.Buf
	b[i] = '"'
	i += 1 + copy(b[i+1:], name)
	mem.Store16(b, i, '"'|':'<<8)
	return i + 2
}

// key writes k, and leaves valueRoom bytes after it. Hot primitives spell this out, to save the call.
func (e *Encoder) key(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return k.text.Put(e.call.Buf, i)
}

// raw writes text that is already JSON.
func (e *Encoder) raw(i int, text []byte) int {
	i = e.call.MakeRoom(i, len(text))
	i += copy(e.call.Buf[i:], text)
	return comma(e.call.Buf, i)
}

func comma(b []byte, i int) int {
	mem.Store8(b, i, ',')
	return i + 1
}

// Fail records the first error of a call. Its path is read back from the output so far.
func Fail(e *Encoder, i int, k *Key, kind kiln.Kind, t reflect.Type, err error) int {
	e.call.Reserve(i, 0) // a run may follow, as after any primitive
	if e.call.Err != nil {
		return i
	}
	var output []byte
	if !e.call.Sent {
		output = e.call.Output(i)
	}
	locate := syntax.Locate
	if e.options.Delegate != nil {
		locate = syntax.LocateExactly
	}
	steps, offset := locate(output), len(output)
	if k.name != "" {
		steps = append(steps, place.Step{Key: k.name, IsKey: true})
		offset += len(k.name) + len(`"":`)
	}
	if e.options.Delegate != nil {
		err = &PlacedError{err, offset, steps}
	}
	e.call.Fail(&kiln.Error{Kind: kind, Path: place.Path(steps), Type: t, Err: err})
	return i
}

// TooDeep fails for a value nested beyond MaxDepth.
func TooDeep(e *Encoder, i int, k *Key) int {
	if e.call.Err != nil {
		return i
	}
	return Fail(e, i, k, kiln.KindLimit, nil, &json.UnsupportedValueError{Str: e.call.TooDeep()})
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
