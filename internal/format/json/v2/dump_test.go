//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"fmt"
	"reflect"
	"slices"
	"time"
)

// same is DeepEqual, except that it takes keys with equal contents for equal, such as times with their own zones.
func same(a, b any) bool { return reflect.DeepEqual(a, b) || dump(a) == dump(b) }

// dump spells a value without cycles, and no address.
func dump(v any) string { return dumpValue(reflect.ValueOf(v)) }

func dumpValue(v reflect.Value) string {
	var parts []string
	switch kind := v.Kind(); {
	case kind == reflect.Struct && v.Type() == reflect.TypeFor[time.Time]() && v.CanInterface():
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			parts = append(parts, field.Name+":"+dumpValue(value))
		}
	case (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return "nil"
	case kind == reflect.Pointer:
		return "&" + dumpValue(v.Elem())
	case kind == reflect.Interface:
		return fmt.Sprintf("%v(%s)", v.Elem().Type(), dumpValue(v.Elem()))
	case kind == reflect.Slice || kind == reflect.Array:
		for _, element := range v.Seq2() {
			parts = append(parts, dumpValue(element))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, dumpValue(key)+":"+dumpValue(value))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprintf("%#v", v)
	}
	return fmt.Sprint(parts)
}
