package trial

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// visit calls enter on the value that pointer points to, and then on each part that a library can see in it.
// enter may change the value that it is given, and the visit goes on with what it leaves.
func visit(pointer any, enter func(v reflect.Value)) {
	visitor{enter, map[any]bool{}}.visit(reflect.ValueOf(pointer).Elem())
}

type visitor struct {
	enter    func(reflect.Value)
	followed map[any]bool // pointers, since a type's own methods can make a cycle
}

func (w visitor) visit(v reflect.Value) {
	w.enter(v)
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && !w.followed[v.Interface()] {
			w.followed[v.Interface()] = true
			w.visit(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(w.visitCopy(v.Elem()))
		}
	case reflect.Slice, reflect.Array:
		if !schema.IsScalar(v.Type().Elem().Kind()) {
			for i := range v.Len() {
				w.visit(v.Index(i))
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			if entry := v.MapIndex(key); entry.IsValid() { // a key that holds NaN is never found
				v.SetMapIndex(key, w.visitCopy(entry))
			}
		}
	case reflect.Struct:
		w.visitFields(v)
	}
}

func (w visitor) visitCopy(v reflect.Value) reflect.Value {
	copied := addressable(v)
	w.visit(copied)
	return copied
}

func (w visitor) visitFields(v reflect.Value) {
	if value := heldByOpt(v); value.IsValid() {
		w.visit(value)
		return
	}
	for i := range v.NumField() {
		if declared := v.Type().Field(i); declared.IsExported() || declared.Anonymous {
			w.visit(unlocked(v.Field(i)))
		}
	}
}

// heldByOpt returns the zero Value unless v is an Opt with a value.
func heldByOpt(v reflect.Value) reflect.Value {
	if !schema.IsOpt(schema.Reflect(v.Type())) {
		return reflect.Value{}
	}
	return optional.Value(v)
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// unlocked lets an unexported field be read and set.
func unlocked(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
