package kiln

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/registry"
)

// Union declares the variants of the interface type I, for JSON, MessagePack, CBOR,
// Binc and Simple. A value of type I is then written as its variant's object with one
// more member, key, which names the variant, and is read back as that variant. Only the
// types of the map's values count:
//
//	kiln.Union[Shape]("type", map[string]Shape{"circle": Circle{}, "path": &Path{}})
//
// Call it at start-up. It panics if I is no named interface or has been
// declared before, or if a variant is nil or has two names.
func Union[I any](key string, variants map[string]I) {
	types := map[string]reflect.Type{}
	for name, v := range variants {
		types[name] = reflect.TypeOf(v)
	}
	if err := registry.AddUnion(reflect.TypeFor[I](), key, types); err != nil {
		panic(fmt.Errorf("kiln.Union[%v]: %w", reflect.TypeFor[I](), err))
	}
}
