package stress

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/layouts"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/fixture/rows"
	"github.com/kiln/kiln/internal/test/fixture/runs"
	"github.com/kiln/kiln/internal/test/guard"
	"github.com/kiln/kiln/internal/test/rounds"
)

const (
	// ample is more than any encoder wants free, beyond its output, to write straight into dst.
	ample = 1400
	// areaSize holds any buffer of these tests.
	areaSize = 1 << 20
	// kept is what dst holds already. An encoder might take its last byte for one of its own, and replace it.
	kept = "what dst holds already,"
)

// checkAppend appends to a buffer that holds prefix, and has the rest as spare capacity.
func (f format) checkAppend(t *testing.T, buffer []byte, prefix string, v any, want *output) {
	dst := buffer[:copy(buffer, prefix)]
	var got []byte
	var err error
	var problem string
	switch fault := guard.Try(func() { got, err = f.Append(dst, v) }); {
	case fault != nil:
		problem = fmt.Sprintf("%s", fault)
	case string(dst) != prefix:
		problem = fmt.Sprintf("dst became %q", dst)
	case (err == nil) != (want.err == nil):
		problem = fmt.Sprintf("got the error %v, want %v", err, want.err)
	case len(got) < len(prefix) || string(got[:len(prefix)]) != prefix || !want.matches(got[len(prefix):]):
		problem = fmt.Sprintf("\n got %.3000q\nwant %.3000q", got, prefix+string(want.data))
	default:
		clear(buffer[len(prefix):min(len(buffer), len(got))]) // or the next call could pass by writing nothing
		return
	}
	t.Helper()
	t.Fatalf("%s: Append of %T, %d bytes, with %d to spare: %s", f.name, v, len(want.data), len(buffer)-len(prefix), problem)
}

// sweep appends a value with every spare capacity from least on, up to a protected page. It
// takes every step where the output is short, and as many, evenly spread, where it is long.
func (f format) sweep(t *testing.T, area guard.Area, v any, least, beyond int) {
	t.Helper()
	want := f.outputOf(v)
	most := len(want.data) + beyond
	if want.err != nil {
		most = least + 8
	}
	for spare := least; spare <= most; spare += thinning()/4 + 1 + (most-least)/2500 {
		f.checkAppend(t, area.Last(len(kept)+spare), kept, v, want)
	}
	for _, spare := range []int{0, 1, len(want.data), len(want.data) + ample} {
		f.checkAppend(t, area.First(spare), "", v, want)
	}
}

// sweepAll has the end of dst fall on every byte of a value, both where dst is short and where it is long.
func (f format) sweepAll(t *testing.T, area guard.Area, v any) {
	t.Helper()
	f.sweep(t, area, v, 0, 80)
	if padded, ok := f.afterPadding(v); ok {
		f.sweep(t, area, padded, ample, ample/2)
	} else {
		f.sweep(t, area, v, ample/2, ample)
	}
}

var padding = strings.Repeat("p", ample)

// afterPadding returns a value that is written as at least ample bytes and then v.
func (f format) afterPadding(v any) (padded any, ok bool) {
	switch {
	case strings.Contains(f.name, "+For"):
		return nil, false
	case f.engineTags != inCSV.engineTags && f.engineTags != inFixed.engineTags:
		return &[]any{padding, v}, true
	}
	value := reflect.ValueOf(v).Elem()
	list := reflect.Zero(reflect.SliceOf(value.Type()))
	if value.Kind() == reflect.Slice {
		list = reflect.Zero(value.Type())
	}
	for range 200 {
		if value.Kind() == reflect.Slice {
			list = reflect.AppendSlice(list, value)
		} else {
			list = reflect.Append(list, value)
		}
		if data, _ := f.Marshal(list.Interface()); len(data) > ample {
			return list.Interface(), true
		}
	}
	return nil, false
}

// forFixtures runs a test on each type of each format, with a seed of its own.
func forFixtures(t *testing.T, test func(t *testing.T, f format, typ reflect.Type, seed uint64)) {
	for n, f := range append(onBothPaths(allFormats...), codecs()...) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			for round := range rounds.Of(1) {
				for i, typ := range f.types {
					if f.takesTurn(i+n/2, len(f.types) > 1) {
						test(t, f, typ, uint64(round<<20+n<<10+i))
					}
				}
			}
		})
	}
}

func TestAppendWithEverySpareCapacity(t *testing.T) {
	forFixtures(t, func(t *testing.T, f format, typ reflect.Type, seed uint64) {
		v := f.random(typ, seed)
		if seed%3 != 0 {
			widen(v, textOf(textUnits[seed/3%uint64(len(textUnits))], []int{7, 15, 16, 31, 32, 40}[seed/5%6]))
		}
		f.sweepAll(t, guard.New(t, areaSize), v)
	})
}

func TestAppendOfTheLongestRuns(t *testing.T) {
	area := guard.New(t, areaSize)
	for i, f := range selfDescribing {
		for n, text := range []string{textOf("a", 16), textOf("a", 24), textOf("a", 32), textOf("a", 33), textOf("\x01", 24), textOf("é", 32)} {
			for k, typ := range runs.Types {
				if f.takesTurn(i+n+k, true) {
					padded, _ := f.afterPadding(widen(f.random(typ, 0), text))
					f.sweep(t, area, padded, ample, ample/2)
				}
			}
		}
	}
}

// styles change how a value is written.
var styles = []settings{
	{}, {"Indent": " ", "ToArray": true, "CRLF": true}, {"Canonical": true, "NoEscapeHTML": true, "Verbatim": true},
	{"Canonical": true, "Symbols": true, "NilAsEmpty": true, "Separator": ';'}, {"Indefinite": true, "NoHeader": true},
}

func TestAppendInEveryStyle(t *testing.T) {
	area := guard.New(t, areaSize)
	for _, f := range allFormats {
		for n, style := range styles[1:] {
			if styled := f.with(style); styled.name != f.name {
				styled.sweepAll(t, area, widen(f.random(f.types[n], uint64(2*n)), "text"))
			}
		}
	}
}

// The ends of containers are written without a check for room.
func TestAppendOfDeepValues(t *testing.T) {
	var list fixture.NestedList
	var linked *fixture.Linked
	var mixed *markup.Mixed
	for range 700 {
		list, linked, mixed = fixture.NestedList{list}, &fixture.Linked{Next: linked}, &markup.Mixed{Child: mixed}
	}
	area := guard.New(t, areaSize)
	for f, values := range map[*format][]any{&inJSON: {&list, linked}, &inCBOR: {&list, linked}, &inXML: {mixed}} {
		for _, v := range values {
			want := f.outputOf(v)
			for spare := 0; spare < len(want.data)+ample; spare += 13 * thinning() {
				f.checkAppend(t, area.Last(len(kept)+spare), kept, v, want)
			}
		}
	}
}

// holdersOf returns values that have a text in each kind of place.
func (f format) holdersOf(text []byte) []any {
	s := mem.String(text)
	switch f.engineTags {
	case inCSV.engineTags:
		return []any{&[]rows.Words{{A: s, C: s}}, &[]rows.Styled{{Data: text}}, &[]rows.Open{{Rest: map[string]string{s: s}}}}
	case inXML.engineTags:
		return []any{&markup.Scalars{String: s, Bytes: text}, &markup.ScalarAttrs{String: s, Bytes: text}, &markup.Mixed{Text: s, Comment: s, Data: s}}
	case inFixed.engineTags:
		return []any{&layouts.Frame{Topic: s, Payload: text}}
	}
	return []any{
		&s, &text, &fixture.Record{S: s}, &fixture.Bytes{Plain: text},
		&fixture.Order{Note: s, Items: []fixture.Item{{Name: s, Tags: []string{s, s}}}, Labels: map[string]string{s: s}},
		&fixture.Holder{V: map[string]any{s: []any{s}}},
	}
}

func TestAppendOfTextBesideProtectedPages(t *testing.T) {
	source, area := guard.New(t, 0), guard.New(t, areaSize)
	for _, f := range onBothPaths(allFormats...) {
		for _, unit := range append([]string{"\xff", "\xe2\x80"}, textUnits...) {
			for size := 0; size < 140; size += thinning() + size/70*6 {
				text := textOf(unit, size)
				for n, v := range f.holdersOf([]byte(text)) {
					want := f.outputOf(v)
					for _, side := range guard.Sides {
						guarded := f.holdersOf(guard.Holding(side(source, size), text))[n]
						f.checkAppend(t, area.Last(len(want.data)+ample*(size%2)), "", guarded, want)
					}
				}
			}
		}
	}
}

var flatLists = []any{[]bool{}, []int{}, []int8{}, []int16{}, []int32{}, []int64{}, []uint16{}, []uint32{}, []uint64{}, []float32{}, []float64{}}

// Lists are written many elements at a time, with one check for room.
func TestAppendOfLongLists(t *testing.T) {
	area := guard.New(t, areaSize)
	for n, list := range append([]any{[]string{}, [][2]float64{}, [][]int{}}, flatLists...) {
		long := reflect.MakeSlice(reflect.TypeOf(list), 300, 300)
		widen(long.Interface(), textOf("a", 24))
		for i, f := range selfDescribing {
			if f.takesTurn(n+i, true) {
				for _, v := range listHolders(long) {
					f.sweep(t, area, v, ample/2, ample/2)
				}
			}
		}
	}
}

func TestAppendOfListsBesideProtectedPages(t *testing.T) {
	source, area := guard.New(t, 0), guard.New(t, areaSize)
	for _, list := range flatLists {
		element := reflect.TypeOf(list).Elem()
		for n := 1; n < 40; n++ {
			for _, side := range guard.Sides {
				buffer := side(source, n*int(element.Size()))
				clear(buffer)
				guarded, plain := reflect.SliceAt(element, reflect.ValueOf(buffer).UnsafePointer(), n), reflect.MakeSlice(reflect.TypeOf(list), n, n)
				reflect.Copy(guarded, reflect.ValueOf(widen(plain.Interface(), "")))
				for _, f := range append([]format{inFixed}, selfDescribing...) {
					for place, v := range listHolders(guarded) {
						f.checkAppend(t, area.Last(2*ample), kept, v, f.outputOf(listHolders(plain)[place]))
					}
				}
			}
		}
	}
}

// listHolders returns a list alone, and in every field of generated code that can hold it.
func listHolders(list reflect.Value) []any {
	holder := new(fixture.Slices)
	for _, field := range reflect.ValueOf(holder).Elem().Fields() {
		if field.Type() == list.Type() {
			field.Set(list)
		}
	}
	return []any{list.Interface(), holder}
}
