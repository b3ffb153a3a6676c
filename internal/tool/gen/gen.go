// Package gen runs kiln gen: it decides which files each package should have,
// has package emit write their source, and brings the disk into line.
//
// A run has four steps, and only the last one writes:
//
//   - jobs: the recipes to follow in each folder, from flags, go:generate lines and old output;
//   - plan: each job's types, loaded and sorted into named output files;
//   - render: the source of those files, type-checked with their packages;
//   - commit: the changes, made or (under -check) reported.
package gen

import (
	"fmt"
	"go/build"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A Request is one call of kiln gen, made in the current directory.
type Request struct {
	recipe.Call
	Trigger Trigger
}

// Run carries out a request. Unless the log has Failed, all output is current afterwards.
func Run(req Request) *report.Log {
	r := &run{Request: req, parser: source.NewParser(), log: new(report.Log)}
	if err := r.do(); err != nil {
		r.log.Errorf(token.Position{}, "%v", err)
	}
	return r.log
}

type run struct {
	Request
	parser *source.Parser
	log    *report.Log
}

// A folder is one directory and the work to do in it.
type folder struct {
	*source.Folder
	files   []string // the base names that the call gave, if any
	jobs    []*job
	earlier []*job
	outputs []*output
	// replaced holds other recipes that have lost a file to the jobs.
	replaced []recipe.Recipe
}

func (r *run) do() error {
	folders, err := r.folders()
	if err != nil {
		return err
	}
	for _, f := range folders {
		r.addJobs(f)
	}
	return r.generate(folders, r.explainIdle)
}

// generate takes the last three steps.
func (r *run) generate(folders []*folder, explainIdle func(folders []*folder, changed bool)) error {
	for _, f := range folders {
		f.findEarlierJobs()
	}
	if err := r.load(folders); err != nil {
		return err
	}
	var changes []change
	for _, f := range folders {
		if err := r.plan(f); err != nil {
			return err
		}
		r.render(f)
		r.checkNames(f)
		r.reportOutdated(f)
		changes = append(changes, r.changes(f)...)
	}
	if err := r.checkPromotions(folders); err != nil {
		return err
	}
	explainIdle(folders, len(changes) > 0)
	if r.log.Failed() {
		return nil
	}
	return r.commit(changes)
}

// load gives each job that has types its build. Jobs with the same tags and rules share one.
func (r *run) load(folders []*folder) error {
	var all []*job
	for _, f := range folders {
		all = slices.Concat(all, f.jobs, f.earlier)
	}
	all = filter(all, func(j *job) bool { return len(j.types) > 0 })
	for _, jobs := range group(all, func(a, b *job) bool { return a.Tags == b.Tags && a.Recipe.Dialect.Rules == b.Recipe.Dialect.Rules }) {
		if err := r.loadFor(jobs); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) loadFor(jobs []*job) error {
	var dirs, imports []string
	for _, j := range jobs {
		dirs = append(dirs, j.folder.Path)
		for _, t := range j.types {
			imports = append(imports, j.imports(j.formats(t))...)
		}
	}
	slices.Sort(imports)
	listed, err := load.List(r.parser, jobs[0].Tags, slices.Compact(dirs), slices.Compact(imports))
	if err != nil {
		return err
	}
	listed.Rules = jobs[0].Recipe.Dialect.Rules
	var targets []load.Target
	for _, j := range jobs {
		j.build = listed
		targets = append(targets, j.targets()...)
	}
	return listed.Prepare(append(targets, findUnions(listed, jobs)...))
}

// imports returns the Kiln packages that j's output for some formats may import.
func (j *job) imports(formats []string) []string {
	paths := emit.Imports(formats)
	if slices.Contains(j.parts(), methodsPart) {
		paths = append(paths, emit.MethodImports(j.Recipe.Dialect.Rules)...)
	}
	return paths
}

func (r *run) position(pos token.Pos) token.Position {
	position := r.parser.Fset.Position(pos)
	// Export data abbreviates the standard library's files, which an editor could not then open.
	if rest, ok := strings.CutPrefix(position.Filename, "$GOROOT"); ok && build.Default.GOROOT != "" {
		position.Filename = filepath.Join(build.Default.GOROOT, rest)
	}
	return position
}

// folders reads the directories that the call names.
func (r *run) folders() ([]*folder, error) {
	dirs, err := load.Match(r.patterns(), r.Tags)
	if err != nil {
		return nil, err
	}
	takesUnmarked := r.Recipe.All || !r.Recipe.Type.IsZero()
	var folders []*folder
	for _, dir := range dirs {
		if r.OutputDir != "" && !sameFile(r.OutputDir, dir) {
			return nil, fmt.Errorf("-o names the folder %s, but output belongs beside its package, in %s", r.OutputDir, dir)
		}
		if len(r.Files) == 0 && !takesUnmarked && !source.MayUseKiln(dir) {
			continue
		}
		read, err := r.parser.Folder(dir, r.log)
		if err != nil {
			return nil, err
		}
		folders = append(folders, &folder{Folder: read, files: r.filesIn(read)})
	}
	return folders, nil
}

// patterns returns the packages of the call, or those of its files.
func (r *run) patterns() []string {
	if len(r.Packages) > 0 {
		return r.Packages
	}
	if len(r.Files) == 0 {
		return []string{"."}
	}
	var patterns []string
	for _, path := range r.Files {
		dir := filepath.Dir(path)
		if !filepath.IsAbs(dir) {
			dir = "." + string(filepath.Separator) + dir
		}
		if _, err := os.Stat(path); err != nil {
			r.log.Errorf(token.Position{}, "%s: no such file", path)
		} else {
			patterns = append(patterns, dir)
		}
	}
	return patterns
}

// filesIn returns the base names of the call's files that are in d.
func (r *run) filesIn(d *source.Folder) []string {
	var names []string
	for _, path := range r.Files {
		name := filepath.Base(path)
		switch {
		case !sameFile(path, filepath.Join(d.Path, name)) || slices.Contains(names, name):
		case d.Source(name) != nil:
			names = append(names, name)
		case d.Output(name) == nil: // output may have been caught by *.go
			r.log.Errorf(token.Position{}, "%s: go ignores a file of this name", path)
		}
	}
	return names
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// filter returns the elements that keep accepts, in a new slice.
func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

// group sorts elements into classes, and keeps their order.
func group[T any](all []T, same func(a, b T) bool) [][]T {
	var groups [][]T
	for _, x := range all {
		if i := slices.IndexFunc(groups, func(g []T) bool { return same(g[0], x) }); i >= 0 {
			groups[i] = append(groups[i], x)
		} else {
			groups = append(groups, []T{x})
		}
	}
	return groups
}
