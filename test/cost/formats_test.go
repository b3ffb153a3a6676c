// Package cost_test holds every format to bounds on what an input can cost, in generated code and in the engine.
package cost_test

import (
	"errors"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture/heavy"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

type members = map[string]any

type options interface {
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// A format is one of them, with the options that all have.
type format struct {
	name                                   string
	dialect                                kiln.Dialect
	limits                                 kiln.Limits
	strict, zeroCopy, shareBlocks, recycle bool
}

var (
	binaryFormats = []string{"msgpack", "cbor", "cbor-indefinite", "binc", "simple"}
	allFormats    = append([]string{"json"}, binaryFormats...)
)

func (f format) options() options {
	switch f.name {
	case "json":
		return json.Options{Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle}
	case "msgpack":
		return msgpack.Options{Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle}
	case "binc":
		return binc.Options{Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle}
	case "simple":
		return simple.Options{Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle}
	}
	return cbor.Options{
		Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle,
		Indefinite: f.name == "cbor-indefinite",
	}
}

// engineDialect means what the default does, but has no generated code.
var engineDialect = kiln.Dialect{Tags: "none,json"}

func onBothPaths(t *testing.T, names []string, test func(*testing.T, format)) {
	if testing.Short() {
		names = names[:min(len(names), 3)]
	}
	for _, name := range names {
		t.Run(name+"/generated", func(t *testing.T) { test(t, format{name: name}) })
		t.Run(name+"/engine", func(t *testing.T) { test(t, format{name: name, dialect: engineDialect}) })
	}
}

func TestThePathsAreWhatTheySay(t *testing.T) {
	if !json.For[heavy.Tree](json.Options{}).Generated() || !cbor.For[heavy.Form](cbor.Options{}).Generated() {
		t.Error("the generated code is stale")
	}
	if json.For[heavy.Form](json.Options{Dialect: engineDialect}).Generated() {
		t.Error("the engine's dialect runs generated code")
	}
}

func (f format) marshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := f.options().Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func (f format) unmarshal(t *testing.T, data []byte, v any) {
	t.Helper()
	if err := f.options().Unmarshal(data, v); err != nil {
		t.Fatal(err)
	}
}

// cost returns what decoding allocates, with no working space left from earlier calls.
func cost(o options, data []byte, v any) (allocated int, err error) {
	fuzzing.EmptyPools()
	return int(fuzzing.Allocated(func() { err = o.Unmarshal(data, v) })), err
}

func kindOf(err error) kiln.Kind {
	if e, ok := errors.AsType[*kiln.Error](err); ok {
		return e.Kind
	}
	return 0
}
