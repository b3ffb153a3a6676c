package pack

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/format/pack/engine"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/format/pack/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Reader holds the options for reading a binary format.
type Reader struct {
	wire.DecodeOptions
	symbols *format.Symbols // those of a Decoder, which last for its whole stream
}

// decode reads data into the target of pointer. A value that has a fault may have been passed over unchecked.
func (r *Reader) decode(data []byte, t *engine.Type, pointer any) (fault *call.Fault, complete bool) {
	d := wire.NewDecoder(data, r.symbols, &r.DecodeOptions)
	wire.Decoding(d).Arena.Outline = t.Outline
	fault, complete = wire.Finish(d, t.DecodeThrough(d, r.start(data, t), pointer))
	return fault, complete && fault == nil
}

// decodePrefix decodes the value that data starts with into a zero target, in one pass, and returns
// its end. If anything is amiss it reports false and leaves the target zero, for Unmarshal to say why.
func (r *Reader) decodePrefix(data []byte, t *engine.Type, v any) (end int, ok bool) {
	if _, zero := t.Destination(v); !zero {
		return 0, false
	}
	d := wire.NewDecoder(data, r.symbols, &r.DecodeOptions)
	end = t.DecodeThrough(d, r.start(data, t), v)
	stopped := wire.Decoding(d).Stopped
	if fault, _ := wire.Finish(d, end); stopped || fault != nil || end > len(data) {
		reflect.ValueOf(v).Elem().SetZero()
		return 0, false
	}
	return end, true
}

// start returns the position of the value in data.
func (r *Reader) start(data []byte, t *engine.Type) int {
	if r.Format.ID != format.CBORID {
		return 0
	}
	return r.startOfCBOR(data, t)
}

// startOfCBOR passes over the tag that only says that data is CBOR (RFC 8949,
// section 3.4.6), unless the destination is there to keep tags.
func (r *Reader) startOfCBOR(data []byte, t *engine.Type) int {
	const selfDescribed = "\xd9\xd9\xf7"
	if !bytes.HasPrefix(data, []byte(selfDescribed)) {
		return 0
	}
	target := t.Node.Elem
	keepsTags := target.Builtin == schema.Raw || target.Type.Name() == "Tag" && target.Builtin == schema.Special
	if keepsTags || r.Format.Skip(data, 0, r.MaxDepth, nil) == format.Bad { // since the tag counts as a level
		return 0
	}
	return len(selfDescribed)
}

// check returns what is wrong with data, whatever it is decoded into.
func (r Reader) check(data []byte) error {
	symbols := r.symbols
	if symbols == nil {
		if r.Format.Skip(data, 0, r.MaxDepth, &format.Symbols{}) == len(data) {
			return nil // without an allocation
		}
		symbols = new(format.Symbols)
	}
	if err := r.Format.Check(data, r.MaxDepth, symbols); err != nil {
		return err
	}
	return nil
}

// describe returns the error for a fault in well-formed data.
func (r Reader) describe(data []byte, t *engine.Type, fault *call.Fault) error {
	return engine.Describe(t, data, fault, r.symbols, r.Format)
}

// refuse returns the error for an unusable destination.
func (r Reader) refuse(_ []byte, t *engine.Type, v any) error {
	if t != nil && t.TagError != nil {
		return t.UsageError()
	}
	return &kiln.Error{Kind: kiln.KindUsage, Type: reflect.TypeOf(v), Err: fmt.Errorf("%s: %w", r.Format.Name(), core.NeedsPointer(v))}
}

// finish returns a user's error bare.
func (Reader) finish(_ []byte, err error) error {
	if user, ok := err.(*core.UserError); ok {
		return user.Err
	}
	return err
}
