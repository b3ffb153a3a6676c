package migrate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// This file chooses the types that the proof runs.

// A subject is a type whose encoding by one of the libraries must stay.
type subject struct {
	tool *tool
	typ  types.Type
	at   token.Position
	// pkg is where the type is spelled: the site's package, or its external tests.
	pkg *types.Package
	// locals holds the types that it needs and that functions declare, in the order of the source.
	locals []*types.TypeName
}

func (s *subject) String() string {
	return types.TypeString(s.typ, (*types.Package).Name)
}

// A site is a folder under one build, and the subjects that can be spelled there.
type site struct {
	build    build
	dir      string
	path     string // of the package that is no external test
	name     string
	subjects []*subject
	// needsTests says that some subject, or its methods, are in a test file.
	needsTests bool
}

// findSubjects adds the types that have, inherit or get a tool's methods in the packages to migrate.
func (s *survey) findSubjects(p *packages.Package) {
	for _, o := range sortedValues(s.outputs) {
		for _, name := range o.types {
			object := p.Types.Scope().Lookup(name)
			if o.build != s.build || o.dir() != p.Dir || object == nil || !o.hasPast() {
				continue
			}
			s.hints.Generated[p.PkgPath+"."+name] = true
			s.addSubject(o.tool, p, object.Pos(), object.Type())
		}
	}
	for _, file := range s.sourcesOf(p) {
		declared := map[ast.Expr]bool{}
		for spec := range nodes[*ast.TypeSpec](file) {
			declared[spec.Type] = !spec.Assign.IsValid()
			if object := p.TypesInfo.Defs[spec.Name]; object != nil {
				s.addIfItHasMethods(p, object.Pos(), object.Type())
			}
		}
		// These are the structs without a name, and the instances of generic types.
		for e := range nodes[ast.Expr](file) {
			typ := p.TypesInfo.TypeOf(e)
			_, isLiteral := e.(*ast.StructType)
			if named, ok := typ.(*types.Named); isLiteral && !declared[e] || ok && named.TypeArgs().Len() > 0 {
				s.addIfItHasMethods(p, e.Pos(), typ)
			}
		}
	}
}

func (s *survey) addIfItHasMethods(p *packages.Package, at token.Pos, typ types.Type) {
	for _, t := range tools {
		moves := func(name string) bool {
			method := methodOf(typ, name)
			return s.takesLibraryType(method) && s.isOwn(method.Pkg())
		}
		if typ != nil && !types.IsInterface(typ) && (moves(t.encode) || moves(t.decode) || s.embedsNewlyGenerated(t, typ)) {
			s.addSubject(t, p, at, typ)
		}
	}
}

// embedsNewlyGenerated reports whether a struct embeds a type that is about to get its first methods.
func (s *survey) embedsNewlyGenerated(t *tool, typ types.Type) bool {
	return isStruct(typ) && slices.ContainsFunc(slices.Collect(structOf(typ).Fields()), func(field *types.Var) bool {
		named, ok := types.Unalias(pointee(field.Type())).(*types.Named)
		if !ok || !field.Embedded() || !s.isOwn(named.Obj().Pkg()) {
			return false
		}
		return slices.ContainsFunc(sortedValues(s.outputs), func(o *output) bool {
			return o.tool == t && o.hasPast() && o.build == s.build && o.dir() == s.graph[named.Obj().Pkg().Path()].Dir && slices.Contains(o.types, named.Obj().Name())
		})
	})
}

// findBoxedSubjects is for a module that gives go-codec values whose types are lost in interfaces. It adds
// the structs that have go-codec's tags, and those that enter an interface where no call can be followed.
func (s *survey) findBoxedSubjects(p *packages.Package) {
	box := func(value ast.Expr, target types.Type) {
		typ := p.TypesInfo.TypeOf(value)
		if target == nil || typ == nil || !isAny(target) {
			return
		}
		if named, ok := types.Unalias(elementOf(typ)).(*types.Named); ok && s.isOwn(named.Obj().Pkg()) {
			s.addSubject(codecgen, p, value.Pos(), typ)
		}
	}
	for _, file := range s.sourcesOf(p) {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				if object := p.TypesInfo.Defs[node.Name]; object != nil && hasTag(structOf(object.Type()), "codec") {
					s.addSubject(codecgen, p, object.Pos(), object.Type())
				}
			case *ast.CompositeLit:
				container, ok := underlying(p.TypesInfo.TypeOf(node)).(interface{ Elem() types.Type })
				for i := 0; ok && i < len(node.Elts); i++ {
					box(valueOf(node.Elts[i]), container.Elem())
				}
			case *ast.AssignStmt:
				for i := 0; len(node.Lhs) == len(node.Rhs) && i < len(node.Lhs); i++ {
					box(node.Rhs[i], p.TypesInfo.TypeOf(node.Lhs[i]))
				}
			case *ast.ValueSpec:
				for i := 0; len(node.Names) == len(node.Values) && i < len(node.Names); i++ {
					box(node.Values[i], p.TypesInfo.TypeOf(node.Names[i]))
				}
			case *ast.CallExpr:
				s.findBoxedArguments(p, node, box)
			}
		}
	}
}

func (s *survey) findBoxedArguments(p *packages.Package, call *ast.CallExpr, box func(ast.Expr, types.Type)) {
	signature, ok := underlying(p.TypesInfo.TypeOf(call.Fun)).(*types.Signature)
	callee := typeutil.StaticCallee(p.TypesInfo, call)
	isRPC := callee != nil && callee.Pkg() != nil && callee.Pkg().Path() == "net/rpc"
	switch {
	case !ok || p.TypesInfo.Types[call.Fun].IsBuiltin() || signature.Variadic() || callee != nil && !isRPC:
	case isRPC && strings.HasPrefix(callee.Name(), "Register"):
		service := call.Args[len(call.Args)-1]
		for method := range types.NewMethodSet(p.TypesInfo.TypeOf(service)).Methods() {
			if params := method.Type().(*types.Signature).Params(); method.Obj().Exported() && params.Len() == 2 {
				s.addSubject(codecgen, p, service.Pos(), params.At(0).Type())
				s.addSubject(codecgen, p, service.Pos(), params.At(1).Type())
			}
		}
	default:
		for i, arg := range call.Args {
			box(arg, parameterType(signature, i))
		}
	}
}

// addSubject adds a type that p names at some place, unless it is there already.
func (s *survey) addSubject(t *tool, p *packages.Package, at token.Pos, typ types.Type) {
	for typ = types.Default(typ); pointee(typ) != typ; {
		typ = pointee(typ)
	}
	if types.IsInterface(typ) {
		typ = types.Universe.Lookup("any").Type()
	}
	sub := &subject{tool: t, typ: types.Unalias(typ), pkg: p.Types}
	var declaration token.Position
	if named, ok := sub.typ.(*types.Named); ok && s.isOwn(named.Obj().Pkg()) && named.TypeArgs().Len() == 0 {
		at, sub.pkg = named.Obj().Pos(), named.Obj().Pkg()
		declaration = s.position(at)
	}
	sub.at = s.position(at)
	// Under another build the same declaration may have generated methods, or lack them.
	key := fmt.Sprint(t.name, sub.typ, declaration, methodOf(sub.typ, t.encode) != nil)
	if s.chosen[key] || sub.typ.String() == "reflect.Value" {
		return
	}
	s.chosen[key] = true

	switch sub.findLocals(sub.typ, map[types.Type]bool{}) {
	case noValues:
		return
	case hidden:
		s.doubtf(sub.at, "%s cannot be proved: its type cannot be named in this package", sub)
		return
	}
	slices.SortFunc(sub.locals, func(a, b *types.TypeName) int { return cmp.Compare(a.Pos(), b.Pos()) })
	home := s.siteOf(s.graph[sub.pkg.Path()])
	home.subjects = append(home.subjects, sub)
	home.needsTests = home.needsTests || p.ForTest != "" && p.Dir == home.dir
}

func (s *survey) siteOf(p *packages.Package) *site {
	i := slices.IndexFunc(s.sites, func(other *site) bool { return other.build == s.build && other.dir == p.Dir })
	if i >= 0 {
		return s.sites[i]
	}
	created := &site{build: s.build, dir: p.Dir, path: p.PkgPath, name: p.Name}
	if p.PkgPath == p.ForTest+"_test" {
		created.path, created.name = p.ForTest, strings.TrimSuffix(p.Name, "_test")
	}
	s.sites = append(s.sites, created)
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
func (s *subject) findLocals(typ types.Type, seen map[types.Type]bool) (worst obstacle) {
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
	case namedType:
		name := typ.Obj()
		parts = slices.Collect(typ.TypeArgs().Types())
		switch {
		case typ.TypeParams().Len() > len(parts):
			return noValues
		case name.Pkg() == nil:
		case name.Pkg().Path() != s.pkg.Path() && !name.Exported():
			worst = hidden
		case name.Parent() != name.Pkg().Scope():
			s.locals, parts = append(s.locals, name), append(parts, definition(name))
		}
	case *types.Map:
		parts = []types.Type{typ.Key(), typ.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{typ.Elem()}
	case *types.Struct:
		for field := range typ.Fields() {
			parts = append(parts, field.Type())
			if !field.Exported() && field.Pkg().Path() != s.pkg.Path() {
				worst = hidden
			}
		}
	}
	for _, part := range parts {
		worst = max(worst, s.findLocals(part, seen))
	}
	return worst
}

// A namedType is a *types.Named or a *types.Alias.
type namedType interface {
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
	TypeParams() *types.TypeParamList
}

// definition returns the right side of a type's declaration.
func definition(name *types.TypeName) types.Type {
	if name.IsAlias() {
		return types.Unalias(name.Type())
	}
	return name.Type().Underlying()
}

// noteConstants records some values of each enumeration that has methods, since those may refuse all others.
func (s *survey) noteConstants(pkg *types.Package) {
	const most = 8
	for _, name := range pkg.Scope().Names() {
		declared, ok := pkg.Scope().Lookup(name).(*types.Const)
		if !ok {
			continue
		}
		named, ok := types.Unalias(declared.Type()).(*types.Named)
		if !ok || methodOf(named, "MarshalJSON") == nil && methodOf(named, "MarshalText") == nil && (named.NumMethods() == 0 || !s.isOwn(pkg)) {
			continue
		}
		key, text := named.Obj().Pkg().Path()+"."+named.Obj().Name(), declared.Val().ExactString()
		if declared.Val().Kind() == constant.String {
			text = constant.StringVal(declared.Val())
		}
		if known := s.hints.Constants[key]; len(known) < most && !slices.Contains(known, text) {
			s.hints.Constants[key] = append(known, text)
		}
	}
}
