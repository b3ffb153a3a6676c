package test_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/fuzzing"
)

// fuzzedFormat takes a format from the high byte of a number, and options from its low bits.
func fuzzedFormat(choice uint16) format {
	has := func(bit int) bool { return choice>>bit&1 != 0 }
	return format{
		name: formatNames[int(choice>>8)%len(formatNames)], canonical: true,
		toArray: has(0), restyled: has(1), strict: has(2), zeroCopy: has(3), shareBlocks: has(4),
	}
}

// FuzzFeatures holds generated code against the engine on what no other library
// has: unions, Opt, required fields, defaults, unknown members, formats and kiln.Marshaler.
func FuzzFeatures(f *testing.F) {
	for name := range formatNames {
		for n, typ := range features.Types {
			choice := uint16(name<<8 | n%4)
			if data, err := fuzzedFormat(choice).options().Marshal(random(typ, uint64(n))); err == nil {
				f.Add(data, uint8(n), choice, false)
			}
		}
	}
	drawing := uint8(slices.Index(features.Types, reflect.TypeFor[features.Drawing]()))
	f.Add([]byte(`{"main":{"shapes":[{"shapes":[{"radius":1,"type":"circle"}],"type":"group"},{"text":"`+
		string(bytes.Repeat([]byte("long "), 30))+`","type":"label"},{"k":"v","type":"custom"}],"type":"group"}}`), drawing, uint16(0), false)

	w := fuzzing.NewWatcher(f)
	f.Fuzz(func(t *testing.T, data []byte, which uint8, choice uint16, prefilled bool) {
		typ, in := features.Types[int(which)%len(features.Types)], fuzzedFormat(choice)
		if in.isJSON() && len(data)%2 == 0 { // a long input is read in place
			data = slices.Concat(bytes.Repeat([]byte{' '}, 1024), data)
		}
		var outcomes [2]string
		for path, in := range []format{in, in.reflecting()} {
			w.Decode(t, data, typ, in.options().Unmarshal)
			v := reflect.New(typ).Interface()
			if prefilled {
				v = random(typ, uint64(choice))
			}
			before := dump(v)
			err := in.options().Unmarshal(data, v)
			if kindOf(err) == kiln.KindSyntax && dump(v) != before {
				t.Fatalf("%+v: %q is malformed, but changed %s into %s", in, data, before, dump(v))
			}
			output, outputErr := in.options().Marshal(v)
			outcomes[path] = dump(v) + ", " + dumpError(err)
			if outputErr == nil {
				outcomes[path] += ", written as " + string(output)
			}
		}
		if outcomes[0] != outcomes[1] {
			t.Fatalf("%+v: %q into %v\ngenerated %q\n   engine %q", in, data, typ, outcomes[0], outcomes[1])
		}
		fuzzing.Record(t, outcomes[0])
	})
}
