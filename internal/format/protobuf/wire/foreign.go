package wire

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/runtime/protoiface"

	"github.com/kiln/kiln"
	"github.com/kiln/kiln/internal/core/call"
	"github.com/kiln/kiln/internal/kernel/excerpt"
	"github.com/kiln/kiln/internal/kernel/mem"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file hands messages to protobuf-go, or to their own methods, and asks descriptors what tags do not say.

// AsMessage returns v as a message of protobuf-go's present API, or nil if it is of neither that nor the old one.
func AsMessage(v any) proto.Message {
	switch m := v.(type) {
	case proto.Message:
		return m
	case protoadapt.MessageV1:
		return protoadapt.MessageV2Of(m)
	}
	return nil
}

// HasPresence reports whether a field of a generated message is set even if it is empty.
func HasPresence(m proto.Message, number int32) bool { return FieldOf(m, number).HasPresence() }

// FieldOf returns the descriptor of a field. m may be a nil pointer.
func FieldOf(m proto.Message, number int32) protoreflect.FieldDescriptor {
	return m.ProtoReflect().Descriptor().Fields().ByNumber(protowire.Number(number))
}

// A SelfMarshaler has the methods that gogo/protobuf generates.
type SelfMarshaler interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

var errNoMessage = errors.New("the type's methods have the names of a generated message's, but other signatures")

// Foreign writes the fields of a message that is neither plain nor open.
func (e *Encoder) Foreign(i int, pointer any, origin schema.ProtoOrigin) int {
	var output []byte
	err := errNoMessage
	if self, ok := pointer.(SelfMarshaler); ok && origin == schema.ProtoSelf {
		output, err = self.Marshal()
	} else if m := AsMessage(pointer); m != nil {
		output, err = proto.MarshalOptions{Deterministic: e.canonical}.MarshalAppend(e.scratch[:0], m)
		if cap(output) <= call.MaxKept {
			e.scratch = output
		}
	}
	if err != nil {
		return e.Fail(i, kiln.KindMarshaler, err)
	}
	return e.raw(i, output)
}

// Foreign reads the fields from i to end, or to the end of their group, into a message that is neither plain nor open.
func (d *Decoder) Foreign(i, end int, pointer any, origin schema.ProtoOrigin) int {
	if i > end {
		return Failed
	}
	start, last := i, i
	for i < end {
		var tag uint32
		last = i
		tag, i = d.LongTag(i + 1)
		i = d.Skip(i, tag)
	}
	if i == end {
		last = end
	} else if i != groupEnded {
		return Failed
	}
	fields := d.data[start:last:last]

	if self, ok := pointer.(SelfMarshaler); ok && origin == schema.ProtoSelf {
		if !d.Allow(start, len(fields)) {
			return Failed
		}
		if err := self.Unmarshal(fields); err != nil {
			return d.Stop(start, kiln.KindSyntax, excerpt.Error(err))
		}
		return i
	}
	m := AsMessage(pointer)
	if m == nil {
		return d.Stop(start, kiln.KindUsage, errNoMessage)
	}
	return d.merge(start, i, fields, m.ProtoReflect())
}

// merge has protobuf-go add some fields to a message. They stand in the input from start to next.
func (d *Decoder) merge(start, next int, fields []byte, m protoreflect.Message) int {
	if !d.Allow(start, d.costOf(fields, m.Descriptor(), d.call.Depth)) {
		return Failed
	}
	options := proto.UnmarshalOptions{Merge: true, AllowPartial: true, RecursionLimit: d.call.Depth + 1}
	result, err := options.UnmarshalState(protoiface.UnmarshalInput{Message: m, Buf: fields})
	if err != nil {
		return d.Stop(start, kiln.KindSyntax, excerpt.Error(err))
	}
	if result.Flags&protoiface.UnmarshalInitialized == 0 || d.call.Options.DisallowUnknownFields {
		d.Doubtful = true
	}
	return next
}

// extension has protobuf-go read one field whose number lies in an extension range.
func (d *Decoder) extension(i int, tag uint32, m protoreflect.Message) int {
	next := d.Skip(i, tag)
	if next == Failed {
		return Failed
	}
	return d.merge(i, next, append(binary.AppendUvarint(nil, uint64(tag)), d.data[i:next]...), m)
}

// Extended has protobuf-go write an extendable message, whose type has the slot, if that has any extension.
func (e *Encoder) Extended(i int, m proto.Message, slot *Slot) (next int, written bool) {
	if slot.extensions.Load() == nil {
		slot.extensions.Store(wordOf(m, schema.ExtensionsName))
	}
	if mem.Target(m).IsEmpty(*slot.extensions.Load()) {
		return i, false
	}
	return e.Foreign(i, m, schema.ProtoOpen), true
}

// wordOf returns what tells whether a private field, which the plan has found, is empty.
func wordOf(m proto.Message, name string) *mem.Word {
	t := reflect.TypeOf(m).Elem()
	field, _ := t.FieldByName(name)
	return new(mem.WordOf(mem.OffsetOf(t, field.Index...), field.Type.Kind()))
}

// costOf estimates the memory that protobuf-go takes for some fields, since it has no limit of its own.
// It looks into them only where the worst input of the call's length would come near MaxMemory.
func (d *Decoder) costOf(fields []byte, message protoreflect.MessageDescriptor, depth int) int {
	const worstGrowth = 4096
	if int64(len(d.data)) < d.call.Arena.Budget/worstGrowth {
		return len(fields)
	}
	cost, _ := estimate(fields, 0, message, depth)
	return int(min(cost, int64(Failed)))
}

// estimate is costOf for b[i:], up to the end of a group. What is malformed it leaves for protobuf-go to refuse.
func estimate(b []byte, i int, message protoreflect.MessageDescriptor, depth int) (cost int64, next int) {
	const word = bits.UintSize / 8
	for i < len(b) && depth >= 0 {
		tag, start := Varint(b, i)
		t := schema.WireType(tag & 7)
		if t == schema.WireEndGroup {
			return cost, start
		}
		field := fieldOrExtension(message, protowire.Number(tag>>3))
		var inner protoreflect.MessageDescriptor
		if field != nil {
			inner = field.Message()
		}
		cost += 4 * word // for a place in a list that grows, or a pointer's target
		if inner != nil {
			cost += word * int64(5+2*inner.Fields().Len())
		}
		var within int64
		if inner != nil && t == schema.WireStartGroup {
			within, i = estimate(b, start, inner, depth-1)
			cost += within
			continue
		}
		i, _ = SkipValue(b, start, tag, depth)
		switch {
		case i == Failed || t != schema.WireBytes:
		case inner != nil:
			_, start = Varint(b, start)
			within, _ = estimate(b[:i], start, inner, depth-1)
		case field != nil && field.Kind() != protoreflect.StringKind && field.Kind() != protoreflect.BytesKind:
			within = 8 * int64(i-start) // a packed byte may become the widest of numbers
		default:
			within = int64(i - start)
		}
		cost += within
	}
	return cost, Failed
}

func fieldOrExtension(message protoreflect.MessageDescriptor, number protowire.Number) protoreflect.FieldDescriptor {
	if field := message.Fields().ByNumber(number); field != nil || !message.ExtensionRanges().Has(number) {
		return field
	}
	if extension, err := protoregistry.GlobalTypes.FindExtensionByNumber(message.FullName(), number); err == nil {
		return extension.TypeDescriptor()
	}
	return nil
}
