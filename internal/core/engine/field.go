package engine

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/omit"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compiles the fields of a struct into the rows of its table.

// A Path leads from a struct to one of its fields.
type Path struct {
	// hops are the embedded pointers on the way. offset counts from the target of the last.
	hops   []hop
	offset mem.Offset
}

type hop struct {
	pointer  mem.Offset
	target   *mem.Type
	exported bool
}

// PathOf compiles the steps to a field.
func PathOf(steps []schema.Step) (path Path) {
	owner := schema.ReflectType(steps[0].Owner)
	var indexes []int
	for n, step := range steps {
		indexes = append(indexes, step.Index)
		if n < len(steps)-1 && step.Type.Kind() == reflect.Pointer {
			target := schema.ReflectType(step.Type.Elem())
			path.hops = append(path.hops, hop{mem.OffsetOf(owner, indexes...), mem.TypeOf(target), step.Exported})
			owner, indexes = target, nil
		}
	}
	path.offset = mem.OffsetOf(owner, indexes...)
	return path
}

// Find returns the field of the struct at p, or nil if a pointer on the way is.
func (path *Path) Find(p mem.Ptr) mem.Ptr {
	for n := range path.hops {
		p = p.Field(path.hops[n].pointer).Deref()
		if p.IsNil() {
			return p
		}
	}
	return p.Field(path.offset)
}

// Make is Find, except that it gives the nil pointers on the way new targets, and calls charge with the
// size of each. It stops at one that is not exported, and then returns nil and the type of its target.
func (path *Path) Make(p mem.Ptr, charge func(size int)) (field mem.Ptr, unsettable reflect.Type) {
	for _, h := range path.hops {
		pointer := p.Field(h.pointer)
		if pointer.Deref().IsNil() {
			if !h.exported {
				return mem.Ptr{}, h.target.Reflect
			}
			pointer.SetPointer(h.target.New())
			charge(h.target.Size)
		}
		p = pointer.Deref()
	}
	return p.Field(path.offset), nil
}

// A Guard says what must be asked before a field is written.
type Guard uint8

const (
	// Always is for a field that stands at its Offset, and is never left out.
	Always Guard = iota
	// UnlessEmpty is for one that stands there, and is left out if its Word is empty.
	UnlessEmpty
	// UnlessFalse is for a bool that stands there, and is left out if it is false.
	UnlessFalse
	// IfFound is for any other: Find decides.
	IfFound
)

// A Member finds a field for encoding, and decides whether to leave it out.
type Member struct {
	Guard Guard
	// Offset is the field's unless Guard is IfFound, and then is zero.
	Offset mem.Offset
	Word   mem.Word
	Path   Path
	// Omit is the test of the field's options, or nil if it has none.
	Omit func(field mem.Ptr) bool

	nullBehindNil bool
}

// MemberOf compiles a field.
func MemberOf(f *schema.Field) Member {
	m := Member{Path: PathOf(f.Path), Omit: omitTest(f)}
	m.nullBehindNil = m.Omit == nil && f.Node.Rules.NullBehindNil
	switch {
	case m.Path.hops != nil:
		m.Guard = IfFound
	case m.Omit == nil:
		m.Offset = m.Path.offset
	case omitsByKind(f) && mem.HasWord(f.Node.Kind):
		m.Guard, m.Offset, m.Word = UnlessEmpty, m.Path.offset, mem.WordOf(m.Path.offset, f.Node.Kind)
	case omitsByKind(f) && f.Node.Kind == reflect.Bool && !f.Node.Sealed:
		m.Guard, m.Offset = UnlessFalse, m.Path.offset
	default:
		m.Guard = IfFound
	}
	return m
}

// Find returns the field of the struct at p, and whether it is written. One that is nil is written as null.
func (m *Member) Find(p mem.Ptr) (field mem.Ptr, written bool) {
	field = m.Path.Find(p)
	if field.IsNil() {
		return field, m.nullBehindNil
	}
	return field, m.Omit == nil || !m.Omit(field)
}

// omitsByKind reports whether a field that has a test is left out just when it is false, 0, nil or of no length.
func omitsByKind(f *schema.Field) bool {
	if own := f.Node.Rules.OmitTest; f.ReadOnly || f.HasIsZero || own != nil && own(f) != nil {
		return false
	}
	return !f.OmitZero || f.Node.Kind != reflect.Slice && f.Node.Kind != reflect.Map
}

// omitTest is [omit.Test], with shortcuts for the common kinds that have no Word.
func omitTest(f *schema.Field) func(mem.Ptr) bool {
	test, t := omit.Test(f), TypeOf(f.Node)
	switch {
	case f.ReadOnly:
		return func(mem.Ptr) bool { return true }
	case test == nil:
		return nil
	case !omitsByKind(f) || f.Node.Sealed:
	case f.Node.Kind == reflect.Bool:
		return isZero[bool]
	case f.Node.Kind == reflect.Int32:
		return isZero[int32]
	case f.Node.Kind == reflect.Float64:
		return isZero[float64]
	}
	return func(p mem.Ptr) bool { return test(t.Value(p)) }
}

func isZero[T comparable](p mem.Ptr) bool {
	var zero T
	return *mem.As[T](p) == zero
}

// A FieldEncoder is a row of the table that writes a struct.
type FieldEncoder[E, K any] struct {
	// Op is that of Encoder, which saves a load.
	Op Op
	// Indirect says that the field is a pointer, and that Encoder is for its target. nil is written as null.
	Indirect bool
	Encoder  *Encoder[E, K]
	Member
}

// NewFieldEncoder returns the row of a field whose value is written by encoder.
func NewFieldEncoder[E, K any](f *schema.Field, encoder *Encoder[E, K]) FieldEncoder[E, K] {
	if encoder.Op == Pointer {
		return FieldEncoder[E, K]{encoder.Elem.Op, true, encoder.Elem, MemberOf(f)}
	}
	return FieldEncoder[E, K]{encoder.Op, false, encoder, MemberOf(f)}
}

// A FieldDecoder is a row of the table that reads a struct.
type FieldDecoder[D any] struct {
	// Op is that of Decoder, which saves a load.
	Op Op
	// Tracked is the field's index for the struct's Tracker, or -1.
	Tracked int
	// Offset leads to what Decoder reads into. Behind an embedded pointer that is the struct itself.
	Offset  mem.Offset
	Decoder *Decoder[D]
	Path    Path
}

// FieldDecoders returns a row for each of a struct's [schema.Node.Members], whose value is read by decoderOf.
func (c *Compiler[E, K, D]) FieldDecoders(n *schema.Node, decoderOf func(*schema.Field) *Decoder[D]) (rows []FieldDecoder[D]) {
	tracked := n.Tracked()
	for f := range n.Members() {
		row := FieldDecoder[D]{Tracked: slices.Index(tracked, f), Decoder: decoderOf(f), Path: PathOf(f.Path)}
		if f.BehindPointer() {
			row.Decoder = new(c.behindPointer(row.Path, row.Decoder, f.Node.Rules.NullBehindNil))
		} else {
			row.Op, row.Offset = row.Decoder.Op, row.Path.offset
		}
		rows = append(rows, row)
	}
	return rows
}

// behindPointer reads a field, given its struct. nullStays says that null gives no embedded pointer a target.
func (c *Compiler[E, K, D]) behindPointer(path Path, decoder *Decoder[D], nullStays bool) Decoder[D] {
	return Reader(func(d *D, i int, p mem.Ptr) int {
		if field := path.Find(p); !field.IsNil() {
			return decoder.Read(d, i, field)
		}
		if end, null := c.SkipNull(d, i); null && nullStays {
			return end
		}
		state := c.Decoding(d)
		field, unsettable := path.Make(p, func(size int) {
			if !state.Charge(size) {
				i = state.OutOfMemory(i)
			}
		})
		if unsettable != nil {
			state.NoteUnsettable(i, unsettable)
			return c.Skip(d, i)
		}
		return decoder.Read(d, i, field)
	})
}
