package compare

import (
	"cmp"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/kiln/kiln/internal/model/about"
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

func fullName(t schema.Type) string { return t.PkgPath() + "." + t.Name() }

// unwrap returns what a value holds within its pointers and Opts, and whether it has a null.
func (c *comparison) unwrap(version Version, v value) (held value, nullable bool) {
	for seen := map[*schema.Node]bool{}; !seen[v.Node]; {
		seen[v.Node] = true
		next := v.Elem
		switch {
		case v.Kind == reflect.Pointer && next == nil: // its methods are those of its target
			next = version.Plan.Root(v.Type.Elem())
		case v.Kind == reflect.Pointer, v.Builtin == schema.Opt, c.format == schema.CSV && v.Wraps():
		case fullName(v.Type) == schema.Module+"/json.Column" && c.hasNull():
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
	isRawJSON := slices.Contains([]string{"encoding/json.RawMessage", "encoding/json/jsontext.Value"}, fullName(r.Type))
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

func (c *comparison) timeFormat(v value) string {
	if format := v.Style.Format; c.format.Packed || format != time.RFC3339 && format != time.RFC3339Nano {
		return strings.Replace(format, time.DateOnly, "date", 1)
	}
	return ""
}

func bitsOf(kind reflect.Kind) int {
	_, most := schema.RangeOf(kind)
	return bits.Len64(most)
}

// fits reports whether a kind of number has all the values of another of its class.
func fits(from, to reflect.Kind) bool {
	if schema.IsFloat(from) {
		return from <= to
	}
	fromLeast, fromMost := schema.RangeOf(from)
	toLeast, toMost := schema.RangeOf(to)
	return toLeast <= fromLeast && fromMost <= toMost
}

func isDuration(n *schema.Node) bool { return fullName(n.Type) == "time.Duration" }

// scalars compares two integers, two floats or two strings.
func (c *comparison) scalars(w, r *schema.Node) {
	switch {
	case isDuration(w) != isDuration(r):
		c.report(Unit, keepType, "%s is read as %s, and a duration counts nanoseconds", describe(w), describe(r))
	case w.Style.Percent != r.Style.Percent, w.Style.Quoted != r.Style.Quoted:
		c.report(Unit, "keep the option, and put the new form in a new field", "%v is written in another form than it is read in", w.Type)
	case w.Kind != reflect.String && !fits(w.Kind, r.Kind):
		c.narrowed(w, r)
	}
	c.constants(w, r)
}

func (c *comparison) narrowed(w, r *schema.Node) {
	c.report(Narrowed, "keep a type that is at least as wide", "%s is read as %s, which cannot hold every value", describe(w), describe(r))
}

func (c *comparison) integerAsFloat(w, r *schema.Node) {
	mantissa := map[reflect.Kind]int{reflect.Float32: 24, reflect.Float64: 53}[r.Kind]
	switch {
	case isDuration(w) || r.Style.Percent || w.Style.Quoted != r.Style.Quoted:
		c.changedKind(w, r)
	case bitsOf(w.Kind) > mantissa:
		c.narrowed(w, r)
	}
}

// constants finds those that have changed their value, as all do after a new line in a list of iota.
func (c *comparison) constants(w, r *schema.Node) {
	before, after := c.writer.Source.Type(w.Type), c.reader.Source.Type(r.Type)
	if before.Values == nil || !c.isNew(w, r, Constant) {
		return
	}
	for name, value := range before.Values {
		now, isKept := after.Values[name]
		hasValue := slices.ContainsFunc(after.Constants, func(other about.Constant) bool { return other.Value == value })
		c.within(w, r, name, nil, nil, func() {
			switch {
			case isKept && now != value:
				c.report(Constant, "give it its old value, and add new constants at the end", "the constant is written as %#v, and read as %#v", value, now)
			case after.Closed && !hasValue:
				c.report(Constant, "keep the constant, and mark it as deprecated", "the value %#v is none of the enumeration's", value)
			}
		})
	}
}

// ownForms takes a type that keeps its name and its methods to keep its form.
func (c *comparison) ownForms(w, r *schema.Node, written, rewritten schema.Method) {
	isSame := about.NameOf(w.Type) == about.NameOf(r.Type) && w.Builtin == r.Builtin
	switch {
	case !isSame || written != rewritten || w.Style.Format != r.Style.Format || w.Decode != schema.NoMethod && r.Decode == schema.NoMethod:
		c.changedKind(w, r)
	case w.Type.PkgPath() != r.Type.PkgPath():
		c.report(Unchecked, "check that it reads what the old type has written", "%s of %s is read as that of %s", w.Type.Name(), w.Type.PkgPath(), r.Type.PkgPath())
	case c.isNew(w, r, Unchecked) && outline(w.Type, map[schema.Type]bool{}) != outline(r.Type, map[schema.Type]bool{}):
		c.within(w, r, "", nil, nil, func() {
			c.report(Unchecked, "check that it reads what the old type has written", "its fields have changed, and only its own methods know its form")
		})
	}
}

// outline spells what a type's methods are likely to write: its kind and its exported fields, at any depth.
func outline(t schema.Type, seen map[schema.Type]bool) string {
	if seen[t] {
		return t.Name()
	}
	seen[t] = true
	text := t.Kind().String()
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return text + " " + outline(t.Elem(), seen)
	}
	for f := range schema.FieldsOf(t) {
		if f.Exported || f.Embedded || schema.IsOpt(t) {
			text += fmt.Sprintf("(%s %s %s)", f.Name, f.Tag, outline(f.Type, seen))
		}
	}
	return text
}

func (c *comparison) byteStrings(w, r *schema.Node) {
	encoding := func(n *schema.Node) string {
		if n.Style.Format == "" && c.format != schema.XML {
			return "base64"
		}
		return cmp.Or(n.Style.Format, "string")
	}
	if encoding(w) != encoding(r) {
		c.report(Unit, "keep the format, and put the new one in a new field", "%s is read as %s", describe(w), describe(r))
	} else if r.Kind == reflect.Array && (w.Kind != reflect.Array || w.Len != r.Len) {
		c.narrowed(w, r)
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

func (c *comparison) interfaces(w, r value) {
	from, to := c.union(c.writer, w.Node), c.union(c.reader, r.Node)
	switch {
	case from == nil && to == nil && (w.Type.NumMethod() > 0 || r.Type.NumMethod() == 0):
		return
	case from == nil || to == nil:
		c.changedKind(w.Node, r.Node)
		return
	case !c.isNew(w.Node, r.Node, nil):
		return
	case from.Key != to.Key && c.format != schema.XML:
		c.within(w.Node, r.Node, "", nil, nil, func() {
			c.report(Kind, "keep the key", "the variant is named by the key %q, and looked for under %q", from.Key, to.Key)
		})
		return
	}
	isFallback := func(v about.Variant) bool { return schema.IsFallback(v.Type) }
	fallback := slices.IndexFunc(to.Variants, isFallback)
	for _, old := range from.Variants {
		at := slices.IndexFunc(to.Variants, func(v about.Variant) bool { return v.Name == old.Name && !isFallback(v) })
		if isFallback(old) {
			at = fallback
		}
		c.within(w.Node, r.Node, old.Name, nil, nil, func() {
			renamed := slices.IndexFunc(to.Variants, func(v about.Variant) bool { return v.Type.String() == old.Type.String() })
			switch {
			case at >= 0:
				c.variants(old.Type, to.Variants[at].Type, from.Key)
			case isFallback(old):
				c.report(Removed, "keep the fallback", "the variants that it has passed on are unknown")
			case renamed >= 0:
				c.report(Variant, "keep the name", "%v is written as %q, and read from %q", old.Type, old.Name, to.Variants[renamed].Name)
			case fallback >= 0:
				c.variants(old.Type, to.Variants[fallback].Type, from.Key)
			default:
				c.report(Variant, `keep the variant, or add one tagged kiln:",fallback"`, "the variant %q is unknown", old.Name)
			}
		})
	}
}

func (c *comparison) variants(from, to schema.Type, key string) {
	w := value{Node: c.writer.Plan.Root(schema.TargetOf(from)), addressable: from.Kind() == reflect.Pointer}
	r := value{Node: c.reader.Plan.Root(schema.TargetOf(to)), addressable: to.Kind() == reflect.Pointer}
	if c.classOf(w) == record && c.classOf(r) == record {
		outer := c.inFallback
		c.inFallback = schema.IsFallback(to)
		c.structs(w, r, key)
		c.inFallback = outer
	} else {
		c.held(w, r)
	}
}
