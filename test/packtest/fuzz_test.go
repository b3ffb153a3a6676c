package packtest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/test/fuzzing"
)

func FuzzMessagePack(f *testing.F) { fuzzDecoder(f, inMessagePack) }
func FuzzCBOR(f *testing.F)        { fuzzDecoder(f, inCBOR) }
func FuzzBinc(f *testing.F)        { fuzzDecoder(f, inBinc) }
func FuzzSimple(f *testing.F)      { fuzzDecoder(f, inSimple) }

func fuzzDecoder(f *testing.F, s subject) {
	for n, typ := range generatedTypes {
		// Generated code is quickest on keys in the order of the fields, which is how they are written by default.
		seed := uint64(n)
		for _, style := range []options{{}, randomStyle(rand.New(rand.NewPCG(seed, 0)))} {
			if style.Extensions != nil { // which the reader refuses, and it must come to the same one first in every run
				style.Canonical, style.Indefinite = true, false
			}
			if data, err := s.with(style).codec().Marshal(random(typ, seed, false)); err == nil && len(data) < 2000 {
				f.Add(data, uint8(n), seed)
			}
		}
	}
	w, padding := fuzzing.NewWatcher(f), s.item(strings.Repeat("p", 1100))
	f.Fuzz(func(t *testing.T, data []byte, which uint8, seed uint64) {
		typ := generatedTypes[int(which)%len(generatedTypes)]
		w.Decode(t, data, typ, s.codec().Unmarshal)
		w.Decode(t, data, typ, s.reflecting().codec().Unmarshal)
		w.Decode(t, data, reflect.TypeFor[any](), s.codec().Unmarshal)
		w.Decode(t, data, typ, func(data []byte, v any) error { return s.decodeFrom(bytes.NewReader(data), v) })
		s.with(randomOptions(rand.New(rand.NewPCG(seed, 0)))).agreesOn(t, data, func() any {
			if seed%2 == 0 {
				return reflect.New(typ).Interface()
			}
			return random(typ, seed, false)
		})
		s.checkTyped(t, data, typ)
		// A short input is read from a padded copy, and a long one in place.
		long, holder := s.object("Padding", padding, "V", encoded(data)), reflect.StructOf([]reflect.StructField{{Name: "V", Type: typ}})
		w.Decode(t, long, holder, s.codec().Unmarshal)
		s.agreesOn(t, long, func() any { return reflect.New(holder).Interface() })
		s.checkUntyped(t, data)
	})
}

// decodeFrom needs reflection because each format's Decoder is a type of its own.
func (s subject) decodeFrom(r io.Reader, v any) error {
	d := reflect.ValueOf(s.codec()).MethodByName("NewDecoder").Call([]reflect.Value{reflect.ValueOf(r)})[0]
	return d.Interface().(interface{ Decode(any) error }).Decode(v)
}

// checkTyped holds the two paths against each other and a stream against both, under the default options, and writes what they have read.
func (s subject) checkTyped(t *testing.T, data []byte, typ reflect.Type) {
	s.agreesOn(t, data, func() any { return reflect.New(typ).Interface() })
	v, streamed := reflect.New(typ).Interface(), reflect.New(typ).Interface()
	err := s.codec().Unmarshal(data, v)
	fuzzing.Record(t, dump(v), dumpError(err))
	if err != nil {
		return
	}
	if err := s.decodeFrom(iotest.OneByteReader(bytes.NewReader(data)), streamed); err != nil {
		t.Fatalf("%x into %v, from a stream: %v", data, typ, err)
	}
	wantSame(t, streamed, v)
	if output, err := s.canonical().reflecting().codec().Marshal(v); err == nil {
		s.canonical().writes(t, v, output)
	}
}

// checkUntyped holds the decoder against the checker, and the rewriter against both.
func (s subject) checkUntyped(t *testing.T, data []byte) {
	var v any
	err, flaw := s.codec().Unmarshal(data, &v), s.Check(data, 1024, new(format.Symbols))
	fuzzing.Record(t, dump(v), dumpError(err))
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
