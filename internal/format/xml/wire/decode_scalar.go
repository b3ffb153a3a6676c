package wire

import (
	"bytes"
	"reflect"
	"strconv"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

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
