package gen

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// This file holds what differs for the commands that stand in for easyjson and
// codecgen: they select types and name their output as those tools do.

// RunJobs follows some jobs together. Unless the log has Failed, all their output is current afterwards.
func RunJobs(jobs []recipe.Job) *report.Log {
	r := &run{parser: source.NewParser(), log: new(report.Log)}
	folders, err := r.foldersOf(jobs)
	if err == nil {
		err = r.generate(folders, r.explainIdleJobs)
	}
	if err != nil {
		r.log.Errorf(token.Position{}, "%v", err)
	}
	return r.log
}

func (r *run) foldersOf(jobs []recipe.Job) ([]*folder, error) {
	patterns := map[string][]string{} // by tags
	for _, j := range jobs {
		dir, err := filepath.Abs(j.Dir)
		if err != nil {
			return nil, err
		}
		patterns[j.Tags] = append(patterns[j.Tags], dir)
	}
	var dirs []string
	for tags, list := range patterns {
		matched, err := load.Match(list, tags)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, matched...)
	}
	slices.Sort(dirs)
	var folders []*folder
	for _, dir := range slices.Compact(dirs) {
		read, err := r.parser.Folder(dir, r.log)
		if err != nil {
			return nil, err
		}
		f := &folder{Folder: read}
		for _, j := range jobs {
			if sameFile(cmp.Or(j.Dir, "."), dir) {
				f.addJob(r.withKnownFiles(f, j.Recipe), j.Tags)
			}
		}
		for _, j := range f.jobs {
			r.reportSyntaxErrors(j)
		}
		folders = append(folders, f)
	}
	return folders, nil
}

// withKnownFiles reports the files of rec that f lacks, and drops the output that *.go may have caught.
func (r *run) withKnownFiles(f *folder, rec recipe.Recipe) recipe.Recipe {
	kept := slices.DeleteFunc(slices.Clone(rec.Files), func(name string) bool {
		file := f.Source(name)
		if file == nil && f.Output(name) == nil {
			r.log.Errorf(token.Position{}, "%s: no such Go file", filepath.Join(f.Path, name))
		}
		return file == nil || file.WrittenBy() == rec.Dialect.Rules
	})
	if len(kept) > 0 { // none would mean the whole package
		rec.Files = kept
	}
	return rec
}

// explainIdleJobs only warns, since the tools succeed where they find nothing.
func (r *run) explainIdleJobs(folders []*folder, _ bool) {
	for _, f := range folders {
		r.reportSkipped(f, report.Warning)
		for _, j := range f.jobs {
			if len(j.types) == 0 {
				r.log.Warnf(token.Position{}, "%s: `%s` selects no type, and writes nothing", f.Path, j.Recipe)
			}
		}
	}
}

// Selection returns the name of the file that rec writes in dir, and the names of its types, as far as syntax tells.
func Selection(dir string, rec recipe.Recipe) (output string, types []string, err error) {
	read, err := source.NewParser().Folder(dir, new(report.Log))
	if err != nil {
		return "", nil, err
	}
	j := &job{Record: recipe.Record{Recipe: rec}, folder: &folder{Folder: read}}
	j.types = j.folder.selected(rec)
	if len(j.types) == 0 {
		return rec.Output, nil, nil
	}
	for _, t := range j.types {
		types = append(types, t.Name())
	}
	return j.toolFileName(j.toolDefaultPlace(), j.types[0].File.Package()), types, nil
}

func isTool(rec recipe.Recipe) bool { return rec.Dialect.Rules.IsForeign() }

// toolTakes reports whether a tool's recipe takes a type of the files that it covers.
func toolTakes(rec recipe.Recipe, t *source.Type) bool {
	switch name := t.Name(); {
	case t.Spec.Assign.IsValid(), t.File.WrittenBy() != nil, t.File.Ignored():
		return false
	case len(rec.Files) == 0 && strings.HasSuffix(t.File.Name(), testEnding):
		return false
	case rec.NotContaining.Find(name), !rec.Containing.IsZero() && !rec.Containing.Find(name):
		return false
	case !rec.Type.IsZero():
		return rec.Type.Match(name)
	case rec.Dialect.Rules == compat.EasyJSON:
		_, isStruct := t.Spec.Type.(*ast.StructType)
		return t.EasyVerb == source.Generate || t.EasyVerb != source.Skip && rec.All && isStruct
	}
	switch t.Spec.Type.(type) {
	case *ast.StructType, *ast.Ident, *ast.MapType, *ast.ArrayType, *ast.ChanType:
		return true
	}
	return false
}

// toolSuits is suits for a tool's recipe.
func (p *planner) toolSuits(t *source.Type, underlying types.Type) bool {
	switch underlying := underlying.(type) {
	case *types.Struct, *types.Slice, *types.Array, *types.Map:
		return true
	case *types.Basic:
		if underlying.Kind() == types.Invalid || p.job.Recipe.Dialect.Rules == compat.GoCodec {
			return true
		}
	case *types.Chan:
		if p.job.Recipe.Dialect.Rules == compat.GoCodec {
			return true
		}
	}
	if p.job.Recipe.Dialect.Rules == compat.EasyJSON {
		p.log.Warnf(p.position(t.Spec.Pos()), "type %s gets no methods: it is no struct, slice, array or map", t.Name())
	}
	return false
}

const testEnding = "_test.go"

// toolDefaultPlace returns the place whose output has the very name that the tool would give it.
func (j *job) toolDefaultPlace() place {
	plainest := slices.MinFunc(j.types, func(a, b *source.Type) int {
		x, y := j.placeOf(a.File), j.placeOf(b.File)
		return cmp.Or(cmp.Compare(x.role, y.role), len(x.constraint.String())-len(y.constraint.String()))
	})
	return j.placeOf(plainest.File)
}

// toolFileName is fileName for a tool's recipe. The tools write one file, which
// compiles only where all its types do; here each further place has another.
func (j *job) toolFileName(at place, pkg string) string {
	rec, plain := j.Recipe, j.toolDefaultPlace()
	name := strings.TrimSuffix(strings.TrimSuffix(rec.Output, testEnding), ".go")
	if name == "" {
		name = stem(rec, pkg) + "_" + rec.Tool()
		if len(rec.Files) > 0 && at.role == source.Main {
			name = strings.TrimSuffix(rec.Files[0], ".go") + "_" + rec.Tool()
		}
	}
	if at.constraint.String() != plain.constraint.String() {
		name += "_" + constraintWord(at.constraint) + "_" + rec.Tool()
	}
	if at.role == source.ExternalTest && plain.role != source.ExternalTest {
		name += "_test"
	}
	if at.role == source.Main {
		return name + ".go"
	}
	return name + testEnding
}

// replacesOriginal reports whether file is what the original tool wrote in the place of o.
func (o *output) replacesOriginal(file *source.File) bool {
	return file != nil && isTool(o.job.Recipe) && file.Name() == o.name && file.WrittenBy() == o.job.Recipe.Dialect.Rules
}
