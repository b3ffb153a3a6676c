package schema_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/model/schema"
)

func taggedStruct(value any, options string) reflect.Type {
	return reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeOf(value), Tag: reflect.StructTag(`kiln:",` + options + `"`)}})
}

func expectProblem(t *testing.T, typ reflect.Type, want string) {
	t.Helper()
	for _, format := range []*schema.Format{schema.JSON, schema.CBOR} {
		got := schema.NewPlan(format, schema.Dialect{}).Root(schema.Reflect(typ)).Problems()
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].Error(), want)) {
			t.Errorf("%s, %v: got %v, want %q", format.Name, typ, got, want)
		}
	}
}

type endlessList []endlessList

func TestOptionsMustSuitTheirField(t *testing.T) {
	for _, c := range []struct {
		value         any
		options, want string
	}{
		{0, "required=yes", "takes no value"},
		{0, "required,default=1", "both be required and have a default"},
		{0, "default", "needs a value"},
		{0, "default=", "no value of type int"},
		{0, "default=1.5", "no value of type int"},
		{0, "default=2147483648", "does not fit the 32 bits that int has"},
		{int32(0), "default=2147483648", "no value of type int32"},
		{uint8(0), "default=-1", "no value of type uint8"},
		{float32(0), "default=1e39", "no value of type float32"},
		{0.0, "default=NaN", "no value of type float64"},
		{false, "default=yes", "no value of type bool"},
		{time.Second, "default=5", "no value of type time.Duration"},
		{[]int{}, "default=1", "default is for"},
		{new(*int), "default=1", "default is for"},
		{kiln.Opt[int]{}, "default=1", "default is for"},
		{"", "default='a,b", "without a closing one"},
		{"", "default='a,b',intern", ""},

		{time.Time{}, "format=", "needs a value"},
		{time.Time{}, "format=unixmillis", "is not unix"},
		{time.Second, "format=unix", "takes format=string"},
		{[]byte{}, "format=base58", "bytes take base64"},
		{"", "format=hex", "format is for"},
		{byte(0), "format=hex", "format is for"},
		{map[time.Time]int{}, "format=unix", "format is for"},
		{endlessList{}, "format=hex", "format is for"},
		{map[int][]kiln.Opt[*time.Time]{}, "format=unix", ""},

		{"", "intern,nocopy", "exclude each other"},
		{[]byte{}, "nocopy", "are for strings"},
		{map[string]int{}, "intern", "are for strings"},

		{[]any{}, "unknown", "plain map with string keys"},
		{map[int]any{}, "unknown", "plain map with string keys"},
		{new(map[string]any), "unknown", "plain map with string keys"},
		{map[string]any{}, "unknown,required", "not required"},
		{map[string]string{}, "unknown,nocopy", "nocopy cannot"},
		{0, "toarray", "is for a whole struct"},
	} {
		expectProblem(t, taggedStruct(c.value, c.options), c.want)
	}
}

func TestOptionsMustSuitTheirStruct(t *testing.T) {
	type hidden struct {
		Rest map[string]any `kiln:",unknown"`
	}
	for want, v := range map[string]any{
		"only one field for unknown": struct {
			A, B map[string]any `kiln:",unknown"`
		}{},
		"no member of its own": struct {
			Base `kiln:",required"`
		}{},
		"is for a single field": struct {
			_ struct{} `kiln:",required"`
		}{},
		"unexported embedded pointer": struct{ *hidden }{},
		"": struct {
			hidden
			Own map[string]int `kiln:",unknown"`
		}{},
	} {
		expectProblem(t, reflect.TypeOf(v), want)
	}
}

func TestQuotedOptionValues(t *testing.T) {
	for options, want := range map[string]string{
		"default=": "", "default=''": "", "default=a=b": "a=b", "default=it's": "it's", "default='it's, so'": "it's, so",
		"default=',',intern": ",", "intern,default='a,b',": "a,b",
	} {
		n := plan(taggedStruct("", options), schema.Dialect{})
		if got := n.Fields[0].Default; got != want || len(n.Problems()) > 0 {
			t.Errorf("%s: got %q, %v; want %q", options, got, n.Problems(), want)
		}
	}
}
