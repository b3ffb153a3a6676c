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
	// Rules, which are never nil, and Switches are those of the plan's dialect.
	Rules    *Rules
	Switches Switches
	OnNull   OnNull

	// Encode is the method that writes an addressable value, EncodeValue the
	// one that writes any other, and Decode the one that reads.
	// NoMethod means that the value is handled by its kind.
	Encode, EncodeValue, Decode Method

	// Sealed marks an embedded struct of unexported type, or a pointer to one,
	// that a tag has named. Reflection can neither call its methods nor set it.
	Sealed bool
	// Endless marks a pointer that leads only to further pointers and Opts: type P *P.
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
	// Opaque marks a struct whose data a packed format cannot reach.
	Opaque bool
	// HasFormer says that the first release gave the type another form, which is still read. See [Forms].
	HasFormer bool
	// KilnPromotion is the way to the MarshalKiln that writes a struct, or a pointer to one, in JSON, if that is promoted.
	KilnPromotion []PromotionStep
	Layout        Layout

	// Delegated, unless it is empty, says why encoding/json/v2 itself handles the value, where no method does.
	// That package refuses many such values.
	Delegated string
	// Declined is the plan of a type without its methods, where one of those may decline with errors.ErrUnsupported.
	Declined *Node
	// KilnTag names, in that format, a tag of a struct that encoding/json/v2 would not follow.
	KilnTag string

	// The rest is for other libraries' rules.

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
	Error              // the interface error, in a binary format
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

// HoldsTime reports whether n is a pointer to a time, or an Opt of one, in its standard form.
func (n *Node) HoldsTime() bool {
	return (n.Kind == reflect.Pointer || n.Builtin == Opt) && n.Elem.Builtin == Time && n.Style.Format == ""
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
	return n.hasInline((*Node).DependsOnAddress)
}

// HoldsUnmarshaler reports whether decoding shows part of the value's own memory
// to a user's method. The method may keep that address, as a type with an
// inline buffer does, so such a value must not be decoded in reused space.
func (n *Node) HoldsUnmarshaler() bool {
	switch {
	case n.Decode != NoMethod || n.Extra.Decode != NoMethod || n.HasFormer:
		return n.Builtin != Time
	case n.Kind == reflect.Array || n.Builtin == Opt:
		return n.Elem.HoldsUnmarshaler()
	}
	return n.hasInline((*Node).HoldsUnmarshaler)
}

// hasInline reports whether one of the fields that lie in a struct's own memory passes a test.
func (n *Node) hasInline(test func(*Node) bool) bool {
	return slices.ContainsFunc(n.Fields, func(f Field) bool { return !f.BehindPointer() && test(f.Node) })
}

// WritesBytes reports whether a slice or array is written as a byte string, not element by element.
func (n *Node) WritesBytes() bool {
	return n.ReadsBytes() && n.Elem.Encode == NoMethod && (!n.Rules.OnlyPlainBytes || n.Elem.Type.PkgPath() == "" || n.Style.Format != "")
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
		return !n.Rules.AllKinds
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
