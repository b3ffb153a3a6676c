package gen

import (
	"go/token"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// explainIdle says why a run did less than its caller may have expected.
func (r *run) explainIdle(folders []*folder, changed bool) {
	planned := slices.ContainsFunc(folders, func(f *folder) bool { return len(f.outputs) > 0 })
	skipLevel := report.Warning
	if planned {
		skipLevel = report.Detail
	}
	var matched, skipped bool
	for _, f := range folders {
		for _, j := range f.jobs {
			matched = matched || len(j.types) > 0
			if !r.HasRecipe && j.FromLine && !j.Recipe.Type.IsZero() && len(j.types) == 0 {
				r.log.Errorf(f.Line(j.Recipe).Pos, noMatch, j.Recipe.Type)
			}
		}
		skipped = r.reportSkipped(f, skipLevel) || skipped
	}
	switch {
	case r.log.Failed():
	case !r.Recipe.Type.IsZero() && !matched:
		r.log.Errorf(token.Position{}, noMatch, r.Recipe.Type)
	case planned || skipped || changed:
	case matched:
		r.log.Errorf(token.Position{}, "nothing to generate: none of the selected types is a struct, slice, array or map, or has an instance")
	case r.Recipe.All || !r.Recipe.Exclude.IsZero():
		r.log.Errorf(token.Position{}, "nothing to generate: no types are left to select")
	default:
		r.log.Errorf(token.Position{}, "nothing to generate: put //kiln:generate above a type, or use -all or -type")
	}
}

func (r *run) reportSkipped(f *folder, level report.Level) (found bool) {
	skipped := f.skipped()
	for _, t := range skipped {
		r.log.Add(level, r.position(t.Spec.Pos()), "%s is skipped: its file is built only for %q; set GOOS, GOARCH, CGO_ENABLED or -tags to generate it", t.Name(), t.File.Constraint)
	}
	return len(skipped) > 0
}

// reportOutdated warns of output that is left in place for another build, and that is for another version of the runtime.
func (r *run) reportOutdated(f *folder) {
	for _, old := range f.untouched() {
		if old.Err == nil && emit.IsForAnotherRuntime(old.Content) {
			r.log.Warnf(report.Top(old.Path), "this is for another version of Kiln, and will not compile; "+
				"it is built only for %q, so run kiln gen again with GOOS, GOARCH or CGO_ENABLED set for that", old.Constraint)
		}
	}
}

const noMatch = "-type %q matches no type; it must match a whole name that is neither marked //kiln:skip nor excluded"

// skipped returns the selected types whose files are in no job's build.
func (f *folder) skipped() []*source.Type {
	included := map[*source.Type]bool{}
	for _, j := range f.jobs {
		for _, t := range j.types {
			included[t] = included[t] || j.build.Includes(t.File)
		}
	}
	return filter(f.Types, func(t *source.Type) bool {
		isIncluded, isSelected := included[t]
		return isSelected && !isIncluded
	})
}
