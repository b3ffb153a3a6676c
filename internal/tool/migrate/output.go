package migrate

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// follow makes a go:generate line the source of the files that it writes.
func (r *run) follow(c legacy.GenerateLine) {
	args, ok := recipe.Expand(c.Args, c.File.Name(), c.File.Package())
	if !ok {
		r.Log.Warnf(c.Pos, "this line depends on the environment, so its output is regenerated from what that file shows")
		return
	}
	_, jobs, err := recipe.ParseJobs(c.Tool.Name, args, c.File.Name())
	if err != nil {
		r.Log.Errorf(c.Pos, "%s: %v", c.Tool.Name, err)
	}
	for _, job := range jobs {
		if !filepath.IsAbs(job.Dir) {
			job.Dir = filepath.Join(filepath.Dir(c.File.Path), job.Dir)
		}
		name, types, err := gen.Selection(job.Dir, job.Recipe)
		types = slices.Sorted(slices.Values(types))
		selects := len(types) > 0
		if name == "" && len(job.Recipe.Files) > 0 { // it selects nothing, though it may have once
			name = strings.TrimSuffix(job.Recipe.Files[0], ".go") + "_" + c.Tool.Name + ".go"
		}
		path := filepath.Join(job.Dir, name)
		switch o := r.Outputs[path]; {
		case err != nil:
			r.Log.Errorf(c.Pos, "%s: %v", c.Tool.Name, err)
		case o == nil && (c.File.Ignored() || source.ReadOutput(path) != nil): // the line never runs, or has been migrated
		case !r.Module.Migrates(job.Dir):
			r.Log.Errorf(c.Pos, "this line generates for %s; name that package too", job.Dir)
		case o == nil && selects && module.Exists(path):
			r.Log.Errorf(c.Pos, "this line writes %s, but %s did not generate that file; rename it, or give the line another output", name, c.Tool.Name)
		case o == nil:
			if selects {
				r.Outputs[path] = &legacy.Output{Tool: c.Tool, Path: path, Line: &c, Job: job, Types: types}
			}
		case o.Tool == c.Tool:
			o.Line, o.Job, o.Types = &c, job, types
		}
	}
}

// prepare settles which types an output is for, and under which build they are declared.
func (r *run) prepare(o *legacy.Output) {
	for _, file := range r.sources[o.Dir()] {
		if file.Err != nil && !file.Ignored() { // it may hide types
			r.Log.Errorf(file.Err.Pos, "%s", file.Err.Msg)
		}
	}
	var constraint buildtag.Constraint
	if o.Old != nil {
		constraint = o.Old.Constraint
		r.ReportHandEdits(o)
		r.compareTypes(o)
	}
	for _, name := range o.Types {
		files := r.declaring(o.Dir(), name)
		if len(files) > 0 {
			o.Files = append(o.Files, files[0].Name())
		}
		// A type that each platform declares for itself constrains nothing.
		if len(files) == 1 {
			constraint = constraint.And(files[0].Constraint)
		}
	}
	if tags, err := buildtag.Parse(strings.ReplaceAll(o.Job.Tags, ",", " && ")); err == nil {
		constraint = constraint.And(tags)
	}
	var found bool
	if o.Build, found = r.Module.BuildFor(constraint); !found {
		r.Log.Errorf(report.Top(o.Path), "found no build that meets %s", constraint)
	}
	r.builds[o.Build] = append(r.builds[o.Build], o.Dir())
}

// compareTypes takes the types from the old file if no line names them, and otherwise reports those that the line leaves out.
func (r *run) compareTypes(o *legacy.Output) {
	had := slices.DeleteFunc(query.ReceiversOf(o.Old.File, o.Tool.Encode, o.Tool.Decode), func(name string) bool { return len(r.declaring(o.Dir(), name)) == 0 })
	if o.Line == nil {
		o.Types = had
		return
	}
	for _, name := range had {
		if !slices.Contains(o.Types, name) {
			r.Log.Errorf(o.Line.Pos, "%s has methods in %s, but this line does not select it; mend the line, or run it to drop them", name, o.Old.Name())
		}
	}
}

// declaring returns the files in dir that declare a type.
func (r *run) declaring(dir, name string) []*source.File {
	var files []*source.File
	for _, file := range r.sources[dir] {
		declares := slices.ContainsFunc(file.Syntax.Decls, func(decl ast.Decl) bool {
			types, ok := decl.(*ast.GenDecl)
			return ok && types.Tok == token.TYPE && slices.ContainsFunc(types.Specs, func(spec ast.Spec) bool {
				return spec.(*ast.TypeSpec).Name.Name == name
			})
		})
		if declares && !file.Ignored() {
			files = append(files, file)
		}
	}
	return files
}
