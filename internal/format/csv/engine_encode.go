package csv

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// A cellEncoder writes v, which is addressable.
type cellEncoder func(w *wire.Writer, v reflect.Value)

// rowEncoder does by reflection what generated code does.
func rowEncoder(columns []schema.Column) func(*wire.Writer, any) {
	type field struct {
		embedded []schema.Step
		index    int
		omit     func(reflect.Value) bool
		encode   cellEncoder
		tracked  bool
	}
	fields := make([]field, len(columns))
	for k := range fields {
		f := &columns[k].Field
		fields[k] = field{f.Embedded(), f.Declared().Index, omit.Test(f), encoderOf(f.Node, k), f.Tracked()}
	}
	return func(w *wire.Writer, pointer any) {
		v := reflect.ValueOf(pointer).Elem()
		for k := range fields {
			f := &fields[k]
			if value := engine.FieldOf(v, f.embedded, f.index); !value.IsValid() || f.omit != nil && f.omit(value) {
				w.Empty()
			} else {
				f.encode(w, value)
			}
			if f.tracked {
				w.Present()
			}
		}
	}
}

func encoderOf(n *schema.Node, k int) cellEncoder {
	format := n.Style.Format
	switch n.Cell(n.Encode) {
	case schema.IndirectCell, schema.NullableCell:
		return wrapperEncoder(n, k)
	case schema.MethodCell:
		return func(w *wire.Writer, v reflect.Value) { w.Method(k, v.Addr().Interface()) }
	case schema.TimeCell:
		return func(w *wire.Writer, v reflect.Value) { w.Time(k, format, *engine.AddressAs[time.Time](v)) }
	case schema.DurationCell:
		return func(w *wire.Writer, v reflect.Value) { w.Duration(k, time.Duration(v.Int())) }
	case schema.BytesCell:
		return func(w *wire.Writer, v reflect.Value) { w.Bytes(k, format, v.Bytes()) }
	}
	if n.Style.Percent {
		return func(w *wire.Writer, v reflect.Value) { w.Percent(v.Float(), v.Type().Bits()) }
	}
	return func(w *wire.Writer, v reflect.Value) { encodeScalar(w, k, v) }
}

func wrapperEncoder(n *schema.Node, k int) cellEncoder {
	encode, targetOf, keep := encoderOf(n.Elem, k), reflect.Value.Elem, n.Elem.MayBeEmptyText()
	if n.Builtin == schema.Opt {
		targetOf = optional.Value
	} else if n.Kind == reflect.Struct {
		path := n.Nullable()
		targetOf = func(v reflect.Value) reflect.Value {
			if value, valid := nullableParts(v, path); valid.Bool() {
				return value
			}
			return reflect.Value{}
		}
	}
	return func(w *wire.Writer, v reflect.Value) {
		switch target := targetOf(v); {
		case target.IsValid():
			encode(w, target)
			if keep {
				w.Keep(k)
			}
		case n.Builtin == schema.Opt && *optState(v) == optional.Null:
			w.Null(k)
		default:
			w.Empty()
		}
	}
}

// nullableParts returns the two fields of a type such as sql.NullString.
func nullableParts(v reflect.Value, path []schema.Step) (value, valid reflect.Value) {
	for _, step := range path[:len(path)-1] {
		v = v.Field(step.Index)
	}
	return v.Field(0), v.Field(1)
}

func optState(v reflect.Value) *optional.State {
	_, state := optional.Open(v.Addr().Interface())
	return state
}

func encodeScalar(w *wire.Writer, k int, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		w.String(k, v.String())
	case kind == reflect.Bool:
		w.Bool(v.Bool())
	case kind == reflect.Float64:
		w.Float64(v.Float())
	case kind == reflect.Float32:
		w.Float32(float32(v.Float()))
	case schema.IsSigned(kind):
		w.Int(v.Int())
	default:
		w.Uint(v.Uint())
	}
}
