package wire

import (
	"bytes"
	"encoding/xml"
	"errors"
	"reflect"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/model/optional"
)

// A null Opt is an empty element with xsi:nil="true" (XML Schema 1.0, part 1, section 2.6.2).
const instanceSpace = "http://www.w3.org/2001/XMLSchema-instance"

var errNoNull = errors.New("xml: only an element can be null; leave this Opt absent, or give it a value")

// Null writes a null Opt.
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

// Null reports whether the element at i is null, and if so makes the Opt that pointer points to null.
// The element must then be skipped. One that holds anything else is not null, so that nothing is dropped.
func (d *Decoder) Null(i int, pointer any) bool {
	if i == Given || d.Attrs() == 0 || !d.onlySaysNil() || !d.isEmpty(i) {
		return false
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

// Declares reports whether attribute n declares a namespace, and so is no data.
func (d *Decoder) Declares(n int) bool {
	name := d.wholeAttr(n).Name
	return name.Space == declaration || name == xml.Name{Local: declaration}
}

func (d *Decoder) isEmpty(i int) bool {
	return d.empty || bytes.HasPrefix(d.src[syntax.SkipSpace(d.src, i):], []byte("</"))
}
