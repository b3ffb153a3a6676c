package pack

import (
	"go/types"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// This file says which types are plain data, and so get direct functions.

// isPlainData reports whether no marshal method, tag or other library's rule has a say in any value that n reaches.
func (g *emitter) isPlainData(n *schema.Node) bool {
	for part := range n.Reachable() {
		plain, known := g.plain[part]
		if !known {
			plain = g.isPlain(part)
			g.plain[part] = plain
		}
		if !plain {
			return false
		}
	}
	return true
}

// isPlain is isPlainData for a node apart from what it holds.
func (g *emitter) isPlain(n *schema.Node) bool {
	switch {
	case n.Rules.IsForeign() || n.Sealed || n.Style.Format != "" || n.Style.As != schema.AsUsual:
		return false
	case n.Builtin == schema.Time || walk.IsAny(n):
		return true
	case n.Encode != schema.NoMethod || n.Builtin != schema.Ordinary && n.Builtin != schema.Opt || n.Unsupported() || g.WhyEngine(n) != "":
		return false
	case n.Builtin == schema.Opt:
		return true
	case n.WritesBytes():
		return !emit.IsNamed(n.Elem)
	case n.Kind == reflect.Struct:
		return g.isPlainStruct(n)
	case n.Kind == reflect.Map:
		return n.Key != nil && schema.IsScalar(n.Key.Kind) && staysOnStack(n.Elem)
	}
	return schema.IsScalar(n.Kind) || n.Kind == reflect.Pointer || n.Kind == reflect.Slice || n.Kind == reflect.Array
}

func (g *emitter) isPlainStruct(n *schema.Node) bool {
	const maxFields = 255 // since a count of members is kept in a byte
	if n.Unknown != nil || n.Packed().Unwritable != "" || len(n.Fields) > maxFields {
		return false
	}
	for f := range n.Members() {
		if f.Quoted || g.Access(n, f).Unchecked || n.ToArray && f.BehindPointer() {
			return false
		}
	}
	return true
}

// staysOnStack reports whether a loop's copy of a map's value is small, and is given to nothing that makes it escape.
func staysOnStack(n *schema.Node) bool {
	const largest = 512
	return types.SizesFor("gc", "amd64").Sizeof(typeinfo.Go(n.Type)) <= largest && !testsForZero(n)
}

// reaches reports whether a value of node n may lead to one of type t.
func reaches(n *schema.Node, t schema.Type) bool {
	for part := range n.Reachable() {
		if types.Identical(typeinfo.Go(part.Type), typeinfo.Go(t)) {
			return true
		}
	}
	return false
}

// testsForZero reports whether a value has, in its own memory, a field with omitzero. That test may take its address.
func testsForZero(n *schema.Node) bool {
	if n.Kind == reflect.Array || n.Builtin == schema.Opt {
		return testsForZero(n.Elem)
	}
	for f := range n.Members() {
		if !f.BehindPointer() && (f.OmitZero || testsForZero(f.Node)) {
			return true
		}
	}
	return false
}
