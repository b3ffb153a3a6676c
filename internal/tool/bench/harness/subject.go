package harness

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/tool/gen/emit"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/report"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// A subject is the type to be measured, in its package.
type subject struct {
	fset   *token.FileSet
	folder *source.Folder
	role   source.Role // of the files that can name the type
	build  *load.Build
	pkg    *load.Package

	expression string
	typ        types.Type
	pos        token.Pos // of a declaration that the expression names
}

func loadSubject(job Job) (*subject, error) {
	dirs, err := load.Match([]string{job.Package}, job.Tags)
	if err != nil {
		return nil, err
	}
	if len(dirs) != 1 {
		return nil, fmt.Errorf("%s matches %d packages; name the one that declares %s", job.Package, len(dirs), job.Type)
	}
	sources := source.NewParser()
	s := &subject{fset: sources.Fset}
	if s.folder, err = sources.Folder(dirs[0], new(report.Log)); err != nil { // directives play no part here
		return nil, err
	}
	if s.build, err = load.List(sources, job.Tags, dirs, emit.Imports(catalog.Names())); err != nil {
		return nil, err
	}
	if err := s.find(job.Type); err != nil {
		return nil, err
	}
	if err := s.build.Prepare([]load.Target{{Dir: dirs[0], Role: s.role}}); err != nil {
		return nil, err
	}
	if s.pkg, err = s.build.Package(dirs[0], s.role); err != nil {
		return nil, fmt.Errorf("loading %s: %w", job.Package, err)
	}
	return s, s.evaluate()
}

// find looks up the names in a type expression, such as Order, shop.Order, []Order or Page[Order].
func (s *subject) find(text string) error {
	for _, file := range s.folder.Sources {
		if file.Err != nil && s.build.Includes(file) && s.folder.Role(file) == source.Main {
			return file.Err
		}
	}
	// Values are always passed by pointer, so *T means T.
	expr, err := parser.ParseExpr(strings.TrimLeft(text, "* "))
	if err != nil {
		return fmt.Errorf("-type %s is not a Go type", text)
	}
	if qualified, ok := expr.(*ast.SelectorExpr); ok {
		qualifier := types.ExprString(qualified.X)
		if !slices.ContainsFunc(s.folder.Sources, func(f *source.File) bool { return f.Package() == qualifier }) {
			return fmt.Errorf("package %s is not in %s; give its folder, as in: kiln bench -type %s ./%[1]s", qualifier, s.folder.Path, qualified.Sel)
		}
		expr = qualified.Sel
	}
	s.expression = types.ExprString(expr)
	for node := range ast.Preorder(expr) {
		switch node.(type) {
		case *ast.SelectorExpr, *ast.StructType, *ast.InterfaceType:
			return fmt.Errorf("-type %s can name only the package's own types, without a qualifier; for any other, declare an alias there", text)
		}
		if name, ok := node.(*ast.Ident); ok {
			if err := s.findName(name.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *subject) findName(name string) error {
	var found, excluded *source.Type
	var others []string
	for _, t := range s.folder.Types {
		switch {
		case t.Name() != name:
			others = append(others, t.Name())
		case !s.build.Includes(t.File):
			excluded = t
		case found == nil || s.folder.Role(t.File) < s.folder.Role(found.File):
			found = t
		}
	}
	switch {
	case found != nil:
		s.role = max(s.role, s.folder.Role(found.File))
		s.pos = found.Spec.Pos()
	case excluded != nil:
		return fmt.Errorf("%s is declared in %s, which is not part of this build; it may need -tags", name, excluded.File.Path)
	case types.Universe.Lookup(name) == nil:
		return fmt.Errorf("%s declares no type %s; %s", s.folder.Path, name, suggest(name, others))
	}
	return nil
}

func suggest(name string, declared []string) string {
	const maxListed = 12
	if i := slices.IndexFunc(declared, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
		return "did you mean " + declared[i] + "?"
	}
	declared = slices.Compact(slices.Sorted(slices.Values(declared)))
	switch {
	case len(declared) == 0:
		return "give the package that does after the flags"
	case len(declared) > maxListed:
		declared = append(declared[:maxListed], "…")
	}
	return "it has " + strings.Join(declared, ", ")
}

func (s *subject) evaluate() error {
	found, err := types.Eval(s.fset, s.pkg.Types, token.NoPos, s.expression)
	if typeErr, ok := errors.AsType[types.Error](err); ok {
		return fmt.Errorf("-type %s: %s", s.expression, typeErr.Msg)
	}
	if err != nil || !found.IsType() {
		return fmt.Errorf("-type %s is not a Go type", s.expression)
	}
	if g, ok := found.Type.(typeinfo.Named); ok && g.TypeParams().Len() > g.TypeArgs().Len() {
		return fmt.Errorf("%s is generic; name one instance, as in -type '%[1]s[string]'", s.expression)
	}
	s.typ = found.Type
	return nil
}

// spell names a type with its package, as in shop.Order.
func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }
