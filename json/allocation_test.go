//go:build !race

// The race detector makes sync.Pool drop items at random.

package json_test

import (
	"io"
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/tool/randval"
	"github.com/kiln/kiln/json"
)

func expectAllocations(t *testing.T, want float64, what string, call func() error) {
	t.Helper()
	got := testing.AllocsPerRun(5, func() {
		if err := call(); err != nil {
			t.Fatalf("%s: %v", what, err)
		}
	})
	if got > want {
		t.Errorf("%s: %v allocations, want %v", what, got, want)
	}
}

func TestAppendWithRoomAllocatesNothing(t *testing.T) {
	room := make([]byte, 0, 1<<20)
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, v := range []any{ // none has a user's marshaler
			fixture.Scalars{}, fixture.NamedScalars{}, fixture.Order{}, fixture.Pointers{}, fixture.Arrays{}, fixture.Slices{},
			fixture.StringMaps{}, fixture.IntegerMaps{}, fixture.Interfaces{}, fixture.Promoted{}, fixture.OmitZero{},
			fixture.ZeroMethods{}, fixture.Quoted{}, fixture.QuotedPointers{}, fixture.OddNames{}, fixture.LongKeys{},
			fixture.Times{}, fixture.Numbers{}, fixture.Tree{}, fixture.Blob{}, fixture.Octets{},
		} {
			pointer := reflect.New(reflect.TypeOf(v)).Interface()
			f := randval.New(1)
			f.Size, f.Dynamic = 200, []reflect.Type{reflect.TypeFor[fixture.Square](), reflect.TypeFor[*fixture.Record]()}
			for range 5 {
				f.Fill(pointer)
				expectAllocations(t, 0, reflect.TypeOf(v).Name(), func() error {
					_, err := o.Append(room, pointer)
					return err
				})
			}
		}
	})
}

func TestAllocationsOfEachEntryPoint(t *testing.T) {
	order := &fixture.Order{Items: []fixture.Item{{Name: "a"}}, Labels: map[string]string{"b": "", "a": ""}}
	room, codec, encoder := make([]byte, 0, 1000), json.For[fixture.Order](json.Options{}), json.NewEncoder(io.Discard)
	indented := json.Options{Indent: "  "}
	dropOutput := func(_ []byte, err error) error { return err }

	expectAllocations(t, 0, "Append", func() error { return dropOutput(json.Append(room, order)) })
	expectAllocations(t, 0, "Append with an indent", func() error { return dropOutput(indented.Append(room, order)) })
	expectAllocations(t, 0, "Codec.Append", func() error { return dropOutput(codec.Append(room, order)) })
	expectAllocations(t, 0, "Codec.Encode", func() error { return codec.Encode(io.Discard, order) })
	expectAllocations(t, 0, "Encoder.Encode", func() error { return encoder.Encode(order) })
	expectAllocations(t, 1, "Marshal", func() error { return dropOutput(json.Marshal(order)) })

	scalars, numbers, strings := new(fixture.Scalars), []byte(`{"Int":1,"x":[{}],"float64":2.5}`), []byte(`["one","two"]`)
	pair := new(fixture.Pair)
	expectAllocations(t, 0, "Unmarshal of numbers", func() error { return json.Unmarshal(numbers, scalars) })
	expectAllocations(t, 1, "Unmarshal of strings", func() error { return json.Unmarshal(strings, pair) })
}
