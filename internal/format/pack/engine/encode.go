package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

var noKey wire.Key

var scalars = core.Scalars[wire.Encoder, wire.Key]{
	Bool:    (*wire.Encoder).Bool,
	Int:     (*wire.Encoder).Int,
	Uint:    (*wire.Encoder).Uint,
	Float32: (*wire.Encoder).Float32,
	Float64: (*wire.Encoder).Float64,
	String:  (*wire.Encoder).String,
}

// CompileEncoder returns the operation that writes a node. In these formats every value counts as addressable.
func CompileEncoder(c *Compiler, n *schema.Node, _ bool) Encoder {
	return ExtendedEncoder(n, plainEncoder(c, n))
}

// ExtendedEncoder has a call's extensions come before plain, where a node may have one.
func ExtendedEncoder(n *schema.Node, plain Encoder) Encoder {
	if !n.Extensible {
		return plain
	}
	t := core.TypeOf(n)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if e.HasExtensions() {
			if end, ok := e.Extension(i, k, t.Pointer(p)); ok {
				return end
			}
		}
		return plain.Write(e, i, k, p)
	})
}

func plainEncoder(c *Compiler, n *schema.Node) Encoder {
	typed, isTyped := c.Collections.Find(n)
	switch as := n.Style.Format; {
	case n.IsJSONValue():
		return core.WriteByPointer(n, (*wire.Encoder).JSON)
	case n.Encode != schema.NoMethod:
		return core.WriteByPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int { return e.Method(i, k, n.Encode, pointer) })
	case n.Builtin == schema.Time && as != "":
		return core.WriteAt(func(e *wire.Encoder, i int, k *wire.Key, t *time.Time) int { return e.TimeAs(i, k, as, t) })
	case n.Builtin == schema.Time:
		return core.WriteAt((*wire.Encoder).Time)
	case n.HoldsTime() && n.Builtin == schema.Opt:
		return c.OptEncoder(n, new(core.WriteAt((*wire.Encoder).HeldTime)))
	case n.HoldsTime():
		return c.PointerEncoder(new(core.WriteAt((*wire.Encoder).HeldTime)))
	case n.Builtin == schema.Special:
		return core.WriteByPointer(n, (*wire.Encoder).Special)
	case n.Builtin == schema.Error:
		return core.WriteAs((*wire.Encoder).Error)
	case n.Builtin == schema.Number:
		return core.WriteAs((*wire.Encoder).Number)
	case n.Builtin == schema.Raw:
		return core.WriteAs((*wire.Encoder).Raw)
	case n.Builtin == schema.Duration:
		return core.WriteAs((*wire.Encoder).Duration)
	case core.IsIndirect(n):
		return c.IndirectEncoder(n)
	case isTyped:
		return typed.Encoder
	case n.WritesBytes() && n.Kind == reflect.Array:
		return core.WriteByPointer(n, (*wire.Encoder).ByteString)
	case n.WritesBytes():
		return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int { return e.Bytes(i, k, v.Bytes()) })
	case n.Kind == reflect.Struct && !n.Opaque:
		return StructEncoder(c, n, func(f *schema.Field) *Encoder { return c.EncoderOf(f.Node, true) })
	case n.Kind == reflect.Slice || n.Kind == reflect.Array:
		return c.ElementsEncoder(n, c.EncoderOf(n.Elem, true))
	case n.Kind == reflect.Map:
		return MapEncoder(c, n, c.EncoderOf(n.Elem, true))
	case schema.IsScalar(n.Kind):
		return scalars.Encoder(n.Kind)
	}
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		return wire.FailUnsupported(e, i, k, v.Type())
	})
}

type structEncoder struct {
	keys   *wire.Keys
	fields []fieldEncoder
	// optional has the fields that may be left out, which must be counted for the head.
	optional []*core.Member
	unknown  *unknownEncoder
}

type fieldEncoder struct {
	flag int // its index in optional, or -1
	core.FieldEncoder[wire.Encoder, wire.Key]
}

// StructEncoder writes a struct whose fields' values are written by encoderOf.
func StructEncoder(c *Compiler, n *schema.Node, encoderOf func(*schema.Field) *Encoder) Encoder {
	s := &structEncoder{keys: KeysOf(n), fields: make([]fieldEncoder, len(n.Fields))}
	for i := range n.Fields {
		f := &n.Fields[i]
		s.fields[i] = fieldEncoder{-1, core.NewFieldEncoder(f, encoderOf(f))}
		if f.MayBeAbsent() {
			s.fields[i].flag = len(s.optional)
			s.optional = append(s.optional, &s.fields[i].Member)
		}
	}
	if f := n.Unknown; f != nil {
		s.unknown = &unknownEncoder{core.MapOf(f.Node), core.PathOf(f.Path), c.EncoderOf(f.Node.Elem, true), n}
	}
	const fewOptional = 64
	if len(s.optional) > fewOptional {
		return core.Writer(s.encodeWide)
	}
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		var present [fewOptional]bool
		return s.encode(e, i, k, p, present[:len(s.optional)])
	})
}

var presentSlot arena.Slot

// encodeWide takes the flags from working space.
func (s *structEncoder) encodeWide(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	a := &wire.Encoding(e).Arena
	space := arena.Open[bool](a, &presentSlot)
	i = s.encode(e, i, k, p, space.Scratch(a, len(s.optional)))
	space.Discard(len(s.optional))
	return i
}

// encode runs the table of a struct. present is room for a flag for each optional field.
func (s *structEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr, present []bool) int {
	for n, f := range s.optional {
		if f.Guard == core.UnlessEmpty {
			present[n] = !p.IsEmpty(f.Word)
		} else {
			field, written := f.Find(p)
			present[n] = written && !field.IsNil()
		}
	}
	more := 0
	if s.unknown != nil {
		more = s.unknown.count(p)
	}
	i, keys := e.BeginStruct(i, k, s.keys, present, more)
	if keys == nil {
		return i
	}
	for n := range s.fields {
		f := &s.fields[n]
		if f.flag >= 0 && !present[f.flag] {
			continue
		}
		key, field := &keys[n], p.Field(f.Offset)
		if f.Guard == core.IfFound {
			field = f.Path.Find(p)
		}
		if f.Indirect && !field.IsNil() {
			field = field.Deref()
		}
		if field.IsNil() {
			i = e.Null(i, key)
			continue
		}
		op := f.Op
		if wire.Cramped(e, i, key) || op == core.Slice && !e.IsEmpty(field.Len()) {
			op = core.Call
		}
		switch op {
		case core.String:
			i = e.PutString(e.Key(i, key), *mem.As[string](field))
		case core.Int:
			i = e.PutInt(e.Key(i, key), int64(*mem.As[int](field)))
		case core.Int32:
			i = e.PutInt(e.Key(i, key), int64(*mem.As[int32](field)))
		case core.Int64:
			i = e.PutInt(e.Key(i, key), *mem.As[int64](field))
		case core.Uint64:
			i = e.PutUint(e.Key(i, key), *mem.As[uint64](field))
		case core.Bool:
			i = e.PutBool(e.Key(i, key), *mem.As[bool](field))
		case core.Float64:
			i = e.PutFloat64(e.Key(i, key), *mem.As[float64](field))
		case core.Slice:
			i = e.PutEmpty(e.Key(i, key), field.IsNilSlice())
		default:
			i = f.Encoder.Write(e, i, key, field)
		}
	}
	if more > 0 {
		i = s.unknown.encode(e, i, p, s.keys, more)
	}
	return e.End(i)
}

// An unknownEncoder writes the map in which a struct keeps its unknown members. Its methods take the struct.
type unknownEncoder struct {
	*core.Map
	path  core.Path
	elem  *Encoder
	owner *schema.Node
}

// count returns how many entries are written.
func (u *unknownEncoder) count(p mem.Ptr) int {
	p = u.path.Find(p)
	if p.IsNil() {
		return 0
	}
	v := u.Value(p)
	if key := u.owner.Reserved; key != "" && v.MapIndex(reflect.ValueOf(key).Convert(u.Key.Reflect)).IsValid() {
		return v.Len() - 1
	}
	return v.Len()
}

func (u *unknownEncoder) encode(e *wire.Encoder, i int, p mem.Ptr, keys *wire.Keys, promised int) int {
	written := 0
	if p = u.path.Find(p); !p.IsNil() { // as a field's method may have made it
		u.Each(&wire.Encoding(e).Arena, u.Value(p), func(key reflect.Value, value mem.Ptr) {
			if !u.owner.Reserves(key.String()) {
				i = u.elem.Write(e, wire.UnknownName(e, i, keys, key.String()), &noKey, value)
				written++
			}
		})
	}
	return wire.CheckCount(e, i, written, promised)
}

// MapEncoder does for any map type what wire.EncodeMap does for a known one. Its values are written by elem.
func MapEncoder(c *Compiler, n *schema.Node, elem *Encoder) Encoder {
	m, keyEncoder := core.MapOf(n), c.EncoderOf(n.Key, true)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		v := m.Value(p)
		promised, written := v.Len(), 0
		i, ok := wire.BeginMap(e, i, k, promised, v.IsNil())
		if !ok {
			return i
		}
		m.Each(&wire.Encoding(e).Arena, v, func(key reflect.Value, value mem.Ptr) {
			i = keyEncoder.Write(e, i, &noKey, mem.Of(key))
			i = elem.Write(e, i, &noKey, value)
			written++
		})
		return e.End(wire.CheckCount(e, i, written, promised))
	})
}
