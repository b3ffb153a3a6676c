package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Table is a row of CSV with its nested structs laid flat.
type Table struct {
	// Columns have keys such as home.town, and paths that lead through the nested structs as through embedded ones.
	Columns []Column
	// Groups are the pointers on those paths, each before the ones that lead to it.
	Groups []Group
	// Private has the ways to unexported fields that JSON methods keep, and that no column does.
	Private [][]Step

	flaw *Flaw // in either direction
}

// A Column is a field that has a cell.
type Column struct {
	Field
	// Outer are the fields of the nested structs that hold it.
	Outer []*Field
}

// MayBeMissing reports whether a column's own options, or those of a struct that holds it, let a file lack it.
// The columns of a [Group] may also be missing together.
func (c *Column) MayBeMissing() bool {
	return !c.Required && (c.Node.Cell(NoMethod) == IndirectCell || c.OmitEmpty || c.OmitZero || c.Default != nil)
}

// A Group is the run of columns behind a pointer to an embedded or nested struct.
type Group struct {
	Path     []Step
	From, To int
	Required bool
}

// Table lays out a node of CSV as a row.
func (n *Node) Table() *Table {
	t := new(Table)
	switch {
	case n.Kind != reflect.Struct:
		t.flaw = &Flaw{nil, n.Type, fmt.Sprintf("a row must be a struct, not %v", n.Type)}
	case n.Unknown != nil && !holdsCells(n.Unknown.Node):
		t.flaw = &Flaw{n.Unknown, n.Unknown.Node.Type, "unknown columns need a map whose values are of type string or any"}
	default:
		t.flaw = t.add(n, Column{}, []*Node{n})
	}
	keys := map[string]bool{}
	for i := range t.Columns {
		for _, key := range slices.Concat([]string{t.Columns[i].Key}, t.Columns[i].Aliases) {
			if keys[key] {
				t.flaw = cmp.Or(t.flaw, contestedColumn(n, key))
			}
			keys[key] = true
		}
	}
	t.findGroups()
	return t
}

func holdsCells(n *Node) bool {
	return n.Kind == reflect.Map && n.Elem.Type.PkgPath() == "" && (n.Elem.Kind == reflect.String || n.Elem.Kind == reflect.Interface)
}

func contestedColumn(n *Node, key string) *Flaw {
	return &Flaw{nil, n.Type, fmt.Sprintf("%v has several fields for the column %q; rename all but one with a csv tag", n.Type, key)}
}

// add lays out the fields of a struct, which is the value of outer unless it is the row. open are the structs on the way to it.
func (t *Table) add(n *Node, outer Column, open []*Node) *Flaw {
	fields := slices.Concat(n.csv().lost, n.Fields)
	slices.SortStableFunc(fields, byDeclaration)
	switch {
	case n.csv().lost != nil && outer.Node == nil:
		lost := TargetOf(n.csv().lost[0].Node.Type)
		return &Flaw{nil, lost, fmt.Sprintf("%v embeds %v, which has no fields to be columns; give it a name with a csv tag", n.Type, lost)}
	case len(n.contested) > 0:
		return contestedColumn(n, slices.Min(n.contested))
	case len(fields) == 0 && n.Unknown == nil:
		return &Flaw{nil, n.Type, fmt.Sprintf("%v has no exported field to be a column", n.Type)}
	case n.Unknown != nil && outer.Node != nil:
		return &Flaw{n.Unknown, n.Unknown.Node.Type, "only the row itself can keep unknown columns"}
	}
	for _, way := range n.csv().private {
		t.Private = append(t.Private, slices.Concat(outer.Path, way))
	}
	for i := range fields {
		f := &fields[i]
		c := Column{*f, outer.Outer}
		if outer.Node != nil {
			keys := nestedKeys(&outer.Field, f)
			c.Key, c.Aliases, c.Path = keys[0], keys[1:], slices.Concat(outer.Path, f.Path)
			// A struct that is left out when it is zero has each of its zero fields left out.
			c.OmitZero = c.OmitZero || (outer.OmitZero || outer.OmitEmpty) && outer.Node.Kind == reflect.Struct && !c.Tracked()
		}
		inner := f.Node.Target()
		switch {
		case inner.Kind != reflect.Struct || inner.Sealed || inner.Cell(inner.Encode|inner.Decode) != NoCell:
			t.Columns = append(t.Columns, c)
		case slices.Contains(open, inner):
			return &Flaw{f, f.Node.Type, fmt.Sprintf(`%v holds itself, so its columns would have no end; tag the field csv:"-"`, inner.Type)}
		case len(inner.Fields) == 0 && inner.csv().lost == nil:
			t.Columns = append(t.Columns, c) // which does not fit a cell
		default:
			c.Outer = append(slices.Clip(c.Outer), f)
			if flaw := t.add(inner, c, append(open, inner)); flaw != nil {
				return flaw
			}
		}
	}
	return nil
}

// nestedKeys returns the key of a nested struct's column, and then its aliases.
func nestedKeys(outer, inner *Field) (keys []string) {
	for _, first := range slices.Concat([]string{outer.Key}, outer.Aliases) {
		for _, last := range slices.Concat([]string{inner.Key}, inner.Aliases) {
			keys = append(keys, first+"."+last)
		}
	}
	return keys
}

func (t *Table) findGroups() {
	for k := range t.Columns {
		c := &t.Columns[k]
		for i, step := range c.Embedded() {
			if step.Type.Kind() != reflect.Pointer {
				continue
			}
			path := c.Path[:i+1]
			if at := slices.IndexFunc(t.Groups, func(g Group) bool { return slices.Equal(g.Path, path) }); at >= 0 {
				t.Groups[at].To = k + 1
				continue
			}
			required := slices.ContainsFunc(c.Outer, func(f *Field) bool { return f.Required && f.Declared() == step })
			t.Groups = append(t.Groups, Group{path, k, k + 1, required})
		}
	}
	slices.Reverse(t.Groups)
}

// Flaw returns why the table's rows cannot be written, or read, or nil.
func (t *Table) Flaw(reading bool) *Flaw {
	if t.flaw != nil {
		return t.flaw
	}
	for i := range t.Columns {
		f := &t.Columns[i].Field
		leaf := f.Node.Leaf()
		method, lacks := leaf.Encode, MarshalText
		if reading {
			method, lacks = leaf.Decode, UnmarshalText
		}
		if leaf.Cell(method) != NoCell && !leaf.Wraps() {
			continue
		}
		advice := fmt.Sprintf(`give it the method %v, or tag the field csv:"-"`, lacks)
		if leaf.Kind == reflect.Struct && len(leaf.Fields) > 0 && leaf != f.Node.Target() {
			advice = "for columns of its own, hold it directly or by one pointer; or " + advice
		}
		return &Flaw{f, f.Node.Type, fmt.Sprintf("%v does not fit a cell; %s", leaf.Type, advice)}
	}
	return nil
}

// NearestColumn returns the one of some names that is most like a key.
func NearestColumn(key string, names []string) string {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	return names[slices.Index(lower, nearest(key, lower))]
}
