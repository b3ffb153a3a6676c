// Package compare runs two copies of the shapes against each other: one as easyjson generated it, and one migrated.
package compare

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/mailru/easyjson"
	reallexer "github.com/mailru/easyjson/jlexer"
	realwriter "github.com/mailru/easyjson/jwriter"
	compat "github.com/kiln/kiln/compat/easyjson"
	"github.com/kiln/kiln/compat/easyjson/jlexer"
	"github.com/kiln/kiln/compat/easyjson/jwriter"
	"github.com/kiln/kiln/internal/tool/randval"

	migrated "trial/migrated"
	original "trial/original"
)

const rounds = 400

// A pair is the same value in both copies, by pointers.
type pair struct{ old, new any }

func eachType(t *testing.T, test func(t *testing.T, value func(seed uint64) pair)) {
	for i := range original.All {
		t.Run(reflect.TypeOf(original.All[i]).Name(), func(t *testing.T) {
			test(t, func(seed uint64) pair { return pair{filled(original.All[i], seed), filled(migrated.All[i], seed)} })
		})
	}
}

// filled returns a pointer to a random value of the sample's type. Seed 0 gives the zero value.
func filled(sample any, seed uint64) any {
	p := reflect.New(reflect.TypeOf(sample))
	if seed != 0 {
		randval.New(seed).Fill(p.Interface())
	}
	if p.Elem().Kind() != reflect.Struct {
		return p.Interface()
	}
	// These avoid the cases in which easyjson panics, writes what is not JSON or not the value, or differs in white space.
	for field, v := range p.Elem().Fields() {
		switch {
		case field.Anonymous && v.Kind() == reflect.Pointer && v.IsNil():
			v.Set(reflect.New(v.Type().Elem()))
		case field.Name == "Raw" && v.Len() > 0:
			v.SetBytes([]byte(`{ "a" : "<" }`))
		case field.Name == "Std":
			v.SetBytes(bytes.TrimSpace(v.Bytes()))
		case field.Name == "Text" && v.Kind() == reflect.Slice && !utf8.Valid(v.Bytes()):
			v.SetBytes([]byte("text"))
		}
	}
	return p.Interface()
}

// sameText allows for the order of a map's members.
func sameText(old, new []byte, typ reflect.Type) bool {
	want, got := string(old), string(new)
	return want == got || holdsMap(typ, 0) && len(want) == len(got) && reflect.DeepEqual(parse(old), parse(new))
}

func holdsMap(t reflect.Type, depth int) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return depth < 8 && holdsMap(t.Elem(), depth+1)
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsMap(field.Type, depth+1) {
				return true
			}
		}
	}
	return t.Kind() == reflect.Map
}

func parse(text []byte) (v any) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&v); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return v
}

func TestEncoding(t *testing.T) {
	eachType(t, func(t *testing.T, value func(uint64) pair) {
		for seed := range uint64(rounds) {
			v := value(seed)
			check := func(how string, want []byte, wantErr error, got []byte, gotErr error) {
				if (wantErr == nil) != (gotErr == nil) || wantErr == nil && !sameText(want, got, reflect.TypeOf(v.old)) {
					t.Fatalf("seed %d, %s:\n got %s, %v\nwant %s, %v", seed, how, got, gotErr, want, wantErr)
				}
			}
			want, wantErr := easyjson.Marshal(v.old.(easyjson.Marshaler))
			got, gotErr := compat.Marshal(v.new.(compat.Marshaler))
			check("Marshal", want, wantErr, got, gotErr)

			want, wantErr = json.Marshal(v.old)
			got, gotErr = json.Marshal(v.new)
			check("encoding/json", want, wantErr, got, gotErr)

			oldWriter := realwriter.Writer{Flags: realwriter.Flags(seed % 4), NoEscapeHTML: seed%8 < 4}
			newWriter := jwriter.Writer{Flags: jwriter.Flags(seed % 4), NoEscapeHTML: seed%8 < 4}
			oldWriter.RawByte(' ')
			newWriter.RawByte(' ')
			v.old.(easyjson.Marshaler).MarshalEasyJSON(&oldWriter)
			v.new.(compat.Marshaler).MarshalEasyJSON(&newWriter)
			check("with flags", oldWriter.Buffer.BuildBytes(), oldWriter.Error, newWriter.Buffer.BuildBytes(), newWriter.Error)
		}
	})
}

// document returns the JSON of a random value, which is damaged for most seeds.
func document(t *testing.T, v pair, seed uint64) []byte {
	text, err := easyjson.Marshal(v.old.(easyjson.Marshaler))
	if err != nil {
		t.Fatal(err)
	}
	if seed%5 == 0 {
		return text
	}
	text, _ = json.MarshalIndent(damage(rand.New(rand.NewPCG(seed, 1)), parse(text), seed%5 == 1), "", " ")
	if seed%7 == 0 {
		text = bytes.ReplaceAll(text, []byte(`"P`), []byte(`"\u0050`))
	}
	return text
}

func TestDecoding(t *testing.T) {
	eachType(t, func(t *testing.T, value func(uint64) pair) {
		sound := 0
		for seed := range uint64(rounds) {
			text := document(t, value(seed), seed)
			into := value(seed % 2 * (seed + rounds))
			wantErr := easyjson.Unmarshal(text, into.old.(easyjson.Unmarshaler))
			gotErr := compat.Unmarshal(text, into.new.(compat.Unmarshaler))
			if (wantErr == nil) != (gotErr == nil) {
				t.Fatalf("seed %d: %s\nerror %v, want %v", seed, text, gotErr, wantErr)
			}
			if wantErr != nil {
				continue
			}
			sound++
			if want, got := dump(into.old), dump(into.new); got != want {
				t.Fatalf("seed %d: %s\n got %s\nwant %s", seed, text, got, want)
			}
		}
		if sound < rounds/5 {
			t.Errorf("only %d documents were read", sound)
		}
	})
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		into  pair
		input string
	}{
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"I":"x"}`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"I8":300}`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"U":1.5}`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"S":12}`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"B":"true"}`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"I":1} x`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"I":`},
		{pair{new(original.Scalars), new(migrated.Scalars)}, ``},
		{pair{new(original.Scalars), new(migrated.Scalars)}, `[7]`},
		{pair{new(original.Quoted), new(migrated.Quoted)}, `{"I":7}`},
		{pair{new(original.Quoted), new(migrated.Quoted)}, `{"I":"x"}`},
		{pair{new(original.Containers), new(migrated.Containers)}, `{"Ints":1}`},
		{pair{new(original.Containers), new(migrated.Containers)}, `{"Bytes":1}`},
		{pair{new(original.Maps), new(migrated.Maps)}, `{"ByInt":{"x":{}}}`},
		{pair{new(original.Methods), new(migrated.Methods)}, `{"Colour":"red"}`},
		{pair{new(original.Methods), new(migrated.Methods)}, `{"Colour":1}`},
		{pair{new(original.Methods), new(migrated.Methods)}, `{"Name":1}`},
		{pair{new(original.Methods), new(migrated.Methods)}, `{"Cents":"x"}`},
		{pair{new(original.Options), new(migrated.Options)}, `{}`},
		{pair{new(original.Strict), new(migrated.Strict)}, `{"Plain":{"zz":1}}`},
	} {
		want := easyjson.Unmarshal([]byte(c.input), c.into.old.(easyjson.Unmarshaler))
		got := compat.Unmarshal([]byte(c.input), c.into.new.(compat.Unmarshaler))
		if want == nil || fmt.Sprintf("%T %[1]v", got) != fmt.Sprintf("%T %[1]v", want) {
			t.Errorf("%s: %T %[2]v, want %T %[3]v", c.input, got, want)
		}
	}
}

func TestMultipleErrors(t *testing.T) {
	for _, c := range []struct {
		into  pair
		input string
	}{
		{pair{new(original.Scalars), new(migrated.Scalars)}, `{"I":"x","S":[1],"I16":5,"U":1.5,"B":{}}`},
		{pair{new(original.Methods), new(migrated.Methods)}, `{"Name":"Ta","Int":"x","Boxed":["box",{"Name":1,"Next":{"Name":"b"}}],"Text":2}`},
		{pair{new(original.Embeds), new(migrated.Embeds)}, `{"Z":true,"point":[1],"A":3}`},
	} {
		want := reallexer.Lexer{Data: []byte(c.input), UseMultipleErrors: true}
		got := jlexer.Lexer{Data: []byte(c.input), UseMultipleErrors: true}
		c.into.old.(easyjson.Unmarshaler).UnmarshalEasyJSON(&want)
		c.into.new.(compat.Unmarshaler).UnmarshalEasyJSON(&got)
		wantText := fmt.Sprint(want.Error(), want.GetNonFatalErrors(), dump(c.into.old))
		if gotText := fmt.Sprint(got.Error(), got.GetNonFatalErrors(), dump(c.into.new)); gotText != wantText {
			t.Errorf("%s:\n got %s\nwant %s", c.input, gotText, wantText)
		}
	}
}
