package csv

import (
	"cmp"
	"reflect"

	"github.com/kiln/kiln/internal/compiled"
	"github.com/kiln/kiln/internal/csv/table"
	"github.com/kiln/kiln/internal/csv/wire"
	"github.com/kiln/kiln/internal/registry"
	"github.com/kiln/kiln/internal/schema"
	"github.com/kiln/kiln/internal/style"
	csvrt "github.com/kiln/kiln/rt/csv"
)

// A Type is the compiled form of what a call is given: a row, or a slice of them, behind any pointers.
type Type struct {
	typ  reflect.Type
	row  *schema.Node
	many bool
	// direct says that typ is a plain pointer to the row, as code takes it.
	direct bool

	fields   []wire.Field
	names    *table.Names
	required []int
	// code is generated, or else the engine's.
	code                 csvrt.Code[any]
	generated, callsUser bool
	encodeErr, decodeErr error
}

func compile(view registry.View, typ reflect.Type) *Type {
	t := &Type{typ: typ}
	t.row, t.many = view.Root(typ).Row()
	tagErr := compiled.TagError(schema.CSV, t.row)
	t.encodeErr = cmp.Or(tagErr, compiled.FlawError(schema.CSV, t.row.RowFlaw(false)))
	t.decodeErr = cmp.Or(tagErr, compiled.FlawError(schema.CSV, t.row.RowFlaw(true)))
	t.direct = typ == reflect.PointerTo(schema.ReflectType(t.row.Type))
	t.describeFields()

	for _, registered := range view.Code(t.row) { // two files may each hold one direction
		code := registered.(csvrt.Code[any])
		if t.generated = true; code.Encode != nil {
			t.code.Encode = code.Encode
		}
		if code.Decode != nil {
			t.code.Decode = code.Decode
		}
	}
	if t.code.Encode == nil && t.encodeErr == nil {
		t.code.Encode = rowEncoder(t.row)
	}
	if t.code.Decode == nil && t.decodeErr == nil {
		t.code.Decode = rowDecoder(t.row)
	}
	return t
}

func (t *Type) describeFields() {
	var numeric []bool
	for k := range t.row.Fields {
		f := &t.row.Fields[k]
		leaf := f.Node.Leaf()
		field := wire.Field{Key: f.Key, Type: schema.ReflectType(leaf.Type), Class: classOf(leaf), Intern: leaf.Style.Intern, NoCopy: leaf.Style.NoCopy}
		if field.Class == wire.Date && leaf.Style.Format != "" {
			field.Layout = style.Layout(leaf.Style.Format)
		}
		t.fields, numeric = append(t.fields, field), append(numeric, field.Class == wire.Integer || field.Class == wire.Float)
		if t.callsUser = t.callsUser || leaf.Decode != schema.NoMethod; f.Required {
			t.required = append(t.required, k)
		}
	}
	t.names = table.NewNames(t.row.Keys(), numeric)
}

func classOf(leaf *schema.Node) wire.Class {
	switch kind := leaf.Cell(leaf.Decode); {
	case kind == schema.MethodCell || kind == schema.BytesCell:
		return wire.Text
	case kind == schema.TimeCell && style.IsCount(leaf.Style.Format):
		return wire.Integer
	case kind == schema.TimeCell:
		return wire.Date
	case kind != schema.ScalarCell || leaf.Kind == reflect.Bool:
		return wire.Other
	case leaf.Kind == reflect.String:
		return wire.String
	case schema.IsFloat(leaf.Kind):
		return wire.Float
	}
	return wire.Integer
}
