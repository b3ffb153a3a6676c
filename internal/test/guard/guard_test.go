//go:build unix

package guard

import (
	"testing"
	"unsafe"
)

func TestOnlyTheNeighboursFault(t *testing.T) {
	area := New(t, 5000)
	for _, c := range []struct {
		buffer []byte
		at     int
		faults bool
	}{{area.First(8), -1, true}, {area.First(8), 0, false}, {area.Last(8), 7, false}, {area.Last(8), 8, true}} {
		fault := Try(func() { *(*byte)(unsafe.Add(unsafe.Pointer(&c.buffer[0]), c.at)) = 1 })
		if (fault != nil) != c.faults || cap(c.buffer) != 8 {
			t.Errorf("a store at %d of %d gives the fault %v", c.at, cap(c.buffer), fault)
		}
	}
}
