package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/tool/gen"
	"github.com/kiln/kiln/internal/tool/gen/recipe"
	"github.com/kiln/kiln/internal/tool/gen/report"
)

const patchSource = `package patch

import "github.com/kiln/kiln"

//kiln:generate
type Patch struct {
	Tagged   kiln.Opt[int] 'json:",omitzero"'
	Untagged kiln.Opt[int] 'json:",omitempty"'
	KilnOnly kiln.Opt[int] 'kiln:",omitzero"'
	List     []kiln.Opt[int]
}
`

func TestGenWarnsOfAnOptWithoutOmitzero(t *testing.T) {
	module, err := filepath.Abs(filepath.Join("..", "..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "")
	t.Setenv("GOFLAGS", "")
	for name, text := range map[string]string{
		"go.mod":   "module patch\n\ngo 1.26.0\n",
		"go.work":  fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", module),
		"patch.go": strings.ReplaceAll(patchSource, "'", "`"),
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	call, err := recipe.Parse(nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range gen.Run(gen.Request{Call: call}).Messages() {
		if m.Level > report.Detail {
			got = append(got, fmt.Sprint(m.Level == report.Warning, " ", m.Text))
		}
	}
	const advice = ": add omitzero to its json tag, or encoding/json will write it as null when it is absent"
	want := []string{"true field patch.Patch.Untagged" + advice, "true field patch.Patch.KilnOnly" + advice}
	if !slices.Equal(got, want) {
		t.Errorf("got the warnings %q, want %q", got, want)
	}
}
