package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

// A destination makes equal values to decode into, one for each decoder.
type destination func() any

func zeroOf(typ reflect.Type) destination {
	return func() any { return reflect.New(typ).Interface() }
}

func prefilled(typ reflect.Type, seed uint64) destination {
	return func() any { return random(typ, seed) }
}

// checkDecode holds generated code against the engine, and returns their value's dump and their error.
func checkDecode(t *testing.T, o json.Options, input []byte, into destination) (string, error) {
	t.Helper()
	v, other := into(), into()
	// The copies are overwritten, which shows if a value points into its input.
	data := bytes.Clone(input)
	err, otherErr := o.Unmarshal(data, v), reflecting(o).Unmarshal(data, other)
	if !bytes.Equal(data, input) {
		t.Errorf("%s into %T: the input was changed", brief(input), v)
	}
	clear(data)
	got := dump(v)
	if describe(err) != describe(otherErr) {
		t.Errorf("%s into %T with %+v:\ngenerated %s\n   engine %s", brief(input), v, o, describe(err), describe(otherErr))
	} else if want := dump(other); got != want {
		t.Errorf("%s into %T with %+v (%v): generated code differs from the engine %s", brief(input), v, o, err, difference(got, want))
	} else if why := misplaced(err, input); why != "" {
		t.Errorf("%s into %T: %s", brief(input), v, why)
	}
	return got, err
}

// checkDecodeAsStandard also holds them against encoding/json.
func checkDecodeAsStandard(t *testing.T, input []byte, into destination) {
	t.Helper()
	got, err := checkDecode(t, json.Options{}, input, into)
	v := into()
	var wantErr error
	if !standardIsReference || bytes.HasPrefix(input, []byte("\ufeff")) || panics(func() { wantErr = stdjson.Unmarshal(input, v) }) {
		return
	}
	if why := unlikeStandard(err, wantErr); why != "" {
		t.Errorf("%s into %T: %s", brief(input), v, why)
	} else if want := dump(v); got != want {
		t.Errorf("%s into %T (%v): differs from encoding/json %s", brief(input), v, err, difference(got, want))
	}
}

func TestDecodeMatchesStandard(t *testing.T) {
	forSeeds(t, allTypes, 120, func(t *testing.T, typ reflect.Type, seed uint64) {
		input := newMutator(seed).input(json.Options{}, typ)
		checkDecodeAsStandard(t, input, zeroOf(typ))
		checkDecodeAsStandard(t, input, prefilled(typ, seed))
	})
}

// Values of many sizes in a row cross blocks and working space.
func TestLargeValuesMatchStandard(t *testing.T) {
	forSeeds(t, containerTypes, 8, func(t *testing.T, typ reflect.Type, seed uint64) {
		f, v := randval.New(seed), reflect.New(typ).Interface()
		f.Size = choose(newMutator(seed), 20, 500, 3000)
		f.Fill(v)
		checkEncodeAsStandard(t, json.Options{}, v)
		checkDecodeAsStandard(t, []byte(marshal(t, json.Options{}, v)), zeroOf(typ))
	})
}

// Random changes seldom bring a given odd value to a given field, so this tries all pairs.
func TestOddValuesInEveryField(t *testing.T) {
	for _, typ := range allTypes {
		t.Run(typ.Name(), func(t *testing.T) {
			m := newMutator(0)
			frames := map[string]bool{"": true}
			for range 10 {
				if root := m.document(json.Options{}, typ); root.text == "{" && typ.Kind() == reflect.Struct {
					for _, member := range root.children {
						frames[member.key] = true
					}
				}
			}
			for n, key := range slices.Sorted(maps.Keys(frames)) {
				for i, value := range oddValues {
					if testing.Short() && (n+i)%8 != 0 {
						continue
					}
					if key != "" {
						value = "{" + key + ":" + value + "}"
					}
					checkDecodeAsStandard(t, []byte(value), zeroOf(typ))
					if t.Failed() {
						return
					}
				}
			}
		})
	}
}
