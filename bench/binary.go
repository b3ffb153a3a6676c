package main

import (
	"bytes"
	"errors"
	"reflect"

	fxamacker "github.com/fxamacker/cbor/v2"
	"github.com/tinylib/msgp/msgp"
	"github.com/ugorji/go/codec"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

var binarySuite = suite{
	name:       "binary",
	title:      "Binary formats and structs",
	prepare:    prepareBinary,
	directions: []direction{decode, appending, encode},
	contestants: []contestant{
		kilnBinary("msgpack", msgpack.Marshal, msgpack.Append, msgpack.Unmarshal),
		kilnBinary("cbor", cbor.Marshal, cbor.Append, cbor.Unmarshal),
		kilnBinary("binc", binc.Marshal, binc.Append, binc.Unmarshal),
		kilnBinary("simple", simple.Marshal, simple.Append, simple.Unmarshal),
		tinylibMsgp,
		goCodec("msgpack", &codec.MsgpackHandle{WriteExt: true}),
		goCodec("cbor", &codec.CborHandle{TimeRFC3339: true}),
		goCodec("binc", &codec.BincHandle{}),
		goCodec("simple", &codec.SimpleHandle{}),
		fxamackerCBOR(),
	},
	comparisons: []comparison{
		{"kiln-msgpack", []string{"msgp"}},
		{"kiln-cbor", []string{"msgp"}},
		{"kiln-binc", []string{"msgp"}},
		{"kiln-simple", []string{"msgp"}},
		{"kiln-msgpack", []string{"codec-msgpack"}},
		{"kiln-cbor", []string{"codec-cbor"}},
		{"kiln-binc", []string{"codec-binc"}},
		{"kiln-simple", []string{"codec-simple"}},
		{"kiln-cbor", []string{"fxamacker"}},
	},
}

// stringMap is what objects in fields of type any hold, and must hold again after a round trip.
var stringMap = reflect.TypeFor[map[string]any]()

func kilnBinary(format string, marshal func(any) ([]byte, error), appendTo func([]byte, any) ([]byte, error), unmarshal func([]byte, any) error) contestant {
	return contestant{
		name:      "kiln-" + format,
		about:     "generated code, default options",
		marshal:   marshal,
		appendTo:  appendTo,
		unmarshal: unmarshal,
		ready:     requireGenerated(format),
	}
}

var tinylibMsgp = contestant{
	name:     "msgp",
	about:    "generated code for MessagePack; it does not keep nil apart from empty, or check lengths against the input",
	module:   "github.com/tinylib/msgp",
	marshal:  func(v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(nil) },
	appendTo: func(dst []byte, v any) ([]byte, error) { return v.(msgp.Marshaler).MarshalMsg(dst) },
	unmarshal: func(data []byte, v any) error {
		_, err := v.(msgp.Unmarshaler).UnmarshalMsg(data)
		return err
	},
}

// goCodec keeps one encoder and one decoder, as go-codec's manual advises.
func goCodec(format string, h codec.Handle) contestant {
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
	return contestant{
		name:     "codec-" + format,
		about:    "reflection, with a reused encoder and decoder",
		module:   "github.com/ugorji/go/codec",
		marshal:  func(v any) ([]byte, error) { return appendTo(nil, v) },
		appendTo: appendTo,
		unmarshal: func(data []byte, v any) error {
			decoder.ResetBytes(data)
			return decoder.Decode(v)
		},
	}
}

func fxamackerCBOR() contestant {
	encoder, errEncoder := fxamacker.EncOptions{Time: fxamacker.TimeRFC3339Nano, TimeTag: fxamacker.EncTagRequired}.UserBufferEncMode()
	decoder, errDecoder := fxamacker.DecOptions{DefaultMapType: stringMap, MaxNestedLevels: 1024}.DecMode()
	if err := errors.Join(errEncoder, errDecoder); err != nil {
		panic(err)
	}
	var buffer bytes.Buffer
	return contestant{
		name:    "fxamacker",
		about:   "reflection for CBOR, with times as tag 0",
		module:  "github.com/fxamacker/cbor/v2",
		marshal: encoder.Marshal,
		appendTo: func(dst []byte, v any) ([]byte, error) {
			buffer = *bytes.NewBuffer(dst)
			err := encoder.MarshalToBuffer(v, &buffer)
			return buffer.Bytes(), err
		},
		unmarshal: decoder.Unmarshal,
	}
}
