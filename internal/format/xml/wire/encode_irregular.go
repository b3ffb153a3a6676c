package wire

import (
	"encoding"
	"encoding/xml"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// EncodeIrregular writes a field of any type that is no child element, by the rules of its mode.
func EncodeIrregular(e *Encoder, i int, k *Key, v reflect.Value, addressable bool) int {
	if isOpt(v) {
		if optional.StateOf(v) == optional.Null {
			return e.Null(i, k)
		}
		v, addressable = optional.Value(v), true
	}
	switch {
	case e.call.Err != nil || !v.IsValid():
		return i
	case k.mode.IsAttr():
		return e.anyAttr(i, k, v, addressable)
	case k.mode.IsText():
		if m, ok := implementer[encoding.TextMarshaler](v, addressable); ok {
			return e.Text(i, k, m)
		}
	}

	for hops := 1; leadsOn(v) && !v.IsNil(); hops++ {
		if hops > e.call.MaxDepth {
			return TooDeep(e, i, k)
		}
		v, addressable = v.Elem(), v.Kind() == reflect.Pointer
	}
	switch t := v.Type(); {
	case k.mode == schema.XMLComment && t.Kind() != reflect.String && !isByteSlice(v):
		return Fail(e, i, k, kiln.KindUnsupported, t, fmt.Errorf("xml: bad type for comment field %s: %v", k.name.Local, t))
	case k.mode == schema.XMLComment, t == stringType, t == bytesType, k.mode.IsText() && schema.IsScalar(t.Kind()):
		return EncodeSimple(e, i, k, v)
	case k.mode.IsText(), leadsOn(v):
		return i // encoding/xml writes nothing, even for a named slice of bytes
	case !v.CanInterface():
		return FailUnsupported(e, i, k.element, t)
	case addressable && v.CanAddr():
		v = v.Addr()
	}
	return EncodeAny(e, i, k.element, v.Interface())
}

var attrType = reflect.TypeFor[xml.Attr]()

func (e *Encoder) anyAttr(i int, k *Key, v reflect.Value, addressable bool) int {
	if m, ok := implementer[xml.MarshalerAttr](v, addressable); ok {
		attr, err := m.MarshalXMLAttr(k.name)
		if err != nil {
			return e.userFailed(i, err)
		}
		return e.attr(i, attr)
	}
	if m, ok := implementer[encoding.TextMarshaler](v, addressable); ok {
		return e.Text(i, k, m)
	}
	if leadsOn(v) {
		if v.IsNil() {
			return i
		}
		v = v.Elem()
	}
	switch {
	case v.Type() == attrType:
		name := v.Field(0)
		return e.attr(i, xml.Attr{Name: xml.Name{Space: name.Field(0).String(), Local: name.Field(1).String()}, Value: v.Field(1).String()})
	case v.Kind() != reflect.Slice || isByteSlice(v):
		return EncodeSimple(e, i, k, v)
	case !Hop(e, i, k):
		return i
	}
	for n := range v.Len() {
		i = EncodeIrregular(e, i, k, v.Index(n), true)
	}
	e.call.Hop(-1)
	return i
}
