package protobuf

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A filler sets the fields of any message, by its descriptor.
type filler struct {
	*rand.Rand
	left int // how many more values it may make
}

func random(like proto.Message, seed uint64) proto.Message {
	f, m := filler{rand.New(rand.NewPCG(seed, 1)), 200}, like.ProtoReflect().New()
	f.fill(m)
	return m.Interface()
}

func (f *filler) fill(m protoreflect.Message) {
	var fields []protoreflect.FieldDescriptor
	for n := range m.Descriptor().Fields().Len() {
		fields = append(fields, m.Descriptor().Fields().Get(n))
	}
	protoregistry.GlobalTypes.RangeExtensionsByMessage(m.Descriptor().FullName(), func(x protoreflect.ExtensionType) bool {
		fields = append(fields, x.TypeDescriptor())
		return true
	})
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int { return cmp.Compare(a.Number(), b.Number()) })
	f.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	for _, field := range fields {
		isRequired := field.Cardinality() == protoreflect.Required
		if isRequired && f.IntN(40) > 0 || !isRequired && f.left > 0 && f.IntN(1+len(fields)/8) == 0 {
			f.set(m, field)
		}
	}
	if f.IntN(20) == 0 {
		m.SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 18_999, protowire.VarintType), f.Uint64()))
	}
}

func (f *filler) set(m protoreflect.Message, field protoreflect.FieldDescriptor) {
	switch {
	case field.IsList():
		list := m.Mutable(field).List()
		for range f.IntN(4) {
			list.Append(f.value(field, list.NewElement()))
		}
	case field.IsMap():
		entries := m.Mutable(field).Map()
		for range f.IntN(4) {
			entries.Set(f.value(field.MapKey(), protoreflect.Value{}).MapKey(), f.value(field.MapValue(), entries.NewValue()))
		}
	default:
		m.Set(field, f.value(field, m.NewField(field)))
	}
}

// value returns empty, filled, for a message.
func (f *filler) value(field protoreflect.FieldDescriptor, empty protoreflect.Value) protoreflect.Value {
	f.left--
	x := f.Uint64() >> f.IntN(65)
	if f.IntN(3) == 0 {
		x = -x
	}
	float := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), float64(int64(x)) / 7}[min(f.IntN(10), 4)]
	text := strings.Repeat([]string{"a", "word ", "é", "語"}[f.IntN(4)], f.IntN(1+f.IntN(40)))
	if f.IntN(200) == 0 {
		text += "\xff"
	}
	switch field.Kind() {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		f.fill(empty.Message())
		return empty
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(x&1 == 0)
	case protoreflect.EnumKind:
		return protoreflect.ValueOf(protoreflect.EnumNumber(x))
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOf(int32(x))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOf(uint32(x))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOf(int64(x))
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(float))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(float)
	case protoreflect.StringKind:
		return protoreflect.ValueOf(text)
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(text))
	}
	return protoreflect.ValueOf(x)
}
