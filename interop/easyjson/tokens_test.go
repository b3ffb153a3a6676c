package easyjson

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	reallexer "github.com/mailru/easyjson/jlexer"
	realwriter "github.com/mailru/easyjson/jwriter"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
)

// call runs a method by name, since the two libraries' types have no interface in common.
func call(receiver any, method string, args ...any) []any {
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	var out []any
	for _, result := range reflect.ValueOf(receiver).MethodByName(method).Call(in) {
		out = append(out, result.Interface())
	}
	return out
}

func randomText(r *rand.Rand) string {
	pieces := []string{"a", "plain words ", `"`, `\`, "/", "<", ">", "&", "\n", "\t", "\b", "\f", "\x00", "\x7f", "é", "世", "😀", "\u2028", "\xff", "\xe4\xb8"}
	var text strings.Builder
	for range r.IntN(1 << r.IntN(9)) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomArgument(r *rand.Rand, t reflect.Type) any {
	v := reflect.New(t).Elem()
	switch {
	case v.CanInt():
		v.SetInt(int64(r.Uint64()) >> r.IntN(64))
	case v.CanUint():
		v.SetUint(r.Uint64() >> r.IntN(64))
	case v.CanFloat():
		edges := []float64{0, math.Copysign(0, -1), 1e-4, 1e6, 999999.94, 1e21, r.NormFloat64(), float64(r.IntN(1000))}
		v.SetFloat(edges[r.IntN(len(edges))] * math.Pow10(r.IntN(2)*(r.IntN(24)-12)))
	case t.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case t.Kind() == reflect.String:
		v.SetString(randomText(r))
	case r.IntN(8) > 0:
		v.SetBytes([]byte(randomText(r)))
	}
	return v.Interface()
}

func TestWriterGivesTheSameBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tried := 0
	for method := range reflect.TypeFor[*jwriter.Writer]().Methods() {
		if method.Type.NumIn() != 2 || method.Type.NumOut() != 0 {
			continue
		}
		tried++
		for round := range 2000 {
			want, got := realwriter.Writer{NoEscapeHTML: round%2 == 0}, jwriter.Writer{NoEscapeHTML: round%2 == 0}
			for range 1 + round%3 {
				arg := randomArgument(r, method.Type.In(1))
				call(&want, method.Name, arg)
				call(&got, method.Name, arg)
			}
			wantText, gotText := string(want.Buffer.BuildBytes()), string(got.Buffer.BuildBytes())
			if gotText != wantText {
				t.Fatalf("%s wrote %s, want %s", method.Name, gotText, wantText)
			}
		}
	}
	if tried != 30 {
		t.Errorf("tried %d methods, want 30", tried)
	}
}

var tokens = []string{
	`0`, `-0`, `7`, `-1`, `127`, `128`, `256`, `-32769`, `4294967296`, `9223372036854775808`, `18446744073709551616`, `1.5`, `1e2`, `1e39`, `1e999`,
	`""`, `"a"`, `"12"`, `"-3"`, `"+3"`, `"1.5"`, `"NaN"`, `"300"`, `"\u0031"`, `"AQI="`, `"AQI"`, `"AQ\nI="`, `"a\"\\\/\b\ud83d\ude00\ud800"`, `"a long string of words"`,
	`true`, `false`, `null`, ` null `, `[]`, `{}`, `[1,"a",[null]]`, `{"a":{"b":[1.5,true]} , "c":"]"}`,
	``, ` `, `nul`, `nullx`, `truth`, `"open`, `1x`, `-`, `[1 2]`, `[1,]`, `{"a" 1}`, `{"a":1,}`, `[`, `,`, `]`,
}

// Every method that reads a value is tried on every token.
func TestLexerGivesTheSameValues(t *testing.T) {
	for method := range reflect.TypeFor[*jlexer.Lexer]().Methods() {
		if method.Type.NumIn() != 1 || method.Name == "GetNonFatalErrors" || method.Name == "Consumed" {
			continue
		}
		for _, input := range tokens {
			for _, multiple := range []bool{false, true} {
				want := reallexer.Lexer{Data: []byte(input), UseMultipleErrors: multiple}
				got := jlexer.Lexer{Data: []byte(input), UseMultipleErrors: multiple}
				wantValue, gotValue := fmt.Sprintf("%#v", call(&want, method.Name)), fmt.Sprintf("%#v", call(&got, method.Name))
				wantOK, gotOK := want.Ok() && len(want.GetNonFatalErrors()) == 0, got.Ok() && len(got.GetNonFatalErrors()) == 0
				switch {
				case input == "-" && !gotOK: // easyjson takes it for a number
				case gotOK != wantOK:
					t.Errorf("%s of %s: error %v, want %v", method.Name, input, got.Error(), want.Error())
				case gotOK && (gotValue != wantValue || got.GetPos() != want.GetPos()):
					t.Errorf("%s of %s: %s at %d, want %s at %d", method.Name, input, gotValue, got.GetPos(), wantValue, want.GetPos())
				}
			}
		}
	}
}

func TestLexerGivesTheSameMismatches(t *testing.T) {
	for _, c := range []struct{ method, input string }{
		{"Int", `"1"`}, {"Int", `1.0`}, {"Uint8", `256`}, {"IntStr", `"x"`}, {"Float32", `1e39`}, {"String", `12`},
		{"Bool", `"true"`}, {"Null", `1`}, {"Int", `"a long string of words"`}, {"Int", ``},
	} {
		for _, multiple := range []bool{false, true} {
			want := reallexer.Lexer{Data: []byte(c.input), UseMultipleErrors: multiple}
			got := jlexer.Lexer{Data: []byte(c.input), UseMultipleErrors: multiple}
			wantText := fmt.Sprint(call(&want, c.method), want.Error(), want.GetNonFatalErrors())
			if gotText := fmt.Sprint(call(&got, c.method), got.Error(), got.GetNonFatalErrors()); gotText != wantText {
				t.Errorf("%s of %s: %s, want %s", c.method, c.input, gotText, wantText)
			}
		}
	}
}

// The lexer accepts what encoding/json does, and then reads what easyjson reads.
func TestLexerOnDamagedInput(t *testing.T) {
	const sound, alphabet = `{"a":[1,-2.5e3,true,null,"x\n\u00e9"],"b":{"c":{},"d":[]}, "e" : false}`, `{}[],:"\ 01.e-tn`
	r := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		input := []byte(sound)
		for range 1 + r.IntN(2) {
			if i := r.IntN(len(input)); r.IntN(2) == 0 {
				input[i] = alphabet[r.IntN(len(alphabet))]
			} else {
				input = append(input[:i], input[i+1:]...)
			}
		}
		got, want := jlexer.Lexer{Data: input}, reallexer.Lexer{Data: input}
		value := got.Interface()
		got.Consumed()
		if err := json.Unmarshal(input, new(any)); got.Ok() != (err == nil) {
			t.Fatalf("%s: error %v, but encoding/json's is %v", input, got.Error(), err)
		}
		if got.Ok() && !reflect.DeepEqual(value, want.Interface()) {
			t.Fatalf("%s: read %v", input, value)
		}
	}
}
