package test_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func TestOneEncodingServesAllFormats(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		p := features.Point{X: 1, Y: -2}
		f.roundTrips(t, p, `[1,-2]`)
		f.roundTrips(t, features.Route{Start: p, End: &p, Via: []features.Point{p}, ByName: map[string]features.Point{"k": p}},
			`{"name":"","start":[1,-2],"end":[1,-2],"via":[[1,-2]],"byName":{"k":[1,-2]},"length":0}`)
		f.reads(t, `{"start":null,"end":null,"via":[[1,-2,{"skipped":[3]}]]}`, features.Route{Via: []features.Point{p}})
		f.writes(t, []any{p, (*features.Point)(nil)}, `[[1,-2],null]`)
		f.reads(t, `[1,-2]`, features.Marked{Point: p})
	})
}

func TestMarshalersNest(t *testing.T) {
	want := features.Envelope{
		Urgent: true, Serial: math.MaxUint64, Weight: 0.1, Seal: []byte{1}, Stops: map[int64]string{-1: "a"},
		Route: features.Route{Name: "r", Via: []features.Point{{X: 1}, {Y: 2}}},
	}
	inAllFormats(t, func(t *testing.T, f format) {
		for bits := range 8 {
			f.toArray, f.canonical, f.restyled = bits&1 != 0, bits&2 != 0, bits&4 != 0
			var got []features.Envelope
			f.unmarshal(t, f.marshal(t, []features.Envelope{want, want}), &got)
			expectEqual(t, "a round trip", got, []features.Envelope{want, want})
		}
	})
}

func TestMarshalersAsMapKeys(t *testing.T) {
	v := map[features.Point]int{{X: 1, Y: 2}: 3}
	inBinaryFormats(t, func(t *testing.T, f format) {
		var got map[features.Point]int
		f.writes(t, v, `{[1,2]:3}`)
		f.unmarshal(t, f.marshal(t, v), &got)
		expectEqual(t, "a round trip", got, v)
	})
	inJSON(t, func(t *testing.T, f format) { f.refusesToWrite(t, v, kiln.KindUnsupported, "", "Point") })
}

type everyMethod struct{}

func (everyMethod) MarshalKiln(w *kiln.Writer) error { w.String("kiln"); return nil }
func (everyMethod) MarshalText() ([]byte, error)     { return []byte("text"), nil }
func (everyMethod) MarshalBinary() ([]byte, error)   { return []byte("binary"), nil }

type withJSON struct{ everyMethod }

func (withJSON) MarshalJSON() ([]byte, error) { return []byte(`"json"`), nil }

func TestMarshalKilnGoesBeforeAllButMarshalJSON(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) { f.writes(t, everyMethod{}, `"kiln"`) })
	inBinaryFormats(t, func(t *testing.T, f format) { f.writes(t, withJSON{}, `"kiln"`) })
	inJSON(t, func(t *testing.T, f format) { f.writes(t, withJSON{}, `"json"`) })
}

// writing returns a generated struct with a field that write encodes.
func writing(write func(*kiln.Writer)) *features.Scripted {
	return &features.Scripted{Script: features.Script{Write: func(w *kiln.Writer) error { write(w); return nil }}}
}

func TestTokensGiveTheBytesOfTheirValues(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, f.canonical = range []bool{false, true} {
			for _, n := range []int{0, 1, 15, 16, 23, 24, 255, 256, 65536} {
				got := f.marshal(t, writing(func(w *kiln.Writer) {
					w.BeginArray()
					for range n {
						w.Null()
					}
					w.EndArray()
				}).Script)
				expectEqual(t, "an array", string(got), string(f.marshal(t, make([]any, n))))
			}
			got := f.marshal(t, writing(func(w *kiln.Writer) {
				w.BeginArray()
				w.Bool(true)
				w.Int(math.MinInt64)
				w.Uint(math.MaxUint64)
				w.Float(1.5)
				w.String("<é>")
				w.Bytes([]byte{1})
				w.Bytes(nil)
				w.BeginMap()
				w.Int(-1)
				w.BeginMap()
				w.EndMap()
				w.EndMap()
				w.EndArray()
			}).Script)
			want := []any{true, int64(math.MinInt64), uint64(math.MaxUint64), 1.5, "<é>", []byte{1}, []byte(nil), map[int]struct{}{-1: {}}}
			expectEqual(t, "each kind", got, f.marshal(t, want))
		}
	})
}

func TestCanonicalSortsHandWrittenMaps(t *testing.T) {
	inBinaryFormats(t, func(t *testing.T, f format) {
		f.canonical = true
		f.writes(t, writing(func(w *kiln.Writer) {
			w.BeginMap()
			for _, key := range []string{"b", "a"} {
				w.String(key)
				w.Null()
			}
			w.EndMap()
		}).Script, `{"a":null,"b":null}`)
	})
}

func TestWriterMisuseIsAnError(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, c := range []struct {
			words string
			write func(*kiln.Writer)
		}{
			{"no value", func(w *kiln.Writer) {}},
			{"more than one value", func(w *kiln.Writer) { w.Int(1); w.BeginMap() }},
			{"open", func(w *kiln.Writer) { w.BeginArray(); w.BeginMap() }},
			{"not begun", func(w *kiln.Writer) { w.Int(1); w.EndMap() }},
			{"not begun", func(w *kiln.Writer) { w.BeginArray(); w.EndMap() }},
			{"key without a value", func(w *kiln.Writer) { w.BeginMap(); w.String("k"); w.EndMap() }},
		} {
			f.refusesToWrite(t, writing(c.write), kiln.KindMarshaler, "script", c.words)
		}
	})
	inJSON(t, func(t *testing.T, f format) {
		for _, key := range []any{nil, true, 1.5, []int{}} {
			f.refusesToWrite(t, writing(func(w *kiln.Writer) { w.BeginMap(); w.Value(key); w.Null(); w.EndMap() }), kiln.KindUnsupported, "script", "a key must be")
		}
	})
}

var writerCalls = []func(*kiln.Writer){
	(*kiln.Writer).BeginArray, (*kiln.Writer).EndArray, (*kiln.Writer).BeginMap, (*kiln.Writer).EndMap, (*kiln.Writer).Null,
	func(w *kiln.Writer) { w.String("s") },
	func(w *kiln.Writer) { w.Value(features.Point{}) },
	func(w *kiln.Writer) { w.Value([]any{1, func() {}}) },
}

// eachSequence runs test on every list of up to some number of calls, given as their indexes.
func eachSequence(choices, most int, prefix []int, test func([]int)) {
	test(prefix)
	for n := 0; n < choices && len(prefix) < most; n++ {
		eachSequence(choices, most, append(prefix, n), test)
	}
}

func TestNoSequenceOfCallsWritesMalformedOutput(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		eachSequence(len(writerCalls), 4, nil, func(calls []int) {
			data, err := f.options().Marshal(writing(func(w *kiln.Writer) {
				for _, n := range calls {
					writerCalls[n](w)
				}
			}))
			if err == nil {
				f.unmarshal(t, data, &struct{}{})
			} else if kindOf(err) == 0 {
				t.Errorf("%v: %v", calls, err)
			}
		})
	})
}

func TestMarshalerErrors(t *testing.T) {
	failure := errors.New("failure")
	inAllFormats(t, func(t *testing.T, f format) {
		v := features.Scripted{Script: features.Script{Write: func(w *kiln.Writer) error { w.BeginMap(); return failure }}}
		f.refusesToWrite(t, v, kiln.KindMarshaler, "script", "failure")
		if _, err := f.options().Marshal(v); !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
		f.refusesToWrite(t, writing(func(w *kiln.Writer) {
			w.BeginMap()
			w.String("k")
			w.Value([]any{1, func() {}})
			if w.Err() == nil {
				t.Error("Err is nil")
			}
			w.EndMap()
		}), kiln.KindUnsupported, "script.k[1]", "func()")
	})
}

func TestEndlessMarshalersAreErrors(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.limits.MaxDepth = 50
		var self features.Script
		for _, self.Write = range []func(*kiln.Writer) error{
			func(w *kiln.Writer) error { w.Value(self); return nil },
			func(w *kiln.Writer) error { w.BeginArray(); w.Value(&self); w.EndArray(); return w.Err() },
			func(w *kiln.Writer) error {
				for w.Err() == nil {
					w.BeginArray()
				}
				return nil
			},
		} {
			if _, err := f.options().Marshal(self); kindOf(err) != kiln.KindLimit || strings.Count(err.Error(), "MaxDepth") != 1 {
				t.Errorf("got %.300v", err)
			}
		}
	})
}

func TestWriterOutsideItsMethod(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var kept *kiln.Writer
		f.marshal(t, writing(func(w *kiln.Writer) { kept = w; w.Null() }))
		for _, w := range []*kiln.Writer{kept, new(kiln.Writer)} {
			for _, call := range writerCalls {
				call(w)
				if w.Err() == nil {
					t.Error("Err is nil")
				}
			}
		}
	})
}

// A container's length is not known until its end.
func TestErrorWithinOpenContainersHasItsPath(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.refusesToWrite(t, writing(func(w *kiln.Writer) {
			w.BeginArray()
			w.Null()
			w.BeginMap()
			for _, key := range []string{"a", "b"} {
				w.String(key)
				w.Value([]int{1})
			}
			w.String("c")
			w.Value([]any{1, make(chan int)})
		}), kiln.KindUnsupported, "script[1].c[1]", "chan")
		f.writes(t, features.Point{X: 1}, `[1,0]`)
	})
}
