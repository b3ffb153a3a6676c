package roundtrip

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/place"
)

// A difference is a place where data is lost.
type difference struct {
	steps     []place.Step // from the place outwards
	want, got string
}

func differ(want, got reflect.Value) *difference {
	return &difference{want: spell(want), got: spell(got)}
}

func (d *difference) within(step place.Step) *difference {
	d.steps = append(d.steps, step)
	return d
}

func (d *difference) Error() string {
	steps := slices.Clone(d.steps)
	slices.Reverse(steps)
	text := d.want + " comes back as " + d.got
	if len(steps) > 0 {
		text += " at " + place.Path(steps)
	}
	return text
}

// spell describes a value in a few words.
func spell(v reflect.Value) string {
	const longest = 40
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return "nil"
		} else if v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.Pointer {
			return "a pointer"
		}
		return spell(v.Elem())
	case reflect.Slice, reflect.Array:
		return fmt.Sprint("a list of ", v.Len())
	case reflect.Map:
		return fmt.Sprint("a map of ", v.Len())
	case reflect.Struct:
		return "a struct"
	case reflect.String:
		if text := []rune(v.String()); len(text) > longest {
			return fmt.Sprintf("%q…", string(text[:longest]))
		}
		return fmt.Sprintf("%q", v.String())
	}
	return fmt.Sprint(v)
}
