//go:build !(amd64 || arm64) || purego || appengine || easyjson_nounsafe || codec.safe || safe || race

package mem

import "encoding/binary"

// Load8 returns b[i].
func Load8(b []byte, i int) byte { return b[i] }

// Load16 returns b[i:i+2] as a word.
func Load16(b []byte, i int) uint16 { return binary.LittleEndian.Uint16(b[i:]) }

// Load32 returns b[i:i+4] as a word.
func Load32(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[i:]) }

// Load64 returns b[i:i+8] as a word.
func Load64(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i:]) }

// LoadString32 returns s[i:i+4] as a word.
func LoadString32(s string, i int) uint32 { return binary.LittleEndian.Uint32([]byte(s[i : i+4])) }

// LoadString64 returns s[i:i+8] as a word.
func LoadString64(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+8])) }

// Store8 sets b[i].
func Store8(b []byte, i int, c byte) { b[i] = c }

// Store16 sets b[i:i+2].
func Store16(b []byte, i int, w uint16) { binary.LittleEndian.PutUint16(b[i:], w) }

// Store32 sets b[i:i+4].
func Store32(b []byte, i int, w uint32) { binary.LittleEndian.PutUint32(b[i:], w) }

// Store64 sets b[i:i+8].
func Store64(b []byte, i int, w uint64) { binary.LittleEndian.PutUint64(b[i:], w) }

// StringAt is [String] of b[i:i+n], which must not be empty.
func StringAt(b []byte, i, n int) string { return String(b[i : i+n]) }

// Copy128 copies src[j:j+16] to dst[i:].
func Copy128(dst []byte, i int, src []byte, j int) { *(*[16]byte)(dst[i:]) = [16]byte(src[j:]) }

// Store128 sets b[i:i+16].
func Store128(b []byte, i int, w *[16]byte) { *(*[16]byte)(b[i:]) = *w }

// Store256 sets b[i:i+32].
func Store256(b []byte, i int, w *[2][16]byte) {
	Store128(b, i, &w[0])
	Store128(b, i+16, &w[1])
}

// Matches compares b[i:i+16].
func (m *Masked) Matches(b []byte, i int) bool {
	return (Load64(b, i)&m.Mask[0]^m.Want[0])|(Load64(b, i+8)&m.Mask[1]^m.Want[1]) == 0
}

// MoveEnds128 copies the first and the last 16 bytes of src to their places in dst[i:].
func MoveEnds128(dst []byte, i int, src string) {
	copy(dst[i:i+16], src[:16])
	copy(dst[i+len(src)-16:i+len(src)], src[len(src)-16:])
}

// OrString256 returns the bits of the four words of s[i:i+32] together.
func OrString256(s string, i int) uint64 {
	return LoadString64(s, i) | LoadString64(s, i+8) | LoadString64(s, i+16) | LoadString64(s, i+24)
}

// CountTrue returns how many flags are set.
func CountTrue(flags []bool) (count int) {
	for _, set := range flags {
		if set {
			count++
		}
	}
	return count
}

// MoveEnds64 copies the first and the last eight bytes of src to their places in dst[i:], and returns them.
func MoveEnds64(dst []byte, i int, src string) (head, tail uint64) {
	head, tail = LoadString64(src, 0), LoadString64(src, len(src)-8)
	Store64(dst, i, head)
	Store64(dst, i+len(src)-8, tail)
	return head, tail
}

// MoveEnds32 is MoveEnds64 for four bytes.
func MoveEnds32(dst []byte, i int, src string) (head, tail uint32) {
	head, tail = LoadString32(src, 0), LoadString32(src, len(src)-4)
	Store32(dst, i, head)
	Store32(dst, i+len(src)-4, tail)
	return head, tail
}

// MoveEnds8 copies src, of 1 to 3 bytes, to dst[i:i+4], and returns a word whose three low bytes are its bytes.
func MoveEnds8(dst []byte, i int, src string) uint64 {
	w := uint32(src[0]) | uint32(src[len(src)>>1])<<8 | uint32(src[len(src)-1])<<16
	Store32(dst, i, w)
	return uint64(w)
}

// NoneSet reports whether b[i:i+32] has none of the bits of a mask.
func NoneSet(b []byte, i int, mask *[4]uint64) bool {
	return Load64(b, i)&mask[0]|Load64(b, i+8)&mask[1]|Load64(b, i+16)&mask[2]|Load64(b, i+24)&mask[3] == 0
}

// Equal256 reports whether b[i:i+32] is four words.
func Equal256(b []byte, i int, want *[4]uint64) bool {
	return [4]uint64{Load64(b, i), Load64(b, i+8), Load64(b, i+16), Load64(b, i+24)} == *want
}
