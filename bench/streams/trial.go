package main

import (
	"fmt"
	"iter"
	"runtime"
	"runtime/metrics"
	"time"
)

// A result is what one pass over a stream has cost.
type result struct {
	stream    time.Duration
	unmarshal time.Duration // for the same records
	peakHeap  uint64
}

// recordsPerRound is the number of distinct records, and the length of a turn.
const recordsPerRound = 4000

// race reads a stream of some rounds of records. After each round it has Unmarshal decode
// the same records, so that both sides meet the same noise. Unless compare is set, it does not.
func race(c codec, records [][]byte, rounds int, stream iter.Seq2[order, error], compare bool) (r result, err error) {
	runtime.GC()
	count, start := 0, time.Now()
	for _, err := range stream {
		if err != nil {
			return r, err
		}
		if count++; count%len(records) != 0 {
			continue
		}
		r.stream += time.Since(start)
		r.peakHeap = max(r.peakHeap, heapInUse())
		if compare {
			elapsed, err := unmarshalAll(c, records)
			if r.unmarshal += elapsed; err != nil {
				return r, err
			}
		}
		start = time.Now()
	}
	if count != rounds*len(records) {
		return r, fmt.Errorf("read %d records of %d", count, rounds*len(records))
	}
	return r, nil
}

// unmarshalAll uses one destination, so that it allocates no more than a stream does.
func unmarshalAll(c codec, records [][]byte) (time.Duration, error) {
	o, start := new(order), time.Now()
	for _, record := range records {
		*o = order{}
		if err := c.Unmarshal(record, o); err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}

// heapInUse counts garbage too, and the benchmark's own data.
func heapInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/unused:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
