package wire

import (
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/json/syntax"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/keyset"
)

// DecodeOptions are a call's options.
type DecodeOptions struct {
	call.DecodeOptions
	OwnDecodeOptions
}

// OwnDecodeOptions are those that only JSON has.
type OwnDecodeOptions struct {
	UseNumber           bool
	CaseSensitive       bool
	RejectDuplicateKeys bool
	RejectInvalidUTF8   bool
	Delegate            Delegate
}

// A DecodeEngine reads the values that have no generated code.
type DecodeEngine interface {
	DecodeMember(d *Decoder, i int, pointer any) int
	DecodeDynamic(d *Decoder, i int, pointer any) int
}

// A Decoder holds the state of one call.
type Decoder struct {
	// buf is src, or for a short input a copy that ends in zeros, so that the
	// fast paths need not stop before its last bytes.
	buf []byte
	// fieldEnd and stringEnd are the positions from which Field and String must
	// take their general paths. An option that those paths serve sets one to 0.
	fieldEnd, stringEnd int
	call                call.Decoding

	src     []byte
	engine  DecodeEngine
	options OwnDecodeOptions

	padded [shortInput + padding]byte
	text   []byte // working space for unquoting

	colonKind colon
	// doubts counts the objects that may have a repeated key, and watches has the open structs by depth.
	// They matter only under RejectDuplicateKeys.
	doubts  int
	watches []watch

	mode DecodeMode
}

const (
	shortInput = 1024
	padding    = 48
)

// Decoders whose blocks serve many calls are pooled apart from the others.
var decoders, sharingDecoders = decoderPool(false), decoderPool(true)

func decoderPool(share bool) *sync.Pool {
	return &sync.Pool{New: func() any {
		d := new(Decoder)
		d.buf, d.text, d.call.Arena.Share = d.padded[:], make([]byte, 0, arena.BlockSize), share
		d.mode.Reset()
		return d
	}}
}

func poolFor(share bool) *sync.Pool {
	if share {
		return sharingDecoders
	}
	return decoders
}

// NewDecoder returns a decoder of src, to be ended by [Finish]. Sealed options always come with one engine.
func NewDecoder(src []byte, engine DecodeEngine, options *DecodeOptions) *Decoder {
	d := poolFor(options.ShareBlocks).Get().(*Decoder)
	if !d.call.Has(&options.DecodeOptions) {
		d.engine, d.options, d.mode.Rules = engine, options.OwnDecodeOptions, rulesWith(options.Delegate)
		d.call.Configure(&options.DecodeOptions)
	}
	d.src = src
	if len(src) <= shortInput {
		// Between calls buf is padded. Zeros are malformed wherever they stand, so no value can end among them.
		d.buf = d.buf[:len(src)+padding]
		copy(d.buf, src)
		*(*[padding]byte)(d.buf[len(src):]) = [padding]byte{}
	} else {
		d.buf = src
	}
	d.call.Start(len(src), len(d.buf))
	// The four bytes are for the comma before a key, and a space and the first byte of the value after it.
	d.fieldEnd = len(d.buf) - keyset.Span - 4
	d.colonKind, d.doubts = tightColon, 0
	d.setZeroCopy(options.ZeroCopy)
	return d
}

func (d *Decoder) setZeroCopy(on bool) {
	d.call.Options.ZeroCopy, d.stringEnd = on, len(d.buf)-len(`"`)-16
	if on {
		d.stringEnd = 0
	}
}

// Finish ends a call whose value ended at i. Unless complete is true, the
// input may be malformed, and that outranks the fault.
func Finish(d *Decoder, i int) (fault *call.Fault, complete bool) {
	complete = !d.call.Stopped && (i == len(d.src) || syntax.SkipLayout(d.buf, i) == len(d.src))
	fault = d.call.Finish()
	if len(d.src) > shortInput {
		d.buf = d.padded[:]
	}
	d.src = nil
	if cap(d.text) <= call.MaxKept && !d.call.Disordered {
		poolFor(d.call.Arena.Share).Put(d)
	}
	return fault, complete
}

// Decoding returns the state that d has in common with other formats.
func Decoding(d *Decoder) *call.Decoding { return &d.call }

// skip checks the value at i and returns its end.
func (d *Decoder) skip(i int) int {
	end := syntax.SkipValue(d.buf, i, d.call.Depth)
	if end == syntax.Bad {
		return d.skipBareKeys(i)
	}
	if d.refusesText(i, end) {
		return d.call.Malformed()
	}
	if d.options.RejectDuplicateKeys {
		d.watchSkipped(d.buf[i:end])
	}
	return end
}

// IsNull reports whether the value at i is null.
func (d *Decoder) IsNull(i int) bool { return syntax.HasWord(d.buf, i, syntax.NullWord) }

// SkipNull returns the end of the value at i, if that is null.
func SkipNull(d *Decoder, i int) (end int, ok bool) { return i + len("null"), d.IsNull(i) }

// Mismatch skips a value that its destination cannot hold. Null is no error.
func (d *Decoder) Mismatch(i int) int {
	if d.IsNull(i) {
		return i + len("null")
	}
	return d.mismatch(i, false)
}

func (d *Decoder) mismatch(i int, asDeclared bool) int {
	end := d.skip(i)
	f := call.Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Read: end, AsDeclared: asDeclared}
	switch syntax.At(d.buf, i) {
	case '{':
		f.Found, f.Read = "object", i+1
	case '[':
		f.Found, f.Read = "array", i+1
	case '"':
		f.Found = "string"
	case 't', 'f':
		f.Found = "bool"
	default:
		f.Found = "number"
	}
	d.noteMismatch(f)
	return d.unlessStopped(end)
}

// Reflect hands a value to the reflection engine. pointer is its address.
func (d *Decoder) Reflect(i int, pointer any) int { return d.engine.DecodeMember(d, i, pointer) }

// ForbidAliasing turns ZeroCopy off until the function that it returns is called.
func ForbidAliasing(d *Decoder) (restore func()) {
	before := d.call.Options.ZeroCopy
	d.setZeroCopy(false)
	return func() { d.setZeroCopy(before) }
}

// KeepNumbers turns UseNumber on until the function that it returns is called.
func KeepNumbers(d *Decoder) (restore func()) {
	before := d.options.UseNumber
	d.options.UseNumber = true
	return func() { d.options.UseNumber = before }
}
