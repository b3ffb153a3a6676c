package trial

import (
	"bytes"
	"encoding/gob"
	stdjson "encoding/json"
	stdxml "encoding/xml"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

// A Library is one way to write and read values. Its functions take
// a pointer to the value, and are safe for concurrent use.
type Library struct {
	Name   string
	Format string
	Module string // whose version to report, if any
	About  string

	Marshal   func(pointer any) ([]byte, error)
	Unmarshal func(data []byte, pointer any) error
}

// A kilnFormat is one of Kiln's packages.
type kilnFormat struct {
	*schema.Format
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var kilnFormats = []kilnFormat{
	{schema.JSON, json.Marshal, json.Unmarshal},
	{schema.MessagePack, msgpack.Marshal, msgpack.Unmarshal},
	{schema.CBOR, cbor.Marshal, cbor.Unmarshal},
	{schema.Binc, binc.Marshal, binc.Unmarshal},
	{schema.Simple, simple.Marshal, simple.Unmarshal},
	{schema.CSV, csv.Marshal, csv.Unmarshal},
	{schema.XML, xml.Marshal, xml.Unmarshal},
	{schema.Fixed, fixed.Marshal, fixed.Unmarshal},
}

// Formats returns the names of the Kiln formats that a trial tries.
func Formats() (names []string) {
	for _, f := range kilnFormats {
		names = append(names, f.Name)
	}
	return names
}

// builtIn returns the standard library's contestants, the Baseline first, and Kiln's.
func builtIn(t reflect.Type) []Library {
	// Gob has to be told what JSON leaves in an interface.
	gob.Register([]any(nil))
	gob.Register(map[string]any(nil))
	libraries := []Library{
		{Baseline, "json", "", "the standard library", stdjson.Marshal, stdjson.Unmarshal},
		{"encoding/gob", "gob", "", "every message stands alone, so each describes its types; one long stream would do that once", marshalGob, unmarshalGob},
		{"encoding/xml", "xml", "", "the standard library", stdxml.Marshal, stdxml.Unmarshal},
	}
	for _, f := range kilnFormats {
		libraries = append(libraries, f.library(t))
	}
	return libraries
}

func (f kilnFormat) library(t reflect.Type) Library {
	view := registry.For(f.Format, schema.Dialect{})
	plan, options := view.Root(t), ", with default options"
	if f.Format == schema.CSV {
		plan, _ = plan.Row()
		options += "; every message has a header"
	}
	about := "the reflection engine" + options
	if len(view.Code(plan)) > 0 {
		about = "generated code" + options
	}
	return Library{"kiln/" + f.Name, f.Name, schema.Module, about, f.marshal, f.unmarshal}
}

func marshalGob(pointer any) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(pointer)
	return out.Bytes(), err
}

func unmarshalGob(data []byte, pointer any) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(pointer)
}

// blamesType reports whether an error says that a format cannot hold a type.
func blamesType(err error) bool {
	_, inJSON := errors.AsType[*stdjson.UnsupportedTypeError](err)
	_, inXML := errors.AsType[*stdxml.UnsupportedTypeError](err)
	own, inKiln := errors.AsType[*kiln.Error](err)
	return inJSON || inXML || inKiln && (own.Kind == kiln.KindUnsupported || own.Kind == kiln.KindUsage)
}
