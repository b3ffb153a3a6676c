package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/kiln/kiln/internal/kernel/style"
)

// A Style is the options of a field that are about its times, durations, bytes
// or strings. It reaches them through pointers, Opts, slices, arrays and map values.
type Style struct {
	// Format is the value of format=, unless that is one of the words which As and Percent stand for.
	Format         string
	As             Representation
	Percent        bool // a float is a percentage. Only CSV spells one; elsewhere it is the plain number.
	Intern, NoCopy bool
	// Quoted puts numbers in strings, and EmptyIsNil reads {} into a map as nil. Only easyjson's tags set them.
	Quoted, EmptyIsNil bool
}

// ElemStyle returns the style of the elements of a slice or an array, or of the values of a map.
func (n *Node) ElemStyle() Style {
	s := n.Style
	if s.As != AsUsual && s.As.isFor(n.Type) {
		s.As = AsUsual
	}
	return s
}

// narrowed leaves out the options that mean nothing within t, so that t has as few nodes as may be.
func (s Style) narrowed(t Type) Style {
	leaf := leafOf(t).Kind()
	s.Quoted = s.Quoted && IsScalar(leaf) && leaf != reflect.Bool && leaf != reflect.String
	s.EmptyIsNil = s.EmptyIsNil && descend(t, isPointerOrList).Kind() == reflect.Map
	return s
}

// leafOf returns the type in t that a style would be for.
func leafOf(t Type) Type { return descend(t, passesStyleOn) }

func passesStyleOn(t Type) bool {
	return IsOpt(t) || t.Kind() == reflect.Map || isPointerOrList(t) && !isBytes(t)
}

func isTime(t Type, name string) bool { return t.PkgPath() == "time" && t.Name() == name }

// checkStyle returns the part of a field's style that holds in the plan's format.
func (p *Plan) checkStyle(s Style, t Type) (Style, error) {
	if p.format.Name == "csv" {
		t = styledInCSV(s, t)
	}
	var err error
	switch leaf := leafOf(t); {
	case s.Intern && s.NoCopy:
		err = errors.New("intern and nocopy exclude each other")
	case (s.Intern || s.NoCopy) && leaf.Kind() != reflect.String:
		err = fmt.Errorf("intern and nocopy are for strings, not for %v", t)
	case s.Format == "":
	case representations[s.Format] != AsUsual:
		s.As = representations[s.Format]
		err = p.checkRepresentation(s.As, s.Format, t)
		s.Format = ""
	case s.Format == "percent":
		if !IsFloat(leaf.Kind()) {
			err = fmt.Errorf("format=percent is for floats, not for %v", t)
		}
		s.Format, s.Percent = "", p.format.Name == "csv"
	case isTime(leaf, "Time"):
		err = style.CheckTime(s.Format)
	case IsDuration(leaf):
		err = style.CheckDuration(s.Format)
	case !isBytes(leaf):
		err = fmt.Errorf("format is for times, durations and bytes, not for %v, which takes only text, json or fields", t)
	default:
		err = style.CheckBytes(s.Format)
		if p.format.Packed {
			s.Format = "" // the format has bytes of its own
		}
	}
	if err != nil {
		return Style{}, err
	}
	return s, nil
}

// parseDefault returns the value of default=text, for a scalar or a pointer to one.
func parseDefault(text string, t Type) (value any, err error) {
	t = TargetOf(t)
	bits := 8 * cmp.Or(scalarSizes[t.Kind()], 4) // the least size of int and uint, so that a tag means the same on every platform
	switch kind := t.Kind(); {
	case IsDuration(t):
		var d time.Duration
		d, err = time.ParseDuration(text)
		value = int64(d)
	case kind == reflect.String:
		value = text
	case kind == reflect.Bool:
		value, err = strconv.ParseBool(text)
	case IsSigned(kind):
		value, err = strconv.ParseInt(text, 10, bits)
	case IsUnsigned(kind):
		value, err = strconv.ParseUint(text, 10, bits)
	case IsFloat(kind):
		var f float64
		if f, err = strconv.ParseFloat(text, bits); math.IsNaN(f) || math.IsInf(f, 0) {
			err = strconv.ErrRange
		}
		value = f + 0 // a constant cannot be -0
	default:
		return nil, fmt.Errorf("default is for booleans, numbers, strings and pointers to them, not for %v", t)
	}
	if errors.Is(err, strconv.ErrRange) && scalarSizes[t.Kind()] == 0 {
		return nil, fmt.Errorf("default=%s does not fit the 32 bits that %v has on some platforms", text, t)
	} else if err != nil {
		return nil, fmt.Errorf("default=%s is no value of type %v", text, t)
	}
	return value, nil
}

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
	switch {
	case IsOpt(t) || isPointer(t):
		return false
	case !passesStyleOn(t):
		return true
	}
	_, has := t.Methods()
	if r == AsFields || r == asFlattened {
		return has.Has(writers | readers)
	}
	return has.Has(r.methods().Encode | r.methods().Decode)
}

// checkRepresentation says why a field of type t cannot have the representation that its tag names.
func (p *Plan) checkRepresentation(r Representation, name string, t Type) error {
	subject := descend(t, func(t Type) bool { return !r.isFor(t) })
	_, has := subject.Methods()
	switch pair := r.methods(); {
	case p.rules.Foreign:
		return fmt.Errorf("format=%s is not for the methods of %s", name, p.rules.Name)
	case r == AsFields && hidesAll(subject):
		return fmt.Errorf("format=fields would lose all of %v, which has no exported field", subject)
	case r == AsFields && (p.format.Name == "json" || p.isJSONv2() || p.format.Name == "xml") && embedsOpaque(subject):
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
	for f := range FieldsOf(t) {
		target := TargetOf(f.Type)
		_, methods := target.Methods()
		if f.embedsStruct() && f.Tag == "" && methods.Has(writers) && hidesAll(target) {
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
