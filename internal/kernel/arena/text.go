package arena

import "hash/maphash"

// MaxShared is the longest string worth starting a new block for.
const MaxShared = BlockSize / 4

// Free returns the number of bytes that can be written at Block[Used:].
func (t *Text) Free() int { return len(t.Block) - t.Used }

// Copy returns b as a string, where ahead bytes of input are left after it.
func (t *Text) Copy(b []byte, ahead int) string {
	if len(b) == 0 {
		return ""
	}
	if len(b) > t.Free() {
		if len(b) > MaxShared {
			t.Budget -= int64(len(b))
			return string(b)
		}
		t.Refill(len(b), ahead)
	}
	copy(t.Block[t.Used:], b)
	return t.Cut(len(b))
}

// blockFor sizes a block, which has 16 bytes at least. Part of any input is keys and punctuation, so less than all of it is reserved.
func (t *Text) blockFor(need, ahead int) int {
	if t.Share {
		return BlockSize
	}
	const tiny = 16 // where a second block would cost more than all of it
	return min(BlockSize, (need+max(ahead/2, min(ahead, tiny))+15)&^15)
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
