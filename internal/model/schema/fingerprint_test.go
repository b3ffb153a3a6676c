package schema_test

import (
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/internal/tool/gen/typeinfo"
)

//go:embed sample_test.go
var sampleSource string

// fromSource plans Sample through go/types, after replacing one piece of its source.
func fromSource(t *testing.T, old, replacement string) *schema.Node {
	t.Helper()
	if !strings.Contains(sampleSource, old) {
		t.Fatalf("the source has no %q", old)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "sample.go", strings.Replace(sampleSource, old, replacement, 1), 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("sample", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return schema.NewPlan(schema.JSON, schema.Dialect{}).Root(typeinfo.NewUniverse(fset).Of(pkg.Scope().Lookup("Sample").Type()))
}

// Users' generated files hold such sums. If one changes, all of those files turn stale.
const (
	sampleFingerprint uint64 = 0x1cd8d15a2adbb5f7
	sampleOutline     uint32 = 0xeb08a4f9
)

func TestBothFrontEndsGiveTheFrozenFingerprint(t *testing.T) {
	for name, n := range map[string]*schema.Node{"reflect": plan(reflect.TypeFor[Sample](), schema.Dialect{}), "go/types": fromSource(t, "", "")} {
		if fingerprint, outline := schema.Fingerprint(n, nil), schema.Outline(n, nil); fingerprint != sampleFingerprint || outline != sampleOutline {
			t.Errorf("%s gives the fingerprint %#x and the outline %#x", name, fingerprint, outline)
		}
	}
}

func TestFingerprintChangesWithThePlan(t *testing.T) {
	for _, c := range []struct {
		old, replacement string
		changes          bool
	}{
		{"Name string", "Name, Added string", true},
		{"Name string", "Title string `json:\"name\"`", true},
		{"*Base", "Base", true},
		{"naming=snake", "naming=camel", true},
		{"naming=snake", "naming=snake,misspelt", true},
		{"id,string", "id", true},
		{",omitempty", ",omitzero", true},
		{"float32", "float64", true},
		{"[4]rune", "[5]rune", true},
		{"V []T", "V *T", true},
		{"map[Stamp]", "map[int]", true},
		{"(*Stamp) MarshalJSON", "(Stamp) MarshalJSON", true},
		{"UnmarshalText", "Other", true},
		{"IsZero", "Other", true},

		{"Name string", "Name string; private int", false},
		{"Name string", "Name string `xml:\"other\"`", false},
		{"Name string", "Name string; Skipped int `json:\"-\"`", false},
		{"type Stamp int", "type Stamp int; func (Stamp) String() string { return \"\" }", false},
	} {
		if changed := schema.Fingerprint(fromSource(t, c.old, c.replacement), nil) != sampleFingerprint; changed != c.changes {
			t.Errorf("%s to %s: changed is %t", c.old, c.replacement, changed)
		}
	}
}

func TestUncheckedFieldsAreLeftOutOfTheFingerprint(t *testing.T) {
	unchecked := []string{"Sample.Ratio"}
	if schema.Fingerprint(fromSource(t, "", ""), unchecked) != schema.Fingerprint(fromSource(t, "float32", "float64"), unchecked) {
		t.Error("the type of an unchecked field counts")
	}
}
