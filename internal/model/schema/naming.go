package schema

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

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
