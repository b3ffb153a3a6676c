package csv

import (
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// A cellDecoder reads into v, which is addressable, if the file has its column.
type cellDecoder func(r *wire.Row, v reflect.Value)

// rowDecoder does by reflection what generated code does.
func rowDecoder(columns []schema.Column) func(*wire.Row, any) {
	type field struct {
		embedded []schema.Step
		index    int
		decode   cellDecoder
		fallback reflect.Value // its default, if it has one
	}
	fields := make([]field, len(columns))
	var behindPointer []int
	for k := range fields {
		f := &columns[k].Field
		fields[k] = field{embedded: f.Embedded(), index: f.Declared().Index, decode: decoderOf(f.Node, k)}
		if f.Default != nil {
			fields[k].fallback = reflect.ValueOf(f.Default).Convert(schema.ReflectType(f.Node.Target().Type))
		}
		if f.BehindPointer() {
			behindPointer = append(behindPointer, k)
		}
	}
	return func(r *wire.Row, pointer any) {
		v := reflect.ValueOf(pointer).Elem()
		for _, k := range behindPointer {
			if r.Holds(k) && !embed(r, v, fields[k].embedded) {
				wire.Note(r, k, kiln.KindUnsupported, fmt.Errorf("cannot be stored, since %v embeds a nil pointer to an unexported struct", v.Type()))
			}
		}
		for k := range fields {
			f := &fields[k]
			value := engine.FieldOf(v, f.embedded, f.index)
			if !value.IsValid() {
				continue
			}
			f.decode(r, value)
			if f.fallback.IsValid() && r.Lacks(k) && value.IsZero() {
				if value.Kind() == reflect.Pointer {
					value.Set(reflect.New(f.fallback.Type()))
				}
				reflect.Indirect(value).Set(f.fallback)
			}
		}
	}
}

// embed gives targets to the embedded pointers on the way to a field, and reports whether it could.
func embed(r *wire.Row, v reflect.Value, embedded []schema.Step) bool {
	for _, step := range embedded {
		v = v.Field(step.Index)
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !step.Exported {
				return false
			}
			renew(r, v)
		}
		v = reflect.Indirect(v)
	}
	return true
}

// renew gives a pointer a new target, and returns that.
func renew(r *wire.Row, pointer reflect.Value) reflect.Value {
	target := pointer.Type().Elem()
	wire.Charge(r, int(target.Size()))
	pointer.Set(reflect.New(target))
	return pointer.Elem()
}

func decoderOf(n *schema.Node, k int) cellDecoder {
	format := n.Style.Format
	switch n.Cell(n.Decode) {
	case schema.IndirectCell:
		decode := decoderOf(n.Elem, k)
		if n.Builtin == schema.Opt {
			fill := whenFilled(k, func(r *wire.Row, v reflect.Value) { decode(r, optional.Fill(v)) })
			return func(r *wire.Row, v reflect.Value) {
				fill(r, v)
				if wire.IsNull(r, k) {
					*optState(v) = optional.Null
				}
			}
		}
		return whenFilled(k, func(r *wire.Row, v reflect.Value) { decode(r, renew(r, v)) })
	case schema.NullableCell:
		decode, path := decoderOf(n.Elem, k), n.Nullable()
		return whenFilled(k, func(r *wire.Row, v reflect.Value) {
			value, valid := nullableParts(v, path)
			valid.SetBool(true)
			decode(r, value)
		})
	case schema.MethodCell:
		return whenFilled(k, func(r *wire.Row, v reflect.Value) { wire.Unmarshal(r, k, v.Addr().Interface()) })
	case schema.TimeCell:
		return func(r *wire.Row, v reflect.Value) { r.Time(k, format, engine.AddressAs[time.Time](v)) }
	case schema.DurationCell:
		return func(r *wire.Row, v reflect.Value) { r.Duration(k, engine.AddressAs[time.Duration](v)) }
	case schema.BytesCell:
		if n.Kind == reflect.Array {
			return func(r *wire.Row, v reflect.Value) { r.ByteArray(k, format, v.Bytes()) }
		}
		return func(r *wire.Row, v reflect.Value) { r.Bytes(k, format, engine.AddressAs[[]byte](v)) }
	}
	if n.Style.Percent {
		return func(r *wire.Row, v reflect.Value) {
			if x, ok := wire.Percent(r, k, v.Type().Bits()); ok {
				v.SetFloat(x)
			}
		}
	}
	return scalarDecoder(schema.ReflectType(n.Type), k)
}

// whenFilled zeroes a field that has a column, and then decodes its cell unless that is empty.
func whenFilled(k int, decode cellDecoder) cellDecoder {
	return func(r *wire.Row, v reflect.Value) {
		if wire.Has(r, k) {
			v.SetZero()
			if r.Filled(k) {
				decode(r, v)
			}
		}
	}
}

func scalarDecoder(t reflect.Type, k int) cellDecoder {
	switch t.Kind() {
	case reflect.String:
		return func(r *wire.Row, v reflect.Value) {
			s := v.String()
			r.String(k, &s)
			v.SetString(s)
		}
	case reflect.Bool:
		return func(r *wire.Row, v reflect.Value) {
			x := v.Bool()
			r.Bool(k, &x)
			v.SetBool(x)
		}
	case reflect.Float64:
		return func(r *wire.Row, v reflect.Value) {
			x := v.Float()
			r.Float64(k, &x)
			v.SetFloat(x)
		}
	case reflect.Float32:
		return func(r *wire.Row, v reflect.Value) { r.Float32(k, engine.AddressAs[float32](v)) }
	}
	bits := t.Bits()
	if schema.IsSigned(t.Kind()) {
		return func(r *wire.Row, v reflect.Value) {
			if x, ok := wire.Int(r, k, bits); ok {
				v.SetInt(x)
			}
		}
	}
	return func(r *wire.Row, v reflect.Value) {
		if x, ok := wire.Uint(r, k, bits); ok {
			v.SetUint(x)
		}
	}
}
