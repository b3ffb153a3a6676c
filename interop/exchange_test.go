package interop

import (
	"encoding/hex"
	"fmt"
	"slices"
	"testing"
)

// A pairing is Kiln and another library, set up to understand each other.
type pairing struct {
	name       string
	kiln, peer library
	detail     detail
	families   []family // nil for all

	// These take out what the peer cannot write, and what it cannot read.
	peerWrites, peerReads []adjustment
}

func (p pairing) forEachFamily(t *testing.T, name string, test func(*testing.T, family)) {
	chosen := p.families
	if chosen == nil {
		chosen = families
	}
	for _, f := range chosen {
		t.Run(p.name+"/"+name+"/"+f.name, func(t *testing.T) {
			t.Parallel()
			test(t, f)
		})
	}
}

func (p pairing) testBothWays(t *testing.T) {
	p.testKilnReads(t)
	p.testPeerReads(t)
}

func (p pairing) testKilnReads(t *testing.T) {
	p.forEachFamily(t, "kiln-reads", func(t *testing.T, f family) {
		for i, v := range adjusted(f.values(), p.peerWrites...) {
			data, want := mustMarshal(t, p.peer, v), p.detail.describe(v)
			for _, r := range routes {
				got := mustUnmarshal(t, on(r, p.kiln), data, newLike(v))
				requireSame(t, fmt.Sprintf("value %d, %s", i, r.name), p.detail.describe(got), want)
			}
		}
	})
}

func (p pairing) testPeerReads(t *testing.T) {
	p.forEachFamily(t, "peer-reads", func(t *testing.T, f family) {
		for i, v := range adjusted(f.values(), p.peerReads...) {
			want := p.detail.describe(v)
			for _, r := range routes {
				got := mustUnmarshal(t, p.peer, mustMarshal(t, on(r, p.kiln), v), newLike(v))
				requireSame(t, fmt.Sprintf("value %d, %s", i, r.name), p.detail.describe(got), want)
			}
		}
	})
}

func (p pairing) testSameBytes(t *testing.T, more ...adjustment) {
	p.forEachFamily(t, "same-bytes", func(t *testing.T, f family) {
		for i, v := range adjusted(f.values(), slices.Concat(p.peerWrites, more)...) {
			want := hex.EncodeToString(mustMarshal(t, p.peer, v))
			for _, r := range routes {
				got := hex.EncodeToString(mustMarshal(t, on(r, p.kiln), v))
				requireSame(t, fmt.Sprintf("value %d, %s", i, r.name), got, want)
			}
		}
	})
}

// familiesExcept returns all families but the named ones.
func familiesExcept(names ...string) []family {
	return slices.DeleteFunc(slices.Clone(families), func(f family) bool { return slices.Contains(names, f.name) })
}

func mustMarshal(t *testing.T, l library, v any) []byte {
	t.Helper()
	data, err := l.Marshal(v)
	if err != nil {
		t.Fatalf("%T writing %.300s: %v", l, detail{zones: true}.describe(v), err)
	}
	return data
}

// mustUnmarshal returns the pointer that it fills.
func mustUnmarshal(t *testing.T, l library, data []byte, pointer any) any {
	t.Helper()
	if err := l.Unmarshal(data, pointer); err != nil {
		t.Fatalf("%T reading %.150x: %v", l, data, err)
	}
	return pointer
}
