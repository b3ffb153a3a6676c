package rt

import (
	"reflect"
	"sync/atomic"

	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file serves the output of kiln easyjson and kiln codecgen.

// The methods of those libraries.
const (
	MarshalEasyJSON   = schema.MarshalEasyJSON
	UnmarshalEasyJSON = schema.UnmarshalEasyJSON
	CodecEncodeSelf   = schema.CodecEncodeSelf
	CodecDecodeSelf   = schema.CodecDecodeSelf
)

// A Guest stands for a type that a file reaches but has no methods for. Another
// file may have, with flags of its own; then the engine must take over. The zero value is ready.
type Guest struct{ state atomic.Uint32 }

const (
	homeless = iota + 1
	housed
)

// HasHome reports whether the type that pointer points to has generated methods of the file's kind.
func (g *Guest) HasHome(file *File, pointer any) bool {
	return g.state.Load() != homeless && g.findHome(file, pointer)
}

func (g *Guest) findHome(file *File, pointer any) bool {
	if g.state.Load() == housed {
		return true
	}
	dialect, _ := schema.ParseFlags(file.Flags) // or its code would not be running
	own, t := dialect.Layer.Rules().Own, reflect.TypeOf(pointer).Elem()
	_, encodes := schema.Home(t, dialect.Layer, own.Encode)
	_, decodes := schema.Home(t, dialect.Layer, own.Decode)
	if encodes || decodes {
		g.state.Store(housed)
	} else {
		g.state.Store(homeless)
	}
	return encodes || decodes
}

// IsUndefined reports whether a field's IsDefined method, and its IsZero method if that counts, find no value.
func IsUndefined(pointer any, hasIsZero bool) bool { return omit.Undefined(pointer, hasIsZero) }

// Clear sets a value to zero, unless p is nil.
func Clear[T any](p *T) {
	if p != nil {
		var zero T
		*p = zero
	}
}
