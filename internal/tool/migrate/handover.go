package migrate

import (
	"go/ast"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// checkHandovers looks for what a package shares with others that keep the old libraries.
func (s *survey) checkHandovers(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		for name := range nodes[*ast.Ident](file) {
			object := p.TypesInfo.Uses[name]
			if _, isPackage := object.(*types.PkgName); object == nil || isPackage || !s.isForeign(object.Pkg()) {
				continue
			}
			if shared := codecMachinery(object.Type()); shared != nil {
				s.log.Errorf(s.position(name.Pos()), "%s takes or gives go-codec's own %s, and is in %s, which is not migrated; migrate that first",
					object.Name(), shared.Name(), object.Pkg().Path())
			}
		}
		for call := range nodes[*ast.CallExpr](file) {
			callee := typeutil.Callee(p.TypesInfo, call)
			if signature, ok := p.TypesInfo.TypeOf(call.Fun).(*types.Signature); ok && callee != nil && s.isForeign(callee.Pkg()) {
				for i, arg := range call.Args {
					s.checkHandover(callee, parameterType(signature, i), arg, p.TypesInfo.TypeOf(arg))
				}
			}
		}
		for field, value := range stores(p, file) {
			if s.isForeign(field.Pkg()) {
				s.checkHandover(field, field.Type(), value, p.TypesInfo.TypeOf(value))
			}
		}
	}
}

// checkHandover judges a value that a function or field of another package gets, as the type wanted.
func (s *survey) checkHandover(receiver types.Object, wanted types.Type, value ast.Expr, typ types.Type) {
	if typ == nil || wanted == nil {
		return
	}
	at, path := s.position(value.Pos()), receiver.Pkg().Path()
	refuse := func(what string) {
		s.log.Errorf(at, "%s is passed to %s in %s, which is not migrated; migrate that first", what, receiver.Name(), path)
	}
	spelled := types.TypeString(typ, (*types.Package).Name)
	switch name := libraryType(easyjson, wanted); {
	case codecMachinery(wanted) != nil: // reported for its name
	case s.users[codecgen][path] && libraryType(codecgen, typ) != nil && codecMachinery(typ) != nil:
		refuse("a " + spelled)
	case name != nil && (name.Name() == "Writer" || name.Name() == "Lexer"):
		refuse("a " + spelled)
	case name != nil && types.IsInterface(wanted) && s.movesMethod(easyjson, typ):
		refuse(spelled + ", as easyjson's own " + name.Name() + ",")
	case types.IsInterface(wanted):
		for _, t := range tools {
			if !s.users[t][path] {
				continue
			}
			if part := s.movingPart(t, typ, new(typeutil.Map)); part != nil {
				s.doubtf(at, "if %s encodes this %s with %s, which it imports, its encoding will change: that library will no longer know %s",
					path, spelled, t.library, types.TypeString(part, (*types.Package).Name))
			}
		}
	}
}

// movingPart returns a type, within typ, that the real library treats in a way of its own only until the migration.
func (s *survey) movingPart(t *tool, typ types.Type, seen *typeutil.Map) types.Type {
	switch typ = elementOf(typ); {
	case t == easyjson: // which has no reflection, and whose users fall back on the standard methods
		if s.movesMethod(t, typ) && methodOf(typ, "MarshalJSON") == nil {
			return typ
		}
		return nil
	case s.movesMethod(t, typ) || libraryType(t, typ) != nil:
		return typ
	case seen.Set(typ, true) != nil:
		return nil
	case !isStruct(typ):
		return s.movingPart(t, typ.Underlying(), seen)
	}
	for field := range structOf(typ).Fields() {
		if s.isOwn(field.Pkg()) && (field.Exported() || field.Embedded()) {
			if part := s.movingPart(t, field.Type(), seen); part != nil {
				return part
			}
		}
	}
	return nil
}

// movesMethod reports whether a type's methods for a tool's library will be for Kiln's.
func (s *survey) movesMethod(t *tool, typ types.Type) bool {
	return !types.IsInterface(typ) && slices.ContainsFunc([]string{t.encode, t.decode}, func(name string) bool {
		method := methodOf(typ, name)
		return method != nil && s.isOwn(method.Pkg())
	})
}

// libraryType returns the name of t, or of what it points to, if that is a type of a tool's library.
func libraryType(t *tool, typ types.Type) *types.TypeName {
	if named, ok := types.Unalias(pointee(typ)).(*types.Named); ok && named.Obj().Pkg() != nil && t.owns(named.Obj().Pkg().Path()) {
		return named.Obj()
	}
	return nil
}

// codecMachinery returns a Handle, Encoder or Decoder of go-codec that a type or a function's signature names.
func codecMachinery(typ types.Type) *types.TypeName {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		name := libraryType(codecgen, typ)
		if name != nil && (strings.HasSuffix(name.Name(), "Handle") || name.Name() == "Encoder" || name.Name() == "Decoder" || name.Name() == "Selfer") {
			return name
		}
	case interface{ Elem() types.Type }:
		return codecMachinery(typ.Elem())
	case *types.Signature:
		for _, v := range slices.Concat(slices.Collect(typ.Params().Variables()), slices.Collect(typ.Results().Variables())) {
			if name := codecMachinery(v.Type()); name != nil {
				return name
			}
		}
	}
	return nil
}

// stores yields the values that a file puts in fields of structs, by assignments and literals.
func stores(p *packages.Package, file *ast.File) iter.Seq2[*types.Var, ast.Expr] {
	return func(yield func(*types.Var, ast.Expr) bool) {
		more := true
		store := func(object types.Object, value ast.Expr) {
			if field, ok := object.(*types.Var); ok && field.IsField() && more {
				more = yield(field, value)
			}
		}
		for assignment := range nodes[*ast.AssignStmt](file) {
			for i, target := range assignment.Lhs {
				if selector, ok := target.(*ast.SelectorExpr); ok && len(assignment.Lhs) == len(assignment.Rhs) {
					store(p.TypesInfo.Uses[selector.Sel], assignment.Rhs[i])
				}
			}
		}
		for literal := range nodes[*ast.CompositeLit](file) {
			fields := structOf(pointee(p.TypesInfo.TypeOf(literal)))
			for i, element := range literal.Elts {
				if pair, keyed := element.(*ast.KeyValueExpr); keyed && fields != nil {
					name, _ := pair.Key.(*ast.Ident)
					store(p.TypesInfo.Uses[name], pair.Value)
				} else if fields != nil && i < fields.NumFields() {
					store(fields.Field(i), element)
				}
			}
		}
	}
}

func importsLibrary(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		return toolOwning(importPath(spec)) != nil && spec.Name.String() != "_"
	})
}
