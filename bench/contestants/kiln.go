// Package contestants lists the serializers that take any workload's type.
package contestants

import (
	"errors"
	"io"

	"github.com/kiln/kiln/bench/harness"
	"github.com/kiln/kiln/bench/result"
	"github.com/kiln/kiln/bench/workload"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// The names of the binary formats.
const (
	MessagePack = "MessagePack"
	CBOR        = "CBOR"
	Binc        = "Binc"
	Simple      = "Simple"
)

// Kiln's generated code, with default options.
var (
	KilnJSON    = kiln("json", harness.JSON, json.Marshal, json.Append, json.Unmarshal, writeJSON)
	KilnMsgpack = kiln("msgpack", MessagePack, msgpack.Marshal, msgpack.Append, msgpack.Unmarshal, writeMsgpack)
	KilnCBOR    = kiln("cbor", CBOR, cbor.Marshal, cbor.Append, cbor.Unmarshal, nil)
	KilnBinc    = kiln("binc", Binc, binc.Marshal, binc.Append, binc.Unmarshal, nil)
	KilnSimple  = kiln("simple", Simple, simple.Marshal, simple.Append, simple.Unmarshal, nil)
)

// KilnAppend races Append against other contestants' Marshal.
var KilnAppend = harness.Contestant{
	Entrant: result.Entrant{Name: "kiln-append", Label: "Kiln JSON, reusing its buffer", Format: harness.JSON, About: "generated code, into a reused buffer", Kiln: true},
	Marshal: harness.Reusing(KilnJSON.Reuse),
	Ready:   KilnJSON.Ready,
}

// KilnStrict decodes with the checks that encoding/json/v2 makes by default.
var KilnStrict = harness.Contestant{
	Entrant:   result.Entrant{Name: "kiln-strict", Label: "Kiln JSON, strict", Format: harness.JSON, About: "generated code, with RejectDuplicateKeys and RejectInvalidUTF8", Kiln: true},
	Unmarshal: json.Options{RejectDuplicateKeys: true, RejectInvalidUTF8: true}.Unmarshal,
	Ready:     KilnJSON.Ready,
}

func writeJSON(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) }

func writeMsgpack(w io.Writer, v any) error { return msgpack.NewEncoder(w).Encode(v) }

func kiln(pkg, format string, marshal func(any) ([]byte, error), appendTo func([]byte, any) ([]byte, error),
	unmarshal func([]byte, any) error, write func(io.Writer, any) error) harness.Contestant {
	name := "kiln-" + pkg
	if pkg == "json" {
		name = "kiln"
	}
	return harness.Contestant{
		Entrant:   result.Entrant{Name: name, Label: "Kiln " + format, Format: format, About: "generated code", Kiln: true},
		Marshal:   marshal,
		Reuse:     appendTo,
		Write:     write,
		Unmarshal: unmarshal,
		// The engine, which stands in for stale code, must not be timed as generated code.
		Ready: func(w workload.Workload) error {
			if !w.HasKilnCode(workload.Generated, pkg) {
				return errors.New("its generated code is missing or stale: run make bench-fixtures")
			}
			return nil
		},
	}
}

// Engine gives one of Kiln's contestants types without generated code.
func Engine(c harness.Contestant) harness.Contestant {
	c.Name, c.Label, c.About = c.Name+"-engine", c.Label+", engine", "reflection"
	c.Form, c.Ready = workload.Plain, nil
	return c
}

// Untyped has a contestant decode into any, and encode from that.
func Untyped(c harness.Contestant) harness.Contestant {
	c.Form = workload.Untyped
	return c
}

// Keeping encodes into a reused buffer with one encoder.
func Keeping[E interface{ Encode(any) error }](newEncoder func(io.Writer) E) func([]byte, any) ([]byte, error) {
	return harness.Writing(func(w io.Writer) func(any) error { return newEncoder(w).Encode })
}
