//go:build (amd64 || arm64) && !(purego || appengine || easyjson_nounsafe || codec.safe || safe) && !race

package mem

import "unsafe"

func at(b []byte, i int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
}

func atString(s string, i int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i)
}

// Load8 returns b[i].
func Load8(b []byte, i int) byte { return *(*byte)(at(b, i)) }

// Load16 returns b[i:i+2] as a word.
func Load16(b []byte, i int) uint16 { return *(*uint16)(at(b, i)) }

// Load32 returns b[i:i+4] as a word.
func Load32(b []byte, i int) uint32 { return *(*uint32)(at(b, i)) }

// Load64 returns b[i:i+8] as a word.
func Load64(b []byte, i int) uint64 { return *(*uint64)(at(b, i)) }

// LoadString32 returns s[i:i+4] as a word.
func LoadString32(s string, i int) uint32 { return *(*uint32)(atString(s, i)) }

// LoadString64 returns s[i:i+8] as a word.
func LoadString64(s string, i int) uint64 { return *(*uint64)(atString(s, i)) }

// Store8 sets b[i].
func Store8(b []byte, i int, c byte) { *(*byte)(at(b, i)) = c }

// Store16 sets b[i:i+2].
func Store16(b []byte, i int, w uint16) { *(*uint16)(at(b, i)) = w }

// Store32 sets b[i:i+4].
func Store32(b []byte, i int, w uint32) { *(*uint32)(at(b, i)) = w }

// Store64 sets b[i:i+8].
func Store64(b []byte, i int, w uint64) { *(*uint64)(at(b, i)) = w }

// StringAt is [String] of b[i:i+n], which must not be empty.
func StringAt(b []byte, i, n int) string { return unsafe.String((*byte)(at(b, i)), n) }

// Copy128 copies src[j:j+16] to dst[i:].
func Copy128(dst []byte, i int, src []byte, j int) {
	*(*[16]byte)(at(dst, i)) = *(*[16]byte)(at(src, j))
}

// Store128 sets b[i:i+16].
func Store128(b []byte, i int, w *[16]byte) { *(*[16]byte)(at(b, i)) = *w }

// Store256 sets b[i:i+32]. One assignment would become a call of memmove.
func Store256(b []byte, i int, w *[2][16]byte) {
	to := (*[2][16]byte)(at(b, i))
	to[0] = w[0]
	to[1] = w[1]
}

// Matches compares b[i:i+16]. It spells out its loads, which leaves its callers cheap enough to be inlined.
func (m *Masked) Matches(b []byte, i int) bool {
	w := (*[2]uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))
	return w[0]&m.Mask[0] == m.Want[0] && w[1]&m.Mask[1] == m.Want[1]
}

// CopyString128 copies src[j:j+16] to dst[i:].
func CopyString128(dst []byte, i int, src string, j int) {
	*(*[16]byte)(at(dst, i)) = *(*[16]byte)(atString(src, j))
}

// CopyString copies all of src to dst[i:].
func CopyString(dst []byte, i int, src string) {
	copy(unsafe.Slice((*byte)(at(dst, i)), len(src)), src)
}

// OrString256 returns the bits of the four words of s[i:i+32] together.
func OrString256(s string, i int) uint64 {
	w := (*[4]uint64)(atString(s, i))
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
