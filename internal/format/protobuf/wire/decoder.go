package wire

import (
	"errors"
	"math"
	"math/bits"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/kernel/arena"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// Both of these positions end the loop over every open message.
const (
	// Failed is the position after a fault, or after malformed input.
	Failed = math.MaxInt
	// groupEnded is the position after a tag that ends a group. Only CloseGroup goes on from it.
	groupEnded = Failed - 1
)

// A Key is nothing, since the engine's operation for a message writes only its fields.
type Key struct{}

// An Engine handles the messages that generated code leaves to it.
type Engine interface {
	EncodeMember(e *Encoder, i int, k *Key, pointer any, addressable bool) int
	DecodeMember(d *Decoder, i int, pointer any) int
	// Preset gives the target of pointer its defaults.
	Preset(pointer any)
}

// A Decoder holds the state of one decoding call.
type Decoder struct {
	data []byte
	// limit is the length of data, or 0 once a primitive that returns no position has failed.
	limit int
	// copyLimit is the last position from which a short string can be copied as 32 bytes.
	copyLimit int
	call      call.Decoding

	// End is the end of the message that an operation of the engine, or a registered function, is about to read.
	End int
	Findings

	groupEnd int
	groupTag uint32
	engine   Engine
	blocks
}

// Findings are what a call has seen that may be no error. They are looked into once it has ended.
type Findings struct {
	// BadText says that a string is not UTF-8, which proto2 allows.
	BadText bool
	// Doubtful says that a generated message may lack a required field, which a later part of the input may yet supply.
	Doubtful bool
}

var decoders = sync.Pool{New: func() any { return new(Decoder) }}

// NewDecoder starts a call, which Finish must end. The message at the top is open.
func NewDecoder(data []byte, options *call.DecodeOptions, engine Engine) *Decoder {
	d := decoders.Get().(*Decoder)
	if !d.call.Has(options) {
		d.call.Configure(options)
		d.engine = engine
	}
	d.call.Start(len(data), Failed)
	d.call.Arena.Outline = arena.Outline{Strings: arena.BlockSize} // so the first block can take all the text of a short message
	d.call.Depth--
	d.data, d.limit, d.copyLimit, d.End = data, len(data), len(data)-shortText, len(data)
	if options.ZeroCopy {
		d.copyLimit = -1
	}
	d.Findings = Findings{}
	d.blocks.start()
	return d
}

// Finish ends a call that has come to position i. Unless complete is true, the input is malformed or has a fault.
func Finish(d *Decoder, i int) (fault *call.Fault, found Findings, complete bool) {
	complete, found = i == len(d.data) && !d.call.Stopped, d.Findings
	fault = d.call.Finish()
	d.data = nil
	d.blocks.finish()
	decoders.Put(d)
	return fault, found, complete && fault == nil
}

// Decoding returns the state that d has in common with other formats.
func Decoding(d *Decoder) *call.Decoding { return &d.call }

// Stop gives up at the value at i.
func (d *Decoder) Stop(i int, kind kiln.Kind, err error) int {
	d.limit = 0
	return d.call.Stop(call.Fault{Kind: kind, At: i, Err: err})
}

// Allow counts memory for the value at i, and gives up if that passes MaxMemory.
func (d *Decoder) Allow(i, size int) bool { return d.call.Charge(size) || d.outOfMemory(i) }

func (d *Decoder) outOfMemory(i int) (allowed bool) {
	d.limit = 0
	d.call.OutOfMemory(i)
	return false
}

// Tag returns the first byte of the tag at i, which lies before the end of a message. From 0x80 on, LongTag must follow.
func (d *Decoder) Tag(i int) (tag uint32, next int) { return uint32(mem.Load8(d.data, i)), i + 1 }

// LongTag returns the whole tag whose first byte Tag has passed, or 0 if it is malformed.
func (d *Decoder) LongTag(i int) (tag uint32, next int) {
	x, next := d.longVarint(i - 1)
	if x > math.MaxUint32 {
		return 0, Failed
	}
	return uint32(x), next
}

// varint returns 0 and Failed for one that is cut off or too long.
func (d *Decoder) varint(i int) (x uint64, next int) {
	if i < d.limit {
		if first := mem.Load8(d.data, i); first < 0x80 {
			return uint64(first), i + 1
		}
	}
	return d.longVarint(i)
}

func (d *Decoder) longVarint(i int) (x uint64, next int) {
	if i <= d.limit-8 {
		// Up to eight bytes are joined without a loop, whose end could not be predicted.
		x = mem.Load64(d.data, i)
		if ends := ^x & 0x8080808080808080; ends != 0 {
			x &= ends ^ (ends - 1)
			x = x&0x007f007f007f007f | x&0x7f007f007f007f00>>1
			x = x&0x00003fff00003fff | x&0x3fff00003fff0000>>2
			return x&0x000000000fffffff | x&0x0fffffff00000000>>4, i + bits.TrailingZeros64(ends)/8 + 1
		}
	}
	return Varint(d.data[:d.limit], i)
}

// Varint reads the varint at b[i:]. It returns 0 and Failed for one that is cut off, or has more than 64 bits.
func Varint(b []byte, i int) (x uint64, next int) {
	for shift := uint(0); i < len(b); shift += 7 {
		c := mem.Load8(b, i)
		i++
		if shift == 63 && c > 1 {
			break
		}
		x |= uint64(c&0x7f) << (shift & 63)
		if c < 0x80 {
			return x, i
		}
	}
	return 0, Failed
}

// span reads a length, and returns the bounds of the bytes that follow it, or Failed and 0.
func (d *Decoder) span(i int) (start, end int) {
	if i < d.limit {
		if n := int(mem.Load8(d.data, i)); n < 0x80 && n < d.limit-i {
			return i + 1, i + 1 + n
		}
	}
	return d.longSpan(i)
}

func (d *Decoder) longSpan(i int) (start, end int) {
	n, start := d.longVarint(i)
	if start > d.limit || n > uint64(d.limit-start) {
		return Failed, 0
	}
	return start, start + int(n)
}

// Open enters the message or the map's entry at i, and returns the bounds of its fields. Close must follow.
func (d *Decoder) Open(i int) (start, end int) {
	d.call.Depth--
	if i < d.limit && d.call.Depth >= 0 {
		if n := int(mem.Load8(d.data, i)); n < 0x80 && n < d.limit-i {
			return i + 1, i + 1 + n
		}
	}
	if d.call.Depth < 0 {
		return d.tooDeep(i), 0
	}
	return d.longSpan(i)
}

func (d *Decoder) tooDeep(i int) int {
	return d.Stop(i, kiln.KindLimit, errors.New(limit.Depth(d.call.Options.MaxDepth)))
}

// Close leaves a message whose fields have been read up to i.
func (d *Decoder) Close(i, end int) int {
	d.call.Depth++
	if i != end {
		return Failed
	}
	return i
}

// OpenGroup enters a group, whose fields may go on to the end of the message around it. CloseGroup must follow.
func (d *Decoder) OpenGroup(i int) int {
	d.call.Depth--
	if d.call.Depth < 0 {
		return d.tooDeep(i)
	}
	return i
}

// CloseGroup leaves a group, which must have ended with its own number.
func (d *Decoder) CloseGroup(i int, number int32) int {
	d.call.Depth++
	if i != groupEnded || d.groupTag != Tag(number, schema.WireEndGroup) {
		return Failed
	}
	return d.groupEnd
}

// Tag returns the tag of a field.
func Tag(number int32, t schema.WireType) uint32 { return uint32(number)<<3 | uint32(t) }

// TypeOf returns the wire type in a tag.
func TypeOf(tag uint32) schema.WireType { return schema.WireType(tag & 7) }

// NumberOf returns the field number in a tag.
func NumberOf(tag uint32) int32 { return int32(tag >> 3) }

// Reflect has the engine read the fields from i to end into the target of pointer.
func (d *Decoder) Reflect(i, end int, pointer any) int {
	d.End = end
	return d.engine.DecodeMember(d, i, pointer)
}

// Preset gives a new message its defaults, which the input may then replace.
func (d *Decoder) Preset(pointer any) { d.engine.Preset(pointer) }

// Missing gives up at the message that starts at start, for lack of a required field.
func (d *Decoder) Missing(start int, name string) int {
	return d.Stop(start, kiln.KindMissingField, MissingError(name))
}

// MissingError words the lack of a required field.
func MissingError(name string) error { return errors.New(`missing required field "` + name + `"`) }
