package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// options leaves out UnsortedMaps, under which two calls may differ, Dialect, which chooses the code,
// and LineDelimited, under which a stream is framed otherwise than one value.
func (m mutator) options() json.Options {
	return json.Options{
		Limits: kiln.Limits{
			MaxDepth:  choose(m, 0, 0, 1+m.IntN(5)),
			MaxBytes:  choose(m, 0, 0, 0, 0, 0, 1+m.Int64N(2000)),
			MaxMemory: choose(m, 0, 1+m.Int64N(choose[int64](m, 30, 300, 3000))),
		},
		NoEscapeHTML:          m.oneIn(2),
		Prefix:                choose(m, "", "", "\t"),
		Indent:                choose(m, "", "", " "),
		NilAsEmpty:            m.oneIn(2),
		DisallowUnknownFields: m.oneIn(2),
		UseNumber:             m.oneIn(2),
		CaseSensitive:         m.oneIn(2),
		RejectDuplicateKeys:   m.oneIn(3),
		RejectInvalidUTF8:     m.oneIn(3),
		WriteInPieces:         m.oneIn(3),
		ZeroCopy:              m.oneIn(3),
		ShareBlocks:           m.oneIn(3),
		Recycle:               m.oneIn(3),
		Workers:               m.IntN(3),
	}
}

func TestRandomOptionsCoverEveryField(t *testing.T) {
	m, set := newMutator(0), map[string]bool{"_": true, "UnsortedMaps": true, "Dialect": true, "LineDelimited": true}
	for range 100 {
		for field, value := range reflect.ValueOf(m.options()).Fields() {
			set[field.Name] = set[field.Name] || !value.IsZero()
		}
	}
	for name, isSet := range set {
		if !isSet {
			t.Errorf("mutator.options never sets Options.%s", name)
		}
	}
}

func TestGeneratedCodeMatchesEngineUnderOptions(t *testing.T) {
	types := slices.Concat(allTypes, []reflect.Type{reflect.TypeFor[fixture.Endless](), reflect.TypeFor[fixture.InlineMaps]()})
	forSeeds(t, types, 100, func(t *testing.T, typ reflect.Type, seed uint64) {
		m := newMutator(seed)
		o, input := m.options(), m.input(json.Options{}, typ)
		checkDecode(t, o, input, zeroOf(typ))
		checkDecode(t, o, input, prefilled(typ, seed))
		if output, err := checkEncode(t, o, choose(m, placements(random(typ, seed))...)); err == nil && !stdjson.Valid(output) {
			t.Errorf("%+v wrote malformed %s", o, brief(output))
		}
	})
}

// The strict options and the limits may only add errors of their own kinds.
func TestStrictOptionsOnlyAddErrors(t *testing.T) {
	forSeeds(t, allTypes, 30, func(t *testing.T, typ reflect.Type, seed uint64) {
		m := newMutator(seed)
		input := m.input(json.Options{}, typ)
		strict := json.Options{Limits: m.options().Limits, RejectDuplicateKeys: true, RejectInvalidUTF8: true}
		got, err := checkDecode(t, strict, input, zeroOf(typ))
		if own, ok := errors.AsType[*kiln.Error](err); ok && slices.Contains([]kiln.Kind{kiln.KindLimit, kiln.KindDuplicateKey, kiln.KindSyntax}, own.Kind) {
			return
		}
		if want, wantErr := checkDecode(t, json.Options{}, input, zeroOf(typ)); got != want || describe(err) != describe(wantErr) {
			t.Errorf("%s: got %v, want %v; values %s", brief(input), err, wantErr, difference(got, want))
		}
	})
}

func TestUnsortedMapsWriteTheSameEntries(t *testing.T) {
	maps := []reflect.Type{reflect.TypeFor[fixture.StringMaps](), reflect.TypeFor[fixture.IntegerMaps](), reflect.TypeFor[fixture.TextMaps]()}
	onBothPaths(t, json.Options{UnsortedMaps: true, UseNumber: true}, func(t *testing.T, o json.Options) {
		forSeeds(t, maps, 30, func(t *testing.T, typ reflect.Type, seed uint64) {
			v := random(typ, seed*4) // not hostile: keys of invalid UTF-8 can become equal
			sorted, unsorted := marshal(t, json.Options{}, v), marshal(t, o, v)
			got, _ := checkDecode(t, o, []byte(unsorted), zeroOf(reflect.TypeFor[any]()))
			want, _ := checkDecode(t, o, []byte(sorted), zeroOf(reflect.TypeFor[any]()))
			if got != want || len(sorted) != len(unsorted) {
				t.Errorf("the entries differ %s", difference(got, want))
			}
		})
	})
}

func TestDecoderOptionsMatchStandard(t *testing.T) {
	needStandard(t)
	forSeeds(t, allTypes, 30, func(t *testing.T, typ reflect.Type, seed uint64) {
		input := newMutator(seed).input(json.Options{}, typ)
		own, standard := json.NewDecoder(bytes.NewReader(input)), stdjson.NewDecoder(bytes.NewReader(input))
		own.UseNumber()
		own.DisallowUnknownFields()
		standard.UseNumber()
		standard.DisallowUnknownFields()
		got, want := zeroOf(typ)(), zeroOf(typ)()
		err, wantErr := own.Decode(got), error(nil)
		if panics(func() { wantErr = standard.Decode(want) }) {
			return
		}
		if why := unlikeStandard(err, wantErr); why != "" {
			t.Errorf("%s: %s", brief(input), why)
		} else if dump(got) != dump(want) {
			t.Errorf("%s: differs from encoding/json %s", brief(input), difference(dump(got), dump(want)))
		}
	})
}
