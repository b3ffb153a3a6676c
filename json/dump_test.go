package json_test

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dump spells a value without cycles so that equal text means equal values.
// Unlike reflect.DeepEqual it tells 0 from -0, and looks into pointers that are map keys.
func dump(v any) string { return string(appendDump(nil, reflect.ValueOf(v))) }

func appendDump(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Invalid:
		return append(b, "nil"...)
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		if v.IsNil() {
			return append(b, "nil"...)
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return appendDump(append(b, '&'), v.Elem())
	case reflect.Interface:
		b = append(append(b, v.Elem().Type().String()...), '(')
		return append(appendDump(b, v.Elem()), ')')
	case reflect.Struct:
		return appendStructDump(b, v)
	case reflect.Slice, reflect.Array:
		b = append(b, '[')
		for i := range v.Len() {
			b = append(appendDump(b, v.Index(i)), ' ')
		}
		return append(b, ']')
	case reflect.Map:
		var entries []string
		for key, value := range v.Seq2() {
			entries = append(entries, string(appendDump(append(appendDump(nil, key), ':'), value)))
		}
		slices.Sort(entries)
		return append(b, "map["+strings.Join(entries, " ")+"]"...)
	case reflect.String:
		return strconv.AppendQuote(b, v.String())
	}
	switch {
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	}
	return fmt.Append(b, v)
}

func appendStructDump(b []byte, v reflect.Value) []byte {
	if v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface() {
		return append(b, v.Interface().(time.Time).String()...)
	}
	b = append(b, '{')
	for i := range v.NumField() {
		b = append(append(b, v.Type().Field(i).Name...), ':')
		b = append(appendDump(b, v.Field(i)), ' ')
	}
	return append(b, '}')
}

// difference shows two texts from shortly before where they part.
func difference(got, want string) string {
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	from := max(0, same-100)
	return fmt.Sprintf("from byte %d:\n got %.300s\nwant %.300s", from, got[from:], want[from:])
}

// brief quotes an input for a message, without its padding.
func brief(input []byte) string {
	return fmt.Sprintf("%.1500q (%d bytes)", strings.Trim(string(input), " "), len(input))
}
