package migrate

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kiln/kiln/internal/tool/gen/report"
)

// A survey is the module as it stands, under one build.
type survey struct {
	*run
	build    build
	packages []*packages.Package // those to migrate, and their tests
	graph    map[string]*packages.Package
	// users holds, for each tool, the packages that import its library, however indirectly.
	users    map[*tool]map[string]bool
	contents map[string][]byte // of the dependencies' files that have been read
}

// check settles how each output is generated and which types to prove, and refuses what no proof could show.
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
		for _, p := range s.packages {
			s.findSubjects(p)
			s.readHandles(p)
			s.checkHandovers(p)
			s.checkOverrides(p)
		}
		for _, t := range tools {
			s.checkDependencies(t)
		}
	}
	return nil
}

func (r *run) survey(b build) (*survey, error) {
	// Without its -mod flag, the go command leaves go.mod alone.
	loaded, err := r.load(b, r.module.root, r.module.buildFlags(), "GOFLAGS="+r.module.flagsWith(""))
	if err != nil {
		return nil, err
	}
	s := &survey{
		run: r, build: b, contents: map[string][]byte{},
		graph: map[string]*packages.Package{}, users: map[*tool]map[string]bool{easyjson: {}, codecgen: {}},
	}
	for p := range packages.Postorder(loaded) {
		s.graph[p.PkgPath] = p
		s.notePackage(p)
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
	// What is first met in a package's tests needs them.
	slices.SortStableFunc(s.packages, func(a, b *packages.Package) int { return cmp.Compare(a.ForTest, b.ForTest) })
	return s, nil
}

// notePackage keeps what later steps need to know of any package in the build.
func (s *survey) notePackage(p *packages.Package) {
	for _, path := range p.EmbedFiles {
		s.embedded[path] = true
	}
	if p.Types != nil {
		s.noteConstants(p.Types)
	}
	if t := toolOwning(p.PkgPath); t != nil && p.Module != nil {
		provider := cmp.Or(p.Module.Replace, p.Module)
		s.versions[t] = strings.TrimSpace(provider.Path + " " + provider.Version)
	}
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
// and looks in the old files for what the new ones would not do.
func (s *survey) checkOutputs(b build) {
	layouts := map[*output][]layout{}
	for _, o := range sortedValues(s.outputs) {
		i := slices.IndexFunc(s.packages, func(p *packages.Package) bool { return slices.Contains(p.GoFiles, o.path) })
		if o.build != b || len(o.types) == 0 {
			continue
		}
		if i >= 0 {
			layouts[o] = readLayouts(o.tool, o.old, s.packages[i].Types)
			s.checkVocabulary(o, s.packages[i])
		}
		if o.line == nil {
			flags, err := s.inferFlags(o.tool, o.old, o.content, layouts[o])
			if err == nil {
				err = s.adopt(o, flags)
			}
			if err != nil {
				s.log.Errorf(report.Top(o.path), "%v", err)
			}
		}
		o.job.Tags = cmp.Or(b.tags, o.job.Tags)
	}
	for o, list := range layouts {
		for _, l := range list {
			s.compareLayout(o, l)
		}
	}
}

// compareLayout refuses a key that old output reads and the new would not. The proof
// would miss one that is never written, such as a former name that was added by hand.
func (s *survey) compareLayout(o *output, l layout) {
	// A struct with methods of its own follows their flags, wherever it is reached from.
	owner := o
	if other := s.outputOf(ownMethod(l.typ, o.tool.encode)); other != nil && other.job.Dir != "" {
		owner = other
	}
	style, name := styleOf(o.tool, owner.job.Recipe), types.TypeString(l.typ, (*types.Package).Name)
	for _, m := range l.members {
		switch key, kept := style.key(m.field, m.tag); {
		case !kept:
			s.doubtf(s.position(m.field.Pos()), "in %s, %s of %s has the key %q, but would be left out", o.old.Name(), m.field.Name(), name, m.key)
		case key != m.key:
			s.doubtf(s.position(m.field.Pos()), "in %s, %s of %s has the key %q, but would get %q", o.old.Name(), m.field.Name(), name, m.key, key)
		}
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
