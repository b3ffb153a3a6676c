package wire

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/loan"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
)

// This file writes and reads bytes, and the values whose tag has the format option.

// Bytes writes a byte slice as base64.
func (e *Encoder) Bytes(i int, k *Key, v []byte) int { return EncodeBytes(e, i, k, "", v) }

// BytesAs writes a slice or an array of any byte type in a format. pointer is its address.
func (e *Encoder) BytesAs(i int, k *Key, format string, pointer any) int {
	return EncodeBytes(e, i, k, format, reflect.ValueOf(pointer).Elem().Bytes())
}

// EncodeBytes is BytesAs, given the bytes.
func EncodeBytes(e *Encoder, i int, k *Key, format string, v []byte) int {
	if v == nil && !e.options.NilBytesAsEmpty && !(e.mode.Rules.NilTextIsEmpty && format == "string") {
		return e.Null(i, k)
	}
	f := style.Bytes(format)
	size := f.EncodedLen(len(v))
	i = e.key(i, k)
	if !f.Plain {
		return e.escapedBytes(i, f, v)
	}
	i = e.call.MakeRoom(i, size)
	b := e.call.Buf
	b[i] = '"'
	i += 1 + f.Encode(b[i+1:], v)
	// MakeRoom has left slack beyond size.
	mem.Store16(b, i, closingQuote)
	return i + 2
}

func (e *Encoder) escapedBytes(i int, f *style.BytesFormat, v []byte) int {
	e.text = slices.Grow(e.text[:0], f.EncodedLen(len(v)))
	text := e.text[:f.Encode(e.text[:cap(e.text)], v)]
	if !utf8.Valid(text) {
		return Fail(e, i, &noKey, kiln.KindUnsupported, nil, errors.New("json: bytes with format=string are not valid UTF-8"))
	}
	return e.textBytes(i, text)
}

// BytesAs reads a string in a format into a slice or an array of any byte type.
func (d *Decoder) BytesAs(i int, format string, pointer any) int {
	return DecodeBytes(d, i, format, reflect.ValueOf(pointer).Elem())
}

// DecodeBytes is BytesAs, given the slice or array.
func DecodeBytes(d *Decoder, i int, format string, v reflect.Value) int {
	if d.IsNull(i) && (v.Kind() == reflect.Slice || d.mode.Rules.ZeroesOnNull) {
		v.SetZero()
	}
	if v.Kind() == reflect.Array && d.mode.Rules.KeepsTail && syntax.At(d.buf, i) == '[' {
		return decodeByteElements(d, i, v)
	}
	text, end, ok := d.stringText(i)
	if !ok {
		return end
	}
	f := style.Bytes(format)
	size := f.DecodedLen(len(text))
	var room []byte // of the destination, if that is to be used again
	if d.call.Options.Recycle && v.Kind() == reflect.Slice {
		room = loan.Writable(v.Bytes())
	}
	decoded := room
	if !d.call.Charge(size) {
		return d.call.OutOfMemory(i)
	}
	// A bound above the text's own length may be far above the true size.
	staged := v.Kind() == reflect.Array || size > len(text)
	switch {
	case staged:
		d.text = slices.Grow(d.text[:0], size)
		decoded = d.text
	case room == nil || cap(room) < size:
		decoded = make([]byte, size)
	}
	n, err := f.Decode(decoded[:size], text)
	if err == nil && d.mode.Rules.StrictText && format == "base64" && len(text) != f.EncodedLen(n) {
		err = errors.New("json: base64 must have no line breaks")
	}
	switch {
	case err != nil:
		d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Err: err, Verbatim: true})
	case v.Kind() == reflect.Slice && staged:
		if room != nil {
			v.SetBytes(append(room[:0], decoded[:n]...))
		} else {
			v.SetBytes(append([]byte{}, decoded[:n]...))
		}
	case v.Kind() == reflect.Slice:
		v.SetBytes(decoded[:n])
	case n != v.Len() && !d.mode.Rules.KeepsTail:
		d.call.Refuse(i, fmt.Errorf("cannot decode %d bytes into %v", n, v.Type()))
	default:
		copy(v.Bytes(), decoded[:n])
	}
	return end
}

// TimeAs writes a time in a format.
func (e *Encoder) TimeAs(i int, k *Key, format string, t *time.Time) int {
	var count int64
	var err error
	if style.IsCount(format) {
		if count, err = style.Count(format, *t); err == nil {
			return e.Int(i, k, count)
		}
	} else if e.text, err = style.AppendText(e.text[:0], format, *t); err == nil {
		return e.textBytes(e.key(i, k), e.text)
	}
	return Fail(e, i, k, kiln.KindUnsupported, reflect.TypeFor[time.Time](), fmt.Errorf("json: %w", err))
}

// TimeAs reads a time in a format.
func (d *Decoder) TimeAs(i int, format string, p *time.Time) int {
	return style.ReadTime(source{d}, i, format, p)
}

// Duration writes a duration as a string, such as "1h30m0s".
func (e *Encoder) Duration(i int, k *Key, v time.Duration) int { return e.String(i, k, v.String()) }

// Duration reads what the Encoder's method of that name writes.
func (d *Decoder) Duration(i int, p *time.Duration) int { return style.ReadDuration(source{d}, i, p) }
