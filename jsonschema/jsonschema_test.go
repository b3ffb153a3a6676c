package jsonschema_test

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/contract"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/jsonschema"
)

// withoutSource parses a schema, and drops what only the source can give.
func withoutSource(t *testing.T, data []byte) (schema map[string]any) {
	t.Helper()
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	var drop func(value any)
	drop = func(value any) {
		members, _ := value.(map[string]any)
		for _, key := range []string{"description", "deprecated", "examples", "Cents", "Priority"} {
			delete(members, key)
		}
		for _, member := range members {
			drop(member)
		}
	}
	drop(schema)
	return schema
}

func TestForIsWhatTheCommandWrites(t *testing.T) {
	exported, err := os.ReadFile("../internal/test/fixture/contract/testdata/order.json")
	if err != nil {
		t.Fatal(err)
	}
	made, err := jsonschema.For[contract.Order](jsonschema.Options{})
	if err != nil || !reflect.DeepEqual(withoutSource(t, made), withoutSource(t, exported)) {
		t.Errorf("got %s, %v", made, err)
	}
}

func expect[T any](t *testing.T, options jsonschema.Options, want string) {
	t.Helper()
	schema, err := jsonschema.For[T](options)
	if got := strings.Join(strings.Fields(string(schema)), ""); err != nil || !strings.Contains(got, want) {
		t.Errorf("%v: got %s, %v; want %s in it", reflect.TypeFor[T](), got, err, want)
	}
}

type (
	list    []list
	pointed struct{ N int8 }
)

func (*pointed) MarshalText() ([]byte, error) { return nil, nil }

func TestRootsAndOptions(t *testing.T) {
	type user struct{ UserName []bool }
	var write jsonschema.Options
	expect[user](t, jsonschema.Options{Dialect: kiln.Dialect{Naming: kiln.KebabCase}, NilAsEmpty: true}, `"user-name":{"type":"array"`)
	expect[user](t, jsonschema.Options{For: jsonschema.Read, DisallowUnknownFields: true}, `"additionalProperties":false`)
	expect[struct{ Pair [2]byte }](t, jsonschema.Options{JSONv2: true}, `"Pair":{"type":"string","contentEncoding":"base64","minLength":4`)
	expect[struct {
		P contract.Payment `json:",omitempty"` // which may hold a nil *Invoice
	}](t, write, `"P":{"anyOf":[{"$ref":"#/$defs/Payment"},{"type":"null"}]}`)
	expect[uint64](t, write, `"minimum":0,"maximum":18446744073709551615}`)
	expect[[]user](t, write, `"type":["array","null"],"items":{"$ref":"#/$defs/User"}`)
	expect[list](t, write, `"$defs":{"List":{"type":"array","items":{"anyOf":[{"$ref":"#/$defs/List"},{"type":"null"}]}}}`)
	expect[contract.Page[map[string][]user]](t, write, `"title":"PageOfMapStringListOfUser`)
	expect[json.Column[bool]](t, write, `"type":"boolean"`)
	expect[struct {
		Field pointed
		Map   map[string]pointed
	}](t, write, `"Pointed":{"type":"string"},"PointedByValue":{"type":"object"`)
}

func TestMistakesAreUsageErrors(t *testing.T) {
	type tagged struct {
		N int `kiln:",defualt=1"`
	}
	_, badTag := jsonschema.For[[]tagged](jsonschema.Options{})
	_, badDialect := jsonschema.For[int](jsonschema.Options{Dialect: kiln.Dialect{Tags: "a b"}})
	_, badDirection := jsonschema.For[int](jsonschema.Options{For: 2})
	for want, err := range map[string]error{`did you mean "default"`: badTag, "cannot be a tag key": badDialect, "unknown direction": badDirection} {
		if e, ok := errors.AsType[*kiln.Error](err); !ok || e.Kind != kiln.KindUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
