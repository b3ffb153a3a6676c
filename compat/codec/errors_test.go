package codec_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/internal/test/fixture/selfer"
)

func TestOptionsThatCannotBeHonoured(t *testing.T) {
	wideTag := new(codec.MsgpackHandle)
	if err := wideTag.SetBytesExt(reflect.TypeFor[selfer.Point](), 300, codec.SelfExt); err != nil {
		t.Fatal(err)
	}
	for want, h := range map[string]codec.Handle{
		"MapType":         &codec.CborHandle{BasicHandle: decoding(codec.DecodeOptions{MapType: reflect.TypeFor[int]()})},
		"SliceType":       &codec.JsonHandle{BasicHandle: decoding(codec.DecodeOptions{SliceType: reflect.TypeFor[int]()})},
		"MaxDepth":        &codec.JsonHandle{BasicHandle: decoding(codec.DecodeOptions{MaxDepth: 1})},
		"TypeInfos":       &codec.SimpleHandle{BasicHandle: codec.BasicHandle{TypeInfos: codec.NewTypeInfos([]string{"a:b"})}},
		"AsSymbols":       &codec.BincHandle{AsSymbols: 3},
		"IntegerAsString": &codec.JsonHandle{IntegerAsString: 'X'},
		"tag 300":         wideTag,
		"no Handle":       nil,
	} {
		_, err := encode(h, 1)
		wantError(t, err, want)
		wantError(t, decode(h, []byte{1}, new(any)), want)
	}
	wantError(t, wideTag.SetExt(reflect.TypeFor[[]int](), 1, codec.SelfExt), "named type")
	wantError(t, wideTag.Intf2Impl(reflect.TypeFor[error](), reflect.TypeFor[int]()), "implements error")
}

func TestHandleMayChangeBetweenCalls(t *testing.T) {
	var h codec.MsgpackHandle
	var data []byte
	e := codec.NewEncoderBytes(&data, &h)
	e.MustEncode([]byte{1})
	copied := h
	h.WriteExt = true
	e.MustEncode([]byte{1})
	if old := mustEncode(t, &copied, []byte{1}); string(data) != "\xa1\x01\xc4\x01\x01" || string(old) != "\xa1\x01" {
		t.Errorf("got %x, and %x from the copy", data, old)
	}
}

func TestErrorsLastUntilReset(t *testing.T) {
	eachHandle(t, codec.BasicHandle{}, func(t *testing.T, h codec.Handle) {
		var out bytes.Buffer
		e := codec.NewEncoder(nil, h)
		wantError(t, e.Encode(1), "no output")
		e.Reset(&out)
		wantError(t, e.Encode([]any{1, codec.Raw{1}}), "option Raw", "[1]")
		wantError(t, e.Encode(1), "option Raw")
		if out.Len() > 0 {
			t.Errorf("%x was written", out.Bytes())
		}
		e.Reset(&out)
		e.MustEncode([]int{7})
		e.MustEncode(map[string][]any{"List": {[]int{}}})

		var got struct{ List []bool }
		d := codec.NewDecoder(nil, h)
		wantError(t, d.Decode(&got), "no input")
		d.ResetString(out.String())
		d.MustDecode(new([]int))
		first, err := d.NumBytesRead(), d.Decode(&got)
		if own, ok := errors.AsType[*kiln.Error](err); !ok || own.Kind != kiln.KindTypeMismatch || own.Path != "List[0]" || own.Offset <= int64(first+len("List")) {
			t.Errorf("got %v", err)
		}
		if again := d.Decode(&got); again != err {
			t.Errorf("the next call gave %v", again)
		}
	})
}

func TestBadInputLeavesTheDestination(t *testing.T) {
	eachHandle(t, codec.BasicHandle{}, func(t *testing.T, h codec.Handle) {
		data := mustEncode(t, h, selfer.Filled{Number: 5, Slice: []selfer.Point{{X: 1}}, Any: "text"})
		for end := 1; end < len(data); end++ {
			for _, before := range []selfer.Filled{{}, {Number: 9}} {
				for _, d := range []*codec.Decoder{codec.NewDecoderBytes(data[:end], h), codec.NewDecoder(iotest.HalfReader(bytes.NewReader(data[:end])), h)} {
					got := before
					if err := d.Decode(&got); err != io.ErrUnexpectedEOF || !reflect.DeepEqual(got, before) {
						t.Fatalf("%d bytes gave %+v, %v", end, got, err)
					}
				}
			}
		}
		broken := errors.New("broken")
		if err := codec.NewDecoder(io.MultiReader(bytes.NewReader(data[:9]), iotest.ErrReader(broken)), h).Decode(new(any)); err != broken {
			t.Errorf("a reader's error came as %v", err)
		}
	})
}

func TestClaimedLengths(t *testing.T) {
	for _, input := range []string{"5b7fffffffffffffff", "9bffffffffffffffff", "bb7fffffffffffffff"} {
		d := codec.NewDecoder(io.MultiReader(bytes.NewReader(unhex(t, input))), new(codec.CborHandle))
		wantError(t, d.Decode(new(any)), "MaxBytes")
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := codec.NewDecoder(io.MultiReader(strings.NewReader("\xdd\x30\x00\x00\x00")), oldSpec).Decode(new(any))
	runtime.ReadMemStats(&after)
	if err != io.ErrUnexpectedEOF || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("five bytes took %d, and gave %v", after.TotalAlloc-before.TotalAlloc, err)
	}
}

type ring struct{ Next []*ring }

func TestDepth(t *testing.T) {
	eachHandle(t, decoding(codec.DecodeOptions{MaxDepth: 3}), func(t *testing.T, h codec.Handle) {
		if err := decode(h, mustEncode(t, h, [][]int{{1}}), new(any)); err != nil {
			t.Error(err)
		}
		wantError(t, decode(h, mustEncode(t, h, [][][]int{{{1}}}), new(any)), "MaxDepth (3)")

		r := new(ring)
		r.Next = []*ring{r, r}
		_, err := encode(h, r)
		wantError(t, err, "cycle")
		if err := h.(extensible).SetExt(reflect.TypeFor[ring](), 9, codec.SelfExt); err != nil {
			t.Fatal(err)
		}
		_, err = encode(h, r)
		wantError(t, err, "cycle")
	})
}

type extensible interface {
	SetExt(reflect.Type, uint64, codec.Ext) error
	AddExt(reflect.Type, byte, func(reflect.Value) ([]byte, error), func(reflect.Value, []byte) error) error
}

// A script is a Selfer that does what it is told.
type script struct {
	encode func(*codec.Encoder)
	decode func(*codec.Decoder)
}

func (s *script) CodecEncodeSelf(e *codec.Encoder) { s.encode(e) }
func (s *script) CodecDecodeSelf(d *codec.Decoder) { s.decode(d) }

var errUser = errors.New("the user's error")

type panicky struct{}

func (panicky) MarshalBinary() ([]byte, error) { panic(errUser) }
func (panicky) MarshalText() ([]byte, error)   { panic(errUser) }
func (*panicky) UnmarshalBinary([]byte) error  { panic(errUser) }
func (*panicky) UnmarshalText([]byte) error    { panic(errUser) }

func TestSelfersThatFail(t *testing.T) {
	eachHandle(t, codec.BasicHandle{}, func(t *testing.T, h codec.Handle) {
		itself := new(script)
		itself.encode = func(e *codec.Encoder) { e.MustEncode(itself) }
		itself.decode = func(d *codec.Decoder) { d.MustDecode(itself) }
		for _, c := range []struct {
			want   string
			encode func(*codec.Encoder)
		}{
			{errUser.Error(), func(*codec.Encoder) { panic(errUser) }},
			{"plain text", func(*codec.Encoder) { panic("plain text") }},
			{errUser.Error(), func(e *codec.Encoder) { e.Encode(map[string]panicky{"a": {}}) }},
			{"went on after a panic", func(e *codec.Encoder) { defer func() { recover() }(); e.Encode(map[string]panicky{"a": {}}) }},
			{"imaginary", func(e *codec.Encoder) { e.Encode(1i) }},
			{"value", func(*codec.Encoder) {}},
			{"cycle", itself.encode},
		} {
			_, err := encode(h, map[string]*script{"key": {encode: c.encode}})
			wantError(t, err, c.want)
		}
		data := mustEncode(t, h, []any{map[string]string{"a": "text"}})
		for _, c := range []struct {
			want   string
			decode func(*codec.Decoder)
		}{
			{errUser.Error(), func(*codec.Decoder) { panic(errUser) }},
			{errUser.Error(), func(d *codec.Decoder) { d.Decode(new(map[string]panicky)) }},
			{"went on after a panic", func(d *codec.Decoder) { defer func() { recover() }(); d.Decode(new(map[string]panicky)) }},
			{"[0].a", func(d *codec.Decoder) { d.MustDecode(new(map[string]bool)) }},
			{"[0].a", func(d *codec.Decoder) { d.Decode(new(map[string]bool)) }},
			{"pass a pointer", func(d *codec.Decoder) { d.MustDecode(1) }},
			{"cycle", itself.decode},
		} {
			wantError(t, decode(h, data, &[]script{{decode: c.decode}}), c.want)
		}
		var got []map[string]string
		if err := decode(h, data, &got); err != nil || got[0]["a"] != "text" {
			t.Errorf("after those failures came %v, %v", got, err)
		}
	})
}

func TestSeveralValuesFromOneSelfer(t *testing.T) {
	two := []*script{{encode: func(e *codec.Encoder) { e.MustEncode(1); e.MustEncode(2) }}}
	if got := mustEncode(t, oldSpec, two); string(got) != "\x91\x01\x02" {
		t.Errorf("got %x", got)
	}
	_, err := encode(&codec.BincHandle{AsSymbols: 1}, two)
	wantError(t, err, "2 values", "AsSymbols")
	_, err = encode(new(codec.JsonHandle), two)
	wantError(t, err, "one value")

	var a, b, next int
	d := codec.NewDecoder(iotest.OneByteReader(strings.NewReader("\x91\x01\x02\x03\x91\x04")), oldSpec)
	into := []script{{decode: func(d *codec.Decoder) { d.MustDecode(&a); d.MustDecode(&b) }}}
	if err := errors.Join(d.Decode(&into), d.Decode(&next)); err != nil || a != 1 || b != 2 || next != 3 {
		t.Errorf("got %d, %d, %d, %v", a, b, next, err)
	}
	if err := d.Decode(&into); err != io.ErrUnexpectedEOF {
		t.Errorf("a missing second value gave %v", err)
	}
}

func TestExtensionsThatFail(t *testing.T) {
	eachHandle(t, codec.BasicHandle{}, func(t *testing.T, h codec.Handle) {
		point, failing := reflect.TypeFor[selfer.Point](), false
		h.(extensible).AddExt(point, 9,
			func(reflect.Value) ([]byte, error) {
				if failing {
					return nil, errUser
				}
				return []byte{1}, nil
			},
			func(reflect.Value, []byte) error { return errUser })
		data := mustEncode(t, h, selfer.List{{}})
		if err := decode(h, data, new(selfer.List)); !errors.Is(err, errUser) {
			t.Errorf("reading gave %v", err)
		}
		failing = true
		if _, err := encode(h, selfer.List{{}}); !errors.Is(err, errUser) {
			t.Errorf("writing gave %v", err)
		}
		h.(extensible).SetExt(point, 9, nil)
		var got selfer.List
		if err := decode(h, mustEncode(t, h, selfer.List{{X: 1}}), &got); err != nil || got[0].X != 1 {
			t.Errorf("without the extension came %v, %v", got, err)
		}
	})
}

func TestValidateUnicode(t *testing.T) {
	eachHandle(t, decoding(codec.DecodeOptions{ValidateUnicode: true}), func(t *testing.T, h codec.Handle) {
		data := bytes.Replace(mustEncode(t, h, map[string]string{"s": "a?" + strings.Repeat("b", 60)}), []byte("?"), []byte("\xff"), 1)
		wantError(t, decode(h, data, new(selfer.Scalars)), "UTF-8")
		wantError(t, decode(h, data, new(map[string]string)), "UTF-8")
	})
}
