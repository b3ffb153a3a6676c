package wire

import (
	"errors"
	"slices"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// This file looks for repeated keys while it decodes, under RejectDuplicateKeys.
//
// Decoding vouches for the objects that it reads into structs and most maps, and for the values that it skips. Any other
// object, and any sign of a repeat, leaves a doubt. The whole input is then checked in a pass of its own, which words the error.
// Only keys that differ in case and fill one field are reported from here, since that pass knows nothing of types.

// A watch is the record of an open struct's members.
type watch struct {
	// first is the field at which the current run began. Within a run each key has been that
	// of the next field, so none repeats, and the fields need only be marked when it ends.
	first  int
	marked bool // a run has ended
	// If marked, these have a bit for each field.
	few     [2]uint64
	more    []uint64
	unknown []uint64 // the hashes of the other keys
	fields  int
}

// HasDoubts reports whether the input may have a repeated key that decoding has not reported.
func HasDoubts(d *Decoder) bool { return d.doubts > 0 }

// Vouch says that the keys of an object that OpenMap has opened have turned out to differ.
func Vouch(d *Decoder) { d.doubts-- }

// watched returns the watch of the innermost struct.
func (d *Decoder) watched() *watch { return &d.watches[d.call.Options.MaxDepth-d.call.Depth] }

// watch starts the record of a struct that has just been opened.
func (d *Decoder) watch(t *keyTable) {
	for len(d.watches) <= d.call.Options.MaxDepth-d.call.Depth {
		d.watches = append(d.watches, watch{})
	}
	w := d.watched()
	w.first, w.marked, w.fields, w.unknown = 0, false, len(t.names), w.unknown[:0]
}

// watchedField is Field, which ends a run.
func (d *Decoder) watchedField(i int, keys *Keys, last int) (next, field int) {
	if d.call.Stopped { // after which the depth no longer tells the struct
		return d.call.End, NoField
	}
	w := d.watched()
	var c byte
	if i < d.fieldEnd {
		c = mem.Load8(d.buf, i)
	}
	if (w.marked || c != '}') && last < w.fields && !w.mark(last) {
		d.doubts++
	}
	switch c {
	case '}':
		d.call.Depth++
		return i + 1, NoField
	case ',':
		// BeginObject has built the table.
		if next, field = d.lookUp(i+1, keys.read.Load()); field >= 0 {
			w.first = field
			return next, field
		}
	}
	return d.anyField(i, keys, last)
}

// word returns the one that has a field's bit.
func (w *watch) word(field uint) *uint64 {
	if n := field / 64; n < uint(len(w.few)) {
		return &w.few[n]
	}
	return &w.more[field/64-uint(len(w.few))]
}

// mark notes the fields of the run that ends at last, and reports whether all of them are new.
func (w *watch) mark(last int) (allNew bool) {
	if !w.marked {
		w.few, w.marked = [len(w.few)]uint64{}, true
		if words := w.fields/64 + 1; words > len(w.few) {
			w.more = append(w.more[:0], make([]uint64, words-len(w.few))...)
		}
	}
	var repeated uint64
	for from := uint(w.first); from <= uint(last); from = (from | 63) + 1 {
		to := min(uint(last), from|63)
		// The bits from one to the other. The first shift may overflow, which gives all of the higher ones.
		run, word := uint64(2)<<(to%64)-1<<(from%64), w.word(from)
		repeated |= *word & run
		*word |= run
	}
	return repeated == 0
}

// repeats starts a run at a field, and reports whether that has been filled before.
func (d *Decoder) repeats(field int, folded bool) bool {
	if folded {
		// The field's own key may follow. It must not be taken within a run, where its place would be lost.
		d.fieldEnd = 0
	}
	w := d.watched()
	w.first = field
	return w.marked && *w.word(uint(field))&(1<<(field%64)) != 0
}

// watchUnknown notes the hash of a key that no field takes.
func (d *Decoder) watchUnknown(hash uint64) {
	const mostCompared = 64
	w := d.watched()
	if len(w.unknown) == mostCompared || slices.Contains(w.unknown, hash) {
		d.doubts++
		return
	}
	w.unknown = append(w.unknown, hash)
}

// watchSkipped checks the keys within a well-formed value that is passed over.
func (d *Decoder) watchSkipped(value []byte) {
	if c := value[0]; (c == '{' || c == '[') && !syntax.HasUniqueKeys(value) {
		d.doubts++
	}
}

// stopAtDuplicate gives up at a member whose key means the same as an earlier one.
func (d *Decoder) stopAtDuplicate(key, value int) int {
	text, _ := syntax.AppendUnquoted(nil, d.buf, key+1)
	return d.call.Stop(call.Fault{Kind: kiln.KindDuplicateKey, At: key, Value: value, Err: errors.New(syntax.DuplicateKey(string(text))), Verbatim: true})
}
