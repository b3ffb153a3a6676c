package csv

import (
	"encoding"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/csv/wire"
	"github.com/kiln/kiln/internal/engine"
	"github.com/kiln/kiln/internal/omit"
	"github.com/kiln/kiln/internal/optional"
	"github.com/kiln/kiln/internal/schema"
)

// A cellEncoder writes v, which is addressable.
type cellEncoder func(w *wire.Writer, v reflect.Value)

// rowEncoder does by reflection what generated code does.
func rowEncoder(row *schema.Node) func(*wire.Writer, any) {
	type field struct {
		embedded []schema.Step
		index    int
		omit     func(reflect.Value) bool
		encode   cellEncoder
		tracked  bool
	}
	fields := make([]field, len(row.Fields))
	for k := range fields {
		f := &row.Fields[k]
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
	case schema.IndirectCell:
		encode, targetOf := encoderOf(n.Elem, k), reflect.Value.Elem
		if n.Builtin == schema.Opt {
			targetOf = optional.Value
		}
		return func(w *wire.Writer, v reflect.Value) {
			if target := targetOf(v); target.IsValid() {
				encode(w, target)
			} else {
				w.Empty()
			}
		}
	case schema.MethodCell:
		return func(w *wire.Writer, v reflect.Value) { w.Text(k, v.Addr().Interface().(encoding.TextMarshaler)) }
	case schema.TimeCell:
		return func(w *wire.Writer, v reflect.Value) { w.Time(k, format, *engine.AddressAs[time.Time](v)) }
	case schema.DurationCell:
		return func(w *wire.Writer, v reflect.Value) { w.Duration(k, time.Duration(v.Int())) }
	case schema.BytesCell:
		return func(w *wire.Writer, v reflect.Value) { w.Bytes(k, format, v.Bytes()) }
	}
	return func(w *wire.Writer, v reflect.Value) { encodeScalar(w, k, v) }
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
