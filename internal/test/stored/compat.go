package stored

import (
	stdjson "encoding/json"

	"github.com/kiln/kiln/compat/codec"
	"github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// EasyJSON declares a case for the output of kiln easyjson.
func EasyJSON(name string, pointer any) *Case {
	return add(name, schema.JSON, pointer, easyWay{}, nil, isGenerated(pointer, compat.EasyJSON, schema.JSON))
}

// Methods declares a case for the generated MarshalJSON and UnmarshalJSON of the type that another case has.
func Methods(name string, of *Case) *Case {
	return add(name, schema.JSON, of.Written, methodsWay{}, nil, of.Generated)
}

// Codec declares a case for the output of kiln codecgen.
func Codec(name string, pointer any, h codec.Handle) *Case {
	format := map[string]*schema.Format{
		"json": schema.JSON, "msgpack": schema.MessagePack, "cbor": schema.CBOR, "binc": schema.Binc, "simple": schema.Simple,
	}[h.Name()]
	return add(name, format, pointer, codecWay{h}, nil, isGenerated(pointer, compat.GoCodec, format))
}

// isGenerated stands in for Codec.Generated, which the compatibility packages lack: the type's marker must lead to current code.
func isGenerated(pointer any, rules *schema.Rules, format *schema.Format) func() bool {
	return func() bool {
		dialect, marked := schema.OwnDialect(typeOf(pointer), rules, rules.Own.Encode)
		view := registry.For(format, dialect)
		return marked && len(view.Code(view.Generated(typeOf(pointer)))) > 0
	}
}

type easyWay struct{}

func (easyWay) Append(dst []byte, v any) ([]byte, error) {
	data, err := easyjson.Marshal(v.(easyjson.Marshaler))
	return append(dst, data...), err
}

func (easyWay) Unmarshal(data []byte, v any) error {
	return easyjson.Unmarshal(data, v.(easyjson.Unmarshaler))
}

type methodsWay struct{}

func (methodsWay) Append(dst []byte, v any) ([]byte, error) {
	data, err := v.(stdjson.Marshaler).MarshalJSON()
	return append(dst, data...), err
}

func (methodsWay) Unmarshal(data []byte, v any) error {
	return v.(stdjson.Unmarshaler).UnmarshalJSON(data)
}

type codecWay struct{ handle codec.Handle }

func (w codecWay) Append(dst []byte, v any) ([]byte, error) {
	var data []byte
	err := codec.NewEncoderBytes(&data, w.handle).Encode(v)
	return append(dst, data...), err
}

func (w codecWay) Unmarshal(data []byte, v any) error {
	return codec.NewDecoderBytes(data, w.handle).Decode(v)
}
