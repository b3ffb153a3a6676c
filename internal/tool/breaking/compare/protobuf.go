package compare

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares messages of Protocol Buffers, whose fields go by their numbers.

func (c *comparison) protoFields(v Version, n *schema.Node) (fields []schema.Field, keepsUnknown bool) {
	variants := about.VariantsIn(v.Plan, v.Source, func(err error) { c.errs = append(c.errs, err) })
	fields, problems := n.ProtoFields(variants)
	c.errs = append(c.errs, problems...)
	return fields, n.ProtoFallback(variants) != nil
}

func (c *comparison) messages(w, r *schema.Node) {
	switch from, to := w.Proto(), r.Proto(); {
	case from == nil || !c.isNew(w, r, nil):
		return
	case to == nil:
		c.changedKind(w, r)
		return
	case from.IsForeign() || to.IsForeign():
		c.ownForms(w, r, schema.NoMethod, schema.NoMethod)
		return
	}
	written, hadFallback := c.protoFields(c.writer, w)
	read, hasFallback := c.protoFields(c.reader, r)
	keepsUnknown := r.Proto().Unknown != nil || hasFallback
	for i := range written {
		wf := &written[i]
		name, number := wf.ProtoLabel(), wf.Proto().Number
		rf := find(read, func(f *schema.Field) bool { return f.Proto().Number == number })
		namesake := find(read, func(f *schema.Field) bool { return f.ProtoLabel() == name })
		c.within(w, r, name, wf, cmp.Or(namesake, rf), func() {
			switch {
			case namesake != nil && namesake != rf:
				c.report(Reordered, "give it its old number", "it is written as number %d, and read from number %d", number, namesake.Proto().Number)
			case rf != nil && namesake == nil && !c.isRenamed(w, r, wf, rf):
				c.report(Reused, fmt.Sprintf(`give that a new number or, if it is the same field, tag it kiln:",alias=%s"`, c.formerKey(w, wf)),
					"its number %d is read into %s", number, rf.ProtoLabel())
			case rf != nil:
				c.protoField(wf, rf, written, read)
			case keepsUnknown:
			case wf.Proto().Shape == schema.ProtoOneof:
				c.report(Variant, `keep the variant, or add one tagged kiln:",fallback"`, "the variant with the number %d is unknown", number)
			default:
				c.report(Removed, `keep the field, or keep unknown fields in a []byte tagged protobuf:",unknown"`, "its number %d is not read", number)
			}
		})
	}
	if (w.Proto().Unknown != nil || hadFallback) && !keepsUnknown {
		c.within(w, r, "", nil, nil, func() { c.report(Removed, "keep a place for them", "the unknown fields that it has kept are not read") })
	}
	for i := range read {
		if rf := &read[i]; rf.Tracked() {
			c.absence(w, r, find(written, func(f *schema.Field) bool { return f.Proto().Number == rf.Proto().Number }), rf)
		}
	}
}

// inJSON returns what a field of a message is in JSON, or nil.
func inJSON(v Version, message *schema.Node, f *schema.Field) *schema.Field {
	return find(v.JSON.Root(message.Type).Fields, func(other *schema.Field) bool { return slices.Equal(other.Path, f.Path) })
}

func (c *comparison) formerKey(w *schema.Node, wf *schema.Field) string {
	if f := inJSON(c.writer, w, wf); f != nil {
		return f.Key
	}
	return wf.ProtoLabel()
}

// isRenamed reports whether two fields of one number but different names are the same, as their keys or their types show.
func (c *comparison) isRenamed(w, r *schema.Node, wf, rf *schema.Field) bool {
	if wf.Proto().Shape == schema.ProtoOneof && rf.Proto().Shape == schema.ProtoOneof {
		return wf.Node.Type.String() == rf.Node.Type.String()
	}
	f := inJSON(c.reader, r, rf)
	return strings.EqualFold(wf.ProtoLabel(), rf.ProtoLabel()) || f != nil && (f.HasKey(c.formerKey(w, wf)) || f.HasKey(wf.ProtoLabel()))
}

func (c *comparison) protoField(wf, rf *schema.Field, written, read []schema.Field) {
	from, to := wf.Proto(), rf.Proto()
	// Of two fields that were apart and now share a oneof, only the last is kept.
	joins := to.Shape == schema.ProtoOneof && slices.ContainsFunc(written, func(other schema.Field) bool {
		isApart := from.Shape != schema.ProtoOneof || !slices.Equal(other.Path, wf.Path)
		return isApart && other.Proto().Number != from.Number && find(read, func(f *schema.Field) bool {
			return f.Proto().Number == other.Proto().Number && slices.Equal(f.Path, rf.Path)
		}) != nil
	})
	switch {
	case joins:
		c.report(Removed, "give the oneof new numbers", "it is read into a oneof with another field that may be written beside it")
	case from.IsList() && !to.IsList(), (from.Shape == schema.ProtoMap) != (to.Shape == schema.ProtoMap):
		c.changedKind(wf.Node, rf.Node)
	case from.Shape == schema.ProtoMap:
		c.protoValues(from.Key, to.Key)
		fallthrough
	default:
		c.protoValues(from.Value, to.Value)
	}
}

// encodingOf sorts the kinds of which one reads another, if its Go type is wide enough.
func encodingOf(kind schema.ProtoKind) schema.ProtoKind {
	switch kind {
	case schema.ProtoInt32, schema.ProtoUint32, schema.ProtoUint64:
		return schema.ProtoInt64
	case schema.ProtoSint32:
		return schema.ProtoSint64
	}
	return kind
}

func (c *comparison) protoValues(w, r schema.ProtoValue) {
	isPayload := func(v schema.ProtoValue) bool { return v.Kind == schema.ProtoString || v.Kind == schema.ProtoBytes }
	takesAnyBytes := r.Kind == schema.ProtoBytes && r.Node.Kind == reflect.Slice
	switch {
	case isPayload(w) && !r.ByMethod && (takesAnyBytes || w.Kind == schema.ProtoString && r.Kind == schema.ProtoString):
		c.constants(w.Node, r.Node)
	case encodingOf(w.Kind) != encodingOf(r.Kind) && w.Node.Type.String() == r.Node.Type.String():
		c.report(Kind, "keep the option, and put the new form in a new field", "it is written as %v, and read as %v", w.Kind, r.Kind)
	case encodingOf(w.Kind) != encodingOf(r.Kind), w.ByMethod != r.ByMethod:
		c.changedKind(w.Node, r.Node)
	case w.ByMethod:
		c.ownForms(w.Node, r.Node, w.Node.Encode, r.Node.Encode)
	case w.Kind.HasFields():
		c.messages(w.Node, r.Node)
	case w.Kind == schema.ProtoBytes:
		c.byteStrings(w.Node, r.Node)
	case w.Kind.IsPackable() && w.Kind != schema.ProtoBool:
		c.scalars(w.Node, r.Node)
	}
}
