package protobuf

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	_ "google.golang.org/protobuf/types/gofeaturespb" // which extends features with a message
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/interop/protobuf/testprotos/test"
	"github.com/kiln/kiln/interop/protobuf/testprotos/test3"
	opaque "github.com/kiln/kiln/interop/protobuf/testprotos/test3/test3_opaque"
	"github.com/kiln/kiln/protobuf"
)

var messages = []proto.Message{
	new(proto2), new(packed), new(unpacked), new(required), new(requiredGroups), new(ordered), new(proto3), new(edition), new(implicit),
	new(traceData), new(metricsData), new(logsData),
	new(descriptor), new(features), new(anyMessage), new(api), new(duration), new(fieldMask), new(structure), new(timestamp), new(bytesValue),
	new(test.TestAllExtensions), new(opaque.TestAllTypes),
}

var (
	ways          = protoways.Both(protobuf.Options{Canonical: true})
	deterministic = proto.MarshalOptions{Deterministic: true}
)

func nameOf(m proto.Message) string { return string(m.ProtoReflect().Descriptor().FullName()) }

// checkEncoding holds both ways against protobuf-go, and returns its bytes if it has any.
func checkEncoding(t *testing.T, m proto.Message) (data []byte, ok bool) {
	t.Helper()
	want, wantErr := deterministic.Marshal(m)
	for _, way := range ways {
		if got, err := way.Marshal(m); (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Fatalf("%s, %s: {%v} gives\n%x, %v; protobuf-go gives\n%x, %v", nameOf(m), way.Name, m, got, err, want, wantErr)
		}
	}
	return want, wantErr == nil
}

// checkDecoding does the same for reading, and returns the error.
func checkDecoding(t *testing.T, data []byte, like proto.Message) error {
	t.Helper()
	want := like.ProtoReflect().New().Interface()
	wantErr := proto.Unmarshal(data, want)
	var errs [2]error
	for n, way := range ways {
		got := reflect.New(reflect.TypeOf(like).Elem())
		errs[n] = way.Unmarshal(data, got.Interface())
		own, isOwn := errors.AsType[*kiln.Error](errs[n])
		switch {
		case (errs[n] == nil) != (wantErr == nil):
			t.Fatalf("%s, %s: %x gives the error %v, and protobuf-go %v", nameOf(like), way.Name, data, errs[n], wantErr)
		case wantErr == nil && !proto.Equal(got.Interface().(proto.Message), want):
			t.Fatalf("%s, %s: %x gives {%v}, and protobuf-go {%v}", nameOf(like), way.Name, data, got, want)
		case wantErr != nil && (!isOwn || own.Kind == kiln.KindUsage || own.Offset > int64(len(data)) || !got.Elem().IsZero()):
			t.Fatalf("%s, %s: %x leaves {%v}, with the error %#v", nameOf(like), way.Name, data, got, errs[n])
		case wantErr == nil:
			// Equal does not see the order of unknown fields.
			written, _ := checkEncoding(t, want)
			if again, _ := deterministic.Marshal(got.Interface().(proto.Message)); !bytes.Equal(again, written) {
				t.Fatalf("%s, %s: %x is written again as %x, and by protobuf-go as %x", nameOf(like), way.Name, data, again, written)
			}
		}
	}
	if own, _ := errors.AsType[*kiln.Error](errs[0]); own != nil && own.Kind != kiln.KindMissingField && errs[0].Error() != errs[1].Error() {
		t.Fatalf("%s: %x gives %v in generated code, and %v in the engine", nameOf(like), data, errs[0], errs[1])
	}
	return errs[0]
}

func TestSeededMessages(t *testing.T) {
	for _, like := range messages {
		t.Run(nameOf(like), func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			var last []byte
			var accepted, refused int
			for seed := range rounds.Of[uint64](60) {
				m := random(like, seed)
				data, ok := checkEncoding(t, m)
				if !ok {
					data, _ = proto.MarshalOptions{AllowPartial: true, Deterministic: true}.Marshal(m)
				}
				_ = checkDecoding(t, data, like)
				for range 10 {
					if checkDecoding(t, protoways.Mutate(r, data, last), like) == nil {
						accepted++
					} else {
						refused++
					}
				}
				last = data
			}
			if accepted == 0 || refused == 0 {
				t.Errorf("%d changed inputs were accepted, and %d refused", accepted, refused)
			}
		})
	}
}

// protobuf-go's reflection cannot make these values.
func TestNilAndEmpty(t *testing.T) {
	for _, m := range []proto.Message{
		(*proto3)(nil),
		(*test.TestRequired)(nil),
		&proto3{RepeatedNestedMessage: []*test3.TestAllTypes_NestedMessage{nil}, MapStringNestedMessage: map[string]*test3.TestAllTypes_NestedMessage{"": nil}},
		&proto3{OneofField: (*test3.TestAllTypes_OneofString)(nil)},
		&proto3{OneofField: &test3.TestAllTypes_OneofNestedMessage{}},
		&proto3{OneofField: &test3.TestAllTypes_OneofBytes{}},
		&proto3{SingularBytes: []byte{}, OptionalBytes: []byte{}, RepeatedBytes: [][]byte{nil}, MapStringBytes: map[string][]byte{"": nil}},
		&proto2{OptionalBytes: []byte{}, Repeatedgroup: []*test.TestAllTypes_RepeatedGroup{nil}},
		&edition{SingularBytes: []byte{}, OptionalBytes: []byte{}},
		&implicit{SingularBytes: []byte{}, OptionalBytes: []byte{}},
		&required{RepeatedMessage: []*test.TestRequired{nil}},
		&required{MapMessage: map[int32]*test.TestRequired{0: nil}},
	} {
		data, ok := checkEncoding(t, m)
		if !ok {
			continue
		}
		// An empty value for each field of bytes, which only nil tells from none.
		fields := m.ProtoReflect().Descriptor().Fields()
		for n := range fields.Len() {
			if field := fields.Get(n); field.Kind().String() == "bytes" {
				data = protowire.AppendBytes(protowire.AppendTag(data, field.Number(), protowire.BytesType), nil)
			}
		}
		for _, way := range ways {
			got, want := m.ProtoReflect().New().Interface(), m.ProtoReflect().New().Interface()
			if err := errors.Join(way.Unmarshal(data, got), proto.Unmarshal(data, want)); err != nil {
				t.Fatal(err)
			}
			for field, value := range reflect.ValueOf(got).Elem().Fields() {
				if other := reflect.ValueOf(want).Elem().FieldByIndex(field.Index); field.IsExported() && value.IsZero() != other.IsZero() {
					t.Errorf("%s, %s: %s is %#v, and in protobuf-go %#v", nameOf(m), way.Name, field.Name, value, other)
				}
			}
		}
	}
}

func TestDepthLimitIsTheSame(t *testing.T) {
	nested := func(levels int, wrap func(*structpb.Value) *structpb.Value) []byte {
		v := structpb.NewNullValue()
		for range levels {
			v = wrap(v)
		}
		data, _ := proto.Marshal(v)
		return data
	}
	inList := func(v *structpb.Value) *structpb.Value {
		return structpb.NewListValue(&structpb.ListValue{Values: []*structpb.Value{v}})
	}
	inMap := func(v *structpb.Value) *structpb.Value {
		return structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{"": v}})
	}
	groups := func(levels int) []byte {
		return append(bytes.Repeat([]byte{0x7b}, levels), bytes.Repeat([]byte{0x7c}, levels)...)
	}
	for name, pair := range map[string][2][]byte{
		"lists":          {nested(4999, inList), nested(5000, inList)},
		"maps":           {nested(3333, inMap), nested(3334, inMap)},
		"unknown groups": {groups(10_001), groups(10_002)},
	} {
		for n, data := range pair {
			for _, way := range ways {
				err, wantErr := way.Unmarshal(data, new(structpb.Value)), proto.Unmarshal(data, new(structpb.Value))
				if (err != nil) != (n == 1) || (wantErr != nil) != (n == 1) {
					t.Errorf("%s, input %d, %s: the error is %.100v, and protobuf-go's %v", name, n, way.Name, err, wantErr)
				}
			}
		}
	}
}

func TestAllAreGenerated(t *testing.T) {
	o := protobuf.Options{}
	if !protobuf.For[proto2](o).Generated() || !protobuf.For[edition](o).Generated() || !protobuf.For[traceData](o).Generated() {
		t.Error("a marked message has no generated code")
	}
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}

func FuzzAgainstProtobufGo(f *testing.F) {
	for n, like := range messages {
		for seed := range uint64(3) {
			data, _ := proto.MarshalOptions{AllowPartial: true, Deterministic: true}.Marshal(random(like, seed))
			f.Add(data, uint8(n))
		}
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, data []byte, which uint8) {
		like := messages[int(which)%len(messages)]
		w.Decode(t, data, reflect.TypeOf(like).Elem(), protobuf.Unmarshal)
		fuzzing.Record(t, fmt.Sprint(checkDecoding(t, data, like) == nil))
	})
}

func TestAOneofsMemberNeedsItsRequiredFields(t *testing.T) {
	input := []byte{2<<3 | byte(protowire.BytesType), 0}
	standard := new(test.TestOneofWithRequired)
	if err := proto.Unmarshal(input, standard); err != nil || proto.CheckInitialized(standard) == nil {
		t.Errorf("protobuf-go no longer accepts a message that lacks a field: %v", err)
	}
	if err, _ := errors.AsType[*kiln.Error](protobuf.Unmarshal(input, new(test.TestOneofWithRequired))); err == nil || err.Kind != kiln.KindMissingField {
		t.Errorf("got %v", err)
	}
}
