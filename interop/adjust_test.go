package interop

import (
	"reflect"
	"strings"
	"time"
	"unicode"

	"github.com/kiln/kiln/interop/shape"
)

// An adjustment changes a part of a value that a library cannot carry into one that it can.
type adjustment func(reflect.Value)

// adjusted applies the adjustments, in place, to every part of each value.
func adjusted(pointers []any, adjustments ...adjustment) []any {
	for _, p := range pointers {
		for _, adjust := range adjustments {
			adjust.walk(reflect.ValueOf(p).Elem())
		}
	}
	return pointers
}

func (adjust adjustment) walk(v reflect.Value) {
	adjust(v)
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			adjust.walk(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(adjust.copy(v.Elem()))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				adjust.walk(value)
			}
		}
	case reflect.Slice, reflect.Array:
		if kind := v.Type().Elem().Kind(); kind == reflect.Uint8 || kind == reflect.Bool {
			return // nothing adjusts these, and there are many
		}
		for i := range v.Len() {
			adjust.walk(v.Index(i))
		}
	case reflect.Map:
		if v.IsNil() || v.Type().Key().Kind() == reflect.Uint16 {
			return // as above
		}
		m := reflect.MakeMap(v.Type())
		for key, element := range v.Seq2() {
			m.SetMapIndex(adjust.copy(key), adjust.copy(element))
		}
		v.Set(m)
	}
}

func (adjust adjustment) copy(v reflect.Value) reflect.Value {
	settable := reflect.New(v.Type()).Elem()
	settable.Set(v)
	adjust.walk(settable)
	return settable
}

// forType returns an adjustment of the values of one type.
func forType[T any](adjust func(*T)) adjustment {
	return func(v reflect.Value) {
		if v.Type() == reflect.TypeFor[T]() {
			adjust(v.Addr().Interface().(*T))
		}
	}
}

// dropUnencoded clears what no library writes: a hidden field, and what omitempty leaves out.
func dropUnencoded(v reflect.Value) {
	switch v := v.Addr().Interface().(type) {
	case *shape.Base:
		v.Hidden = ""
	case *shape.Sparse:
		for _, field := range reflect.ValueOf(v).Elem().Fields() {
			if isCollection(field) && field.Len() == 0 || field.CanFloat() && field.Float() == 0 {
				field.SetZero()
			}
		}
	}
}

func isCollection(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Map }

func noNegativeZero(v reflect.Value) {
	if v.CanFloat() && v.Float() == 0 {
		v.SetFloat(0)
	}
}

func noNilCollections(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Slice && v.IsNil():
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	case v.Kind() == reflect.Map && v.IsNil():
		v.Set(reflect.MakeMap(v.Type()))
	}
}

// noCorruptedIntegers avoids the range of which go-codec's Binc writer drops the leading bytes.
func noCorruptedIntegers(v reflect.Value) {
	if v.CanInt() && -0xffffffff <= v.Int() && v.Int() <= -0xff800000 {
		v.SetInt(v.Int() / 2)
	}
}

// oneEntryMaps leaves an encoder no choice of order.
func oneEntryMaps(v reflect.Value) {
	if v.Kind() != reflect.Map || v.Len() < 2 {
		return
	}
	var first reflect.Value
	var firstText string
	for key := range v.Seq() {
		if text := (detail{}).describe(key.Interface()); !first.IsValid() || text < firstText {
			first, firstText = key, text
		}
	}
	m := reflect.MakeMap(v.Type())
	m.SetMapIndex(first, v.MapIndex(first))
	v.Set(m)
}

var epoch = time.Unix(0, 0).UTC()

var noZeroTimes = forType(func(t *time.Time) {
	if t.IsZero() {
		*t = epoch
	}
})

// noHeldZeroTimes is for writers of null for the zero time, which a pointer or an interface reads as nil.
func noHeldZeroTimes(v reflect.Value) {
	switch held := v.Addr().Interface().(type) {
	case **time.Time:
		if *held != nil && (*held).IsZero() {
			**held = epoch
		}
	case *any:
		if t, ok := (*held).(time.Time); ok && t.IsZero() {
			*held = epoch
		}
	}
}

func timesInWhole(unit time.Duration) adjustment {
	return forType(func(t *time.Time) { *t = t.Truncate(unit) })
}

// onlyASCII is for go-codec's CBOR of indefinite length, which cuts text within characters, as RFC 8949 forbids.
var onlyASCII = forType(func(s *string) {
	*s = strings.Map(func(r rune) rune { return min(r, unicode.MaxASCII) }, *s)
})
