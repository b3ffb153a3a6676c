package load

import (
	"context"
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

	env, err := gotool.ReadEnv(context.Background())
	if err != nil {
		return err
	}
	b.sizes = types.SizesFor("gc", env.GOARCH)
	if isNative(env) {
		if err := b.compile(needed); err != nil {
			return err
		}
	}
	for _, n := range needed {
		n.fromSource = n.fromSource || b.exportFiles[n.ImportPath] == ""
	}
	return b.runCgo(needed)
}

// isNative reports whether export data is worth asking for. That of another
// release may be unreadable, and that of another platform is rarely in the
// cache, where compiling takes far longer than reading the source.
func isNative(e gotool.Env) bool {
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

// Complete makes all that a package declares known. Of one that is imported only by others, export data has just the parts that those mention.
func (p *Package) Complete(pkg *types.Package) {
	if !pkg.Complete() {
		_, _ = p.build.importFrom(p.node, pkg.Path()) // the importer has read it before, and fills the same package in
	}
}

// runCgo fetches the Go files that cgo makes for the user's packages, which alone give C types a meaning.
func (b *Build) runCgo(needed []*node) error {
	var paths []string
	hidden := gotool.Overlay{}
	for _, n := range needed {
		if !n.fromSource {
			continue
		}
		if len(n.CgoFiles) > 0 && n.Module != nil {
			paths = append(paths, n.path())
		}
		for _, name := range n.GoFiles {
			if path := filepath.Join(n.Dir, name); n.inMainModule() && b.hides(n, path) {
				hidden[path] = nil
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "kiln-overlay-")
	if err != nil {
		return fmt.Errorf("hiding old output from cgo: %w", err)
	}
	defer os.RemoveAll(scratch)
	overlay, err := hidden.Write(scratch)
	if err != nil {
		return fmt.Errorf("hiding old output from cgo: %w", err)
	}
	listings, err := goList(buildFlags(b.tags, "-compiled", overlay, "-json=ImportPath,CompiledGoFiles"), paths)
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
