package compat

import (
	"cmp"
	"reflect"
	"sync"

	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file holds omitempty as codecgen's output has it. That goes by lengths and
// IsZero methods, where go-codec's reflection looks for memory that is all zero.

type zeroer interface{ IsZero() bool }

// A codecgenUse is a type, and the package of the generated struct that holds it.
type codecgenUse struct {
	typ reflect.Type
	pkg string
}

var codecgenTests sync.Map // of func(reflect.Value) bool, by codecgenUse

// CodecEmpty reports whether a generated struct leaves out a value. Both are given by their addresses.
func CodecEmpty(owner, pointer any) bool {
	v := reflect.ValueOf(pointer).Elem()
	use := codecgenUse{v.Type(), reflect.TypeOf(owner).Elem().PkgPath()}
	test, ok := codecgenTests.Load(use)
	if !ok {
		test, _ = codecgenTests.LoadOrStore(use, codecgenTest(GoCodec, use.typ, use.pkg))
	}
	return test.(func(reflect.Value) bool)(v)
}

func codecgenTest(rules *schema.Rules, t reflect.Type, pkg string) func(reflect.Value) bool {
	switch kind := t.Kind(); {
	case kind == reflect.Slice || kind == reflect.Map:
		return omit.Empty
	case kind != reflect.Struct:
		return reflect.Value.IsZero
	case reflect.PointerTo(t).Implements(reflect.TypeFor[zeroer]()):
		return omit.ZeroByMethod
	case t.PkgPath() != pkg && t.Comparable():
		return reflect.Value.IsZero
	}
	// A method may write what a tag skips, and then that must not be lost.
	hasMethods := schema.Reflect(t).WrittenMethods(rules)|EasyJSON.MethodsOf(reflect.PointerTo(t)) != schema.NoMethod
	tests := make([]func(reflect.Value) bool, t.NumField())
	for i := range tests {
		switch field := t.Field(i); {
		case !field.IsExported():
			tests[i] = reflect.Value.IsZero
		case hasMethods || t.PkgPath() != pkg || cmp.Or(field.Tag.Get("codec"), field.Tag.Get("json")) != "-":
			tests[i] = codecgenTest(rules, field.Type, pkg)
		}
	}
	return func(v reflect.Value) bool {
		for i, empty := range tests {
			if empty != nil && !empty(v.Field(i)) {
				return false
			}
		}
		return true
	}
}
