package test_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

// reading returns a generated struct with a field that read decodes.
func reading(read func(*kiln.Reader)) *features.Scripted {
	return &features.Scripted{Script: features.Script{Read: func(r *kiln.Reader) error { read(r); return nil }}}
}

func TestPeek(t *testing.T) {
	values := []any{nil, true, int64(math.MinInt64), uint64(math.MaxInt64), uint64(math.MaxUint64), 1.5, "s", []int{}, struct{}{}, []byte{1}, time.Unix(1, 1)}
	inAllFormats(t, func(t *testing.T, f format) {
		want := []kiln.TokenKind{
			kiln.NullToken, kiln.BoolToken, kiln.IntToken, kiln.IntToken, kiln.UintToken, kiln.FloatToken,
			kiln.StringToken, kiln.ArrayToken, kiln.MapToken, kiln.BytesToken, kiln.OtherToken, kiln.NoToken, kiln.NoToken,
		}
		if f.isJSON() {
			want[9], want[10] = kiln.StringToken, kiln.StringToken
		}
		var got []kiln.TokenKind
		f.unmarshal(t, f.marshal(t, values), &reading(func(r *kiln.Reader) {
			for r.BeginArray(); r.More(); r.Skip() {
				got = append(got, r.Peek())
			}
			got = append(got, r.Peek())
			r.EndArray()
			got = append(got, r.Peek())
		}).Script)
		expectEqual(t, "tokens", got, want)
	})
}

func TestReaderTakesNullAsZero(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got []any
		f.unmarshal(t, f.input(t, `[null,null,null,null,null,null,null,1]`), &reading(func(r *kiln.Reader) {
			r.BeginArray()
			got = []any{r.Bool(), r.Int(), r.Uint(), r.Float(), r.Text(), r.Bytes()}
			r.BeginMap()
			got = append(got, r.More())
			r.EndMap()
			got = append(got, r.Null(), r.Float())
			r.EndArray()
		}).Script)
		expectEqual(t, "values", got, []any{false, int64(0), uint64(0), 0.0, "", []byte(nil), false, false, 1.0})
	})
}

func TestReaderTakesIntegerKeys(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.canonical = true
		var got []any
		f.unmarshal(t, f.marshal(t, map[int]bool{1: true, 2: true, 3: true}), &reading(func(r *kiln.Reader) {
			var third int8
			r.BeginMap()
			got = []any{r.Int(), r.Bool(), r.Uint(), r.Bool()}
			r.Value(&third)
			got = append(got, third)
			r.EndMap()
		}).Script)
		expectEqual(t, "keys", got, []any{int64(1), true, uint64(2), true, int8(3)})
	})
}

func TestWhatAReaderReturnsIsTheCallersToKeep(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got []any
		want := []any{"a\n", []byte("bb"), "c\n", []byte("dd")}
		data := f.marshal(t, want)
		f.recycle = true
		f.unmarshal(t, data, &reading(func(r *kiln.Reader) {
			r.BeginArray()
			got = []any{r.Text(), r.Bytes(), r.Text(), r.Bytes()}
			r.EndArray()
		}).Script)
		overwrite(data)
		expectEqual(t, "values", got, want)
	})
}

func TestReaderMismatchesHaveAPathAndSpareOtherFields(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for members, path := range map[string]string{
			`"start":"x"`: "start", `"start":{"a":1}`: "start", `"start":[1,"x"]`: "start[1]", `"start":[1.5,2]`: "start[0]",
			`"via":[[1,2],[[],2]]`: "via[1][0]", `"byName":{"k":[1,true]}`: "byName.k[1]",
			// Too short an array is a fault of the input, not of the method.
			`"start":[1]`: "start",
		} {
			var got features.Route
			expectError(t, f.decode(t, `{`+members+`,"length":3}`, &got), kiln.KindTypeMismatch, path, "")
			if got.Length != 3 {
				t.Errorf("after %s the length is not decoded", members)
			}
		}
		expectError(t, f.decode(t, `{"route":{"start":[1,"x"]}}`, new(features.Envelope)), kiln.KindTypeMismatch, "route.start[1]", "int64")
		expectError(t, f.decode(t, `{"route":{"name":1}}`, new(features.Envelope)), kiln.KindTypeMismatch, "route.name", "string")
		expectError(t, f.decode(t, `{"serial":-1}`, new(features.Envelope)), kiln.KindTypeMismatch, "serial", "uint64")

		var got features.Route
		expectError(t, f.decode(t, `{"name":1,"start":[1,2]}`, &got), kiln.KindTypeMismatch, "name", "")
		expectEqual(t, "after an earlier mismatch", got.Start, features.Point{X: 1, Y: 2})
	})
}

func TestReaderMisuseIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, c := range []struct {
			words string
			read  func(*kiln.Reader)
		}{
			{"whole value", func(r *kiln.Reader) {}},
			{"whole value", func(r *kiln.Reader) { r.BeginArray(); r.Int() }},
			{"beyond the end", func(r *kiln.Reader) { r.Skip(); r.Skip() }},
			{"not begun", func(r *kiln.Reader) { r.EndMap() }},
			{"not begun", func(r *kiln.Reader) { r.BeginArray(); r.EndMap() }},
			{"nil", func(r *kiln.Reader) { r.Value(nil) }},
			{"nil", func(r *kiln.Reader) { r.Value((*int)(nil)) }},
			{"pointer", func(r *kiln.Reader) { r.Value(1) }},
		} {
			expectError(t, f.decode(t, `{"script":[1],"after":2}`, reading(c.read)), kiln.KindUsage, "script", c.words)
		}
	})
}

var readerCalls = []func(*kiln.Reader){
	(*kiln.Reader).BeginArray, (*kiln.Reader).EndArray, (*kiln.Reader).BeginMap, (*kiln.Reader).EndMap, (*kiln.Reader).Skip,
	func(r *kiln.Reader) { r.Peek(); r.Int() },
	func(r *kiln.Reader) { r.Value(new(any)) },
	func(r *kiln.Reader) { r.Value(new(features.Point)) },
}

func TestNoSequenceOfCallsLosesThePlace(t *testing.T) {
	length := 4
	if testing.Short() {
		length = 3
	}
	inAllFormats(t, func(t *testing.T, f format) {
		for _, value := range []string{`[1,[]]`, `{"1":[1,2]}`} {
			data := f.input(t, `{"script":`+value+`,"after":2}`)
			eachSequence(len(readerCalls), length, nil, func(calls []int) {
				got := reading(func(r *kiln.Reader) {
					for _, n := range calls {
						readerCalls[n](r)
					}
				})
				err := f.options().Unmarshal(data, got)
				if goesOn := err == nil || kindOf(err) == kiln.KindTypeMismatch; goesOn && got.After != 2 || !goesOn && kindOf(err) != kiln.KindUsage {
					t.Fatalf("%v on %s: After is %d, and the error %v", calls, value, got.After, err)
				}
			})
		}
	})
}

func TestMalformedInputUnderAReader(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data := f.input(t, `{"script":{"a":[1.5,"b",null,{}],"c":true}}`)
		for n := range data {
			for _, input := range [][]byte{data[:n], append(append(data[:n:n], data[n]^0x55), data[n+1:]...)} {
				want := f.options().Unmarshal(input, &struct{}{})
				if want == nil || kindOf(want) == kiln.KindTypeMismatch {
					continue
				}
				f.recycle = true // so that the method meets the flaw
				got := f.options().Unmarshal(input, reading(func(r *kiln.Reader) { spellValue(r) }))
				expectEqual(t, string(input), dumpError(got), dumpError(want))
			}
		}
	})
}

func TestUnmarshalerErrorStaysBare(t *testing.T) {
	failure := errors.New("failure")
	inAllFormats(t, func(t *testing.T, f format) {
		v := features.Scripted{Script: features.Script{Read: func(r *kiln.Reader) error { r.BeginArray(); return failure }}}
		if err := f.decode(t, `{"script":[1]}`, &v); err != failure {
			t.Errorf("got %v", err)
		}
	})
}

func TestEndlessUnmarshalerIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.limits.MaxDepth = 50
		var self features.Script
		self.Read = func(r *kiln.Reader) error { r.Value(&self); return r.Err() }
		expectError(t, f.decode(t, `1`, &self), kiln.KindLimit, "", "cycle")
	})
}

func TestReaderOutsideItsMethod(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var kept *kiln.Reader
		f.unmarshal(t, f.input(t, `{"script":1}`), reading(func(r *kiln.Reader) { kept = r; r.Skip() }))
		for _, r := range []*kiln.Reader{kept, new(kiln.Reader)} {
			for _, call := range readerCalls {
				call(r)
				if r.Err() == nil || r.More() {
					t.Error("the Reader can still be used")
				}
			}
		}
	})
}
