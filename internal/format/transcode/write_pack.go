package transcode

import (
	"math/big"
	"slices"
	"time"

	"github.com/kiln/kiln/internal/format/pack/format"
)

// A packWriter writes one of the binary formats.
type packWriter struct{ *conversion }

func (w packWriter) null()       { w.out = append(w.out, w.To.Null) }
func (w packWriter) bool(v bool) { w.out = w.To.AppendBool(w.out, v) }
func (w packWriter) int(n int64) { w.out = w.To.AppendInt(w.out, n) }

func (w packWriter) bigInt(n *big.Int) {
	switch {
	case n.IsInt64() || n.IsUint64() || w.To == format.CBOR:
		w.out = w.To.AppendBigInt(w.out, n)
	case n.BitLen() <= 64 && w.To != format.MessagePack: // Binc and Simple have a sign beside their 64 bits
		w.out = append(append(w.out, w.To.Negatives[64].Lead), n.Bytes()...)
	case n.BitLen() <= 256:
		w.refuse("%s cannot hold the integer %v", w.To.Name(), n)
	default:
		w.refuse("%s cannot hold an integer of %d bits", w.To.Name(), n.BitLen())
	}
}

func (w packWriter) float(v float64, narrow bool) {
	if narrow {
		w.out = w.To.AppendFloat32(w.out, float32(v))
	} else {
		w.out = w.To.AppendFloat64(w.out, v)
	}
}

func (w packWriter) string(text []byte) { w.payload(format.StringLead, text) }
func (w packWriter) bytes(data []byte)  { w.payload(format.BytesLead, data) }
func (w packWriter) time(t time.Time)   { w.out = w.To.AppendTime(w.out, t) }

func (w packWriter) payload(class format.Class, data []byte) {
	if w.holds(len(data)) {
		w.out = format.AppendText(w.To, w.out, class, data)
	}
}

// open writes the head of an empty container if the count is unknown, for close to replace.
func (w packWriter) open(c *container) {
	if count := max(c.claimed, 0); w.holds(count) {
		w.out = w.To.AppendHead(w.out, c.class(), uint64(count))
	}
}

func (w packWriter) next(c *container) int {
	c.count++
	return len(w.out)
}

func (packWriter) endKey(int) {}

func (w packWriter) close(c *container) {
	switch {
	case c.indefinite:
		w.out = append(w.out, format.Break)
	case c.claimed == unknown && w.holds(c.count):
		var room [format.MaxHeadSize]byte
		head := w.To.AppendHead(room[:0], c.class(), uint64(c.count))
		w.out = slices.Replace(w.out, c.start, c.start+1, head...)
	}
}

// holds fails unless the binary target has a form for a length.
func (c *conversion) holds(length int) bool {
	if !c.To.Holds(length) {
		c.refuse("%s cannot hold a length of %d", c.To.Name(), length)
	}
	return c.err == nil
}

func (c *container) class() format.Class {
	if c.isMap {
		return format.MapLead
	}
	return format.ArrayLead
}
