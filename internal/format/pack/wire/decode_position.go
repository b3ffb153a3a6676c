package wire

import (
	"fmt"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
)

// This file reads a struct from an array, where nothing but its position says which field a value is for.

// fitsStruct reports whether the array at start may fill a struct, and else notes why not.
// Its elements begin at i, and their count may be Indefinite.
func (d *Decoder) fitsStruct(start, i, count int, keys *Keys) bool {
	// One who asks for arrays adds and removes fields at the end, so any length will do.
	anyLength := keys.ToArray || d.options.ToArray
	mayBeShifted := keys.Unlisted != "" && d.id == format.MessagePackID
	if anyLength && !mayBeShifted {
		return true
	}
	if count == Indefinite {
		count = d.countElements(i)
	}
	switch fields := len(keys.Names); {
	case count > fields && mayBeShifted:
		d.refuseFor(start, func() error {
			return fmt.Errorf("an array of %d elements for %d fields may hold the field %s too, since msgp and vmihailenco/msgpack "+
				`ignore the tag that leaves it out; name that field in a msgpack tag, or tag it msgpack:"-"`, count, fields, keys.Unlisted)
		})
	case count != fields && !anyLength:
		d.refuseFor(start, func() error {
			return fmt.Errorf("an array of %d elements does not fit a struct of %d fields; "+
				"if fields were added or removed at the end, use toarray or Options.ToArray", count, fields)
		})
	default:
		return true
	}
	return false
}

// countElements counts from i to the break that ends an open array.
func (d *Decoder) countElements(i int) (count int) {
	for left, more := Indefinite, true; ; count++ {
		if i, more = d.advance(i, &left); !more {
			return count
		}
		i = d.skipRemembering(i)
	}
}

// nextPosition is findField for a struct that is written as an array.
func (d *Decoder) nextPosition(i int, t *keyTable, last int, left *int) (next, field int) {
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, left); !more {
			*left = 0
			return i, NoField
		}
		last++
		if last < t.fields() {
			return i, last
		}
		if d.call.Options.DisallowUnknownFields && last == t.fields() {
			err := fmt.Errorf("an array has more elements than the %d fields of its struct", last)
			d.call.Note(call.Fault{Kind: kiln.KindUnknownField, At: i, Value: i, Err: err})
		}
	}
}

// IsGap reports whether the value at i only keeps a field's place in an array.
func (d *Decoder) IsGap(i int, left Left) bool { return left&inArray != 0 && d.IsNull(i) }
