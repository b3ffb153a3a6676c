package schema

import "reflect"

// This file holds the options of the json tag that count in JSON alone.

// A Casing says whether a field's key matches one that differs in case.
type Casing uint8

const (
	CaseByOptions Casing = iota
	CaseStrict
	CaseIgnored
)

// Casings returns the casing of each field. It is nil if no tag gives one.
func (n *Node) Casings() []Casing {
	return nilIfAllZero(eachField(n, func(f *Field) Casing { return f.Casing }))
}

func casingOf(tag sharedTag) Casing {
	switch strict, ignored := tag.has("case:strict"), tag.has("case:ignore"); {
	case strict && !ignored:
		return CaseStrict
	case ignored && !strict:
		return CaseIgnored
	}
	return CaseByOptions
}

// applyJSONv2Tag adds to t the options that encoding/json has where json/v2 is beneath it.
func (p *Plan) applyJSONv2Tag(field StructField, t *fieldTag) (problems []string) {
	if !hasJSONv2 || p.format != JSON || p.rules.Foreign {
		return nil
	}
	_, text := p.formatTag(field.Tag)
	tag := splitTag(text)
	t.casing = casingOf(tag)
	if !tag.has("embed") || t.name != "" || t.unknown || field.embedsStruct() {
		return nil // a name outranks embed, as it does embedding
	}
	target := TargetOf(field.Type)
	_, methods := target.Methods()
	switch kind := target.Kind(); {
	case kind == reflect.Map && target.Key().Kind() == reflect.String, target.PkgPath() == "encoding/json/jsontext":
		// In stored data the field is a member of its own, which could not be told from an unknown one.
		return []string{`json tag: to keep unknown members with embed, use a map with string keys and tag it kiln:",unknown" too`}
	case kind != reflect.Struct:
		return nil
	case IsOpt(target) || p.choose(methods) != MethodPair{}:
		return []string{"json tag: embed is for a struct that is written by its fields, not for " + field.Type.String()}
	}
	t.embed = true
	return nil
}

// quotesOpt reports whether the option string holds for an Opt. That of a string is left as it is:
// stored data has it so, and one with quotes in it could not be told from one that was quoted twice.
func (p *Plan) quotesOpt(n *Node) bool {
	if p.format != JSON && !p.isJSONv2() || n.Builtin != Opt {
		return false
	}
	held := n.Elem
	isText := held.Kind == reflect.String && held.Builtin != Number
	return IsScalar(held.Kind) && !isText && held.Encode == NoMethod && held.Decode == NoMethod
}
