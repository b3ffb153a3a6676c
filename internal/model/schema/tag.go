package schema

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ownTag is the key of the tag that holds Kiln's own options.
const ownTag = "kiln"

// fieldTag is what a field's tags say.
type fieldTag struct {
	name                string
	skip                bool
	omitEmpty, omitZero bool
	sharedOmitZero      bool // in the format's tag, where other libraries see it
	quoted              bool
	integerKey          bool
	required, unknown   bool
	hasDefault          bool
	defaultText         string
	style               Style
	// lenientStyle is ignored where it does not fit the field's type.
	lenientStyle Style
	fixed        fixedTag
	casing       Casing
	embed        bool
	// foreignAliases come from another library's tag, and give way to any other use of their keys.
	aliases, foreignAliases []string
	// unwritable is for a [PackedStruct].
	unwritable string
}

// needsMember reports whether an option is set that means nothing for a struct whose fields are promoted.
func (t fieldTag) needsMember() bool {
	return t.required || t.unknown || t.hasDefault || t.aliases != nil || t.style != Style{}
}

// structOptions are the options of a struct. Those for its fields hold for the ones that it embeds too.
type structOptions struct {
	naming              Naming
	omitEmpty, omitZero bool
	integerKeys         bool
	toArray, fallback   bool
	fixed               fixedTag
}

// An option applies one word of the kiln tag to its target.
type option[T any] struct {
	takesValue bool
	apply      func(target *T, value string) error
}

func flag[T any](set func(*T)) option[T] {
	return option[T]{apply: func(target *T, _ string) error { set(target); return nil }}
}

var fieldOptionTable = map[string]option[fieldTag]{
	"omitempty": flag(func(t *fieldTag) { t.omitEmpty = true }),
	"omitzero":  flag(func(t *fieldTag) { t.omitZero = true }),
	"keyasint":  flag(func(t *fieldTag) { t.integerKey = true }),
	"required":  flag(func(t *fieldTag) { t.required = true }),
	"unknown":   flag(func(t *fieldTag) { t.unknown = true }),
	"intern":    flag(func(t *fieldTag) { t.style.Intern = true }),
	"nocopy":    flag(func(t *fieldTag) { t.style.NoCopy = true }),
	"varint":    flag(func(t *fieldTag) { t.fixed.varint = true }),
	"alias":     {takesValue: true, apply: (*fieldTag).addAlias},
	"len":       {takesValue: true, apply: func(t *fieldTag, value string) error { return t.fixed.setLength(value) }},
	"order":     {takesValue: true, apply: func(t *fieldTag, value string) error { return t.fixed.setOrder(value) }},
	"default": {takesValue: true, apply: func(t *fieldTag, value string) error {
		t.hasDefault, t.defaultText = true, value
		return nil
	}},
	"format": {takesValue: true, apply: func(t *fieldTag, value string) error {
		t.style.Format = value
		if value == "" {
			return errors.New("option \"format\" needs a value")
		}
		return nil
	}},
}

var structOptionTable = map[string]option[structOptions]{
	"omitempty": flag(func(o *structOptions) { o.omitEmpty = true }),
	"omitzero":  flag(func(o *structOptions) { o.omitZero = true }),
	"keyasint":  flag(func(o *structOptions) { o.integerKeys = true }),
	"fallback":  flag(func(o *structOptions) { o.fallback = true }),
	"toarray":   flag(func(o *structOptions) { o.toArray = true }),
	"order":     {takesValue: true, apply: func(o *structOptions, value string) error { return o.fixed.setOrder(value) }},
	"naming": {takesValue: true, apply: func(o *structOptions, value string) (err error) {
		o.naming, err = ParseNaming(value)
		return err
	}},
}

// A sharedTag is a tag that other libraries read too, so options unknown there are no mistake.
type sharedTag struct {
	name    string
	options []string
}

func splitTag(text string) sharedTag {
	words := strings.Split(text, ",")
	return sharedTag{words[0], words[1:]}
}

func (t sharedTag) has(options ...string) bool {
	return slices.ContainsFunc(t.options, func(word string) bool { return slices.Contains(options, word) })
}

// formatTag returns the first of the format's tags that a field has, or else the last key with no text.
func (p *Plan) formatTag(tag reflect.StructTag) (key, text string) {
	for _, key = range p.tagKeys {
		if text, ok := tag.Lookup(key); ok {
			return key, text
		}
	}
	return key, ""
}

// readStructOptions applies the tags of t's blank fields, and reports their mistakes to n.
func (p *Plan) readStructOptions(n *Node, t Type, o *structOptions) {
	for f := range FieldsOf(t) {
		if !f.holdsOptions() {
			continue
		}
		if key, text := p.formatTag(f.Tag); p.choosesForms() && key != "json" {
			shared := splitTag(text)
			o.toArray = o.toArray || shared.has("toarray", "toindefarray", "as_array", "asArray")
			o.omitEmpty = o.omitEmpty || shared.has("omitempty")
			o.integerKeys = o.integerKeys || shared.has("keyasint", "int", "uint")
		}
		n.report(f, readOwnTag(f.Tag, o, structOptionTable)...)
	}
}

// taggedFields is [FieldsOf] with what each field's tags say. Their mistakes are reported where the field is planned.
func (p *Plan) taggedFields(t Type) iter.Seq2[Step, fieldTag] {
	return func(yield func(Step, fieldTag) bool) {
		for f := range FieldsOf(t) {
			if tag, _ := p.readFieldTags(f.Tag); !yield(f, tag) {
				return
			}
		}
	}
}

func (p *Plan) readFieldTags(tag reflect.StructTag) (t fieldTag, problems []string) {
	if p.rules.ReadTag != nil {
		f := p.rules.ReadTag(p.dialect, tag)
		t = fieldTag{name: f.Name, skip: f.Skip, required: f.Required, lenientStyle: f.Style}
		t.omitEmpty, t.omitZero, t.sharedOmitZero = f.OmitEmpty, f.OmitZero, f.OmitsAbsent
		problems = readOwnTag(tag, &t, fieldOptionTable)
		return t, problems
	}
	key, text := p.formatTag(tag)
	shared := splitTag(text)
	t.skip = text == "-"
	if isKeyName(shared.name) || p.format.FreeNames && (key != "json" || p.isJSONv2()) && utf8.ValidString(shared.name) {
		t.name = shared.name
	}
	t.omitEmpty, t.omitZero, t.quoted, t.integerKey = shared.has("omitempty"), shared.has("omitzero"), shared.has("string"), shared.has("keyasint")
	t.sharedOmitZero = t.omitZero
	problems = readOwnTag(tag, &t, fieldOptionTable)
	return t, problems
}

// isKeyName reports whether encoding/json takes a tag's name as the key.
func isKeyName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		printableASCII := ' ' <= r && r <= '~'
		return strings.ContainsRune("\"'`\\", r) || !printableASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func readOwnTag[T any](tag reflect.StructTag, target *T, table map[string]option[T]) (problems []string) {
	report := func(format string, args ...any) {
		problems = append(problems, "kiln tag: "+fmt.Sprintf(format, args...))
	}
	text := tag.Get(ownTag)
	words, closed := splitOptions(text)
	if !closed {
		report("%q has an opening quote without a closing one", text)
	}
	if words[0] != "" {
		report("%q must start with a comma: it holds options only, and the key is named in the format's tag", text)
	}
	for _, word := range words[1:] {
		name, value, hasValue := strings.Cut(word, "=")
		opt, known := table[name]
		_, forStructs := structOptionTable[name]
		_, forFields := fieldOptionTable[name]
		switch {
		case word == "":
		case !known && forStructs:
			report("option %q is for a whole struct: put it on a blank field, _ struct{}", name)
		case !known && forFields:
			report("option %q is for a single field, not for a whole struct", name)
		case !known:
			report("unknown option %q; did you mean %q?", name, nearest(name, slices.Sorted(maps.Keys(table))))
		case opt.takesValue && !hasValue:
			report("option %q needs a value: %s=...", name, name)
		case !opt.takesValue && hasValue:
			report("option %q takes no value", name)
		default:
			if err := opt.apply(target, value); err != nil {
				report("%v", err)
			}
		}
	}
	return problems
}

// splitOptions splits at commas. A value that has one stands in single quotes: format='Jan 2, 2006'.
func splitOptions(text string) (words []string, closed bool) {
	for {
		word, rest, more := strings.Cut(text, ",")
		if name, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(value, "'") {
			if value, rest, more = strings.Cut(text[len(name)+len("='"):]+",", "',"); !more {
				return append(words, ""), false
			}
			word, rest, more = name+"="+value, strings.TrimSuffix(rest, ","), rest != ""
		}
		words, text = append(words, word), rest
		if !more {
			return words, true
		}
	}
}

// nearest returns the known word with the least edit distance to a misspelt one.
func nearest(word string, known []string) string {
	word = strings.ToLower(word)
	return slices.MinFunc(known, func(a, b string) int { return editDistance(word, a) - editDistance(word, b) })
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
