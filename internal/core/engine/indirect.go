package engine

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles the types that only lead to another value: pointers, Opts and interfaces.

// IsIndirect reports whether IndirectEncoder and IndirectDecoder take a node.
func IsIndirect(n *schema.Node) bool {
	return n.Builtin == schema.Opt || n.Kind == reflect.Pointer || n.Kind == reflect.Interface
}

// IsUnion reports whether an interface has declared variants.
func IsUnion(n *schema.Node) bool { return registry.UnionOf(schema.ReflectType(n.Type)) != nil }

// OpenOpt returns the value and the state of an Opt of type t.
func OpenOpt(t *mem.Type, p mem.Ptr) (value mem.Ptr, state *optional.State) {
	pointer, state := optional.Open(t.Pointer(p))
	return mem.Target(pointer), state
}

// IndirectEncoder compiles a pointer, an Opt or an interface.
func (c *Compiler[E, K, D]) IndirectEncoder(n *schema.Node) Encoder[E, K] {
	switch t := schema.ReflectType(n.Type); {
	case n.Builtin == schema.Opt:
		return c.OptEncoder(n, c.EncoderOf(n.Elem, true)) // addressable, as it is for the Opt's own MarshalJSON
	case n.Endless:
		return c.endlessEncoder(c.EncoderOf(n.Elem, true))
	case n.Kind == reflect.Pointer:
		return c.PointerEncoder(c.EncoderOf(n.Elem, true))
	case IsUnion(n):
		return WriteByValue(n, c.unionEncoder(registry.UnionOf(t)))
	case t.NumMethod() == 0:
		return WriteAs(c.Any)
	}
	return WriteByValue(n, func(e *E, i int, k *K, v reflect.Value) int { return c.Any(e, i, k, v.Interface()) })
}

// OptEncoder writes null, or an Opt's value.
func (c *Compiler[E, K, D]) OptEncoder(n *schema.Node, elem *Encoder[E, K]) Encoder[E, K] {
	t := TypeOf(n)
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int {
		value, state := OpenOpt(t, p)
		if *state != optional.Present {
			return c.Null(e, i, k)
		}
		return elem.Write(e, i, k, value)
	})
}

// PointerEncoder writes null, or a pointer's target.
func (c *Compiler[E, K, D]) PointerEncoder(elem *Encoder[E, K]) Encoder[E, K] {
	return Encoder[E, K]{Op: Pointer, Elem: elem, Write: func(e *E, i int, k *K, p mem.Ptr) int {
		target := p.Deref()
		if target.IsNil() {
			return c.Null(e, i, k)
		}
		return elem.Write(e, i, k, target)
	}}
}

// endlessEncoder writes a chain of pointers and Opts, which ends in null or not at all.
func (c *Compiler[E, K, D]) endlessEncoder(elem *Encoder[E, K]) Encoder[E, K] {
	return Writer(func(e *E, i int, k *K, p mem.Ptr) int {
		state, target := c.Encoding(e), p.Deref()
		switch {
		case target.IsNil():
			return c.Null(e, i, k)
		case state.Hop(1):
			return c.TooDeep(e, i, k)
		}
		i = elem.Write(e, i, k, target)
		state.Hop(-1)
		return i
	})
}

// IndirectDecoder compiles a pointer, an Opt or an interface.
func (c *Compiler[E, K, D]) IndirectDecoder(n *schema.Node) Decoder[D] {
	switch {
	case n.Builtin == schema.Opt:
		return c.optDecoder(n)
	case n.Kind == reflect.Pointer && (n.Endless || n.Sealed):
		return c.unsettableDecoder(n)
	case n.Kind == reflect.Pointer:
		return c.pointerDecoder(n)
	case IsUnion(n):
		return ReadByValue(n, c.unionDecoder(registry.UnionOf(schema.ReflectType(n.Type))))
	}
	return c.interfaceDecoder(n)
}

func (c *Compiler[E, K, D]) optDecoder(n *schema.Node) Decoder[D] {
	t, elem := TypeOf(n), c.DecoderOf(n.Elem)
	return Reader(func(d *D, i int, p mem.Ptr) int {
		value, state := OpenOpt(t, p)
		if end, null := c.SkipNull(d, i); null {
			t.Zero(p)
			*state = optional.Null
			return end
		}
		*state = optional.Present
		return elem.Read(d, i, value)
	})
}

func (c *Compiler[E, K, D]) pointerDecoder(n *schema.Node) Decoder[D] {
	t, elem := TypeOf(n.Elem), c.DecoderOf(n.Elem)
	return Decoder[D]{Op: Pointer, Elem: elem, Target: t, Read: func(d *D, i int, p mem.Ptr) int {
		if end, null := c.SkipNull(d, i); null {
			p.SetPointer(mem.Ptr{})
			return end
		}
		state := c.Decoding(d)
		target := Follow(state, t, p)
		if target.IsNil() {
			return state.OutOfMemory(i)
		}
		return elem.Read(d, i, target)
	}}
}

// Follow returns the target of a pointer, and first gives a nil one a new target of type t.
// It returns nil if that would pass MaxMemory.
func Follow(state *call.Decoding, t *mem.Type, pointer mem.Ptr) mem.Ptr {
	target := pointer.Deref()
	if target.IsNil() && state.Charge(t.Size) {
		target = t.New()
		pointer.SetPointer(target)
	}
	return target
}

// unsettableDecoder is for a pointer that can get no new target: one that is Endless or Sealed.
func (c *Compiler[E, K, D]) unsettableDecoder(n *schema.Node) Decoder[D] {
	elem := c.DecoderOf(n.Elem)
	return Reader(func(d *D, i int, p mem.Ptr) int {
		switch end, null := c.SkipNull(d, i); {
		case null:
			if !n.Sealed {
				p.SetPointer(mem.Ptr{})
			}
			return end
		case n.Endless:
			return c.Mismatch(d, i)
		case p.Deref().IsNil():
			c.Decoding(d).NoteUnsettable(i, schema.ReflectType(n.Elem.Type))
			return c.Skip(d, i)
		}
		return elem.Read(d, i, p.Deref())
	})
}

func (c *Compiler[E, K, D]) interfaceDecoder(n *schema.Node) Decoder[D] {
	t := TypeOf(n)
	takesAnything := t.Reflect.NumMethod() == 0
	return Reader(func(d *D, i int, p mem.Ptr) int {
		if takesAnything && *mem.As[any](p) == nil {
			return c.Fresh(d, i, mem.As[any](p))
		}
		v := t.Value(p)
		switch end, null := c.SkipNull(d, i); {
		case leadsOn(v, null):
			return c.DecodeHeld(d, i, v.Interface())
		case takesAnything:
			return c.Fresh(d, i, mem.As[any](p))
		case null:
			v.SetZero()
			return end
		}
		return c.MismatchInterface(d, i)
	})
}

// DecodeHeld reads into the target of a pointer that an interface holds. That consumes no input, so it watches for a cycle.
func (c *Compiler[E, K, D]) DecodeHeld(d *D, i int, pointer any) int {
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
