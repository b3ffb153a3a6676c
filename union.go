package kiln

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/registry"
)

// Union declares the variants of the interface type I, for JSON, the binary formats
// and Protocol Buffers. A value of type I is then written as its variant's object with one
// more member, key, which names the variant, and is read back as that variant. Only the
// types of the map's values count:
//
//	kiln.Union[Shape]("type", map[string]Shape{"circle": Circle{}, "path": &Path{}})
//
// A variant whose blank field is tagged kiln:",fallback" takes every name that the union does not know. It keeps
// that name in a string field with the union's key, and the other members in a map tagged kiln:",unknown".
//
// Call it at start-up. It panics if I is no named interface or has been declared
// before, if a variant is nil or has two names, or if there are two fallbacks.
func Union[I any](key string, variants map[string]I) {
	types := map[string]reflect.Type{}
	for name, v := range variants {
		types[name] = reflect.TypeOf(v)
	}
	if err := registry.AddUnion(reflect.TypeFor[I](), key, types); err != nil {
		panic(fmt.Errorf("kiln.Union[%v]: %w", reflect.TypeFor[I](), err))
	}
}
