package gocodec

import (
	"encoding/hex"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/interop/gocodec/shape"
)

// A use returns what a library makes of something, or "error".
type use func(t trial, l library) string

func writes(v any) use {
	return func(t trial, l library) string {
		data, err := l.encode(v)
		if err != nil {
			return "error"
		}
		return t.show(data)
	}
}

// reads takes JSON as it is, and other input in hexadecimal.
func reads(input string, destination func() any) use {
	return func(t trial, l library) string {
		data, v := []byte(input), destination()
		if t.format != "json" {
			data, _ = hex.DecodeString(input)
		}
		if err := l.decode(data, v); err != nil {
			return "error"
		}
		return dump(v)
	}
}

func into[T any]() any { return new(T) }

// Each row of the table in docs/codec.md that both libraries survive.
func TestDifferences(t *testing.T) {
	type emptyText struct {
		S string `codec:",omitempty"`
	}
	type symbolic struct{ Ab int }
	cutOff := func(_ trial, l library) string {
		p := shape.Point{X: 9}
		l.decode([]byte("\x82\xa1X\x01\xa1Y"), &p)
		return dump(p)
	}
	afterMismatch := func(_ trial, l library) string {
		var p shape.Point
		l.decode([]byte("\x82\xa1X\xc3\xa1Y\x02"), &p)
		return dump(p)
	}
	for _, c := range []struct {
		name, format string
		setting      setting
		use          use
		theirs, ours string
	}{
		{"big.Int", "msgpack", nil, writes(big.NewInt(5)), "80", "05"},
		{"a lost big.Int", "msgpack", nil, reads("80", into[big.Int]), "&{}", "&{}"},
		{"corrupt integers", "binc", nil, writes(int64(-math.MaxUint32)), "20ff", "23ffffffff"},
		{"negative zero", "binc", nil, writes(math.Copysign(0, -1)), "06", "3b0180"},
		{"a skipped symbol", "binc", nil, reads("76"+"457875b40102416290"+"b00191", into[symbolic]), "&{Ab:0}", "&{Ab:2}"},
		{"a split character", "cbor", setting{"IndefiniteLength": true}, writes("aaé"), "7f6161616161c361a9ff", "7f6161616162c3a9ff"},
		{
			"nanoseconds", "cbor", nil, reads("c0781e"+hex.EncodeToString([]byte("2023-11-14T22:13:20.123456789Z")), into[time.Time]),
			"&2023-11-14T22:13:20.123457Z", "&2023-11-14T22:13:20.123456789Z",
		},
		{"a tag that only labels", "cbor", nil, reads("d81c01", into[int]), "error", "&1"},
		{"a tag's depth", "cbor", setting{"MaxDepth": 2}, reads("81c100", into[[]time.Time]), "&{1970-01-01T00:00:00Z}", "error"},
		{"an old time", "msgpack", nil, reads("af010000000edce5e80000000000ffff", into[time.Time]), "error", "&2023-11-14T22:13:20Z"},
		{"overflow", "msgpack", nil, reads("cfffffffffffffffff", into[int64]), "&-1", "error"},
		{"another kind", "simple", nil, reads("0801", into[string]), `&""`, "error"},
		{"another kind", "json", nil, reads("true", into[int]), "&0", "error"},
		{"malformed JSON", "json", nil, reads(`{"X":1,"other":[1 2]}`, into[shape.Point]), "&{X:1 Y:0}", "error"},
		{"a long array", "msgpack", nil, reads("928080", into[[1]shape.Nothing]), "error", "&{{}}"},
		{"a held slice", "msgpack", nil, reads("a26162", func() any { return new(any([]byte{0})) }), "&[]uint8({97})", "&[]uint8({97 98})"},
		{"SliceElementReset", "msgpack", setting{"SliceElementReset": true}, reads("9101", func() any { return &[]any{int8(0)} }), "&{int8(1)}", "&{int64(1)}"},
		{"ValidateUnicode", "simple", setting{"ValidateUnicode": true}, reads("d901ff", into[string]), `&"\xff"`, "error"},
		{"an empty string", "msgpack", nil, writes(&emptyText{strings.Clone("a")[:0]}), "81a153a0", "80"},
		{"StringToRaw", "json", setting{"StringToRaw": true}, writes(&shape.Word{N: 3}), `"dzM="`, `"w3"`},
		{"TimeNotBuiltin", "json", setting{"TimeNotBuiltin": true}, writes([]any{time.Time{}}), "[null]", `["0001-01-01T00:00:00Z"]`},
		{"malformed input", "msgpack", nil, cutOff, "{X:1 Y:0}", "{X:9 Y:0}"},
		{"a mismatch", "msgpack", nil, afterMismatch, "{X:0 Y:0}", "{X:0 Y:2}"},
	} {
		theirs, ours, _ := libraries(c.format, c.setting)
		both := trial{t, c.format, c.setting, theirs, ours}
		if want, got := c.use(both, theirs), c.use(both, ours); want != c.theirs || got != c.ours {
			t.Errorf("%s: go-codec gave %s and Kiln %s, want %s and %s", c.name, want, got, c.theirs, c.ours)
		}
	}
}
