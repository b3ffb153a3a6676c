package fixed

import (
	"encoding/binary"
	"reflect"

	"github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/fixed/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/registry"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles a layout to operations on the engine's pointers.

// A coder is the compiled form of a part of a layout.
type coder struct {
	schema.Part
	operations
	typ    *mem.Type
	least  int  // the fewest bytes that a value takes
	exact  bool // it always takes that many
	elem   *coder
	fields []field
	// tail is the padding after a struct's last field.
	tail int
}

// operations cannot fail, since a value is measured before put is called, and input is scanned before get is.
// Both return the rest of b.
type operations struct {
	size     func(t wire.Tally, p mem.Ptr) wire.Tally
	put, get func(b []byte, m wire.Mode, p mem.Ptr) []byte
}

// A field is a row of a struct's table.
type field struct {
	*coder
	name    string
	offset  mem.Offset
	padding int // before it
	// The field's mode is its struct's, less clear and with set.
	clear, set wire.Mode
}

func (f *field) mode(outer wire.Mode) wire.Mode { return outer&^f.clear | f.set }

// A compiler makes the coders of a type that has no flaw.
type compiler struct {
	view   registry.View
	coders map[coderKey]*coder
}

type coderKey struct {
	schema.Part
	// unexported says that it lies within such a field, whose address a purego build cannot give to generated code.
	unexported bool
}

// coder returns the coder of a part. For a recursive type its operations are filled in later.
func (k *compiler) coder(p schema.Part, unexported bool) *coder {
	key := coderKey{p, unexported}
	if c := k.coders[key]; c != nil {
		return c
	}
	c := &coder{Part: p, typ: engine.TypeOf(p.Node), tail: p.Padding()}
	k.coders[key] = c
	c.least, c.exact = p.Size()
	if p.Elem != nil {
		c.elem = k.coder(p.Element(), unexported)
	}
	for f := range p.Members() {
		c.fields = append(c.fields, k.field(c, f, unexported))
	}
	c.operations = c.byKind()
	if p.Form == (schema.Form{}) && !unexported {
		c.useGenerated(generated(k.view.Code(p.Node)))
	}
	if c.exact {
		c.size = func(t wire.Tally, _ mem.Ptr) wire.Tally { return t.Add(c.least) }
	}
	return c
}

func (k *compiler) field(owner *coder, f *schema.Field, unexported bool) field {
	layout, declared := f.Fixed(), f.Declared()
	row := field{
		coder:   k.coder(f.Part(), unexported || !declared.Exported),
		name:    f.Key,
		offset:  mem.OffsetOf(owner.typ.Reflect, declared.Index),
		padding: layout.Padding,
	}
	switch layout.Order {
	case schema.BigEndian:
		row.clear = wire.LittleEndian
	case schema.LittleEndian:
		row.set = wire.LittleEndian
	}
	if layout.Intern {
		row.set = row.set.Intern()
	} else if layout.NoCopy {
		row.set = row.set.NoCopy()
	}
	return row
}

func (c *coder) useGenerated(code wire.Code[any]) {
	if code.Size != nil {
		c.size = func(t wire.Tally, p mem.Ptr) wire.Tally { return code.Size(t, c.typ.Pointer(p)) }
	}
	if code.Put != nil {
		c.put = func(b []byte, m wire.Mode, p mem.Ptr) []byte { return code.Put(b, m, c.typ.Pointer(p)) }
	}
	if code.Get != nil {
		c.get = func(b []byte, m wire.Mode, p mem.Ptr) []byte { return code.Get(b, m, c.typ.Pointer(p)) }
	}
}

func (c *coder) byKind() operations {
	switch {
	case c.Kind == reflect.Struct:
		return operations{c.sizeFields, c.putFields, c.getFields}
	case c.Kind == reflect.Array:
		return operations{c.sizeArray, c.putArray, c.getArray}
	case c.Kind == reflect.Slice:
		return operations{c.sizeSlice, c.putSlice, c.getSlice}
	case c.Kind == reflect.String:
		return operations{c.sizeString, c.putString, c.getString}
	case c.Varint:
		return operations{c.sizeVarint, c.putVarint, c.getVarint}
	case c.Kind == reflect.Bool:
		return operations{put: put8, get: getBool}
	case c.Kind == reflect.Complex64:
		return complexOperations(wire.Mode.PutComplex64, wire.Mode.Complex64)
	case c.Kind == reflect.Complex128:
		return complexOperations(wire.Mode.PutComplex128, wire.Mode.Complex128)
	}
	return bySize[c.least]
}

func (c *coder) sizeFields(t wire.Tally, p mem.Ptr) wire.Tally {
	for i := range c.fields {
		f := &c.fields[i]
		t = f.size(t.Add(f.padding), p.Field(f.offset))
	}
	return t.Add(c.tail)
}

func (c *coder) putFields(b []byte, m wire.Mode, p mem.Ptr) []byte {
	for i := range c.fields {
		f := &c.fields[i]
		b = f.put(pad(b, f.padding), f.mode(m), p.Field(f.offset))
	}
	return pad(b, c.tail)
}

func pad(b []byte, size int) []byte {
	if size == 0 {
		return b
	}
	clear(b[:size])
	return b[size:]
}

func (c *coder) getFields(b []byte, m wire.Mode, p mem.Ptr) []byte {
	for i := range c.fields {
		f := &c.fields[i]
		b = f.get(b[f.padding:], f.mode(m), p.Field(f.offset))
	}
	return b[c.tail:]
}

func (c *coder) sizeArray(t wire.Tally, p mem.Ptr) wire.Tally { return c.sizeElements(t, p, c.Len) }

func (c *coder) putArray(b []byte, m wire.Mode, p mem.Ptr) []byte {
	return c.putElements(b, m, p, c.Len)
}

func (c *coder) getArray(b []byte, m wire.Mode, p mem.Ptr) []byte {
	return c.getElements(b, m, p, c.Len)
}

func (c *coder) sizeSlice(t wire.Tally, p mem.Ptr) wire.Tally {
	if c.elem.exact {
		return t.Flat(c.Prefix, p.Len(), c.elem.least)
	}
	t, ok := t.Enter(c.Prefix, p.Len())
	if !ok {
		return t
	}
	return c.sizeElements(t, p.Elements(), p.Len()).Leave()
}

func (c *coder) putSlice(b []byte, m wire.Mode, p mem.Ptr) []byte {
	return c.putElements(wire.PutLength(b, m, c.Prefix, p.Len()), m, p.Elements(), p.Len())
}

func (c *coder) getSlice(b []byte, m wire.Mode, p mem.Ptr) []byte {
	if c.IsBytes() {
		return wire.GetBytes(b, m, c.Prefix, mem.As[[]byte](p))
	}
	if c.Prefix != schema.NoPrefix {
		var length uint64
		length, b = wire.GetLength(b, m, c.Prefix)
		c.resize(p, int(length), m)
	}
	return c.getElements(b, m, p.Elements(), p.Len())
}

// resize does to a slice what GetCount in rt/fixed does.
func (c *coder) resize(slice mem.Ptr, length int, m wire.Mode) {
	recycle, had := m&wire.Recycle != 0, slice.Len()
	if length > slice.Cap() || length == 0 && !recycle {
		c.typ.Make(slice, length)
		return
	}
	slice.SetLen(length)
	if !recycle {
		c.typ.Clear(slice, had, length)
	}
}

func (c *coder) sizeElements(t wire.Tally, array mem.Ptr, length int) wire.Tally {
	for i := range length {
		t = c.elem.size(t, array.Index(i, c.typ.ElemSize))
	}
	return t
}

func (c *coder) putElements(b []byte, m wire.Mode, array mem.Ptr, length int) []byte {
	if c.IsBytes() {
		return b[copy(b, array.Bytes(length)):]
	}
	put, size := c.elem.put, c.typ.ElemSize
	for i := range length {
		b = put(b, m, array.Index(i, size))
	}
	return b
}

func (c *coder) getElements(b []byte, m wire.Mode, array mem.Ptr, length int) []byte {
	if c.IsBytes() {
		return b[copy(array.Bytes(length), b):]
	}
	get, size := c.elem.get, c.typ.ElemSize
	for i := range length {
		b = get(b, m, array.Index(i, size))
	}
	return b
}

func (c *coder) sizeString(t wire.Tally, p mem.Ptr) wire.Tally {
	return wire.TallyString(t, c.Prefix, mem.Load[string](p))
}

func (c *coder) putString(b []byte, m wire.Mode, p mem.Ptr) []byte {
	return wire.PutText(b, m, c.Prefix, mem.Load[string](p))
}

func (c *coder) getString(b []byte, m wire.Mode, p mem.Ptr) []byte {
	return wire.GetString(b, m, c.Prefix, mem.As[string](p))
}

// varint returns the number that stands for an integer. A signed one is in the zigzag coding of encoding/binary.
func (c *coder) varint(p mem.Ptr) uint64 {
	x := p.Bits(c.typ.Size)
	if !schema.IsSigned(c.Kind) {
		return x
	}
	spare := 64 - 8*c.typ.Size
	signed := int64(x) << spare >> spare
	return uint64(signed<<1 ^ signed>>63)
}

func (c *coder) sizeVarint(t wire.Tally, p mem.Ptr) wire.Tally {
	return wire.TallyUvarint(t, c.varint(p))
}

func (c *coder) putVarint(b []byte, _ wire.Mode, p mem.Ptr) []byte {
	return wire.PutUvarint(b, c.varint(p))
}

func (c *coder) getVarint(b []byte, _ wire.Mode, p mem.Ptr) []byte {
	x, size := binary.Uvarint(b)
	if x>>(8*c.typ.Size) != 0 { // which the scanner has reported
		return b[size:]
	}
	if schema.IsSigned(c.Kind) {
		x = x>>1 ^ -(x & 1)
	}
	p.SetBits(c.typ.Size, x)
	return b[size:]
}

// bySize has the operations for integers and floats, which move their bits as they are.
var bySize = [...]operations{
	1: {put: put8, get: get8},
	2: {put: put16, get: get16},
	4: {put: put32, get: get32},
	8: {put: put64, get: get64},
}

func put8(b []byte, _ wire.Mode, p mem.Ptr) []byte {
	b[0] = byte(p.Bits(1))
	return b[1:]
}

func get8(b []byte, _ wire.Mode, p mem.Ptr) []byte {
	p.SetBits(1, uint64(b[0]))
	return b[1:]
}

func put16(b []byte, m wire.Mode, p mem.Ptr) []byte {
	m.PutUint16(b, uint16(p.Bits(2)))
	return b[2:]
}

func get16(b []byte, m wire.Mode, p mem.Ptr) []byte {
	p.SetBits(2, uint64(m.Uint16(b)))
	return b[2:]
}

func put32(b []byte, m wire.Mode, p mem.Ptr) []byte {
	m.PutUint32(b, uint32(p.Bits(4)))
	return b[4:]
}

func get32(b []byte, m wire.Mode, p mem.Ptr) []byte {
	p.SetBits(4, uint64(m.Uint32(b)))
	return b[4:]
}

func put64(b []byte, m wire.Mode, p mem.Ptr) []byte {
	m.PutUint64(b, p.Bits(8))
	return b[8:]
}

func get64(b []byte, m wire.Mode, p mem.Ptr) []byte {
	p.SetBits(8, m.Uint64(b))
	return b[8:]
}

func getBool(b []byte, _ wire.Mode, p mem.Ptr) []byte {
	*mem.As[bool](p) = b[0] != 0
	return b[1:]
}

func complexOperations[T complex64 | complex128](put func(wire.Mode, []byte, T), get func(wire.Mode, []byte) T) (o operations) {
	o.put = func(b []byte, m wire.Mode, p mem.Ptr) []byte {
		put(m, b, mem.Load[T](p))
		return b[mem.SizeOf[T]():]
	}
	o.get = func(b []byte, m wire.Mode, p mem.Ptr) []byte {
		*mem.As[T](p) = get(m, b)
		return b[mem.SizeOf[T]():]
	}
	return o
}
