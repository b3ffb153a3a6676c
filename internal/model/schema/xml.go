package schema

import (
	"fmt"
	"reflect"
)

// XML is the format of encoding/xml.
var XML = &Format{
	Name:     "xml",
	TagKeys:  []string{"xml"},
	Methods:  xmlMethods,
	complete: completeXML,
}

var xmlMethods = []MethodPair{{MarshalXML, UnmarshalXML}, {MarshalKilnXML, UnmarshalKilnXML}, textMethods}

const (
	xmlWriters = MarshalXML | MarshalKilnXML | MarshalXMLAttr | MarshalText
	xmlReaders = UnmarshalXML | UnmarshalKilnXML | UnmarshalXMLAttr | UnmarshalText
)

// An XMLNode is the Layout of every node of an XML plan.
type XMLNode struct {
	// Value and Pointer are the methods that matter to XML, of the type and of its address.
	Value, Pointer Method
	// IsName marks xml.Name, which takes the name of an element and nothing else.
	IsName bool

	// The rest is for structs.

	// Invalid says why encoding/xml refuses every value of the struct. It then has no fields.
	Invalid *XMLTagError
	// HasXMLName says that the struct has or inherits an XMLName field, with Space and Name in its tag.
	HasXMLName  bool
	Space, Name string
	// Holder is the field that has the element's name, if any: an xml.Name, or an interface that may hold one.
	Holder *Step
	// Unknown leads to the map tagged unknown, if there is one. XML cannot fill it, and refuses what it would lose.
	Unknown []Step
}

// Describe implements [Layout].
func (x *XMLNode) Describe() string {
	holder := ""
	if x.Holder != nil {
		holder = x.Holder.Name + " " + x.Holder.Type.Kind().String()
	}
	if x.Unknown != nil {
		holder += " unknown"
	}
	return fmt.Sprintf("%d %d %t %t %t %q %q %s", x.Value, x.Pointer, x.IsName, x.Invalid != nil, x.HasXMLName, x.Space, x.Name, holder)
}

// XML returns the layout of a node of an XML plan.
func (n *Node) XML() *XMLNode { return n.Layout.(*XMLNode) }

// ElementWriter returns the method that writes the value as an element, if any.
func (x *XMLNode) ElementWriter(addressable bool) Method {
	for _, pair := range xmlMethods {
		if x.Value.Has(pair.Encode) || addressable && x.Pointer.Has(pair.Encode) {
			return pair.Encode
		}
	}
	return NoMethod
}

// ReadsItself reports whether the type has a method that reads an element, an attribute or text.
func (x *XMLNode) ReadsItself() bool { return x.Pointer.Has(xmlReaders) }

func completeXML(p *Plan, n *Node) {
	x, t := &XMLNode{IsName: isXMLType(n.Type, "Name")}, n.Type
	n.Layout = x
	if n.Builtin == Number || n.Sealed {
		n.Builtin = Ordinary
	}
	leads := n.Kind == reflect.Pointer || n.Kind == reflect.Interface || n.Builtin == Opt
	switch {
	case n.Style.As != AsUsual: // so the plan has chosen
		x.Value, x.Pointer = n.Encode, n.Encode|n.Decode
	case !leads && !n.Sealed && !n.HasXMLFormat():
		value, pointer := t.Methods()
		x.Value, x.Pointer = value&(xmlWriters|xmlReaders), pointer&(xmlWriters|xmlReaders)
	}
	n.Encode, n.EncodeValue, n.Decode = x.ElementWriter(true), x.ElementWriter(false), p.format.choose(x.Pointer).Decode
	if onlyByAddress := x.Pointer &^ x.Value & xmlWriters; onlyByAddress != NoMethod && n.Encode == n.EncodeValue {
		n.Encode = onlyByAddress // as an attribute or as text it still depends on its address
	}

	at := behindPointer
	if n.Sealed {
		at = asSealed
	}
	switch {
	case n.Builtin == Time, x.IsName, n.EncodeValue != NoMethod && n.Decode != NoMethod:
	case n.Builtin == Opt:
		n.Elem = p.node(t.Field(0).Type, at, n.Style)
	case n.Kind == reflect.Struct:
		p.planXMLStruct(n, x)
	case n.Kind == reflect.Array:
		n.Len = t.Len()
		fallthrough
	case n.Kind == reflect.Pointer, n.Kind == reflect.Slice:
		n.bytes, n.Endless = isBytes(t), leadsToItself(t)
		n.Elem = p.node(t.Elem(), at, n.ElemStyle())
	}
}

// XMLFields returns what the keys of a struct are made from: the layout of each field,
// and after those the tag of its XMLName if that has a name.
func (n *Node) XMLFields() []*XMLField {
	fields := eachField(n, (*Field).XML)
	if x := n.XML(); x.Name != "" {
		fields = append(fields, &XMLField{Space: x.Space, Name: x.Name})
	}
	return fields
}

// HasXMLFormat reports whether n is the time, duration or bytes that a format option is for.
func (n *Node) HasXMLFormat() bool {
	return n.Style.Format != "" && (n.Builtin == Time || n.Builtin == Duration || isBytes(n.Type))
}

// MayHaveNoXML reports whether a value can be written as nothing at all: a nil one, or a slice without items.
func (n *Node) MayHaveNoXML() bool {
	isList := n.Kind == reflect.Slice && !isBytes(n.Type) && n.XML().ElementWriter(true) == NoMethod
	return isList || n.Kind == reflect.Pointer || n.Kind == reflect.Interface
}

// IsNullInXML reports whether the field is a pointer that is written as null when it is nil, since left out it would get its default.
func (f *Field) IsNullInXML() bool { return f.Default != nil && f.Node.Kind == reflect.Pointer }

func isXMLType(t Type, name string) bool { return t.Name() == name && t.PkgPath() == "encoding/xml" }

// leadsToItself reports whether t holds itself with no element in between, as type L []L does.
func leadsToItself(t Type) bool {
	leads := func(t Type) bool { return IsOpt(t) || isPointerOrList(t) }
	return leads(t) && descend(t, leads) == t
}

// isXMLText reports whether a node is one piece of text, and the same in an element as in an attribute.
func isXMLText(n *Node) bool {
	switch x := n.XML(); {
	case n.HasXMLFormat():
		return true
	case x.Pointer == NoMethod:
		return IsScalar(n.Kind) || IsPlainBytes(n.Type)
	default:
		return x.Pointer == MarshalText|UnmarshalText && x.Value.Has(MarshalText)
	}
}

// holdsXMLText reports whether a node is such text, or a pointer to it, or an Opt of it.
func holdsXMLText(n *Node) bool {
	if (n.Kind == reflect.Pointer && n.Type.Name() == "" || n.Builtin == Opt) && n.Elem != nil {
		n = n.Elem
	}
	return isXMLText(n)
}
