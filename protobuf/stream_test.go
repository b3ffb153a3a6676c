package protobuf_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/kiln/kiln"
	. "github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/protobuf"
)

func TestStreamsAreThoseOfProtodelim(t *testing.T) {
	texts := []string{"a", "", strings.Repeat("long ", 100_000), "z"}
	var ours, theirs bytes.Buffer
	encoder := protobuf.NewEncoder(&ours)
	for _, text := range texts {
		_, err := protodelim.MarshalTo(&theirs, wrapperspb.String(text))
		if err := errors.Join(err, encoder.Encode(&Item{SKU: text})); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(ours.Bytes(), theirs.Bytes()) {
		t.Fatal("the streams differ")
	}
	var got []string
	// With ZeroCopy, a string that pointed into the decoder's buffer would be overwritten.
	for m, err := range protobuf.For[*wrapperspb.StringValue](protobuf.Options{ZeroCopy: true}).Values(iotest.HalfReader(&theirs)) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, m.Value)
	}
	if !slices.Equal(got, texts) {
		t.Errorf("got %.20q", got)
	}

	ours.Reset()
	var m wrapperspb.StringValue
	err := protobuf.For[Item](protobuf.Options{}).Encode(&ours, &Item{SKU: "a"})
	if err := errors.Join(err, protodelim.UnmarshalFrom(bufio.NewReader(&ours), &m)); err != nil || !proto.Equal(&m, wrapperspb.String("a")) {
		t.Errorf("got %v, %v", &m, err)
	}
}

func TestStreamGoesOnAfterAMismatchAndStopsAtATear(t *testing.T) {
	var items []Item
	var errs []error
	for item, err := range protobuf.Values[Item](bytes.NewReader(unhex("02 1001 03 108002 02 1003 05 0a03"))) {
		items, errs = append(items, item), append(errs, err)
	}
	if want := []Item{{Quantity: 1}, {}, {Quantity: 3}, {}}; !slices.Equal(items, want) || errs[0] != nil || errs[2] != nil {
		t.Fatalf("got %v, %v", items, errs)
	}
	failure{kiln.KindTypeMismatch, 4, "quantity", "record 2"}.check(t, errs[1])
	if torn, ok := errors.AsType[*kiln.TruncatedError](errs[3]); !ok || torn.Offset != 10 {
		t.Errorf("the last error is %v", errs[3])
	}
}

func TestDecoder(t *testing.T) {
	d := protobuf.NewDecoder(iotest.OneByteReader(bytes.NewReader(unhex("01 80 02 1001 8001"))))
	var item Item
	failure{kiln.KindSyntax, 1, "", "cut off"}.check(t, d.Decode(&item))
	if err := d.Decode(&item); err != nil || item.Quantity != 1 {
		t.Errorf("got %+v, %v", item, err)
	}
	if err := d.Decode(&item); err != io.ErrUnexpectedEOF || d.InputOffset() != 5 {
		t.Errorf("got %v at %d", err, d.InputOffset())
	}
	if err := protobuf.NewDecoder(strings.NewReader("")).Decode(&item); err != io.EOF {
		t.Errorf("an empty stream gives %v", err)
	}
	failure{kiln.KindLimit, 0, "", "MaxBytes"}.check(t, protobuf.NewDecoder(bytes.NewReader(unhex("ffffffff7f"))).Decode(&item))
	failure{kiln.KindSyntax, 0, "", "length"}.check(t, protobuf.NewDecoder(bytes.NewReader(bytes.Repeat([]byte{0xff}, 11))).Decode(&item))
}

func TestEncoderWritesNothingOfABadMessage(t *testing.T) {
	var out bytes.Buffer
	e := protobuf.NewEncoder(&out)
	if e.Encode(&Item{SKU: "\xff"}) == nil || e.Encode(&Item{}) != nil || !bytes.Equal(out.Bytes(), []byte{0}) {
		t.Errorf("the stream is %x", out.Bytes())
	}
}

func TestGRPCCodecKeepsNoBuffer(t *testing.T) {
	codec := protobuf.NewGRPCCodec(protobuf.Options{ZeroCopy: true})
	for _, want := range []any{&Texts{View: "view", Raw: []byte("raw")}, &Keeper{SKU: "a", Unknown: unhex("12 01 61")}} {
		got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
		data, err := codec.Marshal(want)
		err = errors.Join(err, codec.Unmarshal(data, got))
		clear(data)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestGRPCCodecFallsBack(t *testing.T) {
	type wrapper struct {
		*wrapperspb.StringValue
		Attempt int
	}
	codec, got := protobuf.NewGRPCCodec(protobuf.Options{}), wrapper{StringValue: new(wrapperspb.StringValue)}
	data, err := codec.Marshal(&wrapper{StringValue: wrapperspb.String("a")})
	if err := errors.Join(err, codec.Unmarshal(data, &got)); err != nil || got.Value != "a" {
		t.Errorf("got %+v, %v", got, err)
	}
	if err := codec.Unmarshal(data, new(wrapper)); kindOf(err) != kiln.KindUsage {
		t.Errorf("a nil message gives %v", err)
	}
	if err := protobuf.NewGRPCCodec(protobuf.Options{Limits: kiln.Limits{MaxBytes: 2}}).Unmarshal(data, &got); kindOf(err) != kiln.KindLimit {
		t.Errorf("long input gives %v", err)
	}
	type numbered struct {
		*wrapperspb.StringValue
		Tenant string `protobuf:"2"`
	}
	if _, err := codec.Marshal(&numbered{wrapperspb.String("a"), "b"}); kindOf(err) != kiln.KindUsage {
		t.Errorf("a struct with a number of its own gives %v", err)
	}
	if _, err := codec.Marshal("no message"); kindOf(err) != kiln.KindUnsupported {
		t.Errorf("a string gives %v", err)
	}
}
