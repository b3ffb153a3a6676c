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
	// slots holds the fields and parameters reached whose values' types are known only at run time.
	slots map[token.Position]bool
	// open is set once the library is found to get any value whose type is known only then.
	open  *bool
	found func(at token.Pos, typ types.Type, why string)
}

// checkDependencies refuses the types of other packages that are certainly encoded with
// a tool's library, and whose encoding would change. If the library gets values in interfaces,
// it doubts the others that the code handles. On its way it finds the subjects of go-codec's reflection.
func (s *survey) checkDependencies(t *tool) {
	byDefault, _ := s.styleOfFlags(t, nil) // no flags are no error
	dynamic := byDefault
	if t == easyjson {
		dynamic = style{} // it leaves a value in an interface to encoding/json
	}
	slots, named := map[token.Position]bool{}, map[string]bool{}
	open := false
	certain := func(style style) *reach {
		return &reach{survey: s, tool: t, style: style, slots: slots, open: &open, found: func(at token.Pos, typ types.Type, why string) {
			named[typ.String()] = true
			s.log.Errorf(s.position(at), "%s would be encoded differently: %s; migrate its package first", typ, why)
		}}
	}
	possible := &reach{survey: s, tool: t, style: dynamic, slots: map[token.Position]bool{}, open: new(bool), found: func(at token.Pos, typ types.Type, why string) {
		if !named[typ.String()] {
			named[typ.String()] = true
			s.doubtf(s.position(at), "if %s is ever encoded from an interface, its encoding will change: %s", typ, why)
		}
	}}

	users := slices.DeleteFunc(slices.Clone(s.packages), func(p *packages.Package) bool { return !s.users[t][p.PkgPath] })
	for _, p := range users {
		for _, o := range s.outputs {
			if o.tool == t && o.dir() == p.Dir {
				certain(styleOf(t, o.job.Recipe)).walkGenerated(p, o)
			}
		}
		certain(byDefault).walkLibraryCalls(p)
	}
	for _, p := range users {
		certain(dynamic).walkStores(p)
	}
	// A wrapper may be called from a package that does not know what it wraps, and from another wrapper.
	for known := -1; known < len(slots); {
		known = len(slots)
		for _, p := range users {
			certain(dynamic).walkWrapperCalls(p)
		}
	}
	if !open {
		return
	}
	for _, p := range users {
		possible.walkValues(p)
	}
	for _, p := range s.packages {
		if t == codecgen {
			s.findBoxedSubjects(p)
		}
	}
}

func (r *reach) walkGenerated(p *packages.Package, o *output) {
	for _, name := range o.types {
		if object := p.Types.Scope().Lookup(name); object != nil {
			r.walk(object.Pos(), object.Type().Underlying())
		}
	}
}

// walkLibraryCalls walks the values that a package has the library encode or decode.
func (r *reach) walkLibraryCalls(p *packages.Package) {
	for _, file := range r.sourcesOf(p) {
		for call := range nodes[*ast.CallExpr](file) {
			callee := typeutil.Callee(p.TypesInfo, call)
			if callee == nil || callee.Pkg() == nil || !r.tool.owns(callee.Pkg().Path()) {
				continue
			}
			for _, arg := range call.Args {
				r.walkArgument(p, callee.Name(), arg)
			}
		}
	}
}

func (r *reach) walkArgument(p *packages.Package, callee string, arg ast.Expr) {
	switch at, typ := arg.Pos(), p.TypesInfo.TypeOf(arg); {
	case typ == nil:
	case r.tool == codecgen:
		if slices.Contains([]string{"Encode", "MustEncode", "Decode", "MustDecode", "WriteRequest", "WriteResponse"}, callee) {
			r.walkValue(p, arg)
		} else if callee == "ServerCodec" || callee == "ClientCodec" {
			*r.open = true
		}
	case types.IsInterface(typ):
		*r.open = *r.open || libraryType(easyjson, typ) != nil
	default:
		if method := r.strandedMethod(r.tool, typ); method != nil {
			r.log.Errorf(r.position(at), "%s cannot take %s, whose %s is for the real easyjson; migrate %s first", callee, typ, method.Name(), method.Pkg().Path())
		}
	}
}

// walkValue walks a value that is encoded. If that is a variable or field which may hold any type, it becomes a slot.
func (r *reach) walkValue(p *packages.Package, value ast.Expr) {
	typ := p.TypesInfo.TypeOf(value)
	r.walk(value.Pos(), typ)
	if r.tool == codecgen && typ != nil {
		r.addSubject(codecgen, p, value.Pos(), typ)
	}
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	if selector, ok := value.(*ast.SelectorExpr); ok {
		value = selector.Sel
	}
	name, _ := value.(*ast.Ident)
	if v, ok := p.TypesInfo.Uses[name].(*types.Var); ok && r.isOwn(v.Pkg()) && types.IsInterface(pointee(v.Type())) {
		r.slots[r.position(v.Pos())] = true
	}
}

// walkWrapperCalls walks the arguments for parameters that are slots.
func (r *reach) walkWrapperCalls(p *packages.Package) {
	for _, file := range r.sourcesOf(p) {
		for call := range nodes[*ast.CallExpr](file) {
			callee, ok := typeutil.Callee(p.TypesInfo, call).(*types.Func)
			for i := 0; ok && i < min(len(call.Args), callee.Signature().Params().Len()); i++ {
				if r.slots[r.position(callee.Signature().Params().At(i).Pos())] {
					r.walkValue(p, call.Args[i])
				}
			}
		}
	}
}

// walkStores walks the values that a package puts in the slots.
func (r *reach) walkStores(p *packages.Package) {
	for _, file := range r.sourcesOf(p) {
		for field, value := range stores(p, file) {
			if r.slots[r.position(field.Pos())] {
				r.walkValue(p, value)
			}
		}
	}
}

// walkValues walks all that a package handles.
func (r *reach) walkValues(p *packages.Package) {
	for _, file := range r.sourcesOf(p) {
		for e := range nodes[ast.Expr](file) {
			if value := p.TypesInfo.Types[e]; value.IsValue() {
				r.walk(e.Pos(), value.Type)
			}
		}
	}
}

// walk visits a type. at is the nearest place in the module's own code.
func (r *reach) walk(at token.Pos, typ types.Type) {
	if typ == nil {
		return
	}
	if types.IsInterface(typ) {
		*r.open = true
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
		if types.IsInterface(field.Type()) {
			r.slots[r.position(field.Pos())] = true
		}
		r.walk(at, field.Type())
	}
}
