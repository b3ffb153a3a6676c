package native

import (
	"math"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/stored"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

// Optioned shows the options that change the bytes.
//
//kiln:generate
type Optioned struct {
	Text   string
	Points []Point
	Level  Level
	Ratio  float64
	Counts map[string]int
	None   []int
}

// Times has one for each form that a format may choose.
//
//kiln:generate
type Times struct {
	All  []time.Time
	Zero *time.Time
}

// Foreign has what only the binary formats can hold.
//
//kiln:generate msgpack,cbor,binc,simple
type Foreign struct {
	Any    any
	Floats []float64
}

// Raw keeps a value as it was encoded.
//
//kiln:generate msgpack
type Raw struct{ Message msgpack.RawMessage }

func init() {
	v := &Optioned{"<&>", []Point{{1, 2}, {3, 4}}, 5, 1.5, map[string]int{"k": 1}, nil}
	stored.JSON("no_escape_html", v, json.Options{NoEscapeHTML: true})
	stored.JSON("indent", v, json.Options{Prefix: " ", Indent: "\t"})
	stored.JSON("nil_as_empty", &Optioned{}, json.Options{NilAsEmpty: true}).ReadsAs(&Optioned{Points: []Point{}, Counts: map[string]int{}, None: []int{}})
	stored.CBOR("indefinite", v, cbor.Options{Indefinite: true})
	stored.Binc("symbols", v, binc.Options{Symbols: true})
	stored.Binc("symbols_repeated", &Foreign{Any: []any{map[string]any{"key": "a"}, map[string]any{"key": "b"}}}, binc.Options{Symbols: true})

	stored.MessagePack("to_array", v, msgpack.Options{ToArray: true})
	stored.CBOR("to_array", v, cbor.Options{ToArray: true})
	stored.Binc("to_array", v, binc.Options{ToArray: true})
	stored.Simple("to_array", v, simple.Options{ToArray: true})

	unsorted := &Optioned{Ratio: 1.5, Counts: map[string]int{"b": 1, "aa": 2, "a": 3}}
	stored.JSON("sorted", unsorted, json.Options{})
	stored.MessagePack("canonical", unsorted, msgpack.Options{Canonical: true})
	stored.CBOR("canonical", unsorted, cbor.Options{Canonical: true})
	stored.Binc("canonical", unsorted, binc.Options{Canonical: true})
	stored.Simple("canonical", unsorted, simple.Options{Canonical: true})

	extensions := []kiln.Extension{
		kiln.Ext(7, func(l Level) ([]byte, error) { return []byte{byte(l)}, nil }, func(b []byte) (Level, error) { return Level(append(b[:len(b):len(b)], 0)[0]), nil }),
		kiln.Ext(100, func(p Point) ([2]int, error) { return [2]int{p.X, p.Y}, nil }, func(a [2]int) (Point, error) { return Point{a[0], a[1]}, nil }),
	}
	stored.MessagePack("extensions", v, msgpack.Options{Extensions: extensions})
	stored.CBOR("extensions", v, cbor.Options{Extensions: extensions})
	stored.Binc("extensions", v, binc.Options{Extensions: extensions})
	stored.Simple("extensions", v, simple.Options{Extensions: extensions})
}

func init() {
	times := &Times{[]time.Time{time.Unix(1, 0).UTC(), moment, time.Date(1900, 1, 2, 3, 4, 5, 6, time.UTC), {}}, new(time.Time)}
	stored.JSON("times", times, json.Options{})
	stored.Packed("times", times)
	stored.Packed("times_far", &Times{All: []time.Time{time.Date(12000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(-5, 1, 1, 0, 0, 0, 1, time.UTC)}})

	zoned := &Times{All: []time.Time{moment.In(time.FixedZone("", -(3*60+17)*60))}}
	stored.JSON("times_zoned", zoned, json.Options{})
	stored.MessagePack("times_zoned", zoned, msgpack.Options{}).ReadsAs(&Times{All: []time.Time{moment}})
	stored.CBOR("times_zoned", zoned, cbor.Options{})
	stored.Binc("times_zoned", zoned, binc.Options{})
	stored.Simple("times_zoned", zoned, simple.Options{})
}

func init() {
	stored.Packed("foreign", &Foreign{
		[]any{int64(-1), uint64(math.MaxUint64), []byte{1}, moment, map[any]any{int64(1): "a"}, map[any]any{msgpack.BytesKey("k"): nil}},
		[]float64{math.Inf(1), math.Inf(-1), math.SmallestNonzeroFloat64},
	})
	unknown := &Foreign{Any: msgpack.Ext{Tag: 42, Data: []byte{1, 2, 3}}}
	stored.MessagePack("unknown_extension", unknown, msgpack.Options{})
	stored.Binc("unknown_extension", unknown, binc.Options{})
	stored.Simple("unknown_extension", unknown, simple.Options{})
	stored.CBOR("unknown_extension", &Foreign{Any: []any{cbor.Tag{Number: 32, Content: "u"}, cbor.Undefined, cbor.SimpleValue(16)}}, cbor.Options{})
	stored.MessagePack("raw", &Raw{msgpack.RawMessage{0x91, 0xcd, 0, 1}}, msgpack.Options{})
}
