// Package fuzzing holds what every fuzz target asks of a decoder, whatever the
// format: that it stays within its input, allocates in proportion to it, and
// gives the same result in every build.
package fuzzing

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/kiln/kiln/internal/test/guard"
)

// longestInput is beyond what the fuzzer makes in practice.
const longestInput = 1 << 20

// recording is no flag, since the script also runs tests that do not import this package.
var recording = os.Getenv("KILN_FUZZ_OUTCOMES") != ""

// A Watcher serves one fuzz target.
type Watcher struct{ area guard.Area }

// NewWatcher must be called outside the fuzz function.
func NewWatcher(tb testing.TB) Watcher { return Watcher{guard.New(tb, longestInput)} }

// Decode runs a decoder on a new value of a type, with the input against each protected page in turn.
// It fails the test if that faults, changes the input, or allocates more than [Allowance].
func (w Watcher) Decode(t testing.TB, input []byte, typ reflect.Type, decode func(data []byte, pointer any) error) {
	t.Helper()
	if len(input) > longestInput {
		t.Skip("the input is too long")
	}
	for _, side := range guard.Sides {
		data := guard.Holding(side(w.area, len(input)), input)
		call := func() {
			if fault := guard.Try(func() { _ = decode(data, reflect.New(typ).Interface()) }); fault != nil {
				t.Fatalf("%.1000q into %v: %s", input, typ, fault)
			}
		}
		// The first measure is rough, and takes in the compiling of the type.
		if most := Allowance(typ, len(input)); roughlyAllocated(call) > most {
			EmptyPools()
			if used := Allocated(call); used > most {
				t.Fatalf("%.1000q into %v: %d bytes of input took %d of memory, and may take %d", input, typ, len(input), used, most)
			}
		}
		if !bytes.Equal(data, input) {
			t.Fatalf("%.1000q into %v: the input was changed", input, typ)
		}
	}
}

// Record logs a digest of what an input gave, which scripts/fuzz compares between
// builds. So the outcome must hold no address, and nothing in the order of a map.
func Record(t testing.TB, outcome ...any) {
	if recording {
		t.Logf("outcome of %s: %.8x", t.Name(), sha256.Sum256(fmt.Appendln(nil, outcome...)))
	}
}
