// Package catalog is the one list of Kiln's formats, which the commands and package kilnhttp read.
// It holds only names, so importing it links no format's code.
package catalog

import (
	"cmp"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
)

// A Format is an entry of the list.
type Format struct {
	*schema.Format
	// Folder is that of the public package, where it differs from the Name.
	Folder string
	// Constraint is the build constraint of that package, if it has one.
	Constraint string
	// Title is the format's name in prose, and its Go name where one package serves several formats.
	Title string
	// Family names the formats that share primitives and an emitter. It is their folder in internal/format and in rt.
	Family string
	// Extensions are those of the files that kiln convert takes to be in the format.
	Extensions []string
	// MediaTypes are the format's names in HTTP, the usual one first.
	MediaTypes []string
	// Suffix ends the media types that are built on the format (RFC 6838, section 4.2.8).
	Suffix string
}

// All lists the formats in the order in which commands show them.
var All = []*Format{
	{
		Format: schema.JSON, Title: "JSON", Family: "json",
		Extensions: []string{".json", ".ndjson", ".jsonl", ".geojson"},
		MediaTypes: []string{"application/json"}, Suffix: "+json",
	},
	{Format: schema.JSONv2, Title: "JSON v2", Family: "json", Folder: "json/v2", Constraint: "go1.27 && goexperiment.jsonv2"},
	{
		Format: schema.MessagePack, Title: "MessagePack", Family: "pack",
		Extensions: []string{".msgpack", ".mpk"},
		MediaTypes: []string{"application/msgpack", "application/x-msgpack", "application/vnd.msgpack"}, Suffix: "+msgpack",
	},
	{
		Format: schema.CBOR, Title: "CBOR", Family: "pack",
		Extensions: []string{".cbor"},
		MediaTypes: []string{"application/cbor"}, Suffix: "+cbor",
	},
	{
		Format: schema.Binc, Title: "Binc", Family: "pack",
		Extensions: []string{".binc"},
		MediaTypes: []string{"application/x-binc", "application/binc"},
	},
	{
		Format: schema.Simple, Title: "Simple", Family: "pack",
		Extensions: []string{".simple"},
		MediaTypes: []string{"application/x-simple"},
	},
	{Format: schema.Protobuf, Title: "Protocol Buffers", Family: "protobuf"},
	{Format: schema.CSV, Title: "CSV", Family: "csv"},
	{Format: schema.XML, Title: "XML", Family: "xml"},
	{Format: schema.Fixed, Title: "Fixed", Family: "fixed"},
}

// Names returns the names of all formats.
func Names() []string {
	names := make([]string, len(All))
	for i, f := range All {
		names[i] = f.Name
	}
	return names
}

// Named returns the format of a name, or nil.
func Named(name string) *Format {
	return find(func(f *Format) bool { return f.Name == name })
}

// WithExtension returns the format of a file's extension, which is in lower case and has its dot, or nil.
func WithExtension(extension string) *Format {
	return find(func(f *Format) bool { return slices.Contains(f.Extensions, extension) })
}

func find(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(All, matches); i >= 0 {
		return All[i]
	}
	return nil
}

// Package returns the import path of the format's public package.
func (f *Format) Package() string { return schema.Module + "/" + cmp.Or(f.Folder, f.Name) }

// Runtime returns the import path of the package that the format's generated code calls.
func (f *Format) Runtime() string { return schema.Module + "/rt/" + f.Family }
