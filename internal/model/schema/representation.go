package schema

import (
	"fmt"
	"reflect"
)

// A Representation is what format=text, format=json or format=fields chooses, in place of the format's order of methods.
type Representation uint8

const (
	AsUsual     Representation = iota
	AsText                     // by MarshalText and UnmarshalText
	AsJSON                     // by MarshalJSON and UnmarshalJSON
	AsFields                   // by its fields or its kind, whatever methods it has
	asFlattened                // AsFields, with every embedded struct's fields promoted: see [Forms]
)

var representations = map[string]Representation{"text": AsText, "json": AsJSON, "fields": AsFields}

// methods returns those that a representation calls.
func (r Representation) methods() MethodPair {
	switch r {
	case AsText:
		return textMethods
	case AsJSON:
		return jsonMethods
	}
	return MethodPair{}
}

// isFor reports whether a representation is for t itself, and not for what t points to or holds.
func (r Representation) isFor(t Type) bool {
	switch kind := t.Kind(); {
	case IsOpt(t) || kind == reflect.Pointer:
		return false
	case isBytes(t) || kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map:
		return true
	}
	_, has := t.Methods()
	if r == AsFields || r == asFlattened {
		return has.Has(writers | readers)
	}
	return has.Has(r.methods().Encode | r.methods().Decode)
}

// subject returns the type in t that a representation is for.
func (r Representation) subject(t Type) Type {
	for seen := map[Type]bool{}; !seen[t] && !r.isFor(t); {
		seen[t] = true
		if IsOpt(t) {
			t = t.Field(0).Type
		} else {
			t = t.Elem()
		}
	}
	return t
}

// checkRepresentation says why a field of type t cannot have the representation that its tag names.
func (p *Plan) checkRepresentation(r Representation, name string, t Type) error {
	subject := r.subject(t)
	_, has := subject.Methods()
	switch pair := r.methods(); {
	case p.rules.Foreign:
		return fmt.Errorf("format=%s is not for the methods of %s", name, p.rules.Name)
	case r == AsFields && subject.Kind() == reflect.Struct && hidesAll(subject):
		return fmt.Errorf("format=fields would lose all of %v, which has no exported field", subject)
	case r == AsFields && (p.format.Name == "json" || p.format.Name == "xml") && subject.Kind() == reflect.Struct && embedsOpaque(subject):
		return fmt.Errorf("format=fields would lose a struct that %v embeds, which has no exported field; give that a name", subject)
	case r == AsFields:
	case p.format.Name == "fixed" || p.format.Name == "xml" && r == AsJSON:
		return fmt.Errorf(`format=%s has no meaning in %s; leave the field out with %[2]s:"-"`, name, p.format.Name)
	case r == AsJSON && isNumber(subject):
	case !has.Has(pair.Encode):
		return fmt.Errorf("format=%s needs the method %v on %v", name, pair.Encode, subject)
	case p.hidingMethods(subject, has&(pair.Encode|pair.Decode)) != NoMethod:
		return fmt.Errorf("format=%s would lose fields of %v, whose %v is that of a field which it embeds", name, subject, pair.Encode)
	}
	return nil
}

// embedsOpaque reports whether t embeds a struct that only its methods can write, such as a time.
func embedsOpaque(t Type) bool {
	for i := range t.NumField() {
		f := t.Field(i)
		target := TargetOf(f.Type)
		_, methods := target.Methods()
		if f.Embedded && f.Tag == "" && target.Kind() == reflect.Struct && !IsOpt(target) && methods.Has(writers) && hidesAll(target) {
			return true
		}
	}
	return false
}

// IsJSONValue reports whether format=json has a binary format write n as the value that its JSON holds.
func (n *Node) IsJSONValue() bool {
	return n.Style.As == AsJSON && (n.Encode != NoMethod || n.Builtin == Number)
}

func isNumber(t Type) bool { return t.PkgPath() == "encoding/json" && t.Name() == "Number" }

// SkippedJSON returns the JSON methods of a node's type, if the node's format writes or reads the type without them.
// A type that the format knows, such as a time, has none, and neither has a field whose format= tag holds for JSON too.
func (n *Node) SkippedJSON() (skipped Method) {
	if n.Builtin != Ordinary || n.Kind == reflect.Pointer || isNumber(n.Type) || n.Style.As != AsUsual {
		return NoMethod
	}
	value, pointer := n.Type.Methods()
	chosen, used := jsonPair(value|pointer), n.Encode|n.Decode
	if n.HasFormer && n.Decode == NoMethod { // a method without its twin gives way to the fields
		used = NoMethod
	}
	return (chosen.Encode | chosen.Decode) &^ used
}
