package jlexer

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fuzzing"
)

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for input, want := range map[string]string{
		`[1,]`:                      "trailing comma near offset 3 of ']'",
		`{"a" 1}`:                   `invalid character '1' looking for ':' near offset 5`,
		`[01]`:                      "syntax error: invalid character '1'",
		"[\"a\nb\"]":                "must be escaped",
		`['a']`:                     "not single quotes",
		`{1:2}`:                     "expected string near offset 2 of '1'",
		`1 x`:                       "invalid character 'x' after top-level value near offset 2 of 'x'",
		`[1`:                        "EOF",
		strings.Repeat("[", 20_000): "MaxDepth",
	} {
		l := Lexer{Data: []byte(input)}
		l.Interface()
		l.Consumed()
		if l.Ok() || !strings.Contains(l.Error().Error(), want) {
			t.Errorf("%.20s: error %v, want %s", input, l.Error(), want)
		}
	}
}

func TestMultipleErrors(t *testing.T) {
	l := Lexer{Data: []byte(`[[1], "a", [2, {"b":3}, 300, 4]]`), UseMultipleErrors: true}
	var got [][]int8
	for l.Delim('['); !l.IsDelim(']'); l.WantComma() {
		var row []int8
		for l.Delim('['); !l.IsDelim(']'); l.WantComma() {
			row = append(row, l.Int8())
		}
		l.Delim(']')
		got = append(got, row)
	}
	var errs []string
	for _, err := range l.GetNonFatalErrors() {
		errs = append(errs, fmt.Sprint(err.Offset, " ", err.Data))
	}
	if text := fmt.Sprint(got, errs, l.Error()); text != `[[1] [] [2 0 127 4]] [6 "a" 15 {"b":3} 24 300] <nil>` {
		t.Errorf("got %s", text)
	}
}

func TestOnlyUnsafeResultsShareTheInput(t *testing.T) {
	l := Lexer{Data: []byte(`"a" "b" 12 "AQI=" 1.5`)}
	got := []any{l.String(), l.StringIntern(), l.JsonNumber(), l.Bytes(), l.Int()}
	clear(l.Data)
	if text := fmt.Sprint(got, l.Error().(*LexerError).Data); text != "[a b 12 [1 2] 0]1.5" {
		t.Errorf("got %q", text)
	}
}

func FuzzAgainstStandard(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null,"x\n\ud800"],"b":{}}`, "\ufeff [] ", `[1 2]`, `{"a":}`, "\"\xff\"", `1e999`, `]`,
		`{"text of more than sixty-four bytes, which is read by vectors: é語":["\"]}\u00e9",-65.613616999999977,{"a":[[]]}]}`} {
		f.Add(seed)
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, input string) {
		w.Decode(t, []byte(input), reflect.TypeFor[any](), func(data []byte, _ any) error {
			reading, skipping := Lexer{Data: data}, Lexer{Data: data}
			reading.Interface()
			skipping.SkipRecursive()
			return nil
		})
		var want any
		plain := []byte(strings.TrimPrefix(input, "\ufeff"))
		err := json.Unmarshal(plain, &want)
		l := Lexer{Data: []byte(input)}
		got := l.Interface()
		l.Consumed()
		if l.Ok() != (err == nil) || l.Ok() && !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v, %v", got, l.Error(), want, err)
		}
		l = Lexer{Data: []byte(input)}
		l.SkipRecursive()
		l.Consumed()
		if l.Ok() != json.Valid(plain) {
			t.Errorf("skipping gives the error %v", l.Error())
		}
	})
}
