package gen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A place is where in a folder code is compiled. A job has outputs for each place that it has types in.
type place struct {
	role       source.Role
	constraint buildtag.Constraint
}

func (p place) equal(q place) bool {
	return p.role == q.role && p.constraint.String() == q.constraint.String()
}

// A part is what an output holds.
type part uint8

const (
	codePart    part = iota // encoders and decoders, which need their own version of the runtime
	methodsPart             // methods that the user's code may call
)

// parts returns the files that j writes for each place.
func (j *job) parts() []part {
	if isTool(j.Recipe) || j.Recipe.StdMarshalers {
		return []part{methodsPart, codePart}
	}
	return []part{codePart}
}

// An output is a file that should exist.
type output struct {
	job   *job
	place place
	pkg   *load.Package
	roots []emit.Root
	name  string
	part  part

	// These are set once it is rendered without error.
	content []byte
	parsed  *source.File
}

// constraint returns the constraint of the output's //go:build line.
func (o *output) constraint() buildtag.Constraint {
	c := o.place.constraint.And(o.job.Recipe.Constraint)
	if o.part == codePart {
		c = c.And(buildtag.Without(emit.SkipTag))
	}
	return c
}

// placeOf returns the place of the output for what file declares.
func (j *job) placeOf(file *source.File) place {
	role := j.folder.Role(file)
	if strings.HasSuffix(j.Recipe.Output, testEnding) {
		role = max(role, source.Test)
	}
	return place{role, file.Constraint}
}

// targets returns the packages that planning j loads.
func (j *job) targets() []load.Target {
	included := j.included()
	// Instances of a generic type may be anywhere: in any file, and in functions.
	anyGeneric := slices.ContainsFunc(included, isGeneric)
	var targets []load.Target
	for _, file := range j.folder.Sources {
		declares := slices.ContainsFunc(included, func(t *source.Type) bool { return t.File == file })
		target := load.Target{Dir: j.folder.Path, Role: j.placeOf(file).role, Bodies: anyGeneric}
		if (declares || anyGeneric && j.build.Includes(file)) && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// plan decides which outputs f should have.
func (r *run) plan(f *folder) error {
	if err := r.planJobs(f, f.jobs); err != nil {
		return err
	}
	broken, err := r.brokenEarlierJobs(f)
	if err != nil {
		return fmt.Errorf("loading %s: %w", f.Path, err)
	}
	f.jobs = append(f.jobs, broken...)
	return r.planJobs(f, broken)
}

// planJobs sorts the types of some jobs into outputs, and settles which job gets which of the files that are still free.
func (r *run) planJobs(f *folder, jobs []*job) error {
	var wanted []*output
	for _, j := range jobs {
		if j.build == nil {
			continue
		}
		p := planner{run: r, job: j}
		if err := p.addTypes(); err != nil {
			return fmt.Errorf("loading %s: %w", f.Path, err)
		}
		wanted = append(wanted, p.outputs...)
	}
	r.claim(f, slices.DeleteFunc(wanted, func(o *output) bool { return f.writes(o.name) }))
	return nil
}

// A planner builds the outputs of one job.
type planner struct {
	*run
	job     *job
	outputs []*output
}

func (p *planner) addTypes() error {
	var generics []*source.Type
	for _, t := range p.job.included() {
		at := p.job.placeOf(t.File)
		pkg, err := p.job.build.Package(p.job.folder.Path, at.role)
		if err != nil {
			return err
		}
		declared, ok := pkg.Types.Scope().Lookup(t.Name()).(*types.TypeName)
		switch {
		case t.File.Package() != pkg.Types.Name():
			p.log.Errorf(p.position(t.File.Syntax.Name.Pos()), "package %s, in a folder whose other files are in package %s", t.File.Package(), pkg.Types.Name())
		case !ok:
			p.log.Errorf(p.position(t.Spec.Pos()), "%s redeclared in this package", t.Name())
		case !p.suits(t, declared.Type().Underlying()):
		case isGeneric(t):
			generics = append(generics, t)
			if slices.Contains(p.job.parts(), methodsPart) {
				p.addTo(methodsPart, at, pkg, emit.Root{Type: declared.Type(), Pos: t.Spec.Pos(), Formats: p.job.formats(t)})
			}
		default:
			for _, part := range p.job.parts() {
				p.addTo(part, at, pkg, emit.Root{Type: declared.Type(), Pos: t.Spec.Pos(), Formats: p.job.formats(t)})
			}
		}
	}
	if len(generics) == 0 {
		return nil
	}
	return p.addInstances(generics)
}

func (p *planner) addTo(part part, at place, pkg *load.Package, root emit.Root) {
	i := slices.IndexFunc(p.outputs, func(o *output) bool { return o.part == part && o.place.equal(at) })
	if i < 0 {
		i = len(p.outputs)
		p.outputs = append(p.outputs, &output{job: p.job, place: at, pkg: pkg, part: part, name: p.job.fileName(part, at, pkg.Types.Name())})
	}
	p.outputs[i].roots = append(p.outputs[i].roots, root)
}
