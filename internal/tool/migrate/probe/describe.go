package probe

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A description is a value in a form that another process can compare: the text of each part that is not zero, by path.
type description struct {
	parts map[string]string
	// outer holds the pointers and maps around the part in hand, so that a cycle ends.
	outer [][2]any
}

func describe(v reflect.Value) map[string]string {
	d := description{parts: map[string]string{}}
	d.add("", v)
	return d.parts
}

// note appends, since a pointer or an interface has the path of what it leads to.
func (d description) note(path, text string) {
	path = strings.TrimPrefix(path, ".")
	d.parts[path] = strings.TrimPrefix(d.parts[path]+" "+text, " ")
}

// enter records a pointer or a map in d, which is its caller's own copy. It reports false if d is within that already.
func (d *description) enter(v reflect.Value) bool {
	identity := [2]any{v.Type(), v.Pointer()}
	within := slices.Contains(d.outer, identity)
	d.outer = append(d.outer, identity)
	return !within
}

// add takes an addressable value.
func (d description) add(path string, v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Struct:
		d.addStruct(path, v)
	case reflect.Pointer:
		d.note(path, "a pointer")
		if d.enter(v) {
			d.add(path, v.Elem())
		}
	case reflect.Interface:
		d.note(path, v.Elem().Type().String())
		d.add(path, addressable(v.Elem()))
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			d.note(path, abridged(string(v.Bytes())))
			return
		}
		d.note(path, fmt.Sprint("a list of ", v.Len()))
		for i := range v.Len() {
			d.add(fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	case reflect.Map:
		d.note(path, fmt.Sprint("a map of ", v.Len()))
		if d.enter(v) {
			d.addEntries(path, v)
		}
	case reflect.String:
		d.note(path, abridged(v.String()))
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		d.note(path, "not nil")
	default:
		d.note(path, number(v))
	}
}

func (d description) addStruct(path string, v reflect.Value) {
	switch t := v.Type(); {
	case t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		if text := spell(v.Convert(reflect.TypeFor[time.Time]()).Interface()); text != spell(time.Time{}) {
			d.note(path, text)
		}
	case t.Name() == "UnknownFieldsProxy": // the two libraries keep its members differently
	default:
		for field, value := range v.Fields() {
			d.add(path+"."+field.Name, unlocked(value))
		}
	}
}

func (d description) addEntries(path string, v reflect.Value) {
	for key, entry := range v.Seq2() {
		parts := describe(addressable(key))
		name := fmt.Sprint(parts) // which sorts them
		if len(parts) == 1 && parts[""] != "" {
			name = parts[""]
		}
		at := path + "[" + name + "]"
		d.note(at, "present")
		d.add(at, addressable(entry))
	}
}

// number passes over a String method, which may mask the value.
func number(v reflect.Value) string {
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return fmt.Sprint(v.Float())
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	}
	return fmt.Sprint(v.Bool())
}

func abridged(text string) string {
	const longest = 40
	if len(text) <= longest {
		return strconv.Quote(text)
	}
	return fmt.Sprintf("%q… (%d bytes, sum %08x)", text[:longest/2], len(text), crc32.ChecksumIEEE([]byte(text)))
}
