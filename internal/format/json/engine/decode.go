package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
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

// CompileDecoder returns the operation that reads a node as encoding/json does.
func CompileDecoder(c *Compiler, n *schema.Node) Decoder {
	typed, isTyped := c.Collections.Find(n)
	switch format := n.Style.Format; {
	case n.Decode != schema.NoMethod:
		return core.ReadByPointer(n, func(d *wire.Decoder, i int, pointer any) int { return d.Method(i, n.Decode, pointer) })
	case core.IsIndirect(n):
		return c.IndirectDecoder(n)
	case isTyped:
		return typed.Decoder
	case n.Builtin == schema.Time:
		return core.ReadAs(func(d *wire.Decoder, i int, t *time.Time) int { return d.TimeAs(i, format, t) })
	case n.Builtin == schema.Duration:
		return core.ReadAs((*wire.Decoder).Duration)
	case n.Builtin == schema.Number:
		return core.ReadAs((*wire.Decoder).Number)
	case n.ReadsBytes() && format != "":
		return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int { return wire.DecodeBytes(d, i, format, v) })
	case n.Kind == reflect.Struct:
		return newStructDecoder(c, n)
	case n.Kind == reflect.Slice:
		return sliceDecoder(c, n)
	case n.Kind == reflect.Array:
		return arrayDecoder(c, n)
	case n.Kind == reflect.Map && n.DecodeKey != schema.UnsupportedKey:
		return core.Reader(newMapDecoder(c, n).decode)
	case n.Kind == reflect.String && n.Style.Intern:
		return core.ReadAs((*wire.Decoder).InternedString)
	case n.Kind == reflect.String && n.Style.NoCopy:
		return core.ReadAs((*wire.Decoder).StringView)
	case schema.IsScalar(n.Kind):
		return scalarDecoders.Decoder(n.Kind)
	}
	return core.ReadByValue(n, func(d *wire.Decoder, i int, v reflect.Value) int {
		if n.Kind == reflect.Map && d.IsNull(i) {
			v.SetZero()
		}
		return d.Mismatch(i)
	})
}

type structDecoder struct {
	keys *wire.Keys
	// fields ends in a row for the unknown members, if the struct keeps those.
	fields []core.FieldDecoder[wire.Decoder]
}

func newStructDecoder(c *Compiler, n *schema.Node) Decoder {
	s := &structDecoder{keysOf(n), c.FieldDecoders(n, func(f *schema.Field) *Decoder { return memberDecoder(c, f, f == n.Unknown) })}
	if n.Extra.Decode != schema.NoMethod {
		s.fields = append(s.fields, core.FieldDecoder[wire.Decoder]{Tracked: -1, Decoder: new(core.ReadByPointer(n, (*wire.Decoder).Extra))})
	}
	tracker := core.NewTracker(n)
	if tracker == nil {
		return core.Reader(func(d *wire.Decoder, i int, p mem.Ptr) int { return s.decode(d, i, p, nil) })
	}
	if n.Rules.RequiredByKey {
		tracker.Require = wire.RequireByKey
	}
	return c.Tracking(tracker, s.decode, (*wire.Decoder).WasStruct)
}

func memberDecoder(c *Compiler, f *schema.Field, unknown bool) *Decoder {
	switch {
	case unknown:
		return new(core.Reader(newMapDecoder(c, f.Node).decodeUnknown))
	case f.Quoted && f.Node.Builtin == schema.Opt:
		return new(core.ReadByPointer(f.Node, (*wire.Decoder).QuotedOpt))
	case f.Quoted:
		method := f.Node.Target().Decode
		return new(core.ReadByPointer(f.Node, func(d *wire.Decoder, i int, pointer any) int { return d.Quoted(i, method, pointer) }))
	}
	return c.DecoderOf(f.Node)
}

// decode runs the table of a struct.
func (s *structDecoder) decode(d *wire.Decoder, i int, p mem.Ptr, seen []bool) int {
	i, n, expected := d.BeginObject(i, s.keys)
	for n != wire.NoField {
		f := &s.fields[n]
		if f.Tracked >= 0 {
			seen[f.Tracked] = true
		}
		op, decoder, field := f.Op, f.Decoder, p.Field(f.Offset)
		if op == core.Pointer && !d.IsNull(i) {
			field = core.Follow(wire.Decoding(d), decoder.Target, field)
			if field.IsNil() {
				return wire.Decoding(d).OutOfMemory(i)
			}
			op, decoder = decoder.Elem.Op, decoder.Elem
		}
		switch op {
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
			i = decoder.Read(d, i, field)
		}
		// The keys mostly come in the order of the fields.
		if n+1 < len(expected) {
			if next, ok := d.NextKey(i, &expected[n+1]); ok {
				i, n = next, n+1
				continue
			}
		}
		i, n = d.Field(i, s.keys, n)
	}
	return i
}

// unknownCount is what JSON's framing tells of the length of an array that is not empty.
const unknownCount = -1

// sliceDecoder does for any slice type what wire.DecodeSlice does for a known one.
func sliceDecoder(c *Compiler, n *schema.Node) Decoder {
	s, isBytes := c.Elements(schema.ReflectType(n.Type), n.Elem), n.ReadsBytes()
	return core.Reader(func(d *wire.Decoder, i int, slice mem.Ptr) int {
		if isBytes {
			v := s.Value(slice)
			if wire.IsString(d, i) {
				return wire.DecodeBytes(d, i, "", v)
			}
			v.SetBytes(wire.OwnBytes(d, i, v.Bytes()))
		}
		state := wire.Decoding(d)
		i, opened := wire.OpenArray(d, i)
		switch {
		case opened == wire.Filled && !isBytes && s.Batches(slice):
			return s.Gather(d, state, i, unknownCount, slice)
		case opened == wire.Filled:
			return refill(d, i, s, slice)
		case opened == wire.Empty && state.Options.Recycle && !slice.IsNilSlice():
			slice.SetLen(0)
		case opened == wire.Empty:
			s.SetEmpty(slice)
		case opened == wire.Null && !slice.IsNilSlice():
			s.Zero(slice)
		}
		return i
	})
}

// refill decodes over what a slice holds, even beyond its length, as encoding/json does.
func refill(d *wire.Decoder, i int, s *core.Elements[wire.Decoder], slice mem.Ptr) int {
	state, had, kept := wire.Decoding(d), slice.Len(), slice.Cap()
	if wire.DecodingMode(d).Rules.FreshElements {
		kept = 0
	}
	i = s.Append(d, state, i, unknownCount, slice, kept)
	if state.Stopped {
		slice.SetLen(max(slice.Len(), had))
	}
	return i
}

// arrayDecoder skips extra elements, and zeroes missing ones.
func arrayDecoder(c *Compiler, n *schema.Node) Decoder {
	a := c.Array(n)
	return core.Reader(func(d *wire.Decoder, start int, array mem.Ptr) int {
		i, opened := wire.OpenArray(d, start)
		if n.Rules.ExactArrays && opened != wire.Other {
			a.ClearFrom(array, 0)
		}
		if opened == wire.Null || opened == wire.Other {
			return i
		}
		read := 0
		if opened == wire.Filled {
			i, read = a.Read(d, i, unknownCount, array, a.Len, wire.Skip)
		}
		if !wire.Decoding(d).Stopped {
			a.ClearFrom(array, read)
		}
		return wire.CheckLength(d, start, i, read, a.Len)
	})
}

// A mapDecoder does for any map type what wire.DecodeStringMap and wire.DecodeMap do for known ones.
type mapDecoder struct {
	*core.Map
	node *schema.Node
	elem *Decoder
}

func newMapDecoder(c *Compiler, n *schema.Node) *mapDecoder {
	return &mapDecoder{core.MapOf(n), n, c.DecoderOf(n.Elem)}
}

func (m *mapDecoder) decode(d *wire.Decoder, i int, p mem.Ptr) int {
	v := m.Value(p)
	i, opened := wire.OpenMap(d, i, v.IsNil(), m.EntrySize)
	if opened == wire.Null {
		v.SetZero()
	} else if opened != wire.Other && v.IsNil() {
		v.Set(reflect.MakeMap(m.Reflect))
	}
	if opened != wire.Filled {
		return i
	}
	var seen wire.KeySet
	had, n := v.Len(), 0
	merged := mergedMap(d, v)
	m.Fill(&wire.Decoding(d).Arena, v, func(key, value reflect.Value) (store, more bool) {
		i, store = m.entry(d, i, n, merged, key, value, &seen)
		i, more = wire.NextMember(d, i)
		n++
		return store, more
	})
	// One text may make several keys only by a method.
	if m.node.KeyDecoder == schema.NoMethod && v.Len() == had+n {
		wire.Vouch(d)
	}
	return i
}

// decodeUnknown reads the one member whose key is at i.
func (m *mapDecoder) decodeUnknown(d *wire.Decoder, i int, p mem.Ptr) int {
	defer wire.ForbidAliasing(d)()
	m.AddUnknown(wire.Decoding(d), i, p, func(key, value reflect.Value) (store bool) {
		i, store = m.entry(d, i, m.Value(p).Len(), mergedMap(d, m.Value(p)), key, value, nil)
		return store
	})
	return i
}

// mergedMap returns v if values are to be read over those that it has, and else the zero Value.
func mergedMap(d *wire.Decoder, v reflect.Value) reflect.Value {
	if wire.Merges(d, v.Len()) {
		return v
	}
	return reflect.Value{}
}

// entry reads the member at a position, which is the nth of its map, and reports whether it is to be stored.
func (m *mapDecoder) entry(d *wire.Decoder, at, n int, merged, key, value reflect.Value, seen *wire.KeySet) (end int, store bool) {
	state, isString := wire.Decoding(d), m.node.DecodeKey == schema.StringKey
	var start int
	if isString {
		start = wire.StringKey(d, at, mem.As[string](mem.Of(key)))
	} else {
		start = wire.SkipKey(d, at)
	}
	if !state.ChargeEntry(n, m.EntrySize) {
		return state.OutOfMemory(start), false
	}
	hasKey := isString
	if !isString && wire.KeysComeFirst(d) && !state.Stopped {
		start, hasKey = wire.ConvertKey(d, at, start, key, m.node.KeyDecoder, seen)
	}
	if hasKey && merged.IsValid() {
		core.Merge(merged, key, value)
	}
	end = m.elem.ReadValue(d, start, value)
	if state.Stopped || hasKey {
		return end, !state.Stopped
	}
	return wire.ConvertKey(d, at, end, key, m.node.KeyDecoder, seen)
}
