package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// CSV is the format of rows. A row is a struct, and each of its fields is a cell, or a struct with cells of its own.
var CSV = &Format{
	Name:      "csv",
	TagKeys:   []string{"csv", "json"},
	Methods:   []MethodPair{{MarshalCSV, UnmarshalCSV}, {MarshalCSVBytes, UnmarshalCSVBytes}, textMethods},
	FreeNames: true,
	complete:  (*Plan).completeCSV,
}

// csvNode is the [Layout] of every node in CSV.
type csvNode struct {
	// lost are the embedded values, such as a time, that have no fields to promote.
	lost []Field
	// nullable leads to the node's Elem in a struct of package sql.
	nullable []Step
	// hiding are the node's methods that are promoted past other fields.
	hiding Method
	// private has the ways to the data that only a struct's JSON methods keep.
	private [][]Step
}

func (n *csvNode) Describe() string {
	if n.nullable != nil {
		return fmt.Sprint("nullable ", len(n.nullable)-1)
	}
	description := fmt.Sprint(n.lost != nil)
	for _, f := range n.lost { // which the fingerprint does not reach otherwise
		description += fmt.Sprint(" ", f.Key, f.Node.Kind, uint64(f.Node.Target().Encode|f.Node.Target().Decode), f.Node.Target().Builtin)
	}
	return description
}

// Unsupported is false because that depends on where the type stands: see [Node.Table].
func (*csvNode) Unsupported() bool { return false }

func (n *Node) csv() *csvNode { return n.Layout.(*csvNode) }

func (p *Plan) completeCSV(n *Node) {
	layout := new(csvNode)
	n.Layout = layout
	if n.Builtin == Number {
		n.Builtin = Ordinary
	}
	if n.Builtin != Ordinary || n.Kind == reflect.Pointer || n.Kind == reflect.Interface || n.Style.Percent {
		n.Encode, n.Decode = NoMethod, NoMethod
	} else if n.Style.As == AsUsual && n.Style.Format == "" && !n.Sealed && !isNumber(n.Type) {
		p.chooseCellMethods(n)
	}
	n.EncodeValue = n.Encode // a row always has an address
	switch {
	case n.Builtin == Opt:
		n.Elem = p.node(n.Type.Field(0).Type, behindPointer, n.Style)
	case n.Builtin != Ordinary:
	case n.Kind == reflect.Struct: // whose methods do not count when it is a row
		p.planFields(n)
		layout.lost = p.lostEmbedded(n.Type, nil, map[Type]bool{})
		layout.private = p.privateData(n.Type, nil, false, map[Type]bool{})
		if path, value := nullableValue(n.Type); path != nil && n.Style.As == AsUsual && n.Encode|n.Decode == NoMethod {
			layout.nullable = path
			n.Elem = p.node(value, behindPointer, n.Style)
		}
	case isPointerOrList(n.Type) || n.Kind == reflect.Map:
		n.Endless = isEndless(n.Type)
		if n.Kind == reflect.Array {
			n.Len = n.Type.Len()
		}
		n.Elem = p.node(n.Type.Elem(), behindPointer, n.ElemStyle())
	}
}

// chooseCellMethods takes the methods for CSV or for text, and else those for JSON if nothing else would keep the value.
func (p *Plan) chooseCellMethods(n *Node) {
	_, has := n.Type.Methods()
	chosen := p.format.choose(has)
	nullable, _ := nullableValue(n.Type)
	if chosen == (MethodPair{}) && hasJSONMethods(n.Type) && nullable == nil && !IsScalar(n.Kind) && !isBytes(n.Type) {
		if n.Kind != reflect.Struct || p.hidingMethods(n.Type, MarshalJSON|UnmarshalJSON) == NoMethod && !p.fitsColumns(n.Type, map[Type]bool{}) {
			chosen = jsonMethods
		}
	}
	n.Encode, n.Decode = chosen.Encode, chosen.Decode
	n.csv().hiding = p.hidingMethods(n.Type, n.Encode)
}

func hasJSONMethods(t Type) bool {
	_, has := t.Methods()
	return has.Has(MarshalJSON) && has.Has(UnmarshalJSON)
}

// fitsColumns reports whether columns would hold all of a struct's data.
func (p *Plan) fitsColumns(t Type, open map[Type]bool) bool {
	open[t] = true
	defer delete(open, t)
	for f, tag := range p.taggedFields(t) {
		target := TargetOf(f.Type)
		if IsOpt(target) {
			target = target.Field(0).Type
		}
		_, has := target.Methods()
		switch {
		case f.holdsOptions():
		case tag.skip, !f.Exported && !(f.Embedded && target.Kind() == reflect.Struct):
			return false
		case IsScalar(target.Kind()), isBytes(target):
		case !f.Embedded && (p.format.choose(has) != MethodPair{} || hasJSONMethods(target)):
		case target.Kind() != reflect.Struct || open[target] || !p.fitsColumns(target, open):
			return false
		}
	}
	return true
}

// privateData returns the ways to the unexported fields of a struct that has JSON methods, and of such structs as it embeds.
// A tag that leaves a field out says that it may be lost.
func (p *Plan) privateData(t Type, path []Step, kept bool, seen map[Type]bool) (ways [][]Step) {
	seen[t] = true
	kept = kept || hasJSONMethods(t) && len(PromotionPath(t, MarshalJSON)) == 0
	for f, tag := range p.taggedFields(t) {
		way := append(slices.Clip(path), f)
		switch target := TargetOf(f.Type); {
		case tag.skip || f.holdsOptions():
		case f.embedsStruct() && tag.name == "":
			if !seen[target] && !isOpaqueValue(target) { // which is a cell, or an error
				ways = append(ways, p.privateData(target, way, kept, seen)...)
			}
		case kept && !f.Exported:
			ways = append(ways, way)
		}
	}
	return ways
}

func (p *Plan) lostEmbedded(t Type, path []Step, seen map[Type]bool) (lost []Field) {
	seen[t] = true
	for f, tag := range p.taggedFields(t) {
		target := TargetOf(f.Type)
		if !f.embedsStruct() || tag.skip || tag.name != "" || seen[target] {
			continue
		}
		way := append(slices.Clip(path), f)
		within := p.lostEmbedded(target, way, seen)
		if within == nil && isOpaqueValue(target) {
			at := asMember
			if !f.Exported {
				at = asSealed
			}
			within = []Field{{Key: p.dialect.Key(f.Name), Path: way, Node: p.node(f.Type, at, Style{})}}
		}
		lost = append(lost, within...)
	}
	return lost
}

// isOpaqueValue reports whether a struct, like a time, has a form by its methods alone.
func isOpaqueValue(t Type) bool {
	_, methods := t.Methods()
	return methods.Has(writers|readers) && hidesAll(t)
}

// nullableValue returns the way to the value in a type such as sql.NullString, or in a struct
// that has nothing but one embedded, and the type of that value. Both are nil for any other type.
func nullableValue(t Type) (path []Step, value Type) {
	for t.Kind() == reflect.Struct && t.NumField() == 1 && t.Field(0).Embedded && t.Field(0).Exported {
		path, t = append(path, Step{t, 0, t.Field(0)}), t.Field(0).Type
	}
	if t.PkgPath() != "database/sql" || !strings.HasPrefix(t.Name(), "Null") || t.Kind() != reflect.Struct {
		return nil, nil
	}
	return append(path, Step{t, 0, t.Field(0)}), t.Field(0).Type
}

// styledInCSV returns the type that a field's style is for: that of the value in a nullable, unless the style names a representation.
func styledInCSV(s Style, t Type) Type {
	if _, value := nullableValue(leafOf(t)); value != nil && representations[s.Format] == AsUsual {
		return value
	}
	return t
}

// Nullable returns the fields that lead from a NullableCell to its value. The last has the field Valid next to it.
// The caller may change the result.
func (n *Node) Nullable() []Step { return slices.Clone(n.csv().nullable) }

// HidesFields reports whether the method that writes a MethodCell is an embedded field's, and knows nothing of the others.
func (n *Node) HidesFields() bool { return n.csv().hiding != NoMethod }

// A CellKind is how a value becomes a cell, or a cell a value.
type CellKind uint8

const (
	NoCell       CellKind = iota
	IndirectCell          // a pointer or an Opt, whose Elem is the cell
	NullableCell          // a type such as sql.NullString, likewise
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
	case n.csv().nullable != nil:
		return NullableCell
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

// Wraps reports whether a node of CSV is a pointer, an Opt or a nullable: empty, or else its Elem.
func (n *Node) Wraps() bool {
	kind := n.Cell(NoMethod)
	return kind == IndirectCell || kind == NullableCell
}

// Leaf returns what a node of CSV holds within all that Wraps it.
func (n *Node) Leaf() *Node {
	for seen := map[*Node]bool{}; n.Wraps() && !seen[n]; n = n.Elem {
		seen[n] = true
	}
	return n
}

// MayBeEmptyText reports whether a leaf of CSV has a value that is written as no text at all, and no method that writes it.
func (n *Node) MayBeEmptyText() bool {
	kind := n.Cell(n.Encode)
	return kind == ScalarCell && n.Kind == reflect.String || kind == BytesCell && n.Len == 0
}

// Row returns the row in a node of CSV, behind pointers and at most one slice or array, and whether there is one of those.
func (n *Node) Row() (row *Node, many bool) {
	for !n.Endless && n.Kind == reflect.Pointer || !many && (n.Kind == reflect.Slice || n.Kind == reflect.Array) {
		n, many = n.Elem, many || n.Kind != reflect.Pointer
	}
	return n, many
}
