package wire

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/kiln/kiln/internal/format/csv/cell"
	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

var (
	errNoNumber  = errors.New("is not a number")
	errNoBool    = errors.New("is not true or false")
	errPercent   = errors.New(`is a percentage; a float with the tag kiln:",format=percent" reads 12.5% as 0.125`)
	errNoPercent = errors.New("has no percent sign, so under format=percent it could be a fraction or a hundred times that")
)

// short returns the word that starts with a cell of 1 to 8 bytes, and their number. It is 0 if there is no such word.
// The word may reach beyond the row, but not beyond the capacity of the input.
func (r *Row) short(c *table.Cell) (word uint64, n int) {
	text, n := r.table.Text[:cap(r.table.Text)], c.End-c.Start
	if uint(n) > 8 || len(text)-c.Start < 8 {
		return 0, 0
	}
	return mem.Load64(text, c.Start), n
}

// truths has the words true and false, by their lengths' lowest bit and moved up to the top of a word.
var truths = [2]uint64{
	('t' | 'r'<<8 | 'u'<<16 | 'e'<<24) << 32,
	('f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32) << 24,
}

// Bool reads a bool.
func (r *Row) Bool(k int, p *bool) {
	c := r.cell(k)
	if c == nil {
		return
	}
	// Which of the two comes is hard to predict, so that takes no branch.
	if word, n := r.short(c); n>>1 == 2 && word<<(uint(64-8*n)&63) == truths[n&1] {
		*p = n == len("true")
	} else {
		r.otherBool(k, r.table.Bytes(c), p)
	}
}

func (r *Row) otherBool(k int, text []byte, p *bool) {
	value, ok := cell.Bool(bytes.TrimSpace(text))
	if r.options.Strict {
		_, err := strconv.ParseBool(string(text))
		ok = err == nil
	}
	if ok || !r.Filled(k) {
		*p = value
	} else {
		r.refuse(k, errNoBool)
	}
}

// Signed reads a signed integer of any width.
func Signed[T num.Signed](r *Row, k int, p *T) {
	if x, ok := r.int(k, 8*mem.SizeOf[T]()); ok {
		*p = T(x)
	}
}

// Unsigned reads an unsigned integer of any width.
func Unsigned[T num.Unsigned](r *Row, k int, p *T) {
	if x, ok := r.uint(k, 8*mem.SizeOf[T]()); ok {
		*p = T(x)
	}
}

// int returns a signed integer of so many bits, and false if the field is to stay as it is.
func (r *Row) int(k, bits int) (int64, bool) {
	c := r.cell(k)
	if c == nil {
		return 0, false
	}
	if word, n := r.short(c); n > 0 {
		if x, ok := num.ShortUint(word, n); ok && x>>((bits-1)&63) == 0 {
			return int64(x), true
		}
	}
	text := r.table.Bytes(c)
	negative := len(text) > 1 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	magnitude, ok := num.PlainUint(text)
	if !ok {
		if negative, magnitude, ok = r.integer(k); !ok {
			return 0, false
		}
	}
	switch bound := uint64(1) << ((bits - 1) & 63); {
	case negative && magnitude <= bound:
		return -int64(magnitude), true
	case magnitude < bound:
		return int64(magnitude), true
	}
	return 0, r.outOfRange(k)
}

// uint is int for an unsigned integer.
func (r *Row) uint(k, bits int) (uint64, bool) {
	c := r.cell(k)
	if c == nil {
		return 0, false
	}
	if word, n := r.short(c); n > 0 {
		if x, ok := num.ShortUint(word, n); ok && x>>bits == 0 {
			return x, true
		}
	}
	negative := false
	magnitude, ok := num.PlainUint(r.table.Bytes(c))
	if !ok {
		if negative, magnitude, ok = r.integer(k); !ok {
			return 0, false
		}
	}
	if magnitude>>bits != 0 || negative && magnitude > 0 {
		return 0, r.outOfRange(k)
	}
	return magnitude, true
}

func (r *Row) outOfRange(k int) bool {
	r.refuse(k, fmt.Errorf("is out of the range of %v", r.columns[k].Type))
	return false
}

// integer reads any spelling of a whole number.
func (r *Row) integer(k int) (negative bool, magnitude uint64, ok bool) {
	if !r.Filled(k) {
		return false, 0, true
	}
	number, err := r.number(k)
	if err == nil && r.columns[k].exact && bytes.ContainsAny(number, ".eE") {
		err = cell.ErrFraction
	}
	if err == nil {
		negative, magnitude, err = cell.Integer(number)
	}
	if err == cell.ErrRange {
		return false, 0, r.outOfRange(k)
	} else if err != nil {
		r.refuse(k, err)
	}
	return negative, magnitude, err == nil
}

// number returns a cell as strconv wants it, in scratch space.
func (r *Row) number(k int) ([]byte, error) {
	c, ok := &r.columns[k], false
	if c.exact {
		return r.exactNumber(k)
	}
	amount := cell.ReadAmount(r.trimmed(k))
	if c.convention != cell.Neither {
		r.scratch, ok = amount.Append(r.scratch[:0], c.convention)
	}
	if !ok {
		mark, err := r.conventionFor(k)
		if err != nil {
			return nil, err
		}
		amount = cell.ReadAmount(r.trimmed(k)) // since the text may have moved
		if r.scratch, ok = amount.Append(r.scratch[:0], mark); !ok {
			return nil, errNoNumber
		}
	}
	return r.scratch, r.checkUnit(c, &amount)
}

// exactNumber takes only what Kiln writes, and a plus sign.
func (r *Row) exactNumber(k int) (_ []byte, err error) {
	amount, ok := cell.Amount{Digits: r.table.Bytes(r.cell(k))}, false
	if digits, isPercent := bytes.CutSuffix(amount.Digits, []byte("%")); isPercent {
		amount = cell.Amount{Digits: digits, Unit: amount.Digits[len(digits):]}
	}
	r.scratch, ok = amount.Append(r.scratch[:0], cell.Point)
	if !ok || !bytes.Equal(r.scratch, bytes.TrimPrefix(amount.Digits, []byte("+"))) {
		return nil, errNoNumber
	}
	return r.scratch, r.checkUnit(&r.columns[k], &amount)
}

// checkUnit refuses an amount that would mean something else without its unit.
func (r *Row) checkUnit(c *column, amount *cell.Amount) error {
	switch {
	case c.Percent && !amount.IsPercent():
		return errNoPercent
	case c.Percent || len(amount.Unit) == 0 || string(amount.Unit) == c.currency:
	case amount.IsPercent():
		return errPercent
	case c.currency == "":
		c.currency, c.currencyLine = string(amount.Unit), r.table.Line
	default:
		return fmt.Errorf("is in another currency than the %s of line %d; read the column as text to keep both", c.currency, c.currencyLine)
	}
	return nil
}

// isPlain reports whether text that strconv takes means what it does there.
func (c *column) isPlain(text []byte) bool {
	return c.convention == cell.Point || c.exact || bytes.IndexByte(text, '.') < 0
}

// Float64 reads a float64.
func (r *Row) Float64(k int, p *float64) {
	c := r.cell(k)
	if c == nil {
		return
	}
	if word, n := r.short(c); n > 0 {
		if f, hasPoint, ok := num.ShortDecimal(word, n); ok && (r.columns[k].convention == cell.Point || !hasPoint) {
			*p = f
			return
		}
	}
	text := r.table.Bytes(c)
	if f, end, status := num.ParseFloat64(text, 0); status == num.OK && end == len(text) && r.columns[k].isPlain(text) {
		*p = f
	} else if f, ok := r.float(k, 64); ok {
		*p = f
	}
}

// Float32 reads a float32.
func (r *Row) Float32(k int, p *float32) {
	c := r.cell(k)
	if c == nil {
		return
	}
	text := r.table.Bytes(c)
	if f, end, status := num.ParseFloat32(text, 0); status == num.OK && end == len(text) && r.columns[k].isPlain(text) {
		*p = f
	} else if f, ok := r.float(k, 32); ok {
		*p = float32(f)
	}
}

// Percent returns a percentage as a fraction of so many bits, and false if the field is to stay as it is.
func (r *Row) Percent(k, bits int) (float64, bool) {
	if !r.Has(k) {
		return 0, false
	}
	return r.float(k, bits)
}

// float reads any spelling of a number.
func (r *Row) float(k, bits int) (float64, bool) {
	if !r.Filled(k) {
		return 0, true
	}
	number, err := r.number(k)
	if err == errNoNumber {
		if f, err := strconv.ParseFloat(string(r.trimmed(k)), bits); err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
			return f, true
		}
	}
	if err != nil {
		r.refuse(k, err)
		return 0, false
	}
	if r.columns[k].Percent {
		number = append(number, "e-2"...) // which is exact, as dividing would not be
	}
	f, err := strconv.ParseFloat(mem.String(number), bits)
	if errors.Is(err, strconv.ErrSyntax) { // it had an exponent already
		r.refuse(k, errNoNumber)
		return 0, false
	}
	return f, err == nil || r.outOfRange(k)
}
