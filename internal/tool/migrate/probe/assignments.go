package probe

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// assignments are all those for one subject.
type assignments struct {
	list  []Assignment
	apply []func(root reflect.Value)
	index map[string]int // by Text

	hints Hints
	// entered holds the most thorough walk that each named type has had.
	entered map[reflect.Type]effort
	// hasLongest says that some text has had the lengths that take 32 bits, which are too dear for all.
	hasLongest bool
}

// effort keeps the list linear in the size of the types: each gets all its values once, and few where it comes again.
type effort uint8

const (
	none effort = iota
	brief
	full
)

// A part is a place within a subject.
type part struct {
	typ  reflect.Type
	path string
	// reach calls change with the part, and first makes the pointers, elements and entries on the way.
	reach    func(root reflect.Value, change func(reflect.Value))
	effort   effort
	embedded bool
}

func assignmentsOf(t reflect.Type, hints Hints) *assignments {
	a := &assignments{index: map[string]int{}, hints: hints, entered: map[reflect.Type]effort{}}
	a.walk(part{typ: t, effort: full, reach: func(root reflect.Value, change func(reflect.Value)) { change(root) }})
	return a
}

// inner returns a part of p. step leads from p's value to it.
func (p part) inner(t reflect.Type, suffix string, step func(v reflect.Value, change func(reflect.Value))) part {
	return part{typ: t, path: p.path + suffix, effort: p.effort, reach: func(root reflect.Value, change func(reflect.Value)) {
		p.reach(root, func(v reflect.Value) { step(v, change) })
	}}
}

// add lists an assignment, and returns it for its flags to be set.
func (a *assignments) add(p part, s sample) *Assignment {
	path := strings.TrimPrefix(p.path, ".")
	text := strings.TrimPrefix(path+" = "+s.text, " = ")
	if _, listed := a.index[text]; listed {
		return new(Assignment)
	}
	a.index[text] = len(a.list)
	a.list = append(a.list, Assignment{Text: text, Path: path})
	a.apply = append(a.apply, func(root reflect.Value) { p.reach(root, func(v reflect.Value) { v.Set(s.make()) }) })
	return &a.list[len(a.list)-1]
}

func (a *assignments) walk(p part) {
	samples, complete := a.samplesOf(p.typ)
	for i, s := range samples {
		if i == 0 || p.effort == full {
			// What an interface holds decides what go-codec can read into it, so the typical one is nil.
			a.add(p, s).Typical = i == 0 && p.typ.Kind() != reflect.Interface
		}
	}
	if complete {
		return
	}
	if p.typ.Name() != "" {
		isOwnSubject := a.hints.Generated[nameOf(p.typ)] && p.path != "" && !p.embedded
		switch seen := a.entered[p.typ]; {
		case p.effort == brief && (seen != none || isOwnSubject):
			return
		case seen == full || isOwnSubject:
			p.effort = brief
		}
		a.entered[p.typ] = max(a.entered[p.typ], p.effort)
	}
	switch p.typ.Kind() {
	case reflect.Struct:
		a.walkStruct(p)
	case reflect.Pointer:
		a.walkPointer(p)
	case reflect.Slice:
		a.walkSlice(p)
	case reflect.Array:
		a.walkArray(p)
	case reflect.Map:
		a.walkMap(p)
	}
}

func nameOf(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

func (a *assignments) walkStruct(p part) {
	for field := range p.typ.Fields() {
		if !field.IsExported() && !promotes(field) {
			continue
		}
		inner := p.inner(field.Type, "."+field.Name, func(v reflect.Value, change func(reflect.Value)) {
			change(unlocked(v.Field(field.Index[0])))
		})
		inner.embedded = promotes(field)
		a.walk(inner)
	}
}

// promotes reports whether a field is an embedded struct, or a pointer to one.
func promotes(field reflect.StructField) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return field.Anonymous && t.Kind() == reflect.Struct
}

func (a *assignments) walkPointer(p part) {
	allocate := func() reflect.Value { return blank(p.typ.Elem()).Addr().Convert(p.typ) }
	if p.embedded {
		a.add(p, sample{"nil", func() reflect.Value { return reflect.Zero(p.typ) }})
	} else {
		a.add(p, sample{"a pointer to zero", allocate})
	}
	target := p.inner(p.typ.Elem(), "", func(v reflect.Value, change func(reflect.Value)) {
		if v.IsNil() {
			v.Set(allocate())
		}
		change(v.Elem())
	})
	target.embedded = p.embedded
	a.walk(target)
}

func (a *assignments) walkSlice(p part) {
	elements := func(n int) reflect.Value {
		v := reflect.MakeSlice(p.typ, n, n)
		for i := range n {
			v.Index(i).Set(blank(p.typ.Elem()))
		}
		return v
	}
	a.add(p, sample{"an empty slice", func() reflect.Value { return elements(0) }})
	if p.effort == full {
		for _, n := range []int{2, 16, 24} { // MessagePack and CBOR need a longer head from the last two on
			a.add(p, sample{fmt.Sprint(n, " zero elements"), func() reflect.Value { return elements(n) }})
		}
	}
	a.walk(p.inner(p.typ.Elem(), "[0]", func(v reflect.Value, change func(reflect.Value)) {
		if v.Len() == 0 {
			v.Set(elements(1))
		}
		change(v.Index(0))
	}))
}

func (a *assignments) walkArray(p part) {
	if last := p.typ.Len() - 1; last >= 0 {
		a.walk(p.inner(p.typ.Elem(), fmt.Sprintf("[%d]", last), func(v reflect.Value, change func(reflect.Value)) { change(v.Index(last)) }))
	}
}

// walkMap keeps to one entry, but for one assignment, so that bytes can be compared exactly.
func (a *assignments) walkMap(p part) {
	keys, _ := a.samplesOf(p.typ.Key())
	keys = slices.DeleteFunc(keys, func(s sample) bool {
		key := s.make()
		return !key.Comparable() || !key.Equal(key) // NaN could never be found again
	})
	if len(keys) == 0 {
		keys = []sample{{"zero", func() reflect.Value { return reflect.Zero(p.typ.Key()) }}}
	}
	entries := func(keys ...sample) func() reflect.Value {
		return func() reflect.Value {
			v := reflect.MakeMap(p.typ)
			for _, key := range keys {
				v.SetMapIndex(key.make(), blank(p.typ.Elem()))
			}
			return v
		}
	}
	a.add(p, sample{"an empty map", entries()})
	if p.effort == full {
		for _, key := range keys {
			a.add(p, sample{"a map with the key " + key.text, entries(key)})
		}
		several := keys[:min(3, len(keys))]
		a.add(p, sample{"a map with several keys", entries(several...)}).Unordered = true
	}
	a.walk(p.inner(p.typ.Elem(), "["+keys[0].text+"]", func(v reflect.Value, change func(reflect.Value)) {
		if v.Len() == 0 {
			v.Set(entries(keys[0])())
		}
		// The one entry may have another key, from an earlier assignment.
		for _, key := range v.MapKeys() {
			entry := addressable(v.MapIndex(key))
			change(entry)
			v.SetMapIndex(key, entry)
		}
	}))
}

// blank returns a zero value whose embedded pointers are set, since easyjson's output panics on nil ones.
func blank(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	setEmbedded(v, nil)
	return v
}

func setEmbedded(v reflect.Value, outer []reflect.Type) {
	if v.Kind() == reflect.Array && v.Type().Elem().Kind() == reflect.Struct {
		for i := range v.Len() {
			setEmbedded(v.Index(i), outer)
		}
	}
	if v.Kind() != reflect.Struct {
		return
	}
	outer = append(outer, v.Type())
	for field, value := range v.Fields() {
		switch {
		case promotes(field) && value.Kind() == reflect.Pointer && !slices.Contains(outer, field.Type.Elem()):
			unlocked(value).Set(reflect.New(field.Type.Elem()))
			setEmbedded(unlocked(value).Elem(), outer)
		case field.IsExported() || promotes(field):
			setEmbedded(unlocked(value), outer)
		}
	}
}

// unlocked lets an unexported field be used like any other.
func unlocked(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
