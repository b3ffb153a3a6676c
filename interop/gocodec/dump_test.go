package gocodec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// dump spells a value with the dynamic types in it. Both libraries' RawExt and Raw come out alike.
func dump(v any) string { return dumpValue(reflect.ValueOf(v)) }

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return "nil"
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return "&" + dumpValue(v.Elem())
	case reflect.Interface:
		name, _, _ := strings.Cut(v.Elem().Type().String(), "[*") // the type arguments name the library
		return name + "(" + dumpValue(v.Elem()) + ")"
	case reflect.Slice, reflect.Array:
		for n := range v.Len() {
			parts = append(parts, dumpValue(v.Index(n)))
		}
	case reflect.Chan:
		for v.Len() > 0 {
			element, _ := v.Recv()
			parts = append(parts, dumpValue(element))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, dumpValue(key)+":"+dumpValue(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		if t, ok := v.Interface().(time.Time); ok {
			return t.Format(time.RFC3339Nano)
		} else if s, ok := v.Interface().(fmt.Stringer); ok {
			return s.String()
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, field.Name+":"+dumpValue(value))
			}
		}
	case reflect.String:
		return fmt.Sprintf("%q", v.String())
	default:
		return fmt.Sprint(v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// difference shows where two texts part.
func difference(want, got string) string {
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	around := func(s string) string { return s[max(at-60, 0):min(at+60, len(s))] }
	return fmt.Sprintf("\n go-codec: %s\n kiln:     %s", around(want), around(got))
}
