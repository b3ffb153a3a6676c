package stress

import (
	"math"
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/guard"
)

// FuzzAppend holds generated code against the engine, on values that hold the
// fuzzer's text and number, and on a dst that ends at a protected page.
func FuzzAppend(f *testing.F) {
	for n, in := range allFormats {
		for i := n % 3; i < len(in.types); i += 3 {
			f.Add(uint8(n), uint8(i), uint8(0), uint64(i), textOf(textUnits[i%len(textUnits)], i%70), uint64(1)<<(i%64), uint16(i*37))
		}
	}
	source, area := guard.New(f, math.MaxUint16), guard.New(f, areaSize)
	f.Fuzz(func(t *testing.T, which, kind, style uint8, seed uint64, text string, number uint64, spare uint16) {
		in := allFormats[int(which)%len(allFormats)].with(styles[int(style)%len(styles)])
		text = text[:min(len(text), 5000)]
		v := in.random(in.types[int(kind)%len(in.types)], seed)
		plant(v, mem.String(guard.Holding(source.Last(len(text)), text)), number)
		values := []any{v}
		if padded, ok := in.afterPadding(v); ok {
			values = append(values, padded)
		}
		for _, v := range values {
			want := in.onEngine().outputOf(v)
			room := int(spare) % (min(len(want.data), math.MaxUint16) + ample)
			for _, in := range onBothPaths(in) {
				in.checkAppend(t, area.Last(len(kept)+room), kept, v, want)
			}
			fuzzing.Record(t, want.counts, want.err == nil)
			if !want.unordered {
				fuzzing.Record(t, want.data)
			}
		}
	})
}

// plant gives the strings and bytes of a value a text, and its numbers a bit pattern.
func plant(pointer any, text string, bits uint64) {
	walk(reflect.ValueOf(pointer), func(v reflect.Value) {
		switch {
		case reflect.PointerTo(v.Type()).NumMethod() > 0:
		case v.Kind() == reflect.String:
			v.SetString(text)
		case v.Type() == reflect.TypeFor[[]byte]():
			v.SetBytes([]byte(text))
		case v.CanInt():
			v.SetInt(int64(bits))
		case v.CanUint():
			v.SetUint(bits)
		case v.CanFloat():
			v.SetFloat(math.Float64frombits(bits))
		}
	})
}
