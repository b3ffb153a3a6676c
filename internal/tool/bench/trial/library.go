package trial

import (
	"bytes"
	"encoding/gob"
	stdjson "encoding/json"
	stdxml "encoding/xml"
	"errors"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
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

	// Refuse, if set, says why the library cannot take a type at all.
	Refuse func(reflect.Type) error
	// Twin, if set, is the type that the functions take in place of the user's. See [TwinField].
	Twin reflect.Type
}

// standardLibraries returns the standard library's contestants, the Baseline first.
func standardLibraries() []Library {
	// Gob has to be told what JSON leaves in an interface.
	gob.Register([]any(nil))
	gob.Register(map[string]any(nil))
	return []Library{
		{Name: Baseline, Format: "json", About: "the standard library", Marshal: stdjson.Marshal, Unmarshal: stdjson.Unmarshal},
		{
			Name: "encoding/gob", Format: "gob", Marshal: marshalGob, Unmarshal: unmarshalGob,
			About: "every message stands alone, so each describes its types; one long stream would do that once",
		},
		{Name: "encoding/xml", Format: "xml", About: "the standard library", Marshal: stdxml.Marshal, Unmarshal: stdxml.Unmarshal},
	}
}

// Kiln returns the contestant for one of Kiln's formats, given its package's functions.
func Kiln(format string, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) Library {
	l := Library{Name: "kiln/" + format, Format: format, Module: schema.Module, Marshal: marshal, Unmarshal: unmarshal}
	if format == schema.Protobuf.Name {
		l.Refuse = lacksNumbers
	}
	return l
}

// aboutKiln says how one of Kiln's formats serves a type.
func aboutKiln(format string, t reflect.Type) string {
	view := registry.For(catalog.Named(format).Format, schema.Dialect{})
	plan, options := view.Root(t), ", with default options"
	if format == schema.CSV.Name {
		plan, _ = plan.Row()
		options += "; every message has a header"
	}
	if len(view.Code(plan)) > 0 {
		return "generated code" + options
	}
	return "the reflection engine" + options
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
