// Package codecwire holds what go-codec does otherwise than Kiln in the binary formats, as the hooks of their primitives.
package codecwire

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// EncodeOptions are the settings of a Handle that a format's tables cannot express.
type EncodeOptions struct {
	Format *format.Format

	Canonical  bool
	TimeAsText bool // in CBOR
	// TimeIsBuiltin has times ignore their extension.
	TimeIsBuiltin bool
	ChanTimeout   time.Duration
	// Style is applied to the finished value. StyledBy names an option that has asked for it, if there is one.
	Style    format.Style
	Symbols  bool
	StyledBy string
}

// An Encoder writes the types that only package codec knows. pointer is a value's address.
type Encoder interface {
	EncodeSelf(w *Writer, pointer any) error
	// EncodeSpecial writes a Raw or a RawExt, and reports false for any other type.
	EncodeSpecial(w *Writer, pointer any) (ok bool, err error)
}

// A Writer lets an Encoder write at the place of the value that it was called for.
type Writer struct {
	*EncodeOptions
	Encoder Encoder

	e          *wire.Encoder
	at, values int
}

// encodeHooks is a Writer as the primitives call it.
type encodeHooks Writer

var noKey wire.Key

// Mode returns that of a call which w serves.
func (w *Writer) Mode() wire.EncodeMode {
	return wire.EncodeMode{Hooks: (*encodeHooks)(w), Rules: compat.GoCodec, SortsMaps: w.Canonical, TimesVary: !w.TimeIsBuiltin}
}

// EncodingOf returns the options of a call whose mode is a Writer's.
func EncodingOf(e *wire.Encoder) *EncodeOptions {
	return wire.EncodingMode(e).Hooks.(*encodeHooks).EncodeOptions
}

// Restyled applies the options to a finished value. symbols are those of its stream.
func (o *EncodeOptions) Restyled(e *wire.Encoder, value []byte, symbols *format.SymbolWriter) []byte {
	if o.StyledBy == "" {
		return value
	}
	style := o.Style
	if o.Symbols {
		style.Symbols = symbols
	}
	return wire.Restyled(e, value, style)
}

func (o *EncodeOptions) isOldSpec() bool {
	v, ok := o.Format.Variant()
	return ok && v&format.OldSpec != 0
}

func (w *Writer) wrote(end int) error {
	w.at = end
	w.values++
	return wire.Encoding(w.e).SinkErr()
}

// Value writes any Go value.
func (w *Writer) Value(v any) error { return w.wrote(EncodeDirect(w.e, w.at, &noKey, v)) }

// Raw writes a value that is already encoded.
func (w *Writer) Raw(encoded []byte) error { return w.wrote(w.e.Raw(w.at, &noKey, encoded)) }

// Ext writes an extension: with a payload, or in CBOR as a tag with content.
func (w *Writer) Ext(tag uint64, payload []byte, content any) error {
	switch {
	case w.Format.ID == format.CBORID:
		return w.wrote(wire.EncodeTagged(w.e, w.at, &noKey, tag, content))
	case tag > 0xff:
		return fmt.Errorf("the tag %d does not fit in a byte", tag)
	}
	return w.wrote(wire.EncodeExt(w.e, w.at, &noKey, int64(tag), payload))
}

// EncodeDirect is Any for the places where go-codec gives a time the built-in form even under TimeNotBuiltin.
func EncodeDirect(e *wire.Encoder, i int, k *wire.Key, v any) int {
	switch t := v.(type) {
	case time.Time:
		return e.Time(i, k, &t)
	case *time.Time:
		if t != nil {
			return e.Time(i, k, t)
		}
	}
	return e.Any(i, k, v)
}

// lend has write use the Writer at i, and counts the values that it has written.
// Calls nest, so the outer one's state is put back.
func (h *encodeHooks) lend(e *wire.Encoder, i int, write func(*Writer) error) (end, values int, err error) {
	state := wire.Encoding(e)
	outerEncoder, outerValues := h.e, h.values
	h.e, h.at, h.values = e, i, 0
	state.Held++
	err = write((*Writer)(h))
	state.Held--
	end, values = h.at, h.values
	h.e, h.values = outerEncoder, outerValues
	return end, values, err
}

func (h *encodeHooks) Time(e *wire.Encoder, i int, k *wire.Key, t time.Time) int {
	switch f := h.Format; {
	case t.IsZero():
		return e.Null(i, k)
	case h.isOldSpec():
		return len(f.AppendOldTimestamp(wire.UpTo(e, i, k), t))
	case f.ID == format.CBORID && !h.TimeAsText:
		return len(f.AppendEpochTime(wire.UpTo(e, i, k), t))
	}
	return len(h.Format.AppendTime(wire.UpTo(e, i, k), t))
}

// Method writes nil output as null.
func (h *encodeHooks) Method(e *wire.Encoder, i int, method schema.Method, pointer any) (end int, err error) {
	switch {
	case pointsToNil(pointer):
		return e.Null(i, &noKey), nil
	case method == schema.MarshalHook:
		return h.encodeSelf(e, i, pointer)
	case method == schema.MarshalKiln:
		return wire.MarshalKiln(e, i, pointer.(kiln.Marshaler))
	}
	output, err := pointer.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		return i, err
	}
	return e.Bytes(i, &noKey, output), nil
}

// pointsToNil reports whether go-codec writes nil before it looks for an extension or a method.
func pointsToNil(pointer any) bool {
	switch v := reflect.ValueOf(pointer).Elem(); v.Kind() {
	case reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		return v.IsNil()
	}
	return false
}

// encodeSelf calls a Selfer. One that writes several values makes output that
// only its own counterpart can read, and that no pass over the bytes can follow.
func (h *encodeHooks) encodeSelf(e *wire.Encoder, i int, pointer any) (end int, err error) {
	end, values, err := h.lend(e, i, func(w *Writer) error { return w.Encoder.EncodeSelf(w, pointer) })
	switch {
	case err != nil:
	case values == 0:
		err = errors.New("it wrote no value")
	case values > 1 && h.StyledBy != "":
		err = fmt.Errorf("it wrote %d values, but the option %s needs exactly one", values, h.StyledBy)
	}
	return end, err
}

// Special writes a Raw or a RawExt.
func (h *encodeHooks) Special(e *wire.Encoder, i int, pointer any) (end int, ok bool) {
	end, _, err := h.lend(e, i, func(w *Writer) (err error) {
		ok, err = w.Encoder.EncodeSpecial(w, pointer)
		return err
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", h.Format.Name(), err)
		return wire.Fail(e, i, &noKey, kiln.KindUnsupported, reflect.TypeOf(pointer).Elem(), err), true
	}
	return end, ok
}

// Extension writes the target of pointer by a rule. If its Wire is its Type, the
// value is its own content. Else To gives a *[]byte, or in CBOR a pointer to the content.
func (h *encodeHooks) Extension(e *wire.Encoder, i int, k *wire.Key, rule *extension.Rule, pointer any) (end int, ok bool) {
	_, isTime := pointer.(*time.Time)
	switch {
	case isTime && h.TimeIsBuiltin:
		return i, false
	case pointsToNil(pointer):
		return e.Null(i, k), true
	case rule.Wire == rule.Type:
		return h.selfExtension(e, i, k, rule.Tag, pointer), true
	}
	switch content, err := rule.To(pointer); {
	case err != nil:
		return wire.FailExtension(e, i, k, rule, err), true
	case h.Format.ID == format.CBORID:
		return wire.EncodeTagged(e, i, k, uint64(rule.Tag), content), true
	default:
		return h.payload(e, i, k, rule.Tag, *content.(*[]byte)), true
	}
}

// payload writes an extension. The old MessagePack has none, and takes the payload as bytes.
func (h *encodeHooks) payload(e *wire.Encoder, i int, k *wire.Key, tag int64, payload []byte) int {
	if payload == nil || h.isOldSpec() {
		return e.Bytes(i, k, payload)
	}
	return wire.EncodeExt(e, i, k, tag, payload)
}

// selfExtension writes a value as the content of its own extension.
func (h *encodeHooks) selfExtension(e *wire.Encoder, i int, k *wire.Key, tag int64, pointer any) int {
	wire.WritePlain(e, pointer)
	defer wire.WritePlain(e, nil)
	if h.Format.ID == format.CBORID {
		return wire.EncodeTagged(e, i, k, uint64(tag), pointer)
	}
	state := wire.Encoding(e)
	start := len(wire.UpTo(e, i, k))
	state.Held++
	end := e.Any(start, &noKey, pointer)
	state.Held--
	if state.Err != nil {
		return end
	}
	var symbols *format.SymbolWriter // a payload has its own
	if h.Symbols {
		symbols = new(format.SymbolWriter)
	}
	return h.payload(e, start, &noKey, tag, h.Restyled(e, wire.SetAside(e, state.Buf[start:end]), symbols))
}
