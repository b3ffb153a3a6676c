package engine

import (
	"cmp"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// compileEncoder is asked for messages, and for what a call is given. The call refuses any other type first.
func compileEncoder(c *compiler, n *schema.Node, _ bool) encoder {
	m := n.Proto()
	switch {
	case n.Kind == reflect.Pointer && !n.Endless:
		return c.PointerEncoder(c.EncoderOf(n.Elem, true))
	case m == nil:
		return encoder{}
	case m.Extendable:
		return extendableEncoder(n, messageEncoder(c, n))
	case !m.IsForeign():
		return core.Writer(messageEncoder(c, n).write)
	}
	return core.WriteByPointer(n, func(e *wire.Encoder, i int, _ *wire.Key, pointer any) int {
		if e.IsTooDeep() {
			return e.TooDeep(i)
		}
		return e.Foreign(i, pointer, m.Origin)
	})
}

func extendableEncoder(n *schema.Node, own encoderTable) encoder {
	t, slot := core.TypeOf(n), new(wire.Slot)
	return core.Writer(func(e *wire.Encoder, i int, _ *wire.Key, p mem.Ptr) int {
		if e.IsTooDeep() {
			return e.TooDeep(i)
		}
		if next, written := e.Extended(i, t.Pointer(p).(proto.Message), slot); written {
			return next
		}
		return own.write(e, i, nil, p)
	})
}

// orEmpty is what protobuf-go makes of a nil message.
func orEmpty(t *mem.Type, p mem.Ptr) mem.Ptr {
	if p.IsNil() {
		return t.New()
	}
	return p
}

// An encoderTable writes the fields of a message. Its rows are in the order of writing, which is last to first.
type encoderTable []encoderRow

type encoderRow struct {
	// Member finds what write is given, which for a row without a path is the message itself.
	core.Member
	number int32
	write  write
}

func (rows encoderTable) write(e *wire.Encoder, i int, _ *wire.Key, p mem.Ptr) int {
	if e.IsTooDeep() {
		return e.TooDeep(i)
	}
	for n := range rows {
		row := &rows[n]
		field := p.Field(row.Offset)
		if row.Guard == core.UnlessEmpty && p.IsEmpty(row.Word) {
			continue
		} else if row.Guard == core.IfFound {
			field = row.Path.Find(p)
		}
		if !field.IsNil() {
			i = row.write(e, i, row.number, field)
		}
	}
	return i
}

// rowFor leads to a field. With unlessEmpty it may leave out one that is nil, 0 or of no length.
func rowFor(path []schema.Step, n *schema.Node, unlessEmpty bool) core.Member {
	if path == nil {
		return core.Member{}
	}
	return core.MemberOf(&schema.Field{Path: path, Node: n, OmitEmpty: unlessEmpty && mem.HasWord(n.Kind)})
}

func messageEncoder(c *compiler, n *schema.Node) (rows encoderTable) {
	fields := fieldsOf(n)
	if f := fallbackOf(n); f != nil {
		return encoderTable{{write: f.around(oneofWriter(c, core.TypeOf(n), fields))}}
	}
	for len(fields) > 0 {
		f, count := &fields[0], 1
		layout := f.Proto()
		row := encoderRow{number: layout.Number}
		switch layout.Shape {
		case schema.ProtoOneof:
			for count < len(fields) && slices.Equal(fields[count].Path, f.Path) {
				count++
			}
			row.Member, row.write = rowFor(f.Path, n, false), oneofWriter(c, holderOf(n, f), fields[:count])
		case schema.ProtoMaybeOptional:
			row.write = maybeOptionalWriter(n, f)
		default:
			mayBeEmpty := !f.Tracked() && !layout.Value.ByMethod && layout.Value.Kind != schema.ProtoBytes || layout.IsList()
			row.Member, row.write = rowFor(f.Path, f.Node, mayBeEmpty), fieldWriter(c, f)
		}
		rows, fields = append(rows, row), fields[count:]
	}
	if unknown := n.Proto().Unknown; unknown != nil {
		rows = append(rows, unknownRow(n, unknown))
	}
	slices.Reverse(rows)
	return rows
}

// holderOf returns the type of the interface that holds a member of a oneof in a message.
func holderOf(message *schema.Node, member *schema.Field) *mem.Type {
	if member.Path == nil {
		return core.TypeOf(message)
	}
	return mem.TypeOf(schema.ReflectType(member.Declared().Type))
}

func unknownRow(n *schema.Node, path []schema.Step) encoderRow {
	if n.Proto().Origin == schema.ProtoPlain {
		return encoderRow{Member: rowFor(path, n, false), write: func(e *wire.Encoder, i int, _ int32, p mem.Ptr) int {
			return e.Kept(i, *mem.As[[]byte](p))
		}}
	}
	t, slot := core.TypeOf(n), new(wire.Slot)
	return encoderRow{write: func(e *wire.Encoder, i int, _ int32, p mem.Ptr) int {
		if wire.MayHaveUnknown(p, slot) {
			return e.KeptIn(i, t.Pointer(p).(proto.Message), slot)
		}
		return i
	}}
}

func maybeOptionalWriter(n *schema.Node, f *schema.Field) write {
	path, write := core.PathOf(f.Path), leafOf(f.Proto().Value, hasPresence(n, f)).writeUnlessZero
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int { return write(e, i, number, path.Find(p)) }
}

// emptyMessage returns a value that has the descriptor of a generated message.
func emptyMessage(n *schema.Node) proto.Message {
	return wire.AsMessage(reflect.New(schema.ReflectType(n.Type)).Interface())
}

func hasPresence(n *schema.Node, f *schema.Field) bool {
	return wire.HasPresence(emptyMessage(n), f.Proto().Number)
}

func fieldWriter(c *compiler, f *schema.Field) write {
	layout := f.Proto()
	value := layout.Value
	switch layout.Shape {
	case schema.ProtoImplicit:
		return implicitWriter(c, value)
	case schema.ProtoOptional:
		return optionalWriter(c, f)
	case schema.ProtoOpt:
		return optWriter(c, f)
	case schema.ProtoRepeated, schema.ProtoPacked:
		return listWriter(c, f)
	case schema.ProtoMap:
		return mapWriter(c, f)
	}
	return targetWriter(c, value)
}

// targetWriter writes a value that is not behind its pointer, even if it is zero.
func targetWriter(c *compiler, v schema.ProtoValue) write {
	if !v.Kind.HasFields() {
		return leafOf(v, true).write
	}
	message := c.EncoderOf(v.Node, true)
	if v.Kind == schema.ProtoGroup {
		return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
			return e.CloseGroup(message.Write(e, e.OpenGroup(i, number), nil, p), number)
		}
	}
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		mark := e.Open(i)
		return e.Close(message.Write(e, i, nil, p), number, mark)
	}
}

// valueWriter writes a value for which absence cannot stand: an element, a map's value, or a member of a oneof.
func valueWriter(c *compiler, v schema.ProtoValue) write {
	write, t := targetWriter(c, v), core.TypeOf(v.Node)
	if v.Pointer == nil {
		return write
	}
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		target := p.Deref()
		if target.IsNil() && !v.Generated {
			return e.Nil(i, number)
		}
		return write(e, i, number, orEmpty(t, target))
	}
}

func implicitWriter(c *compiler, v schema.ProtoValue) write {
	switch {
	case !v.Kind.HasFields():
		return leafOf(v, false).writeUnlessZero
	case v.Kind == schema.ProtoGroup:
		return targetWriter(c, v)
	}
	message := c.EncoderOf(v.Node, true)
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		mark := e.Open(i)
		return e.CloseUnlessEmpty(message.Write(e, i, nil, p), number, mark)
	}
}

// absent deals with a field that has presence, and no value.
func absent(e *wire.Encoder, i int, f *schema.Field) int {
	switch {
	case f.Required:
		return e.Missing(i, f.Key)
	case f.Default != nil:
		return e.Nil(i, f.Proto().Number)
	}
	return i
}

func optionalWriter(c *compiler, f *schema.Field) write {
	value := f.Proto().Value
	write := targetWriter(c, value)
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		if value.Pointer != nil {
			p = p.Deref()
		} else if p.IsNilSlice() {
			p = mem.Ptr{}
		}
		if p.IsNil() {
			return absent(e, i, f)
		}
		return write(e, i, number, p)
	}
}

func optWriter(c *compiler, f *schema.Field) write {
	t, write := core.TypeOf(f.Node), targetWriter(c, f.Proto().Value)
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		switch value, state := core.OpenOpt(t, p); *state {
		case optional.Present:
			return write(e, i, number, value)
		case optional.Null:
			return e.Nil(i, number)
		}
		return absent(e, i, f)
	}
}

func listWriter(c *compiler, f *schema.Field) write {
	size, write := core.TypeOf(f.Node).ElemSize, valueWriter(c, f.Proto().Value)
	each := func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		elements := p.Elements()
		for n := p.Len() - 1; n >= 0; n-- {
			i = write(e, i, number, elements.Index(n, size))
		}
		return i
	}
	if f.Proto().Shape == schema.ProtoRepeated {
		return each
	}
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		if p.Len() == 0 {
			return i
		}
		mark := e.Mark(i)
		return e.ClosePacked(each(e, i, wire.Packed, p), number, mark)
	}
}

func mapWriter(c *compiler, f *schema.Field) write {
	m, layout := core.MapOf(f.Node), f.Proto()
	writeKey, writeValue := valueWriter(c, layout.Key), valueWriter(c, layout.Value)
	entry := func(e *wire.Encoder, i int, number int32, key, value mem.Ptr) int {
		mark := e.Open(i)
		if e.IsTooDeep() {
			i = e.TooDeep(i)
		} else {
			i = writeKey(e, writeValue(e, i, 2, value), 1, key)
		}
		return e.Close(i, number, mark)
	}
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		v, a := m.Value(p), &wire.Encoding(e).Arena
		switch {
		case v.Len() == 0:
			return i
		case !e.Canonical():
			m.Each(a, v, func(key reflect.Value, value mem.Ptr) { i = entry(e, i, number, mem.Of(key), value) })
			return i
		}
		var keys []sortKey
		values := m.Gather(a, v, func(key reflect.Value) bool {
			keys = append(keys, newSortKey(layout.Key, key, len(keys)))
			return true
		})
		slices.SortFunc(keys, func(a, b sortKey) int { return b.compare(a) })
		for _, key := range keys {
			i = entry(e, i, number, mem.Of(key.value), values.At(key.index))
		}
		values.Discard()
		return i
	}
}

// A sortKey is a copy of a map's key, with what orders it in one of its other fields.
type sortKey struct {
	value    reflect.Value
	index    int
	signed   int64
	unsigned uint64
	text     string
}

func newSortKey(v schema.ProtoValue, key reflect.Value, index int) sortKey {
	k := sortKey{value: reflect.New(key.Type()).Elem(), index: index}
	k.value.Set(key)
	switch {
	case v.ByMethod:
		k.text = string(wire.TextOf(k.value.Addr().Interface()))
	case key.CanInt():
		k.signed = key.Int()
	case key.CanUint():
		k.unsigned = key.Uint()
	case key.Kind() == reflect.String:
		k.text = key.String()
	case key.Bool():
		k.unsigned = 1
	}
	return k
}

func (k sortKey) compare(other sortKey) int {
	return cmp.Or(cmp.Compare(k.signed, other.signed), cmp.Compare(k.unsigned, other.unsigned), cmp.Compare(k.text, other.text))
}

// heldType returns the type that an interface holds for a member of a oneof.
func heldType(member *schema.Field) reflect.Type {
	if wrapper := member.Proto().Wrapper.Owner; wrapper != nil {
		return reflect.PointerTo(schema.ReflectType(wrapper))
	}
	return schema.ReflectType(member.Node.Type)
}

// oneofWriter writes the member that an interface holds.
func oneofWriter(c *compiler, iface *mem.Type, members []schema.Field) write {
	writers := map[reflect.Type]func(*wire.Encoder, int, reflect.Value) int{}
	for n := range members {
		layout := members[n].Proto()
		write, offset := targetWriter(c, layout.Value), mem.Offset{}
		if layout.Wrapper.Owner != nil {
			write, offset = valueWriter(c, layout.Value), mem.OffsetOf(schema.ReflectType(layout.Wrapper.Owner), 0)
		}
		operation := core.Writer(func(e *wire.Encoder, i int, _ *wire.Key, p mem.Ptr) int {
			return write(e, i, layout.Number, p.Field(offset))
		})
		byValue := c.ForValues(layout.Value.Node, &operation)
		writers[heldType(&members[n])] = func(e *wire.Encoder, i int, v reflect.Value) int {
			switch target := reflect.Indirect(v); {
			case target.IsValid():
				return byValue(e, i, nil, target)
			case layout.Value.Generated: // protobuf-go takes a nil wrapper for no member
				return i
			}
			return e.Nil(i, layout.Number)
		}
	}
	return func(e *wire.Encoder, i int, _ int32, p mem.Ptr) int {
		held := iface.Value(p).Elem()
		if !held.IsValid() {
			return i
		}
		if write := writers[held.Type()]; write != nil {
			return write(e, i, held)
		}
		return e.NoMember(i, held.Interface())
	}
}
