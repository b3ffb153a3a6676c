package schema

import (
	"errors"
	"fmt"
	"reflect"
)

// This file decides what a Go type is in Protocol Buffers.

func (p *Plan) completeProtobuf(n *Node) {
	t := n.Type
	origin, why := protoOriginOf(t)
	if n.Builtin == Number {
		n.Builtin = Ordinary
	}
	if n.Style.As == AsUsual && n.Builtin == Ordinary && origin == ProtoPlain && !isPointer(t) && n.Kind != reflect.Interface {
		if _, numbered := protoSpellings(t, map[Type]bool{}); !numbered {
			methods := chooseWhole(p.usableMethods(t), textMethods, binaryMethods)
			n.Encode, n.EncodeValue, n.Decode = methods.Encode, methods.Encode, methods.Decode
		}
	}
	switch {
	case n.Encode != NoMethod || n.Builtin == Time:
	case n.Builtin == Opt || isPointerOrList(t):
		n.Elem, n.Endless = p.protoElem(n), isEndless(t)
		if n.Kind == reflect.Array {
			n.Len = t.Len()
		}
	case n.Kind == reflect.Map:
		n.Key, n.Elem = p.Root(t.Key()), p.protoElem(n)
	case n.Kind == reflect.Interface && t.PkgPath() != "":
		n.Layout = &ProtoNode{Origin: ProtoUnion}
	case n.Kind == reflect.Struct:
		m := &ProtoNode{Origin: origin, Why: why}
		n.Layout = m
		p.planProtoStruct(n, m)
	}
}

// protoElem returns the node that is, or will be, n.Elem. That is still nil while a type that holds itself is being planned.
func (p *Plan) protoElem(n *Node) *Node {
	if n.Builtin == Opt {
		return p.node(n.Type.Field(0).Type, behindPointer, n.Style)
	}
	return p.node(n.Type.Elem(), behindPointer, n.ElemStyle())
}

func protoOriginOf(t Type) (origin ProtoOrigin, why string) {
	if t.Kind() != reflect.Struct {
		return ProtoPlain, ""
	}
	has := t.(ProtoType).HasOwnMethod
	switch byHand, _ := protoSpellings(t, map[Type]bool{}); {
	case has("ProtoReflect") && hasMessageState(t):
		if why := whyNotOpen(t); why != "" {
			return ProtoDelegated, why
		}
		return ProtoOpen, ""
	case byHand:
	case has("ProtoReflect"):
		return ProtoDynamic, "protoc-gen-go did not generate it"
	case has("Marshal") && has("MarshalTo") && has("Unmarshal"):
		return ProtoSelf, "it has the methods of gogo/protobuf"
	case has("ProtoMessage"):
		return ProtoDelegated, "it was generated for the old API"
	}
	return ProtoPlain, ""
}

// planProtoShape fills in how a field of some node holds its values. A tag for a map's key or value may be zero.
func (p *Plan) planProtoShape(f *ProtoField, n *Node, tag, keyTag, valueTag protoTag, generated bool) (err error) {
	switch plain := n.Encode == NoMethod || generated; {
	case n.Builtin == Opt:
		f.Shape = ProtoOpt
		f.Value, err = p.protoValue(p.protoElem(n), tag, generated)
		if err == nil && f.Value.Pointer != nil {
			return errors.New("an Opt has presence already, so it cannot hold a pointer")
		}
	case plain && n.Kind == reflect.Slice && !isProtoBytes(n.Type):
		f.Shape = ProtoRepeated
		f.Value, err = p.protoValue(p.protoElem(n), tag, generated)
		if f.Value.Kind.IsPackable() && (tag.packed || !tag.generated) {
			f.Shape = ProtoPacked
		}
		if f.Value.Kind.IsPackable() && f.Value.Pointer != nil {
			return errors.New("a list of numbers cannot hold nil; use a slice of values")
		}
	case plain && n.Kind == reflect.Map:
		f.Shape = ProtoMap
		f.Key, err = p.protoValue(p.Root(n.Type.Key()), keyTag, generated)
		if kind := f.Key.Kind; err != nil || f.Key.Pointer != nil || kind > ProtoString || kind == ProtoFloat || kind == ProtoDouble {
			return errors.New("a map's keys must be integers, booleans or strings; use a slice of structs")
		}
		f.Value, err = p.protoValue(p.protoElem(n), valueTag, generated)
	default:
		f.Value, err = p.protoValue(n, tag, generated)
		if f.Value.Pointer != nil {
			f.Shape = ProtoOptional
		}
	}
	return err
}

// isProtoBytes is false for the elements that write themselves, such as the values of a small enumeration.
func isProtoBytes(t Type) bool {
	if !isBytes(t) {
		return false
	}
	_, methods := t.Elem().Methods()
	return !methods.Has(MarshalText)
}

// protoValue plans a single value, which may be behind a pointer.
func (p *Plan) protoValue(n *Node, tag protoTag, generated bool) (v ProtoValue, err error) {
	v = ProtoValue{Node: n, Generated: generated}
	if n.Kind == reflect.Pointer {
		v.Pointer, v.Node = n, p.protoElem(n)
		if n.Type.Name() != "" {
			return v, fmt.Errorf("%v is a named pointer; use *%v", n.Type, n.Type.Elem())
		}
	}
	v.ByMethod = v.Node.Encode != NoMethod && !generated
	v.Kind, err = protoKindOf(v.Node, v.ByMethod)
	if err != nil || tag.encoding == "" {
		return v, err
	}
	encoded, ok := protoEncodings[tag.encoding][v.Kind]
	if !ok {
		return v, fmt.Errorf("%s does not apply to %v; remove that option", tag.encoding, v.Node.Type)
	}
	if tag.width != 0 && tag.width != encoded.WireType() {
		return v, fmt.Errorf("the tag has another width than %v; make the two agree", v.Node.Type)
	}
	v.Kind = encoded
	return v, nil
}

// protoEncodings has the kinds that a tag's option makes of the usual ones.
var protoEncodings = map[string]map[ProtoKind]ProtoKind{
	"zigzag": {ProtoInt32: ProtoSint32, ProtoInt64: ProtoSint64},
	"group":  {ProtoMessage: ProtoGroup},
	"fixed": {
		ProtoInt32: ProtoSfixed32, ProtoInt64: ProtoSfixed64, ProtoUint32: ProtoFixed32, ProtoUint64: ProtoFixed64,
		ProtoFloat: ProtoFloat, ProtoDouble: ProtoDouble,
	},
}

var protoScalars = map[reflect.Kind]ProtoKind{
	reflect.Bool: ProtoBool, reflect.String: ProtoString, reflect.Float32: ProtoFloat, reflect.Float64: ProtoDouble,
	reflect.Int8: ProtoInt32, reflect.Int16: ProtoInt32, reflect.Int32: ProtoInt32, reflect.Int64: ProtoInt64, reflect.Int: ProtoInt64,
	reflect.Uint8: ProtoUint32, reflect.Uint16: ProtoUint32, reflect.Uint32: ProtoUint32, reflect.Uint64: ProtoUint64, reflect.Uint: ProtoUint64,
}

func protoKindOf(n *Node, byMethod bool) (ProtoKind, error) {
	t := n.Type
	switch m := n.Proto(); {
	case byMethod && n.Decode == NoMethod:
		return 0, fmt.Errorf("%v has %v, but no method that reads what it writes", t, n.Encode)
	case byMethod && n.Encode == MarshalBinary:
		return ProtoBytes, nil
	case byMethod:
		return ProtoString, nil
	case n.Builtin == Time:
		return ProtoTimestamp, nil
	case IsDuration(t) && n.Style.As != AsFields:
		return ProtoDuration, nil
	case protoScalars[n.Kind] != 0:
		return protoScalars[n.Kind], nil
	case isProtoBytes(t) && t.Elem().PkgPath() != "":
		return 0, fmt.Errorf("the elements of %v are not plain bytes; use []byte", t)
	case isProtoBytes(t):
		return ProtoBytes, nil
	case m != nil && m.Origin == ProtoDynamic:
		return 0, fmt.Errorf("a new %v would have no descriptor; keep its encoding in a []byte", t)
	case m != nil:
		return ProtoMessage, nil
	case n.Kind == reflect.Array:
		return 0, errors.New("a list has no fixed length; use a slice")
	case n.Kind == reflect.Slice || n.Kind == reflect.Map:
		return 0, fmt.Errorf("a list or a map can stand only directly in a field; put the %v in a struct", t)
	case n.Kind == reflect.Pointer || n.Builtin == Opt:
		return 0, fmt.Errorf("%v has a presence of its own, for which there is no place; put it in a struct", t)
	case n.Kind == reflect.Interface:
		return 0, errors.New("the type of its value would be lost; use a named interface, and declare it with kiln.Union")
	}
	return 0, fmt.Errorf("there is no such kind of value as %v; use another type", t)
}
