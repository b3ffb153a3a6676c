package measure

import (
	"runtime"
	"time"
)

// A machine is the clock and the heap. Tests supply one that is predictable.
type machine interface {
	now() time.Time
	heap() heapState
}

type heapState struct {
	allocs, bytes uint64 // allocated so far
}

// process is the machine that this program runs on.
type process struct{}

func (process) now() time.Time { return time.Now() }

func (process) heap() heapState {
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return heapState{allocs: m.Mallocs, bytes: m.TotalAlloc}
}
