package engine

import (
	"errors"
	"reflect"
	"slices"

	"github.com/kiln/kiln"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// A fallback is the variant that keeps the fields of a union whose numbers no other has. Only its unknown bytes count.
type fallback struct {
	union   *mem.Type
	held    reflect.Type // the struct, or a pointer to it
	target  *mem.Type
	kept    core.Path
	numbers []int32
}

// fallbackOf returns nil unless n is a union that has one.
func fallbackOf(n *schema.Node) *fallback {
	variant := n.ProtoFallback(variantsOf)
	if variant == nil || variant.Target().Proto().Unknown == nil {
		return nil
	}
	target := variant.Target()
	return &fallback{core.TypeOf(n), schema.ReflectType(variant.Type), core.TypeOf(target), core.PathOf(target.Proto().Unknown), numbersOf(fieldsOf(n))}
}

// copyOf returns a new struct, with the value of the one that a union holds if that is the fallback.
func (f *fallback) copyOf(union reflect.Value) mem.Ptr {
	p := f.target.New()
	if held := union.Elem(); held.IsValid() && held.Type() == f.held && reflect.Indirect(held).IsValid() {
		f.target.Value(p).Set(reflect.Indirect(held))
	}
	return p
}

func (f *fallback) read(d *wire.Decoder, i int, tag uint32, p mem.Ptr) int {
	if _, known := slices.BinarySearch(f.numbers, wire.NumberOf(tag)); known || wire.TypeOf(tag) == schema.WireEndGroup {
		return d.Drop(i, tag, f.numbers)
	}
	if !d.Allow(i, 2*f.target.Size) {
		return wire.Failed
	}
	union := f.union.Value(p)
	variant := f.copyOf(union)
	next := d.Keep(i, tag, mem.As[[]byte](makeWay(d, i, &f.kept, variant)))
	if f.held.Kind() == reflect.Pointer {
		union.Set(f.target.Value(variant).Addr())
	} else {
		union.Set(f.target.Value(variant))
	}
	return next
}

// around returns a writer of the union that takes the fallback, and leaves the other variants to others.
func (f *fallback) around(others write) write {
	return func(e *wire.Encoder, i int, number int32, p mem.Ptr) int {
		union := f.union.Value(p)
		if union.IsNil() || union.Elem().Type() != f.held {
			return others(e, i, number, p)
		}
		kept := f.kept.Find(f.copyOf(union))
		if kept.IsNil() || kept.Len() == 0 {
			return e.Fail(i, kiln.KindUnsupported, errors.New("the fallback keeps no unknown field, so it would be read as nil"))
		}
		return e.Kept(i, *mem.As[[]byte](kept))
	}
}
