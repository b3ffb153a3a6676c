package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/model/schema"
)

type structDecoder struct {
	attrs  []*fieldDecoder
	routes routes
	keep   wire.Keep
	// These are nil where the struct has no such field.
	anyAttr, anyElement, text, comments, inner *fieldDecoder
	// eager has those of the last four whose embedded pointers are made whatever the input holds.
	eager []*fieldDecoder
	// unknown leads to the map tagged unknown, if there is one.
	unknown []schema.Step
}

type fieldDecoder struct {
	*schema.XMLField
	embedded []schema.Step
	declared schema.Step
	decode   *decodeFunc // nil unless the field is regular
	slot     int         // among the tracked fields, or -1
	// nullIsNil says that it is a pointer with a default.
	nullIsNil bool
}

// routes has, by name, the ways that a child can take.
type routes map[string][]route

type route struct {
	space string
	field *fieldDecoder
	inner routes
}

func newStructDecoder(c *compiler, n *schema.Node, tracker *core.Tracker) *structDecoder {
	s, fields := &structDecoder{unknown: n.XML().Unknown}, map[*schema.Field]*fieldDecoder{}
	for index := range n.Fields {
		f := &n.Fields[index]
		decoder := &fieldDecoder{XMLField: f.XML(), embedded: f.Embedded(), declared: f.Declared(), slot: -1, nullIsNil: f.IsNullInXML()}
		fields[f] = decoder
		if decoder.Regular {
			decoder.decode = c.DecoderOf(f.Node)
		}
		if tracker != nil {
			decoder.slot = tracker.Slots[index]
		}
		if decoder.Mode == schema.XMLAttr {
			s.attrs = append(s.attrs, decoder)
		}
	}
	s.routes, s.anyAttr = newRoutes(n.XMLRoutes(), fields), fields[n.FirstXML(schema.XMLAnyAttr)]
	first := func(keep wire.Keep, modes ...schema.XMLMode) *fieldDecoder {
		f := fields[n.FirstXML(modes...)]
		if f != nil {
			s.keep, s.eager = s.keep|keep, append(s.eager, f)
		}
		return f
	}
	s.anyElement, s.text = first(0, schema.XMLAny), first(wire.KeepText, schema.XMLCharData, schema.XMLCDATA)
	s.comments, s.inner = first(wire.KeepComments, schema.XMLComment), first(wire.KeepInner, schema.XMLInner)
	s.eager = slices.DeleteFunc(s.eager, func(f *fieldDecoder) bool { return len(f.embedded) == 0 })
	return s
}

func newRoutes(planned []schema.XMLRoute, fields map[*schema.Field]*fieldDecoder) routes {
	all := routes{}
	for _, r := range planned {
		all[r.Name] = append(all[r.Name], route{r.Space, fields[r.Field], newRoutes(r.Inner, fields)})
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

func (s *structDecoder) decode(d *wire.Decoder, i int, v reflect.Value, seen []bool) int {
	if d.Attrs() > 0 {
		s.decodeAttrs(d, i, v, seen)
	}
	for _, f := range s.eager {
		f.owner(d, i, v)
	}
	body := d.Body(i, s.keep)
	end := s.decodeChildren(d, i, s.keep, s.routes, s.anyElement, v, seen)
	if s.text != nil {
		s.text.decodeKept(d, d.CharData(body), v, seen)
	}
	if s.comments != nil {
		s.comments.decodeKept(d, d.Comments(body), v, seen)
	}
	if s.inner != nil {
		s.inner.decodeKept(d, d.Inner(body), v, seen)
	}
	return end
}

func (s *structDecoder) decodeAttrs(d *wire.Decoder, i int, v reflect.Value, seen []bool) {
	for _, f := range s.attrs {
		f.owner(d, i, v)
	}
	for n := range d.Attrs() {
		name, taken := d.AttrName(n), false
		for _, f := range s.attrs {
			if string(name) == f.Name && (f.Space == "" || d.AttrIn(n, f.Space)) {
				f.decodeAttr(d, i, n, v, seen)
				taken = true
			}
		}
		switch {
		case taken:
		case s.anyAttr != nil:
			s.anyAttr.decodeAttr(d, i, n, v, seen)
		case s.unknown != nil && !d.Declares(n):
			s.refuseUnknown(d, d.Attr(i, n), "attribute", name)
		default:
			d.UnknownAttr(i, n)
		}
	}
}

// decodeChildren reads the content of the struct's element, or of a parent within it. rest takes what no route does.
func (s *structDecoder) decodeChildren(d *wire.Decoder, i int, keep wire.Keep, all routes, rest *fieldDecoder, v reflect.Value, seen []bool) int {
	for {
		var more bool
		if i, more = d.Next(i, keep); !more {
			return i
		}
		switch r := all.find(d); {
		case r == nil && rest == nil && s.unknown != nil:
			i = s.refuseUnknown(d, i, "element", d.Local())
		case r == nil && rest == nil:
			i = d.Unknown(i)
		case r == nil:
			i = rest.decodeElement(d, i, v, seen)
		case r.field == nil:
			i = s.decodeChildren(d, i, 0, r.inner, nil, v, seen)
		default:
			i = r.field.decodeElement(d, i, v, seen)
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

// owner returns the struct that declares the field, and makes the embedded pointers
// on the way. If one of them cannot be set, it returns that.
func (f *fieldDecoder) owner(d *wire.Decoder, i int, v reflect.Value) reflect.Value {
	for n := range f.embedded {
		if v = v.Field(f.embedded[n].Index); v.Kind() == reflect.Pointer && v.IsNil() && !v.CanSet() {
			break
		}
		v = wire.TargetOf(d, i, v)
	}
	return v
}

// reach returns the field. If that cannot be set, it rejects the value at i and returns its end.
func (f *fieldDecoder) reach(d *wire.Decoder, i int, v reflect.Value) (field reflect.Value, end int, ok bool) {
	switch v = f.owner(d, i, v); {
	case v.Kind() == reflect.Pointer:
		t := v.Type().Elem()
		return v, wire.Reject(d, i, kiln.KindUnsupported, t, fmt.Errorf("xml: cannot set embedded pointer to unexported struct: %v", t)), false
	case !f.declared.Exported:
		t := v.Field(f.declared.Index).Type()
		return v, wire.Reject(d, i, kiln.KindUnsupported, t, fmt.Errorf("xml: cannot set embedded field of unexported type %v", t)), false
	}
	return v.Field(f.declared.Index), i, true
}

func (f *fieldDecoder) mark(seen []bool) {
	if f.slot >= 0 {
		seen[f.slot] = true
	}
}

func (f *fieldDecoder) decodeElement(d *wire.Decoder, i int, v reflect.Value, seen []bool) int {
	f.mark(seen)
	field, end, ok := f.reach(d, i, v)
	if !ok {
		return end
	}
	if f.nullIsNil && d.Null(i, field.Addr().Interface()) {
		return d.Skip(i)
	}
	return (*f.decode)(d, i, field)
}

func (f *fieldDecoder) decodeAttr(d *wire.Decoder, i, n int, v reflect.Value, seen []bool) {
	f.mark(seen)
	given := d.Attr(i, n)
	if field, _, ok := f.reach(d, given, v); ok && f.Regular {
		(*f.decode)(d, given, field)
	} else if ok {
		wire.DecodeAttr(d, i, n, field)
	}
}

// decodeKept counts a tracked field as absent if there is no text, and then leaves it alone.
func (f *fieldDecoder) decodeKept(d *wire.Decoder, given int, v reflect.Value, seen []bool) {
	if f.slot >= 0 && !d.HasText() {
		return
	}
	f.mark(seen)
	switch field, _, ok := f.reach(d, given, v); {
	case !ok:
	case f.Regular && (f.Mode.IsText() || field.Kind() == reflect.String):
		(*f.decode)(d, given, field)
	default:
		wire.DecodeKept(d, given, f.Mode, field)
	}
}
