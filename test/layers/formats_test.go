package layers_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
	"github.com/kiln/kiln/kilnhttp"
)

// dependencies returns some packages and all that they import.
func dependencies(t *testing.T, packages ...string) []string {
	t.Helper()
	listing, err := exec.Command("go", append([]string{"list", "-deps"}, packages...)...).Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	return strings.Fields(string(listing))
}

func TestFormatsLinkNoOtherFamily(t *testing.T) {
	const below = schema.Module + "/internal/format/"
	for _, f := range catalog.All {
		allowed := []string{f.Family}
		if f.Family == "pack" {
			allowed = append(allowed, "json", "transcode") // for the types that have only MarshalJSON
		}
		var families []string
		for _, path := range dependencies(t, f.Package(), f.Runtime()) {
			if folder, ok := strings.CutPrefix(path, below); ok {
				family, _, _ := strings.Cut(folder, "/")
				families = append(families, family)
			}
		}
		if !slices.Contains(families, f.Family) {
			t.Errorf("%s does not link its own family, %s", f.Name, f.Family)
		}
		for _, family := range families {
			if !slices.Contains(allowed, family) {
				t.Errorf("%s links %s", f.Name, family)
			}
		}
	}
}

// Installing the tool must bring along all that generated code and its callers import.
func TestToolImportsEveryFormat(t *testing.T) {
	linked := dependencies(t, schema.Module+"/cmd/kiln")
	for _, f := range catalog.All {
		for _, path := range []string{f.Package(), f.Runtime()} {
			if !slices.Contains(linked, path) {
				t.Errorf("cmd/kiln/runtime.go does not import %s", path)
			}
		}
	}
}

func TestHTTPOffersEveryMediaType(t *testing.T) {
	var offered []string
	for f := range kilnhttp.Format(len(catalog.All)) {
		offered = append(offered, f.String())
	}
	for _, f := range catalog.All {
		if len(f.MediaTypes) > 0 && !slices.Contains(offered, f.MediaTypes[0]) {
			t.Errorf("kilnhttp has no Format for %s", f.Name)
		}
	}
}
