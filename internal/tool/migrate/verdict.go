package migrate

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/source"
)

// A verdict says how Kiln will encode a type.
type verdict uint8

const (
	byStructure verdict = iota // field by field, or element by element
	byMethod                   // by code that is looked at elsewhere, or not at all
)

// judge returns how a type will be encoded and, if that is not as before, why.
func (r *reach) judge(typ types.Type) (v verdict, why string) {
	if libraryType(r.tool, typ) != nil {
		return byMethod, ""
	}
	stranded := r.strandedMethod(r.tool, typ)
	if stranded == nil {
		return r.judgeOrdinary(typ)
	}
	file, content := r.declaringFile(stranded)
	generated := file != nil && generatorOf(file, content) == r.tool
	std := r.standardMethods(typ)
	switch {
	case r.tool == easyjson && len(std) > 0 && r.delegates(typ):
		return byMethod, ""
	case generated && len(std) == 0 && r.style.tool != nil && r.agrees(typ, stranded, file, content):
		return byStructure, ""
	}
	return byMethod, fmt.Sprintf("its %s (%s) is for the real %s", stranded.Name(), r.shortPosition(stranded), r.tool.library)
}

func (r *reach) judgeOrdinary(typ types.Type) (v verdict, why string) {
	if method := methodOf(typ, r.tool.encode); method != nil {
		// A generated type is walked from its own output. Its heirs are not.
		if r.outputOf(method) == nil || ownMethod(typ, r.tool.encode) != nil {
			return byMethod, ""
		}
	} else if len(r.standardMethods(typ)) > 0 && r.tool == easyjson {
		return byMethod, ""
	}
	for _, name := range []string{"MarshalUnknowns", "UnmarshalUnknown"} {
		if method := methodOf(typ, name); r.tool == easyjson && r.style.tool != nil && r.takesLibraryType(method) && r.embedsForeign(typ, name) {
			return byStructure, fmt.Sprintf("its %s is for the real %s", name, r.tool.library)
		}
	}
	return byStructure, ""
}

// embedsForeign reports whether a type has a method by way of a type in a package that is not migrated.
func (r *reach) embedsForeign(typ types.Type, name string) bool {
	_, index, _ := types.LookupFieldOrMethod(typ, true, nil, name)
	for n, i := range index {
		if named, ok := types.Unalias(pointee(typ)).(*types.Named); ok && r.isForeign(named.Obj().Pkg()) {
			return true
		}
		if n < len(index)-1 {
			typ = structOf(pointee(typ)).Field(i).Type()
		}
	}
	return false
}

// strandedMethod returns a method of a type that a tool's library calls, and that the migration will not reach.
func (s *survey) strandedMethod(t *tool, typ types.Type) *types.Func {
	for _, name := range []string{t.encode, t.decode} {
		if method := methodOf(typ, name); s.takesLibraryType(method) && s.isForeign(method.Pkg()) {
			return method
		}
	}
	return nil
}

func (s *survey) takesLibraryType(method *types.Func) bool {
	if method == nil || method.Signature().Params().Len() == 0 {
		return false
	}
	first := method.Signature().Params().At(0).Type()
	return libraryType(easyjson, first) != nil || libraryType(codecgen, first) != nil
}

// standardMethods returns those that Kiln calls once the library's are out of the way.
func (r *reach) standardMethods(typ types.Type) []string {
	names := []string{"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"}
	if r.tool == codecgen {
		names = append(names, "MarshalBinary", "UnmarshalBinary")
	}
	return slices.DeleteFunc(names, func(name string) bool { return methodOf(typ, name) == nil })
}

// delegates reports whether a type's MarshalJSON and UnmarshalJSON do the work of its easyjson methods.
func (r *reach) delegates(typ types.Type) bool {
	for own, standard := range standardTwin {
		method, wrapper := methodOf(typ, own), methodOf(typ, standard)
		if method == nil {
			continue
		}
		if wrapper == nil || !types.Identical(pointee(method.Signature().Recv().Type()), pointee(wrapper.Signature().Recv().Type())) {
			return false
		}
		file, content := r.declaringFile(wrapper)
		if file == nil || generatorOf(file, content) != easyjson && !r.calls(file, wrapper, own, standard[:len(standard)-len("JSON")]) {
			return false
		}
	}
	return true
}

// calls reports whether a method calls another of its type, or the function of easyjson that does.
func (r *reach) calls(file *source.File, wrapper *types.Func, method, function string) bool {
	for fn := range functions(file) {
		if fn.Name.Name != wrapper.Name() || r.position(fn.Name.Pos()).Line != r.position(wrapper.Pos()).Line {
			continue
		}
		for selector := range nodes[*ast.SelectorExpr](fn.Body) {
			if selector.Sel.Name == method || types.ExprString(selector) == "easyjson."+function {
				return true
			}
		}
	}
	return false
}

// agrees reports whether a dependency's generated code writes a struct as the walk's style does.
func (r *reach) agrees(typ types.Type, method *types.Func, file *source.File, content []byte) bool {
	layouts := readLayouts(r.tool, file, method.Pkg())
	if r.contradiction(r.style, file, content, layouts) != "" || ownMethod(typ, method.Name()) == nil {
		return false
	}
	i := slices.IndexFunc(layouts, func(l layout) bool { return types.Identical(l.typ, typ) })
	return (i >= 0 || !isStruct(typ)) && r.style.misfit(layouts) == 0
}

// declaringFile returns the file that declares a dependency's method, or nil.
func (s *survey) declaringFile(method *types.Func) (*source.File, []byte) {
	path := s.position(method.Pos()).Filename
	if s.contents[path] == nil {
		s.contents[path], _ = os.ReadFile(path) // the parser meets the same error
	}
	file, err := s.parser.File(path)
	if err != nil || file.Err != nil {
		return nil, nil
	}
	return file, s.contents[path]
}

func (s *survey) shortPosition(object types.Object) string {
	at := s.position(object.Pos())
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}
