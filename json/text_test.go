package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// checkText holds the functions that take no Go value against encoding/json.
func checkText(t *testing.T, input []byte) {
	t.Helper()
	if got := json.Valid(input); got != stdjson.Valid(input) {
		t.Errorf("Valid(%s) = %t", brief(input), got)
	}
	if !standardIsReference {
		return
	}
	compare := func(name string, own, standard func(*bytes.Buffer) error) {
		got, want := bytes.NewBufferString("before"), bytes.NewBufferString("before")
		err, wantErr := own(got), standard(want)
		if malformed, ok := wantErr.(*stdjson.SyntaxError); ok && name == "Compact" {
			malformed.Offset = stdjson.Unmarshal(input, new(any)).(*stdjson.SyntaxError).Offset
		}
		if why := unlikeStandard(err, wantErr); why != "" {
			t.Errorf("%s(%s): %s", name, brief(input), why)
		} else if got.String() != want.String() {
			t.Errorf("%s(%s) differs %s", name, brief(input), difference(got.String(), want.String()))
		}
	}
	compare("Compact",
		func(b *bytes.Buffer) error { return json.Compact(b, input) },
		func(b *bytes.Buffer) error { return stdjson.Compact(b, input) })
	compare("Indent",
		func(b *bytes.Buffer) error { return json.Indent(b, input, ">", "\t") },
		func(b *bytes.Buffer) error { return stdjson.Indent(b, input, ">", "\t") })
	compare("HTMLEscape",
		func(b *bytes.Buffer) error { json.HTMLEscape(b, input); return nil },
		func(b *bytes.Buffer) error { stdjson.HTMLEscape(b, input); return nil })
}

var textTypes = []reflect.Type{reflect.TypeFor[any](), reflect.TypeFor[fixture.Slices](), reflect.TypeFor[fixture.Raws]()}

func TestTextFunctionsMatchStandard(t *testing.T) {
	forSeeds(t, textTypes, 300, func(t *testing.T, typ reflect.Type, seed uint64) {
		checkText(t, newMutator(seed).input(json.Options{NoEscapeHTML: true}, typ))
	})
}

func TestMarshalIndentMatchesStandard(t *testing.T) {
	needStandard(t)
	forSeeds(t, textTypes, 50, func(t *testing.T, typ reflect.Type, seed uint64) {
		m, v := newMutator(seed), random(typ, seed)
		prefix, indent := choose(m, "", "//"), choose(m, "", "  ")
		got, err := json.MarshalIndent(v, prefix, indent)
		want, wantErr := stdjson.MarshalIndent(v, prefix, indent)
		if why := unlikeStandard(err, wantErr); why != "" || !bytes.Equal(got, want) {
			t.Errorf("prefix %q, indent %q: %s %s", prefix, indent, why, difference(string(got), string(want)))
		}
	})
}
