package json_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture"
	"github.com/kiln/kiln/json"
)

func TestMaxDepthOnDecoding(t *testing.T) {
	for limit, most := range map[int]int{3: 3, 0: 10_000} {
		onBothPaths(t, json.Options{Limits: kiln.Limits{MaxDepth: limit}}, func(t *testing.T, o json.Options) {
			inField := func(key string, depth int) []byte {
				return []byte(`{"` + key + `":` + string(nested("[", "", "]", depth-1)) + "}")
			}
			for name, decode := range map[string]func(depth int) error{
				"slices":   func(depth int) error { return o.Unmarshal(nested("[", "", "]", depth), new(fixture.NestedList)) },
				"maps":     func(depth int) error { return o.Unmarshal(nested(`{"":`, "{}", "}", depth-1), new(fixture.NestedMap)) },
				"structs":  func(depth int) error { return o.Unmarshal(nested(`{"Next":`, "null", "}", depth), new(fixture.Linked)) },
				"any":      func(depth int) error { return o.Unmarshal(inField("V", depth), new(fixture.Holder)) },
				"skipped":  func(depth int) error { return o.Unmarshal(inField("x", depth), new(fixture.Record)) },
				"raw":      func(depth int) error { return o.Unmarshal(inField("Raw", depth), new(fixture.Raws)) },
				"not zero": func(depth int) error { return o.Unmarshal(inField("x", depth), &fixture.Record{N: 1}) },
				"stream":   func(depth int) error { return o.NewDecoder(bytes.NewReader(inField("x", depth))).Decode(new(any)) },
				"tokens":   func(depth int) error { return readTokens(o.NewDecoder(bytes.NewReader(inField("x", depth)))) },
			} {
				if err := decode(most); err != nil {
					t.Errorf("%s at depth %d: %v", name, most, err)
				}
				if own := expectError(t, decode(most+1), kiln.KindLimit, "Limits.MaxDepth"); len(own.Error()) > 500 {
					t.Errorf("%s: the message has %d bytes", name, len(own.Error()))
				}
			}
		})
	}
}

func readTokens(d *json.Decoder) error {
	for {
		if _, err := d.Token(); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func TestMaxDepthOnEncoding(t *testing.T) {
	for limit, most := range map[int]int{3: 3, 0: 10_000} {
		onBothPaths(t, json.Options{Limits: kiln.Limits{MaxDepth: limit}}, func(t *testing.T, o json.Options) {
			for _, deepen := range []func(any) any{
				func(v any) any { return []any{v} },
				func(v any) any { return map[string]any{"": v} },
				func(v any) any { return &fixture.Holder{V: v} },
			} {
				var v any = json.RawMessage("[[]]") // a method's output counts too
				for range most - 2 {
					v = deepen(v)
				}
				marshal(t, o, v)
				expectError(t, marshalError(o, deepen(v)), kiln.KindLimit, "Limits.MaxDepth")
			}
		})
	}
}

func TestGreatestMaxDepthFitsTheStack(t *testing.T) {
	const depth = 100_000
	onBothPaths(t, json.Options{Limits: kiln.Limits{MaxDepth: depth}}, func(t *testing.T, o json.Options) {
		input := string(nested(`{"V":`, "null", "}", depth))
		expectJSON(t, o, unmarshal[fixture.Holder](t, o, input), input)
		cycle := fixture.NestedMap{}
		cycle[""] = cycle
		expectError(t, marshalError(o, cycle), kiln.KindLimit, "cycle")
	})
}

func TestCyclesAreErrors(t *testing.T) {
	linked, holder, loop := new(fixture.Linked), new(fixture.Holder), new(fixture.Endless)
	linked.Next, holder.V, loop.Loop = linked, holder, &loop.Loop
	// With two branches, an encoder that went on after the first error would never finish.
	list, table, anys := make(fixture.NestedList, 2), fixture.NestedMap{}, make([]any, 2)
	list[0], list[1], table["a"], table["b"], anys[0], anys[1] = list, list, table, table, anys, anys
	var self any
	self = &self

	onBothPaths(t, json.Options{}, func(t *testing.T, o json.Options) {
		for _, v := range []any{linked, holder, loop, list, table, anys, self} {
			err := marshalError(o, v)
			expectError(t, err, kiln.KindLimit, "cycle")
			if !isType[*json.UnsupportedValueError](err) {
				t.Errorf("%T: got a %T", v, err)
			}
			expectJSON(t, o, fixture.List{1}, "[1]")
		}
	})
}

func isType[E error](err error) bool {
	_, ok := err.(E)
	return ok
}

func TestMaxBytes(t *testing.T) {
	const input = `{"N":1,"S":"abc"}`
	onBothPaths(t, json.Options{Limits: kiln.Limits{MaxBytes: int64(len(input))}}, func(t *testing.T, o json.Options) {
		unmarshal[fixture.Record](t, o, input)
		var got fixture.Record
		expectError(t, o.Unmarshal([]byte(`{"N":1,"S":"abcd"}`), &got), kiln.KindLimit, "Limits.MaxBytes (17)")
		expectValue(t, got, fixture.Record{})
	})
}

func TestMaxBytesBoundsEachValueOfAStream(t *testing.T) {
	o := json.Options{Limits: kiln.Limits{MaxBytes: 5}}
	for _, size := range []int{1, 4, 1000} {
		d := o.NewDecoder(inPieces([]byte(`12345          "abc" [1,2]`+"\n123456"), func() int { return size }))
		for range 3 {
			if err := d.Decode(new(any)); err != nil {
				t.Fatalf("reads of %d: %v", size, err)
			}
		}
		if own := expectError(t, d.Decode(new(any)), kiln.KindLimit, "Limits.MaxBytes"); own.Line != 2 {
			t.Errorf("reads of %d: %v, want line 2", size, own)
		}
	}
}

// letters is a reader that counts what it gives, and fails long after any limit should have struck.
type letters struct{ given int }

func (l *letters) Read(p []byte) (int, error) {
	l.given += len(p)
	if l.given > 10<<20 {
		return 0, errors.New("read too far")
	}
	return copy(p, bytes.Repeat([]byte{'a'}, len(p))), nil
}

func TestMaxBytesStopsReading(t *testing.T) {
	var endless letters
	d := json.Options{Limits: kiln.Limits{MaxBytes: 100_000}}.NewDecoder(io.MultiReader(strings.NewReader(`"`), &endless))
	expectError(t, d.Decode(new(string)), kiln.KindLimit, "Limits.MaxBytes")
	if endless.given > 300_000 {
		t.Errorf("read %d bytes", endless.given)
	}
}

func TestMaxMemory(t *testing.T) {
	list := func(item string, n int) string { return strings.Repeat(item+",", n-1) + item }
	onBothPaths(t, json.Options{Limits: kiln.Limits{MaxMemory: 800}}, func(t *testing.T, o json.Options) {
		for range 2 { // each call has the whole allowance
			unmarshal[fixture.Slices](t, o, `{"Longs":[`+list("0", 100)+`]}`)
		}
		for _, c := range []struct {
			input string
			into  any
		}{
			{`{"Longs":[` + list("0", 101) + `]}`, new(fixture.Slices)},
			{`{"Longs":[` + list("0", 101) + `]}`, &fixture.Slices{Longs: make([]int64, 1)}},
			{`{"items":[` + list("{}", 50) + `]}`, new(fixture.Order)},
			{string(nested(`{"parent":`, "{}", "}", 50)), new(fixture.Order)},
			{`{"labels":{` + list(`"":""`, 100) + `}}`, new(fixture.Order)},
			{`{"Int":{` + list(`"1":""`, 100) + `}}`, new(fixture.IntegerMaps)},
			{`{"V":[` + list("0", 200) + `]}`, new(fixture.Holder)},
			{`{"Plain":"` + strings.Repeat("AAAA", 300) + `"}`, new(fixture.Bytes)},
		} {
			expectError(t, o.Unmarshal([]byte(c.input), c.into), kiln.KindLimit, "Limits.MaxMemory (800 bytes)")
		}
	})
}
