package compare

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares single values in the formats that have keys. It takes a type to read what it writes, so it sets
// the two written forms side by side, and knows a few ways in which a reader takes more than its own.

// A value is a node where it stands.
type value struct {
	*schema.Node
	addressable bool
	// omitsNil says that its field is left out where it is nil or absent.
	omitsNil bool
}

func fieldValue(f *schema.Field, owner value) value {
	omits := f.OmitEmpty || f.OmitEmptyOutput || f.OmitZero && (!f.HasIsZero || f.Node.Kind == reflect.Pointer)
	return value{f.Node, owner.addressable || f.BehindPointer(), omits}
}

func (c *comparison) hasNull() bool { return c.format.Packed || c.isJSON() }
func (c *comparison) isJSON() bool  { return c.format == schema.JSON || c.format == schema.JSONv2 }

// unwrap returns what a value holds within its pointers and Opts, and whether it has a null.
func (c *comparison) unwrap(version Version, v value) (held value, nullable bool) {
	for seen := map[*schema.Node]bool{}; !seen[v.Node]; {
		seen[v.Node] = true
		next := v.Elem
		switch {
		case v.Kind == reflect.Pointer && next == nil: // its methods are those of its target
			next = version.Plan.Root(v.Type.Elem())
		case v.Kind == reflect.Pointer, v.Builtin == schema.Opt, c.format == schema.CSV && v.Wraps():
		case schema.IsColumn(v.Type) && c.hasNull():
			v = value{Node: version.Plan.Root(v.Type.Field(0).Type), addressable: true}
			continue
		default:
			hasNil := v.Kind == reflect.Interface || (v.Kind == reflect.Slice || v.Kind == reflect.Map) && v.Encoder(v.addressable) == schema.NoMethod
			return v, nullable || hasNil && !v.omitsNil
		}
		nullable = nullable || !v.omitsNil || v.Builtin == schema.Opt
		v = value{Node: next, addressable: true}
	}
	return v, true
}

// A class is a sort of written value.
type class uint8

const (
	unwritable class = iota
	boolean
	integer
	float
	text
	bytes
	instant
	// own is for a type that only its name tells anything of: one with methods, or one that the format knows.
	own
	list
	mapping
	record
	dynamic
)

func (c *comparison) classOf(v value) class {
	switch {
	case v.Builtin == schema.Time:
		return instant
	case v.Kind == reflect.Interface:
		return dynamic
	case v.Encoder(v.addressable) != schema.NoMethod, v.Builtin != schema.Ordinary, c.format == schema.XML && v.XML().IsName:
		return own
	case v.Kind == reflect.Bool:
		return boolean
	case schema.IsSigned(v.Kind), schema.IsUnsigned(v.Kind):
		return integer
	case schema.IsFloat(v.Kind):
		return float
	case v.Kind == reflect.String:
		return text
	case v.Kind == reflect.Struct:
		return record
	case v.Elem == nil || v.Kind == reflect.Pointer || v.Kind == reflect.Chan:
		return unwritable
	case v.Kind == reflect.Map:
		return mapping
	case v.WritesBytes() || c.format == schema.CSV && v.Cell(schema.NoMethod) == schema.BytesCell:
		return bytes
	}
	return list
}

func (c *comparison) values(outerW, outerR value) {
	w, writesNull := c.unwrap(c.writer, outerW)
	outerR.omitsNil = false
	r, readsNull := c.unwrap(c.reader, outerR)
	before := len(c.changes)
	c.held(w, r)
	switch {
	case len(c.changes) > before && c.changes[before].Site == c.site: // which says enough
	case outerW.Builtin == schema.Opt && outerR.Builtin != schema.Opt:
		c.report(Null, "keep the Opt", "%v tells null from absent, and %v does not", outerW.Type, outerR.Type)
	case writesNull && !readsNull && c.hasNull() && c.classOf(r) != own:
		c.report(Null, "keep the pointer, or use a kiln.Opt", "the null of %v is read as a zero %v", outerW.Type, outerR.Type)
	}
}

func (c *comparison) held(w, r value) {
	switch from, to := c.classOf(w), c.classOf(r); {
	case from == unwritable, c.takesAsItIs(w, r):
	case r.Delegated != "" && w.Delegated == "":
		c.report(Kind, "mend that", "encoding/json/v2 may refuse it, since %s", r.Delegated)
	case from == integer && to == float:
		c.integerAsFloat(w.Node, r.Node)
	case from != to:
		c.changedKind(w.Node, r.Node)
	case w.Decode != r.Decode && from != own && from != instant:
		c.report(Unchecked, "check that it reads what the old type has written", "%v has gained or lost an unmarshal method", r.Type)
		fallthrough
	default:
		c.alike(from, w, r)
	}
}

func (c *comparison) changedKind(w, r *schema.Node) {
	c.report(Kind, keepType, "%s is read as %s", describe(w), describe(r))
}

func describe(n *schema.Node) string {
	switch {
	case n.Style.Format != "":
		return fmt.Sprintf("%v with format=%s", n.Type, n.Style.Format)
	case n.Encode != schema.NoMethod && n.Builtin == schema.Ordinary:
		return fmt.Sprintf("%v by its %v", n.Type, n.Encode)
	case n.Type.PkgPath() != "" && schema.IsScalar(n.Kind):
		return fmt.Sprintf("%v (%v)", n.Type, n.Kind)
	}
	return n.Type.String()
}

// takesAsItIs reports whether a reader of another class keeps all of a value.
func (c *comparison) takesAsItIs(w, r value) bool {
	from := c.classOf(w)
	isRawJSON := slices.Contains([]string{"encoding/json.RawMessage", "encoding/json/jsontext.Value"}, schema.FullName(r.Type))
	switch {
	case r.Builtin == schema.Raw, isRawJSON && c.isJSON():
		return true
	case c.classOf(r) == text:
		return from == own && w.Encoder(w.addressable).Has(schema.MarshalText|schema.AppendText) && r.Decode == schema.NoMethod
	case r.Builtin == schema.Number && c.isJSON():
		return from == integer || from == float
	case r.Kind == reflect.Interface && r.Type.PkgPath() == "" && r.Type.NumMethod() == 0 && c.hasNull():
		return c.inFallback || from == boolean || from == text || from == float || from == integer && (c.format.Packed || bitsOf(w.Kind) <= 53)
	}
	return false
}

func (c *comparison) alike(of class, w, r value) {
	switch of {
	case integer, float, text:
		c.scalars(w.Node, r.Node)
	case instant:
		if c.timeFormat(w) != c.timeFormat(r) {
			c.report(Unit, "keep the format, and put the new one in a new field", "%s is read as %s", describe(w.Node), describe(r.Node))
		}
	case own:
		c.ownForms(w.Node, r.Node, w.Encoder(w.addressable), r.Encoder(r.addressable))
	case bytes:
		c.byteStrings(w.Node, r.Node)
	case list:
		c.lists(w, r)
	case mapping:
		c.maps(w, r)
	case record:
		c.structs(w, r, "")
	case dynamic:
		c.interfaces(w, r)
	}
}

func (c *comparison) lists(w, r value) {
	if r.Kind == reflect.Array && (w.Kind != reflect.Array || w.Len > r.Len || w.Len < r.Len && r.Rules.ExactArrays) {
		c.narrowed(w.Node, r.Node)
	}
	if c.isNew(w.Node, r.Node, c.site) {
		c.values(value{Node: w.Elem, addressable: w.addressable || w.Kind == reflect.Slice}, value{Node: r.Elem, addressable: r.addressable || r.Kind == reflect.Slice})
	}
}

func (c *comparison) maps(w, r value) {
	if !c.isNew(w.Node, r.Node, c.site) {
		return
	}
	switch from, to := w.EncodeKey, r.EncodeKey; {
	case w.Key != nil && r.Key != nil:
		c.values(value{Node: w.Key}, value{Node: r.Key})
	case from == schema.UnsupportedKey:
	case to == schema.StringKey && r.DecodeKey == schema.StringKey:
		if from == schema.StringKey {
			c.constants(c.writer.Plan.Member(w.Type.Key()), c.reader.Plan.Member(r.Type.Key()))
		}
	case from == schema.TextKey && to == schema.TextKey, from == schema.StringKey && to == schema.StringKey:
		if w.Type.Key().String() != r.Type.Key().String() {
			c.changedKind(w.Node, r.Node)
		}
	case from == schema.TextKey || to == schema.TextKey || from == schema.StringKey || to == schema.StringKey || to == schema.UnsupportedKey:
		c.changedKind(w.Node, r.Node)
	case !fits(w.Type.Key().Kind(), r.Type.Key().Kind()):
		c.narrowed(w.Node, r.Node)
	default:
		c.constants(c.writer.Plan.Member(w.Type.Key()), c.reader.Plan.Member(r.Type.Key()))
	}
	c.values(value{Node: w.Elem}, value{Node: r.Elem})
}
