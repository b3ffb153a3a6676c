package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileEncoder(c *compiler, n *schema.Node, addressable bool) encodeFunc {
	switch method, format := n.XML().ElementWriter(addressable), n.Style.Format; {
	case n.Builtin == schema.Time:
		return c.ThroughPointer(n, func(e *wire.Encoder, i int, k *wire.Key, t any) int {
			if format == "" {
				return e.Time(i, k, t.(*time.Time))
			}
			return e.TimeAs(i, k, format, t.(*time.Time))
		})
	case method == schema.MarshalText:
		return c.ThroughPointer(n, (*wire.Encoder).Text)
	case method != schema.NoMethod:
		return c.ThroughPointer(n, (*wire.Encoder).Method)
	case n.Builtin == schema.Duration:
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.Duration(i, k, time.Duration(v.Int()))
		}
	case n.HasXMLFormat() || n.ReadsBytes():
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return wire.EncodeBytes(e, i, k, format, v)
		}
	case n.Elem != nil:
		return countingHops(n, containerEncoder(c, n, addressable))
	case n.Kind == reflect.Struct:
		return newStructEncoder(c, n, addressable).encode
	case n.Kind == reflect.Interface && core.IsUnion(n):
		return unionEncoder(n)
	case n.Kind == reflect.Interface:
		return encodeInterface
	}
	return wire.EncodeSimple
}

func encodeInterface(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	switch {
	case v.IsNil():
		return i
	case !v.CanInterface(): // an unexported one that is embedded
		return wire.EncodeSimple(e, i, k, v.Elem())
	}
	return wire.EncodeAny(e, i, k, v.Interface())
}

// containerEncoder compiles an Opt, a pointer, a slice or an array, none of which has an element of its own.
func containerEncoder(c *compiler, n *schema.Node, addressable bool) encodeFunc {
	elem := c.EncoderOf(n.Elem, addressable || n.Kind != reflect.Array)
	if n.Kind == reflect.Slice || n.Kind == reflect.Array {
		return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			for index := range v.Len() {
				switch item := v.Index(index); {
				case n.Elem.Builtin == schema.Opt && optional.StateOf(item) == optional.Absent:
					i = e.Null(i, k) // which keeps the later items in their places
				case !k.OmitsEmpty() || !omit.Empty(item):
					i = (*elem)(e, i, k, item)
				}
			}
			return i
		}
	}
	target, mayBeHollow := reflect.Value.Elem, n.Builtin == schema.Opt && n.Elem.MayHaveNoXML()
	if n.Builtin == schema.Opt {
		target = optional.Value
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if n.Builtin == schema.Opt && optional.StateOf(v) == optional.Null {
			return e.Null(i, k)
		}
		if v = target(v); !v.IsValid() {
			return i
		}
		i = (*elem)(e, i, k, v)
		if mayBeHollow {
			i = e.Hollow(i, k, v.Addr().Interface())
		}
		return i
	}
}

// countingHops bounds the recursion of a type that can hold itself without writing an element.
func countingHops(n *schema.Node, encode encodeFunc) encodeFunc {
	if !n.Endless {
		return encode
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if wire.Hop(e, i, k) {
			i = encode(e, i, k, v)
			wire.Encoding(e).Hop(-1)
		}
		return i
	}
}
