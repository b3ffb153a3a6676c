//go:build go1.27 && goexperiment.jsonv2

package jsonv2

import (
	"cmp"
	std "encoding/json/v2"
	"reflect"

	core "github.com/kiln/kiln/internal/core/engine"
	"github.com/kiln/kiln/internal/core/limit"
	"github.com/kiln/kiln/internal/format/json/engine"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file finds the features of Kiln's in a value, to which the standard package would give another meaning.

// notes say what a type reaches, short of what its interfaces will hold.
type notes struct {
	feature      string // names one, if there is any
	hasStruct    bool
	hasInterface bool
	// hasUnsettable says that decoding may need a pointer which only the program can set.
	hasUnsettable bool
	largest       int64 // the size of the largest part
}

func notesOf(t *engine.Type) *notes { return t.Notes.(*notes) }

func annotate(root *schema.Node) any {
	all := new(notes)
	all.feature = findFeature(root, map[*schema.Node]bool{})
	for n := range root.Reachable() {
		all.hasStruct = all.hasStruct || len(n.Fields) > 0
		all.hasInterface = all.hasInterface || n.Kind == reflect.Interface
		all.largest = max(all.largest, int64(schema.ReflectType(n.Type).Size()))
		for f := range n.Members() {
			for _, step := range f.Path {
				all.hasUnsettable = all.hasUnsettable || !step.Exported && step.Type.Kind() == reflect.Pointer
			}
		}
	}
	return all
}

// findFeature also looks behind the methods that may decline.
func findFeature(root *schema.Node, seen map[*schema.Node]bool) (feature string) {
	for n := range root.Reachable() {
		feature = cmp.Or(feature, featureOf(n))
		if n.Declined != nil && !seen[n] {
			seen[n] = true
			feature = cmp.Or(feature, findFeature(n.Declined, seen))
		}
	}
	return feature
}

func featureOf(n *schema.Node) string {
	switch {
	case n.KilnTag != "":
		return n.KilnTag
	case n.Builtin == schema.Opt:
		return "the type " + schema.ReflectType(n.Type).String()
	case n.Encode == schema.MarshalKiln || n.Decode == schema.UnmarshalKiln:
		return "the Kiln methods of " + n.Type.String()
	case n.Kind == reflect.Interface && core.IsUnion(n):
		return "the union " + n.Type.String()
	case n.Endless:
		return "the endless pointer " + n.Type.String()
	case hasBypassedMethod(n.Type):
		return "the rule that bypasses the generated MarshalJSON and UnmarshalJSON of " + n.Type.String()
	}
	return ""
}

// hasBypassedMethod reports whether t has a method that the standard package would call, and that the plan leaves out.
func hasBypassedMethod(t schema.Type) bool {
	_, planned := t.Methods()
	pointer := reflect.PointerTo(schema.ReflectType(t))
	return !planned.Has(schema.MarshalJSON) && pointer.Implements(reflect.TypeFor[std.Marshaler]()) ||
		!planned.Has(schema.UnmarshalJSON) && pointer.Implements(reflect.TypeFor[std.Unmarshaler]())
}

// featureIn names a feature that v uses, or returns "".
func (s *standard) featureIn(v any) string {
	search := search{standard: s}
	search.visit(reflect.ValueOf(v), 0)
	return search.found
}

// A search goes through a value, as far as its type leaves room for more than the notes say.
type search struct {
	*standard
	found string
	done  bool
}

func (s *search) visit(v reflect.Value, depth int) {
	if !v.IsValid() || s.done {
		return
	}
	t := s.engine.Type(v.Type())
	known := notesOf(t)
	s.found = known.feature
	if s.found == "" && s.hasDialect && known.hasStruct {
		s.found = "the Dialect"
	}
	// A value that is so deep has a cycle, and no call goes that far into it.
	s.done = s.found != "" || depth > limit.MaxDepth
	if known.hasInterface && !s.done {
		s.visitParts(t.Node, v, depth+1)
	}
}

func (s *search) visitParts(n *schema.Node, v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		s.visit(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		for index := 0; index < v.Len() && !s.done; index++ {
			s.visit(v.Index(index), depth)
		}
	case reflect.Map:
		for entries := v.MapRange(); !s.done && entries.Next(); {
			s.visit(entries.Value(), depth)
		}
	case reflect.Struct:
		for f := range n.Members() {
			s.visit(fieldOf(v, f), depth)
		}
	}
}

// fieldOf returns the zero Value for a field behind a nil pointer.
func fieldOf(v reflect.Value, f *schema.Field) reflect.Value {
	for _, step := range f.Path {
		if v = reflect.Indirect(v); !v.IsValid() {
			break
		}
		v = v.Field(step.Index)
	}
	return v
}
