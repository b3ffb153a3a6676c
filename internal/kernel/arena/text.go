package arena

import "hash/maphash"

// An Outline is what a type says about the text in its input, which sizes a call's first block.
// The zero Outline says nothing.
type Outline struct {
	// Strings is about how many a value has, and Framing about how many bytes of its input are not their text.
	Strings, Framing int
}

// textSizing is what Text goes by in sizing a block.
type textSizing struct {
	// Input is the length of the call's input, if it has one.
	Input   int
	Outline Outline
	earlier int // bytes of text in the call's earlier blocks
}

// Free returns the number of bytes that can be written at Block[Used:].
func (t *Text) Free() int { return len(t.Block) - t.Used }

// KeepsApart reports whether a string that does not fit the block should get memory of its own, rather than a new block.
// The block's end is worth saving only where little input is left: a long one may have many strings that miss it.
func (t *Text) KeepsApart(length, ahead int) bool {
	const longestShared, worthKeeping = BlockSize / 4, 64
	return length > longestShared || t.Free() >= worthKeeping && ahead < BlockSize/2
}

// Copy returns b as a string, where ahead bytes of input are left after it.
func (t *Text) Copy(b []byte, ahead int) string {
	if len(b) == 0 {
		return ""
	}
	if len(b) > t.Free() {
		if t.KeepsApart(len(b), ahead) {
			t.Budget -= int64(len(b))
			return string(b)
		}
		t.Refill(len(b), ahead)
	}
	copy(t.Block[t.Used:], b)
	return t.Cut(len(b))
}

// nextBlock gives up the current block, and returns the size of the next, which is at least 16.
//
// The collector's work grows with the bytes allocated, and one more allocation costs only as much
// as about 50 of them. So a block is for the text that is likely to come, not for all that might.
func (t *Text) nextBlock(need, ahead int) int {
	const usualString = 24
	t.Budget -= int64(t.Used)
	t.earlier += t.Used
	t.Used = 0
	var more int
	switch {
	case t.Share:
		return BlockSize
	case t.Outline.Strings == 0:
		more = ahead / 2
	case t.Block == nil:
		more = min((t.Outline.Strings-1)*max(need, usualString), t.Input-t.Outline.Framing-need, ahead)
	default:
		more = Likely(t.earlier, t.Input-ahead, ahead)
	}
	return min(BlockSize, (need+min(max(more, 0), BlockSize)+15)&^15)
}

const (
	internSlots = 1024
	// maxInterned bounds, with internSlots, what an arena keeps.
	maxInterned = 256
)

var internSeed = maphash.MakeSeed()

// Intern returns b as a string, which is that of an earlier call if the table
// still has it. A string takes the place of any other with its hash.
// It counts against the budget either way, so that no call's fate depends on the one before.
func (a *Arena) Intern(b []byte) string {
	a.Budget -= int64(len(b))
	if len(b) > maxInterned {
		return string(b)
	}
	if a.interned == nil {
		a.interned = new([internSlots]string)
	}
	slot := &a.interned[maphash.Bytes(internSeed, b)%internSlots]
	if *slot != string(b) {
		*slot = string(b)
	}
	return *slot
}
