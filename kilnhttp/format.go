package kilnhttp

import (
	"fmt"
	"slices"
	"strings"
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

// mediaTypes has each format's names, the usual one first.
var mediaTypes = [...][]string{
	JSON:        {"application/json"},
	MessagePack: {"application/msgpack", "application/x-msgpack", "application/vnd.msgpack"},
	CBOR:        {"application/cbor"},
	Binc:        {"application/x-binc", "application/binc"},
	Simple:      {"application/x-simple"},
}

var suffixes = [len(mediaTypes)]string{JSON: "+json", MessagePack: "+msgpack", CBOR: "+cbor"}

// String returns the format's media type.
func (f Format) String() string {
	if !f.exists() {
		return fmt.Sprintf("Format(%d)", f)
	}
	return mediaTypes[f][0]
}

func (f Format) exists() bool { return int(f) < len(mediaTypes) }

func (f Format) isNamed(mediaType string) bool { return slices.Contains(mediaTypes[f], mediaType) }

// underlies reports whether a media type is built on the format, as application/problem+json is on JSON.
func (f Format) underlies(mediaType string) bool {
	return suffixes[f] != "" && strings.HasSuffix(mediaType, suffixes[f])
}

func listMediaTypes(formats []Format) string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.String()
	}
	return strings.Join(names, ", ")
}
