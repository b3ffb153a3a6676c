package test_test

import (
	"math/bits"
	"testing"

	"github.com/kiln/kiln"
)

func TestDefaultMaxMemoryFitsTheAddressSpace(t *testing.T) {
	type mebibyte struct{ Data [1 << 20]byte }
	count, words := 4097, "MaxMemory (4294967296 bytes)"
	if bits.UintSize == 32 {
		count, words = 4000, "MaxMemory (536870912 bytes)"
	}
	// These formats say how many elements follow, so the limit is met before any memory is taken.
	for _, name := range formatNames[1:] {
		f := format{name: name}
		err := f.options().Unmarshal(f.marshal(t, make([]struct{}, count)), new([]mebibyte))
		expectError(t, err, kiln.KindLimit, "", words)
	}
}
