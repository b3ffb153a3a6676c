//go:build purego || appengine || easyjson_nounsafe || codec.safe || safe

package arena

import "strings"

// Text makes strings. Without unsafe, only a strings.Builder can share one
// allocation between them, so their bytes pass through a staging area first.
type Text struct {
	// Block[Used:] is free. A caller may write there, and then call Cut.
	Block []byte
	Used  int
	// Budget is how many bytes the call may still allocate. Those that are Used have yet to be taken from it.
	Budget int64
	// Share says that blocks serve one call after another. It is the same for an arena's whole life.
	Share bool

	textSizing

	staging []byte
	strings strings.Builder
}

// Cut returns the first n free bytes, at least one, as a string.
func (t *Text) Cut(n int) string {
	t.Used += n
	t.strings.Write(t.Block[t.Used-n : t.Used])
	return t.strings.String()[t.Used-n:]
}

// Take16 is Cut, once it has copied 16 bytes from b[i] on to the first free ones.
func (t *Text) Take16(b []byte, i int, n uint8) string {
	copy(t.Block[t.Used:], b[i:i+16])
	return t.Cut(int(n))
}

// Refill makes at least need bytes free, where ahead bytes of input are left.
func (t *Text) Refill(need, ahead int) {
	if t.staging == nil {
		t.staging = make([]byte, BlockSize)
	}
	t.Block = t.staging[:t.nextBlock(need, ahead)]
	t.strings.Reset()
	t.strings.Grow(len(t.Block))
}

func (t *Text) endCall() {
	t.Block, t.Used, t.earlier = nil, 0, 0
	t.strings.Reset()
}
