package engine

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// Unmarshal decodes data into the target of v. t is the compiled type of v, or
// nil if v is. symbols are those of data's stream, or nil.
func Unmarshal(t *Type, data []byte, v any, symbols *format.Symbols, options *wire.DecodeOptions) error {
	if int64(len(data)) > options.MaxBytes {
		return TooLong(options.Format, options.MaxBytes)
	}
	usable, zero := t.Destination(v)
	if s, _ := t.Small().(*wire.Small); s != nil && zero && options.AllowsSmall(len(data)) && len(options.Extensions) == 0 &&
		s.TryRead(data, wire.SmallOptionsFor(options.Format, false), v) {
		return nil
	}
	onePass := zero || usable && options.Recycle
	if !onePass {
		if err := checkFirst(t, data, v, usable, symbols, options); err != nil {
			return err
		}
	}

	d := wire.NewDecoder(data, symbols, options)
	fault, complete := wire.Finish(d, t.DecodeThrough(d, start(t, data, options), v))
	if complete && fault == nil {
		return nil
	}
	if err := options.Format.Check(data, options.MaxDepth, orNew(symbols)); err != nil {
		if zero {
			reflect.ValueOf(v).Elem().SetZero()
		}
		return err
	}
	return Describe(t, data, fault, symbols, options.Format)
}

// UnmarshalPrefix decodes the value that data starts with into a zero target, in one pass, and returns
// its end. If anything is amiss it reports false and leaves the target zero, for Unmarshal to say why.
func UnmarshalPrefix(t *Type, data []byte, v any, symbols *format.Symbols, options *wire.DecodeOptions) (end int, ok bool) {
	if _, zero := t.Destination(v); !zero {
		return 0, false
	}
	d := wire.NewDecoder(data, symbols, options)
	end = t.DecodeThrough(d, start(t, data, options), v)
	stopped := wire.Decoding(d).Stopped
	if fault, _ := wire.Finish(d, end); stopped || fault != nil || end > len(data) {
		reflect.ValueOf(v).Elem().SetZero()
		return 0, false
	}
	return end, true
}

// start passes over the tag that only says that data is CBOR, unless the destination is there to keep tags.
func start(t *Type, data []byte, options *wire.DecodeOptions) int {
	const selfDescribed = "\xd9\xd9\xf7"
	if options.Format.ID != format.CBORID || !bytes.HasPrefix(data, []byte(selfDescribed)) {
		return 0
	}
	if target := t.Node.Elem; target.Builtin == schema.Raw || target.Type.Name() == "Tag" && target.Builtin == schema.Special ||
		options.Format.Skip(data, 0, options.MaxDepth, nil) == format.Bad { // since the tag counts as a level
		return 0
	}
	return len(selfDescribed)
}

func orNew(symbols *format.Symbols) *format.Symbols {
	if symbols == nil {
		return new(format.Symbols)
	}
	return symbols
}

func checkFirst(t *Type, data []byte, v any, usable bool, symbols *format.Symbols, options *wire.DecodeOptions) *kiln.Error {
	f := options.Format
	switch {
	case t != nil && t.TagError != nil:
		return t.UsageError()
	case !usable:
		return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: fmt.Errorf("%s: %w", f.Name(), core.NeedsPointer(v))}
	case symbols == nil && f.Skip(data, 0, options.MaxDepth, &format.Symbols{}) == len(data):
		return nil // without an allocation
	}
	return f.Check(data, options.MaxDepth, orNew(symbols))
}

// Describe returns a *UserError or a *kiln.Error for a fault in well-formed data.
func Describe(t *Type, data []byte, fault *call.Fault, symbols *format.Symbols, f *format.Format) error {
	if fault == nil {
		return &kiln.Error{Kind: kiln.KindUsage, Err: errors.New(f.Name() + ": the input changed while it was being decoded")}
	}
	d := t.Describe(fault, f.Locate(data[:min(fault.Value, len(data))], orNew(symbols)))
	if fault.FromUser {
		return core.NewUserError(d.Error)
	}
	if fault.Found != "" {
		d.Err = fmt.Errorf("%s: cannot decode %s into %v%s", f.Name(), fault.Found, d.Type, missingTwin(d.Type))
	}
	return d.Error
}

// missingTwin returns the remedy for a type that cannot read what its own method writes.
func missingTwin(t reflect.Type) string {
	if t == nil {
		return ""
	}
	_, has := schema.Reflect(t).Methods()
	switch {
	case has.Has(schema.UnmarshalBinary | schema.UnmarshalText):
		return ""
	case has.Has(schema.MarshalBinary):
		return ", which has MarshalBinary but no UnmarshalBinary; add that, or write the field with format=fields"
	case has.Has(schema.MarshalText) && !has.Has(schema.UnmarshalJSON):
		return ", which has MarshalText but no UnmarshalText; add that, or write the field with format=fields"
	}
	return ""
}

// TooLong returns the error for a value that passes MaxBytes.
func TooLong(f *format.Format, maxBytes int64) *kiln.Error {
	return &kiln.Error{Kind: kiln.KindLimit, Err: errors.New(f.Name() + ": " + limit.Bytes(maxBytes))}
}
