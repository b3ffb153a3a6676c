package engine

import (
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// compileForeignEncoder compiles a node of another library's layer.
func compileForeignEncoder(c *compiler, n *schema.Node) encodeFunc {
	plain := foreignEncoder(c, n)
	if plain == nil {
		plain = standardEncoder(c, n, true)
	}
	if !n.Extensible || n.Builtin != schema.Ordinary {
		return plain
	}
	extended := hookEncoder(c, n, wire.Extension)
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if wire.EncodingMode(e).Takes(v.Type()) {
			return extended(e, i, k, v)
		}
		return plain(e, i, k, v)
	}
}

// foreignEncoder returns nil for a node that is written as in the standard layer.
func foreignEncoder(c *compiler, n *schema.Node) encodeFunc {
	switch rules := n.Rules; {
	case n.Builtin == schema.Special:
		return hookEncoder(c, n, wire.SpecialType)
	case n.Builtin == schema.Time && rules.ZeroTimeIsNull && n.Style.Format == "":
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.TimeOrNull(i, k, pointer.(*time.Time))
		})
	case n.Encode != schema.NoMethod || n.Builtin != schema.Ordinary:
		return nil
	case isUntyped(n) && !n.Switches.Has(schema.StringsAsBytes):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Untyped(i, k, v.Interface()) }
	case n.Kind == reflect.Interface && !core.IsUnion(n):
		return heldEncoder(c, n)
	case n.Kind == reflect.Struct && (n.ToArray || n.KeyKind != reflect.Invalid || n.Extra.Encode == schema.ExtraMap):
		return newCodecStructEncoder(c, n).encode
	case n.Kind == reflect.Struct && n.Switches.Has(schema.Sorted):
		return structEncoder(c, n.SortedByKey(), true)
	case codecCode(n).Encode != nil:
		return c.ThroughPointer(n, codecCode(n).Encode)
	case n.Kind == reflect.Map && n.Key != nil:
		return valueKeysEncoder(c, n)
	case n.MapBySlice:
		return pairsEncoder(c, n)
	case n.Kind == reflect.Chan && n.Elem != nil:
		return chanEncoder(n)
	case n.WritesBytes() && n.Switches.Has(schema.BytesExtension):
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return encodeExtendedBytes(e, i, k, reflect.ValueOf(pointer).Elem().Bytes())
		})
	}
	return foreignScalarEncoder(n)
}

// isUntyped reports whether a node is one of go-codec's for values that have no Go type of their own.
func isUntyped(n *schema.Node) bool {
	t := schema.ReflectType(n.Type)
	return n.Rules.KeepsHeldTypes && (t == reflect.TypeFor[any]() || t == reflect.TypeFor[map[string]any]())
}

func hookEncoder(c *compiler, n *schema.Node, hook wire.Hook) encodeFunc {
	return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
		return wire.EncodeByHook(e, i, k, hook, pointer)
	})
}

func encodeExtendedBytes(e *wire.Encoder, i int, k *wire.Key, b []byte) int {
	if b == nil {
		return e.Null(i, k)
	}
	return wire.EncodeByHook(e, i, k, wire.BytesExtension, new(b))
}

func foreignScalarEncoder(n *schema.Node) encodeFunc {
	signed, unsigned, float := (*wire.Encoder).QuotableInt, (*wire.Encoder).QuotableUint, (*wire.Encoder).PointedFloat
	if n.Style.Quoted {
		signed, unsigned, float = (*wire.Encoder).QuotedInt, (*wire.Encoder).QuotedUint, (*wire.Encoder).QuotedFloat
	} else if n.Rules.Floats == schema.ShortFloats {
		float = (*wire.Encoder).ShortFloat
	}
	switch kind, t := n.Kind, schema.ReflectType(n.Type); {
	case schema.IsSigned(kind):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return signed(e, i, k, v.Int()) }
	case schema.IsUnsigned(kind):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return unsigned(e, i, k, v.Uint()) }
	case schema.IsFloat(kind):
		bits := t.Bits()
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return float(e, i, k, v.Float(), bits) }
	case kind == reflect.Func && !n.Unsupported():
		return func(e *wire.Encoder, i int, k *wire.Key, _ reflect.Value) int { return e.Null(i, k) }
	case schema.IsComplex(kind) && !n.Unsupported():
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			if imag(v.Complex()) != 0 {
				return wire.Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf("json: cannot encode %v, whose imaginary part is not 0", v))
			}
			return float(e, i, k, real(v.Complex()), t.Bits()/2)
		}
	case kind == reflect.String && n.Switches.Has(schema.StringsAsBytes):
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			if n.Switches.Has(schema.BytesExtension) {
				return encodeExtendedBytes(e, i, k, []byte(v.String()))
			}
			return e.Bytes(i, k, []byte(v.String()))
		}
	}
	return nil
}

// heldEncoder writes what an interface holds. easyjson leaves to encoding/json all that lacks its own method.
func heldEncoder(c *compiler, n *schema.Node) encodeFunc {
	standard, _ := c.EngineFor(schema.JSON, schema.Dialect{Rules: n.Rules.Held}) // which has nothing to be wrong with it
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch held := v.Interface(); {
		case held == nil:
			return e.Null(i, k)
		case n.Rules.Held == nil || c.TypeOf(held).Marshals:
			return wire.EncodeDynamic(e, i, k, held)
		default:
			return encodeWithoutOptions(e, i, k, held, standard)
		}
	}
}

func encodeWithoutOptions(e *wire.Encoder, i int, k *wire.Key, v any, g *Engine) int {
	options := wire.OptionsOf(e)
	before := *options
	options.NilSliceAsEmpty, options.NilMapAsEmpty, options.EscapeHTML = false, false, true
	previous := useEncoding(e, g)
	i = e.Any(i, k, v)
	useEncoding(e, previous)
	*options = before
	return i
}

func useEncoding(e *wire.Encoder, g *Engine) *Engine {
	return wire.UseEncodeEngine(e, g, g.Rules()).(*Engine)
}

// chanEncoder writes what a channel yields as a slice of it.
func chanEncoder(n *schema.Node) encodeFunc {
	t := schema.ReflectType(n.Type)
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch {
		case v.IsNil():
			return e.Null(i, k)
		case t.ChanDir()&reflect.RecvDir == 0:
			return wire.FailUnsupported(e, i, k, t)
		}
		return wire.EncodeDynamic(e, i, k, core.Drain(v, wire.EncodingMode(e).ChanTimeout).Interface())
	}
}
