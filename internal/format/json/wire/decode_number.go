package wire

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

// Bool reads a bool.
func (d *Decoder) Bool(i int, p *bool) int {
	if b := d.buf; i+5 <= len(b) {
		if w := mem.Load32(b, i); w == syntax.FalsWord && mem.Load8(b, i+4) == 'e' {
			*p = false
			return i + 5
		}
	}
	if syntax.HasWord(d.buf, i, syntax.TrueWord) {
		*p = true
		return i + 4
	}
	return notScalar(d, i, p)
}

var powersOfTen = [8]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// Int64 reads an int64.
func (d *Decoder) Int64(i int, p *int64) int {
	b := d.buf
	// That covers a sign, three words of digits and the byte after them.
	if i+32 > len(b) {
		return d.signed(i, p)
	}
	j := i
	if mem.Load8(b, j) == '-' {
		j++
	}
	var u uint64
	// w has the values of eight digits, the first in its low byte, and marks a high bit for each byte that is none.
	w := num.DigitsAt(b, j)
	switch marks := num.NonDigits(w); {
	case marks&0x8080 == 0x8000: // one digit
		u, j = w&0xff, j+1
	case byte(w)-1 >= 9: // no digit, or a leading zero
		return d.signed(i, p)
	case marks != 0: // up to seven
		// The shift drops what follows the digits, and puts zeros before them.
		n := syntax.FirstMarked(marks)
		u, j = num.JoinDigits(w<<((64-8*n)&63)), j+n
	default:
		u, j = num.JoinDigits(w), j+8
		w = num.DigitsAt(b, j)
		if marks = num.NonDigits(w); marks == 0 {
			u, j = u*1e8+num.JoinDigits(w), j+8
			w = num.DigitsAt(b, j)
			if marks = num.NonDigits(w); marks&0x808080 == 0 { // 19 digits may overflow
				return d.signed(i, p)
			}
		}
		switch {
		case marks&0x80 != 0: // no more digits; one or two are cheaper to add singly
		case marks&0x8000 != 0:
			u, j = u*10+w&0xff, j+1
		case marks&0x800000 != 0:
			u, j = u*100+w&0xff*10+w>>8&0xff, j+2
		default:
			n := syntax.FirstMarked(marks)
			u, j = u*powersOfTen[n&7]+num.JoinDigits(w<<((64-8*n)&63)), j+n
		}
	}
	// A fraction or an exponent is for the slow path to word. Bit 5 makes E lower case.
	if c := mem.Load8(b, j); c == '.' || c|0x20 == 'e' {
		return d.signed(i, p)
	}
	if mem.Load8(b, i) == '-' {
		u = -u
	}
	*p = int64(u)
	return j
}

// signed is Int64 for all that its fast path declines.
func (d *Decoder) signed(i int, p *int64) int {
	if d.mode.Rules.Coerces {
		return d.coerceSigned(i, p)
	}
	end := syntax.SkipNumber(d.buf, i)
	if end == syntax.Bad {
		return notScalar(d, i, p)
	}
	n, err := strconv.ParseInt(mem.String(d.buf[i:end]), 10, 64)
	if err != nil {
		return BadNumber(d, i, end)
	}
	*p = n
	return end
}

// Uint64 reads a uint64.
func (d *Decoder) Uint64(i int, p *uint64) int {
	if b := d.buf; i+16 <= len(b) && syntax.IsDigit(b[i]) && syntax.NotDigit(mem.Load64(b, i))|syntax.NotDigit(mem.Load64(b, i+8)) != 0 {
		// With no sign and under 16 digits, a number that fits one type fits the other.
		// n starts as *p so that null leaves it alone.
		n := int64(*p)
		i = d.Int64(i, &n)
		*p = uint64(n)
		return i
	}
	if d.mode.Rules.Coerces {
		return d.coerceUnsigned(i, p)
	}
	end := syntax.SkipNumber(d.buf, i)
	if end == syntax.Bad {
		return notScalar(d, i, p)
	}
	u, err := strconv.ParseUint(mem.String(d.buf[i:end]), 10, 64)
	if err != nil {
		return BadNumber(d, i, end)
	}
	*p = u
	return end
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
		return BadNumber(d, i, end)
	}
	*p = T(n)
	return end
}

// DecodeUnsigned reads an unsigned integer of any width.
func DecodeUnsigned[T num.Unsigned](d *Decoder, i int, p *T) int {
	u := uint64(*p)
	end := d.Uint64(i, &u)
	if uint64(T(u)) != u {
		return BadNumber(d, i, end)
	}
	*p = T(u)
	return end
}

// Float64 reads a float64.
func (d *Decoder) Float64(i int, p *float64) int {
	f, end, status := num.ParseFloat64(d.buf, i)
	if status != num.OK {
		return notFloat(d, i, end, status, p)
	}
	*p = f
	return end
}

// Float32 reads a float32.
func (d *Decoder) Float32(i int, p *float32) int {
	f, end, status := num.ParseFloat32(d.buf, i)
	if status != num.OK {
		return notFloat(d, i, end, status, p)
	}
	*p = f
	return end
}

func notFloat[F float32 | float64](d *Decoder, i, end int, status num.Status, p *F) int {
	if status == num.OutOfRange {
		return BadNumber(d, i, end)
	}
	if d.mode.Rules.Coerces {
		return coerceFloat(d, i, p)
	}
	return notScalar(d, i, p)
}

// BadNumber notes a number that a numeric type cannot hold.
func BadNumber(d *Decoder, i, end int) int {
	d.noteMismatch(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Found: "number " + excerpt.Number(d.buf[i:end]), Read: end})
	return d.unlessStopped(end)
}

// Number reads a json.Number, from a number or from a string that holds one.
func (d *Decoder) Number(i int, p *json.Number) int {
	if end := syntax.SkipNumber(d.buf, i); end != syntax.Bad {
		if !d.call.Options.ZeroCopy && !d.call.AllowText(i, end-i) {
			return d.call.End
		}
		*p = json.Number(d.keep(i, end))
		return end
	}
	text, end, ok := d.stringText(i)
	if !ok {
		return end
	}
	if !syntax.IsNumber(text) {
		return d.notNumber(i, d.buf[i:end])
	}
	if !d.call.Charge(len(text)) {
		return d.call.OutOfMemory(i)
	}
	*p = json.Number(text)
	return end
}

// keep returns part of the input as a string.
func (d *Decoder) keep(i, end int) string {
	if d.call.Options.ZeroCopy {
		return mem.String(d.src[i:end])
	}
	return d.call.Arena.Copy(d.buf[i:end], len(d.src)-end)
}

func (d *Decoder) notNumber(i int, literal []byte) int {
	err := fmt.Errorf("invalid number literal, trying to unmarshal %q into Number", excerpt.Of(literal))
	return d.call.Stop(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Err: err})
}
