package engine

import (
	"encoding/json"
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileDecoder(c *compiler, n *schema.Node) decodeFunc {
	plain := plainDecoder(c, n)
	if n.HasFormer && n.Decode == schema.NoMethod {
		plain = orFormer(plain)
	}
	if !n.Extensible {
		return plain
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if d.HasExtensions() {
			if end, ok := d.Extension(i, v.Addr().Interface()); ok {
				return end
			}
		}
		return plain(d, i, v)
	}
}

func orFormer(decode decodeFunc) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if end, ok := d.Former(i, v.Addr().Interface()); ok {
			return end
		}
		return decode(d, i, v)
	}
}

// errorDecoder reads a message, and anything else as any other interface does.
func errorDecoder(decode decodeFunc) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if end, ok := d.ErrorMessage(i, v.Addr().Interface().(*error)); ok {
			return end
		}
		return decode(d, i, v)
	}
}

func plainDecoder(c *compiler, n *schema.Node) decodeFunc {
	if decode := codecDecoder(c, n); decode != nil {
		return decode
	}
	switch format := n.Style.Format; {
	case n.Builtin == schema.Number:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Number(i, p.(*json.Number)) })
	case n.IsJSONValue() && n.Decode != schema.NoMethod:
		return core.ByPointer((*wire.Decoder).JSON)
	case n.Builtin == schema.Error:
		return errorDecoder(c.IndirectDecoder(n))
	case n.Decode != schema.NoMethod:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Method(i, n.Decode, p) })
	case core.IsIndirect(n):
		return c.IndirectDecoder(n)
	case n.Builtin == schema.Time && format != "":
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.TimeAs(i, format, p.(*time.Time)) })
	case n.Builtin == schema.Time:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Time(i, p.(*time.Time)) })
	case n.Builtin == schema.Duration:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Duration(i, p.(*time.Duration)) })
	case n.Builtin == schema.Special:
		return core.ByPointer((*wire.Decoder).Special)
	case n.Builtin == schema.Raw:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			raw := v.Bytes()
			i = d.Raw(i, &raw)
			v.SetBytes(raw)
			return i
		}
	case n.Kind == reflect.Struct && !n.Opaque:
		return structDecoder(c, n)
	case n.Kind == reflect.Slice || n.Kind == reflect.Array:
		return elementsDecoder(c, n)
	case n.Kind == reflect.Map:
		return newMapDecoder(c, n).decode
	}
	return scalarDecoder(n)
}

// scalarDecoder reads into a copy, which the primitives leave alone on null or a mismatch.
func scalarDecoder(n *schema.Node) decodeFunc {
	switch size := schema.ReflectType(n.Type).Size(); {
	case n.Kind == reflect.String:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			s := v.String()
			switch {
			case n.Style.Intern:
				i = d.InternedString(i, &s)
			case n.Style.NoCopy:
				i = d.StringView(i, &s)
			default:
				i = d.String(i, &s)
			}
			v.SetString(s)
			return i
		}
	case n.Kind == reflect.Bool:
		return decodeBool
	case n.Kind == reflect.Float64:
		return decodeFloat64
	case n.Kind == reflect.Float32:
		return decodeFloat32
	case schema.IsSigned(n.Kind):
		return signedDecoders[size]
	case schema.IsUnsigned(n.Kind):
		return unsignedDecoders[size]
	}
	return func(d *wire.Decoder, i int, _ reflect.Value) int { return d.Mismatch(i) }
}

// The integer decoders, by size in bytes.
var (
	signedDecoders   = [...]decodeFunc{1: decodeSigned[int8], 2: decodeSigned[int16], 4: decodeSigned[int32], 8: decodeSigned[int64]}
	unsignedDecoders = [...]decodeFunc{1: decodeUnsigned[uint8], 2: decodeUnsigned[uint16], 4: decodeUnsigned[uint32], 8: decodeUnsigned[uint64]}
)

func decodeBool(d *wire.Decoder, i int, v reflect.Value) int {
	b := v.Bool()
	i = d.Bool(i, &b)
	v.SetBool(b)
	return i
}

func decodeFloat64(d *wire.Decoder, i int, v reflect.Value) int {
	f := v.Float()
	i = d.Float64(i, &f)
	v.SetFloat(f)
	return i
}

func decodeFloat32(d *wire.Decoder, i int, v reflect.Value) int {
	f := float32(v.Float())
	i = d.Float32(i, &f)
	v.SetFloat(float64(f))
	return i
}

func decodeSigned[T num.Signed](d *wire.Decoder, i int, v reflect.Value) int {
	n := T(v.Int())
	i = wire.DecodeSigned(d, i, &n)
	v.SetInt(int64(n))
	return i
}

func decodeUnsigned[T num.Unsigned](d *wire.Decoder, i int, v reflect.Value) int {
	u := T(v.Uint())
	i = wire.DecodeUnsigned(d, i, &u)
	v.SetUint(uint64(u))
	return i
}
