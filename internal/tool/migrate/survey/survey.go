// Package survey reads a module before it is migrated. It chooses the types and formats that the
// proof is to run, and reports what running them could not show: edits to generated files, and
// values that are shared with packages which keep the old libraries.
package survey

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/module"
	"github.com/kiln/kiln/internal/tool/migrate/probe"
	"github.com/kiln/kiln/internal/tool/migrate/proof"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// A Log gathers what a migration has to tell.
type Log struct {
	report.Log
	// Doubts holds what would change the wire format, or might. The run goes on, so that the user sees all that -accept would cover.
	Doubts report.Log
}

// A Survey is what is known of a module before it is changed.
type Survey struct {
	Module  *module.Module
	Outputs map[string]*legacy.Output // by path
	Parser  *source.Parser
	Log     *Log

	// Sites holds the types that the proof is to run.
	Sites []*proof.Site
	// Hints and the handles that [Survey.Handles] returns say which values and formats it tries.
	Hints probe.Hints
	// Unread holds the settings of Handles that only running the program would show.
	Unread []token.Position
	// Embedded holds the files that go:embed lines name.
	Embedded map[string]bool
	// Versions holds the module that provides each library, with its version.
	Versions map[*legacy.Tool]string

	broken  map[string]bool // the errors that the module has already, by errorKey
	chosen  map[string]bool // the subjects of all sites
	options handleOptions
}

// New returns a survey that has seen no build yet. The caller adds the outputs.
func New(m *module.Module, log *Log) *Survey {
	return &Survey{
		Module: m, Outputs: map[string]*legacy.Output{}, Parser: source.NewParser(), Log: log,
		Hints:    probe.Hints{Constants: map[string][]string{}, Generated: map[string]bool{}},
		Embedded: map[string]bool{}, Versions: map[*legacy.Tool]string{},
		broken: map[string]bool{}, chosen: map[string]bool{}, options: handleOptions{},
	}
}

// Position returns where something is in its file, whatever line directives say.
func (s *Survey) Position(pos token.Pos) token.Position { return s.Parser.Fset.PositionFor(pos, false) }

// SortedOutputs returns the outputs in the order of their paths.
func (s *Survey) SortedOutputs() []*legacy.Output {
	return slices.SortedFunc(maps.Values(s.Outputs), func(a, b *legacy.Output) int { return cmp.Compare(a.Path, b.Path) })
}

// WasBroken reports whether the module had an error before the migration.
func (s *Survey) WasBroken(e module.CompileError) bool { return s.broken[errorKey(e)] }

// errorKey is the same for an error before and after the migration, which moves lines and renames packages.
func errorKey(e module.CompileError) string {
	message := e.Message
	for _, t := range legacy.Tools {
		message = strings.ReplaceAll(message, t.Compat, t.Library)
	}
	return e.Pos.Filename + ": " + message
}

// A pass is the survey of one build.
type pass struct {
	*Survey
	build    module.Build
	packages []*packages.Package // those to migrate, and their tests
	graph    map[string]*packages.Package
	// users holds, for each tool, the packages that import its library, however indirectly.
	users map[*legacy.Tool]map[string]bool
	// oldFiles holds the dependencies' files that have been read, or nil for those that no tool wrote.
	oldFiles map[string]*legacy.File
}

// Check loads some folders under a build. It settles how each of the build's outputs
// is generated and which types to prove, and refuses what no proof could show.
func (s *Survey) Check(ctx context.Context, b module.Build, dirs []string) error {
	loaded, err := s.Module.Load(ctx, s.Parser.Fset, b, dirs)
	if err != nil {
		return err
	}
	pass := &pass{
		Survey: s, build: b, graph: map[string]*packages.Package{}, oldFiles: map[string]*legacy.File{},
		users: map[*legacy.Tool]map[string]bool{legacy.EasyJSON: {}, legacy.Codecgen: {}},
	}
	pass.run(loaded)
	return nil
}

func (s *pass) run(loaded []*packages.Package) {
	for p := range packages.Postorder(loaded) {
		s.notePackage(p)
	}
	if s.Log.Failed() {
		return
	}
	for _, p := range loaded {
		for _, e := range module.CompileErrors(p, s.Module.Root) {
			s.broken[errorKey(e)] = true
		}
		if s.Module.Migrates(p.Dir) && p.Types != nil {
			s.packages = append(s.packages, p)
		}
	}
	// What is first met in a package's tests needs them.
	slices.SortStableFunc(s.packages, func(a, b *packages.Package) int { return cmp.Compare(a.ForTest, b.ForTest) })

	s.checkOutputs()
	for _, p := range s.packages {
		s.findSubjects(p)
		s.readHandles(p)
		s.checkHandovers(p)
		s.checkOverrides(p)
	}
	for _, t := range legacy.Tools {
		s.checkDependencies(t)
	}
}

// notePackage keeps what later steps need to know of any package in the build. It has seen those that p imports.
func (s *pass) notePackage(p *packages.Package) {
	s.graph[p.PkgPath] = p
	for _, t := range legacy.Tools {
		for _, imported := range p.Imports {
			if t.Owns(imported.PkgPath) || s.users[t][imported.PkgPath] {
				s.users[t][p.PkgPath] = true
			}
		}
	}
	// What cannot be read might hide a change.
	if len(p.Errors) > 0 && len(p.GoFiles)+len(p.IgnoredFiles) == 0 {
		e := module.CompileErrors(p, s.Module.Root)[0]
		s.Log.Errorf(e.Pos, "%s", e.Message)
	}
	for _, path := range p.EmbedFiles {
		s.Embedded[path] = true
	}
	if p.Types != nil {
		s.noteConstants(p.Types)
	}
	if t := legacy.ToolOwning(p.PkgPath); t != nil && p.Module != nil {
		provider := cmp.Or(p.Module.Replace, p.Module)
		s.Versions[t] = strings.TrimSpace(provider.Path + " " + provider.Version)
	}
}

// isOwn reports whether a package is among those to migrate.
func (s *pass) isOwn(pkg *types.Package) bool {
	return pkg != nil && s.graph[pkg.Path()] != nil && s.Module.Migrates(s.graph[pkg.Path()].Dir)
}

// isForeign reports whether a package stays as it is, and is not one of the libraries.
func (s *pass) isForeign(pkg *types.Package) bool {
	return pkg != nil && !s.isOwn(pkg) && legacy.ToolOwning(pkg.Path()) == nil
}

// outputOf returns the output that declares a method, or nil.
func (s *pass) outputOf(method *types.Func) *legacy.Output {
	if method == nil {
		return nil
	}
	return s.Outputs[s.Position(method.Pos()).Filename]
}

// sourcesOf returns the files of a package that the migration does not replace.
func (s *pass) sourcesOf(p *packages.Package) (files []*ast.File) {
	for _, file := range p.Syntax {
		if s.Outputs[s.Position(file.Pos()).Filename] == nil {
			files = append(files, file)
		}
	}
	return files
}

// flowsOf returns the flows in those files.
func (s *pass) flowsOf(p *packages.Package) (all []query.Flow) {
	for _, file := range s.sourcesOf(p) {
		all = append(all, query.Flows(p.TypesInfo, file)...)
	}
	return all
}
