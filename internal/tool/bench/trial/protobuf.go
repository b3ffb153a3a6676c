package trial

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/protobuf"
)

// lacksNumbers refuses a struct that was never meant for protobuf, which would otherwise give an error for each field.
func lacksNumbers(t reflect.Type) error {
	if t.Kind() != reflect.Struct || fitsProtobuf(t) {
		return nil
	}
	for _, f := range reflect.VisibleFields(t) {
		if _, tagged := f.Tag.Lookup("protobuf"); tagged {
			return nil
		}
	}
	return fmt.Errorf(`the fields of %v have no numbers, which tags such as protobuf:"1" give`, t)
}

func fitsProtobuf(t reflect.Type) bool {
	_, err := guardedValue(func() ([]byte, error) { return protobuf.Marshal(reflect.New(t).Interface()) })
	return !blamesType(err)
}

// trimForProtobuf takes out of a made-up value what protobuf has no place for, so that all formats can be compared on it.
func trimForProtobuf(pointer any) {
	visit(pointer, func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Slice:
			dropNilElements(v)
		case reflect.Map:
			for key, entry := range v.Seq2() {
				if isGap(entry) {
					v.SetMapIndex(key, reflect.Value{})
				}
			}
		case reflect.Struct:
			if isNil(heldByOpt(v)) { // the sample would make it null
				v.SetZero()
			}
			clearUnnumbered(v)
		}
	})
}

// isGap reports whether an element was left nil because the value had reached its size.
func isGap(v reflect.Value) bool {
	if v.Kind() == reflect.Interface {
		return v.IsNil() || isGap(v.Elem())
	}
	return v.Kind() == reflect.Pointer && v.IsNil()
}

func dropNilElements(list reflect.Value) {
	kept := 0
	for _, element := range list.Seq2() {
		if !isGap(element) {
			list.Index(kept).Set(element)
			kept++
		}
	}
	list.SetLen(kept)
}

func clearUnnumbered(v reflect.Value) {
	for i := range v.NumField() {
		if tag := v.Type().Field(i).Tag.Get("protobuf"); tag == "-" || tag == ",unknown" {
			unlocked(v.Field(i)).SetZero()
		}
	}
}
