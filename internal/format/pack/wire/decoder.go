package wire

import (
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// DecodeOptions are a call's options.
type DecodeOptions struct {
	call.DecodeOptions
	Format *format.Format
	OwnDecodeOptions
}

// OwnDecodeOptions are those that only these formats have.
type OwnDecodeOptions struct {
	Engine     DecodeEngine
	Extensions []kiln.Extension
	// ToArray lets an array of any length fill a struct.
	ToArray bool
	Mode    DecodeMode
}

// A DecodeEngine reads the values that have no generated code.
type DecodeEngine interface {
	DecodeMember(d *Decoder, i int, pointer any) int
	DecodeDynamic(d *Decoder, i int, pointer any) int
}

// A Decoder holds the state of one call.
type Decoder struct {
	buf []byte
	// words is buf, or for a short input a copy that ends in zeros. The fast paths may read
	// reach bytes of it from any position below fastEnd. So a number or a key may seem to end
	// beyond the input, which then is found to be malformed when something is to follow it.
	words   []byte
	fastEnd int
	// leads is a copy of the format's, as words, which saves loads on the way to each value.
	leads [256]format.LeadWord
	// bare marks the lead bytes of null and of an empty array.
	bare          [256]bool
	null, float64 byte
	// copyEnd is the position from which String must take its general path; 0 where no string is simply copied.
	copyEnd    int
	checksText bool
	id         format.ID
	call       call.Decoding

	// unproven is how many more bytes may be reserved for elements that the
	// input only claims to have. Up to proven, it is known to have them.
	unproven, proven int
	// checked is the end of the last value behind a tag that has been checked whole.
	checked int

	format     *format.Format
	options    OwnDecodeOptions
	symbols    *format.Symbols
	ownSymbols format.Symbols
	// plain points to a value that no extension may take over, since one is reading it.
	plain any
	// restoring lists the types whose inner values go by their fields alone, since an outer one's method will read them.
	restoring []*forms

	scratch []byte
	padded  [shortInput + reach]byte
}

const (
	shortInput = 1024
	// reach covers a head of nine bytes and a key or a short string of 32.
	reach = 48
)

// maxUnproven is what a call may reserve ahead of real data.
const maxUnproven = 1 << 20

// Decoders are pooled by their format, and by whether their blocks serve many calls.
var decoders [format.Indexes][2]sync.Pool

func poolFor(f *format.Format, share bool) *sync.Pool {
	if share {
		return &decoders[f.Index][1]
	}
	return &decoders[f.Index][0]
}

// NewDecoder returns a decoder of src, to be ended by [Finish]. symbols are those of its stream, or nil.
func NewDecoder(src []byte, symbols *format.Symbols, options *DecodeOptions) *Decoder {
	f := options.Format
	d, _ := poolFor(f, options.ShareBlocks).Get().(*Decoder)
	if d == nil || !d.call.Has(&options.DecodeOptions) {
		d = configuredDecoder(d, options)
	}
	if symbols != nil {
		d.symbols = symbols
	}
	d.buf = src
	if len(src) <= shortInput {
		copy(d.padded[:], src)
		*(*[reach]byte)(d.padded[len(src):]) = [reach]byte{}
		d.fastEnd = len(src)
	} else {
		d.words, d.fastEnd = src, len(src)-reach
	}
	// The position that stands for giving up lies beyond the input, so it is never fast and never its end.
	d.call.Start(len(src), len(src)+1)
	d.unproven, d.proven, d.checked = maxUnproven, 0, 0
	d.setZeroCopy(d.call.Options.ZeroCopy)
	return d
}

// configuredDecoder returns d with other options, or a new decoder if d is nil.
func configuredDecoder(d *Decoder, options *DecodeOptions) *Decoder {
	if f := options.Format; d == nil {
		d = &Decoder{format: f, leads: f.Words, null: f.Null, float64: f.Float64, checksText: f.ChecksText, id: f.ID}
		d.bare[f.Null], d.bare[byte(f.Arrays[0])] = true, true
		d.words, d.symbols, d.call.Arena.Share = d.padded[:], &d.ownSymbols, options.ShareBlocks
	}
	d.options = options.OwnDecodeOptions
	d.call.Configure(&options.DecodeOptions)
	return d
}

// isFast reports whether the fast paths may be taken at i.
func (d *Decoder) isFast(i int) bool { return i < d.fastEnd }

// lead describes the byte at i, which is fast.
func (d *Decoder) lead(i int) format.Lead { return d.leads[mem.Load8(d.words, i)].Lead() }

// length returns the number that the lead at i has or is followed by, and the end of that.
func (d *Decoder) length(i int, lead format.Lead) (n uint64, next int) {
	if lead.Width == 0 {
		return uint64(lead.Value), i + 1
	}
	return following(d.words, i) >> (lead.Shift & 63), i + 1 + int(lead.Width)
}

func (d *Decoder) setZeroCopy(on bool) {
	d.call.Options.ZeroCopy, d.copyEnd = on, d.fastEnd
	if on || d.options.Mode.ChecksUnicode {
		d.copyEnd = 0
	}
}

// ForbidAliasing turns ZeroCopy off until the function that it returns is called.
func ForbidAliasing(d *Decoder) (restore func()) {
	before := d.call.Options.ZeroCopy
	d.setZeroCopy(false)
	return func() { d.setZeroCopy(before) }
}

// Finish ends a call whose value ended at i. Unless complete is true, the
// input may be malformed, and that outranks the fault.
func Finish(d *Decoder, i int) (fault *call.Fault, complete bool) {
	complete = !d.call.Stopped && i == len(d.buf)
	d.call.Spend(d.symbols.Cost())
	fault = d.call.Finish()
	if d.symbols != &d.ownSymbols || d.ownSymbols.Any() {
		d.symbols, d.ownSymbols = &d.ownSymbols, format.Symbols{}
	}
	if len(d.buf) > shortInput || len(d.words) != len(d.padded) {
		d.words = d.padded[:]
	}
	d.buf = nil
	if cap(d.scratch) <= call.MaxKept && !d.call.Disordered {
		poolFor(d.format, d.call.Arena.Share).Put(d)
	}
	return fault, complete
}

// Decoding returns the state that d has in common with other formats.
func Decoding(d *Decoder) *call.Decoding { return &d.call }

// Skip checks the value at i and returns its end.
func Skip(d *Decoder, i int) int { return d.skip(i) }

func (d *Decoder) skip(i int) int {
	if end := d.format.Skip(d.buf, i, d.call.Depth, d.symbols); end != format.Bad {
		return end
	}
	return d.call.Malformed()
}

// IsNull reports whether the value at i is null, or CBOR's undefined. Either is one byte.
func (d *Decoder) IsNull(i int) bool {
	// The two classes are neighbours, so one unsigned comparison tests for both.
	return uint(i) < uint(len(d.buf)) && d.leads[d.buf[i]].Class()-format.NullLead <= format.UndefinedLead-format.NullLead
}

// SkipNull returns the end of the value at i, if that is null.
func SkipNull(d *Decoder, i int) (end int, ok bool) { return i + 1, d.IsNull(i) }

// Reflect hands a value to the reflection engine. pointer is its address.
func (d *Decoder) Reflect(i int, pointer any) int {
	return d.options.Engine.DecodeMember(d, i, pointer)
}

// Unsettable skips a value whose field lies behind a nil embedded pointer of unexported type. embedded is that pointer.
func (d *Decoder) Unsettable(i int, embedded any) int {
	d.call.NoteUnsettable(i, reflect.TypeOf(embedded).Elem())
	return d.skip(i)
}
