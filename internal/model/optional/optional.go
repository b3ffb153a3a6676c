// Package optional holds the insides of kiln.Opt, where Kiln's other packages can reach them.
package optional

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/omit"
)

// A State says what an Opt holds.
type State uint8

const (
	Absent State = iota
	Null
	Present
)

// A Box is the underlying type of kiln.Opt. Package schema expects the value first.
type Box[T any] struct {
	value T
	state State
}

// Parts returns the addresses of a box's fields.
func Parts[T any](b *Box[T]) (value *T, state *State) { return &b.value, &b.state }

// Open is Parts for a pointer to any instance of kiln.Opt. Package kiln sets it.
var Open func(pointer any) (value any, state *State)

// Value returns the addressable value of the Opt in v, or the zero Value if it has none.
func Value(v reflect.Value) reflect.Value {
	if value, state := Open(omit.AddressOf(v)); *state == Present {
		return reflect.ValueOf(value).Elem()
	}
	return reflect.Value{}
}

// StateOf returns the state of the Opt in v.
func StateOf(v reflect.Value) State { return State(v.Field(1).Uint()) }

// Fill marks the addressable Opt in v as present, and returns its value.
func Fill(v reflect.Value) reflect.Value {
	value, state := Open(v.Addr().Interface())
	*state = Present
	return reflect.ValueOf(value).Elem()
}
