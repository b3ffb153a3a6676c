package fixed

import (
	"cmp"
	"reflect"

	"github.com/kiln/kiln/internal/core/compiled"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Type is the compiled form of what a call's pointer points to.
type Type struct {
	*coder               // nil if the type can be neither written nor read
	encodeErr, decodeErr error
	registered           []any
	// top is the coder's code, with reflection wherever it has none.
	top wire.Code[any]
}

func compile(view registry.View, pointer reflect.Type) *Type {
	part := schema.Part{Node: view.Root(pointer.Elem())}
	if err := cmp.Or(compiled.TagError(schema.Fixed, part.Node), compiled.FlawError(schema.Fixed, part.Flaw())); err != nil {
		return &Type{encodeErr: err, decodeErr: err}
	}
	c := (&compiler{view, map[schema.Part]*coder{}}).coder(part)
	t := &Type{coder: c, decodeErr: compiled.FlawError(schema.Fixed, part.Unsettable()), registered: view.Code(part.Node)}
	if pointer.Name() == "" { // generated code takes only *T itself
		t.top = c.code
	}
	if t.top.Size == nil {
		t.top.Size = func(tally wire.Tally, p any) wire.Tally { return c.size(tally, reflect.ValueOf(p).Elem()) }
	}
	if t.top.Put == nil {
		t.top.Put = func(b []byte, m wire.Mode, p any) []byte { return c.put(b, m, reflect.ValueOf(p).Elem()) }
	}
	if t.top.Get == nil {
		t.top.Get = func(b []byte, m wire.Mode, p any) []byte { return c.get(b, m, reflect.ValueOf(p).Elem()) }
	}
	return t
}
