package gen

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/gen/buildtag"
	"github.com/kiln/kiln/internal/gen/emit"
	"github.com/kiln/kiln/internal/gen/load"
	"github.com/kiln/kiln/internal/gen/source"
)

// A place is where in a folder code is compiled. A job has one output for each place that it has types in.
type place struct {
	role       source.Role
	constraint buildtag.Constraint
}

func (p place) equal(q place) bool {
	return p.role == q.role && p.constraint.String() == q.constraint.String()
}

// An output is a file that should exist.
type output struct {
	job   *job
	place place
	pkg   *load.Package
	roots []emit.Root
	name  string

	// These are set once it is rendered without error.
	content []byte
	parsed  *source.File
}

// constraint returns the constraint of the output's //go:build line.
func (o *output) constraint() buildtag.Constraint {
	return o.place.constraint.And(o.job.Recipe.Constraint)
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

// plan sorts the types of f's jobs into outputs, and settles which job gets which file.
func (r *run) plan(f *folder) error {
	var wanted []*output
	for _, j := range f.jobs {
		if j.build == nil {
			continue
		}
		p := planner{run: r, job: j}
		if err := p.addTypes(); err != nil {
			return fmt.Errorf("loading %s: %w", f.Path, err)
		}
		wanted = append(wanted, p.outputs...)
	}
	r.claim(f, wanted)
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
			if generics = append(generics, t); isTool(p.job.Recipe) { // for its methods alone
				p.add(at, pkg, emit.Root{Type: declared.Type(), Pos: t.Spec.Pos()})
			}
		default:
			p.add(at, pkg, emit.Root{Type: declared.Type(), Pos: t.Spec.Pos(), Formats: p.job.formats(t)})
		}
	}
	if len(generics) == 0 {
		return nil
	}
	return p.addInstances(generics)
}

func (p *planner) add(at place, pkg *load.Package, root emit.Root) {
	i := slices.IndexFunc(p.outputs, func(o *output) bool { return o.place.equal(at) })
	if i < 0 {
		i = len(p.outputs)
		p.outputs = append(p.outputs, &output{job: p.job, place: at, pkg: pkg, name: p.job.fileName(at, pkg.Types.Name())})
	}
	p.outputs[i].roots = append(p.outputs[i].roots, root)
}
