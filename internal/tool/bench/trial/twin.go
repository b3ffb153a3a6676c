package trial

import (
	"reflect"
	"strconv"
)

// A twin is a type with the shape of the user's, on which a generator has been run. Values are
// copied to it and back outside the timing. Its structs have only the fields that are serialized.

const twinFieldPrefix = "F"

// TwinField names the field of a twin that stands for the user's field with an index.
func TwinField(index int) string { return twinFieldPrefix + strconv.Itoa(index) }

// fresh returns a pointer for the library to decode a value of the user's type into.
func (l Library) fresh(users reflect.Type) any {
	if l.Twin != nil {
		return reflect.New(l.Twin).Interface()
	}
	return reflect.New(users).Interface()
}

// toTwin returns the value as the library takes it.
func (l Library) toTwin(pointer any) any {
	if l.Twin == nil {
		return pointer
	}
	return twinCopier{toTwin: true}.convert(reflect.ValueOf(pointer).Elem(), l.Twin).Addr().Interface()
}

// fromTwin undoes toTwin.
func (l Library) fromTwin(pointer any, users reflect.Type) any {
	if l.Twin == nil {
		return pointer
	}
	return twinCopier{toTwin: false}.convert(reflect.ValueOf(pointer).Elem(), users).Addr().Interface()
}

type twinCopier struct{ toTwin bool }

// convert returns an addressable copy of src, which need not be addressable itself.
func (c twinCopier) convert(src reflect.Value, t reflect.Type) reflect.Value {
	dst := reflect.New(t).Elem()
	c.copy(dst, addressable(src))
	return dst
}

func (c twinCopier) copy(dst, src reflect.Value) {
	switch t := dst.Type(); {
	case isNil(src):
	case src.Type() == t:
		dst.Set(src)
	case t.Kind() == reflect.Pointer:
		dst.Set(c.convert(src.Elem(), t.Elem()).Addr())
	case t.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(t, src.Len(), src.Len()))
		fallthrough
	case t.Kind() == reflect.Array:
		for i := range src.Len() {
			c.copy(dst.Index(i), src.Index(i))
		}
	case t.Kind() == reflect.Map:
		dst.Set(reflect.MakeMapWithSize(t, src.Len()))
		for key, entry := range src.Seq2() {
			dst.SetMapIndex(c.convert(key, t.Key()), c.convert(entry, t.Elem()))
		}
	case t.Kind() == reflect.Struct:
		c.copyFields(dst, src)
	default:
		dst.Set(src.Convert(t))
	}
}

func (c twinCopier) copyFields(dst, src reflect.Value) {
	users, twin := dst, src
	if c.toTwin {
		users, twin = src, dst
	}
	for i := range users.NumField() {
		switch field := twin.FieldByName(TwinField(i)); {
		case !field.IsValid():
		case c.toTwin:
			c.copy(field, unlocked(users.Field(i)))
		default:
			c.copy(unlocked(users.Field(i)), field)
		}
	}
}
