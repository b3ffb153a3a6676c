package test_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln"
)

// dump spells a value with all that it points to. Unlike reflect.DeepEqual it takes NaN as equal to itself.
func dump(v any) string { return dumpValue(reflect.ValueOf(v)) }

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.Pointer:
		return "&" + dumpValue(v.Elem())
	case reflect.Interface:
		if v.IsNil() {
			return "nil"
		}
		return v.Elem().Type().String() + "(" + dumpValue(v.Elem()) + ")"
	case reflect.Struct:
		if v.Type().String() == "time.Location" {
			return dumpValue(v.FieldByName("cacheZone")) // the rest can be a whole zone file
		}
		for i := range v.NumField() {
			if !v.Field(i).IsZero() {
				parts = append(parts, v.Type().Field(i).Name+":"+dumpValue(v.Field(i)))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, dumpValue(v.Index(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, dumpValue(key)+":"+dumpValue(value))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	if (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.IsNil() {
		return "nil"
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// dumpError spells all that a caller can learn from an error.
func dumpError(err error) string {
	if e, ok := errors.AsType[*kiln.Error](err); ok {
		return fmt.Sprintf("%T %v: %v at %d, %q, in %v", err, err, e.Kind, e.Offset, e.Path, e.Type)
	}
	return fmt.Sprintf("%T %v", err, err)
}
