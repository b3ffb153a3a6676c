// Package facts loads users' packages for the commands that describe types, and knows what their source
// says beyond the plan: comments, constants, directives and the calls of kiln.Union.
package facts

import (
	"cmp"
	"go/build"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
	"github.com/kiln/kiln/internal/tool/gen/unions"
)

// A Program is some packages with all that they import. It implements [about.Source].
type Program struct {
	Subjects []gen.Subject
	// Packages are those that were asked for.
	Packages []*load.Package

	parser   *source.Parser
	build    *load.Build
	log      *report.Log
	universe *typeinfo.Universe
	plans    map[planKey]*schema.Plan

	types      map[schema.Type]about.Type
	comments   map[*source.File]map[place]about.Comment
	directives map[schema.Type]*directives
	unions     *unions.Set
}

type planKey struct {
	format  *schema.Format
	dialect schema.Dialect
}

// Load type-checks the folders of a survey, which are dirs. It logs the mistakes in their directives.
func Load(parser *source.Parser, survey *gen.Survey, dirs []string, tags string, log *report.Log) (*Program, error) {
	tags = cmp.Or(tags, survey.Tags())
	// A union may be declared by a package that imports the interface's, such as main.
	module, err := load.Match([]string{"work"}, tags)
	if err != nil {
		return nil, err
	}
	built, err := load.List(parser, tags, slices.Concat(dirs, slices.DeleteFunc(module, func(dir string) bool { return !mayDeclare(dir) })), nil)
	if err != nil {
		return nil, err
	}
	targets := survey.Bind(built)
	declaring := slices.DeleteFunc(built.Folders(), func(dir string) bool { return !mayDeclare(dir) })
	for _, dir := range declaring {
		targets = append(targets, load.Target{Dir: dir, Bodies: true})
	}
	if err := built.Prepare(targets); err != nil {
		return nil, err
	}

	p := &Program{
		parser: parser, build: built, log: log, universe: typeinfo.NewUniverse(parser.Fset), plans: map[planKey]*schema.Plan{},
		types: map[schema.Type]about.Type{}, comments: map[*source.File]map[place]about.Comment{},
		directives: map[schema.Type]*directives{},
	}
	p.unions = unions.NewSet(p.universe)
	for _, dir := range dirs {
		if pkg, err := built.Package(dir, source.Main); err == nil { // or else it has no file in this build, or Subjects says why
			p.Packages, p.universe.Complete = append(p.Packages, pkg), pkg.Complete
		}
	}
	for _, dir := range declaring {
		if err := p.readDeclarations(dir); err != nil {
			return nil, err
		}
	}
	p.Subjects, err = survey.Subjects()
	return p, err
}

var declaration = regexp.MustCompile(`(?m)^\s*//kiln:(schema|enum|accept)\b|` + unions.Mention.String())

// mayDeclare reports whether a folder's text could hold a directive that describes a type, or a call of kiln.Union.
func mayDeclare(dir string) bool { return source.Mentions(dir, declaration) }

func (p *Program) readDeclarations(dir string) error {
	pkg, err := p.build.Package(dir, source.Main)
	if err != nil {
		return nil // it has no file in this build
	}
	folder, err := p.parser.Folder(dir, p.log)
	if err != nil {
		return err
	}
	for _, t := range folder.Types {
		if declared, ok := pkg.Types.Scope().Lookup(t.Name()).(*types.TypeName); ok && declared.Pos() == t.Spec.Name.Pos() {
			p.readDirectives(declared, t.Notes)
		}
	}
	p.unions.Read(pkg)
	return nil
}

// Union implements [about.Source]. Its error is a [types.Error].
func (p *Program) Union(t schema.Type) (*about.Union, error) { return p.unions.Union(t) }

// Of returns the view of a type that plans take.
func (p *Program) Of(t types.Type) schema.Type { return p.universe.Of(t) }

// Plan returns the one plan of a format and a dialect.
func (p *Program) Plan(format *schema.Format, dialect schema.Dialect) *schema.Plan {
	key := planKey{format, dialect}
	if p.plans[key] == nil {
		p.plans[key] = schema.NewPlan(format, dialect)
	}
	return p.plans[key]
}

// Position returns a place as an editor can open it.
func (p *Program) Position(pos token.Pos) token.Position {
	position := p.parser.Fset.Position(pos)
	if rest, ok := strings.CutPrefix(position.Filename, "$GOROOT"); ok {
		position.Filename = filepath.Join(build.Default.GOROOT, rest)
	}
	return position
}

// FieldPosition returns that of a field's declaration.
func (p *Program) FieldPosition(f schema.Step) token.Position {
	return p.Position(typeinfo.Var(f).Pos())
}

// TypePosition returns that of a named type's declaration, and for any other type none.
func (p *Program) TypePosition(t schema.Type) token.Position {
	if named, ok := typeinfo.Go(t).(*types.Named); ok {
		return p.Position(named.Obj().Pos())
	}
	return token.Position{}
}

// FileOf returns the file that declares something, or nil.
func (p *Program) FileOf(declared types.Object) *source.File {
	if declared.Pkg() == nil || len(p.Packages) == 0 {
		return nil
	}
	return p.Packages[0].FileAt(declared.Pkg(), declared.Pos())
}

// Report logs each of some joined errors, at its position if it has one, and else at fallback.
func (p *Program) Report(err error, fallback token.Position) {
	switch err := err.(type) {
	case nil:
	case interface{ Unwrap() []error }:
		for _, each := range err.Unwrap() {
			p.Report(each, fallback)
		}
	case schema.Problem:
		p.log.Errorf(p.FieldPosition(err.Field), "%v", err)
	case types.Error:
		p.log.Errorf(p.Position(err.Pos), "%s", err.Msg)
	default:
		p.log.Errorf(fallback, "%v", err)
	}
}

// CheckCompiles logs the fields that n reaches whose types are unknown, and reports whether there are none.
func (p *Program) CheckCompiles(n *schema.Node, at token.Pos) bool {
	compiles := true
	check := func(t schema.Type, pos token.Pos) {
		if t.Kind() != reflect.Invalid {
			return
		}
		compiles = false
		p.log.Errorf(p.Position(pos), "this declaration does not compile, so its type is unknown")
		for _, err := range p.build.ErrorsAround(pos) {
			p.Report(err, token.Position{})
		}
	}
	for reached := range n.Reachable() {
		if named, ok := typeinfo.Go(reached.Type).(*types.Named); ok && named.Obj().Pkg() != nil {
			at = named.Obj().Pos()
		}
		check(reached.Type, at)
	}
	return compiles
}
