package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file deals with the tags that no field of a message takes. The one that ends a group is among them.

// Skip passes over the value of a tag.
func (d *Decoder) Skip(i int, tag uint32) int {
	switch {
	case NumberOf(tag) == 0:
		return Failed
	case TypeOf(tag) == schema.WireEndGroup:
		d.groupEnd, d.groupTag = i, tag
		return groupEnded
	}
	// As in protobuf-go, groups that are passed over have a count of their own.
	next, deep := SkipValue(d.data[:d.limit], i, uint64(tag), d.call.Options.MaxDepth)
	if deep {
		return d.tooDeep(i)
	}
	return next
}

// SkipValue returns the end of the value of a tag at b[i:], or Failed. deep says that the cause is groups nested beyond depth.
func SkipValue(b []byte, i int, tag uint64, depth int) (next int, deep bool) {
	var size uint64
	switch schema.WireType(tag & 7) {
	case schema.WireVarint:
		_, next = Varint(b, i)
		return next, false
	case schema.WireFixed32:
		size = 4
	case schema.WireFixed64:
		size = 8
	case schema.WireBytes:
		size, i = Varint(b, i)
	case schema.WireStartGroup:
		return skipGroup(b, i, tag, depth)
	default:
		return Failed, false
	}
	if i > len(b) || size > uint64(len(b)-i) {
		return Failed, false
	}
	return i + int(size), false
}

func skipGroup(b []byte, i int, start uint64, depth int) (next int, deep bool) {
	if depth < 0 {
		return Failed, true
	}
	for {
		var tag uint64
		tag, i = Varint(b, i)
		switch {
		case tag>>3 == 0 || tag>>3 > math.MaxInt32: // which is protobuf-go's bound within such a group
			return Failed, false
		case tag == start+1:
			return i, false
		}
		if i, deep = SkipValue(b, i, tag, depth-1); deep {
			return Failed, true
		}
	}
}

// FirstTwo are the numbers of a map's entry, a Timestamp and a Duration.
var FirstTwo = []int32{1, 2}

// Drop is Skip in a plain struct that keeps no unknown fields. A field with one
// of its numbers, which are sorted, has the wrong wire type, and must not be lost.
func (d *Decoder) Drop(i int, tag uint32, numbers []int32) int {
	next := d.passUnknown(i, tag)
	if _, known := slices.BinarySearch(numbers, NumberOf(tag)); known && next < groupEnded {
		return d.Stop(i, kiln.KindTypeMismatch, fmt.Errorf("field %d holds %s, which its Go type is not read from", NumberOf(tag), wireTypeNames[TypeOf(tag)]))
	}
	return next
}

// NoVariant is Drop for a union, where any field is a variant, and an unknown one would come back as nil.
func (d *Decoder) NoVariant(i int, tag uint32, numbers []int32) int {
	next := d.Drop(i, tag, numbers)
	if next < groupEnded {
		return d.Stop(i, kiln.KindTypeMismatch, fmt.Errorf("unknown variant %d; the known ones are %v", NumberOf(tag), numbers))
	}
	return next
}

var wireTypeNames = map[schema.WireType]string{
	schema.WireVarint: "a varint", schema.WireFixed64: "a number of 8 bytes", schema.WireFixed32: "a number of 4 bytes",
	schema.WireBytes: "a string, bytes or a message", schema.WireStartGroup: "a group",
}

func (d *Decoder) passUnknown(i int, tag uint32) int {
	next := d.Skip(i, tag)
	if d.call.Options.DisallowUnknownFields && next < groupEnded {
		return d.Stop(i, kiln.KindUnknownField, UnknownError(NumberOf(tag)))
	}
	return next
}

// UnknownError words a field that DisallowUnknownFields forbids.
func UnknownError(number int32) error { return fmt.Errorf("unknown field %d", number) }

// Keep adds the field to the unknown ones, with the shortest form of its tag.
func (d *Decoder) Keep(i int, tag uint32, unknown *[]byte) int {
	next := d.passUnknown(i, tag)
	// It counts twice, for what the growth of the slice leaves behind.
	if next < groupEnded && d.Allow(i, next-i) && d.Allow(i, next-i+2*binary.MaxVarintLen32) {
		*unknown = append(binary.AppendUvarint(*unknown, uint64(tag)), d.data[i:next]...)
	}
	return next
}

// KeepIn is Keep for a generated message, to which the field may be an extension.
func (d *Decoder) KeepIn(i int, tag uint32, m proto.Message) int {
	if TypeOf(tag) == schema.WireEndGroup {
		return d.Skip(i, tag)
	}
	reflected := m.ProtoReflect()
	if reflected.Descriptor().ExtensionRanges().Has(protowire.Number(NumberOf(tag))) {
		return d.extension(i, tag, reflected)
	}
	unknown := []byte(reflected.GetUnknown())
	next := d.Keep(i, tag, &unknown)
	reflected.SetUnknown(unknown)
	return next
}

// Kept writes the unknown fields of a plain struct, which must be whole fields.
func (e *Encoder) Kept(i int, unknown []byte) int {
	for at := 0; at < len(unknown); {
		tag, next := Varint(unknown, at)
		at, _ = SkipValue(unknown, next, tag, e.call.MaxDepth)
		if at == Failed || tag>>3 == 0 || tag>>3 > schema.MaxProtoNumber {
			return e.Fail(i, kiln.KindUnsupported, errors.New("the bytes that keep unknown fields do not hold whole fields"))
		}
	}
	return e.raw(i, unknown)
}

// MayHaveUnknown reports whether KeptIn must be called for a generated message, whose type has the slot.
// The public way to its unknown fields takes as long as writing a short message, so this looks at their length first.
func MayHaveUnknown(message mem.Ptr, slot *Slot) bool {
	length := slot.unknown.Load()
	return length == nil || !message.IsEmpty(*length)
}

// KeptIn writes the unknown fields of a generated message.
func (e *Encoder) KeptIn(i int, m proto.Message, slot *Slot) int {
	if slot.unknown.Load() == nil {
		slot.unknown.Store(wordOf(m, schema.UnknownFieldsName))
	}
	return e.raw(i, m.ProtoReflect().GetUnknown())
}
