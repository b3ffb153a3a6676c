package packtest

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// dump spells a value without cycles so that equal text means equal values.
// Unlike reflect.DeepEqual it tells 0 from -0, finds NaN equal to itself, and takes a time as its instant.
func dump(v any) string { return string(appendDump(nil, reflect.ValueOf(v))) }

func appendDump(b []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case kind == reflect.Invalid, (kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return append(b, "nil"...)
	case kind == reflect.Pointer:
		if v.IsNil() {
			return append(b, "nil"...)
		}
		return appendDump(append(b, '&'), v.Elem())
	case kind == reflect.Interface:
		if !v.IsNil() {
			b = append(b, v.Elem().Type().String()...)
		}
		return append(appendDump(append(b, '('), v.Elem()), ')')
	case kind == reflect.Struct:
		return appendStructDump(b, v)
	case kind == reflect.Slice || kind == reflect.Array:
		b = append(b, '[')
		for i := range v.Len() {
			b = append(appendDump(b, v.Index(i)), ' ')
		}
		return append(b, ']')
	case kind == reflect.Map:
		var entries []string
		for key, value := range v.Seq2() {
			entries = append(entries, string(appendDump(append(appendDump(nil, key), ':'), value)))
		}
		slices.Sort(entries)
		return fmt.Append(b, "map", entries)
	case kind == reflect.String:
		return append(append(strconv.AppendInt(b, int64(v.Len()), 10), '"'), v.String()...)
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	}
	return fmt.Append(b, v)
}

func appendStructDump(b []byte, v reflect.Value) []byte {
	switch t := v.Type(); {
	case !v.CanInterface():
	case t == reflect.TypeFor[time.Time]():
		instant := v.Interface().(time.Time)
		return fmt.Appendf(b, "%ds+%dns", instant.Unix(), instant.Nanosecond())
	case t == reflect.TypeFor[big.Int]():
		return new(v.Interface().(big.Int)).Append(b, 16)
	}
	b = append(b, '{')
	for i := range v.NumField() {
		b = append(appendDump(b, v.Field(i)), ' ')
	}
	return append(b, '}')
}

// dumpError spells all that a caller can learn from an error.
func dumpError(err error) string {
	own := asKiln(err)
	return fmt.Sprintf("%v [%v, offset %d, path %q, type %v]", err, own.Kind, own.Offset, own.Path, own.Type)
}

// difference shows two texts from shortly before where they part.
func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-80)
	return fmt.Sprintf("from byte %d:\n got %.240q\nwant %.240q", from, got[from:], want[from:])
}
