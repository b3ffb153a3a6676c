package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file adds to the plan what only a running program knows: the variants of unions, and descriptors.

func init() {
	schema.NamedProtoMethod = namedMethod
	schema.OneofWrappers = oneofWrappers
}

func namedMethod(t reflect.Type, name string) (reflect.Method, bool) {
	switch name {
	case "ProtoReflect":
		return t.MethodByName("ProtoReflect")
	case "ProtoMessage":
		return t.MethodByName("ProtoMessage")
	case "Marshal":
		return t.MethodByName("Marshal")
	case "MarshalTo":
		return t.MethodByName("MarshalTo")
	case "Unmarshal":
		return t.MethodByName("Unmarshal")
	}
	return reflect.Method{}, false
}

// oneofWrappers has protobuf-go set each member in turn, which is the public way to learn their types.
func oneofWrappers(message reflect.Type, field int) (wrappers []reflect.Type) {
	v := reflect.New(message)
	m := wire.AsMessage(v.Interface()).ProtoReflect()
	fields := m.Descriptor().Fields()
	for n := range fields.Len() {
		member := fields.Get(n)
		if oneof := member.ContainingOneof(); oneof != nil && string(oneof.Name()) == message.Field(field).Tag.Get("protobuf_oneof") {
			m.Set(member, m.NewField(member))
			wrappers = append(wrappers, v.Elem().Field(field).Elem().Type().Elem())
		}
	}
	return wrappers
}

// fieldsOf returns the fields of a message, with a oneof in place of each union.
func fieldsOf(n *schema.Node) []schema.Field {
	fields, _ := n.ProtoFields(variantsOf)
	return fields
}

func variantsOf(union *schema.Node) (variants []schema.Variant) {
	u := registry.UnionOf(schema.ReflectType(union.Type))
	if u == nil {
		return nil
	}
	for _, name := range u.Names {
		variants = append(variants, schema.Variant{Name: name, Node: view.Root(u.Types[name])})
	}
	return variants
}

// problemsOf returns the mistakes in all that a message reaches, through unions too.
func problemsOf(root *schema.Node) (problems []error) {
	for _, problem := range root.ProtoProblems(variantsOf) {
		problems = append(problems, fmt.Errorf("protobuf: %w", problem))
	}
	return problems
}

// numbersOf returns the sorted numbers of some fields.
func numbersOf(fields []schema.Field) []int32 {
	numbers := make([]int32, len(fields))
	for n := range fields {
		numbers[n] = fields[n].Proto().Number
	}
	slices.Sort(numbers)
	return numbers
}
