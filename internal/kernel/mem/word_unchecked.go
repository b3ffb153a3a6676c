//go:build (amd64 || arm64) && !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package mem

import "unsafe"

// Each function spells out its address, because a helper would add to its cost for the inliner, and leave a no-op in its callers.

// Load8 returns b[i].
func Load8(b []byte, i int) byte { return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) }

// Load16 returns b[i:i+2] as a word.
func Load16(b []byte, i int) uint16 {
	return *(*uint16)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
}

// Load32 returns b[i:i+4] as a word.
func Load32(b []byte, i int) uint32 {
	return *(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
}

// Load64 returns b[i:i+8] as a word.
func Load64(b []byte, i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
}

// LoadString32 returns s[i:i+4] as a word.
func LoadString32(s string, i int) uint32 {
	return *(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// LoadString64 returns s[i:i+8] as a word.
func LoadString64(s string, i int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// Store8 sets b[i].
func Store8(b []byte, i int, c byte) {
	*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) = c
}

// Store16 sets b[i:i+2].
func Store16(b []byte, i int, w uint16) {
	*(*uint16)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) = w
}

// Store32 sets b[i:i+4].
func Store32(b []byte, i int, w uint32) {
	*(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) = w
}

// Store64 sets b[i:i+8].
func Store64(b []byte, i int, w uint64) {
	*(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) = w
}

// StringAt is [String] of b[i:i+n], which must not be empty.
func StringAt(b []byte, i, n int) string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)), n)
}

// Copy128 copies src[j:j+16] to dst[i:].
func Copy128(dst []byte, i int, src []byte, j int) {
	*(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), i)) = *(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(src)), j))
}

// Store128 sets b[i:i+16].
func Store128(b []byte, i int, w *[16]byte) {
	*(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)) = *w
}

// Store256 sets b[i:i+32]. One assignment would become a call of memmove.
func Store256(b []byte, i int, w *[2][16]byte) {
	to := (*[2][16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
	to[0] = w[0]
	to[1] = w[1]
}

// Matches compares b[i:i+16].
func (m *Masked) Matches(b []byte, i int) bool {
	w := (*[2]uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
	return w[0]&m.Mask[0] == m.Want[0] && w[1]&m.Mask[1] == m.Want[1]
}

// MoveEnds128 copies the first and the last 16 bytes of src to their places in dst[i:].
func MoveEnds128(dst []byte, i int, src string) {
	from, to := unsafe.Pointer(unsafe.StringData(src)), unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), i)
	*(*[16]byte)(to) = *(*[16]byte)(from)
	*(*[16]byte)(unsafe.Add(to, len(src)-16)) = *(*[16]byte)(unsafe.Add(from, len(src)-16))
}

// OrString256 returns the bits of the four words of s[i:i+32] together.
func OrString256(s string, i int) uint64 {
	w := (*[4]uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
	return w[0] | w[1] | w[2] | w[3]
}

// CountTrue returns how many flags are set. It adds up eight at a time by a multiplication.
func CountTrue(flags []bool) (count int) {
	p, n := unsafe.Pointer(unsafe.SliceData(flags)), len(flags)
	for ; n >= 8; n -= 8 {
		count += int(*(*uint64)(unsafe.Add(p, n-8)) * 0x0101010101010101 >> 56)
	}
	for ; n > 0; n-- {
		count += int(*(*uint8)(unsafe.Add(p, n-1)))
	}
	return count
}

// MoveEnds64 copies the first and the last eight bytes of src to their places in dst[i:], and returns them.
func MoveEnds64(dst []byte, i int, src string) (head, tail uint64) {
	from, to := unsafe.Pointer(unsafe.StringData(src)), unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), i)
	head, tail = *(*uint64)(from), *(*uint64)(unsafe.Add(from, len(src)-8))
	*(*uint64)(to), *(*uint64)(unsafe.Add(to, len(src)-8)) = head, tail
	return head, tail
}

// MoveEnds32 is MoveEnds64 for four bytes.
func MoveEnds32(dst []byte, i int, src string) (head, tail uint32) {
	from, to := unsafe.Pointer(unsafe.StringData(src)), unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), i)
	head, tail = *(*uint32)(from), *(*uint32)(unsafe.Add(from, len(src)-4))
	*(*uint32)(to), *(*uint32)(unsafe.Add(to, len(src)-4)) = head, tail
	return head, tail
}

// MoveEnds8 copies src, of 1 to 3 bytes, to dst[i:i+4], and returns a word whose three low bytes are its bytes.
func MoveEnds8(dst []byte, i int, src string) uint64 {
	from := unsafe.Pointer(unsafe.StringData(src))
	w := uint32(*(*byte)(from)) | uint32(*(*byte)(unsafe.Add(from, len(src)>>1)))<<8 | uint32(*(*byte)(unsafe.Add(from, len(src)-1)))<<16
	*(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), i)) = w
	return uint64(w)
}

// NoneSet reports whether b[i:i+32] has none of the bits of a mask.
func NoneSet(b []byte, i int, mask *[4]uint64) bool {
	w := (*[4]uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
	return w[0]&mask[0]|w[1]&mask[1]|w[2]&mask[2]|w[3]&mask[3] == 0
}

// Equal256 reports whether b[i:i+32] is four words.
func Equal256(b []byte, i int, want *[4]uint64) bool {
	w := (*[4]uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
	return w[0] == want[0] && w[1] == want[1] && w[2] == want[2] && w[3] == want[3]
}
