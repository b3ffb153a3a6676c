// Package workload holds the benchmark's documents and the Go types for them.
//
// Outside [Reordered] and [Skipped], each type holds every member of its document, in the document's order. To
// add a workload, declare its types, mark the root as the others are marked,
// list it here and run go generate.
package workload

import (
	"os"

	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/shareddata"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

//go:generate go tool kiln gen -formats json,msgpack,cbor,binc,simple

// msgp copies the imports of every file, and would have "time" twice beside easyjson's output.
//go:generate rm -f workload_easyjson.go
//go:generate go tool msgp -file . -o workload_msgp.go -io=false -tests=false -d "tag json" -d "maps binkeys" -d newtime -d "timezone utc" -d "ignore Workload Form"
//go:generate go tool easyjson -no_std_marshalers -pkg -output_filename workload_easyjson.go .

// Corpus lists the workloads on which every format is measured.
var Corpus = []Workload{
	Define[ColorGroup, plainColorGroup]("ColorGroup", literal(colorGroupDocument)),
	Define[Example, plainExample]("example", corpus("easyjson_example.json")),
	Define[Twitter, plainTwitter]("twitter", corpus("twitter_status.json")),
	Define[Catalog, plainCatalog]("citm", corpus("citm_catalog.json")),
	Define[Canada, plainCanada]("canada", corpus("canada_geometry.json")),
	Define[SourceTree, plainSourceTree]("golang", corpus("golang_source.json")),
	Define[Bundle, plainBundle]("synthea", corpus("synthea_fhir.json")),
	Define[Unicode, plainUnicode]("unicode", corpus("string_unicode.json")),
}

// Messages lists a small and a large message of the kind that services exchange.
var Messages = []Workload{
	Define[Click, plainClick]("click", literal(clickDocument)),
	Define[Batch, plainBatch]("batch", batchDocument),
}

// The twitter document, with keys that are not those that its type leads a decoder to expect.
var (
	// Reordered is for JSON alone, since no type writes its keys in that order.
	Reordered = decodeOnly(Define[Twitter, plainTwitter]("reordered", sortedKeys(corpus("twitter_status.json"))))
	Skipped   = SentAs[Twitter](Define[Digest, plainDigest]("skipped", corpus("twitter_status.json")))
)

// A Workload is a JSON document with the types that can hold it.
type Workload struct {
	Name string
	// Document returns the document. The error is [os.ErrNotExist] if it is
	// part of the public test data, and that is not installed.
	Document func() ([]byte, error)
	// HasKilnCode reports whether Kiln's generated code for a format is there, and current.
	HasKilnCode func(format string) bool
	// DecodeOnly says that encoding the value would not give the document's shape.
	DecodeOnly bool
	// NewSender, if set, returns a pointer to a new value of the type that writes the input in binary formats.
	NewSender func() any

	constructors [formCount]func() any
}

// A Form is one of the Go types that can hold a workload's document.
type Form int

const (
	Generated Form = iota // the struct type, for which code is generated
	Plain                 // a type with the same fields and no generated code
	Untyped               // any
	formCount
)

// New returns a pointer to a new zero value of the given form.
func (w Workload) New(form Form) any { return w.constructors[form]() }

// Constructor returns the function behind [Workload.New], for a loop that is timed.
func (w Workload) Constructor(form Form) func() any { return w.constructors[form] }

// Define makes a workload of a type G with generated code, and its copy P without.
func Define[G, P any](name string, document func() ([]byte, error)) Workload {
	return Workload{
		Name:        name,
		Document:    document,
		HasKilnCode: hasKilnCode[G],
		constructors: [formCount]func() any{
			Generated: func() any { return new(G) },
			Plain:     func() any { return new(P) },
			Untyped:   func() any { return new(any) },
		},
	}
}

// SentAs makes a workload one of decoding what the type S has written.
func SentAs[S any](w Workload) Workload {
	w.NewSender = func() any { return new(S) }
	return decodeOnly(w)
}

func decodeOnly(w Workload) Workload {
	w.DecodeOnly = true
	return w
}

func hasKilnCode[T any](format string) bool {
	return map[string]func() bool{
		"json":    json.For[T](json.Options{}).Generated,
		"msgpack": msgpack.For[T](msgpack.Options{}).Generated,
		"cbor":    cbor.For[T](cbor.Options{}).Generated,
		"binc":    binc.For[T](binc.Options{}).Generated,
		"simple":  simple.For[T](simple.Options{}).Generated,
	}[format]()
}

func literal(document string) func() ([]byte, error) {
	return func() ([]byte, error) { return []byte(document), nil }
}

func corpus(file string) func() ([]byte, error) {
	return func() ([]byte, error) {
		path, err := shareddata.Find("corpus/" + file)
		if err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	}
}
