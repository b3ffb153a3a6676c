package codecwire

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// DecodeOptions are a Handle's settings, under go-codec's names.
type DecodeOptions struct {
	Format *format.Format
	// Rules are the extensions.
	Rules []*extension.Rule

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

// A Decoder reads the types that only package codec knows. pointer is a value's address.
type Decoder interface {
	DecodeSelf(r *Reader, pointer any) error
	// DecodeSpecial reads a Raw or a RawExt, and reports false for any other type.
	DecodeSpecial(r *Reader, pointer any) (ok bool, err error)
	// More returns the input with one more value at its end, or as it is if it has all that there is.
	More(input []byte) ([]byte, error)
}

// A Reader lets a Decoder read at the place of the value that it was called for.
type Reader struct {
	*DecodeOptions
	Decoder Decoder

	d          *wire.Decoder
	at, values int
	payloads   int // of extensions, that are being read
}

// decodeHooks is a Reader as the primitives call it.
type decodeHooks Reader

// Mode returns that of a call which r serves.
func (r *Reader) Mode() wire.DecodeMode {
	return wire.DecodeMode{
		Hooks: (*decodeHooks)(r),

		BitsAreBools:  r.Format.ID == format.MessagePackID,
		MapsAreArrays: true,
		LooseKeys:     true,
		SkipsTags:     r.SkipUnexpectedTags,
		ChecksUnicode: r.ValidateUnicode,

		TimestampsAreBare: true,
		NormalizesTimes:   r.Format.ID == format.CBORID,

		ReusesSlices:  true,
		FreshElements: r.SliceElementReset,
		KeepsTail:     true,
		DropsSurplus:  !r.ErrorIfNoArrayExpand,
		MergesEntries: !r.MapValueReset,
	}
}

// DecodingOf returns the options of a call whose mode is a Reader's.
func DecodingOf(d *wire.Decoder) *DecodeOptions {
	return wire.DecodingMode(d).Hooks.(*decodeHooks).DecodeOptions
}

// errUnreadable is what a hook is told. The call's own error has the details.
var errUnreadable = errors.New("the input does not fit what was read from it")

// read has a primitive read the next value. Each one after the first was not
// counted by the container around it, and so was framed with it only if a break ends that.
func (r *Reader) read(primitive func(d *wire.Decoder, i int) int) error {
	d := r.d
	state := wire.Decoding(d)
	r.values++
	if r.values > 1 && r.payloads == 0 && !state.Stopped && r.Format.Leads[wire.Input(d)[0]].Class != format.OpenLead {
		longer, err := r.Decoder.More(wire.Input(d))
		if err != nil {
			return err
		}
		wire.Lengthen(d, longer)
	}
	faults := state.Faults()
	r.at = primitive(d, r.at)
	if state.Stopped || state.Faults() > faults {
		return errUnreadable
	}
	return nil
}

// Value reads into the target of pointer.
func (r *Reader) Value(pointer any) error {
	return r.read(func(d *wire.Decoder, i int) int {
		if t, ok := pointer.(*time.Time); ok { // as EncodeDirect has written it
			return d.Time(i, t)
		}
		return wire.DecodeDynamic(d, i, pointer)
	})
}

// Raw keeps a value's bytes.
func (r *Reader) Raw(p *[]byte) error {
	return r.read(func(d *wire.Decoder, i int) int { return d.Raw(i, p) })
}

// Ext reads an extension with any tag: its payload, or in CBOR its content.
func (r *Reader) Ext(tag *uint64, payload *[]byte, content *any) error {
	return r.read(func(d *wire.Decoder, i int) int {
		h, flaw := r.Format.Head(wire.Input(d), i)
		if flaw == format.NoFlaw && h.Kind == format.Tag {
			*tag = h.Value
			return wire.DecodeTagged(d, &h, content)
		}
		data, end, ok := (*decodeHooks)(r).payload(d, i)
		if ok {
			*tag, *payload = tagOf(&h), append([]byte{}, data...)
		}
		return end
	})
}

// tagOf returns a tag as go-codec has it, where MessagePack's is not signed.
func tagOf(h *format.Head) uint64 {
	if h.Kind == format.Tag {
		return h.Value
	}
	return uint64(uint8(h.Tag))
}

// lend runs a hook at i. What the hook leaves unread is skipped.
func (r *decodeHooks) lend(d *wire.Decoder, i int, hook func(*Reader) error) int {
	state := wire.Decoding(d)
	if state.Hop(1) {
		return state.Cyclic(i)
	}
	faults := state.Faults()
	outerDecoder, outerValues := r.d, r.values
	r.d, r.at, r.values = d, i, 0
	err := hook((*Reader)(r))
	end, values := r.at, r.values
	r.d, r.values = outerDecoder, outerValues
	state.Hop(-1)
	switch {
	case state.Stopped:
		return state.End
	case state.Faults() > faults: // which is the likely cause of err
		return state.Stop(*state.Fault)
	case values == 0:
		end = wire.Skip(d, i)
	}
	return state.UserFailed(i, end, err)
}

func (r *decodeHooks) Method(d *wire.Decoder, i int, method schema.Method, pointer any) int {
	state := wire.Decoding(d)
	switch {
	case method == schema.UnmarshalKiln:
		return wire.UnmarshalKiln(d, i, pointer.(kiln.Unmarshaler))
	case method == schema.UnmarshalHook:
		return r.lend(d, i, func(r *Reader) error { return r.Decoder.DecodeSelf(r, pointer) })
	case d.IsNull(i):
		call.ClearCollection(pointer)
		return i + 1
	}
	argument, end, ok := wire.Content(d, i)
	if !ok {
		return end
	}
	if state.Options.Transient { // whose buffer will serve other streams
		argument = bytes.Clone(argument)
	}
	if !state.AllowMethod(i, pointer, argument) {
		return state.End
	}
	return state.UserFailed(i, end, pointer.(encoding.BinaryUnmarshaler).UnmarshalBinary(argument))
}

// Special reads a Raw or a RawExt, or the empty map that go-codec has written for a big.Int.
func (r *decodeHooks) Special(d *wire.Decoder, i int, pointer any) (end int, ok bool) {
	end = r.lend(d, i, func(r *Reader) (err error) {
		ok, err = r.Decoder.DecodeSpecial(r, pointer)
		return err
	})
	if ok || wire.Decoding(d).Stopped {
		return end, true
	}
	h := wire.Head(d, i)
	return end, (h.Kind == format.Map || h.Kind == format.Array) && (h.Next == end || h.Open && h.Next+1 == end)
}

// payload returns that of an extension, or of the string or bytes that may stand for one.
func (r *decodeHooks) payload(d *wire.Decoder, i int) (payload []byte, end int, ok bool) {
	h := wire.Head(d, i)
	if r.Format.ID == format.CBORID || h.Kind != format.Ext && h.Kind != format.Bytes && h.Kind != format.String {
		return nil, d.Mismatch(i), false
	}
	if payload, ok = h.Payload(wire.Input(d)); !ok {
		return nil, wire.Decoding(d).Malformed(), false
	}
	return payload, h.Next + len(payload), true
}

func (r *decodeHooks) Extension(d *wire.Decoder, i int, rule *extension.Rule, pointer any) (end int, ok bool) {
	if _, isTime := pointer.(*time.Time); isTime && r.TimeIsBuiltin {
		return i, false
	}
	return r.extension(d, i, rule, pointer), true
}

// extension reads what [encodeHooks.Extension] writes.
func (r *decodeHooks) extension(d *wire.Decoder, i int, rule *extension.Rule, pointer any) (end int) {
	state := wire.Decoding(d)
	h, flaw := r.Format.Head(wire.Input(d), i)
	switch isTagged := h.Kind == format.Tag || h.Kind == format.Ext; {
	case flaw != format.NoFlaw:
		return state.Malformed()
	case d.IsNull(i):
		reflect.ValueOf(pointer).Elem().SetZero()
		return i + 1
	case isTagged && tagOf(&h) != uint64(rule.Tag):
		state.Refuse(i, fmt.Errorf("the extension for %v has the tag %d, not %d", rule.Type, uint64(rule.Tag), tagOf(&h)))
		return wire.Skip(d, i)
	case h.Kind == format.Tag:
		return r.tagged(d, i, &h, rule, pointer)
	}
	payload, end, ok := r.payload(d, i)
	switch {
	case !ok:
		return end
	case rule.Wire != rule.Type:
		if !state.Options.ZeroCopy { // since extensions keep their argument more often than they should
			payload = append([]byte{}, payload...)
		}
		return state.UserFailed(i, end, rule.From(&payload, pointer))
	case state.Hop(1):
		return state.Cyclic(i)
	}
	wire.ReadPlain(d, pointer)
	end = r.ownValue(d, h.Next, end, pointer)
	wire.ReadPlain(d, nil)
	state.Hop(-1)
	return end
}

// ownValue reads the value that starts a payload, and has its own symbols.
func (r *decodeHooks) ownValue(d *wire.Decoder, start, end int, pointer any) int {
	state := wire.Decoding(d)
	r.payloads++
	last := wire.DecodePayload(d, start, end, pointer)
	r.payloads--
	switch {
	case state.Stopped && state.Fault != nil:
		return state.End
	case state.Stopped || last > end:
		state.Stopped = false
		state.Refuse(start, errors.New("the payload of an extension is malformed or nested too deeply"))
		return state.Malformed()
	}
	return end
}

func (r *decodeHooks) tagged(d *wire.Decoder, i int, h *format.Head, rule *extension.Rule, pointer any) (end int) {
	state := wire.Decoding(d)
	if rule.Wire == rule.Type {
		wire.ReadPlain(d, pointer)
		end = wire.DecodeTagged(d, h, pointer)
		wire.ReadPlain(d, nil)
		return end
	}
	// What the value converts to now gives the type of the content.
	content, err := rule.To(pointer)
	if err != nil {
		return state.UserFailed(i, i, err)
	}
	faults := state.Faults()
	end = wire.DecodeTagged(d, h, content)
	if state.Stopped || state.Faults() > faults {
		return end
	}
	return state.UserFailed(i, end, rule.From(content, pointer))
}
