// Package keyset writes and matches a struct's encoded keys a word at a time.
//
// Its loads and stores do not check bounds. They take a fixed number of bytes whatever
// the key's length, and each method says how many the caller must have.
package keyset

import (
	"math"

	"github.com/kiln/kiln/internal/kernel/mem"
)

// Span is the longest encoded key that is written or matched by words.
const Span = 32

// A Text is an encoded key, ready to be written. The zero Text writes nothing.
type Text struct {
	bytes [Span / 16][16]byte
	size  int
	// Detour is huge for a key that Put cannot write. Added to the position,
	// it fails the check for room, which is there anyway. No 32-bit int is huge enough.
	Detour int64
}

// Slow is the Text of a key that must be written the long way.
var Slow = Text{Detour: math.MaxInt64 / 2}

// NewText returns Slow for a key that is too long.
func NewText(encoded []byte) Text {
	if len(encoded) > Span {
		return Slow
	}
	t := Text{size: len(encoded)}
	n := copy(t.bytes[0][:], encoded)
	copy(t.bytes[1][:], encoded[n:])
	return t
}

// Size returns the length of the key.
func (t *Text) Size() int { return t.size }

// Put writes the key at b[i], where Span bytes must be free, and returns its end.
func (t *Text) Put(b []byte, i int) int {
	end := i + t.size
	mem.Store256(b, i, &t.bytes)
	return end
}

// PutShort is Put for a key of up to 16 bytes, where 16 must be free.
func (t *Text) PutShort(b []byte, i int) int {
	end := i + t.size
	mem.Store128(b, i, &t.bytes[0])
	return end
}

// A Pattern matches an encoded key exactly. The zero Pattern matches the empty key, which stands everywhere.
type Pattern struct {
	Size   int
	halves [Span / 16]mem.Masked
	end    [Span / 8]uint64 // the last Span bytes of a key that is longer
}

// LongestPattern is the longest encoded key that a Pattern matches.
const LongestPattern = 2 * Span

// NoMatch is the Pattern that never matches: it wants a bit that its mask clears.
var NoMatch = Pattern{halves: [Span / 16]mem.Masked{{Want: [2]uint64{1}}}}

// NewPattern returns NoMatch for a key that is too long.
func NewPattern(encoded []byte) Pattern {
	if len(encoded) > LongestPattern {
		return NoMatch
	}
	p := Pattern{Size: len(encoded)}
	if len(encoded) > Span {
		for n := range p.end {
			p.end[n] = mem.Load64(encoded, len(encoded)-Span+8*n)
		}
	}
	for n, c := range encoded[:min(len(encoded), Span)] {
		half := &p.halves[n/16]
		half.Want[n/8%2] |= uint64(c) << (n % 8 * 8)
		half.Mask[n/8%2] |= 0xff << (n % 8 * 8)
	}
	return p
}

// MatchesWord compares the 8 bytes from b[i] on, for a key that is no longer.
func (p *Pattern) MatchesWord(b []byte, i int) bool {
	return mem.Load64(b, i)&p.halves[0].Mask[0] == p.halves[0].Want[0]
}

// MatchesHead compares the 16 bytes from b[i] on. It and MatchesTail are apart so that each can be inlined.
func (p *Pattern) MatchesHead(b []byte, i int) bool { return p.halves[0].Matches(b, i) }

// MatchesTail compares the 16 bytes after those.
func (p *Pattern) MatchesTail(b []byte, i int) bool { return p.halves[1].Matches(b, i+16) }

// MatchesEnd compares the rest of a key that is longer than Span. All of its bytes must be there from b[i] on.
func (p *Pattern) MatchesEnd(b []byte, i int) bool { return mem.Equal256(b, i+p.Size-Span, &p.end) }
