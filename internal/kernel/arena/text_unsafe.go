//go:build !(purego || appengine || easyjson_nounsafe || codec.safe || safe)

package arena

import "github.com/kiln/kiln/internal/kernel/mem"

// Text makes strings. Their bytes are written straight into the block that will hold them.
type Text struct {
	// Block[Used:] is free. A caller may write there, and then call Cut.
	Block []byte
	Used  int
	// Budget is how many bytes the call may still allocate. Those that are Used have yet to be taken from it.
	Budget int64
	// Share says that blocks serve one call after another. It is the same for an arena's whole life.
	Share bool

	textSizing
}

// Cut returns the first n free bytes, at least one, as a string. It does not check that n are free.
// Nothing writes below Used, so the string never changes.
func (t *Text) Cut(n int) string {
	start := t.Used
	t.Used = start + n
	return mem.StringAt(t.Block, start, n)
}

// Take16 is Cut, once it has copied 16 bytes from b[i] on to the first free ones.
// The caller guarantees 16 bytes in both places, whatever n is.
func (t *Text) Take16(b []byte, i int, n uint8) string {
	block, start := t.Block, t.Used
	t.Used = start + int(n)
	mem.Copy128(block, start, b, i)
	return mem.StringAt(block, start, int(n))
}

// Refill makes at least need bytes free, where ahead bytes of input are left.
func (t *Text) Refill(need, ahead int) {
	const minUncleared = 1024 // below which clearing costs less than avoiding it
	size := t.nextBlock(need, ahead)
	if size < minUncleared {
		t.Block = make([]byte, size)
	} else {
		t.Block = mem.Uncleared(size)[:size]
	}
}

func (t *Text) endCall() {
	if t.Block != nil {
		t.Block, t.Used, t.earlier = nil, 0, 0
	}
}
