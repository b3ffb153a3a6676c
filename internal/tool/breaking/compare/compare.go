// Package compare says whether all that one plan writes is read whole by another. Where it cannot be sure, it says no.
package compare

import (
	"fmt"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
)

// A Version is the types of one commit, under one dialect.
type Version struct {
	// Plan is that of the format in question. JSON is asked whether a field is still the same where that format has no keys.
	Plan, JSON *schema.Plan
	Source     about.Source
}

// A Rule is a kind of change. Users name it to accept one.
type Rule string

const (
	Removed   Rule = "removed"
	Renamed   Rule = "renamed"
	Narrowed  Rule = "narrowed"
	Kind      Rule = "kind"
	Unit      Rule = "unit"
	Null      Rule = "null"
	Required  Rule = "required"
	Default   Rule = "default"
	Reordered Rule = "reordered"
	Reused    Rule = "reused"
	Variant   Rule = "variant"
	Constant  Rule = "constant"
	// Unchecked is for what may or may not do harm, such as new fields behind a method.
	Unchecked Rule = "unchecked"
)

// IsRefusal reports whether a change makes reading fail, as opposed to dropping or misreading a value.
func (r Rule) IsRefusal() bool { return r == Narrowed || r == Kind || r == Required || r == Variant }

// A Change is one way in which written data is not read whole.
type Change struct {
	Rule Rule
	Site
	// What says what happens to the data, and Remedy what to do about it in the reader's types.
	What, Remedy string
}

// A Site is a part of the data, on both sides.
type Site struct {
	// Name is that of a field, a variant or a constant. It is empty for a type as a whole.
	Name           string
	Writer, Reader Place
}

// A Place is the innermost named type and, if the part has one there, the field.
type Place struct {
	Type  schema.Type
	Field *schema.Step
}

// Types returns the changes between a type that writes and one that reads, and the errors of unions that cannot be known.
func Types(format *schema.Format, writer, reader Version, w, r schema.Type) (changes []Change, errs []error) {
	c := &comparison{format: format, writer: writer, reader: reader, visited: map[visit]bool{}}
	c.site = Site{Writer: Place{Type: w}, Reader: Place{Type: r}}
	switch wn, rn := writer.Plan.Root(w), reader.Plan.Root(r); format {
	case schema.Protobuf:
		c.messages(wn, rn)
	case schema.Fixed:
		c.parts(part{Part: schema.Part{Node: wn}}, part{Part: schema.Part{Node: rn}})
	case schema.CSV:
		c.rows(wn, rn)
	default:
		c.values(value{Node: wn, addressable: true}, value{Node: rn, addressable: true})
	}
	return c.changes, c.errs
}

type comparison struct {
	format         *schema.Format
	writer, reader Version
	site           Site
	// inFallback says that the reader is a union's fallback, in which an empty interface keeps any value exactly.
	inFallback bool
	visited    map[visit]bool
	changes    []Change
	errs       []error
}

// A visit is a pair that has been compared. more has what else its result depends on.
type visit struct {
	w, r *schema.Node
	more any
}

// isNew ends the walk through recursive types.
func (c *comparison) isNew(w, r *schema.Node, more any) bool {
	key := visit{w, r, more}
	seen := c.visited[key]
	c.visited[key] = true
	return !seen
}

func (c *comparison) report(rule Rule, remedy, format string, args ...any) {
	c.changes = append(c.changes, Change{rule, c.site, fmt.Sprintf(format, args...), remedy})
}

// within runs a step at a part of two types. A field is nil on a side that has none.
func (c *comparison) within(w, r *schema.Node, name string, wf, rf *schema.Field, step func()) {
	outer := c.site
	c.site = Site{name, placeIn(outer.Writer, w, wf), placeIn(outer.Reader, r, rf)}
	step()
	c.site = outer
}

func placeIn(outer Place, n *schema.Node, f *schema.Field) Place {
	place := outer
	if n.Type.Name() != "" {
		place = Place{Type: n.Type}
	}
	if f != nil && f.Path != nil {
		place.Field = new(f.Declared())
	}
	return place
}

func (c *comparison) union(v Version, n *schema.Node) *about.Union {
	union, err := v.Source.Union(n.Type)
	if err != nil {
		c.errs = append(c.errs, err)
	}
	return union
}

// keepType is the remedy for most changes of a value.
const keepType = "keep the type, and put the new one in a new field"
