package main

import (
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/json"
)

var (
	kilnJSON = contestant{
		name:      "kiln",
		about:     "generated code, default options",
		marshal:   json.Marshal,
		unmarshal: json.Unmarshal,
		ready:     requireGenerated("json"),
	}
	kilnAppend = contestant{
		name:    "kiln-append",
		about:   "generated code, appending to a reused buffer",
		marshal: reusingBuffer(json.Append),
		ready:   requireGenerated("json"),
	}
	kilnEngine = contestant{
		name:      "kiln-engine",
		about:     "the reflection engine, default options",
		form:      workload.Plain,
		marshal:   json.Marshal,
		unmarshal: json.Unmarshal,
	}
)

// reusingBuffer returns a marshal function whose result lasts until its next call.
func reusingBuffer(appendTo func([]byte, any) ([]byte, error)) func(any) ([]byte, error) {
	var buf []byte
	return func(v any) (_ []byte, err error) {
		buf, err = appendTo(buf[:0], v)
		return buf, err
	}
}
