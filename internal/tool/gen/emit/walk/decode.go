package walk

import (
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// Decoder returns the function that reads a node.
func (w *Walker) Decoder(n *schema.Node) string {
	if method := scalarReader(n); method != "" && !hasNullRule(n) && (n.Type.PkgPath() == "" || n.Builtin == schema.Number && !n.Extensible) {
		return "(*" + w.Runtime("Decoder") + ")." + method
	}
	return w.Declare("Decode", n, func(c *emit.Code, name string) {
		c.Line("func %s(d *%s, i int, v *%s) int {", name, w.Runtime("Decoder"), w.Spell(n))
		w.checkDialect(c, n, "d.Reflect(i, v)")
		if hasNullRule(n) {
			w.onNull(c, returned, n, emit.Self)
			c.Line("}")
		}
		w.checkExtension(c, n, "d", "i, v")
		if n.HasFormer && n.Decode == schema.NoMethod {
			c.Line("if end, ok := d.Former(i, v); ok {\nreturn end\n}")
		}
		switch {
		case !w.decodesParts(n):
			c.Line("return %s", w.decodeInPlace(n, emit.Self))
		case n.Kind == reflect.Struct:
			w.decodeStruct(c, n)
		case n.Kind == reflect.Map:
			w.decodeMap(c, n)
		default:
			c.Line("return %s", w.decodeElements(n, emit.Self))
		}
		c.Line("}")
	})
}

// decodesParts reports whether a value is read by its fields, elements or entries.
func (w *Walker) decodesParts(n *schema.Node) bool {
	return n.Decode == schema.NoMethod && w.isComposite(n) && (!n.ReadsBytes() || n.Style.Format == "")
}

// scalarReader returns the method of the Decoder that reads a node's kind, if there is one.
func scalarReader(n *schema.Node) string {
	switch {
	case n.Builtin == schema.Number:
		return "Number"
	case n.Decode != schema.NoMethod || n.Builtin != schema.Ordinary || n.Style.Quoted:
		return ""
	}
	switch n.Kind {
	case reflect.String:
		return emit.StringReader(n)
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.Uint64, reflect.Float32, reflect.Float64:
		return emit.Title(n.Kind.String())
	}
	return ""
}

// Helper returns the call of one of the runtime's generic functions for reading.
func (w *Walker) Helper(function string, arguments ...string) string {
	return emit.Call(w.Runtime(function), append([]string{"d", "i"}, arguments...)...)
}

// ReusableSlot returns a collection's slot, or nil if a user's method sees the memory of its parts.
func (w *Walker) ReusableSlot(n *schema.Node) string {
	if n.Elem.HoldsUnmarshaler() || n.Key != nil && n.Key.HoldsUnmarshaler() {
		return "nil"
	}
	return w.Slot(n)
}

// decodeMap writes the body of a map's decoder.
func (w *Walker) decodeMap(c *emit.Code, n *schema.Node) {
	if n.Key == nil && n.DecodeKey == schema.UnsupportedKey {
		c.Line("if d.IsNull(i) {\n*v = nil\n}\nreturn d.Mismatch(i)")
		return
	}
	switch read, replaces := w.family.DecodeMap(n, emit.Self), n.Rules.ReplacesMaps; {
	case replaces && n.Style.EmptyIsNil:
		c.Line("*v = nil\nif i = %s; len(*v) == 0 {\n*v = nil\n}\nreturn i", read)
	case replaces:
		c.Line("*v = nil\nreturn %s", read)
	default:
		c.Line("return %s", read)
	}
}

func (w *Walker) decodeElements(n *schema.Node, x emit.Operand) string {
	if whole := w.decodeWhole(n, x); whole != "" {
		return whole
	}
	if own := w.family.DecodeElements(n, x); own != "" {
		return own
	}
	switch {
	case n.Kind == reflect.Array:
		return w.Helper("DecodeArray", x.Address+"[:]", w.Decoder(n.Elem))
	case n.ReadsBytes():
		return w.Helper("DecodeBytes", w.UnderlyingAddress(n, x), w.Decoder(n.Elem))
	}
	return w.Helper("DecodeSlice", w.UnderlyingAddress(n, x), w.ReusableSlot(n), w.Decoder(n.Elem))
}

// decodeWhole returns the call that reads a slice or an array of a common element type at once, or "".
func (w *Walker) decodeWhole(n *schema.Node, x emit.Operand) string {
	if n.Rules.IsForeign() || !w.decodesParts(n) || n.Kind != reflect.Slice && n.Kind != reflect.Array || n.Elem.Type.PkgPath() != "" {
		return ""
	}
	switch reader := scalarReader(n.Elem); {
	case n.Kind == reflect.Array && reader == "Float64":
		return emit.Read("Float64Array", x.Primary()+"[:]")
	case n.Kind == reflect.Slice && slices.Contains(w.primitives.SliceReaders, reader+"s"):
		return emit.Read(reader+"s", w.UnderlyingAddress(n, x))
	}
	return ""
}

// decodeValue returns the call that reads one value.
func (w *Walker) decodeValue(n *schema.Node, x emit.Operand) string {
	switch whole := w.decodeWhole(n, x); {
	case whole != "" && !n.Extensible:
		return whole
	case w.decodesParts(n) || w.asksFirst(n) || n.HasFormer && w.WhyEngine(n) == "":
		return emit.Call(w.Decoder(n), "d", "i", x.Address)
	case w.mayBeTakenOver(n):
		return emit.Read("Reflect", x.Address)
	}
	return w.decodeInPlace(n, x)
}

// decodeInPlace is decodeValue without the type's own function.
func (w *Walker) decodeInPlace(n *schema.Node, x emit.Operand) string {
	if own := w.family.DecodeLeaf(n, x); own != "" {
		return own
	}
	switch {
	case n.Decode != schema.NoMethod:
		return emit.Read("Method", w.Method(n.Decode), x.Address)
	case IsAny(n):
		return emit.Read("Any", x.Address)
	case n.Builtin == schema.Time && n.Style.Format != "":
		return emit.Read("TimeAs", emit.Format(n), x.Address)
	case n.Builtin == schema.Time:
		return emit.Read("Time", x.Address)
	case n.Builtin == schema.Duration:
		return emit.Read("Duration", x.Address)
	case n.Builtin == schema.Number:
		return emit.Read("Number", x.Address)
	case n.Builtin == schema.NumberText:
		return emit.Call(w.CompatRT("NumberText"), "d", "i", x.Address)
	case n.Builtin == schema.Raw:
		return emit.Read("Raw", w.UnderlyingAddress(n, x))
	case w.WhyEngine(n) != "":
		return emit.Read("Reflect", x.Address)
	case n.ReadsBytes():
		return emit.Read("BytesAs", emit.Format(n), x.Address)
	case n.Builtin == schema.Opt:
		return w.Helper("DecodeOpt", x.Address, w.Decoder(n.Elem))
	case n.Kind == reflect.Pointer:
		return w.Helper("DecodePointer", w.UnderlyingAddress(n, x), w.Decoder(n.Elem))
	case n.Style.Quoted:
		return emit.Read("Quoted", w.Method(schema.NoMethod), x.Address)
	case scalarReader(n) != "":
		return emit.Read(scalarReader(n), w.UnderlyingAddress(n, x))
	case schema.IsSigned(n.Kind):
		return w.Helper("DecodeSigned", x.Address)
	case schema.IsUnsigned(n.Kind):
		return w.Helper("DecodeUnsigned", x.Address)
	}
	return emit.Read("Mismatch")
}

// decodeStruct writes the body of a struct's decoder.
func (w *Walker) decodeStruct(c *emit.Code, n *schema.Node) {
	emit.StartTracking(c, n)
	w.renewEmbedded(c, n)
	w.family.DecodeMembers(c, n)
	w.FinishTracking(c, n)
	c.Line("return i")
}

// Cases has what a family adds to the switch over a struct's fields.
type Cases struct {
	// Next leaves the switch unless a field's key comes next, and else steps over that key.
	Next func(f *schema.Field, index int)
	// BehindPointer, if set, starts the case of a field that a nil embedded pointer may hide.
	BehindPointer func(a emit.Access)
}

// DecodeCases writes a case for each field. Keys are expected in the order of the fields:
// while they come so, each case falls through to the next, and only a key that does not is looked up.
func (w *Walker) DecodeCases(c *emit.Code, n *schema.Node, cases Cases) {
	for index, f := range slices.Collect(n.Members()) {
		c.Line("case %d:", index)
		emit.MarkSeen(c, n, f)
		a := w.Access(n, f)
		switch {
		case len(a.Pointers) == 0 || f == n.Unknown:
		case f.Node.Rules.NullBehindNil:
			c.Line("if d.IsNull(i) && !(%s) {\ni = d.Mismatch(i)\nbreak\n}", emit.And(a.Reachable()))
		case cases.BehindPointer != nil:
			cases.BehindPointer(a)
		}
		w.decodeField(c, f, a, f == n.Unknown)
		if next := index + 1; next < len(n.Fields) {
			cases.Next(&n.Fields[next], next)
			c.Line("fallthrough")
		}
	}
}

func (w *Walker) decodeField(c *emit.Code, f *schema.Field, a emit.Access, unknown bool) {
	for _, p := range a.Pointers {
		if p.Settable {
			c.Line("i = %s", w.Helper("Embed", "&"+p.Selector))
		} else {
			c.Line("if %s == nil {\ni = d.Unsettable(i, %[1]s)\nbreak\n}", p.Selector)
		}
	}
	switch n := f.Node; {
	case a.Unchecked:
		c.Line("i = d.Reflect(i, %s)", a.Address)
	case unknown:
		c.Line("i = %s", w.Helper("DecodeUnknown", w.UnderlyingAddress(n, a.Operand), w.Decoder(n.Elem)))
	case f.Quoted && n.Builtin == schema.Opt:
		c.Line("i = d.QuotedOpt(i, %s)", a.Address)
	case f.Quoted:
		c.Line("i = d.Quoted(i, %s, %s)", w.Method(n.Target().Decode), a.Address)
	case n.Sealed && n.Kind == reflect.Pointer:
		c.Line("switch {\ncase %s != nil:\ni = %s", a.Value, w.decodeValue(n.Elem, emit.Pointee(a.Value)))
		c.Line("case d.IsNull(i):\ni = d.Mismatch(i)")
		c.Line("default:\ni = d.Unsettable(i, %s)\n}", a.Value)
	case hasNullRule(n) && !w.decodesParts(n) && !w.mayBeTakenOver(n): // or else its own function does that
		w.onNull(c, assign, n, a.Operand)
		c.Line("} else {\ni = %s\n}", w.decodeValue(n, a.Operand))
	default:
		c.Line("i = %s", w.decodeValue(n, a.Operand))
	}
}
