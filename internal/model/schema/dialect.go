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

	// Rules, which are nil for Kiln's own, and Switches are not public.
	Rules    *Rules
	Switches Switches
}

// Switches are the options of another library that reshape a plan. Those among [Rules.Flags] hold for the
// types that a generator wrote and those that they reach. The others hold for a whole call, and only the engine serves them.
type Switches uint32

const (
	DisallowUnknown Switches = 1 << iota // a key that no field has is an error
	VerbatimKeys                         // keys are matched without unescaping them
	BytesAsText                          // bytes are a plain string in JSON
	TimeNotBuiltin                       // a time goes by its methods
	Sorted                               // a struct's members are in the order of their keys
	StringsAsBytes                       // a string is written as bytes are
	BytesExtension                       // a hook reads and writes bytes
	Extensions                           // a hook may take over any named type
	OmitZero                             // every field is treated as if it were tagged omitzero

	// FirstOwnSwitch and those after it are for the functions of a set of Rules to define and read.
	FirstOwnSwitch
)

// Has reports whether any of the given switches is on.
func (s Switches) Has(switches Switches) bool { return s&switches != 0 }

// Has reports whether any of the given switches is on.
func (d Dialect) Has(switches Switches) bool { return d.Switches.Has(switches) }

// At returns the dialect for a type that was generated in own, and is met by a call in d.
func (d Dialect) At(own Dialect) Dialect {
	ofCall := d.Switches
	for _, flag := range own.Rules.Flags {
		ofCall &^= flag.Switch
	}
	own.Switches |= ofCall
	return own
}

// Flags spells the dialect of a file that was generated under another library's rules.
func (d Dialect) Flags() string {
	rules := d.Rules.OrStandard()
	words := []string{rules.Name}
	for _, flag := range rules.Flags {
		if d.Has(flag.Switch) {
			words = append(words, flag.Name)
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

// ParseFlags undoes [Dialect.Flags], for rules that have been given to [Define].
func ParseFlags(flags string) (Dialect, error) {
	name, rest, _ := strings.Cut(flags, " ")
	known := slices.IndexFunc(defined, func(r *Rules) bool { return r.Name == name })
	if known < 0 {
		return Dialect{}, fmt.Errorf("unknown flag %q", name)
	}
	d := Dialect{Rules: defined[known]}
	for word := range strings.FieldsSeq(rest) {
		if tags, ok := strings.CutPrefix(word, "tags="); ok {
			d.Tags = tags
		} else if n := slices.IndexFunc(d.Rules.Flags, func(f Flag) bool { return f.Name == word }); n >= 0 {
			d.Switches |= d.Rules.Flags[n].Switch
		} else if word == "omit_empty" {
			d.OmitEmpty = true
		} else {
			return Dialect{}, fmt.Errorf("unknown flag %q", word)
		}
	}
	return d, nil
}

// Plain returns d without tag keys that are only the default of its rules, so that both spellings find the same code.
func (d Dialect) Plain() Dialect {
	if d.Rules.IsForeign() && d.Tags == strings.Join(d.Rules.TagKeys, ",") {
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
	if d.Naming == GoName && d.Rules != nil && d.Rules.Key != nil {
		return d.Rules.Key(d.Switches, goName)
	}
	return d.Naming.Apply(goName)
}

// Naming is the rule that names a field whose tag does not.
type Naming uint8

// The values equal those of kiln.Naming.
const (
	GoName Naming = iota
	Snake
	Camel
	Kebab
)

var namingNames = []string{GoName: "go", Snake: "snake", Camel: "camel", Kebab: "kebab"}

func (n Naming) String() string { return namingNames[n] }

// ParseNaming reads a naming as flags and tags spell it.
func ParseNaming(name string) (Naming, error) {
	if n := slices.Index(namingNames, name); n >= 0 {
		return Naming(n), nil
	}
	return GoName, fmt.Errorf("unknown naming %q; the namings are %s", name, strings.Join(namingNames, ", "))
}

// Apply returns the key of a field with the given Go name.
func (n Naming) Apply(goName string) string {
	switch n {
	case Snake:
		return strings.ToLower(strings.Join(words(goName), "_"))
	case Kebab:
		return strings.ToLower(strings.Join(words(goName), "-"))
	case Camel:
		if w := words(goName); len(w) > 0 {
			return strings.ToLower(w[0]) + strings.Join(w[1:], "")
		}
	}
	return goName
}

// words splits an identifier at underscores and where a capital starts a word.
func words(name string) []string {
	var list []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			if startsWord(runes, i) {
				list = append(list, string(runes[start:i]))
				start = i
			}
		}
		list = append(list, string(runes[start:]))
	}
	return list
}

func startsWord(name []rune, i int) bool {
	lower := func(j int) bool { return j < len(name) && unicode.IsLower(name[j]) }
	switch {
	case !unicode.IsUpper(name[i]):
		return false
	case !unicode.IsUpper(name[i-1]):
		return true
	case !lower(i + 1):
		return false
	}
	// The last capital of a run starts a word (HTTPServer), unless all that
	// follows it is a plural (URLs) or a version (IPv6).
	plural := name[i+1] == 's' && !lower(i+2)
	version := name[i+1] == 'v' && i+2 < len(name) && unicode.IsDigit(name[i+2])
	return !plural && !version
}
