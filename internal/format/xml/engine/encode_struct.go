package engine

import (
	"encoding/xml"
	"reflect"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

type structEncoder struct {
	*schema.XMLNode
	own            *wire.Key // from the tag of XMLName
	attrs, content []fieldEncoder
	hasParents     bool
}

type fieldEncoder struct {
	core.FieldEncoder[wire.Encoder, wire.Key]
	key  wire.Key
	mode schema.XMLMode
	opt  bool
	// nilIsNull says that it is a pointer with a default.
	nilIsNull bool
}

func newStructEncoder(c *compiler, n *schema.Node, addressable bool) *structEncoder {
	s := &structEncoder{XMLNode: n.XML()}
	if s.Name != "" {
		s.own = new(wire.NewKey(wire.Field{Space: s.Space, Name: s.Name}))
	}
	for index := range n.Fields {
		f := &n.Fields[index]
		x := f.XML()
		encoder := fieldEncoder{
			FieldEncoder: core.NewFieldEncoder(f, valueEncoder(c, f, addressable || f.BehindPointer())),
			key:          wire.NewKey(wire.Field{Mode: x.Mode, Space: x.Space, Name: x.Name, Parents: x.Parents, OmitEmpty: x.OmitEmpty}),
			mode:         x.Mode,
			opt:          f.Node.Builtin == schema.Opt,
			nilIsNull:    f.IsNullInXML(),
		}
		s.hasParents = s.hasParents || len(x.Parents) > 0
		if x.Mode.IsAttr() {
			s.attrs = append(s.attrs, encoder)
		} else {
			s.content = append(s.content, encoder)
		}
	}
	return s
}

func valueEncoder(c *compiler, f *schema.Field, addressable bool) *encodeFunc {
	if f.XML().Regular {
		return c.EncoderOf(f.Node, addressable)
	}
	return new(func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		return wire.EncodeIrregular(e, i, k, v, addressable)
	})
}

func (s *structEncoder) encode(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	switch {
	case s.Invalid != nil:
		return wire.Fail(e, i, k, kiln.KindUsage, v.Type(), tagError(s.Invalid))
	case s.own != nil:
		k = e.Rename(k, s.own)
	case s.Holder != nil:
		k = e.Named(k, heldName(v.Field(s.Holder.Index)))
	}
	if s.Unknown != nil {
		if entries := core.FieldOf(v, s.Unknown[:len(s.Unknown)-1], s.Unknown[len(s.Unknown)-1].Index); entries.IsValid() && entries.Len() > 0 {
			return wire.Fail(e, i, k, kiln.KindUnsupported, entries.Type(), errNoUnknown(s.Unknown, "its entries cannot be written"))
		}
	}
	i, ok := e.Begin(i, k)
	if !ok {
		return i
	}
	i = s.encodeFields(e, i, s.attrs, v, nil)
	if s.HasXMLName && s.Name == "" {
		i = e.UnqualifiedContent(i, k)
	} else {
		i = e.Content(i)
	}
	var parents wire.Parents
	i = s.encodeFields(e, i, s.content, v, &parents)
	return e.End(e.Leave(i, &parents), k)
}

func (s *structEncoder) encodeFields(e *wire.Encoder, i int, fields []fieldEncoder, v reflect.Value, parents *wire.Parents) int {
	for n := range fields {
		f := &fields[n]
		field := core.FieldOf(v, f.Embedded, f.Index)
		if !field.IsValid() {
			continue
		}
		if s.hasParents && parents != nil && f.mode != schema.XMLInner {
			i = e.Enter(i, parents, &f.key, f.isPresent(field))
		}
		if f.nilIsNull && field.IsNil() {
			i = e.Null(i, &f.key)
		} else if f.Omit == nil || !f.Omit(field) {
			i = (*f.Encode)(e, i, &f.key, field)
		}
	}
	return i
}

// isPresent reports whether a field's parents are written, which they are even around an empty value.
func (f *fieldEncoder) isPresent(v reflect.Value) bool {
	if f.opt {
		return optional.StateOf(v) != optional.Absent
	}
	return f.nilIsNull || v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface || !v.IsNil()
}

// heldName returns the name in an XMLName field, or the zero one.
func heldName(v reflect.Value) xml.Name {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || v.Type() != nameType {
		return xml.Name{}
	}
	return xml.Name{Space: v.Field(0).String(), Local: v.Field(1).String()}
}
