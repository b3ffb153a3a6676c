package kilnhttp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/catalog"
)

// A Format is one of those that a body can have.
type Format uint8

// The formats, each with its media type. A type that ends in +json, +msgpack or +cbor counts as that format.
const (
	JSON        Format = iota // application/json
	MessagePack               // application/msgpack, also as x-msgpack and vnd.msgpack
	CBOR                      // application/cbor
	Binc                      // application/x-binc
	Simple                    // application/x-simple
)

var onlyJSON = []Format{JSON}

// listed has each format's entry in the catalog.
var listed = [...]*catalog.Format{
	JSON:        catalog.Named("json"),
	MessagePack: catalog.Named("msgpack"),
	CBOR:        catalog.Named("cbor"),
	Binc:        catalog.Named("binc"),
	Simple:      catalog.Named("simple"),
}

// String returns the format's media type.
func (f Format) String() string {
	if !f.exists() {
		return fmt.Sprintf("Format(%d)", f)
	}
	return listed[f].MediaTypes[0]
}

func (f Format) exists() bool { return int(f) < len(listed) }

func (f Format) isNamed(mediaType string) bool {
	return slices.Contains(listed[f].MediaTypes, mediaType)
}

// underlies reports whether a media type is built on the format, as application/problem+json is on JSON.
func (f Format) underlies(mediaType string) bool {
	return listed[f].Suffix != "" && strings.HasSuffix(mediaType, listed[f].Suffix)
}

func listMediaTypes(formats []Format) string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.String()
	}
	return strings.Join(names, ", ")
}
