package easyjson

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	realPath   = "github.com/mailru/easyjson"
	compatPath = "github.com/kiln/kiln/compat/easyjson"
)

func TestSameExportedAPI(t *testing.T) {
	folders := []string{"", "/buffer", "/jlexer", "/jwriter", "/opt"}
	var patterns []string
	for _, folder := range folders {
		patterns = append(patterns, realPath+folder, compatPath+folder)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("loading: %v", err)
	}
	apis := map[string][]string{}
	for _, p := range loaded {
		apis[p.PkgPath] = exportedAPI(p.Types)
	}
	for _, folder := range folders {
		want, got := apis[realPath+folder], apis[compatPath+folder]
		if len(want) == 0 {
			t.Errorf("found no API in %s", realPath+folder)
		}
		for _, line := range want {
			if !slices.Contains(got, line) {
				t.Errorf("missing: %s", line)
			}
		}
		for _, line := range got {
			if !slices.Contains(want, line) {
				t.Errorf("extra: %s", line)
			}
		}
	}
}

// exportedAPI has a line for each exported name, field and method.
func exportedAPI(p *types.Package) (lines []string) {
	add := func(object types.Object, owner string) {
		if !object.Exported() {
			return
		}
		line := owner + " " + types.ObjectString(object, (*types.Package).Name)
		switch object := object.(type) {
		case *types.Const:
			line += " = " + object.Val().String()
		case *types.TypeName:
			line, _, _ = strings.Cut(line, "struct{")
			line += fmt.Sprint(" comparable:", types.Comparable(object.Type()))
		}
		lines = append(lines, strings.ReplaceAll(line, "interface{}", "any"))
	}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		add(object, "")
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			continue
		}
		for method := range object.Type().(*types.Named).Methods() {
			add(method, name)
		}
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				add(field, name)
			}
		}
	}
	return lines
}
