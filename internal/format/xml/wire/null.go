package wire

import (
	"bytes"
	"errors"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/model/optional"
)

// Null is an empty element with xsi:nil="true" (XML Schema 1.0, part 1, section 2.6.2).
const instanceSpace = "http://www.w3.org/2001/XMLSchema-instance"

var (
	errNoNull  = errors.New("xml: only an element can be null, and left out this would read back as absent or as its default; give it a value, or make an Opt absent")
	errNoItems = errors.New("xml: an Opt of an empty slice has no element, and would read back as absent; make it null or absent, or put the slice in a struct")
)

// Null writes a null Opt, or a nil pointer that has a default.
func (e *Encoder) Null(i int, k *Key) int {
	if !k.mode.IsElement() || k.name.Local == "" {
		return Fail(e, i, k, kiln.KindUnsupported, nil, errNoNull)
	}
	i, ok := e.Begin(i, k)
	if !ok {
		return i
	}
	return e.End(e.put(i, ` xmlns:xsi="`+instanceSpace+`" xsi:nil="true">`), k)
}

// Hollow follows the value of an Opt, which pointer points to, and keeps it from being written as
// nothing. A nil value is null, as it is in JSON. pointer is nil where the Opt has no value.
func (e *Encoder) Hollow(i int, k *Key, pointer any) int {
	switch v := reflect.ValueOf(pointer).Elem(); {
	case !v.IsValid():
	case v.IsNil():
		return e.Null(i, k)
	case v.Kind() == reflect.Slice && v.Len() == 0:
		return Fail(e, i, k, kiln.KindUnsupported, v.Type(), errNoItems)
	}
	return i
}

// Null reports whether the element at i is null, and if so makes the Opt that pointer points to null, or the pointer nil.
// The element must then be skipped. One that holds anything else is not null, so that nothing is dropped.
func (d *Decoder) Null(i int, pointer any) bool {
	if i == Given || d.Attrs() == 0 || !d.onlySaysNil() || !d.isEmpty(i) {
		return false
	}
	if v := reflect.ValueOf(pointer).Elem(); v.Kind() == reflect.Pointer {
		v.SetZero()
		return true
	}
	held, state := optional.Open(pointer)
	value := reflect.ValueOf(held).Elem()
	if *state == optional.Present && value.Kind() == reflect.Slice && !isByteSlice(value) {
		return false // it is one more item
	}
	value.SetZero()
	*state = optional.Null
	return true
}

// onlySaysNil reports whether xsi:nil is true, and all other attributes are XML Schema's or declare namespaces.
func (d *Decoder) onlySaysNil() bool {
	isNil := false
	for n := range d.Attrs() {
		if string(d.AttrName(n)) == "nil" && d.AttrIn(n, instanceSpace) {
			value := strings.TrimSpace(d.wholeAttr(n).Value)
			isNil = value == "true" || value == "1"
		}
	}
	for n := 0; isNil && n < d.Attrs(); n++ {
		isNil = d.AttrIn(n, instanceSpace) || d.Declares(n)
	}
	return isNil
}

func (d *Decoder) isEmpty(i int) bool {
	if d.recording != nil {
		return d.recording.onlySpaceLeft()
	}
	return d.empty || bytes.HasPrefix(d.src[syntax.SkipSpace(d.src, i):], []byte("</"))
}
