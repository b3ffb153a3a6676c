package test_test

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

// forSeeds runs a property for each format and type, with options drawn from the seed.
func forSeeds(t *testing.T, seeds uint64, property func(t *testing.T, f format, typ reflect.Type, r *rand.Rand)) {
	for _, name := range formatNames {
		for n, typ := range features.Types {
			t.Run(name+"/"+typ.Name(), func(t *testing.T) {
				for seed := uint64(0); seed < rounds.Of(seeds) && !t.Failed(); seed++ {
					r := rand.New(rand.NewPCG(uint64(n), seed))
					sometimes := func() bool { return r.IntN(4) == 0 }
					property(t, format{
						name: name, canonical: true, toArray: sometimes(), restyled: sometimes(),
						strict: sometimes(), zeroCopy: sometimes(), shareBlocks: sometimes(), recycle: sometimes(),
					}, typ, r)
				}
			})
		}
	}
}

// random returns a pointer to a new value, which is the same for the same seed.
func random(typ reflect.Type, seed uint64) any {
	f := randval.New(seed)
	f.Size, f.Dynamic = 25, features.Dynamic
	pointer := reflect.New(typ).Interface()
	f.Fill(pointer)
	return pointer
}

func TestPathsWriteTheSame(t *testing.T) {
	forSeeds(t, 20, func(t *testing.T, f format, typ reflect.Type, r *rand.Rand) {
		v := random(typ, r.Uint64())
		if r.IntN(3) == 0 {
			v = reflect.ValueOf(v).Elem().Interface()
		}
		if r.IntN(5) == 0 {
			f.limits.MaxDepth = 1 + r.IntN(3)
		}
		got, gotErr := f.options().Marshal(v)
		want, wantErr := f.reflecting().options().Marshal(v)
		// Of several bad entries in a map, a binary format may meet any first.
		sameError := dumpError(gotErr) == dumpError(wantErr) || !f.isJSON() && gotErr != nil && wantErr != nil
		if !bytes.Equal(got, want) || !sameError {
			t.Errorf("%+v: %s\ngenerated %q, %s\n   engine %q, %s", f, dump(v), got, dumpError(gotErr), want, dumpError(wantErr))
		}
	})
}

func TestPathsReadTheSame(t *testing.T) {
	forSeeds(t, 20, func(t *testing.T, f format, typ reflect.Type, r *rand.Rand) {
		data, err := f.options().Marshal(random(typ, r.Uint64()))
		if err != nil {
			return
		}
		f.canonical = r.IntN(2) == 0 // without it CBOR has indefinite lengths
		for _, data := range [][]byte{data, reshape(t, f, data, r), reshape(t, f, data, r), damage(data, r)} {
			got, want := reflect.New(typ).Interface(), reflect.New(typ).Interface()
			if seed := r.Uint64(); seed%2 == 0 {
				got, want = random(typ, seed), random(typ, seed)
			}
			before := dump(got)
			gotErr, wantErr := f.options().Unmarshal(data, got), f.reflecting().options().Unmarshal(data, want)
			if f.recycle && gotErr != nil && dumpError(gotErr) == dumpError(wantErr) {
				continue // how much of a recycled value is written is left open
			}
			if dump(got) != dump(want) || dumpError(gotErr) != dumpError(wantErr) {
				t.Errorf("%+v: %q into %s\ngenerated %s, %s\n   engine %s, %s", f, data, before, dump(got), dumpError(gotErr), dump(want), dumpError(wantErr))
			}
		}
	})
}

// Formats and defaults change a value once. From then on it must stay as it is.
func TestValuesSettleAfterOneRoundTrip(t *testing.T) {
	forSeeds(t, 10, func(t *testing.T, f format, typ reflect.Type, r *rand.Rand) {
		data, err := f.options().Marshal(random(typ, r.Uint64()))
		if err != nil {
			return
		}
		again := func(data []byte) []byte {
			v := reflect.New(typ).Interface()
			// A nil embedded pointer leaves out the required fields behind it.
			if err := f.options().Unmarshal(data, v); err != nil && kindOf(err) != kiln.KindMissingField {
				t.Fatalf("%+v: %q: %v", f, data, err)
			}
			return f.marshal(t, v)
		}
		if second := again(again(data)); !bytes.Equal(second, again(second)) {
			t.Errorf("%+v: %q became %q", f, second, again(second))
		}
	})
}

// damage changes, drops or cuts off at one byte.
func damage(data []byte, r *rand.Rand) []byte {
	data, at := slices.Clone(data), r.IntN(len(data))
	switch r.IntN(4) {
	case 0:
		return data[:at]
	case 1:
		return slices.Delete(data, at, at+1)
	}
	data[at] ^= 1 << r.IntN(8)
	return data
}

var strayValues = []any{nil, nil, true, -1, 300, 1.5, "", "circle", "2006-01-02", []byte{1, 2}, []int{}, []any{1, nil}, map[string]any{}, map[string]any{"type": "dot"}}

// reshape returns well-formed data in which members are dropped, repeated, renamed and replaced.
func reshape(t *testing.T, f format, data []byte, r *rand.Rand) []byte {
	var copyValue func(*kiln.Reader, *kiln.Writer)
	copyValue = func(in *kiln.Reader, out *kiln.Writer) {
		switch token := in.Peek(); {
		case r.IntN(10) == 0:
			in.Skip()
			out.Value(strayValues[r.IntN(len(strayValues))])
		case token == kiln.ArrayToken:
			out.BeginArray()
			for in.BeginArray(); in.More() && r.IntN(12) > 0; {
				copyValue(in, out)
			}
			in.EndArray()
			out.EndArray()
		case token == kiln.MapToken:
			out.BeginMap()
			keys := []any{"type", "ID", "extra"}
			for in.BeginMap(); in.More(); {
				var key any
				in.Value(&key)
				keys = append(keys, key)
				if r.IntN(8) == 0 {
					in.Skip()
					continue
				} else if r.IntN(8) == 0 {
					key = keys[r.IntN(len(keys))]
				}
				out.Value(key)
				copyValue(in, out)
			}
			in.EndMap()
			out.EndMap()
		default:
			var v any
			in.Value(&v)
			out.Value(v)
		}
	}
	f.canonical = false
	return f.marshal(t, features.Script{Write: func(out *kiln.Writer) error {
		return f.options().Unmarshal(data, &features.Script{Read: func(in *kiln.Reader) error {
			copyValue(in, out)
			return nil
		}})
	}})
}

func TestFixturesAreGenerated(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	inAllFormats(t, func(t *testing.T, f format) {
		for _, check := range []func(*testing.T, format){
			isGenerated[features.Account], isGenerated[features.Member], isGenerated[features.Position], isGenerated[features.Accounts],
			isGenerated[features.Defaults], isGenerated[features.InheritsDefaults], isGenerated[features.Terse],
			isGenerated[features.Patch], isGenerated[features.Opts], isGenerated[features.OptRow], isGenerated[features.EmbedsOpt],
			isGenerated[features.HoldsEmbedders], isGenerated[features.Tagged[string]],
			isGenerated[features.Open], isGenerated[features.OpenRaw], isGenerated[features.OpenCounts], isGenerated[features.InheritsOpen],
			isGenerated[features.OpenRow], isGenerated[features.Drawing], isGenerated[features.Group], isGenerated[features.Label],
			isGenerated[features.Times], isGenerated[features.Durations], isGenerated[features.Blobs], isGenerated[features.NestedBlobs],
			isGenerated[features.Strings], isGenerated[features.Reading],
			isGenerated[features.Point], isGenerated[features.Route], isGenerated[features.Marked], isGenerated[features.Envelope],
			isGenerated[features.Scripted],
		} {
			check(t, f)
		}
	})
}

func isGenerated[T any](t *testing.T, f format) {
	c := codecFor[T](f)
	if c.Generated() != (f != f.reflecting()) || c.Err() != nil {
		t.Errorf("%v: Generated is %t, and Err is %v", reflect.TypeFor[T](), c.Generated(), c.Err())
	}
}
