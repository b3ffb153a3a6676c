package stress

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"

	"github.com/kiln/kiln/internal/test/rounds"
)

// keepCollectorBusy collects without pause until the test ends, and overwrites what each collection frees.
func keepCollectorBusy(t *testing.T) {
	percent, done := debug.SetGCPercent(1), make(chan struct{})
	var collector sync.WaitGroup
	collector.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				runtime.GC()
				overwriteFreeMemory()
			}
		}
	})
	t.Cleanup(func() {
		close(done)
		collector.Wait()
		debug.SetGCPercent(percent)
	})
}

// overwriteFreeMemory fills objects of all small sizes, both with pointers and without.
func overwriteFreeMemory() {
	var litter []any
	for size := 8; size <= 8192; size += 8 + size/8 {
		for range 4 + 8192/size {
			pointers := make([]*int, size/8)
			for i := range pointers {
				pointers[i] = &size
			}
			litter = append(litter, bytes.Repeat([]byte{0xdb}, size), pointers)
		}
	}
	runtime.KeepAlive(litter)
}

// atDepth calls from further down a new goroutine's stack, so that the stack moves at another point of the call.
func atDepth(frames int, call func()) {
	var frame [64]byte
	if frames == 0 {
		call()
	} else {
		atDepth(frames-1, call)
	}
	runtime.KeepAlive(&frame)
}

// A value that hid a pointer from the collector, or that shared memory with
// a later call, would no longer be what it was once its neighbours have gone.
func TestValuesOutliveABusyCollector(t *testing.T) {
	type result struct {
		format
		reading
		want *output
	}
	modes := []settings{{}, {"ShareBlocks": true}, {"ZeroCopy": true}, {"Recycle": true}}
	var work []func() result
	for n, f := range onBothPaths(allFormats...) {
		for i := range rounds.Of(200) {
			typ, mode := f.types[(i*7+n)%len(f.types)], modes[(i+i/len(modes))%len(modes)]
			f := f.with(mode).with(settings{"Canonical": true})
			data, err := f.Marshal(f.random(typ, uint64(i)))
			if err != nil {
				continue
			}
			want := f.outputOf(f.read(t, data, typ).pointer)
			work = append(work, func() result {
				input, r := bytes.Clone(data), reading{pointer: reflect.New(typ).Interface()}
				_ = f.Unmarshal(input[:len(input)/2], reflect.New(typ).Interface()) // a failed call must leave nothing behind
				r.err = f.Unmarshal(input, r.pointer)
				if mode["ZeroCopy"] == nil && !mayBorrow(typ) {
					clear(input)
				}
				_, _ = f.Marshal(r.pointer) // which the checks below repeat, but here beside other calls
				return result{f, r, want}
			})
		}
	}

	keepCollectorBusy(t)
	results := make([]result, len(work))
	const together = 32
	for start := 0; start < len(work); start += together {
		var calls sync.WaitGroup
		for i := start; i < min(start+together, len(work)); i++ {
			calls.Go(func() { atDepth(i%97, func() { results[i] = work[i]() }) })
		}
		calls.Wait()
	}
	for i := 0; i < len(results); i += 2 {
		results[i] = result{} // what shares a block with these must not go with them
	}
	runtime.GC()
	overwriteFreeMemory()
	for _, r := range results {
		if r.want == nil {
			continue
		}
		if got, _ := r.Marshal(r.pointer); !r.want.matches(got) {
			t.Errorf("%s: a %T (%v) became\n     %.500q\nwant %.500q", r.name, r.pointer, r.err, got, r.want.data)
		}
	}
}

// mayBorrow reports whether a fixture has nocopy fields, which point into the input under any options.
func mayBorrow(typ reflect.Type) bool {
	name := fmt.Sprint(typ)
	return name == "features.Strings" || name == "[]rows.Styled"
}
