package schema

import (
	"reflect"
)

// This file is the part of the reflect front end that knows the methods of
// other libraries, and tells those that Kiln generated from hand-written ones.
// A generated one is declared in the same file as its type's marker, which
// holds under any file name, and before any init function has run.

// Home returns the dialect in which a method of t, or of *t, was generated for
// a layer. The method may be promoted. ok is false if t has none, or a hand-written one.
func Home(t reflect.Type, layer Layer, method Method) (home Dialect, ok bool) {
	marker := layer.Rules().Marker
	if _, marked := methodNamed(reflect.PointerTo(t), marker); !marked || method == NoMethod {
		return home, false
	}
	owner := ownerOf(t, method.String(), func(reflect.Type) bool { return false })
	if owner == nil || !isGenerated(owner, method.String(), marker) {
		return home, false
	}
	declared, _ := methodNamed(reflect.PointerTo(owner), marker)
	if declared.Type.NumIn() != 1 || declared.Type.NumOut() != 1 {
		return home, false
	}
	home, err := ParseFlags(declared.Func.Call([]reflect.Value{reflect.Zero(reflect.PointerTo(owner))})[0].String())
	return home, err == nil
}

// DeclaresMarker reports whether t has generated methods of its own for a layer, and not only by embedding.
func DeclaresMarker(t reflect.Type, layer Layer) bool {
	return ownMethodFile(t, layer.Rules().Marker) != ""
}

func (t reflected) WrittenMethods(layer Layer) Method {
	pointer := reflect.PointerTo(t.Type)
	if pointer.NumMethod() == 0 {
		return NoMethod
	}
	_, set := t.Methods()
	set |= foreignMethods(pointer)
	rules := layer.Rules()
	if _, marked := methodNamed(pointer, rules.Marker); !marked {
		return set
	}
	generated := []Method{rules.Own.Encode, rules.Own.Decode}
	if layer == EasyJSON {
		generated = append(generated, MarshalJSON, UnmarshalJSON)
	}
	for _, m := range generated {
		hidden := func(owner reflect.Type) bool { return isGenerated(owner, m.String(), rules.Marker) }
		if set.Has(m) && ownerOf(t.Type, m.String(), hidden) == nil {
			set &^= m
		}
	}
	return set
}

func (t reflected) Declares(layer Layer, m Method) bool {
	return ownMethodFile(t.Type, m.String()) != "" && !isGenerated(t.Type, m.String(), layer.Rules().Marker)
}

// foreignMethods goes by signatures, since their packages cannot be imported from here.
func foreignMethods(pointer reflect.Type) (set Method) {
	for _, want := range Signatures {
		if want.Method&foreign == 0 {
			continue
		}
		if method, ok := methodNamed(pointer, want.Name); ok && spellMethod(method.Type) == want.Func {
			set |= want.Method
		}
	}
	return set
}

// spellMethod gives the form of Signature.Func.
func spellMethod(method reflect.Type) string {
	list := func(at func(int) reflect.Type, from, to int) (text string) {
		for i := from; i < to; i++ {
			if i > from {
				text += ", "
			}
			if t := at(i); t.Kind() == reflect.Pointer {
				text += "*" + t.Elem().PkgPath() + "." + t.Elem().Name()
			} else {
				text += t.String()
			}
		}
		return "(" + text + ")"
	}
	return "func" + list(method.In, 1, method.NumIn()) + " " + list(method.Out, 0, method.NumOut())
}

func isGenerated(owner reflect.Type, method, marker string) bool {
	file := ownMethodFile(owner, marker)
	return file != "" && file == ownMethodFile(owner, method)
}
