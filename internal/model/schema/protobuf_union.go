package schema

import (
	"errors"
	"fmt"
	"slices"
)

// This file turns unions into oneofs.

// ProtoFields returns the fields of a message, with a field of the shape [ProtoOneof] for each variant of a union
// that it holds inline, or that it is itself. Such a field has no Wrapper, and in the second case no Path.
func (n *Node) ProtoFields(variants Variants) (fields []Field, problems []error) {
	if n.Proto().Origin == ProtoUnion {
		fields, problems = addVariants(nil, nil, n, variants)
		if fallback := n.ProtoFallback(variants); fallback != nil && fallback.Target().Proto().Unknown == nil {
			problems = append(problems, fmt.Errorf(`the fallback %v of %v needs a []byte tagged protobuf:",unknown", to keep a variant`, fallback.Target().Type, n.Type))
		}
		return fields, problems
	}
	first := slices.IndexFunc(n.Fields, func(f Field) bool { return f.Proto().Shape == ProtoInlineUnion })
	if first < 0 {
		return n.Fields, nil
	}
	fields = slices.Clone(n.Fields[:first])
	for _, f := range n.Fields[first:] { // which are all unions
		var more []error
		fields, more = addVariants(fields, f.Path, f.Node, variants)
		if f.Node.ProtoFallback(variants) != nil && n.Proto().Unknown == nil {
			more = append(more, errors.New(`a oneof's unknown variant is an unknown field of its struct, so the fallback needs a []byte here that is tagged protobuf:",unknown"`))
		}
		for _, err := range more {
			problems = append(problems, Problem{f.Declared(), err.Error()})
		}
	}
	return fields, problems
}

// ProtoFallback returns the node of the fallback, if n is a union that has one. That has no number, and so is no field.
func (n *Node) ProtoFallback(variants Variants) *Node {
	for _, variant := range variants(n) {
		if IsFallback(variant.Node.Type) && variant.Node.Target().Proto() != nil {
			return variant.Node
		}
	}
	return nil
}

func addVariants(fields []Field, path []Step, union *Node, variants Variants) (_ []Field, problems []error) {
	all := variants(union)
	if all == nil {
		return fields, []error{fmt.Errorf("the interface %v has no variants; declare them with kiln.Union", union.Type)}
	}
	free := freeVariantNumber(fields, all)
	for _, variant := range all {
		if IsFallback(variant.Node.Type) {
			continue
		}
		value := ProtoValue{Kind: ProtoMessage, Node: variant.Node.Target()}
		if value.Node != variant.Node {
			value.Pointer = variant.Node
		}
		m := value.Node.Proto()
		if m == nil || m.Variant == 0 {
			problems = append(problems, fmt.Errorf("the variant %v of %v has no number; give it a blank field such as _ struct{} `protobuf:\"%d\"`",
				value.Node.Type, union.Type, free+int32(len(problems))))
			continue
		}
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Proto().Number == m.Variant }); at >= 0 {
			problems = append(problems, fmt.Errorf("the variant %v of %v has the number %d, as %s has; write another",
				value.Node.Type, union.Type, m.Variant, fields[at].ProtoLabel()))
			continue
		}
		layout := &ProtoField{Number: m.Variant, Shape: ProtoOneof, Value: value}
		fields = append(fields, Field{Key: variant.Name, Path: path, Node: variant.Node, Layout: layout})
	}
	return fields, problems
}

// freeVariantNumber returns the number after all those of some fields and variants.
func freeVariantNumber(fields []Field, variants []Variant) int32 {
	var highest int32
	for _, f := range fields {
		highest = max(highest, f.Proto().Number)
	}
	for _, variant := range variants {
		if m := variant.Node.Target().Proto(); m != nil {
			highest = max(highest, m.Variant)
		}
	}
	return unreserved(highest + 1)
}

// ProtoLabel returns the Go name of a field, or else the name of a oneof's member.
func (f *Field) ProtoLabel() string {
	if f.Proto().Shape == ProtoOneof {
		return f.Key
	}
	return f.Declared().Name
}

// ProtoMessages returns a message and all that it leads to, through unions too.
func (n *Node) ProtoMessages(variants Variants) []*Node {
	messages := []*Node{n}
	for seen, i := map[*Node]bool{n: true}, 0; i < len(messages); i++ {
		fields, _ := messages[i].ProtoFields(variants)
		for _, f := range fields {
			if value := f.Proto().Value; value.Kind.HasFields() && !seen[value.Node] {
				seen[value.Node] = true
				messages = append(messages, value.Node)
			}
		}
	}
	return messages
}

// ProtoProblems returns the mistakes in all those messages.
func (n *Node) ProtoProblems(variants Variants) (problems []error) {
	for _, message := range n.ProtoMessages(variants) {
		for _, problem := range message.problems {
			problems = append(problems, problem)
		}
		_, ofUnions := message.ProtoFields(variants)
		problems = append(problems, ofUnions...)
	}
	return problems
}
