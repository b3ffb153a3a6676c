package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads a struct's tags as encoding/json/v2 does. What that package would refuse, or treat in some
// rare way, is only recognized here: the struct is then delegated, so the verdict and its words are that package's own.

// A survey goes through a struct and all that it embeds.
type survey struct {
	plan      *Plan
	node      *Node
	seen      map[Type]bool
	fallbacks int // the maps tagged embed
}

// surveyJSONv2 sets a struct's Delegated and KilnTag.
func (p *Plan) surveyJSONv2(n *Node) {
	s := survey{plan: p, node: n, seen: map[Type]bool{}}
	s.visit(n.Type, false)
}

func (s *survey) delegate(why string) { s.node.Delegated = cmp.Or(s.node.Delegated, why) }

// visit looks at one struct. unsettable says that an unexported embedded pointer leads to it.
func (s *survey) visit(t Type, unsettable bool) {
	if s.seen[t] {
		if s.fallbacks > 0 {
			s.delegate(t.String() + " is embedded twice, beside a map tagged embed")
		}
		return
	}
	s.seen[t] = true
	keys, hasContent := map[string]bool{}, t.NumField() == 0
	for f := range FieldsOf(t) {
		if s.node.KilnTag == "" && changesJSON(f.Tag) {
			s.node.KilnTag = fmt.Sprintf("the kiln tag of field %v.%s", t, f.Name)
		}
		key, text := s.plan.formatTag(f.Tag)
		_, tagged := f.Tag.Lookup(key)
		hasContent = hasContent || tagged || f.Exported || f.Embedded
		if text == "-" || !f.Exported && !f.Embedded && !tagged {
			continue
		}
		tag := splitTag(text)
		why := whyIrregularTag(tag)
		if tag.has("embed") || f.Embedded && tag.name == "" {
			why = cmp.Or(why, s.visitEmbedded(f, tag, unsettable))
		} else {
			name := cmp.Or(tag.name, f.Name)
			why = cmp.Or(why, whyIrregularMember(f, tag, keys[name]))
			keys[name] = true
		}
		if why != "" {
			s.delegate(fmt.Sprintf("field %v.%s %s", t, f.Name, why))
		}
	}
	if !hasContent {
		s.delegate(t.String() + " has no exported field")
	}
}

func (s *survey) visitEmbedded(f Step, tag sharedTag, unsettable bool) (why string) {
	target := TargetOf(f.Type)
	switch {
	case tag.name != "" || tag.has("omitempty", "omitzero", "string", "case:ignore", "case:strict"):
		return "is embedded, but has a name or options"
	case !f.Exported && !f.embedsStruct():
		return "is not exported"
	case hasJSONv2Methods(target) || IsOpt(target):
		return "is embedded, but has marshal methods"
	case target.Kind() == reflect.Struct:
		s.visit(target, unsettable || !f.Exported && isPointer(f.Type))
		return ""
	case f.Embedded || f.Type.Kind() != reflect.Map || f.Type.Key().Kind() != reflect.String:
		return "is embedded, but is neither a struct nor a field with a map of string keys"
	}
	s.fallbacks++
	_, keyMethods := f.Type.Key().Methods()
	if s.fallbacks > 1 || unsettable || keyMethods != NoMethod || isNumber(f.Type.Key()) {
		return "is not the one plain map for unknown members"
	}
	return ""
}

func whyIrregularMember(f Step, tag sharedTag, repeated bool) string {
	switch {
	case !f.Exported:
		return "is not exported"
	case repeated:
		return "has the name of another field"
	case tag.has("string") && !isQuotable(f.Type):
		return "has the option string, but is no plain number"
	}
	return ""
}

// isQuotable reports whether t is a number without methods, or a pointer to one, or an Opt of one.
func isQuotable(t Type) bool {
	if IsOpt(t) {
		t = t.Field(0).Type
	} else {
		t = TargetOf(t)
	}
	kind := t.Kind()
	return isNumber(t) || (IsSigned(kind) || IsUnsigned(kind) || IsFloat(kind)) && !hasJSONv2Methods(t) && !IsDuration(t)
}

func whyIrregularTag(tag sharedTag) string {
	if strings.ContainsAny(tag.name, "\\'\"`") || !utf8.ValidString(tag.name) {
		return fmt.Sprintf("has the irregular name %q", tag.name)
	}
	var seen []string
	for _, option := range tag.options {
		name, _, _ := strings.Cut(option, ":")
		if !isRegularOption(option) || slices.Contains(seen, name) {
			return fmt.Sprintf("has the irregular option %q", option)
		}
		seen = append(seen, name)
	}
	return ""
}

// isRegularOption takes the known options, and the words that cannot be a misspelling of one.
func isRegularOption(option string) bool {
	switch option {
	case "omitempty", "omitzero", "string", "embed", "case:ignore", "case:strict":
		return true
	}
	switch word := strings.ToLower(strings.ReplaceAll(option, "_", "")); word {
	case "", "omitempty", "omitzero", "string", "embed", "case", "format":
		return false
	default:
		return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
}

// neutralOptions are those of the kiln tag that change neither the JSON of a value, nor the value of some JSON.
var neutralOptions = []string{"", "intern", "nocopy", "keyasint", "toarray", "varint", "len", "order"}

func changesJSON(tag reflect.StructTag) bool {
	words, _ := splitOptions(tag.Get(ownTag))
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return !slices.Contains(neutralOptions, name)
	})
}

// applyJSONv2Options adds to t what only json/v2 reads in the tag of one of n's fields.
func (p *Plan) applyJSONv2Options(n *Node, field StructField, t *fieldTag) {
	_, text := p.formatTag(field.Tag)
	tag := splitTag(text)
	t.casing = casingOf(tag)
	t.omitZero = t.omitZero || p.dialect.Has(OmitZero)
	switch {
	case !tag.has("embed") || t.name != "":
	case TargetOf(field.Type).Kind() == reflect.Struct:
		t.embed = true
	case n.Delegated == "":
		t.unknown = true
	}
}
