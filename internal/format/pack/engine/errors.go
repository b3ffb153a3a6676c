package engine

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/schema"
)

// Describe returns a *UserError or a *kiln.Error for a fault in well-formed data. symbols are those of data's stream, or nil.
func Describe(t *Type, data []byte, fault *call.Fault, symbols *format.Symbols, f *format.Format) error {
	if fault == nil {
		return codec.InputChanged(f.Name())
	}
	if symbols == nil {
		symbols = new(format.Symbols)
	}
	d := t.Describe(fault, f.Locate(data[:min(fault.Value, len(data))], symbols))
	if fault.FromUser {
		return core.NewUserError(d.Error)
	}
	if fault.Found != "" {
		d.Err = fmt.Errorf("%s: cannot decode %s into %v%s", f.Name(), fault.Found, d.Type, missingTwin(d.Type))
	}
	return d.Error
}

// missingTwin returns the remedy for a type that cannot read what its own method writes.
func missingTwin(t reflect.Type) string {
	if t == nil {
		return ""
	}
	_, has := schema.Reflect(t).Methods()
	switch {
	case has.Has(schema.UnmarshalBinary | schema.UnmarshalText):
		return ""
	case has.Has(schema.MarshalBinary):
		return ", which has MarshalBinary but no UnmarshalBinary; add that, or write the field with format=fields"
	case has.Has(schema.MarshalText) && !has.Has(schema.UnmarshalJSON):
		return ", which has MarshalText but no UnmarshalText; add that, or write the field with format=fields"
	}
	return ""
}
