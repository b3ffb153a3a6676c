//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"bytes"
	v1 "encoding/json"
	"encoding/json/jsontext"
	std "encoding/json/v2"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/json"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/fixture/strict"
	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

var (
	plainTypes = slices.Concat(strict.Types, fixture.Types, []reflect.Type{
		reflect.TypeFor[any](), reflect.TypeFor[map[string]any](), reflect.TypeFor[Streamed](), reflect.TypeFor[RawFallback](),
		wideStruct(),
	})
	dynamicTypes = append([]reflect.Type{reflect.TypeFor[strict.Sparse](), reflect.TypeFor[strict.Echo]()}, fixture.Dynamic...)
)

// wideStruct has more fields than a few words have bits.
func wideStruct() reflect.Type {
	fields := make([]reflect.StructField, 200)
	for n := range fields {
		fields[n] = reflect.StructField{Name: fmt.Sprint("F", n), Type: reflect.TypeFor[bool](), Tag: `json:",omitzero"`}
	}
	return reflect.StructOf(fields)
}

// Tally reads and writes itself by tokens, and declines for some values.
type Tally struct{ N int8 }

func (t *Tally) MarshalJSONTo(out *jsontext.Encoder) error {
	switch t.N % 8 {
	case 1:
		return errors.ErrUnsupported
	case 7:
		return fixture.ErrRefused
	}
	return std.MarshalEncode(out, make([]string, t.N&3))
}

func (t *Tally) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '{' {
		return errors.ErrUnsupported
	}
	var items []string
	err := std.UnmarshalDecode(in, &items)
	t.N = int8(len(items))
	return err
}

type Streamed struct {
	One   Tally `json:",omitempty"`
	Many  []*Tally
	ByKey map[string]Tally
}

type RawFallback struct {
	A    int
	Rest jsontext.Value `json:",embed"`
}

var nativeFlags = []func(bool) std.Options{
	std.FormatNilSliceAsNull, std.FormatNilMapAsNull, std.OmitZeroStructFields, std.MatchCaseInsensitiveNames, std.RejectUnknownMembers,
	jsontext.AllowDuplicateNames, jsontext.AllowInvalidUTF8, jsontext.EscapeForHTML, jsontext.EscapeForJS, jsontext.Multiline,
	v1.FormatDurationAsNano, v1.ParseTimeWithLooseRFC3339,
}

// options always has Deterministic, so that outputs can be compared.
func (m mutator) options() std.Options {
	list := []std.Options{std.Deterministic(true)}
	for range m.IntN(4) {
		list = append(list, pick(m, nativeFlags)(true))
	}
	switch m.IntN(24) {
	case 0:
		list = append(list, jsontext.WithIndent(" "), jsontext.WithIndentPrefix("\t"))
	case 1:
		list = append(list, pick(m, foreignFlags).set(true))
	}
	return std.JoinOptions(list...)
}

func describeOptions(options std.Options) (on []int) {
	for n, set := range nativeFlags {
		if valueOf(options, set) {
			on = append(on, n)
		}
	}
	return on
}

// bothWays returns a config that runs generated code, and one that means the same and finds none.
func bothWays(options std.Options) [2]*json.Config {
	byEngine := Resolve(options, kiln.Limits{}, kiln.Dialect{Tags: "unused,json"})
	byEngine.Writer.Delegate.(*standard).hasDialect = false
	return [2]*json.Config{cachedConfig(options), &byEngine}
}

func filled(t reflect.Type, seed uint64, hostile bool, dynamic []reflect.Type) any {
	pointer := reflect.New(t).Interface()
	filler := randval.New(seed)
	filler.Size, filler.Hostile, filler.Dynamic = 2+int(seed%24), hostile, dynamic
	filler.Fill(pointer)
	return pointer
}

// spell gives all that an error says, in its fields and in its message.
func spell(err error) string {
	switch err := err.(type) {
	case *std.SemanticError:
		return fmt.Sprintf("semantic at %d %q, %v %s into %v: %v", err.ByteOffset, err.JSONPointer, err.JSONKind, err.JSONValue, err.GoType, err)
	case *jsontext.SyntacticError:
		return fmt.Sprintf("syntactic at %d %q: %v", err.ByteOffset, err.JSONPointer, err)
	}
	return fmt.Sprintf("%T: %v", err, err)
}

func forEachSeed(t *testing.T, types []reflect.Type, count uint64, test func(t *testing.T, typ reflect.Type, seed uint64, m mutator)) {
	for n, typ := range types {
		t.Run(fmt.Sprintf("%.40v", typ), func(t *testing.T) {
			for seed := range rounds.Of(count) {
				test(t, typ, seed, mutator{rand.New(rand.NewPCG(seed, uint64(n)))})
			}
		})
	}
}

func TestEncodingIsTheStandardOne(t *testing.T) {
	forEachSeed(t, plainTypes, 160, func(t *testing.T, typ reflect.Type, seed uint64, m mutator) {
		value, options := filled(typ, seed, seed%3 == 0, dynamicTypes), m.options()
		if seed%4 == 0 {
			value = reflect.ValueOf(value).Elem().Interface()
		}
		var want []byte
		var wantErr error
		if panics(func() { want, wantErr = std.Marshal(value, options) }) {
			return
		}
		for way, c := range bothWays(options) {
			got, err := c.Append(make([]byte, 0, m.IntN(2)*1300), nil, value)
			// Where keys fail or collide, the order of a map shows even under Deterministic.
			differs := func() bool { return spell(err) != spell(wantErr) || err == nil && !bytes.Equal(got, want) }
			for try := 0; try < 500 && differs(); try++ {
				want, wantErr = std.Marshal(value, options)
			}
			if differs() {
				t.Fatalf("seed %d, way %d, options %v:\n got %s\nwant %s\n got %s\nwant %s", seed, way, describeOptions(options), got, want, spell(err), spell(wantErr))
			}
		}
	})
}

// lenient lets the standard package write nearly any value, as a source of inputs.
var lenient = std.JoinOptions(std.Deterministic(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), v1.FormatDurationAsNano(true))

func TestDecodingIsTheStandardOne(t *testing.T) {
	forEachSeed(t, plainTypes, 240, func(t *testing.T, typ reflect.Type, seed uint64, m mutator) {
		input, err := std.Marshal(filled(typ, seed, false, nil), lenient)
		if err != nil {
			input, _ = v1.Marshal(filled(typ, seed, false, nil))
		}
		if len(input) == 0 {
			input = []byte(pick(m, oddValues))
		}
		destination := func() any { return reflect.New(typ).Interface() }
		if seed%2 == 0 {
			destination = func() any { return filled(typ, seed+seed%4*1000, false, dynamicTypes) }
		}
		compareDecoding(t, m.mutate(input), destination, m.options())
	})
}

// panics sets aside the cases on which the standard package has no verdict: null for an unexported
// embedded struct with a name, and a nil pointer in an interface under CallMethodsWithLegacySemantics.
func panics(call func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	call()
	return false
}

// compareDecoding holds both ways against the standard package. destination makes equal values.
func compareDecoding(t *testing.T, input []byte, destination func() any, options std.Options) {
	t.Helper()
	want := destination()
	var wantErr error
	if panics(func() { wantErr = std.Unmarshal(input, want, options) }) {
		return
	}
	malformed := std.Unmarshal(input, new(skipped), options)
	for way, c := range bothWays(options) {
		got := destination()
		err := c.Unmarshal(input, nil, got)
		var problem string
		switch isFilled := !reflect.ValueOf(destination()).Elem().IsZero(); {
		case malformed != nil && !same(got, destination()):
			problem = "malformed input has changed the destination"
		case malformed != nil && isFilled && spell(err) == spell(malformed):
		case spell(err) != spell(wantErr):
			problem = "the errors differ"
		case err == nil && !same(got, want):
			problem = "the values differ"
		}
		if problem != "" {
			t.Fatalf("%s, way %d, options %v:\ninput %s\n got %s\nwant %s\n got %s\nwant %s", problem, way, describeOptions(options), input, dump(got), dump(want), spell(err), spell(wantErr))
		}
	}
}

// The standard package cannot judge Kiln's features, so the two ways are held against each other.
func TestFeaturesAreAlikeBothWays(t *testing.T) {
	forEachSeed(t, features.Types, 80, func(t *testing.T, typ reflect.Type, seed uint64, m mutator) {
		ways, value := bothWays(std.JoinOptions(m.options(), v1.FormatDurationAsNano(true))), filled(typ, seed, seed%5 == 0, features.Dynamic)
		output, err := ways[0].Append(nil, nil, value)
		other, otherErr := ways[1].Append(nil, nil, value)
		if !bytes.Equal(output, other) || spell(err) != spell(otherErr) {
			t.Fatalf("seed %d: generated code gives %s, %v, and the engine %s, %v", seed, output, err, other, otherErr)
		}
		if err != nil {
			return
		}
		input := m.mutate(syntax.AppendCompact(nil, output, false))
		got, want := filled(typ, seed+1, false, features.Dynamic), filled(typ, seed+1, false, features.Dynamic)
		err, otherErr = ways[0].Unmarshal(input, nil, got), ways[1].Unmarshal(input, nil, want)
		if spell(err) != spell(otherErr) || err == nil && !same(got, want) {
			t.Fatalf("%s: generated code gives %+v, %v, and the engine %+v, %v", input, got, err, want, otherErr)
		}
	})
}

func TestTheWaysAreWhatTheyClaim(t *testing.T) {
	ways := bothWays(std.JoinOptions())
	for _, typ := range strict.Types {
		pointer := reflect.PointerTo(typ)
		if !ways[0].Engine.Type(pointer).TargetGenerated() || ways[1].Engine.Type(pointer).TargetGenerated() {
			t.Errorf("%v must have generated code in the first way alone", typ)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	for n, typ := range strict.Types {
		input, _ := std.Marshal(filled(typ, 1, false, nil), lenient)
		f.Add(input, uint8(n), uint64(n))
	}
	f.Fuzz(func(t *testing.T, input []byte, which uint8, seed uint64) {
		typ, options := plainTypes[int(which)%len(plainTypes)], mutator{rand.New(rand.NewPCG(seed, 0))}.options()
		destination := func() any { return reflect.New(typ).Interface() }
		if seed%2 == 1 {
			destination = func() any { return filled(typ, seed, false, dynamicTypes) }
		}
		compareDecoding(t, input, destination, options)
		fuzzing.Record(t, cachedConfig(options).Unmarshal(input, nil, destination()) == nil)
	})
}
