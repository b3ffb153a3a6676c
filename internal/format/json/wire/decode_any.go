package wire

import (
	"encoding/json"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/kernel/num"
)

var anySliceSlot, anyMapSlot arena.Slot

// Any reads into an empty interface. If that holds a pointer, the value goes where it points.
func (d *Decoder) Any(i int, p *any) int {
	if *p != nil {
		return d.Reflect(i, p)
	}
	return DecodeFresh(d, i, p)
}

// DecodeFresh replaces *p by a bool, float64, string, []any, map[string]any or nil.
func DecodeFresh(d *Decoder, i int, p *any) int {
	switch syntax.At(d.buf, i) {
	case '"':
		if !d.call.Charge(mem.SizeOf[string]()) {
			return d.call.OutOfMemory(i)
		}
		var s string
		i = d.String(i, &s)
		*p = s
	case '{':
		var m map[string]any
		if Merges(d, 0) {
			i = DecodeStringMap(d, i, &m, nil, (*Decoder).Any)
		} else {
			i = DecodeStringMap(d, i, &m, &anyMapSlot, DecodeFresh)
		}
		*p = m
	case '[':
		var s []any
		i = DecodeSlice(d, i, &s, &anySliceSlot, DecodeFresh)
		if len(s) == 0 {
			*p = emptySlice
		} else {
			d.call.Spend(mem.SizeOf[[]any]())
			*p = s
		}
	case 't', 'f':
		var b bool
		i = d.Bool(i, &b)
		*p = b
	case 'n':
		*p = nil
		return d.Mismatch(i)
	default:
		return d.freshNumber(i, p)
	}
	return i
}

// emptySlice has no capacity, so all can share it.
var emptySlice any = []any{}

func (d *Decoder) freshNumber(i int, p *any) int {
	if !d.call.Charge(mem.SizeOf[float64]()) {
		return d.call.OutOfMemory(i)
	}
	if d.options.UseNumber {
		d.call.Spend(mem.SizeOf[json.Number]() - mem.SizeOf[float64]())
		var n json.Number
		i = d.Number(i, &n)
		*p = n
		return i
	}
	f, end, status := num.ParseFloat64(d.buf, i)
	switch status {
	case num.Malformed:
		return d.call.Malformed()
	case num.OutOfRange:
		d.noteOverflow(i, end)
	default:
		*p = f
	}
	return end
}

// noteOverflow notes a number too large for float64, where no Go type was given for it.
func (d *Decoder) noteOverflow(i, end int) {
	d.call.Note(call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Found: "number " + excerpt.Number(d.buf[i:end]), Read: end + 1, Type: reflect.TypeFor[float64]()})
}

// overflows notes, and reports, whether the value at i is such a number.
func (d *Decoder) overflows(i int) bool {
	_, end, status := num.ParseFloat64(d.buf, i)
	if status != num.OutOfRange || d.options.UseNumber {
		return false
	}
	d.noteOverflow(i, end)
	return true
}

// MismatchInterface skips a value for an interface with methods that holds no
// pointer. encoding/json converts a number before it sees that nothing can take it.
func MismatchInterface(d *Decoder, i int) int {
	d.overflows(i)
	return d.Mismatch(i)
}
