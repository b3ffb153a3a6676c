package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/markup"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/xml"
)

func TestTheTwoPathsAreWhatTheyAreCalled(t *testing.T) {
	if !xml.For[markup.Feed](paths["generated"]).Generated() || xml.For[markup.Feed](paths["engine"]).Generated() {
		t.Error("the options do not lead to generated code and to the engine")
	}
	if err := kiln.Verify(); err != nil {
		t.Error(err)
	}
}

func compareEncodings(t *testing.T, typ reflect.Type, seeds int) {
	for seed := range uint64(seeds) {
		pointer := random(typ, seed, seed%3 == 0)
		compareMarshal(t, pointer, "", "")
		compareMarshal(t, reflect.ValueOf(pointer).Elem().Interface(), "", "")
		compareMarshal(t, []any{pointer, pointer}, []string{"", "> "}[seed%2], []string{"\t", "  ", ""}[seed%3])
	}
}

func TestMarshalAgreesWithTheStandardLibrary(t *testing.T) {
	for _, typ := range slices.Concat(markup.Types, markup.Held) {
		t.Run(typ.String(), func(t *testing.T) { compareEncodings(t, typ, rounds.Of(40)) })
	}
}

// document returns the XML of a random value, or else an empty element.
func document(typ reflect.Type, seed uint64) []byte {
	for attempt := range uint64(8) {
		if data, err := standardMarshal(random(typ, seed+attempt<<32, false), "", []string{"", "", " "}[seed%3]); err == nil {
			return data
		}
	}
	return []byte("<empty></empty>")
}

// compareDecodings returns how many inputs were accepted. Every other destination holds data already.
func compareDecodings(t *testing.T, typ reflect.Type, seeds int) (accepted int) {
	for seed := range uint64(seeds) {
		data, r := document(typ, seed), rand.New(rand.NewPCG(seed, 1))
		for round := range 6 {
			fresh := func() any { return reflect.New(typ).Interface() }
			if round%2 == 1 {
				fresh = func() any { return random(typ, seed+uint64(round), false) }
			}
			input := data
			if round >= 2 {
				input = mutate(r, data)
			}
			if compareUnmarshal(t, input, fresh, fresh) {
				accepted++
			}
		}
	}
	return accepted
}

func TestUnmarshalAgreesWithTheStandardLibrary(t *testing.T) {
	seeds, accepted, ran := rounds.Of(12), 0, 0
	for _, typ := range slices.Concat(markup.Types, markup.Held) {
		t.Run(typ.String(), func(t *testing.T) {
			accepted, ran = accepted+compareDecodings(t, typ, seeds), ran+6*seeds
		})
	}
	if accepted < ran/3 || accepted > ran*9/10 {
		t.Errorf("%d inputs of %d were accepted, which leaves one side nearly untested", accepted, ran)
	}
}

func TestTokensAgreeWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, piece := range slices.Concat(contentPieces, badPieces) {
		for _, around := range []string{"%s", "<a>%s", "<a>%s</a>", "<a b='%s'/>", "<a%s/>", "<a>12345678%s12345678</a>", "<a><![CDATA[%s]]></a>", "<!--%s-->"} {
			data := fmt.Appendf(nil, around, piece)
			compareTokens(t, data)
			compareUnmarshal(t, data, newOf[markup.Node], newOf[markup.Node])
		}
	}
	for seed := range uint64(rounds.Of(300)) {
		compareTokens(t, mutate(r, document(markup.Types[int(seed)%len(markup.Types)], seed)))
	}
}

func newOf[T any]() any { return new(T) }

func TestEveryCharacterIsTreatedAlike(t *testing.T) {
	for r := range rune(0x11000) {
		if r > 0x100 && r%97 != 0 && (r < 0xfff0 || r > 0x10010) {
			continue
		}
		for _, text := range []string{string(r), "abc" + string(r), "1234567" + string(r) + "12345678", string([]byte{byte(r)}) + "12345678901234567"} {
			compareMarshal(t, text, "", "")
		}
		compareUnmarshal(t, fmt.Appendf(nil, "<%c/>", r), newOf[xml.Name], newOf[xml.Name])
		compareUnmarshal(t, fmt.Appendf(nil, "<a%c/>", r), newOf[xml.Name], newOf[xml.Name])
		compareUnmarshal(t, fmt.Appendf(nil, "<a>%c&#%d;12345678</a>", r, r), newOf[string], newOf[string])
	}
}

func TestNumbersAreTreatedAlike(t *testing.T) {
	for _, f := range []float64{1e-4, 0.99999e-4, 999999, 999999.99, 1e6, 1e21, 0.1, -1.5, 5e-324} {
		compareMarshal(t, []any{f, float32(f)}, "", "")
	}
	for _, text := range []string{
		"", " ", "0", "007", "+1", "-0", " 1\u00a0", "127", "128", "-128", "-129", "255", "256", "1_0", "0x10", "1.", ".5", "1e400", "1e39", "Inf", "0x1p-2",
		"999999999999999999", "9223372036854775807", "9223372036854775808", "18446744073709551615", "18446744073709551616", "T", "tRue",
	} {
		for _, name := range []string{"Bool", "Int", "Int8", "Int64", "Uint16", "Uint64", "Float32", "Float64"} {
			compareUnmarshal(t, fmt.Appendf(nil, "<a><%s>%s</%[1]s></a>", name, text), newOf[markup.Scalars], newOf[markup.Scalars])
		}
	}
}

// randomStruct makes a type whose tags are often in conflict, or wrong.
func randomStruct(r *rand.Rand, depth int) reflect.Type {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	types := []reflect.Type{
		reflect.TypeFor[string](), reflect.TypeFor[string](), reflect.TypeFor[[]byte](), reflect.TypeFor[int8](), reflect.TypeFor[*string](), reflect.TypeFor[[]string](),
		reflect.TypeFor[xml.Name](), reflect.TypeFor[any](), reflect.TypeFor[markup.Tagged](), reflect.TypeFor[*markup.Spaced](), reflect.TypeFor[markup.Dynamic](),
		reflect.TypeFor[markup.Level](), reflect.TypeFor[*markup.Loud](), reflect.TypeFor[markup.Flag](), reflect.TypeFor[markup.Point](), reflect.TypeFor[time.Time](),
	}
	var fields []reflect.StructField
	for _, name := range []string{"A", "XMLName", "B", "C", "D"} {
		f := reflect.StructField{Name: name, Type: types[r.IntN(len(types))]}
		tag := pick("", "", "", "", "", "", "urn:a ", "urn:b ") + pick("", "v", "v", "A", "p", "p>v", "p>q>v", "p>w", ">v", "tagged") + pick("", "", "", "", ",omitempty", ",attr", ",other")
		if r.IntN(3) == 0 {
			tag = pick("-", ",chardata", ",cdata", ",comment", ",innerxml", ",any", ",any,attr", ",attr,attr", ",any,omitempty")
		} else if r.IntN(40) == 0 {
			tag = pick("v,chardata", ",cdata,omitempty", ",attr,comment", "p>", "urn:a ", "-,")
		}
		f.Tag = reflect.StructTag(`xml:"` + tag + `"`)
		switch {
		case r.IntN(3) == 0:
			continue
		case name == "XMLName":
			f.Type = types[[]int{0, 6, 6, 7}[r.IntN(4)]]
		case depth > 0 && r.IntN(3) == 0:
			if f.Type, f.Anonymous = randomStruct(r, depth-1), r.IntN(3) > 0; r.IntN(3) == 0 && !f.Anonymous {
				f.Type = reflect.PointerTo(f.Type)
			}
		}
		fields = append(fields, f)
	}
	return reflect.StructOf(fields)
}

func TestRandomTagsAgreeWithTheStandardLibrary(t *testing.T) {
	for seed := range uint64(rounds.Of(250)) {
		inner := randomStruct(rand.New(rand.NewPCG(seed, 3)), 2)
		typ := reflect.StructOf([]reflect.StructField{
			{Name: "XMLName", Type: reflect.TypeFor[struct{}](), Tag: `xml:"urn:a root"`},
			{Name: "Inner", Type: inner},
		})
		compareEncodings(t, typ, 2)
		compareDecodings(t, typ, 1)
	}
}

// Methods that take Kiln's Encoder and Decoder are held against the same code under encoding/xml.
func TestOwnMethodsAgreeWithTheStandardLibrary(t *testing.T) {
	own, reference := reflect.TypeFor[markup.OwnMethods](), reflect.TypeFor[markup.Methods]()
	for seed := range uint64(rounds.Of(150)) {
		indent := []string{"", " "}[seed%2]
		want, wantErr := standardMarshal(random(reference, seed, false), "", indent)
		for name, o := range paths {
			o.Indent = indent
			got, err := o.Marshal(random(own, seed, false))
			if got = bytes.ReplaceAll(got, []byte("OwnMethods"), []byte("Methods")); !saysTheSame(err, wantErr) || !bytes.Equal(got, want) {
				t.Fatalf("%s, seed %d: errors %v and %v; the output differs %s", name, seed, err, wantErr, difference(string(got), string(want)))
			}
		}
		compareUnmarshal(t, mutate(rand.New(rand.NewPCG(seed, 4)), want), newOf[markup.OwnMethods], newOf[markup.Methods])
	}
}

func TestTokensAndValuesMixInAnEncoder(t *testing.T) {
	name := func(space, local string) xml.Name { return xml.Name{Space: space, Local: local} }
	starts := []xml.StartElement{
		{Name: name("", "a")}, {Name: name("urn:a", "a")},
		{Name: name("", "b"), Attr: []xml.Attr{{Name: name("urn:a", "k"), Value: "\n"}, {}, {Name: name("http://example.com/link", "k")}}},
	}
	tokens := []xml.Token{
		xml.CharData("a\n<\r\n"), xml.Comment("c"), xml.Comment("-->"), xml.Directive("DOCTYPE a"), xml.Directive("<"), 5,
		xml.ProcInst{Target: "xml", Inst: []byte(`version="1.0"`)}, xml.ProcInst{Target: "pi"}, xml.StartElement{}, xml.EndElement{},
	}
	for _, start := range starts {
		tokens = append(tokens, start, start, start.End(), start.End())
	}
	values := []any{nil, 1, []string{"a", "b"}, markup.Dynamic{}, markup.Tagged{}, markup.Qualified{Link: "l", Clash: "c"}, markup.Point{X: -1}, markup.Point{X: 1}}
	for seed := range uint64(rounds.Of(300)) {
		var got, want bytes.Buffer
		r, e, reference := rand.New(rand.NewPCG(seed, 5)), xml.NewEncoder(&got), stdxml.NewEncoder(&want)
		if seed%2 == 0 {
			e.Indent("#", " ")
			reference.Indent("#", " ")
		}
		for range 12 {
			token, v, start := tokens[r.IntN(len(tokens))], values[r.IntN(len(values))], starts[r.IntN(2)]
			step := []func(markup.Encoder) error{
				func(e markup.Encoder) error { return e.Encode(v) },
				func(e markup.Encoder) error { return e.EncodeElement(v, start) },
				func(e markup.Encoder) error { return e.EncodeToken(token) },
			}[min(r.IntN(6), 2)]
			if err, wantErr := step(e), step(reference); !saysTheSame(err, wantErr) {
				t.Fatalf("seed %d: got the error %v, want %v", seed, err, wantErr)
			}
		}
		if err, wantErr := e.Close(), reference.Close(); !saysTheSame(err, wantErr) || got.String() != want.String() {
			t.Fatalf("seed %d: errors %v and %v; the output differs %s", seed, err, wantErr, difference(got.String(), want.String()))
		}
	}
}

func TestTokensAndValuesMixInADecoder(t *testing.T) {
	for seed := range uint64(rounds.Of(400)) {
		r := rand.New(rand.NewPCG(seed, 6))
		data := mutate(r, document(markup.Types[int(seed)%len(markup.Types)], seed))
		d, reference := xml.NewDecoder(bytes.NewReader(data)), stdxml.NewDecoder(bytes.NewReader(data))
		d.DefaultSpace, reference.DefaultSpace = "urn:default", "urn:default"
		for wantErr := error(nil); wantErr == nil; {
			choice := r.IntN(8)
			step := func(d markup.Decoder) (string, error) {
				token, err := d.Token()
				v := []any{new(markup.Node), new(markup.MixedBytes), new(markup.Point), new(markup.Node)}[choice%4]
				switch start, ok := token.(xml.StartElement); {
				case err != nil, !ok, choice > 4:
				case choice == 4:
					err = d.Skip()
				case choice == 3:
					err = d.DecodeElement(v, nil)
				default:
					err = d.DecodeElement(v, &start)
				}
				return fmt.Sprintf("%q", token) + dump(v), err
			}
			var want string
			got, err := step(d)
			if want, wantErr = step(reference); (err == nil) != (wantErr == nil) || err == nil && got != want {
				t.Fatalf("%q: errors %v and %v; the result differs %s", data, err, wantErr, difference(got, want))
			}
		}
	}
}
