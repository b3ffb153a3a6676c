package wire

import (
	"errors"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/arena"
	"github.com/kiln/kiln/internal/json/syntax"
	"github.com/kiln/kiln/internal/limit"
)

// DecodeOptions are a call's options, with the limits filled in.
type DecodeOptions struct {
	kiln.Limits
	DisallowUnknownFields bool
	UseNumber             bool
	CaseSensitive         bool
	RejectDuplicateKeys   bool
	RejectInvalidUTF8     bool
}

// A DecodeEngine reads the values that have no generated code.
type DecodeEngine interface {
	// DecodeMember reads into *pointer as into a field of its type.
	DecodeMember(d *Decoder, i int, pointer any) int
}

// A Decoder holds the state of one call.
type Decoder struct {
	// buf is src, or for a short input a copy that ends in zeros, so that the
	// fast paths need not stop before its last bytes.
	buf []byte
	// fastEnd is the position from which Field must take its general path.
	fastEnd int
	depth   int   // containers that may still be opened
	memory  int64 // bytes that may still be allocated
	arena   arena.Arena

	src     []byte
	engine  DecodeEngine
	options DecodeOptions
	stopped bool
	fault   *Fault

	padded [shortInput + padding]byte
	text   []byte   // working space for unquoting
	seen   [][]bool // by depth, the fields met so far; only under RejectDuplicateKeys
	hops   int
}

const (
	shortInput = 1024
	padding    = 48
	// mostKeptText bounds the working space that a pooled decoder keeps.
	mostKeptText = 1 << 20
)

// A Fault is a decoding error as the primitives know it. The engine adds its path and its Go type.
type Fault struct {
	Kind kiln.Kind
	// At is the position to report, and Value that of the value to give the path of.
	At, Value int
	Err       error
	// FromUser says that Err comes from a user's method, and must stay bare.
	FromUser bool

	// Found, if set, makes the fault an UnmarshalTypeError with that Value, and Read as its Offset.
	Found string
	Read  int
	// Type is nil where it follows from the path: as declared there, or behind all its pointers.
	Type       reflect.Type
	AsDeclared bool

	// Held lists the pointers in interfaces that decoding passed through, innermost first.
	Held []Held
}

// Held says that the value at a position was decoded through a pointer of some type.
type Held struct {
	Value int
	Type  reflect.Type
}

var decoders = sync.Pool{New: func() any {
	d := new(Decoder)
	d.buf = d.padded[:]
	return d
}}

// NewDecoder returns a decoder of src, to be ended by [Finish].
func NewDecoder(src []byte, engine DecodeEngine, options *DecodeOptions) *Decoder {
	d := decoders.Get().(*Decoder)
	d.src, d.engine, d.options = src, engine, *options
	if len(src) <= shortInput {
		d.buf = d.buf[:len(src)+padding]
		copy(d.buf, src)
		*(*[padding]byte)(d.buf[len(src):]) = [padding]byte{}
	} else {
		d.buf = src
	}
	d.fastEnd = len(d.buf) - keySpan - 4
	if options.RejectDuplicateKeys {
		d.fastEnd = 0
	}
	d.depth, d.memory, d.arena.Input = options.MaxDepth, options.MaxMemory, len(src)
	return d
}

// Finish ends a call whose value ended at i. Unless complete is true, the
// input may be malformed, and that outranks the fault.
func Finish(d *Decoder, i int) (fault *Fault, complete bool) {
	fault, complete = d.fault, !d.stopped && (i == len(d.src) || syntax.SkipLayout(d.buf, i) == len(d.src))
	d.arena.EndCall()
	if len(d.src) > shortInput || fault != nil {
		d.buf, d.fault = d.padded[:], nil
	}
	d.src, d.stopped, d.hops = nil, false, 0
	if cap(d.text) > mostKeptText {
		d.text = nil
	}
	decoders.Put(d)
	return fault, complete
}

// ArenaOf returns the decoder's arena.
func ArenaOf(d *Decoder) *arena.Arena { return &d.arena }

// Stopped reports whether decoding has been given up.
func Stopped(d *Decoder) bool { return d.stopped }

// malformed gives up on the input. What is wrong with it is found out afterwards.
func (d *Decoder) malformed() int {
	d.stopped = true
	return len(d.buf)
}

// Stop gives up, for a reason that outranks the faults noted so far.
func Stop(d *Decoder, f Fault) int {
	if !d.stopped {
		d.fault = &f
	}
	return d.malformed()
}

// note records a fault after which decoding goes on. The first one counts.
func (d *Decoder) note(f Fault) {
	if d.fault == nil && !d.stopped {
		first := f
		d.fault = &first
	}
}

// NoteHeld records that the value at i was decoded through a pointer of type t, if a fault lies inside it.
func NoteHeld(d *Decoder, i int, t reflect.Type) {
	if d.fault != nil && d.fault.Value >= i {
		d.fault.Held = append(d.fault.Held, Held{i, t})
	}
}

// Charge counts size bytes against MaxMemory, and reports whether they are allowed.
func Charge(d *Decoder, size int) bool {
	d.memory -= int64(size)
	return d.memory >= 0
}

// OutOfMemory gives up at the value for which Charge has failed.
func OutOfMemory(d *Decoder, i int) int {
	return Stop(d, Fault{Kind: kiln.KindLimit, At: i, Value: i, Err: errors.New("json: " + limit.Memory(d.options.MaxMemory))})
}

// skip checks the value at i and returns its end.
func (d *Decoder) skip(i int) int {
	if end := syntax.SkipValue(d.buf, i, d.depth); end != syntax.Bad {
		return end
	}
	return d.malformed()
}

// IsNull reports whether the value at i is null.
func (d *Decoder) IsNull(i int) bool { return syntax.HasWord(d.buf, i, syntax.NullWord) }

// Mismatch skips a value that its destination cannot hold. Null is no error.
func (d *Decoder) Mismatch(i int) int {
	if d.IsNull(i) {
		return i + len("null")
	}
	return d.mismatch(i, false)
}

func (d *Decoder) mismatch(i int, asDeclared bool) int {
	end := d.skip(i)
	f := Fault{Kind: kiln.KindTypeMismatch, At: i, Value: i, Read: end, AsDeclared: asDeclared}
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
	d.note(f)
	return end
}

// Reflect hands a value to the reflection engine. pointer is its address.
func (d *Decoder) Reflect(i int, pointer any) int {
	return d.engine.DecodeMember(d, i, pointer)
}

// Hop counts a step through an interface or a pointer that consumes no input,
// and reports whether there have been so many that they must form a cycle.
func Hop(d *Decoder, steps int) (cyclic bool) {
	d.hops += steps
	return d.hops > d.options.MaxDepth+spareHops
}

// spareHops is how many interfaces and pointers may be nested beyond one for each container.
const spareHops = 1000
