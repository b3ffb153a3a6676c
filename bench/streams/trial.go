package main

import (
	"fmt"
	"io"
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

// A referee stands between a stream and its input, and gives Unmarshal its turns there.
// Only during a read is it certain that no worker decodes ahead of the loop.
type referee struct {
	input   io.Reader
	codec   codec
	records [][]byte
	owed    int           // the rounds that the stream has yielded, and Unmarshal has yet to decode
	spent   time.Duration // by Unmarshal
}

func (r *referee) Read(p []byte) (int, error) {
	if err := r.catchUp(); err != nil {
		return 0, err
	}
	return r.input.Read(p)
}

func (r *referee) catchUp() error {
	for ; r.owed > 0; r.owed-- {
		elapsed, err := unmarshalAll(r.codec, r.records)
		r.spent += elapsed
		if err != nil {
			return err
		}
	}
	return nil
}

// race reads a stream of some rounds of records. For each round it has Unmarshal decode
// the same records, so that both sides meet the same noise.
func race(c codec, records [][]byte, rounds int, way reader) (r result, err error) {
	turns := &referee{input: repeated(records, rounds, way.framing(rounds*len(records))), codec: c, records: records}
	runtime.GC()
	count, start := 0, time.Now()
	for _, err := range way.open(turns) {
		if err != nil {
			return r, err
		}
		count++
		if count%len(records) == 0 {
			turns.owed++
			r.peakHeap = max(r.peakHeap, heapInUse())
		}
	}
	if count != rounds*len(records) {
		return r, fmt.Errorf("read %d records of %d", count, rounds*len(records))
	}
	err = turns.catchUp()
	r.stream, r.unmarshal = time.Since(start)-turns.spent, turns.spent
	return r, err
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
