package migrate

import (
	"cmp"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/kiln/kiln/internal/gen/report"
)

// A survey is the module as it stands, under one build.
type survey struct {
	*run
	packages []*packages.Package // those to migrate, and their tests
	graph    map[string]*packages.Package
	// users holds, for each tool, the packages that import its library, however indirectly.
	users    map[*tool]map[string]bool
	contents map[string][]byte // of the dependencies' files that have been read
}

// check settles how each output is generated, and refuses what would change on the wire.
func (r *run) check() error {
	if len(r.changes)+len(r.outputs) == 0 {
		return nil
	}
	r.builds[build{}] = nil
	for _, o := range sortedValues(r.outputs) {
		r.prepare(o)
	}
	for _, dir := range r.dirs {
		for _, file := range r.sources[dir] {
			if b, found := r.module.buildFor(file.Constraint); found && r.changes[file.Path] != nil && importsLibrary(file.Syntax) {
				r.builds[b] = append(r.builds[b], dir)
			}
		}
	}
	for _, b := range r.sortedBuilds() {
		if r.log.Failed() {
			return nil
		}
		s, err := r.survey(b)
		if err != nil || r.log.Failed() {
			return err
		}
		s.checkOutputs(b)
		for _, t := range tools {
			s.checkDependencies(t)
		}
		for _, p := range s.packages {
			s.checkHandovers(p)
			s.reportHeirs(p)
			s.checkOverrides(p)
		}
	}
	return nil
}

func (r *run) survey(b build) (*survey, error) {
	// Without its -mod flag, the go command leaves go.mod alone.
	loaded, err := r.load(b, r.module.root, "GOFLAGS="+r.module.flagsWith(""))
	if err != nil {
		return nil, err
	}
	s := &survey{
		run: r, contents: map[string][]byte{},
		graph: map[string]*packages.Package{}, users: map[*tool]map[string]bool{easyjson: {}, codecgen: {}},
	}
	for p := range packages.Postorder(loaded) {
		s.graph[p.PkgPath] = p
		for _, t := range tools {
			for _, imported := range p.Imports {
				s.users[t][p.PkgPath] = s.users[t][p.PkgPath] || t.owns(imported.PkgPath) || s.users[t][imported.PkgPath]
			}
		}
		// What cannot be read might hide a change.
		if len(p.Errors) > 0 && len(p.GoFiles)+len(p.IgnoredFiles) == 0 {
			e := compileErrors(p, r.module.root)[0]
			r.log.Errorf(e.at, "%s", e.message)
		}
	}
	for _, p := range loaded {
		for _, e := range compileErrors(p, r.module.root) {
			r.known[e.key()] = true
		}
		if r.migrates(p.Dir) && p.Types != nil {
			s.packages = append(s.packages, p)
		}
	}
	return s, nil
}

// isOwn reports whether a package is among those to migrate.
func (s *survey) isOwn(pkg *types.Package) bool {
	return pkg != nil && s.graph[pkg.Path()] != nil && s.migrates(s.graph[pkg.Path()].Dir)
}

// isForeign reports whether a package stays as it is, and is not one of the libraries.
func (s *survey) isForeign(pkg *types.Package) bool {
	return pkg != nil && !s.isOwn(pkg) && toolOwning(pkg.Path()) == nil
}

// outputOf returns the output that declares a method, or nil.
func (s *survey) outputOf(method *types.Func) *output {
	if method == nil {
		return nil
	}
	return s.outputs[s.position(method.Pos()).Filename]
}

// checkOutputs gives a job to each output of a build that no line describes,
// and compares what every job would write with what the old file does.
func (s *survey) checkOutputs(b build) {
	layouts := map[*output][]layout{}
	for _, o := range sortedValues(s.outputs) {
		i := slices.IndexFunc(s.packages, func(p *packages.Package) bool { return slices.Contains(p.GoFiles, o.path) })
		if o.build != b || len(o.types) == 0 {
			continue
		}
		if i >= 0 {
			layouts[o] = readLayouts(o.tool, o.old, s.packages[i].Types)
		}
		if o.line == nil {
			flags, err := s.inferFlags(o.tool, o.old, o.content, layouts[o])
			if err == nil {
				err = s.adopt(o, flags)
			}
			if err != nil {
				s.log.Errorf(report.Top(o.path), "%v", err)
			}
		} else if o.old != nil {
			s.compareFlags(o, layouts[o])
		}
		o.job.Tags = cmp.Or(b.tags, o.job.Tags)
	}
	for o, list := range layouts {
		for _, l := range list {
			s.compareLayout(o, l)
		}
		if o.tool == codecgen {
			s.reportCodecgenQuirks(list)
		}
	}
}

// compareFlags refuses a line that disagrees with its old output on more than single members.
func (s *survey) compareFlags(o *output, layouts []layout) {
	flag := s.contradiction(styleOf(o.tool, o.job.Recipe), o.old, o.content, layouts)
	if had := len(receiversOf(o.old, "MarshalJSON")) > 0; o.tool == easyjson && had != o.job.Recipe.StdMarshalers && len(layouts) > 0 {
		flag = "-no_std_marshalers"
	}
	if flag != "" {
		s.log.Errorf(o.line.at, "this line and %s, its old output, disagree on %s; %s", filepath.Base(o.path), flag, staleRemedy)
	}
}

func (s *survey) compareLayout(o *output, l layout) {
	// A struct with methods of its own follows their flags, wherever it is reached from.
	owner := o
	if other := s.outputOf(ownMethod(l.typ, o.tool.encode)); other != nil && other.job.Dir != "" {
		owner = other
	}
	style, name := styleOf(o.tool, owner.job.Recipe), types.TypeString(l.typ, (*types.Package).Name)
	for _, d := range style.differences(l) {
		s.log.Errorf(s.position(d.field.Pos()), "in %s, %s of %s %s; %s", o.old.Name(), d.field.Name(), name, d.text, staleRemedy)
	}
	for _, field := range style.additions(l) {
		s.warnf(s.position(field.Pos()), "%s leaves out %s of %s, which will now be read and written", o.old.Name(), field.Name(), name)
	}
}

// sourcesOf returns the files of a package that the migration does not replace.
func (s *survey) sourcesOf(p *packages.Package) (files []*ast.File) {
	for _, file := range p.Syntax {
		if s.outputs[s.position(file.Pos()).Filename] == nil {
			files = append(files, file)
		}
	}
	return files
}
