package gen

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/kiln/kiln/internal/compat"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// This file tells the commands that describe types which ones are generated, and how. It writes nothing.

// A Survey is the recipes of some folders. It needs neither their output nor Kiln's runtime.
type Survey struct {
	run     *run
	folders []*folder
}

// A Subject is a type that a recipe takes.
type Subject struct {
	// Type may be an alias, or an instance of a generic type.
	Type    types.Type
	Pos     token.Pos
	Package *load.Package
	// Formats is empty for a type that is not generated, and that only [Survey.Add] has asked for.
	Formats []string
	Dialect schema.Dialect
}

// NewSurvey reads the folders, and finds the recipes that kiln gen would repeat there.
func NewSurvey(parser *source.Parser, dirs []string, log *report.Log) (*Survey, error) {
	s := &Survey{run: &run{parser: parser, log: log}}
	for _, dir := range dirs {
		read, err := parser.Folder(dir, log)
		if err != nil {
			return nil, err
		}
		f := &folder{Folder: read}
		s.run.addJobs(f)
		s.folders = append(s.folders, f)
	}
	return s, nil
}

// DropTools leaves out the recipes of kiln easyjson and kiln codecgen.
func (s *Survey) DropTools() {
	for _, f := range s.folders {
		f.jobs = filter(f.jobs, func(j *job) bool { return !isTool(j.Recipe) })
	}
}

// IsEmpty reports whether no recipe takes a type.
func (s *Survey) IsEmpty() bool {
	return !slices.ContainsFunc(s.jobs(), func(j *job) bool { return len(j.types) > 0 })
}

// Add takes the types whose names match too, in the dialect of their folder's first recipe.
func (s *Survey) Add(names recipe.Pattern) {
	for _, f := range s.folders {
		rec := recipe.Recipe{Type: names}
		if len(f.jobs) > 0 && !isTool(f.jobs[0].Recipe) {
			rec.Dialect = f.jobs[0].Recipe.Dialect
		}
		j := f.newJob(rec, "")
		j.isAdded = true
		f.jobs = append(f.jobs, j)
		s.run.reportSyntaxErrors(j)
	}
}

func (s *Survey) jobs() (all []*job) {
	for _, f := range s.folders {
		all = append(all, f.jobs...)
	}
	return all
}

// Tags returns the build tags that the first recipe which has any was recorded with.
func (s *Survey) Tags() string {
	for _, j := range s.jobs() {
		if j.Tags != "" {
			return j.Tags
		}
	}
	return ""
}

// Bind gives the recipes a build that lists their folders, and returns what that must prepare.
func (s *Survey) Bind(build *load.Build) (targets []load.Target) {
	for _, f := range s.folders {
		targets = append(targets, load.Target{Dir: f.Path})
	}
	for _, j := range s.jobs() {
		j.build = build
		j.types = filter(j.types, func(t *source.Type) bool { return j.folder.Role(t.File) == source.Main })
		targets = append(targets, j.targets()...)
		if j.Recipe.Dialect.Rules == compat.EasyJSON {
			build.Rules = compat.EasyJSON // which hides the methods that would stand in front of its types' fields
		}
	}
	return targets
}

// Subjects returns the types of the prepared build, by folder and recipe. Those of test files are left out.
func (s *Survey) Subjects() ([]Subject, error) {
	var subjects []Subject
	for _, j := range s.jobs() {
		p := planner{run: s.run, job: j}
		if err := p.addTypes(); err != nil {
			return nil, fmt.Errorf("loading %s: %w", j.folder.Path, err)
		}
		for _, o := range filter(p.outputs, func(o *output) bool { return o.part == codePart && o.place.role == source.Main }) {
			for _, root := range o.roots {
				if j.isAdded {
					root.Formats = nil
				}
				subjects = append(subjects, Subject{root.Type, root.Pos, o.pkg, root.Formats, j.Recipe.Dialect})
			}
		}
	}
	return subjects, nil
}

// Excluded returns the generated types that the build's constraints leave out.
func (s *Survey) Excluded() (excluded []*source.Type) {
	for _, j := range filter(s.jobs(), func(j *job) bool { return !j.isAdded }) {
		included := j.included()
		excluded = append(excluded, filter(j.types, func(t *source.Type) bool {
			return !slices.ContainsFunc(included, func(other *source.Type) bool { return other.Name() == t.Name() })
		})...)
	}
	return excluded
}
