package engine

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/json/compatwire"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileEncoder(c *compiler, n *schema.Node, addressable bool) encoder {
	if !n.Rules.Foreign {
		return standard.CompileEncoder(c, n, addressable)
	}
	plain := foreignEncoder(c, n)
	if !n.Extensible || n.Builtin != schema.Ordinary {
		return plain
	}
	t := core.TypeOf(n)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if wire.EncodingMode(e).Takes(t.Reflect) {
			return wire.EncodeByHook(e, i, k, wire.Extension, t.Pointer(p))
		}
		return plain.Write(e, i, k, p)
	})
}

func foreignEncoder(c *compiler, n *schema.Node) encoder {
	switch {
	case n.Builtin == schema.Special:
		return core.WriteByPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return wire.EncodeByHook(e, i, k, wire.SpecialType, pointer)
		})
	case n.Builtin == schema.Time && n.Rules.ZeroTimeIsNull && n.Style.Format == "":
		return core.WriteAt(compatwire.TimeOrNull)
	case n.Encode != schema.NoMethod || n.Builtin != schema.Ordinary:
	case isPlain[any](n):
		return core.WriteAs(compatwire.EncodeUntyped)
	case isPlain[map[string]any](n):
		return core.WriteAs(func(e *wire.Encoder, i int, k *wire.Key, m map[string]any) int {
			return compatwire.EncodeUntyped(e, i, k, m)
		})
	case isPlain[map[string]string](n) && n.Style == (schema.Style{}):
		return stringMap.Encoder
	case n.Kind == reflect.Interface && !core.IsUnion(n):
		return heldEncoder(c, n)
	case n.Kind == reflect.Struct && n.ToArray:
		return arrayEncoder(c, n)
	case n.Kind == reflect.Struct && (n.KeyKind != reflect.Invalid || n.Extra.Encode == schema.ExtraMap):
		return core.Writer(newMemberEncoder(c, n).encode)
	case n.Kind == reflect.Struct && n.Switches.Has(schema.Sorted):
		return standard.CompileEncoder(c, n.SortedByKey(), true)
	case n.Kind == reflect.Map && n.Key != nil:
		return valueKeysEncoder(c, n)
	case n.MapBySlice:
		return pairsEncoder(c, n)
	case n.Kind == reflect.Chan && n.Elem != nil:
		return core.WriteByValue(n, encodeChan)
	case n.WritesBytes() && n.Switches.Has(schema.BytesExtension):
		return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return encodeExtendedBytes(e, i, k, v.Bytes())
		})
	case schema.IsSigned(n.Kind) || schema.IsUnsigned(n.Kind) || schema.IsFloat(n.Kind):
		return core.Writer(numbersOf(n).Encoder(n.Kind).Write) // without its Op, which stands for JSON's own primitive
	case schema.IsComplex(n.Kind) && !n.Unsupported():
		return complexEncoder(n)
	case n.Kind == reflect.Func && !n.Unsupported():
		return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, _ mem.Ptr) int { return e.Null(i, k) })
	case n.Kind == reflect.String && n.Switches.Has(schema.StringsAsBytes):
		return core.WriteAs(func(e *wire.Encoder, i int, k *wire.Key, s string) int {
			if n.Switches.Has(schema.BytesExtension) {
				return encodeExtendedBytes(e, i, k, []byte(s))
			}
			return e.Bytes(i, k, []byte(s))
		})
	}
	return standard.CompileEncoder(c, n, true)
}

func encodeExtendedBytes(e *wire.Encoder, i int, k *wire.Key, b []byte) int {
	if b == nil {
		return e.Null(i, k)
	}
	return wire.EncodeByHook(e, i, k, wire.BytesExtension, new(b))
}

// numbersOf returns the primitives for the numbers of a node.
func numbersOf(n *schema.Node) *core.Scalars[wire.Encoder, wire.Key] {
	signed, unsigned, float := compatwire.QuotableInt, compatwire.QuotableUint, compatwire.PointedFloat
	if n.Style.Quoted {
		signed, unsigned, float = compatwire.QuotedInt, compatwire.QuotedUint, compatwire.QuotedFloat
	} else if n.Rules.Floats == schema.ShortFloats {
		float = compatwire.ShortFloat
	}
	return &core.Scalars[wire.Encoder, wire.Key]{
		Int:     signed,
		Uint:    unsigned,
		Float32: func(e *wire.Encoder, i int, k *wire.Key, v float32) int { return float(e, i, k, float64(v), 32) },
		Float64: func(e *wire.Encoder, i int, k *wire.Key, v float64) int { return float(e, i, k, v, 64) },
	}
}

func complexEncoder(n *schema.Node) encoder {
	numbers := numbersOf(n)
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch z := v.Complex(); {
		case imag(z) != 0:
			return wire.Fail(e, i, k, kiln.KindUnsupported, v.Type(), fmt.Errorf("json: cannot encode %v, whose imaginary part is not 0", v))
		case v.Kind() == reflect.Complex64:
			return numbers.Float32(e, i, k, float32(real(z)))
		default:
			return numbers.Float64(e, i, k, real(z))
		}
	})
}

// heldEncoder writes what an interface holds. easyjson leaves to encoding/json all that lacks its own method.
func heldEncoder(c *compiler, n *schema.Node) encoder {
	fallback, _ := c.EngineFor(schema.JSON, schema.Dialect{Rules: n.Rules.Held}) // which has nothing to be wrong with it
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch held := v.Interface(); {
		case held == nil:
			return e.Null(i, k)
		case n.Rules.Held == nil || shared.MethodsOf(c.TypeOf(held)).Marshals:
			return wire.EncodeDynamic(e, i, k, held)
		default:
			return encodeWithoutOptions(e, i, k, held, fallback)
		}
	})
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

// encodeChan writes what a channel yields as a slice of it.
func encodeChan(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	switch {
	case v.IsNil():
		return e.Null(i, k)
	case v.Type().ChanDir()&reflect.RecvDir == 0:
		return wire.FailUnsupported(e, i, k, v.Type())
	}
	return wire.EncodeDynamic(e, i, k, shared.Drain(v, wire.EncodingMode(e).ChanTimeout).Interface())
}

// arrayEncoder writes a struct as an array. A field that would be left out is null, unless it is a scalar.
func arrayEncoder(c *compiler, n *schema.Node) encoder {
	fields := shared.FieldsOf(c, n)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		i, ok := e.BeginArray(i, k, len(fields), false)
		if !ok {
			return i
		}
		for index := range fields {
			f := &fields[index]
			field := f.Member.Path.Find(p)
			if field.IsNil() || f.Omit != nil && !schema.IsScalar(f.Node.Kind) && f.Omit(field) {
				i = e.Null(i, &noKey)
			} else {
				i = f.Encoder.Write(e, i, &noKey, field)
			}
		}
		return e.EndArray(i)
	})
}
