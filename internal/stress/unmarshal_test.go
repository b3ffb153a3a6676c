package stress

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/guard"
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

// lengthen returns an input of the same meaning that is too long to be read from a copy, or nil if the format has none.
func (f format) lengthen(data []byte) []byte {
	if f.engineTags != inJSON.engineTags && f.engineTags != inXML.engineTags {
		return nil
	}
	return append(bytes.Repeat([]byte(" "), ample), data...)
}

// checkCuts decodes an input, cut off at each length from least on, against a protected page. The result must be
// that of a slice whose spare capacity holds the rest of the input, which a decoder that looked there would take.
func (f format) checkCuts(t *testing.T, area guard.Area, data []byte, least int, typ reflect.Type) {
	t.Helper()
	for n := len(data); n >= least; n -= thinning()/4 + 1 + (len(data)-least)/600 {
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
		f.checkCuts(t, area, data, 0, typ)
		f.checkAlignments(t, area, data, typ)
		if long := f.lengthen(data); long != nil {
			f.checkCuts(t, area, long, len(long)-len(data), typ)
		}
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
				f.checkCuts(t, area, data, 0, typ)
				if long := f.lengthen(data); long != nil {
					f.checkCuts(t, area, long, len(long)-len(data), typ)
				}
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
					f.checkCuts(t, area, data, len(data), reflect.TypeOf(v).Elem())
					if long := f.lengthen(data); long != nil {
						f.checkCuts(t, area, long, len(long), reflect.TypeOf(v).Elem())
					}
				}
			}
		}
	}
}
