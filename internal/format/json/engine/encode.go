package engine

import (
	"reflect"
	"slices"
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
		return structEncoder(c, n, addressable)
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

// A row is one field of a struct's table.
type row struct {
	core.FieldEncoder[wire.Encoder, wire.Key]
	// needsKey says that the key must not be written ahead of the value, whose errors may name it.
	needsKey bool
	// dropsEmpty is [schema.Field.ChecksOutput].
	dropsEmpty bool
	key        wire.Key
}

// infallible are the operations that report no error by their key.
var infallible = []core.Op{core.Bool, core.Int, core.Int32, core.Int64, core.Uint64, core.String}

// structEncoder builds the table of a struct, and returns the loop that runs it.
func structEncoder(c *Compiler, n *schema.Node, addressable bool) Encoder {
	keys, rows := keysOf(n), make([]row, len(n.Fields))
	for index, key := range wire.KeyList(keys) {
		f := &n.Fields[index]
		field := core.NewFieldEncoder(f, fieldEncoder(c, f, addressable || f.BehindPointer()))
		if f.ChecksOutput() {
			field.Guard, field.Offset = core.IfFound, mem.Offset{}
		}
		rows[index] = row{field, !slices.Contains(infallible, field.Op), f.ChecksOutput(), key}
	}
	more := moreEncoder(c, n, keys)
	return core.Writer(func(e *wire.Encoder, i int, k *wire.Key, p mem.Ptr) int {
		if wire.MayOpen(e, i, k) {
			i = e.Open(e.Key(i, k))
		} else {
			var names []wire.Key
			i, names = e.BeginObject(i, k, keys)
			if names == nil {
				return i
			}
		}
		for index := range rows {
			f := &rows[index]
			field := p.Field(f.Offset)
			switch {
			case f.Guard == core.Always:
			case f.Guard == core.UnlessEmpty:
				if p.IsEmpty(f.Word) {
					continue
				}
			case f.Guard == core.UnlessFalse:
				if !*mem.As[bool](field) {
					continue
				}
			default:
				i = f.find(e, i, p)
				continue
			}
			key := &f.key
			if wire.Cramped(e, i, key) {
				if f.needsKey {
					i = f.write(e, i, field)
					continue
				}
				i, key = wire.MakeRoom(e, i, key)
			}
			if f.Indirect {
				field = field.Deref()
				if field.IsNil() {
					i = e.PutNull(e.Key(i, key))
					continue
				}
			}
			switch f.Op {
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
			case core.Slice:
				if e.IsEmpty(field.Len()) {
					i = e.PutEmpty(e.Key(i, key), field.IsNilSlice())
					continue
				}
				fallthrough
			default:
				i = f.Encoder.Write(e, i, key, field)
			}
		}
		if more != nil {
			i = more(e, i, p)
		}
		return e.EndSparseObject(i)
	})
}

// find writes the field of the struct at p, unless it is left out.
func (f *row) find(e *wire.Encoder, i int, p mem.Ptr) int {
	field, written := f.Find(p)
	if !written {
		return i
	}
	if !f.dropsEmpty {
		return f.write(e, i, field)
	}
	start := e.Hold(i)
	end := f.write(e, i, field)
	return e.DropEmpty(start, end)
}

// write writes a field without the loop's shortcuts.
func (f *row) write(e *wire.Encoder, i int, field mem.Ptr) int {
	if f.Indirect && !field.IsNil() {
		field = field.Deref()
	}
	if field.IsNil() {
		return e.Null(i, &f.key)
	}
	return f.Encoder.Write(e, i, &f.key, field)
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

// moreEncoder returns the function that writes a struct's members that no field has, or nil:
// the entries of the map tagged unknown, and then those that a method supplies.
func moreEncoder(c *Compiler, n *schema.Node, keys *wire.Keys) func(e *wire.Encoder, i int, p mem.Ptr) int {
	if n.Unknown == nil && n.Extra.Encode == schema.NoMethod {
		return nil
	}
	t := core.TypeOf(n)
	var unknown *mapEncoder
	var path core.Path
	if n.Unknown != nil {
		unknown, path = newMapEncoder(c, n.Unknown.Node), core.PathOf(n.Unknown.Path)
		unknown.owner, unknown.ownerKeys = n, keys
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
	form schema.KeyForm
	elem *Encoder
	// For a map of unknown members, these are its struct and that struct's keys.
	owner     *schema.Node
	ownerKeys *wire.Keys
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
		case m.owner != nil && (m.owner.Reserves(key.String()) || !wire.AdmitUnknown(e, i, m.ownerKeys, key.String())):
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
