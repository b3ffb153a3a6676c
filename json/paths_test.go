package json_test

import (
	"cmp"
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

// reflecting returns options of the same meaning under which no generated code is registered.
func reflecting(o json.Options) json.Options {
	o.Dialect.Tags = cmp.Or(o.Dialect.Tags, "json") + ",unused"
	return o
}

// onBothPaths runs a test on generated code and on the engine.
func onBothPaths(t *testing.T, o json.Options, test func(*testing.T, json.Options)) {
	t.Run("generated", func(t *testing.T) { test(t, o) })
	t.Run("engine", func(t *testing.T) { test(t, reflecting(o)) })
}

// forSeeds runs a property for each type, and stops a type at its first failure.
func forSeeds(t *testing.T, types []reflect.Type, seeds uint64, property func(t *testing.T, typ reflect.Type, seed uint64)) {
	for n, typ := range types {
		t.Run(typ.Name(), func(t *testing.T) {
			for seed := uint64(0); seed < rounds.Of(seeds) && !t.Failed(); seed++ {
				property(t, typ, uint64(n)<<32|seed)
			}
		})
	}
}

// random returns a pointer to a new value, which is the same for the same seed.
func random(typ reflect.Type, seed uint64) any {
	f := randval.New(seed)
	f.Hostile, f.Dynamic = seed%4 == 3, fixture.Dynamic
	pointer := reflect.New(typ).Interface()
	f.Fill(pointer)
	return pointer
}

func needStandard(t testing.TB) {
	if !standardIsReference {
		t.Skip("encoding/json is the reference only in Go 1.26")
	}
}

// panics reports whether call does. Where encoding/json panics, it gives no answer to compare with.
func panics(call func()) (did bool) {
	defer func() { did = recover() != nil }()
	call()
	return false
}
