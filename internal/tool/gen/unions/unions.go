// Package unions reads the calls of kiln.Union from source, without running them.
package unions

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kiln/kiln/internal/model/about"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/load"
	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

// A Set holds the unions of the packages that it has read.
type Set struct {
	universe *typeinfo.Universe
	unions   map[schema.Type]*union
	// unplaced is a call of kiln.Union that could be for any interface.
	unplaced error
}

// NewSet returns an empty set, whose types are those of a universe.
func NewSet(universe *typeinfo.Universe) *Set {
	return &Set{universe: universe, unions: map[schema.Type]*union{}}
}

// Mention matches the text of each file that may call kiln.Union.
var Mention = regexp.MustCompile(`"` + regexp.QuoteMeta(schema.Module) + `"(?s:.*)\bUnion\b`)

// A union has either its variants or the reason why they cannot be known.
type union struct {
	*about.Union
	err error
}

// Union is the method of [about.Source]. Its error is a [types.Error].
func (s *Set) Union(t schema.Type) (*about.Union, error) {
	if u := s.unions[t]; u != nil {
		return u.Union, u.err
	}
	if t.Kind() == reflect.Interface && t.PkgPath() != "" {
		return nil, s.unplaced
	}
	return nil, nil
}

// Read adds the unions of a package, which must have been checked with its bodies.
func (s *Set) Read(pkg *load.Package) {
	for _, file := range pkg.Syntax {
		s.readFile(pkg, file)
	}
}

func (s *Set) readFile(pkg *load.Package, file *ast.File) {
	calls := map[ast.Expr]*ast.CallExpr{}
	for call := range source.Nodes[*ast.CallExpr](file) {
		function := ast.Unparen(call.Fun)
		if instance, ok := function.(*ast.IndexExpr); ok {
			function = instance.X
		}
		calls[function] = call
	}
	for _, name := range mentionsOfUnion(file) {
		iface := interfaceOf(pkg, calls[name])
		if iface == nil {
			s.unplaced = unreadable(name.Pos(), "this union", "Shape")
			continue
		}
		t := s.universe.Of(iface)
		found := &union{Union: s.readCall(pkg, calls[name])}
		switch earlier := s.unions[t]; {
		case found.Union == nil:
			found.err = unreadable(name.Pos(), t.String(), t.Name())
		case earlier != nil && (earlier.err != nil || earlier.Key != found.Key || !slices.Equal(earlier.Variants, found.Variants)): // as in two programs of one module
			found = &union{err: types.Error{Pos: name.Pos(), Msg: fmt.Sprintf("%v is declared twice, with different variants; declare it once, beside the interface", t)}}
		}
		s.unions[t] = found
	}
}

func unreadable(pos token.Pos, what, name string) error {
	return types.Error{Pos: pos, Msg: fmt.Sprintf("the variants of %s cannot be read from the source; "+
		`call kiln.Union with a constant key and a map literal, as in kiln.Union("type", map[string]%s{"circle": Circle{}})`, what, name)}
}

// mentionsOfUnion returns the expressions of a file that name kiln.Union.
func mentionsOfUnion(file *ast.File) (names []ast.Expr) {
	for _, spec := range file.Imports {
		if spec.Path.Value != strconv.Quote(schema.Module) {
			continue
		}
		spelling := "kiln.Union"
		if spec.Name != nil {
			spelling = strings.TrimPrefix(spec.Name.Name+".Union", "..")
		}
		for expr := range source.Nodes[ast.Expr](file) {
			switch expr.(type) {
			case *ast.SelectorExpr, *ast.Ident:
				if types.ExprString(expr) == spelling {
					names = append(names, expr)
				}
			}
		}
	}
	return names
}

// interfaceOf returns the type that a call, which may be nil, declares. It is nil if that is a type parameter, or unknown.
func interfaceOf(pkg *load.Package, call *ast.CallExpr) *types.Named {
	if call == nil {
		return nil
	}
	signature, ok := pkg.Exprs[call.Fun].Type.(*types.Signature)
	if !ok || signature.Params().Len() != 2 {
		return nil
	}
	variants, ok := signature.Params().At(1).Type().(*types.Map)
	if !ok {
		return nil
	}
	named, _ := types.Unalias(variants.Elem()).(*types.Named)
	return named
}

// readCall returns nil unless the arguments spell the whole union out.
func (s *Set) readCall(pkg *load.Package, call *ast.CallExpr) *about.Union {
	if len(call.Args) != 2 {
		return nil
	}
	key := pkg.Exprs[call.Args[0]].Value
	literal, isLiteral := ast.Unparen(call.Args[1]).(*ast.CompositeLit)
	if key == nil || !isLiteral {
		return nil
	}
	u := &about.Union{Key: constant.StringVal(key)}
	for _, element := range literal.Elts {
		entry, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return nil
		}
		name, t := pkg.Exprs[entry.Key].Value, pkg.Exprs[entry.Value].Type
		if name == nil || t == nil || types.IsInterface(t) || !pkg.Exprs[entry.Value].IsValue() || pkg.Exprs[entry.Value].IsNil() {
			return nil
		}
		u.Variants = append(u.Variants, about.Variant{Name: constant.StringVal(name), Type: s.universe.Of(t)})
	}
	slices.SortFunc(u.Variants, func(a, b about.Variant) int { return cmp.Compare(a.Name, b.Name) })
	return u
}
