package json_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/kiln/kiln/json"
)

func FuzzTypedDecode(f *testing.F) {
	for n, typ := range allTypes {
		f.Add(newMutator(uint64(n)).input(json.Options{}, typ), uint8(n), uint64(n))
	}
	f.Fuzz(func(t *testing.T, input []byte, which uint8, seed uint64) {
		typ := allTypes[int(which)%len(allTypes)]
		checkDecodeAsStandard(t, input, zeroOf(typ))
		checkDecodeAsStandard(t, input, prefilled(typ, seed))
		checkDecode(t, newMutator(seed).options(), input, zeroOf(typ))
	})
}

func addDocuments(f *testing.F, more ...any) {
	for _, input := range []string{
		`{"a":[1,-2.5e+3,true,null],"\u00e9\ud83d\ude00":{"":"<\n>"}}`, " [\n\t{} , [ ] ] ", `"a" 1 false{}`, "\ufeff[1,]", "\"\xff\u2028", `1e999`,
	} {
		f.Add(append([]any{[]byte(input)}, more...)...)
	}
}

func FuzzAny(f *testing.F) {
	addDocuments(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		checkDecodeAsStandard(t, input, zeroOf(reflect.TypeFor[any]()))
		checkDecodeAsStandard(t, append(bytes.Repeat([]byte{' '}, 1024), input...), zeroOf(reflect.TypeFor[any]()))
		checkText(t, input)
	})
}

func FuzzRoundTrip(f *testing.F) {
	addDocuments(f)
	f.Fuzz(func(t *testing.T, input []byte) {
		checkEncodeAsStandard(t, json.Options{}, map[string]any{string(input): string(input)})
		checkEncodeAsStandard(t, json.Options{Indent: " "}, json.RawMessage(input))
		var v any
		if json.Unmarshal(input, &v) == nil {
			checkEncodeAsStandard(t, json.Options{}, v)
			expectValue(t, *unmarshal[any](t, json.Options{}, marshal(t, json.Options{}, v)), v)
		}
	})
}

func FuzzStream(f *testing.F) {
	addDocuments(f, uint64(1))
	f.Fuzz(func(t *testing.T, input []byte, seed uint64) {
		checkStream(t, input, streamTypes[seed%uint64(len(streamTypes))], seed)
	})
}
