package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles the types that only lead to another value: pointers, Opts and interfaces.

// ByPointer adapts a function that takes the value's address.
func ByPointer[D any](decode func(*D, int, any) int) Decode[D] {
	return func(d *D, i int, v reflect.Value) int { return decode(d, i, v.Addr().Interface()) }
}

// ThroughPointer adapts a function that takes the value's address. A value that has none is copied.
func (c *Compiler[E, K, D]) ThroughPointer(n *schema.Node, encode func(*E, int, *K, any) int) Encode[E, K] {
	temporary := arena.NewTemporary(schema.ReflectType(n.Type))
	return func(e *E, i int, k *K, v reflect.Value) int {
		if v.CanAddr() {
			return encode(e, i, k, v.Addr().Interface())
		}
		a := &c.Encoding(e).Arena
		space := temporary.Open(a)
		variable := space.At(a, 0)
		variable.Set(v)
		i = encode(e, i, k, variable.Addr().Interface())
		space.Discard(1)
		return i
	}
}

// IsIndirect reports whether IndirectEncoder and IndirectDecoder take a node.
func IsIndirect(n *schema.Node) bool {
	return n.Builtin == schema.Opt || n.Kind == reflect.Pointer || n.Kind == reflect.Interface
}

// IsUnion reports whether an interface has declared variants.
func IsUnion(n *schema.Node) bool { return registry.UnionOf(schema.ReflectType(n.Type)) != nil }

// IndirectEncoder compiles a pointer, an Opt or an interface.
func (c *Compiler[E, K, D]) IndirectEncoder(n *schema.Node) Encode[E, K] {
	switch {
	case n.Builtin == schema.Opt:
		elem := c.EncoderOf(n.Elem, true) // as it is for the Opt's own MarshalJSON
		return c.ThroughPointer(n, func(e *E, i int, k *K, pointer any) int {
			value, state := optional.Open(pointer)
			if *state != optional.Present {
				return c.Null(e, i, k)
			}
			return (*elem)(e, i, k, reflect.ValueOf(value).Elem())
		})
	case n.Endless:
		return c.encodeEndless
	case n.Kind == reflect.Pointer:
		return c.PointerEncoder(c.EncoderOf(n.Elem, true))
	}
	if u := registry.UnionOf(schema.ReflectType(n.Type)); u != nil {
		return c.unionEncoder(u)
	}
	return func(e *E, i int, k *K, v reflect.Value) int { return c.Any(e, i, k, v.Interface()) }
}

// PointerEncoder writes null, or a pointer's target.
func (c *Compiler[E, K, D]) PointerEncoder(elem *Encode[E, K]) Encode[E, K] {
	return func(e *E, i int, k *K, v reflect.Value) int {
		if v.IsNil() {
			return c.Null(e, i, k)
		}
		return (*elem)(e, i, k, v.Elem())
	}
}

// encodeEndless writes a chain of pointers, which ends in nil or not at all.
func (c *Compiler[E, K, D]) encodeEndless(e *E, i int, k *K, v reflect.Value) int {
	state, hops := c.Encoding(e), 0
	for ; !v.IsNil(); v = v.Elem() {
		hops++
		if state.Hop(1) {
			return c.TooDeep(e, i, k)
		}
	}
	state.Hop(-hops)
	return c.Null(e, i, k)
}

// IndirectDecoder compiles a pointer, an Opt or an interface.
func (c *Compiler[E, K, D]) IndirectDecoder(n *schema.Node) Decode[D] {
	switch {
	case n.Builtin == schema.Opt:
		return c.optDecoder(n)
	case n.Kind == reflect.Pointer:
		return c.pointerDecoder(n)
	}
	if u := registry.UnionOf(schema.ReflectType(n.Type)); u != nil {
		return c.unionDecoder(u)
	}
	switch decode := c.interfaceDecoder(n); {
	case n.Rules.KeepsHeldTypes:
		return c.keepingDecoder(n, decode)
	case n.Rules.IsForeign():
		return c.unmarshalerDecoder(decode)
	default:
		return decode
	}
}

func (c *Compiler[E, K, D]) optDecoder(n *schema.Node) Decode[D] {
	elem := c.DecoderOf(n.Elem)
	return func(d *D, i int, v reflect.Value) int {
		value, state := optional.Open(v.Addr().Interface())
		if end, null := c.SkipNull(d, i); null {
			v.SetZero()
			*state = optional.Null
			return end
		}
		*state = optional.Present
		return (*elem)(d, i, reflect.ValueOf(value).Elem())
	}
}

func (c *Compiler[E, K, D]) pointerDecoder(n *schema.Node) Decode[D] {
	target := schema.ReflectType(n.Elem.Type)
	elem, size := c.DecoderOf(n.Elem), int(target.Size())
	return func(d *D, i int, v reflect.Value) int {
		switch end, null := c.SkipNull(d, i); {
		case null:
			if !n.Sealed {
				v.SetZero()
			}
			return end
		case n.Endless:
			return c.Mismatch(d, i)
		case !v.IsNil():
		case n.Sealed:
			c.Decoding(d).NoteUnsettable(i, target)
			return c.Skip(d, i)
		case !c.Decoding(d).Charge(size):
			return c.Decoding(d).OutOfMemory(i)
		default:
			v.Set(reflect.New(target))
		}
		return (*elem)(d, i, v.Elem())
	}
}

func (c *Compiler[E, K, D]) interfaceDecoder(n *schema.Node) Decode[D] {
	takesAnything := schema.ReflectType(n.Type).NumMethod() == 0
	return func(d *D, i int, v reflect.Value) int {
		end, null := c.SkipNull(d, i)
		switch {
		case leadsOn(v, null):
			return c.decodeHeld(d, i, v.Interface())
		case null && !takesAnything:
			v.SetZero()
			return end
		case !takesAnything:
			return c.MismatchInterface(d, i)
		}
		if p, ok := v.Addr().Interface().(*any); ok {
			return c.Fresh(d, i, p)
		}
		return c.Fresh(d, i, v.Addr().Convert(reflect.TypeFor[*any]()).Interface().(*any))
	}
}

func (c *Compiler[E, K, D]) decodeHeld(d *D, i int, pointer any) int {
	state := c.Decoding(d)
	if state.Hop(1) {
		return state.Cyclic(i)
	}
	end := c.engine.DecodeDynamic(d, i, pointer)
	state.Hop(-1)
	return end
}

// leadsOn reports whether a value goes through the pointer that an interface
// holds. Null does only if there is a further pointer to clear.
func leadsOn(iface reflect.Value, null bool) bool {
	held := iface.Elem()
	if held.Kind() != reflect.Pointer || held.IsNil() {
		return false
	}
	target := held.Elem().Kind()
	if target == reflect.Interface && held.UnsafePointer() == iface.Addr().UnsafePointer() {
		return false // it points to itself
	}
	return target == reflect.Pointer || !null
}

// AddressAs returns the address of v, whose underlying type is T.
func AddressAs[T any](v reflect.Value) *T {
	if p, ok := v.Addr().Interface().(*T); ok {
		return p
	}
	return v.Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
}
