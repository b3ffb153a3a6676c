package compare

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/csv/table"
	"github.com/kiln/kiln/internal/model/schema"
)

// This file compares structs whose fields go by their keys or, under toarray, by their places.

// structs leaves out the members with a union's key, which is empty unless the structs are variants.
func (c *comparison) structs(w, r value, unionKey string) {
	if !c.isNew(w.Node, r.Node, [3]any{w.addressable, r.addressable, unionKey}) {
		return
	}
	if c.format == schema.XML {
		c.elementNames(w.Node, r.Node)
	}
	written := slices.DeleteFunc(slices.Clone(w.Fields), func(f schema.Field) bool { return f.ReadOnly || unionKey != "" && f.Key == unionKey })
	read := slices.DeleteFunc(slices.Clone(r.Fields), func(f schema.Field) bool { return unionKey != "" && f.Key == unionKey })
	if w.ToArray && unionKey == "" {
		c.byPlace(w, r)
		return
	}
	sources := c.byKey(w, r, written, read)
	for i := range read {
		c.absence(w.Node, r.Node, sources[i], &read[i])
	}
}

func (c *comparison) elementNames(w, r *schema.Node) {
	from, to := w.XML(), r.XML()
	if to.Name != "" && (from.Name != to.Name || to.Space != "" && from.Space != to.Space) {
		c.within(w, r, "XMLName", nil, nil, func() {
			c.report(Kind, "keep the name, or take it out of the tag", "the element must be called %q, which is not how it is written", strings.TrimSpace(to.Space+" "+to.Name))
		})
	}
}

// nameOf returns a field's Go name, which in CSV starts with those of the structs that it is nested in.
func nameOf(f *schema.Field) string {
	var names []string
	for _, step := range f.Embedded() {
		if !step.Embedded {
			names = append(names, step.Name)
		}
	}
	return strings.Join(append(names, f.Declared().Name), ".")
}

func named(fields []schema.Field, name string) *schema.Field {
	return find(fields, func(f *schema.Field) bool { return nameOf(f) == name })
}

func find(fields []schema.Field, matches func(*schema.Field) bool) *schema.Field {
	for i := range fields {
		if matches(&fields[i]) {
			return &fields[i]
		}
	}
	return nil
}

// readerOf returns the field that takes a written one, or nil.
func (c *comparison) readerOf(wf *schema.Field, read []schema.Field) *schema.Field {
	if c.format == schema.XML {
		return find(read, func(rf *schema.Field) bool { return readsXML(wf, rf) })
	}
	if exact := find(read, func(rf *schema.Field) bool { return rf.HasKey(wf.Key) }); exact != nil {
		return exact
	}
	return find(read, func(rf *schema.Field) bool {
		return slices.ContainsFunc(append([]string{rf.Key}, rf.Aliases...), func(key string) bool {
			if c.format == schema.CSV {
				return table.Fold(key) == table.Fold(wf.Key)
			}
			folds := rf.Casing == schema.CaseIgnored || rf.Casing == schema.CaseByOptions && !rf.Node.Rules.CaseSensitive
			return c.isJSON() && folds && strings.EqualFold(key, wf.Key)
		})
	})
}

func readsXML(wf, rf *schema.Field) bool {
	from, to := wf.XML(), rf.XML()
	if from.Mode != schema.XMLElement && from.Mode != schema.XMLAttr {
		return from.Mode == to.Mode || from.Mode.IsText() && to.Mode.IsText()
	}
	return from.Mode == to.Mode && rf.HasKey(wf.Key) && (to.Space == "" || to.Space == from.Space)
}

// byKey compares the members that are written, and returns for each field that is read the one that fills it, or nil.
func (c *comparison) byKey(w, r value, written, read []schema.Field) (sources []*schema.Field) {
	readers := make([]*schema.Field, len(written))
	for i := range written {
		readers[i] = c.readerOf(&written[i], read)
	}
	sourceOf := map[*schema.Field]*schema.Field{}
	for i, rf := range readers { // of two that reach one field, that with its own key has it
		if rf != nil && (sourceOf[rf] == nil || written[i].Key == rf.Key) {
			sourceOf[rf] = &written[i]
		}
	}
	for i, rf := range readers {
		wf := &written[i]
		namesake := named(read, nameOf(wf))
		c.within(w.Node, r.Node, nameOf(wf), wf, cmp.Or(namesake, rf), func() {
			switch {
			case rf != nil && sourceOf[rf] != wf:
				c.report(Removed, "keep a field for each", "the keys %q and %q fill the same field", wf.Key, sourceOf[rf].Key)
			case rf != nil && namesake != nil && namesake != rf && named(written, nameOf(rf)) != nil:
				c.report(Renamed, "give each field its old key", "the key %q is read into the field %s", wf.Key, nameOf(rf))
			case rf != nil:
				c.members(wf, rf, w, r)
			case namesake != nil:
				c.renamed(wf, namesake)
			case r.Unknown != nil && r.Unknown.Node.Elem != nil && !wf.Quoted && c.format != schema.CSV:
				c.values(fieldValue(wf, w), value{Node: r.Unknown.Node.Elem})
			case r.Unknown == nil || c.format != schema.CSV:
				c.report(Removed, fmt.Sprintf(`keep the field or, if it has a new name, tag that kiln:",alias=%s"`, c.aliasFor(wf)), "the key %q is not read", wf.Key)
			}
		})
	}
	c.unknownMembers(w, r)
	for i := range read {
		sources = append(sources, sourceOf[&read[i]])
	}
	return sources
}

// aliasFor returns the value of an alias for a key, in the tag of the innermost field.
func (c *comparison) aliasFor(f *schema.Field) string {
	key := f.Key
	if c.format == schema.CSV && strings.Contains(nameOf(f), ".") {
		key = key[strings.LastIndexByte(key, '.')+1:]
	}
	if strings.Contains(key, ",") {
		return "'" + key + "'"
	}
	return key
}

func (c *comparison) renamed(wf, rf *schema.Field) {
	if c.format == schema.XML && (wf.XML().Mode != rf.XML().Mode || wf.Key == rf.Key) {
		c.report(Renamed, "keep the field, and add another for the new place", "it is read from another part of the element, or another namespace, than it is written in")
		return
	}
	c.report(Renamed, fmt.Sprintf(`tag the field kiln:",alias=%s"`, c.aliasFor(wf)), "it is written under the key %q, and read from %q", wf.Key, rf.Key)
}

func (c *comparison) members(wf, rf *schema.Field, w, r value) {
	isQuoted := func(f *schema.Field, owner value) bool {
		return f.Quoted && c.isJSON() && f.Node.Encoder(owner.addressable) == schema.NoMethod
	}
	if rf.IsUnsettable() && !wf.IsUnsettable() {
		c.report(Kind, "embed the struct itself, or export it", "it lies behind an embedded pointer that is not exported, which decoding cannot set")
		return
	}
	if from, to := isQuoted(wf, w), isQuoted(rf, r); from != to && (from || rf.Node.Builtin != schema.Opt) {
		c.report(Kind, "keep the option, and put the new form in a new field", "only one side has the option string")
		return
	}
	c.values(fieldValue(wf, w), fieldValue(rf, r))
	for _, alias := range wf.Aliases {
		if !rf.HasKey(alias) {
			c.report(Unchecked, "keep it for as long as data has that key", "the alias %q is gone", alias)
		}
	}
}

func (c *comparison) unknownMembers(w, r value) {
	if w.Unknown == nil {
		return
	}
	c.within(w.Node, r.Node, nameOf(w.Unknown), w.Unknown, r.Unknown, func() {
		if r.Unknown == nil {
			c.report(Removed, "keep the map", "the unknown members that it has kept are not read")
		} else if w.Unknown.Node.Elem != nil && r.Unknown.Node.Elem != nil && c.format != schema.CSV {
			c.values(value{Node: w.Unknown.Node.Elem}, value{Node: r.Unknown.Node.Elem})
		}
	})
}

// mayLack reports whether data can count as being without a field that is written.
func (c *comparison) mayLack(f *schema.Field) bool {
	switch c.format {
	case schema.XML:
		return f.MayBeAbsent() || f.Node.MayHaveNoXML() || !f.XML().Mode.IsElement() && !f.XML().Mode.IsAttr()
	case schema.CSV:
		return f.MayBeAbsent() || !f.Tracked() && (f.Node.Wraps() || f.Node.MayBeEmptyText() || f.Node.Encode != schema.NoMethod)
	case schema.Protobuf:
		return f.Proto().Shape != schema.ProtoAlways && !f.Tracked() || f.Path == nil || f.BehindPointer()
	}
	return f.MayBeAbsent()
}

// absence compares what it means that a field is not there. wf is nil if it never is.
func (c *comparison) absence(w, r *schema.Node, wf, rf *schema.Field) {
	if wf != nil && !c.mayLack(wf) || !rf.Tracked() {
		return
	}
	c.within(w, r, nameOf(rf), wf, rf, func() {
		switch {
		case rf.Required && wf == nil:
			c.report(Required, "leave it optional, or give it a default", "it is required, but is not written")
		case rf.Required && !wf.Required:
			c.report(Required, "leave it optional", "it is required, but is not written where it is empty")
		case rf.Default != nil && wf != nil && wf.Default != rf.Default && (!reflect.ValueOf(rf.Default).IsZero() || rf.Node.Kind == reflect.Pointer):
			c.report(Default, "do without the default, or put it on a new field", "it is not written where it is empty, and is then read as %#v", rf.Default)
		}
	})
}

// byPlace compares a struct that is written as an array.
func (c *comparison) byPlace(w, r value) {
	if !r.ToArray && len(r.Fields) != len(w.Fields) {
		c.within(w.Node, r.Node, "", nil, nil, func() {
			c.report(Kind, "keep toarray", "an array of %d elements is read into %d fields, which takes toarray", len(w.Fields), len(r.Fields))
		})
		return
	}
	for i := range w.Fields {
		wf := &w.Fields[i]
		rf, isInPlace := c.inPlace(w.Node, r.Node, i)
		if isInPlace {
			written, read := fieldValue(wf, w), fieldValue(rf, r)
			written.omitsNil = false
			c.within(w.Node, r.Node, nameOf(wf), wf, rf, func() { c.values(written, read) })
		}
	}
	for i := len(w.Fields); i < len(r.Fields); i++ {
		c.absence(w.Node, r.Node, nil, &r.Fields[i])
	}
}

// inPlace returns the field that reads the ith of those written. It reports that one has moved, or is gone.
func (c *comparison) inPlace(w, r *schema.Node, i int) (rf *schema.Field, ok bool) {
	wf := &w.Fields[i]
	namesake := cmp.Or(named(r.Fields, nameOf(wf)), find(r.Fields, func(f *schema.Field) bool { return f.HasKey(wf.Key) }))
	if i < len(r.Fields) {
		rf = &r.Fields[i]
	}
	c.within(w, r, nameOf(wf), wf, namesake, func() {
		switch {
		case namesake != nil && namesake != rf:
			c.report(Reordered, "keep the order, and add fields only at the end", "it is written in place %d, and read from another", i+1)
		case rf == nil || namesake == nil && named(w.Fields, nameOf(rf)) != nil:
			c.report(Removed, "keep a field in its place", "the field in place %d is not read", i+1)
		case namesake == nil:
			c.replaced(rf)
			fallthrough
		default:
			ok = true
		}
	})
	return rf, ok
}

// replaced notes a field that reads the place of one with another name. Nothing tells whether that has only been renamed.
func (c *comparison) replaced(rf *schema.Field) {
	c.report(Unchecked, "check that this is the same field under a new name", "its place is read into %s", nameOf(rf))
}

// rows compares the tables of CSV, as they are read by their headers.
func (c *comparison) rows(from, to *schema.Node) {
	w, _ := from.Row()
	r, _ := to.Row()
	written, read := w.Table(), r.Table()
	if written.Flaw(false) != nil {
		return
	}
	if flaw := read.Flaw(true); flaw != nil && written.Flaw(true) == nil {
		c.report(Kind, "mend that", "CSV cannot read it: %v", flaw)
		return
	}
	fieldsOf := func(t *schema.Table) (fields []schema.Field) {
		for _, column := range t.Columns {
			fields = append(fields, column.Field)
		}
		return fields
	}
	writtenFields := fieldsOf(written)
	sources := c.byKey(value{Node: w, addressable: true}, value{Node: r, addressable: true}, writtenFields, fieldsOf(read))
	for i := range read.Columns {
		column := &read.Columns[i]
		lacksWhole := func(g schema.Group) bool {
			return g.From <= i && i < g.To && !g.Required && !slices.ContainsFunc(sources[g.From:g.To], func(f *schema.Field) bool { return f != nil })
		}
		isRenamed := named(writtenFields, nameOf(&column.Field)) != nil
		switch {
		case sources[i] != nil:
			c.absence(w, r, sources[i], &column.Field)
		case !column.MayBeMissing() && !slices.ContainsFunc(read.Groups, lacksWhole) && !isRenamed:
			c.within(w, r, nameOf(&column.Field), nil, &column.Field, func() {
				c.report(Required, "make the field a pointer, or give it omitempty or a default", "it needs the column %q, which is not written", column.Key)
			})
		}
	}
}
