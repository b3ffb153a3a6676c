package test_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/test/fixture/features"
)

func overwrite(data []byte) { copy(data, bytes.Repeat([]byte("#"), len(data))) }

// borrowed is what text becomes when its input is overwritten, if it was allowed to point there.
func borrowed(text string) string {
	if !mem.CanAlias {
		return text
	}
	return strings.Repeat("#", len(text))
}

func TestOnlyNoCopyStringsPointIntoTheInput(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Strings
		data := f.input(t, `{"Plain":"aa","Interned":"bb","Borrowed":"cc","Pointer":"dd","Map":{"key":"ee"}}`)
		f.unmarshal(t, data, &got)
		overwrite(data)
		expectEqual(t, "after overwriting", got, features.Strings{
			Plain: "aa", Interned: "bb", Borrowed: borrowed("cc"), Pointer: new(borrowed("dd")), Map: map[string]string{"key": borrowed("ee")},
		})
	})
}

func TestZeroCopy(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got, later features.Strings
		data := f.input(t, `{"Plain":"aa","Interned":"bb"}`)
		f.zeroCopy = true
		f.unmarshal(t, data, &got)
		f.zeroCopy = false
		f.unmarshal(t, data, &later)
		overwrite(data)
		expectEqual(t, "with the option", got, features.Strings{Plain: borrowed("aa"), Interned: "bb"})
		expectEqual(t, "in the next call", later, features.Strings{Plain: "aa", Interned: "bb"})
	})
}

func TestZeroCopyNeverWritesToTheInput(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.zeroCopy, f.recycle = true, true
		var got features.Reading
		first := f.marshal(t, features.Reading{Sensor: "a\nb", Payload: []byte("first"), Hash: []byte("first")})
		kept := string(first)
		f.unmarshal(t, first, &got)
		_ = append(got.Payload, "tail"...)
		f.unmarshal(t, f.marshal(t, features.Reading{Payload: []byte("next"), Hash: []byte("next")}), &got)
		expectEqual(t, "the first input", string(first), kept)

		f.unmarshal(t, first, &got)
		f.unmarshal(t, f.input(t, `{"Payload":[1,2]}`), &got)
		expectEqual(t, "the first input, after bytes as an array", string(first), kept)
	})
}

func TestInternedStringsShareTheirMemory(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Strings
		f.unmarshal(t, f.input(t, `{"Interned":"same","Keys":["same","s\u0061me"],"Opt":"same"}`), &got)
		opt, _ := got.Opt.Get()
		for _, s := range []string{string(got.Keys[0]), string(got.Keys[1]), opt} {
			if s != "same" || unsafe.StringData(s) != unsafe.StringData(got.Interned) {
				t.Errorf("%q is a copy of its own", s)
			}
		}
	})
}

func TestInternBeyondItsTable(t *testing.T) {
	want := features.Strings{Interned: strings.Repeat("long", 100), Quoted: "q", Opt: kiln.Some("")}
	for n := range 3000 {
		want.Keys = append(want.Keys, features.Key(fmt.Sprint(n)))
	}
	inAllFormats(t, func(t *testing.T, f format) {
		var got features.Strings
		f.unmarshal(t, f.marshal(t, want), &got)
		expectEqual(t, "a round trip", got, want)
	})
}

func TestSharedBlocksKeepValuesApart(t *testing.T) {
	reading := func(n int) features.Reading {
		return features.Reading{Sensor: fmt.Sprint("sensor ", n), Tags: []string{fmt.Sprint(n)}, Samples: []float64{float64(n)}, Payload: []byte{byte(n)}}
	}
	inAllFormats(t, func(t *testing.T, f format) {
		got := make([]features.Reading, 300)
		for n := range got {
			f.shareBlocks = n%10 != 9
			data := f.marshal(t, reading(n))
			_ = f.options().Unmarshal(data[:len(data)-1], new(features.Reading)) // a failed call must not upset the blocks
			f.unmarshal(t, data, &got[n])
			overwrite(data)
		}
		for n := range got {
			_, _, _ = append(got[n].Tags, "x"), append(got[n].Samples, -1), append(got[n].Payload, 0xff)
		}
		for n := range got {
			expectEqual(t, "a kept value", got[n], reading(n))
		}
	})
}

func TestRecycleKeepsTheCapacityOfAnEmptiedSlice(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		for _, f.recycle = range []bool{false, true} {
			got := features.Reading{Tags: []string{"a", "b"}}
			f.unmarshal(t, f.input(t, `{"Tags":[]}`), &got)
			if len(got.Tags) != 0 || f.recycle && cap(got.Tags) != 2 {
				t.Errorf("Recycle %t: got %q with room for %d", f.recycle, got.Tags, cap(got.Tags))
			}
		}
	})
}

func TestRecycleStillRefusesMalformedInput(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		data := f.input(t, `{"Tags":["a"],"skipped":[{"k":1}],"Owner":{"id":"x"},"Sensor":"s"}`)
		for n := range len(data) {
			f.recycle = false
			want := f.options().Unmarshal(data[:n], &features.Reading{Sensor: "old"})
			f.recycle = true
			got := f.options().Unmarshal(data[:n], &features.Reading{Sensor: "old"})
			expectEqual(t, fmt.Sprintf("%q", data[:n]), dumpError(got), dumpError(want))
		}
	})
}
