package gocodec

import (
	"errors"
	"reflect"

	"github.com/kiln/kiln/internal/compat/json/compatwire"
	"github.com/kiln/kiln/internal/format/json/wire"
)

// EncodeHooks write the values that only the package above knows.
type EncodeHooks interface {
	// Encode must write exactly one value.
	Encode(w Writer, why Reason, pointer any) error
	// Extends is asked only under Options.Extensions.
	Extends(t reflect.Type) bool
}

// DecodeHooks read them.
type DecodeHooks interface {
	// Decode is not called for null. A value that it leaves unread is skipped.
	Decode(r Reader, why Reason, pointer any) error
	Extends(t reflect.Type) bool
}

// A Reason is why a hook is called.
type Reason = wire.Hook

// The reasons.
const (
	Selfer    = wire.OwnMethod
	Special   = wire.SpecialType // Raw or RawExt
	Extension = wire.Extension
	Bytes     = wire.BytesExtension // the pointer is a *[]byte
)

var (
	errNotOneValue = errors.New("within a JSON value, exactly one value must be written")
	errReadTwice   = errors.New("within a JSON value, only one value can be read")
	errUnreadable  = errors.New("the input does not fit what was read from it")
)

// A cursor is the place of the one value of a hook.
type cursor struct {
	at   int
	used bool
}

// A Writer takes a hook's value. It is valid until the hook returns.
type Writer struct {
	e *wire.Encoder
	*cursor
}

var noKey wire.Key

func encodeByHook(e *wire.Encoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	w := Writer{e, &cursor{at: i}}
	if err = wire.EncodingMode(e).Hooks.(EncodeHooks).Encode(w, hook, pointer); err == nil && !w.used {
		err = errNotOneValue
	}
	return w.at, err
}

// Value writes v.
func (w Writer) Value(v any) error {
	if w.used {
		return errNotOneValue
	}
	w.used = true
	if v == nil {
		w.at = w.e.Null(w.at, &noKey)
	} else {
		w.at = wire.EncodeDynamic(w.e, w.at, &noKey, v)
	}
	return wire.Encoding(w.e).SinkErr()
}

// Plain writes the target of pointer without its extension.
func (w Writer) Plain(pointer any) error {
	mode := wire.EncodingMode(w.e)
	defer func() { mode.Plain = false }()
	mode.Plain = true
	return w.Value(pointer)
}

// Raw writes text, which must be one value.
func (w Writer) Raw(text []byte) (err error) {
	if w.used {
		return errNotOneValue
	}
	w.at, err = wire.Verbatim(w.e, w.at, &noKey, text)
	w.used = err == nil
	return err
}

// A Reader gives a hook its value. It is valid until the hook returns.
type Reader struct {
	d *wire.Decoder
	*cursor
}

func decodeByHook(d *wire.Decoder, i int, hook wire.Hook, pointer any) (end int, err error) {
	if hook == wire.ExtraMembers {
		return decodeMissingField(d, i, pointer), nil
	}
	r := Reader{d, &cursor{at: i}}
	err = wire.DecodingMode(d).Hooks.(DecodeHooks).Decode(r, hook, pointer)
	if !r.used {
		r.at = wire.Skip(d, i)
	}
	if errors.Is(err, errUnreadable) {
		err = nil // the fault that has been noted says more
	}
	return r.at, err
}

func decodeMissingField(d *wire.Decoder, at int, pointer any) int {
	var key string
	var value any
	start := wire.StringKey(d, at, &key)
	end := compatwire.DecodeUntyped(d, start, &value)
	fielder := pointer.(interface{ CodecMissingField([]byte, any) bool })
	if state := wire.Decoding(d); !state.Stopped && !fielder.CodecMissingField([]byte(key), value) {
		state.NoteUnknown(at, start, []byte(key))
	}
	return end
}

// Value reads into the target of pointer.
func (r Reader) Value(pointer any) error {
	if r.used {
		return errReadTwice
	}
	state := wire.Decoding(r.d)
	faults := state.Faults()
	r.used = true
	if state.Stopped {
		return errUnreadable
	}
	r.at = wire.DecodeDynamic(r.d, r.at, pointer)
	if state.Stopped || state.Faults() > faults {
		return errUnreadable
	}
	return nil
}

// Plain is Value without the target's extension.
func (r Reader) Plain(pointer any) error {
	mode := wire.DecodingMode(r.d)
	defer func() { mode.Plain = false }()
	mode.Plain = true
	return r.Value(pointer)
}

// Raw returns the value's text, which is part of the input, or nil if it has been read or is malformed.
func (r Reader) Raw() []byte {
	start := r.at
	if r.used {
		return nil
	}
	r.at, r.used = wire.Skip(r.d, start), true
	if wire.Decoding(r.d).Stopped {
		return nil
	}
	return wire.Input(r.d)[start:r.at:r.at]
}
