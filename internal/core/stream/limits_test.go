package stream_test

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/json"
	"github.com/kiln/kiln/msgpack"
)

func nested(depth int) (v any) {
	for range depth {
		v = []any{v}
	}
	return v
}

func TestMaxDepthCountsTheWholeDocument(t *testing.T) {
	inAllFormats(t, func(t *testing.T, f format) {
		f.limits.MaxDepth = 4
		c, says := apiOf[any](f), "Limits.MaxDepth (4)"
		read := func(values ...any) io.Reader { return bytes.NewReader(f.stream(t, values...)) }
		expectError(t, lastError(t, c.Values(read(nested(4), nested(5), 1)), 1), kiln.KindLimit, 2, "[0][0][0][0]", says)
		expectError(t, lastError(t, c.Elements(read(object{"a": []any{nested(2), nested(3)}}), "a"), 1), kiln.KindLimit, 2, "a[1][0][0]", says)
		expectError(t, lastError(t, c.Elements(read([]any{nested(3), nested(4), nil}), "2"), 0), kiln.KindLimit, 0, "[1]", says)
		expectError(t, lastError(t, c.Elements(read(nested(5)), "0", "0", "0", "0"), 0), kiln.KindLimit, 0, "[0][0][0][0]", says)

		_, encodeSeq := c.encoder(io.Discard)
		expectError(t, encodeSeq(slices.Values([]any{nested(3), nested(4)})), kiln.KindLimit, 2, "[1][0][0][0]", says)
	})
}

func TestMaxBytesHoldsForEachRecord(t *testing.T) {
	small, large := order{ID: 1}, order{Note: strings.Repeat("é", 500_000)}
	inAllFormats(t, func(t *testing.T, f format) {
		f.limits.MaxBytes = 100
		c, says := apiOf[order](f), "Limits.MaxBytes (100)"
		r := bytes.NewReader(f.stream(t, small, small, large))
		expectError(t, lastError(t, c.Values(r), 2), kiln.KindLimit, 3, "", says)
		if read := r.Size() - int64(r.Len()); read > 10_000 {
			t.Errorf("refused only after %d bytes", read)
		}
		r = bytes.NewReader(f.stream(t, []any{large, []order{small, large}}))
		expectError(t, lastError(t, c.Elements(r, "1"), 1), kiln.KindLimit, 2, "[1][1]", says)

		if _, encodeSeq := c.encoder(io.Discard); !f.streamsArrays() {
			expectError(t, encodeSeq(slices.Values([]order{small, large})), kiln.KindLimit, 2, "[1]", says)
		}
	})
}

func TestMaxMemoryHoldsForEachRecord(t *testing.T) {
	small, large := make([]int, 100), make([]int, 1000)
	inAllFormats(t, func(t *testing.T, f format) {
		f.limits.MaxMemory = 2000
		c, records := apiOf[[]int](f), []any{small, small, small, small, large, small}
		for _, err := range []error{
			lastError(t, c.Values(bytes.NewReader(f.stream(t, records...))), 4),
			lastError(t, c.Elements(bytes.NewReader(f.stream(t, records))), 4),
		} {
			if !strings.Contains(err.Error(), "Limits.MaxMemory (2000") || !strings.Contains(err.Error(), "record 5") {
				t.Errorf("got %v", err)
			}
		}
	})
}

// liveHeap collects only once, which leaves the pools their content.
func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSmallMapsCountForWhatTheyTake(t *testing.T) {
	for _, m := range []map[string]int{{}, {"": 0}} {
		maps := slices.Repeat([]map[string]int{m}, 1000)
		inAllFormats(t, func(t *testing.T, f format) {
			f.limits.MaxMemory = 50_000 // which their entries alone would not pass
			for _, pointer := range []any{new(any), new([]map[string]int)} {
				if err := f.options().Unmarshal(f.stream(t, maps), pointer); err == nil || !strings.Contains(err.Error(), "MaxMemory") {
					t.Errorf("%d entries into %T: got %v", len(m), pointer, err)
				}
			}
		})
	}
}

func TestWorkersKeepLittleAheadOfTheLoop(t *testing.T) {
	type page struct{ A [1000]int64 }
	input := strings.Repeat("[{},{},{},{},{},{},{},{}]\n", 2000) // 128 MB when decoded
	before, count := liveHeap(), 0
	for pages, err := range json.For[[]*page](json.Options{Workers: 4}).Values(strings.NewReader(input)) {
		count++
		if len(pages) != 8 || err != nil {
			t.Fatalf("got %d pages, %v", len(pages), err)
		}
		if count%500 == 0 && liveHeap()-before > 16<<20 {
			t.Fatalf("%d bytes are held at record %d", liveHeap()-before, count)
		}
	}
}

func TestSymbolsOfAStreamCountAgainstMaxMemory(t *testing.T) {
	var records []any
	for n := range 20 {
		records = append(records, map[string]int{strconv.Itoa(n) + strings.Repeat("k", 1000): 1})
	}
	f := format{name: "binc-symbols", limits: kiln.Limits{MaxMemory: 10_000}}
	err := lastError(t, apiOf[struct{}](f).Values(bytes.NewReader(f.stream(t, records...))), 10)
	expectError(t, err, kiln.KindLimit, 11, "", "symbols take more than Limits.MaxMemory")
}

func TestAStreamLeavesAnEarlierInputAlone(t *testing.T) {
	options := msgpack.Options{Recycle: true, ZeroCopy: true}
	first, second := []byte("\xc4\x04AAAA"), []byte("\xc4\x04BBBB")
	var b []byte
	err := errors.Join(options.Unmarshal(first, &b), options.NewDecoder(bytes.NewReader(second)).Decode(&b))
	if err != nil || string(b) != "BBBB" || string(first[2:]) != "AAAA" {
		t.Errorf("got %q, %v, and the first input is now %q", b, err, first)
	}
}

func TestWhatIsSkippedIsNotKept(t *testing.T) {
	document := object{"a": strings.Repeat("世", 1<<20), strings.Repeat("b", 2<<20): make([]int, 1<<19), "list": []int{1}}
	inAllFormats(t, func(t *testing.T, f format) {
		if f.name == "binc-symbols" {
			t.Skip("its keys are definitions, which are kept")
		}
		var before, after runtime.MemStats
		data := f.stream(t, document)
		runtime.GC()
		runtime.ReadMemStats(&before)
		expectRecords(t, apiOf[int](f).Elements(bytes.NewReader(data), "list"), []int{1})
		runtime.ReadMemStats(&after)
		if after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
		}
	})
}

func TestAHugeMessageLeavesNothingLargeBehind(t *testing.T) {
	const size = 12 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	huge := []string{"\n" + strings.Repeat("x", size)}
	inAllFormats(t, func(t *testing.T, f format) {
		c, data := apiOf[any](f), f.stream(t, huge, "a small value, and more input after it", "another")
		runtime.GC()
		before := liveHeap()
		encode, _ := c.encoder(io.Discard)
		decode := c.decoder(bytes.NewReader(data))
		if errs := [2]error{encode(huge), decode(new([]string))}; errs != [2]error{} {
			t.Fatal(errs)
		}
		// What the decoder's buffer outgrew on its way may stay in the pools until the next collection.
		if kept := liveHeap() - before; kept > size*3/4 {
			t.Errorf("%d bytes are kept", kept)
		}
		if kept := liveHeap() - before; kept > 1<<20 {
			t.Errorf("%d bytes are kept by the encoder and the decoder", kept)
		}
		if errs := [2]error{encode(1), decode(new(string))}; errs != [2]error{} {
			t.Error(errs)
		}
	})
}
