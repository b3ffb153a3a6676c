package engine

import (
	"encoding/xml"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

func compileDecoder(c *compiler, n *schema.Node) decodeFunc {
	switch format := n.Style.Format; {
	case n.Sealed:
		return reject
	case n.Builtin == schema.Time:
		return core.ByPointer(func(d *wire.Decoder, i int, t any) int {
			if format == "" {
				return d.Time(i, t.(*time.Time))
			}
			return d.TimeAs(i, format, t.(*time.Time))
		})
	case n.Decode == schema.UnmarshalText:
		return core.ByPointer((*wire.Decoder).Text)
	case n.Decode != schema.NoMethod:
		return core.ByPointer((*wire.Decoder).Method)
	case n.Builtin == schema.Duration:
		return core.ByPointer(func(d *wire.Decoder, i int, p any) int { return d.Duration(i, p.(*time.Duration)) })
	case n.HasXMLFormat():
		return func(d *wire.Decoder, i int, v reflect.Value) int { return wire.DecodeBytes(d, i, format, v) }
	case n.XML().IsName:
		return core.ByPointer(func(d *wire.Decoder, i int, name any) int {
			*name.(*xml.Name) = d.Name()
			return d.Skip(i)
		})
	case n.Elem != nil && n.Kind != reflect.Array && !n.ReadsBytes():
		return containerDecoder(c, n)
	case n.Kind == reflect.Struct:
		return structDecoderOf(c, n)
	case n.Kind == reflect.Interface && core.IsUnion(n):
		return decodeUnion
	case n.Kind == reflect.Interface:
		return wire.DecodeInterface
	case n.Kind == reflect.String && n.Style.Intern:
		return stringDecoder((*wire.Decoder).InternedString)
	case n.Kind == reflect.String && n.Style.NoCopy:
		return stringDecoder((*wire.Decoder).StringView)
	}
	return wire.DecodeSimple
}

func reject(d *wire.Decoder, i int, v reflect.Value) int { return wire.RejectType(d, i, v.Type()) }

func stringDecoder(read func(*wire.Decoder, int, *string) int) decodeFunc {
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		return read(d, i, v.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string))
	}
}

// containerDecoder compiles an Opt, a pointer or a slice, each of which passes the element on to one value.
func containerDecoder(c *compiler, n *schema.Node) decodeFunc {
	switch elem := c.DecoderOf(n.Elem); {
	case n.Builtin == schema.Opt:
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			if d.Null(i, v.Addr().Interface()) {
				return d.Skip(i)
			}
			return (*elem)(d, i, optional.Fill(v))
		}
	case n.Endless:
		return reject
	case n.Kind == reflect.Slice:
		return func(d *wire.Decoder, i int, v reflect.Value) int { return (*elem)(d, i, wire.ExtendValue(d, i, v)) }
	case n.Elem.Kind == reflect.Pointer || n.Elem.Kind == reflect.Interface && !core.IsUnion(n.Elem):
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			return wire.DecodeIndirect(d, i, wire.TargetOf(d, i, v))
		}
	default:
		return func(d *wire.Decoder, i int, v reflect.Value) int { return (*elem)(d, i, wire.TargetOf(d, i, v)) }
	}
}

func structDecoderOf(c *compiler, n *schema.Node) decodeFunc {
	x := n.XML()
	if x.Invalid != nil {
		return func(d *wire.Decoder, i int, v reflect.Value) int {
			return wire.Reject(d, i, kiln.KindUsage, v.Type(), tagError(x.Invalid))
		}
	}
	tracker := core.NewTracker(n)
	members := core.Tracking(tracker, newStructDecoder(c, n, tracker).decode, (*wire.Decoder).WasStruct, wire.Decoding)
	if !x.HasXMLName {
		return members
	}
	return func(d *wire.Decoder, i int, v reflect.Value) int {
		if x.Name != "" && !d.Expect(i, x.Space, x.Name, v.Addr().Interface()) {
			return d.Skip(i)
		}
		if x.Holder != nil {
			holdName(d, v.Field(x.Holder.Index))
		}
		return members(d, i, v)
	}
}

// holdName sets an XMLName field. An interface takes the name only in place of another.
func holdName(d *wire.Decoder, v reflect.Value) {
	if v.Kind() != reflect.Interface {
		*v.Addr().Interface().(*xml.Name) = d.Name()
	} else if _, ok := v.Interface().(xml.Name); ok {
		v.Set(reflect.ValueOf(d.Name()))
	}
}
