package codec

import (
	"reflect"

	"github.com/kiln/kiln/internal/format/pack/format"
)

// A MsgpackHandle is for MessagePack. Its zero value follows the old
// specification, in which text, bytes, times and extensions are all written as strings.
type MsgpackHandle struct {
	BasicHandle
	// NoFixedNum writes even the smallest integers in two bytes.
	NoFixedNum bool
	// WriteExt follows the present specification.
	WriteExt bool
	// PositiveIntUnsigned writes a signed integer that is not negative in an unsigned form.
	PositiveIntUnsigned bool
}

// Name returns "msgpack".
func (h *MsgpackHandle) Name() string { return "msgpack" }

// SetBytesExt has a named type written as an extension with a tag up to 255. A nil ext undoes that.
func (h *MsgpackHandle) SetBytesExt(rt reflect.Type, tag uint64, ext BytesExt) error {
	return h.register(rt, tag, ext)
}

func (h *MsgpackHandle) own() ownOptions {
	return ownOptions{noFixedNum: h.NoFixedNum, writeExt: h.WriteExt, positiveIntUnsigned: h.PositiveIntUnsigned}
}

func (*MsgpackHandle) newBackend(s *settings) (backend, error) {
	variant := flagIf(!s.writeExt, format.OldSpec) | flagIf(!s.positiveIntUnsigned, format.KeepSign) | flagIf(s.noFixedNum, format.NoFixInts)
	return newBinary(format.MessagePackAs(variant), s)
}

// A CborHandle is for CBOR.
type CborHandle struct {
	BasicHandle
	// IndefiniteLength writes arrays, maps, strings and bytes with a break in place of a length.
	IndefiniteLength bool
	// TimeRFC3339 writes a time as text, and not as seconds that are rounded to the microsecond.
	TimeRFC3339 bool
	// SkipUnexpectedTags reads the content of an unknown tag into a nil interface, and not a RawExt.
	SkipUnexpectedTags bool
}

// Name returns "cbor".
func (h *CborHandle) Name() string { return "cbor" }

// SetInterfaceExt has a named type written as a tag with content. A nil ext undoes that.
func (h *CborHandle) SetInterfaceExt(rt reflect.Type, tag uint64, ext InterfaceExt) error {
	return h.register(rt, tag, ext)
}

func (h *CborHandle) own() ownOptions {
	return ownOptions{indefiniteLength: h.IndefiniteLength, timeRFC3339: h.TimeRFC3339, skipUnexpectedTags: h.SkipUnexpectedTags}
}

func (*CborHandle) newBackend(s *settings) (backend, error) { return newBinary(format.LaxCBOR(), s) }

// A BincHandle is for Binc.
type BincHandle struct {
	BasicHandle
	// AsSymbols, if 1, writes each key's text only once until the Encoder is reset. 0 and 2 do not.
	AsSymbols uint8
}

// Name returns "binc".
func (h *BincHandle) Name() string { return "binc" }

// SetBytesExt has a named type written as an extension with a tag up to 255. A nil ext undoes that.
func (h *BincHandle) SetBytesExt(rt reflect.Type, tag uint64, ext BytesExt) error {
	return h.register(rt, tag, ext)
}

func (h *BincHandle) own() ownOptions { return ownOptions{asSymbols: h.AsSymbols} }

func (*BincHandle) newBackend(s *settings) (backend, error) { return newBinary(format.Binc, s) }

// A SimpleHandle is for Simple.
type SimpleHandle struct {
	BasicHandle
	// EncZeroValuesAsNil writes false, 0 and "" as nil, except as keys.
	EncZeroValuesAsNil bool
}

// Name returns "simple".
func (h *SimpleHandle) Name() string { return "simple" }

// SetBytesExt has a named type written as an extension with a tag up to 255. A nil ext undoes that.
func (h *SimpleHandle) SetBytesExt(rt reflect.Type, tag uint64, ext BytesExt) error {
	return h.register(rt, tag, ext)
}

func (h *SimpleHandle) own() ownOptions { return ownOptions{encZeroValuesAsNil: h.EncZeroValuesAsNil} }

func (*SimpleHandle) newBackend(s *settings) (backend, error) { return newBinary(format.Simple, s) }
