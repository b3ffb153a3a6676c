package csv

import (
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/csv/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles a row to a table with an offset and an operation for each cell.
// It does on the engine's pointers what generated code does.

// A cellEncoder writes the variable at p as field k, and a cellDecoder reads into it if the file has its column.
type (
	cellEncoder func(w *wire.Writer, k int, p mem.Ptr)
	cellDecoder func(r *wire.Row, k int, p mem.Ptr)
)

func rowEncoder(columns []schema.Column) func(*wire.Writer, any) {
	type field struct {
		engine.Member
		encode  cellEncoder
		tracked bool
	}
	fields := make([]field, len(columns))
	for k := range fields {
		f := &columns[k].Field
		fields[k] = field{engine.MemberOf(f), encoderOf(f.Node), f.Tracked()}
	}
	return func(w *wire.Writer, pointer any) {
		row := mem.Target(pointer)
		for k := range fields {
			f := &fields[k]
			if f.Guard == engine.Always {
				f.encode(w, k, row.Field(f.Offset))
			} else if p, written := f.Find(row); written {
				f.encode(w, k, p)
			} else {
				w.Empty()
			}
			if f.tracked {
				w.Present()
			}
		}
	}
}

func encoderOf(n *schema.Node) cellEncoder {
	t, format := engine.TypeOf(n), n.Style.Format
	switch n.Cell(n.Encode) {
	case schema.IndirectCell, schema.NullableCell:
		return wrapperEncoder(n)
	case schema.MethodCell:
		return func(w *wire.Writer, k int, p mem.Ptr) { w.Method(k, t.Pointer(p)) }
	case schema.TimeCell:
		return func(w *wire.Writer, k int, p mem.Ptr) { w.Time(k, format, *mem.As[time.Time](p)) }
	case schema.DurationCell:
		return func(w *wire.Writer, k int, p mem.Ptr) { w.Duration(k, *mem.As[time.Duration](p)) }
	case schema.BytesCell:
		return func(w *wire.Writer, k int, p mem.Ptr) { w.Bytes(k, format, t.Value(p).Bytes()) }
	}
	if n.Style.Percent {
		return func(w *wire.Writer, _ int, p mem.Ptr) { w.Percent(t.Value(p).Float(), 8*t.Size) }
	}
	return scalars[n.Kind].encode
}

// wrapperEncoder compiles a pointer, an Opt or a nullable type of package sql.
func wrapperEncoder(n *schema.Node) cellEncoder {
	encode := encoderOf(n.Elem)
	if inner := encode; n.Elem.MayBeEmptyText() {
		encode = func(w *wire.Writer, k int, p mem.Ptr) {
			inner(w, k, p)
			w.Keep(k)
		}
	}
	open := opener(n)
	return func(w *wire.Writer, k int, p mem.Ptr) {
		switch value, state := open(p); state {
		case optional.Present:
			encode(w, k, value)
		case optional.Null:
			w.Null(k)
		default:
			w.Empty()
		}
	}
}

// opener returns the function that takes such a wrapper for an Opt.
func opener(n *schema.Node) func(mem.Ptr) (mem.Ptr, optional.State) {
	presentIf := func(ok bool) optional.State {
		if ok {
			return optional.Present
		}
		return optional.Absent
	}
	switch t := engine.TypeOf(n); {
	case n.Builtin == schema.Opt:
		return func(p mem.Ptr) (mem.Ptr, optional.State) {
			value, state := engine.OpenOpt(t, p)
			return value, *state
		}
	case n.Kind == reflect.Pointer:
		return func(p mem.Ptr) (mem.Ptr, optional.State) { return p.Deref(), presentIf(!p.Deref().IsNil()) }
	}
	value, valid := nullableParts(n)
	return func(p mem.Ptr) (mem.Ptr, optional.State) {
		return value.Find(p), presentIf(*mem.As[bool](valid.Find(p)))
	}
}

// nullableParts returns the ways to the two fields of a type such as sql.NullString.
func nullableParts(n *schema.Node) (value, valid engine.Path) {
	steps := n.Nullable()
	value = engine.PathOf(steps)
	last := &steps[len(steps)-1]
	last.Index, last.StructField = 1, last.Owner.Field(1)
	return value, engine.PathOf(steps)
}

func rowDecoder(row reflect.Type, columns []schema.Column) func(*wire.Row, any) {
	type field struct {
		path     engine.Path
		decode   cellDecoder
		fallback *engine.Default
	}
	fields := make([]field, len(columns))
	var behindPointer []int
	for k := range fields {
		f := &columns[k].Field
		fields[k] = field{engine.PathOf(f.Path), decoderOf(f.Node), engine.DefaultOf(f)}
		if f.BehindPointer() {
			behindPointer = append(behindPointer, k)
		}
	}
	return func(r *wire.Row, pointer any) {
		p := mem.Target(pointer)
		// A struct behind a pointer is made if any of its cells holds something, and then all of them are read.
		for _, k := range behindPointer {
			if r.Holds(k) && makeField(r, &fields[k].path, p).IsNil() {
				r.Note(k, kiln.KindUnsupported, fmt.Errorf("cannot be stored, since %v embeds a nil pointer to an unexported struct", row))
			}
		}
		for k := range fields {
			f := &fields[k]
			if value := f.path.Find(p); !value.IsNil() {
				f.decode(r, k, value)
			}
			if f.fallback != nil && r.Lacks(k) {
				f.fallback.Apply(p)
			}
		}
	}
}

// makeField gives targets to the pointers on the way to a field of a row. It returns the field, or nil if one cannot be set.
func makeField(r *wire.Row, path *engine.Path, row mem.Ptr) mem.Ptr {
	field, _ := path.Make(row, func(size int) { r.Charge(size) })
	return field
}

func decoderOf(n *schema.Node) cellDecoder {
	t, format := engine.TypeOf(n), n.Style.Format
	switch n.Cell(n.Decode) {
	case schema.IndirectCell, schema.NullableCell:
		return wrapperDecoder(n)
	case schema.MethodCell:
		return whenFilled(t, func(r *wire.Row, k int, p mem.Ptr) { r.Unmarshal(k, t.Pointer(p)) })
	case schema.TimeCell:
		return func(r *wire.Row, k int, p mem.Ptr) { r.Time(k, format, mem.As[time.Time](p)) }
	case schema.DurationCell:
		return func(r *wire.Row, k int, p mem.Ptr) { r.Duration(k, mem.As[time.Duration](p)) }
	case schema.BytesCell:
		if n.Kind == reflect.Array {
			return func(r *wire.Row, k int, p mem.Ptr) { r.ByteArray(k, format, p.Bytes(n.Len)) }
		}
		return func(r *wire.Row, k int, p mem.Ptr) { r.Bytes(k, format, mem.As[[]byte](p)) }
	}
	if n.Style.Percent {
		return func(r *wire.Row, k int, p mem.Ptr) {
			if x, ok := r.Percent(k, 8*t.Size); ok {
				t.Value(p).SetFloat(x)
			}
		}
	}
	return scalars[n.Kind].decode
}

func wrapperDecoder(n *schema.Node) cellDecoder {
	t, decode := engine.TypeOf(n), decoderOf(n.Elem)
	switch {
	case n.Builtin == schema.Opt:
		fill := whenFilled(t, func(r *wire.Row, k int, p mem.Ptr) {
			value, state := engine.OpenOpt(t, p)
			*state = optional.Present
			decode(r, k, value)
		})
		return func(r *wire.Row, k int, p mem.Ptr) {
			fill(r, k, p)
			if r.IsNull(k) {
				_, state := engine.OpenOpt(t, p)
				*state = optional.Null
			}
		}
	case n.Kind == reflect.Pointer:
		target := engine.TypeOf(n.Elem)
		return whenFilled(t, func(r *wire.Row, k int, p mem.Ptr) {
			r.Charge(target.Size)
			p.SetPointer(target.New())
			decode(r, k, p.Deref())
		})
	}
	value, valid := nullableParts(n)
	return whenFilled(t, func(r *wire.Row, k int, p mem.Ptr) {
		*mem.As[bool](valid.Find(p)) = true
		decode(r, k, value.Find(p))
	})
}

// whenFilled zeroes a field that has a column, and then decodes its cell unless that is empty.
func whenFilled(t *mem.Type, decode cellDecoder) cellDecoder {
	return func(r *wire.Row, k int, p mem.Ptr) {
		if r.Has(k) {
			t.Zero(p)
			if r.Filled(k) {
				decode(r, k, p)
			}
		}
	}
}

type scalar struct {
	encode cellEncoder
	decode cellDecoder
}

// scalars has the operations for each kind that [schema.IsScalar] takes.
var scalars = map[reflect.Kind]scalar{
	reflect.Int: signed[int](), reflect.Int8: signed[int8](), reflect.Int16: signed[int16](),
	reflect.Int32: signed[int32](), reflect.Int64: signed[int64](),
	reflect.Uint: unsigned[uint](), reflect.Uint8: unsigned[uint8](), reflect.Uint16: unsigned[uint16](),
	reflect.Uint32: unsigned[uint32](), reflect.Uint64: unsigned[uint64](), reflect.Uintptr: unsigned[uintptr](),
	reflect.Bool: {
		func(w *wire.Writer, _ int, p mem.Ptr) { w.Bool(*mem.As[bool](p)) },
		func(r *wire.Row, k int, p mem.Ptr) { r.Bool(k, mem.As[bool](p)) },
	},
	reflect.Float32: {
		func(w *wire.Writer, _ int, p mem.Ptr) { w.Float32(*mem.As[float32](p)) },
		func(r *wire.Row, k int, p mem.Ptr) { r.Float32(k, mem.As[float32](p)) },
	},
	reflect.Float64: {
		func(w *wire.Writer, _ int, p mem.Ptr) { w.Float64(*mem.As[float64](p)) },
		func(r *wire.Row, k int, p mem.Ptr) { r.Float64(k, mem.As[float64](p)) },
	},
	reflect.String: {
		func(w *wire.Writer, k int, p mem.Ptr) { w.String(k, *mem.As[string](p)) },
		func(r *wire.Row, k int, p mem.Ptr) { r.String(k, mem.As[string](p)) },
	},
}

func signed[T num.Signed]() scalar {
	return scalar{
		func(w *wire.Writer, _ int, p mem.Ptr) { w.Int(int64(*mem.As[T](p))) },
		func(r *wire.Row, k int, p mem.Ptr) { wire.Signed(r, k, mem.As[T](p)) },
	}
}

func unsigned[T num.Unsigned]() scalar {
	return scalar{
		func(w *wire.Writer, _ int, p mem.Ptr) { w.Uint(uint64(*mem.As[T](p))) },
		func(r *wire.Row, k int, p mem.Ptr) { wire.Unsigned(r, k, mem.As[T](p)) },
	}
}
