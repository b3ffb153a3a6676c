package csv

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/style"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Type is the compiled form of what a call is given: a row, or a slice of them, behind any pointers.
type Type struct {
	typ     reflect.Type
	row     *schema.Node
	many    bool
	rowType *mem.Type
	*schema.Table
	// direct says that typ is a plain pointer to the row, as code takes it.
	direct bool

	fields   []wire.Field
	names    *table.Names
	required []int
	// labels has the keys, if all fields are text and so a record could pass for a header.
	labels      *table.NameSet
	blankGroups []blankGroup
	private     []privateField
	// unknown is the map that keeps the columns which no field takes, if there is one.
	unknown *unknownMap
	// code is generated, or else the engine's.
	code                 wire.Code[any]
	generated, callsUser bool
	encodeErr, decodeErr error
}

func compile(view registry.View, typ reflect.Type) *Type {
	t := &Type{typ: typ}
	t.row, t.many = view.Root(typ).Row()
	t.Table, t.rowType = t.row.Table(), engine.TypeOf(t.row)
	tagErr := engine.TagError(schema.CSV, t.row)
	t.encodeErr = cmp.Or(tagErr, engine.FlawError(schema.CSV, t.Flaw(false)))
	t.decodeErr = cmp.Or(tagErr, engine.FlawError(schema.CSV, t.Flaw(true)))
	t.direct = typ == reflect.PointerTo(t.rowType.Reflect)
	t.describeFields()

	for _, registered := range view.Code(t.row) { // two files may each hold one direction
		code := registered.(wire.Code[any])
		t.generated = true
		if code.Encode != nil {
			t.code.Encode = code.Encode
		}
		if code.Decode != nil {
			t.code.Decode = code.Decode
		}
	}
	if t.code.Encode == nil && t.encodeErr == nil {
		t.code.Encode = rowEncoder(t.Columns)
	}
	if t.code.Decode == nil && t.decodeErr == nil {
		t.code.Decode = rowDecoder(t.rowType.Reflect, t.Columns)
	}
	return t
}

func (t *Type) describeFields() {
	var keys []string
	var kinds []table.Kind
	for k := range t.Columns {
		f := &t.Columns[k].Field
		leaf := f.Node.Leaf()
		field := wire.Field{
			Key: f.Key, Type: schema.ReflectType(leaf.Type), Class: classOf(leaf), Methods: methodsOf(leaf),
			Intern: leaf.Style.Intern, NoCopy: leaf.Style.NoCopy, Percent: leaf.Style.Percent,
			Tracked: f.Tracked(), Wrapped: f.Node.Wraps(), IsOpt: f.Node.Builtin == schema.Opt,
		}
		field.KeepsEmpty = leaf.Decode != schema.NoMethod || field.Wrapped && leaf.MayBeEmptyText()
		if field.Class == wire.Date && leaf.Style.Format != "" {
			field.Layout = style.Layout(leaf.Style.Format)
		}
		field.Numeral = leaf.Style.As != schema.AsText && wire.IsNumeral(&field)
		t.fields = append(t.fields, field)
		keys, kinds = append(keys, f.Key), append(kinds, kindOf(&field))
		t.callsUser = t.callsUser || leaf.Decode != schema.NoMethod
		if f.Required {
			t.required = append(t.required, k)
		}
	}
	t.names = table.NewNames(keys, kinds, t.row.Unknown != nil)
	for k := range t.Columns {
		for _, alias := range t.Columns[k].Aliases {
			t.names.Add(alias, k)
		}
	}
	if t.names.AllText() {
		t.labels = table.NewNameSet(t.names.Keys)
	}
	t.findLosses()
	if f := t.row.Unknown; f != nil {
		t.unknown = &unknownMap{engine.PathOf(f.Path), engine.TypeOf(f.Node)}
	}
}

func methodsOf(leaf *schema.Node) wire.Methods {
	m := wire.Methods{Encode: leaf.Encode, Decode: leaf.Decode, HidesFields: leaf.HidesFields()}
	mayBeNil := func(s schema.Step) bool {
		return s.Type.Kind() == reflect.Pointer || s.Type.Kind() == reflect.Interface
	}
	if m.Decode != schema.NoMethod {
		_, has := leaf.Type.Methods()
		m.HasText = has.Has(schema.MarshalText) && has.Has(schema.UnmarshalText)
		m.NeedsTarget = m.HasText && slices.ContainsFunc(schema.PromotionPath(leaf.Type, schema.UnmarshalText), mayBeNil)
		if path := schema.PromotionPath(leaf.Type, m.Decode); slices.ContainsFunc(path, mayBeNil) {
			m.DecodePath = path
		}
	}
	if m.Encode != schema.NoMethod {
		if path := schema.PromotionPath(leaf.Type, m.Encode); m.HidesFields || slices.ContainsFunc(path, mayBeNil) {
			m.EncodePath = path
		}
	}
	return m
}

// kindOf says what a field's cells look like when Kiln writes them.
func kindOf(f *wire.Field) table.Kind {
	switch {
	case f.Numeral:
		return table.Number
	case f.Class == wire.String || f.Class == wire.Text || f.Encode != schema.NoMethod:
		return table.Text
	case f.Class == wire.Integer || f.Class == wire.Float:
		return table.Number
	case f.Type.Kind() == reflect.Bool:
		return table.Bool
	}
	return table.Date // or a duration, which has digits too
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
