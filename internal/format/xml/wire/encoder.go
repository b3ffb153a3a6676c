// Package wire has the primitives by which generated code and the engine write and read XML.
// Generated code reaches them through rt/xml.
//
// Each takes a position in the call's buffer and returns the next. Errors are kept in the Encoder or Decoder.
package wire

import (
	"encoding/xml"
	"errors"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
)

// EncodeOptions are a call's options, with the limit filled in.
type EncodeOptions struct {
	MaxDepth       int
	Prefix, Indent string
}

// An EncodeEngine writes the values that have no generated code.
type EncodeEngine interface {
	EncodeDynamic(e *Encoder, i int, k *Key, v any) int
	EncodeMember(e *Encoder, i int, k *Key, pointer any, addressable bool) int
}

// An Encoder holds the state of one call.
type Encoder struct {
	// limit is the last position from which a key's text and a number can be put
	// without a check. It is -1 while every value must take the slow path.
	limit int
	call  call.Encoding
	depth int
	// slowLeaf says that the open leaf was started by the slow path, which must end it too.
	slowLeaf bool

	engine EncodeEngine
	layout layout
	scope  scope
	// origin is where the outermost value starts.
	origin int

	named    []*Key // by depth, the keys that XMLName values make
	text     []byte // working space
	standard *standardEncoder
}

var encoders = sync.Pool{New: func() any {
	e := new(Encoder)
	e.call.Init()
	return e
}}

// NewEncoder returns an encoder for output that is to follow dst. Its first
// position is 0, and it must be ended by [Release].
func NewEncoder(dst []byte, engine EncodeEngine, options *EncodeOptions) *Encoder {
	e := encoders.Get().(*Encoder)
	e.engine = engine
	e.call.Start(dst, options.MaxDepth)
	e.layout = layout{prefix: options.Prefix, indent: options.Indent}
	e.setLimit()
	return e
}

// Output returns what has been written up to i. It is valid until Release.
func Output(e *Encoder, i int) ([]byte, *kiln.Error) {
	if e.call.Err != nil {
		return nil, e.call.Err
	}
	return e.call.Output(i), nil
}

// Release ends a call.
func Release(e *Encoder) {
	e.depth = 0
	if e.standard != nil || len(e.named) > 0 || e.scope.used {
		for _, k := range e.named {
			k.name = xml.Name{}
		}
		e.scope.reset()
		e.standard = nil // a user's method has seen it
	}
	const maxNamed = 64
	e.origin = 0
	if e.call.Finish() && cap(e.text) <= call.MaxKept && len(e.named) <= maxNamed {
		encoders.Put(e)
	}
}

// Encoding returns the state that e has in common with other formats.
func Encoding(e *Encoder) *call.Encoding { return &e.call }

func (e *Encoder) setLimit() {
	e.limit = e.call.Limit
	if e.layout.on() || e.depth >= e.call.MaxDepth || e.call.Err != nil {
		e.limit = -1
	}
}

// put writes text of any length, and leaves the usual slack after it.
func (e *Encoder) put(i int, text string) int {
	e.call.Reserve(i, len(text))
	return i + copy(e.call.Buf[i:], text)
}

// putAll is put for several texts in a row.
func (e *Encoder) putAll(i int, texts ...string) int {
	for _, text := range texts {
		i = e.put(i, text)
	}
	return i
}

// Fail records the first error of a call, about the value that k names. Its path is read back from the output.
func Fail(e *Encoder, i int, k *Key, kind kiln.Kind, t reflect.Type, err error) int {
	if e.call.Err != nil {
		return i
	}
	var name string
	if k.mode.IsAttr() {
		name = "@" + k.name.Local
	} else if k.mode.IsElement() {
		name = k.name.Local
	}
	steps := syntax.LocateOutput(e.call.Output(i)[e.origin:], k.mode.IsAttr(), name)
	e.call.Err, e.limit = &kiln.Error{Kind: kind, Path: place.Path(steps), Type: t, Err: err}, -1
	return i
}

// userFailed records the error of a user's method, which has no kind since it must stay bare.
func (e *Encoder) userFailed(i int, err error) int {
	if e.call.Err == nil {
		e.call.Err, e.limit = &kiln.Error{Err: err}, -1
	}
	return i
}

// TooDeep fails for a value nested beyond MaxDepth.
func TooDeep(e *Encoder, i int, k *Key) int {
	if e.call.Err != nil {
		return i
	}
	return Fail(e, i, k, kiln.KindLimit, nil, errors.New("xml: "+e.call.TooDeep()))
}

// FailUnsupported fails for a value of a type that XML cannot hold.
func FailUnsupported(e *Encoder, i int, k *Key, t reflect.Type) int {
	return Fail(e, i, k, kiln.KindUnsupported, t, &xml.UnsupportedTypeError{Type: t})
}

// Hop counts a step that writes nothing, such as one through an interface, and fails once
// those must form a cycle. If it reports true, the step must be taken back afterwards.
func Hop(e *Encoder, i int, k *Key) bool {
	if e.call.Hop(1) || e.call.Err != nil {
		e.call.Hop(-1)
		TooDeep(e, i, k)
		return false
	}
	return true
}

// EncodeAny writes a value that an interface holds.
func EncodeAny(e *Encoder, i int, k *Key, v any) int {
	if v == nil || !Hop(e, i, k) {
		return i
	}
	if k == &nameless {
		k = RootKey(reflect.TypeOf(v))
	}
	i = e.engine.EncodeDynamic(e, i, k, v)
	e.call.Hop(-1)
	return i
}

// Reflect hands a value to the reflection engine. pointer is its address, or
// that of a copy where the value itself is not addressable.
func (e *Encoder) Reflect(i int, k *Key, pointer any, addressable bool) int {
	if !k.mode.IsElement() {
		return EncodeIrregular(e, i, k, reflect.ValueOf(pointer).Elem(), addressable)
	}
	return e.engine.EncodeMember(e, i, k, pointer, addressable)
}
