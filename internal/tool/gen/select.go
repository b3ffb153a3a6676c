package gen

import (
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// selected returns the types that rec takes, as far as syntax tells, on any platform.
func (f *folder) selected(rec recipe.Recipe) []*source.Type {
	return slices.DeleteFunc(slices.Clone(f.Types), func(t *source.Type) bool {
		return !considers(rec, t) || rec.Exclude.Match(t.Name())
	})
}

// considers reports whether rec takes t unless -exclude says otherwise.
func considers(rec recipe.Recipe, t *source.Type) bool {
	switch {
	case isTool(rec):
		return covers(rec, t.File) && toolTakes(rec, t)
	case !covers(rec, t.File) || t.Verb == source.Skip:
		return false
	case !rec.Type.IsZero():
		return rec.Type.Match(t.Name())
	}
	isAlias := t.Spec.Assign.IsValid()
	return t.Verb == source.Generate || rec.All && !isAlias
}

func covers(rec recipe.Recipe, file *source.File) bool {
	return len(rec.Files) == 0 || slices.Contains(rec.Files, file.Name())
}

// suits reports whether a selected type is of a kind to generate. The less
// directly the user asked for it, the fewer kinds they can have meant.
func (p *planner) suits(t *source.Type, underlying types.Type) bool {
	rec := p.job.Recipe
	if isTool(rec) {
		return p.toolSuits(t, underlying)
	}
	switch underlying := underlying.(type) {
	case *types.Struct, *types.Slice, *types.Array, *types.Map:
		return true
	case *types.Interface, *types.Signature, *types.Chan:
		return t.Verb == source.Generate && !t.OnGroup
	case *types.Basic:
		if underlying.Kind() == types.Invalid {
			return true // so that the error is reported
		}
	}
	return t.Verb == source.Generate || !rec.Type.IsZero()
}

// formats returns the formats to generate for t.
func (j *job) formats(t *source.Type) []string {
	switch {
	case len(t.Formats) > 0 && !isTool(j.Recipe):
		return t.Formats
	case len(j.Recipe.Formats) > 0:
		return j.Recipe.Formats
	}
	return []string{recipe.DefaultFormat}
}

// included returns the types of j whose files are in its build.
func (j *job) included() []*source.Type {
	return slices.DeleteFunc(slices.Clone(j.types), func(t *source.Type) bool { return !j.build.Includes(t.File) })
}

func isGeneric(t *source.Type) bool { return t.Spec.TypeParams != nil }
