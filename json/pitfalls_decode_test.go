package json_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/pitfalls"
	"github.com/kiln/kiln/json"
)

type decodingCase struct {
	name, input string
	into, want  any
	err         string // the start of the message
}

// decodingPitfalls makes new destinations each time. The results are written
// out, so they also hold Kiln to Go 1.26 under later toolchains.
func decodingPitfalls() []decodingCase {
	type (
		Int   = pitfalls.Int
		Two   = pitfalls.Two
		Text  = pitfalls.Text
		Audit = pitfalls.Audit
	)
	const intoN = " into Go struct field Int.N of type int"
	const misuse = "json: invalid use of ,string struct tag"
	negativeZero := math.Copysign(0, -1)
	return []decodingCase{
		{"embedded pointer stays nil", `{"ID":1}`, &pitfalls.Document{}, &pitfalls.Document{ID: 1}, ""},
		{"embedded pointer is made", `{"By":"n"}`, &pitfalls.Document{ID: 1}, &pitfalls.Document{Audit: &Audit{By: "n"}, ID: 1}, ""},
		{"embedded pointer is kept", `{"ID":2}`, &pitfalls.Document{Audit: &Audit{By: "k"}}, &pitfalls.Document{Audit: &Audit{By: "k"}, ID: 2}, ""},
		{"one Go name, two keys", `{"n":1,"old_n":2}`, &pitfalls.Current{}, &pitfalls.Current{N: 1, Old: pitfalls.Old{N: 2}}, ""},
		{"embedding a generated type", `{"By":"k","Size":3}`, &pitfalls.Wrapper{}, &pitfalls.Wrapper{Audit: Audit{By: "k"}, Size: 3}, ""},
		{"key case", `{"USERID":"u"}`, &pitfalls.Login{}, &pitfalls.Login{ID: "u"}, ""},
		{"required is ignored", `{}`, &pitfalls.Required{}, &pitfalls.Required{}, ""},
		{"required takes null", `{"n":null}`, &pitfalls.Required{}, &pitfalls.Required{}, ""},
		{"the last duplicate wins", `{"N":1,"N":2}`, &Int{}, &Int{N: 2}, ""},

		{"string option", `{"b":"true","i":"7","s":"\"x\"","l":[1]}`, &pitfalls.Quoted{}, &pitfalls.Quoted{B: true, I: 7, S: "x", L: []int{1}}, ""},
		{"string option with a plus", `{"i":"+1"}`, &pitfalls.Quoted{}, &pitfalls.Quoted{}, misuse},
		{"string option with a bare point", `{"f":".5"}`, &pitfalls.Quoted{}, &pitfalls.Quoted{}, misuse},
		{"string option with NaN", `{"f":"NaN"}`, &pitfalls.Quoted{}, &pitfalls.Quoted{}, misuse},

		{"null", `{"P":null,"S":null,"M":null,"N":null}`, &pitfalls.Live{P: new(int), S: []int{1}, M: map[string]int{"a": 1}, N: 9}, &pitfalls.Live{N: 9}, ""},
		{"null at the top", `null`, &Int{N: 5}, &Int{N: 5}, ""},
		{"null reaches unmarshalers", `{"F":null,"R":null}`, &pitfalls.Patch{}, &pitfalls.Patch{F: fixture.PointerJSON{Text: "null"}, R: json.RawMessage("null")}, ""},
		{"a failed unmarshaler stops all", `{"Before":1,"JSON":false,"After":2}`, &fixture.Failing{}, &fixture.Failing{Before: 1, JSON: 1}, "fixture: refused"},
		{"escape in a time", `{"T":"2024-01-02T03:04:05\u005a"}`, &pitfalls.Time{}, &pitfalls.Time{}, "parsing time"},

		{"big numbers", `{"B":1180591620717411303424,"N":1e999}`, &pitfalls.Huge{}, &pitfalls.Huge{B: new(big.Int).Lsh(big.NewInt(1), 70), N: "1e999"}, ""},
		{"bytes from an array", `{"D":[1,2]}`, &pitfalls.Blob{}, &pitfalls.Blob{D: []byte{1, 2}}, ""},
		{"byte array", `{"D":[1,2]}`, &pitfalls.Digest{}, &pitfalls.Digest{D: [2]byte{1, 2}}, ""},
		{"short array", `{"A":[9]}`, &pitfalls.Triple{A: [3]int{1, 2, 3}}, &pitfalls.Triple{A: [3]int{9}}, ""},
		{"long array", `{"A":[1,2,3,4]}`, &pitfalls.Triple{}, &pitfalls.Triple{A: [3]int{1, 2, 3}}, ""},
		{"slice elements are merged", `{"S":[{"A":9}]}`, &pitfalls.Slice{S: []Two{{A: 1, B: 2}}}, &pitfalls.Slice{S: []Two{{A: 9, B: 2}}}, ""},
		{"even beyond the length", `{"S":[{"A":9}]}`, &pitfalls.Slice{S: []Two{{A: 1, B: 2}}[:0]}, &pitfalls.Slice{S: []Two{{A: 9, B: 2}}}, ""},
		{"map entries are replaced", `{"M":{"a":{"A":9}}}`,
			&pitfalls.Map{M: map[string]Two{"a": {A: 1, B: 2}, "keep": {A: 3}}}, &pitfalls.Map{M: map[string]Two{"a": {A: 9}, "keep": {A: 3}}}, ""},
		{"empty map", `{"m":{}}`, &pitfalls.Empties{}, &pitfalls.Empties{M: map[string]int{}}, ""},
		{"integer keys", `{"M":{"1":"a"}}`, &pitfalls.IntKeys{}, &pitfalls.IntKeys{M: map[int]string{1: "a"}}, ""},
		{"a key's UnmarshalJSON wins", `{"M":{"k":1}}`, &pitfalls.BothKeys{}, &pitfalls.BothKeys{M: map[fixture.Both]int{{Text: `JSON "k"`}: 1}}, ""},
		{"float keys", `{"1":1}`, new(map[float64]int), new(map[float64]int), "json: cannot unmarshal object into Go value of type map[float64]int"},

		{"any", `{"V":{"a":1,"b":-1,"c":1.5,"d":[]}}`, &fixture.Holder{}, &fixture.Holder{V: map[string]any{"a": 1.0, "b": -1.0, "c": 1.5, "d": []any{}}}, ""},
		{"any holding a pointer", `{"V":{"N":4}}`, &fixture.Holder{V: &Int{}}, &fixture.Holder{V: &Int{N: 4}}, ""},
		{"any holding a value", `{"V":"s"}`, &fixture.Holder{V: 1.5}, &fixture.Holder{V: "s"}, ""},

		{"invalid UTF-8", "{\"S\":\"a\xffb\"}", &Text{}, &Text{S: "a\ufffdb"}, ""},
		{"lone surrogate", `{"S":"\ud800"}`, &Text{}, &Text{S: "\ufffd"}, ""},
		{"line break in a string", "{\"S\":\"a\nb\"}", &Text{}, &Text{}, `invalid character '\n' in string literal`},
		{"number for a string", `{"S":12}`, &Text{}, &Text{}, "json: cannot unmarshal number into Go struct field Text.S of type string"},
		{"fraction for an int", `{"N":1.0}`, &Int{}, &Int{}, "json: cannot unmarshal number 1.0" + intoN},
		{"exponent for an int", `{"N":1e2}`, &Int{}, &Int{}, "json: cannot unmarshal number 1e2" + intoN},
		{"string for an int", `{"N":"1"}`, &Int{}, &Int{}, "json: cannot unmarshal string" + intoN},
		{"array for a struct", `[7]`, &Int{}, &Int{}, "json: cannot unmarshal array into Go value of type pitfalls.Int"},
		{"a mismatch spares the other fields", `{"A":"x","B":2}`, &Two{}, &Two{B: 2}, "json: cannot unmarshal string into Go struct field Two.A of type int"},
		{"Field has no indices", `{"S":[{"A":true}]}`, &pitfalls.Slice{}, &pitfalls.Slice{S: []Two{{}}}, "json: cannot unmarshal bool into Go struct field Two.S.A of type int"},

		{"leading zero", `{"N":01}`, &Int{}, &Int{}, "invalid character '1' after object key:value pair"},
		{"bare point", `{"F":1.}`, &pitfalls.Float{}, &pitfalls.Float{}, "invalid character '}' after decimal point in numeric literal"},
		{"text after the value", `{"N":1} x`, &Int{}, &Int{}, "invalid character 'x' after top-level value"},
		{"trailing comma", `{"N":1,}`, &Int{}, &Int{}, "invalid character '}' looking for beginning of object key string"},
		{"malformed skipped value", `{"N":1,"x":[1 2]}`, &Int{}, &Int{}, "invalid character '2' after array element"},
		{"no input", ``, &Int{}, &Int{}, "unexpected end of JSON input"},
		{"cut off", `{"A":1,"B":`, &Two{}, &Two{}, "unexpected end of JSON input"},
		{"cut off, into data", `{"A":1,"B":`, &Two{B: 7}, &Two{B: 7}, "unexpected end of JSON input"},
		{"cut off, into negative zero", `{"F":1`, &pitfalls.Float{F: negativeZero}, &pitfalls.Float{F: negativeZero}, "unexpected end of JSON input"},
		{"cut off, into a bare negative zero", `[`, new(negativeZero), new(negativeZero), "unexpected end of JSON input"},
		{"syntax beats a mismatch", `{"A":"x","B":2`, &Two{}, &Two{}, "unexpected end of JSON input"},
		{"syntax beats an unmarshaler's error", `{"JSON":false,`, &fixture.Failing{}, &fixture.Failing{}, "unexpected end of JSON input"},
	}
}

func TestDecodingPitfalls(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, c := range decodingPitfalls() {
			input := []byte(c.input)
			err := o.Unmarshal(input, c.into)
			if (err == nil) != (c.err == "") || err != nil && !strings.HasPrefix(err.Error(), c.err) {
				t.Errorf("%s: got %v, want %q", c.name, err, c.err)
			}
			clear(input)
			if dump(c.into) != dump(c.want) {
				t.Errorf("%s: got %s, want %s", c.name, dump(c.into), dump(c.want))
			}
		}
	})
	for n, c := range decodingPitfalls() {
		checkDecodeAsStandard(t, []byte(c.input), func() any { return decodingPitfalls()[n].into })
	}
}
