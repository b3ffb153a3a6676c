package wire

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// Bool reads a bool.
func (d *Decoder) Bool(i int, p *bool) int {
	if d.isFast(i) {
		if lead := d.lead(i); lead.Class == format.BoolLead {
			*p = lead.Value != 0
			return i + 1
		}
	}
	return d.anyBool(i, p)
}

func (d *Decoder) anyBool(i int, p *bool) int {
	h, _ := d.head(i)
	isBit := d.options.Mode.BitsAreBools && h.Kind == format.Uint && h.Value <= 1
	if h.Kind != format.Bool && !isBit {
		return d.Mismatch(i)
	}
	*p = h.Value != 0
	return h.Next
}

// following returns the eight bytes after a lead byte, as a big-endian number. The caller knows that they are there.
func following(b []byte, i int) uint64 { return bits.ReverseBytes64(mem.Load64(b, i+1)) }

// Int64 reads an int64.
func (d *Decoder) Int64(i int, p *int64) int {
	if d.isFast(i) {
		lead := d.lead(i)
		if lead.Class == format.SmallLead {
			*p = int64(int8(lead.Value))
			return i + 1
		}
		// The number is the high bytes of this word, and Shift drops the others. The mask spares the compiler's check of it.
		n := int64(following(d.words, i))
		if lead.Class == format.SignedLead {
			*p = n >> (lead.Shift & 63)
			return i + 1 + int(lead.Width)
		}
		if n = int64(uint64(n) >> (lead.Shift & 63)); lead.Class == format.UintLead && n >= 0 {
			*p = n
			return i + 1 + int(lead.Width)
		}
	}
	return d.signed(i, p)
}

func (d *Decoder) signed(i int, p *int64) int {
	if d.isFast(i) {
		lead := d.lead(i)
		// InverseLead and MagnitudeLead are neighbours.
		if n := int64(following(d.words, i) >> (lead.Shift & 63)); n >= 0 && lead.Class-format.InverseLead <= 1 {
			*p = ^n + int64(lead.Class-format.InverseLead) // a magnitude is one more than an inverse
			return i + 1 + int(lead.Width)
		}
	}
	h := d.integer(i)
	n, ok := h.Int64()
	if !ok {
		return d.Mismatch(i)
	}
	*p = n
	return h.Next
}

// Uint64 reads a uint64.
func (d *Decoder) Uint64(i int, p *uint64) int {
	if d.isFast(i) {
		switch lead := d.lead(i); {
		case lead.Class == format.SmallLead && int8(lead.Value) >= 0:
			*p = uint64(lead.Value)
			return i + 1
		case lead.Class == format.UintLead:
			*p = following(d.words, i) >> (lead.Shift & 63)
			return i + 1 + int(lead.Width)
		}
	}
	h := d.integer(i)
	if h.Kind != format.Uint {
		return d.Mismatch(i)
	}
	*p = h.Value
	return h.Next
}

// integer returns the head at i, with a whole float or a bignum made an integer if it has 64 bits or fewer.
func (d *Decoder) integer(i int) format.Head {
	h, _ := d.head(i)
	switch f := h.Float(); {
	case h.Kind == format.Float && f == math.Trunc(f) && f >= 0 && f < 1<<64:
		h.Kind, h.Value = format.Uint, uint64(f)
	case h.Kind == format.Float && f == math.Trunc(f) && f < 0 && f >= math.MinInt64:
		h.Kind, h.Value = format.Negative, uint64(^int64(f))
	case h.IsBignum():
		n, end := d.bignum(&h)
		h.Next = end
		if n.IsUint64() {
			h.Kind, h.Value = format.Uint, n.Uint64()
		} else if n.Not(n).IsUint64() {
			h.Kind, h.Value = format.Negative, n.Uint64()
		}
	}
	return h
}

func (d *Decoder) bignum(h *format.Head) (n *big.Int, end int) {
	digits, _ := d.text(h.Next, true)
	const header = 64 // the big.Int, and its spare words
	if !d.call.Allow(h.Next, header+len(digits.bytes())) {
		return new(big.Int), d.call.End
	}
	return format.Bignum(h.Value, digits.bytes()), digits.end
}

// negative returns the integer that the Value of a Negative stands for.
func negative(inverse uint64) *big.Int {
	n := new(big.Int).SetUint64(inverse)
	return n.Not(n)
}

// Int reads an int.
func (d *Decoder) Int(i int, p *int) int {
	if mem.IntIs64 {
		return d.Int64(i, mem.Int64(p))
	}
	return DecodeSigned(d, i, p)
}

// DecodeSigned reads a signed integer of any width.
func DecodeSigned[T num.Signed](d *Decoder, i int, p *T) int {
	// n starts as *p so that null and a mismatch leave it alone.
	n := int64(*p)
	end := d.Int64(i, &n)
	if int64(T(n)) != n {
		return d.Mismatch(i)
	}
	*p = T(n)
	return end
}

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	u := uint64(*p)
	end := d.Uint64(i, &u)
	if uint64(T(u)) != u {
		return d.Mismatch(i)
	}
	*p = T(u)
	return end
}

// Float64 reads a float64, from any number.
func (d *Decoder) Float64(i int, p *float64) int {
	if b := d.words; d.isFast(i) && mem.Load8(b, i) == d.float64 {
		*p = math.Float64frombits(following(b, i))
		return i + 9
	}
	return d.anyFloat(i, p)
}

func (d *Decoder) anyFloat(i int, p *float64) int {
	h, _ := d.head(i)
	switch n, fits := h.Int64(); {
	case h.Kind == format.Float:
		*p = h.Float()
	case fits:
		*p = float64(n)
	case h.Kind == format.Uint:
		*p = float64(h.Value)
	case h.Kind == format.Negative:
		*p, _ = negative(h.Value).Float64()
	case h.IsBignum():
		n, end := d.bignum(&h)
		if f, _ := n.Float64(); !math.IsInf(f, 0) {
			*p = f
			return end
		}
		fallthrough
	default:
		return d.Mismatch(i)
	}
	return h.Next
}

// Float32 reads a float32. A wider float is rounded, unless it is too large.
func (d *Decoder) Float32(i int, p *float32) int {
	if b := d.words; d.isFast(i) && mem.Load8(b, i) == d.format.Float32 {
		*p = math.Float32frombits(bits.ReverseBytes32(mem.Load32(b, i+1)))
		return i + 5
	}
	f := float64(*p)
	end := d.Float64(i, &f)
	if math.IsInf(float64(float32(f)), 0) && !math.IsInf(f, 0) {
		return d.Mismatch(i)
	}
	*p = float32(f)
	return end
}
