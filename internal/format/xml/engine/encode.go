package engine

import (
	"encoding/xml"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

var scalarEncoders = core.Scalars[wire.Encoder, wire.Key]{
	Bool:    (*wire.Encoder).Bool,
	Int:     (*wire.Encoder).Int,
	Uint:    (*wire.Encoder).Uint,
	Float32: (*wire.Encoder).Float32,
	Float64: (*wire.Encoder).Float64,
	String:  (*wire.Encoder).String,
}

func compileEncoder(c *compiler, n *schema.Node, addressable bool) encoder {
	switch method, format := n.XML().ElementWriter(addressable), n.Style.Format; {
	case n.Builtin == schema.Time && format == "":
		return core.WriteAt((*wire.Encoder).Time)
	case n.Builtin == schema.Time:
		return core.WriteAt(func(e *wire.Encoder, i int, k *wire.Key, t *time.Time) int { return e.TimeAs(i, k, format, t) })
	case method == schema.MarshalText:
		return core.WriteByPointer(n, (*wire.Encoder).Text)
	case method != schema.NoMethod:
		return core.WriteByPointer(n, (*wire.Encoder).Method)
	case n.Builtin == schema.Duration:
		return core.WriteAs((*wire.Encoder).Duration)
	case n.HasXMLFormat() || n.ReadsBytes():
		return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return wire.EncodeBytes(e, i, k, format, v)
		})
	case n.Endless:
		return countingHops(containerEncoder(c, n, addressable))
	case n.Elem != nil:
		return containerEncoder(c, n, addressable)
	case n.Kind == reflect.Struct:
		return core.Writer(newStructEncoder(c, n, addressable).encode)
	case n.Kind == reflect.Interface && core.IsUnion(n):
		return writeByValue(n, unionEncoder(n))
	case n.Kind == reflect.Interface:
		return writeByValue(n, encodeInterface)
	case schema.IsScalar(n.Kind) && !n.Sealed:
		return scalarEncoders.Encoder(n.Kind)
	}
	return core.WriteByValue(n, wire.EncodeSimple)
}

// writeByValue is [core.WriteByValue] for code that looks for methods at run time. Like encoding/xml,
// that must call none of an embedded field of unexported type, so it gets such a one as reflection would.
func writeByValue(n *schema.Node, write core.EncodeValue[wire.Encoder, wire.Key]) encoder {
	if !n.Sealed {
		return core.WriteByValue(n, write)
	}
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.CanInterface() {
			holder := struct{ unexported any }{v.Addr().Interface()}
			v = reflect.ValueOf(holder).Field(0).Elem().Elem()
		}
		return write(e, i, k, v)
	})
}

func encodeInterface(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
	switch {
	case v.IsNil():
		return i
	case !v.CanInterface():
		return wire.EncodeSimple(e, i, k, v.Elem())
	}
	return wire.EncodeAny(e, i, k, v.Interface())
}

// containerEncoder compiles a pointer, an Opt, a slice or an array, none of which has an element of its own.
func containerEncoder(c *compiler, n *schema.Node, addressable bool) encoder {
	switch elem := c.EncoderOf(n.Elem, addressable || n.Kind != reflect.Array); {
	case n.Kind == reflect.Pointer:
		return c.PointerEncoder(elem)
	case n.Builtin == schema.Opt:
		return optEncoder(n, elem)
	default:
		return itemsEncoder(n, elem)
	}
}

// optEncoder differs from the shared one in that an absent Opt is not null.
func optEncoder(n *schema.Node, elem *encoder) encoder {
	opt, held, mayBeNothing := core.TypeOf(n), core.TypeOf(n.Elem), n.Elem.MayHaveNoXML()
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		value, state := core.OpenOpt(opt, p)
		switch *state {
		case optional.Absent:
			return i
		case optional.Null:
			return e.Null(i, k)
		}
		i = elem.Write(e, i, k, value)
		if mayBeNothing {
			i = e.Hollow(i, k, held.Pointer(value))
		}
		return i
	})
}

// itemsEncoder writes each item of a slice or an array under the same key.
func itemsEncoder(n *schema.Node, elem *encoder) encoder {
	t, isOpt := core.TypeOf(n.Elem), n.Elem.Builtin == schema.Opt
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		length := n.Len
		if n.Kind == reflect.Slice {
			p, length = p.Elements(), p.Len()
		}
		for index := range length {
			switch item := p.Index(index, t.Size); {
			case isOpt && isAbsent(t, item):
				i = e.Null(i, k) // which keeps the later items in their places
			case !k.OmitsEmpty() || !omit.Empty(t.Value(item)):
				i = elem.Write(e, i, k, item)
			}
		}
		return i
	})
}

func isAbsent(opt *mem.Type, p mem.Ptr) bool {
	_, state := core.OpenOpt(opt, p)
	return *state == optional.Absent
}

// countingHops bounds the recursion of a type that can hold itself without writing an element.
func countingHops(inner encoder) encoder {
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if wire.Hop(e, i, k) {
			i = inner.Write(e, i, k, p)
			wire.Encoding(e).Hop(-1)
		}
		return i
	})
}

// A structEncoder is the table that writes a struct as an element.
type structEncoder struct {
	*schema.XMLNode
	typ            *mem.Type
	own            *wire.Key // from the tag of XMLName
	attrs, content []fieldEncoder
	hasParents     bool
	// unknown and unknownType are those of the map tagged unknown, if there is one.
	unknown     core.Path
	unknownType *mem.Type
}

type fieldEncoder struct {
	core.Member
	encoder *encoder
	key     wire.Key
	// isNull says that nil is written as null, since left out the pointer would get its default.
	isNull bool
	// keepsParents marks innerxml, which stands within whatever parents are open.
	keepsParents bool
	// isMissing is nil unless the field may lack a value, and then has no parents.
	isMissing func(mem.Ptr) bool
}

func newStructEncoder(c *compiler, n *schema.Node, addressable bool) *structEncoder {
	s := &structEncoder{XMLNode: n.XML(), typ: core.TypeOf(n)}
	if s.Name != "" {
		s.own = new(wire.NewKey(wire.Field{Space: s.Space, Name: s.Name}))
	}
	if s.Unknown != nil {
		s.unknown, s.unknownType = core.PathOf(s.Unknown), mem.TypeOf(schema.ReflectType(s.Unknown[len(s.Unknown)-1].Type))
	}
	for f := range n.Members() {
		x := f.XML()
		row := fieldEncoder{
			Member:       core.MemberOf(f),
			encoder:      valueEncoder(c, f, addressable || f.BehindPointer()),
			key:          wire.NewKey(wire.Field{Mode: x.Mode, Space: x.Space, Name: x.Name, Parents: x.Parents, OmitEmpty: x.OmitEmpty}),
			isNull:       f.IsNullInXML(),
			keepsParents: x.Mode == schema.XMLInner,
			isMissing:    missingTest(f),
		}
		s.hasParents = s.hasParents || len(x.Parents) > 0
		if x.Mode.IsAttr() {
			s.attrs = append(s.attrs, row)
		} else {
			s.content = append(s.content, row)
		}
	}
	return s
}

func valueEncoder(c *compiler, f *schema.Field, addressable bool) *encoder {
	if f.XML().Regular {
		return c.EncoderOf(f.Node, addressable)
	}
	return new(writeByValue(f.Node, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		return wire.EncodeIrregular(e, i, k, v, addressable)
	}))
}

// missingTest follows encoding/xml, which writes the parents of a value that is only empty.
func missingTest(f *schema.Field) func(mem.Ptr) bool {
	switch t := core.TypeOf(f.Node); {
	case f.IsNullInXML():
	case f.Node.Builtin == schema.Opt:
		return func(p mem.Ptr) bool { return isAbsent(t, p) }
	case f.Node.Kind == reflect.Pointer || f.Node.Kind == reflect.Interface:
		return func(p mem.Ptr) bool { return t.Value(p).IsNil() }
	}
	return nil
}

func (s *structEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	switch {
	case s.Invalid != nil:
		return wire.Fail(e, i, k, kiln.KindUsage, s.typ.Reflect, tagError(s.Invalid))
	case s.own != nil:
		k = e.Rename(k, s.own)
	case s.Holder != nil:
		k = e.Named(k, heldName(s.typ.Value(p).Field(s.Holder.Index)))
	}
	if s.Unknown != nil {
		if entries := s.unknown.Find(p); !entries.IsNil() && s.unknownType.Value(entries).Len() > 0 {
			return wire.Fail(e, i, k, kiln.KindUnsupported, s.unknownType.Reflect, errNoUnknown(s.Unknown, "its entries cannot be written"))
		}
	}
	i, ok := e.Begin(i, k)
	if !ok {
		return i
	}
	if s.attrs != nil {
		i = encodeFields(e, i, s.attrs, p, nil)
	}
	if s.HasXMLName && s.Name == "" {
		i = e.UnqualifiedContent(i, k)
	} else {
		i = e.Content(i)
	}
	if s.hasParents {
		var parents wire.Parents
		i = encodeFields(e, i, s.content, p, &parents)
		i = e.Leave(i, &parents)
	} else {
		i = encodeFields(e, i, s.content, p, nil)
	}
	return e.End(i, k)
}

// encodeFields writes some fields of the struct at p. parents is nil if none of them has any.
func encodeFields(e *wire.Encoder, i int, fields []fieldEncoder, p mem.Ptr, parents *wire.Parents) int {
	for n := range fields {
		f := &fields[n]
		field := f.Path.Find(p)
		if field.IsNil() {
			continue
		}
		if parents != nil && !f.keepsParents {
			i = e.Enter(i, parents, &f.key, f.isMissing == nil || !f.isMissing(field))
		}
		switch {
		case f.isNull && field.Deref().IsNil():
			i = e.Null(i, &f.key)
		case f.Guard == core.UnlessEmpty && p.IsEmpty(f.Word):
		case f.Guard != core.UnlessEmpty && f.Omit != nil && f.Omit(field):
		case f.encoder.Op == core.String:
			i = e.String(i, &f.key, *mem.As[string](field))
		default:
			i = f.encoder.Write(e, i, &f.key, field)
		}
	}
	return i
}

// heldName returns the name in an XMLName field, or the zero one.
func heldName(v reflect.Value) xml.Name {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || v.Type() != reflect.TypeFor[xml.Name]() {
		return xml.Name{}
	}
	return xml.Name{Space: v.Field(0).String(), Local: v.Field(1).String()}
}
