package arena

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
