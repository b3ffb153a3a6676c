package schema_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

func plan(t reflect.Type, dialect schema.Dialect) *schema.Node {
	return schema.NewPlan(schema.JSON, dialect).Root(schema.Reflect(t))
}

func TestTagMistakes(t *testing.T) {
	for _, c := range []struct {
		field, tag string
		want       []string
	}{
		{"F", `kiln:",omitempty,,omitzero" json:",whatever"`, nil},
		{"F", `kiln:",nonsense" json:"-"`, nil},
		{"F", `kiln:"omitempty"`, []string{"must start with a comma"}},
		{"F", `kiln:",OmitZero,omitemtpy"`, []string{`did you mean "omitzero"?`, `did you mean "omitempty"?`}},
		{"F", `kiln:",omitempty=true"`, []string{"takes no value"}},
		{"F", `kiln:",naming=snake"`, []string{"is for a whole struct"}},
		{"_", `kiln:",naming=snake,omitempty,omitzero"`, nil},
		{"_", `kiln:",naming"`, []string{"needs a value"}},
		{"_", `kiln:",naming=Snake"`, []string{"the namings are go, snake, camel, kebab"}},
		{"_", `kiln:",nameing=snake"`, []string{`did you mean "naming"?`}},
	} {
		field := reflect.StructField{Name: c.field, Type: reflect.TypeFor[int](), Tag: reflect.StructTag(c.tag)}
		if c.field == "_" {
			field.PkgPath = "shop"
		}
		got := plan(reflect.SliceOf(reflect.StructOf([]reflect.StructField{field})), schema.Dialect{}).Problems()
		if len(got) != len(c.want) {
			t.Errorf("%s: got %v, want %q", c.tag, got, c.want)
			continue
		}
		for i, problem := range got {
			if !strings.Contains(problem.Error(), c.want[i]) || problem.Field.Name != c.field {
				t.Errorf("%s: got %v, want %q", c.tag, problem, c.want[i])
			}
		}
	}
}

func TestStructOptionsReachEmbeddedStructsOnly(t *testing.T) {
	type Plain struct{ PlainName int }
	type Own struct {
		_       struct{} `kiln:",naming=kebab"`
		OwnName int
	}
	type outer struct {
		Plain
		Own
		HeldValue Plain
		_         struct{} `kiln:",naming=snake,omitempty"`
	}
	n := plan(reflect.TypeFor[outer](), schema.Dialect{Naming: schema.Camel})
	for i, want := range []string{"plain_name", "own-name", "held_value"} {
		if f := n.Fields[i]; f.Key != want || !f.OmitEmpty {
			t.Errorf("field %d is %s with OmitEmpty %t, want %s", i, f.Key, f.OmitEmpty, want)
		}
	}
	if held := n.Fields[2].Node.Fields[0]; held.Key != "plainName" || held.OmitEmpty {
		t.Errorf("the held struct has %s with OmitEmpty %t", held.Key, held.OmitEmpty)
	}
}

func TestDialectTagKeys(t *testing.T) {
	for tags, valid := range map[string]bool{"": true, "api": true, "api,json": true, "api,": false, "a b": false, "a:": false, "kiln": false} {
		if err := (schema.Dialect{Tags: tags}).Check(); (err == nil) != valid {
			t.Errorf("%q: got %v", tags, err)
		}
	}
}
