package gen

import (
	"errors"
	"slices"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
	"github.com/kiln/kiln/internal/tool/gen/unions"
)

// This file checks the field numbers of unions' variants. The engine handles unions, so no emitter meets them.

// findUnions sets the unionFolders of some jobs of one build, and returns what that must prepare for them.
func findUnions(build *load.Build, jobs []*job) (targets []load.Target) {
	jobs = filter(jobs, func(j *job) bool {
		return slices.ContainsFunc(j.types, func(t *source.Type) bool { return slices.Contains(j.formats(t), schema.Protobuf.Name) })
	})
	if len(jobs) == 0 {
		return nil
	}
	dirs := filter(build.Folders(), func(dir string) bool { return source.Mentions(dir, unions.Mention) })
	for _, j := range jobs {
		j.unionFolders = dirs
	}
	for _, dir := range dirs {
		targets = append(targets, load.Target{Dir: dir, Bodies: true})
	}
	return targets
}

// checkOneofs logs the mistakes in the variants that an output's messages reach.
// A union that this build's source does not spell out is checked by the first call that meets it.
func (r *run) checkOneofs(o *output) {
	if len(o.job.unionFolders) == 0 || o.part != codePart {
		return
	}
	universe := typeinfo.NewUniverse(r.parser.Fset)
	universe.Complete = o.pkg.Complete
	plan, declared := schema.NewPlan(schema.Protobuf, schema.Dialect{}), unions.NewSet(universe)
	for _, dir := range o.job.unionFolders {
		if pkg, err := o.job.build.Package(dir, source.Main); err == nil { // or else it has no file in this build
			declared.Read(pkg)
		}
	}
	variantsOf := func(n *schema.Node) []schema.Variant {
		variants := []schema.Variant{} // since nil would be a mistake
		if union, _ := declared.Union(n.Type); union != nil {
			variants = union.In(plan)
		}
		return variants
	}
	for _, root := range o.roots {
		if !slices.Contains(root.Formats, schema.Protobuf.Name) {
			continue
		}
		message := plan.Generated(universe.Of(root.Type))
		if message.Proto() == nil {
			continue
		}
		for _, err := range message.ProtoProblems(variantsOf) {
			pos := root.Pos
			if problem, ok := errors.AsType[schema.Problem](err); ok {
				pos = emit.Position(problem.Field, pos)
			}
			r.log.Errorf(r.position(pos), "%v", err)
		}
	}
}
