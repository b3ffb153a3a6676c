package wire

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/transcode"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file reads the structs whose methods write their fields just as Kiln does, and derive hidden ones from them.
//
// Such input may have come from the method or from the first release. So the fields decide what it
// means, and the method counts only where it finds the same members and adds to them.

func (d *Decoder) mayRestore(i int, f *forms) bool {
	method := f.Usual.Decode
	if f.FormerIsWhole || f.Flattened.Kind != reflect.Struct || !method.Has(schema.Libraries|jsonMethods) || f.IsAdapter(method) {
		return false
	}
	h, _ := d.format.Head(d.buf, i)
	if h.Kind != format.Map || slices.Contains(d.restoring, f) || !d.sampled(f).isMapOfFields {
		return false
	}
	return !method.Has(jsonMethods) || d.couldBeJSON(i)
}

// couldBeJSON reports whether the value at i has nothing that JSON lacks, such as bytes or a time.
func (d *Decoder) couldBeJSON(i int) bool {
	options := transcode.Options{From: d.format, To: transcode.JSON, MaxOutput: max(d.call.Arena.Budget, 1)}
	text, refusal := transcode.Append(nil, d.buf, i, d.symbols, options)
	return refusal == nil && d.call.Charge(len(text))
}

func (d *Decoder) restore(i int, f *forms, pointer any) int {
	v := targetOf(pointer)
	if !d.call.Charge(2 * int(v.Type().Size())) {
		return d.call.OutOfMemory(i)
	}
	outer := d.restoring
	d.restoring = append(outer, f)
	defer func() { d.restoring = outer }()

	byFields, byMethod := targetOf(newLike(pointer)), pointer
	end := (*f.DecodeFlattened)(d, i, byFields)
	if d.call.Stopped {
		return end
	}
	isUsed := !v.IsZero()
	if isUsed {
		byMethod = newLike(pointer)
	}
	agrees := d.methodAccepts(i, end, f, byMethod) && onlyAddsTo(byFields, targetOf(byMethod))
	switch {
	case isUsed && agrees:
		return d.invoke(i, f, f.Usual.Decode, pointer)
	case isUsed:
		return (*f.DecodeFlattened)(d, i, v)
	case !agrees:
		v.Set(byFields)
	}
	return end
}

// methodAccepts gives the value from i to end to a type's method, whose refusal is no fault of d's.
func (d *Decoder) methodAccepts(i, end int, f *forms, pointer any) bool {
	options := &DecodeOptions{DecodeOptions: call.DecodeOptions{Limits: d.call.Options.Limits}, Format: d.format, OwnDecodeOptions: d.options}
	return succeeds(NewDecoder(d.buf[:end], d.symbols, options), func(d *Decoder) int { return d.invoke(i, f, f.Usual.Decode, pointer) })
}
