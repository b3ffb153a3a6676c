package gen

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// fileName returns the name of one part of j's output for a place in the named package.
// Where the last word is "kiln", a name implies no build constraint.
func (j *job) fileName(part part, at place, pkg string) string {
	if isTool(j.Recipe) {
		name := j.toolFileName(at, pkg)
		if part == methodsPart {
			return name
		}
		return withSuffix(strings.TrimSuffix(strings.TrimSuffix(name, testEnding), ".go"), at.role)
	}
	words := []string{stem(j.Recipe, pkg)}
	plain := j.defaultPlace()
	if at.role == source.ExternalTest && plain.role != source.ExternalTest && hasOwnStem(j.Recipe) {
		words = append(words, "test") // as the package's name would have said
	}
	if j.Recipe.Output == "" {
		words = append(words, qualifiers(j.Recipe)...)
	}
	if at.constraint.String() != plain.constraint.String() {
		words = append(words, constraintWord(at.constraint))
	}
	if part == methodsPart {
		words = append(words, "marshalers")
	}
	return withSuffix(strings.Join(words, "_"), at.role)
}

func withSuffix(name string, role source.Role) string {
	if role == source.Main {
		return name + recipe.Suffix
	}
	return name + recipe.TestSuffix
}

// defaultPlace returns the place whose output needs no word to tell it from the job's others.
func (j *job) defaultPlace() place {
	first := j.placeOf(j.types[0].File)
	elsewhere := func(t *source.Type) bool { return !j.placeOf(t.File).equal(first) }
	if !hasOwnStem(j.Recipe) || slices.ContainsFunc(j.types, elsewhere) {
		return place{}
	}
	return first
}

func hasOwnStem(rec recipe.Recipe) bool { return rec.Output != "" || len(rec.Files) > 0 }

func stem(rec recipe.Recipe, pkg string) string {
	switch {
	case rec.Output != "":
		return strings.TrimSuffix(strings.TrimSuffix(rec.Output, recipe.Suffix), recipe.TestSuffix)
	case len(rec.Files) > 0:
		// go looks for a constraint before the first dot, as in conn_linux.pb.go.
		name := strings.TrimSuffix(strings.TrimSuffix(rec.Files[0], ".go"), "_test")
		return strings.ReplaceAll(name, ".", "_")
	case strings.HasPrefix(pkg, "_"):
		return "pkg" + pkg // go would ignore the file
	}
	return pkg
}

var plainNames = regexp.MustCompile(`^[\pL\pN_]+(\|[\pL\pN_]+)*$`)

// qualifiers returns a word for each flag whose output is an addition to that of other runs, not a replacement.
func qualifiers(rec recipe.Recipe) []string {
	var words []string
	if pattern := rec.Type.String(); plainNames.MatchString(pattern) {
		words = append(words, word(strings.ToLower(strings.ReplaceAll(pattern, "|", "_")), pattern))
	} else if pattern != "" {
		words = append(words, digest(pattern))
	}
	if !slices.Contains(rec.Formats, recipe.DefaultFormat) {
		words = append(words, rec.Formats...)
	}
	if rec.Dialect.Naming != schema.GoName {
		words = append(words, rec.Dialect.Naming.String())
	}
	if rec.Dialect.OmitEmpty {
		words = append(words, "omitempty")
	}
	if keys := rec.Dialect.Tags; keys != "" {
		words = append(words, word(strings.ReplaceAll(keys, ",", "_"), keys))
	}
	switch rec.Only {
	case emit.EncodeOnly:
		words = append(words, "encode")
	case emit.DecodeOnly:
		words = append(words, "decode")
	}
	return words
}

var operatorWords = strings.NewReplacer(" && ", "_and_", " || ", "_or_", "!", "not_", ".", "_")

func constraintWord(c buildtag.Constraint) string {
	return word(operatorWords.Replace(c.String()), c.String())
}

var fitForName = regexp.MustCompile(`^[\p{Ll}\p{Lo}\pN_]{1,40}$`)

// word returns readable if it makes a decent part of a file name, and otherwise a digest of the original.
func word(readable, original string) string {
	if fitForName.MatchString(readable) {
		return readable
	}
	return digest(original)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// sameFiles reports whether two recipes differ only in flags that leave the
// names of their output alone, so that one is a revision of the other.
func sameFiles(a, b recipe.Recipe) bool {
	switch {
	case a.Dialect.Rules != b.Dialect.Rules:
		return false
	case a.Output != "" || b.Output != "":
		return a.Output == b.Output
	case isTool(a):
		return slices.Equal(a.Files, b.Files)
	}
	return slices.Equal(a.Files, b.Files) && a.Type.String() == b.Type.String() && slices.Equal(qualifiers(a), qualifiers(b))
}
