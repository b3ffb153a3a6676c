package engine

import (
	"encoding/xml"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// scalarDecoders has the commonest types. An error names the type, so they serve no other of their kind.
var scalarDecoders = map[reflect.Type]decoder{
	reflect.TypeFor[bool]():    core.ReadAs(wire.DecodeBool[bool]),
	reflect.TypeFor[int]():     core.ReadAs(wire.DecodeSigned[int]),
	reflect.TypeFor[int32]():   core.ReadAs(wire.DecodeSigned[int32]),
	reflect.TypeFor[int64]():   core.ReadAs(wire.DecodeSigned[int64]),
	reflect.TypeFor[uint64]():  core.ReadAs(wire.DecodeUnsigned[uint64]),
	reflect.TypeFor[float64](): core.ReadAs(wire.DecodeFloat[float64]),
}

func compileDecoder(c *compiler, n *schema.Node) decoder {
	t := schema.ReflectType(n.Type)
	switch format := n.Style.Format; {
	case n.Sealed:
		return rejecting(t)
	case n.Builtin == schema.Time && format == "":
		return core.ReadAs((*wire.Decoder).Time)
	case n.Builtin == schema.Time:
		return core.ReadAs(func(d *wire.Decoder, i int, t *time.Time) int { return d.TimeAs(i, format, t) })
	case n.Decode == schema.UnmarshalText:
		return core.ReadByPointer(n, (*wire.Decoder).Text)
	case n.Decode != schema.NoMethod:
		return core.ReadByPointer(n, (*wire.Decoder).Method)
	case n.Builtin == schema.Duration:
		return core.ReadAs((*wire.Decoder).Duration)
	case n.HasXMLFormat():
		return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int { return wire.DecodeBytes(d, i, format, v) })
	case n.XML().IsName:
		return core.ReadAs(func(d *wire.Decoder, i int, name *xml.Name) int {
			*name = d.Name()
			return d.Skip(i)
		})
	case n.Elem != nil && n.Kind != reflect.Array && !n.ReadsBytes():
		return containerDecoder(c, n)
	case n.Kind == reflect.Struct:
		return structDecoderOf(c, n)
	case n.Kind == reflect.Interface && core.IsUnion(n):
		return core.ReadByValue(n, decodeUnion)
	case n.Kind == reflect.Interface:
		return core.ReadByValue(n, wire.DecodeInterface)
	case n.Kind == reflect.String && n.Style.Intern:
		return core.ReadAs((*wire.Decoder).InternedString)
	case n.Kind == reflect.String && n.Style.NoCopy:
		return core.ReadAs((*wire.Decoder).StringView)
	case n.Kind == reflect.String:
		return core.ReadAs((*wire.Decoder).String)
	}
	if common, ok := scalarDecoders[t]; ok {
		return common
	}
	return core.ReadByValue(n, wire.DecodeSimple)
}

func rejecting(t reflect.Type) decoder {
	return core.Reader(func(d *wire.Decoder, i int, _ mem.Ptr) int { return wire.RejectType(d, i, t) })
}

// containerDecoder compiles an Opt, a pointer or a slice, each of which passes the element on to one value.
func containerDecoder(c *compiler, n *schema.Node) decoder {
	t, elem := core.TypeOf(n), c.DecoderOf(n.Elem)
	switch {
	case n.Builtin == schema.Opt:
		return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
			if d.Null(i, t.Pointer(p)) {
				return d.Skip(i)
			}
			value, state := core.OpenOpt(t, p)
			*state = optional.Present
			return elem.Read(d, i, value)
		})
	case n.Endless:
		return rejecting(t.Reflect)
	case n.Kind == reflect.Slice:
		return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int { return elem.Read(d, i, wire.ExtendAt(d, i, t, p)) })
	case n.Elem.Kind == reflect.Pointer || n.Elem.Kind == reflect.Interface && !core.IsUnion(n.Elem):
		elem = new(core.ReadByValue(n.Elem, wire.DecodeIndirect))
	}
	target := core.TypeOf(n.Elem)
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if p.Deref().IsNil() {
			p.SetPointer(target.New())
			wire.Afford(d, i, target.Size)
		}
		return elem.Read(d, i, p.Deref())
	})
}

func structDecoderOf(c *compiler, n *schema.Node) decoder {
	x, t := n.XML(), core.TypeOf(n)
	if x.Invalid != nil {
		return core.Reader(func(d *wire.Decoder, i int, _ mem.Ptr) int {
			return wire.Reject(d, i, kiln.KindUsage, t.Reflect, tagError(x.Invalid))
		})
	}
	members := c.Tracking(core.NewTracker(n), newStructDecoder(c, n).decode, (*wire.Decoder).WasStruct)
	if !x.HasXMLName {
		return members
	}
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if x.Name != "" && !d.Expect(i, x.Space, x.Name, t.Pointer(p)) {
			return d.Skip(i)
		}
		if x.Holder != nil {
			holdName(d, t.Value(p).Field(x.Holder.Index))
		}
		return members.Read(d, i, p)
	})
}

// holdName sets an XMLName field. An interface takes the name only in place of another.
func holdName(d *wire.Decoder, v reflect.Value) {
	if v.Kind() != reflect.Interface {
		*mem.As[xml.Name](mem.Of(v)) = d.Name()
	} else if _, ok := v.Interface().(xml.Name); ok {
		v.Set(reflect.ValueOf(d.Name()))
	}
}

// A structDecoder is the table that reads an element into a struct.
type structDecoder struct {
	attrs  []*fieldDecoder
	routes routes
	keep   wire.Keep
	// These are nil where the struct has no such field.
	anyAttr, anyElement, text, comments, inner *fieldDecoder
	// eager has those of the last four whose embedded pointers encoding/xml makes whatever the input holds.
	eager []*fieldDecoder
	// unknown leads to the map tagged unknown, if there is one.
	unknown []schema.Step
}

type fieldDecoder struct {
	*schema.XMLField
	aliases []string
	path    core.Path
	typ     *mem.Type
	decoder *decoder // nil unless the field is regular
	tracked int      // its index for the struct's Tracker, or -1

	exported, behindPointer bool
	// takesNull says that it is a pointer with a default.
	takesNull bool
}

// routes has, by name, the ways that a child can take.
type routes map[string][]route

type route struct {
	space string
	field *fieldDecoder
	inner routes
}

func newStructDecoder(c *compiler, n *schema.Node) *structDecoder {
	s := &structDecoder{unknown: n.XML().Unknown}
	rows, tracked := map[*schema.Field]*fieldDecoder{}, n.Tracked()
	for f := range n.Members() {
		row := &fieldDecoder{
			XMLField: f.XML(), aliases: f.Aliases, path: core.PathOf(f.Path), typ: core.TypeOf(f.Node), tracked: slices.Index(tracked, f),
			exported: f.Declared().Exported, behindPointer: f.BehindPointer(), takesNull: f.IsNullInXML(),
		}
		rows[f] = row
		if row.Regular {
			row.decoder = c.DecoderOf(f.Node)
		}
		if row.Mode == schema.XMLAttr {
			s.attrs = append(s.attrs, row)
		}
	}
	first := func(keep wire.Keep, modes ...schema.XMLMode) *fieldDecoder {
		row := rows[n.FirstXML(modes...)]
		if row != nil {
			s.keep |= keep
			if row.behindPointer {
				s.eager = append(s.eager, row)
			}
		}
		return row
	}
	s.routes = newRoutes(n.XMLRoutes(), rows)
	s.anyAttr = rows[n.FirstXML(schema.XMLAnyAttr)]
	s.anyElement = first(0, schema.XMLAny)
	s.text = first(wire.KeepText, schema.XMLCharData, schema.XMLCDATA)
	s.comments = first(wire.KeepComments, schema.XMLComment)
	s.inner = first(wire.KeepInner, schema.XMLInner)
	return s
}

func newRoutes(planned []schema.XMLRoute, rows map[*schema.Field]*fieldDecoder) routes {
	all := routes{}
	for _, r := range planned {
		all[r.Name] = append(all[r.Name], route{r.Space, rows[r.Field], newRoutes(r.Inner, rows)})
	}
	return all
}

// find returns the route of the child that Next has come to, or nil.
func (all routes) find(d *wire.Decoder) *route {
	named := all[string(d.Local())]
	for n := range named {
		if r := &named[n]; r.space == "" || d.In(r.space) {
			return r
		}
	}
	return nil
}

func (s *structDecoder) decode(d *wire.Decoder, i int, p mem.Ptr, seen []bool) int {
	if d.Attrs() > 0 {
		s.decodeAttrs(d, i, p, seen)
	}
	for _, f := range s.eager {
		f.make(d, i, p)
	}
	body := d.Body(i, s.keep)
	end := s.decodeChildren(d, i, s.keep, s.routes, s.anyElement, p, seen)
	if s.text != nil {
		s.text.decodeKept(d, d.CharData(body), p, seen)
	}
	if s.comments != nil {
		s.comments.decodeKept(d, d.Comments(body), p, seen)
	}
	if s.inner != nil {
		s.inner.decodeKept(d, d.Inner(body), p, seen)
	}
	return end
}

func (s *structDecoder) decodeAttrs(d *wire.Decoder, i int, p mem.Ptr, seen []bool) {
	for _, f := range s.attrs {
		if f.behindPointer { // encoding/xml makes these for any attribute
			f.make(d, i, p)
		}
	}
	for n := range d.Attrs() {
		name, taken := d.AttrName(n), false
		for _, f := range s.attrs {
			if (string(name) == f.Name || f.aliases != nil && slices.Contains(f.aliases, string(name))) && (f.Space == "" || d.AttrIn(n, f.Space)) {
				f.decodeAttr(d, i, n, p, seen)
				taken = true
			}
		}
		switch {
		case taken:
		case s.anyAttr != nil:
			s.anyAttr.decodeAttr(d, i, n, p, seen)
		case s.unknown != nil && !d.Declares(n):
			s.refuseUnknown(d, d.Attr(i, n), "attribute", name)
		default:
			d.UnknownAttr(i, n)
		}
	}
}

// decodeChildren reads the content of the struct's element, or of a parent within it. rest takes what no route does.
func (s *structDecoder) decodeChildren(d *wire.Decoder, i int, keep wire.Keep, all routes, rest *fieldDecoder, p mem.Ptr, seen []bool) int {
	for {
		var more bool
		if i, more = d.Next(i, keep); !more {
			return i
		}
		switch r := all.find(d); {
		case r != nil && r.field != nil:
			i = r.field.decodeElement(d, i, p, seen)
		case r != nil:
			i = s.decodeChildren(d, i, 0, r.inner, nil, p, seen)
		case rest != nil:
			i = rest.decodeElement(d, i, p, seen)
		case s.unknown != nil:
			i = s.refuseUnknown(d, i, "element", d.Local())
		default:
			i = d.Unknown(i)
		}
	}
}

// refuseUnknown passes over what the map tagged unknown would keep in another format.
func (s *structDecoder) refuseUnknown(d *wire.Decoder, i int, kind string, name []byte) int {
	if wire.Decoding(d).Fault != nil {
		return d.Skip(i)
	}
	err := errNoUnknown(s.unknown, fmt.Sprintf("the %s %s cannot be kept", kind, excerpt.Quote(name)))
	return wire.Reject(d, i, kiln.KindUnknownField, nil, err)
}

// make gives targets to the embedded pointers on the way to the field, for the value at i.
func (f *fieldDecoder) make(d *wire.Decoder, i int, p mem.Ptr) (field mem.Ptr, unsettable reflect.Type) {
	return f.path.Make(p, func(size int) { wire.Afford(d, i, size) })
}

// reach marks the field as seen, and returns it. If it cannot be set, reach rejects the value at i and returns nil and its end.
func (f *fieldDecoder) reach(d *wire.Decoder, i int, p mem.Ptr, seen []bool) (field mem.Ptr, end int) {
	if f.tracked >= 0 {
		seen[f.tracked] = true
	}
	field = f.path.Find(p)
	if field.IsNil() {
		var t reflect.Type
		if field, t = f.make(d, i, p); t != nil {
			return field, wire.Reject(d, i, kiln.KindUnsupported, t, fmt.Errorf("xml: cannot set embedded pointer to unexported struct: %v", t))
		}
	}
	if t := f.typ.Reflect; !f.exported {
		return mem.Ptr{}, wire.Reject(d, i, kiln.KindUnsupported, t, fmt.Errorf("xml: cannot set embedded field of unexported type %v", t))
	}
	return field, i
}

func (f *fieldDecoder) decodeElement(d *wire.Decoder, i int, p mem.Ptr, seen []bool) int {
	switch field, end := f.reach(d, i, p, seen); {
	case field.IsNil():
		return end
	case f.takesNull && d.Null(i, f.typ.Pointer(field)):
		return d.Skip(i)
	default:
		return f.decoder.Read(d, i, field)
	}
}

func (f *fieldDecoder) decodeAttr(d *wire.Decoder, i, n int, p mem.Ptr, seen []bool) {
	given := d.Attr(i, n)
	switch field, _ := f.reach(d, given, p, seen); {
	case field.IsNil():
	case f.Regular:
		f.decoder.Read(d, given, field)
	default:
		d.ReflectAttr(i, n, f.typ.Pointer(field))
	}
}

// decodeKept counts a tracked field as absent if there is no text, and then leaves it alone.
func (f *fieldDecoder) decodeKept(d *wire.Decoder, given int, p mem.Ptr, seen []bool) {
	if f.tracked >= 0 && !d.HasText() {
		return
	}
	switch field, _ := f.reach(d, given, p, seen); {
	case field.IsNil():
	case f.Regular && (f.Mode.IsText() || f.typ.Reflect.Kind() == reflect.String):
		f.decoder.Read(d, given, field)
	default:
		d.ReflectText(given, f.Mode, f.typ.Pointer(field))
	}
}
