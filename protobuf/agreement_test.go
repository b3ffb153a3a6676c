package protobuf_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/numbered"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/protoways"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/internal/tool/roundtrip"
	"github.com/kiln/kiln/protobuf"
)

func random(typ reflect.Type, seed uint64) any {
	filler, v := randval.New(seed), reflect.New(typ).Interface()
	filler.Dynamic, filler.Hostile = numbered.Dynamic, seed%4 == 0
	filler.Valid = func(pointer any) bool {
		level, isLevel := pointer.(*numbered.Level)
		_, isURL := pointer.(*url.URL) // whose own methods would not keep random fields
		return !isURL && (!isLevel || *level <= 1)
	}
	filler.Fill(v)
	return v
}

func TestValuesComeBackWholeOrAreRefused(t *testing.T) {
	ways := protoways.Both(protobuf.Options{Canonical: true})
	for _, typ := range numbered.Types {
		written := 0
		for seed := range rounds.Of[uint64](200) {
			want := random(typ, seed)
			data, err := ways[0].Marshal(want)
			if other, otherErr := ways[1].Marshal(want); !bytes.Equal(data, other) || fmt.Sprint(err) != fmt.Sprint(otherErr) {
				t.Fatalf("%v, seed %d: generated code gives %x, %v, and the engine %x, %v", typ, seed, data, err, other, otherErr)
			}
			if err != nil {
				continue
			}
			written++
			for _, way := range ways {
				got := reflect.New(typ).Interface()
				if err = way.Unmarshal(data, got); err == nil {
					_, err = roundtrip.Compare(withoutEmptyEmbedded(want), got)
				}
				if err != nil {
					t.Fatalf("%v, seed %d, %s: %v", typ, seed, way.Name, err)
				}
			}
		}
		if written == 0 {
			t.Errorf("no %v was written", typ)
		}
	}
}

// withoutEmptyEmbedded does what any format does to an embedded pointer whose fields are all left out.
func withoutEmptyEmbedded(v any) any {
	if e, ok := v.(*numbered.EmbeddingPointer); ok && e.Item != nil && *e.Item == (numbered.Item{}) {
		e.Item = nil
	}
	return v
}

// outcome decodes data, and spells the error or else the value, by its canonical bytes.
func outcome(t *testing.T, way protoways.Way, data []byte, typ reflect.Type) string {
	v := reflect.New(typ)
	if err := way.Unmarshal(data, v.Interface()); err != nil {
		if kind := kindOf(err); kind == 0 || kind == kiln.KindUsage || !v.Elem().IsZero() {
			t.Fatalf("%s: %x into %v leaves %+v, with the error %#v", way.Name, data, typ, v.Elem(), err)
		}
		return err.Error()
	}
	written, err := way.Marshal(v.Interface())
	if err != nil {
		t.Fatalf("%s: %x is read into %v, but cannot be written again: %v", way.Name, data, typ, err)
	}
	return fmt.Sprintf("%x", written)
}

func optionsOf(choice uint8) protobuf.Options {
	o := protobuf.Options{Canonical: true, DisallowUnknownFields: choice&1 != 0, ZeroCopy: choice&2 != 0}
	if choice&4 != 0 {
		o.Limits.MaxMemory = 100 + 8*int64(choice)
	}
	return o
}

func TestWaysAgreeOnChangedInput(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, typ := range numbered.Types {
		var last []byte
		for seed := range rounds.Of[uint64](100) {
			data, err := protobuf.Options{Canonical: true}.Marshal(random(typ, seed))
			if err != nil {
				continue
			}
			ways := protoways.Both(optionsOf(uint8(r.Uint32())))
			for range 10 {
				changed := protoways.Mutate(r, data, last)
				if a, b := outcome(t, ways[0], changed, typ), outcome(t, ways[1], changed, typ); a != b {
					t.Fatalf("%x into %v: generated code gives %s, and the engine %s", changed, typ, a, b)
				}
			}
			last = data
		}
	}
}

// FuzzPlainStructs holds generated code against the engine. The interop module has the target that compares with protobuf-go.
func FuzzPlainStructs(f *testing.F) {
	for n, typ := range numbered.Types {
		for seed := range uint64(3) {
			if data, err := (protobuf.Options{Canonical: true}).Marshal(random(typ, seed+1)); err == nil {
				f.Add(data, uint8(n), uint8(seed))
			}
		}
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, data []byte, which, choice uint8) {
		typ, ways := numbered.Types[int(which)%len(numbered.Types)], protoways.Both(optionsOf(choice))
		for _, way := range ways {
			w.Decode(t, data, typ, way.Unmarshal)
		}
		a, b := outcome(t, ways[0], data, typ), outcome(t, ways[1], data, typ)
		if a != b {
			t.Fatalf("%x into %v: generated code gives %s, and the engine %s", data, typ, a, b)
		}
		if choice&4 == 0 { // the builds count memory alike only within a block
			fuzzing.Record(t, a)
		}
	})
}
