package packtest

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

func (s subject) limited(limits kiln.Limits) subject {
	s.options.Limits = limits
	return s
}

func wantLimit(t *testing.T, err *kiln.Error, name string) {
	t.Helper()
	if !strings.Contains(err.Error(), name) {
		t.Errorf("the error does not name %s: %v", name, err)
	}
}

func TestMaxDepth(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		nested := func(depth int) encoded { return append(slices.Repeat(s.array(encoded{}), depth-1), s.array()...) }
		for setting, most := range map[int]int{0: 1024, 3: 3} {
			s := s.limited(kiln.Limits{MaxDepth: setting})
			for _, pointer := range []any{new(any), new(fixture.NestedList), s.raw(nil)} {
				wantLimit(t, s.cannotRead(t, nested(most+1), pointer, kiln.KindLimit), "MaxDepth")
				if target := reflect.ValueOf(pointer).Elem(); !target.IsZero() {
					t.Errorf("a %T was changed", pointer)
				}
				if err := s.codec().Unmarshal(nested(most), pointer); err != nil {
					t.Fatal(err)
				}
				s.writes(t, pointer, nested(most))
				wantLimit(t, s.cannotWrite(t, []any{pointer}, kiln.KindLimit), "MaxDepth")
			}
			s.reads(t, s.object("skipped", nested(most-1)), fixture.Record{})
			s.cannotRead(t, s.object("skipped", nested(most)), new(fixture.Record), kiln.KindLimit)
		}
	})
}

func TestCyclesAreErrors(t *testing.T) {
	linked, list, table, self, endless := &fixture.Linked{}, fixture.NestedList{nil}, map[string]any{}, new(any), new(fixture.Endless)
	linked.Next, list[0], table["a"], table["b"], *self, endless.Loop = linked, list, table, table, self, &endless.Loop
	everywhere(t, func(t *testing.T, s subject) {
		for _, v := range []any{linked, list, table, self, endless} {
			s.cannotWrite(t, v, kiln.KindLimit)
			s.extended(losslessExtensions...).cannotWrite(t, v, kiln.KindLimit)
		}
		s.cannotRead(t, s.object("Loop", 1), new(fixture.Endless), kiln.KindTypeMismatch)
	})
}

func TestMaxBytes(t *testing.T) {
	everywhere(t, func(t *testing.T, s subject) {
		data := s.object("N", 1)
		s.limited(kiln.Limits{MaxBytes: int64(len(data))}).reads(t, data, fixture.Record{N: 1})
		wantLimit(t, s.limited(kiln.Limits{MaxBytes: int64(len(data) - 1)}).cannotRead(t, data, new(fixture.Record), kiln.KindLimit), "MaxBytes")
	})
}

func TestMaxMemory(t *testing.T) {
	type large struct{ Data [1000]int64 }
	empties, entries := make([]struct{}, 500), map[int]struct{}{}
	for n := range empties {
		entries[n] = struct{}{}
	}
	everywhere(t, func(t *testing.T, s subject) {
		for _, c := range []struct{ value, pointer any }{
			{empties, new([]large)}, {empties, new(any)}, {entries, new(map[int]large)}, {entries, new(any)},
			{empties[:1], new([]*large)}, {make([]byte, 2000), new([]byte)}, {make([]byte, 2000), s.raw(nil)},
			{map[string]any{"Records": empties}, new(fixture.Slices)},
		} {
			for _, indefinite := range []bool{false, true} {
				data := s.with(options{Indefinite: indefinite}).marshal(t, c.value)
				wantLimit(t, s.limited(kiln.Limits{MaxMemory: 1000}).cannotRead(t, data, c.pointer, kiln.KindLimit), "MaxMemory")
			}
		}
		s.limited(kiln.Limits{MaxMemory: 16}).reads(t, s.array(1, 2), []int64{1, 2})
	})
}

func TestDecodedValuesDoNotAliasTheInput(t *testing.T) {
	forSeeds(t, generatedTypes, 2, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		s = s.with(options{Symbols: true, Extensions: losslessExtensions})
		data, err := s.codec().Marshal(random(typ, seed, false))
		if err != nil {
			data = s.object(s.Name(), s.array("raw"), "V", s.ext(77, []byte("payload")))
		}
		for _, reader := range []subject{s, s.reflecting(), s.extended()} {
			for _, pointer := range []any{reflect.New(typ).Interface(), new(any), s.raw(nil)} {
				input := bytes.Clone(data)
				_ = reader.codec().Unmarshal(input, pointer) // what an error leaves behind counts too
				before := dump(pointer)
				clear(input)
				wantSame(t, dump(pointer), before)
			}
		}
	})
}

func TestAppendKeepsWhatCameBefore(t *testing.T) {
	v := &fixture.Order{ID: 1, Note: strings.Repeat("n", 300), Placed: moment, Items: make([]fixture.Item, 20)}
	everywhere(t, func(t *testing.T, s subject) {
		for _, s := range []subject{s, s.canonical()} {
			want, c := append([]byte("kept"), s.marshal(t, v)...), s.codec()
			for room := 0; room < len(want)+200; room += 3 {
				buffer := bytes.Repeat([]byte{'#'}, 4+room+16)
				got, err := c.Append(append(buffer[:0:4+room], "kept"...), v)
				if err != nil || !bytes.Equal(got, want) || bytes.Count(buffer[4+room:], []byte{'#'}) != 16 {
					t.Fatalf("with room for %d bytes: %x, %v", room, got, err)
				}
			}
		}
	})
}

func TestAppendWithRoomDoesNotAllocate(t *testing.T) {
	if underRace {
		t.Skip("the race detector empties pools")
	}
	values := []any{
		&fixture.Order{ID: 1, Placed: moment, Items: []fixture.Item{{Name: "é", Tags: []string{"a"}}}, Labels: map[string]string{"b": "", "a": "", "c": ""}},
		&fixture.Holder{V: map[string]any{"b": []any{1.5, "s", nil}, "a": int64(1000)}},
		random(reflect.TypeFor[fixture.Scalars](), 1, false), random(reflect.TypeFor[fixture.Slices](), 1, false),
		random(reflect.TypeFor[packed.Keys](), 1, false), random(reflect.TypeFor[packed.Stamps](), 1, false), &packed.SparseRow{},
		&fixture.NestedMap{"a": {"b": nil}}, &fixture.Tree{Named: map[string]fixture.Tree{"a": {Named: map[string]fixture.Tree{"b": {}}}}},
	}
	buffer := make([]byte, 0, 1<<16)
	forFormats(t, func(t *testing.T, s subject) {
		for _, s := range []subject{s, s.reflecting(), s.canonical(), s.with(options{ToArray: true, Indefinite: true})} {
			c := s.codec()
			for _, v := range append(values, s.raw(s.array(1, "a"))) {
				var err error
				if count := testing.AllocsPerRun(20, func() { _, err = c.Append(buffer, v) }); count != 0 || err != nil {
					t.Errorf("%T, engine %v, canonical %v: %v allocations, %v", v, s.engine, s.options.Canonical, count, err)
				}
			}
		}
	})
}
