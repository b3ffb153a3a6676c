package json_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/test/fuzzing"
	"github.com/kiln/kiln/json"
)

// bothLengths returns an input as it is and after spaces, since a long input is read in
// place and a short one from a padded copy. Spaces in the seeds would only waste the fuzzer's changes.
func bothLengths(input []byte) [][]byte {
	return [][]byte{input, slices.Concat(bytes.Repeat([]byte{' '}, 1024), input)}
}

// fuzzDecode holds both paths against encoding/json, and then writes what they have read.
func fuzzDecode(t *testing.T, w fuzzing.Watcher, input []byte, typ reflect.Type) {
	for _, input := range bothLengths(input) {
		w.Decode(t, input, typ, json.Unmarshal)
		checkDecodeAsStandard(t, input, zeroOf(typ))
	}
	w.Decode(t, input, typ, reflecting(json.Options{}).Unmarshal)
	v := zeroOf(typ)()
	err := json.Unmarshal(input, v)
	checkEncodeAsStandard(t, json.Options{}, v)
	fuzzing.Record(t, dump(v), describe(err))
}

func FuzzTypedDecode(f *testing.F) {
	for n, typ := range allTypes {
		seed := uint64(n)
		f.Add(newMutator(seed).document(json.Options{}, typ).render(nil, func() string { return "" }), uint8(n), seed)
		f.Add(bytes.Trim(newMutator(seed+1).input(json.Options{}, typ), " "), uint8(n), seed+1)
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, input []byte, which uint8, seed uint64) {
		typ := allTypes[int(which)%len(allTypes)]
		fuzzDecode(t, w, input, typ)
		input = bothLengths(input)[seed%2]
		checkDecodeAsStandard(t, input, prefilled(typ, seed))
		checkDecode(t, newMutator(seed).options(), input, zeroOf(typ))
	})
}

func addDocuments(f *testing.F, more ...any) {
	for _, input := range []string{
		`{"a":[1,-2.5e+3,true,null],"\u00e9\ud83d\ude00":{"":"<\n>"}}`, " [\n\t{} , [ ] ] ", `"a" 1 false{}`, "\ufeff[1,]", "\"\xff\u2028", `1e999`,
		`["plain text that is longer than two vectors of thirty-two bytes each, and then some","日本語のテキストは一文字が三バイトになります \"\\\u00e9 <b>&amp;</b>"]`,
		`[0,12,-345,6789012,1234567890123456789,0.000001234,-65.613616999999977,1.7976931348623157e308]`,
		`{"id":1,"unknown":{"a":[{"b":"]}\"[{"},[[],{}],"a skipped value of more than sixty-four bytes"]},"items":[{"name":"n","price":1.5,"tags":["a","b"]}]}`,
		strings.Repeat("7", 600),
	} {
		f.Add(append([]any{[]byte(input)}, more...)...)
	}
}

func FuzzAny(f *testing.F) {
	addDocuments(f)
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		fuzzDecode(t, w, input, reflect.TypeFor[any]())
		checkText(t, input)
	})
}

func FuzzRoundTrip(f *testing.F) {
	addDocuments(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, o := range []json.Options{{}, {NoEscapeHTML: true}} {
			checkEncodeAsStandard(t, o, map[string]any{string(input): string(input)})
			checkEncodeAsStandard(t, o, json.RawMessage(input))
		}
		checkEncodeAsStandard(t, json.Options{Indent: " "}, json.RawMessage(input))
		// Many keys are sorted by their words, so these share their starts and differ in length.
		keys := map[string]int{}
		for n := range min(len(input), 100) {
			keys[string(input[:n])], keys[string(input[:n/2])+string(input[n:min(len(input), n+9)])] = n, n
		}
		checkEncodeAsStandard(t, json.Options{}, keys)
		var v any
		if json.Unmarshal(input, &v) == nil {
			checkEncodeAsStandard(t, json.Options{}, v)
			expectValue(t, *unmarshal[any](t, json.Options{}, marshal(t, json.Options{}, v)), v)
		}
	})
}

func FuzzStream(f *testing.F) {
	for n, typ := range streamTypes {
		addDocuments(f, uint64(n))
		m := newMutator(uint64(n))
		f.Add(slices.Concat(m.layOut(m.document(json.Options{}, typ)), m.layOut(m.document(json.Options{}, typ))), uint64(n))
	}
	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, input []byte, seed uint64) {
		typ := streamTypes[seed%uint64(len(streamTypes))]
		w.Decode(t, input, typ, func(data []byte, v any) error { return json.NewDecoder(bytes.NewReader(data)).Decode(v) })
		checkStream(t, bothLengths(input)[seed/8%2], typ, seed)
	})
}
