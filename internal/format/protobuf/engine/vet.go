package engine

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// vet looks through a decoded value for a generated message that lacks a required field or, with
// strict, has an unknown one. Only the end of the input settles that, so its offset is the error's.
func vet(v reflect.Value, offset int, strict bool) error {
	s := vetting{strict: strict}
	if s.value(v) {
		return nil
	}
	s.err.Offset, s.err.Path, s.err.Err = int64(offset), place.Path(s.steps), fmt.Errorf("protobuf: %w", s.err.Err)
	return s.err
}

// Each method of a vetting reports whether all is well, and if not leaves the steps where they are.
type vetting struct {
	strict bool
	steps  []place.Step
	err    *kiln.Error
}

func (s *vetting) within(step place.Step, visit func() bool) bool {
	s.steps = append(s.steps, step)
	if !visit() {
		return false
	}
	s.steps = s.steps[:len(s.steps)-1]
	return true
}

func keyStep(key any) place.Step { return place.Step{Key: fmt.Sprint(key), IsKey: true} }

// value goes through what holds messages.
func (s *vetting) value(v reflect.Value) bool {
	ok := true
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		ok = v.IsNil() || s.value(v.Elem())
	case reflect.Slice:
		for n := 0; ok && n < v.Len(); n++ {
			ok = s.within(place.Step{Index: n}, func() bool { return s.value(v.Index(n)) })
		}
	case reflect.Map:
		for entries := v.MapRange(); ok && entries.Next(); {
			ok = s.within(keyStep(entries.Key()), func() bool { return s.value(entries.Value()) })
		}
	case reflect.Struct:
		ok = s.structure(v, view.Root(v.Type()))
	}
	return ok
}

func (s *vetting) structure(v reflect.Value, n *schema.Node) bool {
	switch m := n.Proto(); {
	case n.Builtin == schema.Opt:
		return s.value(optional.Value(v))
	case m == nil || m.Origin == schema.ProtoSelf:
		return true
	case m.Origin != schema.ProtoPlain:
		if !v.CanAddr() {
			copied := reflect.New(v.Type()).Elem()
			copied.Set(v)
			v = copied
		}
		return s.message(wire.AsMessage(v.Addr().Interface()).ProtoReflect())
	}
	for f := range n.Members() {
		indexes := make([]int, len(f.Path))
		for at, step := range f.Path {
			indexes[at] = step.Index
		}
		field, err := v.FieldByIndexErr(indexes)
		if err == nil && f.Proto().Value.Kind.HasFields() && !s.within(keyStep(f.Key), func() bool { return s.value(field) }) {
			return false
		}
	}
	return true
}

func (s *vetting) message(m protoreflect.Message) bool {
	fail := func(kind kiln.Kind, err error) bool {
		s.err = &kiln.Error{Kind: kind, Type: reflect.TypeOf(m.Interface()).Elem(), Err: err}
		return false
	}
	required := m.Descriptor().RequiredNumbers()
	for n := range required.Len() {
		if field := m.Descriptor().Fields().ByNumber(required.Get(n)); !m.Has(field) {
			return fail(kiln.KindMissingField, wire.MissingError(string(field.Name())))
		}
	}
	if number, _, size := protowire.ConsumeTag(m.GetUnknown()); s.strict && size > 0 {
		return fail(kiln.KindUnknownField, wire.UnknownError(int32(number)))
	}
	ok := true
	m.Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		ok = field.Message() == nil || s.within(keyStep(field.Name()), func() bool { return s.field(field, v) })
		return ok
	})
	return ok
}

func (s *vetting) field(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
	ok := true
	switch {
	case field.IsList():
		for n := 0; ok && n < v.List().Len(); n++ {
			ok = s.within(place.Step{Index: n}, func() bool { return s.message(v.List().Get(n).Message()) })
		}
	case !field.IsMap():
		ok = s.message(v.Message())
	case field.MapValue().Message() != nil:
		v.Map().Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			ok = s.within(keyStep(key), func() bool { return s.message(value.Message()) })
			return ok
		})
	}
	return ok
}
