package wire

import (
	"reflect"
	"time"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/format/pack/format"
	"github.com/kiln/kiln/internal/model/extension"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file is where a package that stands in for another library plugs in: the switches
// and hooks of a call, and the parts of an Encoder and a Decoder that those hooks work with.

// An EncodeMode says where a call departs from Kiln's own way to write. The zero value does not.
// Whoever sets one must clear it before Release, or the pool keeps its hooks alive.
type EncodeMode struct {
	Hooks EncodeHooks
	// Rules name the hooks' methods in errors.
	Rules *schema.Rules
	// SortsMaps sends the entries of every map through Hooks.Sorted.
	SortsMaps bool
	// TimesVary leaves a time in an interface to the engine, since its form depends on where that stands.
	TimesVary bool
}

// EncodeHooks take the place of the Encoder's methods of the same names. Those that report false have done nothing.
type EncodeHooks interface {
	Time(e *Encoder, i int, k *Key, t time.Time) int
	Method(e *Encoder, i int, method schema.Method, pointer any) (end int, err error)
	Special(e *Encoder, i int, pointer any) (end int, ok bool)
	Extension(e *Encoder, i int, k *Key, rule *extension.Rule, pointer any) (end int, ok bool)
	// Sorted writes the entries of an open map, given a slice of their keys and the ways to write entry n.
	Sorted(e *Encoder, i int, keys reflect.Value, key, elem func(i, n int) int) int
}

// A DecodeMode is the same for reading. Whoever sets one must clear it before Finish.
type DecodeMode struct {
	Hooks DecodeHooks

	BitsAreBools  bool // the integers 0 and 1 are bools
	MapsAreArrays bool // a map fills a slice or an array with its keys and values
	LooseKeys     bool // null is the zero key, and bytes go into an interface key as a string
	SkipsTags     bool // a typed destination ignores every tag but those of a bignum
	ChecksUnicode bool // every string must be valid UTF-8, whatever the format asks for

	TimestampsAreBare bool // a string or bytes of the size of a timestamp is one, however much it looks like text
	NormalizesTimes   bool // times are in UTC, and a float of seconds is good for microseconds

	ReusesSlices  bool // a slice keeps its capacity, and all of that is read over, unless FreshElements is set
	FreshElements bool // elements start as zero
	KeepsTail     bool // of a Go array whose input is short
	DropsSurplus  bool // input that is too long for a Go array is no error
	MergesEntries bool // a map's value is read over the one that its key has
}

// DecodeHooks take the place of DecodeFresh, and of the Decoder's methods of the same names.
type DecodeHooks interface {
	Fresh(d *Decoder, i int, p *any) int
	Method(d *Decoder, i int, method schema.Method, pointer any) int
	Special(d *Decoder, i int, pointer any) (end int, ok bool)
	Extension(d *Decoder, i int, rule *extension.Rule, pointer any) (end int, ok bool)
}

// EncodingMode returns the mode of a call.
func EncodingMode(e *Encoder) *EncodeMode { return &e.options.Mode }

// DecodingMode returns the mode of a call.
func DecodingMode(d *Decoder) *DecodeMode { return &d.options.Mode }

// Sorts is [EncodeMode.SortsMaps].
func Sorts(e *Encoder) bool { return e.options.Mode.SortsMaps }

// MergesValues is [DecodeMode.MergesEntries].
func MergesValues(d *Decoder) bool { return d.options.Mode.MergesEntries }

// KeepsArrayTail is [DecodeMode.KeepsTail].
func KeepsArrayTail(d *Decoder) bool { return d.options.Mode.KeepsTail }

// KeepsCapacity reports whether an empty array leaves a slice its memory.
func KeepsCapacity(d *Decoder) bool { return d.call.Options.Recycle || d.options.Mode.ReusesSlices }

// ForgetsElements reports whether a slice of some element type starts from zero when it has to grow.
func ForgetsElements(d *Decoder, elem reflect.Type) bool {
	return d.options.Mode.ReusesSlices && elem == reflect.TypeFor[any]()
}

// SwapEncodeEngine has a call go on in another engine, and returns the one that it had.
func SwapEncodeEngine(e *Encoder, g EncodeEngine) EncodeEngine {
	g, e.options.Engine = e.options.Engine, g
	return g
}

// SwapDecodeEngine has a call go on in another engine, and returns the one that it had.
func SwapDecodeEngine(d *Decoder, g DecodeEngine) DecodeEngine {
	g, d.options.Engine = d.options.Engine, g
	return g
}

// UpTo writes k, and returns the output so far, for a short value to be appended in place.
func UpTo(e *Encoder, i int, k *Key) []byte { return e.upTo(i, k) }

// MarshalKiln has a value write itself.
func MarshalKiln(e *Encoder, i int, m kiln.Marshaler) (end int, err error) {
	return e.call.MarshalKiln(sink{e}, i, m)
}

// Restyled returns a value in another style, in working space that the next primitive may reuse.
func Restyled(e *Encoder, value []byte, style format.Style) []byte {
	return e.rewrite(0, value, style, nil)
}

// SetAside returns a copy of output, in other working space than that of Restyled.
func SetAside(e *Encoder, output []byte) []byte {
	e.scratch[1] = append(e.scratch[1][:0], output...)
	return e.scratch[1]
}

// WritePlain keeps extensions from the target of pointer, the next time that it is met. nil undoes that.
func WritePlain(e *Encoder, pointer any) { e.plain = pointer }

// ReadPlain is WritePlain for reading.
func ReadPlain(d *Decoder, pointer any) { d.plain = pointer }

// Input returns what d reads.
func Input(d *Decoder) []byte { return d.buf }

// Lengthen gives d more input, which must start with what it has.
func Lengthen(d *Decoder, longer []byte) {
	d.buf, d.call.End = longer, len(longer)+1
	d.words, d.fastEnd = longer, len(longer)-reach
	d.copyEnd = min(d.copyEnd, d.fastEnd)
}

// Head returns the head of the value at i, behind any tags that are only labels.
func Head(d *Decoder, i int) format.Head {
	h, _ := d.head(i)
	return h
}

// IsMap reports whether the value at i is a map.
func IsMap(d *Decoder, i int) bool { return Head(d, i).Kind == format.Map }

// BoxSize returns what a kind of value takes when it goes into an interface, apart from its content.
func BoxSize(k format.Kind) int { return boxSizes[k] }

// DecodeDynamic reads into the target of what should be a pointer.
func DecodeDynamic(d *Decoder, i int, pointer any) int {
	return d.options.Engine.DecodeDynamic(d, i, pointer)
}

// DecodeTextAsBytes reads a string or bytes.
func DecodeTextAsBytes(d *Decoder, i int, p *[]byte) int { return d.byteString(i, p) }

// Content returns that of the string or the bytes at i, in the input or in new memory. Any other value is a mismatch.
func Content(d *Decoder, i int) (content []byte, end int, ok bool) {
	t, ok := d.text(i, true)
	if !ok {
		return nil, t.end, false
	}
	return t.own(), t.end, true
}

// UnmarshalKiln has a value read itself.
func UnmarshalKiln(d *Decoder, i int, u kiln.Unmarshaler) int {
	return d.call.UnmarshalKiln(source{d}, i, u)
}
