package gocodec

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// api spells each exported name of a package, and each field and method that can be reached through it, with its type.
func api(p *types.Package) map[string]string {
	spell := func(t types.Type) string {
		if s, ok := t.(*types.Signature); ok {
			t = types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
		}
		return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), "interface{}", "any")
	}
	all := map[string]string{}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if _, isVariable := object.(*types.Var); !isVariable { // whose types are not exported
			all[name] = spell(object.Type())
		}
		t := object.Type()
		if _, isPointer := t.(*types.Pointer); !isPointer && !types.IsInterface(t) {
			t = types.NewPointer(t)
		}
		for method := range types.NewMethodSet(t).Methods() {
			if method.Obj().Exported() {
				all[name+"."+method.Obj().Name()] = spell(method.Type())
			}
		}
		if s, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range s.Fields() {
				if field.Exported() {
					all[name+"."+field.Name()] = spell(field.Type())
				}
			}
		}
	}
	return all
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var list []*types.Var
	for v := range tuple.Variables() {
		list = append(list, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewTuple(list...)
}

func TestSameAPI(t *testing.T) {
	var apis []map[string]string
	for _, path := range []string{"github.com/ugorji/go/codec", "github.com/kiln/kiln/compat/codec"} {
		loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, path)
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Fatalf("loading %s: %v", path, err)
		}
		apis = append(apis, api(loaded[0].Types))
	}
	theirs, ours := apis[0], apis[1]
	for name, want := range theirs {
		if got := ours[name]; got != want && name != "GenHelper" && name != "GenVersion" {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	for name := range ours {
		if theirs[name] == "" {
			t.Errorf("go-codec has no %s", name)
		}
	}
}

func TestEveryOptionIsTried(t *testing.T) {
	// These have tests of their own, or no effect on what is written and read.
	elsewhere := []string{"TypeInfos", "RawBytesExt", "ChanRecvTimeout", "ExplicitRelease", "RPCNoBuffer"}
	for _, format := range formats {
		theirs, _, _ := libraries(format, nil)
		for _, field := range reflect.VisibleFields(reflect.TypeOf(theirs.handle).Elem()) {
			tried := slices.ContainsFunc(slices.Concat(settings, hookSettings), func(s setting) bool { return s.has(field.Name) })
			if field.IsExported() && !field.Anonymous && !tried && !slices.Contains(elsewhere, field.Name) {
				t.Errorf("no setting has %s", field.Name)
			}
		}
	}
}
