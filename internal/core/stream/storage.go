package stream

import (
	"math/bits"
	"sync"
)

const (
	maxPooledBits = 22
	// maxPooled is the size of the largest storage that is used again.
	maxPooled = 1 << maxPooledBits
)

// A storage is the memory of a Buffer. It is pooled, since many decoders read only one value.
type storage struct{ bytes []byte }

// Each power of two has its own pool, so that a small value never holds large storage.
var storages [maxPooledBits + 1]sync.Pool

func sizeClass(size int) int { return bits.Len(uint(size - 1)) }

// newStorage returns storage of at least some size.
func newStorage(size int) *storage {
	if size > maxPooled {
		return &storage{make([]byte, size)}
	}
	class := sizeClass(size)
	if s, ok := storages[class].Get().(*storage); ok {
		return s
	}
	return &storage{make([]byte, 1<<class)}
}

func (s *storage) size() int {
	if s == nil {
		return 0
	}
	return len(s.bytes)
}

func (s *storage) release() {
	if s != nil && s.size() <= maxPooled {
		storages[sizeClass(s.size())].Put(s)
	}
}
