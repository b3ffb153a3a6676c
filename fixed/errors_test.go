package fixed_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
)

func expectError(t *testing.T, err error, kind kiln.Kind, text string) {
	t.Helper()
	if own, ok := errors.AsType[*kiln.Error](err); !ok || own.Kind != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v\nwant a %v with %q", err, kind, text)
	}
}

const zeroHeader = "000000000000000000000000"

func TestBadInput(t *testing.T) {
	for _, c := range []struct {
		into   any
		input  string
		limits kiln.Limits
		kind   kiln.Kind
		text   string
	}{
		{new(layouts.Header), "00000000 00 00 00", kiln.Limits{}, kiln.KindSyntax, "uint16 needs 2 bytes, but the input has 1 left (offset 6, at Kind)"},
		{new(layouts.Header), zeroHeader + "00", kiln.Limits{}, kiln.KindSyntax, "ends after 12 of the input's 13 bytes"},
		{new(layouts.Header), zeroHeader, kiln.Limits{MaxBytes: 11}, kiln.KindLimit, "MaxBytes (11)"},
		{new(layouts.Frame), zeroHeader + "00 ffffffff 01", kiln.Limits{}, kiln.KindSyntax, "needs 4294967295 bytes, but the input has 1 left (offset 13, at Payload)"},
		{new(layouts.Lengths), "00 0000 00000000 ffffffffffffffff", kiln.Limits{}, kiln.KindSyntax, "at D"},
		{new(layouts.Matrix), strings.Repeat("00", 17), kiln.Limits{}, kiln.KindSyntax, "(offset 16, at [1][1])"},
		{new(layouts.Samples), "0001 00", kiln.Limits{}, kiln.KindSyntax, "(offset 2, at [1])"},
		{new(layouts.Varints), "ffffffffffffffffff02", kiln.Limits{}, kiln.KindSyntax, "more than 64 bits (at I)"},
		{new(layouts.Tree), "0001 0001 0000", kiln.Limits{MaxDepth: 2}, kiln.KindLimit, "MaxDepth (2) (offset 5, at Children[0].Children[0].Children)"},
		{new(layouts.Deep), strings.Repeat("01", 5000), kiln.Limits{}, kiln.KindLimit, "MaxDepth (1024)"},
		{new(layouts.Tree), "0002 0000 0000", kiln.Limits{MaxMemory: 20}, kiln.KindLimit, "MaxMemory (20 bytes)"},
		{new(layouts.Tree), "0002 0000 0001", kiln.Limits{MaxMemory: 20}, kiln.KindSyntax, "unexpected EOF"},
		{layouts.Header{}, zeroHeader, kiln.Limits{}, kiln.KindUsage, "pass a pointer"},
		{(*layouts.Header)(nil), zeroHeader, kiln.Limits{}, kiln.KindUsage, "nil *layouts.Header"},
		{nil, "", kiln.Limits{}, kiln.KindUsage, "into nil"},
		{new(layouts.Header), zeroHeader, kiln.Limits{MaxDepth: -1}, kiln.KindUsage, "bad options"},
	} {
		bothWays(t, fixed.Options{Limits: c.limits}, func(t *testing.T, o fixed.Options) {
			expectError(t, o.Unmarshal(unhex(c.input), c.into), c.kind, c.text)
		})
	}
}

func TestVarintThatDoesNotFit(t *testing.T) {
	bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
		v := layouts.Varints{I8: 5}
		rest, err := o.UnmarshalFirst(unhex("02 8002 04 00 808004 00 00 0000 00 00 ff"), &v)
		expectError(t, err, kiln.KindTypeMismatch, "the varint 128 does not fit int8 (offset 1, at I8)")
		if v.I != 1 || v.I8 != 5 || v.I64 != 2 || v.U16 != 0 || len(rest) != 1 {
			t.Errorf("got %+v and the rest %x", v, rest)
		}
	})
}

func TestValuesThatCannotBeWritten(t *testing.T) {
	cycle := make([]layouts.Tree, 2)
	cycle[0].Children, cycle[1].Children = cycle, cycle
	for _, c := range []struct {
		value any
		kind  kiln.Kind
		text  string
	}{
		{layouts.Frames{{}, {Topic: strings.Repeat("x", 256)}}, kiln.KindUnsupported, "the length 256 does not fit len=u8, which holds at most 255 (at [1].Topic)"},
		{&layouts.Lengths{B: make([]byte, 1<<16)}, kiln.KindUnsupported, "len=u16, which holds at most 65535 (at B)"},
		{&layouts.Tree{Children: make([]layouts.Tree, 256)}, kiln.KindUnsupported, "(at Children)"},
		{&cycle[0], kiln.KindLimit, "or has a cycle"},
		{nil, kiln.KindUsage, "cannot encode nil"},
		{(*layouts.Header)(nil), kiln.KindUsage, "cannot encode nil"},
		{1, kiln.KindUnsupported, `the size of int depends on the platform`},
		{"text", kiln.KindUnsupported, "string needs a length"},
		{[][]byte{}, kiln.KindUnsupported, "[]uint8 needs a length"},
		{struct{ S []int8 }{}, kiln.KindUnsupported, ".S: []int8 needs a length"},
		{struct{ P *int8 }{}, kiln.KindUnsupported, ".P: *int8 has no fixed layout"},
		{struct{ T time.Time }{}, kiln.KindUnsupported, ".T: time.Time has no fixed layout"},
		{struct{ _ int }{}, kiln.KindUnsupported, "a blank field of type int"},
		{struct {
			S []struct{} `kiln:",len=u64"`
		}{}, kiln.KindUnsupported, "take no bytes"},
		{struct {
			S string `kiln:",len=u24"`
		}{}, kiln.KindUsage, "len=u24 is not u8, u16, u32, u64 or varint"},
		{struct {
			N int8 `kiln:",len=u8"`
		}{}, kiln.KindUsage, "len is for strings and slices"},
		{struct {
			S string `kiln:",varint"`
		}{}, kiln.KindUsage, "takes len=varint"},
		{struct {
			N int16 `kiln:",order=le"`
		}{}, kiln.KindUsage, "order=le is not big or little"},
	} {
		bothWays(t, fixed.Options{}, func(t *testing.T, o fixed.Options) {
			got, err := o.Append([]byte("kept"), c.value)
			expectError(t, err, c.kind, c.text)
			if string(got) != "kept" {
				t.Errorf("dst became %q", got)
			}
			_, err = o.Size(c.value)
			expectError(t, err, c.kind, c.text)
		})
	}
}

func TestUnexportedFieldsAreWrittenButNotRead(t *testing.T) {
	type private struct {
		a uint16
		b [2]byte
		c struct{ D float32 }
	}
	v := private{a: 1, b: [2]byte{2, 3}}
	v.c.D = 4
	want, _ := binary.Append(nil, binary.BigEndian, v)
	if got, err := fixed.Marshal(v); !bytes.Equal(got, want) || err != nil {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
	expectError(t, fixed.Unmarshal(want, &v), kiln.KindUnsupported, "private.a: it is not exported")
	expectError(t, fixed.For[private](fixed.Options{}).Err(), kiln.KindUnsupported, "private.a")
}

type middleEndian struct{ binary.ByteOrder }

func (middleEndian) Uint32(b []byte) uint32 { return binary.BigEndian.Uint32(b) }

func TestUnknownOrder(t *testing.T) {
	codec := fixed.For[layouts.Header](fixed.Options{Order: middleEndian{binary.LittleEndian}})
	_, err := codec.Marshal(new(layouts.Header))
	expectError(t, err, kiln.KindUsage, "neither big-endian nor little-endian")
}

func TestClaimedLengthReservesLittle(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := fixed.NewDecoder(bytes.NewReader(unhex(zeroHeader + "00 3f000000 0102"))).Decode(new(layouts.Frame))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 4<<20 {
		t.Errorf("%d bytes were allocated, and the error is %v", used, err)
	}
	err = fixed.NewDecoder(bytes.NewReader(unhex(zeroHeader + "00 7f000000 0102"))).Decode(new(layouts.Frame))
	expectError(t, err, kiln.KindLimit, "MaxBytes (1073741824) (record 1, offset 13, at Payload)")
}
