package json_test

import (
	"math"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/pitfalls"
	"github.com/kiln/kiln/json"
)

// These results are written out, so they also hold Kiln to Go 1.26 under later toolchains.
func TestEncodingPitfalls(t *testing.T) {
	twoTo := func(n uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), n) }
	cases := []struct {
		name string
		v    any
		want string
	}{
		{"nil embedded pointer", pitfalls.Document{ID: 1}, `{"ID":1}`},
		{"embedded pointer", pitfalls.Document{Audit: &pitfalls.Audit{By: "x"}, ID: 1}, `{"By":"x","ID":1}`},
		{"one Go name, two keys", pitfalls.Current{N: 1, Old: pitfalls.Old{N: 2}}, `{"n":1,"old_n":2}`},
		{"embedding a generated type", &pitfalls.Wrapper{Audit: pitfalls.Audit{By: "k"}, Size: 3}, `{"By":"k","Size":3}`},
		{"order of promoted fields", pitfalls.Ordered{Z: 1, Int: pitfalls.Int{N: 2}, A: 3}, `{"Z":1,"N":2,"A":3}`},
		{"ambiguous fields", &pitfalls.Rivals{}, `{}`},
		{"embedded slice", pitfalls.EmbedsList{List: fixture.List{1}, N: 2}, `{"List":[1],"N":2}`},
		{"typed nil", fixture.Holder{V: (*pitfalls.Int)(nil)}, `{"V":null}`},

		{"omitzero", pitfalls.Zeros{}, `{}`},
		{"omitzero keeps an empty slice", pitfalls.Zeros{S: []int{}}, `{"s":[]}`},
		{"omitzero asks through a pointer", &pitfalls.Zeros{P: &time.Time{}}, `{}`},
		{"omitempty keeps structs", pitfalls.Empties{S: []int{}}, `{"p":{"A":0,"B":0},"t":"0001-01-01T00:00:00Z"}`},
		{"omitempty before a marshaler", &pitfalls.Labelled{}, `{}`},
		{"omitempty with a marshaler", &pitfalls.Labelled{L: "x"}, `{"l":"L"}`},
		{"omitempty ignores IsDefined", pitfalls.Optional{O: pitfalls.Undefined{V: 1}}, `{"o":{"V":1}}`},
		{"string option", pitfalls.Quoted{B: true, I: 7, S: "x", L: []int{1}}, `{"b":"true","i":"7","s":"\"x\"","l":[1]}`},
		{"odd names", fixture.OddNames{}, `{"-":0,"a\u003cb\u003e\u0026c":0,"!#$%()*+-./:;=?@[]^_{|}~":0,"a b":0,"12":0,"日本é":0,` +
			`"Quote":0,"Apostrophe":0,"Backslash":0,"Symbol":0,"Emoji":0,"Ünicode":0,"Under_Score":0}`},
		{"odd options", fixture.OddOptions{Format: []byte{1}},
			`{"unknown":0,"case":0,"Comma":0,"NoName":0,"Other":0,"format":"AQ==","omitempty":0}`},
		{"space after an option", zeroOf(structWithTags(`json:"a,omitempty "`))(), `{"a":0}`},
		{"two fields with one key", zeroOf(structWithTags(`json:"x"`, `json:"x"`, ``))(), `{"C":0}`},

		{"pointer receiver out of reach", pitfalls.Bill{C: pitfalls.Cents{N: 5}}, `{"C":{"N":5}}`},
		{"pointer receiver", &pitfalls.Bill{C: pitfalls.Cents{N: 5}}, `{"C":"custom"}`},
		{"marshaler without unmarshaler", pitfalls.WriteOnly{}, `{"V":"m"}`},
		{"field of type Marshaler", pitfalls.Marshaler{M: json.RawMessage("1")}, `{"M":1}`},
		{"AppendText is unused", pitfalls.Appended{}, `{"A":"marshalled"}`},
		{"raw message", &pitfalls.Raw{R: json.RawMessage(`{ "a" : "<" }`)}, `{"R":{"a":"\u003c"}}`},

		{"map by value", pitfalls.Counts{M: map[string]int{"b": 2, "a": 1, "c": 3}}, `{"M":{"a":1,"b":2,"c":3}}`},
		{"integer keys", &pitfalls.IntKeys{M: map[int]string{9: "a", 10: "b", -1: "c"}}, `{"M":{"-1":"c","10":"b","9":"a"}}`},
		{"text keys", &pitfalls.TextKeys{M: map[fixture.Level]int{2: 5}}, `{"M":{"L2":5}}`},
		{"string keys ignore MarshalText", &pitfalls.ShoutKeys{M: map[fixture.Shout]int{"a": 1}}, `{"M":{"a":1}}`},

		{"whole float", pitfalls.Float{F: 3}, `{"F":3}`},
		{"seven digits", pitfalls.Float{F: 1234567}, `{"F":1234567}`},
		{"small float", pitfalls.Float{F: 1e-7}, `{"F":1e-7}`},
		{"large float", pitfalls.Float{F: 1e20}, `{"F":100000000000000000000}`},
		{"big numbers", pitfalls.Huge{B: twoTo(70), N: "1e999"}, `{"B":1180591620717411303424,"N":1e999}`},
		{"beyond float64", &pitfalls.Huge{B: twoTo(1100), N: "1"}, `{"B":` + twoTo(1100).String() + `,"N":1}`},
		{"number", pitfalls.Number{N: "12"}, `{"N":12}`},
		{"empty number", pitfalls.Number{}, `{"N":0}`},

		{"byte array", pitfalls.Digest{D: [2]byte{1, 2}}, `{"D":[1,2]}`},
		{"named bytes", pitfalls.Octets{D: []fixture.Octet{1, 2}}, `{"D":"AQI="}`},
		{"escapes", pitfalls.Text{S: "\b\f<\u2028\x7f"}, `{"S":"\b\f\u003c\u2028` + "\x7f\"}"},
		{"invalid UTF-8", pitfalls.Text{S: "a\xffb"}, `{"S":"a\ufffdb"}`},
		{"zero time", pitfalls.Time{}, `{"T":"0001-01-01T00:00:00Z"}`},
		{"time with a zone", pitfalls.Time{T: time.Date(2024, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600))}, `{"T":"2024-01-02T03:04:05.000000006+01:00"}`},
		{"other packages' types", pitfalls.Host{Month: 3, Addr: netip.MustParseAddr("192.0.2.1")}, `{"Month":3,"Addr":"192.0.2.1"}`},
	}
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, c := range cases {
			for range 20 { // a map's order changes from call to call
				if got, err := o.Marshal(c.v); string(got) != c.want {
					t.Errorf("%s: got %s (%v), want %s", c.name, got, err, c.want)
					break
				}
			}
		}
		o.NoEscapeHTML = true
		expectJSON(t, o, pitfalls.Raw{R: json.RawMessage("\"\u2028\"")}, "{\"R\":\"\u2028\"}")
	})
	for _, c := range cases {
		checkEncodeAsStandard(t, json.Options{}, c.v)
	}
}

func TestValuesThatCannotBeEncoded(t *testing.T) {
	for _, c := range []struct {
		v    any
		want string
	}{
		{pitfalls.Float{F: math.NaN()}, "json: unsupported value: NaN"},
		{pitfalls.Number{N: "1."}, `json: invalid number literal "1."`},
		{&pitfalls.Raw{R: json.RawMessage(`{bad`)}, ": invalid character 'b' looking for beginning of object key string"},
		{pitfalls.Time{T: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)}, "json: error calling MarshalJSON for type time.Time"},
		{pitfalls.Time{T: time.Date(2000, 1, 1, 0, 0, 0, 0, time.FixedZone("", 24*3600))}, "json: error calling MarshalJSON for type time.Time"},
		{map[float64]int{}, "json: unsupported type: map[float64]int"},
		{map[any]int{"a": 1}, "json: unsupported type: map[interface {}]int"},
		{&fixture.Unsupported{Func: func() {}}, "json: unsupported type: func()"},
	} {
		if err := marshalError(json.Options{}, c.v); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %v, want %s", c.v, err, c.want)
		}
		checkEncodeAsStandard(t, json.Options{}, c.v)
	}
}
