package wire

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/kernel/style"
)

// Given is the position of text that is no element of its own: an attribute's value, or
// what a struct has kept. So one function reads a value from any of them.
const Given = -1

func (d *Decoder) give(text []byte, at int, borrowed bool) int {
	d.given, d.valueAt, d.borrowed = text, at, borrowed
	return Given
}

// text returns the character data of the element at i without that of its
// children, or the text that is given. It is valid until more is read.
func (d *Decoder) text(i int) (text []byte, end int) {
	if i == Given {
		return d.given, i
	}
	d.valueAt = i
	mark := len(d.kept)
	if !d.empty {
		b, name := d.src, d.innermost()
		stop, escaped := syntax.Text(b, i)
		// Most elements are one run of plain text, which needs no copy.
		if !escaped {
			if end = syntax.EndTag(b, stop, b[name.Start:name.End]); end != syntax.Bad {
				d.borrowed = true
				d.pop()
				return b[i:stop], end
			}
		}
		switch {
		case !d.makeRoom(&d.kept, i, stop):
			return nil, d.call.End
		case escaped:
			d.kept = syntax.AppendText(d.kept, b[i:stop])
		default:
			d.kept = append(d.kept, b[i:stop]...)
		}
		i = stop
	}
	for more := true; more; {
		if i, more = d.Next(i, KeepText); more {
			i = d.Skip(i)
		}
	}
	text, d.kept, d.borrowed = d.kept[mark:], d.kept[:mark], false
	return text, i
}

// String reads a string.
func (d *Decoder) String(i int, p *string) int {
	text, end := d.text(i)
	if d.call.Options.ZeroCopy && d.borrowed {
		*p = mem.String(text)
	} else if d.call.AllowText(d.valueAt, len(text)) {
		*p = d.call.Arena.Copy(text, len(d.src)-d.valueAt)
	}
	return end
}

// StringView reads a string that may point into the input.
func (d *Decoder) StringView(i int, p *string) int {
	zeroCopy := d.call.Options.ZeroCopy
	d.call.Options.ZeroCopy = !d.call.Options.Transient
	i = d.String(i, p)
	d.call.Options.ZeroCopy = zeroCopy
	return i
}

// InternedString reads a string that shares its memory with equal ones.
func (d *Decoder) InternedString(i int, p *string) int {
	text, end := d.text(i)
	if d.call.AllowText(d.valueAt, len(text)) {
		*p = d.call.Arena.Intern(text)
	}
	return end
}

// Bytes reads text into a slice, which is never nil.
func (d *Decoder) Bytes(i int, p *[]byte) int {
	text, end := d.text(i)
	if Afford(d, Given, len(text)) {
		*p = append([]byte{}, text...)
	}
	return end
}

// RawBytes is Bytes for comments and inner XML, which may be nil.
func (d *Decoder) RawBytes(i int, p *[]byte) int {
	if d.given == nil {
		*p = nil
		return i
	}
	return d.Bytes(i, p)
}

// BytesAs reads text in a format, or as it is if that is empty, into a slice or an array of any byte type.
func (d *Decoder) BytesAs(i int, format string, pointer any) int {
	return DecodeBytes(d, i, format, reflect.ValueOf(pointer).Elem())
}

// DecodeBytes is BytesAs, given the slice or array.
func DecodeBytes(d *Decoder, i int, format string, v reflect.Value) int {
	var data []byte
	end := d.Bytes(i, &data)
	if format != "" {
		f := style.Bytes(format)
		if f.Plain { // such text is often indented and wrapped
			data = slices.DeleteFunc(data, func(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' })
		}
		size := f.DecodedLen(len(data))
		if !Afford(d, Given, size) {
			return end
		}
		decoded := make([]byte, size)
		n, err := f.Decode(decoded, data)
		data = decoded[:n]
		if err == nil && v.Kind() == reflect.Array && n != v.Len() {
			err = fmt.Errorf("it has %d bytes", n)
		}
		if err != nil {
			d.refuse(v.Type(), err)
			return end
		}
	}
	if v.Kind() == reflect.Array {
		copy(v.Bytes(), data)
	} else {
		v.SetBytes(data)
	}
	return end
}

// Time reads a time as its UnmarshalText does.
func (d *Decoder) Time(i int, t *time.Time) int {
	text, end := d.text(i)
	if err := t.UnmarshalText(text); err != nil {
		d.refuse(reflect.TypeFor[time.Time](), err)
	}
	return end
}

// TimeAs reads a time in a format.
func (d *Decoder) TimeAs(i int, format string, p *time.Time) int {
	return style.ReadTime(source[time.Time]{d}, i, format, p)
}

// Duration reads what the Encoder's method of that name writes.
func (d *Decoder) Duration(i int, p *time.Duration) int {
	return style.ReadDuration(source[time.Duration]{d}, i, p)
}

// A source is the [style.Source] for a T. Like a number, it may have space around it.
type source[T any] struct{ d *Decoder }

func (s source[T]) Text(i int) (text []byte, end int, ok bool) {
	text, end = s.d.text(i)
	return bytes.TrimSpace(text), end, true
}

func (s source[T]) Integer(i int) (n int64, end int, ok bool) {
	text, end := s.d.text(i)
	n, err := parseSigned(text, 64)
	if err != nil {
		s.Refuse(i, err)
	}
	return n, end, err == nil && len(text) > 0
}

func (s source[T]) Refuse(_ int, err error) { s.d.refuse(reflect.TypeFor[T](), err) }

// Each parser takes the plain spelling itself, and leaves the rest to strconv. Empty text is zero.

func trimmed(text []byte) string { return mem.String(bytes.TrimSpace(text)) }

func parseSigned(text []byte, bits int) (int64, error) {
	if n, ok := num.PlainUint(text); ok && n>>(bits-1) == 0 {
		return int64(n), nil
	}
	return strconv.ParseInt(trimmed(text), 10, bits)
}

func parseUnsigned(text []byte, bits int) (uint64, error) {
	if n, ok := num.PlainUint(text); ok && n>>bits == 0 {
		return n, nil
	}
	return strconv.ParseUint(trimmed(text), 10, bits)
}

func parseFloat(text []byte, bits int) (float64, error) {
	if len(text) == 0 {
		return 0, nil
	}
	if bits == 64 {
		if f, end, status := num.ParseFloat64(text, 0); status == num.OK && end == len(text) {
			return f, nil
		}
	} else if f, end, status := num.ParseFloat32(text, 0); status == num.OK && end == len(text) {
		return float64(f), nil
	}
	return strconv.ParseFloat(trimmed(text), bits)
}

func parseBool(text []byte) (bool, error) {
	if len(text) == 0 {
		return false, nil
	}
	return strconv.ParseBool(trimmed(text))
}

// store sets *p to a value that was parsed, or notes why there is none.
func store[T any](d *Decoder, p *T, value T, err error) {
	if err != nil {
		d.refuse(reflect.TypeFor[T](), err)
		return
	}
	*p = value
}

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int {
	text, end := d.text(i)
	n, err := parseSigned(text, 8*mem.SizeOf[T]())
	store(d, p, T(n), err)
	return end
}

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	text, end := d.text(i)
	n, err := parseUnsigned(text, 8*mem.SizeOf[T]())
	store(d, p, T(n), err)
	return end
}

// DecodeFloat reads a float of either width.
func DecodeFloat[T ~float32 | ~float64](d *Decoder, i int, p *T) int {
	text, end := d.text(i)
	f, err := parseFloat(text, 8*mem.SizeOf[T]())
	store(d, p, T(f), err)
	return end
}

// DecodeBool reads a boolean.
func DecodeBool[T ~bool](d *Decoder, i int, p *T) int {
	text, end := d.text(i)
	b, err := parseBool(text)
	store(d, p, T(b), err)
	return end
}

// DecodeSimple reads a scalar or a slice of bytes by its kind, and rejects anything else.
func DecodeSimple(d *Decoder, i int, v reflect.Value) int {
	switch {
	case v.Kind() == reflect.String:
		var s string
		i = d.String(i, &s)
		v.SetString(s)
		return i
	case isByteSlice(v):
		return DecodeBytes(d, i, "", v)
	case v.Kind() != reflect.Bool && !v.CanInt() && !v.CanUint() && !v.CanFloat():
		return RejectType(d, i, v.Type())
	}
	text, end := d.text(i)
	if err := setScalar(v, text); err != nil {
		d.refuse(v.Type(), err)
	}
	return end
}

func setScalar(v reflect.Value, text []byte) error {
	switch {
	case v.CanInt():
		n, err := parseSigned(text, v.Type().Bits())
		if err == nil {
			v.SetInt(n)
		}
		return err
	case v.CanUint():
		n, err := parseUnsigned(text, v.Type().Bits())
		if err == nil {
			v.SetUint(n)
		}
		return err
	case v.CanFloat():
		f, err := parseFloat(text, v.Type().Bits())
		if err == nil {
			v.SetFloat(f)
		}
		return err
	}
	b, err := parseBool(text)
	if err == nil {
		v.SetBool(b)
	}
	return err
}
