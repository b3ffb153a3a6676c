package engine

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/xml/wire"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// XML has neither unions nor maps of unknown members. A type may have them for other
// formats' sake, so it is not the type that is refused, but a value that would lose data.

// unionEncoder refuses the variants whose elements would not tell which they are.
func unionEncoder(n *schema.Node) core.EncodeValue[wire.Encoder, wire.Key] {
	unnamed := map[reflect.Type]bool{}
	for _, variant := range registry.UnionOf(schema.ReflectType(n.Type)).Types {
		unnamed[variant] = !namesItself(variant)
	}
	return func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		if v.IsNil() || !unnamed[v.Elem().Type()] || k.TakesTypeName() {
			return encodeInterface(e, i, k, v)
		}
		const message = "xml: XML has no unions, so nothing would say that this %v is a %v; give that an XMLName field or a MarshalXML method"
		return wire.Fail(e, i, k, kiln.KindUnsupported, v.Type(), fmt.Errorf(message, v.Type(), v.Elem().Type()))
	}
}

func namesItself(variant reflect.Type) bool {
	if methods, _ := schema.Reflect(variant).Methods(); methods.Has(schema.MarshalXML | schema.MarshalKilnXML) {
		return true
	}
	if variant.Kind() == reflect.Pointer {
		variant = variant.Elem()
	}
	if variant.Kind() != reflect.Struct {
		return false
	}
	_, named := variant.FieldByName("XMLName")
	return named
}

// decodeUnion refuses the element that encoding/xml would skip for want of a variant.
func decodeUnion(d *wire.Decoder, i int, v reflect.Value) int {
	if held := v.Elem(); held.Kind() == reflect.Pointer && !held.IsNil() {
		return wire.DecodeInterface(d, i, v)
	}
	const message = "xml: XML has no unions, so no variant of %v can be chosen; choose it in an UnmarshalXML method of the type around it"
	return wire.Reject(d, i, kiln.KindUnsupported, v.Type(), fmt.Errorf(message, v.Type()))
}

// errNoUnknown says what follows from the map tagged unknown that path leads to.
func errNoUnknown(path []schema.Step, consequence string) error {
	field := path[len(path)-1]
	const message = `xml: field %v.%s is tagged unknown, but XML has no maps, so %s; use fields tagged xml:",any" and xml:",any,attr", or tag the map xml:"-"`
	return fmt.Errorf(message, field.Owner, field.Name, consequence)
}
