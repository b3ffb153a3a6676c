// Package engine is the family of engines that write and read the binary formats as go-codec does.
// It takes those formats' own, and compiles differently the nodes for which its rules differ.
package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	shared "github.com/kiln/kiln/internal/compat/engine"
	"github.com/kiln/kiln/internal/compat/pack/codecwire"
	core "github.com/kiln/kiln/internal/core/engine"
	standard "github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// The shared engine's types, for these formats.
type (
	Engine = standard.Engine

	compiler = standard.Compiler
	encoder  = standard.Encoder
	decoder  = standard.Decoder
)

var noKey wire.Key

var host = shared.Host[wire.Encoder, wire.Key, wire.Decoder]{
	UseEncoding: func(e *wire.Encoder, g *Engine) *Engine { return wire.SwapEncodeEngine(e, g).(*Engine) },
	UseDecoding: func(d *wire.Decoder, g *Engine) *Engine { return wire.SwapDecodeEngine(d, g).(*Engine) },
	Interfaces: func(d *wire.Decoder) shared.InterfaceOptions {
		o := codecwire.DecodingOf(d)
		return shared.InterfaceOptions{Reset: o.InterfaceReset, Implementation: o.Implementation}
	},
}

// collections serve only where this package says so, since under them null leaves an element alone.
var collections = standard.NewFamily().Collections

var family = func() *standard.Family {
	f := standard.NewFamily()
	f.Encoder, f.Decoder, f.Hooks, f.Collections = compileEncoder, compileDecoder, host.Hooks(), nil
	return f
}()

// ForDialect returns the engine of a format and one of go-codec's dialects.
func ForDialect(f *format.Format, dialect schema.Dialect) (*Engine, error) {
	return family.EngineFor(f.Schema, dialect)
}

func compileEncoder(c *compiler, n *schema.Node, _ bool) encoder {
	var own encoder
	typed, isTyped := collections.Find(n)
	switch {
	case n.Builtin != schema.Ordinary || n.Encode != schema.NoMethod || n.IsJSONValue() || n.WritesBytes() && n.Kind == reflect.Array:
		return standard.CompileEncoder(c, n, true)
	case n.MapBySlice:
		own = pairsEncoder(c, n)
	case n.Switches.Has(schema.TimeNotBuiltin) && holdsAnyDirectly(n) && n.Kind == reflect.Map:
		own = mapEncoder(c, n, new(core.WriteAs(codecwire.EncodeDirect)))
	case n.Switches.Has(schema.TimeNotBuiltin) && holdsAnyDirectly(n):
		own = c.ElementsEncoder(n, new(core.WriteAs(codecwire.EncodeDirect)))
	case isTyped:
		own = typed.Encoder
	case n.Kind == reflect.Map:
		own = mapEncoder(c, n, c.EncoderOf(n.Elem, true))
	case n.Kind == reflect.Struct:
		own = structEncoder(c, n)
	case n.Kind == reflect.Chan:
		own = chanEncoder(c, n)
	case schema.IsComplex(n.Kind):
		own = core.WriteByValue(n, encodeComplex)
	case n.Kind == reflect.Func:
		own = core.Writer(func(e *wire.Encoder, i int, k *wire.Key, _ mem.Ptr) int { return e.Null(i, k) })
	default:
		return standard.CompileEncoder(c, n, true)
	}
	return standard.ExtendedEncoder(n, own)
}

// holdsAnyDirectly reports whether n is one of the collections of interfaces for which go-codec has code of its own.
func holdsAnyDirectly(n *schema.Node) bool {
	switch t := schema.ReflectType(n.Type); n.Kind {
	case reflect.Slice, reflect.Array:
		return t.Elem() == reflect.TypeFor[any]()
	case reflect.Map:
		keys := []reflect.Kind{reflect.String, reflect.Uint8, reflect.Uint64, reflect.Int, reflect.Int32}
		return t.Elem() == reflect.TypeFor[any]() && t.Key().PkgPath() == "" && slices.Contains(keys, t.Key().Kind())
	}
	return false
}

func compileDecoder(c *compiler, n *schema.Node) decoder {
	return shared.WithNullRule(c, n, valueDecoder(c, n))
}

func valueDecoder(c *compiler, n *schema.Node) decoder {
	var own decoder
	typed, isTyped := collections.Find(n)
	switch {
	case n.Builtin != schema.Ordinary || n.Decode != schema.NoMethod:
		return standard.CompileDecoder(c, n)
	case isTyped && !n.Extensible:
		return ifNil(n, typed.Decoder, standard.CompileDecoder(c, n))
	case n.Kind == reflect.Interface && !core.IsUnion(n):
		own = host.InterfaceDecoder(c, n)
	case n.Kind == reflect.Struct && hasOwnMembers(n):
		own = core.Reader(newMemberDecoder(c, n).decode)
	case n.Kind == reflect.Chan:
		own = chanDecoder(c, n)
	case schema.IsComplex(n.Kind):
		own = core.ReadByValue(n, decodeComplex)
	default:
		return standard.CompileDecoder(c, n)
	}
	return standard.ExtendedDecoder(n, own)
}

// ifNil reads a slice or a map by fresh if it is nil, and else by general.
func ifNil(n *schema.Node, fresh, general decoder) decoder {
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		if v.IsNil() {
			return fresh.ReadValue(d, i, v)
		}
		return general.ReadValue(d, i, v)
	})
}

func refuse(e *wire.Encoder, i int, k *wire.Key, t reflect.Type, why string, args ...any) int {
	return wire.Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf(why, args...))
}

// pairsEncoder writes a MapBySlice.
func pairsEncoder(c *compiler, n *schema.Node) encoder {
	elem := c.EncoderOf(n.Elem, true)
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.Len()%2 != 0 {
			return refuse(e, i, k, v.Type(), "a MapBySlice needs an even length, but this %v has %d elements", v.Type(), v.Len())
		}
		i, ok := wire.BeginMap(e, i, k, v.Len()/2, v.Kind() == reflect.Slice && v.IsNil())
		if !ok {
			return i
		}
		for n := range v.Len() {
			i = elem.Write(e, i, &noKey, mem.Of(v.Index(n)))
		}
		return e.End(i)
	})
}

func encodeComplex(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	switch z := v.Complex(); {
	case imag(z) != 0:
		return refuse(e, i, k, v.Type(), "cannot encode %v, which has an imaginary part", z)
	case v.Kind() == reflect.Complex64:
		return e.Float32(i, k, float32(real(z)))
	default:
		return e.Float64(i, k, real(z))
	}
}

func decodeComplex(d *wire.Decoder, i int, v reflect.Value) int {
	wide, narrow := real(v.Complex()), float32(real(v.Complex()))
	if v.Kind() == reflect.Complex64 {
		i = d.Float32(i, &narrow)
		wide = float64(narrow)
	} else {
		i = d.Float64(i, &wide)
	}
	v.SetComplex(complex(wide, 0))
	return i
}

// chanEncoder writes what a channel yields as if it were a slice.
func chanEncoder(c *compiler, n *schema.Node) encoder {
	t, elem := schema.ReflectType(n.Type), c.EncoderOf(n.Elem, true)
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch {
		case v.IsNil() || wire.Encoding(e).Err != nil:
			return e.Null(i, k)
		case t.ChanDir()&reflect.RecvDir == 0:
			return refuse(e, i, k, t, "cannot encode %v, which is only for sending", t)
		}
		received := shared.Drain(v, codecwire.EncodingOf(e).ChanTimeout)
		if t.Elem() == reflect.TypeFor[byte]() {
			return e.Bytes(i, k, received.Bytes())
		}
		i, ok := e.BeginArray(i, k, received.Len(), false)
		if !ok {
			return i
		}
		for n := range received.Len() {
			i = elem.Write(e, i, &noKey, mem.Of(received.Index(n)))
		}
		return e.End(i)
	})
}

// chanDecoder reads a slice, and sends its elements.
func chanDecoder(c *compiler, n *schema.Node) decoder {
	t := schema.ReflectType(n.Type)
	sliceType := reflect.SliceOf(t.Elem())
	elements := standard.SliceDecoder(c, sliceType, n.Elem)
	return core.ReadByValue(n, func(d *wire.Decoder, start int, v reflect.Value) (end int) {
		state, s := wire.Decoding(d), reflect.New(sliceType).Elem()
		faults := state.Faults()
		switch {
		case t.ChanDir()&reflect.SendDir == 0:
			state.Refuse(start, fmt.Errorf("cannot decode into %v, which is only for receiving", t))
			return wire.Skip(d, start)
		case t.Elem().Kind() == reflect.Uint8 && wire.IsText(d, start):
			end = wire.DecodeByteString(d, start, s)
		default:
			end = elements.ReadValue(d, start, s)
		}
		if !state.Stopped && state.Faults() == faults {
			shared.Send(v, s)
		}
		return end
	})
}

// mapEncoder writes a map's entries in go-codec's canonical order, if the call asks for that.
func mapEncoder(c *compiler, n *schema.Node, elem *encoder) encoder {
	t, key, unsorted := core.TypeOf(n), c.EncoderOf(n.Key, true), standard.MapEncoder(c, n, elem)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if !wire.Sorts(e) {
			return unsorted.Write(e, i, k, p)
		}
		v := t.Value(p)
		i, ok := wire.BeginMap(e, i, k, v.Len(), v.IsNil())
		if !ok {
			return i
		}
		keys, values := shared.Entries(v)
		return e.End(wire.EncodingMode(e).Hooks.Sorted(e, i, keys,
			func(i, n int) int { return key.Write(e, i, &noKey, mem.Of(keys.Index(n))) },
			func(i, n int) int { return elem.Write(e, i, &noKey, mem.Of(values.Index(n))) }))
	})
}
