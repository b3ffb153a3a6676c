package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// ownTag is the key of the tag that holds Kiln's own options.
const ownTag = "kiln"

// fieldTag is what a field's tags say.
type fieldTag struct {
	name                string
	skip                bool
	omitEmpty, omitZero bool
	quoted              bool
}

// structOptions are the defaults for a struct's fields, and for those that it embeds.
type structOptions struct {
	naming              Naming
	omitEmpty, omitZero bool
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
}

var structOptionTable = map[string]option[structOptions]{
	"omitempty": flag(func(o *structOptions) { o.omitEmpty = true }),
	"omitzero":  flag(func(o *structOptions) { o.omitZero = true }),
	"naming": {takesValue: true, apply: func(o *structOptions, value string) (err error) {
		o.naming, err = ParseNaming(value)
		return err
	}},
}

// read applies the kiln tag of a blank field.
func (o *structOptions) read(tag reflect.StructTag) (problems []string) {
	return readOwnTag(tag, o, structOptionTable)
}

// readFieldTag reads the first of the format's tags that is present, and the kiln tag.
// The format's tag is shared with other libraries, so options unknown there are no mistake.
func readFieldTag(tag reflect.StructTag, keys []string) (t fieldTag, problems []string) {
	for _, key := range keys {
		text, ok := tag.Lookup(key)
		if !ok {
			continue
		}
		words := strings.Split(text, ",")
		t.skip = text == "-"
		if isKeyName(words[0]) {
			t.name = words[0]
		}
		t.omitEmpty = slices.Contains(words[1:], "omitempty")
		t.omitZero = slices.Contains(words[1:], "omitzero")
		t.quoted = slices.Contains(words[1:], "string")
		break
	}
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
	words := strings.Split(text, ",")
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
