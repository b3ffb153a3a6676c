package arena

import "hash/maphash"

const (
	internSlots = 1024
	// longestInterned bounds, with internSlots, what an arena keeps.
	longestInterned = 256
)

var internSeed = maphash.MakeSeed()

// Intern returns b as a string, which is that of an earlier call if the table
// still has it. A string takes the place of any other with its hash.
// It counts against the budget either way, so that no call's fate depends on the one before.
func (a *Arena) Intern(b []byte) string {
	a.Budget -= int64(len(b))
	if len(b) > longestInterned {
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
