package schema

import (
	"fmt"
	"reflect"
	"time"
)

// Protobuf is the format of Protocol Buffers. Fields go by their numbers, so no dialect changes its plan.
var Protobuf = &Format{Name: "protobuf", TagKeys: []string{"protobuf"}, complete: (*Plan).completeProtobuf}

// MaxProtoNumber is the largest field number.
const MaxProtoNumber = 1<<29 - 1

// A ProtoOrigin says where a message's type comes from, and so who writes and reads it.
type ProtoOrigin uint8

const (
	// ProtoPlain is a struct whose tags were written by hand.
	ProtoPlain ProtoOrigin = iota
	// ProtoOpen is an open struct of protoc-gen-go, which gets protobuf-go's results.
	ProtoOpen
	// ProtoDelegated is a generated message that only protobuf-go can handle.
	ProtoDelegated
	// ProtoDynamic is any other proto.Message. Its zero value has no descriptor, so it can stand only at the top.
	ProtoDynamic
	// ProtoSelf has the methods Marshal, MarshalTo and Unmarshal that gogo/protobuf generates.
	ProtoSelf
	// ProtoUnion is a named interface, as a message that holds one oneof. Its variants are known only at run time.
	ProtoUnion
)

// A ProtoNode is the [Layout] of every message in the format Protobuf.
type ProtoNode struct {
	Origin ProtoOrigin
	// Why says why the message is left to another library, if it is.
	Why string
	// Unknown leads to the bytes that keep unknown fields, if there are any.
	Unknown []Step
	// Variant is the number that the struct has in a union, or 0.
	Variant int32
	// Extendable says that an open struct has extension ranges. Its extensions are left to protobuf-go.
	Extendable bool
	// Numbered says that a plain struct gives some field a number, or tries to.
	Numbered bool
}

// Describe implements [Layout].
func (m *ProtoNode) Describe() string {
	text := fmt.Sprint(m.Origin, m.Variant)
	if m.Extendable {
		text += " " + ExtensionsName
	}
	for _, step := range m.Unknown {
		text += " " + step.Name
	}
	return text
}

// IsForeign reports whether another library writes and reads the message, so that it has no fields in the plan.
func (m *ProtoNode) IsForeign() bool { return m.Why != "" }

// Unsupported is false, since what a message cannot hold is a [Problem] of its field.
func (*ProtoNode) Unsupported() bool { return false }

// Proto returns the layout of a message, or nil for any other node.
func (n *Node) Proto() *ProtoNode {
	m, _ := n.Layout.(*ProtoNode)
	return m
}

// A ProtoKind is the type that a value has in a .proto file.
type ProtoKind uint8

const (
	ProtoBool ProtoKind = iota + 1
	ProtoInt32
	ProtoInt64
	ProtoUint32
	ProtoUint64
	ProtoSint32
	ProtoSint64
	ProtoFixed32
	ProtoSfixed32
	ProtoFloat
	ProtoFixed64
	ProtoSfixed64
	ProtoDouble
	ProtoString
	ProtoBytes
	ProtoTimestamp
	ProtoDuration
	ProtoMessage
	ProtoGroup
)

var protoKindNames = [...]string{
	ProtoBool: "bool", ProtoInt32: "int32", ProtoInt64: "int64", ProtoUint32: "uint32", ProtoUint64: "uint64",
	ProtoSint32: "sint32", ProtoSint64: "sint64", ProtoFixed32: "fixed32", ProtoSfixed32: "sfixed32", ProtoFloat: "float",
	ProtoFixed64: "fixed64", ProtoSfixed64: "sfixed64", ProtoDouble: "double", ProtoString: "string", ProtoBytes: "bytes",
	ProtoTimestamp: "google.protobuf.Timestamp", ProtoDuration: "google.protobuf.Duration", ProtoMessage: "message", ProtoGroup: "group",
}

func (k ProtoKind) String() string { return protoKindNames[k] }

// A WireType is the low three bits of a field's tag.
type WireType uint32

const (
	WireVarint WireType = iota
	WireFixed64
	WireBytes
	WireStartGroup
	WireEndGroup
	WireFixed32
)

// WireType returns that of a single value.
func (k ProtoKind) WireType() WireType {
	switch {
	case k <= ProtoSint64:
		return WireVarint
	case k <= ProtoFloat:
		return WireFixed32
	case k <= ProtoDouble:
		return WireFixed64
	case k == ProtoGroup:
		return WireStartGroup
	}
	return WireBytes
}

// IsPackable reports whether a list of the kind may be one run of values without tags.
func (k ProtoKind) IsPackable() bool { return k <= ProtoDouble }

// HasFields reports whether a value of the kind has a node that is a message.
func (k ProtoKind) HasFields() bool { return k >= ProtoMessage }

// Merges reports whether a second value of the kind adds to the first, and does not replace it.
func (k ProtoKind) Merges() bool { return k >= ProtoTimestamp }

// A ProtoValue is one value of a field: the field itself, an element, a key or a map's value.
type ProtoValue struct {
	Kind ProtoKind
	// Node is that of the value, behind its Pointer if it has one.
	Node    *Node
	Pointer *Node
	// ByMethod says that the node's methods turn it into a string or bytes.
	ByMethod bool
	// Generated says that protoc-gen-go declared the field. As in protobuf-go, an integer that
	// is too large is then cut to its width, and a nil message is written as an empty one.
	Generated bool
	// Preset is the default of a duration, which the input must not be merged with.
	Preset time.Duration
}

func (v ProtoValue) describe() string {
	return fmt.Sprint(v.Kind, v.Pointer != nil, v.ByMethod)
}

// A ProtoShape says how a field holds its values, and when it is written.
type ProtoShape uint8

const (
	ProtoImplicit      ProtoShape = iota // unless it is zero
	ProtoAlways                          // even if it is zero, since absence would mean something else
	ProtoOptional                        // unless it is a nil pointer, or nil bytes
	ProtoMaybeOptional                   // bytes for which only the descriptor can tell between ProtoImplicit and ProtoOptional
	ProtoOpt                             // a kiln.Opt, if it has a value
	ProtoRepeated                        // each element as a field of its own
	ProtoPacked                          // all elements as one field
	ProtoMap
	ProtoOneof       // if an interface holds its Wrapper
	ProtoInlineUnion // a union whose variants' numbers are among those of the struct. It has none of its own.
)

// A ProtoField is the [Layout] of a field in the format Protobuf.
// Each member of a generated oneof is a field, whose path leads to the interface.
type ProtoField struct {
	Number     int32
	Shape      ProtoShape
	Key, Value ProtoValue
	// Wrapper is the one field of the struct that stands for a member of a oneof.
	Wrapper Step
}

// Describe implements [Layout].
func (f *ProtoField) Describe() string {
	text := fmt.Sprint(f.Number, f.Shape, f.Value.describe())
	switch f.Shape {
	case ProtoMap:
		text += f.Key.describe()
	case ProtoOneof:
		text += f.Wrapper.ID()
	}
	return text
}

// Proto returns the layout of a field in the format Protobuf.
func (f *Field) Proto() *ProtoField { return f.Layout.(*ProtoField) }

// IsList reports whether the field is a slice of values.
func (f *ProtoField) IsList() bool { return f.Shape == ProtoRepeated || f.Shape == ProtoPacked }

// WireType returns the one that each value, or each entry of a map, is read from. A list of numbers also takes WireBytes.
func (f *ProtoField) WireType() WireType {
	if f.Shape == ProtoMap {
		return WireBytes
	}
	return f.Value.Kind.WireType()
}

// HasProtoDefaults reports whether a new value of a message has anything to set before it is read.
func (n *Node) HasProtoDefaults() bool {
	for f := range n.Members() {
		held := f.Proto()
		inPlace := held.Shape <= ProtoAlways && held.Value.Kind.HasFields() && !f.BehindPointer()
		if f.Default != nil || inPlace && f.Node.HasProtoDefaults() {
			return true
		}
	}
	return false
}

// A ProtoType is a [Type] that can answer for the output of protoc's plugins. Both front ends' types are.
type ProtoType interface {
	// HasOwnMethod reports whether a pointer to the type has a method that is not promoted.
	HasOwnMethod(name string) bool
	// OneofWrappers returns the structs that a field of a generated message may point to.
	OneofWrappers(field int) []Type
}

// These serve a [ProtoType] for package reflect. The format's runtime sets them, so that no other program links what they need.
var (
	// NamedProtoMethod is as [Rules.MethodByName].
	NamedProtoMethod func(t reflect.Type, name string) (reflect.Method, bool)
	OneofWrappers    func(message reflect.Type, field int) []reflect.Type
)

func (t reflected) HasOwnMethod(name string) bool { return declares(t, name) }

func (t reflected) OneofWrappers(field int) (wrappers []Type) {
	for _, wrapper := range OneofWrappers(t.Type, field) {
		wrappers = append(wrappers, reflected{wrapper})
	}
	return wrappers
}
