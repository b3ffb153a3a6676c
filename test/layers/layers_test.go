package layers_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/kiln/kiln/internal/format/catalog"
	"github.com/kiln/kiln/internal/model/schema"
)

// rows are the layers of docs/architecture.md, lowest first. An entry that ends in a slash covers the folders below it too.
var rows = [][]string{
	{"internal/kernel/"},
	{"internal/model/"},
	{""},
	{"internal/core/"},
	{"internal/format/"},
	append(formatFolders(), "jsonschema/", "kilnhttp/", "rt/"),
	{"internal/compat/", "compat/"},
	{"internal/tool/", "cmd/"},
	{"internal/test/", "test/", "examples/"},
}

func formatFolders() (folders []string) {
	for _, name := range catalog.Names() {
		folders = append(folders, name+"/")
	}
	return folders
}

// rowOf returns the row of one of Kiln's packages, or -1 if it has none.
func rowOf(path string) int {
	folder := strings.TrimPrefix(path+"/", schema.Module+"/")
	return slices.IndexFunc(rows, func(row []string) bool {
		return slices.ContainsFunc(row, func(top string) bool { return folder == top || top != "" && strings.HasPrefix(folder, top) })
	})
}

func TestImportsLeadDownwards(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, schema.Module+"/...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list: %v", err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		if rowOf(importer) < 0 {
			t.Errorf("%s is in no layer", importer)
			continue
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, schema.Module) && rowOf(imported) > rowOf(importer) {
				t.Errorf("%s imports %s, which is in a higher layer", importer, imported)
			}
		}
	}
}
