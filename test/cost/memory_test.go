package cost_test

import (
	"fmt"
	"math/bits"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/fixed"
	"github.com/kiln/kiln/internal/test/fixture/heavy"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/xml"
)

var oneMiB = kiln.Limits{MaxMemory: 1 << 20}

// expectStopsNearOneMiB allows for the working space that a call leaves to the next one.
func expectStopsNearOneMiB(t *testing.T, what string, o options, data []byte, v any) {
	t.Helper()
	if allocated, err := cost(o, data, v); kindOf(err) != kiln.KindLimit || allocated > 4<<20 {
		t.Errorf("%s: allocated %d KiB, and got %.200v", what, allocated>>10, err)
	}
}

func TestAllThatIsAllocatedCounts(t *testing.T) {
	const many = 60_000 * 64 / bits.UintSize // of which an interface each stays within the limit
	totals, names := map[string]int{}, map[int]string{}
	for n := range many / 2 {
		totals[strconv.Itoa(n)], names[n] = n, ""
	}
	cases := map[string]members{
		"a long string":     {"text": strings.Repeat("x", 6<<20)},
		"escapes":           {"text": strings.Repeat("\n", 6<<20)},
		"a long key":        {"totals": members{strings.Repeat("x", 6<<20): 1}},
		"short strings":     {"texts": slices.Repeat([]string{strings.Repeat("x", 500)}, 12_000)},
		"boxed numbers":     {"any": slices.Repeat([]any{1000.5}, many)},
		"boxed strings":     {"any": slices.Repeat([]any{"x"}, many)},
		"boxed slices":      {"any": slices.Repeat([]any{[]any{nil}}, many/2)},
		"a map's growth":    {"totals": totals},
		"integer keys":      {"names": names},
		"elements' methods": {"counts": make([]heavy.Count, 3*many)},
	}
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		f.limits = oneMiB
		for what, v := range cases {
			expectStopsNearOneMiB(t, what, f.options(), f.marshal(t, v), new(heavy.Form))
		}
		f.unmarshal(t, f.marshal(t, members{"skipped": strings.Repeat("x", 2<<20), "text": strings.Repeat("x", 900<<10)}), new(heavy.Form))

		f.limits.MaxMemory = 10
		if err := f.options().Unmarshal(f.marshal(t, members{"text": "eleven long"}), new(heavy.Form)); kindOf(err) != kiln.KindLimit {
			t.Errorf("a short string under a lower limit: got %v", err)
		}
	})
}

func TestWhatOnlyOneFormatHasCountsToo(t *testing.T) {
	const longSymbol = "\xb6\x01\x00\x01\x86\xa0"
	text := strings.Repeat("x", 6<<20)
	var keys strings.Builder
	for n := range 200_000 {
		fmt.Fprintf(&keys, `"%d":0,`, n)
	}
	for _, c := range []struct {
		what    string
		options options
		data    string
		into    any
	}{
		{"tags", cbor.Options{Limits: oneMiB}, "\x99\x07\xd0" + strings.Repeat(strings.Repeat("\xc9", 1000)+"\x00", 2000), new(any)},
		{"chunks", cbor.Options{Limits: oneMiB}, "\x7f" + strings.Repeat("\x62xx", 2<<20) + "\xff", new(string)},
		{"a bignum", cbor.Options{Limits: oneMiB}, "\xc2\x5a\x00\x60\x00\x00" + text, new(any)},
		{"an extension", binc.Options{Limits: oneMiB}, "\xf2\x00\x60\x00\x00\x07" + text, new(any)},
		{"symbols, spelt out", binc.Options{Limits: oneMiB}, "\x60\xc9" + longSymbol + text[:100_000] + strings.Repeat("\xb0\x01", 200), new(binc.RawMessage)},
		{"a RawMessage", json.Options{Limits: oneMiB}, `"` + text + `"`, new(json.RawMessage)},
		{"a Number", json.Options{Limits: oneMiB}, strings.Repeat("1", 6<<20), new(json.Number)},
		{"invalid UTF-8", json.Options{Limits: oneMiB}, `"` + strings.Repeat("\xff", 900<<10) + `"`, new(string)},
		{"one key again and again", json.Options{Limits: oneMiB}, "{" + strings.Repeat(`"text":"`+text[:500]+`",`, 12_000) + `"int":1}`, new(heavy.Form)},
		{"the search for duplicate keys", json.Options{Limits: oneMiB, RejectDuplicateKeys: true}, "{" + keys.String() + `"":0}`, new(struct{})},
		{"XML text", xml.Options{Limits: oneMiB}, "<a>" + text + "</a>", new(string)},
		{"XML text with escapes", xml.Options{Limits: oneMiB}, "<a>" + strings.Repeat("<![CDATA[xxxxxxxx]]>&lt;", 600_000) + "</a>", new(string)},
		{"XML elements", xml.Options{Limits: oneMiB}, "<a>" + strings.Repeat("<N/>", 120_000) + "</a>", new(struct{ N []int64 })},
		{"a fixed string", fixed.Options{Limits: oneMiB}, "\x00\x60\x00\x00" + text, new(struct {
			S string `kiln:",len=u32"`
		})},
	} {
		expectStopsNearOneMiB(t, c.what, c.options, []byte(c.data), c.into)
	}
}

func TestTimesShareTheirZones(t *testing.T) {
	const count = 20_000
	want := time.Date(2024, 3, 9, 10, 11, 12, 0, time.FixedZone("", 5*3600+1800))
	onBothPaths(t, []string{"json", "cbor"}, func(t *testing.T, f format) {
		var got []time.Time
		allocated, err := cost(f.options(), f.marshal(t, slices.Repeat([]string{want.Format(time.RFC3339)}, count)), &got)
		if err != nil || len(got) != count || got[count-1].String() != want.String() || allocated > 150*count {
			t.Errorf("allocated %d bytes for each of %d times, %v", allocated/count, len(got), err)
		}
	})
}

// Past the working space that is kept, slices and maps are gathered in chunks.
func TestLongCollectionsComeOutWhole(t *testing.T) {
	want := heavy.Form{People: make([]heavy.Person, 600_000), Totals: map[string]int{}}
	for n := range want.People {
		want.People[n].Age = n
	}
	for n := range 50_000 {
		want.Totals[strconv.Itoa(n)] = n
	}
	onBothPaths(t, []string{"json"}, func(t *testing.T, f format) {
		var got heavy.Form
		allocated, err := cost(f.options(), f.marshal(t, struct{ People, Totals any }{want.People, want.Totals}), &got)
		if err != nil || !slices.Equal(got.People, want.People) || !reflect.DeepEqual(got.Totals, want.Totals) {
			t.Errorf("got %d people and %d totals, %v", len(got.People), len(got.Totals), err)
		}
		if size := len(want.People) * int(reflect.TypeFor[heavy.Person]().Size()); allocated > 2*size+24<<20 {
			t.Errorf("allocated %d KiB for a slice of %d", allocated>>10, size>>10)
		}
	})
}

func liveHeap() int {
	fuzzing.EmptyPools()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// held returns how much memory a part of a decoded form keeps alive.
func held(t *testing.T, f format, data []byte, part func(*heavy.Form) any) int {
	t.Helper()
	form := new(heavy.Form)
	f.unmarshal(t, data, form)
	kept := part(form)
	with := liveHeap()
	runtime.KeepAlive(kept)
	return with - liveHeap()
}

func TestAKeptValueHoldsLittleElse(t *testing.T) {
	huge, large := strings.Repeat("x", 4<<20), strings.Repeat("x", 100<<10)
	groups := append(slices.Repeat([][]string{{"a"}}, 100), []string{huge})
	var teams [][]heavy.Person
	var nested []any
	for range 100 {
		teams = append(teams, []heavy.Person{{Name: large}})
		nested = append(nested, []any{[]any{"a"}, []any{large}, members{"k": []any{"a"}}})
	}
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		for _, f.shareBlocks = range []bool{false, true} {
			for what, size := range map[string]int{
				"before a huge one": held(t, f, f.marshal(t, members{"groups": groups}), func(form *heavy.Form) any { return form.Groups[99] }),
				"among large ones":  held(t, f, f.marshal(t, members{"teams": teams}), func(form *heavy.Form) any { return form.Teams[70] }),
				"in an interface":   held(t, f, f.marshal(t, members{"any": nested}), func(form *heavy.Form) any { return form.Any.([]any)[70].([]any)[0] }),
			} {
				if size > 1<<20 {
					t.Errorf("a slice %s, with ShareBlocks %t, holds %d KiB", what, f.shareBlocks, size>>10)
				}
			}
		}
	})
}

// Slices that are moved out of their blocks keep their elements.
func TestSlicesSurviveTheEndsOfEpochs(t *testing.T) {
	var want heavy.Form
	for n := range 3000 {
		text := strings.Repeat(strconv.Itoa(n), n%400)
		want.Groups = append(want.Groups, []string{"a", text, "z"})
		want.Teams = append(want.Teams, slices.Repeat([]heavy.Person{{Name: text, Age: n}}, 1+n%3))
	}
	onBothPaths(t, allFormats, func(t *testing.T, f format) {
		data := f.marshal(t, members{"groups": want.Groups, "teams": want.Teams})
		for _, f.shareBlocks = range []bool{false, false, true, true} { // the second call goes by the first
			var got heavy.Form
			f.unmarshal(t, data, &got)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("with ShareBlocks %t, the value has changed", f.shareBlocks)
			}
		}
	})
}

// At 120 KB for each level, the stack would pass the bound that is set here, which ends the process.
func TestLargeValuesTakeLittleStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	const depth = 150
	onBothPaths(t, []string{"json", "cbor"}, func(t *testing.T, f format) {
		for name, wrap := range map[string]func(any) any{
			"named":    func(v any) any { return members{"k": v} },
			"numbered": func(v any) any { return map[int]any{1: v} },
			"optional": func(v any) any { return members{"k": v} },
			"checked":  func(v any) any { return members{"k": members{"count": "1", "tree": v}} },
			"listed":   func(v any) any { return []any{v} },
			"other":    func(v any) any { return v },
		} {
			var want any = members{}
			for range depth {
				want = members{name: wrap(want)}
			}
			tree := new(heavy.Tree)
			f.unmarshal(t, f.marshal(t, want), tree)
			var got any
			f.unmarshal(t, f.marshal(t, tree), &got)
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s: got %.100v", name, fmt.Sprint(got))
			}
		}
	})
}
