package wire

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file holds the slow paths that a mode switches on: input that other libraries take, and encoding/json does not.

// noteMismatch notes a value that does not fit.
func (d *Decoder) noteMismatch(f call.Fault) {
	if list := d.mode.Mismatches; list != nil {
		*list = append(*list, f)
	} else {
		d.call.Note(f)
	}
}

// RequireByKey is [call.Decoding.Require] under Rules.RequiredByKey.
func RequireByKey(state *call.Decoding, i int, seen []bool, keys []string) {
	for n, key := range keys {
		if !seen[n] {
			state.Note(call.Fault{Kind: kiln.KindMissingField, At: i, Value: i, Err: fmt.Errorf("key '%s' is required", key), Verbatim: true})
			return
		}
	}
}

// skipBareKeys is skip for a value that is no standard JSON.
func (d *Decoder) skipBareKeys(i int) int {
	if d.mode.Rules.BareKeys && i < len(d.src) {
		if end, err := syntax.CheckValue(d.src, i, d.call.Depth, syntax.Grammar{BareKeys: true}); err == nil {
			return end
		}
	}
	return d.call.Malformed()
}

// foreignKey corrects what hashKey has found at i, for a struct whose keys are read in another library's way.
func (d *Decoder) foreignKey(i int, t *keyTable, name []byte, end int) (_ []byte, hash uint64, _ int) {
	switch {
	case end != syntax.Bad && t.options.Verbatim:
		name = d.buf[i+1 : end-1]
	case end == syntax.Bad && d.mode.Rules.BareKeys:
		end = d.skip(i)
		if d.call.Stopped {
			return nil, 0, syntax.Bad
		}
		name = d.buf[i:end]
	}
	if t.options.Numeric && end != syntax.Bad {
		if f, err := strconv.ParseFloat(mem.String(name), 64); err == nil && bytes.ContainsAny(name, ".eE") {
			name = strconv.AppendFloat(nil, f, 'f', -1, 64)
		}
	}
	return name, hashFolded(name), end
}

// noteUnknown notes a member that no field takes, whatever the call's options say.
func (d *Decoder) noteUnknown(key, value int, name []byte) {
	before := d.call.Options.DisallowUnknownFields
	d.call.Options.DisallowUnknownFields = true
	d.call.NoteUnknown(key, value, name)
	d.call.Options.DisallowUnknownFields = before
}

// isSwapped reports whether the innermost open container has some bracket, and is read as one of the other kind.
func (d *Decoder) isSwapped(bracket byte) bool {
	list := d.mode.swapped
	return len(list) > 0 && list[len(list)-1] == swap{d.call.Depth, bracket}
}

// openSwapped enters such a container. Field's fast path is off within it, since it would accept a brace as its end.
func (d *Decoder) openSwapped(i int, bracket byte) (int, Opened) {
	i, opened := d.open(i, bracket)
	if opened == Filled {
		d.mode.fieldEnd = max(d.mode.fieldEnd, d.fieldEnd)
		d.mode.swapped, d.fieldEnd = append(d.mode.swapped, swap{d.call.Depth, bracket}), 0
	}
	return i, opened
}

func (d *Decoder) closeSwapped() {
	d.mode.swapped = d.mode.swapped[:len(d.mode.swapped)-1]
	if len(d.mode.swapped) == 0 {
		d.fieldEnd = d.mode.fieldEnd
	}
}

// nextPair is next within an object that is read as an array of its keys and values, and has been checked.
func (d *Decoder) nextPair(i int) (int, bool) {
	switch c := syntax.At(d.buf, i); {
	case !d.isSwapped('{'):
	case c == ':':
		return syntax.SkipSpace(d.buf, i+1), true
	case c == '}':
		d.closeSwapped()
		d.call.Depth++
		return i + 1, false
	}
	return d.call.Malformed(), false
}

// fieldByPlace is Field for an array, whose elements are the fields in their order.
func (d *Decoder) fieldByPlace(i int, keys *Keys, last int) (next, field int) {
	var more bool
	if last == NoField {
		var opened Opened
		if i, opened = d.openSwapped(i, '['); opened != Filled {
			return i, NoField
		}
		more = true
	} else {
		i, more = NextElement(d, i)
	}
	if more && last+1 < len(keys.Names) {
		return i, last + 1
	}
	for ; more; i, more = NextElement(d, d.skip(i)) {
		if d.call.Options.DisallowUnknownFields {
			d.call.Note(call.Fault{Kind: kiln.KindUnknownField, At: i, Value: i, Err: fmt.Errorf("the array has more elements than the struct's %d fields", len(keys.Names))})
		}
	}
	d.closeSwapped()
	return i, NoField
}

// DecodeArrayOver is DecodeArray under Rules.KeepsTail.
func DecodeArrayOver[E any](d *Decoder, i int, array []E, elem func(*Decoder, int, *E) int) int {
	return DecodeElements(d, i, len(array), func(i, n int, fresh bool) int {
		if fresh {
			clear(array[n : n+1])
		}
		return elem(d, i, &array[n])
	})
}

// DecodeElements is DecodeArrayOver for an array of any type. fresh says that the nth element must first be zeroed.
func DecodeElements(d *Decoder, i, length int, elem func(i, n int, fresh bool) int) int {
	i, opened := OpenArray(d, i)
	for n, more := 0, opened == Filled; more; n++ {
		if n < length {
			i = elem(i, n, d.mode.FreshArrays)
		} else {
			if n == length && d.mode.RefusesSurplus {
				d.call.Refuse(i, fmt.Errorf("cannot expand an array of length %d", length))
			}
			i = d.skip(i)
		}
		i, more = NextElement(d, i)
	}
	return i
}

// decodeByteElements reads an array of numbers into an array of bytes.
func decodeByteElements(d *Decoder, i int, v reflect.Value) int {
	return DecodeArrayOver(d, i, v.Bytes(), DecodeUnsigned[byte])
}

// DecodeMergingMap is DecodeStringMap under Rules.MergesEntries.
func DecodeMergingMap[K ~string, V any](d *Decoder, i int, p *map[K]V, slot *arena.Slot, elem func(*Decoder, int, *V) int) int {
	if len(*p) == 0 || !d.mode.Rules.MergesEntries || d.mode.Rules.MergesRepeats {
		return DecodeStringMap(d, i, p, slot, elem)
	}
	i, more := openMap(d, i, p)
	for n := 0; more; n++ {
		i, more = NextMember(d, decodeEntry(d, i, n, *p, true, elem))
	}
	return i
}

// What follows reads scalars under Rules.Coerces.

// scalarText returns the text of the number or bool at i, or nil.
func (d *Decoder) scalarText(i int) (text []byte, end int) {
	if c := syntax.At(d.buf, i); c == '"' || c == 'n' {
		return nil, i
	}
	if end = syntax.SkipValue(d.buf, i, 0); end == syntax.Bad {
		return nil, i
	}
	return d.src[i:end:end], end
}

// notString deals with any other value where a string is wanted.
func (d *Decoder) notString(i int, p *string) int {
	if d.mode.Rules.Coerces {
		if text, end := d.scalarText(i); text != nil {
			*p = d.keep(i, end)
			return end
		}
	}
	return notScalar(d, i, p)
}

// numberText returns the number at i, which may stand in quotes. "" is 0. Any other value is a mismatch.
func (d *Decoder) numberText(i int) (text string, end int, ok bool) {
	if end = syntax.SkipNumber(d.buf, i); end != syntax.Bad {
		return mem.String(d.buf[i:end]), end, true
	}
	if IsString(d, i) {
		if end = syntax.SkipString(d.buf, i); end == i+len(`""`) {
			return "0", end, true
		} else if end != syntax.Bad && isDecimal(d.buf[i+1:end-1]) {
			return mem.String(d.buf[i+1 : end-1]), end, true
		}
	}
	return "", d.Mismatch(i), false
}

// isDecimal is syntax.IsNumber, but for leading zeros.
func isDecimal(text []byte) bool {
	if len(text) > 1 && text[0] == '-' && text[1] != '-' {
		text = text[1:]
	}
	for len(text) > 1 && text[0] == '0' && syntax.IsDigit(text[1]) {
		text = text[1:]
	}
	return syntax.IsNumber(text) && text[0] != '-'
}

// whole spells a number such as 1.0 or 1e2 as an integer. It returns any other as it is.
func whole(text string) string {
	const maxDigits = 20
	if !strings.ContainsAny(text, ".eE") {
		return text
	}
	unsigned := strings.TrimPrefix(text, "-")
	mantissa, power, hasPower := strings.Cut(strings.ToLower(unsigned), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	all := strings.TrimLeft(integer+fraction, "0")
	digits := strings.TrimRight(all, "0")
	if digits == "" {
		return "0"
	}
	exponent, err := strconv.ParseInt(power, 10, 32)
	zeros := exponent + int64(len(all)-len(digits)-len(fraction))
	if hasPower && err != nil || zeros < 0 || zeros > maxDigits {
		return text
	}
	return text[:len(text)-len(unsigned)] + digits + strings.Repeat("0", int(zeros))
}

func (d *Decoder) coerceSigned(i int, p *int64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	n, err := strconv.ParseInt(whole(text), 10, 64)
	if err != nil {
		return BadNumber(d, i, end)
	}
	*p = n
	return end
}

func (d *Decoder) coerceUnsigned(i int, p *uint64) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	u, err := strconv.ParseUint(whole(text), 10, 64)
	if err != nil {
		return BadNumber(d, i, end)
	}
	*p = u
	return end
}

func coerceFloat[F float32 | float64](d *Decoder, i int, p *F) int {
	text, end, ok := d.numberText(i)
	if !ok {
		return end
	}
	f, err := strconv.ParseFloat(text, 8*mem.SizeOf[F]())
	if err != nil {
		return BadNumber(d, i, end)
	}
	*p = F(f)
	return end
}
