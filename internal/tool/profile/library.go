package profile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Library is a serializer that is recognised in stacks.
type Library struct {
	Name  string
	Class Class
	// packages are import paths. Each stands for the packages below it too.
	packages []string
	// entries, if set, lists the only functions that serialize.
	entries []string
}

// A Class says what a switch from a library to Kiln would be.
type Class int

const (
	Reflective  Class = iota // Kiln has its format, and generated code does far less work
	Tuned                    // Kiln has its format, but it is already built for speed
	OtherFormat              // a switch would change the bytes
	Own                      // Kiln itself
)

const kilnModule = schema.Module

func library(name string, class Class, packages ...string) *Library {
	return &Library{Name: name, Class: class, packages: packages}
}

// The libraries that also put generated code into their users' packages.
var (
	kiln     = library("Kiln", Own, kilnPackages()...)
	easyjson = library("easyjson", Tuned, "github.com/mailru/easyjson")
	ffjson   = library("ffjson", Reflective, "github.com/pquerna/ffjson")
	msgp     = library("tinylib/msgp", Tuned, "github.com/tinylib/msgp", "github.com/philhofer/fwd")
	goCodec  = library("go-codec", Reflective, "github.com/ugorji/go/codec", "github.com/hashicorp/go-msgpack")
	protobuf = library("protobuf-go", Reflective,
		"google.golang.org/protobuf/proto", "google.golang.org/protobuf/encoding/protodelim", "github.com/golang/protobuf/proto")
	fastProtobuf = library("vtprotobuf or gogo/protobuf", Tuned, "github.com/gogo/protobuf/proto", "github.com/planetscale/vtprotobuf")
)

// libraries is searched in order, so a path stands before any that it lies below.
var libraries = []*Library{
	kiln, easyjson, ffjson, msgp, goCodec, protobuf, fastProtobuf,

	library("encoding/json/v2", Reflective, "encoding/json/v2", "encoding/json/jsontext", "github.com/go-json-experiment/json"),
	library("encoding/json", Reflective, "encoding/json"),
	library("encoding/xml", Reflective, "encoding/xml"),
	library("encoding/csv", Reflective, "encoding/csv"),
	library("encoding/gob", OtherFormat, "encoding/gob"),
	{Name: "encoding/binary", Class: Reflective, packages: []string{"encoding/binary"}, entries: []string{"Read", "Write", "Encode", "Decode", "Append", "Size"}},

	library("goccy/go-json", Tuned, "github.com/goccy/go-json"),
	library("sonic", Tuned, "github.com/bytedance/sonic"),
	library("jsoniter", Reflective, "github.com/json-iterator/go"),
	library("segmentio/encoding", Tuned, "github.com/segmentio/encoding/json"),
	library("gjson and sjson", Tuned, "github.com/tidwall/gjson", "github.com/tidwall/sjson"),
	library("jsonparser", Tuned, "github.com/buger/jsonparser"),
	library("fastjson", Tuned, "github.com/valyala/fastjson"),
	library("go-faster/jx", Tuned, "github.com/go-faster/jx"),
	library("sigs.k8s.io/json", Reflective, "sigs.k8s.io/json"),
	library("vmihailenco/msgpack", Reflective, "github.com/vmihailenco/msgpack", "gopkg.in/vmihailenco/msgpack.v2"),
	library("shamaton/msgpack", Reflective, "github.com/shamaton/msgpack"),
	library("fxamacker/cbor", Reflective, "github.com/fxamacker/cbor"),
	library("csvutil", Reflective, "github.com/jszwec/csvutil"),
	library("gocsv", Reflective, "github.com/gocarina/gocsv"),

	library("protojson", OtherFormat, "google.golang.org/protobuf/encoding/protojson", "github.com/golang/protobuf/jsonpb", "github.com/gogo/protobuf/jsonpb"),
	library("prototext", OtherFormat, "google.golang.org/protobuf/encoding/prototext"),
	library("protowire", Tuned, "google.golang.org/protobuf/encoding/protowire"),
	library("FlatBuffers", OtherFormat, "github.com/google/flatbuffers"),
	library("Avro", OtherFormat, "github.com/linkedin/goavro", "github.com/hamba/avro"),
	library("BSON", OtherFormat, "go.mongodb.org/mongo-driver/bson", "go.mongodb.org/mongo-driver/v2/bson", "gopkg.in/mgo.v2/bson"),
	library("RLP", OtherFormat, "github.com/ethereum/go-ethereum/rlp"),
	library("YAML", OtherFormat, "gopkg.in/yaml.v2", "gopkg.in/yaml.v3", "go.yaml.in/yaml", "sigs.k8s.io/yaml", "github.com/ghodss/yaml", "github.com/goccy/go-yaml"),
	library("TOML", OtherFormat, "github.com/BurntSushi/toml", "github.com/pelletier/go-toml"),
}

// kilnPackages leaves out the root package, whose Opt and errors users' code calls without serializing.
func kilnPackages() []string {
	packages := []string{kilnModule + "/kilnhttp", kilnModule + "/compat", kilnModule + "/rt", kilnModule + "/internal"}
	for _, format := range catalog.All {
		packages = append(packages, format.Package())
	}
	return packages
}

// within reports whether a package is one of some others, or lies below one.
func within(pkg string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		rest, ok := strings.CutPrefix(pkg, other)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// libraryOf returns the library that a function is part of, or nil.
func libraryOf(s symbol) *Library {
	for _, l := range libraries {
		if within(s.pkg, l.packages) && (l.entries == nil || slices.Contains(l.entries, s.name)) {
			if (l == protobuf || l == fastProtobuf) && s.directionByName() == Undirected {
				return nil // Clone, Equal and the like
			}
			return l
		}
	}
	return nil
}

var (
	easyjsonFunction = regexp.MustCompile(`^easyjson[0-9a-fA-F]+(En|De)code`)
	msgpMethod       = regexp.MustCompile(`\.(MarshalMsg|UnmarshalMsg|EncodeMsg|DecodeMsg|Msgsize)$`)
	protobufMethod   = regexp.MustCompile(`\.(XXX_)?(Marshal|Unmarshal|Size)(To|ToSizedBuffer)?(VT)?(Strict|Unsafe)?$`)
)

// generatorOf returns the library that generated a function, or nil. Kiln's
// stand-ins for other generators write files of those generators' names, so
// linked, which holds the libraries that ran, decides between them.
func generatorOf(s symbol, linked map[*Library]bool) *Library {
	orKiln := func(original *Library) *Library {
		if linked[kiln] && !linked[original] {
			return kiln
		}
		return original
	}
	file := strings.TrimSuffix(strings.TrimSuffix(s.file, ".go"), "_test")
	switch {
	case s.isInitializer():
		return nil
	case strings.HasSuffix(file, "_kiln"):
		return kiln
	case easyjsonFunction.MatchString(s.name):
		return easyjson
	case strings.HasSuffix(file, "_easyjson"):
		return orKiln(easyjson)
	case strings.HasSuffix(file, "_ffjson"):
		return ffjson
	case msgpMethod.MatchString(s.name):
		return msgp
	case strings.HasSuffix(file, ".pb") && protobufMethod.MatchString(s.name):
		return fastProtobuf
	case strings.Contains(s.name, "codecSelfer"), strings.Contains(s.name, ".codecDecodeSelfFrom"):
		return goCodec
	case strings.HasSuffix(file, "generated") && (s.method() == "CodecEncodeSelf" || s.method() == "CodecDecodeSelf"):
		return orKiln(goCodec)
	}
	return nil
}
