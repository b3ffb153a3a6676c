package wire

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
)

// This file holds what writing does otherwise in go-codec's dialect.

// CodecEncodeOptions are the settings of a Handle that a format's tables cannot express.
type CodecEncodeOptions struct {
	Sorted     bool
	TimeAsText bool // in CBOR
	// TimeIsBuiltin has times ignore their extension.
	TimeIsBuiltin bool
	ChanTimeout   time.Duration
	// Style is applied to the finished value. StyledBy names an option that has asked for it, if there is one.
	Style    format.Style
	Symbols  bool
	StyledBy string
}

// EncodeHooks write the types that only the go-codec layer knows. pointer is a value's address.
type EncodeHooks interface {
	EncodeSelf(w *CodecWriter, pointer any) error
	// EncodeSpecial writes a Raw or a RawExt, and reports false for any other type.
	EncodeSpecial(w *CodecWriter, pointer any) (ok bool, err error)
}

// A CodecWriter lets hooks write at the place of the value that they were called for.
type CodecWriter struct {
	*CodecEncodeOptions
	Hooks EncodeHooks

	e          *Encoder
	at, values int
}

// CodecOf returns the options of a call in go-codec's dialect.
func CodecOf(e *Encoder) *CodecEncodeOptions { return e.options.Codec.CodecEncodeOptions }

// SwapEncodeEngine has a call go on in another engine, and returns the one that it had.
func SwapEncodeEngine(e *Encoder, g EncodeEngine) EncodeEngine {
	g, e.options.Engine = e.options.Engine, g
	return g
}

// ReleaseCodec is Release, after which the pool keeps nothing of the caller's alive.
func ReleaseCodec(e *Encoder) {
	e.options.Codec = nil
	Release(e)
}

// CodecOutput is Output for go-codec's dialect. symbols are those of its stream.
func CodecOutput(e *Encoder, i int, symbols *format.SymbolWriter) ([]byte, *kiln.Error) {
	output, err := Output(e, i, nil)
	if o := CodecOf(e); err == nil && o.StyledBy != "" {
		style := o.Style
		if o.Symbols {
			style.Symbols = symbols
		}
		output = e.rewrite(0, output, style, nil)
	}
	return output, err
}

func (w *CodecWriter) wrote(end int) error {
	w.at = end
	w.values++
	return w.e.call.SinkErr()
}

// Value writes any Go value.
func (w *CodecWriter) Value(v any) error { return w.wrote(EncodeDirect(w.e, w.at, &noKey, v)) }

// EncodeDirect is Any for the places where go-codec gives a time the built-in form even under TimeNotBuiltin.
func EncodeDirect(e *Encoder, i int, k *Key, v any) int {
	if t, ok := v.(time.Time); ok {
		return e.codecTime(i, k, &t)
	} else if t, ok := v.(*time.Time); ok && t != nil {
		return e.codecTime(i, k, t)
	}
	return e.Any(i, k, v)
}

// Raw writes a value that is already encoded.
func (w *CodecWriter) Raw(encoded []byte) error { return w.wrote(w.e.Raw(w.at, &noKey, encoded)) }

// Ext writes an extension: with a payload, or in CBOR as a tag with content.
func (w *CodecWriter) Ext(tag uint64, payload []byte, content any) error {
	switch {
	case w.e.format.ID == format.CBORID:
		return w.wrote(w.e.tagged(w.at, &noKey, tag, content))
	case tag > 0xff:
		return fmt.Errorf("the tag %d does not fit in a byte", tag)
	}
	return w.wrote(w.e.ext(w.at, &noKey, int64(tag), payload))
}

// withWriter runs a hook at i, and counts the values that it has written.
func (e *Encoder) withWriter(i int, hook func(*CodecWriter) error) (end, values int, err error) {
	w := e.options.Codec
	outerEncoder, outerValues := w.e, w.values
	w.e, w.at, w.values = e, i, 0
	e.call.Held++
	err = hook(w)
	e.call.Held--
	end, values = w.at, w.values
	w.e, w.values = outerEncoder, outerValues
	return end, values, err
}

// encodeSelf calls a Selfer. One that writes several values makes output that
// only its own counterpart can read, and that no pass over the bytes can follow.
func (e *Encoder) encodeSelf(i int, pointer any) (end int, err error) {
	end, values, err := e.withWriter(i, func(w *CodecWriter) error { return w.Hooks.EncodeSelf(w, pointer) })
	switch option := CodecOf(e).StyledBy; {
	case err != nil:
	case values == 0:
		err = errors.New("it wrote no value")
	case values > 1 && option != "":
		err = fmt.Errorf("it wrote %d values, but the option %s needs exactly one", values, option)
	}
	return end, err
}

// codecSpecial writes k, and then a Raw or a RawExt unless it reports false.
func (e *Encoder) codecSpecial(i int, k *Key, pointer any) (end int, ok bool) {
	if e.call.Err != nil {
		return i, true
	}
	start := e.key(i, k)
	end, _, err := e.withWriter(start, func(w *CodecWriter) (err error) {
		ok, err = w.Hooks.EncodeSpecial(w, pointer)
		return err
	})
	if err != nil {
		return e.refuse(start, &noKey, reflect.TypeOf(pointer).Elem(), "%w", err), true
	}
	return end, ok
}

// pointsToNil reports whether go-codec writes nil before it looks for an extension or a method.
func pointsToNil(pointer any) bool {
	switch v := reflect.ValueOf(pointer).Elem(); v.Kind() {
	case reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		return v.IsNil()
	}
	return false
}

// timesVary reports whether the form of a time in an interface depends on where that stands. See EncodeDirect.
func (e *Encoder) timesVary() bool { return e.options.Codec != nil && !e.options.Codec.TimeIsBuiltin }

func (e *Encoder) isOldSpec() bool {
	v, ok := e.format.Variant()
	return ok && v&format.OldSpec != 0
}

func (e *Encoder) codecTime(i int, k *Key, t *time.Time) int {
	switch f := e.format; {
	case t.IsZero():
		return e.Null(i, k)
	case e.isOldSpec():
		return len(f.AppendOldTimestamp(e.upTo(i, k), *t))
	case f.ID == format.CBORID && !CodecOf(e).TimeAsText:
		return len(f.AppendEpochTime(e.upTo(i, k), *t))
	}
	return len(e.format.AppendTime(e.upTo(i, k), *t))
}

// codecExtension writes the target of pointer by a rule. If its Wire is its Type, the
// value is its own content. Else To gives a *[]byte, or in CBOR a pointer to the content.
func (e *Encoder) codecExtension(i int, k *Key, rule *extension.Rule, pointer any) int {
	if pointsToNil(pointer) {
		return e.Null(i, k)
	}
	content, isSelf := pointer, rule.Wire == rule.Type
	if !isSelf {
		var err error
		if content, err = rule.To(pointer); err != nil {
			err = fmt.Errorf("%s: the extension for %v failed: %w", e.format.Name(), rule.Type, err)
			return Fail(e, i, k, kiln.KindMarshaler, rule.Type, err)
		}
	}
	switch {
	case e.format.ID == format.CBORID:
		if isSelf {
			e.plain = pointer
		}
		i = e.tagged(i, k, uint64(rule.Tag), content)
		e.plain = nil
		return i
	case isSelf:
		return e.selfPayload(i, k, rule.Tag, pointer)
	}
	return e.codecPayload(i, k, rule.Tag, *content.(*[]byte))
}

func (e *Encoder) codecPayload(i int, k *Key, tag int64, payload []byte) int {
	if payload == nil || e.isOldSpec() {
		return e.Bytes(i, k, payload)
	}
	return e.ext(i, k, tag, payload)
}

// selfPayload encodes a value as the payload of its own extension. That has symbols of its own.
func (e *Encoder) selfPayload(i int, k *Key, tag int64, pointer any) int {
	start := e.key(i, k)
	e.call.Held++
	e.plain = pointer
	end := e.Any(start, &noKey, pointer)
	e.plain = nil
	e.call.Held--
	if e.call.Err != nil {
		return end
	}
	style := CodecOf(e).Style
	if CodecOf(e).Symbols {
		style.Symbols = new(format.SymbolWriter)
	}
	payload := append(e.scratch[1][:0], e.call.Buf[start:end]...)
	e.scratch[1] = payload
	if CodecOf(e).StyledBy != "" {
		payload = e.rewrite(0, payload, style, nil)
	}
	return e.codecPayload(start, &noKey, tag, payload)
}
