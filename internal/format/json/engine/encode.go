package engine

import (
	"encoding/json"
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

var noKey wire.Key

func compileEncoder(c *compiler, n *schema.Node, addressable bool) encodeFunc {
	if n.Rules.IsForeign() {
		return compileForeignEncoder(c, n)
	}
	return standardEncoder(c, n, addressable)
}

func standardEncoder(c *compiler, n *schema.Node, addressable bool) encodeFunc {
	switch method := n.Encoder(addressable); {
	case method != schema.NoMethod:
		return methodEncoder(c, n, method)
	case core.IsIndirect(n):
		return c.IndirectEncoder(n)
	case n.Builtin == schema.Time:
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.TimeAs(i, k, n.Style.Format, pointer.(*time.Time))
		})
	case n.WritesBytes() && n.Kind == reflect.Slice:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return wire.EncodeBytes(e, i, k, n.Style.Format, v.Bytes())
		}
	case n.ReadsBytes() && n.Style.Format != "":
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.BytesAs(i, k, n.Style.Format, pointer)
		})
	case n.Kind == reflect.Struct:
		return structEncoder(c, n, addressable)
	case n.Kind == reflect.Slice || n.Kind == reflect.Array:
		return elementsEncoder(c.EncoderOf(n.Elem, addressable || n.Kind == reflect.Slice))
	case n.Kind == reflect.Map && n.EncodeKey != schema.UnsupportedKey:
		return mapEncoder(c, n)
	}
	return scalarEncoder(n)
}

func scalarEncoder(n *schema.Node) encodeFunc {
	switch kind := n.Kind; {
	case n.Builtin == schema.Number:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.Number(i, k, json.Number(v.String()))
		}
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

func methodEncoder(c *compiler, n *schema.Node, method schema.Method) encodeFunc {
	switch {
	case n.Kind == reflect.Interface:
		return interfaceMethodEncoder(c, method)
	case n.Kind == reflect.Pointer && n.Elem.Builtin == schema.Time:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.TimePointer(i, k, v.Interface().(*time.Time))
		}
	case n.Kind == reflect.Pointer:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.PointerMethod(i, k, method, v.Interface())
		}
	case n.Builtin == schema.Time:
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.Time(i, k, pointer.(*time.Time))
		})
	}
	return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
		return e.Method(i, k, method, pointer)
	})
}

// interfaceMethodEncoder serves an interface type that lists a marshal method.
// That method is called, whichever others the value has.
func interfaceMethodEncoder(c *compiler, method schema.Method) encodeFunc {
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		held := v.Interface()
		if held == nil {
			return e.Null(i, k)
		}
		t := c.TypeOf(held)
		if generated := !t.Calls(method); generated || wouldPanic(t, v.Elem(), method) {
			return e.Any(i, k, held)
		}
		i, err := wire.CallMarshaler(e, i, k, method, held)
		if err != nil {
			return wire.FailMarshaler(e, i, k, method, v.Type(), err)
		}
		return i
	}
}

// wouldPanic reports whether v is a nil pointer and the method needs a value.
func wouldPanic(t *Type, v reflect.Value, method schema.Method) bool {
	if v.Kind() != reflect.Pointer || !v.IsNil() {
		return false
	}
	ofValue, _ := t.Node.Elem.Type.Methods()
	return ofValue.Has(method)
}
