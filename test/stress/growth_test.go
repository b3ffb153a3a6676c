package stress

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/test/fuzzing"
)

// growth is how many times the usual size a shape is tried at.
const growth = 10

// A shape is a kind of input that comes in any size.
type shape struct {
	name    string
	formats []format
	usual   int
	input   func(f format, n int) []byte
	into    reflect.Type
	options settings
	// fails says that the input is refused, so that there is nothing to write back.
	fails bool
	// isStream says that the input is many values, and is read only by a Decoder.
	isStream bool
}

// A job is one thing to do with a shape. Given an input it does all that is not to be measured, and returns the rest.
type job struct {
	name    string
	prepare func(tb testing.TB, input []byte) (run func())
}

// rewrites are the options that go over the output again.
var rewrites = []settings{{"Canonical": true}, {"Indefinite": true, "Symbols": true}}

func (s shape) jobs(f format) (jobs []job) {
	f = f.with(s.options).with(settings{"Limits": kiln.Limits{MaxDepth: 50_000}})
	fresh := func() any { return reflect.New(s.into).Interface() }
	expect := func(tb testing.TB, err error, fails bool) {
		if (err != nil) != fails {
			tb.Fatalf("%s: got the error %.300v", s.name, err)
		}
	}
	reads := func(name string, read func(tb testing.TB, input []byte)) {
		jobs = append(jobs, job{name, func(tb testing.TB, input []byte) func() { return func() { read(tb, input) } }})
	}
	writes := func(name string, writer format) {
		jobs = append(jobs, job{name, func(tb testing.TB, input []byte) func() {
			v := fresh()
			expect(tb, f.Unmarshal(input, v), false)
			return func() { writer.marshal(tb, v) }
		}})
	}

	for path, f := range onBothPaths(f) {
		on := [...]string{"", " on the engine"}[path]
		if s.isStream {
			reads("Decode"+on, func(tb testing.TB, input []byte) {
				for d, left := f.newDecoder(bytes.NewReader(input)), len(input); d.Decode(fresh()) != io.EOF; left-- {
					if left == 0 {
						tb.Fatalf("%s: the stream does not end", s.name)
					}
				}
			})
		} else if reads("Unmarshal"+on, func(tb testing.TB, input []byte) { expect(tb, f.Unmarshal(input, fresh()), s.fails) }); !s.fails {
			writes("Marshal"+on, f)
		}
	}
	if s.isStream {
		return jobs
	}
	reads("cut off", func(_ testing.TB, input []byte) { _ = f.Unmarshal(input[:len(input)-2], fresh()) }) // which CSV may take
	reads("trickle", func(tb testing.TB, input []byte) { expect(tb, f.newDecoder(&trickle{input}).Decode(fresh()), s.fails) })
	for _, options := range rewrites {
		if writer := f.with(options); !s.fails && writer.name != f.name {
			writes("Marshal"+writer.name[len(f.name):], writer)
		}
	}
	return jobs
}

// A trickle gives a few bytes at each read, so that a decoder that starts again after each one is quadratic.
type trickle struct{ rest []byte }

func (r *trickle) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), 61)], r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

var shapes = slices.Concat(commonShapes, binaryShapes, xmlShapes, csvShapes, fixedShapes)

func TestMemoryGrowsLinearly(t *testing.T) {
	// Buffers that double may be full at one size and half empty at the other. Quadratic growth would be a hundredfold.
	const most, fixedCost = 2.5 * growth, 32 << 10
	for n, s := range shapes {
		for i, f := range s.formats {
			if !f.takesTurn(n+i, len(s.formats) > 1) {
				continue
			}
			// Bytes are counted exactly, so they need less input than time does.
			least, small, large := s.input(f, 2), s.input(f, s.usual/5), s.input(f, growth*s.usual/5)
			fuzzing.EmptyPools()
			for _, j := range s.jobs(f) {
				j.prepare(t, least)() // which compiles the type
				runSmall, runLarge := j.prepare(t, small), j.prepare(t, large)
				if usual := fuzzing.Allocated(runSmall); fuzzing.Allocated(runLarge) <= most*usual+fixedCost {
					continue
				}
				// The smaller may have fitted working space that was there already.
				if usual, grown := allocatedAfresh(runSmall), allocatedAfresh(runLarge); grown > most*usual+fixedCost {
					t.Errorf("%s, %s, %s: %d bytes are allocated, and %d for %d times the input", s.name, f.name, j.name, usual, grown, growth)
				}
			}
		}
	}
}

func allocatedAfresh(run func()) uint64 {
	fuzzing.EmptyPools()
	return fuzzing.Allocated(run)
}

// BenchmarkGrowth reports how many times longer each job takes at ten times its
// usual size. Linear is near 10, and quadratic near 100. Run it with -benchtime 5x.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		for _, f := range s.formats {
			b.Run(s.name+"/"+f.name, func(b *testing.B) {
				small, large := s.input(f, s.usual), s.input(f, growth*s.usual)
				for _, j := range s.jobs(f) {
					b.Run(j.name, func(b *testing.B) { compareTimes(b, j.prepare(b, small), j.prepare(b, large)) })
				}
			})
		}
	}
}

func compareTimes(b *testing.B, small, large func()) {
	// A collection would fall on the larger size alone, and shrink the stack that a deep input has grown.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1 << 30))
	least := [2]time.Duration{math.MaxInt64, math.MaxInt64}
	for b.Loop() {
		// The two take about as long as each other, so that other work on the machine disturbs both alike.
		for i, runs := range [2][]func(){slices.Repeat([]func(){small}, growth), {large}} {
			start := time.Now()
			for _, run := range runs {
				run()
			}
			least[i] = min(least[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(least[1]), "ns/op")
	b.ReportMetric(growth*float64(least[1])/float64(least[0]), "times")
}
