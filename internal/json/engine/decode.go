package engine

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/schema"
)

// A decodeFunc reads into v, which is addressable.
type decodeFunc func(d *wire.Decoder, i int, v reflect.Value) int

// decodeThrough reads into the target of pointer, which is of type t and not nil.
func (t *Type) decodeThrough(d *wire.Decoder, i int, pointer any) int {
	switch {
	case t.target.Decode != nil:
		return t.target.Decode(d, i, pointer)
	case t.tagError != nil:
		return wire.Stop(d, wire.Fault{Kind: kiln.KindUsage, At: i, Value: i, Err: t.tagError})
	}
	return (*t.decodeTarget)(d, i, reflect.ValueOf(pointer).Elem())
}

// DecodeMember reads into *pointer as into a field of its type.
func (g *Engine) DecodeMember(d *wire.Decoder, i int, pointer any) int {
	v := reflect.ValueOf(pointer).Elem()
	return (*g.member(v.Type()).decode)(d, i, v)
}

// decoder returns the cell that holds a node's function. For a recursive type it is filled in later.
func (c *compiler) decoder(n *schema.Node) *decodeFunc {
	cell := c.decoders[n]
	if cell == nil {
		cell = new(decodeFunc)
		c.decoders[n] = cell
		*cell = c.compileDecoder(n)
	}
	return cell
}

func (c *compiler) compileDecoder(n *schema.Node) decodeFunc {
	if n.Decode != schema.NoMethod {
		return func(d *wire.Decoder, i int, v reflect.Value) int { return d.Method(i, n.Decode, v.Addr().Interface()) }
	}
	if decode := c.code(n).Decode; decode != nil {
		return func(d *wire.Decoder, i int, v reflect.Value) int { return decode(d, i, v.Addr().Interface()) }
	}
	switch n.Kind {
	case reflect.Struct:
		return c.structDecoder(n)
	case reflect.Slice:
		return c.sliceDecoder(n)
	case reflect.Array:
		return c.arrayDecoder(n)
	case reflect.Map:
		return c.mapDecoder(n)
	case reflect.Pointer:
		return c.pointerDecoder(n)
	case reflect.Interface:
		return c.interfaceDecoder(n)
	}
	return scalarDecoder(n)
}

// scalarDecoder reads into a copy, which the primitives leave alone on null or a mismatch.
func scalarDecoder(n *schema.Node) decodeFunc {
	if n.Builtin == schema.Number {
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			return d.Number(i, v.Addr().Interface().(*json.Number))
		}
	}
	switch n.Kind {
	case reflect.String:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			s := v.String()
			i = d.String(i, &s)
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

func decodeSigned[T wire.Signed](d *wire.Decoder, i int, v reflect.Value) int {
	n := T(v.Int())
	i = wire.DecodeSigned(d, i, &n)
	v.SetInt(int64(n))
	return i
}

func decodeUnsigned[T wire.Unsigned](d *wire.Decoder, i int, v reflect.Value) int {
	u := T(v.Uint())
	i = wire.DecodeUnsigned(d, i, &u)
	v.SetUint(uint64(u))
	return i
}

func (c *compiler) pointerDecoder(n *schema.Node) decodeFunc {
	target := schema.ReflectType(n.Elem.Type)
	elem, size := c.decoder(n.Elem), int(target.Size())
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		switch {
		case d.IsNull(i):
			if !n.Sealed {
				v.SetZero()
			}
			return i + len("null")
		case n.Endless:
			return d.Mismatch(i)
		case !v.IsNil():
		case n.Sealed:
			return wire.SkipUnsettable(d, i, target)
		case !wire.Charge(d, size):
			return wire.OutOfMemory(d, i)
		default:
			v.Set(reflect.New(target))
		}
		return (*elem)(d, i, v.Elem())
	}
}

var errPointerCycle = errors.New("json: the destination's interfaces and pointers form a cycle")

func (c *compiler) interfaceDecoder(n *schema.Node) decodeFunc {
	takesAnything := schema.ReflectType(n.Type).NumMethod() == 0
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if held := v.Elem(); leadsOn(d, i, v, held) {
			if wire.Hop(d, 1) {
				return wire.Stop(d, wire.Fault{Kind: kiln.KindLimit, At: i, Value: i, Err: errPointerCycle})
			}
			end := c.engine.Type(held.Type()).decodeThrough(d, i, v.Interface())
			wire.Hop(d, -1)
			wire.NoteHeld(d, i, held.Type())
			return end
		}
		switch {
		case d.IsNull(i):
			v.SetZero()
			return i + len("null")
		case !takesAnything:
			return wire.MismatchInterface(d, i)
		}
		if p, ok := v.Addr().Interface().(*any); ok {
			return wire.DecodeFresh(d, i, p)
		}
		return wire.DecodeFresh(d, i, v.Addr().Convert(reflect.TypeFor[*any]()).Interface().(*any))
	}
}

// leadsOn reports whether the value at i goes through the pointer that an
// interface holds. Null does only if there is a further pointer to clear.
func leadsOn(d *wire.Decoder, i int, iface, held reflect.Value) bool {
	if held.Kind() != reflect.Pointer || held.IsNil() {
		return false
	}
	target := held.Elem().Kind()
	if target == reflect.Interface && held.UnsafePointer() == iface.Addr().UnsafePointer() {
		return false // it points to itself
	}
	return target == reflect.Pointer || !d.IsNull(i)
}
