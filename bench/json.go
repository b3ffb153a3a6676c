package main

import (
	"encoding/json"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	"github.com/mailru/easyjson"

	"github.com/kiln/kiln/bench/workload"
)

var jsonSuite = suite{
	name:        "json",
	title:       "JSON and structs",
	prepare:     prepareJSON,
	directions:  []direction{decode, encode},
	contestants: []contestant{kilnJSON, kilnAppend, kilnEngine, goccyJSON, sonicStd, sonicDefault, easyJSON, jsoniterStd, standardJSON},
	comparisons: []comparison{
		{"kiln", jsonPeers},
		{"kiln", []string{"easyjson"}},
		{"kiln", []string{"std"}},
		{"kiln-engine", []string{"jsoniter"}},
		{"kiln-engine", []string{"std"}},
	},
}

var anySuite = suite{
	name:        "any",
	title:       "JSON and `any`",
	prepare:     prepareJSON,
	directions:  []direction{decode, encode},
	contestants: []contestant{untyped(kilnEngine), untyped(goccyJSON), untyped(sonicStd), untyped(jsoniterStd), untyped(standardJSON)},
	comparisons: []comparison{
		{"kiln-engine", jsonPeers},
		{"kiln-engine", []string{"jsoniter"}},
		{"kiln-engine", []string{"std"}},
	},
}

// jsonPeers are the fastest libraries that give encoding/json's results, with copied strings.
var jsonPeers = []string{"goccy", "sonic-std"}

var (
	goccyJSON = contestant{
		name:      "goccy",
		about:     "default options",
		module:    "github.com/goccy/go-json",
		marshal:   goccy.Marshal,
		unmarshal: goccy.Unmarshal,
	}
	sonicStd = contestant{
		name:      "sonic-std",
		about:     "ConfigStd",
		module:    "github.com/bytedance/sonic",
		marshal:   sonic.ConfigStd.Marshal,
		unmarshal: sonic.ConfigStd.Unmarshal,
	}
	sonicDefault = contestant{
		name:      "sonic-default",
		about:     "not a peer: it skips UTF-8 checks, HTML escaping and key sorting, and its strings share one copy of the input",
		module:    "github.com/bytedance/sonic",
		marshal:   sonic.ConfigDefault.Marshal,
		unmarshal: sonic.ConfigDefault.Unmarshal,
		ownBytes:  true,
	}
	easyJSON = contestant{
		name:      "easyjson",
		about:     "generated code; it does not sort keys, or check UTF-8 when decoding",
		module:    "github.com/mailru/easyjson",
		marshal:   func(v any) ([]byte, error) { return easyjson.Marshal(v.(easyjson.Marshaler)) },
		unmarshal: func(data []byte, v any) error { return easyjson.Unmarshal(data, v.(easyjson.Unmarshaler)) },
		ownBytes:  true,
	}
	jsoniterStd = contestant{
		name:      "jsoniter",
		about:     "ConfigCompatibleWithStandardLibrary",
		module:    "github.com/json-iterator/go",
		marshal:   jsoniter.ConfigCompatibleWithStandardLibrary.Marshal,
		unmarshal: jsoniter.ConfigCompatibleWithStandardLibrary.Unmarshal,
	}
	standardJSON = contestant{
		name:      "std",
		about:     "encoding/json",
		marshal:   json.Marshal,
		unmarshal: json.Unmarshal,
	}
)

func untyped(c contestant) contestant {
	c.form = workload.Untyped
	return c
}
