package stress

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	packformat "github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/guard"
)

// A reading is what decoding gave.
type reading struct {
	pointer any
	err     error
}

func (f format) read(t *testing.T, data []byte, typ reflect.Type) (r reading) {
	r.pointer = reflect.New(typ).Interface()
	if fault := guard.Try(func() { r.err = f.Unmarshal(data, r.pointer) }); fault != nil {
		t.Helper()
		t.Fatalf("%s: %d bytes into %v: %s\n%q", f.name, len(data), typ, fault, bytes.TrimLeft(data, " "))
	}
	return r
}

func (f format) expectSame(t *testing.T, data []byte, got, want reading) {
	if fmt.Sprint(got.err) != fmt.Sprint(want.err) || !f.sameValue(got.pointer, want.pointer) {
		t.Helper()
		t.Fatalf("%s: %q\n got %+v, %v\nwant %+v, %v", f.name, bytes.TrimLeft(data, " "), got.pointer, got.err, want.pointer, want.err)
	}
}

// sameValue falls back on the encodings, for values that hold NaN or have pointers as keys.
func (f format) sameValue(a, b any) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	data, _ := f.Marshal(a)
	return len(data) > 0 && f.outputOf(b).matches(data)
}

// checkShortAndLong cuts up to some bytes off an input, and off a longer one that ends in it. A decoder may read a short input from a copy.
func (f format) checkShortAndLong(t *testing.T, area guard.Area, data []byte, cut int, typ reflect.Type) {
	t.Helper()
	f.checkCuts(t, area, data, len(data)-cut, typ)
	var long []byte
	switch {
	case strings.Contains(f.name, "+For") && f.packed != nil, f.engineTags == inCSV.engineTags, f.engineTags == inFixed.engineTags:
		return
	case f.packed != nil:
		long = f.packed.AppendHead(nil, packformat.MapLead, 2)
		for _, text := range []string{"Padding", padding, "V"} {
			long = packformat.AppendText(f.packed, long, packformat.StringLead, text)
		}
		typ = reflect.StructOf([]reflect.StructField{{Name: "V", Type: typ}})
	default:
		long = bytes.Repeat([]byte(" "), ample)
	}
	f.checkCuts(t, area, append(long, data...), len(long)+len(data)-cut, typ)
}

// checkCuts decodes an input, cut off at each length from least on, against a protected page. The result must be
// that of a slice whose spare capacity holds the rest of the input, which a decoder that looked there would take.
func (f format) checkCuts(t *testing.T, area guard.Area, data []byte, least int, typ reflect.Type) {
	t.Helper()
	for n := len(data); n >= least; n -= thinning()/4 + 1 + (len(data)-least)/400 {
		f.expectSame(t, data[:n], f.read(t, guard.Holding(area.Last(n), data), typ), f.read(t, data[:n], typ))
	}
}

// checkAlignments decodes an input at every distance up to 32 bytes from a protected page, among bytes that would change it.
func (f format) checkAlignments(t *testing.T, area guard.Area, data []byte, typ reflect.Type) {
	t.Helper()
	want := f.read(t, data, typ)
	for gap := range 33 {
		surroundings := slices.Repeat([]byte{`1"\,}`[gap%5]}, gap)
		first, last := area.First(gap+len(data)), area.Last(len(data)+gap)
		copy(first, surroundings)
		copy(last[len(data):], surroundings)
		for _, input := range [][]byte{first[gap:], last[:len(data)]} {
			f.expectSame(t, data, f.read(t, guard.Holding(input, data), typ), want)
		}
	}
}

func TestUnmarshalBesideProtectedPages(t *testing.T) {
	forFixtures(t, func(t *testing.T, f format, typ reflect.Type, seed uint64) {
		area, v := guard.New(t, areaSize), f.random(typ, seed)
		if seed%3 == 0 {
			widen(v, textOf(textUnits[seed/3%uint64(len(textUnits))], int(seed%41)))
		}
		data, err := f.Marshal(v)
		if err != nil {
			return
		}
		f.checkShortAndLong(t, area, data, len(data), typ)
		f.checkAlignments(t, area, data, typ)
	})
}

func TestUnmarshalOfEveryStyleBesideProtectedPages(t *testing.T) {
	area := guard.New(t, areaSize)
	for _, f := range allFormats {
		for n, style := range styles {
			f, typ := f.with(style), f.types[n]
			data := f.marshal(t, f.random(typ, uint64(2*n)))
			// The other types meet unknown members, and values that do not fit.
			for _, typ := range []reflect.Type{typ, f.types[n+1], reflect.TypeFor[any]()} {
				f.checkShortAndLong(t, area, data, len(data), typ)
			}
		}
	}
}

func TestUnmarshalOfTextThatEndsAtAProtectedPage(t *testing.T) {
	area := guard.New(t, areaSize)
	for _, f := range onBothPaths(allFormats...) {
		for _, unit := range textUnits {
			for size := 0; size < 140; size += thinning() + size/70*6 {
				for _, v := range f.holdersOf([]byte(textOf(unit, size))) {
					data, _ := f.Marshal(v)
					f.checkShortAndLong(t, area, data, 0, reflect.TypeOf(v).Elem())
				}
			}
		}
	}
}
