package pack

import (
	"fmt"
	"reflect"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/emit/walk"
)

// ReadyKeys counts one more than the fields, which is the head of a struct that has them all.
func (g *emitter) ReadyKeys(n *schema.Node) int { return len(n.Fields) + 1 }

// EncodeStruct ignores addressable: in the binary formats a method counts whatever its receiver.
func (g *emitter) EncodeStruct(c *emit.Code, n *schema.Node, _ bool) {
	p := g.countMembers(c, n)
	present, unknown := "nil", "0"
	if p.sparse {
		present = "present[:]"
	}
	if n.Unknown != nil {
		a := g.Access(n, n.Unknown)
		c.Line("unknown := 0")
		c.If(a.Reachable(), func() { c.Line("unknown = len(%s)", a.Value) })
		unknown = "unknown"
	}
	g.OpenStruct(c, n, p.open("e.Key(i, k)"), emit.Call("e.BeginStruct", "i", "k", g.Keys(n), present, unknown))
	g.encodeMembers(c, n, p)
	c.Line("return e.End(i)")
}

func (g *emitter) EncodeElement(c *emit.Code, n *schema.Node, _ bool) {
	p := g.countMembers(c, n)
	c.Line("i = %s", p.open("e.Room(i)"))
	g.encodeMembers(c, n, p)
	c.Line("i = e.End(i)")
}

// A presence says which members a struct has.
type presence struct {
	flags  [][]string // by field: its element of the array present, or nothing if it is always there
	sparse bool       // whether any field has one
}

// countMembers decides which fields to write before any is written, since their number comes first.
func (g *emitter) countMembers(c *emit.Code, n *schema.Node) presence {
	p := presence{flags: make([][]string, len(n.Fields))}
	var optional [][]string
	for index := range n.Fields {
		f := &n.Fields[index]
		if conditions := g.Conditions(f, g.Access(n, f)); len(conditions) > 0 {
			p.flags[index] = []string{fmt.Sprintf("present[%d]", len(optional))}
			optional = append(optional, conditions)
		}
	}
	if len(optional) == 0 {
		return p
	}
	p.sparse = true
	c.Line("var present [%d]bool", len(optional))
	mark := "present[%d] = true"
	if n.Unknown == nil { // or else BeginStruct counts
		c.Line("count := %d", len(n.Fields)-len(optional))
		mark = "present[%d], count = true, count+1"
	}
	for at, conditions := range optional {
		c.If(conditions, func() { c.Line(mark, at) })
	}
	return p
}

// open returns the call that opens a struct whose keys are ready.
func (p presence) open(position string) string {
	if p.sparse {
		return emit.Call("e.OpenSparse", position, "count")
	}
	return emit.Call("e.Open", position, emit.Key(len(p.flags)))
}

func (g *emitter) encodeMembers(c *emit.Code, n *schema.Node, p presence) {
	run := g.NewRun(c)
	for index, flags := range p.flags {
		m := g.Member(n, index, true)
		c.If(flags, func() {
			// In an array every field is present, even a nil pointer or one behind it.
			if written := append(m.Reachable(), g.notEmptyInArray(m)...); len(written) > 0 {
				g.EncodeMemberOrNull(c, m, written)
				run.End()
			} else {
				run.Encode(m, flags == nil, false)
			}
		})
	}
	g.EncodeUnknown(c, n, "unknown")
}

// notEmptyInArray returns the conditions for writing a field as it is, where go-codec has nil for an empty one in an array.
func (g *emitter) notEmptyInArray(m walk.Member) []string {
	kind := m.Node.Kind
	emptyIsNotNil := kind == reflect.Struct || kind == reflect.Array || (kind == reflect.Slice || kind == reflect.Map) && g.OmitsAsCodecgen(m.Field)
	if m.Node.Rules.NullBehindNil && m.OmitZero && emptyIsNotNil {
		return []string{g.NotZero(m.Field, m.Access)}
	}
	return nil
}

func (g *emitter) EncodeMap(x emit.Value) string {
	n := x.Node
	return emit.Call(g.Runtime("EncodeMap"), "e", "i", x.Key, x.Value, g.Slot(n), g.Encoder(n.Key, false), g.Encoder(n.Elem, false))
}

func (g *emitter) EncodeBytes(x emit.Value) string { return x.Write("ByteString", x.Address) }

func (g *emitter) EncodeTarget(holder *schema.Node, x emit.Value) string {
	if holder.HoldsTime() {
		return x.Write("HeldTime", x.Address)
	}
	return ""
}

func (g *emitter) EncodeLeaf(x emit.Value) string {
	switch n := x.Node; {
	case n.Kind == reflect.Interface, n.Builtin == schema.Time && (n.Style.Format != "" || !n.Sealed): // as in any format
	case n.IsJSONValue():
		return x.Write("JSON", x.Address)
	case n.Builtin == schema.Special && n.Encoder(x.Addressable) == schema.NoMethod:
		return x.Write("Special", x.Address)
	}
	return ""
}

func (g *emitter) IsOwnScalar(*schema.Node) bool { return false }
