package survey

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/proof"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// This file chooses the types that the proof runs.

// findSubjects adds the types that have, inherit or get a tool's methods in the packages to migrate.
func (s *pass) findSubjects(p *packages.Package) {
	for _, o := range s.SortedOutputs() {
		for _, name := range o.Types {
			object := p.Types.Scope().Lookup(name)
			if o.Build != s.build || o.Dir() != p.Dir || object == nil || !o.HasPast() {
				continue
			}
			s.Hints.Generated[p.PkgPath+"."+name] = true
			s.addSubject(o.Tool, p, object.Pos(), object.Type())
		}
	}
	for _, file := range s.sourcesOf(p) {
		declared := map[ast.Expr]bool{}
		for spec := range source.Nodes[*ast.TypeSpec](file) {
			declared[spec.Type] = !spec.Assign.IsValid()
			if object := p.TypesInfo.Defs[spec.Name]; object != nil {
				s.addIfItHasMethods(p, object.Pos(), object.Type())
			}
		}
		// These are the structs without a name, and the instances of generic types.
		for e := range source.Nodes[ast.Expr](file) {
			typ := p.TypesInfo.TypeOf(e)
			_, isLiteral := e.(*ast.StructType)
			if named, ok := typ.(*types.Named); isLiteral && !declared[e] || ok && named.TypeArgs().Len() > 0 {
				s.addIfItHasMethods(p, e.Pos(), typ)
			}
		}
	}
}

func (s *pass) addIfItHasMethods(p *packages.Package, at token.Pos, typ types.Type) {
	for _, t := range legacy.Tools {
		moves := func(name string) bool {
			method := query.MethodOf(typ, name)
			return s.takesLibraryType(method) && s.isOwn(method.Pkg())
		}
		if typ != nil && !types.IsInterface(typ) && (moves(t.Encode) || moves(t.Decode) || s.embedsNewlyGenerated(t, typ)) {
			s.addSubject(t, p, at, typ)
		}
	}
}

// embedsNewlyGenerated reports whether a struct embeds a type that is about to get its first methods.
func (s *pass) embedsNewlyGenerated(t *legacy.Tool, typ types.Type) bool {
	return query.IsStruct(typ) && slices.ContainsFunc(slices.Collect(query.StructOf(typ).Fields()), func(field *types.Var) bool {
		named := query.NamedOf(field.Type())
		if named == nil || !field.Embedded() || !s.isOwn(named.Obj().Pkg()) {
			return false
		}
		return slices.ContainsFunc(s.SortedOutputs(), func(o *legacy.Output) bool {
			return o.Tool == t && o.HasPast() && o.Build == s.build && o.Dir() == s.graph[named.Obj().Pkg().Path()].Dir && slices.Contains(o.Types, named.Obj().Name())
		})
	})
}

// findBoxedSubjects is for a module that gives go-codec values whose types are lost in interfaces. It adds
// the structs that have go-codec's tags, and those that enter an interface where no call can be followed.
func (s *pass) findBoxedSubjects(p *packages.Package) {
	for _, file := range s.sourcesOf(p) {
		for spec := range source.Nodes[*ast.TypeSpec](file) {
			if object := p.TypesInfo.Defs[spec.Name]; object != nil && hasTag(query.StructOf(object.Type()), "codec") {
				s.addSubject(legacy.Codecgen, p, object.Pos(), object.Type())
			}
		}
	}
	for _, f := range s.flowsOf(p) {
		typ := p.TypesInfo.TypeOf(f.Value)
		if typ == nil || f.Target == nil || !isAny(f.Target) || isFollowed(p.TypesInfo, f) {
			continue
		}
		if call, ok := f.Node.(*ast.CallExpr); ok && registersService(p.TypesInfo, call) {
			s.addServiceSubjects(p, f.Value)
		} else if named := query.NamedOf(query.ElementOf(typ)); named != nil && s.isOwn(named.Obj().Pkg()) {
			s.addSubject(legacy.Codecgen, p, f.Value.Pos(), typ)
		}
	}
}

// isFollowed reports whether checkDependencies follows a flow, or it is of a kind that seldom leads to an encoder, as printing is.
func isFollowed(info *types.Info, f query.Flow) bool {
	switch node := f.Node.(type) {
	case *ast.CompositeLit:
		return f.Slot != nil
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(info, node)
		isVariadic := info.TypeOf(node.Fun).Underlying().(*types.Signature).Variadic() // the flow has a target
		return isVariadic || info.Types[node.Fun].IsBuiltin() || callee != nil && !isRPC(callee)
	}
	return false
}

func isRPC(f *types.Func) bool { return f != nil && f.Pkg() != nil && f.Pkg().Path() == "net/rpc" }

func registersService(info *types.Info, call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(info, call)
	return isRPC(callee) && strings.HasPrefix(callee.Name(), "Register")
}

// addServiceSubjects adds the arguments and replies of the methods that net/rpc would serve.
func (s *pass) addServiceSubjects(p *packages.Package, service ast.Expr) {
	for method := range types.NewMethodSet(p.TypesInfo.TypeOf(service)).Methods() {
		if params := method.Type().(*types.Signature).Params(); method.Obj().Exported() && params.Len() == 2 {
			s.addSubject(legacy.Codecgen, p, service.Pos(), params.At(0).Type())
			s.addSubject(legacy.Codecgen, p, service.Pos(), params.At(1).Type())
		}
	}
}

// addSubject adds a type that p names at some place, unless it is there already.
func (s *pass) addSubject(t *legacy.Tool, p *packages.Package, at token.Pos, typ types.Type) {
	typ = types.Default(typ)
	for query.Pointee(typ) != typ {
		typ = query.Pointee(typ)
	}
	if types.IsInterface(typ) {
		typ = types.Universe.Lookup("any").Type()
	}
	sub := &proof.Subject{Tool: t, Type: types.Unalias(typ), Package: p.Types}
	var declaration token.Position
	if named, ok := sub.Type.(*types.Named); ok && s.isOwn(named.Obj().Pkg()) && named.TypeArgs().Len() == 0 {
		at, sub.Package = named.Obj().Pos(), named.Obj().Pkg()
		declaration = s.Position(at)
	}
	sub.Pos = s.Position(at)
	// Under another build the same declaration may have generated methods, or lack them.
	key := fmt.Sprint(t.Name, sub.Type, declaration, query.MethodOf(sub.Type, t.Encode) != nil)
	if s.chosen[key] || sub.Type.String() == "reflect.Value" {
		return
	}
	s.chosen[key] = true

	switch findLocals(sub, sub.Type, map[types.Type]bool{}) {
	case noValues:
		return
	case hidden:
		s.Log.Doubts.Errorf(sub.Pos, "%s cannot be proved: its type cannot be named in this package", sub)
		return
	}
	slices.SortFunc(sub.Locals, func(a, b *types.TypeName) int { return cmp.Compare(a.Pos(), b.Pos()) })
	site := s.siteOf(s.graph[sub.Package.Path()])
	site.Subjects = append(site.Subjects, sub)
	site.NeedsTests = site.NeedsTests || p.ForTest != "" && p.Dir == site.Dir
}

func (s *pass) siteOf(p *packages.Package) *proof.Site {
	i := slices.IndexFunc(s.Sites, func(other *proof.Site) bool { return other.Build == s.build && other.Dir == p.Dir })
	if i >= 0 {
		return s.Sites[i]
	}
	created := &proof.Site{Build: s.build, Dir: p.Dir, Path: p.PkgPath, Name: p.Name}
	if p.PkgPath == p.ForTest+"_test" {
		created.Path, created.Name = p.ForTest, strings.TrimSuffix(p.Name, "_test")
	}
	s.Sites = append(s.Sites, created)
	return created
}

// An obstacle is why a type cannot be spelled at the top of a package.
type obstacle uint8

const (
	spellable obstacle = iota
	hidden             // another package does not export a part of it
	noValues           // it has a type parameter, or is no valid type
)

// findLocals gathers the local types within typ.
func findLocals(s *proof.Subject, typ types.Type, seen map[types.Type]bool) (worst obstacle) {
	if seen[typ] {
		return spellable
	}
	seen[typ] = true
	var parts []types.Type
	switch typ := typ.(type) {
	case *types.TypeParam, *types.Tuple:
		return noValues
	case *types.Basic:
		if typ.Kind() == types.Invalid || typ.Kind() == types.UntypedNil {
			return noValues
		}
	case typeinfo.Named:
		name := typ.Obj()
		parts = slices.Collect(typ.TypeArgs().Types())
		switch {
		case typ.TypeParams().Len() > len(parts):
			return noValues
		case name.Pkg() == nil: // error, any
		case name.Pkg().Path() != s.Package.Path() && !name.Exported():
			worst = hidden
		case name.Parent() != name.Pkg().Scope():
			s.Locals = append(s.Locals, name)
			parts = append(parts, proof.Definition(name))
		}
	case *types.Map:
		parts = []types.Type{typ.Key(), typ.Elem()}
	case query.Container:
		parts = []types.Type{typ.Elem()}
	case *types.Struct:
		for field := range typ.Fields() {
			parts = append(parts, field.Type())
			if !field.Exported() && field.Pkg().Path() != s.Package.Path() {
				worst = hidden
			}
		}
	}
	for _, part := range parts {
		worst = max(worst, findLocals(s, part, seen))
	}
	return worst
}

// noteConstants records some values of each enumeration that has methods, since those may refuse all others.
func (s *pass) noteConstants(pkg *types.Package) {
	const maxConstants = 8
	for _, name := range pkg.Scope().Names() {
		declared, ok := pkg.Scope().Lookup(name).(*types.Const)
		if !ok {
			continue
		}
		named, ok := types.Unalias(declared.Type()).(*types.Named)
		if !ok || query.MethodOf(named, "MarshalJSON") == nil && query.MethodOf(named, "MarshalText") == nil && (named.NumMethods() == 0 || !s.isOwn(pkg)) {
			continue
		}
		key, text := named.Obj().Pkg().Path()+"."+named.Obj().Name(), declared.Val().ExactString()
		if declared.Val().Kind() == constant.String {
			text = constant.StringVal(declared.Val())
		}
		if known := s.Hints.Constants[key]; len(known) < maxConstants && !slices.Contains(known, text) {
			s.Hints.Constants[key] = append(known, text)
		}
	}
}

func isAny(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// hasTag reports whether a field of a struct, which may be nil, has a tag with some key.
func hasTag(fields *types.Struct, key string) bool {
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		if reflect.StructTag(fields.Tag(i)).Get(key) != "" {
			return true
		}
	}
	return false
}
