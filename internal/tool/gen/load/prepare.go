package load

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/importer"
	"go/types"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/kiln/kiln/internal/tool/gen/source"
	"github.com/kiln/kiln/internal/tool/gotool"
)

// A Target is a package to generate for.
type Target struct {
	Dir  string
	Role source.Role
	// Bodies asks for the types of all expressions, those in functions too.
	Bodies bool
}

// Prepare has the go command build what checking the targets takes. It is called once, before Package.
func (b *Build) Prepare(targets []Target) error {
	var roots []*node
	for _, t := range targets {
		if n := b.variant(t.Dir, t.Role); n != nil {
			n.fromSource, n.withBodies = true, n.withBodies || t.Bodies
			roots = append(roots, n)
		}
	}
	if len(roots) == 0 {
		return nil
	}
	for _, path := range b.runtime {
		roots = append(roots, b.nodes[path])
	}
	needed := b.closure(roots...)

	var env goEnv
	if err := gotool.Ask(context.Background(), &env, "env", "-json", "GOOS", "GOARCH", "GOVERSION"); err != nil {
		return err
	}
	b.sizes = types.SizesFor("gc", env.GOARCH)
	if env.isNative() {
		if err := b.compile(needed); err != nil {
			return err
		}
	}
	for _, n := range needed {
		n.fromSource = n.fromSource || b.exportFiles[n.ImportPath] == ""
	}
	return b.runCgo(needed)
}

type goEnv struct{ GOOS, GOARCH, GOVERSION string }

// isNative reports whether export data is worth asking for. That of another
// release may be unreadable, and that of another platform is rarely in the
// cache, where compiling takes far longer than reading the source.
func (e goEnv) isNative() bool {
	return e.GOOS == runtime.GOOS && e.GOARCH == runtime.GOARCH &&
		version.Lang(e.GOVERSION) == version.Lang(runtime.Version())
}

// compile fetches export data for the packages that can do without their source.
// Each package of needed follows its imports.
func (b *Build) compile(needed []*node) error {
	var paths []string
	for _, n := range needed {
		importsSource := slices.ContainsFunc(n.Imports, func(id string) bool {
			return b.nodes[id] != nil && b.nodes[id].fromSource
		})
		n.fromSource = n.fromSource || importsSource || n.ForTest != "" || b.holdsOutput(n)
		if !n.fromSource && n.Error == nil {
			paths = append(paths, n.ImportPath)
		}
	}
	listings, err := goList(buildFlags(b.tags, "-export", "-json=ImportPath,Export"), paths)
	if err != nil {
		return err
	}
	b.exportFiles = map[string]string{}
	for _, l := range listings {
		b.exportFiles[l.ImportPath] = l.Export
	}
	b.exports = importer.ForCompiler(b.parser.Fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(b.exportFiles[path])
	})
	return nil
}

// runCgo fetches the Go files that cgo makes for the user's packages, which alone give C types a meaning.
func (b *Build) runCgo(needed []*node) error {
	var paths, outputs []string
	for _, n := range needed {
		if !n.fromSource {
			continue
		}
		if len(n.CgoFiles) > 0 && n.Module != nil {
			paths = append(paths, n.path())
		}
		for _, name := range n.GoFiles {
			if path := filepath.Join(n.Dir, name); n.inMainModule() && b.hides(n, path) {
				outputs = append(outputs, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	overlay, err := writeOverlay(outputs)
	if err != nil {
		return fmt.Errorf("hiding old output from cgo: %w", err)
	}
	defer os.Remove(overlay)
	listings, err := goList(buildFlags(b.tags, "-compiled", "-overlay="+overlay, "-json=ImportPath,CompiledGoFiles"), paths)
	if err != nil {
		return err
	}
	made := map[string][]string{}
	for _, l := range listings {
		// The package's own files are listed by their base names.
		made[l.ImportPath] = slices.DeleteFunc(l.CompiledGoFiles, func(name string) bool { return !filepath.IsAbs(name) })
	}
	for _, n := range needed {
		n.cgoOutput = made[n.path()]
	}
	return nil
}

// writeOverlay writes a temporary file that makes the go command overlook the hidden files.
func writeOverlay(hidden []string) (path string, err error) {
	replace := map[string]string{}
	for _, path := range hidden {
		replace[path] = ""
	}
	f, err := os.CreateTemp("", "kiln-overlay-*.json")
	if err != nil {
		return "", err
	}
	err = json.NewEncoder(f).Encode(struct{ Replace map[string]string }{replace})
	if err = errors.Join(err, f.Close()); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}
