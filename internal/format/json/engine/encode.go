package engine

import (
	"reflect"
	"time"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/json/wire"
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

// CompileEncoder returns the operation that writes a node as encoding/json does.
func CompileEncoder(c *Compiler, n *schema.Node, addressable bool) Encoder {
	typed, isTyped := c.Collections.Find(n)
	switch method, format := n.Encoder(addressable), n.Style.Format; {
	case method != schema.NoMethod:
		return methodEncoder(c, n, method)
	case core.IsIndirect(n):
		return c.IndirectEncoder(n)
	case isTyped:
		return typed.Encoder
	case n.Builtin == schema.Time:
		return core.WriteAt(func(e *wire.Encoder, i int, k *wire.Key, t *time.Time) int { return e.TimeAs(i, k, format, t) })
	case n.Builtin == schema.Number:
		return core.WriteAs((*wire.Encoder).Number)
	case n.Builtin == schema.Duration:
		return core.WriteAs((*wire.Encoder).Duration)
	case n.WritesBytes() && n.Kind == reflect.Slice, n.ReadsBytes() && format != "":
		return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return wire.EncodeBytes(e, i, k, format, v.Bytes())
		})
	case n.Kind == reflect.Struct:
		return core.Writer(newStructEncoder(c, n, addressable).encode)
	case n.Kind == reflect.Slice || n.Kind == reflect.Array:
		return c.ElementsEncoder(n, c.EncoderOf(n.Elem, addressable || n.Kind == reflect.Slice))
	case n.Kind == reflect.Map && n.EncodeKey != schema.UnsupportedKey:
		return core.Writer(newMapEncoder(c, n).encode)
	case schema.IsScalar(n.Kind):
		return scalars.Encoder(n.Kind)
	}
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		return wire.FailUnsupported(e, i, k, v.Type())
	})
}

func methodEncoder(c *Compiler, n *schema.Node, method schema.Method) Encoder {
	switch {
	case n.Kind == reflect.Interface:
		return interfaceMethodEncoder(c, n, method)
	case n.Kind == reflect.Pointer && n.Elem.Builtin == schema.Time:
		return core.WriteAs((*wire.Encoder).TimePointer)
	case n.Kind == reflect.Pointer:
		return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
			return e.PointerMethod(i, k, method, v.Interface())
		})
	case n.Builtin == schema.Time:
		return core.WriteAt((*wire.Encoder).Time)
	}
	return core.WriteByPointer(n, func(e *wire.Encoder, i int, k *wire.Key, pointer any) int { return e.Method(i, k, method, pointer) })
}

// interfaceMethodEncoder serves an interface type that lists a marshal method.
// That method is called, whichever others the value has.
func interfaceMethodEncoder(c *Compiler, n *schema.Node, method schema.Method) Encoder {
	return core.WriteByValue(n, func(e *wire.Encoder, i int, k *wire.Key, v reflect.Value) int {
		held := v.Interface()
		if held == nil {
			return e.Null(i, k)
		}
		t := c.TypeOf(held)
		if generated := !t.Calls(method); generated || wouldPanic(t, v.Elem(), method) {
			return e.Any(i, k, held)
		}
		i, err := wire.CallMarshaler(e, i, k, method, held)
		if err != nil {
			return wire.FailMarshaler(e, i, k, method, v.Type(), err)
		}
		return i
	})
}

// wouldPanic reports whether v is a nil pointer and the method needs a value.
func wouldPanic(t *Type, v reflect.Value, method schema.Method) bool {
	if v.Kind() != reflect.Pointer || !v.IsNil() {
		return false
	}
	ofValue, _ := t.Node.Elem.Type.Methods()
	return ofValue.Has(method)
}

type structEncoder struct {
	node   *schema.Node
	keys   *wire.Keys
	fields []core.FieldEncoder[wire.Encoder, wire.Key]
	// more writes the members that no field has, given the struct. It is nil for most.
	more func(e *wire.Encoder, i int, p mem.Ptr) int
}

func newStructEncoder(c *Compiler, n *schema.Node, addressable bool) *structEncoder {
	s := &structEncoder{node: n, keys: keysOf(n)}
	for i := range n.Fields {
		f := &n.Fields[i]
		s.fields = append(s.fields, core.NewFieldEncoder(f, fieldEncoder(c, f, addressable || f.BehindPointer())))
	}
	if n.Unknown != nil || n.Extra.Encode != schema.NoMethod {
		s.more = s.moreEncoder(c)
	}
	return s
}

func fieldEncoder(c *Compiler, f *schema.Field, addressable bool) *Encoder {
	if !f.Quoted || f.Node.Encoder(addressable) != schema.NoMethod {
		return c.EncoderOf(f.Node, addressable)
	}
	quoted := new(core.WriteByValue(f.Node.Target(), wire.EncodeQuoted))
	if f.Node.Kind == reflect.Pointer {
		return new(c.PointerEncoder(quoted))
	}
	return quoted
}

// encode runs the table of a struct.
func (s *structEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	keys := e.Ready(i, k, s.keys)
	if keys != nil {
		i = e.Open(e.Key(i, k))
	} else if i, keys = e.BeginObject(i, k, s.keys); keys == nil {
		return i
	}
	for n := range s.fields {
		f := &s.fields[n]
		field := p.Field(f.Offset)
		switch f.Guard {
		case core.UnlessEmpty:
			if p.IsEmpty(f.Word) {
				continue
			}
		case core.IfFound:
			var written bool
			field, written = f.Find(p)
			if !written {
				continue
			}
			if field.IsNil() {
				i = e.Null(i, &keys[n])
				continue
			}
		}
		key := &keys[n]
		if f.Indirect {
			field = field.Deref()
			if field.IsNil() {
				i = e.Null(i, key)
				continue
			}
		}
		op := f.Op
		if wire.Cramped(e, i, key) {
			op = core.Call // which makes room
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
			i = e.Uint(i, key, *mem.As[uint64](field))
		case core.Bool:
			i = e.PutBool(e.Key(i, key), *mem.As[bool](field))
		case core.Float64:
			i = e.Float64(i, key, *mem.As[float64](field))
		default:
			i = f.Encoder.Write(e, i, key, field)
		}
	}
	if s.more != nil {
		i = s.more(e, i, p)
	}
	return e.EndSparseObject(i)
}

// moreEncoder writes the entries of the map tagged unknown, and then the members that a method supplies.
func (s *structEncoder) moreEncoder(c *Compiler) func(e *wire.Encoder, i int, p mem.Ptr) int {
	n, t := s.node, core.TypeOf(s.node)
	var unknown *mapEncoder
	var path core.Path
	if n.Unknown != nil {
		unknown, path = newMapEncoder(c, n.Unknown.Node), core.PathOf(n.Unknown.Path)
		unknown.owner = s
	}
	return func(e *wire.Encoder, i int, p mem.Ptr) int {
		if unknown != nil && !path.Find(p).IsNil() {
			i = unknown.entries(e, i, wire.MoreMembers(e), unknown.Value(path.Find(p)))
		}
		if n.Extra.Encode != schema.NoMethod {
			i = e.Extra(i, t.Pointer(p))
		}
		return i
	}
}

// A mapEncoder does for any map type what wire.EncodeStringMap and its like do for known ones.
type mapEncoder struct {
	*core.Map
	form  schema.KeyForm
	elem  *Encoder
	owner *structEncoder // of a map of unknown members
}

func newMapEncoder(c *Compiler, n *schema.Node) *mapEncoder {
	return &mapEncoder{Map: core.MapOf(n), form: n.EncodeKey, elem: c.EncoderOf(n.Elem, false)}
}

func (m *mapEncoder) encode(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
	v := m.Value(p)
	i, members, ok := wire.BeginMap(e, i, k, v.Len(), v.IsNil())
	if !ok {
		return i
	}
	return e.EndObject(m.entries(e, i, members, v))
}

// entries adds a map's entries to an open object.
func (m *mapEncoder) entries(e *wire.Encoder, i int, members wire.Members, v reflect.Value) int {
	values := m.Gather(&wire.Encoding(e).Arena, v, func(key reflect.Value) bool {
		switch {
		case m.owner != nil && (m.owner.node.Reserves(key.String()) || !wire.AdmitUnknown(e, i, m.owner.keys, key.String())):
			return false
		case m.form == schema.StringKey:
			members.AddString(key.String())
		case m.form == schema.SignedKey:
			members.AddSigned(key.Int())
		case m.form == schema.UnsignedKey:
			members.AddUnsigned(key.Uint())
		default:
			members.AddText(i, key.Interface(), m.Reflect)
		}
		return true
	})
	members.Sort()
	for nth := range values.Len {
		next, index := members.PutKey(i, nth)
		i = m.elem.Write(e, next, &noKey, values.At(index))
	}
	values.Discard()
	members.Forget()
	return i
}
