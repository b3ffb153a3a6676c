package gen

import (
	"path/filepath"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// obsolete returns the old output that no longer has a source.
func (f *folder) obsolete() []*source.Output {
	return slices.DeleteFunc(slices.Clone(f.Outputs), func(old *source.Output) bool {
		return f.rewrites(old) || !f.isObsolete(old)
	})
}

func (f *folder) rewrites(old *source.Output) bool { return f.writes(filepath.Base(old.Path)) }

func (f *folder) writes(name string) bool {
	return slices.ContainsFunc(f.outputs, func(o *output) bool { return o.name == name })
}

// isObsolete judges output that this run does not write.
func (f *folder) isObsolete(old *source.Output) bool {
	if old.Err != nil {
		return old.IsPlaceholder()
	}
	if f.orphaned(old) {
		return true
	}
	rec := old.Record.Recipe
	if len(f.selected(rec)) == 0 {
		return !slices.ContainsFunc(f.Sources, func(file *source.File) bool { return file.Err != nil && file.HasDirective })
	}
	lost := slices.ContainsFunc(f.replaced, func(r recipe.Recipe) bool { return sameFiles(r, rec) })
	return slices.ContainsFunc(f.jobs, func(j *job) bool {
		// A job that would have written the file, or its successor, has the say.
		succeeds := j.FromLine && f.superseded(old) || j.build != nil && (lost || sameFiles(j.Recipe, rec))
		return succeeds && !j.overlooks(old)
	})
}

// overlooks reports whether old may come from a source that j's build leaves out.
func (j *job) overlooks(old *source.Output) bool {
	if j.build == nil {
		return false
	}
	return slices.ContainsFunc(j.folder.Sources, func(file *source.File) bool {
		return !j.build.Includes(file) && old.Constraint.Implies(file.Constraint)
	})
}
