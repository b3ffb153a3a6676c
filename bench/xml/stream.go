package main

import (
	"bytes"
	stdxml "encoding/xml"
	"fmt"
	"io"
	"runtime"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/kiln/kiln/xml"
)

// repeated returns a feed that has some entries many times over, and is never in memory.
func repeated(entries []byte, rounds int) io.Reader {
	parts := []io.Reader{strings.NewReader(xml.Header + `<feed xmlns="` + atom + `"><title>Pots</title>`)}
	for range rounds {
		parts = append(parts, bytes.NewReader(entries))
	}
	return io.MultiReader(append(parts, strings.NewReader("</feed>"))...)
}

// tokenLoop is how encoding/xml reads the entries of a large feed. It returns the sum of their stock.
func tokenLoop(r io.Reader) (stock int, err error) {
	for d := stdxml.NewDecoder(r); ; {
		token, err := d.Token()
		if err == io.EOF {
			return stock, nil
		}
		if start, ok := token.(stdxml.StartElement); ok && start.Name.Local == "entry" {
			var entry Entry
			err = d.DecodeElement(&entry, &start)
			stock += entry.Stock
		}
		if err != nil {
			return 0, err
		}
	}
}

// measureStream reads a feed of so many megabytes by Elements. After every
// hundredth of those the token loop reads one, so that both meet the same noise.
func measureStream(megabytes int) error {
	entries, err := sampleEntries(1_000_000)
	if err != nil {
		return err
	}
	var round bytes.Buffer
	if err := stdxml.NewEncoder(&round).EncodeElement(entries, stdxml.StartElement{Name: xml.Name{Local: "entry"}}); err != nil {
		return err
	}

	runtime.GC()
	var own, standard time.Duration
	var peak uint64
	var count, stock, turns, stockPerRound int
	start := time.Now()
	for entry, err := range xml.Elements[Entry](repeated(round.Bytes(), megabytes), "feed", "entry") {
		if err != nil {
			return err
		}
		if count, stock = count+1, stock+entry.Stock; count%100 == 0 {
			peak = max(peak, heapInUse())
		}
		if count%(100*len(entries)) == len(entries) {
			own, start = own+time.Since(start), time.Now()
			if stockPerRound, err = tokenLoop(repeated(round.Bytes(), 1)); err != nil {
				return err
			}
			standard, turns, start = standard+time.Since(start), turns+1, time.Now()
		}
	}
	own += time.Since(start)
	if count != megabytes*len(entries) || stock != megabytes*stockPerRound {
		return fmt.Errorf("the stream gave %d entries with a stock of %d, which is wrong", count, stock)
	}

	size := float64(round.Len()) / 1e6
	ownSpeed, standardSpeed := size*float64(megabytes)/own.Seconds(), size*float64(turns)/standard.Seconds()
	fmt.Println("| Reader | MB | MB/s | Times faster than a token loop on encoding/xml | Peak heap, MiB |")
	fmt.Println("|---|--:|--:|--:|--:|")
	fmt.Printf("| Elements | %.0f | %.0f | %s | %.1f |\n", size*float64(megabytes), ownSpeed, ratio(ownSpeed/standardSpeed), float64(peak)/(1<<20))
	return nil
}

// heapInUse counts garbage too, and the benchmark's own data.
func heapInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
