package wire

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
)

// EncodeOptions are a call's options, with the limit filled in.
type EncodeOptions struct {
	Seal       call.Seal
	Format     *format.Format
	Engine     EncodeEngine
	Extensions []kiln.Extension
	MaxDepth   int
	ToArray    bool
	Canonical  bool
	Indefinite bool
	Symbols    bool
	Mode       EncodeMode
}

// An EncodeEngine writes the values that have no generated code.
type EncodeEngine interface {
	EncodeDynamic(e *Encoder, i int, k *Key, v any) int
	EncodeMember(e *Encoder, i int, k *Key, pointer any, addressable bool) int
}

// An Encoder holds the state of one call.
type Encoder struct {
	call    call.Encoding
	format  *format.Format
	options EncodeOptions

	// unchecked has the bits that mark a word of text as needing a check of its UTF-8.
	unchecked uint64
	// layout is the index of the tables in Keys that structs are written by.
	layout uint8
	// restyles says that the options ask for a pass over the finished bytes.
	restyles bool
	// variant is the position of a struct that must be a map, since it is to hold a discriminator.
	variant int
	gaps    []gap // of the values that are open
	// plain points to a value that no extension may take over, since one has made it.
	plain any
	// inFormer lists the types whose open values are being written in their former form.
	inFormer []*forms

	rewriter format.Rewriter
	scratch  [2][]byte

	// tables is a copy of the format's, which saves a load on the way to each value.
	tables format.Writing
}

// Each format has its own pool, so that an encoder's format and engine seldom need writing.
var encoders [format.Indexes]sync.Pool

// NewEncoder returns an encoder for output that is to follow dst. Its first
// position is 0, and it must be ended by [Release].
func NewEncoder(dst []byte, options *EncodeOptions) *Encoder {
	e, _ := encoders[options.Format.Index].Get().(*Encoder)
	if e == nil || !e.options.Seal.Matches(options.Seal) {
		e = configured(e, options)
	}
	e.call.Start(dst, e.options.MaxDepth)
	return e
}

// configured returns e with other options, or a new encoder if e is nil.
func configured(e *Encoder, options *EncodeOptions) *Encoder {
	if e == nil {
		e = &Encoder{format: options.Format, tables: options.Format.Writing, unchecked: uncheckedBits(options.Format), variant: -1}
		e.call.Init()
	}
	e.options = *options
	e.layout, e.restyles = e.usualLayout(), options.Canonical || options.Indefinite || options.Symbols
	return e
}

// Output returns the value that ended at i, in the style that the options ask
// for, and with symbols if their writer is not nil. It is valid until Release.
func Output(e *Encoder, i int, symbols *format.SymbolWriter) ([]byte, *kiln.Error) {
	if e.call.Err != nil {
		return nil, e.call.Err
	}
	output := e.call.Output(i)
	if o := &e.options; o.Canonical || o.Indefinite {
		output = e.rewrite(0, output, format.Style{Canonical: o.Canonical, Indefinite: o.Indefinite}, nil)
	}
	if symbols != nil {
		output = e.rewrite(1, output, format.Style{Symbols: symbols}, nil)
	}
	return output, nil
}

func (e *Encoder) rewrite(space int, value []byte, style format.Style, symbols *format.Symbols) []byte {
	e.scratch[space] = e.rewriter.Append(e.scratch[space][:0], e.format, style, value, 0, symbols)
	return e.scratch[space]
}

// Release ends a call.
func Release(e *Encoder) {
	e.gaps = e.gaps[:0]
	if e.call.Finish() && max(cap(e.scratch[0]), cap(e.scratch[1]), e.rewriter.Size()) <= call.MaxKept {
		encoders[e.format.Index].Put(e)
	}
}

// Append is a whole call: it appends to dst what encode writes for v, or returns dst as it came.
// It spells out the usual course of NewEncoder, Output and Release, since for a small value their calls would cost more than it.
func Append(dst []byte, options *EncodeOptions, encode func(*Encoder, int, *Key, any) int, v any) ([]byte, error) {
	pool := &encoders[options.Format.Index]
	e, _ := pool.Get().(*Encoder)
	if e == nil || !e.options.Seal.Matches(options.Seal) {
		e = configured(e, options)
	}
	e.call.Start(dst, e.options.MaxDepth)
	end := encode(e, 0, &noKey, v)
	if e.restyles || !e.call.EndsSimply() || cap(e.scratch[0]) > call.MaxKept { // which has held all that the rewriter has
		return e.finishAppending(dst, end)
	}
	dst = e.call.FinishAppending(dst, end)
	pool.Put(e)
	return dst, nil
}

func (e *Encoder) finishAppending(dst []byte, end int) ([]byte, error) {
	var symbols *format.SymbolWriter
	if e.options.Symbols {
		symbols = new(format.SymbolWriter)
	}
	output, err := Output(e, end, symbols)
	if err != nil {
		Release(e)
		return dst, err
	}
	dst = call.Append(dst, output)
	Release(e)
	return dst, nil
}

// Encoding returns the state that e has in common with other formats.
func Encoding(e *Encoder) *call.Encoding { return &e.call }

// cramped reports whether makeRoom must be called before k's text is put.
func (e *Encoder) cramped(i int, k *Key) bool { return int64(i)+k.text.Detour > int64(e.call.Limit) }

// makeRoom grows the buffer. It also writes a key whose text cannot be put, and then returns none.
func (e *Encoder) makeRoom(i int, k *Key) (int, *Key) {
	if k.text.Detour != 0 {
		i, k = e.raw(i, k.encoded), &noKey
	}
	return e.call.MakeRoom(i, 0), k
}

// key writes k, and leaves room for a short value. Hot primitives spell this out, to save the call.
func (e *Encoder) key(i int, k *Key) int {
	if e.cramped(i, k) {
		i, k = e.makeRoom(i, k)
	}
	return k.text.Put(e.call.Buf, i)
}

// upTo writes k, and returns the output so far, for a short value to be appended in place.
func (e *Encoder) upTo(i int, k *Key) []byte {
	i = e.key(i, k)
	return e.call.Buf[:i]
}

// raw writes bytes that are already encoded.
func (e *Encoder) raw(i int, encoded []byte) int {
	i = e.call.MakeRoom(i, len(encoded))
	return i + copy(e.call.Buf[i:], encoded)
}

// replace puts other bytes in the place of those from start to stop, in output that ends at end.
func (e *Encoder) replace(start, stop, end int, with []byte) int {
	more := len(with) - (stop - start)
	if more != 0 {
		e.call.Reserve(end, more)
		copy(e.call.Buf[stop+more:], e.call.Buf[stop:end])
	}
	copy(e.call.Buf[start:], with)
	return end + more
}

// Fail records the first error of a call. Its path is read back from the output so far.
func Fail(e *Encoder, i int, k *Key, kind kiln.Kind, t reflect.Type, err error) int {
	e.call.Reserve(i, 0) // a run may follow, as after any primitive
	if e.call.Err != nil {
		return i
	}
	var steps []place.Step
	if !e.call.Sent {
		steps = e.format.Locate(e.outputWithoutGaps(i), nil)
	}
	if k.encoded != nil {
		steps = append(steps, place.Step{Key: k.name, IsKey: true})
	}
	e.call.Fail(&kiln.Error{Kind: kind, Path: place.Path(steps), Type: t, Err: err})
	return i
}

// refuse fails for a value that the format cannot hold.
func (e *Encoder) refuse(i int, k *Key, t reflect.Type, why string, args ...any) int {
	return Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf(e.format.Name()+": "+why, args...))
}

// TooDeep fails for a value nested beyond MaxDepth.
func TooDeep(e *Encoder, i int, k *Key) int {
	if e.call.Err != nil {
		return i
	}
	return Fail(e, i, k, kiln.KindLimit, nil, errors.New(e.format.Name()+": "+e.call.TooDeep()))
}

// Unsupported fails for a value of a type that the format cannot hold. pointer is its address.
func (e *Encoder) Unsupported(i int, k *Key, pointer any) int {
	return FailUnsupported(e, i, k, reflect.TypeOf(pointer).Elem())
}

// FailUnsupported is Unsupported, given the type.
func FailUnsupported(e *Encoder, i int, k *Key, t reflect.Type) int {
	return Fail(e, i, k, kiln.KindUnsupported, t, UnsupportedType(e.format, t).Err)
}

// UnsupportedType returns the error for a type that a format cannot hold.
func UnsupportedType(f *format.Format, t reflect.Type) *kiln.Error {
	err := fmt.Errorf("%s: unsupported type: %v", f.Name(), t)
	if t.Kind() == reflect.Struct {
		err = fmt.Errorf("%w, whose data is in unexported fields; give it marshal methods or an extension", err)
	}
	return &kiln.Error{Kind: kiln.KindUnsupported, Type: t, Err: err}
}

// Reflect hands a value to the reflection engine. pointer is its address.
func (e *Encoder) Reflect(i int, k *Key, pointer any, addressable bool) int {
	return e.options.Engine.EncodeMember(e, i, k, pointer, addressable)
}

func ruleOf(x kiln.Extension) *extension.Rule { return extension.RuleOf(extension.Spec(x)) }
