package engine

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles the kinds of value that only go-codec's dialect has.

// ForDialect is For with the switches that are not public.
func ForDialect(f *format.Format, dialect schema.Dialect) (*Engine, error) {
	return family.EngineFor(f.Schema, dialect)
}

func useEncoding(e *wire.Encoder, g *Engine) *Engine { return wire.SwapEncodeEngine(e, g).(*Engine) }
func useDecoding(d *wire.Decoder, g *Engine) *Engine { return wire.SwapDecodeEngine(d, g).(*Engine) }

func interfaceOptions(d *wire.Decoder) core.InterfaceOptions {
	reset, implementation := wire.DecodingMode(d).Hooks.(interface {
		Interfaces() (bool, func(reflect.Type) reflect.Value)
	}).Interfaces()
	return core.InterfaceOptions{Reset: reset, Implementation: implementation}
}

type ownHooks interface {
	Direct(e *wire.Encoder, i int, k *wire.Key, v any) int
	Timeout() time.Duration
}

func hooksOf(e *wire.Encoder) ownHooks { return wire.EncodingMode(e).Hooks.(ownHooks) }

// codecEncoder returns nil for a node that is written as in any other dialect.
func codecEncoder(c *compiler, n *schema.Node) encodeFunc {
	switch {
	case !n.Rules.Foreign || n.Builtin != schema.Ordinary:
		return nil
	case n.MapBySlice:
		return pairsEncoder(c.EncoderOf(n.Elem, true))
	case n.Switches.Has(schema.TimeNotBuiltin) && holdsAnyDirectly(n):
		direct := new(func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return hooksOf(e).Direct(e, i, k, v.Interface())
		})
		if n.Kind != reflect.Map {
			return elementsEncoder(direct)
		}
		m := newMapEncoder(c, n)
		m.elem = direct
		return m.encode
	case commonCode(n).Encode != nil:
		return c.ThroughPointer(n, commonCode(n).Encode)
	case n.Kind == reflect.Chan:
		return chanEncoder(c, n)
	case schema.IsComplex(n.Kind):
		return encodeComplex
	case n.Kind == reflect.Struct:
		return codecStructEncoder(c, n)
	case n.Kind == reflect.Func:
		return func(e *wire.Encoder, i int, k *wire.Key, _ reflect.Value) int { return e.Null(i, k) }
	}
	return nil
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

// codecDecoder is codecEncoder for reading.
func codecDecoder(c *compiler, n *schema.Node) decodeFunc {
	switch {
	case !n.Rules.Foreign || n.Builtin != schema.Ordinary || n.Decode != schema.NoMethod:
		return nil
	case commonCode(n).Decode != nil:
		return commonDecoder(c, n)
	case n.Kind == reflect.Chan:
		return chanDecoder(c, n)
	case schema.IsComplex(n.Kind):
		return decodeComplex
	case n.Kind == reflect.Struct && hasOwnMembers(n):
		return newMemberDecoder(c, n).decode
	}
	return nil
}

func commonCode(n *schema.Node) code {
	if n.Style != (schema.Style{}) {
		return code{}
	}
	return commonTypes[schema.ReflectType(n.Type)]
}

// commonDecoder uses the common code only for a nil destination, since under that null leaves an element alone.
func commonDecoder(c *compiler, n *schema.Node) decodeFunc {
	fresh, general := commonCode(n).Decode, decodeFunc(nil)
	if n.Kind == reflect.Map {
		general = newMapDecoder(c, n).decode
	} else {
		general = elementsDecoder(c, n)
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if v.IsNil() {
			return fresh(d, i, v.Addr().Interface())
		}
		return general(d, i, v)
	}
}

func refuse(e *wire.Encoder, i int, k *wire.Key, t reflect.Type, why string, args ...any) int {
	return wire.Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf(why, args...))
}

func pairsEncoder(elem *encodeFunc) encodeFunc {
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.Len()%2 != 0 {
			return refuse(e, i, k, v.Type(), "a MapBySlice needs an even length, but this %v has %d elements", v.Type(), v.Len())
		}
		i, ok := wire.BeginMap(e, i, k, v.Len()/2, v.Kind() == reflect.Slice && v.IsNil())
		if !ok {
			return i
		}
		for n := range v.Len() {
			i = (*elem)(e, i, &noKey, v.Index(n))
		}
		return e.End(i)
	}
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
func chanEncoder(c *compiler, n *schema.Node) encodeFunc {
	t, elements := schema.ReflectType(n.Type), elementsEncoder(c.EncoderOf(n.Elem, true))
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		switch {
		case v.IsNil() || wire.Encoding(e).Err != nil:
			return e.Null(i, k)
		case t.ChanDir()&reflect.RecvDir == 0:
			return refuse(e, i, k, t, "cannot encode %v, which is only for sending", t)
		}
		received := core.Drain(v, hooksOf(e).Timeout())
		if t.Elem() == reflect.TypeFor[byte]() {
			return e.Bytes(i, k, received.Bytes())
		}
		return elements(e, i, k, received)
	}
}

// chanDecoder reads a slice, and sends its elements.
func chanDecoder(c *compiler, n *schema.Node) decodeFunc {
	t := schema.ReflectType(n.Type)
	sliceType := reflect.SliceOf(t.Elem())
	elements := &sliceDecoder{c.DecoderOf(n.Elem), t.Elem(), int(t.Elem().Size()), reflect.MakeSlice(sliceType, 0, 0)}
	return func(d *wire.Decoder, start int, v reflect.Value) (end int) {
		state, s := wire.Decoding(d), reflect.New(sliceType).Elem()
		faults := state.Faults()
		switch {
		case t.ChanDir()&reflect.SendDir == 0:
			state.Refuse(start, fmt.Errorf("cannot decode into %v, which is only for receiving", t))
			return wire.Skip(d, start)
		case t.Elem().Kind() == reflect.Uint8 && wire.IsText(d, start):
			end = wire.DecodeByteString(d, start, s)
		default:
			end = elements.decode(d, start, s)
		}
		if !state.Stopped && state.Faults() == faults {
			core.Send(v, s)
		}
		return end
	}
}

// encodeSorted writes the entries of an open map in go-codec's canonical order.
func (m *mapEncoder) encodeSorted(e *wire.Encoder, i int, v reflect.Value, promised int) int {
	keys := reflect.MakeSlice(reflect.SliceOf(v.Type().Key()), promised, promised)
	values := reflect.MakeSlice(reflect.SliceOf(v.Type().Elem()), promised, promised)
	count := 0
	for entries := v.MapRange(); count < promised && entries.Next(); count++ {
		keys.Index(count).SetIterKey(entries)
		values.Index(count).SetIterValue(entries)
	}
	i = wire.EncodingMode(e).Hooks.Sorted(e, i, keys,
		func(i, n int) int { return (*m.key)(e, i, &noKey, keys.Index(n)) },
		func(i, n int) int { return (*m.elem)(e, i, &noKey, values.Index(n)) })
	return wire.CheckCount(e, i, count, promised)
}
