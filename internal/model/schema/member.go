package schema

import (
	"iter"
	"reflect"
	"slices"
	"strings"
)

// A Field is one member of a struct's encoding.
type Field struct {
	Key string
	// Aliases are former keys, which are read but never written.
	Aliases []string
	// Tagged says that a tag has given the key.
	Tagged bool
	// Path leads from the struct through embedded ones to the field itself.
	Path []Step
	Node *Node

	OmitEmpty bool
	OmitZero  bool
	// OmitEmptyOutput leaves the field out if it is written as null, "", {} or []. See [Field.ChecksOutput].
	OmitEmptyOutput bool
	// HasIsZero says that the field's own IsZero method decides OmitZero.
	HasIsZero bool
	// HasIsDefined says that the field is left out unless its IsDefined method, or
	// under HasIsZero its IsZero method, finds a value. The two options are then unset.
	HasIsDefined bool
	Quoted       bool
	// OptLacksOmitZero says that encoding/json would write the field as null when it is absent.
	OptLacksOmitZero bool
	Casing           Casing
	// ReadOnly marks a member that is never written. It is there for data that has it under a former key.
	ReadOnly bool
	// IntegerKey says that Key is a decimal integer, and is written as one.
	IntegerKey bool

	Required bool
	// Default is a bool, int64, uint64, float64 or string, or nil if there is none.
	Default any
	Layout  Layout
}

// A Step selects one declared field of a struct.
type Step struct {
	Owner Type
	Index int
	StructField
}

// Indexes returns a path as [reflect.Value.FieldByIndex] takes it.
func Indexes(path []Step) (indexes []int) {
	for _, step := range path {
		indexes = append(indexes, step.Index)
	}
	return indexes
}

// Declared returns the field's own declaration.
func (f *Field) Declared() Step { return f.Path[len(f.Path)-1] }

// Embedded returns the steps that lead to the struct which declares the field.
func (f *Field) Embedded() []Step { return f.Path[:len(f.Path)-1] }

// BehindPointer reports whether an embedded pointer leads to the field, which makes it addressable.
func (f *Field) BehindPointer() bool {
	return slices.ContainsFunc(f.Embedded(), func(step Step) bool { return isPointer(step.Type) })
}

// IsUnsettable reports whether one of those pointers is not exported, so that decoding cannot give it a target.
func (f *Field) IsUnsettable() bool {
	return slices.ContainsFunc(f.Embedded(), func(step Step) bool { return !step.Exported && isPointer(step.Type) })
}

// Tracked reports whether decoding must know that the field was absent.
func (f *Field) Tracked() bool { return f.Required || f.Default != nil }

// MayBeAbsent reports whether encoding can leave the field out.
func (f *Field) MayBeAbsent() bool {
	return f.ReadOnly || f.OmitEmpty && f.Node.Kind != reflect.Struct || f.OmitZero || f.HasIsDefined || f.Node.Builtin == Opt ||
		f.BehindPointer() && !f.Node.Rules.NullBehindNil || f.ChecksOutput()
}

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

// Keys returns the keys of the fields.
func (n *Node) Keys() []string { return eachField(n, func(f *Field) string { return f.Key }) }

// IntegerKeys says which keys are integers. It is nil if none is.
func (n *Node) IntegerKeys() []bool {
	return nilIfAllZero(eachField(n, func(f *Field) bool { return f.IntegerKey }))
}

func eachField[T any](n *Node, property func(*Field) T) []T {
	list := make([]T, len(n.Fields))
	for i := range list {
		list[i] = property(&n.Fields[i])
	}
	return list
}

func nilIfAllZero[T comparable](list []T) []T {
	if slices.ContainsFunc(list, func(v T) bool { return v != *new(T) }) {
		return list
	}
	return nil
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

// KeepsUnknown reports whether a map or a method takes the members of a struct that no field has.
func (n *Node) KeepsUnknown() bool { return n.Unknown != nil || n.Extra.Decode != NoMethod }

// SortedByKey returns a copy of a struct's node whose fields are in the order of their keys.
func (n *Node) SortedByKey() *Node {
	sorted := *n
	sorted.Fields = slices.SortedFunc(slices.Values(n.Fields), func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
	return &sorted
}

// Reserves reports whether key is that of the union for which n is a variant. The union writes that member itself.
func (n *Node) Reserves(key string) bool { return key == n.Reserved && key != "" }
