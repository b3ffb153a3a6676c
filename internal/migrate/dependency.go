package migrate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A reach walks the types that one tool's library encodes, in search of those
// whose methods take the real library's types. Kiln cannot call them.
type reach struct {
	*survey
	tool *tool
	// style is that of the generated type at which the walk began.
	style style
	seen  typeutil.Map
	// slots holds the fields reached whose values' types are known only at run time.
	slots map[*types.Var]bool
	found func(at token.Pos, typ types.Type, why string)
}

// checkDependencies refuses the types of other packages that a package certainly
// encodes and whose encoding would change. It warns of the others that it handles.
func (s *survey) checkDependencies(p *packages.Package) {
	for _, t := range tools {
		if !s.users[t][p.PkgPath] {
			continue
		}
		byDefault, _ := s.styleOfFlags(t, nil) // no flags are no error
		var refused typeutil.Map
		slots := map[*types.Var]bool{}
		refuse := func(at token.Pos, typ types.Type, why string) {
			refused.Set(typ, true)
			s.log.Errorf(s.position(at), "%s would be encoded differently: %s; migrate its package first", typ, why)
		}
		walk := func(style style, at token.Pos, typ types.Type) {
			(&reach{survey: s, tool: t, style: style, slots: slots, found: refuse}).walk(at, typ)
		}
		for _, o := range s.outputs {
			r := &reach{survey: s, tool: t, style: styleOf(t, o.job.Recipe), slots: slots, found: refuse}
			for _, name := range o.types {
				if object := p.Types.Scope().Lookup(name); o.tool == t && o.dir() == p.Dir && object != nil {
					r.walk(object.Pos(), object.Type().Underlying())
				}
			}
		}
		for _, file := range s.sourcesOf(p) {
			for call := range nodes[*ast.CallExpr](file) {
				if callee := typeutil.Callee(p.TypesInfo, call); callee != nil && callee.Pkg() != nil && t.owns(callee.Pkg().Path()) {
					s.checkLibraryCall(p, t, callee, call, func(arg ast.Expr) { walk(byDefault, arg.Pos(), p.TypesInfo.TypeOf(arg)) })
				}
			}
		}
		for _, file := range s.sourcesOf(p) {
			for field, value := range stores(p, file) {
				if slots[field] {
					walk(s.dynamicStyle(t, byDefault), value.Pos(), p.TypesInfo.TypeOf(value))
				}
			}
		}
		s.warnOfOthers(p, t, byDefault, &refused)
	}
}

// dynamicStyle is the style of a value in an interface, which easyjson's dialect leaves to encoding/json.
func (s *survey) dynamicStyle(t *tool, byDefault style) style {
	if t == easyjson {
		return style{}
	}
	return byDefault
}

// checkLibraryCall walks the values that a call of a library encodes or decodes.
func (s *survey) checkLibraryCall(p *packages.Package, t *tool, callee types.Object, call *ast.CallExpr, walk func(ast.Expr)) {
	for _, arg := range call.Args {
		typ := p.TypesInfo.TypeOf(arg)
		if typ == nil {
			continue
		}
		if t == codecgen {
			if slices.Contains([]string{"Encode", "MustEncode", "Decode", "MustDecode"}, callee.Name()) {
				walk(arg)
			}
		} else if method := s.strandedMethod(t, typ); method != nil && !types.IsInterface(typ) {
			s.log.Errorf(s.position(arg.Pos()), "%s cannot take %s, whose %s is for the real easyjson; migrate %s first", callee.Name(), typ, method.Name(), method.Pkg().Path())
		}
	}
}

// warnOfOthers reports types that might get to the library by way of an interface.
func (s *survey) warnOfOthers(p *packages.Package, t *tool, byDefault style, refused *typeutil.Map) {
	r := &reach{survey: s, tool: t, style: s.dynamicStyle(t, byDefault), slots: map[*types.Var]bool{}}
	r.found = func(at token.Pos, typ types.Type, why string) {
		if key := t.name + typ.String(); refused.At(typ) == nil && !s.warned[key] {
			s.warned[key] = true
			s.warnf(s.position(at), "if %s is ever encoded from an interface, that will be differently: %s", typ, why)
		}
	}
	for _, file := range s.sourcesOf(p) {
		for e := range nodes[ast.Expr](file) {
			if value := p.TypesInfo.Types[e]; value.IsValue() {
				r.walk(e.Pos(), value.Type)
			}
		}
	}
}

// walk visits a type. at is the nearest place in the module's own code.
func (r *reach) walk(at token.Pos, typ types.Type) {
	if typ == nil || types.IsInterface(typ) {
		return
	}
	if pointer, ok := types.Unalias(typ).(*types.Pointer); ok {
		r.walk(at, pointer.Elem())
		return
	}
	verdict, why := r.judge(typ)
	if why != "" {
		r.found(at, typ, why)
	}
	if verdict != byStructure || r.seen.Set(typ, true) != nil {
		return
	}
	switch typ := typ.Underlying().(type) {
	case *types.Map:
		r.walk(at, typ.Key())
		r.walk(at, typ.Elem())
	case interface{ Elem() types.Type }:
		r.walk(at, typ.Elem())
	case *types.Struct:
		r.walkFields(at, typ)
	}
}

func (r *reach) walkFields(at token.Pos, fields *types.Struct) {
	if r.style.tool == nil {
		return // encoding/json, which has never known the libraries' methods
	}
	for field, tag := range r.style.leaves(fields, nil) {
		if r.style.read(tag).name == "-" {
			continue
		}
		at := at
		if r.isOwn(field.Pkg()) {
			at = field.Pos()
		} else if name := libraryType(codecgen, elementOf(field.Type())); name != nil && r.tool == codecgen {
			r.found(at, name.Type(), "a field of "+field.Pkg().Path()+" has this type of the real go-codec")
		}
		r.slots[field] = types.IsInterface(field.Type())
		r.walk(at, field.Type())
	}
}

// elementOf returns what an unnamed pointer, slice, array or map holds in the end.
func elementOf(typ types.Type) types.Type {
	if container, ok := types.Unalias(typ).(interface{ Elem() types.Type }); ok {
		return elementOf(container.Elem())
	}
	return typ
}
