package json_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

func TestOptionsCannotBeCompared(t *testing.T) {
	if reflect.TypeFor[json.Options]().Comparable() {
		t.Error("Options is comparable, so it could never gain a slice or a function")
	}
}

func TestNoEscapeHTML(t *testing.T) {
	onBothPaths(t, json.Options{NoEscapeHTML: true}, func(t *testing.T, o json.Options) {
		expectJSON(t, o, &fixture.Record{S: "<&>\u2028"}, `{"N":0,"S":"<&>\u2028"}`)
		expectJSON(t, o, fixture.Table{"<": nil}, `{"<":null}`)
		expectJSON(t, o, fixture.ValueJSON{}, `{"<n>":[0]}`)
		if got := marshal(t, o, fixture.OddNames{}); !strings.Contains(got, `"a<b>&c":0`) {
			t.Errorf("a key is escaped in %s", got)
		}
	})
}

func TestPrefixAndIndent(t *testing.T) {
	v := fixture.Table{"a": {1}, "b": {}}
	onBothPaths(t, json.Options{Prefix: ">", Indent: "\t"}, func(t *testing.T, o json.Options) {
		expectJSON(t, o, v, "{\n>\t\"a\": [\n>\t\t1\n>\t],\n>\t\"b\": []\n>}")
		o.Indent = ""
		expectJSON(t, o, v["a"], "[\n>1\n>]")
	})
}

func TestNilAsEmpty(t *testing.T) {
	onBothPaths(t, json.Options{NilAsEmpty: true}, func(t *testing.T, o json.Options) {
		expectJSON(t, o, &fixture.Bytes{}, `{"Plain":"","Blob":"","Named":"","Octets":"","Array":[0,0,0,0],"Signed":[],"Nested":[],"Map":{},"Text":[],"JSON":[]}`)
		expectJSON(t, o, &fixture.Order{}, `{"id":0,"items":[]}`)
		expectJSON(t, o, &fixture.Raws{}, `{"Raw":null,"Pointer":null,"Slice":[],"Map":{}}`)
		expectJSON(t, o, []any{nil, []any(nil), map[string]any(nil), map[int]int(nil), (*[]int)(nil)}, `[null,[],{},{},null]`)
	})
}

func TestDisallowUnknownFields(t *testing.T) {
	onBothPaths(t, json.Options{DisallowUnknownFields: true}, func(t *testing.T, o json.Options) {
		var got fixture.Order
		err := o.Unmarshal([]byte(`{"items":[{"colour":1,"NAME":"a"}],"other":2,"id":3}`), &got)
		if own := expectError(t, err, kiln.KindUnknownField, `json: unknown field "colour"`); own.Path != "items[0].colour" || own.Offset != 11 {
			t.Errorf("wrong place: %s", describe(err))
		}
		expectValue(t, got, fixture.Order{ID: 3, Items: []fixture.Item{{Name: "a"}}})
		expectError(t, o.Unmarshal([]byte(`{"Skipped":1}`), new(fixture.OddNames)), kiln.KindUnknownField, "Skipped")
	})
}

func TestUseNumber(t *testing.T) {
	onBothPaths(t, json.Options{UseNumber: true}, func(t *testing.T, o json.Options) {
		got := unmarshal[fixture.Holder](t, o, `{"V":[1.50,{"a":1e999}]}`)
		expectValue(t, got.V, []any{json.Number("1.50"), map[string]any{"a": json.Number("1e999")}})
	})
}

func TestCaseSensitive(t *testing.T) {
	onBothPaths(t, json.Options{CaseSensitive: true}, func(t *testing.T, o json.Options) {
		got := unmarshal[fixture.FoldingKeys](t, o, `{"Key":1,"K\u0045Y":2,"kelvin":3,"id":4}`)
		expectValue(t, *got, fixture.FoldingKeys{Upper: 2})
		o.DisallowUnknownFields = true
		err := o.Unmarshal([]byte(`{"ITEMS":[1]}`), new(fixture.Order))
		if own := expectError(t, err, kiln.KindUnknownField, `"ITEMS"`); own.Type != reflect.TypeFor[fixture.Order]() {
			t.Errorf("the unknown field is blamed on %v", own.Type)
		}
	})
}

func TestRejectDuplicateKeys(t *testing.T) {
	onBothPaths(t, json.Options{RejectDuplicateKeys: true}, func(t *testing.T, o json.Options) {
		for _, c := range []struct {
			input string
			into  any
			path  string
		}{
			{`{"N":1,"N":2}`, new(fixture.Record), "N"},
			{`{"N":1,"\u004e":2}`, new(fixture.Record), "N"},
			{`{"N":1,"n":2}`, new(fixture.Record), "n"},
			{`{"x":1,"x":2}`, new(fixture.Record), "x"},
			{`{"x":[{"a":1,"a":2}]}`, new(fixture.Record), "x[0].a"},
			{`{"id":1,"parent":{"id":2},"ID":3}`, new(fixture.Order), "ID"},
			{`{"V":{"a":1,"b":{},"a":2}}`, new(fixture.Holder), "V.a"},
			{`{"Raw":{"a":1,"a":2}}`, new(fixture.Raws), "Raw.a"},
			{`{"Int":{"1":"a","01":"b"}}`, new(fixture.IntegerMaps), "Int.01"},
			{`{"Integer":{"L1":1,"1":2}}`, new(fixture.TextMaps), "Integer.1"},
		} {
			err := o.Unmarshal([]byte(c.input), c.into)
			if own := expectError(t, err, kiln.KindDuplicateKey, "RejectDuplicateKeys"); own.Path != c.path {
				t.Errorf("%s: path %q, want %q", c.input, own.Path, c.path)
			}
		}
		unmarshal[fixture.Order](t, o, `{"id":1,"parent":{"id":2},"items":[{"name":"name"},{"name":"name"}],"labels":{"a":"","A":""}}`)
		unmarshal[fixture.FoldingKeys](t, o, `{"key":1,"KEY":2}`)

		held := fixture.Table{"kept": nil}
		if err := o.Unmarshal([]byte(`{"kept":[1]}`), &held); err != nil {
			t.Errorf("an entry that the map already had counts as a duplicate: %v", err)
		}
	})
}

func TestRejectInvalidUTF8(t *testing.T) {
	onBothPaths(t, json.Options{RejectInvalidUTF8: true}, func(t *testing.T, o json.Options) {
		for _, flaw := range []string{"\xff", "\xe2\x80", "\xed\xa0\x80", `\ud800`, `\udc00`, `\ud800\u0041`} {
			for _, frame := range []string{`{"N":1,"S":"%s"}`, `{"N":1,"%s":1}`, `{"N":1,"skipped":["%s"]}`} {
				var got fixture.Record
				err := o.Unmarshal(fmt.Appendf(nil, frame, flaw), &got)
				if own := expectError(t, err, kiln.KindSyntax, "RejectInvalidUTF8"); int(own.Offset) != strings.Index(frame, "%") {
					t.Errorf("%q in %s: offset %d", flaw, frame, own.Offset)
				}
				expectValue(t, got, fixture.Record{})
			}
		}
		expectValue(t, unmarshal[fixture.Record](t, o, `{"S":"\ud83d\ude00\ufffd`+"\ufffd\"}").S, "😀\ufffd\ufffd")

		for _, c := range []struct {
			v    any
			kind kiln.Kind
			path string
		}{
			{&fixture.Record{S: "a\xff"}, kiln.KindUnsupported, "S"},
			{&fixture.Slices{Strings: []string{"", strings.Repeat("é", 100) + "\xc3"}}, kiln.KindUnsupported, "Strings[1]"},
			{&fixture.StringMaps{Ints: map[string]int{"\xff": 1}}, kiln.KindUnsupported, "Ints"},
			{&fixture.Quoted{String: "\xff"}, kiln.KindUnsupported, "String"},
			{&fixture.TextMethods{Shout: "\xff"}, kiln.KindUnsupported, "Shout"},
			{&fixture.Raws{Raw: json.RawMessage("\"\xff\"")}, kiln.KindMarshaler, "Raw"},
		} {
			if own := expectError(t, marshalError(o, c.v), c.kind, "RejectInvalidUTF8"); own.Path != c.path {
				t.Errorf("%T: path %q, want %q", c.v, own.Path, c.path)
			}
		}
		expectJSON(t, o, "\ufffd", "\"\ufffd\"")
	})
}

func TestBadOptionsFailEveryCall(t *testing.T) {
	for part, o := range map[string]json.Options{
		"MaxDepth is -1":     {Limits: kiln.Limits{MaxDepth: -1}},
		"MaxDepth is 100001": {Limits: kiln.Limits{MaxDepth: 100_001}},
		"MaxBytes":           {Limits: kiln.Limits{MaxBytes: -1}},
		"MaxMemory":          {Limits: kiln.Limits{MaxMemory: -1}},
		"naming":             {Dialect: kiln.Dialect{Naming: 99}},
		"tag key":            {Dialect: kiln.Dialect{Tags: "a, b"}},
	} {
		var n int
		var output bytes.Buffer
		_, tokenErr := o.NewDecoder(strings.NewReader("1")).Token()
		codec := json.For[int](o)
		for _, err := range []error{
			marshalError(o, 1), o.Unmarshal([]byte("1"), &n), o.NewEncoder(&output).Encode(1), o.NewDecoder(strings.NewReader("1")).Decode(&n),
			tokenErr, codec.Err(), codec.Unmarshal([]byte("1"), &n), codec.Encode(&output, &n),
		} {
			expectError(t, err, kiln.KindUsage, part)
		}
		if n != 0 || output.Len() != 0 {
			t.Errorf("%s: read %d and wrote %q", part, n, &output)
		}
	}
}
