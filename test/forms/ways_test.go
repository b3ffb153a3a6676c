// Package forms_test tests how a type chooses its form, in generated code and in the engine.
package forms_test

import (
	"encoding/hex"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture/forms"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

type options interface {
	Marshal(any) ([]byte, error)
	Unmarshal([]byte, any) error
}

// A way is a format, by generated code or by the engine, within one test.
type way struct {
	*testing.T
	options
	format string
}

var binary = []string{"msgpack", "cbor", "binc", "simple"}

// withLibraries are the formats whose other libraries have methods of their own.
var withLibraries = binary[:2]

func in(t *testing.T, formats []string, test func(way)) {
	for _, format := range formats {
		for route, dialect := range map[string]kiln.Dialect{"generated": {}, "engine": {Tags: "none,codec,json"}} {
			o := map[string]options{
				"msgpack": msgpack.Options{Dialect: dialect}, "cbor": cbor.Options{Dialect: dialect},
				"binc": binc.Options{Dialect: dialect}, "simple": simple.Options{Dialect: dialect},
			}[format]
			t.Run(format+"/"+route, func(t *testing.T) { test(way{t, o, format}) })
		}
	}
}

// members stands for a struct, as another program would write or read it.
type members = map[string]any

func (w way) marshal(v any) []byte {
	w.Helper()
	data, err := w.Marshal(v)
	if err != nil {
		w.Fatalf("writing %+v: %v", v, err)
	}
	return data
}

// reads checks that what is written for input reads as the value that want points to.
func (w way) reads(input, want any) {
	w.Helper()
	got := reflect.New(reflect.TypeOf(want).Elem()).Interface()
	if err := w.Unmarshal(w.marshal(input), got); err != nil || !reflect.DeepEqual(got, want) {
		w.Errorf("%+v\n reads as %+v (error %v)\n     want %+v", input, got, err, want)
	}
}

// writes checks what another program sees of the value that pointer points to.
func (w way) writes(pointer any, want members) {
	w.Helper()
	w.reads(pointer, &want)
}

// keeps is writes for a value that must also come back whole.
func (w way) keeps(pointer any, want members) {
	w.Helper()
	w.writes(pointer, want)
	w.reads(pointer, pointer)
}

func (w way) refusesToRead(input, pointer any, words ...string) {
	w.Helper()
	expectError(w.T, w.Unmarshal(w.marshal(input), pointer), words...)
}

func (w way) refusesToWrite(pointer any, words ...string) {
	w.Helper()
	_, err := w.Marshal(pointer)
	expectError(w.T, err, words...)
}

func expectError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
		}
	}
}

func rawCBOR(t testing.TB, digits string) cbor.RawMessage {
	data, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func expectGenerated[T any](t *testing.T) {
	engine := kiln.Dialect{Tags: "none,codec,json"}
	if !msgpack.For[T](msgpack.Options{}).Generated() || !cbor.For[T](cbor.Options{}).Generated() || cbor.For[T](cbor.Options{Dialect: engine}).Generated() {
		t.Errorf("%v does not take the routes that the tests claim", reflect.TypeFor[T]())
	}
}

// The generator and the engine must agree on every choice, or the code would count as stale.
func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	expectGenerated[forms.Own](t)
	expectGenerated[forms.Standard](t)
	expectGenerated[forms.Chosen](t)
	expectGenerated[forms.Stamped](t)
	expectGenerated[forms.Embedding](t)
}
