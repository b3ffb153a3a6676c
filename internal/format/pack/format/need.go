package format

import "math"

// A Need tells how many more bytes a value is sure to have, so that a stream can be
// read to the value's end and no further. It leaves most checks to those who decode it.
type Need struct {
	format *Format
	pos    int
	// pending counts the values that must follow before the innermost break, or the end.
	pending int64
	// outer has that count for each value of indefinite length that is open.
	outer []int64
}

// Reset prepares for a value that starts at b[start].
func (n *Need) Reset(f *Format, start int) {
	*n = Need{format: f, pos: start, pending: 1, outer: n.outer[:0]}
}

// maxClaimed is more than any limit on a value's size, and far from overflow.
const maxClaimed = math.MaxInt64 >> 4

// Scan goes on through b, which must begin with all that earlier calls were given. It returns
// the least number of bytes still to come. If that is 0, end is that of the value or of its first flaw.
func (n *Need) Scan(b []byte, maxDepth int) (end int, more int64) {
	f := n.format
	for n.pending > 0 || len(n.outer) > 0 {
		if n.pos == len(b) {
			return 0, n.pending + int64(len(n.outer)) // a byte for each value and each break
		}
		lead := &f.Leads[b[n.pos]]
		size, items := 1+int64(lead.Width), int64(0)
		switch class := lead.Class; {
		case class >= NullLead && class <= FloatLead: // which end with their number
		case class == StringLead && lead.Width == 0:
			size += int64(lead.Value)
		default:
			h, flaw := f.Head(b, n.pos)
			switch {
			case flaw == CutOff:
				return 0, max(1, size-int64(len(b)-n.pos))
			case flaw != NoFlaw, h.Kind == End && (n.pending > 0 || len(n.outer) == 0), len(n.outer) > maxDepth:
				return len(b), 0
			case h.Kind == End:
				last := len(n.outer) - 1
				n.pos, n.pending = h.Next, n.outer[last]
				n.outer = n.outer[:last]
				continue
			case lead.Class == OpenLead:
				n.outer = append(n.outer, max(n.pending-1, 0))
				n.pos, n.pending = h.Next, 0
				continue
			}
			size, items = int64(h.Next-n.pos), int64(min(h.Value, maxClaimed))
			switch {
			case h.HasPayload():
				size, items = size+items, 0
			case h.Kind == Map:
				items *= 2
			case h.Kind == Tag:
				items = 1
			case h.Kind != Array:
				items = 0
			}
		}
		after := min(max(n.pending-1, 0)+items, maxClaimed)
		if lacking := size - int64(len(b)-n.pos); lacking > 0 {
			return 0, lacking + after
		}
		n.pos, n.pending = n.pos+int(size), after
	}
	return n.pos, 0
}
