package kiln

import (
	"reflect"

	"github.com/kiln/kiln/internal/model/extension"
)

// An Extension is an entry of a binary format's Options.Extensions. Make one with [Ext].
type Extension extension.Spec

// Ext has the named type T, from any package, written as an extension (a tag,
// in CBOR) that holds a Wire value. It goes before T's own methods. Decoding
// into an interface gives a T for that tag.
//
// In MessagePack, Binc and Simple, a Wire of []byte is the payload itself, and
// any other is encoded in the same format to make the payload. Wire may be T.
func Ext[T, Wire any](tag int64, to func(T) (Wire, error), from func(Wire) (T, error)) Extension {
	if to == nil || from == nil {
		return Extension{}
	}
	return Extension(extension.New(&extension.Rule{
		Tag:  tag,
		Type: reflect.TypeFor[T](),
		Wire: reflect.TypeFor[Wire](),
		To: func(pointer any) (any, error) {
			wire, err := to(*pointer.(*T))
			return &wire, err
		},
		From: func(wire, pointer any) error {
			v, err := from(*wire.(*Wire))
			if err == nil {
				*pointer.(*T) = v
			}
			return err
		},
	}))
}
