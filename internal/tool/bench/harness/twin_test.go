package harness

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// typeIn returns the type T among some declarations.
func typeIn(t *testing.T, declarations string) types.Type {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "m.go", "package m;"+declarations, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("m", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Scope().Lookup("T").Type()
}

func TestTwinSource(t *testing.T) {
	typ := typeIn(t, `
		type name string
		type list[E any] []E
		type T struct {
			Name name "json:\"name,omitempty,string\""
			hidden int
			Skipped func() "json:\"-\""
			Kids list[*T] "msg:\"k\" json:\"kids\""
			ID [2]uint8 "json:\",omitempty\""
		}`)
	const want = "\ntype T1 []*Subject\n" +
		"\ntype Subject struct {\n\tF0 string `msg:\"name,omitempty\"`\n\tF3 T1 `msg:\"k\"`\n\tF4 [2]byte `msg:\"ID\"`\n}\n"
	source, err := twinSource(typ)
	if got := strings.TrimPrefix(string(source), twinHeader); err != nil || got != want {
		t.Errorf("got %s\nand the error %v", got, err)
	}
}

func TestTwinSaysWhatMsgpCannotHandle(t *testing.T) {
	for declarations, want := range map[string]string{
		"type I interface{ M() }; type T struct{ A []struct{ B I } }":            "the interface m.I (at A.B)",
		"type H struct{ n int }; func (*H) MarshalText() {}; type T struct{ H }": "m.H without hand-written code (at H)",
		"type T map[[2]int]int": "m.T without hand-written code",
		"type T *T":             "m.T without hand-written code",
	} {
		if _, err := twinSource(typeIn(t, declarations)); err == nil || err.Error() != "its generator cannot handle "+want {
			t.Errorf("%s: got %v", declarations, err)
		}
	}
}
