package wire

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// CheckExtensions reports extensions that a format cannot use, or that contradict each other.
func CheckExtensions(f *format.Format, extensions []kiln.Extension) error {
	least, most := f.TagRange()
	for n, x := range extensions {
		rule := ruleOf(x)
		switch {
		case rule == nil:
			return errors.New("an Extension must come from kiln.Ext, with two functions")
		case rule.Type.PkgPath() == "" || rule.Type.Kind() == reflect.Interface || rule.Type.PkgPath() == schema.Module:
			return fmt.Errorf("an extension is for a named type other than an interface or an Opt, not for %v", rule.Type)
		case rule.Tag < least || rule.Tag > most:
			return fmt.Errorf("the tag %d of the extension for %v is not from %d to %d", rule.Tag, rule.Type, least, most)
		}
		for _, earlier := range extensions[:n] {
			if other := ruleOf(earlier); other.Tag == rule.Tag || other.Type == rule.Type {
				return fmt.Errorf("the extensions for %v (%d) and %v (%d) share a type or a tag", other.Type, other.Tag, rule.Type, rule.Tag)
			}
		}
	}
	return nil
}

// ruleFor returns the extension for the target of pointer, or nil. If that is plain, it is so only once.
func ruleFor(extensions []kiln.Extension, pointer any, plain *any) *extension.Rule {
	if pointer == *plain {
		*plain = nil
		return nil
	}
	t := reflect.TypeOf(pointer).Elem()
	for _, x := range extensions {
		if rule := ruleOf(x); rule.Type == t {
			return rule
		}
	}
	return nil
}

// HasExtensions reports whether Extension is worth calling.
func (e *Encoder) HasExtensions() bool { return len(e.options.Extensions) > 0 }

// Extension writes the target of pointer, if the options have an extension for its type.
func (e *Encoder) Extension(i int, k *Key, pointer any) (end int, ok bool) {
	rule := ruleFor(e.options.Extensions, pointer, &e.plain)
	if rule == nil || e.call.Err != nil {
		return i, rule != nil
	}
	if hooks := e.options.Mode.Hooks; hooks != nil {
		return hooks.Extension(e, i, k, rule, pointer)
	}
	wire, err := rule.To(pointer)
	if err != nil {
		return FailExtension(e, i, k, rule, err), true
	}
	if rule.Wire == rule.Type {
		e.plain = wire
	}
	switch payload, isBytes := wire.(*[]byte); {
	case e.format.ID == format.CBORID:
		end = EncodeTagged(e, i, k, uint64(rule.Tag), wire)
	case isBytes:
		end = EncodeExt(e, i, k, rule.Tag, *payload)
	default:
		end = e.nested(i, k, rule.Tag, wire)
	}
	e.plain = nil
	return end, true
}

// FailExtension fails with the error of an extension's function.
func FailExtension(e *Encoder, i int, k *Key, rule *extension.Rule, err error) int {
	err = fmt.Errorf("%s: the extension for %v failed: %w", e.format.Name(), rule.Type, err)
	return Fail(e, i, k, kiln.KindMarshaler, rule.Type, err)
}

// nested writes an extension whose payload is an encoded value.
func (e *Encoder) nested(i int, k *Key, tag int64, wire any) int {
	start := e.key(e.call.SendIfDue(i), k)
	e.call.Held++
	defer func() { e.call.Held-- }()
	end := e.Any(start, &noKey, wire)
	if e.call.Err != nil {
		return end
	}
	if e.options.Canonical { // which the pass over the whole value cannot do, since it sees only bytes here
		end = e.raw(start, e.rewrite(0, e.call.Buf[start:end], format.Style{Canonical: true}, nil))
	}
	if !e.format.Holds(end - start) {
		return e.tooLong(start, &noKey, end-start)
	}
	var head [format.MaxHeadSize]byte
	return e.replace(start, start, end, e.format.AppendExtHead(head[:0], tag, end-start))
}

// HasExtensions reports whether Extension is worth calling.
func (d *Decoder) HasExtensions() bool { return len(d.options.Extensions) > 0 }

// Extension reads into the target of pointer, if the options have an extension
// for its type and the value at i is one. A value that was stored before there
// was such an extension is left to be read as it always was.
func (d *Decoder) Extension(i int, pointer any) (end int, ok bool) {
	rule := ruleFor(d.options.Extensions, pointer, &d.plain)
	if rule == nil {
		return i, false
	}
	if hooks := d.options.Mode.Hooks; hooks != nil {
		return hooks.Extension(d, i, rule, pointer)
	}
	h, flaw := d.format.Head(d.buf, i)
	if flaw != format.NoFlaw || tagOf(&h) != rule.Tag || h.Kind != format.Ext && h.Kind != format.Tag {
		return i, false
	}
	return d.extension(i, &h, rule, pointer), true
}

// tagOf returns the tag of an extension of either sort.
func tagOf(h *format.Head) int64 {
	if h.Kind == format.Tag {
		return int64(h.Value)
	}
	return int64(h.Tag)
}

// ruleAt returns the extension that claims a head's tag, or nil.
func (d *Decoder) ruleAt(h *format.Head) *extension.Rule {
	for _, x := range d.options.Extensions {
		if rule := ruleOf(x); rule.Tag == tagOf(h) {
			return rule
		}
	}
	return nil
}

func (d *Decoder) extension(i int, h *format.Head, rule *extension.Rule, pointer any) (end int) {
	if !d.call.Allow(i, int(rule.Wire.Size())) {
		return d.call.End
	}
	if d.call.Hop(1) {
		return d.call.Cyclic(i)
	}
	wire, faults := reflect.New(rule.Wire).Interface(), d.call.Faults()
	if rule.Wire == rule.Type {
		d.plain = wire
	}
	if h.Kind == format.Tag {
		end = DecodeTagged(d, h, wire)
	} else {
		end = d.extPayload(i, h, wire)
	}
	d.plain = nil
	d.call.Hop(-1)
	if d.call.Stopped || d.call.Faults() > faults {
		return end
	}
	return d.call.UserFailed(i, end, rule.From(wire, pointer))
}

// DecodeTagged reads the content of the CBOR tag whose head is h. The tag counts as a level of nesting.
func DecodeTagged(d *Decoder, h *format.Head, wire any) int {
	if d.call.Depth == 0 {
		return d.call.Malformed()
	}
	d.call.Depth--
	end := d.options.Engine.DecodeDynamic(d, h.Next, wire)
	d.call.Depth++
	return end
}

func (d *Decoder) extPayload(i int, h *format.Head, wire any) int {
	payload, ok := h.Payload(d.buf)
	if !ok {
		return d.call.Malformed()
	}
	end := h.Next + len(payload)
	if p, isBytes := wire.(*[]byte); isBytes {
		if !d.call.Allow(i, len(payload)) {
			return d.call.End
		}
		*p = append([]byte{}, payload...)
		return end
	}
	if err := d.format.Check(payload, d.call.Depth, new(format.Symbols)); err != nil {
		d.call.Refuse(i, fmt.Errorf("the payload of extension %d is malformed: %v", h.Tag, err))
		return end
	}
	DecodePayload(d, h.Next, end, wire)
	if d.call.Stopped {
		return d.call.End
	}
	return end
}

// DecodePayload reads the value that starts an extension's payload, and returns where it stopped. It has symbols of its own.
func DecodePayload(d *Decoder, start, end int, pointer any) int {
	buf, symbols := d.buf, d.symbols
	d.buf, d.symbols = buf[:end], new(format.Symbols)
	last := DecodeDynamic(d, start, pointer)
	d.buf, d.symbols = buf, symbols
	return last
}
