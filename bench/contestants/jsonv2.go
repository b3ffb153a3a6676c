//go:build go1.27 && goexperiment.jsonv2

package contestants

import (
	json "encoding/json/v2"
	"io"

	"github.com/kiln/kiln/bench/harness"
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

var keepNil = json.JoinOptions(json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))
