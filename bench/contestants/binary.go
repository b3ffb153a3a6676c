package contestants

import (
	"bytes"
	"errors"
	"io"
	"reflect"

	fxamacker "github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/workload"
)

// The libraries for Kiln's binary formats.
var (
	Msgp = harness.Contestant{
		Entrant: Peer("msgp", "msgp", MessagePack, "github.com/tinylib/msgp",
			"generated code; does not keep nil apart from empty, or check lengths against the input"),
		Form:    workload.Plain,
		Marshal: func(v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(nil) },
		Reuse:   func(dst []byte, v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(dst) },
		Unmarshal: func(data []byte, v any) error {
			_, err := v.(msgp.Unmarshaler).UnmarshalMsg(data)
			return err
		},
	}
	CodecMsgpack = goCodec(MessagePack, &codec.MsgpackHandle{WriteExt: true})
	CodecCBOR    = goCodec(CBOR, &codec.CborHandle{TimeRFC3339: true})
	CodecBinc    = goCodec(Binc, &codec.BincHandle{})
	CodecSimple  = goCodec(Simple, &codec.SimpleHandle{})
	Fxamacker    = fxamackerCBOR()
)

// stringMap is what objects in fields of type any hold, and must hold again after a round trip.
var stringMap = reflect.TypeFor[map[string]any]()

// goCodec keeps one encoder and one decoder, as go-codec's manual advises.
func goCodec(format string, h codec.Handle) harness.Contestant {
	reflect.ValueOf(h).Elem().FieldByName("MapType").Set(reflect.ValueOf(stringMap)) // every handle has it, but no method sets it
	var out []byte
	encoder, decoder := codec.NewEncoderBytes(&out, h), codec.NewDecoderBytes(nil, h)
	// The encoder overwrites what it is given, so this appends only to an empty buffer.
	appendTo := func(dst []byte, v any) ([]byte, error) {
		out = dst
		encoder.ResetBytes(&out)
		err := encoder.Encode(v)
		return out, err
	}
	return harness.Contestant{
		Entrant: Peer("codec-"+h.Name(), "go-codec "+format, format, "github.com/ugorji/go/codec", "reflection, with a reused encoder and decoder"),
		Marshal: func(v any) ([]byte, error) { return appendTo(nil, v) },
		Reuse:   appendTo,
		Unmarshal: func(data []byte, v any) error {
			decoder.ResetBytes(data)
			return decoder.Decode(v)
		},
	}
}

func fxamackerCBOR() harness.Contestant {
	encoder, errEncoder := fxamacker.EncOptions{Time: fxamacker.TimeRFC3339Nano, TimeTag: fxamacker.EncTagRequired}.UserBufferEncMode()
	decoder, errDecoder := fxamacker.DecOptions{DefaultMapType: stringMap, MaxNestedLevels: 1024}.DecMode()
	if err := errors.Join(errEncoder, errDecoder); err != nil {
		panic(err)
	}
	return harness.Contestant{
		Entrant: Peer("fxamacker", "fxamacker/cbor", CBOR, "github.com/fxamacker/cbor/v2", "reflection, with times as tag 0"),
		Marshal: encoder.Marshal,
		Reuse: harness.Writing(func(w io.Writer) func(any) error {
			return func(v any) error { return encoder.MarshalToBuffer(v, w.(*bytes.Buffer)) }
		}),
		Unmarshal: decoder.Unmarshal,
	}
}
