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
	first   int
	marked  bool     // a run has ended
	seen    []uint64 // a bit for each field, if marked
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
	if !w.marked && i < d.fieldEnd && mem.Load8(d.buf, i) == '}' {
		d.call.Depth++
		return i + 1, NoField
	}
	if last < w.fields && !w.mark(last) {
		d.doubts++
	}
	return d.anyField(i, keys, last)
}

// mark notes the fields of the run that ends at last, and reports whether all of them are new.
func (w *watch) mark(last int) (allNew bool) {
	if !w.marked {
		w.seen = append(w.seen[:0], make([]uint64, w.fields/64+1)...)
		w.marked = true
	}
	allNew = true
	for word := w.first / 64; word <= last/64; word++ {
		from, to := max(w.first-64*word, 0), min(last-64*word, 63)
		run := ^uint64(0) >> (63 - (to - from)) << from
		allNew = allNew && w.seen[word]&run == 0
		w.seen[word] |= run
	}
	return allNew
}

// repeats starts a run at a field, and reports whether that has been filled before.
func (d *Decoder) repeats(field int, folded bool) bool {
	if folded {
		// The field's own key may follow. It must not be taken within a run, where its place would be lost.
		d.fieldEnd = 0
	}
	w := d.watched()
	w.first = field
	return w.marked && w.seen[field/64]&(1<<(field%64)) != 0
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
