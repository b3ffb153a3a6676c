package easy_test

import (
	stdjson "encoding/json"
	"errors"
	"math"
	"net"
	"reflect"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	easyjsonrt "github.com/kiln/kiln/compat/easyjson/rt"
	"github.com/kiln/kiln/internal/compat/json/easy"
	fixture "github.com/kiln/kiln/internal/test/fixture/easy"
	"github.com/kiln/kiln/internal/test/layertest"
	"github.com/kiln/kiln/json"
)

var (
	generated   = layertest.Way{Name: "generated", Marshal: easyjsonrt.MarshalJSON, Unmarshal: easyjsonrt.UnmarshalJSON}
	engineAlone = layertest.Way{
		Name: "engine",
		Marshal: func(v any) ([]byte, error) {
			defer easy.WithoutGeneratedCode()()
			return easyjsonrt.MarshalJSON(v)
		},
		Unmarshal: func(data []byte, pointer any) error {
			defer easy.WithoutGeneratedCode()()
			return easyjsonrt.UnmarshalJSON(data, pointer)
		},
	}
	ways = []layertest.Way{generated, engineAlone}
)

func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
	for _, typ := range fixture.Types {
		if marshal, unmarshal := easy.Generated(reflect.New(typ).Interface()); !marshal || !unmarshal {
			t.Errorf("the methods of %v count as generated: %v, %v", typ, marshal, unmarshal)
		}
	}
	if marshal, unmarshal := easy.Generated(new(fixture.Relay)); marshal || unmarshal {
		t.Error("hand-written methods count as generated")
	}
}

func TestEncoding(t *testing.T) {
	snake := fixture.Snake{HTTPServerID: 1, URLs: []byte("u"), Reached: &fixture.Reached{UserID: 2}}
	const snakeJSON = `{"http_server_id":1,"ur_ls":"u","kept":0,"reached":{"user_id":2}}`
	loop := func(v any) *fixture.Loop { return &fixture.Loop{Any: v} }
	held := func(text string) string { return `{"Next":null,"Any":` + text + `,"Hand":null}` }
	layertest.CheckEncodings(t, ways, []layertest.Encoding{
		{Value: fixture.Numbers{F64: 1234567, F32: 1e-7, Number: "12"}, Want: `{"F64":1.234567e+06,"F32":1e-07,"Number":"12"}`},
		{Value: fixture.Numbers{F64: 0.0001, F32: 999999}, Want: `{"F64":0.0001,"F32":999999,"Number":""}`},
		{Value: fixture.Numbers{F64: math.NaN()}, Want: "error: .*NaN"},
		{
			Value: fixture.Quoted{Bool: true, Int: 7, Text: "x", List: []int{1}, Map: map[string]*uint8{"a": new(uint8(2)), "b": nil}, Floats: [1]float32{1e6}},
			Want:  `{"b":true,"i":"7","s":"x","l":["1"],"m":{"a":"2","b":null},"f":["1e+06"]}`,
		},
		{Value: fixture.Bytes{Array: [2]byte{1, 2}, Named: []fixture.Octet{1, 2}}, Want: `{"Slice":null,"Array":"AQI=","Named":[1,2]}`},
		{
			Value: fixture.Keys{Text: map[fixture.Name]int{"a": 1}, Int: map[int8]int{-1: 2}, Float: map[float64]int{1.5: 3, -2: 4}},
			Want:  `{"Text":{"Ta":1},"Int":{"-1":2},"Float":{"-2":4,"1.5":3}}`,
		},
		{
			Value: fixture.Order{Z: 1, First: fixture.First{M: 2, A: 3, Password: "secret"}, Second: &fixture.Second{By: "b"}, Octet: 4, A: 5},
			Want:  `{"Octet":4,"Z":1,"A":5,"x\"y":0,"By":"b","M":2,"inner_a":3}`,
		},
		{Value: fixture.Order{}, Want: `{"Octet":0,"Z":0,"A":0,"x\"y":0,"M":0,"inner_a":0}`},
		{Value: fixture.Omitted{Maybe: fixture.Maybe{V: -1}, Map: map[string]int{}}, Want: `{}`},
		{
			Value: fixture.Omitted{Maybe: fixture.Maybe{V: 1}, Both: fixture.Maybe{V: -1}, Pointer: new(time.Time)},
			Want:  `{"maybe":{"V":1},"both":{"V":-1},"pointer":"0001-01-01T00:00:00Z"}`,
		},
		{Value: fixture.Halves{List: []fixture.Half{{N: 1}}}, Want: `{"List":[{"N":1}]}`},
		{Value: fixture.Required{}, Want: `{}`},
		{Value: snake, Want: snakeJSON},
		{Value: struct{ IP net.IP }{}, Want: `{"IP":""}`},
		{Value: fixture.Texted{}, Want: `{"note":""}`},
		{
			Value: fixture.Nested{Snake: snake, Pointers: []*fixture.Snake{nil, {}}, Heir: fixture.Heir{OwnField: 3}, Strict: &fixture.Strict{}, Texted: fixture.Texted{SomeValue: 4}, Any: &snake},
			Want: `{"Snake":` + snakeJSON + `,"Pointers":[null,{"kept":0}],"Reached":{"UserID":0},"Heir":{"own_field":3,"kept":0},` +
				`"Strict":{"httpClient":0},"Texted":{"some_value":4,"note":""},"Any":` + snakeJSON + `}`,
		},
		{
			Value: fixture.Methods{Easy: 1, List: []fixture.Celsius{2}, Pointer: fixture.NewPointed(`{ "a" : "<" }`), Text: "n"},
			Want:  `{"Easy":[1],"List":[[2]],"Pointer":{ "a" : "<" },"Text":"Tn"}`,
		},
		{Value: fixture.Methods{}, Want: `{"Easy":[0],"List":null,"Pointer":null,"Text":"T"}`},
		{Value: fixture.Methods{Pointer: fixture.NewPointed(`{bad`)}, Want: "error: invalid character 'b'"},
		{Value: fixture.Methods{Easy: -300}, Want: "error: too cold$"},
		{Value: fixture.Stamped{Celsius: 1}, Want: `{"c":[1]}`},
		{Value: fixture.Page[int]{PageItems: []int{1}}, Want: `{"PageItems":[1]}`},
		{Value: fixture.Page[fixture.Snake]{PageItems: []fixture.Snake{{}}}, Want: `{"PageItems":[{"kept":0}]}`},

		// What an interface holds goes by encoding/json's rules, unless it has easyjson's method.
		{Value: loop(1234567.0), Want: held("1234567")},
		{Value: loop(fixture.Celsius(1)), Want: held("[1]")},
		{Value: loop((*fixture.Snake)(nil)), Want: held("null")},
		{Value: loop([]any{[2]byte{1, 2}, fixture.Celsius(1), fixture.Texted{}, &fixture.Strict{}}), Want: held(`[[1,2],"outranked","text",{"httpClient":0}]`)},
	})
}

func TestDecoding(t *testing.T) {
	filled := func() any {
		return &fixture.Filled{
			Pointer: new(1), Slice: []fixture.Point{{X: 1, Y: 2}}, Map: map[string]fixture.Point{"old": {X: 1}},
			Array: [3]int{1, 2, 3}, Number: 9, Raw: stdjson.RawMessage("1"), Any: &fixture.Point{},
		}
	}
	layertest.CheckDecodings(t, ways, []layertest.Decoding{
		{
			Input: `{"Pointer":null,"Slice":null,"Map":null,"Array":null,"Number":null,"Raw":null,"Any":null}`, Into: filled,
			Want: &fixture.Filled{Map: map[string]fixture.Point{"old": {X: 1}}, Array: [3]int{1, 2, 3}, Number: 9, Raw: stdjson.RawMessage("1")},
		},
		{
			Input: `{"Slice":[{"X":9}],"Map":{"new":{"Y":1}},"Array":[9],"number":1,"Any":{"X":4}}`, Into: filled,
			Want: &fixture.Filled{
				Pointer: new(1), Slice: []fixture.Point{{X: 9}}, Map: map[string]fixture.Point{"new": {Y: 1}},
				Array: [3]int{9, 2, 3}, Number: 9, Raw: stdjson.RawMessage("1"), Any: map[string]any{"X": 4.0},
			},
		},
		{Input: `{"Number":1,"Slice":[`, Into: filled, Want: filled(), Error: "^EOF$"},
		{Input: `{"Number":1} x`, Into: layertest.Zero[fixture.Filled], Want: &fixture.Filled{}, Error: "after top-level value"},
		{Input: `{"Map":{1:{}}}`, Into: layertest.Zero[fixture.Filled], Want: &fixture.Filled{}, Error: "invalid character '1'"},
		{Input: `{"Array":"x","Number":2}`, Into: layertest.Zero[fixture.Filled], Want: &fixture.Filled{Number: 2}, Error: "offset"},
		{Input: `{"Any":{"kept":1}}`, Into: func() any { return &fixture.Filled{Any: &fixture.Snake{}} }, Want: &fixture.Filled{Any: &fixture.Snake{Kept: 1}}},
		{Input: `{"Any":null}`, Into: func() any { return &fixture.Filled{Any: &fixture.Half{}} }, Want: &fixture.Filled{Any: &fixture.Half{N: len("null")}}},
		{Input: `{"map":{}}`, Into: layertest.Zero[fixture.Omitted], Want: &fixture.Omitted{}},
		{Input: `{"labels":{}}`, Into: layertest.Zero[fixture.Snake], Want: &fixture.Snake{}},
		{Input: `{}`, Into: layertest.Zero[fixture.Table], Want: &fixture.Table{}},
		{Input: `{"Z":1}`, Into: func() any { return &fixture.Order{Second: &fixture.Second{By: "old"}} }, Want: &fixture.Order{Z: 1, Second: &fixture.Second{}}},
		{Input: `null`, Into: layertest.Zero[fixture.Order], Want: &fixture.Order{}},
		{Input: `{"Number":"any text"}`, Into: layertest.Zero[fixture.Numbers], Want: &fixture.Numbers{Number: "any text"}},
		{Input: `{"Number":1e999}`, Into: layertest.Zero[fixture.Numbers], Want: &fixture.Numbers{Number: "1e999"}},
		{
			Input: `{"b":true,"i":"7","s":"x","l":["1"],"m":{"a":"2"},"f":["1e+06"]}`, Into: layertest.Zero[fixture.Quoted],
			Want: &fixture.Quoted{Bool: true, Int: 7, Text: "x", List: []int{1}, Map: map[string]*uint8{"a": new(uint8(2))}, Floats: [1]float32{1e6}},
		},
		{Input: `{"Array":"AQ==","Named":[3]}`, Into: func() any { return &fixture.Bytes{Array: [2]byte{8, 9}} }, Want: &fixture.Bytes{Array: [2]byte{1, 9}, Named: []fixture.Octet{3}}},
		{
			Input: `{"Text":{"Ta":1},"Int":{"-1":2},"Float":{"1.5":3}}`, Into: layertest.Zero[fixture.Keys],
			Want: &fixture.Keys{Text: map[fixture.Name]int{"a": 1}, Int: map[int8]int{-1: 2}, Float: map[float64]int{1.5: 3}},
		},
		{Input: `{}`, Into: layertest.Zero[fixture.Required], Error: "^key 'n' is required$"},
		{Input: `{"List":["ab"]}`, Into: layertest.Zero[fixture.Halves], Want: &fixture.Halves{List: []fixture.Half{{N: 4}}}},
		{Input: `{"n":null}`, Into: layertest.Zero[fixture.Required], Want: &fixture.Required{}},
		{Input: `{"Easy":null,"List":[[2],null]}`, Into: func() any { return &fixture.Methods{Easy: 1} }, Want: &fixture.Methods{Easy: 1, List: []fixture.Celsius{2, 0}}},

		// Each type keeps the flags of its own file.
		{
			Input: `{"zz":1,"Snake":{"ur_ls":"u","zz":1},"Heir":{"own_field":1},"Reached":{"UserID":2}}`, Into: layertest.Zero[fixture.Nested],
			Want: &fixture.Nested{Snake: fixture.Snake{URLs: []byte("u")}, Heir: fixture.Heir{OwnField: 1}, Reached: fixture.Reached{UserID: 2}},
		},
		{Input: `{"Strict":{"zz":1}}`, Into: layertest.Zero[fixture.Nested], Error: "unknown field .*zz"},
		{Input: `{"\u0068ttpClient":1}`, Into: layertest.Zero[fixture.Strict], Want: &fixture.Strict{}, Error: "unknown field"},
		{Input: `{"\u004eumber":1}`, Into: layertest.Zero[fixture.Filled], Want: &fixture.Filled{Number: 1}},
	})
}

func TestUnknownMembers(t *testing.T) {
	for _, way := range ways {
		for _, text := range []string{`{}`, `{"a":1}`, `{"x":null,"y":[1]}`, `{"a":1,"x":{}}`} {
			var v fixture.Open
			if err := way.Unmarshal([]byte(text), &v); err != nil {
				t.Fatal(err)
			}
			if output, err := way.Marshal(v); string(output) != text {
				t.Errorf("%s: %s came back as %s, %v", way.Name, text, output, err)
			}
		}
	}
}

func TestWriterOptions(t *testing.T) {
	for flags, want := range map[jwriter.Flags]string{
		jwriter.NilMapAsEmpty:   `{"Pointer":null,"Slice":null,"Map":{},"Array":[0,0,0],"Number":0,"Raw":null,"Any":null}`,
		jwriter.NilSliceAsEmpty: `{"Pointer":null,"Slice":[],"Map":null,"Array":[0,0,0],"Number":0,"Raw":null,"Any":null}`,
	} {
		w := jwriter.Writer{Flags: flags}
		fixture.Filled{Any: []int(nil)}.MarshalEasyJSON(&w)
		if output, err := w.BuildBytes(); string(output) != want {
			t.Errorf("flags %d: got %s, %v", flags, output, err)
		}
	}
}

func TestCyclesAreErrors(t *testing.T) {
	for name, tie := range map[string]func(*fixture.Loop){
		"a pointer":             func(l *fixture.Loop) { l.Next = l },
		"an interface":          func(l *fixture.Loop) { l.Any = l },
		"a standard value":      func(l *fixture.Loop) { l.Any = struct{ L *fixture.Loop }{l} },
		"a hand-written method": func(l *fixture.Loop) { l.Hand = &fixture.Relay{Loop: fixture.Loop{Next: l}} },
	} {
		loop := new(fixture.Loop)
		tie(loop)
		_, err := loop.MarshalJSON()
		if own, ok := errors.AsType[*kiln.Error](err); !ok || own.Kind != kiln.KindLimit {
			t.Errorf("a cycle through %s gave %.200v", name, err)
		}
	}
}

// The generated MarshalJSON is part of a type's wire format, whichever library calls it.
func TestStandardPackagesCallTheMethods(t *testing.T) {
	v := []fixture.Strict{{HTTPClient: 1}}
	for name, marshal := range map[string]func(any) ([]byte, error){"kiln": json.Marshal, "encoding/json": stdjson.Marshal} {
		if output, err := marshal(v); string(output) != `[{"httpClient":1}]` {
			t.Errorf("%s: got %s, %v", name, output, err)
		}
	}
}

func TestGeneratedCodeAgreesWithTheEngine(t *testing.T) {
	dynamic := []reflect.Type{reflect.TypeFor[*fixture.Snake](), reflect.TypeFor[fixture.Celsius](), reflect.TypeFor[*fixture.Point]()}
	layertest.CheckAgreement(t, generated, engineAlone, fixture.Types, dynamic, 150, nil)
}
