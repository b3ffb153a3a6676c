package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/core/codec"
	"github.com/kiln/kiln/internal/core/place"
	"github.com/kiln/kiln/internal/format/protobuf/wire"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file follows the plan through the bytes of a message, to say what is wrong with them and where.

var errBadText = errors.New("the string is not valid UTF-8; bytes go in a []byte")

// explain returns the first thing that is malformed in data, or else the fault with its place.
// It returns nil if there is neither, unless the call has failed.
func explain(data []byte, root *schema.Node, maxDepth int, fault *call.Fault, failed bool) *kiln.Error {
	w := walker{data: data, maxDepth: maxDepth, target: -1, members: map[*schema.Node]map[int32]*schema.Field{}}
	w.message(root, 0, len(data), 0, 1)
	if fault != nil && (w.err == nil || fault.At < int(w.err.Offset) && fault.Kind == kiln.KindLimit) {
		w.target, w.err, w.steps = fault.At, nil, nil
		w.message(root, 0, len(data), 0, 1)
		if w.err == nil {
			w.err = &kiln.Error{Type: schema.ReflectType(root.Type)}
		}
		w.err.Kind, w.err.Err = fault.Kind, fault.Err
	}
	switch {
	case w.err != nil:
		w.err.Err = fmt.Errorf("protobuf: %w", w.err.Err)
	case failed:
		return codec.InputChanged("protobuf")
	}
	return w.err
}

// asEncodingError turns what is malformed in the output into what was wrong with the value.
func asEncodingError(err *kiln.Error) error {
	if err.Kind == kiln.KindSyntax {
		err.Kind = kiln.KindUnsupported
	}
	return err
}

// A walker stops at what is malformed, or if it has a target at the innermost field that holds that position.
type walker struct {
	data     []byte
	maxDepth int
	target   int
	members  map[*schema.Node]map[int32]*schema.Field
	steps    []step
	err      *kiln.Error
}

// A step into a map has the entry, whose key is spelt only if the walk ends there.
type step struct {
	place.Step
	entry []byte
	key   schema.ProtoKind
}

func (w *walker) path() string {
	steps := make([]place.Step, len(w.steps))
	for n, s := range w.steps {
		steps[n] = s.Step
		if s.key != 0 {
			steps[n] = place.Step{Key: keyIn(s.entry, s.key), IsKey: true}
		}
	}
	return place.Path(steps)
}

// stop ends the walk at a position. n is the node of what stands there, or nil.
func (w *walker) stop(at int, n *schema.Node, cause error) int {
	if w.err == nil {
		w.err = &kiln.Error{Kind: kiln.KindSyntax, Offset: int64(at), Path: w.path(), Err: cause}
		if n != nil {
			w.err.Type = schema.ReflectType(n.Type)
		}
	}
	return wire.Failed
}

func (w *walker) fieldOf(n *schema.Node, number int32) *schema.Field {
	byNumber := w.members[n]
	if byNumber == nil {
		byNumber = map[int32]*schema.Field{}
		fields := fieldsOf(n)
		for at := range fields {
			byNumber[fields[at].Proto().Number] = &fields[at]
		}
		w.members[n] = byNumber
	}
	return byNumber[number]
}

// A spot is a field as it stands in the input.
type spot struct {
	tag uint32
	// start is the position of the tag, value that of what follows it, and end that of the end of the message around it.
	start, value, end int
}

// each calls visit for the fields from i to end, or to the end of the group that has some number.
func (w *walker) each(i, end int, group int32, visit func(spot) (next int)) int {
	for i < end {
		tag, value := wire.Varint(w.data[:end], i)
		s := spot{uint32(tag), i, value, end}
		switch t := wire.TypeOf(s.tag); {
		case value == wire.Failed:
			return w.stop(i, nil, errors.New("a field's tag is cut off, or is too long"))
		case tag>>3 == 0 || tag>>3 > schema.MaxProtoNumber:
			return w.stop(i, nil, fmt.Errorf("%d is no field number, so the input is not Protocol Buffers, or not from its start", tag>>3))
		case t > schema.WireFixed32:
			return w.stop(i, nil, fmt.Errorf("%d is no wire type, so the input is not Protocol Buffers, or not from its start", t))
		case t == schema.WireEndGroup && wire.NumberOf(s.tag) == group:
			return value
		case t == schema.WireEndGroup:
			return w.stop(i, nil, fmt.Errorf("group %d ends, but it is not the one that is open", wire.NumberOf(s.tag)))
		}
		i = visit(s)
	}
	if group != 0 && i == end {
		return w.stop(end, nil, fmt.Errorf("group %d has no end", group))
	}
	return i
}

func (w *walker) message(n *schema.Node, i, end int, group int32, depth int) int {
	var counts map[int32]int // of the elements of each list so far
	return w.each(i, end, group, func(s spot) int {
		number := wire.NumberOf(s.tag)
		f := w.fieldOf(n, number)
		if f == nil {
			return w.leaf(s, n)
		}
		outer, layout := len(w.steps), f.Proto()
		defer func() { w.steps = w.steps[:outer] }()
		w.steps = append(w.steps, step{Step: place.Step{Key: f.Key, IsKey: true}})
		fits := wire.TypeOf(s.tag) == layout.WireType()
		if layout.IsList() && counts == nil {
			counts = map[int32]int{}
		}
		switch {
		case layout.IsList() && layout.Value.Kind.IsPackable() && wire.TypeOf(s.tag) == schema.WireBytes:
			return w.packed(s, layout.Value, counts)
		case layout.IsList():
			w.steps = append(w.steps, step{Step: place.Step{Index: counts[number]}})
			counts[number]++
		case layout.Shape == schema.ProtoMap && fits:
			return w.entry(s, n, layout, depth)
		}
		return w.value(s, n, layout.Number, layout.Value, depth)
	})
}

// bounds returns those of the bytes of a field, or Failed if they do not lie within its message.
func (w *walker) bounds(s spot, n *schema.Node) (start, end int) {
	length, start := wire.Varint(w.data[:s.end], s.value)
	switch {
	case start == wire.Failed:
		w.stop(s.start, n, fmt.Errorf("the length of field %d is cut off, or is too long", wire.NumberOf(s.tag)))
	case length > uint64(s.end-start):
		w.stop(s.start, n, fmt.Errorf("field %d has a length of %d bytes, but only %d are left", wire.NumberOf(s.tag), length, s.end-start))
	default:
		return start, start + int(length)
	}
	return wire.Failed, wire.Failed
}

// passed ends the walk if the target lies in a field that goes on to next.
func (w *walker) passed(s spot, next int, n *schema.Node) int {
	if s.start < w.target && w.target <= next {
		return w.stop(s.start, n, nil)
	}
	return next
}

// leaf passes over a field without looking into it.
func (w *walker) leaf(s spot, n *schema.Node) int {
	next, deep := wire.SkipValue(w.data[:s.end], s.value, uint64(s.tag), w.maxDepth)
	switch {
	case deep && w.target < 0: // which the fault says
		return wire.Failed
	case next != wire.Failed || deep:
		return w.passed(s, next, n)
	case wire.TypeOf(s.tag) == schema.WireBytes:
		w.bounds(s, n)
		return wire.Failed
	}
	return w.stop(s.start, n, fmt.Errorf("the value of field %d is cut off or malformed", wire.NumberOf(s.tag)))
}

// value walks a value of the field that has some number in a message.
func (w *walker) value(s spot, owner *schema.Node, number int32, v schema.ProtoValue, depth int) int {
	switch {
	case wire.TypeOf(s.tag) != v.Kind.WireType():
		return w.leaf(s, v.Node)
	case v.Kind.Merges() && depth >= w.maxDepth:
		return w.passed(s, wire.Failed, v.Node)
	case v.Kind == schema.ProtoGroup:
		return w.passed(s, w.message(v.Node, s.value, s.end, number, depth+1), v.Node)
	case v.Kind.WireType() != schema.WireBytes:
		return w.leaf(s, v.Node)
	}
	start, end := w.bounds(s, v.Node)
	switch {
	case start == wire.Failed:
	case v.Kind == schema.ProtoMessage:
		end = w.message(v.Node, start, end, 0, depth+1)
	case v.Kind.Merges() && w.target < 0:
		end = w.each(start, end, 0, func(inner spot) int { return w.leaf(inner, v.Node) })
	case v.Kind == schema.ProtoString && w.target < 0 && !utf8.Valid(w.data[start:end]) && wantsUTF8(owner, number):
		return w.stop(s.start, v.Node, errBadText)
	}
	return w.passed(s, end, v.Node)
}

// wantsUTF8 follows protobuf-go, where proto3 does, proto2 does not, and an edition has a feature for it.
func wantsUTF8(owner *schema.Node, number int32) bool {
	if owner.Proto().Origin != schema.ProtoOpen {
		return true
	}
	field := wire.FieldOf(emptyMessage(owner), number)
	if field.IsMap() {
		field = field.MapKey() // which has the features of the map, as its value does
	}
	if edition, ok := field.(interface{ EnforceUTF8() bool }); ok && field.Syntax() == protoreflect.Editions {
		return edition.EnforceUTF8()
	}
	return field.Syntax() == protoreflect.Proto3
}

func (w *walker) packed(s spot, v schema.ProtoValue, counts map[int32]int) int {
	i, end := w.bounds(s, v.Node)
	number := wire.NumberOf(s.tag)
	for outer := len(w.steps); i < end; counts[number]++ {
		next, _ := wire.SkipValue(w.data[:end], i, uint64(v.Kind.WireType()), 0)
		w.steps = append(w.steps[:outer], step{Step: place.Step{Index: counts[number]}})
		switch {
		case next == wire.Failed:
			return w.stop(i, v.Node, errors.New("a packed number is cut off, or is too long"))
		case i == w.target:
			return w.stop(i, v.Node, nil)
		}
		i, w.steps = next, w.steps[:outer]
	}
	return w.passed(s, end, v.Node)
}

func (w *walker) entry(s spot, owner *schema.Node, f *schema.ProtoField, depth int) int {
	if depth >= w.maxDepth {
		return w.passed(s, wire.Failed, nil)
	}
	start, end := w.bounds(s, nil)
	if start == wire.Failed {
		return wire.Failed
	}
	outer := len(w.steps)
	w.steps = append(w.steps, step{entry: w.data[start:end], key: f.Key.Kind})
	end = w.each(start, end, 0, func(inner spot) int {
		if number := wire.NumberOf(inner.tag); number <= 2 {
			return w.value(inner, owner, f.Number, []schema.ProtoValue{f.Key, f.Value}[number-1], depth+1)
		}
		return w.leaf(inner, nil)
	})
	end = w.passed(s, end, nil)
	w.steps = w.steps[:outer]
	return end
}

// keyIn spells the key of a map's entry, as far as that is well-formed.
func keyIn(entry []byte, kind schema.ProtoKind) string {
	var x uint64
	var text []byte
	for i := 0; i < len(entry); {
		tag, value := wire.Varint(entry, i)
		i, _ = wire.SkipValue(entry, value, tag, 0)
		if i == wire.Failed || tag != uint64(wire.Tag(1, kind.WireType())) {
			continue
		}
		x, value = wire.Varint(entry, value)
		if kind == schema.ProtoString {
			text = entry[value:i]
		} else if kind.WireType() != schema.WireVarint {
			x = 0
			for _, c := range slices.Backward(entry[i-fixedSize(kind) : i]) {
				x = x<<8 | uint64(c)
			}
		}
	}
	switch kind {
	case schema.ProtoString:
		return string(text)
	case schema.ProtoBool:
		return strconv.FormatBool(x != 0)
	case schema.ProtoSint32, schema.ProtoSint64:
		return strconv.FormatInt(int64(x>>1)^-int64(x&1), 10)
	case schema.ProtoInt32, schema.ProtoSfixed32:
		return strconv.Itoa(int(int32(x)))
	case schema.ProtoInt64, schema.ProtoSfixed64:
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatUint(x, 10)
}

func fixedSize(kind schema.ProtoKind) int {
	if kind.WireType() == schema.WireFixed32 {
		return 4
	}
	return 8
}
