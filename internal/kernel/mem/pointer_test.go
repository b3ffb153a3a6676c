package mem_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/kernel/mem"
)

type name string

type inner struct {
	Flag bool
	Name name
}

type outer struct {
	Count int
	inner
	Next  *inner
	Names []name
	Held  any
}

func field(p mem.Ptr, indexes ...int) mem.Ptr {
	return p.Field(mem.OffsetOf(reflect.TypeFor[outer](), indexes...))
}

func TestFieldsAreReachedThroughEmbeddingAndPointers(t *testing.T) {
	var got outer
	p, target := mem.Target(&got), mem.TypeOf(reflect.TypeFor[inner]())
	*mem.As[string](field(p, 1, 1)) = "embedded"
	if !field(p, 2).Deref().IsNil() {
		t.Error("a nil pointer has a target")
	}
	field(p, 2).SetPointer(target.New())
	target.Pointer(field(p, 2).Deref()).(*inner).Flag = true
	target.Value(field(p, 2).Deref()).Field(1).SetString("behind")

	want := outer{inner: inner{Name: "embedded"}, Next: &inner{true, "behind"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWordsTellWhatIsEmpty(t *testing.T) {
	// The empty ones have an address or a type, and the others have a zero word, so only the right word tells.
	empty := outer{inner: inner{Name: name("text")[:0]}, Names: make([]name, 0, 1)}
	filled := outer{-1, inner{Name: "x"}, new(inner), []name{""}, (*int)(nil)}
	typ := reflect.TypeFor[outer]()
	for _, indexes := range [][]int{{0}, {1, 1}, {2}, {3}, {4}} {
		f := typ.FieldByIndex(indexes)
		if !mem.HasWord(f.Type.Kind()) {
			if f.Type.Kind() != reflect.Interface || mem.CanAlias {
				t.Errorf("%s has no word", f.Name)
			}
			continue
		}
		word := mem.WordOf(mem.OffsetOf(typ, indexes...), f.Type.Kind())
		if !mem.Target(&empty).IsEmpty(word) || mem.Target(&filled).IsEmpty(word) {
			t.Errorf("%s is judged wrongly", f.Name)
		}
	}
}

func TestPartsOfSlices(t *testing.T) {
	typ := mem.TypeOf(reflect.TypeFor[[]name]())
	source, made, cut := []name{"a", "b", "c", "d"}, []name(nil), []name(nil)

	typ.Make(mem.Target(&made), 5)
	typ.Copy(mem.Target(&made), 2, mem.Target(&source), 1, 4)
	typ.Clear(mem.Target(&source), 1, 3)
	typ.Cut(mem.Target(&cut), mem.Target(&made), 3, 5)
	*mem.As[string](mem.Target(&cut).Elements().Index(1, typ.ElemSize)) = "shared"

	for _, c := range []struct{ got, want []name }{
		{source, []name{"a", "", "", "d"}},
		{made, []name{"", "", "b", "c", "shared"}},
		{cut, []name{"c", "shared"}},
	} {
		if !slices.Equal(c.got, c.want) || cap(c.got) != len(c.want) {
			t.Errorf("got %q with capacity %d, want %q", c.got, cap(c.got), c.want)
		}
	}
	if n := testing.AllocsPerRun(10, func() { typ.Clear(mem.Target(&made), 0, 2) }); n != 0 {
		t.Errorf("Clear makes %v allocations", n)
	}
}
