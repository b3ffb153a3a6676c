package protobuf_test

import (
	"bytes"
	"errors"
	"math"
	"net/netip"
	"net/url"
	"reflect"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/kiln/kiln"
	. "github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/protobuf"
)

// These bytes follow the encoding guide of Protocol Buffers. They are also what stored data has, so they may never change.
var encodings = []struct {
	value any
	hex   string
}{
	{&Scalars{}, ""},
	{&Scalars{Bool: true, Int: 150, Int8: -1}, "08 01 10 9601 18 ffffffffffffffffff01"},
	{&Scalars{Uint64: math.MaxUint64, Sint32: math.MinInt32, Sint64: -2}, "30 ffffffffffffffffff01 38 ffffffff0f 40 03"},
	{&Scalars{Uint64: 1<<56 - 1, Sint64: 1 << 55}, "30 ffffffffffffff7f 40 808080808080808001"},
	{&Scalars{Fixed32: 1, Fixed64: 2, Sfixed32: -2, Sfixed64: -1}, "4d 01000000 51 0200000000000000 5d feffffff 61 ffffffffffffffff"},
	{&Scalars{Float: 1, Double: math.Copysign(0, -1)}, "6d 0000803f 71 0000000000000080"},
	{&Scalars{String: "é", Bytes: []byte{0xff}, Array: [4]byte{3: 1}}, "7a 02 c3a9 8201 01 ff 8a01 04 00000001"},
	{&Scalars{Time: time.Unix(0, 0).UTC()}, "9201 00"},
	{&Scalars{Time: time.Unix(-1, 5).UTC(), Duration: -1500 * time.Millisecond}, "9201 0d 08ffffffffffffffffff01 1005 9a01 16 08ffffffffffffffffff01 1080b6ca91feffffffff01"},
	{&Scalars{Name: "a", Blob: Blob{1}, Flag: true, Ratio: 2}, "fa7f 01 61 828001 01 01 80e209 01 fdffffff0f 00000040"},

	{&Optionals{Int: new(int32(0)), String: new(""), Bytes: &[]byte{}, Item: &Item{}, Level: new(Level(0))}, "08 00 12 00 1a 00 22 00 32 03 6c6f77"},
	{&Optionals{Time: new(time.Time{})}, "2a 0b 088092b8c398feffffff01"},
	{&Optionals{OptInt: kiln.Some[int64](0), OptItem: kiln.Some(Item{}), OptDelay: kiln.Some(time.Duration(0))}, "38 00 42 00 4a 00"},

	{&Lists{Ints: []int16{3, 270}, Zigzags: []int64{-1}, Fixed: []uint32{1}, Bools: []bool{true, false}}, "0a 03 038e02 12 01 01 1a 04 01000000 32 02 0100"},
	{&Lists{Doubles: []float64{1}, Ratios: []Ratio{1, 2}}, "22 08 000000000000f03f 2a 08 0000803f 00000040"},
	{&Lists{Strings: []string{"", "a"}, Blobs: [][]byte{{}}, Items: []Item{{}, {Quantity: 1}}, Levels: []Level{1}}, "3a 00 3a 01 61 42 00 4a 00 4a 02 1001 62 04 68696768"},

	{&Maps{Labels: map[string]string{"b": "", "": "a"}}, "0a 05 0a00 120161 0a 05 0a0162 1200"},
	{&Maps{Items: map[int32]Item{1: {}, -1: {}}}, "12 0d 08ffffffffffffffffff01 1200 12 04 0801 1200"},
	{&Maps{Changes: map[uint8]int32{1: 1}, Totals: map[uint8]int32{1: 1}}, "22 04 0801 1002 2a 04 0801 1001"},
	{&OddMaps{ByBool: map[bool]string{true: "", false: ""}}, "0a 04 0800 1200 0a 04 0801 1200"},
	{&OddMaps{ByLevel: map[Level]*int32{0: new(int32(1)), 1: new(int32(2))}}, "12 08 0a0468696768 1002 12 07 0a036c6f77 1001"},

	{&Texts{}, "0a 03 6c6f77"},
	{&Texts{Level: 1, Number: 1, Address: netip.IPv6Loopback(), Link: &url.URL{Path: "/"}}, "0a 04 68696768 10 01 1a 03 3a3a31 22 01 2f"},

	{&Drawing{Main: Circle{}, Others: []Shape{nil, &Group{Shapes: []Shape{Circle{Label: "a"}}}}}, "0a 02 5200 12 00 12 09 5a07 0a05 5203 120161"},
	{&Inline{Shape: Circle{}, Title: "a"}, "62 01 61 52 00"},
	{&Tracked{Owner: &Item{}, Limit: new(int32(0))}, "08 00 12 00 18 00 20 00"},
	{&Embedding{Item: Item{SKU: "a"}, Policy: Policy{Retries: 1}}, "0a 01 61 1a 02 0801"},
	{&EmbeddingPointer{Item: &Item{Quantity: 2}}, "10 02"},
	{&Spelt{Replicas: 1, Sizes: []int64{1, 2}, Weights: map[int32]uint64{1: 1}, Part: &Item{Quantity: 1}}, "08 01 10 02 10 04 1a 0b 0802 110100000000000000 23 1001 24"},
	{&Keeper{SKU: "a", Unknown: unhex("08 01 13 14")}, "0a 01 61 08 01 13 14"},
}

func TestEncodings(t *testing.T) {
	eachWay(t, protobuf.Options{Canonical: true}, func(t *testing.T, way protoways.Way) {
		for _, c := range encodings {
			want := unhex(c.hex)
			if got, err := way.Marshal(c.value); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%+v gives %x, %v; want %s", c.value, got, err, c.hex)
			}
			if got, _ := way.Marshal(reflect.ValueOf(c.value).Elem().Interface()); !bytes.Equal(got, want) {
				t.Errorf("%+v by value gives %x; want %s", c.value, got, c.hex)
			}
			got := reflect.New(reflect.TypeOf(c.value).Elem()).Interface()
			if err := way.Unmarshal(want, got); err != nil || !reflect.DeepEqual(got, c.value) {
				t.Errorf("%s gives %+v, %v; want %+v", c.hex, got, err, c.value)
			}
		}
	})
}

func TestOtherWritersForms(t *testing.T) {
	policy := Policy{Retries: 3}
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		for _, c := range []struct {
			name, hex string
			want      any
		}{
			{"the last scalar wins", "10 01 10 00 7a 01 61 7a 00", &Scalars{}},
			{"padded varints", "9080 00 8180 00 08 02", &Scalars{Int: 1, Bool: true}},
			{"unknown fields", "f801 01 f901 0000000000000000 fa01 01 00 fb01 0b0c fc01 fd01 00000000", &Scalars{}},
			{"empty bytes in an array", "8a01 04 01020304 8a01 00", &Scalars{}},
			{"the parts of a time merge", "9201 02 0801 9201 02 1002", &Scalars{Time: time.Unix(1, 2).UTC()}},
			{"packed and unpacked mix", "08 01 0a 02 0203 3a 00 08 04 0a 00", &Lists{Ints: []int16{1, 2, 3, 4}, Strings: []string{""}}},
			{"messages merge", "22 03 0a0161 22 02 1001 42 02 1001 42 00", &Optionals{Item: &Item{SKU: "a", Quantity: 1}, OptItem: kiln.Some(Item{Quantity: 1})}},
			{"an entry lacks its parts", "0a 00 1a 00", &Maps{Labels: map[string]string{"": ""}, Pointers: map[Name]*Item{"": {}}}},
			{"an entry replaces another", "12 05 1203 0a0161 12 06 1202 1001 1801", &Maps{Items: map[int32]Item{0: {Quantity: 1}}}},
			{"a variant merges", "52 09 09000000000000f03f 52 03 120161", &Inline{Shape: Circle{Radius: 1, Label: "a"}}},
			{"a variant replaces another", "52 03 120161 5a 00", &Inline{Shape: &Group{}}},
			{"defaults", "08 00 12 00", &Tracked{Owner: &Item{}, Retries: 3, Limit: new(int32(7))}},
			{"a zero outlasts a merge", "0a 02 0800 0a 02 1001", &Settings{Value: Policy{Strict: true}}},
			{"defaults everywhere", "12 00 1a 00 22 00 2a 00", &Settings{
				Value: policy, Pointer: &policy, Opt: kiln.Some(policy), List: []Policy{policy}, Map: map[string]Policy{"": policy},
			}},
			{"a kept tag is made short", "9080 00 01", &Keeper{Unknown: unhex("10 01")}},
		} {
			got := reflect.New(reflect.TypeOf(c.want).Elem()).Interface()
			if err := way.Unmarshal(unhex(c.hex), got); err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, c.want)
			}
		}
	})
}

func TestUnmarshalReplacesOnlyTheMessage(t *testing.T) {
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		k := NewKeeper(1)
		k.SKU, k.Unknown, k.Cached = "old", unhex("10 01"), 2
		if err := way.Unmarshal(unhex("18 01"), k); err != nil || k.SKU != "" || !bytes.Equal(k.Unknown, unhex("18 01")) || k.Cached != 2 || k.Hidden() != 1 {
			t.Errorf("got %+v, %v", k, err)
		}
		shared := []string{"old"}
		lists := &Lists{Strings: shared, Ints: []int16{1}}
		if err := way.Unmarshal(unhex("3a 01 61"), lists); err != nil || !reflect.DeepEqual(lists, &Lists{Strings: []string{"a"}}) || shared[0] != "old" {
			t.Errorf("got %+v, %v, and the old slice is %q", lists, err, shared)
		}
		for input, want := range map[string]string{"": "", "0a 01 61": "a"} {
			embedding := struct{ *Keeper }{&Keeper{SKU: "old", Cached: 2}}
			if err := way.Unmarshal(unhex(input), &embedding); err != nil || embedding.SKU != want || embedding.Cached != 2 {
				t.Errorf("got %+v, %v", embedding.Keeper, err)
			}
		}
		var pointer *Item
		if err := way.Unmarshal(unhex("10 01"), &pointer); err != nil || *pointer != (Item{Quantity: 1}) {
			t.Errorf("got %+v, %v", pointer, err)
		}
	})
}

// A state has no text for its zero value.
type state int

func (s state) MarshalText() ([]byte, error) { return nil, errors.New("no such state") }
func (s *state) UnmarshalText([]byte) error  { return nil }

func TestAZeroValueWithoutTextIsLeftOut(t *testing.T) {
	type job struct {
		State state `protobuf:"1"`
	}
	if data, err := protobuf.Marshal(job{}); len(data) > 0 || err != nil {
		t.Errorf("got %x, %v", data, err)
	}
	if _, err := protobuf.Marshal(job{1}); kindOf(err) != kiln.KindMarshaler {
		t.Errorf("got %v", err)
	}
}

func TestValuesShareNothing(t *testing.T) {
	for _, zeroCopy := range []bool{false, true} {
		eachWay(t, protobuf.Options{ZeroCopy: zeroCopy}, func(t *testing.T, way protoways.Way) {
			data := unhex("3a 01 61 42 01 62 42 01 63 3a 01 64")
			var v Lists
			if err := way.Unmarshal(data, &v); err != nil {
				t.Fatal(err)
			}
			_ = append(v.Blobs[0], "overflow"...)
			if v.Blobs[1][0] != 'c' || v.Strings[1] != "d" || data[6] != 0x42 {
				t.Errorf("appending to one value changed another: %+v", v)
			}
			clear(data)
			if changed := v.Blobs[0][0] != 'b'; changed != zeroCopy || !zeroCopy && v.Strings[0] != "a" {
				t.Errorf("with ZeroCopy %t, clearing the input gives %+v", zeroCopy, v)
			}
		})
	}
}

func TestGeneratedMessagesInPlainStructs(t *testing.T) {
	data, _ := structpb.NewStruct(map[string]any{"a": []any{1, "b", nil}})
	want := &Mixed{Data: data, Count: wrapperspb.Int64(0), Options: []*descriptorpb.FieldOptions{{Packed: new(true)}}}
	eachWay(t, protobuf.Options{}, func(t *testing.T, way protoways.Way) {
		var got Mixed
		encoded, err := way.Marshal(want)
		if err == nil {
			err = way.Unmarshal(encoded, &got)
		}
		if err != nil || !proto.Equal(got.Data, data) || !proto.Equal(got.Count, want.Count) || !proto.Equal(got.Options[0], want.Options[0]) {
			t.Errorf("got %+v, %v", &got, err)
		}
	})
}

func TestDynamicMessages(t *testing.T) {
	m := dynamicpb.NewMessage(wrapperspb.String("").ProtoReflect().Descriptor())
	if err := protobuf.Unmarshal(unhex("0a 01 61"), m); err != nil || !proto.Equal(m, wrapperspb.String("a")) {
		t.Fatalf("got %v, %v", m, err)
	}
	if err := protobuf.Unmarshal(unhex("0a 01 62 0a 01 ff"), m); kindOf(err) != kiln.KindSyntax {
		t.Errorf("bad text gives %v", err)
	}
	if got, err := protobuf.Marshal(m); err != nil || !bytes.Equal(got, unhex("0a 01 61")) {
		t.Errorf("got %x, %v", got, err)
	}
}

// selfMade has the methods that gogo/protobuf generates, as the types of Kubernetes do, and no fields that could be read.
type selfMade struct{ fields string }

func (s *selfMade) Marshal() ([]byte, error)        { return []byte(s.fields), nil }
func (s *selfMade) MarshalTo(b []byte) (int, error) { return copy(b, s.fields), nil }
func (s *selfMade) Unmarshal(b []byte) error        { s.fields += string(b); return nil }

func TestMessagesThatWriteThemselves(t *testing.T) {
	type holder struct {
		selfMade `protobuf:"-"` // whose methods must not stand for the holder
		Inner    selfMade       `protobuf:"1"`
	}
	want, data := holder{Inner: selfMade{"\x08\x01"}}, unhex("0a 02 0801")
	if got, err := protobuf.Marshal(&want); err != nil || !bytes.Equal(got, data) {
		t.Errorf("got %x, %v", got, err)
	}
	var got holder
	if err := protobuf.Unmarshal(data, &got); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestGenerated(t *testing.T) {
	for name, c := range map[string]struct{ got, want bool }{
		"a plain struct":         {protobuf.For[Scalars](protobuf.Options{}).Generated(), true},
		"one that holds a union": {protobuf.For[Drawing](protobuf.Options{}).Generated(), true},
		"an alias":               {protobuf.For[Value](protobuf.Options{}).Generated(), true},
		"an inline union":        {protobuf.For[Inline](protobuf.Options{}).Generated(), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: Generated is %t", name, c.got)
		}
	}
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}
