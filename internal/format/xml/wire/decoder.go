package wire

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"reflect"
	"sync"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/xml/syntax"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
)

// A DecodeEngine reads the values that have no generated code.
type DecodeEngine interface {
	DecodeMember(d *Decoder, i int, pointer any) int
	DecodeDynamic(d *Decoder, i int, pointer any) int
}

// A Decoder holds the state of one call.
//
// A function that reads an element is given the position after its start tag,
// which the Decoder still has at hand, and returns the one after its end tag.
type Decoder struct {
	src  []byte
	open []Name
	// empty says that the last start tag was also an end tag, which has yet to be reported.
	// It is always set while recording is.
	empty bool
	attrs syntax.Attrs
	// start, if not nil, takes the place of the last start tag.
	start *xml.StartElement
	ns    *Namespaces
	// outer counts the elements around src, and maxOpen those that may be open within it.
	outer, maxOpen int

	// given is the text that stands at the position [Given].
	given []byte
	// valueAt is where the last text belongs, and borrowed says that it is part of src.
	valueAt  int
	borrowed bool
	// closedAt is where the last end tag starts.
	closedAt int
	// kept and comments are stacks of what the open elements have collected; inners counts those that keep their XML.
	kept, comments []byte
	inners         int

	// origin is the place of src[0], and counted the last place that a method has asked for.
	origin, counted place.Position

	call   call.Decoding
	engine DecodeEngine
	own    Namespaces
	// recording, if not nil, has the tokens that are read. src is then no XML.
	recording *Recording
}

// Decoders whose blocks serve many calls are pooled apart from the others.
var decoders, sharingDecoders = decoderPool(false), decoderPool(true)

func decoderPool(share bool) *sync.Pool {
	return &sync.Pool{New: func() any {
		d := new(Decoder)
		d.call.Arena.Share = share
		return d
	}}
}

func poolFor(share bool) *sync.Pool {
	if share {
		return sharingDecoders
	}
	return decoders
}

// A Context is what stands around an element.
type Context struct {
	// Origin is the place of the first byte of the element's text.
	Origin place.Position
	// Namespaces is nil where the element is a document's outermost.
	Namespaces *Namespaces
	Depth      int
	// Start, if not nil, takes the place of the element's start tag.
	Start *xml.StartElement
}

// NewDecoder returns a decoder of the element whose start tag is at src[i], and the
// position after that tag. It must be ended by [Finish].
func NewDecoder(src []byte, i int, context *Context, engine DecodeEngine, options *call.DecodeOptions) (d *Decoder, next int, ok bool) {
	d = newDecoder(src, context, engine, options)
	next, ok = d.openTag(i)
	d.start = context.Start
	return d, next, ok
}

func newDecoder(src []byte, context *Context, engine DecodeEngine, options *call.DecodeOptions) *Decoder {
	d := poolFor(options.ShareBlocks).Get().(*Decoder)
	d.src, d.engine, d.ns, d.outer = src, engine, cmp.Or(context.Namespaces, &d.own), context.Depth
	d.origin, d.counted = context.Origin, context.Origin
	d.maxOpen, d.attrs.Max = options.MaxDepth-d.outer, MaxAttrs(options.MaxMemory)
	d.call.Configure(options)
	d.call.Start(len(src), len(src))
	return d
}

// attrSize is what an attribute is taken to need while its element is read, on any platform.
const attrSize = 48

// MaxHeld returns how much memory a tag's attributes or a recording may take. No MaxMemory is too small for an ordinary one.
func MaxHeld(maxMemory int64) int64 { return max(maxMemory, 1024*attrSize) }

// MaxAttrs returns how many attributes a tag may have.
func MaxAttrs(maxMemory int64) int64 { return MaxHeld(maxMemory) / attrSize }

// Finish ends a call. Unless complete is true, the input may be malformed, and that outranks the fault.
func Finish(d *Decoder) (fault *call.Fault, complete bool) {
	complete = !d.call.Stopped
	fault = d.call.Finish()
	d.ns.Leave(d.outer)
	d.open, d.kept, d.comments = d.open[:0], d.kept[:0], d.comments[:0]
	d.src, d.given, d.start, d.ns, d.own.standard, d.recording = nil, nil, nil, nil, nil, nil
	d.empty, d.attrs.Full, d.inners = false, false, 0
	if cap(d.kept)+cap(d.comments)+cap(d.own.text)+(cap(d.attrs.List)+cap(d.own.bindings))*attrSize <= call.MaxKept && !d.call.Disordered {
		poolFor(d.call.Arena.Share).Put(d)
	}
	return fault, complete
}

// Decoding returns the state that d has in common with other formats.
func Decoding(d *Decoder) *call.Decoding { return &d.call }

// note records an error about the value at a position. Decoding goes on, and the first error counts.
func (d *Decoder) note(at int, kind kiln.Kind, t reflect.Type, err error) {
	d.call.Note(call.Fault{Kind: kind, At: at, Value: at, Type: t, Err: err, Verbatim: true})
}

// refuse notes that the last text does not fit a type.
func (d *Decoder) refuse(t reflect.Type, err error) {
	if d.call.Fault == nil {
		d.note(d.valueAt, kiln.KindTypeMismatch, t, fmt.Errorf("xml: cannot unmarshal into %v: %w", t, excerpt.Error(err)))
	}
}

// Reject notes an error about the element or the given text at i, and passes over it.
func Reject(d *Decoder, i int, kind kiln.Kind, t reflect.Type, err error) int {
	d.note(d.place(i), kind, t, err)
	return d.Skip(i)
}

// RejectType is Reject for a destination of a type that XML cannot be read into.
func RejectType(d *Decoder, i int, t reflect.Type) int {
	if d.call.Fault != nil {
		return d.Skip(i)
	}
	return Reject(d, i, kiln.KindUnsupported, t, fmt.Errorf("xml: cannot unmarshal into %v", t))
}

// Unsupported is RejectType, given the destination's address.
func (d *Decoder) Unsupported(i int, pointer any) int {
	return RejectType(d, i, reflect.TypeOf(pointer).Elem())
}

// place returns the position to report for the value at i.
func (d *Decoder) place(i int) int {
	if i == Given {
		return d.valueAt
	}
	return i
}

// Afford counts size bytes against MaxMemory. If they are too many, it gives up at the value at i.
func Afford(d *Decoder, i, size int) bool { return d.call.Allow(d.place(i), size) }

// Extend lengthens a slice by one element, as encoding/xml does: within its capacity it is not zeroed.
func Extend[E any](d *Decoder, i int, p *[]E) *E {
	n, size := len(*p), mem.SizeOf[E]()
	growth := d.growthFor(i, n, size)
	if n == cap(*p) {
		longer := make([]E, n, n+growth)
		copy(longer, *p)
		*p = longer
	}
	*p = (*p)[:n+1]
	return &(*p)[n]
}

// ExtendAt is Extend for a slice of type t.
func ExtendAt(d *Decoder, i int, t *mem.Type, slice mem.Ptr) mem.Ptr {
	n := slice.Len()
	growth := d.growthFor(i, n, t.ElemSize)
	if n == slice.Cap() {
		t.Grow(slice, growth)
	}
	slice.SetLen(n + 1)
	return slice.Elements().Index(n, t.ElemSize)
}

// growthFor counts element n of a slice against MaxMemory, and returns the room to add if the slice is full.
func (d *Decoder) growthFor(i, n, size int) int {
	const firstBytes, firstCount = 128, 4
	switch {
	case !d.call.ChargeAppended(n, size):
		d.call.OutOfMemory(d.place(i))
		return 1
	case n == 0:
		return max(min(firstBytes/max(size, 1), firstCount), 1)
	}
	return call.Growth(n)
}

// Reflect hands an element to the reflection engine. pointer is the address of its value.
func (d *Decoder) Reflect(i int, pointer any) int { return d.engine.DecodeMember(d, i, pointer) }
