package schema

import (
	"iter"
	"reflect"
	"slices"
)

// A Node is the plan of one type. Nodes form a graph with cycles, and never change once built.
type Node struct {
	Type    Type
	Kind    reflect.Kind
	Builtin Builtin
	Style   Style
	// Layer and Switches are those of the plan's dialect.
	Layer    Layer
	Switches Switches
	OnNull   OnNull

	// Encode is the method that writes an addressable value, EncodeValue the
	// one that writes any other, and Decode the one that reads.
	// NoMethod means that the value is handled by its kind.
	Encode, EncodeValue, Decode Method

	// Sealed marks an embedded struct of unexported type, or a pointer to one,
	// that a tag has named. Reflection can neither call its methods nor set it.
	Sealed bool
	// Endless marks a pointer that leads only to further pointers: type P *P.
	Endless bool

	// Extensible marks a type that Options.Extensions may take over.
	Extensible bool

	// What follows is missing where methods always take over.
	Elem                 *Node
	Len                  int
	EncodeKey, DecodeKey KeyForm
	KeyDecoder           Method // reads a key of the form TextKey
	Key                  *Node  // where a key is a value like any other, as in a packed format
	Fields               []Field
	// Unknown is the map that keeps the members which no field takes.
	Unknown *Field
	// Reserved is a key that Unknown must not write, in the copy of a node that serves as a union's variant.
	Reserved string
	ToArray  bool
	// Opaque marks a struct that has data, none of which a packed format can see.
	Opaque bool
	Layout Layout

	// The rest is for other libraries' layers.

	// Extra are the methods that write and read the members of a struct which no field has.
	Extra MethodPair
	// OmitsEmptyExtra says that omitempty holds for those members too.
	OmitsEmptyExtra bool
	// Renewed are the embedded pointers that get a new target whenever the struct is decoded.
	Renewed []Step
	// KeyKind is Int64, Uint64 or Float64 for a struct whose keys are numbers.
	KeyKind reflect.Kind
	// NeverArray marks a struct that no option turns into an array.
	NeverArray bool
	// MapBySlice marks a slice or array of alternating keys and values, which is written as a map.
	MapBySlice bool

	bytes    bool
	problems []Problem
	// contested has the keys that are left out because no field wins them.
	contested []string
}

// A Layout is what one format alone knows about a node or a field. It is nil in most formats.
type Layout interface {
	// Describe spells all of it for the fingerprint, alike in both front ends and in every release.
	Describe() string
}

// Builtin marks the standard types that formats treat specially.
type Builtin uint8

const (
	Ordinary   Builtin = iota
	Time               // time.Time
	Number             // encoding/json.Number
	Opt                // kiln.Opt, whose Elem is its value
	Duration           // time.Duration, where a Style has a Format
	Raw                // the format's own RawMessage
	Special            // big.Int, and the types that stand for a packed format's own kinds of value
	NumberText         // encoding/json.Number, where it is written as a string
)

// KeyForm says how a map's keys are written or read.
type KeyForm uint8

const (
	UnsupportedKey KeyForm = iota
	StringKey
	SignedKey
	UnsignedKey
	TextKey
)

// A Field is one member of a struct's encoding.
type Field struct {
	Key string
	// Path leads from the struct through embedded ones to the field itself.
	Path []Step
	Node *Node

	OmitEmpty bool
	OmitZero  bool
	// HasIsZero says that the field's own IsZero method decides OmitZero.
	HasIsZero bool
	// HasIsDefined says that the field is left out unless its IsDefined method, or
	// under HasIsZero its IsZero method, finds a value. The two options are then unset.
	HasIsDefined bool
	// OmitHollow widens OmitZero to what has no length, and to pointers and interfaces that lead to either.
	OmitHollow bool
	Quoted     bool
	// OptLacksOmitZero says that encoding/json would write the field as null when it is absent.
	OptLacksOmitZero bool
	// IntegerKey says that Key is a decimal integer, and is written as one.
	IntegerKey bool

	Required bool
	// Default is a bool, int64, uint64, float64 or string, or nil if there is none.
	Default any
	Layout  Layout
}

// Tracked reports whether decoding must know that the field was absent.
func (f *Field) Tracked() bool { return f.Required || f.Default != nil }

// HoldsTime reports whether n is a pointer to a time, or an Opt of one, in its standard form.
func (n *Node) HoldsTime() bool {
	return (n.Kind == reflect.Pointer || n.Builtin == Opt) && n.Elem.Builtin == Time && n.Style.Format == ""
}

// Keys returns the keys of the fields.
func (n *Node) Keys() []string {
	keys := make([]string, len(n.Fields))
	for i := range keys {
		keys[i] = n.Fields[i].Key
	}
	return keys
}

// IntegerKeys says which keys are integers. It is nil if none is.
func (n *Node) IntegerKeys() []bool {
	integers := make([]bool, len(n.Fields))
	for i := range integers {
		integers[i] = n.Fields[i].IntegerKey
	}
	if !slices.Contains(integers, true) {
		return nil
	}
	return integers
}

// Tracked returns the fields whose absence decoding must know of, the required ones first.
func (n *Node) Tracked() []*Field {
	var required, defaulted []*Field
	for i := range n.Fields {
		if f := &n.Fields[i]; f.Required {
			required = append(required, f)
		} else if f.Default != nil {
			defaulted = append(defaulted, f)
		}
	}
	return append(required, defaulted...)
}

// MayBeAbsent reports whether encoding can leave the field out.
func (f *Field) MayBeAbsent() bool {
	return f.OmitEmpty && f.Node.Kind != reflect.Struct || f.OmitZero || f.HasIsDefined || f.Node.Builtin == Opt ||
		f.BehindPointer() && !f.Node.Rules().NullBehindNil
}

// KeepsUnknown reports whether a map or a method takes the members of a struct that no field has.
func (n *Node) KeepsUnknown() bool { return n.Unknown != nil || n.Extra.Decode != NoMethod }

// Members yields the fields, and then the map of unknown members if there is one.
func (n *Node) Members() iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for i := range n.Fields {
			if !yield(&n.Fields[i]) {
				return
			}
		}
		if n.Unknown != nil {
			yield(n.Unknown)
		}
	}
}

// A Step selects one declared field of a struct.
type Step struct {
	Owner Type
	Index int
	StructField
}

// Declared returns the field's own declaration.
func (f *Field) Declared() Step { return f.Path[len(f.Path)-1] }

// Embedded returns the steps that lead to the struct which declares the field.
func (f *Field) Embedded() []Step { return f.Path[:len(f.Path)-1] }

// BehindPointer reports whether an embedded pointer leads to the field, which makes it addressable.
func (f *Field) BehindPointer() bool {
	for _, step := range f.Embedded() {
		if step.Type.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// Encoder returns the method that writes the value, if any.
func (n *Node) Encoder(addressable bool) Method {
	if addressable {
		return n.Encode
	}
	return n.EncodeValue
}

// Target returns what a pointer points to, and any other node itself.
func (n *Node) Target() *Node {
	if n.Kind == reflect.Pointer {
		return n.Elem
	}
	return n
}

// DependsOnAddress reports whether a value can encode differently when it is
// not addressable, which is when a method with a pointer receiver is out of reach.
func (n *Node) DependsOnAddress() bool {
	switch {
	case n.Encode != NoMethod:
		return n.Encode != n.EncodeValue
	case n.Kind == reflect.Array:
		return n.Elem.DependsOnAddress()
	}
	for i := range n.Fields {
		if f := &n.Fields[i]; !f.BehindPointer() && f.Node.DependsOnAddress() {
			return true
		}
	}
	return false
}

// HoldsUnmarshaler reports whether decoding shows part of the value's own memory
// to a user's method. The method may keep that address, as a type with an
// inline buffer does, so such a value must not be decoded in reused space.
func (n *Node) HoldsUnmarshaler() bool {
	switch {
	case n.Decode != NoMethod || n.Extra.Decode != NoMethod:
		return n.Builtin != Time
	case n.Kind == reflect.Array || n.Builtin == Opt:
		return n.Elem.HoldsUnmarshaler()
	}
	for i := range n.Fields {
		if f := &n.Fields[i]; !f.BehindPointer() && f.Node.HoldsUnmarshaler() {
			return true
		}
	}
	return false
}

// WritesBytes reports whether a slice or array is written as a byte string, not element by element.
func (n *Node) WritesBytes() bool {
	return n.ReadsBytes() && n.Elem.Encode == NoMethod && (!n.Rules().onlyPlainBytes || n.Elem.Type.PkgPath() == "" || n.Style.Format != "")
}

// ReadsBytes reports whether a slice or array accepts a byte string as well as an array.
func (n *Node) ReadsBytes() bool { return n.bytes }

// Unsupported reports whether the type itself can be neither written nor read.
func (n *Node) Unsupported() bool {
	if l, ok := n.Layout.(interface{ Unsupported() bool }); ok { // the format has rules of its own
		return l.Unsupported()
	}
	if n.Encode != NoMethod || n.Decode != NoMethod {
		return false
	}
	switch n.Kind {
	case reflect.Map:
		return n.Key == nil && n.EncodeKey == UnsupportedKey && n.DecodeKey == UnsupportedKey
	case reflect.Struct:
		return n.Opaque
	case reflect.Slice, reflect.Array, reflect.Pointer, reflect.Interface:
		return false
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128:
		return !n.Rules().allKinds
	}
	return !IsScalar(n.Kind)
}

// Reachable yields n and every node that it leads to, once each.
func (n *Node) Reachable() iter.Seq[*Node] { return n.ReachableExcept(nil) }

// ReachableExcept is Reachable without the way through some fields, named as by [Step.ID].
func (n *Node) ReachableExcept(fields []string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		queue, seen := []*Node{n}, map[*Node]bool{n: true}
		add := func(next *Node) {
			if next != nil && !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
		for i := 0; i < len(queue) && yield(queue[i]); i++ {
			add(queue[i].Elem)
			add(queue[i].Key)
			for f := range queue[i].Members() {
				if len(fields) == 0 || !slices.Contains(fields, f.Declared().ID()) {
					add(f.Node)
				}
			}
		}
	}
}

// OwnProblems returns the mistakes in the tags of n's own fields.
func (n *Node) OwnProblems() []Problem { return n.problems }

// Problems returns the mistakes in the tags of all that n reaches.
func (n *Node) Problems() []Problem {
	var list []Problem
	for reached := range n.Reachable() {
		list = append(list, reached.problems...)
	}
	return list
}
