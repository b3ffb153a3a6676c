// Streams measures Values and Elements against Unmarshal on the same records:
// their speed, their peak heap, and whether ten times the input takes ten times as long.
package main

import (
	"flag"
	"fmt"
	"io"
	"iter"
	"log"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/present"
)

func main() {
	textSize := flag.Int("json", 1000, "the size of the large JSON input, in `MB`")
	binarySize := flag.Int("binary", 300, "the size of the large input in each binary format, in `MB`")
	only := flag.String("formats", "", "the formats to measure, separated by commas (default all)")
	small := flag.Bool("small", false, "use records of under 100 bytes, where the cost of each counts most")
	quick := flag.Bool("quick", false, "take token measurements, to see that all works")
	flag.Parse()
	if *quick {
		*textSize, *binarySize = 1, 1
	}

	orders := sampleOrders(recordsPerRound)
	if *small {
		for n, o := range orders {
			orders[n] = order{ID: o.ID, Customer: o.Customer[:8], Paid: o.Paid}
		}
	}

	table := present.Table{
		Header: []string{"Format", "Reader", "Input", "MB/s", "Of Unmarshal's speed", "Peak heap", "Time against a tenth of the input"},
		Labels: 2,
	}
	for _, f := range formats {
		if *only != "" && !slices.Contains(strings.Split(*only, ","), f.name) {
			continue
		}
		size := *binarySize
		if f.name == "json" {
			size = *textSize
		}
		if err := measure(&table, f, orders, size); err != nil {
			log.Fatalf("%s: %v", f.name, err)
		}
	}
	fmt.Print(table.Markdown())
}

// A reader is one way to read records.
type reader struct {
	name    string
	framing func(count int) framing
	open    func(io.Reader) iter.Seq2[order, error]
}

func readers(f format) []reader {
	sequence := func(int) framing { return f.sequence() }
	list := []reader{
		{"Values", sequence, f.codec.Values},
		{"Elements", f.array, func(r io.Reader) iter.Seq2[order, error] { return f.codec.Elements(r) }},
	}
	if f.parallel != nil {
		list = append(list, reader{"Values with Workers", sequence, f.parallel.Values})
	}
	return list
}

// measure adds a format's rows for an input of about so many megabytes.
func measure(table *present.Table, f format, orders []order, megabytes int) error {
	var records [][]byte
	roundSize := 0
	for _, o := range orders {
		record, err := f.codec.Marshal(&o)
		if err != nil {
			return err
		}
		records, roundSize = append(records, record), roundSize+len(record)
	}
	tenth := max(1, (megabytes*100_000+roundSize-1)/roundSize)
	for _, r := range readers(f) {
		small, err := race(f.codec, records, tenth, r)
		if err != nil {
			return err
		}
		large, err := race(f.codec, records, 10*tenth, r)
		if err != nil {
			return err
		}
		size, share := float64(10*tenth*roundSize), fmt.Sprintf("%.0f%%", 100*large.unmarshal.Seconds()/large.stream.Seconds())
		table.Add(f.name, r.name, present.Bytes(size), present.Number(size/1e6/large.stream.Seconds()),
			share, present.Bytes(float64(large.peakHeap)), present.Ratio(large.stream.Seconds()/small.stream.Seconds(), false))
	}
	return nil
}
