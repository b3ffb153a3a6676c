package engine

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/json/wire"
	"github.com/kiln/kiln/internal/schema"
)

type encodeFunc func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int

// encoderKey has addressability as Go's rules give it. A value that is not
// addressable by those rules may still stand in a variable of the engine's.
type encoderKey struct {
	node        *schema.Node
	addressable bool
}

var noKey wire.Key

// Encode writes v, which is of type t.
func (t *Type) Encode(e *wire.Encoder, i int, k *wire.Key, v any) int {
	value := reflect.ValueOf(v)
	switch {
	case t.target.Encode != nil && !value.IsNil():
		return t.target.Encode(e, i, k, v)
	case t.tagError != nil:
		return wire.Fail(e, i, k, kiln.KindUsage, value.Type(), t.tagError)
	}
	return (*t.encode)(e, i, k, value)
}

// EncodeDynamic writes v, which is not nil.
func (g *Engine) EncodeDynamic(e *wire.Encoder, i int, k *wire.Key, v any) int {
	return g.Type(reflect.TypeOf(v)).Encode(e, i, k, v)
}

// EncodeMember writes *pointer as a field of its type.
func (g *Engine) EncodeMember(e *wire.Encoder, i int, k *wire.Key, pointer any, addressable bool) int {
	v := reflect.ValueOf(pointer).Elem()
	m := g.member(v.Type())
	if addressable {
		return (*m.encode)(e, i, k, v)
	}
	return (*m.encodeValue)(e, i, k, v)
}

// encoder returns the cell that holds a node's function. For a recursive type it is filled in later.
func (c *compiler) encoder(n *schema.Node, addressable bool) *encodeFunc {
	key := encoderKey{n, addressable || !n.DependsOnAddress()}
	cell := c.encoders[key]
	if cell == nil {
		cell = new(encodeFunc)
		c.encoders[key] = cell
		*cell = c.compileEncoder(n, key.addressable)
	}
	return cell
}

func (c *compiler) compileEncoder(n *schema.Node, addressable bool) encodeFunc {
	if method := n.Encoder(addressable); method != schema.NoMethod {
		return c.methodEncoder(n, method)
	}
	code := c.code(n)
	if !addressable {
		code.Encode = code.EncodeValue
	}
	if code.Encode != nil {
		return throughPointer(n, code.Encode)
	}
	switch n.Kind {
	case reflect.Struct:
		return c.structEncoder(n, addressable)
	case reflect.Slice:
		return c.sliceEncoder(n)
	case reflect.Array:
		return elementsEncoder(c.encoder(n.Elem, addressable))
	case reflect.Map:
		if n.EncodeKey != schema.UnsupportedKey {
			return c.mapEncoder(n)
		}
	case reflect.Pointer:
		return pointerEncoder(n, c.encoder(n.Elem, true))
	case reflect.Interface:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Any(i, k, v.Interface()) }
	}
	return scalarEncoder(n)
}

func scalarEncoder(n *schema.Node) encodeFunc {
	switch kind := n.Kind; {
	case n.Builtin == schema.Number:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.Number(i, k, json.Number(v.String()))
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

// throughPointer adapts a function that takes the value's address. A value that has none is copied.
func throughPointer(n *schema.Node, encode func(*wire.Encoder, int, *wire.Key, any) int) encodeFunc {
	temporary := arena.NewTemporary(schema.ReflectType(n.Type))
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.CanAddr() {
			return encode(e, i, k, v.Addr().Interface())
		}
		space := temporary.Open(wire.EncoderArena(e))
		variable := space.At(wire.EncoderArena(e), 0)
		variable.Set(v)
		i = encode(e, i, k, variable.Addr().Interface())
		space.Discard(1)
		return i
	}
}

func pointerEncoder(n *schema.Node, elem *encodeFunc) encodeFunc {
	if n.Endless {
		return encodeEndless
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.IsNil() {
			return e.Null(i, k)
		}
		return (*elem)(e, i, k, v.Elem())
	}
}

// encodeEndless writes a chain of pointers, which ends in nil or not at all.
func encodeEndless(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	hops := 0
	for ; !v.IsNil(); v = v.Elem() {
		if hops++; wire.EncodeHop(e, 1) {
			return wire.TooDeep(e, i, k)
		}
	}
	wire.EncodeHop(e, -hops)
	return e.Null(i, k)
}

func (c *compiler) methodEncoder(n *schema.Node, method schema.Method) encodeFunc {
	switch {
	case n.Kind == reflect.Interface:
		return c.interfaceMethodEncoder(method)
	case n.Kind == reflect.Pointer && n.Elem.Builtin == schema.Time:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.TimePointer(i, k, v.Interface().(*time.Time))
		}
	case n.Kind == reflect.Pointer:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.PointerMethod(i, k, method, v.Interface())
		}
	case n.Builtin == schema.Time:
		return throughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
			return e.Time(i, k, pointer.(*time.Time))
		})
	}
	return throughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int {
		return e.Method(i, k, method, pointer)
	})
}

// interfaceMethodEncoder serves an interface type that lists a marshal method.
// That method is called, whichever others the value has.
func (c *compiler) interfaceMethodEncoder(method schema.Method) encodeFunc {
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		held := v.Interface()
		if held == nil {
			return e.Null(i, k)
		}
		t := c.engine.Type(reflect.TypeOf(held))
		if generated := !t.Calls(method); generated || t.wouldPanic(v.Elem(), method) {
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
func (t *Type) wouldPanic(v reflect.Value, method schema.Method) bool {
	if v.Kind() != reflect.Pointer || !v.IsNil() {
		return false
	}
	ofValue, _ := t.node.Elem.Type.Methods()
	return ofValue.Has(method)
}
