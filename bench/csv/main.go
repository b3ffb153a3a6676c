// Csv measures package csv against hand-written code on encoding/csv and against csvutil, on rows of ten mixed columns.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"log"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/kiln/kiln/internal/tool/measure"
	"github.com/kiln/kiln/internal/tool/present"
)

// rowsPerTurn is the number of distinct rows, too many for a processor to learn their branches.
const rowsPerTurn = 10_000

func main() {
	quick := flag.Bool("quick", false, "take token measurements, to see that all works")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	turns, times := 40, 1_000_000/rowsPerTurn
	if *quick {
		turns, times = 3, 3
	}

	orders := sampleOrders(rowsPerTurn)
	text, err := check(orders)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Rows of ten mixed columns, about %d bytes each, through a stream. Each library takes %d turns at a table of %d rows, and then its peak heap is taken over one table of %d rows, the benchmark's own data included. ",
		len(text)/rowsPerTurn, turns, rowsPerTurn, times*rowsPerTurn)
	fmt.Printf("The hand-written code and csvutil %s use ReuseRecord.\n\n", measure.ModuleVersion("github.com/jszwec/csvutil"))

	table := present.Table{Header: []string{"Job", "Code", "Time for a row", "Allocations", "Peak heap", "Times faster"}, Labels: 2}
	for _, j := range jobs(orders, text) {
		if err := j.measure(&table, turns, times); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Print(table.Markdown())
}

// A job has a library go through a table that has the sample rows so many times. It calls tick for each piece of input or output.
type job struct {
	name string
	run  func(l library, times int, tick func()) error
}

func jobs(orders []order, text []byte) []job {
	header := text[:bytes.IndexByte(text, '\n')+1]
	return []job{
		{"write", func(l library, times int, tick func()) error { return l.write(sink(tick), repeated(orders, times)) }},
		{"read", func(l library, times int, tick func()) error {
			count := 0
			err := l.read(&source{header, text[len(header):], times, tick}, func(*order) { count++ })
			if err == nil && count != times*len(orders) {
				err = fmt.Errorf("read %d rows of %d", count, times*len(orders))
			}
			return err
		}},
	}
}

func (j job) measure(table *present.Table, turns, times int) error {
	var contestants []measure.Contestant
	for _, l := range libraries {
		contestants = append(contestants, func() error { return j.run(l, 1, func() {}) })
	}
	// Each turn is one call, since none takes less than a millisecond.
	results := measure.Options{Each: time.Duration(turns) * time.Millisecond, Rounds: turns}.Race(contestants)
	for i, l := range libraries {
		var peak uint64
		runtime.GC()
		err := j.run(l, times, func() { peak = max(peak, heapInUse()) })
		if err != nil || results[i].Err != nil {
			return fmt.Errorf("%s: %v, %v", l.name, results[i].Err, err)
		}
		row := results[i].Per(rowsPerTurn)
		table.Add(j.name, l.name, present.Time(row.Median()), present.Count(row.Allocs), present.Bytes(float64(peak)),
			present.Ratio(results[i].Speedup(results[0]), i > 0 && results[i].Ties(results[0])))
	}
	return nil
}

var heapSamples = []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}

// heapInUse counts garbage too.
func heapInUse() uint64 {
	metrics.Read(heapSamples)
	return heapSamples[0].Value.Uint64() + heapSamples[1].Value.Uint64()
}

// A sink drops its output.
type sink func()

func (tick sink) Write(p []byte) (int, error) {
	tick()
	return len(p), nil
}

// A source gives what is pending, and then its rows so many times.
type source struct {
	pending, rows []byte
	times         int
	tick          func()
}

func (s *source) Read(p []byte) (int, error) {
	s.tick()
	if len(s.pending) == 0 {
		if s.times == 0 {
			return 0, io.EOF
		}
		s.pending, s.times = s.rows, s.times-1
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}
