package test_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func TestOptStates(t *testing.T) {
	type state struct {
		value             int
		has, null, absent bool
	}
	for o, want := range map[kiln.Opt[int]]state{
		{}: {absent: true}, kiln.Null[int](): {null: true}, kiln.Some(0): {has: true}, kiln.Some(3): {value: 3, has: true},
	} {
		value, has := o.Get()
		expectEqual(t, dump(o), state{value, has, o.IsNull(), o.IsZero()}, want)
	}
}

var patches = map[string]features.Patch{
	`{}`:                     {},
	`{"name":null}`:          {Name: kiln.Null[string]()},
	`{"age":0}`:              {Age: kiln.Some(0)},
	`{"name":"","age":null}`: {Name: kiln.Some(""), Age: kiln.Null[int]()},
}

func TestOptTellsAbsentFromNullFromAValue(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for text, patch := range patches {
			f.roundTrips(t, patch, text)
		}
		type untagged struct{ A, B kiln.Opt[int] }
		f.dialect.OmitEmpty = true
		f.roundTrips(t, untagged{B: kiln.Some(0)}, `{"B":0}`)
	})
}

func TestPointerToAnOptOfItself(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.HoldsOptLoop{}, `{"Loop":null}`)
		end := new(kiln.Opt[features.OptLoop])
		chain := features.HoldsOptLoop{Loop: new(kiln.Some[features.OptLoop](end))}
		f.writes(t, &chain, `{"Loop":null}`)

		*end = kiln.Some(chain.Loop)
		_, err := f.options().Marshal(&chain)
		expectEqual(t, "a cycle", kindOf(err), kiln.KindLimit)
		expectEqual(t, "a value", kindOf(f.decode(t, `{"Loop":1}`, new(features.HoldsOptLoop))), kiln.KindTypeMismatch)
	})
}

func TestOptUnderEncodingJSON(t *testing.T) {
	for text, patch := range patches {
		if got, err := json.Marshal(patch); string(got) != text || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, text)
		}
		var got features.Patch
		if err := json.Unmarshal([]byte(text), &got); got != patch || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	v := []any{kiln.Opt[int]{}, kiln.Some("<"), kiln.Some(features.Shout{Text: "a"})}
	if got, err := json.Marshal(v); string(got) != `[null,"\u003c","a!"]` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestOptOfOtherTypes(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for text, v := range map[string]features.Opts{
			`{"Struct":{}}`:           {Struct: kiln.Some(features.Patch{})},
			`{"Struct":{"age":null}}`: {Struct: kiln.Some(features.Patch{Age: kiln.Null[int]()})},
			`{"Pointer":0}`:           {Pointer: kiln.Some(new(0))},
			`{"Point":[1,2]}`:         {Point: kiln.Some(features.Point{X: 1, Y: 2})},
			`{"Any":"a","Nested":1}`:  {Any: kiln.Some[any]("a"), Nested: kiln.Some(kiln.Some(1))},
			`{"Empty":[],"To":2}`:     {Empty: kiln.Some([]int{}), To: new(kiln.Some(2))},

			`{"Time":null,"Point":null,"Shout":null}`: {Time: kiln.Null[time.Time](), Point: kiln.Null[features.Point](), Shout: kiln.Null[features.Shout]()},
		} {
			f.roundTrips(t, v, text)
		}
		f.writes(t, features.Opts{Pointer: kiln.Some[*int](nil)}, `{"Pointer":null}`)

		for _, at := range []time.Time{{}, time.Unix(1e9, 5).UTC()} {
			var got features.Opts
			want := features.Opts{Time: kiln.Some(at), Shout: kiln.Some(features.Shout{Text: "a"}), Bytes: kiln.Some([]byte{})}
			f.unmarshal(t, f.marshal(t, &want), &got)
			expectEqual(t, "a round trip", got, want)
		}
	})
}

// encoding/json calls Opt's own method, which has the value's address wherever the Opt stands.
func TestOptCallsPointerMethodsAsUnderEncodingJSON(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.writes(t, features.Opts{Shout: kiln.Some(features.Shout{Text: "a"})}, `{"Shout":"a!"}`)
	})
}

func TestAbsentOptIsNullWhereItCannotBeLeftOut(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		const text = `{"Slice":[null,1],"Array":[null,false],"Map":{"k":null}}`
		f.writes(t, features.Opts{
			Slice: []kiln.Opt[int]{{}, kiln.Some(1)}, Array: [2]kiln.Opt[bool]{1: kiln.Some(false)}, Map: map[string]kiln.Opt[string]{"k": {}},
		}, text)
		f.reads(t, text, features.Opts{
			Slice: []kiln.Opt[int]{kiln.Null[int](), kiln.Some(1)},
			Array: [2]kiln.Opt[bool]{kiln.Null[bool](), kiln.Some(false)},
			Map:   map[string]kiln.Opt[string]{"k": kiln.Null[string]()},
		})
		f.writes(t, kiln.Opt[int]{}, `null`)
		f.roundTrips(t, kiln.Null[int](), `null`)
		f.roundTrips(t, kiln.Some(1), `1`)
	})
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.writes(t, features.OptRow{B: kiln.Some(2)}, `[null,2,null]`)
		f.reads(t, `[1,null]`, features.OptRow{A: kiln.Some(1), B: kiln.Null[int]()})
		f.toArray = true
		f.writes(t, features.Patch{}, `[null,null]`)
	})
}

func TestOptOverData(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		got := features.Opts{Struct: kiln.Some(features.Patch{Name: kiln.Some("a")}), Pointer: kiln.Some(new(1)), Any: kiln.Null[any]()}
		f.unmarshal(t, f.input(t, `{"Struct":{"age":1},"Pointer":null}`), &got)
		expectEqual(t, "merged", got, features.Opts{
			Struct: kiln.Some(features.Patch{Name: kiln.Some("a"), Age: kiln.Some(1)}), Pointer: kiln.Null[*int](), Any: kiln.Null[any](),
		})
	})
}

func TestOptMismatch(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Patch
		expectError(t, f.decode(t, `{"age":"x","name":"a"}`, &got), kiln.KindTypeMismatch, "age", "int")
		expectEqual(t, "as a pointer is allocated", got, features.Patch{Name: kiln.Some("a"), Age: kiln.Some(0)})
		expectError(t, f.decode(t, `{"Struct":{"age":[]}}`, new(features.Opts)), kiln.KindTypeMismatch, "Struct.age", "int")
	})
}

func TestEmbeddedOptDoesNotSpeakForItsStruct(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.EmbedsOpt{Opt: kiln.Some(1), Name: "a"}, `{"Opt":1,"Name":"a"}`)
		f.roundTrips(t, features.Tagged[string]{Opt: kiln.Null[string](), Name: "a"}, `{"value":null,"Name":"a"}`)
		f.roundTrips(t, features.Tagged[bool]{Name: "a"}, `{"Name":"a"}`)
		f.roundTrips(t, struct {
			kiln.Opt[int]
			N int
		}{N: 1}, `{"N":1}`)

		// The inherited IsZero is true of each of these.
		named := features.EmbedsOpt{Name: "a"}
		for text, v := range map[string]features.HoldsEmbedders{
			`{}`:                                  {},
			`{"Plain":{"Name":"a"}}`:              {Plain: named},
			`{"Behind":{"Name":"a"}}`:             {Behind: &named},
			`{"Generic":{"Name":"a"}}`:            {Generic: features.Tagged[string]{Name: "a"}},
			`{"Deeper":{"Name":"","Rank":1}}`:     {Deeper: features.Deeper{Rank: 1}},
			`{"Pointer":{"Opt":null,"Name":"a"}}`: {Pointer: features.EmbedsOptPointer{Name: "a"}},
		} {
			f.roundTrips(t, v, text)
		}
	})
	inJSON(t, func(t *testing.T, f format) {
		f.roundTrips(t, features.OwnMethods{Opt: kiln.Some(1)}, `"own"`)
	})
}
