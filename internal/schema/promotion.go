package schema

import "reflect"

// This file keeps a method that is promoted from an embedded field from standing for the whole struct.

// hidingMethods returns those of a set of t's methods that are merely promoted from
// an embedded field, and that would leave the struct's other members out.
func (p *Plan) hidingMethods(t Type, set Method) (hiding Method) {
	for m := range set.each() {
		for _, step := range PromotionPath(t, m) {
			if p.hasMemberBeside(step.Owner, step.Index, map[Type]bool{}) {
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
		path, t = append(path, step), targetOf(step.Type)
	}
	return path
}

// declarerOf returns the type that declares a method of *t: t itself, or one that it embeds.
func declarerOf(t Type, m Method) Type {
	if path := PromotionPath(t, m); len(path) > 0 {
		return targetOf(path[len(path)-1].Type)
	}
	return t
}

// hasMemberBeside reports whether a struct has anything to write other than the field at an index.
func (p *Plan) hasMemberBeside(t Type, index int, seen map[Type]bool) bool {
	seen[t] = true
	for i := range t.NumField() {
		f := t.Field(i)
		tag, _ := p.readFieldTags(f.Tag)
		target := targetOf(f.Type)
		switch {
		case i == index || tag.skip && !tag.unknown:
		case !f.Embedded || target.Kind() != reflect.Struct || IsOpt(target) || tag.name != "":
			if f.Exported {
				return true
			}
		case !seen[target]:
			_, methods := target.Methods()
			if methods.Has(writers) || p.hasMemberBeside(target, -1, seen) {
				return true
			}
		}
	}
	return false
}
