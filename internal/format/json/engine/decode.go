package engine

import (
	"encoding/json"
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileDecoder(c *compiler, n *schema.Node) decodeFunc {
	if n.Rules.IsForeign() {
		return compileForeignDecoder(c, n)
	}
	return standardDecoder(c, n)
}

func standardDecoder(c *compiler, n *schema.Node) decodeFunc {
	switch format := n.Style.Format; {
	case n.Decode != schema.NoMethod:
		return func(d *wire.Decoder, i int, v reflect.Value) int { return d.Method(i, n.Decode, v.Addr().Interface()) }
	case core.IsIndirect(n):
		return c.IndirectDecoder(n)
	case n.Builtin == schema.Time:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.TimeAs(i, format, p.(*time.Time)) })
	case n.Builtin == schema.Duration:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Duration(i, p.(*time.Duration)) })
	case n.Builtin == schema.Number:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Number(i, p.(*json.Number)) })
	case n.ReadsBytes() && format != "":
		return func(d *wire.Decoder, i int, v reflect.Value) int { return wire.DecodeBytes(d, i, format, v) }
	case n.Kind == reflect.Struct:
		return structDecoder(c, n)
	case n.Kind == reflect.Slice:
		return newSliceDecoder(c, n).decode
	case n.Kind == reflect.Array:
		return arrayDecoder(c, n)
	case n.Kind == reflect.Map && n.DecodeKey != schema.UnsupportedKey:
		return newMapDecoder(c, n).decode
	case n.Kind == reflect.Map:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			if d.IsNull(i) {
				v.SetZero()
			}
			return d.Mismatch(i)
		}
	}
	return scalarDecoder(n)
}

// scalarDecoder reads into a copy, which the primitives leave alone on null or a mismatch.
func scalarDecoder(n *schema.Node) decodeFunc {
	switch n.Kind {
	case reflect.String:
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
	case reflect.Bool:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			b := v.Bool()
			i = d.Bool(i, &b)
			v.SetBool(b)
			return i
		}
	case reflect.Float64:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			f := v.Float()
			i = d.Float64(i, &f)
			v.SetFloat(f)
			return i
		}
	case reflect.Float32:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			f := float32(v.Float())
			i = d.Float32(i, &f)
			v.SetFloat(float64(f))
			return i
		}
	}
	if size := schema.ReflectType(n.Type).Size(); schema.IsSigned(n.Kind) {
		return signedDecoders[size]
	} else if schema.IsUnsigned(n.Kind) {
		return unsignedDecoders[size]
	}
	return func(d *wire.Decoder, i int, _ reflect.Value) int { return d.Mismatch(i) }
}

// The integer decoders, by size in bytes.
var (
	signedDecoders   = [...]decodeFunc{1: decodeSigned[int8], 2: decodeSigned[int16], 4: decodeSigned[int32], 8: decodeInt64}
	unsignedDecoders = [...]decodeFunc{1: decodeUnsigned[uint8], 2: decodeUnsigned[uint16], 4: decodeUnsigned[uint32], 8: decodeUnsigned[uint64]}
)

func decodeInt64(d *wire.Decoder, i int, v reflect.Value) int {
	n := v.Int()
	i = d.Int64(i, &n)
	v.SetInt(n)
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
