package packtest

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/packed"
)

// Deep containers are put in order by other code than shallow ones.
func TestCanonicalIsTheSameAtAnyDepth(t *testing.T) {
	types := []reflect.Type{reflect.TypeFor[fixture.Tree](), reflect.TypeFor[fixture.Interfaces](), reflect.TypeFor[packed.Keys](), reflect.TypeFor[packed.Bigs]()}
	forSeeds(t, types, 24, func(t *testing.T, s subject, typ reflect.Type, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 4))
		value, err := s.with(randomStyle(r)).codec().Marshal(random(typ, seed, false))
		if err != nil {
			return
		}
		data := s.object("b", encoded(value), "a", 2, "b", 1, s.object(2, 0, 1, 0), nil)
		want := s.canonical().marshal(t, s.raw(data))
		around := slices.Repeat(s.array(encoded{}), 12+r.IntN(8))
		s.canonical().writes(t, s.raw(slices.Concat(around, data)), slices.Concat(around, want))
	})
}
