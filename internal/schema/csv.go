package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
)

// CSV is the format of rows. A row is a struct, and each of its fields is one cell.
var CSV = &Format{Name: "csv", TagKeys: []string{"csv", "json"}, Methods: []MethodPair{textMethods}, FreeNames: true, complete: (*Plan).completeCSV}

// csvNode is the [Layout] of every node in CSV.
type csvNode struct {
	// lost is an embedded value, such as a time, that has no fields to promote.
	lost Type
}

func (n *csvNode) Describe() string { return strconv.FormatBool(n.lost != nil) }

// Unsupported is false because that depends on where the type stands: see [Node.RowFlaw].
func (*csvNode) Unsupported() bool { return false }

func (p *Plan) completeCSV(n *Node) {
	layout := new(csvNode)
	if n.Layout = layout; n.Builtin == Number {
		n.Builtin = Ordinary
	}
	if n.Builtin != Ordinary || n.Kind == reflect.Pointer || n.Kind == reflect.Interface {
		n.Encode, n.Decode = NoMethod, NoMethod
	}
	n.EncodeValue = n.Encode // a row always has an address
	switch {
	case n.Builtin == Opt:
		n.Elem = p.node(n.Type.Field(0).Type, behindPointer, n.Style)
	case n.Builtin != Ordinary:
	case n.Kind == reflect.Struct: // whose methods do not count when it is a row
		p.planFields(n)
		layout.lost = p.lostEmbedded(n.Type, map[Type]bool{})
	case n.Kind == reflect.Pointer || n.Kind == reflect.Slice || n.Kind == reflect.Array || n.Kind == reflect.Map:
		if n.Endless = isEndless(n.Type); n.Kind == reflect.Array {
			n.Len = n.Type.Len()
		}
		n.Elem = p.node(n.Type.Elem(), behindPointer, n.Style)
	}
}

func (p *Plan) lostEmbedded(t Type, seen map[Type]bool) Type {
	seen[t] = true
	for i := range t.NumField() {
		f := t.Field(i)
		target := targetOf(f.Type)
		if tag, _ := p.readFieldTags(f.Tag); !f.Embedded || target.Kind() != reflect.Struct || IsOpt(target) || tag.skip || tag.name != "" || seen[target] {
			continue
		}
		if lost := p.lostEmbedded(target, seen); lost != nil {
			return lost
		}
		if _, methods := target.Methods(); methods.Has(MarshalText|UnmarshalText) && hidesAll(target, map[Type]bool{}) {
			return target
		}
	}
	return nil
}

// A CellKind is how a value becomes a cell, or a cell a value.
type CellKind uint8

const (
	NoCell       CellKind = iota
	IndirectCell          // a pointer or an Opt, whose Elem is the cell
	MethodCell
	TimeCell
	DurationCell
	BytesCell
	ScalarCell
)

// Cell returns how a node of CSV is written or read, given its Encode or its Decode.
func (n *Node) Cell(method Method) CellKind {
	switch {
	case n.Sealed || n.Endless:
	case method != NoMethod:
		return MethodCell
	case n.Kind == reflect.Pointer || n.Builtin == Opt:
		return IndirectCell
	case n.Builtin == Time:
		return TimeCell
	case n.Builtin == Duration:
		return DurationCell
	case isBytes(n.Type) && n.Elem.Type.PkgPath() == "":
		return BytesCell
	case IsScalar(n.Kind):
		return ScalarCell
	}
	return NoCell
}

// Leaf returns what a node of CSV holds behind all its pointers and Opts.
func (n *Node) Leaf() *Node {
	for seen := map[*Node]bool{}; n.Cell(NoMethod) == IndirectCell && !seen[n]; n = n.Elem {
		seen[n] = true
	}
	return n
}

// Row returns the row in a node of CSV, behind pointers and at most one slice or array, and whether there is one of those.
func (n *Node) Row() (row *Node, many bool) {
	for !n.Endless && n.Kind == reflect.Pointer || !many && (n.Kind == reflect.Slice || n.Kind == reflect.Array) {
		n, many = n.Elem, many || n.Kind != reflect.Pointer
	}
	return n, many
}

// RowFlaw returns why a node of CSV cannot be written as a row, or read as one, or nil.
func (n *Node) RowFlaw(reading bool) *Flaw {
	switch lost := n.Layout.(*csvNode).lost; {
	case n.Kind != reflect.Struct:
		return &Flaw{nil, n.Type, fmt.Sprintf("a row must be a struct, not %v", n.Type)}
	case lost != nil:
		return &Flaw{nil, lost, fmt.Sprintf("%v embeds %v, which has no fields to be columns; give it a name with a csv tag", n.Type, lost)}
	case len(n.contested) > 0:
		return &Flaw{nil, n.Type, fmt.Sprintf("%v has several fields for the column %q; rename all but one with a csv tag", n.Type, slices.Min(n.contested))}
	case len(n.Fields) == 0 && n.Unknown == nil:
		return &Flaw{nil, n.Type, fmt.Sprintf("%v has no exported field to be a column", n.Type)}
	case n.Unknown != nil && !holdsCells(n.Unknown.Node):
		return &Flaw{n.Unknown, n.Unknown.Node.Type, "unknown columns need a map whose values are of type string or any"}
	}
	for i := range n.Fields {
		f := &n.Fields[i]
		leaf := f.Node.Leaf()
		method, lacks := leaf.Encode, MarshalText
		if reading {
			method, lacks = leaf.Decode, UnmarshalText
		}
		if kind := leaf.Cell(method); kind == NoCell || kind == IndirectCell {
			return &Flaw{f, f.Node.Type, fmt.Sprintf(`%v does not fit a cell; give it the method %v, or tag the field csv:"-"`, leaf.Type, lacks)}
		}
	}
	return nil
}

func holdsCells(n *Node) bool {
	return n.Kind == reflect.Map && n.Elem.Type.PkgPath() == "" && (n.Elem.Kind == reflect.String || n.Elem.Kind == reflect.Interface)
}
