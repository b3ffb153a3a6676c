package measure

import (
	"runtime"
	"time"
)

// A machine is the clock and the heap. Tests supply one that is predictable.
type machine interface {
	now() time.Time
	heap() heapState
	collect()
}

type heapState struct {
	allocs, bytes uint64 // allocated so far
	collections   uint32 // finished so far
	headroom      uint64 // bytes that may be allocated before the next collection
}

// process is the machine that this program runs on.
type process struct{}

func (process) now() time.Time { return time.Now() }

func (process) collect() { runtime.GC() }

func (process) heap() heapState {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return heapState{
		allocs:      m.Mallocs,
		bytes:       m.TotalAlloc,
		collections: m.NumGC,
		headroom:    m.NextGC - min(m.HeapAlloc, m.NextGC),
	}
}
