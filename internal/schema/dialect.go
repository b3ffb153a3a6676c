package schema

import (
	"fmt"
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
