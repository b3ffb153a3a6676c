package interop

import (
	"encoding/hex"
	"errors"
	"reflect"
	"strings"
	"testing"

	fxamacker "github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/interop/shape"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

const codeTag = 99

var (
	codeType        = reflect.TypeFor[shape.Code]()
	payloadLengths  = []int{0, 1, 2, 3, 4, 8, 11, 12, 16, 17, 255, 256, 65535, 65536}
	extensionFamily = familyOf(func() (all []shape.Route) {
		for _, n := range payloadLengths {
			all = append(all, shape.Route{Start: shape.Code(strings.Repeat("x", n))})
		}
		return all
	})

	codeAsBytes = []kiln.Extension{kiln.Ext(codeTag,
		func(c shape.Code) ([]byte, error) { return []byte(c), nil },
		func(data []byte) (shape.Code, error) { return shape.Code(data), nil })}
	codeAsText = []kiln.Extension{kiln.Ext(codeTag,
		func(c shape.Code) (string, error) { return string(c), nil },
		func(s string) (shape.Code, error) { return shape.Code(s), nil })}
)

// goCodecCode is go-codec's form of codeAsBytes and codeAsText.
type goCodecCode struct{}

func (c goCodecCode) WriteExt(v any) []byte        { return []byte(c.ConvertExt(v).(string)) }
func (goCodecCode) ReadExt(dst any, data []byte)   { *dst.(*shape.Code) = shape.Code(data) }
func (goCodecCode) ConvertExt(v any) any           { return reflect.Indirect(reflect.ValueOf(v)).String() }
func (goCodecCode) UpdateExt(dst any, content any) { *dst.(*shape.Code) = shape.Code(content.(string)) }

func TestRegisteredExtensions(t *testing.T) {
	m, c, b, s := &codec.MsgpackHandle{WriteExt: true}, new(codec.CborHandle), new(codec.BincHandle), new(codec.SimpleHandle)
	tags := fxamacker.NewTagSet()
	if err := errors.Join(
		m.SetBytesExt(codeType, codeTag, goCodecCode{}),
		c.SetInterfaceExt(codeType, codeTag, goCodecCode{}),
		b.SetBytesExt(codeType, codeTag, goCodecCode{}),
		s.SetBytesExt(codeType, codeTag, goCodecCode{}),
		tags.Add(fxamacker.TagOptions{EncTag: fxamacker.EncTagRequired, DecTag: fxamacker.DecTagRequired}, codeType, codeTag),
	); err != nil {
		t.Fatal(err)
	}
	for _, p := range []pairing{
		{name: "go-codec-msgpack", kiln: msgpack.Options{Extensions: codeAsBytes}, peer: goCodec{m}},
		{name: "go-codec-cbor", kiln: cbor.Options{Extensions: codeAsText}, peer: goCodec{c}},
		{name: "go-codec-binc", kiln: binc.Options{Extensions: codeAsBytes}, peer: goCodec{b}},
		{name: "go-codec-simple", kiln: simple.Options{Extensions: codeAsBytes}, peer: goCodec{s}},
		{name: "fxamacker", kiln: cbor.Options{Extensions: codeAsText}, peer: newFxamacker(t, fxamacker.EncOptions{}, fxamacker.TimeRFC3339Nano, tags)},
	} {
		p.families = []family{extensionFamily}
		p.testBothWays(t)
		p.testSameBytes(t, oneEntryMaps)
	}
}

func TestUnknownExtensionsSurviveInAnInterface(t *testing.T) {
	for _, n := range payloadLengths {
		payload := []byte(strings.Repeat("x", n))
		raw := &codec.RawExt{Tag: codeTag, Data: payload}
		fromMsgp, err := msgp.AppendExtension(nil, &msgp.RawExtension{Type: codeTag, Data: payload})
		if err != nil {
			t.Fatal(err)
		}
		fromFxamacker, err := fxamacker.Marshal(fxamacker.Tag{Number: codeTag, Content: payload})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			name string
			kiln library
			data []byte
			want any
		}{
			{"msgp", msgpack.Options{}, fromMsgp, msgpack.Ext{Tag: codeTag, Data: payload}},
			{"fxamacker", cbor.Options{}, fromFxamacker, cbor.Tag{Number: codeTag, Content: payload}},
			{"go-codec's msgpack", msgpack.Options{}, mustMarshal(t, goCodec{&codec.MsgpackHandle{WriteExt: true}}, raw), msgpack.Ext{Tag: codeTag, Data: payload}},
			{"go-codec's binc", binc.Options{}, mustMarshal(t, goCodec{new(codec.BincHandle)}, raw), binc.Ext{Tag: codeTag, Data: payload}},
			{"go-codec's simple", simple.Options{}, mustMarshal(t, goCodec{new(codec.SimpleHandle)}, raw), simple.Ext{Tag: codeTag, Data: payload}},
		} {
			var got any
			mustUnmarshal(t, c.kiln, c.data, &got)
			requireSame(t, c.name+", read", detail{}.describe(got), detail{}.describe(c.want))
			if c.name == "msgp" && (n == 255 || n == 65535) {
				continue // it moves to a wider length one byte early
			}
			requireSame(t, c.name+", written back", hex.EncodeToString(mustMarshal(t, c.kiln, got)), hex.EncodeToString(c.data))
		}
	}
}
