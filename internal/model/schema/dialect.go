package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Dialect is the part of the options that reshapes a type's plan. It is
// comparable, and keys plans and generated code together with type and format.
type Dialect struct {
	Naming    Naming
	OmitEmpty bool
	// Tags lists the tag keys to read, first to last, separated by commas.
	// Empty means the format's own.
	Tags string

	// Layer and Switches are not public.
	Layer    Layer
	Switches Switches
}

// Switches are the options of a layer that reshape a plan.
type Switches uint32

// These come from a generator's flags, and hold for the types that it wrote and those that they reach.
const (
	EasySnake Switches = 1 << iota
	EasyCamel
	OmitZero
	DisallowUnknown
	VerbatimKeys // keys are matched without unescaping them
	BytesAsText
	AlwaysArray
	NeverArray
	NeverOmit

	// These come from a go-codec Handle, and hold for a whole call. Only the engine serves them.
	TimeNotBuiltin
	RecursiveEmpty
	StructToArray
	Sorted
	StringsAsBytes
	BytesExtension
	Extensions

	ofGenerator = TimeNotBuiltin - 1
)

// switchNames are in generated files, so none may change.
var switchNames = []string{"snake_case", "lower_camel_case", "omit_zero", "disallow_unknown_fields", "disable_members_unescape", "byte", "toarray", "!toarray", "!omit_empty"}

// Has reports whether any of the given switches is on.
func (s Switches) Has(switches Switches) bool { return s&switches != 0 }

// Has reports whether any of the given switches is on.
func (d Dialect) Has(switches Switches) bool { return d.Switches.Has(switches) }

// At returns the dialect for a type that was generated in home, and is met by a call in d.
func (d Dialect) At(home Dialect) Dialect {
	home.Switches |= d.Switches &^ ofGenerator
	return home
}

// Flags spells the dialect of a layer's generated file.
func (d Dialect) Flags() string {
	words := []string{d.Layer.Rules().name}
	for n, name := range switchNames {
		if d.Has(1 << n) {
			words = append(words, name)
		}
	}
	if d.OmitEmpty {
		words = append(words, "omit_empty")
	}
	if d.Tags != "" {
		words = append(words, "tags="+d.Tags)
	}
	return strings.Join(words, " ")
}

// ParseFlags undoes [Dialect.Flags].
func ParseFlags(flags string) (d Dialect, err error) {
	for word := range strings.FieldsSeq(flags) {
		if tags, ok := strings.CutPrefix(word, "tags="); ok {
			d.Tags = tags
		} else if n := slices.Index(switchNames, word); n >= 0 {
			d.Switches |= 1 << n
		} else if n := slices.IndexFunc(layers[:], func(r Rules) bool { return r.name == word }); n >= 0 {
			d.Layer = Layer(n)
		} else if word == "omit_empty" {
			d.OmitEmpty = true
		} else {
			return Dialect{}, fmt.Errorf("unknown flag %q", word)
		}
	}
	return d, nil
}

// Plain returns d without tag keys that are only its layer's default, so that both spellings find the same code.
func (d Dialect) Plain() Dialect {
	if d.Layer.IsForeign() && d.Tags == strings.Join(d.Layer.Rules().tagKeys, ",") {
		d.Tags = ""
	}
	return d
}

// Check reports a dialect that cannot be used.
func (d Dialect) Check() error {
	if int(d.Naming) >= len(namingNames) {
		return fmt.Errorf("unknown naming %d", d.Naming)
	}
	if d.Tags == "" {
		return nil
	}
	for key := range strings.SplitSeq(d.Tags, ",") {
		if key == "" || key == ownTag || strings.ContainsFunc(key, notInTagKey) {
			return fmt.Errorf("%q cannot be a tag key; write a list such as \"api,json\"", key)
		}
	}
	return nil
}

func notInTagKey(r rune) bool {
	return r == ':' || r == '"' || unicode.IsSpace(r) || unicode.IsControl(r)
}

// Key returns the key of a field whose tag names none.
func (d Dialect) Key(goName string) string {
	switch {
	case d.Naming != GoName:
	case d.Has(EasyCamel):
		return easyCamel(goName)
	case d.Has(EasySnake):
		return easySnake(goName)
	}
	return d.Naming.Apply(goName)
}
