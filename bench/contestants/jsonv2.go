//go:build go1.27 && goexperiment.jsonv2

package contestants

import (
	json "encoding/json/v2"
	"io"

	"github.com/kiln/kiln/bench/harness"
	kilnjson "github.com/kiln/kiln/json/v2"
)

// JSONv2 holds encoding/json/v2 where Go has it.
var JSONv2 = []harness.Contestant{{
	Entrant: Peer("jsonv2", "encoding/json/v2", harness.JSON, "",
		"default options, but nil stays null; rejects repeated keys, and does not escape HTML, sort keys or fold case"),
	Marshal: func(v any) ([]byte, error) { return json.Marshal(v, keepNil) },
	Reuse: harness.Writing(func(w io.Writer) func(any) error {
		return func(v any) error { return json.MarshalWrite(w, v, keepNil) }
	}),
	Write:     func(w io.Writer, v any) error { return json.MarshalWrite(w, v, keepNil) },
	Unmarshal: func(data []byte, v any) error { return json.Unmarshal(data, v) },
	OwnBytes:  true,
}}

// StrictJSON holds Kiln's json/v2, with generated code and without, and the standard package. All have the default options.
var StrictJSON = []harness.Contestant{kilnV2, Engine(kilnV2), {
	Entrant:    Peer("std-v2", "encoding/json/v2", harness.JSON, "", "default options"),
	Marshal:    func(v any) ([]byte, error) { return json.Marshal(v) },
	Unmarshal:  func(data []byte, v any) error { return json.Unmarshal(data, v) },
	OwnBytes:   true,
	EmptiesNil: true,
}}

var kilnV2 = func() harness.Contestant {
	marshal := func(v any) ([]byte, error) { return kilnjson.Marshal(v) }
	unmarshal := func(data []byte, v any) error { return kilnjson.Unmarshal(data, v) }
	c := kiln("jsonv2", harness.JSON, marshal, nil, unmarshal, nil)
	c.Label, c.OwnBytes, c.EmptiesNil = "Kiln json/v2", true, true
	return c
}()

var keepNil = json.JoinOptions(json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))
