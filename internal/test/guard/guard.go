// Package guard gives tests buffers beside protected pages, so that an
// unchecked load or store beyond one faults instead of passing unseen.
package guard

import (
	"os"
	"runtime/debug"
	"testing"
)

// An Area is memory whose neighbours fault when touched. Where the system has no mmap, it is plain memory.
type Area []byte

// New returns an area of at least size bytes, which lasts until the test ends.
func New(tb testing.TB, size int) Area {
	tb.Helper()
	page := os.Getpagesize()
	area, release, err := reserve((size/page+1)*page, page)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := release(); err != nil {
			tb.Error(err)
		}
	})
	return area
}

// First returns the n bytes that follow a protected page, with no spare capacity.
func (a Area) First(n int) []byte { return a[:n:n] }

// Last returns the n bytes that a protected page follows.
func (a Area) Last(n int) []byte { return a[len(a)-n:] }

// Sides are the two places for a buffer.
var Sides = [...]func(Area, int) []byte{Area.First, Area.Last}

// Holding copies data into a buffer of the same length, and returns that.
func Holding[Text string | []byte](buffer []byte, data Text) []byte {
	copy(buffer, data)
	return buffer
}

// A Fault is a panic, such as that of touching a protected page.
type Fault struct {
	Value any
	Stack string
}

// Try returns the fault of a call, if it has one, so that the test can say what the input was.
func Try(call func()) (fault *Fault) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			fault = &Fault{value, string(debug.Stack())}
		}
	}()
	call()
	return nil
}
