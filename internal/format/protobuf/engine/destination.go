package engine

import (
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// Decode reads data into the target of pointer, which is of type t. An absent field means zero, so all that the
// target held is replaced, except for a plain struct's fields without numbers. After an error it is as it was.
func Decode(options call.DecodeOptions, data []byte, t *Type, pointer any, zero bool) error {
	notes := NotesOf(t)
	switch {
	case notes.Err != nil:
		return notes.Err
	case notes.Indirect:
		return decodeIndirect(data, &options, reflect.ValueOf(pointer).Elem())
	case notes.Message.Proto().Origin == schema.ProtoDynamic:
		return decodeDynamic(data, &options, t, pointer.(proto.Message))
	case zero:
		err := decodeZero(data, &options, t, pointer)
		if err != nil {
			reflect.ValueOf(pointer).Elem().SetZero()
		}
		return err
	}
	target := reflect.ValueOf(pointer).Elem()
	fresh := reflect.New(target.Type())
	if err := decodeZero(data, &options, t, fresh.Convert(reflect.TypeOf(pointer)).Interface()); err != nil {
		return err
	}
	if notes.covered == nil {
		target.Set(fresh.Elem())
	}
	for _, indexes := range notes.covered {
		replaceField(target, fresh.Elem(), indexes)
	}
	return nil
}

// coveredBy returns the indexes of the fields that decoding sets, or nil if the struct has no others.
func coveredBy(n *schema.Node) [][]int {
	if n.Proto().Origin != schema.ProtoPlain {
		return nil
	}
	covered := [][]int{}
	add := func(path []schema.Step) {
		if len(path) > 0 {
			covered = append(covered, schema.Indexes(path))
		}
	}
	for f := range n.Members() {
		add(f.Path)
	}
	add(n.Proto().Unknown)
	if len(covered) == n.Type.NumField() && !slices.ContainsFunc(covered, func(indexes []int) bool { return len(indexes) > 1 }) {
		return nil
	}
	return covered
}

// replaceField gives one field of a struct the value that it has in another. Embedded pointers that are set keep their targets.
func replaceField(target, source reflect.Value, indexes []int) {
	for _, index := range indexes {
		if target.Kind() == reflect.Pointer {
			if target.IsNil() {
				break
			}
			if source.IsNil() {
				source = reflect.New(source.Type().Elem())
			}
			target, source = target.Elem(), source.Elem()
		}
		target, source = target.Field(index), source.Field(index)
	}
	target.Set(source)
}

func decodeZero(data []byte, options *call.DecodeOptions, t *Type, pointer any) error {
	notes := NotesOf(t)
	if notes.preset != nil {
		notes.preset(mem.Target(pointer))
	}
	d := wire.NewDecoder(data, options, Default)
	fault, found, complete := wire.Finish(d, t.DecodeThrough(d, 0, pointer))
	if complete && found == (wire.Findings{}) {
		return nil
	}
	if !complete || found.BadText {
		if err := explain(data, notes.Message, options.MaxDepth, fault, !complete); err != nil {
			return err
		}
	}
	if found.Doubtful {
		return vet(reflect.ValueOf(pointer), len(data), options.DisallowUnknownFields)
	}
	return nil
}

// decodeIndirect decodes through a variable that is itself a pointer.
func decodeIndirect(data []byte, options *call.DecodeOptions, variable reflect.Value) error {
	pointer := variable
	if pointer.IsNil() {
		pointer = reflect.New(variable.Type().Elem())
	}
	err := Decode(*options, data, Default.TypeOf(pointer.Interface()), pointer.Interface(), variable.IsNil())
	if err == nil {
		variable.Set(pointer)
	}
	return err
}

// decodeDynamic is for a message whose zero value would not know its own type.
func decodeDynamic(data []byte, options *call.DecodeOptions, t *Type, m proto.Message) error {
	fresh := m.ProtoReflect().New().Interface()
	if reflect.TypeOf(fresh) != reflect.TypeOf(m) {
		t = Default.TypeOf(fresh)
	}
	if err := decodeZero(data, options, t, fresh); err != nil {
		return err
	}
	proto.Reset(m)
	proto.Merge(m, fresh)
	return nil
}

// Encode writes v, which is of type t, down from i.
func Encode(e *wire.Encoder, i int, t *Type, v any) (next int, err error) {
	notes := NotesOf(t)
	if notes.Err != nil {
		return i, notes.Err
	}
	if t.Node.Kind == reflect.Pointer && mem.Target(v).IsNil() && !notes.Indirect { // an empty message may lack a required field
		v = reflect.New(reflect.TypeOf(v).Elem()).Convert(reflect.TypeOf(v)).Interface()
	}
	i = t.EncoderOf(v)(e, i, nil, v)
	output, fault := wire.Output(e, i)
	if fault == nil && !e.BadText {
		return i, nil
	}
	// One more level lets the walk come to a message that was too deep.
	if err := explain(output, notes.Message, wire.Encoding(e).MaxDepth+1, fault, false); err != nil {
		err.Offset = 0
		return i, asEncodingError(err)
	}
	return i, nil
}
