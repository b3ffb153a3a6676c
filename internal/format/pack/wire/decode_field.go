package wire

import (
	"fmt"
	"strconv"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file finds the field for a key that the fast paths have not matched.

// findField goes on to the next member of a map that a field takes.
func (d *Decoder) findField(i int, t *keyTable, left *int) (next, field int) {
	for more := true; ; i = d.skip(i) {
		if i, more = d.advance(i, left); !more {
			*left = 0
			return i, NoField
		}
		key := i
		if field, i = d.lookUp(key, t); field != unknownField {
			return i, field
		}
		if d.call.Stopped || key == d.call.Discriminator {
			continue
		}
		switch field = d.lookUpOther(key, t); {
		case field >= 0:
			return i, field
		case t.keepUnknown:
			return key, t.fields()
		case field != unknownField && !d.IsNull(i):
			d.refuseKey(key, i, field)
		case d.call.Options.DisallowUnknownFields && d.call.Fault != nil: // only the first fault is worded
			d.call.NoteUnknown(key, i, nil)
		case d.call.Options.DisallowUnknownFields:
			d.call.NoteUnknown(key, i, []byte(d.format.KeyText(d.buf, key, d.symbols)))
		}
	}
}

// lookUpOther returns what [keyTable.others] has for the key at i, or unknownField.
func (d *Decoder) lookUpOther(i int, t *keyTable) int {
	if len(t.others) == 0 {
		return unknownField
	}
	h, _ := d.head(i)
	name, ok := Name(d, i)
	if n, isInteger := h.Int64(); isInteger {
		d.scratch = strconv.AppendInt(d.scratch[:0], n, 10)
		name, ok = d.scratch, true
	}
	if field, found := t.others[string(name)]; found && ok {
		return field
	}
	return unknownField
}

// refuseKey notes a member whose key is a sharedKey or a foreignKey. To skip it would lose a field's value.
func (d *Decoder) refuseKey(key, value, why int) {
	fault := call.Fault{Kind: kiln.KindUnknownField, At: key, Value: value}
	if d.call.Fault == nil {
		_, at := d.head(key)
		name := d.format.KeyText(d.buf, at, d.symbols)
		if why == sharedKey {
			fault.Err = fmt.Errorf("several fields have the key %q; give all but one another key, or leave them out", name)
		} else {
			fault.Err = fmt.Errorf("%q is the key that msgp or vmihailenco/msgpack gives to a field or an embedded struct, "+
				`but not its key here; give it a msgpack tag that matches the data, or ignore json tags with Dialect.Tags "msgpack,msg"`, name)
		}
	}
	d.call.Note(fault)
}

// lookUp returns the field for the key at i, and the key's end. A key that is
// not in its shortest form is first put in that. So is an integer that names a
// field whose key is a string, since keyasint may have been added or removed.
func (d *Decoder) lookUp(i int, t *keyTable) (field, end int) {
	b, f := d.buf, d.format
	if i+2 <= len(b) {
		lead := &f.Leads[mem.Load8(b, i)]
		n, start := int(lead.Value), i+1
		if lead.Width != 0 {
			n, start = int(mem.Load8(b, i+1)), i+2
		}
		// The top byte of an entry of Strings is the size of the shortest head for that length.
		if end = start + n; lead.Class == format.StringLead && lead.Width <= 1 && end <= len(b) && int(f.Strings[n]>>24) == start-i {
			if field = t.find(b[i:end]); field != unknownField || t.allText && f.ValidText(b[start:end]) {
				return field, end
			}
		} else if lead.Class == format.SymbolLead && lead.Width == 1 && lead.Value == 0 {
			// The key is a Binc symbol with a one-byte id, which has been defined before.
			if name, ok := d.symbols.Latest(byte(n), i); ok && len(name) <= longestFreeSymbol {
				if field, ok = t.byName[name]; ok {
					return field, start
				}
			}
		}
	}
	h, at := d.head(i)
	if h.Kind == format.String || h.Kind == format.Bytes || h.Kind == format.Symbol {
		return d.lookUpText(at, t)
	}
	if h.Kind == format.Tag && !h.IsBignum() { // it may stand for any field's key
		d.refuseTag(i, &h)
	}
	n, isInteger := h.Int64()
	end = d.skip(i)
	if h.Kind == format.Float { // the names of some structs are numbers
		d.scratch = strconv.AppendFloat(d.scratch[:0], h.Float(), 'f', -1, 64)
		if field, ok := t.byName[string(d.scratch)]; ok {
			return field, end
		}
	}
	if !isInteger || d.call.Stopped {
		return unknownField, end
	}
	d.scratch = f.AppendInt(d.scratch[:0], n)
	if field = t.find(d.scratch); field != unknownField {
		return field, end
	}
	d.scratch = strconv.AppendInt(d.scratch[:0], n, 10)
	if field, ok := t.byName[string(d.scratch)]; ok {
		return field, end
	}
	return unknownField, end
}

func (d *Decoder) lookUpText(i int, t *keyTable) (field, end int) {
	key, ok := d.text(i, true)
	if ok && key.symbol != "" {
		field, ok = t.byName[key.symbol]
	} else if ok {
		field, ok = t.byName[string(key.data)]
	}
	if !ok {
		return unknownField, key.end
	}
	return field, key.end
}

// What follows reads a struct from an array, where nothing but its position says which field a value is for.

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
