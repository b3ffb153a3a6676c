package trial

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/kiln/kiln"
)

const kilnProtobuf = "kiln/protobuf"

var protobufGo = Library{
	Name: ProtobufGo, Format: "protobuf",
	Marshal:   func(pointer any) ([]byte, error) { return proto.Marshal(pointer.(proto.Message)) },
	Unmarshal: func(data []byte, pointer any) error { return proto.Unmarshal(data, pointer.(proto.Message)) },
}

// A numbered is recursive, so that a made-up one reaches its size.
type numbered struct {
	At      time.Time              `protobuf:"1"`
	ByName  map[string]*numbered   `protobuf:"2"`
	List    []*numbered            `protobuf:"3"`
	Count   kiln.Opt[int]          `protobuf:"4"`
	Stamp   *timestamppb.Timestamp `protobuf:"5"`
	Cached  string                 `protobuf:"-"`
	Unknown []byte                 `protobuf:",unknown"`
}

func TestProtobufOnPlainStructs(t *testing.T) {
	type partly struct {
		A       int `protobuf:"1"`
		B, C, D int
	}
	for tr, want := range map[*trial]string{
		newTrial[numbered](): "timed",
		newTrial[numbered](`{"At":"2025-01-01T00:00:00+02:00","List":[],"ByName":{}}`): "timed",

		newTrial[numbered](`{"Count":null}`):  "does not fit: protobuf: the value is null or nil",
		newTrial[numbered](`{"List":[null]}`): "does not fit: protobuf: the value is null or nil",
		newTrial[numbered](`{"Cached":"a"}`):  `loses data: "a" comes back as "" at Cached`,
		newTrial[point]():                     "does not fit: the fields of trial.point have no numbers",
		newTrial[partly]():                    "does not fit: protobuf: field trial.partly.B",
	} {
		r := checked(t, tr)
		expectVerdicts(t, r, map[string]string{kilnProtobuf: want})
		if reason := r.Contestant(kilnProtobuf).Reason; strings.Contains(reason, "\n") {
			t.Errorf("%v has several reasons: %s", tr.typ, reason)
		}
	}
}

func TestMadeUpMessages(t *testing.T) {
	for _, newMessageTrial := range []func(...string) *trial{
		newTrial[typepb.Type], newTrial[structpb.Struct], newTrial[descriptorpb.FileDescriptorProto],
	} {
		tr, again := newMessageTrial(), newMessageTrial()
		r := checked(t, tr, protobufGo)
		expectVerdicts(t, r, map[string]string{kilnProtobuf: "timed", ProtobufGo: "timed", Baseline: "timed"})
		if size := r.Contestant(kilnProtobuf).Size; size < 50 || size != r.Contestant(ProtobufGo).Size {
			t.Errorf("%v takes %v bytes, and %v under protobuf-go", tr.typ, size, r.Contestant(ProtobufGo).Size)
		}
		if err := again.loadItems(); err != nil || !areEqualMessages(tr.items[0].pointer, again.items[0].pointer) {
			t.Errorf("the seed does not decide a %v; the error is %v", tr.typ, err)
		}
	}
}

func TestSamplesOfAMessageHaveOneMeaning(t *testing.T) {
	want := &typepb.Field{Kind: typepb.Field_TYPE_STRING, TypeUrl: "a"}
	for text, warnings := range map[string]int{
		`{"kind":"TYPE_STRING","typeUrl":"a"}`: 0,
		`[{"kind":9,"type_url":"a"}]`:          0,
		`{"KIND":9,"type_url":"a"}`:            1,
	} {
		tr := newTrial[typepb.Field](text)
		if err := tr.loadItems(); err != nil || !areEqualMessages(want, tr.items[0].pointer) || len(tr.report.Warnings) != warnings {
			t.Errorf("%s gave %v, the warnings %q and the error %v", text, tr.items, tr.report.Warnings, err)
		}
	}
	if err := newTrial[typepb.Field](`{}`).loadItems(); err == nil {
		t.Error("an empty message was taken for data")
	}
}

func TestALossInAMessageIsPlaced(t *testing.T) {
	forgets := protobufGo
	forgets.Format, forgets.Unmarshal = "", func(data []byte, pointer any) error {
		err := protobufGo.Unmarshal(data, pointer)
		pointer.(*typepb.Type).Fields[0].Name = ""
		return err
	}
	expectVerdicts(t, checked(t, newTrial[typepb.Type](`{"fields":[{"name":"a"}]}`), forgets), map[string]string{
		ProtobufGo: `loses data: "a" comes back as "" at Fields[0].Name`,
	})
	if IsMessage(reflect.TypeFor[struct{ *typepb.Type }]()) {
		t.Error("a struct that embeds a message was taken for one")
	}
}
