package table

import (
	"math/bits"
	"slices"

	"github.com/kiln/kiln/internal/mem"
)

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
	// span is the number of bytes that marks looks at.
	span = 64
)

// marksOf returns a bit for each byte of a word that is a separator, a quote or a control byte, and at times for the byte after one.
func marksOf(word, separators uint64) uint64 {
	// The exchange puts the quote just below the space, next to the control bytes.
	found := (((word ^ separators) - eachByte) | ((word ^ 2*eachByte) - '!'*eachByte)) &^ word & topBits
	return found * 0x0002040810204081 >> 56
}

// marks is marksOf for the span at text[at]. It also returns the union of the span's words.
func marks(text []byte, at int, separators uint64) (found, all uint64) {
	a, b, c, d := mem.Load64(text, at), mem.Load64(text, at+8), mem.Load64(text, at+16), mem.Load64(text, at+24)
	found = marksOf(a, separators) | marksOf(b, separators)<<8 | marksOf(c, separators)<<16 | marksOf(d, separators)<<24
	all = a | b | c | d
	a, b, c, d = mem.Load64(text, at+32), mem.Load64(text, at+40), mem.Load64(text, at+48), mem.Load64(text, at+56)
	found |= marksOf(a, separators)<<32 | marksOf(b, separators)<<40 | marksOf(c, separators)<<48 | marksOf(d, separators)<<56
	return found, all | a | b | c | d
}

// splitQuickly takes a well-formed row that ends well within text, and declines any other.
// It goes from mark to mark, so no branch depends on the length of a cell.
func (s syntax) splitQuickly(text []byte, row *Row) bool {
	var seen uint64
	count, start := 0, 0
	// quoted is the cell at hand, if it has quotes. Its End is 0 until they close.
	var quoted Cell
	row.breaks, row.converted = false, false
	for base := 0; base+span < len(text); base += span {
		if cap(row.Cells)-count < span {
			row.Cells = slices.Grow(row.Cells[:count], span)
		}
		cells := row.Cells[:cap(row.Cells)]
		found, all := marks(text, base, uint64(s.separator)*eachByte)
		for seen |= all; found != 0; found &= found - 1 {
			i := base + bits.TrailingZeros64(found)
			c := mem.Load8(text, i)
			if c == s.separator && !quoted.Quoted {
				cells[count], count, start = Cell{Start: start, End: i}, count+1, i+1
				continue
			}
			endsLine := c == '\n' || c == '\r'
			switch {
			case quoted.Quoted && quoted.End == 0:
				if row.breaks = row.breaks || endsLine; c == '"' {
					quoted.End = i
				}
				continue
			case quoted.Quoted && i != quoted.End+1:
				return false
			case quoted.Quoted && c == '"':
				quoted.End, quoted.Doubled = 0, true
				continue
			case quoted.Quoted:
				if cells[count], count, start, quoted = quoted, count+1, i+1, (Cell{}); c == s.separator {
					continue
				}
			case endsLine:
				cells[count], count = Cell{Start: start, End: i}, count+1
			case c == '"' && i == start:
				quoted = Cell{Start: i + 1, Quoted: true}
				continue
			case c == '"' && mem.Load8(text, start) == ' ':
				return false
			default:
				continue
			}
			row.Cells = row.Cells[:count]
			row.Text, row.size, row.wide = text[:i], i+1, seen&topBits != 0
			if c == '\r' && mem.Load8(text, i+1) == '\n' {
				row.size++
				return true
			}
			return c == '\n' || c == '\r' && !s.strict
		}
	}
	return false
}
