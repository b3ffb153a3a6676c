package backends

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/tool/gen/emit"
)

// generate returns the output for the exported types of a package, given without its clause.
func generate(t *testing.T, source string, formats ...string) string {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\n"+source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("example.com/p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := emit.File{Name: "p_kiln.go", Fset: fset, Package: pkg, Portable: func(types.Object) bool { return true }}
	for _, name := range pkg.Scope().Names() {
		if declared := pkg.Scope().Lookup(name); declared.Exported() {
			f.Roots = append(f.Roots, emit.Root{Type: declared.Type(), Pos: declared.Pos(), Formats: formats})
		}
	}
	code, notes := Functions(f)
	if len(notes) > 0 {
		t.Fatal(notes)
	}
	return string(code)
}

func TestEveryFormatHasAnEmitter(t *testing.T) {
	for _, format := range catalog.All {
		if code := generate(t, "type T struct{ N int32 `protobuf:\"1\"` }", format.Name); !strings.Contains(code, format.Family+"rt.Register(") {
			t.Errorf("%s registers nothing:\n%s", format.Name, code)
		}
	}
}

func TestSharedTypesAreEmittedOnce(t *testing.T) {
	// B has other keys in MessagePack than in CBOR, so it needs functions for each, but what it holds does not.
	code := generate(t, `
		type shared struct{ N int32; Text string }
		type A struct{ One shared; Many []shared }
		type B struct{ Pointer *shared `+"`msgpack:\"m\" cbor:\"c\"`"+`; Many []shared }
		type C map[string]shared`, "json", "msgpack", "cbor", "binc", "simple")
	for pattern, want := range map[string]int{
		`func jsonEncode.*v \*shared\)`: 1, `func jsonDecode.*v \*shared\)`: 1, `func jsonDecode.*v \*\[\]shared\)`: 1,
		`func packEncode.*v \*shared\)`: 1, `func packDecode.*v \*shared\)`: 1, `func packDecode.*v \*\[\]shared\)`: 1,
		`func packEncode.*v \*A\)`: 1, `func packEncode.*v \*B\)`: 3,
	} {
		if got := len(regexp.MustCompile(pattern).FindAllString(code, -1)); got != want {
			t.Errorf("%d functions match %s, want %d", got, pattern, want)
		}
	}
}

// changedLines counts the lines that a shortest diff removes and adds.
func changedLines(before, after string) int {
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	common := make([]int, len(b)+1) // the longest common subsequence of the lines of a so far, and each prefix of b
	for _, line := range a {
		previous := slices.Clone(common)
		for j := range b {
			common[j+1] = max(common[j], previous[j+1])
			if line == b[j] {
				common[j+1] = previous[j] + 1
			}
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}

func TestSmallChangeGivesSmallDiff(t *testing.T) {
	source := func(field string) string {
		text := "type A struct{ List []string; Table map[string]int; " + field + " }\n"
		for n := range 16 {
			text += fmt.Sprintf("type T%d struct{ Part part%[1]d; Inner struct{ F%[1]d []int } }\ntype part%[1]d struct{ N, M []int }\n", n)
		}
		return text
	}
	before := generate(t, source(""), "json")
	for field, limit := range map[string]int{
		"N int":                 25,
		"Late part15":           25, // which A is now the first to reach
		"Inner struct{ X int }": 60, // which needs functions of its own
	} {
		if got := changedLines(before, generate(t, source(field), "json")); got > limit {
			t.Errorf("the field %s changes %d of %d lines, want at most %d", field, got, strings.Count(before, "\n"), limit)
		}
	}
}
