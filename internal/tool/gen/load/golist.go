package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kiln/kiln/internal/tool/gotool"
)

// A listing is what go list says about one package.
type listing struct {
	ImportPath string // for a package built for a test, "path [tested.test]"
	Name       string
	Dir        string
	ForTest    string
	Export     string
	Standard   bool
	Module     *struct {
		Main      bool
		GoVersion string
	}
	Error *struct{ Err string }

	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles, CompiledGoFiles []string

	Imports, Deps []string
	ImportMap     map[string]string
}

// path returns the path by which the package is imported.
func (l *listing) path() string {
	path, _, _ := strings.Cut(l.ImportPath, " ")
	return path
}

func (l *listing) inMainModule() bool { return l.Module != nil && l.Module.Main }

// files returns the base names of the Go files of the package and its tests.
func (l *listing) files() []string {
	return slices.Concat(l.GoFiles, l.CgoFiles, l.TestGoFiles, l.XTestGoFiles)
}

// maxArgBytes keeps a command line well below the limit of Windows.
const maxArgBytes = 16 << 10

// goList runs go list on the patterns. A faulty package is listed with its Error.
func goList(flags, patterns []string) ([]*listing, error) {
	var all []*listing
	for len(patterns) > 0 {
		n := 0
		for size := 0; n < len(patterns) && size < maxArgBytes; n++ {
			size += len(patterns[n]) + 1
		}
		out, err := gotool.Run(context.Background(), slices.Concat([]string{"list", "-e"}, flags, []string{"--"}, patterns[:n])...)
		if err != nil {
			return nil, err
		}
		for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
			l := new(listing)
			if err := dec.Decode(l); err != nil {
				return nil, fmt.Errorf("reading the output of go list: %w", err)
			}
			all = append(all, l)
		}
		patterns = patterns[n:]
	}
	return all, nil
}

// buildFlags returns the flags that select a build. With no tags, those of GOFLAGS hold.
func buildFlags(tags string, more ...string) []string {
	// Profile-guided builds list each dependency again, and have the same types.
	flags := append([]string{"-pgo=off"}, more...)
	if tags != "" {
		flags = append(flags, "-tags="+tags)
	}
	return flags
}
