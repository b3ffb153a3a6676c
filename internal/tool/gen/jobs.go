package gen

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A job is one recipe, followed in one folder under one set of build tags.
type job struct {
	recipe.Record
	folder *folder
	types  []*source.Type // on any platform
	build  *load.Build    // nil if there are no types
	// unionFolders may call kiln.Union. They are loaded only for a job that has Protocol Buffers.
	unionFolders []string
	// isAdded marks the job of [Survey.Add], which generates nothing.
	isAdded bool
}

// addJobs decides what to do in f. Where two jobs would start the same file, the earlier one has it.
func (r *run) addJobs(f *folder) {
	if len(r.Files) > 0 && len(f.files) == 0 {
		return
	}
	asked := r.Recipe
	asked.Files = f.files
	// A go:generate line without flags asks for the defaults, or removing its last flag would change nothing.
	if r.HasRecipe || !r.Trigger.isZero() && f.Line(asked) != nil {
		f.addJob(asked, r.Tags)
	} else {
		r.addRecordedJobs(f)
		if len(f.files) > 0 && len(f.jobs) == 0 || len(f.files) == 0 && f.hasUncoveredMark() {
			f.addJob(asked, r.Tags)
		}
	}
	for _, j := range f.jobs {
		r.reportSyntaxErrors(j)
	}
}

// addRecordedJobs adds what f's go:generate lines and the headers of its output ask for.
func (r *run) addRecordedJobs(f *folder) {
	add := func(rec recipe.Recipe, tags string) {
		if len(f.files) == 0 || slices.Equal(f.files, rec.Files) {
			f.addJob(rec, cmp.Or(r.Tags, tags))
		}
	}
	for _, line := range f.Lines {
		add(line.Record.Recipe, line.Record.Tags)
	}
	for _, old := range f.Outputs {
		switch {
		case old.IsPlaceholder():
		case old.Err != nil:
			r.log.Errorf(report.Top(old.Path), "cannot read the recorded command (%v); delete this file and generate it again", old.Err)
		case f.superseded(old), f.orphaned(old):
		case old.Record.FromLine && len(f.Lines) > 0, isTool(old.Record.Recipe):
			add(old.Record.Recipe, old.Record.Tags)
		default:
			add(old.Record.Recipe, "") // for marked types that its tags exclude
			add(old.Record.Recipe, old.Record.Tags)
		}
	}
}

func (f *folder) addJob(rec recipe.Recipe, tags string) {
	if slices.ContainsFunc(f.jobs, func(j *job) bool { return j.Tags == tags && j.Recipe.Equal(rec) }) {
		return
	}
	f.jobs = append(f.jobs, f.newJob(rec, tags))
}

func (f *folder) newJob(rec recipe.Recipe, tags string) *job {
	record := recipe.Record{Recipe: rec, Tags: tags, FromLine: f.Line(rec) != nil}
	return &job{Record: record, folder: f, types: f.selected(rec)}
}

// superseded reports whether the go:generate line that made old has been changed or dropped in favour of others.
func (f *folder) superseded(old *source.Output) bool {
	return old.Record.FromLine && len(f.Lines) > 0 && f.Line(old.Record.Recipe) == nil
}

// orphaned reports whether old is the code of a tool's run whose methods have been deleted. Those are in the one file
// that the original tool would have written, so deleting it means that the run is no longer wanted.
func (f *folder) orphaned(old *source.Output) bool {
	return isTool(old.Record.Recipe) && !slices.ContainsFunc(f.Outputs, func(other *source.Output) bool {
		return other.Record.Recipe.Equal(old.Record.Recipe) && !strings.Contains(other.Constraint.String(), emit.SkipTagPrefix)
	})
}

// hasUncoveredMark reports whether there is a marked type that no job takes or deliberately leaves out.
func (f *folder) hasUncoveredMark() bool {
	return slices.ContainsFunc(f.selected(recipe.Recipe{}), func(t *source.Type) bool {
		return !slices.ContainsFunc(f.jobs, func(j *job) bool { return !isTool(j.Recipe) && considers(j.Recipe, t) })
	})
}

// reportSyntaxErrors reports those that may hide or distort the types of j.
func (r *run) reportSyntaxErrors(j *job) {
	for _, file := range j.folder.Sources {
		if file.Err == nil || !covers(j.Recipe, file) || isTool(j.Recipe) && file.WrittenBy() == j.Recipe.Dialect.Rules {
			continue
		}
		searched := j.Recipe.All || isTool(j.Recipe) || !j.Recipe.Type.IsZero() && len(j.types) == 0
		holdsType := slices.ContainsFunc(j.types, func(t *source.Type) bool { return t.File == file })
		if (searched || holdsType || file.HasDirective) && !file.Ignored() {
			r.log.Errorf(file.Err.Pos, "%s", file.Err.Msg)
		}
	}
}

// selected returns the types that rec takes, as far as syntax tells, on any platform.
func (f *folder) selected(rec recipe.Recipe) []*source.Type {
	return filter(f.Types, func(t *source.Type) bool { return considers(rec, t) && !rec.Exclude.Match(t.Name()) })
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
	// protoc-gen-go's builders are never written, and their file cannot take a directive.
	isBuilder := strings.HasSuffix(t.Name(), "_builder") && strings.HasSuffix(t.File.Name(), ".pb.go")
	return t.Verb == source.Generate || rec.All && !isAlias && !isBuilder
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
	case *types.Interface:
		return t.Verb == source.Generate && !t.OnGroup || p.job.isAdded && underlying.IsMethodSet()
	case *types.Signature, *types.Chan:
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
	return filter(j.types, func(t *source.Type) bool { return j.build.Includes(t.File) })
}

func isGeneric(t *source.Type) bool { return t.Spec.TypeParams != nil }

// An earlier job is that of a past run in a folder, which this run was not asked to repeat.
// It is repeated all the same if its output no longer compiles, so that no run succeeds and leaves the package broken.

func (f *folder) findEarlierJobs() {
	for _, old := range f.Outputs {
		made := func(j *job) bool { return j.made(old) }
		if old.Err == nil && !slices.ContainsFunc(f.jobs, made) && !slices.ContainsFunc(f.earlier, made) {
			f.earlier = append(f.earlier, f.newJob(old.Record.Recipe, old.Record.Tags))
		}
	}
}

func (j *job) made(old *source.Output) bool {
	return old.Err == nil && j.Tags == old.Record.Tags && j.Recipe.Equal(old.Record.Recipe)
}

// brokenEarlierJobs returns those with a file that the planned outputs leave in place, and that does not compile.
func (r *run) brokenEarlierJobs(f *folder) ([]*job, error) {
	var broken []*job
	owners := map[*ast.File]*job{}
	left := map[*load.Package][]*ast.File{}
	for _, old := range f.untouched() {
		i := slices.IndexFunc(f.earlier, func(j *job) bool { return j.build != nil && j.made(old) })
		if i < 0 {
			continue
		}
		j, file := f.earlier[i], r.parser.Parse(old.Path, old.Content)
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
	return filter(f.earlier, func(j *job) bool { return slices.Contains(broken, j) }), nil
}
