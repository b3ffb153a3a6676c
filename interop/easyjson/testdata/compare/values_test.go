package compare

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"
)

// damage puts nulls, gaps and unknown members into a document, and with wrongTypes other values too.
func damage(r *rand.Rand, v any, wrongTypes bool) any {
	if r.IntN(10) == 0 {
		return nil
	}
	if wrongTypes && r.IntN(25) == 0 {
		return []any{true, 1.5, 300, -1, "x", "7", map[string]any{}, []any{"x"}}[r.IntN(8)]
	}
	switch v := v.(type) {
	case []any:
		if len(v) > 0 && r.IntN(4) == 0 {
			v = append(v, v[0])[:r.IntN(len(v)+2)]
		}
		for i := range v {
			v[i] = damage(r, v[i], wrongTypes)
		}
		return v
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = damage(r, v[key], wrongTypes)
			switch r.IntN(16) {
			case 0:
				v[strings.ToUpper(key)] = v[key]
				fallthrough
			case 1, 2:
				delete(v, key)
			}
		}
	}
	return v
}

// dump spells a value without the names of its types, and tells nil from empty.
func dump(v any) string { return dumpValue(reflect.ValueOf(v)) }

func dumpValue(v reflect.Value) string {
	var parts []string
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map:
		if v.IsNil() {
			return "nil"
		}
	case v.Type() == reflect.TypeFor[time.Time]():
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return "&" + dumpValue(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, dumpValue(v.Index(i)))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, dumpValue(key)+":"+dumpValue(value))
		}
		slices.Sort(parts)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				parts = append(parts, field.Name+":"+dumpValue(value))
			} else {
				parts = append(parts, dumpValue(value))
			}
		}
	default:
		return fmt.Sprintf("%#v", v)
	}
	return "{" + strings.Join(parts, " ") + "}"
}
