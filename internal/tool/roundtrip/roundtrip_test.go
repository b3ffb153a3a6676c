package roundtrip

import (
	"encoding/json"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
)

type record struct {
	Next   *record
	Count  *int
	Items  []item
	ByName map[string]int
	ByDay  map[time.Time]int
	Any    any
	Opt    kiln.Opt[int]
	Big    *big.Float
	Raw    json.RawMessage
	hidden date
}

type item struct{ Name string }

type date time.Time

func TestCompare(t *testing.T) {
	noon := time.Date(2025, 1, 1, 12, 0, 0, 0, time.UTC)
	elsewhere := noon.In(time.FixedZone("", 3600))
	ring := func() *record { r := new(record); r.Next = r; return r }
	for _, c := range []struct {
		want, got record
		result    string
	}{
		{record{Next: ring(), Any: math.NaN()}, record{Next: ring(), Any: math.NaN()}, ""},
		{record{Big: big.NewFloat(1.5)}, record{Big: big.NewFloat(1.5).SetPrec(200)}, ""},
		{record{Raw: []byte("[ 1 ]")}, record{Raw: []byte("[1]")}, ""},
		{record{Items: []item{}}, record{}, NilForEmpty},
		{record{}, record{ByName: map[string]int{}}, NilForEmpty},
		{record{hidden: date(noon)}, record{hidden: date(elsewhere)}, OtherZone},
		{record{ByDay: map[time.Time]int{noon: 1}}, record{ByDay: map[time.Time]int{elsewhere: 1}}, OtherZone},
		{record{Any: 3.0}, record{Any: uint8(3)}, OtherNumber},

		{record{Count: new(0)}, record{}, "0 comes back as nil at Count"},
		{record{Items: []item{{}, {"a\n"}}}, record{Items: []item{{}, {}}}, `"a\n" comes back as "" at Items[1].Name`},
		{record{Items: []item{{}}}, record{}, "a list of 1 comes back as a list of 0 at Items"},
		{record{ByName: map[string]int{"a": 1, "b": 2}}, record{ByName: map[string]int{"c": 1, "b": 3}}, "1 comes back as nothing at ByName.a"},
		{record{Any: int64(1<<53 + 1)}, record{Any: float64(1 << 53)}, "9007199254740993 (int64) comes back as 9.007199254740992e+15 (float64) at Any"},
		{record{Any: "x"}, record{}, `"x" comes back as nil at Any`},
		{record{Opt: kiln.Null[int]()}, record{}, "null comes back as absent at Opt"},
		{record{Opt: kiln.Some(1)}, record{Opt: kiln.Some(2)}, "1 comes back as 2 at Opt"},
		{record{hidden: date(noon.Add(1))}, record{hidden: date(noon)}, "2025-01-01T12:00:00.000000001Z comes back as 2025-01-01T12:00:00Z at hidden"},
	} {
		changes, loss := Compare(&c.want, &c.got)
		result := strings.Join(changes, "; ")
		if loss != nil {
			result = loss.Error()
		}
		if result != c.result || (loss != nil) != strings.Contains(c.result, "comes back") {
			t.Errorf("got %q (%v), want %q", changes, loss, c.result)
		}
	}
}
