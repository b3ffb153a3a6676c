package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// room is what a primitive may write without a further check: a short string, with its length and its tag.
const room = 48

// EncodeOptions are what an Encoder needs to know.
type EncodeOptions struct {
	Engine    Engine
	MaxDepth  int
	Canonical bool
}

// An Encoder holds the state of one encoding call.
type Encoder struct {
	buf []byte
	// depth is how many messages may still be opened. After a fault it is far below 0, so that all others come out empty.
	depth     int
	canonical bool
	// BadText is as in [Findings].
	BadText bool

	// fault has for its position the number of bytes from there to the end.
	fault  *call.Fault
	engine Engine
	// scratch holds the output of other libraries on its way into buf.
	scratch []byte
	call    call.Encoding // for its arena and MaxDepth
}

var encoders = sync.Pool{New: func() any { return &Encoder{buf: make([]byte, 2048)} }}

// NewEncoder starts a call, and returns the position from which it writes. The message at the top is open.
func NewEncoder(options *EncodeOptions) (e *Encoder, i int) {
	e = encoders.Get().(*Encoder)
	e.depth, e.call.MaxDepth, e.canonical, e.BadText = options.MaxDepth-1, options.MaxDepth, options.Canonical, false
	if e.engine == nil { // there is only one
		e.engine = options.Engine
	}
	return e, len(e.buf)
}

// Output returns what has been written down to i, which is valid until Release, and the first fault with its position in that.
func Output(e *Encoder, i int) ([]byte, *call.Fault) {
	output, fault := e.buf[i:], e.fault
	if fault != nil {
		fault.At, e.fault = len(output)-fault.At, nil
	}
	return output, fault
}

// Delimit puts the length before the output, as a stream has it.
func Delimit(e *Encoder, i int) []byte {
	i = e.head(i, 0, uint64(len(e.buf)-i))
	return e.buf[i:]
}

// Release ends a call.
func Release(e *Encoder) {
	if e.call.Arena.Touched() {
		e.call.Arena.EndCall()
	}
	if len(e.buf) <= call.MaxKept {
		encoders.Put(e)
	}
}

// Encoding returns the state that e has in common with other formats.
func Encoding(e *Encoder) *call.Encoding { return &e.call }

// reserve returns a position at which n bytes fit, and room more.
func (e *Encoder) reserve(i, n int) int {
	if i-room < n {
		return e.grow(i, n)
	}
	return i
}

func (e *Encoder) grow(i, n int) int {
	written := e.buf[i:]
	e.buf = make([]byte, max(2*len(e.buf), len(written)+n+2*room))
	i = len(e.buf) - len(written)
	copy(e.buf[i:], written)
	return i
}

// head writes a tag and a varint. A tag with the number 0 is left out, which serves packed values.
func (e *Encoder) head(i int, tag uint32, x uint64) int {
	if x < 0x80 && isShort(tag) && i >= room {
		mem.Store16(e.buf, i-2, uint16(tag)|uint16(x)<<8)
		return i - 2
	}
	i = e.reserve(i, 0)
	i = putVarint(e.buf, i, x)
	if isShort(tag) {
		mem.Store8(e.buf, i-1, byte(tag))
		return i - 1
	}
	return putTag(e.buf, i, tag)
}

// isShort reports whether a tag takes exactly one byte.
func isShort(tag uint32) bool { return tag-1<<3 < 0x80-1<<3 }

// putVarint needs ten bytes of room below i.
func putVarint(b []byte, i int, x uint64) int {
	size := (bits.Len64(x|1)*9 + 64) / 64 // which is a seventh, rounded up
	if size > 8 {
		binary.PutUvarint(b[i-size:], x)
		return i - size
	}
	// Seven bits go to each byte without a loop, whose end could not be predicted. The word ends at i, so it spoils only what is free.
	x = x&0x000000000fffffff | x&0x00fffffff0000000<<4
	x = x&0x00003fff00003fff | x&0x0fffc0000fffc000<<2
	x = x&0x007f007f007f007f | x&0x3f803f803f803f80<<1
	mem.Store64(b, i-8, x<<((64-8*size)&63)|0x0080808080808080)
	return i - size
}

// putTag needs five bytes of room below i.
func putTag(b []byte, i int, tag uint32) int {
	if isShort(tag) {
		mem.Store8(b, i-1, byte(tag))
		return i - 1
	}
	if NumberOf(tag) == 0 {
		return i
	}
	return putVarint(b, i, uint64(tag))
}

func (e *Encoder) raw(i int, b []byte) int {
	i = e.reserve(i, len(b)) - len(b)
	copy(e.buf[i:], b)
	return i
}

// Mark returns what tells later how much has been written since i, even if the buffer has moved.
func (e *Encoder) Mark(i int) int { return len(e.buf) - i }

// Open starts a message or a map's entry, and returns its Mark. One of the methods that close must follow.
func (e *Encoder) Open(i int) (mark int) {
	e.depth--
	return len(e.buf) - i
}

// Close puts the length and the tag before the fields of a message.
func (e *Encoder) Close(i int, number int32, mark int) int {
	e.depth++
	length, tag := len(e.buf)-i-mark, Tag(number, schema.WireBytes)
	if length < 0x80 && tag < 0x80 && i >= room {
		mem.Store16(e.buf, i-2, uint16(tag)|uint16(length)<<8)
		return i - 2
	}
	return e.head(i, tag, uint64(length))
}

// CloseUnlessEmpty is Close for a struct that is no pointer's target, and so reads the same if it is absent.
func (e *Encoder) CloseUnlessEmpty(i int, number int32, mark int) int {
	if e.Mark(i) == mark && e.fault == nil {
		e.depth++
		return i
	}
	return e.Close(i, number, mark)
}

// ClosePacked puts the length and the tag before packed values.
func (e *Encoder) ClosePacked(i int, number int32, mark int) int {
	return e.head(i, Tag(number, schema.WireBytes), uint64(e.Mark(i)-mark))
}

// OpenGroup writes the end of a group. CloseGroup must follow.
func (e *Encoder) OpenGroup(i int, number int32) int {
	e.depth--
	i = e.reserve(i, 0)
	return putTag(e.buf, i, Tag(number, schema.WireEndGroup))
}

// CloseGroup writes the start of a group.
func (e *Encoder) CloseGroup(i int, number int32) int {
	e.depth++
	i = e.reserve(i, 0)
	return putTag(e.buf, i, Tag(number, schema.WireStartGroup))
}

// IsTooDeep reports whether the open message must call TooDeep in place of writing its fields.
func (e *Encoder) IsTooDeep() bool { return e.depth < 0 }

// TooDeep records the passing of MaxDepth, unless there has been another fault.
func (e *Encoder) TooDeep(i int) int {
	if e.fault != nil {
		return i
	}
	return e.Fail(i, kiln.KindLimit, errors.New(e.call.TooDeep()))
}

// Refuse records the fault of a field, if it is the first, and writes an empty field in its place. What stands
// before that is still written in outline, so that its path can be read back from the output.
func (e *Encoder) Refuse(i int, number int32, kind kiln.Kind, err error) int {
	if e.fault == nil {
		e.fault, e.depth = &call.Fault{Kind: kind, At: e.Mark(i), Err: err}, math.MinInt/2
	}
	return e.head(i, Tag(number, schema.WireBytes), 0)
}

// Fail is Refuse for the open message as a whole.
func (e *Encoder) Fail(i int, kind kiln.Kind, err error) int {
	const reserved = 19000 // which no field can have
	return e.Refuse(i, reserved, kind, err)
}

var errNoNull = errors.New("the value is null or nil, and would come back as something else")

// Nil refuses a nil pointer or a null Opt that absence cannot stand for.
func (e *Encoder) Nil(i int, number int32) int {
	return e.Refuse(i, number, kiln.KindUnsupported, errNoNull)
}

// Missing refuses a message that lacks a required field.
func (e *Encoder) Missing(i int, name string) int {
	if e.fault != nil {
		return i
	}
	return e.Fail(i, kiln.KindMissingField, MissingError(name))
}

// NoMember refuses what the interface of a oneof or a union holds.
func (e *Encoder) NoMember(i int, held any) int {
	return e.Fail(i, kiln.KindUnsupported, fmt.Errorf("%T is none of the variants that have a number in its oneof", held))
}

// Reflect has the engine write the fields of the target of pointer.
func (e *Encoder) Reflect(i int, pointer any) int {
	return e.engine.EncodeMember(e, i, nil, pointer, true)
}
