package json_test

import (
	"bytes"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

// emptyPools relies on a sync.Pool dropping what has lain unused through two collections.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

// liveBytes collects once, so that what the pools hold still counts.
func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// scribble overwrites the spare capacity of every slice in v, and the elements too if all is set.
func scribble(v reflect.Value, all bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		scribble(v.Elem(), all)
	case reflect.Map:
		for _, value := range v.Seq2() {
			scribble(value, all)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				scribble(value, all)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			scribble(v.Index(i), all)
		}
		if v.Kind() == reflect.Slice {
			v.Slice(v.Len(), v.Cap()).Clear()
			if all {
				v.Clear()
			}
		}
	}
}

var containerTypes = []reflect.Type{
	reflect.TypeFor[fixture.Slices](), reflect.TypeFor[fixture.Bytes](), reflect.TypeFor[fixture.StringMaps](),
	reflect.TypeFor[fixture.Tree](), reflect.TypeFor[fixture.NestedList](), reflect.TypeFor[[]fixture.Order](),
	reflect.TypeFor[fixture.Raws](), reflect.TypeFor[fixture.Numbers](), reflect.TypeFor[[]any](),
}

func TestDecodedValuesAreIndependent(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		forSeeds(t, containerTypes, 30, func(t *testing.T, typ reflect.Type, seed uint64) {
			m := newMutator(seed)
			decode := func() any {
				v := zeroOf(typ)()
				_ = o.Unmarshal(m.input(o, typ), v) // a failed call must leave nothing behind either
				return v
			}
			first := decode()
			want := dump(first)
			scribble(reflect.ValueOf(first), false)
			if dump(first) != want {
				t.Errorf("appending to a slice changes another %s", difference(dump(first), want))
			}
			scribble(reflect.ValueOf(decode()), true)
			if dump(first) != want {
				t.Errorf("a later call changes the value %s", difference(dump(first), want))
			}
		})
	})
}

func TestRecordsOutliveTheDecodersBuffer(t *testing.T) {
	type kept struct {
		Record fixture.Record
		Raw    json.RawMessage
		Number json.Number
	}
	var input bytes.Buffer
	var want, got []kept
	for n := range 300 {
		digits := "1" + strings.Repeat(string(rune('0'+n%10)), n*7)
		want = append(want, kept{fixture.Record{S: digits}, json.RawMessage(digits), json.Number(digits)})
		input.WriteString(marshal(t, json.Options{}, want[n]))
	}
	for d := json.NewDecoder(&input); d.More(); {
		got = append(got, kept{})
		if err := d.Decode(&got[len(got)-1]); err != nil {
			t.Fatal(err)
		}
	}
	expectValue(t, got, want)
}

func TestCallsShareNoBlock(t *testing.T) {
	input := `{"Nested":[` + strings.Repeat("[1,2,3,4],", 20) + `[1,2,3,4]]}` + strings.Repeat(" ", 2000)
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		first := weak.Make(&unmarshal[fixture.Slices](t, o, input).Nested[20][0])
		second := unmarshal[fixture.Slices](t, o, input)
		runtime.GC()
		if first.Value() != nil {
			t.Error("a later result, or the pool, keeps a slice alive")
		}
		runtime.KeepAlive(second)
	})
}

func TestAKeptPartHoldsOneBlockAtMost(t *testing.T) {
	const calls, block, noise = 50, 4 << 10, 16 << 10
	aString := func(v *fixture.Slices) any { return v.Strings[1] }
	aSlice := func(v *fixture.Slices) any { return v.Nested[len(v.Nested)-1] }
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, c := range []struct {
			input string
			part  func(*fixture.Slices) any
			most  int64
		}{
			{`{"Strings":[` + strings.Repeat(`"twenty bytes of text",`, 2000) + `"a"]}`, aString, block},
			{`{"Strings":["a","b"]}`, aString, 128},
			{`{"Nested":[` + strings.Repeat(`[1,2,3],`, 2000) + `[1]]}`, aSlice, block},
			{`{"Nested":[[1],[2]]}`, aSlice, 128},
		} {
			kept := make([]any, calls)
			unmarshal[fixture.Slices](t, o, c.input)
			emptyPools()
			before := liveBytes()
			for n := range kept {
				kept[n] = c.part(unmarshal[fixture.Slices](t, o, c.input))
			}
			emptyPools()
			if grown := liveBytes() - before; grown > calls*c.most+noise {
				t.Errorf("a %T from %d bytes of input keeps %d bytes alive", kept[0], len(c.input), grown/calls)
			}
			runtime.KeepAlive(kept)
		}
	})
}

func TestPoolsKeepNoValues(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		written := &fixture.Record{N: 1}
		marshal(t, o, fixture.StringMaps{Pointers: map[string]*fixture.Record{"a": written}})
		input := []byte(`{"Pointers":{"a":{}}}` + strings.Repeat(" ", 2000))
		read := new(fixture.StringMaps)
		if err := o.Unmarshal(input, read); err != nil {
			t.Fatal(err)
		}
		weakWritten, weakRead, weakInput := weak.Make(written), weak.Make(read.Pointers["a"]), weak.Make(&input[0])
		runtime.GC()
		if weakWritten.Value() != nil || weakRead.Value() != nil || weakInput.Value() != nil {
			t.Errorf("still alive: the encoded value %p, the decoded value %p, the input %p", weakWritten.Value(), weakRead.Value(), weakInput.Value())
		}
	})
}

func TestPoolsDropHugeBuffers(t *testing.T) {
	const huge = 12 << 20
	text := `"` + strings.Repeat("a", huge) + `"`
	numbers := `{"Points":[` + strings.Repeat("[],", huge/16) + `[]]}`
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for name, call := range map[string]func(){
			"output": func() { marshal(t, o, text) },
			"string": func() { unmarshal[string](t, o, text) },
			"slice":  func() { unmarshal[fixture.Slices](t, o, numbers) },
		} {
			emptyPools()
			before := liveBytes()
			call()
			if grown := liveBytes() - before; grown > huge/2 {
				t.Errorf("%s: %d bytes are kept", name, grown)
			}
		}
	})
}

func TestUnmarshalerMayPointIntoItself(t *testing.T) {
	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		slices := unmarshal[fixture.Inlines](t, o, `{"Slice":[1,2,3],"Structs":[{"Array":[4]},{"Array":[5]}]}`)
		maps := unmarshal[fixture.InlineMaps](t, o, `{"Strings":{"a":6,"b":7},"Integers":{"1":8,"2":9}}`)
		unmarshal[fixture.Inlines](t, o, `{"Slice":[0,0,0],"Structs":[{"Array":[0]},{"Array":[0]}]}`)
		var got []byte
		for _, in := range append(slices.Slice, slices.Structs[0].Array[0], slices.Structs[1].Array[0],
			maps.Strings["a"], maps.Strings["b"], maps.Integers[1], maps.Integers[2]) {
			got = append(got, in.Text...)
		}
		expectValue(t, string(got), "123456789")
	})
}

// appender writes past the text that it is given.
type appender struct{}

func (*appender) UnmarshalJSON(data []byte) error {
	copy(data[len(data):cap(data)], "####")
	return nil
}

func TestUnmarshalerCannotAppendToTheInput(t *testing.T) {
	input := []byte(`[1,2,3]`)
	if err := json.Unmarshal(input, new([]appender)); err != nil || string(input) != `[1,2,3]` {
		t.Errorf("the input became %s, %v", input, err)
	}
}
