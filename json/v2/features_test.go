//go:build go1.27 && goexperiment.jsonv2

package json_test

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/fixture/strict"
	"github.com/kiln/kiln/json/v2"
)

type event interface{ isEvent() }

type started struct {
	Tags []string `json:"tags"`
}

type otherEvent struct {
	_    struct{}       `kiln:",fallback"`
	Kind string         `json:"kind"`
	Rest map[string]any `kiln:",unknown"`
}

func (started) isEvent()    {}
func (otherEvent) isEvent() {}

func init() { kiln.Union("kind", map[string]event{"started": started{}, "other": otherEvent{}}) }

//lint:file-ignore SA5008 Kiln takes the option string on an Opt of a number.

type job struct {
	Name    string             `json:"name" kiln:",required,alias=job_title"`
	Retries int                `json:"retries" kiln:",default=3"`
	Timeout time.Duration      `json:"timeout" kiln:",format=string"`
	Hosts   kiln.Opt[[]string] `json:"hosts"`
	Owner   kiln.Opt[string]   `json:"owner"`
	Weight  kiln.Opt[int8]     `json:"weight,string"`
	Events  []event            `json:"events"`
}

func TestKilnFeaturesFollowTheRulesOfVersion2(t *testing.T) {
	const input = `{"JobTitle":"<a>","timeout":"1m0s","owner":null,"weight":"7","events":[{"kind":"started"},{"kind":"new","n":12345678901234567890}]}`
	var got job
	if err := json.Unmarshal([]byte(input), &got, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	got.Hosts = kiln.Some[[]string](nil)
	const want = `{"name":"<a>","retries":3,"timeout":"1m0s","hosts":[],"owner":null,"weight":"7",` +
		`"events":[{"kind":"started","tags":[]},{"kind":"new","n":12345678901234567890}]}`
	if output, err := json.Marshal(got); string(output) != want {
		t.Errorf("got %s, %v\nwant %s", output, err, want)
	}
}

func TestErrorsOfKilnFeaturesHaveTheStandardTypes(t *testing.T) {
	for _, c := range []struct {
		input   string
		offset  int64
		pointer jsontext.Pointer
		cause   error
		kind    kiln.Kind
	}{
		{input: `[{"name":"a"}, {}]`, offset: 15, pointer: "/1", kind: kiln.KindMissingField},
		{input: `[{"name":1}]`, offset: 9, pointer: "/0/name"},
		{input: `[{"retries":1.5}]`, offset: 12, pointer: "/0/retries", cause: strconv.ErrSyntax},
		{input: `[{"weight":"300"}]`, offset: 11, pointer: "/0/weight", cause: strconv.ErrRange},
		{input: `[{"a/b":1}]`, offset: 2, pointer: "/0/a~1b", cause: json.ErrUnknownName},
		{input: `[{"events":[{"kind":1}]}]`, offset: 20, pointer: "/0/events/0/kind", kind: kiln.KindTypeMismatch},
	} {
		err := json.Unmarshal([]byte(c.input), new([]job), json.RejectUnknownMembers(true))
		got, ok := err.(*json.SemanticError)
		if !ok || got.ByteOffset != c.offset || got.JSONPointer != c.pointer || c.kind == 0 && got.Err != c.cause || kindOf(err) != c.kind {
			t.Errorf("%s gives %#v", c.input, err)
		}
	}
	for _, input := range []string{`{"name":"a","name":"b"}`, `{"name":"a","job_title":"b"}`, `{"name":"a","events":[{"kind":"started","kind":"started"}]}`} {
		if err, ok := json.Unmarshal([]byte(input), new(job)).(*jsontext.SyntacticError); !ok || err.Err != jsontext.ErrDuplicateName {
			t.Errorf("%s gives %v", input, err)
		}
	}

	_, err := json.Marshal([]kiln.Opt[float64]{kiln.Some(1.0), kiln.Some(math.NaN())})
	if got, ok := err.(*json.SemanticError); !ok || got.ByteOffset != 3 || got.JSONPointer != "/1" {
		t.Errorf("NaN gives %#v", err)
	}
	_, err = json.Marshal(strict.Patch{Name: kiln.Some("\xff")})
	if got, ok := err.(*jsontext.SyntacticError); !ok || got.JSONPointer != "/name" || !strings.Contains(err.Error(), "invalid UTF-8") {
		t.Errorf("invalid UTF-8 gives %#v", err)
	}
}

func kindOf(err error) kiln.Kind {
	if own, ok := errors.AsType[*kiln.Error](err); ok {
		return own.Kind
	}
	return 0
}

type declining struct{ Age kiln.Opt[int] }

func (*declining) MarshalJSONTo(*jsontext.Encoder) error     { return errors.ErrUnsupported }
func (*declining) UnmarshalJSONFrom(*jsontext.Decoder) error { return errors.ErrUnsupported }

func TestTheStandardPackageIsNeverGivenAKilnFeature(t *testing.T) {
	type rawRest struct {
		Name kiln.Opt[string]
		Rest jsontext.Value `json:",embed"`
	}
	type styledValues struct {
		Times map[float64]time.Time `kiln:",format=unix"`
	}
	stringify := json.StringifyNumbers(true)
	for _, c := range []struct {
		pointer any
		option  json.Options
		input   string
		words   []string
	}{
		{new(strict.Patch), stringify, `{}`, []string{"kiln.Opt[string]", "StringifyNumbers"}},
		{new(strict.Account), json.WithMarshalers(new(json.Marshalers)), `{}`, []string{"Account.ID", "WithMarshalers"}},
		{new(features.Shape), stringify, `{}`, []string{"union features.Shape"}},
		{new(features.Point), stringify, `{}`, []string{"Kiln methods"}},
		{&map[string]any{"a": []any{strict.Patch{}}}, stringify, `{}`, []string{"kiln.Opt[string]"}},
		{&[]rawRest{{}}, nil, `[{}]`, []string{"kiln.Opt[string]", "rawRest.Rest", "at [0]"}},
		{new(declining), nil, `{}`, []string{"kiln.Opt[int]", "has declined"}},
		{new(styledValues), nil, `{"Times":{}}`, []string{"format", "map[float64]time.Time"}},
	} {
		_, encodeErr := json.Marshal(c.pointer, c.option)
		for _, err := range []error{encodeErr, json.Unmarshal([]byte(c.input), c.pointer, c.option)} {
			for _, word := range c.words {
				if kindOf(err) != kiln.KindUsage || !strings.Contains(err.Error(), word) {
					t.Errorf("%T gives %v, which should be a usage error with %q", c.pointer, err, word)
				}
			}
		}
	}

	snake := json.For[strict.Sparse](stringify).WithDialect(kiln.Dialect{Naming: kiln.SnakeCase})
	if _, err := snake.Marshal(new(strict.Sparse)); kindOf(err) != kiln.KindUsage {
		t.Errorf("a dialect gives %v", err)
	}
	if err := json.For[int](stringify).WithLimits(kiln.Limits{MaxMemory: 1 << 20}).Unmarshal([]byte(`"1"`), new(int)); kindOf(err) != kiln.KindUsage {
		t.Errorf("MaxMemory gives %v", err)
	}
}

// A wrapper writes and reads its patch from within the standard package.
type wrapper struct{ patch strict.Patch }

func (w *wrapper) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, &w.patch)
}

func (w *wrapper) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	return json.UnmarshalDecode(in, &w.patch)
}

func TestCodersKnowKilnFeatures(t *testing.T) {
	want := []wrapper{{strict.Patch{Name: kiln.Null[string]()}}, {strict.Patch{Name: kiln.Some("<")}}}
	var output bytes.Buffer
	err := json.MarshalEncode(jsontext.NewEncoder(&output, jsontext.SpaceAfterComma(true), jsontext.EscapeForHTML(true)), want)
	if output.String() != `[{"name":null}, {"name":"\u003c"}]`+"\n" {
		t.Errorf("got %q, %v", &output, err)
	}
	var got []wrapper
	if err := json.UnmarshalDecode(jsontext.NewDecoder(&output), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}

	err = json.Unmarshal([]byte(`[{}, {"age":true}]`), &got)
	if mismatch, ok := err.(*json.SemanticError); !ok || mismatch.ByteOffset != 12 || mismatch.JSONPointer != "/1/age" {
		t.Errorf("got %#v", err)
	}
	err = json.MarshalEncode(jsontext.NewEncoder(&output), []wrapper{{}, {strict.Patch{Name: kiln.Some("\xff")}}})
	if invalid, ok := errors.AsType[*jsontext.SyntacticError](err); !ok || invalid.JSONPointer != "/1/name" {
		t.Errorf("got %#v", err)
	}
}
