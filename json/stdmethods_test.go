package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/stdmethods"
	"github.com/kiln/kiln/json"
)

func TestGeneratedMethodsServeOtherLibraries(t *testing.T) {
	const want = `{"kind":"early","tags":null,"Label":"l"}`
	if string(stdmethods.Early) != want {
		t.Errorf("before init: got %s, %v", stdmethods.Early, stdmethods.EarlyErr)
	}
	var read stdmethods.Labelled
	if err := stdjson.Unmarshal([]byte(want), &read); err != nil || read.Kind != "early" || read.Label != "l" {
		t.Errorf("got %+v, %v", read, err)
	}

	for escape, want := range map[bool]string{true: `[{"kind":"\u003c","tags":null}]`, false: `[{"kind":"<","tags":null}]`} {
		var output bytes.Buffer
		e := stdjson.NewEncoder(&output)
		e.SetEscapeHTML(escape)
		if err := e.Encode(stdmethods.Metas{{Kind: "<"}}); output.String() != want+"\n" {
			t.Errorf("got %s (%v), want %s", &output, err, want)
		}
	}

	type outer struct{ Inner stdmethods.Meta }
	err := stdjson.Unmarshal([]byte(`{"Inner":{"kind":1}}`), new(outer))
	if mismatch, ok := err.(*stdjson.UnmarshalTypeError); !ok || standardIsReference && mismatch.Field != "Inner.kind" {
		t.Errorf("got %s", describe(err))
	}
}

// Heirs of Meta's methods, which kiln gen allows only in tests.
type (
	Wrapper struct {
		stdmethods.Meta
		Size int
	}
	PointerWrapper struct {
		*stdmethods.Meta
		Size int
	}
	Generic[T any] struct {
		stdmethods.Meta
		V T
	}
)

func TestKilnBypassesGeneratedMethods(t *testing.T) {
	meta := stdmethods.Meta{Kind: "k"}
	onBothPaths(t, json.Options{NilAsEmpty: true, DisallowUnknownFields: true, Limits: kiln.Limits{MaxDepth: 3}}, func(t *testing.T, o json.Options) {
		const fields = `"kind":"k","tags":[]`
		for _, c := range []struct {
			v    any
			want string
		}{
			{meta, `{` + fields + `}`},
			{[]json.Marshaler{meta, &meta}, `[{` + fields + `},{` + fields + `}]`},
			{Wrapper{Meta: meta, Size: 3}, `{` + fields + `,"Size":3}`},
			{&PointerWrapper{Meta: &meta, Size: 3}, `{` + fields + `,"Size":3}`},
			{PointerWrapper{Size: 3}, `{"Size":3}`},
			{Generic[int]{Meta: meta, V: 3}, `{` + fields + `,"V":3}`},
			{struct{ Wrapper }{Wrapper{Meta: meta}}, `{` + fields + `,"Size":0}`},
			{stdmethods.Custom{}, `"custom"`},
			{struct{ stdmethods.Custom }{}, `"custom"`},
			{stdmethods.GenericCustom[int]{}, `"generic"`},
			{&stdmethods.GenericCustom[*int]{}, `"generic"`},
		} {
			expectJSON(t, o, c.v, c.want)
		}
		expectValue(t, unmarshal[Wrapper](t, o, `{"kind":"k","Size":3}`), &Wrapper{Meta: meta, Size: 3})
		expectValue(t, unmarshal[Generic[int]](t, o, `{"kind":"k","V":3}`), &Generic[int]{Meta: meta, V: 3})
		expectError(t, o.Unmarshal([]byte(`[{"zz":1}]`), new(stdmethods.Metas)), kiln.KindUnknownField, "at [0].zz")

		cycle := new(stdmethods.Node)
		cycle.Next = cycle
		expectError(t, marshalError(o, cycle), kiln.KindLimit, "MaxDepth (3)")
	})
}
