package module

import (
	"testing"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
)

func TestBuildFor(t *testing.T) {
	m := new(Module)
	m.Env.GOOS, m.Env.GOARCH = "linux", "amd64"
	for text, want := range map[string]Build{
		"":                     {},
		"go1.6 && !slow":       {},
		"fast && (a || linux)": {Tags: "fast"},
		"!unix":                {"windows", "amd64", ""},
		"darwin && arm64 && x": {"darwin", "arm64", "x"},
		"js":                   {"js", "wasm", ""},
	} {
		c, err := buildtag.Parse(text)
		if got, found := m.BuildFor(c); err != nil || !found || got != want {
			t.Errorf("%q: got %v, %v, %v; want %v", text, got, found, err, want)
		}
	}
}
