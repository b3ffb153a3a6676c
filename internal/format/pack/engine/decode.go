package engine

import (
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

var scalarDecoders = core.ScalarDecoders[wire.Decoder]{
	reflect.Bool:    core.ReadAs((*wire.Decoder).Bool),
	reflect.Int:     core.ReadAs((*wire.Decoder).Int),
	reflect.Int8:    core.ReadAs(wire.DecodeSigned[int8]),
	reflect.Int16:   core.ReadAs(wire.DecodeSigned[int16]),
	reflect.Int32:   core.ReadAs(wire.DecodeSigned[int32]),
	reflect.Int64:   core.ReadAs((*wire.Decoder).Int64),
	reflect.Uint:    core.ReadAs(wire.DecodeUnsigned[uint]),
	reflect.Uint8:   core.ReadAs(wire.DecodeUnsigned[uint8]),
	reflect.Uint16:  core.ReadAs(wire.DecodeUnsigned[uint16]),
	reflect.Uint32:  core.ReadAs(wire.DecodeUnsigned[uint32]),
	reflect.Uint64:  core.ReadAs((*wire.Decoder).Uint64),
	reflect.Uintptr: core.ReadAs(wire.DecodeUnsigned[uintptr]),
	reflect.Float32: core.ReadAs((*wire.Decoder).Float32),
	reflect.Float64: core.ReadAs((*wire.Decoder).Float64),
	reflect.String:  core.ReadAs((*wire.Decoder).String),
}

// CompileDecoder returns the operation that reads a node.
func CompileDecoder(c *Compiler, n *schema.Node) Decoder {
	return ExtendedDecoder(n, plainDecoder(c, n))
}

// ExtendedDecoder has a call's extensions, and then the type's former form, come before plain, where a node may have those.
func ExtendedDecoder(n *schema.Node, plain Decoder) Decoder {
	t, isExtensible, hasFormer := core.TypeOf(n), n.Extensible, n.HasFormer && n.Decode == schema.NoMethod
	if !isExtensible && !hasFormer {
		return plain
	}
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if isExtensible && d.HasExtensions() {
			if end, ok := d.Extension(i, t.Pointer(p)); ok {
				return end
			}
		}
		if hasFormer {
			if end, ok := d.Former(i, t.Pointer(p)); ok {
				return end
			}
		}
		return plain.Read(d, i, p)
	})
}

func plainDecoder(c *Compiler, n *schema.Node) Decoder {
	typed, isTyped := c.Collections.Find(n)
	switch as := n.Style.Format; {
	case n.Builtin == schema.Number:
		return core.ReadAs((*wire.Decoder).Number)
	case n.IsJSONValue() && n.Decode != schema.NoMethod:
		return core.ReadByPointer(n, (*wire.Decoder).JSON)
	case n.Builtin == schema.Error:
		return errorDecoder(c.IndirectDecoder(n))
	case n.Decode != schema.NoMethod:
		return core.ReadByPointer(n, func(d *wire.Decoder, i int, pointer any) int { return d.Method(i, n.Decode, pointer) })
	case core.IsIndirect(n):
		return c.IndirectDecoder(n)
	case n.Builtin == schema.Time && as != "":
		return core.ReadAs(func(d *wire.Decoder, i int, t *time.Time) int { return d.TimeAs(i, as, t) })
	case n.Builtin == schema.Time:
		return core.ReadAs((*wire.Decoder).Time)
	case n.Builtin == schema.Duration:
		return core.ReadAs((*wire.Decoder).Duration)
	case n.Builtin == schema.Special:
		return core.ReadByPointer(n, (*wire.Decoder).Special)
	case n.Builtin == schema.Raw:
		return core.ReadAs((*wire.Decoder).Raw)
	case isTyped:
		return typed.Decoder
	case n.Kind == reflect.Struct && !n.Opaque:
		return StructDecoder(c, n)
	case n.Kind == reflect.Slice:
		return orByteString(n, SliceDecoder(c, schema.ReflectType(n.Type), n.Elem))
	case n.Kind == reflect.Array:
		return orByteString(n, arrayDecoder(c, n))
	case n.Kind == reflect.Map:
		return mapDecoder(c, n)
	case n.Kind == reflect.String && n.Style.Intern:
		return core.ReadAs((*wire.Decoder).InternedString)
	case n.Kind == reflect.String && n.Style.NoCopy:
		return core.ReadAs((*wire.Decoder).StringView)
	case schema.IsScalar(n.Kind):
		return scalarDecoders.Decoder(n.Kind)
	}
	return core.Reader(func(d *wire.Decoder, i int, _ mem.Ptr) int { return d.Mismatch(i) })
}

// errorDecoder reads a message, and anything else as any other interface does.
func errorDecoder(other Decoder) Decoder {
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		if end, ok := d.ErrorMessage(i, mem.As[error](p)); ok {
			return end
		}
		return other.Read(d, i, p)
	})
}

type structDecoder struct {
	keys *wire.Keys
	// fields ends in a row for the unknown members, if the struct keeps those.
	fields []core.FieldDecoder[wire.Decoder]
}

// StructDecoder reads a struct from a map or an array.
func StructDecoder(c *Compiler, n *schema.Node) Decoder {
	s := &structDecoder{KeysOf(n), c.FieldDecoders(n, func(f *schema.Field) *Decoder {
		if f == n.Unknown {
			return new(unknownDecoder(c, f.Node))
		}
		return c.DecoderOf(f.Node)
	})}
	if tracker := core.NewTracker(n); tracker != nil {
		return c.Tracking(tracker, s.decode, (*wire.Decoder).WasStruct)
	}
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int { return s.decode(d, i, p, nil) })
}

// decode runs the table of a struct.
func (s *structDecoder) decode(d *wire.Decoder, i int, p mem.Ptr, seen []bool) int {
	i, n, left, expected := d.BeginStruct(i, s.keys)
	for n != wire.NoField {
		f := &s.fields[n]
		if f.Tracked >= 0 {
			seen[f.Tracked] = true
		}
		switch field := p.Field(f.Offset); f.Op {
		case core.String:
			i = d.String(i, mem.As[string](field))
		case core.Int:
			i = d.Int(i, mem.As[int](field))
		case core.Int64:
			i = d.Int64(i, mem.As[int64](field))
		case core.Bool:
			i = d.Bool(i, mem.As[bool](field))
		case core.Float64:
			i = d.Float64(i, mem.As[float64](field))
		default:
			if d.IsGap(i, left) && f.Path.Find(p).IsNil() {
				i++ // the null only keeps a place, and must give no embedded pointer a target
			} else {
				i = f.Decoder.Read(d, i, field)
			}
		}
		if left.None() {
			break
		}
		i, n, left = wire.NextField(d, i, s.keys, expected, n, left)
	}
	return d.EndStruct(i)
}

// orByteString has a slice or an array of bytes take a byte string as well as its elements.
func orByteString(n *schema.Node, elements Decoder) Decoder {
	if !n.ReadsBytes() {
		return elements
	}
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		if wire.IsText(d, i) {
			return wire.DecodeByteString(d, i, v)
		}
		if v.Kind() == reflect.Slice && wire.WouldOverwrite(d, i, v.Bytes()) {
			v.SetZero()
		}
		return elements.ReadValue(d, i, v)
	})
}

// SliceDecoder does for any slice type what wire.DecodeSlice does for a known one.
func SliceDecoder(c *Compiler, t reflect.Type, elem *schema.Node) Decoder {
	s, elemType := c.Elements(t, elem), t.Elem()
	return core.Reader(func(d *wire.Decoder, start int, slice mem.Ptr) int {
		state := wire.Decoding(d)
		i, count := wire.Open(d, start, format.Array)
		if count < wire.Indefinite {
			if count == wire.WasNull && !slice.IsNilSlice() {
				s.Zero(slice)
			}
			return i
		}
		known := max(count, 0)
		mark, ok := wire.Reserve(d, start, i, known, known, s.ElemSize)
		if !ok {
			return state.End
		}
		kept := 0
		if slice.IsNilSlice() || count == 0 && !wire.KeepsCapacity(d) || known > slice.Cap() && wire.ForgetsElements(d, elemType) {
			s.SetEmpty(slice)
		} else {
			kept = wire.KeptElements(d, elemType.Kind(), slice.Len(), slice.Cap())
		}
		if count == wire.Indefinite {
			i = s.Append(d, state, i, count, slice, kept)
		} else {
			i = s.Fill(d, state, i, count, slice, kept)
		}
		wire.Unreserve(d, mark)
		return i
	})
}

// arrayDecoder does for any array type what wire.DecodeArray does for a known one.
func arrayDecoder(c *Compiler, n *schema.Node) Decoder {
	a := c.Array(n)
	return core.Reader(func(d *wire.Decoder, start int, array mem.Ptr) int {
		i, count := wire.Open(d, start, format.Array)
		if count < wire.Indefinite {
			return i
		}
		kept := wire.KeptArrayElements(d, n.Elem.Kind, a.Len)
		i, read := a.Read(d, i, count, array, kept, func(d *wire.Decoder, i int) int { return wire.SkipExtra(d, start, i, a.Len) })
		if !wire.Decoding(d).Stopped && !wire.KeepsArrayTail(d) {
			a.ClearFrom(array, read)
		}
		return i
	})
}

// mapDecoder does for any map type what wire.DecodeMap does for a known one.
func mapDecoder(c *Compiler, n *schema.Node) Decoder {
	m, keyDecoder, elem := core.MapOf(n), c.DecoderOf(n.Key), c.DecoderOf(n.Elem)
	return core.Reader(func(d *wire.Decoder, start int, p mem.Ptr) int {
		state, v := wire.Decoding(d), m.Value(p)
		i, left := wire.Open(d, start, format.Map)
		if left < wire.Indefinite {
			if left == wire.WasNull {
				v.SetZero()
			}
			return i
		}
		mark, ok := wire.Reserve(d, start, i, 2*left, max(left, 0), call.EntryCost(left, m.EntrySize))
		if !ok {
			return state.End
		}
		if v.IsNil() {
			v.Set(reflect.MakeMapWithSize(m.Reflect, max(left, 0)))
			state.ChargeMap(start, m.EntrySize, left != 0)
		}
		merges := v.Len() > 0 && wire.MergesValues(d)
		i, isFilled := wire.NextEntry(d, i, &left, m.EntrySize)
		if isFilled {
			m.Fill(&state.Arena, v, func(key, value reflect.Value) (store, more bool) {
				at, faults := i, state.Faults()
				i = keyDecoder.ReadValue(d, i, key)
				fits := state.Faults() == faults && wire.SettleKey(d, at, key)
				if merges && fits && !d.IsNull(i) {
					core.Merge(v, key, value)
				}
				i = elem.ReadValue(d, i, value)
				store = fits && !state.Stopped
				i, more = wire.NextEntry(d, i, &left, m.EntrySize)
				return store, more
			})
		}
		wire.Unreserve(d, mark)
		return i
	})
}

// unknownDecoder reads the one member whose key is at i into the map for those that no field takes.
func unknownDecoder(c *Compiler, n *schema.Node) Decoder {
	m, elem := core.MapOf(n), c.DecoderOf(n.Elem)
	return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int {
		defer wire.ForbidAliasing(d)()
		state := wire.Decoding(d)
		m.AddUnknown(state, i, p, func(key, value reflect.Value) (store bool) {
			name, next, ok := wire.UnknownKey(d, i, m.EntrySize)
			i = next
			if !ok {
				return false
			}
			key.SetString(name)
			i = elem.ReadValue(d, i, value)
			return !state.Stopped
		})
		return i
	})
}
