package survey

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// checkHandovers looks for what a package shares with others that keep the old libraries.
func (s *pass) checkHandovers(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		for name := range source.Nodes[*ast.Ident](file) {
			object := p.TypesInfo.Uses[name]
			if _, isPackage := object.(*types.PkgName); object == nil || isPackage || !s.isForeign(object.Pkg()) {
				continue
			}
			if shared := codecMachinery(object.Type()); shared != nil {
				s.Log.Errorf(s.Position(name.Pos()), "%s takes or gives go-codec's own %s, and is in %s, which is not migrated; migrate that first",
					object.Name(), shared.Name(), object.Pkg().Path())
			}
		}
	}
	for _, f := range s.flowsOf(p) {
		var receiver types.Object
		if call, ok := f.Node.(*ast.CallExpr); ok {
			receiver = typeutil.Callee(p.TypesInfo, call)
		} else if f.Slot != nil {
			receiver = f.Slot
		}
		if receiver != nil && s.isForeign(receiver.Pkg()) {
			s.checkHandover(receiver, f.Target, f.Value, p.TypesInfo.TypeOf(f.Value))
		}
	}
}

// checkHandover judges a value that a function or field of another package gets, as the type wanted.
func (s *pass) checkHandover(receiver types.Object, wanted types.Type, value ast.Expr, typ types.Type) {
	if typ == nil || wanted == nil {
		return
	}
	at, path := s.Position(value.Pos()), receiver.Pkg().Path()
	refuse := func(what string) {
		s.Log.Errorf(at, "%s is passed to %s in %s, which is not migrated; migrate that first", what, receiver.Name(), path)
	}
	spelled := query.TypeText(typ)
	switch name := legacy.EasyJSON.LibraryType(wanted); {
	case codecMachinery(wanted) != nil: // reported for its name
	case s.users[legacy.Codecgen][path] && legacy.Codecgen.LibraryType(typ) != nil && codecMachinery(typ) != nil:
		refuse("a " + spelled)
	case name != nil && (name.Name() == "Writer" || name.Name() == "Lexer"):
		refuse("a " + spelled)
	case name != nil && types.IsInterface(wanted) && s.movesMethod(legacy.EasyJSON, typ):
		refuse(spelled + ", as easyjson's own " + name.Name() + ",")
	case types.IsInterface(wanted):
		for _, t := range legacy.Tools {
			if !s.users[t][path] {
				continue
			}
			if part := s.movingPart(t, typ, new(typeutil.Map)); part != nil {
				s.Log.Doubts.Errorf(at, "if %s encodes this %s with %s, which it imports, its encoding will change: that library will no longer know %s",
					path, spelled, t.Library, query.TypeText(part))
			}
		}
	}
}

// movingPart returns a type, within typ, that the real library treats in a way of its own only until the migration.
func (s *pass) movingPart(t *legacy.Tool, typ types.Type, seen *typeutil.Map) types.Type {
	typ = query.ElementOf(typ)
	switch {
	case t == legacy.EasyJSON: // which has no reflection, and whose users fall back on the standard methods
		if s.movesMethod(t, typ) && query.MethodOf(typ, "MarshalJSON") == nil {
			return typ
		}
		return nil
	case s.movesMethod(t, typ) || t.LibraryType(typ) != nil:
		return typ
	case seen.Set(typ, true) != nil:
		return nil
	case !query.IsStruct(typ):
		return s.movingPart(t, typ.Underlying(), seen)
	}
	for field := range query.StructOf(typ).Fields() {
		if s.isOwn(field.Pkg()) && (field.Exported() || field.Embedded()) {
			if part := s.movingPart(t, field.Type(), seen); part != nil {
				return part
			}
		}
	}
	return nil
}

// movesMethod reports whether a type's methods for a tool's library will be for Kiln's.
func (s *pass) movesMethod(t *legacy.Tool, typ types.Type) bool {
	return !types.IsInterface(typ) && slices.ContainsFunc([]string{t.Encode, t.Decode}, func(name string) bool {
		method := query.MethodOf(typ, name)
		return method != nil && s.isOwn(method.Pkg())
	})
}

// codecMachinery returns a Handle, Encoder or Decoder of go-codec that a type or a function's signature names.
func codecMachinery(typ types.Type) *types.TypeName {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		name := legacy.Codecgen.LibraryType(typ)
		if name != nil && (strings.HasSuffix(name.Name(), "Handle") || name.Name() == "Encoder" || name.Name() == "Decoder" || name.Name() == "Selfer") {
			return name
		}
	case query.Container:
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
