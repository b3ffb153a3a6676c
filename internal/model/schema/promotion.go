package schema

import (
	"reflect"
	"slices"
)

// This file keeps a method that is promoted from an embedded field from standing for the whole struct.

// hidingMethods returns those of a set of t's methods that are merely promoted from
// an embedded field, and that would leave the struct's other members out.
func (p *Plan) hidingMethods(t Type, set Method) (hiding Method) {
	for m := range set.each() {
		for _, step := range p.promotion(t, m) {
			if step.Hidden != nil {
				hiding |= m
			}
		}
	}
	return hiding
}

// PromotionPath returns the embedded fields through which a method of *t is promoted.
// It is empty if the method is t's own.
func PromotionPath(t Type, m Method) (path []Step) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, index := range t.Promotion(m) {
		step := Step{t, index, t.Field(index)}
		path, t = append(path, step), TargetOf(step.Type)
	}
	return path
}

// Select follows Go's rule for a selector: it finds the shallowest type that declares something, among t and
// those that it embeds, and the embedded fields that lead there. owner is nil if there is none, or several at one depth.
func Select(t Type, declares func(Type) bool) (owner Type, path []int) {
	paths := map[Type][]int{t: nil}
	for level := []Type{t}; len(level) > 0; {
		var owners, next []Type
		for _, t := range level {
			if declares(t) {
				owners = append(owners, t)
			}
			for f := range FieldsOf(t) {
				target := TargetOf(f.Type)
				if _, seen := paths[target]; f.Embedded && !seen {
					paths[target] = append(slices.Clip(paths[t]), f.Index)
					next = append(next, target)
				}
			}
		}
		if len(owners) == 1 {
			return owners[0], paths[owners[0]]
		} else if len(owners) > 1 {
			break
		}
		level = next
	}
	return nil, nil
}

// declarerOf returns the type that declares a method of *t: t itself, or one that it embeds.
func declarerOf(t Type, m Method) Type {
	if path := PromotionPath(t, m); len(path) > 0 {
		return TargetOf(path[len(path)-1].Type)
	}
	return t
}

// A PromotionStep is an embedded field through which a method is promoted.
type PromotionStep struct {
	Step
	// Hidden are the indexes of the fields beside it that have something to write.
	Hidden []int
}

func (p *Plan) promotion(t Type, m Method) (steps []PromotionStep) {
	for _, step := range PromotionPath(t, m) {
		steps = append(steps, PromotionStep{step, p.membersBeside(step.Owner, step.Index, map[Type]bool{})})
	}
	return steps
}

// membersBeside returns the indexes of a struct's fields that have something to write, except for one.
func (p *Plan) membersBeside(t Type, index int, seen map[Type]bool) (members []int) {
	seen[t] = true
	for f, tag := range p.taggedFields(t) {
		target := TargetOf(f.Type)
		var writes bool
		switch {
		case f.Index == index || tag.skip && !tag.unknown:
		case !f.embedsStruct() || tag.name != "":
			writes = f.Exported
		case !seen[target]:
			_, methods := target.Methods()
			writes = methods.Has(writers) || p.membersBeside(target, -1, seen) != nil
		}
		if writes {
			members = append(members, f.Index)
		}
	}
	return members
}
