package test_test

import (
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

var formatNames = []string{"json", "msgpack", "cbor", "binc", "simple"}

// A format is one format with its options. Those that it lacks are ignored.
type format struct {
	name    string
	dialect kiln.Dialect
	limits  kiln.Limits

	strict, zeroCopy, shareBlocks, recycle bool
	toArray, canonical                     bool
	// restyled is indenting in JSON, symbols in Binc and indefinite lengths in CBOR.
	restyled bool
}

func (f format) isJSON() bool { return f.name == "json" }

// reflecting returns a format of the same meaning for which no code is generated.
func (f format) reflecting() format {
	f.dialect.Tags = "json,unused"
	return f
}

// inAllFormats runs a test in each format, on generated code and on the engine.
func inAllFormats(t *testing.T, test func(*testing.T, format)) {
	inFormats(t, formatNames, test)
}

func inBinaryFormats(t *testing.T, test func(*testing.T, format)) {
	inFormats(t, formatNames[1:], test)
}

func inJSON(t *testing.T, test func(*testing.T, format)) {
	inFormats(t, formatNames[:1], test)
}

func inFormats(t *testing.T, names []string, test func(*testing.T, format)) {
	for _, name := range names {
		f := format{name: name}
		t.Run(name+"/generated", func(t *testing.T) { test(t, f) })
		t.Run(name+"/engine", func(t *testing.T) { test(t, f.reflecting()) })
	}
}

// options is what the Options of all formats share.
type options interface {
	Marshal(any) ([]byte, error)
	Append([]byte, any) ([]byte, error)
	Unmarshal([]byte, any) error
}

func (f format) options() options {
	switch f.name {
	case "json":
		o := json.Options{
			Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict,
			ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle,
		}
		if f.restyled {
			o.Indent = "\t"
		}
		return o
	case "msgpack":
		return msgpack.Options{
			Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ToArray: f.toArray, Canonical: f.canonical,
			ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle,
		}
	case "cbor":
		return cbor.Options{
			Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ToArray: f.toArray, Canonical: f.canonical,
			ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle, Indefinite: f.restyled && !f.canonical,
		}
	case "binc":
		return binc.Options{
			Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ToArray: f.toArray, Canonical: f.canonical,
			ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle, Symbols: f.restyled,
		}
	}
	return simple.Options{
		Dialect: f.dialect, Limits: f.limits, DisallowUnknownFields: f.strict, ToArray: f.toArray, Canonical: f.canonical,
		ZeroCopy: f.zeroCopy, ShareBlocks: f.shareBlocks, Recycle: f.recycle,
	}
}

// codec is what the Codecs of all formats share.
type codec[T any] interface {
	Append([]byte, *T) ([]byte, error)
	Unmarshal([]byte, *T) error
	Generated() bool
	Err() error
}

func codecFor[T any](f format) codec[T] {
	switch o := f.options().(type) {
	case json.Options:
		return json.For[T](o)
	case msgpack.Options:
		return msgpack.For[T](o)
	case cbor.Options:
		return cbor.For[T](o)
	case binc.Options:
		return binc.For[T](o)
	default:
		return simple.For[T](o.(simple.Options))
	}
}
