package walk

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// The ways in which a statement can hand on the position after a value.
const (
	assign   = "i = "
	returned = "return "
)

// Encoder returns the function that writes a node. A value that is not
// addressable has a second one only if that makes a difference.
func (w *Walker) Encoder(n *schema.Node, addressable bool) string {
	self := emit.Value{Node: n, Operand: emit.Self, Key: "k", Addressable: addressable || !n.DependsOnAddress()}
	role := "Encode"
	if !self.Addressable {
		role = "EncodeCopyOf"
	}
	return w.Declare(role, n, func(c *emit.Code, name string) {
		c.Line("func %s(e *%s, i int, k *%s, v *%s) int {", name, w.Runtime("Encoder"), w.Runtime("Key"), w.Spell(n))
		w.checkDialect(c, n, "e.Reflect(i, k, v, true)")
		w.checkExtension(c, n, "e", "i, k, v")
		switch whole := w.encodeWhole(self); {
		case whole != "":
			c.Line("return %s", whole)
		case !w.encodesParts(self):
			w.encodeInPlace(c, returned, self, false)
		case n.Kind == reflect.Struct:
			w.family.EncodeStruct(c, n, self.Addressable)
		case n.Kind == reflect.Map:
			c.Line("return %s", w.family.EncodeMap(self))
		default:
			w.encodeElements(c, self)
		}
		c.Line("}")
	})
}

// encodesParts reports whether a value is written by its fields, elements or entries.
func (w *Walker) encodesParts(x emit.Value) bool {
	n := x.Node
	badKeys := n.Kind == reflect.Map && n.Key == nil && n.EncodeKey == schema.UnsupportedKey
	return n.Encoder(x.Addressable) == schema.NoMethod && w.isComposite(n) && !writesAsBytes(n) && !badKeys
}

func writesAsBytes(n *schema.Node) bool {
	return n.WritesBytes() || n.ReadsBytes() && n.Style.Format != ""
}

// encodeWhole returns the call that writes a slice or an array of a common element type at once, or "".
func (w *Walker) encodeWhole(x emit.Value) string {
	n := x.Node
	if n.Kind != reflect.Slice && n.Kind != reflect.Array || !w.encodesParts(x) || n.Elem.Type.PkgPath() != "" || w.family.IsOwnScalar(n.Elem) {
		return ""
	}
	elements := x.Value
	if n.Kind == reflect.Array {
		elements = x.Primary() + "[:]"
	}
	if method := emit.Title(n.Elem.Kind.String()) + "s"; slices.Contains(w.primitives.SliceWriters, method) {
		return x.Write(method, elements)
	}
	switch n.Elem.Kind {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		return emit.Call(w.Runtime("EncodeIntegers"), "e", "i", x.Key, elements)
	}
	return ""
}

func (w *Walker) encodeElements(c *emit.Code, self emit.Value) {
	elements, isNil, addressable := "v", "false", self.Addressable // a pointer to an array is ranged over without a copy
	if self.Node.Kind == reflect.Slice {
		elements, isNil, addressable = "*v", "*v == nil", true
	}
	element := emit.Value{Node: self.Node.Elem, Operand: emit.Variable(elements).Index("n"), Key: "&" + w.Runtime("NoKey"), Addressable: addressable}
	c.Line("i, ok := e.BeginArray(i, k, len(*v), %s)\nif !ok {\nreturn i\n}", isNil)
	w.encodeStructsInLoop(c, element, elements)
	c.Line("for n := range %s {", elements)
	w.encodeValue(c, assign, element, false)
	c.Line("}\nreturn e.%s(i)", w.primitives.EndArray)
}

// maxFieldsInLoop is the most fields that a struct may have to be written without a call for each element of an array.
const maxFieldsInLoop = 4

// encodeStructsInLoop writes the elements of an array at once, if those are
// small structs that need nothing unusual. The general loop must follow.
func (w *Walker) encodeStructsInLoop(c *emit.Code, element emit.Value, elements string) {
	n := element.Node
	if n.Kind != reflect.Struct || !w.encodesParts(element) || n.Rules.IsForeign() || n.Unknown != nil || len(n.Fields) == 0 || len(n.Fields) > maxFieldsInLoop {
		return
	}
	usual := fmt.Sprintf("len(keys) >= %d", w.family.ReadyKeys(n))
	if n.Extensible {
		usual += " && !e.HasExtensions()"
	}
	c.Line("if keys := e.Usual(%s); %s {", w.Keys(n), usual)
	c.Line("for n := range %s {\nv := %s", elements, element.Address)
	w.family.EncodeElement(c, n, element.Addressable)
	c.Line("}\nreturn e.%s(i)\n}", w.primitives.EndArray)
}

// OpenStruct starts a struct's encoder, and declares keys. The call open is inlined, and serves if the
// Encoder is ready for the struct. The call begin serves always, and returns too few keys if it has failed.
func (w *Walker) OpenStruct(c *emit.Code, n *schema.Node, open, begin string) {
	if n.Unknown != nil || len(n.Fields) == 0 {
		c.Line("i, keys := %s", begin)
	} else {
		c.Line("keys := e.Ready(i, k, %s)", w.Keys(n))
		c.Line("if len(keys) >= %d {\ni = %s\n} else {\ni, keys = %s\n}", w.family.ReadyKeys(n), open, begin)
	}
	// The number of keys is checked once, which spares the compiler a check for each.
	if len(n.Fields) == 0 {
		c.Line("if keys == nil {\nreturn i\n}")
	} else {
		c.Line("if len(keys) < %d {\nreturn i\n}", len(n.Fields))
	}
}

// A Member is a field of the struct v that is being written.
type Member struct {
	*schema.Field
	emit.Access
	Index       int
	Addressable bool
}

// Member returns a struct's field.
func (w *Walker) Member(n *schema.Node, index int, addressable bool) Member {
	f := &n.Fields[index]
	return Member{f, w.Access(n, f), index, addressable || f.BehindPointer()}
}

// EncodeMember writes a key and a value by primitives that check for room. notNil says that a pointer has been tested.
func (w *Walker) EncodeMember(c *emit.Code, m Member, notNil bool) {
	x := emit.Value{Node: m.Node, Operand: m.Operand, Key: emit.Key(m.Index), Addressable: m.Addressable}
	quoted := func(x emit.Value) { c.Line("i = %s", x.Write("Quoted", x.Address)) }
	switch {
	case m.Unchecked:
		c.Line("i = %s", x.WriteByEngine())
	case !m.Quoted || m.Node.Encoder(m.Addressable) != schema.NoMethod:
		w.encodeValue(c, assign, x, notNil)
	case m.Node.Kind == reflect.Pointer:
		w.unlessNil(c, assign, x, notNil, quoted)
	default:
		quoted(x)
	}
}

// EncodeMemberOrNull writes a member under some conditions, and else null in its place.
func (w *Walker) EncodeMemberOrNull(c *emit.Code, m Member, conditions []string) {
	c.Line("if %s {", emit.And(conditions))
	w.EncodeMember(c, m, false)
	c.Line("} else {\ni = e.Null(i, %s)\n}", emit.Key(m.Index))
}

// EncodeUnknown writes a struct's map of unknown members, if it has one. The family's own arguments follow the map.
func (w *Walker) EncodeUnknown(c *emit.Code, n *schema.Node, own ...string) {
	if n.Unknown == nil {
		return
	}
	a, m := w.Access(n, n.Unknown), n.Unknown.Node
	arguments := slices.Concat([]string{"e", "i", w.Keys(n), a.Value}, own, []string{w.Slot(m), w.Encoder(m.Elem, false)})
	c.If(a.Reachable(), func() { c.Line("i = %s", emit.Call(w.Runtime("EncodeUnknown"), arguments...)) })
}

// encodeValue writes the statements for one value. Each path through them ends in lead and a call.
func (w *Walker) encodeValue(c *emit.Code, lead string, x emit.Value, notNil bool) {
	switch whole := w.encodeWhole(x); {
	case whole != "" && !w.mayBeTakenOver(x.Node):
		c.Line("%s%s", lead, whole)
	case w.encodesParts(x) || w.asksFirst(x.Node):
		c.Line("%s%s(e, i, %s, %s)", lead, w.Encoder(x.Node, x.Addressable), x.Key, x.Address)
	case w.mayBeTakenOver(x.Node):
		c.Line("%s%s", lead, x.WriteByEngine())
	default:
		w.encodeInPlace(c, lead, x, notNil)
	}
}

// encodeInPlace is encodeValue without the type's own function.
func (w *Walker) encodeInPlace(c *emit.Code, lead string, x emit.Value, notNil bool) {
	n := x.Node
	if n.Kind != reflect.Pointer && n.Builtin != schema.Opt || n.Encode != schema.NoMethod || w.WhyEngine(n) != "" {
		c.Line("%s%s", lead, w.encodeLeaf(x))
		return
	}
	w.unlessNil(c, lead, x, notNil, func(target emit.Value) {
		if own := w.family.EncodeTarget(n, target); own != "" {
			c.Line("%s%s", lead, own)
		} else {
			w.encodeValue(c, lead, target, false)
		}
	})
}

// unlessNil writes a nil pointer or an Opt without a value as null, and calls write for what either holds.
func (w *Walker) unlessNil(c *emit.Code, lead string, x emit.Value, notNil bool, write func(emit.Value)) {
	target := emit.Value{Node: x.Node.Elem, Operand: w.Target(x.Node, x.Operand), Key: x.Key, Addressable: true}
	switch {
	case notNil && x.Node.Kind == reflect.Pointer:
		write(target)
	case lead == returned:
		c.Line("if %s == nil {\nreturn %s\n}", target.Address, x.Write("Null"))
		write(target)
	default:
		c.Line("if %s == nil {\ni = %s\n} else {", target.Address, x.Write("Null"))
		write(target)
		c.Line("}")
	}
}

// encodeLeaf returns the call that writes a value whose parts, if it has any, generated code does not go through.
func (w *Walker) encodeLeaf(x emit.Value) string {
	if own := w.family.EncodeLeaf(x); own != "" {
		return own
	}
	switch n, method := x.Node, x.Node.Encoder(x.Addressable); {
	case IsPlainAny(n):
		return x.Write("Any", x.Value)
	case n.Kind == reflect.Interface:
		return x.WriteByEngine()
	case n.Builtin == schema.Time && n.Style.Format != "":
		return x.Write("TimeAs", emit.Format(n), x.Address)
	case n.Builtin == schema.Time && !n.Sealed:
		return x.Write("Time", x.Address)

	case method != schema.NoMethod && n.Kind != reflect.Pointer:
		return x.Write("Method", w.Method(method), x.Address)
	case method != schema.NoMethod && n.HoldsTime():
		return x.Write("TimePointer", x.Value)
	case method != schema.NoMethod:
		return x.Write("PointerMethod", w.Method(method), x.Value)

	case n.Builtin == schema.Raw:
		return x.Write("Raw", x.Value)
	case n.Builtin == schema.Number:
		return x.Write("Number", x.Value)
	case n.Builtin == schema.Duration:
		return x.Write("Duration", x.Value)
	case w.WhyEngine(n) != "":
		return x.WriteByEngine()
	case writesAsBytes(n) && n.Kind == reflect.Slice && !emit.IsNamed(n.Elem) && n.Style.Format == "":
		return x.Write("Bytes", x.Value)
	case writesAsBytes(n):
		return w.family.EncodeBytes(x)
	case schema.IsScalar(n.Kind):
		return x.Write(x.Scalar(n))
	}
	return x.Write("Unsupported", x.Address)
}
