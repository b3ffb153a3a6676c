package test_test

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/kiln/kiln"
	jsonengine "github.com/kiln/kiln/internal/format/json/engine"
	jsonwire "github.com/kiln/kiln/internal/format/json/wire"
	packengine "github.com/kiln/kiln/internal/format/pack/engine"
	packformat "github.com/kiln/kiln/internal/format/pack/format"
	packwire "github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/test/fixture/features"
	"github.com/kiln/kiln/internal/test/rounds"
	"github.com/kiln/kiln/internal/tool/randval"
)

var flatTypes = []reflect.Type{reflect.TypeFor[features.Flat](), reflect.TypeFor[features.SparseFlat](), reflect.TypeFor[features.FlatRow]()}

func flatValue(typ reflect.Type, seed uint64) any {
	f := randval.New(seed)
	f.Size, f.Typical, f.Hostile = int(seed%6), seed%3 == 0, seed%7 == 0
	pointer := reflect.New(typ).Interface()
	f.Fill(pointer)
	return pointer
}

// checkFlatReading compares generated code, which tries its small function first, with the engine, which has none.
func checkFlatReading(t *testing.T, f format, typ reflect.Type, data []byte) {
	t.Helper()
	got, want := reflect.New(typ).Interface(), reflect.New(typ).Interface()
	input := bytes.Clone(data)
	gotErr, wantErr := f.options().Unmarshal(input, got), f.reflecting().options().Unmarshal(data, want)
	clear(input)
	if dump(got) != dump(want) || dumpError(gotErr) != dumpError(wantErr) {
		t.Fatalf("%+v: %q\ngenerated %s, %s\n   engine %s, %s", f, data, dump(got), dumpError(gotErr), dump(want), dumpError(wantErr))
	}
}

func checkFlatWriting(t *testing.T, f format, v any) []byte {
	t.Helper()
	got, gotErr := f.options().Append([]byte("before"), v)
	want, wantErr := f.reflecting().options().Append([]byte("before"), v)
	if !bytes.Equal(got, want) || dumpError(gotErr) != dumpError(wantErr) {
		t.Fatalf("%+v: %s\ngenerated %q, %s\n   engine %q, %s", f, dump(v), got, dumpError(gotErr), want, dumpError(wantErr))
	}
	return want[len("before"):]
}

func TestSmallFunctionsAgreeWithTheEngine(t *testing.T) {
	for _, name := range formatNames {
		for seed := range rounds.Of(uint64(900)) {
			r := rand.New(rand.NewPCG(seed, 1))
			f, typ := format{name: name, toArray: r.IntN(3) == 0, strict: r.IntN(3) == 0}, flatTypes[r.IntN(len(flatTypes))]
			if r.IntN(10) == 0 {
				f.limits = kiln.Limits{MaxDepth: 1 + r.IntN(2), MaxMemory: 20 << r.IntN(9)}
			}
			data := checkFlatWriting(t, f, flatValue(typ, seed))
			checkFlatReading(t, f, typ, data)
			for range min(len(data), 6) {
				damaged, at := bytes.Clone(data), r.IntN(len(data))
				checkFlatReading(t, f, typ, damaged[:at])
				checkFlatReading(t, f, typ, append(damaged, data[at]))
				damaged[at] = []byte{0, data[at] + 1, data[at] - 1, data[r.IntN(len(data))], byte(r.Uint32())}[r.IntN(5)]
				checkFlatReading(t, f, typ, damaged)
			}
		}
	}
}

func TestSmallFunctionsAtEveryLength(t *testing.T) {
	for _, name := range formatNames {
		for n := range jsonwire.MaxSmall + 40 {
			for _, tail := range []string{"", "é", "\"", "\xff"} {
				text, f := string(bytes.Repeat([]byte{'x'}, n))+tail, format{name: name}
				checkFlatReading(t, f, flatTypes[2], checkFlatWriting(t, f, &features.FlatRow{S: text}))
				checkFlatReading(t, f, flatTypes[1], checkFlatWriting(t, f, &features.SparseFlat{Name: features.Caption(text), Words: []string{"", tail}}))
			}
		}
		checkFlatWriting(t, format{name: name}, (*features.Flat)(nil))
	}
}

func FuzzSmallFunctions(f *testing.F) {
	for n, name := range formatNames {
		for seed := range uint64(9) {
			data, _ := format{name: name}.options().Marshal(flatValue(flatTypes[seed/3], seed))
			f.Add(uint8(n), data)
		}
	}
	f.Fuzz(func(t *testing.T, n uint8, data []byte) {
		in := format{name: formatNames[int(n)%len(formatNames)]}
		for _, typ := range flatTypes {
			checkFlatReading(t, in, typ, data)
			v := reflect.New(typ).Interface()
			_ = in.options().Unmarshal(data, v) // whatever it holds then is worth writing
			checkFlatWriting(t, in, v)
		}
	})
}

// Were they to decline everything, no other test would notice.
func TestSmallFunctionsTakeUsualMessages(t *testing.T) {
	v := &features.Flat{On: true, I: -300, U8: 7, U: 1 << 40, F: 1.5, S: "text", Words: []string{"a", ""}, At: time.Unix(1_700_000_000, 5000).UTC()}
	check := func(name string, appendSmall func([]byte) ([]byte, bool), readSmall func([]byte, any) bool) {
		want := checkFlatWriting(t, format{name: name}, v)
		checkFlatReading(t, format{name: name}, flatTypes[0], want)
		buffer, ok := appendSmall(nil)
		if !ok || !bytes.Equal(buffer, want) {
			t.Errorf("%s: wrote %q, %v", name, buffer, ok)
		}
		got := new(features.Flat)
		if !readSmall(want, got) || dump(got) != dump(v) {
			t.Errorf("%s: read %s", name, dump(got))
		}
		if n := testing.AllocsPerRun(10, func() { appendSmall(buffer[:0]) }); n > 0 {
			t.Errorf("%s: writing makes %v allocations", name, n)
		}
		if n := testing.AllocsPerRun(10, func() { readSmall(want, got) }); n > 2 {
			t.Errorf("%s: reading makes %v allocations, not one for the text and one for the slice", name, n)
		}
	}

	inJSON, options := jsonengine.Default.TypeOf(v).Small().(*jsonwire.Small), (&jsonwire.EncodeOptions{MaxDepth: 2}).Small()
	check("json", func(dst []byte) ([]byte, bool) { return inJSON.Append(dst, options, v) },
		func(data []byte, p any) bool { return inJSON.Read(data, nil, p) })
	for _, f := range packformat.All {
		g, _ := packengine.For(f, kiln.Dialect{})
		packed, options := g.TypeOf(v).Small().(*packwire.Small), packwire.SmallOptionsFor(f)
		check(f.Name(), func(dst []byte) ([]byte, bool) { return packed.Append(dst, options, v) },
			func(data []byte, p any) bool { return packed.Read(data, options, p) })
	}
}
