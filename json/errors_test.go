package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

func TestDecodingErrorsSayWhere(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, c := range []struct {
			input string
			into  any
			kind  kiln.Kind
			place string
			typ   reflect.Type
		}{
			{"{\"items\": [\n  {},\n  {\"price\": \"9\"}\n]}", new(fixture.Order), kiln.KindTypeMismatch, "(line 3, column 13, at items[1].price)", reflect.TypeFor[float64]()},
			{"{\"items\": [\r\n{\"name\": \"é日😀\", \"tags\": [\"a\", x", new(fixture.Order), kiln.KindSyntax, "(line 2, column 31, at items[0].tags[1])", nil},
			{`{"PARENT":{"Id":[]}}`, new(fixture.Order), kiln.KindTypeMismatch, "(line 1, column 17, at PARENT.Id)", reflect.TypeFor[int64]()},
			{`{"labels":{"a.b":1}}`, new(fixture.Order), kiln.KindTypeMismatch, `(line 1, column 18, at labels["a.b"])`, reflect.TypeFor[string]()},
			{`{"skipped":{"a\"":[0,tru]}}`, new(fixture.Order), kiln.KindSyntax, `(line 1, column 25, at skipped["a\""][1])`, nil},
			{`{"id":1,"note":"cut`, new(fixture.Order), kiln.KindSyntax, "(line 1, column 20, at note)", nil},
			{`{"Int8":{"300":{}}}`, new(fixture.IntegerMaps), kiln.KindTypeMismatch, "(line 1, column 10, at Int8.300)", reflect.TypeFor[int8]()},
			{`{"V":{"N":""}}`, &fixture.Holder{V: new(fixture.Record)}, kiln.KindTypeMismatch, "(line 1, column 11, at V.N)", reflect.TypeFor[int]()},
			{`{"Plain":"!"}`, new(fixture.Bytes), kiln.KindTypeMismatch, "(line 1, column 10, at Plain)", reflect.TypeFor[[]byte]()},
			{"\ufeff[true]", new(fixture.List), kiln.KindTypeMismatch, "(line 1, column 2, at [0])", reflect.TypeFor[int]()},
			{"\n\n", new(fixture.List), kiln.KindSyntax, "(line 3, column 1)", nil},
		} {
			if own := expectError(t, o.Unmarshal([]byte(c.input), c.into), c.kind, c.place); own.Type != c.typ {
				t.Errorf("%s: Type is %v, want %v", c.input, own.Type, c.typ)
			}
		}
	})
}

func TestEncodingErrorsSayWhere(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, c := range []struct {
			v    any
			kind kiln.Kind
			path string
		}{
			{&fixture.Order{Items: []fixture.Item{{Name: `"],{`}, {Price: math.NaN()}}}, kiln.KindUnsupported, "items[1].price"},
			{map[string]any{"a": 1, "b c": []any{make(chan int)}}, kiln.KindUnsupported, `["b c"][0]`},
			{&fixture.Failing{Map: map[string]fixture.Fickle{"k": fixture.Refuses}}, kiln.KindMarshaler, "Map.k"},
			{&fixture.Failing{Array: [2]fixture.Fickle{0, fixture.WritesHalf}}, kiln.KindMarshaler, "Array[1]"},
			{&fixture.Failing{Text: fixture.Refuses}, kiln.KindMarshaler, "Text"},
			{&fixture.Failing{Keys: map[fixture.FickleText]int{fixture.Refuses: 1}}, kiln.KindMarshaler, "Keys"},
			{&fixture.Quoted{Float32: float32(math.Inf(-1))}, kiln.KindUnsupported, "Float32"},
			{&fixture.Numbers{Slice: []json.Number{"1", "x"}}, kiln.KindUnsupported, "Slice[1]"},
		} {
			if own := expectError(t, marshalError(o, c.v), c.kind, "(at "+c.path+")"); own.Path != c.path {
				t.Errorf("%T: path %q, want %q", c.v, own.Path, c.path)
			}
			checkEncodeAsStandard(t, json.Options{}, c.v)
		}
	})
}

func TestErrorsOfMethods(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, input := range []string{`{"JSON":false}`, `{"Text":"1"}`, `{"Keys":{"1":0}}`, `{"Before":"","Slice":[false]}`} {
			if err := o.Unmarshal([]byte(input), new(fixture.Failing)); err != fixture.ErrRefused {
				t.Errorf("%s: got %s, want the bare error", input, describe(err))
			}
		}
		for _, v := range []any{fixture.Fickle(fixture.Refuses), fixture.FickleText(fixture.Refuses), map[fixture.FickleText]int{fixture.Refuses: 1}} {
			if err := marshalError(o, v); !errors.Is(err, fixture.ErrRefused) {
				t.Errorf("%T: errors.Is does not find the cause in %v", v, err)
			}
		}
	})
}

// viaKiln reads itself with Kiln, as fixture.Delegate does with encoding/json.
type viaKiln struct{ N int }

func (v *viaKiln) UnmarshalJSON(data []byte) error {
	type plain viaKiln
	return json.Unmarshal(data, (*plain)(v))
}

func TestAMismatchInsideAnUnmarshalerGainsTheOuterField(t *testing.T) {
	type outer struct{ Inner []viaKiln }
	err := json.Unmarshal([]byte(`{"Inner":[{"N":""}]}`), new(outer))
	own, isOwn := err.(*json.UnmarshalTypeError)
	standard, isStandard := errors.AsType[*stdjson.UnmarshalTypeError](err)
	if !isOwn || !isStandard || own.Struct != "outer" || own.Field != "Inner.N" || standard.Field != own.Field {
		t.Errorf("got %s", describe(err))
	}
}

func TestBadDestinations(t *testing.T) {
	for _, v := range []any{nil, 1, fixture.Record{}, (*fixture.Record)(nil), map[string]int{}} {
		err := json.Unmarshal([]byte(`{}`), v)
		if own, ok := err.(*json.InvalidUnmarshalError); !ok || own.Type != reflect.TypeOf(v) {
			t.Errorf("%T: got %s", v, describe(err))
		}
		expectError(t, err, kiln.KindUsage, "json: Unmarshal(")
		checkDecodeAsStandard(t, []byte(`{}`), func() any { return v })
		checkDecodeAsStandard(t, []byte(`{`), func() any { return v })
	}
}

// Users build these for their own unmarshalers and mocks.
func TestErrorsMadeByHandHaveTheStandardMessages(t *testing.T) {
	typ := reflect.TypeFor[int]()
	for own, standard := range map[error]error{
		&json.SyntaxError{Offset: 1}: &stdjson.SyntaxError{Offset: 1},
		&json.UnmarshalTypeError{Value: "bool", Type: typ, Struct: "S", Field: "f"}: &stdjson.UnmarshalTypeError{Value: "bool", Type: typ, Struct: "S", Field: "f"},
		&json.InvalidUnmarshalError{Type: typ}:                                      &stdjson.InvalidUnmarshalError{Type: typ},
		&json.UnsupportedTypeError{Type: typ}:                                       &stdjson.UnsupportedTypeError{Type: typ},
		&json.UnsupportedValueError{Str: "NaN"}:                                     &stdjson.UnsupportedValueError{Str: "NaN"},
		&json.MarshalerError{Type: typ, Err: errBroken}:                             &stdjson.MarshalerError{Type: typ, Err: errBroken},
	} {
		if _, found := errors.AsType[*kiln.Error](own); own.Error() != standard.Error() || found {
			t.Errorf("got %s, want %q", describe(own), standard)
		}
	}
}

func TestSyntaxErrorsNameTheirCause(t *testing.T) {
	for cause, inputs := range map[string][]string{
		"UTF-16":          {"\xff\xfe{\x00}\x00", "\xfe\xff\x00{\x00}", "{\x00}\x00", "\x00{\x00}", "\"\x00a\x00\"\x00", "\n\x00[\x00]\x00"},
		"comments":        {"// c\n{}", `{/* c */}`, `{"a":1 // c` + "\n}", `[1, # c` + "\n2]", `{"a": /* c */ 1}`, `{} // c`},
		"trailing comma":  {`[1,]`, `{"a":1,}`, "{\"a\":[1,\n ]}"},
		"single quotes":   {`'a'`, `{'a':1}`, `{"a":'b'}`, `[1,'b']`},
		"double quotes":   {`{a:1}`, `{"a":1, b:2}`},
		"byte order mark": {"\ufeff\ufeff{}", " \ufeff{}", "[\ufeff]"},
		"NaN":             {`[NaN]`, `{"a":Infinity}`},
		"must be escaped": {"\"a\tb\""},
		"must be doubled": {`"C:\Users"`},
		"gzip":            {"\x1f\x8b\x08"},
	} {
		for _, input := range inputs {
			expectError(t, json.Unmarshal([]byte(input), new(fixture.Holder)), kiln.KindSyntax, cause)
			expectError(t, json.Compact(new(bytes.Buffer), []byte(input)), kiln.KindSyntax, cause)
			d, err := json.NewDecoder(strings.NewReader(input)), error(nil)
			for err == nil {
				err = d.Decode(new(any))
			}
			expectError(t, err, kiln.KindSyntax, cause)
		}
	}
	expectError(t, json.Unmarshal([]byte(`{}{}`), new(any)), kiln.KindSyntax, "Decoder")
	for input, cause := range map[string]string{`[1,]`: "trailing comma", `{"a":1,}`: "trailing comma", `{'a':1}`: "single quotes", `[1 // c`: "comments"} {
		expectError(t, readTokens(json.NewDecoder(strings.NewReader(input))), kiln.KindSyntax, cause)
	}
}
