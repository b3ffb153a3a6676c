package gocodec_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/compat/json/gocodec"
	"github.com/kiln/kiln/internal/format/json/syntax"
	fixture "github.com/kiln/kiln/internal/test/fixture/selfer"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/layertest"
	"github.com/kiln/kiln/internal/tool/randval"
)

// hooks does for a Celsius what its methods would, and extends Points as arrays.
type hooks struct{ points bool }

func (h hooks) Extends(t reflect.Type) bool { return h.points && t == reflect.TypeFor[fixture.Point]() }

func (hooks) Encode(w gocodec.Writer, _ gocodec.Reason, pointer any) error {
	switch p := pointer.(type) {
	case *fixture.Celsius:
		return w.Value([]int16{int16(*p)})
	case *[]byte:
		return w.Value(len(*p))
	case *fixture.Point:
		if p.X < 0 {
			return w.Plain(p)
		}
		return w.Value([]int{p.X, p.Y})
	}
	return nil
}

func (hooks) Decode(r gocodec.Reader, _ gocodec.Reason, pointer any) error {
	switch p := pointer.(type) {
	case *fixture.Celsius:
		var list [1]int16
		err := r.Value(&list)
		*p = fixture.Celsius(list[0])
		return err
	case *[]byte:
		*p = slices.Clone(r.Raw())
	case *fixture.Point:
		return r.Plain(p)
	}
	return nil
}

// waysOf returns generated code and the engine alone, to which extensions leave everything.
func waysOf(t *testing.T, o gocodec.Options) (ways []layertest.Way) {
	h := hooks{points: o.Extensions}
	for _, name := range []string{"generated", "engine"} {
		c, err := gocodec.New(o)
		if err != nil {
			t.Fatal(err)
		}
		o.Extensions = true
		ways = append(ways, layertest.Way{
			Name:    name,
			Marshal: func(v any) ([]byte, error) { return c.Append(nil, v, h) },
			Unmarshal: func(data []byte, pointer any) error {
				_, err := c.Decode(data, pointer, h)
				return err
			},
		})
	}
	return ways
}

func TestGeneratedCodeIsCurrent(t *testing.T) {
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}

// plainOmitted has no generated methods, so omitempty is that of go-codec's reflection.
type plainOmitted fixture.Omitted

func TestEncoding(t *testing.T) {
	flagged := fixture.Flagged{ID: 1}
	layertest.CheckEncodings(t, waysOf(t, gocodec.Options{}), []layertest.Encoding{
		{Value: fixture.Scalars{Int: -1, Uint: 2, Float: 3, Small: 1e-7, Text: "<", Number: "12"}, Want: `{"i":-1,"u":2,"f":3.0,"Small":1e-07,"s":"\u003c","n":"12"}`},
		{Value: []float64{math.NaN(), math.Copysign(0, -1), 1234567, 1 << 52, 1e21, 0.5}, Want: `[null,-0.0,1234567.0,4503599627370496,1e+21,0.5]`},
		{Value: fixture.Times{Pointer: new(time.Time)}, Want: `{"Time":null,"Pointer":null}`},
		{Value: fixture.Times{Time: time.Unix(1, 5).UTC()}, Want: `{"Time":"1970-01-01T00:00:01.000000005Z","Pointer":null}`},
		{Value: fixture.Bytes{Array: [2]byte{1, 2}, Named: []fixture.Octet{1, 2}}, Want: `{"Slice":null,"Array":"AQI=","Named":[1,2]}`},
		{
			Value: fixture.Keys{Int: map[int]string{1: "a"}, Bool: map[bool]int{true: 1}, Struct: map[fixture.Point]int{{X: 1}: 2}, Text: map[fixture.Level]int{3: 4}},
			Want:  `{"Int":{1:"a"},"Bool":{true:1},"Struct":{{"X":1,"Y":0}:2},"Text":{"L3":4}}`,
		},
		{Value: fixture.Omitted{}, Want: `{}`},
		{Value: fixture.Omitted{Slice: []int{}, Pointer: new(int)}, Want: `{"Pointer":0}`},
		{Value: fixture.Omitted{Time: time.Time{}.In(time.FixedZone("", 3600))}, Want: `{}`},
		{Value: plainOmitted{Slice: []int{}, Pointer: new(int)}, Want: `{"Slice":[],"Pointer":0}`},
		{Value: "a\xffb", Want: `"a\uFFFDb"`},
		{Value: fixture.Embedding{Left: fixture.Left{X: 1}, Right: fixture.Right{Y: 2}}, Want: `{"By":null,"X":1,"ID":0}`},
		{Value: fixture.Row{A: 1}, Want: `[1,"",null]`},
		{Value: fixture.Numbered{A: 1, B: 2}, Want: `{1:1,-2:2}`},
		{Value: fixture.Methods{Self: 1, Level: 2}, Want: `{"Self":[1],"Half":{"N":0},"Level":"L2"}`},
		{
			Value: fixture.Rare{Pairs: fixture.Pairs{"b", "1", "a", "2"}, Complex: 2, Open: &fixture.Open{Rest: map[string]any{"A": nil, "": 1}}},
			Want:  `{"Pairs":{"b":"1","a":"2"},"Complex":2.0,"Open":{"B":0,"A":null}}`,
		},
		{Value: fixture.Rare{Pairs: fixture.Pairs{"odd"}}, Want: "error: .*even length"},
		{Value: []func(){func() {}}, Want: `[null]`},
		{Value: fixture.Rare{Complex: 1i}, Want: "error: .*imaginary"},
		{
			Value: fixture.Nested{Flagged: flagged, Pointers: []*fixture.Flagged{&flagged}, Heir: fixture.Heir{Flagged: flagged, Own: 2}},
			Want:  `{"Flagged":{"id":1},"Pointers":[{"id":1}],"Heir":{"id":1,"Own":2},"Point":{"X":0,"Y":0}}`,
		},
		{Value: fixture.Holder{V: []any{1.0, map[any]any{2: nil}, flagged}}, Want: `{"V":[1.0,{2:null},{"id":1}]}`},
	})
}

func TestEncodingOptions(t *testing.T) {
	numbers := []any{int64(1 << 53), int64(1<<53 + 1), int64(-(1<<53 + 1)), uint64(1<<53 + 1), fixture.Point{X: 1<<31 - 1}}
	for _, c := range []struct {
		options gocodec.Options
		value   any
		want    string
	}{
		{gocodec.Options{IntegerAsString: 'L'}, numbers, `[9007199254740992,"9007199254740993","-9007199254740993","9007199254740993",{"X":2147483647,"Y":0}]`},
		{gocodec.Options{IntegerAsString: 'A'}, fixture.Point{X: 1}, `{"X":"1","Y":"0"}`},
		{gocodec.Options{MapKeyAsString: true}, []any{map[float64]bool{1: true}, fixture.Numbered{}}, `[{"1.0":true},{"1":0,"-2":0}]`},
		{gocodec.Options{Canonical: true}, []any{map[int]int{10: 0, 9: 0, -1: 0}, fixture.Embedding{}}, `[{-1:0,9:0,10:0},{"By":null,"ID":0,"X":0}]`},
		{gocodec.Options{StructToArray: true}, []any{fixture.Embedding{}, fixture.Flagged{ID: 1}, fixture.Open{}}, `[[null,0,0],[1,""],{"B":0}]`},
		{gocodec.Options{RecursiveEmptyCheck: true}, plainOmitted{Slice: []int{}, Pointer: new(int)}, `{}`},
		{gocodec.Options{StringToRaw: true}, map[string]string{"a": "b"}, `{"YQ==":"Yg=="}`},
		{gocodec.Options{TimeNotBuiltin: true}, fixture.Times{}, `{"Time":"0001-01-01T00:00:00Z","Pointer":null}`},
		{gocodec.Options{HTMLCharsAsIs: true, TermWhitespace: true}, "<", `"<" `},
		{gocodec.Options{Indent: -1}, map[int]any{1: []any{[]int{}, struct{}{}, "a:b"}}, "{\n\t1: [\n\t\t[\n\t\t],\n\t\t{},\n\t\t\"a:b\"\n\t]\n}"},
		{gocodec.Options{Tags: "json"}, []any{struct {
			A int `codec:"c" json:"j"`
		}{}, fixture.Flagged{ID: 1}}, `[{"j":0},{"id":1}]`},
		{gocodec.Options{Extensions: true}, fixture.List{{X: 1}, {X: -1}}, `[[1,0],{"X":-1,"Y":0}]`},
		{gocodec.Options{BytesExtension: true}, fixture.Bytes{}, `{"Slice":null,"Array":2,"Named":null}`},
	} {
		layertest.CheckEncodings(t, waysOf(t, c.options), []layertest.Encoding{{Value: c.value, Want: c.want}})
	}
}

func filled() any {
	return &fixture.Filled{
		Pointer: new(1), Slice: []fixture.Point{{X: 1, Y: 2}}, Map: map[string]fixture.Point{"a": {X: 1, Y: 2}, "b": {X: 3}},
		Array: [3]int{1, 2, 3}, Point: fixture.Point{X: 1}, Number: 9, Any: fixture.Point{Y: 2},
	}
}

func holding(v any) func() any { return func() any { return &fixture.Holder{V: v} } }

func TestDecoding(t *testing.T) {
	scalars, point := layertest.Zero[fixture.Scalars], layertest.Zero[fixture.Point]
	layertest.CheckDecodings(t, waysOf(t, gocodec.Options{}), []layertest.Decoding{
		{Input: `{"Pointer":null,"Slice":null,"Map":null,"Array":null,"Point":null,"Number":null,"Any":null}`, Into: filled, Want: &fixture.Filled{Pointer: new(0)}},
		{Input: `[null,"2"]`, Into: func() any { return &[]int{1} }, Want: &[]int{0, 2}},
		{Input: `{"a":null,1:2}`, Into: func() any { return &map[string]string{"a": "x", "b": "y"} }, Want: &map[string]string{"a": "", "b": "y", "1": "2"}},
		{Input: `null`, Into: filled, Want: &fixture.Filled{}},
		{
			Input: `{"Slice":[{"X":9}],"Map":{"a":{"X":9},"b":null},"Array":[9,null],"number":1,"Any":{"X":4}}`, Into: filled,
			Want: &fixture.Filled{
				Pointer: new(1), Slice: []fixture.Point{{X: 9, Y: 2}}, Map: map[string]fixture.Point{"a": {X: 9, Y: 2}, "b": {}},
				Array: [3]int{9, 0, 3}, Point: fixture.Point{X: 1}, Number: 9, Any: fixture.Point{X: 4, Y: 2},
			},
		},
		{Input: `{"Number":1,"x":{1:2`, Into: filled, Want: filled(), Error: "unexpected end"},
		{Input: `{"i":"-1","u":1e2,"f":"1.5","s":12,"n":true} trailing`, Into: scalars, Want: &fixture.Scalars{Int: -1, Uint: 100, Float: 1.5, Text: "12", Number: "true"}},
		{Input: `{"i":9007199254740993.0,"u":""}`, Into: scalars, Want: &fixture.Scalars{Int: 9007199254740993}},
		{Input: `{"i":-1200E-2,"u":0.0e99999999999}`, Into: scalars, Want: &fixture.Scalars{Int: -12}},
		{Input: `{"i":1e19}`, Into: scalars, Error: "number 1e19"},
		{Input: `{"i":1.5}`, Into: scalars, Error: "number 1.5"},
		{Input: `{"u":"256"}`, Into: scalars, Error: "uint8"},
		{Input: `{"i":"x","s":"read"}`, Into: scalars, Want: &fixture.Scalars{Text: "read"}, Error: "string"},
		{Input: `[1,2,3]`, Into: point, Want: &fixture.Point{X: 1, Y: 2}},
		{Input: `[1,2}`, Into: point, Want: &fixture.Point{}, Error: "invalid character '}'"},
		{Input: `[[1],[],{"Y":2},[3,4]]`, Into: layertest.Zero[fixture.List], Want: &fixture.List{{X: 1}, {}, {Y: 2}, {X: 3, Y: 4}}},
		{Input: `{"skipped":{1:{[2]:3}},7:8,"X":1}`, Into: point, Want: &fixture.Point{X: 1}},
		{Input: `{"skipped":{1 2},"X":1}`, Into: point, Want: &fixture.Point{}, Error: "after object key"},
		{Input: `{1:1,"-2":2}`, Into: layertest.Zero[fixture.Numbered], Want: &fixture.Numbered{A: 1, B: 2}},
		{
			Input: `{"Int":{1:"a","2":"b"},"Bool":{true:1,"false":2},"Struct":{{"X":1}:2},"Text":{"L3":4},"String":{5:6}}`, Into: layertest.Zero[fixture.Keys],
			Want: &fixture.Keys{
				Int: map[int]string{1: "a", 2: "b"}, Bool: map[bool]int{true: 1, false: 2}, Struct: map[fixture.Point]int{{X: 1}: 2},
				Text: map[fixture.Level]int{3: 4}, String: map[string]int{"5": 6},
			},
		},
		{Input: `{"Int":{1:[]}}`, Into: layertest.Zero[fixture.Keys], Error: `string .*Int\["?1"?\]|Int\.1`},
		{Input: `{"By":null,"X":1}`, Into: layertest.Zero[fixture.Embedding], Want: &fixture.Embedding{Left: fixture.Left{X: 1}}},
		{Input: `{"Slice":[1],"Array":[2],"Named":"Aw=="}`, Into: layertest.Zero[fixture.Bytes], Want: &fixture.Bytes{Slice: []byte{1}, Array: [2]byte{2}, Named: []fixture.Octet{3}}},
		{Input: `{"Self":[1],"Level":2}`, Into: layertest.Zero[fixture.Methods], Want: &fixture.Methods{Self: 1, Level: 2}},
		{Input: `{"Self":null}`, Into: func() any { return &fixture.Methods{Self: 1} }, Want: &fixture.Methods{}},
		{Input: `{"Self":[true]}`, Into: layertest.Zero[fixture.Methods], Error: "bool .*int16"},
		{
			Input: `{"Pairs":{"b":1, "a" : "2"},"Complex":2,"Open":{"A":[1],"B":2}}`, Into: layertest.Zero[fixture.Rare],
			Want: &fixture.Rare{Pairs: fixture.Pairs{"b", "1", "a", "2"}, Complex: 2, Open: &fixture.Open{B: 2, Rest: map[string]any{"A": []any{uint64(1)}}}},
		},
		{Input: `{"Heir":{"id":1,"Own":2}}`, Into: layertest.Zero[fixture.Nested], Want: &fixture.Nested{Heir: fixture.Heir{Flagged: fixture.Flagged{ID: 1}, Own: 2}}},
		{
			Input: `{"V":{"a":1,-1:1.5,null:[],true:18446744073709551616}}`, Into: holding(nil),
			Want: &fixture.Holder{V: map[any]any{"a": uint64(1), int64(-1): 1.5, nil: []any{}, true: 18446744073709551616.0}},
		},
		{Input: `{"V":{[1]:2}}`, Into: holding(nil), Error: "cannot go into this map"},
		{Input: `{"V":"s"}`, Into: holding(1.5), Want: &fixture.Holder{V: 1.5}, Error: "float64"},
		{Input: strings.Repeat("[", 2000), Into: layertest.Zero[any], Error: "depth"},
	})
}

func TestDecodingOptions(t *testing.T) {
	held := func(v any) *fixture.Holder { return &fixture.Holder{V: v} }
	for _, c := range []struct {
		options gocodec.Options
		layertest.Decoding
	}{
		{gocodec.Options{SignedInteger: true}, layertest.Decoding{Input: `{"V":1}`, Into: holding(nil), Want: held(int64(1))}},
		{gocodec.Options{SignedInteger: true}, layertest.Decoding{Input: `{"V":18446744073709551615}`, Into: holding(nil), Error: "number"}},
		{gocodec.Options{PreferFloat: true, PreferArrayOverSlice: true}, layertest.Decoding{Input: `{"V":[1]}`, Into: holding(nil), Want: held([1]any{1.0})}},
		{gocodec.Options{MapKeyAsString: true}, layertest.Decoding{Input: `{"V":{"1":2}}`, Into: holding(nil), Want: held(map[string]any{"1": uint64(2)})}},
		{
			gocodec.Options{MapKeyAsString: true, MapType: reflect.TypeFor[map[any]any](), SliceType: reflect.TypeFor[[]string]()},
			layertest.Decoding{Input: `{"V":{"1":[2],"true":null,"x":null}}`, Into: holding(nil), Want: held(map[any]any{uint64(1): []string{"2"}, true: nil, "x": nil})},
		},
		{gocodec.Options{Canonical: true}, layertest.Decoding{Input: `["a",1,2]`, Into: layertest.Zero[fixture.Embedding], Want: &fixture.Embedding{Audit: &fixture.Audit{By: "a"}, Left: fixture.Left{X: 1}, ID: 2}}},
		{gocodec.Options{InterfaceReset: true}, layertest.Decoding{Input: `{"V":"s"}`, Into: holding(1.5), Want: held("s")}},
		{
			gocodec.Options{Implementation: func(reflect.Type) reflect.Value { return reflect.ValueOf(new(fixture.Point)) }},
			layertest.Decoding{Input: `{"V":[1]}`, Into: holding(nil), Want: held(&fixture.Point{X: 1})},
		},
		{
			gocodec.Options{MapValueReset: true, SliceElementReset: true},
			layertest.Decoding{
				Input: `{"Slice":[{"X":9}],"Map":{"a":{"X":9}}}`,
				Into: func() any {
					return &fixture.Filled{Slice: []fixture.Point{{Y: 2}}, Map: map[string]fixture.Point{"a": {Y: 2}}}
				},
				Want: &fixture.Filled{Slice: []fixture.Point{{X: 9}}, Map: map[string]fixture.Point{"a": {X: 9}}},
			},
		},
		{gocodec.Options{ErrorIfNoField: true}, layertest.Decoding{Input: `{"Z":1}`, Into: layertest.Zero[fixture.Point], Error: `unknown field "Z"`}},
		{gocodec.Options{ErrorIfNoField: true}, layertest.Decoding{Input: `[1,2,3]`, Into: layertest.Zero[fixture.Point], Error: "more elements"}},
		{gocodec.Options{ErrorIfNoField: true}, layertest.Decoding{Input: `{"yes":1,"no":2}`, Into: layertest.Zero[fixture.Open], Error: `unknown field "no"`}},
		{gocodec.Options{ErrorIfNoArrayExpand: true}, layertest.Decoding{Input: `{"Array":[1,2,3,4]}`, Into: filled, Error: "cannot expand"}},
		{gocodec.Options{ValidateUnicode: true}, layertest.Decoding{Input: `"\ud800"`, Into: layertest.Zero[string], Error: "surrogate"}},
		{gocodec.Options{MaxDepth: 1}, layertest.Decoding{Input: `{"Point":{}}`, Into: layertest.Zero[fixture.Filled], Error: "depth"}},
		{gocodec.Options{Extensions: true}, layertest.Decoding{Input: `[{"X":1}]`, Into: layertest.Zero[fixture.List], Want: &fixture.List{{X: 1}}}},
		{gocodec.Options{BytesExtension: true}, layertest.Decoding{Input: `{"Slice":12}`, Into: layertest.Zero[fixture.Bytes], Want: &fixture.Bytes{Slice: []byte("12")}}},
	} {
		layertest.CheckDecodings(t, waysOf(t, c.options), []layertest.Decoding{c.Decoding})
	}
}

func TestChannels(t *testing.T) {
	way := waysOf(t, gocodec.Options{})[0]
	var channel chan int
	if err := way.Unmarshal([]byte(`[1,2]`), &channel); err != nil {
		t.Fatal(err)
	}
	if output, err := way.Marshal(channel); string(output) != `[1,2]` {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestEndsOfInput(t *testing.T) {
	c, _ := gocodec.New(gocodec.Options{})
	for input, want := range map[string]error{" \n": io.EOF, `{1:`: io.ErrUnexpectedEOF, `"a`: io.ErrUnexpectedEOF, `{1:2} {`: nil} {
		if end, err := c.Decode([]byte(input), new(any), nil); !errors.Is(err, want) || want == nil && end != len(`{1:2}`) {
			t.Errorf("%q: got %d, %v; want %v", input, end, err, want)
		}
	}
}

func TestGeneratedCodeAgreesWithTheEngine(t *testing.T) {
	// Maps are unsorted, so only the bytes that occur are compared.
	sorted := func(output []byte) []byte { return slices.Sorted(slices.Values(output)) }
	dynamic := []reflect.Type{reflect.TypeFor[*fixture.Flagged](), reflect.TypeFor[fixture.Point](), reflect.TypeFor[map[int]bool]()}
	for _, o := range []gocodec.Options{{}, {IntegerAsString: 'L', MapValueReset: true, SliceElementReset: true, ErrorIfNoField: true}} {
		ways := waysOf(t, o)
		layertest.CheckAgreement(t, ways[0], ways[1], fixture.Types, dynamic, 100, sorted)
	}
}

// FuzzDecode holds the one-pass decoder to the grammar: it takes what is well formed, up to the same end, and leaves no trace of the rest.
// It holds generated code against the engine too.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{[1]:2,null:3,"X":"4"}`, `{"Slice":{[1]:[2]},"Map":{1:[3]},"Array":{1:2},"Any":{1.5:{}}}`, `[1,[[1,2],{}],{},[1],[2],3,4]`,
		`{"Int":{"1":2},"Bool":{"true":1},"Struct":{[1]:2},"String":{{}:1}}`, `{"Pairs":{1:2},"Open":{1:2},"Self":[1]}`, `{1:2,`,
	} {
		f.Add([]byte(seed))
	}
	c, _ := gocodec.New(gocodec.Options{MapKeyAsString: true})
	onEngine, _ := gocodec.New(gocodec.Options{MapKeyAsString: true, Extensions: true})
	for _, typ := range fixture.Types {
		v := reflect.New(typ).Interface()
		randval.New(1).Fill(v)
		if data, err := c.Append(nil, v, hooks{}); err == nil {
			f.Add(data)
		}
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		wantEnd, malformed := syntax.CheckValue(input, syntax.SkipByteOrderMark(input), 1024, syntax.Grammar{BareKeys: true})
		for _, typ := range fixture.Types {
			w.Decode(t, input, typ, func(data []byte, v any) error {
				_, err := c.Decode(data, v, hooks{})
				return err
			})
			v, other := reflect.New(typ), reflect.New(typ)
			end, err := c.Decode(input, v.Interface(), hooks{})
			otherEnd, otherErr := onEngine.Decode(input, other.Interface(), hooks{})
			if end != otherEnd || fmt.Sprint(err) != fmt.Sprint(otherErr) || err == nil && !reflect.DeepEqual(v.Interface(), other.Interface()) {
				t.Errorf("%v:\ngenerated %+v, %d, %v\n   engine %+v, %d, %v", typ, v, end, err, other, otherEnd, otherErr)
			}
			fuzzing.Record(t, end, err)
			own, _ := errors.AsType[*kiln.Error](err)
			switch {
			case malformed != nil && (err == nil || !v.Elem().IsZero()):
				t.Errorf("%v took malformed input: %+v, %v", typ, v, err)
			case malformed == nil && (end != wantEnd || own != nil && (own.Kind == kiln.KindSyntax || own.Kind == kiln.KindUsage)):
				t.Errorf("%v: end %d, want %d; %v", typ, end, wantEnd, err)
			}
		}
	})
}
