package harness

import (
	"os"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/model/schema"
)

func TestWorkspaceKeepsTheModulesSettings(t *testing.T) {
	const requires = "require " + schema.Module + " v0.0.0\n"
	for lines, want := range map[string]string{
		"":                                "go 1.26.0",
		"go 1.21\ntoolchain go1.22.0\n":   "go 1.26.0",
		"go 1.26.1\ngodebug panicnil=1\n": "go 1.26.1 godebug panicnil=1",
		"go 1.21\ntoolchain go1.99.0\n":   "go 1.26.0 toolchain go1.99.0",
	} {
		dir, scratch := t.TempDir(), t.TempDir()
		t.Chdir(dir)
		t.Setenv("GOTOOLCHAIN", "local")
		t.Setenv("GOWORK", "off")
		if err := os.WriteFile("go.mod", []byte("module m\n"+lines+requires), 0o666); err != nil {
			t.Fatal(err)
		}
		leave, err := enterWorkspace(t.Context(), scratch, nil)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(os.Getenv("GOWORK"))
		leave()
		if got, _, _ := strings.Cut(strings.Join(strings.Fields(string(text)), " "), " use "); err != nil || got != want {
			t.Errorf("%q gives\n%s\nand error %v; want it to start with %q", lines, text, err, want)
		}
	}
}
