package wire

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
)

// This file holds what reading does otherwise in go-codec's dialect.

// CodecDecodeOptions are a Handle's settings, under go-codec's names.
type CodecDecodeOptions struct {
	MapType, SliceType reflect.Type

	SignedInteger, RawToString, PreferArrayOverSlice, PreferPointerForStructOrArray bool
	MapValueReset, SliceElementReset, InterfaceReset                                bool
	ErrorIfNoArrayExpand, ValidateUnicode, SkipUnexpectedTags                       bool

	// TimeIsBuiltin has times ignore their extension, except to find their type.
	TimeIsBuiltin bool
	// StringsAreBytes is for the old MessagePack, which has one form for both.
	StringsAreBytes bool
	// Implementation, if not nil, makes a value to decode into for an interface type, or returns the zero Value.
	Implementation func(reflect.Type) reflect.Value
	// ImplementsAny says that it does so for the empty interface.
	ImplementsAny bool
	// NewRawExt returns a pointer to a RawExt.
	NewRawExt func() any
}

// DecodeHooks read the types that only the go-codec layer knows. pointer is a value's address.
type DecodeHooks interface {
	DecodeSelf(r *CodecReader, pointer any) error
	// DecodeSpecial reads a Raw or a RawExt, and reports false for any other type.
	DecodeSpecial(r *CodecReader, pointer any) (ok bool, err error)
	// More returns the input with one more value at its end, or as it is if it has all that there is.
	More(input []byte) ([]byte, error)
}

// A CodecReader lets hooks read at the place of the value that they were called for.
type CodecReader struct {
	*CodecDecodeOptions
	Hooks DecodeHooks

	d          *Decoder
	at, values int
	payloads   int // of extensions, that are being read
}

// CodecDecodingOf returns the options of a call in go-codec's dialect.
func CodecDecodingOf(d *Decoder) *CodecDecodeOptions { return d.options.Codec.CodecDecodeOptions }

// StartCodec must follow NewDecoder.
func StartCodec(d *Decoder) {
	if d.options.Codec.ValidateUnicode {
		d.copyEnd = 0 // so that every string takes the path that checks it
	}
}

// FinishCodec is Finish, after which the pool keeps nothing of the caller's alive.
func FinishCodec(d *Decoder) *call.Fault {
	d.options.Codec = nil
	fault, _ := Finish(d, 0)
	return fault
}

// SwapDecodeEngine has a call go on in another engine, and returns the one that it had.
func SwapDecodeEngine(d *Decoder, g DecodeEngine) DecodeEngine {
	g, d.options.Engine = d.options.Engine, g
	return g
}

// IsMap reports whether the value at i is a map.
func IsMap(d *Decoder, i int) bool {
	h, _ := d.head(i)
	return h.Kind == format.Map
}

// Input returns what d reads, which a Selfer may have made longer.
func Input(d *Decoder) []byte { return d.buf }

// errUnreadable is what a hook is told. The call's own error has the details.
var errUnreadable = errors.New("the input does not fit what was read from it")

// read has a primitive read the next value. Each one after the first was not
// counted by the container around it, and so was framed with it only if a break ends that.
func (r *CodecReader) read(primitive func(d *Decoder, i int) int) error {
	d := r.d
	r.values++
	if r.values > 1 && r.payloads == 0 && !d.call.Stopped && d.leads[d.buf[0]].Class() != format.OpenLead {
		longer, err := r.Hooks.More(d.buf)
		if err != nil {
			return err
		}
		d.buf, d.call.End = longer, len(longer)+1
		d.words, d.fastEnd = longer, len(longer)-reach
		d.copyEnd = min(d.copyEnd, d.fastEnd)
	}
	faults := d.call.Faults()
	r.at = primitive(d, r.at)
	if d.call.Stopped || d.call.Faults() > faults {
		return errUnreadable
	}
	return nil
}

// Value reads into the target of pointer.
func (r *CodecReader) Value(pointer any) error {
	return r.read(func(d *Decoder, i int) int {
		if t, ok := pointer.(*time.Time); ok { // as EncodeDirect has written it
			return d.Time(i, t)
		}
		return d.options.Engine.DecodeDynamic(d, i, pointer)
	})
}

// Raw keeps a value's bytes.
func (r *CodecReader) Raw(p *[]byte) error {
	return r.read(func(d *Decoder, i int) int { return d.Raw(i, p) })
}

// Ext reads an extension with any tag: its payload, or in CBOR its content.
func (r *CodecReader) Ext(tag *uint64, payload *[]byte, content *any) error {
	return r.read(func(d *Decoder, i int) int {
		h, flaw := d.format.Head(d.buf, i)
		if flaw == format.NoFlaw && h.Kind == format.Tag {
			*tag = h.Value
			return d.tagContent(&h, content)
		}
		data, end, ok := d.codecPayload(i)
		if ok {
			*tag, *payload = codecTag(&h), append([]byte{}, data...)
		}
		return end
	})
}

// codecTag returns a tag as go-codec has it, where MessagePack's is not signed.
func codecTag(h *format.Head) uint64 {
	if h.Kind == format.Tag {
		return h.Value
	}
	return uint64(uint8(h.Tag))
}

// withReader runs a hook at i. What the hook leaves unread is skipped.
func (d *Decoder) withReader(i int, hook func(*CodecReader) error) int {
	if d.call.Hop(1) {
		return d.call.Cyclic(i)
	}
	r, faults := d.options.Codec, d.call.Faults()
	outerDecoder, outerValues := r.d, r.values
	r.d, r.at, r.values = d, i, 0
	err := hook(r)
	end, values := r.at, r.values
	r.d, r.values = outerDecoder, outerValues
	d.call.Hop(-1)
	switch {
	case d.call.Stopped:
		return d.call.End
	case d.call.Faults() > faults: // which is the likely cause of err
		return d.call.Stop(*d.call.Fault)
	case values == 0:
		end = d.skip(i)
	}
	return d.call.UserFailed(i, end, err)
}

func (d *Decoder) decodeSelf(i int, pointer any) int {
	return d.withReader(i, func(r *CodecReader) error { return r.Hooks.DecodeSelf(r, pointer) })
}

// codecSpecial reads a Raw or a RawExt, or the empty map that go-codec has written for a big.Int.
func (d *Decoder) codecSpecial(i int, pointer any) (end int, ok bool) {
	end = d.withReader(i, func(r *CodecReader) (err error) {
		ok, err = r.Hooks.DecodeSpecial(r, pointer)
		return err
	})
	if ok || d.call.Stopped {
		return end, true
	}
	h, _ := d.head(i)
	return end, (h.Kind == format.Map || h.Kind == format.Array) && (h.Next == end || h.Open && h.Next+1 == end)
}

// codecPayload returns that of an extension, or of the string or bytes that may stand for one.
func (d *Decoder) codecPayload(i int) (payload []byte, end int, ok bool) {
	h, _ := d.head(i)
	if d.format.ID == format.CBORID || h.Kind != format.Ext && h.Kind != format.Bytes && h.Kind != format.String {
		return nil, d.Mismatch(i), false
	}
	if payload, ok = h.Payload(d.buf); !ok {
		return nil, d.call.Malformed(), false
	}
	return payload, h.Next + len(payload), true
}

// codecExtension reads what the Encoder's method of that name writes.
func (d *Decoder) codecExtension(i int, rule *extension.Rule, pointer any) (end int) {
	h, flaw := d.format.Head(d.buf, i)
	switch isTagged := h.Kind == format.Tag || h.Kind == format.Ext; {
	case flaw != format.NoFlaw:
		return d.call.Malformed()
	case d.IsNull(i):
		reflect.ValueOf(pointer).Elem().SetZero()
		return i + 1
	case isTagged && codecTag(&h) != uint64(rule.Tag):
		d.call.Refuse(i, fmt.Errorf("the extension for %v has the tag %d, not %d", rule.Type, uint64(rule.Tag), codecTag(&h)))
		return d.skip(i)
	case h.Kind == format.Tag:
		return d.codecTagged(i, &h, rule, pointer)
	}
	payload, end, ok := d.codecPayload(i)
	switch {
	case !ok:
		return end
	case rule.Wire != rule.Type:
		if !d.call.Options.ZeroCopy { // since extensions keep their argument more often than they should
			payload = append([]byte{}, payload...)
		}
		return d.call.UserFailed(i, end, rule.From(&payload, pointer))
	case d.call.Hop(1):
		return d.call.Cyclic(i)
	}
	d.plain = pointer
	end = d.ownValue(h.Next, end, pointer)
	d.plain = nil
	d.call.Hop(-1)
	return end
}

// ownValue reads the value that starts a payload, and has its own symbols.
func (d *Decoder) ownValue(start, end int, pointer any) int {
	buf, symbols := d.buf, d.symbols
	d.buf, d.symbols = buf[:end], new(format.Symbols)
	d.options.Codec.payloads++
	last := d.options.Engine.DecodeDynamic(d, start, pointer)
	d.options.Codec.payloads--
	d.buf, d.symbols = buf, symbols
	switch {
	case d.call.Stopped && d.call.Fault != nil:
		return d.call.End
	case d.call.Stopped || last > end:
		d.call.Stopped = false
		d.call.Refuse(start, errors.New("the payload of an extension is malformed or nested too deeply"))
		return d.call.Malformed()
	}
	return end
}

func (d *Decoder) codecTagged(i int, h *format.Head, rule *extension.Rule, pointer any) (end int) {
	if rule.Wire == rule.Type {
		d.plain = pointer
		end = d.tagContent(h, pointer)
		d.plain = nil
		return end
	}
	// What the value converts to now gives the type of the content.
	content, err := rule.To(pointer)
	if err != nil {
		return d.call.UserFailed(i, i, err)
	}
	faults := d.call.Faults()
	end = d.tagContent(h, content)
	if d.call.Stopped || d.call.Faults() > faults {
		return end
	}
	return d.call.UserFailed(i, end, rule.From(content, pointer))
}

// codecTime finishes a time that was read from a value of some kind. A
// float of seconds is good for microseconds, which is what go-codec writes.
func (d *Decoder) codecTime(t time.Time, kind format.Kind) time.Time {
	switch {
	case d.options.Codec == nil || d.format.ID != format.CBORID:
		return t
	case kind == format.Float:
		t = t.Round(time.Microsecond)
	}
	return t.UTC()
}

// KeepsArrayTail reports whether the elements of a Go array that the input lacks stay as they are.
func KeepsArrayTail(d *Decoder) bool { return d.options.Codec != nil }

// ForgetsElements reports whether a slice of some element type starts from zero when it has to grow.
func ForgetsElements(d *Decoder, elem reflect.Type) bool {
	return d.options.Codec != nil && elem == reflect.TypeFor[any]()
}

// KeepsCapacity reports whether an empty array leaves a slice its memory.
func KeepsCapacity(d *Decoder) bool { return d.call.Options.Recycle || d.options.Codec != nil }

// checksUnicode reports whether every string must be valid UTF-8, though the format does not ask for that.
func (d *Decoder) checksUnicode() bool {
	return d.options.Codec != nil && d.options.Codec.ValidateUnicode
}

// dropsExtra reports whether input that is too long for a Go array is no error.
func (d *Decoder) dropsExtra() bool {
	return d.options.Codec != nil && !d.options.Codec.ErrorIfNoArrayExpand
}

// MergesValues reports whether a map's value is read over the one that its key has.
func MergesValues(d *Decoder) bool { return d.options.Codec != nil && !d.options.Codec.MapValueReset }
