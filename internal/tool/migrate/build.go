package migrate

import (
	gobuild "go/build"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gen/buildtag"
)

// A build is a platform and a set of tags. The zero value is what the go command does unasked.
type build struct {
	goos, goarch string
	tags         string // separated by commas
}

func (b build) env() []string {
	if b.goos == "" {
		return nil
	}
	return []string{"GOOS=" + b.goos, "GOARCH=" + b.goarch}
}

func (b build) flags() []string {
	if b.tags == "" {
		return nil
	}
	return []string{"-tags=" + b.tags}
}

func compareBuilds(a, b build) int {
	return slices.Compare([]string{a.goos, a.goarch, a.tags}, []string{b.goos, b.goarch, b.tags})
}

var tagShape = regexp.MustCompile(`[\w.]+`)

// maxTags bounds the search among sets of tags.
const maxTags = 10

// buildFor returns a build that meets a constraint, as near to the default as it finds one.
func (m *module) buildFor(c buildtag.Constraint) (build, bool) {
	systems, arches, custom := []string{m.env.GOOS}, []string{m.env.GOARCH}, []string(nil)
	for _, tag := range tagShape.FindAllString(c.String(), -1) {
		switch {
		case buildtag.IsOS(tag):
			systems = append(systems, tag)
		case buildtag.IsArch(tag):
			arches = append(arches, tag)
		case !slices.Contains(custom, tag) && len(custom) < maxTags && !isSetByGo(tag):
			custom = append(custom, tag)
		}
	}
	for _, goos := range append(systems, "linux", "windows", "darwin") {
		for _, goarch := range append(slices.Clip(arches), "amd64", "arm64", "wasm") {
			if (goos == "js" || goos == "wasip1") != (goarch == "wasm") {
				continue
			}
			for set := range 1 << len(custom) {
				tags := subset(custom, set)
				if !meets(c, goos, goarch, tags) {
					continue
				}
				if goos == m.env.GOOS && goarch == m.env.GOARCH {
					goos, goarch = "", ""
				}
				return build{goos, goarch, strings.Join(tags, ",")}, true
			}
		}
	}
	return build{}, false
}

func isSetByGo(tag string) bool {
	return strings.Contains(tag, ".") && (strings.HasPrefix(tag, "go1") || strings.HasPrefix(tag, "goexperiment")) ||
		slices.Contains([]string{"unix", "cgo", "gc", "gccgo", "race", "ignore"}, tag)
}

func subset(tags []string, set int) (chosen []string) {
	for i, tag := range tags {
		if set>>i&1 == 1 {
			chosen = append(chosen, tag)
		}
	}
	slices.Sort(chosen)
	return chosen
}

func meets(c buildtag.Constraint, goos, goarch string, tags []string) bool {
	if c.IsZero() {
		return true
	}
	context := gobuild.Default
	context.GOOS, context.GOARCH, context.BuildTags = goos, goarch, tags
	context.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("//go:build " + c.String() + "\n\npackage p\n")), nil
	}
	match, err := context.MatchFile("", "x.go")
	return match && err == nil
}
