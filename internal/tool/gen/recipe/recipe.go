// Package recipe holds the flags that decide what an output file contains, in
// the three places where they are spelled: command lines, go:generate lines
// and the headers of output files.
package recipe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// DefaultFormat is generated when neither a flag nor a directive names another.
const DefaultFormat = "json"

// A Recipe says which types of one package to generate, and how.
// The zero value takes the marked types, for the default format.
type Recipe struct {
	Files   []string // base names; none means the whole package
	All     bool
	Type    Pattern
	Exclude Pattern

	Formats       []string // sorted; none means DefaultFormat
	Dialect       schema.Dialect
	Only          emit.Direction
	StdMarshalers bool

	Output     string // a base name
	Constraint buildtag.Constraint

	// The rest is for the commands that stand in for other tools, which Dialect.Rules tells.
	Containing, NotContaining Pattern // for any part of a name
	BuildTags                 string  // Constraint, as it was given
}

var directionNames = []string{emit.EncodeOnly: "encode", emit.DecodeOnly: "decode"}

// AddFile adds a base name to r.Files, unless it is there.
func (r *Recipe) AddFile(name string) {
	if !slices.Contains(r.Files, name) {
		r.Files = append(r.Files, name)
	}
}

// Equal reports whether two recipes ask for the same.
func (r Recipe) Equal(s Recipe) bool { return r.String() == s.String() }

// Command returns the command line that follows r under the given build tags.
func (r Recipe) Command(tags string) string {
	return joinWords(append([]string{"kiln", r.Tool()}, r.args(tags)...))
}

// String returns the command line that follows r.
func (r Recipe) String() string { return r.Command("") }

// args spells r in the one way that headers use.
func (r Recipe) args(tags string) []string {
	if t, ok := tools[r.Dialect.Rules]; ok {
		return t.args(r, tags)
	}
	var args argList
	args.toggle("-all", r.All)
	args.value("-type", r.Type.String())
	args.value("-exclude", r.Exclude.String())
	args.value("-formats", strings.Join(r.Formats, ","))
	if r.Dialect.Naming != schema.GoName {
		args.value("-naming", r.Dialect.Naming.String())
	}
	args.toggle("-omitempty", r.Dialect.OmitEmpty)
	args.value("-tag-keys", r.Dialect.Tags)
	args.value("-only", directionNames[r.Only])
	args.toggle("-std-marshalers", r.StdMarshalers)
	args.value("-tags", tags)
	args.value("-constraint", r.Constraint.String())
	args.value("-o", r.Output)
	return append(args, r.Files...)
}

type argList []string

func (l *argList) toggle(name string, on bool) {
	if on {
		*l = append(*l, name)
	}
}

func (l *argList) choice(name, text string, on bool) {
	if on {
		l.value(name, text)
	}
}

func (l *argList) value(name, text string) {
	if text != "" {
		*l = append(*l, name, text)
	}
}

// A Pattern is a regular expression for whole type names. The zero value matches none.
type Pattern struct {
	text  string
	whole *regexp.Regexp
}

// Set compiles text into p.
func (p *Pattern) Set(text string) error {
	if text == "" {
		*p = Pattern{}
		return nil
	}
	whole, err := regexp.Compile(text)
	if err != nil {
		return err
	}
	whole.Longest()
	*p = Pattern{text, whole}
	return nil
}

// IsZero reports whether no pattern was given.
func (p Pattern) IsZero() bool { return p.whole == nil }

// Match reports whether p matches all of name.
func (p Pattern) Match(name string) bool { return !p.IsZero() && p.whole.FindString(name) == name }

// Find reports whether p matches any part of name.
func (p Pattern) Find(name string) bool { return !p.IsZero() && p.whole.MatchString(name) }

// String returns the pattern as it was given.
func (p Pattern) String() string { return p.text }
