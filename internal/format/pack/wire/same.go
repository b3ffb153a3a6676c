package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/model/schema"
)

// sameData is reflect.DeepEqual for what a format is meant to keep. A nil collection is the same as an
// empty one, a time is its instant, NaN is NaN, and locks and functions do not count.
func sameData(a, b reflect.Value) bool {
	return comparison{followed: map[[2]uintptr]bool{}}.same(a, b)
}

// onlyAddsTo is sameData, except that b may have values in the hidden fields that are zero in a.
func onlyAddsTo(a, b reflect.Value) bool {
	return comparison{followed: map[[2]uintptr]bool{}, allowsAdding: true}.same(a, b)
}

type comparison struct {
	// followed has the pairs of pointers that have been met, so that a cycle ends.
	followed     map[[2]uintptr]bool
	allowsAdding bool
}

func (c comparison) same(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case reflect.Pointer:
		pair := [2]uintptr{a.Pointer(), b.Pointer()}
		if pair[0] == pair[1] || c.followed[pair] {
			return true
		}
		c.followed[pair] = true
		return c.same(a.Elem(), b.Elem())
	case reflect.Interface:
		return c.same(a.Elem(), b.Elem())
	case reflect.Struct:
		return c.sameStruct(a, b)
	case reflect.Slice, reflect.Array:
		same := a.Len() == b.Len()
		for n := 0; same && n < a.Len(); n++ {
			same = c.same(a.Index(n), b.Index(n))
		}
		return same
	case reflect.Map:
		same := a.Len() == b.Len()
		for entries := a.MapRange(); same && entries.Next(); {
			same = c.same(entries.Value(), b.MapIndex(entries.Key()))
		}
		return same
	case reflect.Func:
		return true
	}
	return a.Equal(b) || !a.Equal(a) && !b.Equal(b)
}

func (c comparison) sameStruct(a, b reflect.Value) bool {
	if a.Type() == reflect.TypeFor[time.Time]() && a.CanInterface() {
		return a.Interface().(time.Time).Equal(b.Interface().(time.Time))
	}
	for n := range a.NumField() {
		x, y := a.Field(n), b.Field(n)
		isAdded := c.allowsAdding && x.IsZero() && isHidden(a.Type().Field(n))
		if !isAdded && !schema.IsInert(schema.Reflect(x.Type())) && !c.same(x, y) {
			return false
		}
	}
	return true
}

func isHidden(f reflect.StructField) bool {
	return !f.IsExported() && !f.Anonymous || schema.IsSkippedInJSON(f.Tag)
}

// sameMembers is sameData for the fields of a struct that its node has. For any other node it is sameData.
func sameMembers(n *schema.Node, a, b reflect.Value) bool {
	if n.Kind != reflect.Struct {
		return sameData(a, b)
	}
	for f := range n.Members() {
		var path []int
		for _, step := range f.Path {
			path = append(path, step.Index)
		}
		x, _ := a.FieldByIndexErr(path)
		y, _ := b.FieldByIndexErr(path)
		if !sameData(x, y) {
			return false
		}
	}
	return true
}
