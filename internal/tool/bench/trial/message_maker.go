package trial

import (
	"math/rand/v2"
	"reflect"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/kiln/kiln/internal/tool/randval"
)

// A messageMaker makes up generated messages. It goes by their descriptors,
// since the Go types show neither the members of a oneof nor the values of an enum.
type messageMaker struct {
	scalars *randval.Filler
	random  *rand.Rand
	left    int // of the elements and messages that one value may have
}

func newMessageMaker(seed uint64) *messageMaker {
	m := &messageMaker{scalars: randval.New(seed), random: rand.New(rand.NewPCG(seed, 1))}
	m.scalars.Typical = true
	return m
}

// makeJSON fills the empty message that pointer points to, and returns its protojson.
func (m *messageMaker) makeJSON(pointer any) ([]byte, error) {
	message := pointer.(proto.Message)
	m.left = m.scalars.Size
	m.fill(message.ProtoReflect())
	return protojson.Marshal(message)
}

func (m *messageMaker) fill(message protoreflect.Message) {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		switch oneof := field.ContainingOneof(); {
		case oneof == nil:
			m.fillField(message, field)
		case oneof.Fields().Get(0) == field:
			m.fillField(message, oneof.Fields().Get(m.random.IntN(oneof.Fields().Len())))
		}
	}
}

func (m *messageMaker) fillField(message protoreflect.Message, field protoreflect.FieldDescriptor) {
	switch {
	case field.IsMap():
		for range m.length() {
			entries := message.Mutable(field).Map()
			if value, ok := m.value(field.MapValue(), entries.NewValue()); ok {
				entries.Set(m.scalar(field.MapKey(), field.MapKey().Default()).MapKey(), value)
			}
		}
	case field.IsList():
		for range m.length() {
			list := message.Mutable(field).List()
			if value, ok := m.value(field, list.NewElement()); ok {
				list.Append(value)
			}
		}
	case field.Message() == nil || m.admitsMessage(field):
		if value, ok := m.value(field, message.NewField(field)); ok {
			message.Set(field, value)
		}
	}
}

func (m *messageMaker) length() int {
	n := max(0, min(1+m.random.IntN(5), m.left))
	m.left -= n
	return n
}

// admitsMessage lets required messages overdraw the size, but not without end, since one may require itself.
func (m *messageMaker) admitsMessage(field protoreflect.FieldDescriptor) bool {
	const overdraft = 1000
	m.left--
	return m.left >= 0 || field.Cardinality() == protoreflect.Required && m.left > -overdraft
}

// value reports false for a well-known type whose rules the made-up fields break, as those of an Any do.
func (m *messageMaker) value(field protoreflect.FieldDescriptor, empty protoreflect.Value) (protoreflect.Value, bool) {
	if field.Message() == nil {
		return m.scalar(field, empty), true
	}
	m.fill(empty.Message())
	if field.Message().ParentFile().Package() != "google.protobuf" {
		return empty, true
	}
	_, err := protojson.Marshal(empty.Message().Interface())
	return empty, err == nil
}

func (m *messageMaker) scalar(field protoreflect.FieldDescriptor, empty protoreflect.Value) protoreflect.Value {
	if enum := field.Enum(); enum != nil {
		return protoreflect.ValueOfEnum(enum.Values().Get(m.random.IntN(enum.Values().Len())).Number())
	}
	pointer := reflect.New(reflect.TypeOf(empty.Interface()))
	m.scalars.Fill(pointer.Interface())
	return protoreflect.ValueOf(pointer.Elem().Interface())
}
