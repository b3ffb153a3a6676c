package docs_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func pages(t *testing.T) []string {
	entries, err := os.ReadDir("../../docs")
	if err != nil {
		t.Fatal(err)
	}
	list := []string{"README.md"}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".md") {
			list = append(list, "docs/"+entry.Name())
		}
	}
	return list
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	anyCode     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
)

func anchorsOf(text string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range append(pages(t), "CHANGELOG.md") {
		for _, match := range link.FindAllStringSubmatch(anyCode.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join("../..", target)); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !slices.Contains(anchorsOf(read(t, target)), match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
		}
	}
}

func TestTheManualStaysShort(t *testing.T) {
	var figures, others int
	for _, page := range pages(t) {
		if words := len(strings.Fields(read(t, page))); page == "docs/benchmarks.md" {
			figures = words
		} else {
			others += words
		}
	}
	if figures > 5_000 || others > 24_000 {
		t.Errorf("the benchmarks have %d words, and the other pages %d", figures, others)
	}
}
