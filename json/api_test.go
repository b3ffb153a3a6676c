package json_test

import (
	stdjson "encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/kiln/kiln/json"
)

// exportedNames reads a package's source, since reflection cannot list it.
func exportedNames(t *testing.T, path string) map[string]bool {
	pkg, err := build.Import(path, ".", 0)
	if err != nil {
		t.Skipf("no source of %s: %v", path, err)
	}
	names := map[string]bool{}
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				names[n.Name.Name] = names[n.Name.Name] || n.Recv == nil
			case *ast.TypeSpec:
				names[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range n.Names {
					names[name.Name] = true
				}
			}
			return false
		})
	}
	return names
}

func TestEveryStandardNameIsExported(t *testing.T) {
	needStandard(t)
	own, standard := exportedNames(t, "."), exportedNames(t, "encoding/json")
	if !standard["Marshal"] || !standard["Decoder"] {
		t.Fatalf("encoding/json seems to export %v", standard)
	}
	for name, declared := range standard {
		if declared && !own[name] {
			t.Errorf("%s is missing", name)
		}
	}
}

// Both packages are called json, so equal spellings mean matching types.
func TestSignaturesAndFieldsMatchStandard(t *testing.T) {
	needStandard(t)
	for _, pair := range [][2]any{
		{json.Marshal, stdjson.Marshal}, {json.MarshalIndent, stdjson.MarshalIndent}, {json.Unmarshal, stdjson.Unmarshal},
		{json.Valid, stdjson.Valid}, {json.Compact, stdjson.Compact}, {json.Indent, stdjson.Indent}, {json.HTMLEscape, stdjson.HTMLEscape},
		{json.NewEncoder, stdjson.NewEncoder}, {json.NewDecoder, stdjson.NewDecoder},
		{new(json.Encoder), new(stdjson.Encoder)}, {new(json.Decoder), new(stdjson.Decoder)},
		{new(json.SyntaxError), new(stdjson.SyntaxError)}, {new(json.UnmarshalTypeError), new(stdjson.UnmarshalTypeError)},
		{new(json.InvalidUnmarshalError), new(stdjson.InvalidUnmarshalError)}, {new(json.MarshalerError), new(stdjson.MarshalerError)},
		{new(json.UnsupportedTypeError), new(stdjson.UnsupportedTypeError)}, {new(json.UnsupportedValueError), new(stdjson.UnsupportedValueError)},
	} {
		own, standard := reflect.TypeOf(pair[0]), reflect.TypeOf(pair[1])
		if own.String() != standard.String() {
			t.Errorf("got %v, want %v", own, standard)
		}
		for want := range standard.Methods() {
			if got, ok := own.MethodByName(want.Name); !ok || got.Type.String() != want.Type.String() {
				t.Errorf("%v lacks %s %v", own, want.Name, want.Type)
			}
		}
		if standard.Kind() != reflect.Pointer {
			continue
		}
		for want := range standard.Elem().Fields() {
			if got, ok := own.Elem().FieldByName(want.Name); want.IsExported() && (!ok || got.Type != want.Type) {
				t.Errorf("%v lacks the field %s %v", own, want.Name, want.Type)
			}
		}
	}
}
