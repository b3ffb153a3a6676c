package gen

import (
	"path/filepath"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// checkNames reports what a new output declares that another file does too.
// Type-checking cannot see all of that, as the other file may be another run's
// output, a test, or for another platform.
func (r *run) checkNames(f *folder, obsolete []*source.Output) {
	others := slices.DeleteFunc(slices.Clone(f.Sources), func(file *source.File) bool {
		return slices.ContainsFunc(f.outputs, func(o *output) bool { return o.replacesOriginal(file) })
	})
	for _, old := range f.Outputs {
		if !f.rewrites(old) && !slices.Contains(obsolete, old) {
			others = append(others, r.parser.Parse(old.Path, old.Content))
		}
	}
	for _, o := range f.outputs {
		if o.parsed == nil {
			continue
		}
		declared := map[string]bool{}
		for name := range o.parsed.Declared() {
			declared[name] = true
		}
		for _, other := range others {
			if other.Package() == o.parsed.Package() && other.Constraint.Overlaps(o.constraint()) && !other.Ignored() {
				r.reportClash(f, o, declared, other)
			}
		}
		others = append(others, o.parsed)
	}
}

// reportClash reports the first of o's declared names that other has too.
func (r *run) reportClash(f *folder, o *output, declared map[string]bool, other *source.File) {
	for name, pos := range other.Declared() {
		switch {
		case !declared[name]:
			continue
		case isTool(o.job.Recipe):
			r.log.Errorf(r.position(pos), "%s is declared here, and `%s` would declare it in %s too; delete the file that is no longer wanted", name, o.job.Recipe, o.name)
		case slices.Contains(f.Sources, other):
			r.log.Errorf(r.position(pos), "%s is declared here, and `%s` would declare it in %s too; leave the type out with -exclude", name, o.job.Recipe, o.name)
		default:
			r.log.Errorf(r.position(o.roots[0].Pos), "%s would be declared in both %s and %s; delete the one that is no longer wanted, or give -std-marshalers to one run only", name, filepath.Base(other.Path), o.name)
		}
		return
	}
}
