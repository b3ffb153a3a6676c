package codec_test

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/internal/test/fixture/selfer"
)

func encoding(o codec.EncodeOptions) codec.BasicHandle { return codec.BasicHandle{EncodeOptions: o} }
func decoding(o codec.DecodeOptions) codec.BasicHandle { return codec.BasicHandle{DecodeOptions: o} }

var (
	oldSpec = new(codec.MsgpackHandle)
	newSpec = &codec.MsgpackHandle{WriteExt: true}
	second  = time.Unix(1700000000, 0).UTC()
)

// The module interop/gocodec holds the comparison with go-codec itself.
func TestBytes(t *testing.T) {
	type longKey struct {
		A int `codec:"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"`
	}
	long, longHex := strings.Repeat("a", 32), strings.Repeat("61", 32)
	for _, c := range []struct {
		handle codec.Handle
		value  any
		want   string
	}{
		{oldSpec, []byte{0xff}, "a1ff"},
		{newSpec, []byte{0xff}, "c401ff"},
		{oldSpec, long, "da0020" + longHex},
		{newSpec, long, "d920" + longHex},
		{oldSpec, longKey{1}, "81da0020" + longHex + "01"},
		{newSpec, longKey{1}, "81d920" + longHex + "01"},
		{oldSpec, second, "a46553f100"},
		{oldSpec, time.Unix(0x31323334, 0).UTC(), "a431323334"}, // which looks like text
		{newSpec, second, "d6ff6553f100"},
		{newSpec, time.Time{}, "c0"},
		{&codec.MsgpackHandle{BasicHandle: codec.BasicHandle{TimeNotBuiltin: true}}, []time.Time{second}, "91af010000000edce5e80000000000ffff"},
		{oldSpec, 200, "d100c8"},
		{oldSpec, uint(200), "ccc8"},
		{&codec.MsgpackHandle{PositiveIntUnsigned: true}, 200, "ccc8"},
		{&codec.MsgpackHandle{NoFixedNum: true}, []int{1, -1}, "92d001d0ff"},
		{&codec.MsgpackHandle{NoFixedNum: true}, selfer.Numbered{A: 1}, "82d001d001d0fed000"},
		{oldSpec, selfer.Numbered{A: 1, B: 2}, "820101fe02"},
		{oldSpec, selfer.Row{A: 1}, "9301a0c0"},
		{&codec.MsgpackHandle{BasicHandle: encoding(codec.EncodeOptions{Canonical: true})}, struct{ B, A map[int]bool }{B: map[int]bool{1: true, -2: false}}, "82a141c0a14282fec201c3"},
		{new(codec.CborHandle), second.Add(time.Second / 2), "c1fb41d954fc40200000"},
		{new(codec.CborHandle), "\xff", "61ff"},
		{&codec.CborHandle{TimeRFC3339: true}, second.Add(123456789), "c0781e323032332d31312d31345432323a31333a32302e3132333435363738395a"},
		{&codec.CborHandle{IndefiniteLength: true}, []string{"aaaé"}, "9f7f61616161616162c3a9ffff"},
		{&codec.CborHandle{BasicHandle: encoding(codec.EncodeOptions{OptimumSize: true})}, []float64{1.5, math.MaxFloat32}, "82f93e00fa7f7fffff"},
		{&codec.BincHandle{AsSymbols: 1}, []struct{ Ab int }{{1}, {2}}, "6675b4010241629075b00191"},
		{new(codec.BincHandle), int64(-math.MaxUint32), "23ffffffff"},
		{&codec.SimpleHandle{EncZeroValuesAsNil: true}, map[int]string{0: ""}, "f101080001"},
		{&codec.SimpleHandle{BasicHandle: encoding(codec.EncodeOptions{StringToRaw: true})}, "a", "e10161"},
	} {
		want := unhex(t, c.want)
		if got := mustEncode(t, c.handle, c.value); !bytes.Equal(got, want) {
			t.Errorf("%s of %#v is %x, want %x", c.handle.Name(), c.value, got, want)
		}
		back := reflect.New(reflect.TypeOf(c.value))
		if err := decode(c.handle, want, back.Interface()); err != nil || !reflect.DeepEqual(back.Elem().Interface(), c.value) {
			t.Errorf("%s %x reads as %#v, %v; want %#v", c.handle.Name(), want, back.Elem(), err, c.value)
		}
	}
}

func TestIntoInterface(t *testing.T) {
	with := func(o codec.DecodeOptions) codec.Handle { return &codec.MsgpackHandle{BasicHandle: decoding(o)} }
	for _, c := range []struct {
		handle codec.Handle
		input  string
		want   any
	}{
		{oldSpec, "81a161a162", map[any]any{"a": []byte("b")}},
		{newSpec, "92a161c40162", []any{"a", []byte("b")}},
		{oldSpec, "9301ccc8d100c8", []any{int64(1), uint64(200), int64(200)}},
		{newSpec, "d4c801", codec.RawExt{Tag: 200, Data: []byte{1}}},
		{with(codec.DecodeOptions{RawToString: true, SignedInteger: true}), "92c40162ccc8", []any{"b", int64(200)}},
		{with(codec.DecodeOptions{MapType: reflect.TypeFor[map[string]int]()}), "81a16101", map[string]int{"a": 1}},
		{with(codec.DecodeOptions{SliceType: reflect.TypeFor[[]int](), PreferArrayOverSlice: true}), "920102", [2]int{1, 2}},
		{new(codec.CborHandle), "d86401", codec.RawExt{Tag: 100, Value: uint64(1)}},
		{&codec.CborHandle{SkipUnexpectedTags: true}, "d86401", uint64(1)},
	} {
		var got any
		if err := decode(c.handle, unhex(t, c.input), &got); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s reads as %#v, %v; want %#v", c.input, got, err, c.want)
		}
	}
}

func TestTimeOfOldVersionsNeedsNoOption(t *testing.T) {
	var stamp struct{ T time.Time }
	if err := decode(oldSpec, unhex(t, "81a154af010000000edce5e80000000000ffff"), &stamp); err != nil || stamp.T != second {
		t.Errorf("got %v, %v", stamp.T, err)
	}
}

func TestZeroCopy(t *testing.T) {
	for _, zeroCopy := range []bool{false, true} {
		eachHandle(t, codec.BasicHandle{DecodeOptions: codec.DecodeOptions{ZeroCopy: zeroCopy}}, func(t *testing.T, h codec.Handle) {
			data := mustEncode(t, h, [][]string{{"first"}, {"other"}})
			var fromMemory, fromStream []codec.Raw
			d := codec.NewDecoder(bytes.NewReader(append(bytes.Clone(data), bytes.ToUpper(data)...)), h)
			d.MustDecode(&fromStream)
			d.Decode(new(any)) // which overwrites the Decoder's buffer
			codec.NewDecoderBytes(data, h).MustDecode(&fromMemory)
			clear(data)
			if kept := bytes.Contains(fromMemory[0], []byte("first")); kept == zeroCopy || !bytes.Contains(fromStream[0], []byte("first")) {
				t.Errorf("with ZeroCopy %v, memory left %q and a stream %q", zeroCopy, fromMemory[0], fromStream[0])
			}
		})
	}
}

func TestChanRecvTimeout(t *testing.T) {
	for _, timeout := range []time.Duration{-1, time.Hour} {
		eachHandle(t, encoding(codec.EncodeOptions{ChanRecvTimeout: timeout}), func(t *testing.T, h codec.Handle) {
			c := make(chan int)
			go func() {
				c <- 1
				c <- 2
				close(c)
			}()
			if got, want := mustEncode(t, h, c), mustEncode(t, h, []int{1, 2}); !bytes.Equal(got, want) {
				t.Errorf("got %x, want %x", got, want)
			}
		})
	}
	h := &codec.CborHandle{BasicHandle: encoding(codec.EncodeOptions{ChanRecvTimeout: time.Millisecond})}
	if got := mustEncode(t, h, make(chan int)); string(got) != "\x80" {
		t.Errorf("a channel that yields nothing gave %x", got)
	}
}
