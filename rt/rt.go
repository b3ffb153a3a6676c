// Package rt is the runtime of generated code, together with a package for each family of formats below it.
// It is not for use by hand: any release may change it, along with the code that the generator writes.
package rt

import (
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// Version keeps generated code from compiling against any runtime but its own. A generated file converts it to a
// struct with a field of the same name, so renaming the field raises the version. A conversion ignores tags,
// but the compiler prints them when it fails, which puts the remedy into the first error.
var Version struct {
	V2 struct{} `kiln:"generated for another version of Kiln: run go tool kiln gen ./..."`
}

// A File describes a generated file to the registry.
type File = engine.File

// RegisterOnDemand declares a file whose types register their code by the method of I: see [registry.OnDemand].
func RegisterOnDemand[I any](file *File, method func(I), all registry.AllTypes) {
	register := func(pointer any) { method(pointer.(I)) }
	registry.AddOnDemand(registry.OnDemand{Path: file.Path, Interface: reflect.TypeFor[I](), Register: register, All: all})
}

// AllOf lets kiln.Verify call the method of T that registers all the types of such a file.
type AllOf[T interface{ Register() }] = registry.AllOf[T]

// The namings, for a File.
const (
	SnakeCase = kiln.SnakeCase
	CamelCase = kiln.CamelCase
	KebabCase = kiln.KebabCase
)

// A Slot finds the working space for one slice or map type. The zero value is ready.
type Slot = arena.Slot

// A Method names a method by which a type writes or reads itself.
type Method = schema.Method

// The methods.
const (
	NoMethod          = schema.NoMethod
	MarshalJSON       = schema.MarshalJSON
	UnmarshalJSON     = schema.UnmarshalJSON
	MarshalText       = schema.MarshalText
	UnmarshalText     = schema.UnmarshalText
	MarshalJSONTo     = schema.MarshalJSONTo
	UnmarshalJSONFrom = schema.UnmarshalJSONFrom
	MarshalBinary     = schema.MarshalBinary
	UnmarshalBinary   = schema.UnmarshalBinary
	MarshalKiln       = schema.MarshalKiln
	UnmarshalKiln     = schema.UnmarshalKiln
	MarshalHook       = schema.MarshalHook
	UnmarshalHook     = schema.UnmarshalHook
)

// IsEmpty reports whether omitempty leaves out the field that pointer points to.
func IsEmpty(pointer any) bool { return omit.Empty(reflect.ValueOf(pointer).Elem()) }

// IsZero reports whether omitzero leaves out the field that pointer points to.
func IsZero(pointer any) bool { return omit.Zero(pointer) }

// IsZeroValue is IsZero for a type whose IsZero method, if it has one, does not count.
func IsZeroValue(pointer any) bool { return reflect.ValueOf(pointer).Elem().IsZero() }

// IsAbsent reports whether an Opt is absent.
func IsAbsent[T any](o *kiln.Opt[T]) bool {
	_, state := optional.Parts((*optional.Box[T])(o))
	return *state == optional.Absent
}

// ValueOf returns the address of an Opt's value, or nil if it has none.
func ValueOf[T any](o *kiln.Opt[T]) *T {
	if value, state := optional.Parts((*optional.Box[T])(o)); *state == optional.Present {
		return value
	}
	return nil
}

// Default gives a field its default, unless it holds something else than zero.
func Default[T comparable](field *T, value T) {
	if *field == *new(T) {
		*field = value
	}
}

// DefaultPointer is Default for a pointer.
func DefaultPointer[T any](field **T, value T) {
	if *field == nil {
		*field = new(value)
	}
}

// Clear sets a value to zero, unless p is nil.
func Clear[T any](p *T) {
	if p != nil {
		var zero T
		*p = zero
	}
}

// The methods that only the binary formats name.
const (
	AppendText       = schema.AppendText
	MarshalCBOR      = schema.MarshalCBOR
	UnmarshalCBOR    = schema.UnmarshalCBOR
	MarshalMsgpack   = schema.MarshalMsgpack
	UnmarshalMsgpack = schema.UnmarshalMsgpack
	MarshalMsg       = schema.MarshalMsg
	UnmarshalMsg     = schema.UnmarshalMsg
)
