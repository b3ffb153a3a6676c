package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// otherTypes have no generated code of their own, though some hold types that do.
var otherTypes = []reflect.Type{
	reflect.TypeFor[any](), reflect.TypeFor[int8](), reflect.TypeFor[uint64](), reflect.TypeFor[float32](),
	reflect.TypeFor[string](), reflect.TypeFor[bool](), reflect.TypeFor[[]byte](), reflect.TypeFor[**int](),
	reflect.TypeFor[[]any](), reflect.TypeFor[map[string]any](), reflect.TypeFor[[]string](), reflect.TypeFor[[]float64](),
	reflect.TypeFor[json.Number](), reflect.TypeFor[json.RawMessage](), reflect.TypeFor[fixture.Shape](),
	reflect.TypeFor[fixture.Level](), reflect.TypeFor[fixture.PointerJSON](), reflect.TypeFor[fixture.MethodPointer](),
	reflect.TypeFor[[]fixture.Order](), reflect.TypeFor[map[int]*fixture.Tree](), reflect.TypeFor[struct{ fixture.Order }](),
	reflect.TypeFor[struct{ fixture.ValueJSON }](), reflect.TypeFor[struct{ A, B fixture.Addressable }](),
	structWithTags(`json:"x"`, `json:"x"`, ``),
	structWithTags(`json:"B"`, ``, `json:"b"`),
	structWithTags(`json:"a,omitempty "`, `json:" b"`, `json:c`),
}

var allTypes = slices.Concat(fixture.Types, otherTypes)

// structWithTags makes int fields A, B and so on, with tags that go vet would refuse.
func structWithTags(tags ...reflect.StructTag) reflect.Type {
	var fields []reflect.StructField
	for i, tag := range tags {
		fields = append(fields, reflect.StructField{Name: string(rune('A' + i)), Type: reflect.TypeFor[int](), Tag: tag})
	}
	return reflect.StructOf(fields)
}

// placements returns a value at each kind of site, some addressable and some not.
func placements(pointer any) []any {
	p := reflect.ValueOf(pointer)
	v := p.Elem()
	array := reflect.New(reflect.ArrayOf(1, v.Type())).Elem()
	array.Index(0).Set(v)
	table := reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), v.Type()))
	table.SetMapIndex(reflect.ValueOf("k"), v)
	return []any{
		pointer, v.Interface(), reflect.Zero(p.Type()).Interface(),
		array.Interface(), array.Slice(0, 1).Interface(), table.Interface(),
		[]any{pointer, v.Interface()}, &fixture.Holder{V: v.Interface()},
	}
}

// checkEncode holds generated code against the engine, and returns their result.
func checkEncode(t *testing.T, o json.Options, v any) ([]byte, error) {
	t.Helper()
	got, err := o.Marshal(v)
	other, otherErr := reflecting(o).Marshal(v)
	if describe(err) != describe(otherErr) {
		t.Errorf("%T with %+v:\ngenerated %s\n   engine %s", v, o, describe(err), describe(otherErr))
	} else if !bytes.Equal(got, other) {
		t.Errorf("%T with %+v: generated code differs from the engine %s", v, o, difference(string(got), string(other)))
	}
	return got, err
}

// checkEncodeAsStandard also holds them against encoding/json, whose options are all that o may set.
func checkEncodeAsStandard(t *testing.T, o json.Options, v any) {
	t.Helper()
	got, err := checkEncode(t, o, v)
	var output bytes.Buffer
	var wantErr error
	standard := stdjson.NewEncoder(&output)
	standard.SetEscapeHTML(!o.NoEscapeHTML)
	standard.SetIndent(o.Prefix, o.Indent)
	if !standardIsReference || panics(func() { wantErr = standard.Encode(v) }) {
		return
	}
	if why := unlikeStandard(err, wantErr); why != "" {
		t.Errorf("%T: %s", v, why)
	} else if want := bytes.TrimSuffix(output.Bytes(), []byte("\n")); !bytes.Equal(got, want) {
		t.Errorf("%T with %+v: differs from encoding/json %s", v, o, difference(string(got), string(want)))
	}
}

func TestEncodeMatchesStandard(t *testing.T) {
	forSeeds(t, allTypes, 40, func(t *testing.T, typ reflect.Type, seed uint64) {
		pointer := random(typ, seed)
		for _, v := range placements(pointer) {
			checkEncodeAsStandard(t, json.Options{}, v)
		}
		checkEncodeAsStandard(t, json.Options{NoEscapeHTML: true}, pointer)
		checkEncodeAsStandard(t, json.Options{Prefix: ">", Indent: "\t"}, pointer)
	})
}

func TestEncodeZeroValuesMatchStandard(t *testing.T) {
	for _, typ := range allTypes {
		for _, v := range placements(reflect.New(typ).Interface()) {
			checkEncodeAsStandard(t, json.Options{}, v)
		}
	}
}
