package gen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// claim sets f.outputs to one of the wanted outputs for each file name.
func (r *run) claim(f *folder, wanted []*output) {
	// Names that differ only in case are one file on some systems, and go refuses them on all.
	for _, rivals := range group(wanted, func(a, b *output) bool { return strings.EqualFold(a.name, b.name) }) {
		name := rivals[0].name
		old := f.Output(name)
		winner := slices.MaxFunc(rivals, func(a, b *output) int { return likeness(a.job, old) - likeness(b.job, old) })
		for _, rival := range rivals {
			if rival != winner && (rival.job == winner.job || f.mustCoexist(winner.job.Recipe, rival.job.Recipe)) {
				r.reportContest(f, name, winner.job.Recipe, rival.job.Recipe)
			}
		}
		if r.mayWrite(f, winner, old) {
			f.outputs = append(f.outputs, winner)
		}
	}
}

// likeness scores how nearly j is the job that made old, which may be nil.
func likeness(j *job, old *source.Output) int {
	switch {
	case old == nil || !j.Recipe.Equal(old.Record.Recipe):
		return 0
	case j.Tags != old.Record.Tags:
		return 1
	}
	return 2
}

// mayWrite reports whether o may take the place of whatever has its name.
func (r *run) mayWrite(f *folder, o *output, old *source.Output) bool {
	path := filepath.Join(f.Path, o.name)
	if old == nil {
		if other, taken := f.occupant(o.name); taken && !o.replacesOriginal(f.Source(other)) {
			r.log.Errorf(report.Top(filepath.Join(f.Path, other)),
				"this file is in the way of the output %s, and kiln replaces only its own; rename it, or name another output with -o", o.name)
			return false
		}
		return true
	}
	before, now := old.Record.Recipe, o.job.Recipe
	switch {
	case old.Err != nil || before.Equal(now) || f.superseded(old) && o.job.FromLine:
	case isTool(now) && now.Dialect.Rules == before.Dialect.Rules: // the tools overwrite their output without a word
	case f.mustCoexist(now, before):
		r.reportContest(f, o.name, before, now)
		return false
	case r.Check:
	case f.Line(before) != nil:
		r.log.Warnf(f.Line(before).Pos, "go generate will undo this run: this line writes %s with other flags", o.name)
		f.replaced = append(f.replaced, before)
	default:
		r.log.Warnf(report.Top(path), "replacing the output of `%s`; to keep both, name another file with -o", before)
		f.replaced = append(f.replaced, before)
	}
	return true
}

// occupant returns the entry of f that has the given name, in any case.
func (f *folder) occupant(name string) (entry string, found bool) {
	entries, _ := os.ReadDir(f.Path) // it has just been read
	for _, e := range entries {
		if strings.EqualFold(e.Name(), name) {
			return e.Name(), true
		}
	}
	return "", false
}

// mustCoexist reports whether something would be lost if winner took a file that loser also writes.
func (f *folder) mustCoexist(winner, loser recipe.Recipe) bool {
	switch {
	case winner.Equal(loser):
		return false
	case f.Line(winner) != nil && f.Line(loser) != nil:
		return true
	case sameFiles(winner, loser):
		return false
	}
	kept := f.selected(winner)
	return slices.ContainsFunc(f.selected(loser), func(t *source.Type) bool { return !slices.Contains(kept, t) })
}

func (r *run) reportContest(f *folder, name string, holder, challenger recipe.Recipe) {
	pos, remedy := report.Top(filepath.Join(f.Path, name)), "give one of them a file of its own with -o"
	if line := f.Line(challenger); line != nil {
		pos = line.Pos
	}
	if f.Line(holder) == nil {
		remedy += ", or delete the file"
	}
	r.log.Errorf(pos, "`%s` and `%s` both write %s; %s", holder, challenger, name, remedy)
}

// checkNames reports what a new output declares that another file does too.
// Type-checking cannot see all of that, as the other file may be another run's
// output, a test, or for another platform.
func (r *run) checkNames(f *folder) {
	others := slices.DeleteFunc(slices.Clone(f.Sources), func(file *source.File) bool {
		return slices.ContainsFunc(f.outputs, func(o *output) bool { return o.replacesOriginal(file) })
	})
	for _, old := range f.untouched() {
		others = append(others, r.parser.Parse(old.Path, old.Content))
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
