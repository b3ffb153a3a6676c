package packtest

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/pack/format"
)

func FuzzMessagePack(f *testing.F) { fuzzDecoder(f, inMessagePack) }
func FuzzCBOR(f *testing.F)        { fuzzDecoder(f, inCBOR) }
func FuzzBinc(f *testing.F)        { fuzzDecoder(f, inBinc) }
func FuzzSimple(f *testing.F)      { fuzzDecoder(f, inSimple) }

func fuzzDecoder(f *testing.F, s subject) {
	for n, typ := range generatedTypes {
		seed := uint64(n)
		if data, err := s.with(randomStyle(rand.New(rand.NewPCG(seed, 0)))).codec().Marshal(random(typ, seed, false)); err == nil && len(data) < 300 {
			f.Add(data, uint8(n), seed)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8, seed uint64) {
		typ := generatedTypes[int(which)%len(generatedTypes)]
		s.with(randomOptions(rand.New(rand.NewPCG(seed, 0)))).agreesOn(t, data, func() any {
			if seed%2 == 0 {
				return reflect.New(typ).Interface()
			}
			return random(typ, seed, false)
		})
		s.checkUntyped(t, data)
	})
}

// checkUntyped holds the decoder against the checker, and the rewriter against both.
func (s subject) checkUntyped(t *testing.T, data []byte) {
	var v any
	err, flaw := s.codec().Unmarshal(data, &v), s.Check(data, 1024, new(format.Symbols))
	switch {
	case flaw != nil:
		if dumpError(err) != dumpError(flaw) || v != nil {
			t.Fatalf("%x gives %v, %v; want %v", data, v, err, flaw)
		}
		return
	case err == nil:
		s.readsAny(t, s.marshal(t, &v), v)
	case asKiln(err).Kind != kiln.KindTypeMismatch:
		t.Fatalf("%x is well formed, but gives %v", data, err)
	}
	sorted := s.canonical().marshal(t, s.raw(data))
	s.canonical().writes(t, s.raw(sorted), sorted)
	styled := s.with(options{Indefinite: true, Symbols: true}).marshal(t, s.raw(data))
	s.canonical().writes(t, s.raw(styled), sorted)
}
