package packtest

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/binc"
	"github.com/kiln/kiln/cbor"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
	"github.com/kiln/kiln/msgpack"
	"github.com/kiln/kiln/simple"
)

func isGenerated[T any](s subject) bool {
	switch o := s.codec().(type) {
	case *msgpack.Options:
		return msgpack.For[T](*o).Generated()
	case *cbor.Options:
		return cbor.For[T](*o).Generated()
	case *binc.Options:
		return binc.For[T](*o).Generated()
	}
	return simple.For[T](*s.codec().(*simple.Options)).Generated()
}

func TestTheTwoPathsAreDistinct(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	everywhere(t, func(t *testing.T, s subject) {
		if isGenerated[fixture.Order](s) == s.engine || isGenerated[packed.Keys](s) == s.engine {
			t.Errorf("Generated() = %v", s.engine)
		}
	})
}

func TestGeneratedCodeWritesAsTheEngine(t *testing.T) {
	forSeeds(t, generatedTypes, 12, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 1))
		s = s.with(randomOptions(r)).canonical()
		v := random(typ, seed, r.IntN(4) == 0)
		if r.IntN(3) == 0 {
			v = reflect.ValueOf(v).Elem().Interface()
		}
		got, gotErr := s.codec().Append(make([]byte, 0, r.IntN(1500)), v)
		want, wantErr := s.reflecting().codec().Marshal(v)
		// Which of several faults is met first depends on the order of a map's entries.
		sameErr := dumpError(gotErr) == dumpError(wantErr) || gotErr != nil && wantErr != nil && bytes.Contains([]byte(dump(v)), []byte("map["))
		if !bytes.Equal(got, want) || !sameErr {
			t.Errorf("with %+v\ngenerated %.300x, %s\n   engine %.300x, %s", s.options, got, dumpError(gotErr), want, dumpError(wantErr))
		}
	})
}

func TestGeneratedCodeReadsAsTheEngine(t *testing.T) {
	forSeeds(t, generatedTypes, 30, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 2))
		style := randomStyle(r)
		// Sorted first, so that a seed always gives the same input.
		data, err := s.with(style).canonical().codec().Marshal(random(typ, seed, false))
		if err != nil {
			data = s.object("N", 1)
		} else if style.Indefinite {
			data = s.with(style).marshal(t, s.raw(data))
		}
		for range r.IntN(4) {
			data = s.mutate(r, data)
		}
		destination := func() any { return reflect.New(typ).Interface() }
		if r.IntN(2) == 0 {
			destination = func() any { return random(typ, ^seed, false) }
		}
		o := randomOptions(r)
		o.Extensions = style.Extensions
		s.with(o).agreesOn(t, data, destination)
	})
}

// agreesOn decodes data on both paths. Both must give the same, and malformed input must change nothing.
func (s subject) agreesOn(t *testing.T, data []byte, destination func() any) {
	t.Helper()
	got, want := destination(), destination()
	gotErr, wantErr := s.codec().Unmarshal(data, got), s.reflecting().codec().Unmarshal(data, want)
	if dumpError(gotErr) != dumpError(wantErr) {
		t.Fatalf("%s: %.400x with %+v\ngenerated %s\n   engine %s", s.Name(), data, s.options, dumpError(gotErr), dumpError(wantErr))
	}
	switch kind := asKiln(gotErr).Kind; {
	case kind == kiln.KindSyntax && !s.options.Recycle:
		wantSame(t, got, destination())
		wantSame(t, want, destination())
	case gotErr == nil || kind == kiln.KindTypeMismatch || kind == kiln.KindUnknownField:
		wantSame(t, got, want)
	case kind == kiln.KindUsage:
		t.Error("input has caused a usage error")
	}
	if t.Failed() {
		t.Logf("%s: %.400x with %+v: %v", s.Name(), data, s.options, gotErr)
	}
}

func TestRoundTrip(t *testing.T) {
	types := append([]reflect.Type{
		reflect.TypeFor[fixture.Scalars](), reflect.TypeFor[fixture.NamedScalars](), reflect.TypeFor[fixture.Arrays](),
		reflect.TypeFor[fixture.Slices](), reflect.TypeFor[fixture.StringMaps](), reflect.TypeFor[fixture.IntegerMaps](),
		reflect.TypeFor[fixture.Linked](), reflect.TypeFor[fixture.NestedList](), reflect.TypeFor[fixture.NestedMap](),
		reflect.TypeFor[fixture.Numbers](), reflect.TypeFor[fixture.LongKeys](), reflect.TypeFor[map[string]string](),
	}, packed.Lossless...)
	forSeeds(t, types, 20, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 3))
		s = s.with(randomStyle(r))
		s.engine = r.IntN(2) == 0
		v := random(typ, seed, false)
		data := s.marshal(t, v)
		s.engine = r.IntN(2) == 0
		s.reads(t, data, reflect.ValueOf(v).Elem().Interface())
	})
}

func TestRoundTripThroughAny(t *testing.T) {
	types := []reflect.Type{
		reflect.TypeFor[fixture.Order](), reflect.TypeFor[fixture.Slices](), reflect.TypeFor[fixture.IntegerMaps](),
		reflect.TypeFor[packed.Bigs](), reflect.TypeFor[packed.Stamps](), reflect.TypeFor[packed.MoreNumbered](),
	}
	forSeeds(t, types, 16, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		data, direct := s.marshal(t, random(typ, seed, false)), reflect.New(typ)
		var loose any
		for _, pointer := range []any{&loose, direct.Interface()} {
			if err := s.codec().Unmarshal(data, pointer); err != nil {
				t.Fatal(err)
			}
		}
		s.reads(t, s.marshal(t, loose), direct.Elem().Interface())
	})
}
