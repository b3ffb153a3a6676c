package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

var noKey wire.Key

func compileEncoder(c *compiler, n *schema.Node, _ bool) encodeFunc {
	plain := plainEncoder(c, n)
	if !n.Extensible {
		return plain
	}
	extended := c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
		if end, ok := e.Extension(i, k, pointer); ok {
			return end
		}
		return plain(e, i, k, reflect.ValueOf(pointer).Elem())
	})
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if e.HasExtensions() {
			return extended(e, i, k, v)
		}
		return plain(e, i, k, v)
	}
}

func plainEncoder(c *compiler, n *schema.Node) encodeFunc {
	if encode := addressEncoder(n); encode != nil {
		return c.ThroughPointer(n, encode)
	}
	if encode := codecEncoder(c, n); encode != nil {
		return encode
	}
	switch {
	case n.HoldsTime() && n.Kind == reflect.Pointer:
		return c.PointerEncoder(new(func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.HeldTime(i, k, v.Addr().Interface().(*time.Time))
		}))
	case n.Builtin == schema.Error:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			err, _ := v.Interface().(error)
			return e.Error(i, k, err)
		}
	case core.IsIndirect(n):
		return c.IndirectEncoder(n)
	case n.Builtin == schema.Raw:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Raw(i, k, v.Bytes()) }
	case n.WritesBytes():
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Bytes(i, k, v.Bytes()) }
	case n.Kind == reflect.Struct && !n.Opaque:
		return newStructEncoder(c, n).encode
	case n.Kind == reflect.Slice || n.Kind == reflect.Array:
		return elementsEncoder(c.EncoderOf(n.Elem, true))
	case n.Kind == reflect.Map:
		return newMapEncoder(c, n).encode
	}
	return scalarEncoder(n)
}

// addressEncoder returns the function for a node that is written by its address, or nil.
func addressEncoder(n *schema.Node) func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
	switch format := n.Style.Format; {
	case n.IsJSONValue():
		return (*wire.Encoder).JSON
	case n.Encode != schema.NoMethod:
		return func(e *wire.Encoder, i int, k *wire.Key, pointer any) int { return e.Method(i, k, n.Encode, pointer) }
	case n.Builtin == schema.Time && format != "":
		return func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.TimeAs(i, k, format, pointer.(*time.Time))
		}
	case n.Builtin == schema.Time:
		return func(e *wire.Encoder, i int, k *wire.Key, pointer any) int { return e.Time(i, k, pointer.(*time.Time)) }
	case n.Builtin == schema.Opt && n.HoldsTime():
		return func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			if value, state := optional.Open(pointer); *state == optional.Present {
				return e.HeldTime(i, k, value.(*time.Time))
			}
			return e.Null(i, k)
		}
	case n.Builtin == schema.Special:
		return (*wire.Encoder).Special
	case n.WritesBytes() && n.Kind == reflect.Array:
		return (*wire.Encoder).ByteString
	}
	return nil
}

func scalarEncoder(n *schema.Node) encodeFunc {
	switch kind := n.Kind; {
	case n.Builtin == schema.Duration:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.Duration(i, k, time.Duration(v.Int()))
		}
	case kind == reflect.String:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.String(i, k, v.String()) }
	case kind == reflect.Bool:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Bool(i, k, v.Bool()) }
	case schema.IsSigned(kind):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Int(i, k, v.Int()) }
	case schema.IsUnsigned(kind):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Uint(i, k, v.Uint()) }
	case kind == reflect.Float64:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Float64(i, k, v.Float()) }
	case kind == reflect.Float32:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.Float32(i, k, float32(v.Float()))
		}
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		return wire.FailUnsupported(e, i, k, v.Type())
	}
}
