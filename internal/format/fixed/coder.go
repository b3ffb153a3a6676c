package fixed

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/compiled"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A coder is the compiled form of a part of a layout. The values that it is given are addressable.
type coder struct {
	schema.Part
	typ    reflect.Type
	least  int  // the fewest bytes that a value takes
	exact  bool // it always takes that many
	signed bool
	elem   *coder
	fields []field
	// tail is the padding after a struct's last field.
	tail int
	// code is generated, or at least needs no reflection. Any of its functions may be nil.
	code wire.Code[any]
}

type field struct {
	*coder
	name    string
	index   int
	padding int
	// isInteger spares the commonest fields the way through their coder.
	isInteger bool
	// The field's mode is its struct's, less clear and with set.
	clear, set wire.Mode
}

func (f *field) mode(outer wire.Mode) wire.Mode { return outer&^f.clear | f.set }

// A compiler makes the coders of a type that has no flaw.
type compiler struct {
	view   registry.View
	coders map[schema.Part]*coder
}

func (k *compiler) coder(p schema.Part) *coder {
	if c := k.coders[p]; c != nil {
		return c
	}
	c := &coder{Part: p, typ: schema.ReflectType(p.Type), tail: p.Padding(), signed: schema.IsSigned(p.Kind)}
	k.coders[p] = c
	c.least, c.exact = p.Size()
	if p.Elem != nil {
		c.elem = k.coder(p.Element())
	}
	for f := range p.Members() {
		c.fields = append(c.fields, k.field(f))
	}
	if bulk := numberSlices[c.typ]; bulk != nil && !p.Varint {
		c.code = bulk(p.Prefix)
	}
	if p.Form == (schema.Form{}) {
		c.useGenerated(k.view.Code(p.Node))
	}
	return c
}

// useGenerated merges registrations, since two files may each hold one direction.
func (c *coder) useGenerated(registered []any) {
	for _, one := range registered {
		code := one.(compiled.Registered[wire.Code[any]]).Untyped
		if code.Put != nil {
			c.code.Size, c.code.Put = code.Size, code.Put
		}
		if code.Get != nil {
			c.code.Get = code.Get
		}
	}
}

func (k *compiler) field(f *schema.Field) field {
	layout := f.Fixed()
	out := field{coder: k.coder(f.Part()), name: f.Key, index: f.Declared().Index, padding: layout.Padding}
	out.isInteger = out.exact && (schema.IsSigned(out.Kind) || schema.IsUnsigned(out.Kind))
	switch layout.Order {
	case schema.BigEndian:
		out.clear = wire.LittleEndian
	case schema.LittleEndian:
		out.set = wire.LittleEndian
	}
	if layout.Intern {
		out.set = out.set.Intern()
	} else if layout.NoCopy {
		out.set = out.set.NoCopy()
	}
	return out
}

// numberSlices spares the commonest slices a step of reflection for each element.
var numberSlices = map[reflect.Type]func(wire.Prefix) wire.Code[any]{
	reflect.TypeFor[[]int16]():   integers[int16](2),
	reflect.TypeFor[[]uint16]():  integers[uint16](2),
	reflect.TypeFor[[]int32]():   integers[int32](4),
	reflect.TypeFor[[]uint32]():  integers[uint32](4),
	reflect.TypeFor[[]int64]():   integers[int64](8),
	reflect.TypeFor[[]uint64]():  integers[uint64](8),
	reflect.TypeFor[[]float32](): numbers(4, wire.Mode.PutFloat32, wire.Mode.Float32),
	reflect.TypeFor[[]float64](): numbers(8, wire.Mode.PutFloat64, wire.Mode.Float64),
}

func integers[E int16 | uint16 | int32 | uint32 | int64 | uint64](size int) func(wire.Prefix) wire.Code[any] {
	put := func(m wire.Mode, b []byte, x E) { putInteger(b, m, size, uint64(x)) }
	return numbers(size, put, func(m wire.Mode, b []byte) E { return E(getInteger(b, m, size)) })
}

func numbers[E any](size int, put func(wire.Mode, []byte, E), get func(wire.Mode, []byte) E) func(wire.Prefix) wire.Code[any] {
	return func(prefix wire.Prefix) (code wire.Code[any]) {
		code.Put = func(b []byte, m wire.Mode, pointer any) []byte {
			s := *pointer.(*[]E)
			b = wire.PutCount(b, m, prefix, s)
			for i, x := range s {
				put(m, b[i*size:], x)
			}
			return b[len(s)*size:]
		}
		code.Get = func(b []byte, m wire.Mode, pointer any) []byte {
			b = wire.GetCount(b, m, prefix, pointer.(*[]E))
			s := *pointer.(*[]E)
			for i := range s {
				s[i] = get(m, b[i*size:])
			}
			return b[len(s)*size:]
		}
		return code
	}
}
