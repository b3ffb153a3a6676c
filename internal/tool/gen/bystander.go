package gen

import (
	"go/ast"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A bystander is the job of an earlier run in a folder, which this run was not asked to repeat.
// It is repeated all the same if its output no longer compiles, so that no run succeeds and leaves the package broken.

func (f *folder) findBystanders() {
	for _, old := range f.Outputs {
		made := func(j *job) bool { return j.made(old) }
		if old.Err == nil && !slices.ContainsFunc(f.jobs, made) && !slices.ContainsFunc(f.bystanders, made) {
			f.bystanders = append(f.bystanders, f.newJob(old.Record.Recipe, old.Record.Tags))
		}
	}
}

func (j *job) made(old *source.Output) bool {
	return old.Err == nil && j.Tags == old.Record.Tags && j.Recipe.Equal(old.Record.Recipe)
}

// brokenBystanders returns those with a file that the planned outputs leave in place, and that does not compile.
func (r *run) brokenBystanders(f *folder) ([]*job, error) {
	var broken []*job
	owners := map[*ast.File]*job{}
	left := map[*load.Package][]*ast.File{}
	obsolete := f.obsolete()
	for _, old := range f.Outputs {
		i := slices.IndexFunc(f.bystanders, func(j *job) bool { return j.build != nil && j.made(old) })
		if i < 0 || f.rewrites(old) || slices.Contains(obsolete, old) {
			continue
		}
		j, file := f.bystanders[i], r.parser.Parse(old.Path, old.Content)
		if file.Err != nil {
			broken = append(broken, j)
		} else if j.build.Includes(file) {
			pkg, err := j.build.Package(f.Path, f.Role(file))
			if err != nil {
				return nil, err
			}
			owners[file.Syntax], left[pkg] = j, append(left[pkg], file.Syntax)
		}
	}
	for pkg, files := range left {
		for file := range pkg.CheckOutput(files...) {
			broken = append(broken, owners[file])
		}
	}
	return slices.DeleteFunc(slices.Clone(f.bystanders), func(j *job) bool { return !slices.Contains(broken, j) }), nil
}
