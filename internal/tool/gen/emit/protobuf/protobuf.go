// Package protobuf writes the generated code for Protocol Buffers, which calls package rt/protobuf.
// Each message has a function that writes its fields, last to first, and one that reads them.
package protobuf

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// Backend describes the emitter.
var Backend = &emit.Backend{
	Family:    "protobuf",
	Locals:    []string{"e", "d", "i", "v", "m", "n", "x", "end", "stop", "start", "written", "mark", "tag", "seen", "key", "value"},
	WhyEngine: whyForeign,
	New:       func(u *emit.Unit) emit.Emitter { return &emitter{u, map[*schema.Node]string{}} },
}

func whyForeign(n *schema.Node) string {
	switch m := n.Proto(); {
	case m == nil || !m.IsForeign():
		return ""
	case m.Origin == schema.ProtoSelf:
		return n.Type.String() + " writes and reads itself, since " + m.Why
	default:
		return n.Type.String() + " goes to protobuf-go, since " + m.Why
	}
}

type emitter struct {
	*emit.Unit
	reasons map[*schema.Node]string // those of whyNot
}

func (g *emitter) Select(r emit.Root) (emit.Root, bool) {
	if r.Node.Proto() == nil {
		g.WarnOfFlaw(r, &schema.Flaw{Type: r.Node.Type, Reason: "it is no message, which is a struct whose fields have numbers"}, "cannot be used with")
		return r, false
	}
	return r, g.Unless(r, g.whyNot(r.Node))
}

func (g *emitter) Functions(n *schema.Node) []string {
	return g.Directions(n, func(n *schema.Node, _ bool) string { return g.encoder(n) }, g.decoder)
}

// whyNot returns why a message is left to the engine, or "". It is generated whole or not at all.
func (g *emitter) whyNot(n *schema.Node) string {
	why, known := g.reasons[n]
	if known {
		return why
	}
	why = g.WhyEngine(n)
	for f := range n.Members() {
		why = cmp.Or(why, g.WhyUnstable(f), g.whyNotField(f))
	}
	if unknown := unknownField(n); unknown != nil {
		why = cmp.Or(why, g.WhyUnreachable(n, unknown), whyNotInPlace(unknown))
	}
	if why == "" && n.Proto().Extendable {
		g.Notef(emit.Position(n.Fields[0].Declared(), g.Roots[0].Pos), emit.Fallback,
			"type %v has extension ranges, so protobuf-go reads its extensions, and writes each message that has one", n.Type)
	}
	g.reasons[n] = why
	return why
}

func (g *emitter) whyNotField(f *schema.Field) string {
	switch layout := f.Proto(); {
	case layout.Shape == schema.ProtoInlineUnion:
		return emit.Describe(f) + " is a union, whose variants are known only at run time"
	case layout.Shape == schema.ProtoOneof:
		return cmp.Or(g.WhyUnnameable(wrapperOf(layout)), g.WhyUnnameable(f.Node))
	case layout.Shape > schema.ProtoAlways:
		return cmp.Or(whyNotInPlace(f), g.WhyUnnameable(f.Node), g.WhyUnnameable(layout.Value.Node), g.whyUnnameableKey(f.Node))
	}
	return whyNotInPlace(f)
}

func (g *emitter) whyUnnameableKey(n *schema.Node) string {
	if n.Key == nil {
		return ""
	}
	return g.WhyUnnameable(n.Key)
}

func whyNotInPlace(f *schema.Field) string {
	if f.BehindPointer() {
		return emit.Describe(f) + " lies behind an embedded pointer"
	}
	return ""
}

// unknownField returns the field in which a plain struct keeps unknown ones, or nil.
func unknownField(n *schema.Node) *schema.Field {
	if m := n.Proto(); m.Origin == schema.ProtoPlain && m.Unknown != nil {
		return &schema.Field{Path: m.Unknown, Node: leafNode(m.Unknown[len(m.Unknown)-1].Type)}
	}
	return nil
}

// leafNode stands for a type that is only to be spelt, or to have a slot.
func leafNode(t schema.Type) *schema.Node {
	return &schema.Node{Type: t, Kind: reflect.Bool, Rules: schema.Standard}
}

func wrapperOf(f *schema.ProtoField) *schema.Node { return leafNode(f.Wrapper.Owner) }

// isGenerated reports whether a message that a field holds has functions in this file, and notes why if not.
func (g *emitter) isGenerated(n *schema.Node) bool {
	why := g.whyNot(n)
	if why != "" && g.WhyEngine(n) == "" { // the field that holds it has noted the other reasons
		g.Notef(emit.Position(n.Fields[0].Declared(), g.Roots[0].Pos), emit.Fallback, "type %v is left to the engine: %s", n.Type, why)
	}
	return why == ""
}

// slot returns the address of the slot of a type.
func (g *emitter) slot(t schema.Type) string {
	return "&" + g.Declare("Slot", leafNode(t), func(c *emit.Code, name string) { c.Line("var %s %s", name, g.Runtime("Slot")) })
}

// entryRole tells apart the functions for maps of one Go type whose tags differ.
func entryRole(verb string, f *schema.ProtoField) string {
	name := func(k schema.ProtoKind) string { return emit.Title(strings.TrimPrefix(k.String(), "google.protobuf.")) }
	role := verb + name(f.Key.Kind) + name(f.Value.Kind) + "Entry"
	if f.Value.Generated {
		role = verb + "Generated" + role[len(verb):]
	}
	return role + "Of"
}

var wireTypeNames = map[schema.WireType]string{
	schema.WireVarint: "Varint", schema.WireFixed64: "Fixed64", schema.WireBytes: "Bytes", schema.WireStartGroup: "Group", schema.WireFixed32: "Fixed32",
}

// tag spells the tag of a field.
func (g *emitter) tag(number int32, t schema.WireType) string {
	return fmt.Sprintf("%d<<3 | %s", number, g.Runtime(wireTypeNames[t]))
}

// isVarint reports whether a kind is an integer that is written as it is.
func isVarint(k schema.ProtoKind) bool { return schema.ProtoInt32 <= k && k <= schema.ProtoUint64 }

func isFloat(k schema.ProtoKind) bool { return k == schema.ProtoFloat || k == schema.ProtoDouble }
