//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"

	"github.com/kiln/kiln/internal/format/json/syntax"
)

var (
	token = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?|[\[{]|[-\w.+]+`)

	oddValues = []string{
		`null`, `null`, `null`, `true`, `false`, `0`, `-0`, `1`, `-1`, `1.0`, `1e2`, `300`, `1e39`, `1e999`, `18446744073709551616`,
		`""`, `"1"`, `"01"`, `"+1"`, `"-0"`, `"1.5"`, `"null"`, `"\u0031"`, `"NaN"`, `"AQID"`, `"AQ\nID"`, `"AQ=="`, `"\ud800"`, "\"\xff\"",
		`"2024-02-29T01:02:03Z"`, `"2024-02-29T1:02:03Z"`, `"2024-01-01T01:02:03,5Z"`, `"2024-01-01T01:02:03+24:00"`, `"2024-01-01T01:02:03\u005a"`,
		`[]`, `{}`, `[1]`, `[1,2]`, `[null,null,null]`, `{"a":1}`, `{"A":"x"}`, `{"0":{},"-0":{}}`, `{"a":{"b":1},"a":{"c":2}}`, `{"a":1,"\u0061":"b"}`,
	}
	oddKeys = []string{`"a"`, `"A"`, `"0"`, `"-0"`, `"01"`, `"+1"`, `"1.0"`, `"256"`, `""`, `"twinkey"`, `"kΣ"`, `"\u0061"`, `"\udc00"`, "\"\xfe\""}
)

type mutator struct{ *rand.Rand }

func pick[T any](m mutator, choices []T) T { return choices[m.IntN(len(choices))] }

// mutate makes a few changes to compact JSON. Most leave it well formed.
func (m mutator) mutate(text []byte) []byte {
	for range m.IntN(3) {
		text = m.change(text)
	}
	switch at := m.IntN(len(text)); m.IntN(16) {
	case 0:
		return text[:at]
	case 1:
		return slices.Concat(text[:at], []byte{pick(m, []byte(`,:"{}[]x\ `))}, text[at+m.IntN(2):])
	case 2:
		return append(text, pick(m, []string{" ", "1", ",", "\n\n"})...)
	case 3, 4:
		if syntax.Valid(text, 100) {
			return syntax.AppendIndent(nil, text, "", " ")
		}
	}
	return text
}

func (m mutator) change(text []byte) []byte {
	span := pick(m, token.FindAllIndex(text, -1))
	start, end := span[0], span[1]
	replace := func(end int, with ...[]byte) []byte {
		return slices.Concat(text[:start], slices.Concat(with...), text[end:])
	}
	if text[end-1] != ':' {
		return replace(syntax.SkipValue(text, start, 100), []byte(pick(m, oddValues)))
	}
	key, member := text[start:end], text[start:syntax.SkipValue(text, end, 100)]
	switch m.IntN(6) {
	case 0:
		return replace(start, member, []byte(","))
	case 1:
		return replace(start, key, []byte(pick(m, oddValues)+","))
	case 2:
		return replace(start, []byte(pick(m, oddKeys)+":"+pick(m, oddValues)+","))
	case 3:
		return replace(end, []byte(pick(m, oddKeys)+":"))
	case 4:
		return replace(start, []byte(`"_`), member[1:], []byte(","))
	}
	if bytes.ContainsRune(key, '\\') {
		return text
	}
	return replace(end, bytes.ToUpper(bytes.ReplaceAll(key, []byte("_"), []byte("-"))))
}
