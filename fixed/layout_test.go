package fixed_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
)

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

func TestBytes(t *testing.T) {
	mixed := &layouts.Orders{Default: 1, Big: 2, Little: 3, Own: layouts.Little{A: 6, B: 7, C: 8}, List: []uint16{9}}
	mixed.Whole.X, mixed.Whole.Y = 4, 5
	for _, c := range []struct {
		value any
		order binary.ByteOrder
		want  string
	}{
		{&layouts.Frame{Header: layouts.Header{Magic: 1, Kind: 2}, Topic: "ab", Payload: []byte{7}, Check: 9}, nil, "00000001 00 00 0002 00000000  02 6162  00000001 07  0009"},
		{mixed, nil, "0001 0002 0300  0400 0500  0600 0700 0008  0100 0900"},
		{mixed, binary.LittleEndian, "0100 0002 0300  0400 0500  0600 0700 0008  0100 0900"},
		{
			&layouts.Lengths{A: "a", B: []byte{1}, D: []float64{1}, E: []string{"x", ""}, F: [2]string{"y"}, H: make([]byte, 128)}, nil,
			"01 61  0001 01  00000000  0000000000000001 3ff0000000000000  02 0178 00  0000  000179 0000  00  8001" + strings.Repeat("00", 128),
		},
		{
			&layouts.Varints{I: -1, I8: -128, I64: math.MinInt64, U: 300, U16: 127, U64: math.MaxUint64, M: 3, A: [2]uint32{0, 128}, S: []int32{1}, B: []byte{200}}, nil,
			"01 ff01 ffffffffffffffffff01 ac02 7f ffffffffffffffffff01 06 008001 0102 01c801",
		},
		{&layouts.Tree{Value: 1, Children: []layouts.Tree{{Value: 2}, {Value: 3}}}, nil, "01 02 0200 0300"},
		{&layouts.Stored{Copied: "a", Borrowed: "b", Interned: "c"}, nil, "0161 0162 0163"},
		{&layouts.Samples{1, -1}, nil, "0001 ffff"},
		{&layouts.Blob{1, 2}, nil, "0102"},
		{&[]float32{1}, binary.LittleEndian, "0000803f"},
	} {
		bothWays(t, fixed.Options{Order: c.order}, func(t *testing.T, o fixed.Options) {
			want := unhex(c.want)
			got, err := o.Marshal(c.value)
			if size, _ := o.Size(c.value); !bytes.Equal(got, want) || size != len(want) || err != nil {
				t.Errorf("%s\n got %x of size %d, %v\nwant %x", dump(c.value), got, size, err, want)
			}
			back := reflect.New(reflect.TypeOf(c.value).Elem()).Interface()
			if err := o.Unmarshal(want, back); err != nil || !reflect.DeepEqual(back, c.value) {
				t.Errorf("%x gave %s, %v", want, dump(back), err)
			}
		})
	}
}

// encoding/binary quiets a signalling NaN in a struct's float32, though not in a plain one.
func TestNaNsKeepTheirBits(t *testing.T) {
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		for _, v := range []any{new(layouts.Scalars), new(layouts.Named)} {
			data, _ := o.Marshal(v)
			for _, at := range map[int][]int{67: {31, 43, 47}, 24: {4}}[len(data)] {
				copy(data[at:], unhex("7f800001"))
			}
			err := o.Unmarshal(data, v)
			if back, _ := o.Marshal(v); err != nil || !bytes.Equal(back, data) || !bytes.Contains(back, unhex("7f800001")) {
				t.Errorf("%x came back as %x, %v", data, back, err)
			}
		}
	})
}

func TestSliceWithoutPointerIsFilled(t *testing.T) {
	samples := make([]int16, 2)
	if err := fixed.Unmarshal(unhex("0001 0002"), samples); err != nil || samples[1] != 2 {
		t.Errorf("got %v, %v", samples, err)
	}
	if err := fixed.Unmarshal(unhex("0003 0004 0005"), samples); err == nil || samples[0] != 1 {
		t.Errorf("too much input gave %v, %v", samples, err)
	}
}

func TestStorage(t *testing.T) {
	decode := func(t *testing.T, o fixed.Options, f *layouts.Frame) {
		data := unhex("000000000000000000000000 0161 00000001 07 0000")
		if err := o.Unmarshal(data, f); err != nil {
			t.Fatal(err)
		}
		clear(data)
	}
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		old := []byte{1, 2}
		f := layouts.Frame{Payload: old}
		decode(t, o, &f)
		if f.Topic != "a" || f.Payload[0] != 7 || old[0] != 1 {
			t.Errorf("by default, %+v shares memory with the input or with %v", f, old)
		}
		o.Recycle, f.Payload = true, old
		decode(t, o, &f)
		if old[0] != 7 {
			t.Error("Recycle did not use the slice again")
		}
		o.ZeroCopy = true
		decode(t, o, &f)
		if f.Payload[0] != 0 || cap(f.Payload) != 1 {
			t.Errorf("ZeroCopy gave %v with capacity %d", f.Payload, cap(f.Payload))
		}

		var first, second layouts.Stored
		d := o.NewDecoder(bytes.NewReader(unhex("0161 0162 0163  0178 0179 017a")))
		if d.Decode(&first) != nil || d.Decode(&second) != nil || first.Copied+first.Borrowed+first.Interned != "abc" {
			t.Errorf("a stream overwrote %+v", first)
		}
	})
}

func TestNoAllocation(t *testing.T) {
	bothWays(t, fixed.Options{Recycle: true}, func(t *testing.T, o fixed.Options) {
		headers, frames := fixed.For[layouts.Header](o), fixed.For[layouts.Frame](o)
		header, frame := new(layouts.Header), &layouts.Frame{Payload: make([]byte, 100)}
		buffer, stream := make([]byte, 0, 200), new(bytes.Buffer)
		decoder := o.NewDecoder(stream)
		stream.Grow(200)
		allocations := testing.AllocsPerRun(20, func() {
			stream.Reset()
			small, _ := headers.Append(buffer, header)
			large, _ := frames.Append(small[len(small):], frame)
			if headers.Unmarshal(small, header) != nil || frames.Unmarshal(large, frame) != nil || frames.Encode(stream, frame) != nil || decoder.Decode(frame) != nil {
				t.Fatal("a call failed")
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

// A codec takes another way from its second call on.
func TestCodecAgreesWithTheFunctions(t *testing.T) {
	bothWays(t, fixed.Options{Order: binary.LittleEndian}, func(t *testing.T, o fixed.Options) {
		codec, want := fixed.For[layouts.Header](o), layouts.Header{Magic: 1, Version: 2, Flags: 3, Kind: 4, Length: 5}
		data := unhex("01000000 02 03 0400 05000000")
		for range 2 {
			var whole, first layouts.Header
			var buffer bytes.Buffer
			buffer.Grow(12)
			appended, appendErr := codec.Append(append(make([]byte, 0, 13), 9), &want)
			rest, firstErr := codec.UnmarshalFirst(append(data, 7), &first)
			err := errors.Join(appendErr, firstErr, codec.Unmarshal(data, &whole), codec.Encode(&buffer, &want))
			if err != nil || whole != want || first != want || string(rest) != "\x07" || string(appended) != "\x09"+string(data) || buffer.String() != string(data) {
				t.Errorf("got %x, %x, %v, %v and the rest %x: %v", appended, buffer.Bytes(), whole, first, rest, err)
			}
			_, err = codec.Append(appended[:0], nil)
			expectError(t, err, kiln.KindUsage, "nil")
			expectError(t, codec.Unmarshal(data, nil), kiln.KindUsage, "nil")
			expectError(t, codec.Unmarshal(append(data, 7), &whole), kiln.KindSyntax, "ends after 12")
			_, err = codec.UnmarshalFirst(data[:11], &first)
			expectError(t, err, kiln.KindSyntax, "at Length")
		}
	})
}
