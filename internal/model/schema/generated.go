package schema

import (
	"reflect"
)

// This file is the part of the reflect front end that knows the methods of
// other libraries, and tells those that Kiln generated from hand-written ones.
// A generated one is declared in the same file as its type's marker, which
// holds under any file name, and before any init function has run.

// OwnDialect returns the dialect in which a method of t, or of *t, was generated under some
// rules. The method may be promoted. ok is false if t has none, or a hand-written one.
func OwnDialect(t reflect.Type, rules *Rules, method Method) (own Dialect, ok bool) {
	if method == NoMethod || !hasMethod(t, rules.Marker) {
		return own, false
	}
	name := rules.MethodName(method)
	owner := ownerOf(t, name, func(reflect.Type) bool { return false })
	if owner == nil || !isGenerated(owner, name, rules.Marker) {
		return own, false
	}
	marker, _ := methodNamed(reflect.PointerTo(owner), rules.Marker)
	if marker.Type.NumIn() != 1 || marker.Type.NumOut() != 1 {
		return own, false
	}
	own, err := ParseFlags(marker.Func.Call([]reflect.Value{reflect.Zero(reflect.PointerTo(owner))})[0].String())
	return own, err == nil
}

// DeclaresMarker reports whether t has generated methods of its own under some rules, and not only by embedding.
func DeclaresMarker(t reflect.Type, rules *Rules) bool { return ownMethodFile(t, rules.Marker) != "" }

func (t reflected) WrittenMethods(rules *Rules) Method {
	pointer := reflect.PointerTo(t.Type)
	if pointer.NumMethod() == 0 {
		return NoMethod
	}
	_, set := t.Methods()
	set |= rules.MethodsOf(pointer)
	if !hasMethod(t.Type, rules.Marker) {
		return set
	}
	for m := range (set & rules.Generated).each() {
		name := rules.MethodName(m)
		hidden := func(owner reflect.Type) bool { return isGenerated(owner, name, rules.Marker) }
		if ownerOf(t.Type, name, hidden) == nil {
			set &^= m
		}
	}
	return set
}

func (t reflected) Declares(rules *Rules, m Method) bool {
	name := rules.MethodName(m)
	return ownMethodFile(t.Type, name) != "" && !isGenerated(t.Type, name, rules.Marker)
}

// MethodsOf returns the roles that the methods of t have. It goes by
// signatures, since the libraries' packages import the one that defines their rules.
func (r *Rules) MethodsOf(t reflect.Type) (set Method) {
	for _, want := range r.Signatures {
		if method, ok := r.MethodByName(t, want.Name); ok && spellMethod(method.Type) == want.Func {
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
