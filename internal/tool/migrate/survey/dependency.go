package survey

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/migrate/legacy"
	"github.com/kiln/kiln/internal/tool/migrate/query"
)

// A walker walks the types that one tool's library encodes, in search of those
// whose methods take the real library's types. Kiln cannot call them.
type walker struct {
	*pass
	tool *legacy.Tool
	// style is that of the generated type at which the walk began.
	style legacy.Style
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
func (s *pass) checkDependencies(t *legacy.Tool) {
	byDefault, _ := t.Style(nil) // no flags are no error
	dynamic := byDefault
	if t == legacy.EasyJSON {
		dynamic = legacy.Style{} // it leaves a value in an interface to encoding/json
	}
	slots, named := map[token.Position]bool{}, map[string]bool{}
	open := false
	certain := func(style legacy.Style) *walker {
		return &walker{pass: s, tool: t, style: style, slots: slots, open: &open, found: func(at token.Pos, typ types.Type, why string) {
			named[typ.String()] = true
			s.Log.Errorf(s.Position(at), "%s would be encoded differently: %s; migrate its package first", typ, why)
		}}
	}
	possible := &walker{pass: s, tool: t, style: dynamic, slots: map[token.Position]bool{}, open: new(bool), found: func(at token.Pos, typ types.Type, why string) {
		if !named[typ.String()] {
			named[typ.String()] = true
			s.Log.Doubts.Errorf(s.Position(at), "if %s is ever encoded from an interface, its encoding will change: %s", typ, why)
		}
	}}

	users := slices.DeleteFunc(slices.Clone(s.packages), func(p *packages.Package) bool { return !s.users[t][p.PkgPath] })
	for _, p := range users {
		for _, o := range s.Outputs {
			if o.Tool == t && o.Dir() == p.Dir {
				certain(o.Style()).walkGenerated(p, o)
			}
		}
		certain(byDefault).walkLibraryCalls(p)
	}
	// What enters a slot may come from another, as where a wrapper of the library is given a field. So this goes on until no new one is found.
	for known := -1; known < len(slots); {
		known = len(slots)
		for _, p := range users {
			certain(dynamic).walkStores(p)
		}
	}
	if !open {
		return
	}
	for _, p := range users {
		possible.walkValues(p)
	}
	if t == legacy.Codecgen {
		for _, p := range s.packages {
			s.findBoxedSubjects(p)
		}
	}
}

func (w *walker) walkGenerated(p *packages.Package, o *legacy.Output) {
	for _, name := range o.Types {
		if object := p.Types.Scope().Lookup(name); object != nil {
			w.walk(object.Pos(), object.Type().Underlying())
		}
	}
}

// walkLibraryCalls walks the values that a package has the library encode or decode.
func (w *walker) walkLibraryCalls(p *packages.Package) {
	for _, file := range w.sourcesOf(p) {
		for call := range source.Nodes[*ast.CallExpr](file) {
			if callee := typeutil.Callee(p.TypesInfo, call); w.tool.Declares(callee) {
				for _, arg := range call.Args {
					w.walkArgument(p, callee.Name(), arg)
				}
			}
		}
	}
}

func (w *walker) walkArgument(p *packages.Package, callee string, arg ast.Expr) {
	switch at, typ := arg.Pos(), p.TypesInfo.TypeOf(arg); {
	case typ == nil:
	case w.tool == legacy.Codecgen:
		if slices.Contains([]string{"Encode", "MustEncode", "Decode", "MustDecode", "WriteRequest", "WriteResponse"}, callee) {
			w.walkValue(p, arg)
		} else if callee == "ServerCodec" || callee == "ClientCodec" {
			*w.open = true
		}
	case types.IsInterface(typ):
		*w.open = *w.open || legacy.EasyJSON.LibraryType(typ) != nil
	default:
		if method := w.strandedMethod(w.tool, typ); method != nil {
			w.Log.Errorf(w.Position(at), "%s cannot take %s, whose %s is for the real easyjson; migrate %s first", callee, typ, method.Name(), method.Pkg().Path())
		}
	}
}

// walkValue walks a value that is encoded. If that is a variable or field which may hold any type, it becomes a slot.
func (w *walker) walkValue(p *packages.Package, value ast.Expr) {
	typ := p.TypesInfo.TypeOf(value)
	w.walk(value.Pos(), typ)
	if w.tool == legacy.Codecgen && typ != nil {
		w.addSubject(legacy.Codecgen, p, value.Pos(), typ)
	}
	if v := query.VariableOf(p.TypesInfo, query.WithoutAddress(value)); v != nil && w.isOwn(v.Pkg()) && types.IsInterface(query.Pointee(v.Type())) {
		w.slots[w.Position(v.Pos())] = true
	}
}

// walkStores walks the values that a package puts in the slots.
func (w *walker) walkStores(p *packages.Package) {
	for _, f := range w.flowsOf(p) {
		if f.Slot != nil && w.slots[w.Position(f.Slot.Pos())] {
			w.walkValue(p, f.Value)
		}
	}
}

// walkValues walks all that a package handles.
func (w *walker) walkValues(p *packages.Package) {
	for _, file := range w.sourcesOf(p) {
		for e := range source.Nodes[ast.Expr](file) {
			if value := p.TypesInfo.Types[e]; value.IsValue() {
				w.walk(e.Pos(), value.Type)
			}
		}
	}
}

// walk visits a type. at is the nearest place in the module's own code.
func (w *walker) walk(at token.Pos, typ types.Type) {
	if typ == nil {
		return
	}
	if types.IsInterface(typ) {
		*w.open = true
		return
	}
	if pointer, ok := types.Unalias(typ).(*types.Pointer); ok {
		w.walk(at, pointer.Elem())
		return
	}
	byStructure, why := w.judge(typ)
	if why != "" {
		w.found(at, typ, why)
	}
	if !byStructure || w.seen.Set(typ, true) != nil {
		return
	}
	switch typ := typ.Underlying().(type) {
	case *types.Map:
		w.walk(at, typ.Key())
		w.walk(at, typ.Elem())
	case query.Container:
		w.walk(at, typ.Elem())
	case *types.Struct:
		w.walkFields(at, typ)
	}
}

func (w *walker) walkFields(at token.Pos, fields *types.Struct) {
	if w.style.Tool == nil {
		return // encoding/json, which has never known the libraries' methods
	}
	for field, tag := range w.style.Leaves(fields, nil) {
		if w.style.Skips(tag) {
			continue
		}
		at := at
		if w.isOwn(field.Pkg()) {
			at = field.Pos()
		} else if name := legacy.Codecgen.LibraryType(query.ElementOf(field.Type())); name != nil && w.tool == legacy.Codecgen {
			w.found(at, name.Type(), "a field of "+field.Pkg().Path()+" has this type of the real go-codec")
		}
		if types.IsInterface(field.Type()) {
			w.slots[w.Position(field.Pos())] = true
		}
		w.walk(at, field.Type())
	}
}

// judge reports whether a type will be encoded field by field, or element by element, rather
// than by methods. If its encoding will not be as before, it also says why.
func (w *walker) judge(typ types.Type) (byStructure bool, why string) {
	if w.tool.LibraryType(typ) != nil {
		return false, ""
	}
	stranded := w.strandedMethod(w.tool, typ)
	if stranded == nil {
		return w.judgeOrdinary(typ)
	}
	old, std := w.oldFileOf(w.tool, stranded), w.standardMethods(typ)
	switch {
	case w.tool == legacy.EasyJSON && len(std) > 0 && w.delegates(typ):
		return false, ""
	case old != nil && len(std) == 0 && w.style.Tool != nil && w.agrees(typ, stranded, old):
		return true, ""
	}
	at := w.Position(stranded.Pos())
	return false, fmt.Sprintf("its %s (%s:%d) is for the real %s", stranded.Name(), filepath.Base(at.Filename), at.Line, w.tool.Library)
}

// judgeOrdinary is judge for a type that has no stranded method.
func (w *walker) judgeOrdinary(typ types.Type) (byStructure bool, why string) {
	if method := query.MethodOf(typ, w.tool.Encode); method != nil {
		// A generated type is walked from its own output. Its heirs are not.
		if w.outputOf(method) == nil || query.OwnMethod(typ, w.tool.Encode) != nil {
			return false, ""
		}
	} else if len(w.standardMethods(typ)) > 0 && w.tool == legacy.EasyJSON {
		return false, ""
	}
	for _, name := range []string{"MarshalUnknowns", "UnmarshalUnknown"} {
		if method := query.MethodOf(typ, name); w.tool == legacy.EasyJSON && w.style.Tool != nil && w.takesLibraryType(method) && w.embedsForeign(typ, name) {
			return true, fmt.Sprintf("its %s is for the real %s", name, w.tool.Library)
		}
	}
	return true, ""
}

// embedsForeign reports whether a type has a method by way of a type in a package that is not migrated.
func (w *walker) embedsForeign(typ types.Type, name string) bool {
	_, index, _ := types.LookupFieldOrMethod(typ, true, nil, name)
	for n, i := range index {
		if named := query.NamedOf(typ); named != nil && w.isForeign(named.Obj().Pkg()) {
			return true
		}
		if n < len(index)-1 {
			typ = query.StructOf(query.Pointee(typ)).Field(i).Type()
		}
	}
	return false
}

// strandedMethod returns a method of a type that a tool's library calls, and that the migration will not reach.
func (s *pass) strandedMethod(t *legacy.Tool, typ types.Type) *types.Func {
	for _, name := range []string{t.Encode, t.Decode} {
		if method := query.MethodOf(typ, name); s.takesLibraryType(method) && s.isForeign(method.Pkg()) {
			return method
		}
	}
	return nil
}

func (s *pass) takesLibraryType(method *types.Func) bool {
	if method == nil || method.Signature().Params().Len() == 0 {
		return false
	}
	first := method.Signature().Params().At(0).Type()
	return legacy.EasyJSON.LibraryType(first) != nil || legacy.Codecgen.LibraryType(first) != nil
}

// standardMethods returns those that Kiln calls once the library's are out of the way.
func (w *walker) standardMethods(typ types.Type) []string {
	names := []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}
	if w.tool == legacy.Codecgen {
		names = append(names, "MarshalBinary", "UnmarshalBinary")
	}
	return slices.DeleteFunc(names, func(name string) bool { return query.MethodOf(typ, name) == nil })
}

// delegates reports whether a type's MarshalJSON and UnmarshalJSON do the work of its easyjson methods.
func (w *walker) delegates(typ types.Type) bool {
	for own, standard := range standardTwin {
		method, wrapper := query.MethodOf(typ, own), query.MethodOf(typ, standard)
		if method == nil {
			continue
		}
		if wrapper == nil || !types.Identical(query.Pointee(method.Signature().Recv().Type()), query.Pointee(wrapper.Signature().Recv().Type())) {
			return false
		}
		if w.oldFileOf(legacy.EasyJSON, wrapper) == nil && !w.calls(wrapper, own, strings.TrimSuffix(standard, "JSON")) {
			return false
		}
	}
	return true
}

// calls reports whether a method calls another of its type, or the function of easyjson that does.
func (w *walker) calls(wrapper *types.Func, method, function string) bool {
	// A dependency is loaded without the bodies of its functions.
	file, err := w.Parser.File(w.Position(wrapper.Pos()).Filename)
	if err != nil || file.Err != nil {
		return false
	}
	for fn := range query.Functions(file) {
		if fn.Name.Name != wrapper.Name() || w.Position(fn.Name.Pos()).Line != w.Position(wrapper.Pos()).Line {
			continue
		}
		for selector := range source.Nodes[*ast.SelectorExpr](fn.Body) {
			if selector.Sel.Name == method || types.ExprString(selector) == "easyjson."+function {
				return true
			}
		}
	}
	return false
}

// agrees reports whether a dependency's generated code writes a struct as the walk's style does.
func (w *walker) agrees(typ types.Type, method *types.Func, file *legacy.File) bool {
	layouts := file.Layouts(method.Pkg())
	if w.style.Contradicts(file, layouts) || query.OwnMethod(typ, method.Name()) == nil {
		return false
	}
	i := slices.IndexFunc(layouts, func(l legacy.Layout) bool { return types.Identical(l.Type, typ) })
	return (i >= 0 || !query.IsStruct(typ)) && w.style.Misfit(layouts) == 0
}

// oldFileOf returns the file that declares a dependency's method, if a tool wrote that, or else nil.
func (s *pass) oldFileOf(t *legacy.Tool, method *types.Func) *legacy.File {
	path := s.Position(method.Pos()).Filename
	if _, read := s.oldFiles[path]; !read {
		s.oldFiles[path] = nil
		if file, err := s.Parser.File(path); err == nil && file.Err == nil {
			content, _ := os.ReadFile(path) // the parser has just read it
			s.oldFiles[path] = legacy.Recognize(file, content)
		}
	}
	if old := s.oldFiles[path]; old != nil && old.Tool == t {
		return old
	}
	return nil
}
