// Package fixedrt is the runtime through which generated code reads and writes fixed
// binary layouts. It is not for use by hand: see package [rt].
//
// Nothing here can fail: a value is measured before it is written, and input is
// checked against the plan before it is read. Functions that take bytes return those that are left.
package fixedrt

import (
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/rt"
)

type (
	// A Mode is the byte order, and how decoded strings and bytes are stored. Its methods read and write numbers.
	Mode = wire.Mode
	// A Tally adds up the size of a value, and finds out whether it can be written.
	Tally = wire.Tally
)

// Code is the generated code for the type that P points to.
type Code[P any] = wire.Code[P]

// Register makes generated code the way to write and read its type.
func Register[P any](file *rt.File, code Code[P]) {
	var untyped Code[any]
	if size := code.Size; size != nil {
		untyped.Size = func(t Tally, pointer any) Tally { return size(t, pointer.(P)) }
	}
	if put := code.Put; put != nil {
		untyped.Put = func(b []byte, m Mode, pointer any) []byte { return put(b, m, pointer.(P)) }
	}
	if get := code.Get; get != nil {
		untyped.Get = func(b []byte, m Mode, pointer any) []byte { return get(b, m, pointer.(P)) }
	}
	engine.Register(file, schema.Fixed, reflect.TypeFor[P](), code.Fingerprint, wire.Registered{Untyped: untyped, Typed: code})
}
