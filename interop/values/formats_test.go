package values

import (
	stdjson "encoding/json"
	stdxml "encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/csv"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
	"github.com/kiln/kiln/xml"
)

type library interface {
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
}

// functions makes a library of a package's two functions.
type functions struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func (f functions) Marshal(v any) ([]byte, error)      { return f.marshal(v) }
func (f functions) Unmarshal(data []byte, v any) error { return f.unmarshal(data, v) }

// onBothRoutes runs a test on generated code, and with a dialect for which there is none.
func onBothRoutes(t *testing.T, test func(*testing.T, kiln.Dialect)) {
	t.Run("generated", func(t *testing.T) { test(t, kiln.Dialect{}) })
	t.Run("engine", func(t *testing.T) { test(t, kiln.Dialect{Tags: "none,msg,json"}) })
}

// carry has one library write a value and another read it, and describes what arrives.
func carry(from, to library, pointer any) (string, error) {
	data, err := from.Marshal(pointer)
	if err != nil {
		return "", fmt.Errorf("writing: %w", err)
	}
	read := newLike(pointer)
	if err := to.Unmarshal(data, read); err != nil {
		return "", fmt.Errorf("reading %q: %w", data, err)
	}
	return describe(read), nil
}

func expectWhole(t *testing.T, from, to library, pointer any) {
	t.Helper()
	if got, err := carry(from, to, pointer); err != nil || got != describe(pointer) {
		t.Errorf("%T: got %s (error %v), want %s", pointer, got, err, describe(pointer))
	}
}

// expectWholeOrRefused allows an error only where it names a remedy.
func expectWholeOrRefused(t *testing.T, l library, pointer any, remedies ...string) {
	t.Helper()
	_, err := l.Marshal(pointer)
	for _, remedy := range remedies {
		if err != nil && strings.Contains(err.Error(), remedy) {
			return
		}
	}
	expectWhole(t, l, l, pointer)
}

func eachValue(test func(name string, pointer any)) {
	for _, s := range samples() {
		for _, pointer := range s.pointers {
			test(s.name, pointer)
		}
	}
}

func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	for _, s := range samples() {
		if !s.generated {
			t.Errorf("%s has no generated code", s.name)
		}
	}
}

func TestBinaryFormatsKeepEveryValue(t *testing.T) {
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		for _, l := range []library{
			msgpack.Options{Dialect: d}, cbor.Options{Dialect: d}, binc.Options{Dialect: d}, simple.Options{Dialect: d},
			msgpack.Options{Dialect: d, ToArray: true}, cbor.Options{Dialect: d, Canonical: true}, binc.Options{Dialect: d, Symbols: true},
		} {
			eachValue(func(_ string, pointer any) { expectWhole(t, l, l, pointer) })
		}
	})
}

func TestJSONKeepsWhatTheStandardLibraryKeeps(t *testing.T) {
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		expectAsStandard(t, json.Options{Dialect: d}, functions{stdjson.Marshal, stdjson.Unmarshal})
	})
}

func TestXMLKeepsWhatTheStandardLibraryKeeps(t *testing.T) {
	for _, tags := range []string{"", "none,xml"} {
		expectAsStandard(t, xml.Options{Dialect: kiln.Dialect{Tags: tags}}, functions{stdxml.Marshal, stdxml.Unmarshal})
	}
}

func expectAsStandard(t *testing.T, ours, standard library) {
	eachValue(func(name string, pointer any) {
		want, wantErr := carry(standard, standard, pointer)
		if got, err := carry(ours, ours, pointer); got != want || (err == nil) != (wantErr == nil) {
			t.Errorf("%s: got %s (error %v), want %s (error %v)", name, got, err, want, wantErr)
		}
	})
}

func TestCSVKeepsOrRefuses(t *testing.T) {
	onBothRoutes(t, func(t *testing.T, d kiln.Dialect) {
		eachValue(func(_ string, pointer any) {
			expectWholeOrRefused(t, csv.Options{Dialect: d}, pointer, "give it the method", "format=")
		})
	})
}

// A fixed layout calls no method, so most of these types have no place in one.
func TestFixedKeepsOrRefuses(t *testing.T) {
	eachValue(func(_ string, pointer any) { expectWholeOrRefused(t, fixed.Options{}, pointer, `fixed:"-"`, "kiln:") })
}
