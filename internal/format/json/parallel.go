package json

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/stream"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// batchSize bounds a batch's input and the size of its values, beyond their first record.
const batchSize = 64 << 10

// A batch is the records that one goroutine decodes.
type batch[T any] struct {
	records []record[T]
	decoded int // fewer than all after a panic, a Goexit or the end of the loop
	panic   any
	done    sync.WaitGroup
}

type record[T any] struct {
	gap   int    // the white space before data
	data  []byte // in the decoder's buffer
	value T
	err   error // the engine's
	// postponed says that the record is too large to be decoded before its turn.
	postponed bool
}

// A crew decodes the records that are complete in a decoder's buffer. The caller's
// goroutine reads only once it has yielded them all. So no record waits for a
// read, none needs copying, and no other goroutine can be stuck in the reader.
type crew[T any] struct {
	decoder    *Decoder
	pointer    *engine.Type
	source     stream.Source // of the same decoder and type
	busy, idle []*batch[T]   // busy is in the order of the stream
	stopped    atomic.Bool
}

// decodeInParallel gives the same results as stream.Records.
func decodeInParallel[T any](d *Decoder, pointer *engine.Type, yield func(T, error) bool) {
	c := crew[T]{decoder: d, pointer: pointer, source: d.Values(pointer)}
	defer c.stop()
	d.In.Widen(4 * min(d.Config.Reader.Workers, runtime.NumCPU()))
	for c.yieldAlone(yield) && c.yieldBuffered(yield) {
	}
}

// yieldAlone reads the next record the usual way. Like yieldBuffered, it reports whether to go on.
func (c *crew[T]) yieldAlone(yield func(T, error) bool) bool {
	var value T
	if more, err := c.source.More(); !more {
		if err != nil {
			yield(value, err)
		}
		return false
	}
	goOn, err := c.source.Decode(&value)
	return yield(value, err) && goOn
}

func (c *crew[T]) yieldBuffered(yield func(T, error) bool) bool {
	for rest := c.dispatch(c.decoder.In.Unread()); len(c.busy) > 0; {
		b := c.busy[0]
		b.done.Wait()
		c.busy = append(c.busy[:0], c.busy[1:]...)
		rest = c.dispatch(rest)
		if !c.yieldBatch(b, yield) {
			return false
		}
		c.recycle(b)
	}
	return true
}

// dispatch starts batches until all workers are busy. It returns the input that is left for later ones.
func (c *crew[T]) dispatch(rest []byte) []byte {
	for len(c.busy) < c.decoder.Config.Reader.Workers && rest != nil {
		b := c.newBatch()
		rest = c.fill(b, rest)
		if len(b.records) == 0 {
			c.recycle(b)
			break
		}
		c.busy = append(c.busy, b)
		b.done.Go(func() { c.decode(b) })
	}
	return rest
}

// fill takes a batch of records from rest. It returns what follows them, or nil if that has no further record.
func (c *crew[T]) fill(b *batch[T], rest []byte) []byte {
	for size := 0; size < batchSize; {
		gap := syntax.SkipLayout(rest, 0)
		length := c.completeLength(rest[gap:])
		if length == syntax.Bad || !c.decoder.fits(length) {
			return nil
		}
		b.records = append(b.records, record[T]{gap: gap, data: rest[gap : gap+length]})
		rest, size = rest[gap+length:], size+max(length, mem.SizeOf[record[T]]())
	}
	return rest
}

// completeLength frames the value that b starts with, or returns syntax.Bad if b alone does not tell its end.
func (c *crew[T]) completeLength(b []byte) int {
	if c.decoder.Config.Reader.LineDelimited {
		return c.decoder.plainLineLength(b)
	}
	if opensContainer(syntax.At(b, 0)) {
		return new(syntax.Framer).Find(b)
	}
	if end := syntax.SkipValue(b, 0, 0); end != syntax.Bad && end < len(b) && !runsOn(b, end) {
		return end
	}
	return syntax.Bad
}

func (c *crew[T]) decode(b *batch[T]) {
	defer func() { b.panic = recover() }()
	config := c.decoder.Config
	config.Reader.Seal = call.Unsealed // since each record has a MaxMemory of its own
	for ; b.decoded < len(b.records) && !c.stopped.Load(); b.decoded++ {
		r := &b.records[b.decoded]
		config.Reader.MaxMemory = min(c.decoder.Config.Reader.MaxMemory, memoryAhead(len(r.data)))
		r.err = config.Unmarshal(r.data, c.pointer, &r.value)
		if own, ok := r.err.(*kiln.Error); ok && own.Kind == kiln.KindLimit {
			r.value, r.postponed = *new(T), true
		}
	}
}

// memoryAhead is what a record of some length may take while it waits for its turn.
func memoryAhead(length int) int64 { return 128*int64(length) + 1<<10 }

func (c *crew[T]) yieldBatch(b *batch[T], yield func(T, error) bool) bool {
	d := c.decoder
	pass := d.pass
	if d.Config.Reader.LineDelimited {
		pass = d.passLine
	}
	for n := range b.decoded {
		r := &b.records[n]
		d.Trail.Record++
		d.In.Consume(r.gap)
		value := &r.value
		if r.postponed {
			value = new(T)
			r.err = d.Config.Unmarshal(r.data, c.pointer, value)
		}
		if goOn, err := pass(r.data, d.In.Offset(), r.err); !yield(*value, err) || !goOn {
			return false
		}
	}
	// A user's method that has left its goroutine does so again here, at its record's turn.
	if b.panic != nil {
		panic(b.panic)
	} else if b.decoded < len(b.records) {
		runtime.Goexit()
	}
	return true
}

func (c *crew[T]) newBatch() *batch[T] {
	if len(c.idle) == 0 {
		return new(batch[T])
	}
	b := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	return b
}

func (c *crew[T]) recycle(b *batch[T]) {
	if c.pointer.CallsUser {
		b.records = make([]record[T], 0, len(b.records)) // a method may have kept its receiver
	}
	clear(b.records)
	b.records, b.decoded = b.records[:0], 0
	c.idle = append(c.idle, b)
}

func (c *crew[T]) stop() {
	c.stopped.Store(true)
	for _, b := range c.busy {
		b.done.Wait()
	}
}
