package engine

import (
	"reflect"

	"google.golang.org/protobuf/proto"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/optional"
	"github.com/kiln/kiln/internal/model/schema"
)

// compileDecoder is as compileEncoder.
func compileDecoder(c *compiler, n *schema.Node) decoder {
	switch m := n.Proto(); {
	case m == nil:
		return decoder{}
	case !m.IsForeign():
		return core.Reader(messageDecoder(c, n).read)
	default:
		return core.ReadByPointer(n, func(d *wire.Decoder, i int, pointer any) int { return d.Foreign(i, d.End, pointer, m.Origin) })
	}
}

// A readField reads the value of a tag into the variable at p. Its message goes on to end.
type readField = func(d *wire.Decoder, i, end int, p mem.Ptr) int

// A decoderTable reads the fields of a message.
type decoderTable struct {
	// short has the rows of the lower tags, which nearly all are.
	short []*decoderRow
	long  map[uint32]*decoderRow
	other func(d *wire.Decoder, i int, tag uint32, p mem.Ptr) int

	required []requiredField
	// generated says that a required field is one that is not nil, once all of the input has been read.
	generated bool
}

type decoderRow struct {
	offset mem.Offset
	read   readField
	// required is the index of the field among those, or -1.
	required int
}

type requiredField struct {
	key  string
	path core.Path
	typ  *mem.Type
}

func (t *decoderTable) read(d *wire.Decoder, i int, p mem.Ptr) int {
	var space [8]bool
	start, end, seen := i, d.End, space[:]
	if len(t.required) > len(seen) {
		seen = make([]bool, len(t.required))
	}
	for i < end {
		var tag uint32
		tag, i = d.Tag(i)
		if tag >= 0x80 {
			tag, i = d.LongTag(i)
		}
		var row *decoderRow
		if uint(tag) < uint(len(t.short)) {
			row = t.short[tag]
		} else {
			row = t.long[tag]
		}
		if row == nil {
			i = t.other(d, i, tag, p)
			continue
		}
		i = row.read(d, i, end, p.Field(row.offset))
		if row.required >= 0 {
			seen[row.required] = true
		}
	}
	for n := range t.required {
		if f := &t.required[n]; seen[n] || f.hasValue(p) {
			continue
		} else if !t.generated {
			return d.Missing(start, f.key)
		}
		d.Doubtful = true
	}
	return i
}

func (f *requiredField) hasValue(message mem.Ptr) bool {
	p := f.path.Find(message)
	return !p.IsNil() && !f.typ.Value(p).IsZero()
}

func (t *decoderTable) add(tag uint32, row decoderRow) {
	const longestShort = 1 << 11
	if tag >= longestShort {
		t.long[tag] = &row
		return
	}
	for len(t.short) <= int(tag) {
		t.short = append(t.short, nil)
	}
	t.short[tag] = &row
}

func messageDecoder(c *compiler, n *schema.Node) *decoderTable {
	fields := fieldsOf(n)
	t := &decoderTable{long: map[uint32]*decoderRow{}, other: otherReader(n, numbersOf(fields)), generated: n.Proto().Origin == schema.ProtoOpen}
	for at := range fields {
		f := &fields[at]
		layout, required := f.Proto(), -1
		if f.Required {
			required = len(t.required)
			t.required = append(t.required, requiredField{f.Key, core.PathOf(f.Path), core.TypeOf(f.Node)})
		}
		add := func(wireType schema.WireType, read readField) {
			row := decoderRow{read: read, required: required}
			if f.Path != nil && f.BehindPointer() {
				row.read = behindPointer(f, read)
			} else {
				row.offset = rowFor(f.Path, n, false).Offset
			}
			t.add(wire.Tag(layout.Number, wireType), row)
		}
		add(layout.WireType(), fieldReader(c, n, f))
		if layout.IsList() && layout.Value.Kind.IsPackable() {
			add(schema.WireBytes, packedReader(f))
		}
	}
	return t
}

// makeWay returns a field of the struct at p, once the embedded pointers on the way have targets.
func makeWay(d *wire.Decoder, i int, path *core.Path, p mem.Ptr) mem.Ptr {
	field, _ := path.Make(p, func(size int) { d.Allow(i, size) }) // the plan has refused those that cannot be set
	return field
}

func behindPointer(f *schema.Field, read readField) readField {
	path, preset := core.PathOf(f.Path), presetOf(f.Node)
	return func(d *wire.Decoder, i, end int, p mem.Ptr) int {
		field := makeWay(d, i, &path, p)
		if preset != nil && core.TypeOf(f.Node).Value(field).IsZero() {
			preset(field)
		}
		return read(d, i, end, field)
	}
}

func otherReader(n *schema.Node, numbers []int32) func(d *wire.Decoder, i int, tag uint32, p mem.Ptr) int {
	switch m := n.Proto(); {
	case m.Origin == schema.ProtoOpen:
		t := core.TypeOf(n)
		return func(d *wire.Decoder, i int, tag uint32, p mem.Ptr) int {
			return d.KeepIn(i, tag, t.Pointer(p).(proto.Message))
		}
	case m.Origin == schema.ProtoUnion:
		if f := fallbackOf(n); f != nil {
			return f.read
		}
		return func(d *wire.Decoder, i int, tag uint32, _ mem.Ptr) int { return d.NoVariant(i, tag, numbers) }
	case m.Unknown != nil:
		path := core.PathOf(m.Unknown)
		return func(d *wire.Decoder, i int, tag uint32, p mem.Ptr) int {
			return d.Keep(i, tag, mem.As[[]byte](makeWay(d, i, &path, p)))
		}
	}
	return func(d *wire.Decoder, i int, tag uint32, _ mem.Ptr) int { return d.Drop(i, tag, numbers) }
}

func fieldReader(c *compiler, n *schema.Node, f *schema.Field) readField {
	layout := f.Proto()
	switch layout.Shape {
	case schema.ProtoImplicit:
		return valueReader(c, layout.Number, layout.Value, false)
	case schema.ProtoMaybeOptional:
		return valueReader(c, layout.Number, layout.Value, hasPresence(n, f))
	case schema.ProtoOpt:
		return optReader(c, f)
	case schema.ProtoRepeated, schema.ProtoPacked:
		return listReader(c, f)
	case schema.ProtoMap:
		return mapReader(c, f)
	case schema.ProtoOneof:
		return oneofReader(c, holderOf(n, f), f)
	}
	return valueReader(c, layout.Number, layout.Value, true)
}

// A target finds or makes the variable for a value whose input lies from start to end, given the variable that leads there.
type target = func(d *wire.Decoder, start, end int, p mem.Ptr) mem.Ptr

// valueReader reads a value into its variable, which may be a pointer. present is as for leafOf.
func valueReader(c *compiler, number int32, v schema.ProtoValue, present bool) readField {
	return readerThrough(c, number, v, present, pointerTarget(v))
}

// pointerTarget is nil for a value that has no pointer.
func pointerTarget(v schema.ProtoValue) target {
	if v.Pointer == nil {
		return nil
	}
	supply, preset := wire.SupplyOf(schema.ReflectType(v.Node.Type)), presetOf(v.Node)
	return func(d *wire.Decoder, start, end int, p mem.Ptr) mem.Ptr {
		if p.Deref().IsNil() {
			p.SetPointer(supply.New(d, start, end))
			if preset != nil {
				preset(p.Deref())
			}
		}
		return p.Deref()
	}
}

// readerThrough reads a value into the variable that find gives, or if that is nil into the one that it is given.
func readerThrough(c *compiler, number int32, v schema.ProtoValue, present bool, find target) readField {
	if !v.Kind.HasFields() {
		read := leafOf(v, present).read
		return func(d *wire.Decoder, i, _ int, p mem.Ptr) int {
			if find != nil {
				p = find(d, i, i, p)
			}
			return read(d, i, p)
		}
	}
	message := c.DecoderOf(v.Node)
	fields := func(d *wire.Decoder, i, end int, p mem.Ptr) int {
		if find != nil {
			p = find(d, i, end, p)
		}
		d.End = end
		return message.Read(d, i, p)
	}
	if v.Kind == schema.ProtoGroup {
		return func(d *wire.Decoder, i, end int, p mem.Ptr) int {
			return d.CloseGroup(fields(d, d.OpenGroup(i), end, p), number)
		}
	}
	return func(d *wire.Decoder, i, _ int, p mem.Ptr) int {
		i, end := d.Open(i)
		return d.Close(fields(d, i, end, p), end)
	}
}

// presetInPlace returns what gives a new variable its defaults, if it is no pointer and has any.
func presetInPlace(v schema.ProtoValue) func(mem.Ptr) {
	if v.Pointer != nil {
		return nil
	}
	return presetOf(v.Node)
}

func optReader(c *compiler, f *schema.Field) readField {
	t, layout := core.TypeOf(f.Node), f.Proto()
	preset := presetInPlace(layout.Value)
	return readerThrough(c, layout.Number, layout.Value, true, func(_ *wire.Decoder, _, _ int, p mem.Ptr) mem.Ptr {
		value, state := core.OpenOpt(t, p)
		if *state != optional.Present && preset != nil {
			preset(value)
		}
		*state = optional.Present
		return value
	})
}

// next lengthens a list that has room, and returns the new element.
func next(t *mem.Type, list mem.Ptr) mem.Ptr {
	n := list.Len()
	list.SetLen(n + 1)
	return list.Elements().Index(n, t.ElemSize)
}

func listReader(c *compiler, f *schema.Field) readField {
	t, layout := core.TypeOf(f.Node), f.Proto()
	supply, tag := wire.SupplyOf(t.Reflect.Elem()), wire.Tag(layout.Number, layout.WireType())
	read, preset := valueReader(c, layout.Number, layout.Value, true), presetInPlace(layout.Value)
	return func(d *wire.Decoder, i, end int, p mem.Ptr) int {
		if p.Len() == p.Cap() {
			supply.Grow(d, i, end, tag, t, p)
		}
		element := next(t, p)
		if preset != nil {
			preset(element)
		}
		return read(d, i, end, element)
	}
}

func packedReader(f *schema.Field) readField {
	t, value := core.TypeOf(f.Node), f.Proto().Value
	supply, read := wire.SupplyOf(t.Reflect.Elem()), leafOf(value, true).read
	return func(d *wire.Decoder, i, _ int, p mem.Ptr) int {
		i, end := supply.OpenPacked(d, i, value.Kind.WireType(), t, p)
		for i < end {
			i = read(d, i, next(t, p))
		}
		return d.ClosePacked(i, end)
	}
}

func mapReader(c *compiler, f *schema.Field) readField {
	m, layout := core.MapOf(f.Node), f.Proto()
	key, value := layout.Key, layout.Value
	keyTag, valueTag := wire.Tag(1, key.Kind.WireType()), wire.Tag(2, value.Kind.WireType())
	readKey, readValue := valueReader(c, 1, key, true), valueReader(c, 2, value, true)
	makeValue, preset := pointerTarget(value), presetInPlace(value)
	var message *decoder
	if value.Kind.HasFields() {
		message = c.DecoderOf(value.Node)
	}
	entry := func(d *wire.Decoder, i, end int, k, v mem.Ptr) int {
		if preset != nil {
			preset(v)
		}
		hasValue := false
		for i < end {
			var tag uint32
			tag, i = d.LongTag(i + 1)
			switch {
			case tag == keyTag:
				i = readKey(d, i, end, k)
			case tag == valueTag:
				i, hasValue = readValue(d, i, end, v), true
			case value.Generated:
				i = d.Skip(i, tag)
			default:
				i = d.Drop(i, tag, wire.FirstTwo)
			}
		}
		if hasValue || i != end {
			return i
		}
		if makeValue != nil {
			v = makeValue(d, i, end, v)
		}
		if message != nil { // which is empty, and so may lack a required field
			d.End = end
			i = message.Read(d, i, v)
		}
		return i
	}
	return func(d *wire.Decoder, i, end int, p mem.Ptr) int {
		v, start := m.Value(p), i
		if v.IsNil() {
			v.Set(reflect.MakeMapWithSize(m.Reflect, d.NewMapSize(i, end, wire.Tag(layout.Number, schema.WireBytes), m.EntrySize)))
		}
		m.Fill(&wire.Decoding(d).Arena, v, func(key, value reflect.Value) (store, more bool) {
			i, end = d.Open(i)
			i = d.Close(entry(d, i, end, mem.Of(key), mem.Of(value)), end)
			return d.AllowEntry(start, v.Len(), m.EntrySize), false
		})
		return i
	}
}

// oneofReader reads one member. If the interface holds that already, a message is read over it.
func oneofReader(c *compiler, iface *mem.Type, f *schema.Field) readField {
	layout, held := f.Proto(), heldType(f)
	if held.Kind() != reflect.Pointer {
		return variantReader(c, iface, f)
	}
	supply, t := wire.SupplyOf(held.Elem()), mem.TypeOf(held.Elem())
	preset, inner := presetOf(layout.Value.Node), target(nil)
	var offset mem.Offset
	if layout.Wrapper.Owner != nil {
		offset, inner = mem.OffsetOf(held.Elem(), 0), pointerTarget(layout.Value)
	}
	return readerThrough(c, layout.Number, layout.Value, true, func(d *wire.Decoder, start, end int, p mem.Ptr) mem.Ptr {
		if v := iface.Value(p); !v.IsNil() && v.Elem().Type() == held && layout.Value.Kind.HasFields() {
			p = mem.Target(v.Interface())
		} else {
			p = supply.New(d, start, end)
			v.Set(reflect.ValueOf(t.Pointer(p)))
			if preset != nil {
				preset(p)
			}
		}
		if inner != nil {
			return inner(d, start, end, p.Field(offset))
		}
		return p.Field(offset)
	})
}

// variantReader reads a variant that is no pointer. What an interface holds cannot change, so it is copied out and in.
func variantReader(c *compiler, iface *mem.Type, f *schema.Field) readField {
	t, preset := core.TypeOf(f.Node), presetOf(f.Node)
	read := valueReader(c, f.Proto().Number, f.Proto().Value, true)
	return func(d *wire.Decoder, i, end int, p mem.Ptr) int {
		if !d.Allow(i, 2*t.Size) {
			return wire.Failed
		}
		v, variant := iface.Value(p), t.New()
		if !v.IsNil() && v.Elem().Type() == t.Reflect {
			t.Value(variant).Set(v.Elem())
		} else if preset != nil {
			preset(variant)
		}
		i = read(d, i, end, variant)
		v.Set(t.Value(variant))
		return i
	}
}
