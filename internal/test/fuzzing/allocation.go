package fuzzing

import (
	"reflect"
	"runtime"
	"runtime/metrics"
	"sync"
)

// EmptyPools makes the next call allocate the working space that it would take over from an earlier one.
func EmptyPools() {
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its items through one collection
}

// Allocated returns the bytes that a call allocates.
func Allocated(call func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// roughlyAllocated does not stop the world, and so counts small objects by whole spans.
func roughlyAllocated(call func()) uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	call()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before
}

// Allowance is the most that decoding size bytes into a type may allocate.
func Allowance(typ reflect.Type, size int) uint64 {
	const (
		ahead   = 1<<20 + 256<<10 // what a call may reserve for a claimed length, and its own buffers
		perByte = 256             // for a map or an interface that a few bytes stand for
		copies  = 8               // of an element: in a slice that doubles, or in a map's first group
	)
	largest, ok := largestParts.Load(typ)
	if !ok {
		largest = largestPart(typ, map[reflect.Type]bool{})
		largestParts.Store(typ, largest)
	}
	return ahead + uint64(size)*(perByte+copies*largest.(uint64))
}

var largestParts sync.Map

// largestPart returns the size of the largest element or pointee that a type reaches. One byte of input can stand for it.
func largestPart(typ reflect.Type, seen map[reflect.Type]bool) (largest uint64) {
	if seen[typ] {
		return 0
	}
	seen[typ] = true
	switch typ.Kind() {
	case reflect.Struct:
		for field := range typ.Fields() {
			largest = max(largest, largestPart(field.Type, seen))
		}
	case reflect.Array:
		return largestPart(typ.Elem(), seen)
	case reflect.Map, reflect.Slice, reflect.Pointer:
		return max(uint64(typ.Elem().Size()), largestPart(typ.Elem(), seen))
	}
	return largest
}
