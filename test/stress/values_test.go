package stress

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/tool/randval"
)

// random returns a pointer to a new value, which is the same for the same seed.
func (f format) random(typ reflect.Type, seed uint64) any {
	filler, pointer := randval.New(seed), reflect.New(typ).Interface()
	filler.Size, filler.Dynamic, filler.Typical = 12, f.dynamic, seed%2 == 0
	filler.Fill(pointer)
	return pointer
}

// walk calls visit on every part of a value that can be set, outermost first. Map keys are not among those.
func walk(v reflect.Value, visit func(reflect.Value)) {
	if v.CanSet() {
		visit(v)
	}
	walkCopy := func(part reflect.Value) reflect.Value {
		settable := reflect.New(part.Type()).Elem()
		settable.Set(part)
		walk(settable, visit)
		return settable
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		walk(v.Elem(), visit)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() || field.Anonymous {
				walk(value, visit)
			}
		}
	case kind == reflect.Array, kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case kind == reflect.Interface && v.CanSet() && !v.IsNil():
		v.Set(walkCopy(v.Elem()))
	case kind == reflect.Map && v.CanSet():
		for _, key := range v.MapKeys() {
			v.SetMapIndex(key, walkCopy(v.MapIndex(key)))
		}
	}
}

// widen gives every number and time in a value its longest spelling, and every string a given text.
// An encoder that reserves room for several members at once is put to the test only by those.
func widen(pointer any, text string) any {
	walk(reflect.ValueOf(pointer), func(v reflect.Value) {
		switch {
		case v.Type() == reflect.TypeFor[time.Time]():
			v.Set(reflect.ValueOf(time.Date(9999, 12, 31, 1, 2, 3, 987654321, time.FixedZone("", -3600))))
		case reflect.PointerTo(v.Type()).NumMethod() > 0: // which may have a form of its own, as json.Number has
		case v.Kind() == reflect.String:
			v.SetString(text)
		case v.CanInt():
			v.SetInt(math.MinInt64 >> (64 - v.Type().Bits()))
		case v.CanUint():
			v.SetUint(math.MaxUint64)
		case v.Kind() == reflect.Float64:
			v.SetFloat(-0.0000012345678901234567)
		case v.Kind() == reflect.Float32:
			v.SetFloat(-1.2345678e20)
		}
	})
	return pointer
}

// textUnits are plain, of several bytes, and escaped in one format or another.
var textUnits = []string{"a", "é", "語", `"`, "<", "\n", "\x01", "\u2028"}

// textOf returns size bytes: ASCII as needed, and then copies of unit.
func textOf(unit string, size int) string {
	return strings.Repeat("x", size%len(unit)) + strings.Repeat(unit, size/len(unit))
}

// An output is what encoding a value must give.
type output struct {
	data []byte
	err  error
	// unordered says that the value has a map whose entries may come in any order.
	unordered bool
	counts    [256]int32
}

func (f format) outputOf(v any) *output {
	o := new(output)
	o.data, o.err = f.Marshal(v)
	o.unordered, o.counts = f.packed != nil && !strings.Contains(f.name, "Canonical") && hasLargeMap(reflect.ValueOf(v)), countBytes(o.data)
	return o
}

func (o *output) matches(data []byte) bool {
	return bytes.Equal(data, o.data) || o.unordered && countBytes(data) == o.counts
}

func countBytes(data []byte) (counts [256]int32) {
	for _, c := range data {
		counts[c]++
	}
	return counts
}

// hasLargeMap reports whether a value holds a map of several entries.
func hasLargeMap(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return hasLargeMap(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			if hasLargeMap(field) {
				return true
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			if v.Kind() == reflect.Map && v.Len() > 1 || hasLargeMap(element) {
				return true
			}
		}
	}
	return false
}
