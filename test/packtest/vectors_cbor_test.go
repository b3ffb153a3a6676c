package packtest

import (
	"encoding/json"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/shareddata"
)

func loadVectors(t *testing.T, path string, unmarshal func([]byte, any) error, pointer any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = unmarshal(data, pointer)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// fromJSON returns what decoding into an interface gives for the value that a JSON text describes.
func fromJSON(t *testing.T, text []byte) (v any) {
	d := json.NewDecoder(strings.NewReader(string(text)))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return withExactNumbers(v)
}

func withExactNumbers(v any) any {
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = withExactNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withExactNumbers(v[key])
		}
	case json.Number:
		switch n, whole := new(big.Int).SetString(string(v), 10); {
		case !whole:
			f, _ := v.Float64()
			return f
		case n.IsInt64():
			return n.Int64()
		case n.IsUint64():
			return n.Uint64()
		default:
			return n
		}
	}
	return v
}

// passesVector reads data as want: into an interface, into want's own type, as a raw value, and once it is written anew.
func (s subject) passesVector(t *testing.T, data []byte, want any) {
	t.Helper()
	s.readsAny(t, data, want)
	if want != nil {
		s.reads(t, data, want)
	}
	raw := s.raw(nil)
	if err := s.codec().Unmarshal(data, raw); err != nil {
		t.Errorf("%x as a RawMessage: %v", data, err)
	}
	s.writes(t, raw, data)
	s.readsAny(t, s.marshal(t, want), want)
	s.readsAny(t, s.canonical().marshal(t, raw), want)
	s.readsAny(t, s.with(options{Indefinite: true}).marshal(t, raw), want)
	s.reads(t, s.object("skipped", encoded(data), "N", 1), fixture.Record{N: 1})
	for n := range data {
		s.cannotRead(t, data[:n], new(any), kiln.KindSyntax)
	}
}

var diagnostics = map[string]any{
	"Infinity": math.Inf(1), "-Infinity": math.Inf(-1), "NaN": math.NaN(),
	"undefined": cbor.Undefined, "simple(16)": cbor.SimpleValue(16), "simple(255)": cbor.SimpleValue(255),
	`0("2013-03-21T20:04:00Z")`:    time.Unix(1363896240, 0),
	"1(1363896240)":                time.Unix(1363896240, 0),
	"1(1363896240.5)":              time.Unix(1363896240, 5e8),
	"23(h'01020304')":              cbor.Tag{Number: 23, Content: []byte{1, 2, 3, 4}},
	"24(h'6449455446')":            cbor.Tag{Number: 24, Content: []byte("dIETF")},
	`32("http://www.example.com")`: cbor.Tag{Number: 32, Content: "http://www.example.com"},
	"h''":                          []byte{},
	"h'01020304'":                  []byte{1, 2, 3, 4},
	"{1: 2, 3: 4}":                 map[any]any{int64(1): int64(2), int64(3): int64(4)},
	"(_ h'0102', h'030405')":       []byte{1, 2, 3, 4, 5},
}

// passesCanonically checks that a vector in preferred form is what Canonical writes.
func passesCanonically(t *testing.T, data []byte, v any) {
	t.Helper()
	inCBOR.canonical().writes(t, cbor.RawMessage(data), data)
	if _, isTime := v.(time.Time); !isTime { // which has several forms
		inCBOR.canonical().writes(t, v, data)
	}
}

func TestCBORAppendixA(t *testing.T) {
	var vectors []struct {
		Hex, Diagnostic string
		Roundtrip       bool
		Decoded         json.RawMessage
	}
	loadVectors(t, shareddata.Path(t, "cbor/appendix_a.json"), json.Unmarshal, &vectors)
	if len(vectors) != 82 {
		t.Fatalf("%d vectors", len(vectors))
	}
	for _, v := range vectors {
		data, want := unhex(v.Hex), diagnostics[v.Diagnostic]
		if v.Hex == "f818" { // well formed only by RFC 7049
			refusesCBOR(t, data)
			continue
		}
		if v.Decoded != nil {
			want = fromJSON(t, v.Decoded)
		}
		inCBOR.passesVector(t, data, want)
		if v.Roundtrip {
			passesCanonically(t, data, want)
		}
	}
}

func refusesCBOR(t *testing.T, data encoded) {
	t.Helper()
	for _, s := range []subject{inCBOR, inCBOR.reflecting()} {
		for _, pointer := range []any{
			new(any), new(cbor.RawMessage), new(cbor.Tag), new(int), new(float64), new(string), new([]byte), new([]int), new([2]int),
			new(map[int]int), new(time.Time), new(big.Int), new(fixture.Record), new(fixture.NestedList), new(fixture.NestedMap),
		} {
			s.cannotRead(t, data, pointer, kiln.KindSyntax)
		}
	}
	inCBOR.cannotWrite(t, cbor.RawMessage(data), kiln.KindUnsupported)
}

func TestCBORAppendixF(t *testing.T) {
	var vectors []struct{ Hex string }
	loadVectors(t, shareddata.Path(t, "cbor/appendix_f.json"), json.Unmarshal, &vectors)
	if len(vectors) != 94 {
		t.Fatalf("%d vectors", len(vectors))
	}
	for _, v := range vectors {
		refusesCBOR(t, unhex(v.Hex))
	}
}

func TestCBORWorkingGroupVectors(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(shareddata.Path(t, "cbor/cbor-wg"), "*", "*.cbor"))
	count := 0
	for _, path := range files {
		var file struct {
			Tests []struct {
				Encoded   []byte `cbor:"encoded"`
				Decoded   any    `cbor:"decoded"`
				Roundtrip *bool  `cbor:"roundtrip"`
			} `cbor:"tests"`
		}
		loadVectors(t, path, cbor.Unmarshal, &file)
		for _, v := range file.Tests {
			count++
			if filepath.Base(path) == "bad.cbor" {
				refusesCBOR(t, v.Encoded)
			} else if inCBOR.passesVector(t, v.Encoded, v.Decoded); v.Roundtrip == nil || *v.Roundtrip {
				passesCanonically(t, v.Encoded, v.Decoded)
			}
		}
	}
	if count != 81+47 {
		t.Errorf("%d vectors", count)
	}
}
