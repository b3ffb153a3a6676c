package contestants

import (
	"encoding/json"
	"io"

	"github.com/bytedance/sonic"
	sonicencoder "github.com/bytedance/sonic/encoder"
	goccy "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	"github.com/mailru/easyjson"

	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
)

// Peer describes a library other than Kiln.
func Peer(name, label, format, module, about string) result.Entrant {
	return result.Entrant{Name: name, Label: label, Format: format, Module: module, About: about}
}

// The JSON libraries.
var (
	StandardJSON = harness.Contestant{
		Entrant:   Peer("std", "encoding/json", harness.JSON, "", "reflection"),
		Marshal:   json.Marshal,
		Reuse:     Keeping(json.NewEncoder),
		Write:     func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
		Unmarshal: json.Unmarshal,
	}
	Goccy = harness.Contestant{
		Entrant:   Peer("goccy", "goccy/go-json", harness.JSON, "github.com/goccy/go-json", "default options"),
		Marshal:   goccy.Marshal,
		Reuse:     Keeping(goccy.NewEncoder),
		Write:     func(w io.Writer, v any) error { return goccy.NewEncoder(w).Encode(v) },
		Unmarshal: goccy.Unmarshal,
	}
	SonicStd = sonicWith(sonic.ConfigStd, sonicencoder.CompatibleWithStd|sonicencoder.ValidateString,
		"sonic-std", "sonic, ConfigStd", "the mode that gives encoding/json's results")
	SonicDefault = sonicWith(sonic.ConfigDefault, 0,
		"sonic-default", "sonic, default", "skips UTF-8 checks, HTML escaping and key sorting, and its strings share one copy of the input")

	Easyjson = harness.Contestant{
		Entrant:   Peer("easyjson", "easyjson", harness.JSON, "github.com/mailru/easyjson", "generated code; does not sort keys, or check UTF-8 when decoding"),
		Form:      workload.Plain,
		Marshal:   func(v any) ([]byte, error) { return easyjson.Marshal(v.(easyjson.Marshaler)) },
		Write:     writeEasyjson,
		Unmarshal: func(data []byte, v any) error { return easyjson.Unmarshal(data, v.(easyjson.Unmarshaler)) },
		OwnBytes:  true,
	}
	Jsoniter = harness.Contestant{
		Entrant:   Peer("jsoniter", "jsoniter", harness.JSON, "github.com/json-iterator/go", "ConfigCompatibleWithStandardLibrary"),
		Marshal:   jsoniterStd.Marshal,
		Reuse:     Keeping(jsoniterStd.NewEncoder),
		Write:     func(w io.Writer, v any) error { return jsoniterStd.NewEncoder(w).Encode(v) },
		Unmarshal: jsoniterStd.Unmarshal,
	}
)

var jsoniterStd = jsoniter.ConfigCompatibleWithStandardLibrary

func sonicWith(api sonic.API, options sonicencoder.Options, name, label, about string) harness.Contestant {
	var buf []byte
	return harness.Contestant{
		Entrant: Peer(name, label, harness.JSON, "github.com/bytedance/sonic", about),
		Marshal: api.Marshal,
		Reuse: func(_ []byte, v any) ([]byte, error) {
			buf = buf[:0]
			err := sonicencoder.EncodeInto(&buf, v, options)
			return buf, err
		},
		Write:     func(w io.Writer, v any) error { return api.NewEncoder(w).Encode(v) },
		Unmarshal: api.Unmarshal,
		OwnBytes:  options == 0,
	}
}

func writeEasyjson(w io.Writer, v any) error {
	_, err := easyjson.MarshalToWriter(v.(easyjson.Marshaler), w)
	return err
}
